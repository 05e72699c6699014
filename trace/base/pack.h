/* MessagePack into a buffer, and checked access to MessagePack from a file.
 *
 *     msgpack_packer packer = rtr_packer(&buffer);
 *     msgpack_pack_map(&packer, 1);
 *     rtr_pack_text(&packer, "version");
 *     msgpack_pack_uint64(&packer, 1);
 *
 *     rtr_unpack(bytes, size, &message, error) && rtr_unpack_uint(rtr_unpack_field(&message.data, "version"), &version)
 */
#ifndef RTR_TRACE_BASE_PACK_H
#define RTR_TRACE_BASE_PACK_H

#include "trace/base/buffer.h"
#include "trace/base/reader.h"

#include <msgpack.h>

msgpack_packer rtr_packer(rtr_buffer *buffer);
void rtr_pack_text(msgpack_packer *packer, const char *text);

/* The bytes of the next value of several; none if it is cut short. */
rtr_reader rtr_unpack_take(rtr_reader *reader);
/* The bytes hold exactly one value. On success the message borrows them, until msgpack_unpacked_destroy. */
bool rtr_unpack(const void *bytes, size_t size, msgpack_unpacked *message, rtr_error *error);

/* Each of these takes NULL, and gives NULL or false for anything but the type it names, so that they chain. */
const msgpack_object *rtr_unpack_field(const msgpack_object *map, const char *key);
const msgpack_object *rtr_unpack_item(const msgpack_object *array, size_t index);
const msgpack_object_array *rtr_unpack_array(const msgpack_object *object);
const msgpack_object_bin *rtr_unpack_bin(const msgpack_object *object);
bool rtr_unpack_uint(const msgpack_object *object, uint64_t *value);
bool rtr_unpack_u32(const msgpack_object *array, size_t index, uint32_t *value);
/* A copy of a UTF-8 string without NULs, which the caller frees. */
char *rtr_unpack_text(const msgpack_object *object);

#endif
