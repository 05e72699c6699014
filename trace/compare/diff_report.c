/* <retrace/diff.h>, over rtr_diff. */
#include "trace/compare/diff.h"
#include "trace/read/inspect.h"

#include <inttypes.h>
#include <retrace/diff.h>
#include <stdlib.h>
#include <string.h>

struct rtr_diff_report {
    rtr_diff diff;
    /* What the last call returned. */
    rtr_difference difference;
    rtr_not_compared not_compared;
    char what[RTR_GAP_TEXT];
    char why[RTR_GAP_TEXT];
};

static bool split(const char *list, rtr_words *words, rtr_error *error)
{
    while (list && *list) {
        size_t length = strcspn(list, ",");
        if (!rtr_words_add(words, strndup(list, length), error))
            return false;
        list += length + (list[length] == ',');
    }
    return true;
}

static bool describe(const rtr_trace *a, const rtr_diff_options *options, rtr_diff_desc *desc, rtr_error *error)
{
    *desc = (rtr_diff_desc){
        .shift = options->shift,
        .finds_shift = options->finds_shift,
        .written_only = options->written_only,
        .has_span = options->from || options->to,
        .to = RTR_MAX_TIME,
        .ignores_extra = {options->common, options->common},
        .range_limit = options->most_ranges ? options->most_ranges : SIZE_MAX,
        .log_rules = {.ignored_flags = options->ignored_flags, .cycle_offset = options->cycle_offset},
    };
    if (options->shift > (int64_t)RTR_MAX_TIME || options->shift < -(int64_t)RTR_MAX_TIME)
        return rtr_fail(error, RTR_ERROR_LIMIT, "a shift of %" PRId64 " is longer than any trace", options->shift);
    if (options->from && !rtr_trace_resolve(a, options->from, &desc->from, error))
        return false;
    if (options->to && !rtr_trace_resolve(a, options->to, &desc->to, error))
        return false;
    if (desc->from > desc->to)
        return rtr_fail(error, RTR_ERROR_INVALID, "frame %" PRIu64 " comes after frame %" PRIu64, desc->from, desc->to);
    return split(options->only, &desc->only.words, error) && split(options->ignore, &desc->ignored.words, error);
}

bool rtr_diff_open(rtr_trace *a, rtr_trace *b, const rtr_diff_options *options, rtr_diff_report **report,
                   rtr_error *error)
{
    static const rtr_diff_options everything;
    *report = calloc(1, sizeof **report);
    if (!*report)
        return rtr_fail_memory(error);
    rtr_diff_desc desc;
    bool ok = describe(a, options ? options : &everything, &desc, error) &&
              rtr_diff_run(a, b, &desc, &(*report)->diff, error);
    rtr_words_free(&desc.only.words);
    rtr_words_free(&desc.ignored.words);
    if (!ok) {
        rtr_diff_close(*report);
        *report = NULL;
    }
    return ok;
}

void rtr_diff_close(rtr_diff_report *report)
{
    if (report)
        rtr_diff_free(&report->diff);
    free(report);
}

rtr_diff_verdict rtr_diff_verdict_of(const rtr_diff_report *report)
{
    if (report->diff.differs)
        return RTR_DIFF_DIFFERENT;
    return report->diff.gaps.count ? RTR_DIFF_CANNOT_TELL : RTR_DIFF_SAME;
}

int64_t rtr_diff_shift_of(const rtr_diff_report *report)
{
    return report->diff.shift;
}

bool rtr_diff_first_frame(const rtr_diff_report *report, uint64_t *frame)
{
    *frame = report->diff.first_frame;
    return report->diff.differs;
}

bool rtr_diff_first_cycle(const rtr_diff_report *report, uint64_t *cycle)
{
    *cycle = report->diff.bus.ticks[0];
    return report->diff.bus.differs;
}

bool rtr_diff_shot_at(const rtr_diff_report *report, size_t index, uint64_t *frame)
{
    if (index >= report->diff.shots.count)
        return false;
    *frame = report->diff.shots.items[index];
    return true;
}

static rtr_difference *show(rtr_diff_report *report, const rtr_divergence *where)
{
    report->difference = (rtr_difference){
        .column = rtr_trace_column_name(report->diff.traces[0], where->column),
        .first_frame = where->first_frame,
        .last_frame = where->last_frame,
        .heals = where->last_frame < report->diff.to,
        .address = where->range.address,
        .size = where->range.size,
        .a = where->a,
        .b = where->b,
        .a_text = "",
        .b_text = "",
    };
    return &report->difference;
}

static const rtr_difference *show_field(rtr_diff_report *report, const rtr_field_divergence *where)
{
    report->difference = (rtr_difference){
        .column = where->column,
        .a = where->values[0],
        .b = where->values[1],
        .a_text = "",
        .b_text = "",
        .a_line = where->lines[0],
        .b_line = where->lines[1],
    };
    return &report->difference;
}

const rtr_difference *rtr_diff_column_at(rtr_diff_report *report, size_t index)
{
    const rtr_diff *diff = &report->diff;
    if (index < diff->log.differing_count)
        return show_field(report, &diff->log.differing[index]);
    if (index >= diff->columns.count)
        return NULL;
    const rtr_column_divergence *column = &diff->columns.items[index];
    rtr_difference *shown = show(report, &column->where);
    shown->a_text = column->a_text;
    shown->b_text = column->b_text;
    shown->by_check = column->by_check;
    return shown;
}

const rtr_difference *rtr_diff_range_at(rtr_diff_report *report, size_t index)
{
    return index < report->diff.ranges.count ? show(report, &report->diff.ranges.items[index]) : NULL;
}

const rtr_not_compared *rtr_diff_not_compared_at(rtr_diff_report *report, size_t index)
{
    if (index >= report->diff.gaps.count)
        return NULL;
    rtr_diff_name_gap(&report->diff.gaps.items[index], report->what);
    rtr_diff_explain_gap(&report->diff, &report->diff.gaps.items[index], report->why);
    report->not_compared = (rtr_not_compared){report->what, report->why};
    return &report->not_compared;
}
