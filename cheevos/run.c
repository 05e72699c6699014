#include "cheevos/run.h"

#include "trace/read/inspect.h"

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

static const char *const state_names[] = {"inactive", "waiting", "active", "paused", "reset", "primed", "triggered"};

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

bool rtr_run_open(const rtr_set *set, uint32_t id, rtr_trace *trace, const rtr_slice *slice, rtr_run **run,
                  rtr_error *error)
{
    *run = NULL;
    const rtr_achievement *achievement = rtr_set_find(set, id);
    if (!achievement)
        return rtr_fail(error, RTR_ERROR_NOT_FOUND, "%s has no achievement %u", set->name, id);
    rtr_run *made = calloc(1, sizeof *made);
    if (!made)
        return rtr_fail_memory(error);
    made->trace = trace;
    made->statuses = calloc(achievement->trigger.conditions.count + 1, sizeof *made->statuses);
    if (!(made->statuses || rtr_fail_memory(error)) ||
        !rtr_evaluator_open(set, &(rtr_evaluator_desc){.only = achievement}, &made->evaluator, error) ||
        !rtr_evaluator_run(made->evaluator, trace, slice, error) ||
        !rtr_evaluator_list_misses(made->evaluator, &made->misses, error)) {
        rtr_run_close(made);
        return false;
    }
    made->timeline = rtr_evaluator_results(made->evaluator)->achievements;
    *run = made;
    return true;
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

static rtr_slice frames_of(const rtr_run *run)
{
    return rtr_evaluator_results(run->evaluator)->frames;
}

const rtr_misses *rtr_run_misses(const rtr_run *run)
{
    return &run->misses;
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
    rtr_slice frames = frames_of(run);
    return (frame >= frames.from && frame <= frames.to) ||
           rtr_fail(error, RTR_ERROR_INVALID,
                    "%s: frame %" PRIu64 " is outside the run, which has frames %" PRIu64 " to %" PRIu64,
                    rtr_trace_name(run->trace), frame, frames.from, frames.to);
}

static int64_t value_at(const rtr_series *series, uint64_t frame)
{
    return series->values[rtr_series_find(series, frame)];
}

bool rtr_run_state_at(const rtr_run *run, uint64_t frame, rtr_state *state, rtr_error *error)
{
    *state = (rtr_state)value_at(&run->timeline->reported, frame);
    return has_frame(run, frame, error);
}

bool rtr_run_stored_state_at(const rtr_run *run, uint64_t frame, rtr_state *state, rtr_error *error)
{
    *state = (rtr_state)value_at(&run->timeline->stored, frame);
    return has_frame(run, frame, error);
}

bool rtr_run_measured_at(const rtr_run *run, uint64_t frame, uint32_t *value, rtr_error *error)
{
    *value = (uint32_t)value_at(&run->timeline->measured, frame);
    return has_frame(run, frame, error);
}

bool rtr_run_frames_in_state(const rtr_run *run, rtr_state state, uint64_t from, rtr_slice *frames)
{
    const rtr_series *states = &run->timeline->reported;
    uint64_t last = frames_of(run).to;
    for (size_t i = rtr_series_find(states, from); from <= last && i < states->count; i++) {
        if (states->values[i] == state) {
            *frames =
                (rtr_slice){RTR_MAX(from, states->times[i]), i + 1 < states->count ? states->times[i + 1] - 1 : last};
            return true;
        }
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
        run->has_statuses = has_frame(run, frame, error) &&
                            rtr_evaluator_inspect(run->evaluator, run->trace, frame, run->statuses, error);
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
                        run->timeline->achievement->asset.id, rtr_run_condition_count(run), condition);
    if (!rtr_run_inspect(run, frame, &statuses, error))
        return false;
    *is_true = statuses[condition].is_true;
    *hits = statuses[condition].hits;
    return true;
}

bool rtr_run_unrecorded_at(const rtr_run *run, size_t index, uint32_t *address)
{
    if (index < run->misses.count)
        *address = run->misses.items[index].address;
    return index < run->misses.count;
}
