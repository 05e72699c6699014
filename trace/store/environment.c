/* Opening a store, and running transactions on it.
 *
 * LMDB's own locks are off. Its table of readers goes by process number, which two containers can have in common, and
 * lies in a mapped file, which a read-only or full disk cannot give. In their place lmdb.h asks for one writer at a
 * time, and for no reader of an old transaction while it writes. So a reader shares one of two locks, for odd and even
 * transactions, and a writer first waits for those on the one before the latest. A reader never waits for a writer's
 * work, which may be stopped in a debugger. */
#include "trace/base/os/environment.h"
#include "trace/base/file.h"
#include "trace/base/os/errors.h"
#include "trace/base/os/streams.h"
#include "trace/file/rtr_file.h"
#include "trace/store/tables.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    FIRST_MAP_SIZE = 64 << 20,
    LEAST_GROWTH = 1 << 20,
    /* Pages read through the map count as the process's memory until it is made afresh. */
    TOUCHED_LIMIT = 1 << 20,
    PAGES_A_READ = 16 << 10,
    HEADER_PAGES = 2,
    SMALLEST_PAGE = 4096,
    FREE_PAGES_TABLE = 0, /* LMDB's own: each row is a count, and that many page numbers */
};

/* Past any file's end, because some systems refuse to read a locked byte. */
#define WRITER_LOCK ((uint64_t)1 << 62)
#define READERS_LOCK(transaction_id) (WRITER_LOCK + 1 + (transaction_id) % 2)

static const char *const table_names[RTR_TABLE_COUNT] = {"meta", "entries", "index", "journal", "chunks", "uses"};

static bool fail_lmdb(const rtr_store *store, int status, bool writing, rtr_error *error)
{
    if (status < 0)
        return rtr_fail(error, RTR_ERROR_DAMAGED, "%s: damaged: %s", store->data_path, mdb_strerror(status));
    /* LMDB gives EIO for a write that stopped short, whatever the cause. */
    if (status == EIO && writing && !rtr_shared_file_check_room(store->data, error))
        return false;
    errno = rtr_errno_of(status);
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
    if (!RTR_MAP_ENDS_WITH_FILE)
        return mdb_env_set_mapsize(store->environment, info.me_mapsize * factor);
    rtr_shared_file_size(store->data, &store->mapped_size, &(rtr_error){0});
    return mdb_env_set_mapsize(store->environment, store->mapped_size);
}

/* A writer may read back what it has written, so where a map ends with its file, the file grows first. Each further
 * try of a transaction gets twice as much. */
static bool make_room(rtr_store *store, unsigned tries, rtr_error *error)
{
    uint64_t size;
    if (!RTR_MAP_ENDS_WITH_FILE)
        return true;
    if (!rtr_shared_file_size(store->data, &size, error))
        return false;
    uint64_t steps = size / LEAST_GROWTH;
    steps += (steps / 8 + 1) << RTR_MIN(tries, 3);
    return rtr_shared_file_resize(store->data, steps * LEAST_GROWTH, error);
}

/* LMDB trusts its file's length, and reading a map past the end would kill the process. */
static bool read_header(rtr_store *store, MDB_envinfo *header, rtr_error *error)
{
    uint64_t size;
    if (!rtr_shared_file_size(store->data, &size, error))
        return false;
    if (size / store->page_size < HEADER_PAGES)
        return fail_cut_short(store, size, error);
    mdb_env_info(store->environment, header);
    return true;
}

/* LMDB never writes a page that was freed by the transaction that made it, so a sound file may lack its last ones. */
static bool lacks_only_free_pages(rtr_store *store, const MDB_envinfo *header, size_t pages_present)
{
    MDB_txn *handle;
    if (remap(store, 1) != 0 || mdb_txn_begin(store->environment, NULL, MDB_RDONLY, &handle) != 0)
        return false;
    /* A writer that has just finished made this check itself. */
    bool sound = mdb_txn_id(handle) != header->me_last_txnid;
    page_count free_pages = {.first = pages_present};
    if (!sound && mdb_cursor_open(handle, FREE_PAGES_TABLE, &free_pages.cursor) == 0) {
        sound = rtr_try_mapped_read(count_free_pages, &free_pages) &&
                pages_present + free_pages.count == header->me_last_pgno + 1;
        mdb_cursor_close(free_pages.cursor);
    }
    mdb_txn_abort(handle);
    return sound;
}

static bool check_length(rtr_store *store, const MDB_envinfo *header, rtr_error *error)
{
    uint64_t size;
    if (!rtr_shared_file_size(store->data, &size, error))
        return false;
    size_t pages = (size_t)(size / store->page_size);
    if (pages > header->me_last_pgno)
        return true;
    return (size % store->page_size == 0 && lacks_only_free_pages(store, header, pages)) ||
           fail_cut_short(store, size, error);
}

static bool needs_new_map(rtr_store *store)
{
    uint64_t size = store->mapped_size;
    if (RTR_MAP_ENDS_WITH_FILE)
        rtr_shared_file_size(store->data, &size, &(rtr_error){0});
    return store->touched > TOUCHED_LIMIT || size != store->mapped_size;
}

static bool run_locked(rtr_store *store, unsigned flags, rtr_store_work *work, void *user, rtr_error *error)
{
    rtr_transaction transaction = {.store = store, .status = needs_new_map(store) ? remap(store, 1) : 0};
    bool ok = false;
    for (unsigned tries = 0; !transaction.status; tries++) {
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
        if (transaction.status == MDB_MAP_FULL && !make_room(store, tries, error))
            return false;
        transaction.status = remap(store, 2);
    }
    store->touched += PAGES_A_READ;
    return transaction.status ? fail_lmdb(store, transaction.status, flags != MDB_RDONLY, error) : ok;
}

/* On success it holds the readers' lock of the header's transaction. */
static bool join_readers(rtr_store *store, MDB_envinfo *header, rtr_error *error)
{
    if (!read_header(store, header, error))
        return false;
    for (;;) {
        size_t id = header->me_last_txnid;
        if (!rtr_shared_file_lock(store->data, READERS_LOCK(id), false, error))
            return false;
        mdb_env_info(store->environment, header);
        if (header->me_last_txnid == id)
            return true;
        rtr_shared_file_unlock(store->data, READERS_LOCK(id));
    }
}

bool rtr_store_read(rtr_store *store, rtr_store_work *work, void *user, rtr_error *error)
{
    MDB_envinfo header = {0};
    rtr_mutex_lock(&store->mutex);
    bool ok = join_readers(store, &header, error) && check_length(store, &header, error) &&
              run_locked(store, MDB_RDONLY, work, user, error);
    rtr_shared_file_unlock(store->data, READERS_LOCK(header.me_last_txnid));
    rtr_mutex_unlock(&store->mutex);
    return ok;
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

static bool wait_for_old_readers(rtr_store *store, const MDB_envinfo *header, rtr_error *error)
{
    uint64_t lock = READERS_LOCK(header->me_last_txnid - 1);
    bool ok = rtr_shared_file_lock(store->data, lock, true, error);
    rtr_shared_file_unlock(store->data, lock);
    return ok;
}

bool rtr_store_write(rtr_store *store, rtr_store_work *work, void *user, rtr_error *error)
{
    if (!rtr_store_check_writable(store, error))
        return false;
    MDB_envinfo header = {0};
    rtr_mutex_lock(&store->mutex);
    bool ok = rtr_shared_file_lock(store->data, WRITER_LOCK, true, error) && read_header(store, &header, error) &&
              check_length(store, &header, error) && wait_for_old_readers(store, &header, error) &&
              run_locked(store, 0, work, user, error);
    rtr_shared_file_unlock(store->data, WRITER_LOCK);
    rtr_mutex_unlock(&store->mutex);
    return ok;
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
    unsigned flags =
        MDB_NOSUBDIR | MDB_NOLOCK | MDB_NOTLS | MDB_NORDAHEAD | (store->write_refusal.code ? MDB_RDONLY : 0);
    rtr_streams_reserve();
    int status = mdb_env_create(&store->environment);
    if (!status)
        status = mdb_env_set_maxdbs(store->environment, RTR_TABLE_COUNT);
    if (!status)
        status = mdb_env_set_mapsize(store->environment, FIRST_MAP_SIZE);
    char *path = rtr_path_native(store->data_path);
    if (!status)
        status = path ? mdb_env_open(store->environment, path, flags, 0666) : ENOMEM;
    free(path);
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
        fail_lmdb(store, status, !size, error);
        /* Half a header would stand in the way of the next try. */
        if (!size)
            rtr_shared_file_resize(store->data, 0, &(rtr_error){0});
        return false;
    }
    MDB_stat sizes;
    mdb_env_stat(store->environment, &sizes);
    store->page_size = sizes.ms_psize;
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

/* Whoever finds the file empty writes its header, and others wait for that. */
static bool open_in_turn(rtr_store *store, bool create, rtr_error *error)
{
    uint64_t size;
    if (!rtr_shared_file_size(store->data, &size, error))
        return false;
    if (size < (uint64_t)HEADER_PAGES * SMALLEST_PAGE && !rtr_shared_file_lock(store->data, WRITER_LOCK, create, error))
        return false;
    bool ok = open_environment(store, create, error);
    rtr_shared_file_unlock(store->data, WRITER_LOCK);
    return ok;
}

static bool open_store(rtr_store *store, bool create, rtr_error *error)
{
    MDB_envinfo header = {0};
    if (!open_data(store, create, error) || !open_in_turn(store, create, error) || !read_header(store, &header, error))
        return false;
    if (header.me_last_txnid)
        return rtr_store_read(store, open_tables, NULL, error);
    if (!create)
        return rtr_fail(error, RTR_ERROR_NOT_FOUND, "%s: no store is here", store->path);
    if (!rtr_store_write(store, open_tables, store, error))
        return false;
    rtr_folder_sync_entry(store->data_path);
    rtr_folder_sync_entry(store->path);
    return true;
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
    const char *path = rtr_environment("RETRACE_STORE");
    return path ? path : ".retrace";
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
