#include "trace/store/recorder.h"

#include "trace/store/entry.h"
#include "trace/write/packer.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <zstd.h>

enum {
    SAVE_PERIOD_NANOSECONDS = 250000000,
    NANOSECONDS = 1000000000,
    /* A thread that has this much waiting for it holds back the one before, which bounds memory. */
    QUEUE_LIMIT = 8 << 20,
    JOURNAL_LEVEL = -1,
};

typedef struct batch {
    rtr_buffer journal;
    rtr_header edits; /* the frame count, and new properties and markers */
} batch;

typedef struct recorder {
    rtr_sink sink;
    rtr_store *store;
    char *name;
    bool replace;
    rtr_header header; /* as of the first frame */
    uint64_t id;
    rtr_shared_file *claim;

    pthread_mutex_t mutex;
    pthread_cond_t changed;
    batch unsaved;
    rtr_buffer unpacked;
    bool closing;
    bool sealing;
    bool all_saved;
    rtr_error failure;

    /* The saving thread's. */
    pthread_t saver;
    rtr_compressor *compressor;
    batch saving;
    rtr_buffer compressed;
    uint64_t saved_frames;

    /* The packing thread's. */
    pthread_t packer;
    rtr_chunk_list chunks;
    uint64_t packed_end;

    size_t thread_count;
} recorder;

static void swap_buffers(rtr_buffer *a, rtr_buffer *b)
{
    rtr_buffer spare = *a;
    *a = *b;
    *b = spare;
}

static void keep_failure(recorder *self, const rtr_error *error)
{
    pthread_mutex_lock(&self->mutex);
    if (!self->failure.code)
        self->failure = *error;
    pthread_cond_broadcast(&self->changed);
    pthread_mutex_unlock(&self->mutex);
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
    size_t size = ZSTD_compress2(self->compressor, self->compressed.data, room, journal->data, journal->size);
    if (ZSTD_isError(size))
        return rtr_fail_memory(error);
    self->compressed.size = size;
    if (!rtr_store_write(self->store, write_batch, self, error))
        return false;
    self->saved_frames = self->saving.edits.frame_count;
    return true;
}

static struct timespec next_deadline(void)
{
    struct timespec deadline;
    clock_gettime(CLOCK_MONOTONIC, &deadline);
    deadline.tv_nsec += SAVE_PERIOD_NANOSECONDS;
    deadline.tv_sec += deadline.tv_nsec / NANOSECONDS;
    deadline.tv_nsec %= NANOSECONDS;
    return deadline;
}

/* Called, and returns, with the mutex held. */
static void save_and_pass_on(recorder *self)
{
    batch spare = self->saving;
    self->saving = self->unsaved;
    self->unsaved = spare;
    pthread_cond_broadcast(&self->changed);
    pthread_mutex_unlock(&self->mutex);
    rtr_error error;
    if (!save_batch(self, &error))
        keep_failure(self, &error);
    rtr_header_free(&self->saving.edits);
    pthread_mutex_lock(&self->mutex);
    rtr_buffer_put(&self->unpacked, self->saving.journal.data, self->saving.journal.size);
    self->saving.journal.size = 0;
    pthread_cond_broadcast(&self->changed);
}

static void *run_saver(void *user)
{
    recorder *self = user;
    pthread_mutex_lock(&self->mutex);
    for (bool last = false; !last && !self->failure.code;) {
        struct timespec deadline = next_deadline();
        last = self->closing;
        if (self->unsaved.edits.frame_count)
            save_and_pass_on(self);
        while (!self->closing && self->unsaved.journal.size < QUEUE_LIMIT / 2 &&
               pthread_cond_timedwait(&self->changed, &self->mutex, &deadline) == 0)
            continue;
    }
    self->all_saved = true;
    pthread_cond_broadcast(&self->changed);
    pthread_mutex_unlock(&self->mutex);
    return NULL;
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

static void *run_packer(void *user)
{
    recorder *self = user;
    rtr_packer_desc desc = {&self->header, RTR_EFFORT_SMALL, &self->chunks, save_span, self};
    rtr_span_packer *packer = NULL;
    rtr_buffer journal = {0};
    rtr_error error;
    bool ok = rtr_span_packer_open(&desc, &packer, &error);
    for (bool last = false; ok && !last;) {
        pthread_mutex_lock(&self->mutex);
        while (!self->unpacked.size && !self->all_saved)
            pthread_cond_wait(&self->changed, &self->mutex);
        bool stopped = self->failure.code != 0;
        bool sealing = self->sealing;
        last = self->all_saved;
        journal.size = 0;
        swap_buffers(&journal, &self->unpacked);
        pthread_cond_broadcast(&self->changed);
        pthread_mutex_unlock(&self->mutex);
        if (stopped)
            break;
        ok = rtr_buffer_check(&journal, &error) && rtr_span_packer_feed(packer, journal.data, journal.size, &error) &&
             (!last || !sealing || rtr_span_packer_finish(packer, &error));
    }
    if (!ok)
        keep_failure(self, &error);
    rtr_span_packer_close(packer);
    rtr_buffer_free(&journal);
    return NULL;
}

/* Signals stay with the program's own threads. */
static bool start_threads(recorder *self, rtr_error *error)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    self->thread_count += pthread_create(&self->saver, NULL, run_saver, self) == 0;
    self->thread_count += self->thread_count && pthread_create(&self->packer, NULL, run_packer, self) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return self->thread_count == 2 || rtr_fail(error, RTR_ERROR_SYSTEM, "cannot start a thread");
}

static bool take(rtr_sink *sink, const rtr_header *header, const rtr_buffer *journal, rtr_error *error)
{
    recorder *self = (recorder *)sink;
    rtr_error *failure = &self->failure;
    pthread_mutex_lock(&self->mutex);
    while (!failure->code && (self->unsaved.journal.size >= QUEUE_LIMIT || self->unpacked.size >= QUEUE_LIMIT))
        pthread_cond_wait(&self->changed, &self->mutex);
    if (!failure->code) {
        rtr_buffer_put(&self->unsaved.journal, journal->data, journal->size);
        self->unsaved.edits.frame_count = header->frame_count;
        bool ok = rtr_buffer_check(&self->unsaved.journal, failure);
        if (ok && self->thread_count)
            rtr_header_merge(&self->unsaved.edits, header, failure);
        else if (ok && rtr_header_copy(header, &self->header, failure))
            start_threads(self, failure);
        if (self->unsaved.journal.size >= QUEUE_LIMIT / 2)
            pthread_cond_broadcast(&self->changed);
    }
    bool ok = !failure->code;
    if (!ok)
        *error = *failure;
    pthread_mutex_unlock(&self->mutex);
    return ok;
}

static void stop_threads(recorder *self, bool sealing)
{
    pthread_mutex_lock(&self->mutex);
    self->closing = true;
    self->sealing = sealing;
    pthread_cond_broadcast(&self->changed);
    pthread_mutex_unlock(&self->mutex);
    if (self->thread_count > 0)
        pthread_join(self->saver, NULL);
    if (self->thread_count > 1)
        pthread_join(self->packer, NULL);
    self->thread_count = 0;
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
    pthread_cond_destroy(&self->changed);
    pthread_mutex_destroy(&self->mutex);
    free(self->name);
    free(self);
}

static bool check_name_is_free(rtr_transaction *transaction, void *user, rtr_error *error)
{
    const recorder *self = user;
    return rtr_entry_check_free(transaction, self->name, self->replace, error);
}

bool rtr_recorder_create(rtr_store *store, const char *name, bool replace, rtr_sink **sink, rtr_error *error)
{
    recorder *self = malloc(sizeof *self);
    if (!self)
        return rtr_fail_memory(error);
    *self = (recorder){.sink = {take, finish, close_sink},
                       .store = rtr_store_share(store),
                       .name = strdup(name),
                       .replace = replace,
                       .compressor = ZSTD_createCCtx()};
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&self->changed, &monotonic);
    pthread_condattr_destroy(&monotonic);
    pthread_mutex_init(&self->mutex, NULL);
    bool ok = (self->name && self->compressor) || rtr_fail_memory(error);
    if (!ok || !rtr_store_check_writable(store, error) || !rtr_store_read(store, check_name_is_free, self, error)) {
        close_sink(&self->sink);
        return false;
    }
    ZSTD_CCtx_setParameter(self->compressor, ZSTD_c_compressionLevel, JOURNAL_LEVEL);
    ZSTD_CCtx_setParameter(self->compressor, ZSTD_c_checksumFlag, 1);
    *sink = &self->sink;
    return true;
}

bool rtr_store_create_writer(rtr_store *store, const char *name, bool replace, rtr_writer **writer, rtr_error *error)
{
    rtr_sink *sink = NULL;
    return rtr_recorder_create(store, name, replace, &sink, error) && rtr_writer_create_on(sink, name, writer, error);
}
