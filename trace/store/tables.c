#include "trace/store/tables.h"

#include <errno.h>
#include <string.h>

MDB_val rtr_text_key(const char *text)
{
    return (MDB_val){strlen(text), (void *)text};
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

MDB_cursor *rtr_table_walk(rtr_transaction *transaction, rtr_table table)
{
    MDB_cursor *cursor = NULL;
    if (!transaction->status)
        transaction->status = mdb_cursor_open(transaction->handle, transaction->store->tables[table], &cursor);
    return cursor;
}

bool rtr_table_next(rtr_transaction *transaction, MDB_cursor *cursor, MDB_val *key, MDB_val *value)
{
    return !transaction->status && found(transaction, mdb_cursor_get(cursor, key, value, MDB_NEXT), value);
}

/* Moves the key to the first one at or after it. */
static bool seek(rtr_transaction *transaction, rtr_table table, MDB_val *key, MDB_val *value)
{
    MDB_cursor *cursor = rtr_table_walk(transaction, table);
    if (!cursor)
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
    uint8_t stored[sizeof number];
    for (size_t i = 0; i < sizeof stored; i++)
        stored[i] = (uint8_t)(number >> 8 * i);
    if (number)
        rtr_table_put(transaction, table, key, stored, sizeof stored);
    else
        rtr_table_delete(transaction, table, key);
}

/* To or from the order in which keys sort as their numbers do. */
static uint64_t big_endian(uint64_t number)
{
    return __builtin_bswap64(rtr_load_le((const uint8_t *)&number, sizeof number));
}

void rtr_row_put(rtr_transaction *transaction, rtr_table table, uint64_t id, uint64_t frame, const rtr_buffer *bytes)
{
    uint64_t key[2] = {big_endian(id), big_endian(frame)};
    if (bytes->failed && !transaction->status)
        transaction->status = ENOMEM;
    rtr_table_put(transaction, table, (MDB_val){sizeof key, key}, bytes->data, bytes->size);
}

bool rtr_row_seek(rtr_transaction *transaction, rtr_table table, uint64_t id, uint64_t *frame, MDB_val *value)
{
    uint64_t wanted[2] = {big_endian(id), big_endian(*frame)};
    MDB_val key = {sizeof wanted, wanted};
    if (!seek(transaction, table, &key, value) || key.mv_size != sizeof wanted)
        return false;
    memmove(wanted, key.mv_data, sizeof wanted);
    *frame = big_endian(wanted[1]);
    return big_endian(wanted[0]) == id;
}

void rtr_rows_delete_before(rtr_transaction *transaction, rtr_table table, uint64_t id, uint64_t end_frame)
{
    MDB_val value;
    for (uint64_t frame = 0; rtr_row_seek(transaction, table, id, &frame, &value) && frame < end_frame; frame++) {
        uint64_t key[2] = {big_endian(id), big_endian(frame)};
        rtr_table_delete(transaction, table, (MDB_val){sizeof key, key});
    }
}
