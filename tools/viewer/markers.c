/* The route that adds, moves, renames and removes a marker. */
#include "tools/viewer/request.h"
#include "trace/store/store.h"

#include <string.h>

typedef struct marker_edit {
    const char *old_name; /* NULL adds */
    const char *name;     /* NULL removes */
    bool has_frame;
    uint64_t frame;
} marker_edit;

static bool apply(void *user, rtr_header *header, rtr_error *error)
{
    const marker_edit *edit = user;
    const rtr_marker *old = edit->old_name ? rtr_header_find_marker(header, edit->old_name) : NULL;
    if (edit->old_name && !old)
        return rtr_fail(error, RTR_ERROR_NOT_FOUND, "there is no marker '%s'", edit->old_name);
    bool keeps_name = old && edit->name && strcmp(edit->name, edit->old_name) == 0;
    if (edit->name && !keeps_name && rtr_header_find_marker(header, edit->name))
        return rtr_fail(error, RTR_ERROR_EXISTS, "there is already a marker '%s'", edit->name);
    if (edit->name && !rtr_header_set_marker(header, edit->name, edit->has_frame ? edit->frame : old->frame, error))
        return false;
    if (old && !keeps_name)
        rtr_header_remove_marker(header, edit->old_name);
    return true;
}

bool view_post_marker(view_request *request)
{
    view_entry *entry;
    marker_edit edit = {.old_name = view_argument(request, "old"), .name = view_argument(request, "name")};
    edit.has_frame = !edit.old_name || view_argument(request, "frame");
    if (!view_need_trace(request, "trace", &entry) ||
        (!edit.old_name && !view_need_text(request, "name", &edit.name)) ||
        (edit.has_frame && !view_need_frame(request, "frame", entry, &edit.frame)))
        return false;
    if (edit.name && *edit.name && !edit.name[strspn(edit.name, "0123456789")])
        return rtr_fail(&request->error, RTR_ERROR_INVALID, "'%s' would be read as a frame number, not as a marker",
                        edit.name);
    cli_call *call = request->library->call;
    const char *stored = view_stored_name(entry->name);
    view_entry_let_go(entry);
    bool ok = stored ? rtr_store_edit(call->store, stored, apply, &edit, &call->error)
                     : cli_edit_trace(call, entry->name, apply, &edit);
    request->error = call->error;
    return ok;
}
