/* What the three parts of a writer share: writer.c describes the trace, writer_emit.c takes what a frame sets and
 * emits, and writer_frames.c puts each frame into a journal for the sink. All run on the emulation thread. */
#ifndef RTR_TRACE_WRITE_WRITER_PARTS_H
#define RTR_TRACE_WRITE_WRITER_PARTS_H

#include "trace/write/hash_set.h"
#include "trace/write/journal.h"
#include "trace/write/outside_bus.h"
#include "trace/write/scan.h"
#include "trace/write/sink.h"

typedef struct check_state {
    rtr_column running;
    bool has_hash;
    uint64_t hash;
    rtr_recent_hashes recent;
    uint64_t span_first;
    bool span_is_open;
} check_state;

typedef struct column_state {
    check_state *check;
    const uint8_t *memory;
    uint8_t *dirty;
    uint8_t *shadow;
    int64_t value;
    int64_t recorded_value;
    rtr_hash_set blocks;
    rtr_log *log; /* the lines of the frame in progress */
    uint64_t next_tick;
} column_state;

struct rtr_writer {
    char *name;
    rtr_sink *sink;
    rtr_header header;
    RTR_ARRAY(column_state) columns;
    rtr_scan *scan;
    rtr_bus *bus;
    uint64_t frame;
    bool hashes_each_frame;
    rtr_buffer events; /* of the frame in progress */
    rtr_buffer states; /* the same, whole, as they must wait for its memory to be known */
    rtr_buffer chunks; /* kept apart, because they are wanted even if that frame never ends */
    rtr_buffer journal;
    rtr_buffer scratch;
    rtr_error failure;
};

static inline bool failed(const rtr_writer *writer)
{
    return writer->failure.code != 0;
}

/* Moves the frame's savestates among its other events, once its memory has been scanned. */
void rtr_writer_journal_states(rtr_writer *writer);

#endif
