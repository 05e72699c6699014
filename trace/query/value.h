/* The one parser of what people write to name something in a trace, and the reading of it.
 *
 *     ADDR    0x75, $75 or 117
 *     VALUE   ADDR[:SIZE], or a signal or event column
 *     RANGE   ADDR+LENGTH, FIRST-LAST, one ADDR, or a memory column
 *     WHEN    a frame number or a marker; see rtr_trace_resolve
 *
 * A mirror or a bus address comes back as the address that the trace lists, wherever one address says the same. */
#ifndef RTR_TRACE_QUERY_VALUE_H
#define RTR_TRACE_QUERY_VALUE_H

#include "trace/model/series.h"
#include "trace/query/scalar.h"
#include "trace/read/inspect.h"

typedef struct rtr_value {
    const char *name; /* the text that it was parsed from, borrowed */
    rtr_column_kind kind;
    rtr_column column; /* unless it is memory */
    const char *clock; /* of a column that is not timed in frames */
    uint32_t address;
    rtr_value_size size;
} rtr_value;

/* The first `length` bytes of the text. */
bool rtr_address_parse(const char *text, size_t length, uint32_t *address);
/* Fails with RTR_ERROR_UNRECORDED for an address that the trace does not have. */
bool rtr_value_parse(const rtr_trace *trace, const char *text, rtr_value *value, rtr_error *error);
/* Does not ask whether the range was recorded. */
bool rtr_range_parse(const rtr_trace *trace, const char *text, rtr_range *range, rtr_error *error);

/* Turns a span of frames into the value's own times. `from` ends up past `to` when its clock has no tick in them. */
bool rtr_value_times(rtr_trace *trace, const rtr_value *value, uint64_t *from, uint64_t *to, rtr_error *error);
/* A column with a clock of its own is read at the frame's last tick, and events are counted. */
bool rtr_value_read(rtr_trace *trace, const rtr_value *value, uint64_t frame, rtr_scalar *number, rtr_error *error);
/* Raw numbers, for rtr_scalar_of, with only the changes that show at the value's size. Fails for events, and for a
 * column that is not timed in frames. */
bool rtr_value_load(rtr_trace *trace, const rtr_value *value, uint64_t from, uint64_t to, rtr_series *series,
                    rtr_error *error);
bool rtr_value_open_cursor(rtr_trace *trace, const rtr_value *value, rtr_cursor **cursor, rtr_error *error);

#endif
