/* A cursor that is taken through rising times, and always knows its next stop. */
#ifndef RTR_TRACE_READ_LOOKAHEAD_H
#define RTR_TRACE_READ_LOOKAHEAD_H

#include <retrace/trace.h>

/* The zero value has no stops. Release it with rtr_cursor_close(ahead.cursor). */
typedef struct rtr_lookahead {
    rtr_cursor *cursor; /* at the next stop, while there is one */
    bool more;
    int64_t value; /* of the last stop that was passed */
} rtr_lookahead;

static inline uint64_t rtr_lookahead_time(const rtr_lookahead *ahead)
{
    return ahead->more ? rtr_cursor_time(ahead->cursor) : UINT64_MAX;
}

static inline bool rtr_lookahead_pass(rtr_lookahead *ahead, rtr_error *error)
{
    ahead->value = rtr_cursor_value(ahead->cursor);
    rtr_step step = rtr_cursor_next(ahead->cursor, error);
    ahead->more = step == RTR_STEP_MOVED;
    return step != RTR_STEP_FAILED;
}

/* Passes every stop before the time, once the cursor is open. */
static inline bool rtr_lookahead_start(rtr_lookahead *ahead, uint64_t time, rtr_error *error)
{
    return (!time || rtr_cursor_seek(ahead->cursor, time - 1, error) != RTR_STEP_FAILED) &&
           rtr_lookahead_pass(ahead, error);
}

static inline bool rtr_lookahead_open(rtr_lookahead *ahead, rtr_trace *trace, rtr_column column, uint64_t time,
                                      rtr_error *error)
{
    *ahead = (rtr_lookahead){0};
    return rtr_cursor_open(trace, column, &ahead->cursor, error) && rtr_lookahead_start(ahead, time, error);
}

/* Passes every stop up to and including the time. */
static inline bool rtr_lookahead_reach(rtr_lookahead *ahead, uint64_t time, rtr_error *error)
{
    while (ahead->more && rtr_cursor_time(ahead->cursor) <= time)
        if (!rtr_lookahead_pass(ahead, error))
            return false;
    return true;
}

#endif
