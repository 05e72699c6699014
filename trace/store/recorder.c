#include "trace/store/recorder.h"

#include "trace/base/os/clock.h"
#include "trace/base/os/crash.h"
#include "trace/base/os/threads.h"
#include "trace/store/entry.h"
#include "trace/write/packer.h"

#include <stdlib.h>
#include <string.h>
#include <zstd.h>

enum {
    /* A thread that has this much waiting for it holds back the one before, which bounds memory. */
    QUEUE_LIMIT = 8 << 20,
    JOURNAL_LEVEL = -1,
    /* A journal that comes this fast is packed and dropped in a moment, so it is not worth the time. */
    HASTY_JOURNAL = QUEUE_LIMIT / 2,
    HASTY_LEVEL = -200,
};

static const double SAVE_PERIOD_SECONDS = 0.25;

typedef struct batch {
    rtr_buffer journal;
    rtr_header edits; /* the frame count, and new properties and markers */
} batch;

typedef struct recorder {
    rtr_sink sink;
    rtr_store *store;
    char *name;
    bool replace;
    rtr_effort effort;
    rtr_header header; /* as of the first frame */
    uint64_t id;
    rtr_shared_file *claim;

    rtr_mutex mutex;
    rtr_condvar changed;
    batch unsaved;
    rtr_buffer unpacked;
    bool began; /* the first frame was saved, or could not be */
    bool closing;
    bool sealing;
    bool all_saved;
    bool behind; /* some frame is not yet on the disk; see trace/base/os/crash.h */
    rtr_error failure;

    /* The saving thread's. */
    rtr_thread *saver;
    rtr_compressor *compressor;
    batch saving;
    rtr_buffer compressed;
    uint64_t saved_frames;

    /* The packing thread's. */
    rtr_thread *packer;
    rtr_chunk_list chunks;
    uint64_t packed_end;
} recorder;

static void swap_buffers(rtr_buffer *a, rtr_buffer *b)
{
    rtr_buffer spare = *a;
    *a = *b;
    *b = spare;
}

static void keep_failure(recorder *self, const rtr_error *error)
{
    rtr_mutex_lock(&self->mutex);
    if (!self->failure.code)
        self->failure = *error;
    rtr_condvar_wake_all(&self->changed);
    rtr_mutex_unlock(&self->mutex);
}

static bool write_batch(rtr_transaction *transaction, void *user, rtr_error *error)
{
    recorder *self = user;
    rtr_entry entry = {.packed_end = self->header.first_frame};
    bool ok;
    if (self->saved_frames) {
        ok = rtr_entry_get(transaction, self->name, &entry, error);
    } else {
        rtr_shared_file_close(self->claim);
        self->claim = NULL;
        ok = rtr_entry_make_room(transaction, self->name, self->replace, &entry.id, error) &&
             rtr_entry_claim(self->store->path, entry.id, &self->claim, error) &&
             rtr_header_copy(&self->header, &entry.header, error);
        self->id = entry.id;
    }
    ok = ok && rtr_header_merge(&entry.header, &self->saving.edits, error);
    if (ok) {
        entry.header.frame_count = self->saving.edits.frame_count;
        rtr_entry_put(transaction, self->name, &entry);
        /* Stream chunks that follow the last frame are packed at once, and need no row. */
        if (entry.header.frame_count > self->saved_frames)
            rtr_row_put(transaction, RTR_TABLE_JOURNAL, entry.id,
                        entry.header.first_frame + entry.header.frame_count - 1, &self->compressed);
    }
    rtr_header_free(&entry.header);
    return ok;
}

static bool save_batch(recorder *self, rtr_error *error)
{
    const rtr_buffer *journal = &self->saving.journal;
    size_t room = ZSTD_compressBound(journal->size);
    self->compressed.size = 0;
    if (!rtr_buffer_room(&self->compressed, room))
        return rtr_fail_memory(error);
    int level = journal->size < HASTY_JOURNAL ? JOURNAL_LEVEL : HASTY_LEVEL;
    ZSTD_CCtx_setParameter(self->compressor, ZSTD_c_compressionLevel, level);
    size_t size = ZSTD_compress2(self->compressor, self->compressed.data, room, journal->data, journal->size);
    if (ZSTD_isError(size))
        return rtr_fail_memory(error);
    self->compressed.size = size;
    if (!rtr_store_write(self->store, write_batch, self, error))
        return false;
    self->saved_frames = self->saving.edits.frame_count;
    return true;
}

static void set_behind(recorder *self, bool behind)
{
    if (behind && !self->behind)
        rtr_unsaved_add();
    if (!behind && self->behind)
        rtr_unsaved_remove();
    self->behind = behind;
}

/* Called, and returns, with the mutex held. */
static void save_and_pass_on(recorder *self)
{
    batch spare = self->saving;
    self->saving = self->unsaved;
    self->unsaved = spare;
    rtr_condvar_wake_all(&self->changed);
    rtr_mutex_unlock(&self->mutex);
    rtr_error error;
    if (!save_batch(self, &error))
        keep_failure(self, &error);
    rtr_header_free(&self->saving.edits);
    rtr_mutex_lock(&self->mutex);
    if (self->unpacked.size)
        rtr_buffer_put(&self->unpacked, self->saving.journal.data, self->saving.journal.size);
    else
        swap_buffers(&self->unpacked, &self->saving.journal);
    self->saving.journal.size = 0;
    self->began = true;
    set_behind(self, self->unsaved.edits.frame_count && !self->failure.code);
    rtr_condvar_wake_all(&self->changed);
}

static void run_saver(void *user)
{
    recorder *self = user;
    rtr_mutex_lock(&self->mutex);
    for (bool last = false; !last && !self->failure.code;) {
        double deadline = rtr_now() + SAVE_PERIOD_SECONDS;
        last = self->closing;
        if (self->unsaved.edits.frame_count)
            save_and_pass_on(self);
        while (!self->closing && self->unsaved.journal.size < QUEUE_LIMIT / 2 &&
               rtr_condvar_wait_until(&self->changed, &self->mutex, deadline))
            continue;
    }
    self->all_saved = true;
    set_behind(self, false);
    rtr_condvar_wake_all(&self->changed);
    rtr_mutex_unlock(&self->mutex);
}

static bool write_span(rtr_transaction *transaction, void *user, rtr_error *error)
{
    recorder *self = user;
    rtr_entry entry;
    if (!rtr_entry_get(transaction, self->name, &entry, error))
        return false;
    entry.packed_end = self->packed_end;
    /* Only the last span ends with the last frame: any other ends because a later frame was saved. */
    entry.sealed = self->packed_end == entry.header.first_frame + entry.header.frame_count;
    rtr_entry_add_chunks(transaction, self->id, self->packed_end, &self->chunks);
    rtr_rows_delete_before(transaction, RTR_TABLE_JOURNAL, self->id, self->packed_end);
    rtr_entry_put(transaction, self->name, &entry);
    rtr_header_free(&entry.header);
    return true;
}

static bool save_span(void *user, uint64_t end_frame, rtr_error *error)
{
    recorder *self = user;
    self->packed_end = end_frame;
    bool ok = rtr_store_write(self->store, write_span, self, error);
    rtr_chunk_list_free(&self->chunks);
    return ok;
}

static void run_packer(void *user)
{
    recorder *self = user;
    rtr_packer_desc desc = {&self->header, self->effort, &self->chunks, save_span, self};
    rtr_span_packer *packer = NULL;
    rtr_buffer journal = {0};
    rtr_error error;
    bool ok = rtr_span_packer_open(&desc, &packer, &error);
    for (bool last = false; ok && !last;) {
        rtr_mutex_lock(&self->mutex);
        while (!self->unpacked.size && !self->all_saved)
            rtr_condvar_wait(&self->changed, &self->mutex);
        bool stopped = self->failure.code != 0;
        bool sealing = self->sealing;
        last = self->all_saved;
        journal.size = 0;
        swap_buffers(&journal, &self->unpacked);
        rtr_condvar_wake_all(&self->changed);
        rtr_mutex_unlock(&self->mutex);
        if (stopped)
            break;
        ok = rtr_buffer_check(&journal, &error) && rtr_span_packer_feed(packer, journal.data, journal.size, &error) &&
             (!last || !sealing || rtr_span_packer_finish(packer, &error));
    }
    if (!ok)
        keep_failure(self, &error);
    rtr_span_packer_close(packer);
    rtr_buffer_free(&journal);
}

static bool start_threads(recorder *self, rtr_error *error)
{
    return rtr_thread_start(run_saver, self, &self->saver, error) &&
           rtr_thread_start(run_packer, self, &self->packer, error);
}

static bool take(rtr_sink *sink, const rtr_header *header, const rtr_buffer *journal, rtr_error *error)
{
    recorder *self = (recorder *)sink;
    rtr_error *failure = &self->failure;
    rtr_mutex_lock(&self->mutex);
    while (!failure->code && (self->unsaved.journal.size >= QUEUE_LIMIT || self->unpacked.size >= QUEUE_LIMIT))
        rtr_condvar_wait(&self->changed, &self->mutex);
    if (!failure->code) {
        rtr_buffer_put(&self->unsaved.journal, journal->data, journal->size);
        self->unsaved.edits.frame_count = header->frame_count;
        bool ok = rtr_buffer_check(&self->unsaved.journal, failure);
        if (ok && self->saver)
            rtr_header_merge(&self->unsaved.edits, header, failure);
        else if (ok && rtr_header_copy(header, &self->header, failure))
            start_threads(self, failure);
        set_behind(self, self->saver != NULL);
        if (self->unsaved.journal.size >= QUEUE_LIMIT / 2)
            rtr_condvar_wake_all(&self->changed);
    }
    /* Whoever is told that the first frame has ended can count on finding it. */
    while (!failure->code && !self->began)
        rtr_condvar_wait(&self->changed, &self->mutex);
    bool ok = !failure->code;
    if (!ok)
        *error = *failure;
    rtr_mutex_unlock(&self->mutex);
    return ok;
}

static void stop_threads(recorder *self, bool sealing)
{
    rtr_mutex_lock(&self->mutex);
    self->closing = true;
    self->sealing = sealing;
    rtr_condvar_wake_all(&self->changed);
    rtr_mutex_unlock(&self->mutex);
    rtr_thread_join(self->saver);
    rtr_thread_join(self->packer);
    self->saver = self->packer = NULL;
}

static bool finish(rtr_sink *sink, rtr_trace **trace, rtr_error *error)
{
    (void)trace;
    recorder *self = (recorder *)sink;
    stop_threads(self, true);
    if (self->failure.code)
        *error = self->failure;
    return !self->failure.code;
}

static void close_sink(rtr_sink *sink)
{
    recorder *self = (recorder *)sink;
    stop_threads(self, false);
    rtr_shared_file_close(self->claim);
    rtr_store_close(self->store);
    ZSTD_freeCCtx(self->compressor);
    rtr_header_free(&self->header);
    rtr_header_free(&self->unsaved.edits);
    rtr_buffer_free(&self->unsaved.journal);
    rtr_buffer_free(&self->saving.journal);
    rtr_buffer_free(&self->unpacked);
    rtr_buffer_free(&self->compressed);
    rtr_chunk_list_free(&self->chunks);
    free(self->name);
    free(self);
}

static bool check_name_is_free(rtr_transaction *transaction, void *user, rtr_error *error)
{
    const recorder *self = user;
    return rtr_entry_check_free(transaction, self->name, self->replace, error);
}

bool rtr_recorder_create(rtr_store *store, const char *name, bool replace, rtr_effort effort, rtr_sink **sink,
                         rtr_error *error)
{
    recorder *self = malloc(sizeof *self);
    if (!self)
        return rtr_fail_memory(error);
    *self = (recorder){.sink = {take, finish, close_sink},
                       .store = rtr_store_share(store),
                       .name = strdup(name),
                       .replace = replace,
                       .effort = effort,
                       .compressor = ZSTD_createCCtx()};
    bool ok = (self->name && self->compressor) || rtr_fail_memory(error);
    if (!ok || !rtr_store_check_writable(store, error) || !rtr_store_read(store, check_name_is_free, self, error)) {
        close_sink(&self->sink);
        return false;
    }
    ZSTD_CCtx_setParameter(self->compressor, ZSTD_c_checksumFlag, 1);
    *sink = &self->sink;
    return true;
}

bool rtr_store_create_writer(rtr_store *store, const char *name, bool replace, rtr_writer **writer, rtr_error *error)
{
    rtr_sink *sink = NULL;
    return rtr_recorder_create(store, name, replace, RTR_EFFORT_SMALL, &sink, error) &&
           rtr_writer_create_on(sink, name, writer, error);
}
