#include "cheevos/evaluator.h"

#include "cheevos/lineup.h"
#include "cheevos/unknown/estimator.h"
#include "trace/read/inspect.h"
#include "trace/read/restarts.h"

#include <inttypes.h>
#include <stdlib.h>

enum { LONGEST_WINDOW = 1 << 30, MOST_POINTS = 1 << 25 };

/* A frame after which a state was saved that the run loads. */
typedef struct save {
    uint64_t frame;
    size_t position; /* of its progress, once the run has passed it */
} save;

struct rtr_evaluator {
    rtr_lineup lineup;
    bool assumes_zero;
    rtr_ranges *reads;
    rtr_estimator *estimator; /* opened when first needed */

    /* Of the last run. */
    rtr_results results;
    rtr_restarts restarts;
    RTR_ARRAY(save) saves; /* by frame */
    size_t saves_passed;
    RTR_ARRAY(rtr_window) windows;
    rtr_buffer progress; /* of the saves and checkpoints */
    uint64_t idle_steps;
    bool has_estimates;

    /* Inspection takes up at the start of a window. */
    bool inspectable;
    const rtr_window *inspected; /* the one that the graph holds, or NULL */
    uint32_t inspected_end;      /* the first frame in it that is still to run */
};

static bool set_up(rtr_evaluator *evaluator, const rtr_set *set, const rtr_evaluator_desc *desc, rtr_error *error)
{
    const rtr_lineup *lineup = &evaluator->lineup;
    rtr_results *results = &evaluator->results;
    evaluator->inspectable = desc->only || desc->only_board || desc->only_presence;
    evaluator->assumes_zero = desc->assume_zero;
    evaluator->reads = desc->reads;
    if (!rtr_lineup_init(&evaluator->lineup, set, desc, error))
        return false;
    results->achievements = calloc(lineup->achievement_count + 1, sizeof(rtr_timeline));
    if (!results->achievements)
        return rtr_fail_memory(error);
    results->achievement_count = lineup->achievement_count;
    for (size_t i = 0; i < lineup->achievement_count; i++)
        results->achievements[i].achievement = &lineup->achievements[i];
    return true;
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
    rtr_estimator_close(evaluator->estimator);
    rtr_lineup_free(&evaluator->lineup);
    rtr_results_free(&evaluator->results);
    free(evaluator->restarts.items);
    free(evaluator->saves.items);
    free(evaluator->windows.items);
    rtr_buffer_free(&evaluator->progress);
    free(evaluator);
}

static bool run_window(rtr_evaluator *evaluator, rtr_window window, rtr_error *error)
{
    rtr_lineup *lineup = &evaluator->lineup;
    rtr_buffer *progress = &evaluator->progress;
    if (window.opening == RTR_OPENING_AFRESH)
        rtr_lineup_start_afresh(lineup);
    if (window.opening == RTR_OPENING_RESTORED)
        rtr_lineup_load(lineup, progress, evaluator->saves.items[window.restored].position);
    if (window.resets)
        rtr_lineup_reset_console(lineup);
    window.checkpoint = progress->size;
    if (evaluator->inspectable)
        rtr_lineup_save(lineup, progress);

    if (!rtr_graph_load(&lineup->graph, window.frame, window.length, error))
        return false;
    if (evaluator->reads && !rtr_graph_list_reads(&lineup->graph, evaluator->reads))
        return rtr_fail_memory(error);
    rtr_lineup_enter(lineup);
    if (!RTR_ARRAY_PUSH(evaluator->windows, window) || !rtr_lineup_run(lineup, 0, window.length, &evaluator->results))
        return rtr_fail_memory(error);
    if (window.saves) {
        evaluator->saves.items[evaluator->saves_passed++].position = progress->size;
        rtr_lineup_save(lineup, progress);
    }
    return rtr_buffer_check(progress, error);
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
    size_t progress = evaluator->progress.size;
    if (evaluator->has_estimates)
        progress += rtr_estimator_progress_size(evaluator->estimator);
    const char *excess = NULL;
    if (evaluator->idle_steps > RTR_MAX_IDLE_STEPS)
        excess = "the logic has changed too often while memory stood still";
    if (evaluator->lineup.graph.has_loops && evaluator->windows.count > RTR_MAX_LOOP_FRAMES)
        excess = "a {recall} that feeds its own Remember has been followed for too long";
    if (changes * 2 * sizeof(uint64_t) + results->texts.size + progress > RTR_MAX_RESULT_BYTES)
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
static uint64_t choose_length(const rtr_graph *graph, uint64_t frame, uint64_t gap)
{
    if (graph->has_loops)
        return 1;
    if (gap)
        return RTR_MIN(gap, RTR_MIN(2 * (uint64_t)graph->length, LONGEST_WINDOW));
    return RTR_MIN(RTR_SPAN_FRAMES - frame % RTR_SPAN_FRAMES, MOST_POINTS / (graph->nodes.count + 1) + 1);
}

/* From one load or reset up to the next. The window says how it begins. */
static bool run_stretch(rtr_evaluator *evaluator, rtr_trace *trace, rtr_window window, uint64_t end, rtr_error *error)
{
    const rtr_graph *graph = &evaluator->lineup.graph;
    for (uint64_t first = window.frame; window.frame < end;) {
        bool may_be_gap = window.frame != first && graph->is_still && !graph->has_loops;
        uint64_t gap = may_be_gap ? next_stored_frame(trace, window.frame) - window.frame : 0;
        uint64_t steps = gap ? count_steps(evaluator) : 0;
        uint64_t last = RTR_MIN(window.frame + choose_length(graph, window.frame, gap), end) - 1;
        if (evaluator->saves_passed < evaluator->saves.count) {
            uint64_t saved_frame = evaluator->saves.items[evaluator->saves_passed].frame;
            window.saves = saved_frame <= last;
            last = RTR_MIN(last, saved_frame);
        }
        window.length = (uint32_t)(last - window.frame + 1);
        if (!run_window(evaluator, window, error))
            return false;
        if (gap)
            count_idle_steps(evaluator, count_steps(evaluator) - steps);
        if (!check_growth(evaluator, trace, last, error))
            return false;
        window = (rtr_window){.frame = last + 1};
    }
    return true;
}

static int compare_saves(const void *a, const void *b)
{
    return RTR_COMPARE(((const save *)a)->frame, ((const save *)b)->frame);
}

/* A state from before the run's first frame is as good as unknown. */
static bool restores(const rtr_evaluator *evaluator, const rtr_restart *restart)
{
    return restart->knows_state && restart->saved_frame >= evaluator->results.frames.from;
}

static bool list_saves(rtr_evaluator *evaluator, rtr_error *error)
{
    evaluator->saves.count = evaluator->saves_passed = 0;
    for (const rtr_restart *each = evaluator->restarts.items; each != RTR_ARRAY_END(evaluator->restarts); each++)
        if (restores(evaluator, each) && !RTR_ARRAY_PUSH(evaluator->saves, (save){.frame = each->saved_frame}))
            return rtr_fail_memory(error);
    save *saves = evaluator->saves.items;
    if (!evaluator->saves.count)
        return true;
    qsort(saves, evaluator->saves.count, sizeof *saves, compare_saves);
    size_t kept = 1;
    for (size_t i = 1; i < evaluator->saves.count; i++)
        if (saves[i].frame != saves[kept - 1].frame)
            saves[kept++] = saves[i];
    evaluator->saves.count = kept;
    return true;
}

static rtr_window window_after(const rtr_evaluator *evaluator, const rtr_restart *restart)
{
    rtr_window window = {.frame = restart->frame, .resets = restart->resets};
    if (restores(evaluator, restart)) {
        const save *saves = evaluator->saves.items;
        const save *found = bsearch(&(save){.frame = restart->saved_frame}, saves, evaluator->saves.count,
                                    sizeof *saves, compare_saves);
        window.opening = RTR_OPENING_RESTORED;
        window.restored = (uint32_t)(found - saves);
    } else if (restart->loads) {
        window.opening = RTR_OPENING_AFRESH;
    }
    return window;
}

static bool run_first_pass(rtr_evaluator *evaluator, rtr_trace *trace, rtr_error *error)
{
    rtr_slice frames = evaluator->results.frames;
    evaluator->restarts.count = 0;
    if (frames.from < frames.to &&
        !rtr_trace_list_restarts(trace, frames.from + 1, frames.to, &evaluator->restarts, error))
        return false;
    if (!list_saves(evaluator, error))
        return false;
    rtr_window window = {.frame = frames.from, .opening = RTR_OPENING_AFRESH};
    for (const rtr_restart *each = evaluator->restarts.items; each != RTR_ARRAY_END(evaluator->restarts); each++) {
        if (!run_stretch(evaluator, trace, window, each->frame, error))
            return false;
        window = window_after(evaluator, each);
    }
    return run_stretch(evaluator, trace, window, frames.to + 1, error);
}

static bool run_estimator(rtr_evaluator *evaluator, rtr_trace *trace, rtr_error *error)
{
    if (!evaluator->estimator && !rtr_estimator_open(&evaluator->lineup, &evaluator->estimator, error))
        return false;
    evaluator->has_estimates = rtr_estimator_begin(evaluator->estimator, &evaluator->results);
    evaluator->idle_steps = 0;
    for (size_t i = 0; evaluator->has_estimates && i < evaluator->windows.count; i++) {
        const rtr_window *window = &evaluator->windows.items[i];
        uint64_t steps = 0;
        if (!rtr_estimator_run(evaluator->estimator, window, &evaluator->results, &steps, error))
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

static bool check_frames(const rtr_trace *trace, rtr_slice frames, rtr_error *error)
{
    if (!rtr_trace_has_frame(trace, frames.from, error) || !rtr_trace_has_frame(trace, frames.to, error))
        return false;
    if (frames.from > frames.to)
        return rtr_fail(error, RTR_ERROR_INVALID, "%s: the slice from frame %" PRIu64 " to %" PRIu64 " runs backwards",
                        rtr_trace_name(trace), frames.from, frames.to);
    if (frames.to - frames.from >= RTR_MAX_RUN_FRAMES)
        return rtr_fail(error, RTR_ERROR_LIMIT, "%s: a run has at most 2^40 frames; run a slice of the trace",
                        rtr_trace_name(trace));
    return true;
}

bool rtr_evaluator_run(rtr_evaluator *evaluator, rtr_trace *trace, const rtr_slice *slice, rtr_error *error)
{
    rtr_results *results = &evaluator->results;
    rtr_slice frames = slice ? *slice : (rtr_slice){rtr_trace_first_frame(trace), rtr_trace_last_frame(trace)};
    if (!check_frames(trace, frames, error))
        return false;
    rtr_results_clear(results, frames);
    evaluator->idle_steps = 0;
    evaluator->windows.count = evaluator->progress.size = 0;
    evaluator->has_estimates = false;
    evaluator->inspected = NULL;
    if (!rtr_lineup_start_trace(&evaluator->lineup, trace, results, error) || !run_first_pass(evaluator, trace, error))
        return false;
    if (evaluator->lineup.graph.has_missed && !evaluator->assumes_zero && !run_estimator(evaluator, trace, error))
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
    if (evaluator->has_estimates)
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
    const rtr_lineup *lineup = &evaluator->lineup;
    RTR_ARRAY(uint64_t) found = {0};
    bool ok = true;
    for (size_t i = 0; lineup->graph.has_missed && i < lineup->stepper_count; i++) {
        const rtr_stepper *stepper = &lineup->steppers[i];
        for (size_t read = 0; ok && !rtr_stepper_is_disabled(stepper) && read < stepper->reads.count; read++) {
            const rtr_node_state *state = &lineup->graph.states.items[stepper->reads.items[read]];
            ok = !state->missed || RTR_ARRAY_PUSH(found, (uint64_t)state->missed_at << 32 | i);
        }
    }
    if (found.count)
        qsort(found.items, found.count, sizeof(uint64_t), compare_misses);
    misses->count = 0;
    for (size_t i = 0; ok && i < found.count; i++) {
        rtr_miss miss = {(uint32_t)(found.items[i] >> 32), lineup->owners[(uint32_t)found.items[i]]};
        bool repeats = i && found.items[i] == found.items[i - 1];
        ok = repeats || RTR_ARRAY_PUSH(*misses, miss);
    }
    free(found.items);
    return ok || rtr_fail_memory(error);
}

/* Runs up to, and not including, the frame. */
static bool seek(rtr_evaluator *evaluator, uint64_t frame, rtr_error *error)
{
    rtr_lineup *lineup = &evaluator->lineup;
    const rtr_window *window = evaluator->windows.items;
    for (size_t count = evaluator->windows.count; count > 1; count -= count / 2)
        if (window[count / 2].frame <= frame)
            window += count / 2;
    uint32_t time = (uint32_t)(frame - window->frame);
    bool is_loaded = evaluator->inspected == window;
    evaluator->inspected = NULL;
    if (!is_loaded || time < evaluator->inspected_end) {
        rtr_lineup_rewind(lineup, &evaluator->progress, window->checkpoint);
        if (!is_loaded && !rtr_graph_load(&lineup->graph, window->frame, window->length, error))
            return false;
        rtr_lineup_enter(lineup);
        evaluator->inspected_end = 0;
    }
    if (!rtr_lineup_run(lineup, evaluator->inspected_end, time, NULL))
        return rtr_fail_memory(error);
    evaluator->inspected = window;
    evaluator->inspected_end = time;
    return true;
}

bool rtr_evaluator_inspect(rtr_evaluator *evaluator, uint64_t frame, rtr_condition_status *statuses, rtr_error *error)
{
    rtr_lineup *lineup = &evaluator->lineup;
    if (evaluator->has_estimates)
        return rtr_estimator_inspect(evaluator->estimator, evaluator->windows.items, frame, statuses, error);
    if (!seek(evaluator, frame, error))
        return false;
    uint32_t time = evaluator->inspected_end++;
    for (size_t i = 0; i < lineup->stepper_count; i++)
        rtr_stepper_forget_frame(&lineup->steppers[i]);
    if (!rtr_lineup_run(lineup, time, time + 1, NULL))
        return rtr_fail_memory(error);
    for (rtr_stepper *each = lineup->steppers; each < lineup->steppers + lineup->stepper_count; each++) {
        if (rtr_stepper_is_lazy(each) && !rtr_stepper_is_disabled(each))
            rtr_stepper_value(each, time);
        rtr_stepper_describe(each, time, statuses);
        statuses += each->logic->conditions.count;
    }
    return true;
}

rtr_logic_result rtr_evaluator_result(const rtr_evaluator *evaluator, size_t logic)
{
    if (evaluator->has_estimates)
        return rtr_estimator_result(evaluator->estimator, logic);
    const rtr_stepper *stepper = &evaluator->lineup.steppers[logic];
    return (rtr_logic_result){.has_run = stepper->has_result, .number = stepper->result};
}

int64_t rtr_evaluator_board_state(const rtr_evaluator *evaluator)
{
    if (evaluator->has_estimates)
        return rtr_estimator_board_state(evaluator->estimator);
    const rtr_board *board = evaluator->lineup.boards;
    return rtr_stepper_is_disabled(board->parts) ? RTR_BOARD_DISABLED : board->state;
}
