#include "trace/store/tables.h"

#include "trace/base/file.h"
#include "trace/file/rtr_file.h"

#include <endian.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    FIRST_MAP_SIZE = 64 << 20,
    /* Pages read through the map count as the process's memory until it is made afresh. */
    TOUCHED_LIMIT = 1 << 20,
    PAGES_A_READ = 16 << 10,
};

static const char *const table_names[RTR_TABLE_COUNT] = {"meta", "entries", "index", "journal", "chunks", "uses"};

MDB_val rtr_text_key(const char *text)
{
    return (MDB_val){strlen(text), (void *)text};
}

static bool fail_lmdb(const rtr_store *store, int status, rtr_error *error)
{
    /* LMDB reports a write that stopped short, as on a full disk, as EIO. */
    return rtr_fail(error, status > 0 ? RTR_ERROR_SYSTEM : RTR_ERROR_DAMAGED, "%s: %s%s", store->path,
                    mdb_strerror(status), status == EIO ? " (is the disk full?)" : "");
}

static int remap(rtr_store *store, size_t factor)
{
    MDB_envinfo info;
    mdb_env_info(store->environment, &info);
    store->touched = 0;
    return mdb_env_set_mapsize(store->environment, info.me_mapsize * factor);
}

static bool run(rtr_store *store, unsigned flags, rtr_store_work *work, void *user, rtr_error *error)
{
    pthread_mutex_lock(&store->mutex);
    rtr_transaction transaction = {.store = store, .status = store->touched > TOUCHED_LIMIT ? remap(store, 1) : 0};
    bool ok = false;
    while (!transaction.status) {
        transaction.status = mdb_txn_begin(store->environment, NULL, flags, &transaction.handle);
        if (!transaction.status) {
            ok = work(&transaction, user, error) && !transaction.status;
            if (ok)
                transaction.status = mdb_txn_commit(transaction.handle);
            else
                mdb_txn_abort(transaction.handle);
        }
        if (transaction.status != MDB_MAP_FULL && transaction.status != MDB_MAP_RESIZED)
            break;
        transaction.status = remap(store, 2);
    }
    store->touched += PAGES_A_READ;
    pthread_mutex_unlock(&store->mutex);
    return transaction.status ? fail_lmdb(store, transaction.status, error) : ok;
}

bool rtr_store_read(rtr_store *store, rtr_store_work *work, void *user, rtr_error *error)
{
    return run(store, MDB_RDONLY, work, user, error);
}

bool rtr_store_write(rtr_store *store, rtr_store_work *work, void *user, rtr_error *error)
{
    return run(store, 0, work, user, error);
}

static bool found(rtr_transaction *transaction, int status, const MDB_val *value)
{
    if (status != MDB_NOTFOUND)
        transaction->status = status;
    if (!status)
        transaction->store->touched += value->mv_size;
    return !status;
}

bool rtr_table_get(rtr_transaction *transaction, rtr_table table, MDB_val key, MDB_val *value)
{
    return !transaction->status &&
           found(transaction, mdb_get(transaction->handle, transaction->store->tables[table], &key, value), value);
}

bool rtr_table_seek(rtr_transaction *transaction, rtr_table table, MDB_val *key, MDB_val *value)
{
    MDB_cursor *cursor;
    if (!transaction->status)
        transaction->status = mdb_cursor_open(transaction->handle, transaction->store->tables[table], &cursor);
    if (transaction->status)
        return false;
    int status = mdb_cursor_get(cursor, key, value, MDB_SET_RANGE);
    mdb_cursor_close(cursor);
    return found(transaction, status, value);
}

void rtr_table_put(rtr_transaction *transaction, rtr_table table, MDB_val key, const void *bytes, size_t size)
{
    if (!transaction->status)
        transaction->status =
            mdb_put(transaction->handle, transaction->store->tables[table], &key, &(MDB_val){size, (void *)bytes}, 0);
}

void rtr_table_delete(rtr_transaction *transaction, rtr_table table, MDB_val key)
{
    if (!transaction->status)
        found(transaction, mdb_del(transaction->handle, transaction->store->tables[table], &key, NULL), &(MDB_val){0});
}

uint64_t rtr_table_get_number(rtr_transaction *transaction, rtr_table table, MDB_val key)
{
    MDB_val value;
    if (!rtr_table_get(transaction, table, key, &value))
        return 0;
    return rtr_load_le(value.mv_data, RTR_MIN(value.mv_size, sizeof(uint64_t)));
}

void rtr_table_put_number(rtr_transaction *transaction, rtr_table table, MDB_val key, uint64_t number)
{
    uint64_t stored = htole64(number);
    if (number)
        rtr_table_put(transaction, table, key, &stored, sizeof stored);
    else
        rtr_table_delete(transaction, table, key);
}

void rtr_row_put(rtr_transaction *transaction, rtr_table table, uint64_t id, uint64_t frame, const rtr_buffer *bytes)
{
    uint64_t key[2] = {htobe64(id), htobe64(frame)};
    if (bytes->failed && !transaction->status)
        transaction->status = ENOMEM;
    rtr_table_put(transaction, table, (MDB_val){sizeof key, key}, bytes->data, bytes->size);
}

bool rtr_row_seek(rtr_transaction *transaction, rtr_table table, uint64_t id, uint64_t *frame, MDB_val *value)
{
    uint64_t wanted[2] = {htobe64(id), htobe64(*frame)};
    MDB_val key = {sizeof wanted, wanted};
    if (!rtr_table_seek(transaction, table, &key, value) || key.mv_size != sizeof wanted)
        return false;
    memmove(wanted, key.mv_data, sizeof wanted);
    *frame = be64toh(wanted[1]);
    return be64toh(wanted[0]) == id;
}

void rtr_rows_delete_before(rtr_transaction *transaction, rtr_table table, uint64_t id, uint64_t end_frame)
{
    MDB_val value;
    for (uint64_t frame = 0; rtr_row_seek(transaction, table, id, &frame, &value) && frame < end_frame; frame++) {
        uint64_t key[2] = {htobe64(id), htobe64(frame)};
        rtr_table_delete(transaction, table, (MDB_val){sizeof key, key});
    }
}

static bool open_tables(rtr_transaction *transaction, void *create, rtr_error *error)
{
    rtr_store *store = transaction->store;
    for (size_t i = 0; !transaction->status && i < RTR_TABLE_COUNT; i++)
        transaction->status =
            mdb_dbi_open(transaction->handle, table_names[i], create ? MDB_CREATE : 0, &store->tables[i]);
    uint64_t version = rtr_table_get_number(transaction, RTR_TABLE_META, rtr_text_key("version"));
    if (version > RTR_FORMAT_VERSION)
        return rtr_fail(error, RTR_ERROR_VERSION,
                        "%s: the store has format version %" PRIu64 ", and this retrace reads version %d; use a newer "
                        "retrace",
                        store->path, version, RTR_FORMAT_VERSION);
    if (create && !version)
        rtr_table_put_number(transaction, RTR_TABLE_META, rtr_text_key("version"), RTR_FORMAT_VERSION);
    return true;
}

static bool open_environment(rtr_store *store, const char *data_path, rtr_error *error)
{
    int stale_readers;
    int status = mdb_env_create(&store->environment);
    if (!status)
        status = mdb_env_set_maxdbs(store->environment, RTR_TABLE_COUNT);
    if (!status)
        status = mdb_env_set_mapsize(store->environment, FIRST_MAP_SIZE);
    if (!status)
        status = mdb_env_open(store->environment, store->path, MDB_NOTLS | MDB_NORDAHEAD, 0666);
    if (!status)
        status = mdb_reader_check(store->environment, &stale_readers);
    if (status)
        return fail_lmdb(store, status, error);
    if (rtr_store_read(store, open_tables, NULL, error))
        return true;
    if (error->code == RTR_ERROR_VERSION || !rtr_store_write(store, open_tables, store, error))
        return false;
    rtr_folder_sync_entry(data_path);
    rtr_folder_sync_entry(store->path);
    return true;
}

bool rtr_store_open(const char *path, bool create, rtr_store **store, rtr_error *error)
{
    rtr_store *made = calloc(1, sizeof *made);
    if (!made)
        return rtr_fail_memory(error);
    pthread_mutex_init(&made->mutex, NULL);
    made->path = strdup(path);
    char *data_path = rtr_format("%s/data.mdb", path);
    bool ok =
        ((made->path && data_path) || rtr_fail_memory(error)) &&
        (create ? rtr_folder_make(path, error)
                : rtr_file_exists(data_path) || rtr_fail(error, RTR_ERROR_NOT_FOUND, "%s: no store is here", path)) &&
        open_environment(made, data_path, error);
    free(data_path);
    if (ok)
        *store = made;
    else
        rtr_store_close(made);
    return ok;
}

void rtr_store_close(rtr_store *store)
{
    if (!store)
        return;
    if (store->environment)
        mdb_env_close(store->environment);
    pthread_mutex_destroy(&store->mutex);
    free(store->path);
    free(store);
}
