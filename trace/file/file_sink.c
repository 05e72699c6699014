/* Recording to a .rtr file, by way of a part that is removed once the file is sealed. */
#include "trace/file/file_sink.h"

#include "trace/base/file.h"
#include "trace/base/hash.h"
#include "trace/file/rtr_file.h"
#include "trace/store/part.h"
#include "trace/store/recorder.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef struct file_sink {
    rtr_sink sink;
    char *path;
    bool replace;
    rtr_effort effort;
    uint64_t token;
    rtr_store *part;
    rtr_shared_file *claim;
    rtr_sink *recorder;
    bool tried;  /* to begin, which can be done once */
    bool placed; /* the placeholder is written */
    rtr_error failure;
} file_sink;

static uint64_t make_token(const char *path)
{
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    uint64_t seed[] = {(uint64_t)now.tv_sec, (uint64_t)now.tv_nsec, rtr_hash(path, strlen(path))};
    return rtr_hash(seed, sizeof seed) | 1;
}

/* An older file gives way only once the first frame is on the disk. */
static bool begin(file_sink *self, const rtr_header *header, const rtr_buffer *journal, rtr_error *error)
{
    rtr_shared_file *held = NULL;
    self->placed = rtr_output_check(self->path, self->replace, error) &&
                   rtr_part_create(self->path, self->replace, self->token, &self->part, &self->claim, error) &&
                   rtr_recorder_create(self->part, RTR_PART_ENTRY, false, self->effort, &self->recorder, error) &&
                   self->recorder->take(self->recorder, header, journal, error) &&
                   rtr_file_hold_if_trace(self->path, &held, error) &&
                   rtr_file_write_placeholder(self->path, self->replace, self->token, error);
    rtr_shared_file_close(held);
    return self->placed;
}

static bool take(rtr_sink *sink, const rtr_header *header, const rtr_buffer *journal, rtr_error *error)
{
    file_sink *self = (file_sink *)sink;
    if (self->placed)
        return self->recorder->take(self->recorder, header, journal, error);
    if (!self->tried) {
        self->tried = true;
        begin(self, header, journal, &self->failure);
    }
    if (!self->placed)
        *error = self->failure;
    return self->placed;
}

static bool finish(rtr_sink *sink, rtr_trace **unused, rtr_error *error)
{
    (void)unused;
    file_sink *self = (file_sink *)sink;
    if (!self->placed)
        return rtr_fail(error, RTR_ERROR_SYSTEM, "%s: the recording could not begin", self->path);
    bool recorded = self->recorder->finish(self->recorder, NULL, error);
    /* What was saved before a failure is sealed too, if there is room. */
    rtr_error later;
    return rtr_file_seal_from(self->path, self->part, self->token, recorded ? error : &later) && recorded;
}

static void close_sink(rtr_sink *sink)
{
    file_sink *self = (file_sink *)sink;
    if (self->recorder)
        self->recorder->close(self->recorder);
    if (self->part && !self->placed)
        rtr_part_remove(self->part);
    rtr_store_close(self->part);
    rtr_shared_file_close(self->claim);
    free(self->path);
    free(self);
}

static bool check_path(const char *path, bool replace, rtr_error *error)
{
    if (!rtr_part_check_free(path, replace, error) || !rtr_output_check(path, replace, error))
        return false;
    rtr_file_kind kind = rtr_file_status_of(path).kind;
    if (kind != RTR_FILE_MISSING && kind != RTR_FILE_REGULAR)
        return rtr_fail(error, RTR_ERROR_INVALID, "%s: a recording needs a file of its own, not a device or pipe",
                        path);
    char *folder = rtr_path_folder(path);
    bool ok = (folder && rtr_file_may_write(folder)) || rtr_fail_errno(error, "%s", path);
    free(folder);
    return ok;
}

bool rtr_writer_create_file(const char *path, bool replace, rtr_effort effort, rtr_writer **writer, rtr_error *error)
{
    if (!check_path(path, replace, error))
        return false;
    file_sink *self = malloc(sizeof *self);
    char *copy = strdup(path);
    if (!self || !copy) {
        free(self);
        free(copy);
        return rtr_fail_memory(error);
    }
    *self = (file_sink){.sink = {take, finish, close_sink},
                        .path = copy,
                        .replace = replace,
                        .effort = effort,
                        .token = make_token(path)};
    return rtr_writer_create_on(&self->sink, path, writer, error);
}

bool rtr_writer_create(const char *path, unsigned flags, rtr_writer **writer, rtr_error *error)
{
    return rtr_writer_create_file(path, flags & RTR_WRITER_REPLACE, RTR_EFFORT_SMALL, writer, error);
}
