#include "trace/compare/diff.h"

#include "trace/base/os/patterns.h"
#include "trace/base/picture.h"
#include "trace/compare/diff_walk.h"
#include "trace/model/names.h"
#include "trace/read/lookahead.h"

#include <stdlib.h>
#include <string.h>

bool rtr_diff_selection_meets(const rtr_diff_selection *selection, uint32_t address, uint32_t size)
{
    for (size_t i = 0; i < selection->range_count; i++)
        if (address - selection->ranges[i].address < selection->ranges[i].size ||
            selection->ranges[i].address - address < size)
            return true;
    return false;
}

bool rtr_diff_selection_names(const rtr_diff_selection *selection, const char *name)
{
    for (size_t i = 0; i < selection->name_count; i++)
        if (strcmp(selection->names[i], name) == 0 || rtr_matches(selection->names[i], name, 0))
            return true;
    return false;
}

bool rtr_diff_selects(const rtr_diff_desc *desc, const char *column_name)
{
    return ((!desc->only.name_count && !desc->only.range_count) ||
            rtr_diff_selection_names(&desc->only, column_name)) &&
           !rtr_diff_selection_names(&desc->ignored, column_name);
}

static bool equal_chunks(const rtr_comparison *comparison, const rtr_walk *walk)
{
    const rtr_chunk *a = walk->chunks[0];
    const rtr_chunk *b = walk->chunks[1];
    if (!a || !b)
        return a == b;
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

/* A signal or event column of each trace, being followed through one span. */
typedef struct column_pair {
    rtr_comparison *comparison;
    rtr_walk walk;
    rtr_lookahead sides[2];
    bool parted;
    rtr_column_divergence found;
} column_pair;

static uint64_t next_stop(const column_pair *pair, int side)
{
    return pair->sides[side].more
               ? rtr_lookahead_time(&pair->sides[side]) - rtr_comparison_shift(pair->comparison, side)
               : UINT64_MAX;
}

static uint64_t next_stop_of_either(const column_pair *pair)
{
    return RTR_MIN(next_stop(pair, 0), next_stop(pair, 1));
}

static void note_parting(column_pair *pair, uint64_t first, uint64_t last, int64_t a, int64_t b)
{
    if (!pair->parted)
        pair->found.where = (rtr_divergence){.column = pair->walk.columns[0], .first_frame = first, .a = a, .b = b};
    pair->found.where.last_frame = last;
    pair->parted = true;
}

static bool compare_signals(column_pair *pair)
{
    for (uint64_t frame = pair->walk.first, next; frame <= pair->walk.last; frame = next) {
        for (int i = 0; i < 2; i++)
            if (!rtr_lookahead_reach(&pair->sides[i], frame + rtr_comparison_shift(pair->comparison, i),
                                     pair->comparison->error))
                return false;
        next = next_stop_of_either(pair);
        if (pair->sides[0].value != pair->sides[1].value)
            note_parting(pair, frame, RTR_MIN(next - 1, pair->walk.last), pair->sides[0].value, pair->sides[1].value);
    }
    return true;
}

static bool same_event(const column_pair *pair)
{
    const rtr_cursor *a = pair->sides[0].cursor;
    const rtr_cursor *b = pair->sides[1].cursor;
    size_t size = (size_t)rtr_cursor_value(a);
    return size == (size_t)rtr_cursor_value(b) &&
           memcmp(rtr_cursor_event_body(a), rtr_cursor_event_body(b), rtr_event_body_size(size)) == 0;
}

static bool compare_frame_of_events(column_pair *pair, uint64_t frame)
{
    int64_t counts[2] = {0};
    bool differs = false;
    while (next_stop_of_either(pair) == frame) {
        bool has[2] = {next_stop(pair, 0) == frame, next_stop(pair, 1) == frame};
        bool first_to_differ = !differs && !(has[0] && has[1] && same_event(pair));
        differs |= first_to_differ;
        for (int i = 0; i < 2; i++) {
            const rtr_cursor *cursor = pair->sides[i].cursor;
            if (first_to_differ && !pair->parted)
                rtr_event_describe(has[i] ? rtr_cursor_event_body(cursor) : NULL,
                                   has[i] ? (size_t)rtr_cursor_value(cursor) : 0,
                                   i ? pair->found.b_text : pair->found.a_text, RTR_DIFF_TEXT);
            counts[i] += has[i];
            if (has[i] && !rtr_lookahead_pass(&pair->sides[i], pair->comparison->error))
                return false;
        }
    }
    if (differs)
        note_parting(pair, frame, frame, counts[0], counts[1]);
    return true;
}

static bool compare_events(column_pair *pair)
{
    while (next_stop_of_either(pair) <= pair->walk.last)
        if (!compare_frame_of_events(pair, next_stop_of_either(pair)))
            return false;
    return true;
}

static bool compare_pixels(column_pair *pair, uint64_t frame)
{
    rtr_comparison *comparison = pair->comparison;
    rtr_image images[2] = {{0}};
    bool ok = true;
    for (int i = 0; ok && i < 2; i++) {
        const void *png;
        size_t size;
        ok = rtr_cursor_event(pair->sides[i].cursor, &png, &size, comparison->error) &&
             (rtr_image_from_png(png, size, &images[i], comparison->error) ||
              rtr_fail_in(comparison->error, "%s: a screenshot", comparison->traces[i]->name));
    }
    if (ok && rtr_image_count_differences(&images[0], &images[1]))
        ok = RTR_ARRAY_PUSH(comparison->diff->shots, frame) || rtr_fail_memory(comparison->error);
    free(images[0].rgb);
    free(images[1].rgb);
    return ok;
}

/* Taking a screenshot changes nothing in a run, so only frames that have one on both sides count. */
static bool compare_shots(column_pair *pair)
{
    for (uint64_t frame; (frame = next_stop_of_either(pair)) <= pair->walk.last;) {
        if (next_stop(pair, 0) == next_stop(pair, 1) && !same_event(pair) && !compare_pixels(pair, frame))
            return false;
        for (int i = 0; i < 2; i++)
            if (!rtr_lookahead_reach(&pair->sides[i], frame + rtr_comparison_shift(pair->comparison, i),
                                     pair->comparison->error))
                return false;
    }
    return true;
}

static bool compare_column(rtr_comparison *comparison, rtr_column a, rtr_column b, bool (*compare)(column_pair *))
{
    column_pair pair = {.comparison = comparison, .walk = {.columns = {a, b}}};
    bool ok = true;
    while (ok && rtr_walk_next(comparison, &pair.walk)) {
        for (int i = 0; i < 2; i++)
            ok = ok && rtr_lookahead_open(&pair.sides[i], comparison->traces[i], pair.walk.columns[i],
                                          pair.walk.first + rtr_comparison_shift(comparison, i), comparison->error);
        ok = ok && compare(&pair);
        for (int i = 0; i < 2; i++) {
            rtr_cursor_close(pair.sides[i].cursor);
            pair.sides[i] = (rtr_lookahead){0};
        }
    }
    comparison->diff->compared_columns++;
    return ok && (!pair.parted || RTR_ARRAY_PUSH(comparison->diff->columns, pair.found) ||
                  rtr_fail_memory(comparison->error));
}

static bool find_counterpart(const rtr_trace *other, const rtr_column_info *info, rtr_column *column)
{
    return rtr_trace_find_column(other, info->name, column) &&
           other->header.columns.items[*column].kind == info->kind &&
           !other->header.columns.items[*column].clock == !info->clock;
}

static bool pictures_count(const rtr_comparison *comparison)
{
    rtr_column picture;
    const rtr_trace *a = comparison->traces[0];
    return !rtr_diff_selection_names(&comparison->desc->ignored, RTR_NAME_PICTURE) &&
           !(rtr_trace_find_column(a, RTR_NAME_PICTURE, &picture) &&
             a->header.columns.items[picture].flags & comparison->ignored_flags);
}

static bool compare_named_columns(rtr_comparison *comparison)
{
    const rtr_header *header = &comparison->traces[0]->header;
    for (rtr_column a = 0; a < header->columns.count; a++) {
        const rtr_column_info *info = &header->columns.items[a];
        rtr_column b;
        if (info->kind == RTR_COLUMN_MEMORY || info->clock || !rtr_diff_selects(comparison->desc, info->name) ||
            !find_counterpart(comparison->traces[1], info, &b))
            continue;
        bool shots = info->kind == RTR_COLUMN_EVENT && strcmp(info->name, RTR_NAME_SCREENSHOT) == 0;
        unsigned flags = info->flags | comparison->traces[1]->header.columns.items[b].flags;
        if (shots ? !pictures_count(comparison) : flags & comparison->ignored_flags)
            continue;
        if (!compare_column(comparison, a, b,
                            shots                             ? compare_shots
                            : info->kind == RTR_COLUMN_SIGNAL ? compare_signals
                                                              : compare_events))
            return false;
    }
    return true;
}

static bool list_one_sided(rtr_comparison *comparison, int side)
{
    const rtr_header *header = &comparison->traces[side]->header;
    const rtr_trace *other = comparison->traces[!side];
    for (rtr_column column = 0; column < header->columns.count; column++) {
        const rtr_column_info *info = &header->columns.items[column];
        bool shared = info->kind == RTR_COLUMN_MEMORY || find_counterpart(other, info, &(rtr_column){0});
        for (size_t i = 0; shared && i < info->ranges.count; i++)
            shared = rtr_trace_covers(other, info->ranges.items[i].address, info->ranges.items[i].size);
        if (!shared && !(info->flags & RTR_COLUMN_ASIDE) && rtr_diff_selects(comparison->desc, info->name) &&
            !(side ? RTR_ARRAY_PUSH(comparison->diff->only_in_b, column)
                   : RTR_ARRAY_PUSH(comparison->diff->only_in_a, column)))
            return rtr_fail_memory(comparison->error);
    }
    return true;
}

static bool is_branch(const rtr_trace *trace)
{
    return rtr_trace_property_is(trace, RTR_KEY_START, RTR_START_KEYFRAME);
}

static void note_frame(rtr_diff *diff, uint64_t frame)
{
    diff->first_frame = diff->differs ? RTR_MIN(diff->first_frame, frame) : frame;
    diff->differs = true;
}

/* A shift is expected to leave frames over at both ends. */
static void compare_spans(rtr_comparison *comparison)
{
    const rtr_diff_desc *desc = comparison->desc;
    rtr_diff *diff = comparison->diff;
    int64_t firsts[2];
    int64_t lasts[2];
    for (int i = 0; i < 2; i++) {
        firsts[i] = (int64_t)(rtr_trace_first_frame(comparison->traces[i]) - rtr_comparison_shift(comparison, i));
        lasts[i] = (int64_t)(rtr_trace_last_frame(comparison->traces[i]) - rtr_comparison_shift(comparison, i));
    }
    if (firsts[0] != firsts[1] || is_branch(comparison->traces[0]) != is_branch(comparison->traces[1]))
        comparison->ignored_flags |=
            is_branch(comparison->traces[0]) || is_branch(comparison->traces[1]) ? RTR_COLUMN_UNRESTORED : 0;
    for (int i = 0; desc->has_span && i < 2; i++) {
        firsts[i] = RTR_MAX(firsts[i], (int64_t)desc->from);
        lasts[i] = RTR_MIN(lasts[i], (int64_t)desc->to);
    }
    bool overlap = RTR_MAX(firsts[0], firsts[1]) <= RTR_MIN(lasts[0], lasts[1]);
    diff->from = overlap ? (uint64_t)RTR_MAX(firsts[0], firsts[1]) : 1;
    diff->to = overlap ? (uint64_t)RTR_MIN(lasts[0], lasts[1]) : 0;
    diff->starts_differ =
        !overlap || (!desc->shift && firsts[0] != firsts[1] && !is_branch(comparison->traces[firsts[1] > firsts[0]]));
    diff->ends_differ = overlap && !desc->shift && lasts[0] != lasts[1];
    if (diff->starts_differ)
        note_frame(diff, (uint64_t)(desc->shift ? firsts[0] : RTR_MIN(firsts[0], firsts[1])));
    if (diff->ends_differ)
        note_frame(diff, diff->to + 1);
}

static int compare_columns(const void *left, const void *right)
{
    const rtr_divergence *a = &((const rtr_column_divergence *)left)->where;
    const rtr_divergence *b = &((const rtr_column_divergence *)right)->where;
    int order = RTR_COMPARE(a->first_frame, b->first_frame);
    return order ? order : RTR_COMPARE(a->column, b->column);
}

bool rtr_diff_run(rtr_trace *a, rtr_trace *b, const rtr_diff_desc *desc, rtr_diff *diff, rtr_error *error)
{
    *diff = (rtr_diff){0};
    rtr_comparison comparison = {{a, b}, desc, RTR_COLUMN_ASIDE, diff, error};
    if (rtr_trace_has_cpulog(a) && rtr_trace_has_cpulog(b))
        return rtr_diff_logs(&comparison);
    compare_spans(&comparison);
    if (!rtr_diff_memory(&comparison) || !compare_named_columns(&comparison) || !rtr_diff_bus(&comparison) ||
        !list_one_sided(&comparison, 0) || !list_one_sided(&comparison, 1))
        return false;
    if (diff->columns.count) {
        qsort(diff->columns.items, diff->columns.count, sizeof(rtr_column_divergence), compare_columns);
        note_frame(diff, diff->columns.items[0].where.first_frame);
    }
    if (diff->shots.count)
        note_frame(diff, diff->shots.items[0]);
    return true;
}

void rtr_diff_free(rtr_diff *diff)
{
    free(diff->columns.items);
    free(diff->ranges.items);
    free(diff->shots.items);
    free(diff->log.before.items);
    free(diff->only_in_a.items);
    free(diff->only_in_b.items);
    *diff = (rtr_diff){0};
}

bool rtr_trace_diff(rtr_trace *a, rtr_trace *b, bool *differs, uint64_t *first_frame, rtr_error *error)
{
    rtr_diff diff;
    bool ok = rtr_diff_run(a, b, &(rtr_diff_desc){0}, &diff, error) &&
              (diff.compared_columns ||
               rtr_fail(error, RTR_ERROR_INVALID, "%s and %s have no column or address in common", a->name, b->name));
    *differs = diff.differs;
    *first_frame = diff.first_frame;
    rtr_diff_free(&diff);
    return ok;
}
