#include "cheevos/unknown/estimator.h"

#include "cheevos/board.h"
#include "cheevos/sightings.h"
#include "cheevos/unknown/assets.h"

#include <stdlib.h>

struct rtr_estimator {
    const rtr_lineup *lineup;
    rtr_estimate_window window;
    rtr_estimate_stepper *steppers; /* one for each of the lineup's */
    bool *is_taken;                 /* likewise */
    rtr_estimate_achievement *achievements;
    rtr_estimate_board *boards;

    const rtr_window *inspected; /* the window that is loaded, or NULL */
    uint32_t inspected_end;      /* the first frame in it that is still to run */
};

bool rtr_estimator_open(const rtr_lineup *lineup, rtr_estimator **estimator, rtr_error *error)
{
    rtr_estimator *made = *estimator = calloc(1, sizeof *made);
    if (!made)
        return rtr_fail_memory(error);
    made->lineup = lineup;
    made->steppers = calloc(lineup->stepper_count + 1, sizeof *made->steppers);
    made->is_taken = calloc(lineup->stepper_count + 1, sizeof *made->is_taken);
    made->achievements = calloc(lineup->achievement_count + 1, sizeof *made->achievements);
    made->boards = calloc(lineup->board_count + 1, sizeof *made->boards);
    bool ok = made->steppers && made->is_taken && made->achievements && made->boards &&
              rtr_estimate_window_init(&made->window, &lineup->graph);
    for (size_t i = 0; ok && i < lineup->stepper_count; i++)
        ok = rtr_estimate_stepper_init(&made->steppers[i], &lineup->steppers[i], &made->window);
    if (ok)
        return true;
    rtr_estimator_close(made);
    *estimator = NULL;
    return rtr_fail_memory(error);
}

void rtr_estimator_close(rtr_estimator *estimator)
{
    if (!estimator)
        return;
    for (size_t i = 0; estimator->steppers && i < estimator->lineup->stepper_count; i++)
        rtr_estimate_stepper_free(&estimator->steppers[i]);
    rtr_estimate_window_free(&estimator->window);
    free(estimator->steppers);
    free(estimator->is_taken);
    free(estimator->achievements);
    free(estimator->boards);
    free(estimator);
}

/* Past the last leaderboard, it is the first stepper of presence. */
static size_t first_stepper_of_board(const rtr_estimator *estimator, size_t board)
{
    return estimator->lineup->achievement_count + board * RTR_BOARD_PART_COUNT;
}

static bool has_missed(const rtr_stepper *stepper)
{
    for (size_t i = 0; i < stepper->reads.count; i++)
        if (stepper->graph->states.items[stepper->reads.items[i]].missed)
            return true;
    return false;
}

static void need_nodes(rtr_estimate_window *window, const rtr_stepper *stepper)
{
    for (size_t i = 0; i < stepper->logic->conditions.count; i++) {
        window->nodes[stepper->nodes[i].left].is_needed = true;
        window->nodes[stepper->nodes[i].right].is_needed = true;
        window->nodes[stepper->nodes[i].truth].is_needed = true;
    }
}

/* The steppers of one achievement, leaderboard or script are taken together or not at all. */
static bool take(rtr_estimator *estimator, size_t first, size_t end)
{
    const rtr_stepper *steppers = estimator->lineup->steppers;
    bool missed = false;
    for (size_t i = first; i < end; i++)
        missed = missed || has_missed(&steppers[i]);
    for (size_t i = first; i < end; i++) {
        estimator->is_taken[i] = missed;
        if (missed) {
            need_nodes(&estimator->window, &steppers[i]);
            rtr_sightings_clear(&steppers[i]);
        }
    }
    return missed;
}

static void rewind_achievement(rtr_estimator *estimator, size_t index)
{
    estimator->achievements[index] = (rtr_estimate_achievement){.stepper = &estimator->steppers[index]};
    rtr_estimate_stepper_restart(&estimator->steppers[index]);
}

static void drop_taken_events(const rtr_estimator *estimator, rtr_results *results)
{
    size_t kept = 0;
    for (size_t i = 0; i < results->events.count; i++) {
        size_t board = (size_t)(results->events.items[i].board - estimator->lineup->boards);
        if (!estimator->is_taken[first_stepper_of_board(estimator, board)])
            results->events.items[kept++] = results->events.items[i];
    }
    results->events.count = kept;
}

void rtr_estimator_begin(rtr_estimator *estimator, rtr_results *results)
{
    const rtr_lineup *lineup = estimator->lineup;
    for (size_t id = 0; id < lineup->graph.nodes.count; id++)
        estimator->window.nodes[id].is_needed = false;
    for (size_t i = 0; i < lineup->achievement_count; i++) {
        if (take(estimator, i, i + 1))
            rtr_timeline_clear(&results->achievements[i]);
        rewind_achievement(estimator, i);
    }
    for (size_t i = 0; i < lineup->board_count; i++) {
        size_t first = first_stepper_of_board(estimator, i);
        take(estimator, first, first + RTR_BOARD_PART_COUNT);
        estimator->boards[i] = (rtr_estimate_board){&lineup->boards[i], estimator->steppers + first,
                                                    .states = RTR_OPTION(RTR_BOARD_WAITING)};
    }
    drop_taken_events(estimator, results);
    if (take(estimator, first_stepper_of_board(estimator, lineup->board_count), lineup->stepper_count))
        results->presence.count = results->texts.size = 0;
    rtr_estimate_window_need_inputs(&estimator->window);
    estimator->inspected = NULL;
}

static bool enter(rtr_estimator *estimator, rtr_trace *trace, const rtr_window *window, rtr_error *error)
{
    if (window->starts_afresh)
        rtr_estimate_window_forget(&estimator->window);
    if (!rtr_estimate_window_load(&estimator->window, trace, window->frame, window->length, error))
        return false;
    for (size_t i = 0; i < estimator->lineup->stepper_count; i++) {
        rtr_estimate_stepper *stepper = &estimator->steppers[i];
        if (!estimator->is_taken[i])
            continue;
        bool has_triggered = i < estimator->lineup->achievement_count && !stepper->standing.states;
        if (window->starts_afresh && !has_triggered)
            rtr_estimate_stepper_restart(stepper);
        rtr_estimate_stepper_enter(stepper);
        stepper->steps = 0;
    }
    return true;
}

static bool run_board(rtr_estimate_board *board, const rtr_window *window, rtr_results *results)
{
    if (window->starts_afresh && !rtr_estimate_board_interrupt(board, window->frame, results))
        return false;
    return rtr_estimate_board_run(board, results);
}

bool rtr_estimator_run(rtr_estimator *estimator, rtr_trace *trace, const rtr_window *window, rtr_results *results,
                       uint64_t *steps, rtr_error *error)
{
    const rtr_lineup *lineup = estimator->lineup;
    if (!enter(estimator, trace, window, error))
        return false;
    bool ok = true;
    for (size_t i = 0; ok && i < lineup->achievement_count; i++)
        if (estimator->is_taken[i])
            ok =
                rtr_estimate_achievement_run(&estimator->achievements[i], 0, window->length, &results->achievements[i]);
    for (size_t i = 0; ok && i < lineup->board_count; i++)
        if (estimator->is_taken[first_stepper_of_board(estimator, i)])
            ok = run_board(&estimator->boards[i], window, results);
    size_t first = first_stepper_of_board(estimator, lineup->board_count);
    if (ok && lineup->presence && estimator->is_taken[first])
        ok = rtr_estimate_presence_run(lineup->presence, estimator->steppers + first, results);
    for (size_t i = 0; i < lineup->stepper_count; i++)
        *steps += estimator->is_taken[i] ? estimator->steppers[i].steps : 0;
    return ok || rtr_fail_memory(error);
}

void rtr_estimator_hits(const rtr_estimator *estimator, size_t achievement, int64_t *hits)
{
    const rtr_stepper *plan = &estimator->lineup->steppers[achievement];
    for (size_t i = 0; estimator->is_taken[achievement] && i < plan->check_count; i++) {
        rtr_estimate count = rtr_estimate_achievement_hits(&estimator->achievements[achievement], i);
        hits[plan->checks[i].condition] = rtr_is_known(count) ? count.low : rtr_unknown_value(count.address, 0);
    }
}

/* Runs the achievement up to, and not including, the frame. There are no checkpoints, so going back starts again. */
static bool run_until(rtr_estimator *estimator, rtr_trace *trace, const rtr_window *windows, uint64_t frame,
                      rtr_error *error)
{
    const rtr_window *window = estimator->inspected;
    uint32_t time = estimator->inspected_end;
    estimator->inspected = NULL;
    if (!window || frame < window->frame + time) {
        window = windows;
        time = 0;
        rewind_achievement(estimator, 0);
        if (!enter(estimator, trace, window, error))
            return false;
    }
    while (frame >= window->frame + window->length) {
        rtr_estimate_achievement_run(estimator->achievements, time, window->length, NULL);
        time = 0;
        if (!enter(estimator, trace, ++window, error))
            return false;
    }
    estimator->inspected = window;
    estimator->inspected_end = (uint32_t)(frame - window->frame);
    return rtr_estimate_achievement_run(estimator->achievements, time, estimator->inspected_end, NULL);
}

static rtr_condition_status compare_at(const rtr_estimator *estimator, size_t condition, uint32_t time)
{
    const rtr_stepper *plan = estimator->lineup->steppers;
    rtr_amount left = rtr_estimate_at(&estimator->window, plan->nodes[condition].left, time);
    rtr_amount right = rtr_estimate_at(&estimator->window, plan->nodes[condition].right, time);
    rtr_estimate truth = rtr_estimate_at(&estimator->window, plan->nodes[condition].truth, time).bits;
    if (rtr_flag_computes(plan->logic->conditions.items[condition].flag))
        truth = rtr_exactly(0);
    return (rtr_condition_status){
        .left = rtr_amount_number(left),
        .right = rtr_amount_number(right),
        .is_true = truth.low,
        .unknown = {.left = !rtr_is_known(left.bits),
                    .right = !rtr_is_known(right.bits),
                    .truth = !rtr_is_known(truth),
                    .address = rtr_blame(left.bits, right.bits)},
    };
}

bool rtr_estimator_inspect(rtr_estimator *estimator, rtr_trace *trace, const rtr_window *windows, uint64_t frame,
                           rtr_condition_status *statuses, rtr_error *error)
{
    if (!run_until(estimator, trace, windows, frame, error))
        return false;
    rtr_estimate_achievement *achievement = estimator->achievements;
    const rtr_stepper *plan = achievement->stepper->plan;
    bool is_over = !achievement->stepper->standing.states;
    bool may_be_over = achievement->may_have_triggered;
    uint32_t time = estimator->inspected_end++;
    rtr_estimate_achievement_run(achievement, time, time + 1, NULL);

    for (size_t i = 0; i < plan->logic->conditions.count; i++)
        statuses[i] = compare_at(estimator, i, time);
    for (size_t i = 0; i < plan->check_count; i++) {
        rtr_condition_status *status = &statuses[plan->checks[i].condition];
        rtr_estimate hits = rtr_estimate_achievement_hits(achievement, i);
        status->hits = hits.low;
        status->unknown.hits = !rtr_is_known(hits);
        status->unknown.hits_address = hits.address;
        if (!is_over)
            status->verdict = may_be_over ? RTR_VERDICT_UNKNOWN : achievement->stepper->checks[i].verdict;
    }
    return true;
}
