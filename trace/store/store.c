/* Listing, adding, editing and removing the store's traces. */
#include "trace/base/words.h"
#include "trace/read/source.h"
#include "trace/store/entry.h"

#include <stdlib.h>
#include <string.h>

struct rtr_store_listing {
    RTR_ARRAY(rtr_store_entry) entries;
    rtr_words names;
    uint64_t bytes;
};

typedef struct request {
    const char *name;
    bool replace;
    const rtr_header *header;
    rtr_chunk_list chunks;
    const rtr_marker_edit *edit;
} request;

static bool describe(rtr_transaction *transaction, rtr_store_entry *listed, rtr_error *error)
{
    rtr_entry entry;
    rtr_chunk_list chunks = {0};
    if (!rtr_entry_get(transaction, listed->name, &entry, error))
        return false;
    bool ok = rtr_entry_list_chunks(transaction, entry.id, &chunks, error);
    listed->state = rtr_entry_state(transaction->store, &entry);
    listed->first_frame = entry.header.first_frame;
    listed->last_frame = entry.header.first_frame + entry.header.frame_count - 1;
    for (size_t i = 0; i < chunks.count; i++)
        listed->bytes += chunks.items[i].stored_size;
    rtr_chunk_list_free(&chunks);
    rtr_header_free(&entry.header);
    return ok;
}

static bool list(rtr_transaction *transaction, void *user, rtr_error *error)
{
    rtr_store_listing *listing = user;
    MDB_val key;
    MDB_val value;
    bool ok = true;
    listing->entries.count = listing->bytes = 0;
    MDB_cursor *entries = rtr_table_walk(transaction, RTR_TABLE_ENTRIES);
    while (ok && rtr_table_next(transaction, entries, &key, &value)) {
        char *name = strndup(key.mv_data, key.mv_size);
        rtr_store_entry listed = {.name = name};
        ok = rtr_words_add(&listing->names, name, error) && describe(transaction, &listed, error) &&
             (RTR_ARRAY_PUSH(listing->entries, listed) || rtr_fail_memory(error));
    }
    mdb_cursor_close(entries);
    MDB_cursor *chunks = rtr_table_walk(transaction, RTR_TABLE_CHUNKS);
    while (ok && rtr_table_next(transaction, chunks, &key, &value))
        listing->bytes += value.mv_size;
    mdb_cursor_close(chunks);
    return ok;
}

bool rtr_store_list(rtr_store *store, rtr_store_listing **listing, rtr_error *error)
{
    rtr_store_listing *made = calloc(1, sizeof *made);
    if (!made)
        return rtr_fail_memory(error);
    bool ok = rtr_store_read(store, list, made, error);
    if (ok)
        *listing = made;
    else
        rtr_store_listing_free(made);
    return ok;
}

const rtr_store_entry *rtr_store_listing_at(const rtr_store_listing *listing, size_t index)
{
    return listing && index < listing->entries.count ? &listing->entries.items[index] : NULL;
}

uint64_t rtr_store_listing_bytes(const rtr_store_listing *listing)
{
    return listing ? listing->bytes : 0;
}

void rtr_store_listing_free(rtr_store_listing *listing)
{
    if (!listing)
        return;
    free(listing->entries.items);
    rtr_words_free(&listing->names);
    free(listing);
}

static bool put(rtr_transaction *transaction, void *user, rtr_error *error)
{
    request *asked = user;
    rtr_entry entry = {.packed_end = asked->header->first_frame + asked->header->frame_count,
                       .sealed = true,
                       .header = *asked->header};
    if (!rtr_entry_make_room(transaction, asked->name, asked->replace, &entry.id, error))
        return false;
    rtr_entry_add_chunks(transaction, entry.id, entry.packed_end, &asked->chunks);
    rtr_entry_put(transaction, asked->name, &entry);
    return true;
}

static bool hold_chunk(rtr_trace *trace, const rtr_chunk *chunk, rtr_chunk_list *held, rtr_error *error)
{
    if (rtr_chunk_is_in_sheet(chunk))
        return RTR_ARRAY_PUSH(*held, *chunk) || rtr_fail_memory(error);
    const uint8_t *stored;
    if (!rtr_trace_stored_bytes(trace, chunk, &stored, error) || !rtr_chunk_check(chunk, stored, error))
        return rtr_trace_fail_in_chunk(trace, chunk, error);
    rtr_chunk copy = *chunk;
    copy.held = malloc(chunk->stored_size);
    if (!copy.held || !RTR_ARRAY_PUSH(*held, copy)) {
        free(copy.held);
        return rtr_fail_memory(error);
    }
    memcpy(copy.held, stored, chunk->stored_size);
    return true;
}

bool rtr_store_put_trace(rtr_store *store, const char *name, bool replace, rtr_trace *trace, rtr_error *error)
{
    if (trace->state != RTR_TRACE_SEALED && !rtr_trace_note_unfinished(trace, error))
        return false;
    /* Everything is read first: the trace may come from this store. */
    request asked = {.name = name, .replace = replace, .header = &trace->header};
    bool ok = true;
    for (size_t i = 0; ok && i < trace->chunks.count; i++)
        ok = hold_chunk(trace, &trace->chunks.items[i], &asked.chunks, error);
    ok = ok && rtr_store_write(store, put, &asked, error);
    rtr_chunk_list_free(&asked.chunks);
    return ok;
}

static bool edit_header(rtr_transaction *transaction, void *user, rtr_error *error)
{
    const request *asked = user;
    rtr_entry entry;
    bool ok = rtr_entry_get(transaction, asked->name, &entry, error) &&
              rtr_marker_edit_apply(asked->edit, &entry.header, error);
    if (ok)
        rtr_entry_put(transaction, asked->name, &entry);
    rtr_header_free(&entry.header);
    return ok;
}

bool rtr_store_edit_marker(rtr_store *store, const char *name, const rtr_marker_edit *edit, rtr_error *error)
{
    return rtr_store_write(store, edit_header, &(request){.name = name, .edit = edit}, error);
}

static bool remove_entry(rtr_transaction *transaction, void *user, rtr_error *error)
{
    const request *asked = user;
    rtr_entry entry;
    if (!rtr_entry_get(transaction, asked->name, &entry, error))
        return false;
    rtr_header_free(&entry.header);
    return rtr_entry_make_room(transaction, asked->name, true, &entry.id, error);
}

bool rtr_store_remove(rtr_store *store, const char *name, rtr_error *error)
{
    return rtr_store_write(store, remove_entry, &(request){.name = name}, error);
}
