/* The wrappings that RetroArch puts round a core's bytes. Errors have no place yet. */
#ifndef RTR_REPLAY_STARTS_RETROARCH_H
#define RTR_REPLAY_STARTS_RETROARCH_H

#include "trace/base/buffer.h"
#include "trace/base/file.h"

/* Replaces a compressed .state or .srm with its contents. Other bytes stay as they are. */
bool rtr_rzip_unwrap(rtr_buffer *file, size_t limit, rtr_error *error);
/* The same for a state in its container. `content_hash` is left alone unless we wrote the container. */
bool rtr_rastate_unwrap(rtr_buffer *file, char content_hash[RTR_SHA256_TEXT], rtr_error *error);
/* Appends a container that also says which content the state is of. RetroArch passes over that part. */
void rtr_rastate_wrap(const rtr_buffer *state, const char *content_hash, rtr_buffer *file);

#endif
