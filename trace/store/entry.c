#include "trace/store/entry.h"

#include "trace/base/file.h"
#include "trace/base/hash.h"
#include "trace/file/rtr_file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

enum { NUMBER_SIZE = 8 };

bool rtr_entry_get(rtr_transaction *transaction, const char *name, rtr_entry *entry, rtr_error *error)
{
    const char *path = transaction->store->path;
    MDB_val value;
    *entry = (rtr_entry){0};
    if (!*name || strlen(name) > RTR_MAX_NAME ||
        !rtr_table_get(transaction, RTR_TABLE_ENTRIES, rtr_text_key(name), &value))
        return rtr_fail(error, RTR_ERROR_NOT_FOUND, "%s: the store has no trace named '%s'", path, name);
    rtr_reader reader = rtr_reader_of(value.mv_data, value.mv_size);
    uint64_t checksum = rtr_read_le(&reader, NUMBER_SIZE);
    if (reader.failed || checksum != rtr_hash(reader.next, reader.left))
        return rtr_fail(error, RTR_ERROR_DAMAGED, "%s: the header of '%s' is damaged", path, name);
    entry->id = rtr_read_le(&reader, NUMBER_SIZE);
    entry->packed_end = rtr_read_le(&reader, NUMBER_SIZE);
    entry->sealed = rtr_read_byte(&reader);
    return rtr_header_decode(reader.next, reader.left, &entry->header, error) ||
           rtr_fail_in(error, "%s: '%s'", path, name);
}

void rtr_entry_put(rtr_transaction *transaction, const char *name, const rtr_entry *entry)
{
    rtr_buffer fields = {0};
    rtr_buffer value = {0};
    rtr_buffer_put_le(&fields, entry->id, NUMBER_SIZE);
    rtr_buffer_put_le(&fields, entry->packed_end, NUMBER_SIZE);
    rtr_buffer_put_byte(&fields, entry->sealed);
    rtr_header_encode(&entry->header, &fields);
    rtr_buffer_put_le(&value, rtr_hash(fields.data, fields.size), NUMBER_SIZE);
    rtr_buffer_put(&value, fields.data, fields.size);
    if ((fields.failed || value.failed) && !transaction->status)
        transaction->status = ENOMEM;
    /* The header is written in today's format, so an older retrace must now say that it is too old. */
    if (rtr_table_get_number(transaction, RTR_TABLE_META, rtr_text_key("version")) < RTR_FORMAT_VERSION)
        rtr_table_put_number(transaction, RTR_TABLE_META, rtr_text_key("version"), RTR_FORMAT_VERSION);
    rtr_table_put(transaction, RTR_TABLE_ENTRIES, rtr_text_key(name), value.data, value.size);
    rtr_buffer_free(&fields);
    rtr_buffer_free(&value);
}

static void count_use(rtr_transaction *transaction, rtr_chunk *chunk, bool gained)
{
    MDB_val key = {sizeof chunk->key, chunk->key};
    uint64_t uses = rtr_table_get_number(transaction, RTR_TABLE_USES, key);
    if (gained && !uses)
        rtr_table_put(transaction, RTR_TABLE_CHUNKS, key, chunk->held, chunk->stored_size);
    if (!gained && uses <= 1)
        rtr_table_delete(transaction, RTR_TABLE_CHUNKS, key);
    rtr_table_put_number(transaction, RTR_TABLE_USES, key, gained ? uses + 1 : uses - (uses > 0));
}

void rtr_entry_add_chunks(rtr_transaction *transaction, uint64_t id, uint64_t packed_end, rtr_chunk_list *chunks)
{
    if (!chunks->count)
        return;
    rtr_buffer row = {0};
    rtr_chunk_table_encode(chunks->items, chunks->count, &row);
    for (size_t i = 0; i < chunks->count; i++) {
        rtr_chunk *chunk = &chunks->items[i];
        if (rtr_chunk_is_in_sheet(chunk))
            continue;
        XXH128_canonical_t key;
        XXH128_canonicalFromHash(&key, XXH3_128bits(chunk->held, chunk->stored_size));
        memcpy(chunk->key, key.digest, sizeof chunk->key);
        rtr_buffer_put(&row, chunk->key, sizeof chunk->key);
        count_use(transaction, chunk, true);
    }
    rtr_buffer_put_le(&row, rtr_hash(row.data, row.size), NUMBER_SIZE);
    rtr_row_put(transaction, RTR_TABLE_INDEX, id, packed_end, &row);
    rtr_buffer_free(&row);
}

static bool decode_index_row(MDB_val row, rtr_chunk_list *chunks, rtr_error *error)
{
    const uint8_t *bytes = row.mv_data;
    size_t size = row.mv_size - NUMBER_SIZE;
    if (row.mv_size < NUMBER_SIZE || rtr_hash(bytes, size) != rtr_load_le(bytes + size, NUMBER_SIZE))
        return rtr_fail(error, RTR_ERROR_DAMAGED, "the chunk table is damaged");
    rtr_reader reader = rtr_reader_of(bytes, size);
    size_t begin = chunks->count;
    if (!rtr_chunk_table_decode(&reader, chunks, error))
        return false;
    for (size_t i = begin; i < chunks->count; i++) {
        const uint8_t *key =
            rtr_chunk_is_in_sheet(&chunks->items[i]) ? NULL : rtr_read_bytes(&reader, RTR_CHUNK_KEY_SIZE);
        if (key)
            memcpy(chunks->items[i].key, key, RTR_CHUNK_KEY_SIZE);
    }
    return (!reader.failed && !reader.left) || rtr_fail(error, RTR_ERROR_DAMAGED, "the chunk table lacks keys");
}

bool rtr_entry_list_chunks(rtr_transaction *transaction, uint64_t id, rtr_chunk_list *chunks, rtr_error *error)
{
    MDB_val row;
    chunks->count = 0;
    for (uint64_t frame = 0; rtr_row_seek(transaction, RTR_TABLE_INDEX, id, &frame, &row); frame++)
        if (!decode_index_row(row, chunks, error))
            return rtr_fail_in(error, "%s", transaction->store->path);
    return true;
}

/* Gives id 0 when nothing has the name. */
static bool find_removable(rtr_transaction *transaction, const char *name, bool replace, uint64_t *id, rtr_error *error)
{
    rtr_entry entry;
    *id = 0;
    if (!rtr_check_name("trace", name, error))
        return false;
    if (!rtr_entry_get(transaction, name, &entry, error))
        return error->code == RTR_ERROR_NOT_FOUND;
    *id = entry.id;
    bool recording = rtr_entry_state(transaction->store, &entry) == RTR_TRACE_RECORDING;
    rtr_header_free(&entry.header);
    if (recording)
        return rtr_fail(error, RTR_ERROR_INVALID, "%s: '%s' is being recorded", transaction->store->path, name);
    if (rtr_is_input(transaction->store->data_path, name))
        return rtr_fail_input(error, name);
    return replace || rtr_fail(error, RTR_ERROR_EXISTS, "%s: '%s' already exists", transaction->store->path, name);
}

bool rtr_entry_check_free(rtr_transaction *transaction, const char *name, bool replace, rtr_error *error)
{
    uint64_t id;
    return find_removable(transaction, name, replace, &id, error);
}

bool rtr_entry_make_room(rtr_transaction *transaction, const char *name, bool replace, uint64_t *id, rtr_error *error)
{
    uint64_t old;
    rtr_chunk_list chunks = {0};
    bool ok = find_removable(transaction, name, replace, &old, error) &&
              rtr_entry_list_chunks(transaction, old, &chunks, error);
    if (ok) {
        for (size_t i = 0; i < chunks.count; i++)
            if (!rtr_chunk_is_in_sheet(&chunks.items[i]))
                count_use(transaction, &chunks.items[i], false);
        rtr_rows_delete_before(transaction, RTR_TABLE_INDEX, old, UINT64_MAX);
        rtr_rows_delete_before(transaction, RTR_TABLE_JOURNAL, old, UINT64_MAX);
        rtr_table_delete(transaction, RTR_TABLE_ENTRIES, rtr_text_key(name));
        *id = rtr_table_get_number(transaction, RTR_TABLE_META, rtr_text_key("last id")) + 1;
        rtr_table_put_number(transaction, RTR_TABLE_META, rtr_text_key("last id"), *id);
    }
    rtr_chunk_list_free(&chunks);
    return ok;
}

bool rtr_entry_claim(const char *store_path, uint64_t id, rtr_shared_file **claim, rtr_error *error)
{
    char *path = rtr_format("%s/" RTR_RECORDERS_FILE, store_path);
    if (!path)
        return rtr_fail_memory(error);
    rtr_shared_file *file = NULL;
    bool ok = rtr_shared_file_open(path, RTR_ACCESS_CREATE, &file, error) && rtr_shared_file_try_lock(file, id, error);
    free(path);
    if (ok)
        *claim = file;
    else
        rtr_shared_file_close(file);
    return ok;
}

bool rtr_entry_is_claimed(const char *store_path, uint64_t id)
{
    char *path = rtr_format("%s/" RTR_RECORDERS_FILE, store_path);
    bool claimed = path && rtr_shared_file_is_locked(path, id, id != 0);
    free(path);
    return claimed;
}

rtr_trace_state rtr_entry_state(const rtr_store *store, const rtr_entry *entry)
{
    if (entry->sealed)
        return RTR_TRACE_SEALED;
    return rtr_entry_is_claimed(store->path, entry->id) ? RTR_TRACE_RECORDING : RTR_TRACE_INTERRUPTED;
}
