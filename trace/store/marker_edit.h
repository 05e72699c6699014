/* Adding, moving, renaming and removing a marker. */
#ifndef RTR_TRACE_STORE_MARKER_EDIT_H
#define RTR_TRACE_STORE_MARKER_EDIT_H

#include "trace/model/header.h"

typedef struct rtr_marker_edit {
    const char *old_name; /* NULL adds */
    const char *name;     /* NULL removes */
    bool has_frame;       /* else an old marker stays where it is, and a new one names the last frame */
    uint64_t frame;
    bool may_move; /* a marker that has the name already */
} rtr_marker_edit;

bool rtr_marker_edit_apply(const rtr_marker_edit *edit, rtr_header *header, rtr_error *error);

#endif
