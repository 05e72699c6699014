#include "tools/cli/traces/marker_edit.h"

#include "trace/base/text.h"

#include <string.h>

bool cli_apply_marker_edit(void *user, rtr_header *header, rtr_error *error)
{
    const cli_marker_edit *edit = user;
    uint64_t number;
    if (edit->name && rtr_text_to_u64(edit->name, &number))
        return rtr_fail(error, RTR_ERROR_INVALID, "'%s' would be read as a frame number, not as a marker", edit->name);
    const rtr_marker *old = edit->old_name ? rtr_header_find_marker(header, edit->old_name) : NULL;
    if (edit->old_name && !old)
        return rtr_fail(error, RTR_ERROR_NOT_FOUND, "there is no marker '%s'", edit->old_name);
    bool keeps_name = old && edit->name && strcmp(edit->name, edit->old_name) == 0;
    if (edit->name && !keeps_name && !edit->may_move && rtr_header_find_marker(header, edit->name))
        return rtr_fail(error, RTR_ERROR_EXISTS, "there is already a marker '%s'", edit->name);
    if (edit->name && !rtr_header_set_marker(header, edit->name, edit->has_frame ? edit->frame : old->frame, error))
        return false;
    if (old && !keeps_name)
        rtr_header_remove_marker(header, edit->old_name);
    return true;
}
