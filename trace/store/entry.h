/* One named trace in the store, within a transaction. */
#ifndef RTR_TRACE_STORE_ENTRY_H
#define RTR_TRACE_STORE_ENTRY_H

#include "trace/store/tables.h"

typedef struct rtr_entry {
    uint64_t id;         /* never used twice */
    uint64_t packed_end; /* frames from this one on are only in the journal */
    bool sealed;
    rtr_header header; /* release with rtr_header_free */
} rtr_entry;

/* RTR_ERROR_NOT_FOUND when there is none. */
bool rtr_entry_get(rtr_transaction *transaction, const char *name, rtr_entry *entry, rtr_error *error);
void rtr_entry_put(rtr_transaction *transaction, const char *name, const rtr_entry *entry);
/* Fails if a trace has the name, unless it may be replaced and is not being recorded. */
bool rtr_entry_check_free(rtr_transaction *transaction, const char *name, bool replace, rtr_error *error);
/* Removes what has the name, if that is allowed, and gives the id for a new entry. */
bool rtr_entry_make_room(rtr_transaction *transaction, const char *name, bool replace, uint64_t *id, rtr_error *error);

/* Stores the held bytes that the store lacks, and indexes the chunks as those that end at `packed_end`. */
void rtr_entry_add_chunks(rtr_transaction *transaction, uint64_t id, uint64_t packed_end, rtr_chunk_list *chunks);
/* Replaces the list's contents. */
bool rtr_entry_list_chunks(rtr_transaction *transaction, uint64_t id, rtr_chunk_list *chunks, rtr_error *error);

/* A recorder holds a lock on the byte of its id in a file of the store, which the system frees when it dies. Ids begin
 * at 1, and 0 stands for the whole store. */
bool rtr_entry_claim(const char *store_path, uint64_t id, rtr_shared_file **claim, rtr_error *error);
/* With id 0, whether anything in the store is. */
bool rtr_entry_is_claimed(const char *store_path, uint64_t id);
rtr_trace_state rtr_entry_state(const rtr_store *store, const rtr_entry *entry);

/* Opens the trace under a name for messages. */
bool rtr_entry_open_trace(rtr_store *store, const char *name, const char *shown_name, rtr_trace **trace,
                          rtr_error *error);

#endif
