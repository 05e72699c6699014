/* Opening a trace of the store. Each read is a short transaction of its own, because an open one would keep a
 * recorder waiting. */
#include "trace/read/source.h"
#include "trace/store/entry.h"
#include "trace/write/packer.h"

#include <stdlib.h>
#include <string.h>
#include <zstd.h>

typedef struct store_source {
    rtr_source source;
    rtr_store *store;
} store_source;

typedef struct chunk_read {
    const rtr_chunk *chunk;
    uint8_t *stored;
} chunk_read;

typedef struct snapshot {
    const char *name;
    rtr_entry entry;
    rtr_trace_state state;
    rtr_chunk_list chunks;
    rtr_buffer journal; /* zstd frames, end to end */
} snapshot;

static bool copy_chunk(rtr_transaction *transaction, void *user, rtr_error *error)
{
    const chunk_read *read = user;
    MDB_val value;
    if (!rtr_table_get(transaction, RTR_TABLE_CHUNKS, (MDB_val){RTR_CHUNK_KEY_SIZE, (void *)read->chunk->key},
                       &value) ||
        value.mv_size != read->chunk->stored_size)
        return rtr_fail(error, RTR_ERROR_NOT_FOUND, "gone from the store; the trace was removed or replaced");
    memcpy(read->stored, value.mv_data, value.mv_size);
    return true;
}

static bool read_chunk(rtr_source *source, const rtr_chunk *chunk, uint8_t *stored, rtr_error *error)
{
    return rtr_store_read(((store_source *)source)->store, copy_chunk, &(chunk_read){chunk, stored}, error);
}

static void close_source(rtr_source *source)
{
    rtr_store_close(((store_source *)source)->store);
    free(source);
}

static bool take_snapshot(rtr_transaction *transaction, void *user, rtr_error *error)
{
    snapshot *taken = user;
    if (!rtr_entry_get(transaction, taken->name, &taken->entry, error) ||
        !rtr_entry_list_chunks(transaction, taken->entry.id, &taken->chunks, error))
        return false;
    taken->state = rtr_entry_state(transaction->store, &taken->entry);
    MDB_val row;
    for (uint64_t frame = 0; rtr_row_seek(transaction, RTR_TABLE_JOURNAL, taken->entry.id, &frame, &row); frame++)
        rtr_buffer_put(&taken->journal, row.mv_data, row.mv_size);
    return rtr_buffer_check(&taken->journal, error);
}

static bool feed_journal(rtr_span_packer *packer, const rtr_buffer *compressed, rtr_error *error)
{
    rtr_buffer journal = {0};
    bool ok = true;
    for (size_t done = 0, step = 0; ok && done < compressed->size; done += step) {
        const uint8_t *frame = compressed->data + done;
        step = ZSTD_findFrameCompressedSize(frame, compressed->size - done);
        unsigned long long size = ZSTD_isError(step) ? ZSTD_CONTENTSIZE_ERROR : ZSTD_getFrameContentSize(frame, step);
        uint8_t *room = size <= INT32_MAX ? rtr_buffer_room(&journal, (size_t)size) : NULL;
        ok = room && ZSTD_decompress(room, (size_t)size, frame, step) == size
                 ? rtr_span_packer_feed(packer, room, (size_t)size, error)
                 : rtr_fail(error, RTR_ERROR_DAMAGED, "the journal of the latest frames is damaged");
    }
    rtr_buffer_free(&journal);
    return ok;
}

/* Packs the frames that are only in the journal, in memory, so that readers see nothing but chunks. */
static bool add_latest_frames(rtr_trace *trace, const snapshot *taken, rtr_error *error)
{
    rtr_chunk_list chunks = {0};
    rtr_packer_desc desc = {.header = &trace->header, .effort = RTR_EFFORT_QUICK, .chunks = &chunks};
    rtr_span_packer *packer = NULL;
    bool ok = rtr_span_packer_open(&desc, &packer, error) &&
              rtr_span_packer_resume(packer, trace, taken->entry.packed_end, error) &&
              (feed_journal(packer, &taken->journal, error) || rtr_fail_in(error, "%s", trace->name)) &&
              rtr_span_packer_finish(packer, error) && rtr_trace_add_chunks(trace, &chunks, error);
    rtr_span_packer_close(packer);
    rtr_chunk_list_free(&chunks);
    return ok;
}

bool rtr_entry_open_trace(rtr_store *store, const char *name, const char *shown_name, rtr_trace **trace,
                          rtr_error *error)
{
    rtr_input_note(store->data_path, NULL);
    rtr_input_note(store->data_path, name);
    snapshot taken = {.name = name};
    store_source *source = malloc(sizeof *source);
    rtr_trace *made = NULL;
    bool ok = source ? rtr_store_read(store, take_snapshot, &taken, error) : rtr_fail_memory(error);
    if (ok) {
        *source = (store_source){{read_chunk, close_source}, rtr_store_share(store)};
        ok = rtr_trace_assemble(shown_name, &taken.entry.header, &taken.chunks, &source->source, &made, error) &&
             (!taken.journal.size || add_latest_frames(made, &taken, error));
        if (ok)
            made->state = taken.state;
    } else {
        free(source);
    }
    rtr_header_free(&taken.entry.header);
    rtr_chunk_list_free(&taken.chunks);
    rtr_buffer_free(&taken.journal);
    if (ok)
        *trace = made;
    else
        rtr_trace_close(made);
    return ok;
}

bool rtr_store_open_trace(rtr_store *store, const char *name, rtr_trace **trace, rtr_error *error)
{
    return rtr_entry_open_trace(store, name, name, trace, error);
}
