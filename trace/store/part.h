/* A .rtr file that is not sealed yet is only a placeholder. Its frames are in a store of their own, the *part*, which
 * is the folder FILE.part. Both hold the same token, so they find each other after either is renamed. */
#ifndef RTR_TRACE_STORE_PART_H
#define RTR_TRACE_STORE_PART_H

#include "trace/store/tables.h"

#define RTR_PART_ENTRY "trace"

/* Gives an empty part for the file, which nobody else can take while the claim is held. */
bool rtr_part_create(const char *path, bool replace, uint64_t token, rtr_store **part, rtr_shared_file **claim,
                     rtr_error *error);
/* Whether rtr_part_create would lose no frames unasked. */
bool rtr_part_check_free(const char *path, bool replace, rtr_error *error);
/* The part of a placeholder that holds this token. */
bool rtr_part_find(const char *path, uint64_t token, rtr_store **part, rtr_error *error);
bool rtr_part_open_trace(const char *path, uint64_t token, rtr_trace **trace, rtr_error *error);
bool rtr_part_is_named_for(const rtr_store *part, const char *path);
/* Fails while a process is recording to the file. */
bool rtr_part_check_idle(const char *path, rtr_error *error);
void rtr_part_remove(const rtr_store *part);

#endif
