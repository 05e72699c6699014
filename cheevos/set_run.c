/* A set's leaderboards and rich presence, for the installed interface. */
#include "cheevos/run.h"

#include <inttypes.h>
#include <stdlib.h>

struct rtr_set_run {
    const rtr_set *set;
    const rtr_trace *trace;
    rtr_evaluator *evaluator;
    rtr_buffer formatted;
};

bool rtr_set_run_open(const rtr_set *set, rtr_trace *trace, const rtr_slice *slice, rtr_set_run **run, rtr_error *error)
{
    rtr_set_run *made = *run = calloc(1, sizeof *made);
    if (!made)
        return rtr_fail_memory(error);
    made->set = set;
    made->trace = trace;
    rtr_evaluator_desc desc = {.leaderboards = true, .presence = true};
    if (rtr_evaluator_open(set, &desc, &made->evaluator, error) &&
        rtr_evaluator_run(made->evaluator, trace, slice, error))
        return true;
    rtr_set_run_close(made);
    *run = NULL;
    return false;
}

void rtr_set_run_close(rtr_set_run *run)
{
    if (!run)
        return;
    rtr_evaluator_close(run->evaluator);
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
