/* Where a TRACE is: a .rtr file, something that imports on the fly, or a name in the store. */
#include "tools/cli/cli.h"
#include "trace/file/rtr_file.h"
#include "trace/formats/importers.h"
#include "trace/store/store.h"

#include <pthread.h>
#include <string.h>

bool cli_names_file(const char *trace_name)
{
    return rtr_path_has_extension(trace_name, "rtr") || strchr(trace_name, '/');
}

bool cli_open_store(cli_call *call, bool create, rtr_error *error)
{
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&mutex);
    bool ok = call->store || rtr_store_open(call->store_path, create, &call->store, error);
    pthread_mutex_unlock(&mutex);
    return ok;
}

static bool is_rtr_file(const char *name)
{
    return (rtr_path_has_extension(name, "rtr") && !rtr_file_is_folder(name)) || rtr_file_has_magic(name);
}

static const rtr_importer *importer_of_trace(const char *name)
{
    return is_rtr_file(name) || !rtr_file_exists(name) ? NULL : rtr_importer_find(name);
}

static bool import(const char *name, rtr_trace **trace, rtr_error *error)
{
    return rtr_import(&(rtr_import_desc){name, .effort = RTR_EFFORT_QUICK, .warnings = cli_warnings}, trace, error);
}

static bool open_anywhere(cli_call *call, const char *trace_name, rtr_trace **trace, rtr_error *error)
{
    if (is_rtr_file(trace_name))
        return rtr_trace_open(trace_name, trace, error);
    if (importer_of_trace(trace_name))
        return import(trace_name, trace, error);
    if (!cli_open_store(call, false, error) || !rtr_store_open_trace(call->store, trace_name, trace, error)) {
        if (error->code != RTR_ERROR_NOT_FOUND)
            return false;
        if (rtr_file_exists(trace_name))
            return import(trace_name, trace, error);
        return rtr_fail(error, RTR_ERROR_NOT_FOUND, "%s: no such file, and no such trace in the store %s", trace_name,
                        call->store_path);
    }
    /* An output of the same name would take its chunks away while they are still being read. */
    if (!call->output || strcmp(call->output, trace_name) != 0 || rtr_trace_detach(*trace, error))
        return true;
    rtr_trace_close(*trace);
    *trace = NULL;
    return false;
}

bool cli_open_trace(cli_call *call, const char *trace_name, rtr_trace **trace, rtr_error *error)
{
    if (!open_anywhere(call, trace_name, trace, error))
        return false;
    if (call->assume_zero)
        rtr_trace_assume_zero(*trace);
    return true;
}

bool cli_open_detached(cli_call *call, const char *trace_name, rtr_trace **trace)
{
    if (!cli_open_trace(call, trace_name, trace, &call->error) || !rtr_trace_detach(*trace, &call->error))
        return false;
    rtr_store_close(call->store);
    call->store = NULL;
    return true;
}

static bool need_output(cli_call *call)
{
    return call->output ||
           rtr_fail(&call->error, RTR_ERROR_INVALID, "-o TRACE is needed: a .rtr file, or a name in the store");
}

bool cli_create_writer(cli_call *call, rtr_writer **writer)
{
    if (!need_output(call))
        return false;
    if (cli_names_file(call->output))
        return rtr_writer_create(call->output, call->force ? RTR_WRITER_REPLACE : 0, writer, &call->error);
    return cli_open_store(call, true, &call->error) &&
           rtr_store_create_writer(call->store, call->output, call->force, writer, &call->error);
}

bool cli_save_trace(cli_call *call, rtr_trace *trace)
{
    if (!need_output(call))
        return false;
    if (cli_names_file(call->output))
        return rtr_trace_save(trace, call->output, call->force, &call->error);
    return cli_open_store(call, true, &call->error) &&
           rtr_store_put_trace(call->store, call->output, call->force, trace, &call->error);
}

bool cli_edit_trace(cli_call *call, const char *trace_name, rtr_header_edit *edit, void *user)
{
    rtr_error *error = &call->error;
    rtr_trace *trace;
    if (!cli_open_trace(call, trace_name, &trace, error))
        return false;
    const rtr_importer *importer = importer_of_trace(trace_name);
    bool ok;
    if (importer && !importer->save_markers) {
        ok = rtr_fail(error, RTR_ERROR_UNSUPPORTED, "%s: it cannot be edited in place; import it first", trace_name);
    } else if (importer) {
        ok = edit(user, rtr_trace_edit_header(trace), error) && importer->save_markers(trace_name, trace, error);
    } else if (!is_rtr_file(trace_name)) {
        ok = rtr_store_edit(call->store, trace_name, edit, user, error);
    } else if (rtr_trace_get_state(trace) != RTR_TRACE_RECORDING) {
        ok = edit(user, rtr_trace_edit_header(trace), error) && rtr_trace_save(trace, trace_name, true, error);
    } else {
        rtr_trace_close(trace);
        return rtr_part_edit(trace_name, edit, user, error);
    }
    rtr_trace_close(trace);
    return ok;
}
