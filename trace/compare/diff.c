#include "trace/compare/diff.h"

#include "trace/base/text.h"
#include "trace/compare/diff_walk.h"
#include "trace/model/names.h"

#include <stdlib.h>

static bool equal_chunks(const rtr_comparison *comparison, const rtr_walk *walk)
{
    const rtr_chunk *a = walk->chunks[0];
    const rtr_chunk *b = walk->chunks[1];
    if (!a || !b)
        return a == b;
    /* The groups in a sheet all have its hash. */
    if (rtr_chunk_is_in_sheet(a) && a->group != b->group)
        return false;
    return !walk->misaligned && a->hash == b->hash && a->size == b->size &&
           a->first + rtr_comparison_shift(comparison, 1) == b->first;
}

bool rtr_walk_next(const rtr_comparison *comparison, rtr_walk *walk)
{
    do {
        walk->first = walk->begun ? walk->last + 1 : comparison->diff->from;
        walk->last = comparison->diff->to;
        walk->begun = true;
        if (walk->first > walk->last)
            return false;
        for (int i = 0; i < 2; i++) {
            const rtr_trace *trace = comparison->traces[i];
            uint64_t shift = rtr_comparison_shift(comparison, i);
            const rtr_chunk *next =
                rtr_trace_chunk_after(trace, walk->columns[i], walk->groups[i], walk->first + shift);
            walk->chunks[i] = rtr_trace_chunk_at(trace, walk->columns[i], walk->groups[i], walk->first + shift);
            if (next)
                walk->last = RTR_MIN(walk->last, next->first - shift - 1);
        }
    } while (equal_chunks(comparison, walk));
    return true;
}

static bool is_branch(const rtr_trace *trace)
{
    return rtr_trace_property_is(trace, RTR_KEY_START, RTR_START_KEYFRAME);
}

/* A cut keeps the values of the run that it came from, which its savestate may not bring back. */
static bool is_inexact_cut(const rtr_trace *trace)
{
    if (!is_branch(trace) || !rtr_trace_property_is(trace, RTR_KEY_KIND, RTR_KIND_CUT))
        return false;
    for (size_t i = 0; i < trace->header.columns.count; i++) {
        const rtr_column_info *info = &trace->header.columns.items[i];
        if (!(info->flags & RTR_COLUMN_UNRESTORED) || info->kind != RTR_COLUMN_SIGNAL)
            continue;
        char key[sizeof RTR_KEY_EXACT_PREFIX + RTR_MAX_NAME];
        snprintf(key, sizeof key, RTR_KEY_EXACT_PREFIX "%s", info->name);
        const char *exact = rtr_trace_property(trace, key);
        uint64_t frame;
        if (!exact || !rtr_text_to_u64(exact, &frame) || frame > rtr_trace_first_frame(trace) + 1)
            return true;
    }
    return false;
}

static void note_frame(rtr_diff *diff, uint64_t frame)
{
    diff->first_frame = diff->differs ? RTR_MIN(diff->first_frame, frame) : frame;
    diff->differs = true;
}

/* Frames that one side has beyond the other. A shift leaves as many over as it is long, at each end. */
static bool note_leftover(rtr_comparison *comparison, int side, rtr_gap_kind kind, int64_t first, int64_t last)
{
    if (last - first < llabs(comparison->desc->shift))
        return true;
    uint64_t shift = rtr_comparison_shift(comparison, side);
    return rtr_diff_add_gap(
        comparison, (rtr_diff_gap){kind, rtr_gap_only_in(side), NULL, (uint64_t)first + shift, (uint64_t)last + shift});
}

static bool compare_spans(rtr_comparison *comparison)
{
    const rtr_diff_desc *desc = comparison->desc;
    rtr_diff *diff = comparison->diff;
    int64_t firsts[2];
    int64_t lasts[2];
    bool branches[2];
    for (int i = 0; i < 2; i++) {
        firsts[i] = (int64_t)(rtr_trace_first_frame(comparison->traces[i]) - rtr_comparison_shift(comparison, i));
        lasts[i] = (int64_t)(rtr_trace_last_frame(comparison->traces[i]) - rtr_comparison_shift(comparison, i));
        branches[i] = is_branch(comparison->traces[i]);
    }
    bool start_alike = branches[0] == branches[1] && (!branches[0] || firsts[0] == firsts[1]);
    if (!start_alike || is_inexact_cut(comparison->traces[0]) || is_inexact_cut(comparison->traces[1]))
        comparison->doubted_flags = RTR_COLUMN_UNRESTORED;
    for (int i = 0; desc->has_span && i < 2; i++) {
        firsts[i] = RTR_MAX(firsts[i], (int64_t)desc->from);
        lasts[i] = RTR_MIN(lasts[i], (int64_t)desc->to);
    }
    int later = firsts[1] > firsts[0];
    int longer = lasts[1] > lasts[0];
    bool overlap = firsts[later] <= lasts[!longer];
    diff->from = overlap ? (uint64_t)firsts[later] : 1;
    diff->to = overlap ? (uint64_t)lasts[!longer] : 0;
    bool starts_inside = firsts[0] != firsts[1] && branches[later];
    diff->starts_differ = !desc->shift && !starts_inside && (!overlap || firsts[0] != firsts[1]);
    diff->ends_differ = !desc->shift && overlap && lasts[0] != lasts[1];
    if (diff->starts_differ)
        note_frame(diff, (uint64_t)firsts[!later]);
    if (diff->ends_differ)
        note_frame(diff, diff->to + 1);
    if (overlap && !diff->starts_differ &&
        !note_leftover(comparison, !later, RTR_GAP_FIRST_FRAMES, firsts[!later], firsts[later] - 1))
        return false;
    return !overlap || diff->ends_differ ||
           note_leftover(comparison, longer, RTR_GAP_LAST_FRAMES, lasts[!longer] + 1, lasts[longer]);
}

static int compare_columns(const void *left, const void *right)
{
    const rtr_divergence *a = &((const rtr_column_divergence *)left)->where;
    const rtr_divergence *b = &((const rtr_column_divergence *)right)->where;
    int order = RTR_COMPARE(a->first_frame, b->first_frame);
    return order ? order : RTR_COMPARE(a->column, b->column);
}

static bool compare_runs(rtr_comparison *comparison)
{
    rtr_diff *diff = comparison->diff;
    if (!compare_spans(comparison))
        return false;
    if (diff->from > diff->to)
        return true;
    if (!rtr_diff_memory(comparison) || !rtr_diff_checks(comparison, 0) || !rtr_diff_checks(comparison, 1) ||
        !rtr_diff_columns(comparison) || !rtr_diff_bus(comparison))
        return false;
    if (diff->columns.count) {
        qsort(diff->columns.items, diff->columns.count, sizeof(rtr_column_divergence), compare_columns);
        note_frame(diff, diff->columns.items[0].where.first_frame);
    }
    if (diff->shots.count)
        note_frame(diff, diff->shots.items[0]);
    return true;
}

/* Traces with nothing in common do not differ either, even if their lengths do. */
static bool give_up(rtr_comparison *comparison)
{
    rtr_diff *diff = comparison->diff;
    diff->differs = diff->starts_differ = diff->ends_differ = false;
    diff->gaps.count = 0;
    return rtr_diff_add_gap(comparison, (rtr_diff_gap){RTR_GAP_EVERYTHING, .cause = RTR_GAP_NOTHING_SHARED});
}

static bool compare(rtr_comparison *comparison)
{
    rtr_diff *diff = comparison->diff;
    bool compared = diff->of_logs ? rtr_diff_logs(comparison) : compare_runs(comparison);
    if (!compared)
        return false;
    bool one_has_no_frames = diff->from > diff->to && diff->differs;
    if (!diff->compared_columns && !one_has_no_frames && !give_up(comparison))
        return false;
    bool wants_all = !comparison->desc->ignores_extra[0] || !comparison->desc->ignores_extra[1];
    if (diff->is_by_name && wants_all &&
        !rtr_diff_add_gap(comparison, (rtr_diff_gap){RTR_GAP_UNNAMED, .cause = RTR_GAP_MOVED}))
        return false;
    if (!rtr_diff_find_gaps(comparison))
        return false;
    return diff->differs || (rtr_diff_check_chunks(comparison, 0) && rtr_diff_check_chunks(comparison, 1));
}

static bool settle_shift(rtr_comparison *comparison, rtr_diff_desc *desc)
{
    rtr_diff *diff = comparison->diff;
    diff->shift = desc->shift;
    if (!desc->finds_shift)
        return true;
    bool found;
    bool ok = diff->of_logs ? rtr_diff_find_log_shift(comparison, &found, &diff->shift)
                            : rtr_diff_find_shift(comparison, &found, &diff->shift);
    if (!ok)
        return false;
    desc->shift = diff->shift;
    if (found)
        return true;
    return rtr_fail(comparison->error, RTR_ERROR_NOT_FOUND, "there is no shift to find: %s and %s have no %s in common",
                    rtr_trace_name(diff->traces[0]), rtr_trace_name(diff->traces[1]),
                    diff->of_logs ? "first instruction" : "change of memory");
}

bool rtr_diff_run(rtr_trace *a, rtr_trace *b, const rtr_diff_desc *desc, rtr_diff *diff, rtr_error *error)
{
    *diff = (rtr_diff){.traces = {a, b}, .of_logs = rtr_trace_has_cpulog(a) && rtr_trace_has_cpulog(b)};
    rtr_diff_desc resolved = *desc;
    rtr_comparison comparison = {{a, b}, &resolved, .diff = diff, .error = error};
    bool ok = rtr_diff_pair_variables(&comparison) && rtr_diff_resolve(&comparison, &resolved.only) &&
              rtr_diff_resolve(&comparison, &resolved.ignored) && settle_shift(&comparison, &resolved) &&
              compare(&comparison);
    free(comparison.variables.items);
    free(resolved.only.ranges.items);
    free(resolved.ignored.ranges.items);
    return ok;
}

void rtr_diff_free(rtr_diff *diff)
{
    free(diff->columns.items);
    free(diff->ranges.items);
    free(diff->shots.items);
    free(diff->log.before.items);
    free(diff->gaps.items);
    *diff = (rtr_diff){0};
}

bool rtr_trace_diff(rtr_trace *a, rtr_trace *b, bool *differs, uint64_t *first_frame, rtr_error *error)
{
    rtr_diff diff;
    bool ok = rtr_diff_run(a, b, &(rtr_diff_desc){0}, &diff, error) && rtr_diff_require_verdict(&diff, error);
    *differs = diff.differs;
    *first_frame = diff.first_frame;
    rtr_diff_free(&diff);
    return ok;
}
