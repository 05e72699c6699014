/* The store's LMDB tables, and the transactions that the files of this folder run on them. */
#ifndef RTR_TRACE_STORE_TABLES_H
#define RTR_TRACE_STORE_TABLES_H

#include "trace/base/os/shared_file.h"
#include "trace/base/os/threads.h"
#include "trace/store/store.h"

#include <lmdb.h>

/* Numbers in keys are big-endian, so that they sort; those in values are little-endian. */
typedef enum rtr_table {
    RTR_TABLE_META,    /* "version", "last id" -> u64 */
    RTR_TABLE_ENTRIES, /* name -> checksum, id, end of the packed frames, sealed, header */
    RTR_TABLE_INDEX,   /* id, end of the packed frames -> chunk table, each chunk's key, checksum */
    RTR_TABLE_JOURNAL, /* id, last frame -> a zstd frame of journal */
    RTR_TABLE_CHUNKS,  /* key -> stored bytes */
    RTR_TABLE_USES,    /* key -> u64 count of the index entries that name it */
    RTR_TABLE_COUNT,
} rtr_table;

#define RTR_DATA_FILE "data.mdb"
#define RTR_LMDB_LOCK_FILE "lock.mdb"
#define RTR_RECORDERS_FILE "recorders.lock"

struct rtr_store {
    char *path;
    char *data_path;
    _Atomic size_t users; /* whoever opened it, and its traces and writers */
    rtr_shared_file *data;
    rtr_error write_refusal; /* why it can only be read, if so */
    size_t page_size;
    uint64_t mapped_size; /* the file's when it was last mapped, where RTR_MAP_ENDS_WITH_FILE */
    MDB_env *environment;
    MDB_dbi tables[RTR_TABLE_COUNT];
    rtr_mutex mutex; /* LMDB can resize its map only while no transaction is open in the process */
    size_t touched;  /* bytes read through the map since it was last made afresh */
};

/* The same store, for one more rtr_store_close. */
rtr_store *rtr_store_share(rtr_store *store);
bool rtr_store_check_writable(const rtr_store *store, rtr_error *error);

/* Like a buffer, a transaction remembers its first failure, and later calls on it do nothing. */
typedef struct rtr_transaction {
    rtr_store *store;
    MDB_txn *handle;
    int status;
} rtr_transaction;

/* May be run more than once, as the map grows. It returns false with the error set, or after a failed call. */
typedef bool rtr_store_work(rtr_transaction *transaction, void *user, rtr_error *error);

bool rtr_store_read(rtr_store *store, rtr_store_work *work, void *user, rtr_error *error);
/* On disk when it returns. */
bool rtr_store_write(rtr_store *store, rtr_store_work *work, void *user, rtr_error *error);

/* False when the key is absent. The value lasts until the transaction ends or writes. */
bool rtr_table_get(rtr_transaction *transaction, rtr_table table, MDB_val key, MDB_val *value);
/* Every row in turn. Close the cursor, which is NULL after a failure. */
MDB_cursor *rtr_table_walk(rtr_transaction *transaction, rtr_table table);
bool rtr_table_next(rtr_transaction *transaction, MDB_cursor *cursor, MDB_val *key, MDB_val *value);
void rtr_table_put(rtr_transaction *transaction, rtr_table table, MDB_val key, const void *bytes, size_t size);
void rtr_table_delete(rtr_transaction *transaction, rtr_table table, MDB_val key);
/* An absent number is 0, and putting 0 deletes. */
uint64_t rtr_table_get_number(rtr_transaction *transaction, rtr_table table, MDB_val key);
void rtr_table_put_number(rtr_transaction *transaction, rtr_table table, MDB_val key, uint64_t number);

/* A trace's rows in the index and the journal, which are keyed by its id and a frame. */
void rtr_row_put(rtr_transaction *transaction, rtr_table table, uint64_t id, uint64_t frame, const rtr_buffer *bytes);
/* Moves the frame to the trace's first row at or after it. */
bool rtr_row_seek(rtr_transaction *transaction, rtr_table table, uint64_t id, uint64_t *frame, MDB_val *value);
void rtr_rows_delete_before(rtr_transaction *transaction, rtr_table table, uint64_t id, uint64_t end_frame);

MDB_val rtr_text_key(const char *text);

#endif
