/* A set's leaderboards and rich presence, for the installed interface. */
#include "cheevos/inspection.h"

#include <inttypes.h>
#include <stdlib.h>

struct rtr_set_run {
    const rtr_set *set;
    rtr_trace *trace;
    bool assumes_zero;
    rtr_inspection *inspection; /* of the leaderboard that was last asked about */
    rtr_evaluator *evaluator;
    rtr_buffer formatted;
};

bool rtr_set_run_open_with(const rtr_set *set, rtr_trace *trace, const rtr_run_desc *desc, rtr_set_run **run,
                           rtr_error *error)
{
    rtr_set_run *made = *run = calloc(1, sizeof *made);
    if (!made)
        return rtr_fail_memory(error);
    made->set = set;
    made->trace = trace;
    made->assumes_zero = desc->assume_zero;
    rtr_evaluator_desc wanted = {.leaderboards = true, .presence = true, .assume_zero = desc->assume_zero};
    if (rtr_evaluator_open(set, &wanted, &made->evaluator, error) &&
        rtr_evaluator_run(made->evaluator, trace, desc->slice, error))
        return true;
    rtr_set_run_close(made);
    *run = NULL;
    return false;
}

bool rtr_set_run_open(const rtr_set *set, rtr_trace *trace, const rtr_slice *slice, rtr_set_run **run, rtr_error *error)
{
    return rtr_set_run_open_with(set, trace, &(rtr_run_desc){.slice = slice}, run, error);
}

void rtr_set_run_close(rtr_set_run *run)
{
    if (!run)
        return;
    rtr_evaluator_close(run->evaluator);
    rtr_inspection_close(run->inspection);
    rtr_buffer_free(&run->formatted);
    free(run);
}

size_t rtr_set_run_event_count(const rtr_set_run *run)
{
    return rtr_evaluator_results(run->evaluator)->events.count;
}

bool rtr_set_run_event_at(rtr_set_run *run, size_t index, rtr_leaderboard_event *event, rtr_error *error)
{
    const rtr_results *results = rtr_evaluator_results(run->evaluator);
    if (index >= results->events.count)
        return rtr_fail(error, RTR_ERROR_INVALID, "there are %zu leaderboard events, so none has the index %zu",
                        results->events.count, index);
    const rtr_board_event *found = &results->events.items[index];
    run->formatted.size = 0;
    rtr_board_event_put_value(found, &run->formatted);
    *event = (rtr_leaderboard_event){found->frame, found->board->asset.id, found->kind, found->value,
                                     (const char *)run->formatted.data};
    if (!found->value_is_unknown)
        return rtr_buffer_check(&run->formatted, error);
    return rtr_fail_unknown(error, run->trace, found->unknown_address, "%s leaderboard %u at frame %" PRIu64,
                            found->kind == RTR_BOARD_UNKNOWN ? "what happens to" : "the value of", event->id,
                            event->frame);
}

bool rtr_set_run_presence_at(const rtr_set_run *run, uint64_t frame, const char **text, rtr_error *error)
{
    const rtr_results *results = rtr_evaluator_results(run->evaluator);
    if (!results->presence.count)
        return rtr_fail(error, RTR_ERROR_NOT_FOUND, "%s has no rich presence script that can be run", run->set->name);
    if (!rtr_results_have_frame(results, run->trace, frame, error))
        return false;
    int64_t shown = rtr_result_at(&results->presence, frame);
    *text = rtr_presence_text(results, shown);
    if (rtr_is_unknown(shown))
        return rtr_fail_unknown(error, run->trace, rtr_unknown_address(shown), "the presence at frame %" PRIu64, frame);
    return true;
}

bool rtr_set_run_next_presence(const rtr_set_run *run, uint64_t frame, uint64_t *next)
{
    const rtr_series *texts = &rtr_evaluator_results(run->evaluator)->presence;
    size_t index = texts->count ? rtr_series_find(texts, frame) : 0;
    if (index < texts->count && texts->times[index] <= frame)
        index++;
    if (index < texts->count)
        *next = texts->times[index];
    return index < texts->count;
}

static bool inspect_board(rtr_set_run *run, uint32_t id, rtr_error *error)
{
    if (run->inspection && rtr_inspection_board(run->inspection)->asset.id == id)
        return true;
    rtr_inspection_close(run->inspection);
    run->inspection = NULL;
    rtr_run_desc desc = {.slice = &rtr_evaluator_results(run->evaluator)->frames, .assume_zero = run->assumes_zero};
    const rtr_set *set = run->set;
    const rtr_leaderboard *board = rtr_set_find_leaderboard(set, id);
    if (!board)
        return rtr_fail(error, RTR_ERROR_NOT_FOUND, "%s has no leaderboard %u", set->name, id);
    return rtr_inspection_open(set, board, run->trace, &desc, &run->inspection, error);
}

bool rtr_set_run_attempt_at(rtr_set_run *run, uint32_t id, uint64_t frame, rtr_board_state *state, int32_t *value,
                            rtr_error *error)
{
    const rtr_moment *moment;
    if (!inspect_board(run, id, error) || !rtr_inspection_at(run->inspection, frame, &moment, error))
        return false;
    if (rtr_is_unknown(moment->board_state))
        return rtr_fail_unknown(error, run->trace, rtr_unknown_address(moment->board_state),
                                "the state of leaderboard %u at frame %" PRIu64, id, frame);
    rtr_logic_result shown = {0};
    if (moment->board_state == RTR_BOARD_RUNNING)
        shown = rtr_moment_shown_value(moment)->result;
    if (value && shown.is_unknown)
        return rtr_fail_unknown(error, run->trace, shown.unknown_address,
                                "the value of leaderboard %u at frame %" PRIu64, id, frame);
    if (state)
        *state = (rtr_board_state)moment->board_state;
    if (value)
        *value = (int32_t)rtr_number_unsigned(shown.number);
    return true;
}
