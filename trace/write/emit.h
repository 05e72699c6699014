/* The rest of the writer, for our own machines and importers. The basics are in <retrace/writer.h>. */
#ifndef RTR_TRACE_WRITE_EMIT_H
#define RTR_TRACE_WRITE_EMIT_H

#include "trace/codec/log.h"
#include "trace/model/header.h"
#include "trace/write/running_hash.h"

#include <retrace/writer.h>

enum { RTR_DIRTY_PAGE = 4096 };

typedef struct rtr_region {
    const char *name;
    uint32_t address;
    size_t size;
    const uint8_t *bytes;
    /* Optional: a byte for each RTR_DIRTY_PAGE, which the owner sets when it writes there. The writer searches only
     * those pages, and clears their bytes. The first frame takes in every page. */
    uint8_t *dirty;
    unsigned flags; /* rtr_column_flags */
} rtr_region;

typedef enum rtr_effort {
    RTR_EFFORT_QUICK, /* for a trace that will only be read and closed */
    RTR_EFFORT_SMALL, /* the same bytes as a recording to a file */
} rtr_effort;

/* A writer with no threads and no files, which ends with rtr_writer_finish_memory. */
bool rtr_writer_create_memory(const char *name, rtr_effort effort, rtr_writer **writer, rtr_error *error);
bool rtr_writer_finish_memory(rtr_writer *writer, rtr_trace **trace, rtr_error *error);
/* A writer that keeps nothing, for a run that is only verified. It ends with rtr_writer_abandon. */
bool rtr_writer_create_blank(rtr_writer **writer, rtr_error *error);
/* Frees any writer without sealing. What it has saved stays readable, as after a crash. */
void rtr_writer_abandon(rtr_writer *writer);

rtr_column rtr_writer_add_region(rtr_writer *writer, const rtr_region *region);
/* Memory of which only some addresses are known. The ranges rise, and `bytes` holds them end to end. */
rtr_column rtr_writer_add_ranges(rtr_writer *writer, const char *name, const rtr_range *ranges, size_t count,
                                 const uint8_t *bytes);
/* The column's bytes are now at another place. */
void rtr_writer_move_memory(rtr_writer *writer, rtr_column column, const uint8_t *bytes);
/* As the member of a region, for the bytes that the column was given. */
void rtr_writer_follow_dirty(rtr_writer *writer, rtr_column column, uint8_t *dirty);
void rtr_writer_flag(rtr_writer *writer, rtr_column column, unsigned flags);
/* Both before the first frame ends. An area goes over the console's: RTR_AREA_NOTHING where this cartridge has no RAM,
 * or RTR_AREA_MISSING to say why something is not recorded. */
void rtr_writer_set_map(rtr_writer *writer, const rtr_map *map);
void rtr_writer_add_area(rtr_writer *writer, const rtr_area *area);

/* The quick way to emit to a column with the flag RTR_COLUMN_LOG. rtr_writer_emit has to split its text first. */
void rtr_writer_emit_line(rtr_writer *writer, rtr_column log, const rtr_log_line *line);

/* A signal of check values, which is given a hash for each frame. The writer keeps its running hashes as well. */
rtr_column rtr_writer_add_check(rtr_writer *writer, const char *name, unsigned flags);
/* The hash holds until the next. After a plain rtr_writer_set there is none. */
void rtr_writer_set_check(rtr_writer *writer, rtr_column check, uint64_t hash);
/* Ends a running hash on every frame, for a trace whose size does not matter. */
void rtr_writer_hash_each_frame(rtr_writer *writer);

/* The number of the frame in progress. */
uint64_t rtr_writer_frame(const rtr_writer *writer);
/* Moves on to a later frame at no cost: nothing changed in those between. Before the first frame has ended, it
 * chooses the first frame's number. Call it before setting or emitting anything for that frame. */
void rtr_writer_skip_to(rtr_writer *writer, uint64_t frame);
void rtr_writer_mark_at(rtr_writer *writer, const char *name, uint64_t frame);

/* What a writer knows of the frame that has just ended. */
const rtr_header *rtr_writer_header(const rtr_writer *writer);
const rtr_buffer *rtr_writer_last_journal(const rtr_writer *writer);
/* Whether the frame in progress has an event in this column, which is no log. */
bool rtr_writer_has_event(const rtr_writer *writer, rtr_column events);
/* Forgets the events of the frame in progress. Only for a blank writer. */
void rtr_writer_drop_events(rtr_writer *writer);
const uint8_t *rtr_writer_memory(const rtr_writer *writer, rtr_column column);
int64_t rtr_writer_signal(const rtr_writer *writer, rtr_column column);
/* Both are false for a column that has no hash. The running hash is of the span so far. */
bool rtr_writer_check_hash(const rtr_writer *writer, rtr_column column, uint64_t *hash);
bool rtr_writer_running_hash(const rtr_writer *writer, rtr_column column, rtr_running_hash *hash);

/* Signals timed by a clock of their own, such as "cycle". Returns the stream's first column; the others follow it.
 * By convention a frame signal with the clock's name holds the ticks gone by at the end of each frame.
 *
 * A stream is written a chunk at a time, each taking up at the tick after the one before. Cut chunks at fixed
 * multiples of the tick, so that equal spans of two runs have equal hashes. A chunk may follow the last frame. */
rtr_column rtr_writer_add_stream(rtr_writer *writer, const char *clock, const char *const *names, size_t count);
/* `rows` has one value for each column of the stream, for each of at most 4,194,304 ticks. */
void rtr_writer_put_rows(rtr_writer *writer, rtr_column stream, uint64_t first_tick, const int64_t *rows,
                         size_t row_count);
/* Contents that are already encoded and begin with their rtr_codec byte; the writer compresses them. */
void rtr_writer_put_chunk(rtr_writer *writer, rtr_column stream, uint64_t first_tick, uint64_t last_tick,
                          const void *contents, size_t size);

#endif
