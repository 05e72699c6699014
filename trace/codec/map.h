/* An address map as MessagePack, within the header; docs/file-format.md describes the fields. */
#ifndef RTR_TRACE_CODEC_MAP_H
#define RTR_TRACE_CODEC_MAP_H

#include "trace/base/pack.h"
#include "trace/model/map.h"

void rtr_map_encode(msgpack_packer *packer, const rtr_map *map);
/* Into an empty map. False when it is malformed. */
bool rtr_map_decode(const msgpack_object *object, rtr_map *map);

#endif
