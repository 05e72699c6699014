#include "cheevos/board.h"

static bool add_event(const rtr_board *board, uint64_t frame, rtr_board_event_kind kind, rtr_number value,
                      rtr_results *results)
{
    rtr_board_event event = {
        .frame = frame, .board = board->leaderboard, .kind = kind, .value = (int32_t)rtr_number_unsigned(value)};
    return !results || RTR_ARRAY_PUSH(results->events, event);
}

/* The last frame before a pause or the end is always worked out, since its value is the one that stands. */
static void track_value(rtr_stepper *value, uint32_t time, uint32_t end)
{
    while (!value->is_plain && time < end) {
        rtr_stepper_value(value, time);
        uint32_t last = RTR_MIN(value->next_change, end) - 1;
        if (value->measure_grows && value->repeats)
            value->repeats--;
        time = rtr_stepper_coast(value, time, value->measure_grows && last > time ? last : end);
    }
}

/* Takes the attempt from `time` to `end`, over which the three triggers do not change. */
static bool follow(rtr_board *board, const bool *holds, uint32_t time, uint32_t end, rtr_results *results)
{
    uint64_t window = board->parts->graph->memory.first_frame;
    rtr_stepper *value = &board->parts[RTR_BOARD_VALUE];
    rtr_stepper *progress = &board->parts[RTR_BOARD_PROGRESS];
    /* With a progress value, the other is worked out on the submitting frame alone. */
    rtr_stepper *shown = progress->logic->group_count ? progress : value;
    bool ok = true;
    for (; ok && time < end; time++) {
        if (board->state == RTR_BOARD_WAITING) {
            if (holds[RTR_BOARD_START])
                break;
            board->state = RTR_BOARD_READY;
            continue;
        }
        bool starts = board->state == RTR_BOARD_READY;
        if (starts) {
            if (!holds[RTR_BOARD_START] || holds[RTR_BOARD_CANCEL])
                break;
            rtr_stepper_restart(value);
            rtr_stepper_restart(progress);
        }
        if (holds[RTR_BOARD_CANCEL]) {
            board->state = RTR_BOARD_WAITING;
            ok = add_event(board, window + time, RTR_BOARD_CANCELED, (rtr_number){0}, results);
        } else if (holds[RTR_BOARD_SUBMIT]) {
            board->state = RTR_BOARD_WAITING;
            ok = add_event(board, window + time, RTR_BOARD_SUBMITTED, rtr_stepper_value(value, time), results);
        } else if (starts) {
            board->state = RTR_BOARD_RUNNING;
            ok = add_event(board, window + time, RTR_BOARD_STARTED, rtr_stepper_value(shown, time), results);
        } else {
            track_value(shown, time, end);
            break;
        }
    }
    return ok;
}

bool rtr_board_run(rtr_board *board, uint32_t time, uint32_t end, rtr_results *results)
{
    uint32_t due[RTR_BOARD_VALUE] = {0};
    bool holds[RTR_BOARD_VALUE] = {0};
    for (uint32_t next = 0; time < end; time = next) {
        next = end;
        for (size_t part = 0; part < RTR_BOARD_VALUE; part++) {
            if (due[part] <= time) {
                holds[part] = rtr_stepper_trigger(&board->parts[part], time);
                due[part] = rtr_stepper_coast(&board->parts[part], time, end);
            }
            next = RTR_MIN(next, due[part]);
        }
        if (!follow(board, holds, time, next, results))
            return false;
    }
    return true;
}
