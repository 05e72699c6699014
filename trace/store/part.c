/* Recording to a .rtr file, by way of a store beside it that is removed once the file is sealed. */
#include "trace/base/file.h"
#include "trace/file/rtr_file.h"
#include "trace/store/entry.h"
#include "trace/store/recorder.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct file_sink {
    rtr_sink sink;
    char *path;
    bool replace;
    bool placed; /* the placeholder is written */
    rtr_store *store;
    rtr_sink *recorder;
} file_sink;

static bool open_part(const char *path, bool create, rtr_store **store, rtr_error *error)
{
    char *part = rtr_format("%s" RTR_PART_SUFFIX, path);
    bool ok = part ? rtr_store_open(part, create, store, error) : rtr_fail_memory(error);
    free(part);
    return ok;
}

bool rtr_part_open_trace(const char *path, rtr_trace **trace, rtr_error *error)
{
    rtr_store *store = NULL;
    bool ok = open_part(path, false, &store, error) && rtr_entry_open_trace(store, RTR_PART_ENTRY, path, trace, error);
    rtr_store_close(store);
    return ok || rtr_fail_in(error, "%s: the recording was not finished, and its frames cannot be read", path);
}

bool rtr_file_edit_marker(const char *path, const rtr_marker_edit *edit, rtr_error *error)
{
    rtr_trace *trace = NULL;
    rtr_store *store = NULL;
    bool ok = rtr_trace_open(path, &trace, error);
    if (ok && rtr_trace_get_state(trace) == RTR_TRACE_RECORDING)
        ok = open_part(path, false, &store, error) && rtr_store_edit_marker(store, RTR_PART_ENTRY, edit, error);
    else if (ok)
        ok = rtr_marker_edit_apply(edit, rtr_trace_edit_header(trace), error) &&
             rtr_trace_save(trace, path, true, error);
    rtr_store_close(store);
    rtr_trace_close(trace);
    return ok;
}

bool rtr_part_check_idle(const char *path, rtr_error *error)
{
    char *part = rtr_format("%s" RTR_PART_SUFFIX, path);
    bool claimed = part && rtr_entry_is_claimed(part, 0);
    free(part);
    return !claimed || rtr_fail(error, RTR_ERROR_INVALID, "%s: it is being recorded", path);
}

void rtr_part_remove(const char *path)
{
    static const char *const files[] = {"data.mdb", "lock.mdb", RTR_RECORDERS_FILE};
    char *part = rtr_format("%s" RTR_PART_SUFFIX, path);
    int folder = part ? open(part, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
    if (folder >= 0) {
        for (size_t i = 0; i < RTR_COUNT(files); i++)
            unlinkat(folder, files[i], 0);
        close(folder);
        rmdir(part);
    }
    free(part);
}

static bool check_path(const file_sink *self, rtr_error *error)
{
    if (!rtr_part_check_idle(self->path, error))
        return false;
    if (rtr_file_is_folder(self->path))
        return rtr_fail(error, RTR_ERROR_INVALID, "%s: it is a folder", self->path);
    if (!self->replace && rtr_file_exists(self->path))
        return rtr_fail_exists(error, self->path);
    char *folder = rtr_path_folder(self->path);
    bool ok = (folder && access(folder, W_OK) == 0) || rtr_fail_errno(error, "%s", self->path);
    free(folder);
    return ok;
}

static bool begin(file_sink *self, rtr_error *error)
{
    if (!check_path(self, error))
        return false;
    rtr_part_remove(self->path);
    self->placed = open_part(self->path, true, &self->store, error) && rtr_file_write_placeholder(self->path, error);
    return self->placed && rtr_recorder_create(self->store, RTR_PART_ENTRY, false, &self->recorder, error);
}

static bool take(rtr_sink *sink, const rtr_header *header, const rtr_buffer *journal, rtr_error *error)
{
    file_sink *self = (file_sink *)sink;
    if (!self->recorder && self->store)
        return rtr_fail(error, RTR_ERROR_SYSTEM, "%s: the recording could not begin", self->path);
    return (self->recorder || begin(self, error)) && self->recorder->take(self->recorder, header, journal, error);
}

static bool finish(rtr_sink *sink, rtr_trace **unused, rtr_error *error)
{
    (void)unused;
    file_sink *self = (file_sink *)sink;
    if (!self->recorder)
        return rtr_fail(error, RTR_ERROR_SYSTEM, "%s: the recording could not begin", self->path);
    bool recorded = self->recorder->finish(self->recorder, NULL, error);
    self->recorder->close(self->recorder);
    self->recorder = NULL;
    /* What was saved before a failure is sealed too, if there is room. */
    rtr_error later;
    rtr_error *sealing = recorded ? error : &later;
    rtr_trace *trace = NULL;
    bool sealed = rtr_entry_open_trace(self->store, RTR_PART_ENTRY, self->path, &trace, sealing) &&
                  rtr_trace_save(trace, self->path, true, sealing);
    rtr_trace_close(trace);
    return recorded && sealed;
}

static void close_sink(rtr_sink *sink)
{
    file_sink *self = (file_sink *)sink;
    if (self->recorder)
        self->recorder->close(self->recorder);
    if (self->store && !self->placed)
        rtr_part_remove(self->path);
    rtr_store_close(self->store);
    free(self->path);
    free(self);
}

bool rtr_writer_create(const char *path, unsigned flags, rtr_writer **writer, rtr_error *error)
{
    file_sink *self = malloc(sizeof *self);
    if (!self)
        return rtr_fail_memory(error);
    *self =
        (file_sink){.sink = {take, finish, close_sink}, .path = strdup(path), .replace = flags & RTR_WRITER_REPLACE};
    if (self->path ? check_path(self, error) : rtr_fail_memory(error))
        return rtr_writer_create_on(&self->sink, path, writer, error);
    close_sink(&self->sink);
    return false;
}
