/* The rest of an open trace, for our own tools. The basics are in <retrace/trace.h>. */
#ifndef RTR_TRACE_READ_INSPECT_H
#define RTR_TRACE_READ_INSPECT_H

#include "trace/base/guard.h"
#include "trace/model/chunk.h"
#include "trace/model/header.h"

#include <stdio.h>

/* The path or store name that it was opened by, for messages. */
const char *rtr_trace_name(const rtr_trace *trace);
/* Whether the run may have gone on after the last frame: it is being recorded, or was cut short by a crash or damage.
 */
bool rtr_trace_is_unfinished(const rtr_trace *trace);
/* Keeps that in a property, so that it still shows once the trace is sealed. */
bool rtr_trace_note_unfinished(rtr_trace *trace, rtr_error *error);
const rtr_header *rtr_trace_header(const rtr_trace *trace);
bool rtr_trace_property_is(const rtr_trace *trace, const char *key, const char *value);
/* For changing markers and properties before rtr_trace_save. */
rtr_header *rtr_trace_edit_header(rtr_trace *trace);

/* The first member of something that lasts as long as a trace. For trace/query/names.c. */
typedef struct rtr_attachment {
    void (*release)(struct rtr_attachment *attachment);
} rtr_attachment;

void rtr_trace_attach_symbols(rtr_trace *trace, rtr_attachment *symbols);
rtr_attachment *rtr_trace_attached_symbols(const rtr_trace *trace);

/* Fails, naming the trace's frames, when the frame is not one of them. */
bool rtr_trace_has_frame(const rtr_trace *trace, uint64_t frame, rtr_error *error);
/* The last event at or before a frame replaces the buffer's contents. RTR_ERROR_NOT_FOUND when there is none. */
bool rtr_trace_read_event(rtr_trace *trace, const char *column, uint64_t frame, uint64_t *event_frame,
                          rtr_buffer *bytes, rtr_error *error);
/* Its frame alone, which is UINT64_MAX when there is none. */
bool rtr_trace_find_event(rtr_trace *trace, const char *column, uint64_t frame, uint64_t *event_frame,
                          rtr_error *error);
/* Appends the events of these frames end to end, as for text. The buffer then has data, even with no events. */
bool rtr_trace_join_events(rtr_trace *trace, rtr_column column, uint64_t from, uint64_t to, rtr_buffer *bytes,
                           rtr_error *error);
/* The body of the event that a cursor is at. Equal sizes and bodies mean equal events, unless they are savestates. */
const uint8_t *rtr_cursor_event_body(const rtr_cursor *cursor);

/* One range of a memory column, less what the map says is missing. */
typedef struct rtr_extent {
    uint32_t address;
    uint32_t size;
    rtr_column column;
    uint32_t offset; /* among the column's bytes */
} rtr_extent;

/* The first extent that ends after the address, or NULL. */
const rtr_extent *rtr_trace_extent_from(const rtr_trace *trace, uint64_t address);

typedef enum rtr_space {
    RTR_SPACE_ALL,          /* every address of the map */
    RTR_SPACE_ACHIEVEMENTS, /* what an achievement can reach: at a bus address it reads 0, as it does in RetroArch */
} rtr_space;

typedef enum rtr_place_kind {
    RTR_PLACE_RECORDED,
    RTR_PLACE_NOTHING, /* it reads as 0: there is no memory, or rtr_trace_assume_zero said so */
    RTR_PLACE_UNKNOWN,
} rtr_place_kind;

/* What an address leads to. */
typedef struct rtr_place {
    rtr_place_kind kind;
    uint32_t address;  /* with a mirror or bus address followed */
    uint64_t size;     /* so many bytes, at least 1, lie side by side and are alike */
    rtr_column column; /* of recorded bytes, and their offset in it */
    uint32_t offset;
    const rtr_area *area; /* of other bytes; may be NULL */
} rtr_place;

/* A recorded address costs one binary search. There is nothing past 32 bits. */
rtr_place rtr_trace_locate(const rtr_trace *trace, rtr_space space, uint64_t address);
/* The signal NAME.check, which a trace has when it lacks some or all of the column NAME. */
bool rtr_trace_find_check(const rtr_trace *trace, const char *name, rtr_column *check);
/* Whether it has check values in place of some memory. Such a trace has no keyframes either. */
bool rtr_trace_leaves_memory_out(const rtr_trace *trace);
/* Replaces the list with all that was recorded. False when memory runs out. */
bool rtr_trace_list_recorded(const rtr_trace *trace, rtr_ranges *recorded);
bool rtr_trace_assumes_zero(const rtr_trace *trace);
/* Sets RTR_ERROR_UNRECORDED, with the address and what the map knows of why. */
bool rtr_trace_fail_unrecorded(const rtr_trace *trace, uint64_t address, rtr_error *error);
/* Whether the trace can tell what each of these bytes held. If not, `unknown` is the first that it cannot. */
bool rtr_trace_knows(const rtr_trace *trace, uint32_t address, size_t size, uint32_t *unknown);

/* Every chunk, by column, group and time. */
const rtr_chunk *rtr_trace_all_chunks(const rtr_trace *trace, size_t *count);
/* For each of these bytes, the bits that ever differ from those at `from`, up to and including the frame `to`. */
bool rtr_trace_find_changed_bits(rtr_trace *trace, uint64_t from, uint64_t to, uint32_t address, uint8_t *bits,
                                 size_t size, rtr_error *error);

/* One group's chunks in order of time. Between them, values hold. */
const rtr_chunk *rtr_trace_chunks(const rtr_trace *trace, rtr_column column, uint32_t group, size_t *count);
/* The last of them that begins at or before the time, or NULL. */
const rtr_chunk *rtr_trace_chunk_at(const rtr_trace *trace, rtr_column column, uint32_t group, uint64_t time);
/* The first of them that begins after the time, or NULL. */
const rtr_chunk *rtr_trace_chunk_after(const rtr_trace *trace, rtr_column column, uint32_t group, uint64_t time);
/* The trace's frames, or a stream's first and last ticks. False for a stream that is empty. */
bool rtr_trace_column_span(const rtr_trace *trace, rtr_column column, uint64_t *first, uint64_t *last);
/* Checked and decompressed contents replace the buffer's. */
bool rtr_trace_load_chunk(rtr_trace *trace, const rtr_chunk *chunk, rtr_buffer *contents, rtr_error *error);
/* Puts the trace's name and the chunk's column and times in front of an error. */
bool rtr_trace_fail_in_chunk(const rtr_trace *trace, const rtr_chunk *chunk, rtr_error *error);
uint64_t rtr_trace_column_bytes(const rtr_trace *trace, rtr_column column);
/* The first frame that a machine runs: a trace that begins at a savestate has only the result of its first. */
uint64_t rtr_trace_first_run_frame(const rtr_trace *trace);

bool rtr_trace_check_chunk(rtr_trace *trace, const rtr_chunk *chunk, rtr_error *error);
/* Decodes every chunk, and reports each damaged one. Fails if there was any. */
bool rtr_trace_check(rtr_trace *trace, rtr_warnings damage, rtr_error *error);

/* Writes any trace as a .rtr file. */
bool rtr_trace_save(rtr_trace *trace, const char *path, rtr_replace replace, rtr_error *error);
/* The same bytes to a stream. The caller checks the stream for a failed write. */
bool rtr_trace_write(rtr_trace *trace, FILE *out, rtr_error *error);

#endif
