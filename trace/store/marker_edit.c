/* Adding, moving, renaming and removing a marker. */
#include "trace/base/text.h"
#include "trace/store/store.h"

#include <inttypes.h>
#include <string.h>

bool rtr_marker_edit_apply(const rtr_marker_edit *edit, rtr_header *header, rtr_error *error)
{
    uint64_t number;
    if (edit->name && rtr_text_to_u64(edit->name, &number))
        return rtr_fail(error, RTR_ERROR_INVALID, "'%s' would be read as a frame number, not as a marker", edit->name);
    const rtr_marker *old = edit->old_name ? rtr_header_find_marker(header, edit->old_name) : NULL;
    if (edit->old_name && !old)
        return rtr_fail(error, RTR_ERROR_NOT_FOUND, "there is no marker '%s'", edit->old_name);
    bool keeps_name = old && edit->name && strcmp(edit->name, edit->old_name) == 0;
    if (edit->name && !keeps_name && !edit->may_move && rtr_header_find_marker(header, edit->name))
        return rtr_fail(error, RTR_ERROR_EXISTS, "there is already a marker '%s'", edit->name);
    uint64_t last_frame = header->first_frame + header->frame_count - 1;
    if (edit->has_frame && (edit->frame < header->first_frame || edit->frame > last_frame))
        return rtr_fail(error, RTR_ERROR_INVALID, "there is no frame %" PRIu64 " among frames %" PRIu64 " to %" PRIu64,
                        edit->frame, header->first_frame, last_frame);
    uint64_t usual_frame = old ? old->frame : last_frame;
    if (edit->name && !rtr_header_set_marker(header, edit->name, edit->has_frame ? edit->frame : usual_frame, error))
        return false;
    if (old && !keeps_name)
        rtr_header_remove_marker(header, edit->old_name);
    return true;
}
