/* The route that says where two traces part. */
#include "tools/viewer/routes.h"
#include "trace/base/text.h"
#include "trace/compare/diff.h"

enum { LISTED_RANGES = 256 };

static bool read_shift(view_request *request, int64_t *shift)
{
    const char *text = view_argument(request, "shift");
    uint64_t size = 0;
    if (text && (!rtr_text_to_u64(text + (*text == '-'), &size) || size > RTR_MAX_TIME))
        return rtr_fail(&request->error, RTR_ERROR_INVALID, "'shift' takes a number of frames, not '%s'", text);
    *shift = text && *text == '-' ? -(int64_t)size : (int64_t)size;
    return true;
}

static json_t *diff_json(const rtr_trace *trace, const rtr_diff *diff)
{
    json_t *columns = json_array();
    json_t *ranges = json_array();
    for (size_t i = 0; i < diff->columns.count; i++) {
        const rtr_column_divergence *column = &diff->columns.items[i];
        json_array_append_new(columns, json_pack("{s:s, s:o, s:o, s:o}", "name",
                                                 rtr_trace_column_name(trace, column->where.column), "first_frame",
                                                 view_integer(column->where.first_frame), "a_text",
                                                 view_text(column->a_text), "b_text", view_text(column->b_text)));
    }
    for (size_t i = 0; i < diff->ranges.count; i++) {
        const rtr_divergence *range = &diff->ranges.items[i];
        json_array_append_new(ranges, json_pack("{s:o, s:o, s:o}", "address", view_integer(range->range.address),
                                                "size", view_integer(range->range.size), "first_frame",
                                                view_integer(range->first_frame)));
    }
    rtr_error unsure;
    bool has_verdict = rtr_diff_require_verdict(diff, &unsure);
    return json_pack("{s:o, s:o, s:b, s:o, s:o, s:o}", "cannot_tell",
                     has_verdict ? json_null() : view_text(unsure.message), "first_frame",
                     diff->differs ? view_integer(diff->first_frame) : json_null(), "comparable",
                     diff->from <= diff->to && diff->compared_columns, "columns", columns, "ranges", ranges,
                     "range_count", view_integer(diff->range_count));
}

bool view_get_diff(view_request *request)
{
    view_entry *a;
    view_entry *b;
    rtr_diff_desc desc = {.range_limit = LISTED_RANGES};
    if (!read_shift(request, &desc.shift) || !view_need_trace(request, "trace", &a) ||
        !view_need_trace(request, "other", &b))
        return false;
    rtr_diff diff;
    bool ok = rtr_diff_run(a->trace, b->trace, &desc, &diff, &request->error);
    if (ok)
        request->json = diff_json(a->trace, &diff);
    rtr_diff_free(&diff);
    return ok;
}
