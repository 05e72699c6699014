#include "cheevos/unknown/estimator.h"

#include "cheevos/sightings.h"
#include "cheevos/unknown/assets.h"

#include <stdlib.h>
#include <string.h>

struct rtr_estimator {
    const rtr_lineup *lineup;
    rtr_estimate_window window;
    rtr_estimate_stepper *steppers; /* one for each of the lineup's */
    bool *is_taken;                 /* likewise */
    rtr_estimate_achievement *achievements;
    rtr_estimate_board *boards;
    rtr_buffer progress; /* at each save so far */
    size_t save_size;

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
    rtr_buffer_free(&estimator->progress);
    free(estimator);
}

static bool has_missed(const rtr_stepper *stepper)
{
    for (size_t i = 0; !rtr_stepper_is_disabled(stepper) && i < stepper->reads.count; i++)
        if (stepper->graph->states.items[stepper->reads.items[i]].missed)
            return true;
    return false;
}

static void need_nodes(rtr_estimate_window *window, const rtr_stepper *stepper)
{
    for (size_t i = 0; i < stepper->logic->conditions.count; i++) {
        window->nodes[stepper->formula.nodes[i].left].is_needed = true;
        window->nodes[stepper->formula.nodes[i].right].is_needed = true;
        window->nodes[stepper->formula.nodes[i].truth].is_needed = true;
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

/* To before the run's first frame. */
static void rewind_all(rtr_estimator *estimator)
{
    const rtr_lineup *lineup = estimator->lineup;
    for (size_t i = 0; i < lineup->stepper_count; i++)
        rtr_estimate_stepper_restart(&estimator->steppers[i]);
    for (size_t i = 0; i < lineup->achievement_count; i++)
        estimator->achievements[i] = (rtr_estimate_achievement){.stepper = &estimator->steppers[i]};
    for (size_t i = 0; i < lineup->board_count; i++)
        estimator->boards[i] = (rtr_estimate_board){.leaderboard = lineup->boards[i].leaderboard,
                                                    .parts = estimator->steppers + rtr_lineup_board_stepper(lineup, i)};
    estimator->progress.size = 0;
}

static void drop_taken_events(const rtr_estimator *estimator, rtr_results *results)
{
    const rtr_lineup *lineup = estimator->lineup;
    size_t kept = 0;
    for (size_t i = 0; i < results->events.count; i++) {
        size_t board = (size_t)(results->events.items[i].board - lineup->boards->leaderboard);
        if (!estimator->is_taken[rtr_lineup_board_stepper(lineup, board)])
            results->events.items[kept++] = results->events.items[i];
    }
    results->events.count = kept;
}

bool rtr_estimator_begin(rtr_estimator *estimator, rtr_results *results)
{
    const rtr_lineup *lineup = estimator->lineup;
    for (size_t id = 0; id < lineup->graph.nodes.count; id++)
        estimator->window.nodes[id].is_needed = false;
    for (size_t i = 0; i < lineup->achievement_count; i++)
        if (take(estimator, i, i + 1))
            rtr_timeline_clear(&results->achievements[i]);
    for (size_t i = 0; i < lineup->board_count; i++)
        take(estimator, rtr_lineup_board_stepper(lineup, i), rtr_lineup_board_stepper(lineup, i + 1));
    drop_taken_events(estimator, results);
    if (take(estimator, rtr_lineup_board_stepper(lineup, lineup->board_count), lineup->stepper_count))
        results->presence.count = results->texts.size = 0;
    rtr_estimate_window_need_inputs(&estimator->window);
    rewind_all(estimator);
    estimator->inspected = NULL;
    return memchr(estimator->is_taken, true, lineup->stepper_count);
}

static bool has_triggered(const rtr_estimate_stepper *stepper)
{
    return !stepper->standing.states;
}

static void restart_all(rtr_estimator *estimator, void (*restart)(rtr_estimate_stepper *))
{
    for (size_t i = 0; i < estimator->lineup->stepper_count; i++)
        if (estimator->is_taken[i] && !has_triggered(&estimator->steppers[i]))
            restart(&estimator->steppers[i]);
    for (size_t i = 0; i < estimator->lineup->board_count; i++)
        estimator->boards[i].attempt = (rtr_estimate_attempt){.states = RTR_OPTION(RTR_BOARD_WAITING)};
}

/* Saving appends to the progress, and loading goes over the same fields to read them back. */
typedef struct transfer {
    rtr_buffer *progress;
    bool loads;
    size_t position;
} transfer;

static void carry(transfer *way, void *field, size_t size, bool stays)
{
    if (!way->loads)
        rtr_buffer_put(way->progress, field, size);
    else if (!stays)
        memcpy(field, way->progress->data + way->position, size);
    way->position += size;
}

/* Gives the position after it. */
static size_t carry_progress(rtr_estimator *estimator, transfer way)
{
    const rtr_lineup *lineup = estimator->lineup;
    for (size_t id = 0; id < lineup->graph.nodes.count; id++) {
        rtr_estimate_node *node = &estimator->window.nodes[id];
        if (!node->is_needed || !rtr_node_has_history(&lineup->graph.nodes.items[id]))
            continue;
        carry(&way, &node->value, sizeof node->value, false);
        carry(&way, &node->prior, sizeof node->prior, false);
    }
    for (size_t i = 0; i < lineup->board_count; i++)
        carry(&way, &estimator->boards[i].attempt, sizeof(rtr_estimate_attempt), false);
    for (size_t i = 0; i < lineup->stepper_count; i++) {
        rtr_estimate_stepper *stepper = &estimator->steppers[i];
        bool stays = has_triggered(stepper);
        if (!estimator->is_taken[i])
            continue;
        carry(&way, &stepper->standing, sizeof stepper->standing, stays);
        for (size_t check = 0; check < stepper->plan->check_count; check++)
            carry(&way, &stepper->checks[check].hits, sizeof(rtr_estimate), stays);
    }
    return way.position;
}

size_t rtr_estimator_progress_size(const rtr_estimator *estimator)
{
    return estimator->progress.size;
}

static bool enter(rtr_estimator *estimator, const rtr_window *window, rtr_error *error)
{
    if (window->opening == RTR_OPENING_AFRESH) {
        rtr_estimate_window_forget(&estimator->window);
        restart_all(estimator, rtr_estimate_stepper_restart);
    }
    if (window->opening == RTR_OPENING_RESTORED)
        carry_progress(estimator, (transfer){&estimator->progress, true, window->restored * estimator->save_size});
    if (window->resets)
        restart_all(estimator, rtr_estimate_stepper_reset);
    if (!rtr_estimate_window_load(&estimator->window, window->frame, window->length, error))
        return false;
    for (size_t i = 0; i < estimator->lineup->stepper_count; i++) {
        estimator->steppers[i].steps = 0;
        if (estimator->is_taken[i])
            rtr_estimate_stepper_enter(&estimator->steppers[i]);
    }
    return true;
}

/* Over these times of the window. The results may be NULL. */
static bool run_entries(rtr_estimator *estimator, uint32_t time, uint32_t end, rtr_results *results, rtr_error *error)
{
    const rtr_lineup *lineup = estimator->lineup;
    bool ok = true;
    for (size_t i = 0; ok && i < lineup->achievement_count; i++) {
        rtr_timeline *timeline = results ? &results->achievements[i] : NULL;
        if (estimator->is_taken[i])
            ok = rtr_estimate_achievement_run(&estimator->achievements[i], time, end, timeline);
    }
    for (size_t i = 0; ok && i < lineup->board_count; i++)
        if (estimator->is_taken[rtr_lineup_board_stepper(lineup, i)])
            ok = rtr_estimate_board_run(&estimator->boards[i], time, end, results);
    size_t first = rtr_lineup_board_stepper(lineup, lineup->board_count);
    if (ok && lineup->presence && estimator->is_taken[first])
        ok = rtr_estimate_presence_run(lineup->presence, estimator->steppers + first, time, end, results);
    return ok || rtr_fail_memory(error);
}

static bool finish_window(rtr_estimator *estimator, const rtr_window *window, uint32_t time, rtr_results *results,
                          rtr_error *error)
{
    if (!run_entries(estimator, time, window->length, results, error))
        return false;
    if (window->saves)
        estimator->save_size = carry_progress(estimator, (transfer){.progress = &estimator->progress});
    return rtr_buffer_check(&estimator->progress, error);
}

bool rtr_estimator_run(rtr_estimator *estimator, const rtr_window *window, rtr_results *results, uint64_t *steps,
                       rtr_error *error)
{
    if (!enter(estimator, window, error) || !finish_window(estimator, window, 0, results, error))
        return false;
    for (size_t i = 0; i < estimator->lineup->stepper_count; i++)
        *steps += estimator->steppers[i].steps;
    return true;
}

void rtr_estimator_hits(const rtr_estimator *estimator, size_t achievement, int64_t *hits)
{
    const rtr_stepper *plan = &estimator->lineup->steppers[achievement];
    for (size_t i = 0; estimator->is_taken[achievement] && i < plan->check_count; i++) {
        rtr_estimate count = rtr_estimate_achievement_hits(&estimator->achievements[achievement], i);
        hits[plan->checks[i].condition] = rtr_is_known(count) ? count.low : rtr_unknown_value(count.address, 0);
    }
}

/* Runs up to, and not including, the frame. There are no checkpoints, so going back starts again. */
static bool seek(rtr_estimator *estimator, const rtr_window *windows, uint64_t frame, rtr_error *error)
{
    const rtr_window *window = estimator->inspected;
    uint32_t time = estimator->inspected_end;
    estimator->inspected = NULL;
    if (!window || frame < window->frame + time) {
        window = windows;
        time = 0;
        rewind_all(estimator);
        if (!enter(estimator, window, error))
            return false;
    }
    for (; frame >= window->frame + window->length; window++, time = 0)
        if (!finish_window(estimator, window, time, NULL, error) || !enter(estimator, window + 1, error))
            return false;
    estimator->inspected_end = (uint32_t)(frame - window->frame);
    if (!run_entries(estimator, time, estimator->inspected_end, NULL, error))
        return false;
    estimator->inspected = window;
    return true;
}

/* Whether it is not known on which frames the stepper has run, and if so, on which address that rests. */
static bool has_lost_count(const rtr_estimator *estimator, size_t stepper, uint32_t *address)
{
    const rtr_stepper *plan = &estimator->lineup->steppers[stepper];
    if (estimator->lineup->achievement_count) {
        *address = estimator->achievements->address;
        return estimator->achievements->lost_count;
    }
    *address = estimator->boards->attempt.address;
    return estimator->boards->attempt.lost_count && plan->formula.is_value && !plan->is_plain;
}

static void describe(const rtr_estimator *estimator, size_t index, uint32_t time, bool is_over,
                     rtr_condition_status *statuses)
{
    const rtr_estimate_stepper *stepper = &estimator->steppers[index];
    uint32_t address;
    rtr_estimate_stepper_describe(stepper, time, statuses);
    if (!has_lost_count(estimator, index, &address))
        return;
    for (size_t i = 0; i < stepper->plan->check_count; i++) {
        rtr_condition_status *status = &statuses[stepper->plan->checks[i].condition];
        status->hits = 0;
        status->unknown.hits = true;
        status->unknown.hits_address = address;
        status->verdict = is_over ? RTR_VERDICT_SKIPPED : RTR_VERDICT_UNKNOWN;
    }
}

bool rtr_estimator_inspect(rtr_estimator *estimator, const rtr_window *windows, uint64_t frame,
                           rtr_condition_status *statuses, rtr_error *error)
{
    size_t count = estimator->lineup->stepper_count;
    if (!seek(estimator, windows, frame, error))
        return false;
    bool is_over = has_triggered(estimator->steppers);
    uint32_t time = estimator->inspected_end++;
    for (size_t i = 0; i < count; i++)
        rtr_estimate_stepper_forget_frame(&estimator->steppers[i]);
    if (!run_entries(estimator, time, time + 1, NULL, error))
        return false;
    for (size_t i = 0; i < count; i++) {
        rtr_estimate_stepper *stepper = &estimator->steppers[i];
        if (rtr_stepper_is_lazy(stepper->plan))
            rtr_estimate_stepper_value(stepper, time);
        describe(estimator, i, time, is_over, statuses);
        statuses += stepper->plan->logic->conditions.count;
    }
    return true;
}

rtr_logic_result rtr_estimator_result(const rtr_estimator *estimator, size_t logic)
{
    const rtr_estimate_stepper *stepper = &estimator->steppers[logic];
    uint32_t address;
    if (has_lost_count(estimator, logic, &address))
        return (rtr_logic_result){.has_run = true, .is_unknown = true, .unknown_address = address};
    rtr_amount result = stepper->has_result ? stepper->result : (rtr_amount){0};
    return (rtr_logic_result){stepper->has_result, rtr_amount_number(result), !rtr_is_known(result.bits),
                              result.bits.address};
}

int64_t rtr_estimator_board_state(const rtr_estimator *estimator)
{
    rtr_estimate_attempt attempt = estimator->boards->attempt;
    if (rtr_is_one_option(attempt.states))
        return __builtin_ctz(attempt.states);
    return rtr_unknown_value(attempt.address, attempt.states);
}
