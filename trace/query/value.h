/* The one parser of what people write to name something in a trace, and the reading of it.
 *
 *     ADDR    0x75, $75 or 117
 *     VALUE   ADDR[:SIZE], what notation.h or names.h describes, or a signal or event column
 *     RANGE   ADDR+LENGTH, FIRST-LAST, one ADDR, or a memory column
 *     WHEN    a frame number or a marker; see rtr_trace_resolve
 *
 * A mirror or a bus address comes back as the address that the trace lists, wherever one address says the same. */
#ifndef RTR_TRACE_QUERY_VALUE_H
#define RTR_TRACE_QUERY_VALUE_H

#include "trace/model/series.h"
#include "trace/query/scalar.h"
#include "trace/read/inspect.h"

#define RTR_VALUES_HELP \
    "[ADDR]+OFFSET[:SIZE] follows a pointer, and brackets nest. RetroAchievements' notation will do too, such as " \
    "0xX23a4 or I:0xW1000_b0xH10. " RTR_SIZES_HELP

enum { RTR_MAX_POINTERS = 8 };

/* What is at an address, or at an offset from the pointer before. With a size of no bytes, the number itself. */
typedef struct rtr_term {
    uint32_t number;
    rtr_value_size size;
} rtr_term;

typedef struct rtr_pointer {
    rtr_term left;
    char operation; /* one of & ^ * / % + -, or 0 */
    rtr_term right;
} rtr_pointer;

typedef struct rtr_value {
    const char *name; /* the text that it was parsed from, borrowed */
    rtr_column_kind kind;
    rtr_column column; /* unless it is memory */
    const char *clock; /* of a column that is not timed in frames */
    uint32_t address;  /* after pointers, the offset from the last */
    rtr_value_size size;
    rtr_pointer pointers[RTR_MAX_POINTERS];
    size_t pointer_count;
    rtr_space space; /* among all addresses, pointers hold bus addresses; for achievements, their own */
} rtr_value;

typedef enum rtr_reading_kind {
    RTR_READING_VALUE,
    RTR_READING_NULL,    /* there is no value, because the pointer at the address is 0 */
    RTR_READING_UNKNOWN, /* it rests on the address, which was not recorded */
} rtr_reading_kind;

/* A value in memory from a frame on. */
typedef struct rtr_reading {
    uint64_t frame;
    rtr_reading_kind kind;
    uint32_t address; /* on that first frame */
    uint64_t raw;
} rtr_reading;

typedef RTR_ARRAY(rtr_reading) rtr_readings;

/* The first `length` bytes of the text. */
bool rtr_address_parse(const char *text, size_t length, uint32_t *address);
/* Fails with RTR_ERROR_UNRECORDED for an address that the trace does not have. */
bool rtr_value_parse(const rtr_trace *trace, const char *text, rtr_value *value, rtr_error *error);
/* The same, but where a column and a variable share a name, it is the column and no error. */
bool rtr_value_parse_column_first(const rtr_trace *trace, const char *text, rtr_value *value, rtr_error *error);
/* Does not ask whether the range was recorded. */
bool rtr_range_parse(const rtr_trace *trace, const char *text, rtr_range *range, rtr_error *error);

/* Turns a span of frames into the value's own times. `from` ends up past `to` when its clock has no tick in them. */
bool rtr_value_times(rtr_trace *trace, const rtr_value *value, uint64_t *from, uint64_t *to, rtr_error *error);
/* A column with a clock of its own is read at the frame's last tick, and events are counted. */
bool rtr_value_read(rtr_trace *trace, const rtr_value *value, uint64_t frame, rtr_scalar *number, rtr_error *error);
bool rtr_value_read_raw(rtr_trace *trace, const rtr_value *value, uint64_t frame, rtr_reading *reading,
                        rtr_error *error);
/* Raw numbers, for rtr_scalar_of, with only the changes that show at the value's size. Fails for events, and for a
 * column that is not timed in frames, and if a pointer leads to no value on one of the frames. */
bool rtr_value_load(rtr_trace *trace, const rtr_value *value, uint64_t from, uint64_t to, rtr_series *series,
                    rtr_error *error);
/* The history of a value in memory, with the frames on which it has none. The caller frees the items. */
bool rtr_value_follow(rtr_trace *trace, const rtr_value *value, uint64_t from, uint64_t to, rtr_readings *readings,
                      rtr_error *error);
/* Fails, saying why, unless the reading has a value. */
bool rtr_reading_require(const rtr_trace *trace, const rtr_value *value, rtr_reading reading, rtr_error *error);
/* Fails for a value behind pointers. */
bool rtr_value_open_cursor(rtr_trace *trace, const rtr_value *value, rtr_cursor **cursor, rtr_error *error);

#endif
