/* Who changed a value, from a plain recording: the trace gives the frame, and a replay of that frame the rest.
 *
 * A trace holds each frame's result. So a write of the value that was there already is not found, and nor is a frame
 * that changes a value and puts it back. */
#ifndef RTR_REPLAY_DEBUG_WRITERS_H
#define RTR_REPLAY_DEBUG_WRITERS_H

#include "replay/debug/watch.h"
#include "trace/query/value.h"

enum { RTR_MOST_WRITERS = 10000 };

typedef struct rtr_writer_query {
    const rtr_value *value;
    uint64_t frame; /* it looks back from the end of this one */
    size_t count;   /* from 1 to RTR_MOST_WRITERS */
    rtr_replay_desc replay;
    rtr_source_map source;
} rtr_writer_query;

typedef struct rtr_found_write {
    uint64_t frame;
    uint64_t before; /* raw, for rtr_scalar_of */
    uint64_t after;
    bool has_before; /* not in a trace's first frame, unless that was replayed */
    /* Without a replay, the rest is not known. */
    bool was_replayed;
    rtr_actor actor;
    const char *name; /* for any actor but an instruction */
    bool has_spot;
    rtr_spot spot;
} rtr_found_write;

typedef struct rtr_found_writes {
    uint32_t address;                  /* where any pointers led */
    uint64_t raw;                      /* the value at the frame */
    bool only_frames;                  /* the machine has no debugger */
    RTR_ARRAY(rtr_found_write) writes; /* latest first */
} rtr_found_writes;

/* A frame that does not replay as recorded is a failure. After one, the last write may be there with its frame alone.
 * Free `writes.items` either way. */
bool rtr_find_writers(rtr_trace *trace, const rtr_writer_query *query, rtr_found_writes *found, rtr_error *error);
/* The byte to ask about for an array or a struct: the first of those that changed in the last frame that changed any.
 * `count` is how many did. Where none ever did, it is 0, and the byte is the range's first. */
bool rtr_find_last_changed_byte(rtr_trace *trace, rtr_range range, uint64_t frame, uint32_t *address, size_t *count,
                                rtr_error *error);
/* Whether a byte's last change by then came in a frame with a poke or a savestate, which no bus shows. */
bool rtr_was_last_changed_from_outside(rtr_trace *trace, uint32_t address, uint64_t frame, bool *was, rtr_error *error);

#endif
