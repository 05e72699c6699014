/* Comparing the signals and events of the same name. */
#include "trace/base/picture.h"
#include "trace/compare/diff_walk.h"
#include "trace/compare/running.h"
#include "trace/model/names.h"
#include "trace/read/lookahead.h"

#include <stdlib.h>
#include <string.h>

/* A signal or event column of each trace, being followed through one span. */
typedef struct column_pair {
    rtr_comparison *comparison;
    rtr_walk walk;
    rtr_lookahead sides[2];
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
    if (!pair->found.parted)
        pair->found.where = (rtr_divergence){.column = pair->walk.columns[0], .first_frame = first, .a = a, .b = b};
    pair->found.where.last_frame = last;
    pair->found.parted = true;
}

/* Check values of two widths are compared in the bits that both have. */
static int64_t common_bits(const column_pair *pair)
{
    unsigned flags = 0;
    for (int i = 0; i < 2; i++)
        flags |= pair->comparison->traces[i]->header.columns.items[pair->walk.columns[i]].flags;
    return flags & (RTR_COLUMN_NARROW | RTR_COLUMN_HASHED_ONLY) ? (int64_t)rtr_check_mask(flags) : -1;
}

static bool compare_signals(column_pair *pair)
{
    int64_t bits = common_bits(pair);
    for (uint64_t frame = pair->walk.first, next; frame <= pair->walk.last; frame = next) {
        for (int i = 0; i < 2; i++)
            if (!rtr_lookahead_reach(&pair->sides[i], frame + rtr_comparison_shift(pair->comparison, i),
                                     pair->comparison->error))
                return false;
        next = next_stop_of_either(pair);
        if ((pair->sides[0].value ^ pair->sides[1].value) & bits)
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
            if (first_to_differ && !pair->found.parted)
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
        bool in_both = next_stop(pair, 0) == next_stop(pair, 1);
        if (in_both && !same_event(pair) && !compare_pixels(pair, frame))
            return false;
        if (!in_both && rtr_words_have(&pair->comparison->desc->only.words, RTR_NAME_SCREENSHOT) &&
            !rtr_diff_add_column_gap(pair->comparison, RTR_NAME_SCREENSHOT, RTR_GAP_UNPAIRED))
            return false;
        for (int i = 0; i < 2; i++)
            if (!rtr_lookahead_reach(&pair->sides[i], frame + rtr_comparison_shift(pair->comparison, i),
                                     pair->comparison->error))
                return false;
    }
    return true;
}

static bool follow(column_pair *pair, bool (*compare)(column_pair *))
{
    rtr_comparison *comparison = pair->comparison;
    bool ok = true;
    while (ok && rtr_walk_next(comparison, &pair->walk)) {
        for (int i = 0; i < 2; i++)
            ok = ok && rtr_lookahead_open(&pair->sides[i], comparison->traces[i], pair->walk.columns[i],
                                          pair->walk.first + rtr_comparison_shift(comparison, i), comparison->error);
        ok = ok && compare(pair);
        for (int i = 0; i < 2; i++) {
            rtr_cursor_close(pair->sides[i].cursor);
            pair->sides[i] = (rtr_lookahead){0};
        }
    }
    return ok;
}

/* A check value has 16 bits, so it may be equal by chance on the frame where the runs first part. Running hashes
 * cover fixed spans of frames, which no longer line up after a shift. */
static bool compare_running_hashes(column_pair *pair)
{
    const rtr_comparison *comparison = pair->comparison;
    rtr_divergence *where = &pair->found.where;
    if (comparison->desc->shift)
        return true;
    const char *name = rtr_trace_column_name(comparison->traces[0], pair->walk.columns[0]);
    uint64_t to = pair->found.parted ? where->first_frame : comparison->diff->to;
    rtr_running_difference hidden;
    if (!rtr_running_compare(comparison->traces[0], comparison->traces[1], name, comparison->diff->from, to, &hidden,
                             comparison->error))
        return false;
    if (!hidden.differs || (pair->found.parted && hidden.last == to))
        return true;
    uint64_t last = pair->found.parted ? where->last_frame : hidden.last;
    *where = (rtr_divergence){.column = pair->walk.columns[0], .first_frame = hidden.first, .last_frame = last};
    pair->found.by_check = true;
    pair->found.parted = true;
    return true;
}

bool rtr_diff_pair(rtr_comparison *comparison, const rtr_column columns[2], rtr_column_divergence *found)
{
    column_pair pair = {.comparison = comparison, .walk = {.columns = {columns[0], columns[1]}}};
    bool is_signal = rtr_trace_column_kind(comparison->traces[0], columns[0]) == RTR_COLUMN_SIGNAL;
    bool ok = follow(&pair, is_signal ? compare_signals : compare_events) && compare_running_hashes(&pair);
    if (ok && comparison->desc->shift && !common_bits(&pair))
        ok = rtr_diff_add_column_gap(comparison, rtr_trace_column_name(comparison->traces[0], columns[0]),
                                     RTR_GAP_SHIFTED);
    comparison->diff->compared_columns++;
    *found = pair.found;
    return ok;
}

bool rtr_diff_find_counterpart(const rtr_trace *other, const rtr_column_info *info, rtr_column *column)
{
    return rtr_trace_find_column(other, info->name, column) &&
           other->header.columns.items[*column].kind == info->kind &&
           !other->header.columns.items[*column].clock == !info->clock;
}

bool rtr_diff_is_clock(const rtr_trace *trace, const char *name)
{
    const rtr_header *header = &trace->header;
    for (size_t i = 0; i < header->columns.count; i++)
        if (header->columns.items[i].clock && strcmp(header->columns.items[i].clock, name) == 0)
            return true;
    return false;
}

static bool compare_screenshots(column_pair *pair)
{
    rtr_comparison *comparison = pair->comparison;
    const rtr_trace *a = comparison->traces[0];
    rtr_column picture;
    if (rtr_diff_selection_names(&comparison->desc->ignored, RTR_NAME_PICTURE))
        return true;
    if (comparison->desc->compare_pictures && rtr_diff_selects(comparison->desc, RTR_NAME_PICTURE))
        return true;
    /* The picture's own column says whether such pictures differ. */
    if (rtr_trace_find_column(a, RTR_NAME_PICTURE, &picture) && rtr_diff_selects(comparison->desc, RTR_NAME_PICTURE) &&
        a->header.columns.items[picture].flags & comparison->doubted_flags)
        return true;
    comparison->diff->compared_columns += rtr_trace_column_bytes(a, pair->walk.columns[0]) != 0;
    return follow(pair, compare_shots);
}

static bool compare_pictures(rtr_comparison *comparison, rtr_column column)
{
    const rtr_diff_desc *desc = comparison->desc;
    rtr_diff *diff = comparison->diff;
    rtr_picture_finding *found = &diff->pictures;
    if (!desc->compare_pictures(desc->picture_user, diff, found, comparison->error))
        return false;
    found->is_compared = true;
    diff->compared_columns++;
    bool wants_edges = !desc->ignores_extra[0] || !desc->ignores_extra[1];
    if (found->is_cropped && wants_edges && !rtr_diff_add_column_gap(comparison, RTR_NAME_PICTURE, RTR_GAP_CROPPED))
        return false;
    if (!found->frame_count)
        return true;
    rtr_divergence where = {column, found->first_frame, found->last_frame, .a = found->colours[0],
                            .b = found->colours[1]};
    return RTR_ARRAY_PUSH(diff->columns, (rtr_column_divergence){where, .parted = true}) ||
           rtr_fail_memory(comparison->error);
}

static bool compare_column(rtr_comparison *comparison, const rtr_column columns[2])
{
    const rtr_column_info *info = &comparison->traces[0]->header.columns.items[columns[0]];
    unsigned flags = info->flags | comparison->traces[1]->header.columns.items[columns[1]].flags;
    bool doubted = flags & comparison->doubted_flags;
    column_pair pair = {.comparison = comparison, .walk = {.columns = {columns[0], columns[1]}}};
    if (info->kind == RTR_COLUMN_EVENT && strcmp(info->name, RTR_NAME_SCREENSHOT) == 0)
        return compare_screenshots(&pair);
    if (comparison->desc->compare_pictures && strcmp(info->name, RTR_NAME_PICTURE) == 0)
        return compare_pictures(comparison, columns[0]);
    /* Each run's bus counts cycles from its own start. Comparing the cycles themselves shows any that one run lacks. */
    if (flags & RTR_COLUMN_ASIDE || (doubted && strcmp(info->name, RTR_BUS_CLOCK) == 0))
        return true;
    if (!rtr_diff_pair(comparison, columns, &pair.found))
        return false;
    if (!pair.found.parted)
        return true;
    if (doubted)
        return rtr_diff_add_column_gap(comparison, info->name, RTR_GAP_UNRESTORED);
    if (rtr_diff_doubts_check(comparison, info->name))
        return rtr_diff_add_column_gap(comparison, info->name, RTR_GAP_CHECKED_WHOLE);
    return RTR_ARRAY_PUSH(comparison->diff->columns, pair.found) || rtr_fail_memory(comparison->error);
}

bool rtr_diff_columns(rtr_comparison *comparison)
{
    const rtr_header *header = &comparison->traces[0]->header;
    for (rtr_column a = 0; a < header->columns.count; a++) {
        const rtr_column_info *info = &header->columns.items[a];
        rtr_column columns[2] = {a};
        if (info->kind == RTR_COLUMN_MEMORY || info->clock || !rtr_diff_selects(comparison->desc, info->name) ||
            !rtr_diff_find_counterpart(comparison->traces[1], info, &columns[1]))
            continue;
        if (!compare_column(comparison, columns))
            return false;
    }
    return true;
}
