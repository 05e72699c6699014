#include "cheevos/evaluator.h"

#include "cheevos/board.h"
#include "cheevos/display.h"
#include "cheevos/sightings.h"
#include "cheevos/unknown/estimator.h"
#include "trace/base/reader.h"
#include "trace/model/names.h"
#include "trace/read/inspect.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_WINDOW = 1 << 30, MOST_POINTS = 1 << 25 };

struct rtr_evaluator {
    rtr_lineup lineup;
    const rtr_asset **owners; /* of each stepper */
    rtr_board *boards;
    bool assumes_zero;
    rtr_estimator *estimator; /* opened when first needed */

    /* Of the last run. */
    rtr_results results;
    RTR_ARRAY(rtr_window) windows;
    uint64_t idle_steps;

    /* Inspection takes up at the start of a window. */
    bool inspectable;
    rtr_buffer saved;
    const rtr_window *inspected; /* the one that the graph holds, or NULL */
    uint32_t inspected_end;      /* the first frame in it that is still to run */
};

static bool add_stepper(rtr_evaluator *evaluator, const rtr_asset *owner, const rtr_logic *logic, bool is_value,
                        rtr_error *error)
{
    rtr_lineup *lineup = &evaluator->lineup;
    evaluator->owners[lineup->stepper_count] = owner;
    return rtr_stepper_init(&lineup->steppers[lineup->stepper_count++], &lineup->graph, logic, is_value, error);
}

static bool add_steppers(rtr_evaluator *evaluator, const rtr_achievement *achievements, rtr_error *error)
{
    rtr_lineup *lineup = &evaluator->lineup;
    bool ok = true;
    for (size_t i = 0; ok && i < lineup->achievement_count; i++) {
        evaluator->results.achievements[i].achievement = &achievements[i];
        ok = add_stepper(evaluator, &achievements[i].asset, &achievements[i].trigger, false, error);
    }
    for (size_t i = 0; ok && i < lineup->board_count; i++) {
        const rtr_leaderboard *board = &lineup->boards[i];
        evaluator->boards[i] = (rtr_board){.leaderboard = board, .parts = lineup->steppers + lineup->stepper_count};
        for (size_t part = 0; ok && part < RTR_BOARD_PART_COUNT; part++)
            ok = add_stepper(evaluator, &board->asset, &board->parts[part], part >= RTR_BOARD_VALUE, error);
    }
    for (size_t i = 0; ok && lineup->presence && i < lineup->presence->displays.count; i++) {
        const rtr_display *display = &lineup->presence->displays.items[i];
        ok = add_stepper(evaluator, NULL, &display->condition, false, error);
        for (size_t part = 0; ok && part < display->parts.count; part++)
            ok = add_stepper(evaluator, NULL, &display->parts.items[part].value, true, error);
    }
    rtr_graph_seal(&lineup->graph);
    return ok;
}

static bool set_up(rtr_evaluator *evaluator, const rtr_set *set, const rtr_evaluator_desc *desc, rtr_error *error)
{
    rtr_lineup *lineup = &evaluator->lineup;
    evaluator->inspectable = desc->only;
    evaluator->assumes_zero = desc->assume_zero;
    if (desc->only || desc->achievements)
        lineup->achievement_count = desc->only ? 1 : set->achievements.count;
    lineup->boards = set->leaderboards.items;
    lineup->board_count = desc->leaderboards ? set->leaderboards.count : 0;
    lineup->presence = desc->presence && set->presence.displays.count ? &set->presence : NULL;
    size_t room = lineup->achievement_count + lineup->board_count * RTR_BOARD_PART_COUNT +
                  rtr_presence_stepper_count(&set->presence);
    lineup->steppers = calloc(room + 1, sizeof(rtr_stepper));
    evaluator->owners = calloc(room + 1, sizeof(rtr_asset *));
    evaluator->boards = calloc(lineup->board_count + 1, sizeof(rtr_board));
    evaluator->results.achievements = calloc(lineup->achievement_count + 1, sizeof(rtr_timeline));
    if (!lineup->steppers || !evaluator->owners || !evaluator->boards || !evaluator->results.achievements)
        return rtr_fail_memory(error);
    evaluator->results.achievement_count = lineup->achievement_count;
    bool ok = add_steppers(evaluator, desc->only ? desc->only : set->achievements.items, error);
    for (size_t i = 0; ok && desc->sightings && i < lineup->stepper_count; i++)
        ok = rtr_sightings_keep(&lineup->steppers[i], error);
    return ok;
}

bool rtr_evaluator_open(const rtr_set *set, const rtr_evaluator_desc *desc, rtr_evaluator **evaluator, rtr_error *error)
{
    *evaluator = calloc(1, sizeof **evaluator);
    if (!*evaluator)
        return rtr_fail_memory(error);
    if (set_up(*evaluator, set, desc, error))
        return true;
    rtr_evaluator_close(*evaluator);
    *evaluator = NULL;
    return false;
}

void rtr_evaluator_close(rtr_evaluator *evaluator)
{
    if (!evaluator)
        return;
    rtr_results *results = &evaluator->results;
    rtr_estimator_close(evaluator->estimator);
    for (size_t i = 0; i < evaluator->lineup.stepper_count; i++)
        rtr_stepper_free(&evaluator->lineup.steppers[i]);
    for (size_t i = 0; i < results->achievement_count; i++) {
        rtr_series_free(&results->achievements[i].stored);
        rtr_series_free(&results->achievements[i].reported);
        rtr_series_free(&results->achievements[i].measured);
    }
    free(results->achievements);
    free(results->events.items);
    rtr_series_free(&results->presence);
    rtr_buffer_free(&results->texts);
    rtr_graph_free(&evaluator->lineup.graph);
    free(evaluator->lineup.steppers);
    free(evaluator->owners);
    free(evaluator->boards);
    free(evaluator->windows.items);
    rtr_buffer_free(&evaluator->saved);
    free(evaluator);
}

static bool run_achievement(rtr_stepper *stepper, rtr_timeline *timeline, uint64_t window, uint64_t last_frame)
{
    uint32_t length = stepper->graph->length;
    rtr_stepper_enter(stepper);
    for (uint32_t time = 0; time < length;) {
        uint64_t frame = window + time;
        rtr_state reported = rtr_stepper_achievement(stepper, time);
        if (!rtr_series_add(&timeline->reported, frame, reported) ||
            !rtr_series_add(&timeline->stored, frame, stepper->standing.state) ||
            !rtr_series_add(&timeline->measured, frame, stepper->standing.measured.bits))
            return false;
        if (reported == RTR_STATE_TRIGGERED) {
            timeline->triggered = true;
            timeline->triggered_frame = frame;
            return frame == last_frame || rtr_series_add(&timeline->reported, frame + 1, RTR_STATE_INACTIVE);
        }
        time = stepper->measure_grows ? time + 1 : rtr_stepper_coast(stepper, time, length);
    }
    return true;
}

static bool save_checkpoint(rtr_evaluator *evaluator)
{
    const rtr_stepper *stepper = evaluator->lineup.steppers;
    const rtr_graph *graph = &evaluator->lineup.graph;
    rtr_buffer *saved = &evaluator->saved;
    rtr_buffer_put(saved, &stepper->standing, sizeof stepper->standing);
    for (size_t i = 0; i < graph->histories.count; i++)
        rtr_buffer_put(saved, &graph->histories.items[i], sizeof(rtr_history));
    for (size_t i = 0; i < stepper->check_count; i++)
        rtr_buffer_put_varint(saved, stepper->checks[i].hits);
    return !saved->failed;
}

static bool restore_checkpoint(rtr_evaluator *evaluator, rtr_trace *trace, const rtr_window *point, rtr_error *error)
{
    rtr_stepper *stepper = evaluator->lineup.steppers;
    rtr_graph *graph = &evaluator->lineup.graph;
    rtr_reader saved = rtr_reader_of(evaluator->saved.data + point->saved_at, evaluator->saved.size - point->saved_at);
    memcpy(&stepper->standing, rtr_read_bytes(&saved, sizeof stepper->standing), sizeof stepper->standing);
    for (size_t i = 0; i < graph->histories.count; i++)
        memcpy(&graph->histories.items[i], rtr_read_bytes(&saved, sizeof(rtr_history)), sizeof(rtr_history));
    for (size_t i = 0; i < stepper->check_count; i++)
        stepper->checks[i].hits = (uint32_t)rtr_read_varint(&saved);
    bool is_loaded = evaluator->inspected == point;
    evaluator->inspected = NULL;
    if (!is_loaded && !rtr_graph_load(graph, trace, point->frame, point->length, error))
        return false;
    evaluator->inspected = point;
    evaluator->inspected_end = 0;
    rtr_stepper_enter(stepper);
    return true;
}

static bool run_window(rtr_evaluator *evaluator, rtr_trace *trace, rtr_window entry, rtr_error *error)
{
    rtr_results *results = &evaluator->results;
    uint64_t window = entry.frame;
    entry.saved_at = evaluator->saved.size;
    if (!RTR_ARRAY_PUSH(evaluator->windows, entry) || (evaluator->inspectable && !save_checkpoint(evaluator)))
        return rtr_fail_memory(error);
    if (!rtr_graph_load(&evaluator->lineup.graph, trace, window, entry.length, error))
        return false;
    bool ok = true;
    for (size_t i = 0; ok && i < results->achievement_count; i++)
        ok = results->achievements[i].triggered ||
             run_achievement(&evaluator->lineup.steppers[i], &results->achievements[i], window, results->frames.to);
    for (size_t i = 0; ok && i < evaluator->lineup.board_count; i++)
        ok = rtr_board_run(&evaluator->boards[i], window, results);
    if (ok && evaluator->lineup.presence) {
        size_t first = evaluator->lineup.stepper_count - rtr_presence_stepper_count(evaluator->lineup.presence);
        ok = rtr_presence_run(evaluator->lineup.presence, evaluator->lineup.steppers + first, window, results);
    }
    return ok || rtr_fail_memory(error);
}

static bool start_afresh(rtr_evaluator *evaluator, uint64_t frame, rtr_error *error)
{
    rtr_results *results = &evaluator->results;
    rtr_graph_forget(&evaluator->lineup.graph);
    for (size_t i = 0; i < evaluator->lineup.stepper_count; i++)
        if (i >= results->achievement_count || !results->achievements[i].triggered)
            rtr_stepper_restart(&evaluator->lineup.steppers[i]);
    for (size_t i = 0; i < evaluator->lineup.board_count; i++)
        if (!rtr_board_interrupt(&evaluator->boards[i], frame, results))
            return rtr_fail_memory(error);
    return true;
}

/* The first frame from this one on that any chunk of memory reaches. */
static uint64_t next_stored_frame(const rtr_trace *trace, uint64_t frame)
{
    const rtr_header *header = rtr_trace_header(trace);
    uint64_t next = UINT64_MAX;
    for (rtr_column column = 0; column < header->columns.count; column++) {
        const rtr_column_info *info = &header->columns.items[column];
        for (uint32_t group = 0; info->kind == RTR_COLUMN_MEMORY && (uint64_t)group * info->group_size < info->size;
             group++) {
            size_t count;
            const rtr_chunk *chunks = rtr_trace_chunks(trace, column, group, &count);
            const rtr_chunk *at = rtr_trace_chunk_at(trace, column, group, frame);
            if (at && at->last >= frame)
                return frame;
            size_t following = at ? (size_t)(at - chunks) + 1 : 0;
            if (following < count)
                next = RTR_MIN(next, chunks[following].first);
        }
    }
    return next;
}

static uint64_t count_steps(const rtr_evaluator *evaluator)
{
    uint64_t steps = 0;
    for (size_t i = 0; i < evaluator->lineup.stepper_count; i++)
        steps += evaluator->lineup.steppers[i].steps;
    return steps;
}

static bool check_growth(const rtr_evaluator *evaluator, const rtr_trace *trace, uint64_t frame, rtr_error *error)
{
    const rtr_results *results = &evaluator->results;
    size_t changes = results->presence.count + results->events.count;
    for (const rtr_timeline *each = results->achievements; each < results->achievements + results->achievement_count;
         each++)
        changes += each->stored.count + each->reported.count + each->measured.count;
    const char *excess = NULL;
    if (evaluator->idle_steps > RTR_MAX_IDLE_STEPS)
        excess = "the logic has changed too often while memory stood still";
    if (changes * 2 * sizeof(uint64_t) + results->texts.size > RTR_MAX_RESULT_BYTES)
        excess = "the results pass 1 GiB";
    if (!excess)
        return true;
    return rtr_fail(error, RTR_ERROR_LIMIT, "%s: by frame %" PRIu64 " %s; run a slice of the trace",
                    rtr_trace_name(trace), frame, excess);
}

/* Every window costs each stepper a few steps, which are not held against it. */
static void count_idle_steps(rtr_evaluator *evaluator, uint64_t steps)
{
    evaluator->idle_steps += steps - RTR_MIN(steps, 4 * evaluator->lineup.stepper_count);
}

/* Windows follow the chunks, and are shorter for a very large graph, whose points would not fit. Across a gap without
 * chunks they double, so that the limits are looked at in time. */
static bool run_stretch(rtr_evaluator *evaluator, rtr_trace *trace, uint64_t from, uint64_t end, rtr_error *error)
{
    if (!start_afresh(evaluator, from, error))
        return false;
    uint64_t busy_length = MOST_POINTS / (evaluator->lineup.graph.nodes.count + 1) + 1;
    for (uint64_t window = from, length = 0; window < end; window += length) {
        uint64_t gap = length && evaluator->lineup.graph.is_still ? next_stored_frame(trace, window) - window : 0;
        uint64_t steps = gap ? count_steps(evaluator) : 0;
        length = gap ? RTR_MIN(gap, RTR_MIN(2 * length, LONGEST_WINDOW))
                     : RTR_MIN(RTR_SPAN_FRAMES - window % RTR_SPAN_FRAMES, busy_length);
        length = RTR_MIN(length, end - window);
        if (!run_window(evaluator, trace, (rtr_window){window, (uint32_t)length, .starts_afresh = window == from},
                        error))
            return false;
        if (gap)
            count_idle_steps(evaluator, count_steps(evaluator) - steps);
        if (!check_growth(evaluator, trace, window + length - 1, error))
            return false;
    }
    return true;
}

static bool run_between_loads(rtr_evaluator *evaluator, rtr_trace *trace, rtr_error *error)
{
    rtr_slice frames = evaluator->results.frames;
    rtr_column column;
    if (rtr_trace_find_column(trace, RTR_NAME_LOAD, &column) &&
        rtr_trace_column_kind(trace, column) == RTR_COLUMN_EVENT) {
        rtr_cursor *loads;
        if (!rtr_cursor_open(trace, column, &loads, error))
            return false;
        rtr_step step = rtr_cursor_seek(loads, frames.from, error);
        while (step != RTR_STEP_FAILED && (step = rtr_cursor_next(loads, error)) == RTR_STEP_MOVED &&
               rtr_cursor_time(loads) <= frames.to) {
            if (!run_stretch(evaluator, trace, frames.from, rtr_cursor_time(loads), error))
                step = RTR_STEP_FAILED;
            frames.from = rtr_cursor_time(loads);
        }
        rtr_cursor_close(loads);
        if (step == RTR_STEP_FAILED)
            return false;
    }
    return run_stretch(evaluator, trace, frames.from, frames.to + 1, error);
}

static bool has_estimates(const rtr_evaluator *evaluator)
{
    return evaluator->lineup.graph.has_missed && !evaluator->assumes_zero;
}

static bool run_estimator(rtr_evaluator *evaluator, rtr_trace *trace, rtr_error *error)
{
    if (!evaluator->estimator && !rtr_estimator_open(&evaluator->lineup, &evaluator->estimator, error))
        return false;
    rtr_estimator_begin(evaluator->estimator, &evaluator->results);
    evaluator->idle_steps = 0;
    for (const rtr_window *window = evaluator->windows.items; window != RTR_ARRAY_END(evaluator->windows); window++) {
        uint64_t steps = 0;
        if (!rtr_estimator_run(evaluator->estimator, trace, window, &evaluator->results, &steps, error))
            return false;
        if (window->length > RTR_SPAN_FRAMES)
            count_idle_steps(evaluator, steps);
        if (!check_growth(evaluator, trace, window->frame + window->length - 1, error))
            return false;
    }
    return true;
}

static int compare_events(const void *a, const void *b)
{
    const rtr_board_event *left = a;
    const rtr_board_event *right = b;
    if (left->frame != right->frame)
        return RTR_COMPARE(left->frame, right->frame);
    return RTR_COMPARE(left->board->asset.id, right->board->asset.id);
}

bool rtr_evaluator_run(rtr_evaluator *evaluator, rtr_trace *trace, const rtr_slice *slice, rtr_error *error)
{
    rtr_results *results = &evaluator->results;
    rtr_slice frames = slice ? *slice : (rtr_slice){rtr_trace_first_frame(trace), rtr_trace_last_frame(trace)};
    if (!rtr_trace_has_frame(trace, frames.from, error) || !rtr_trace_has_frame(trace, frames.to, error))
        return false;
    if (frames.from > frames.to)
        return rtr_fail(error, RTR_ERROR_INVALID, "%s: the slice from frame %" PRIu64 " to %" PRIu64 " runs backwards",
                        rtr_trace_name(trace), frames.from, frames.to);
    if (frames.to - frames.from >= RTR_MAX_RUN_FRAMES)
        return rtr_fail(error, RTR_ERROR_LIMIT, "%s: a run has at most 2^40 frames; run a slice of the trace",
                        rtr_trace_name(trace));
    evaluator->idle_steps = 0;
    results->frames = frames;
    results->events.count = results->presence.count = results->texts.size = 0;
    for (size_t i = 0; i < results->achievement_count; i++)
        rtr_timeline_clear(&results->achievements[i]);
    for (size_t i = 0; i < evaluator->lineup.board_count; i++)
        evaluator->boards[i].state = RTR_BOARD_WAITING;
    for (size_t i = 0; i < evaluator->lineup.stepper_count; i++)
        rtr_sightings_clear(&evaluator->lineup.steppers[i]);
    evaluator->windows.count = evaluator->saved.size = 0;
    evaluator->inspected = NULL;
    rtr_graph_start_trace(&evaluator->lineup.graph, trace);
    if (!run_between_loads(evaluator, trace, error))
        return false;
    if (has_estimates(evaluator) && !run_estimator(evaluator, trace, error))
        return false;
    if (results->events.count)
        qsort(results->events.items, results->events.count, sizeof(rtr_board_event), compare_events);
    return true;
}

const rtr_results *rtr_evaluator_results(const rtr_evaluator *evaluator)
{
    return &evaluator->results;
}

void rtr_evaluator_hits(const rtr_evaluator *evaluator, size_t timeline, int64_t *hits)
{
    const rtr_stepper *stepper = &evaluator->lineup.steppers[timeline];
    for (size_t i = 0; i < stepper->logic->conditions.count; i++)
        hits[i] = 0;
    for (size_t i = 0; i < stepper->check_count; i++)
        hits[stepper->checks[i].condition] = stepper->checks[i].hits;
    if (has_estimates(evaluator))
        rtr_estimator_hits(evaluator->estimator, timeline, hits);
}

const uint8_t *rtr_evaluator_sightings(const rtr_evaluator *evaluator, const rtr_logic *logic)
{
    for (size_t i = 0; i < evaluator->lineup.stepper_count; i++)
        if (evaluator->lineup.steppers[i].logic == logic)
            return evaluator->lineup.steppers[i].sightings;
    return NULL;
}

/* Until they are sorted, misses are an address above the index of a stepper. */
static int compare_misses(const void *a, const void *b)
{
    return RTR_COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

bool rtr_evaluator_list_misses(const rtr_evaluator *evaluator, rtr_misses *misses, rtr_error *error)
{
    RTR_ARRAY(uint64_t) found = {0};
    bool ok = true;
    for (size_t i = 0; evaluator->lineup.graph.has_missed && i < evaluator->lineup.stepper_count; i++) {
        const rtr_stepper *stepper = &evaluator->lineup.steppers[i];
        for (size_t read = 0; ok && read < stepper->reads.count; read++) {
            const rtr_node_state *state = &evaluator->lineup.graph.states.items[stepper->reads.items[read]];
            ok = !state->missed || RTR_ARRAY_PUSH(found, (uint64_t)state->missed_at << 32 | i);
        }
    }
    if (found.count)
        qsort(found.items, found.count, sizeof(uint64_t), compare_misses);
    misses->count = 0;
    for (size_t i = 0; ok && i < found.count; i++) {
        rtr_miss miss = {(uint32_t)(found.items[i] >> 32), evaluator->owners[(uint32_t)found.items[i]]};
        const rtr_miss *last = misses->count ? &misses->items[misses->count - 1] : NULL;
        /* A reader's steppers are neighbours. */
        ok = (last && last->address == miss.address && last->reader == miss.reader) || RTR_ARRAY_PUSH(*misses, miss);
    }
    free(found.items);
    return ok || rtr_fail_memory(error);
}

/* Runs the inspected window up to and including a frame, which is worked out in full. */
static void step_to(rtr_evaluator *evaluator, uint32_t target)
{
    rtr_stepper *stepper = evaluator->lineup.steppers;
    for (uint32_t time = evaluator->inspected_end; time < target && stepper->standing.state != RTR_STATE_TRIGGERED;)
        if (rtr_stepper_achievement(stepper, time) != RTR_STATE_TRIGGERED)
            time = rtr_stepper_coast(stepper, time, target);
    for (size_t i = 0; i < stepper->check_count; i++)
        stepper->checks[i].verdict = RTR_VERDICT_SKIPPED;
    if (stepper->standing.state != RTR_STATE_TRIGGERED)
        rtr_stepper_achievement(stepper, target);
    evaluator->inspected_end = target + 1;
}

bool rtr_evaluator_inspect(rtr_evaluator *evaluator, rtr_trace *trace, uint64_t frame, rtr_condition_status *statuses,
                           rtr_error *error)
{
    if (has_estimates(evaluator))
        return rtr_estimator_inspect(evaluator->estimator, trace, evaluator->windows.items, frame, statuses, error);
    const rtr_window *point = evaluator->windows.items;
    for (size_t count = evaluator->windows.count; count > 1; count -= count / 2)
        if (point[count / 2].frame <= frame)
            point += count / 2;
    uint32_t time = (uint32_t)(frame - point->frame);
    if ((evaluator->inspected != point || time < evaluator->inspected_end) &&
        !restore_checkpoint(evaluator, trace, point, error))
        return false;
    step_to(evaluator, time);

    const rtr_stepper *stepper = evaluator->lineup.steppers;
    for (size_t i = 0; i < stepper->logic->conditions.count; i++)
        statuses[i] = (rtr_condition_status){
            .left = rtr_graph_value_at(&evaluator->lineup.graph, stepper->nodes[i].left, time),
            .right = rtr_graph_value_at(&evaluator->lineup.graph, stepper->nodes[i].right, time),
            .is_true = !rtr_flag_computes(stepper->logic->conditions.items[i].flag) &&
                       rtr_graph_value_at(&evaluator->lineup.graph, stepper->nodes[i].truth, time).bits,
        };
    for (const rtr_check *check = stepper->checks; check < stepper->checks + stepper->check_count; check++) {
        statuses[check->condition].verdict = (rtr_verdict)check->verdict;
        statuses[check->condition].hits = check->hits;
    }
    return true;
}
