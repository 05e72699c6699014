#include "cheevos/run.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct rtr_run {
    rtr_trace *trace;
    rtr_evaluator *evaluator;
    const rtr_timeline *timeline;
    rtr_misses misses;
    rtr_condition_status *statuses;
    bool has_statuses;
    uint64_t inspected_frame;
};

static const char *const state_names[] = {"inactive", "waiting", "active",    "paused",
                                          "reset",    "primed",  "triggered", "disabled"};

const char *rtr_state_name(rtr_state state)
{
    return (size_t)state < RTR_COUNT(state_names) ? state_names[state] : "unknown";
}

bool rtr_state_named(const char *name, rtr_state *state)
{
    for (size_t i = 0; i < RTR_COUNT(state_names); i++) {
        if (strcmp(name, state_names[i]) == 0) {
            *state = (rtr_state)i;
            return true;
        }
    }
    return false;
}

static bool evaluate(rtr_run *run, const rtr_set *set, const rtr_achievement *achievement, const rtr_run_desc *desc,
                     rtr_error *error)
{
    run->statuses = calloc(achievement->trigger.conditions.count + 1, sizeof *run->statuses);
    if (!run->statuses)
        return rtr_fail_memory(error);
    rtr_evaluator_desc only = {.only = achievement, .assume_zero = desc->assume_zero};
    if (!rtr_evaluator_open(set, &only, &run->evaluator, error) ||
        !rtr_evaluator_run(run->evaluator, run->trace, desc->slice, error) ||
        !rtr_evaluator_list_misses(run->evaluator, &run->misses, error))
        return false;
    run->timeline = rtr_evaluator_results(run->evaluator)->achievements;
    return desc->allows_unknown || rtr_run_require_trigger(run, error);
}

bool rtr_run_open_with(const rtr_set *set, uint32_t id, rtr_trace *trace, const rtr_run_desc *desc, rtr_run **run,
                       rtr_error *error)
{
    *run = NULL;
    const rtr_achievement *achievement;
    if (!rtr_set_require(set, id, &achievement, error))
        return false;
    rtr_run *made = calloc(1, sizeof *made);
    if (!made)
        return rtr_fail_memory(error);
    made->trace = trace;
    if (!evaluate(made, set, achievement, desc, error)) {
        rtr_run_close(made);
        return false;
    }
    *run = made;
    return true;
}

bool rtr_run_open(const rtr_set *set, uint32_t id, rtr_trace *trace, const rtr_slice *slice, rtr_run **run,
                  rtr_error *error)
{
    return rtr_run_open_with(set, id, trace, &(rtr_run_desc){.slice = slice}, run, error);
}

void rtr_run_close(rtr_run *run)
{
    if (!run)
        return;
    rtr_evaluator_close(run->evaluator);
    free(run->misses.items);
    free(run->statuses);
    free(run);
}

const rtr_timeline *rtr_run_timeline(const rtr_run *run)
{
    return run->timeline;
}

const rtr_trace *rtr_run_trace(const rtr_run *run)
{
    return run->trace;
}

const rtr_disabled *rtr_run_disabled(const rtr_run *run)
{
    return rtr_results_find_disabled(rtr_evaluator_results(run->evaluator), &run->timeline->achievement->asset);
}

static rtr_slice frames_of(const rtr_run *run)
{
    return rtr_evaluator_results(run->evaluator)->frames;
}

static uint32_t id_of(const rtr_run *run)
{
    return run->timeline->achievement->asset.id;
}

bool rtr_run_require_trigger(const rtr_run *run, rtr_error *error)
{
    const rtr_timeline *timeline = run->timeline;
    if (!timeline->trigger_is_unknown)
        return true;
    return rtr_fail_unknown(error, run->trace, timeline->unknown_address,
                            "whether achievement %u triggers at frame %" PRIu64, id_of(run), timeline->triggered_frame);
}

bool rtr_run_triggered(const rtr_run *run, uint64_t *frame)
{
    if (frame && run->timeline->triggered)
        *frame = run->timeline->triggered_frame;
    return run->timeline->triggered;
}

uint32_t rtr_run_measured_target(const rtr_run *run)
{
    return run->timeline->achievement->trigger.measured_target;
}

static bool has_frame(const rtr_run *run, uint64_t frame, rtr_error *error)
{
    return rtr_results_have_frame(rtr_evaluator_results(run->evaluator), run->trace, frame, error);
}

static bool require_known(const rtr_run *run, uint64_t frame, int64_t value, const char *what, rtr_error *error)
{
    if (!has_frame(run, frame, error))
        return false;
    if (!rtr_is_unknown(value))
        return true;
    return rtr_fail_unknown(error, run->trace, rtr_unknown_address(value), "the %s of achievement %u at frame %" PRIu64,
                            what, id_of(run), frame);
}

bool rtr_run_state_at(const rtr_run *run, uint64_t frame, rtr_state *state, rtr_error *error)
{
    int64_t value = rtr_result_at(&run->timeline->reported, frame);
    *state = rtr_state_of(value);
    return require_known(run, frame, value, "state", error);
}

bool rtr_run_stored_state_at(const rtr_run *run, uint64_t frame, rtr_state *state, rtr_error *error)
{
    int64_t value = rtr_result_at(&run->timeline->stored, frame);
    *state = rtr_state_of(value);
    return require_known(run, frame, value, "state", error);
}

bool rtr_run_measured_at(const rtr_run *run, uint64_t frame, uint32_t *value, rtr_error *error)
{
    int64_t measured = rtr_result_at(&run->timeline->measured, frame);
    *value = rtr_is_unknown(measured) ? RTR_MEASURED_UNKNOWN : (uint32_t)measured;
    return require_known(run, frame, measured, "measured value", error);
}

rtr_answer rtr_run_is_ever(const rtr_run *run, rtr_state state, rtr_error *error)
{
    uint32_t address = 0;
    rtr_answer answer = rtr_timeline_is_ever(run->timeline, state, frames_of(run), &address);
    if (answer == RTR_ANSWER_UNKNOWN)
        rtr_fail_unknown(error, run->trace, address, "whether achievement %u is ever %s", id_of(run),
                         rtr_state_name(state));
    return answer;
}

bool rtr_run_require_state(const rtr_run *run, rtr_state state, rtr_error *error)
{
    const rtr_series *states = &run->timeline->reported;
    for (size_t i = 0; i < states->count; i++)
        if (rtr_is_unknown(states->values[i]) && rtr_may_be_state(states->values[i], state))
            return require_known(run, states->times[i], states->values[i], "state", error);
    return true;
}

bool rtr_run_frames_in_state(const rtr_run *run, rtr_state state, uint64_t from, rtr_slice *frames)
{
    const rtr_series *states = &run->timeline->reported;
    uint64_t last = frames_of(run).to;
    for (size_t i = rtr_series_find(states, from); from <= last && i < states->count; i++) {
        if (rtr_state_of(states->values[i]) != state)
            continue;
        size_t end = i + 1;
        while (end < states->count && rtr_state_of(states->values[end]) == state)
            end++;
        *frames = (rtr_slice){RTR_MAX(from, states->times[i]), end < states->count ? states->times[end] - 1 : last};
        return true;
    }
    return false;
}

bool rtr_run_was_ever(const rtr_run *run, rtr_state state)
{
    rtr_slice frames;
    return rtr_run_frames_in_state(run, state, 0, &frames);
}

size_t rtr_run_condition_count(const rtr_run *run)
{
    return run->timeline->achievement->trigger.conditions.count;
}

bool rtr_run_inspect(rtr_run *run, uint64_t frame, const rtr_condition_status **statuses, rtr_error *error)
{
    if (!run->has_statuses || run->inspected_frame != frame)
        run->has_statuses =
            has_frame(run, frame, error) && rtr_evaluator_inspect(run->evaluator, frame, run->statuses, error);
    run->inspected_frame = frame;
    *statuses = run->statuses;
    return run->has_statuses;
}

bool rtr_run_condition_at(rtr_run *run, uint64_t frame, size_t condition, bool *is_true, uint32_t *hits,
                          rtr_error *error)
{
    const rtr_condition_status *statuses;
    if (condition >= rtr_run_condition_count(run))
        return rtr_fail(error, RTR_ERROR_INVALID, "achievement %u has %zu conditions, so none has the index %zu",
                        id_of(run), rtr_run_condition_count(run), condition);
    if (!rtr_run_inspect(run, frame, &statuses, error))
        return false;
    const rtr_condition_status *status = &statuses[condition];
    if (is_true && status->unknown.truth)
        return require_known(run, frame, rtr_unknown_value(status->unknown.address, 0), "truth of a condition", error);
    if (hits && status->unknown.hits)
        return require_known(run, frame, rtr_unknown_value(status->unknown.hits_address, 0), "hit count", error);
    if (is_true)
        *is_true = status->is_true;
    if (hits)
        *hits = status->hits;
    return true;
}

bool rtr_run_unrecorded_at(const rtr_run *run, size_t index, uint32_t *address)
{
    if (index < run->misses.count)
        *address = run->misses.items[index].address;
    return index < run->misses.count;
}
