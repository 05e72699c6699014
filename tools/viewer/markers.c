/* The route that adds, moves, renames and removes a marker. */
#include "tools/viewer/routes.h"
#include "trace/formats/open.h"
#include "trace/store/store.h"

bool view_post_marker(view_request *request)
{
    view_entry *entry;
    rtr_marker_edit edit = {.old_name = view_argument(request, "old"), .name = view_argument(request, "name")};
    edit.has_frame = !edit.old_name || view_argument(request, "frame");
    if (!view_need_trace(request, "trace", &entry) ||
        (!edit.old_name && !view_need_text(request, "name", &edit.name)) ||
        (edit.has_frame && !view_need_frame(request, "frame", entry, &edit.frame)))
        return false;
    const char *stored = view_stored_name(entry->name);
    view_entry_let_go(entry);
    if (!stored)
        return rtr_named_edit_marker(NULL, entry->name, &edit, &request->error);
    rtr_store *store = NULL;
    bool ok = rtr_store_open(request->library->store, false, &store, &request->error) &&
              rtr_store_edit_marker(store, stored, &edit, &request->error);
    rtr_store_close(store);
    return ok;
}
