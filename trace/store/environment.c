/* Opening a store, and running transactions on it.
 *
 * LMDB's own locks are off. Its table of readers goes by process number, which two containers can have in common, and
 * lies in a mapped file, which a read-only or full disk cannot give. What lmdb.h asks for in their place is kept with
 * one lock on the data file: a writer has it alone, and readers share it. */
#include "trace/base/file.h"
#include "trace/base/os/streams.h"
#include "trace/file/rtr_file.h"
#include "trace/store/tables.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    FIRST_MAP_SIZE = 64 << 20,
    /* Pages read through the map count as the process's memory until it is made afresh. */
    TOUCHED_LIMIT = 1 << 20,
    PAGES_A_READ = 16 << 10,
    HEADER_PAGES = 2,
    FREE_PAGES_TABLE = 0, /* LMDB's own: each row is a count, and that many page numbers */
};

/* Past any file's end, because some systems refuse to read a locked byte. */
#define TRANSACTION_LOCK ((uint64_t)1 << 62)

static const char *const table_names[RTR_TABLE_COUNT] = {"meta", "entries", "index", "journal", "chunks", "uses"};

static bool fail_lmdb(const rtr_store *store, int status, rtr_error *error)
{
    if (status < 0)
        return rtr_fail(error, RTR_ERROR_DAMAGED, "%s: damaged: %s", store->data_path, mdb_strerror(status));
    /* LMDB gives EIO for a write that stopped short, whatever the cause. */
    if (status == EIO && !store->write_refusal.code && !rtr_shared_file_check_room(store->data, error))
        return false;
    errno = status;
    return rtr_fail_errno(error, "%s", store->path);
}

typedef struct page_count {
    MDB_cursor *cursor;
    size_t first;
    size_t count;
} page_count;

static void count_free_pages(void *user)
{
    page_count *pages = user;
    MDB_val key;
    MDB_val row;
    while (mdb_cursor_get(pages->cursor, &key, &row, MDB_NEXT) == 0) {
        const uint8_t *numbers = row.mv_data;
        size_t listed;
        memcpy(&listed, numbers, sizeof listed);
        for (size_t i = 1; i <= listed && i < row.mv_size / sizeof listed; i++) {
            size_t page;
            memcpy(&page, numbers + i * sizeof page, sizeof page);
            pages->count += page >= pages->first;
        }
    }
}

/* LMDB never writes a page that was freed by the transaction that made it, so a sound file may lack its last ones. */
static bool lacks_only_free_pages(rtr_store *store, size_t pages_present, size_t pages_needed)
{
    MDB_txn *handle;
    if (mdb_txn_begin(store->environment, NULL, MDB_RDONLY, &handle) != 0)
        return false;
    page_count free_pages = {.first = pages_present};
    bool counted = false;
    if (mdb_cursor_open(handle, FREE_PAGES_TABLE, &free_pages.cursor) == 0) {
        counted = rtr_try_mapped_read(count_free_pages, &free_pages);
        mdb_cursor_close(free_pages.cursor);
    }
    mdb_txn_abort(handle);
    return counted && pages_present + free_pages.count == pages_needed;
}

static bool fail_cut_short(const rtr_store *store, uint64_t size, rtr_error *error)
{
    return rtr_fail(error, RTR_ERROR_DAMAGED, "%s: damaged: the file is cut short, after %" PRIu64 " bytes",
                    store->data_path, size);
}

static int remap(rtr_store *store, size_t factor)
{
    MDB_envinfo info;
    mdb_env_info(store->environment, &info);
    store->touched = 0;
    return mdb_env_set_mapsize(store->environment, info.me_mapsize * factor);
}

/* LMDB trusts its file's length, and reading a map past the end would kill the process. */
static bool check_length(rtr_store *store, rtr_error *error)
{
    uint64_t size;
    if (!rtr_shared_file_size(store->data, &size, error))
        return false;
    size_t pages = (size_t)(size / store->page_size);
    if (pages < HEADER_PAGES)
        return fail_cut_short(store, size, error);
    MDB_envinfo info;
    mdb_env_info(store->environment, &info);
    if (pages > info.me_last_pgno)
        return true;
    if (size % store->page_size || remap(store, 1) != 0 || !lacks_only_free_pages(store, pages, info.me_last_pgno + 1))
        return fail_cut_short(store, size, error);
    return true;
}

static bool run_locked(rtr_store *store, unsigned flags, rtr_store_work *work, void *user, rtr_error *error)
{
    if (!check_length(store, error))
        return false;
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
    return transaction.status ? fail_lmdb(store, transaction.status, error) : ok;
}

static bool run(rtr_store *store, unsigned flags, rtr_store_work *work, void *user, rtr_error *error)
{
    rtr_mutex_lock(&store->mutex);
    bool ok = rtr_shared_file_lock(store->data, TRANSACTION_LOCK, flags != MDB_RDONLY, error);
    if (ok) {
        ok = run_locked(store, flags, work, user, error);
        rtr_shared_file_unlock(store->data, TRANSACTION_LOCK);
    }
    rtr_mutex_unlock(&store->mutex);
    return ok;
}

bool rtr_store_read(rtr_store *store, rtr_store_work *work, void *user, rtr_error *error)
{
    return run(store, MDB_RDONLY, work, user, error);
}

bool rtr_store_check_writable(const rtr_store *store, rtr_error *error)
{
    if (store->write_refusal.code) {
        *error = store->write_refusal;
        return false;
    }
    /* A program that uses LMDB's locks holds one in this file, and does not heed ours. */
    char *path = rtr_format("%s/" RTR_LMDB_LOCK_FILE, store->path);
    bool shared_unsafely = path && rtr_shared_file_is_locked(path, 0, 1);
    free(path);
    return !shared_unsafely ||
           rtr_fail(error, RTR_ERROR_SYSTEM, "%s: an older retrace or another program has the store open", store->path);
}

bool rtr_store_write(rtr_store *store, rtr_store_work *work, void *user, rtr_error *error)
{
    return rtr_store_check_writable(store, error) && run(store, 0, work, user, error);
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

static int open_lmdb(rtr_store *store)
{
    unsigned flags = MDB_NOLOCK | MDB_NOTLS | MDB_NORDAHEAD | (store->write_refusal.code ? MDB_RDONLY : 0);
    rtr_streams_reserve();
    int status = mdb_env_create(&store->environment);
    if (!status)
        status = mdb_env_set_maxdbs(store->environment, RTR_TABLE_COUNT);
    if (!status)
        status = mdb_env_set_mapsize(store->environment, FIRST_MAP_SIZE);
    if (!status)
        status = mdb_env_open(store->environment, store->path, flags, 0666);
    return status;
}

static bool open_environment(rtr_store *store, bool create, rtr_error *error)
{
    uint64_t size;
    if (!rtr_shared_file_size(store->data, &size, error))
        return false;
    if (!size && !create)
        return fail_cut_short(store, size, error);
    int status = open_lmdb(store);
    if (status) {
        fail_lmdb(store, status, error);
        /* Half a header would stand in the way of the next try. */
        if (!size)
            rtr_shared_file_resize(store->data, 0, &(rtr_error){0});
        return false;
    }
    MDB_stat sizes;
    MDB_envinfo info;
    mdb_env_stat(store->environment, &sizes);
    mdb_env_info(store->environment, &info);
    store->page_size = sizes.ms_psize;
    if (info.me_last_txnid)
        return run_locked(store, MDB_RDONLY, open_tables, NULL, error);
    if (!create)
        return rtr_fail(error, RTR_ERROR_NOT_FOUND, "%s: no store is here", store->path);
    if (!run_locked(store, 0, open_tables, store, error))
        return false;
    rtr_folder_sync_entry(store->data_path);
    rtr_folder_sync_entry(store->path);
    return true;
}

static bool open_data(rtr_store *store, bool create, rtr_error *error)
{
    if (create)
        return rtr_folder_make(store->path, error) &&
               rtr_shared_file_open(store->data_path, RTR_ACCESS_CREATE, &store->data, error);
    if (!rtr_file_exists(store->data_path))
        return rtr_fail(error, RTR_ERROR_NOT_FOUND, "%s: no store is here", store->path);
    return rtr_shared_file_open(store->data_path, RTR_ACCESS_WRITE, &store->data, &store->write_refusal) ||
           rtr_shared_file_open(store->data_path, RTR_ACCESS_READ, &store->data, error);
}

static bool open_store(rtr_store *store, bool create, rtr_error *error)
{
    if (!open_data(store, create, error) || !rtr_shared_file_lock(store->data, TRANSACTION_LOCK, create, error))
        return false;
    bool ok = open_environment(store, create, error);
    rtr_shared_file_unlock(store->data, TRANSACTION_LOCK);
    return ok;
}

bool rtr_store_open(const char *path, bool create, rtr_store **store, rtr_error *error)
{
    rtr_store *made = calloc(1, sizeof *made);
    if (!made)
        return rtr_fail_memory(error);
    made->users = 1;
    made->path = strdup(path ? path : rtr_store_default_path());
    made->data_path = made->path ? rtr_format("%s/" RTR_DATA_FILE, made->path) : NULL;
    bool ok = made->data_path ? open_store(made, create, error) : rtr_fail_memory(error);
    if (ok)
        *store = made;
    else
        rtr_store_close(made);
    return ok;
}

const char *rtr_store_default_path(void)
{
    const char *path = getenv("RETRACE_STORE");
    return path && *path ? path : ".retrace";
}

rtr_store *rtr_store_share(rtr_store *store)
{
    store->users++;
    return store;
}

void rtr_store_close(rtr_store *store)
{
    if (!store || --store->users)
        return;
    if (store->environment)
        mdb_env_close(store->environment);
    rtr_shared_file_close(store->data);
    free(store->data_path);
    free(store->path);
    free(store);
}
