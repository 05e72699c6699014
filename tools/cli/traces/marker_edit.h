/* Adding, moving, renaming and removing a marker. */
#ifndef RTR_TOOLS_CLI_TRACES_MARKER_EDIT_H
#define RTR_TOOLS_CLI_TRACES_MARKER_EDIT_H

#include "trace/model/header.h"

typedef struct cli_marker_edit {
    const char *old_name; /* NULL adds */
    const char *name;     /* NULL removes */
    bool has_frame;       /* else it stays where it is */
    uint64_t frame;
    bool may_move; /* a marker that has the name already */
} cli_marker_edit;

/* For cli_edit_trace, with a cli_marker_edit. */
bool cli_apply_marker_edit(void *user, rtr_header *header, rtr_error *error);

#endif
