/* Writing a .rtr file where one may be already. Whoever replaces one holds it meanwhile, so that no change is lost
 * between another's reading and writing. */
#include "trace/base/file.h"
#include "trace/file/rtr_file.h"
#include "trace/store/entry.h"
#include "trace/store/part.h"

static bool write_file(rtr_trace *trace, const char *path, rtr_replace replace, rtr_error *error)
{
    rtr_output output;
    if (!rtr_output_open(path, replace, &output, error))
        return false;
    if (rtr_trace_write(trace, output.stream, error))
        return rtr_output_commit(&output, error);
    rtr_output_abandon(&output);
    return false;
}

bool rtr_file_hold_if_trace(const char *path, rtr_shared_file **held, rtr_error *error)
{
    *held = NULL;
    return !rtr_file_has_magic(path) || rtr_shared_file_hold(path, held, error);
}

bool rtr_trace_save(rtr_trace *trace, const char *path, rtr_replace replace, rtr_error *error)
{
    rtr_shared_file *held;
    if (!rtr_file_hold_if_trace(path, &held, error))
        return false;
    uint64_t token;
    rtr_store *part = NULL;
    if (rtr_file_is_placeholder(path, &token))
        rtr_part_find(path, token, &part, error);
    bool ok = rtr_part_check_idle(path, error) && write_file(trace, path, replace, error);
    if (ok && part && rtr_part_is_named_for(part, path))
        rtr_part_remove(part);
    rtr_store_close(part);
    rtr_shared_file_close(held);
    return ok;
}

static bool seal_held(const char *path, rtr_store *part, uint64_t token, rtr_error *error)
{
    uint64_t found;
    bool is_own = rtr_file_is_placeholder(path, &found) && found == token;
    rtr_trace *trace = NULL;
    bool ok = rtr_entry_open_trace(part, RTR_PART_ENTRY, path, &trace, error) &&
              write_file(trace, path, is_own ? RTR_REPLACE_EDITED : RTR_REPLACE_NOTHING, error);
    rtr_trace_close(trace);
    if (ok)
        rtr_part_remove(part);
    else if (trace)
        rtr_fail_in(error, "the frames stay in %s", part->path);
    return ok;
}

bool rtr_file_seal_from(const char *path, rtr_store *part, uint64_t token, rtr_error *error)
{
    rtr_shared_file *held;
    bool ok = rtr_file_hold_if_trace(path, &held, error) && seal_held(path, part, token, error);
    rtr_shared_file_close(held);
    return ok;
}

bool rtr_file_seal(const char *path, rtr_error *error)
{
    uint64_t token;
    if (!rtr_file_is_placeholder(path, &token))
        return true;
    rtr_store *part = NULL;
    bool ok = rtr_part_check_idle(path, error) && rtr_part_find(path, token, &part, error) &&
              rtr_file_seal_from(path, part, token, error);
    rtr_store_close(part);
    return ok;
}

static bool edit_held(const char *path, const rtr_marker_edit *edit, rtr_error *error)
{
    uint64_t token = 0;
    rtr_store *part = NULL;
    rtr_trace *trace = NULL;
    bool ok;
    if (rtr_file_is_placeholder(path, &token) || rtr_names_part(path))
        ok = rtr_part_find(path, token, &part, error) && rtr_store_edit_marker(part, RTR_PART_ENTRY, edit, error);
    else
        ok = rtr_trace_open(path, &trace, error) && rtr_marker_edit_apply(edit, rtr_trace_edit_header(trace), error) &&
             write_file(trace, path, RTR_REPLACE_EDITED, error);
    rtr_store_close(part);
    rtr_trace_close(trace);
    return ok;
}

bool rtr_file_edit_marker(const char *path, const rtr_marker_edit *edit, rtr_error *error)
{
    rtr_shared_file *held;
    bool ok = rtr_file_hold_if_trace(path, &held, error) && edit_held(path, edit, error);
    rtr_shared_file_close(held);
    return ok;
}
