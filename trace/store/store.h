/* The store: one LMDB environment of named traces that share their equal chunks.
 *
 *     rtr_store_open(".retrace", true, &store, error);
 *     rtr_store_create_writer(store, "run", false, &writer, error);
 *     rtr_store_open_trace(store, "run", &trace, error);
 *
 * Any number of processes and threads may record and read at once. Traces and writers outlive the handle.
 */
#ifndef RTR_TRACE_STORE_STORE_H
#define RTR_TRACE_STORE_STORE_H

#include "trace/read/inspect.h"
#include "trace/store/marker_edit.h"

#include <retrace/writer.h>

typedef struct rtr_store rtr_store;

typedef struct rtr_store_entry {
    char name[RTR_MAX_NAME + 1];
    rtr_trace_state state;
    uint64_t first_frame;
    uint64_t last_frame;
    uint64_t bytes; /* of its chunks, shared or not */
} rtr_store_entry;

typedef struct rtr_store_listing {
    RTR_ARRAY(rtr_store_entry) entries; /* by name; release with free(listing.entries.items) */
    uint64_t bytes;                     /* of all chunks, counting each once */
} rtr_store_listing;

/* $RETRACE_STORE, else ".retrace". A NULL path stands for it. */
const char *rtr_store_default_path(void);
bool rtr_store_open(const char *path, bool create, rtr_store **store, rtr_error *error);
void rtr_store_close(rtr_store *store);

bool rtr_store_list(rtr_store *store, rtr_store_listing *listing, rtr_error *error);
/* The trace keeps the frames that were saved when it was opened. */
bool rtr_store_open_trace(rtr_store *store, const char *name, rtr_trace **trace, rtr_error *error);
/* Nothing is written or replaced before the first frame ends. */
bool rtr_store_create_writer(rtr_store *store, const char *name, bool replace, rtr_writer **writer, rtr_error *error);
bool rtr_store_put_trace(rtr_store *store, const char *name, bool replace, rtr_trace *trace, rtr_error *error);
/* In one transaction, even during a recording. */
bool rtr_store_edit_marker(rtr_store *store, const char *name, const rtr_marker_edit *edit, rtr_error *error);
/* Refuses a trace that is being recorded. */
bool rtr_store_remove(rtr_store *store, const char *name, rtr_error *error);

#endif
