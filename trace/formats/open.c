#include "trace/formats/open.h"

#include "trace/base/file.h"
#include "trace/file/rtr_file.h"
#include "trace/formats/importers.h"
#include "trace/formats/playtest/playtest.h"

#include <string.h>

static bool is_rtr_file(const char *name)
{
    if (rtr_file_is_folder(name))
        return rtr_names_part(name);
    return rtr_path_has_extension(name, "rtr") || rtr_file_has_magic(name);
}

static const rtr_importer *find_importer(const char *name)
{
    return rtr_file_exists(name) ? rtr_importer_find(name) : NULL;
}

static bool import(const char *path, rtr_warnings warnings, rtr_trace **trace, rtr_error *error)
{
    return rtr_import(&(rtr_import_desc){path, .effort = RTR_EFFORT_QUICK, .warnings = warnings}, trace, error);
}

bool rtr_named_open(const char *store, const char *name, rtr_warnings warnings, rtr_trace **trace, rtr_error *error)
{
    if (is_rtr_file(name))
        return rtr_trace_open(name, trace, error);
    if (find_importer(name))
        return import(name, warnings, trace, error);
    rtr_store *opened = NULL;
    bool ok = rtr_store_open(store, false, &opened, error) && rtr_store_open_trace(opened, name, trace, error);
    rtr_store_close(opened);
    if (ok || error->code != RTR_ERROR_NOT_FOUND)
        return ok;
    /* The importers can say why such a file is no trace. */
    if (rtr_file_exists(name))
        return import(name, warnings, trace, error);
    return rtr_fail(error, RTR_ERROR_NOT_FOUND, "%s: no such file, and no such trace in the store %s", name,
                    store ? store : rtr_store_default_path());
}

static bool edit_imported(const rtr_importer *importer, const char *path, const rtr_marker_edit *edit, rtr_error *error)
{
    if (!importer->save_markers)
        return rtr_fail(error, RTR_ERROR_UNSUPPORTED, "%s: it cannot be edited in place; import it first", path);
    rtr_trace *trace = NULL;
    rtr_shared_file *held = NULL;
    bool ok = rtr_playtest_hold(path, &held, error) && import(path, (rtr_warnings){0}, &trace, error) &&
              rtr_marker_edit_apply(edit, rtr_trace_edit_header(trace), error) &&
              importer->save_markers(path, trace, error);
    rtr_trace_close(trace);
    rtr_shared_file_close(held);
    return ok;
}

bool rtr_named_edit_marker(const char *store, const char *name, const rtr_marker_edit *edit, rtr_error *error)
{
    if (is_rtr_file(name))
        return rtr_file_edit_marker(name, edit, error);
    const rtr_importer *importer = find_importer(name);
    if (importer)
        return edit_imported(importer, name, edit, error);
    rtr_store *opened = NULL;
    bool ok = rtr_store_open(store, false, &opened, error) && rtr_store_edit_marker(opened, name, edit, error);
    rtr_store_close(opened);
    return ok;
}

bool rtr_name_is_file(const char *name)
{
    return rtr_path_has_extension(name, "rtr") || rtr_path_has_folder(name);
}

bool rtr_named_create_writer(const char *store, const char *name, bool replace, rtr_writer **writer, rtr_error *error)
{
    if (rtr_name_is_file(name))
        return rtr_writer_create(name, replace ? RTR_WRITER_REPLACE : 0, writer, error);
    rtr_store *opened = NULL;
    bool ok =
        rtr_store_open(store, true, &opened, error) && rtr_store_create_writer(opened, name, replace, writer, error);
    rtr_store_close(opened);
    return ok;
}

bool rtr_named_save(const char *store, const char *name, bool replace, rtr_trace *trace, rtr_error *error)
{
    if (rtr_name_is_file(name))
        return rtr_trace_save(trace, name, replace, error);
    rtr_store *opened = NULL;
    bool ok = rtr_store_open(store, true, &opened, error) && rtr_store_put_trace(opened, name, replace, trace, error);
    rtr_store_close(opened);
    return ok;
}
