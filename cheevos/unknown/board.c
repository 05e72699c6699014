#include "cheevos/board.h"

#include "cheevos/unknown/assets.h"

enum { NO_EVENT = RTR_BOARD_UNKNOWN };

/* What a frame may bring. */
typedef struct prospects {
    rtr_options states;
    rtr_options events;
} prospects;

static void allow(prospects *next, bool is_possible, rtr_board_state state, unsigned event)
{
    if (!is_possible)
        return;
    next->states |= RTR_OPTION(state);
    next->events |= RTR_OPTION(event);
}

static prospects list_prospects(rtr_options states, const rtr_estimate *holds)
{
    rtr_estimate start = holds[RTR_BOARD_START];
    rtr_estimate cancel = holds[RTR_BOARD_CANCEL];
    rtr_estimate submit = holds[RTR_BOARD_SUBMIT];
    prospects next = {0};
    if (states & RTR_OPTION(RTR_BOARD_WAITING)) {
        allow(&next, start.high, RTR_BOARD_WAITING, NO_EVENT);
        allow(&next, !start.low, RTR_BOARD_READY, NO_EVENT);
    }
    if (states & RTR_OPTION(RTR_BOARD_READY)) {
        rtr_estimate starts = rtr_and(start, rtr_not(cancel));
        allow(&next, !starts.low, RTR_BOARD_READY, NO_EVENT);
        allow(&next, starts.high && submit.high, RTR_BOARD_WAITING, RTR_BOARD_SUBMITTED);
        allow(&next, starts.high && !submit.low, RTR_BOARD_RUNNING, RTR_BOARD_STARTED);
    }
    if (states & RTR_OPTION(RTR_BOARD_RUNNING)) {
        allow(&next, cancel.high, RTR_BOARD_WAITING, RTR_BOARD_CANCELED);
        allow(&next, !cancel.low && submit.high, RTR_BOARD_WAITING, RTR_BOARD_SUBMITTED);
        allow(&next, !cancel.low && !submit.low, RTR_BOARD_RUNNING, NO_EVENT);
    }
    return next;
}

/* The first doubt after a certain state is the cause of all that follows from it. */
static void note_doubt(rtr_estimate_board *board, const rtr_estimate *holds)
{
    board->attempt.lost_count = true;
    if (!rtr_is_one_option(board->attempt.states))
        return;
    bool is_running = board->attempt.states == RTR_OPTION(RTR_BOARD_RUNNING);
    size_t part = is_running ? RTR_BOARD_CANCEL : RTR_BOARD_START;
    while (part < RTR_BOARD_SUBMIT && rtr_is_known(holds[part]))
        part++;
    board->attempt.address = holds[part].address;
}

static bool add_unknown(rtr_estimate_board *board, rtr_slice frames, rtr_options events, rtr_results *results)
{
    if (!results)
        return true;
    rtr_options possible = events & (rtr_options)~RTR_OPTION(NO_EVENT);
    rtr_board_event *last = board->unknown_event ? &results->events.items[board->unknown_event - 1] : NULL;
    if (last && last->last_frame + 1 == frames.from && last->possible == possible) {
        last->last_frame = frames.to;
        return true;
    }
    rtr_board_event event = {.frame = frames.from,
                             .board = board->leaderboard,
                             .kind = RTR_BOARD_UNKNOWN,
                             .value_is_unknown = true,
                             .unknown_address = board->attempt.address,
                             .last_frame = frames.to,
                             .possible = possible};
    if (!RTR_ARRAY_PUSH(results->events, event))
        return false;
    board->unknown_event = results->events.count;
    return true;
}

static bool add_event(const rtr_estimate_board *board, uint64_t frame, rtr_board_event_kind kind, rtr_estimate value,
                      rtr_results *results)
{
    rtr_board_event event = {.frame = frame,
                             .board = board->leaderboard,
                             .kind = kind,
                             .value = rtr_is_known(value) ? (int32_t)value.low : 0,
                             .value_is_unknown = !rtr_is_known(value),
                             .unknown_address = value.address};
    return !results || RTR_ARRAY_PUSH(results->events, event);
}

static bool has_progress(const rtr_estimate_board *board)
{
    return board->leaderboard->parts[RTR_BOARD_PROGRESS].group_count;
}

static rtr_estimate value_of_event(rtr_estimate_board *board, rtr_board_event_kind kind, uint32_t time)
{
    if (kind == RTR_BOARD_CANCELED)
        return rtr_exactly(0);
    if (board->attempt.states == RTR_OPTION(RTR_BOARD_READY)) {
        rtr_estimate_stepper_restart(&board->parts[RTR_BOARD_VALUE]);
        rtr_estimate_stepper_restart(&board->parts[RTR_BOARD_PROGRESS]);
        board->attempt.lost_count = false;
    }
    bool shows_progress = kind == RTR_BOARD_STARTED && has_progress(board);
    rtr_estimate_stepper *value = &board->parts[shows_progress ? RTR_BOARD_PROGRESS : RTR_BOARD_VALUE];
    if (board->attempt.lost_count && !value->plan->is_plain)
        return rtr_anything(board->attempt.address);
    return rtr_amount_unsigned(rtr_estimate_stepper_value(value, time));
}

/* With a progress value, the other is worked out on the submitting frame alone. */
static void track_value(rtr_estimate_board *board, uint32_t time, uint32_t end)
{
    rtr_estimate_stepper *value = &board->parts[has_progress(board) ? RTR_BOARD_PROGRESS : RTR_BOARD_VALUE];
    if (board->attempt.lost_count || value->plan->is_plain)
        return;
    for (; time < end; time = rtr_estimate_stepper_coast(value, time, end))
        rtr_estimate_stepper_value(value, time);
}

/* Takes the attempt from `time` to `end`, over which the three estimates do not change. */
static bool follow(rtr_estimate_board *board, const rtr_estimate *holds, uint32_t time, uint32_t end,
                   rtr_results *results)
{
    uint64_t window = board->parts->window->first_frame;
    bool ok = true;
    while (ok && time < end) {
        prospects next = list_prospects(board->attempt.states, holds);
        uint32_t until = next.states == board->attempt.states ? end : time + 1;
        if (!rtr_is_one_option(next.states) || !rtr_is_one_option(next.events))
            note_doubt(board, holds);
        if (!rtr_is_one_option(next.events)) {
            ok = add_unknown(board, (rtr_slice){window + time, window + until - 1}, next.events, results);
        } else if (next.events != RTR_OPTION(NO_EVENT)) {
            rtr_board_event_kind kind = (rtr_board_event_kind)__builtin_ctz(next.events);
            ok = add_event(board, window + time, kind, value_of_event(board, kind, time), results);
        } else if (board->attempt.states == RTR_OPTION(RTR_BOARD_RUNNING)) {
            track_value(board, time, until);
        }
        board->attempt.states = next.states;
        time = until;
    }
    return ok;
}

bool rtr_estimate_board_run(rtr_estimate_board *board, uint32_t time, uint32_t end, rtr_results *results)
{
    uint32_t due[RTR_BOARD_VALUE] = {0};
    rtr_estimate holds[RTR_BOARD_VALUE] = {0};
    for (uint32_t next = 0; time < end; time = next) {
        next = end;
        for (size_t part = 0; part < RTR_BOARD_VALUE; part++) {
            if (due[part] <= time) {
                holds[part] = rtr_estimate_stepper_trigger(&board->parts[part], time);
                due[part] = rtr_estimate_stepper_coast(&board->parts[part], time, end);
            }
            next = RTR_MIN(next, due[part]);
        }
        if (!follow(board, holds, time, next, results))
            return false;
    }
    return true;
}
