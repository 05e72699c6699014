/* The store: a folder of named traces that share their equal chunks. Also markers, in a store or a .rtr file.
 *
 *     rtr_store *store;
 *     rtr_store_listing *listing;
 *     rtr_store_open(NULL, false, &store, &error);
 *     rtr_store_list(store, &listing, &error);
 *     const rtr_store_entry *entry;
 *     for (size_t i = 0; (entry = rtr_store_listing_at(listing, i)); i++) {
 *         rtr_store_open_trace(store, entry->name, &trace, &error);
 *         ...
 *     }
 *     rtr_store_listing_free(listing);
 *     rtr_store_close(store);
 *
 * Any number of processes and threads may record and read at once, and threads may share a handle. Traces, writers and
 * listings stay usable after their store is closed. A child made by `fork` opens the store afresh.
 */
#ifndef RETRACE_STORE_H
#define RETRACE_STORE_H

#include <retrace/writer.h>

typedef struct rtr_store rtr_store;
typedef struct rtr_store_listing rtr_store_listing;

/* A NULL path is $RETRACE_STORE, else ".retrace". Without `create`, a missing store is RTR_ERROR_NOT_FOUND, and one
 * that cannot be written opens for reading. */
RTR_API bool rtr_store_open(const char *path, bool create, rtr_store **store, rtr_error *error);
RTR_API void rtr_store_close(rtr_store *store);

/* It belongs to its listing, and may gain members at its end. */
typedef struct rtr_store_entry {
    const char *name;
    rtr_trace_state state;
    uint64_t first_frame;
    uint64_t last_frame;
    uint64_t bytes; /* of its chunks, shared or not */
} rtr_store_entry;

RTR_API bool rtr_store_list(rtr_store *store, rtr_store_listing **listing, rtr_error *error);
/* In the order of their names, and NULL past the last. A NULL listing is an empty one. */
RTR_API const rtr_store_entry *rtr_store_listing_at(const rtr_store_listing *listing, size_t index);
/* Of all chunks, counting each once. */
RTR_API uint64_t rtr_store_listing_bytes(const rtr_store_listing *listing);
RTR_API void rtr_store_listing_free(rtr_store_listing *listing);

/* The trace has the frames that were saved when it was opened. Reading it fails once it is removed or replaced. */
RTR_API bool rtr_store_open_trace(rtr_store *store, const char *name, rtr_trace **trace, rtr_error *error);
/* Nothing is written or replaced before the first frame ends. */
RTR_API bool rtr_store_create_writer(rtr_store *store, const char *name, bool replace, rtr_writer **writer,
                                     rtr_error *error);
/* Copies in a trace from anywhere. */
RTR_API bool rtr_store_put_trace(rtr_store *store, const char *name, bool replace, rtr_trace *trace, rtr_error *error);
/* Refuses a trace that is being recorded. */
RTR_API bool rtr_store_remove(rtr_store *store, const char *name, rtr_error *error);

/* Adds, moves, renames or removes one marker. */
typedef struct rtr_marker_edit {
    const char *old_name; /* NULL adds */
    const char *name;     /* NULL removes */
    bool has_frame;       /* else an old marker stays where it is, and a new one names the last frame */
    uint64_t frame;
    bool may_move; /* a marker that has the name already */
} rtr_marker_edit;

/* Both work during a recording too, and edits that are made at once all count. A trace that is already open keeps the
 * markers that it had. */
RTR_API bool rtr_store_edit_marker(rtr_store *store, const char *name, const rtr_marker_edit *edit, rtr_error *error);
RTR_API bool rtr_file_edit_marker(const char *path, const rtr_marker_edit *edit, rtr_error *error);

#endif
