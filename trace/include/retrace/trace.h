/* Reading a trace: its frames, markers and columns, the values at a frame, and each change in turn.
 *
 *     rtr_trace *trace;
 *     rtr_cursor *lives;
 *     rtr_trace_open("run.rtr", &trace, &error);
 *     rtr_cursor_open_memory(trace, 0x0075, 1, &lives, &error);
 *     while (rtr_cursor_next(lives, &error) == RTR_STEP_MOVED)
 *         printf("%" PRIu64 ": %" PRId64 "\n", rtr_cursor_time(lives), rtr_cursor_value(lives));
 *     rtr_cursor_close(lives);
 *     rtr_trace_close(trace);
 *
 * "At frame N" is the state after frame N has run. A trace and its cursors belong to one thread at a time. Returned
 * strings belong to the trace and last until it is closed.
 */
#ifndef RETRACE_TRACE_H
#define RETRACE_TRACE_H

#include <retrace/error.h>

typedef struct rtr_trace rtr_trace;
typedef struct rtr_cursor rtr_cursor;

/* A column's position in its trace, from 0. */
typedef uint32_t rtr_column;

typedef enum rtr_column_kind {
    RTR_COLUMN_SIGNAL, /* an integer, 0 until it is first set */
    RTR_COLUMN_MEMORY, /* bytes at addresses */
    RTR_COLUMN_EVENT,  /* timed text or bytes, any number in a frame */
    RTR_COLUMN_NONE,   /* there is no such column */
} rtr_column_kind;

/* Opens a .rtr file. One that is still being recorded, or was interrupted, shows the frames saved so far. */
RTR_API bool rtr_trace_open(const char *path, rtr_trace **trace, rtr_error *error);
RTR_API void rtr_trace_close(rtr_trace *trace);

typedef enum rtr_trace_state {
    RTR_TRACE_SEALED,
    RTR_TRACE_RECORDING,
    RTR_TRACE_INTERRUPTED, /* its recorder died */
} rtr_trace_state;

/* As of when it was opened. */
RTR_API rtr_trace_state rtr_trace_get_state(const rtr_trace *trace);

/* Both ends are included, and a trace has at least one frame. */
RTR_API uint64_t rtr_trace_first_frame(const rtr_trace *trace);
RTR_API uint64_t rtr_trace_last_frame(const rtr_trace *trace);

/* Text that describes the run, such as "core.name"; NULL when it was not set. */
RTR_API const char *rtr_trace_property(const rtr_trace *trace, const char *key);
/* The keys, in the order they were first set; NULL past the last. */
RTR_API size_t rtr_trace_property_count(const rtr_trace *trace);
RTR_API const char *rtr_trace_property_key(const rtr_trace *trace, size_t index);
/* Its console, such as "nes"; NULL when the trace does not know it. */
RTR_API const char *rtr_trace_console(const rtr_trace *trace);

/* Markers are listed by frame, and in the order they were made within one. */
RTR_API size_t rtr_trace_marker_count(const rtr_trace *trace);
RTR_API const char *rtr_trace_marker_at(const rtr_trace *trace, size_t index, uint64_t *frame);
RTR_API bool rtr_trace_find_marker(const rtr_trace *trace, const char *name, uint64_t *frame);
/* One of the trace's frames, given as a number or a marker. Digits alone are a number. */
RTR_API bool rtr_trace_resolve(const rtr_trace *trace, const char *when, uint64_t *frame, rtr_error *error);

RTR_API size_t rtr_trace_column_count(const rtr_trace *trace);
/* NULL past the last column. */
RTR_API const char *rtr_trace_column_name(const rtr_trace *trace, rtr_column column);
RTR_API rtr_column_kind rtr_trace_column_kind(const rtr_trace *trace, rtr_column column);
RTR_API bool rtr_trace_find_column(const rtr_trace *trace, const char *name, rtr_column *column);

/* Addresses are those of RetroAchievements. When the trace knows its console, mirrors and the console's own bus
 * addresses lead to the same bytes, and an address where it has no memory reads as 0. Reading any other byte that was
 * not recorded fails with RTR_ERROR_UNRECORDED, here and in a cursor. */

/* The ranges of addresses that were recorded, rising. Each gives its column's name, or NULL past the last. */
RTR_API size_t rtr_trace_range_count(const rtr_trace *trace);
RTR_API const char *rtr_trace_range_at(const rtr_trace *trace, size_t index, uint32_t *address, uint32_t *size);
/* Whether every one of these bytes was recorded. */
RTR_API bool rtr_trace_covers(const rtr_trace *trace, uint32_t address, size_t size);
/* The same as an error that names the first such address, for one that a person typed. */
RTR_API bool rtr_trace_require_memory(const rtr_trace *trace, uint32_t address, size_t size, rtr_error *error);
/* From now on, a byte that was not recorded counts as known to be 0. */
RTR_API void rtr_trace_assume_zero(rtr_trace *trace);
RTR_API bool rtr_trace_read_memory(rtr_trace *trace, uint64_t frame, uint32_t address, void *bytes, size_t size,
                                   rtr_error *error);
RTR_API bool rtr_trace_read_signal(rtr_trace *trace, uint64_t time, rtr_column column, int64_t *value,
                                   rtr_error *error);

typedef struct rtr_change {
    uint64_t frame;
    int64_t value; /* cast it to uint64_t for a u64; 0 for an f32 */
    double real;   /* the same as a float */
} rtr_change;

/* The value at `from`, and then each change up to and including `to`. It is named as on the command line: "0x75",
 * "0x359c:s16be", "0x20:bit3", "0x40:f32", or a signal such as "pad.0". Release the changes with free(). */
RTR_API bool rtr_trace_read_history(rtr_trace *trace, const char *value, uint64_t from, uint64_t to,
                                    rtr_change **changes, size_t *count, rtr_error *error);

/* The first frame on which the traces part, or on which one has ended. With no difference, it fails with
 * RTR_ERROR_UNRECORDED if anything could not be compared, such as a column that only one trace has. */
RTR_API bool rtr_trace_diff(rtr_trace *a, rtr_trace *b, bool *differs, uint64_t *first_frame, rtr_error *error);

typedef enum rtr_step {
    RTR_STEP_FAILED = -1, /* see the error */
    RTR_STEP_END,         /* nothing lies that way; the cursor stays where it was */
    RTR_STEP_MOVED,
} rtr_step;

/* A cursor's stops are a value's start and each of its changes, or a column's events. It opens before the first one.
 * Times are frames, or ticks for a column with a clock of its own, such as a CPU's bus. Close it before its trace. */
RTR_API bool rtr_cursor_open(rtr_trace *trace, rtr_column signal_or_event, rtr_cursor **cursor, rtr_error *error);
/* Follows 1 to 8 bytes as one little-endian value. */
RTR_API bool rtr_cursor_open_memory(rtr_trace *trace, uint32_t address, size_t size, rtr_cursor **cursor,
                                    rtr_error *error);
RTR_API void rtr_cursor_close(rtr_cursor *cursor);

/* Goes to the last stop at or before the time. Without one it returns RTR_STEP_END and goes before the first. */
RTR_API rtr_step rtr_cursor_seek(rtr_cursor *cursor, uint64_t time, rtr_error *error);
RTR_API rtr_step rtr_cursor_next(rtr_cursor *cursor, rtr_error *error);
RTR_API rtr_step rtr_cursor_previous(rtr_cursor *cursor, rtr_error *error);

RTR_API uint64_t rtr_cursor_time(const rtr_cursor *cursor);
/* For an event, its size in bytes. */
RTR_API int64_t rtr_cursor_value(const rtr_cursor *cursor);
/* The event's bytes, which last until the cursor moves. */
RTR_API bool rtr_cursor_event(rtr_cursor *cursor, const void **bytes, size_t *size, rtr_error *error);

#endif
