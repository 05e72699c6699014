/* The routes that say where two traces part, as `diff` does. */
#include "replay/comparison/remedies.h"
#include "replay/comparison/wording.h"
#include "replay/debug/report/parting.h"
#include "replay/debug/source.h"
#include "replay/pictures.h"
#include "tools/viewer/jobs.h"
#include "tools/viewer/panels/listing.h"
#include "tools/viewer/routes.h"
#include "trace/base/text.h"

#include <stdlib.h>
#include <string.h>

enum { LISTED_RANGES = 200, INSTRUCTIONS_BEFORE = 8 };

typedef struct comparison {
    rtr_diff_desc desc;
    rtr_pictures_desc pictures;
    rtr_words lists; /* that the selections borrow from */
    uint64_t skipped_ranges;
    rtr_diff_findings found;
} comparison;

static bool take_offset(view_request *request, const char *key, bool *is_found, int64_t *offset)
{
    const char *text = view_argument(request, key);
    *is_found = text && strcmp(text, "auto") == 0;
    if (!text || *is_found)
        return true;
    uint64_t size;
    if (!rtr_text_to_u64(text + (*text == '-' || *text == '+'), &size) || size > RTR_MAX_TIME)
        return rtr_fail(&request->error, RTR_ERROR_INVALID, "'%s' takes a number or auto, not '%s'", key, text);
    *offset = *text == '-' ? -(int64_t)size : (int64_t)size;
    return true;
}

static bool take_selection(view_request *request, const char *key, rtr_words *lists, rtr_diff_selection *selection)
{
    const char *text = view_argument(request, key);
    return !text || (rtr_words_add(lists, strdup(text), &request->error) &&
                     rtr_diff_selection_add(selection, lists->items[lists->count - 1], &request->error));
}

static bool take_flag_mask(view_request *request, rtr_cpulog_rules *rules)
{
    const char *text = view_argument(request, "p-mask");
    char number[sizeof "$fff"];
    uint64_t mask = UINT8_MAX;
    if (text)
        snprintf(number, sizeof number, "$%s", text + (*text == '$'));
    if (text && (!rtr_text_to_u64(number, &mask) || mask > UINT8_MAX))
        return rtr_fail(&request->error, RTR_ERROR_INVALID, "'p-mask' takes a hexadecimal byte, not '%s'", text);
    rules->ignored_flags = (uint8_t)~mask;
    return true;
}

static bool describe(view_task *task, comparison *work)
{
    view_request *request = &task->request;
    rtr_diff_desc *desc = &work->desc;
    rtr_cpulog_rules *rules = &desc->log_rules;
    rules->context = INSTRUCTIONS_BEFORE;
    desc->follows_names = !view_argument(request, "by-address");
    desc->written_only = view_argument(request, "written");
    desc->ignores_extra[0] = desc->ignores_extra[1] = view_argument(request, "common");
    desc->compare_pictures = view_argument(request, "any-palette") ? rtr_compare_pictures : NULL;
    desc->picture_user = &work->pictures;
    work->pictures.progress = task->replays[0].progress;
    for (int side = 0; side < 2; side++) {
        const char *stored = view_stored_name(task->names[side]);
        work->pictures.traces[side] = (rtr_trace_place){stored ? stored : task->names[side], task->store};
        work->pictures.machines[side] = task->replays[side].machine;
    }
    if (!view_take_number(request, "skip", 0, UINT32_MAX - LISTED_RANGES, &work->skipped_ranges))
        return false;
    desc->range_limit = (size_t)work->skipped_ranges + LISTED_RANGES;
    return rtr_diff_choose_span(task->traces, view_argument(request, "from"), view_argument(request, "to"), desc,
                                &request->error) &&
           take_selection(request, "only", &work->lists, &desc->only) &&
           take_selection(request, "ignore", &work->lists, &desc->ignored) &&
           take_offset(request, "shift", &desc->finds_shift, &desc->shift) &&
           take_offset(request, "cycle-offset", &rules->finds_cycle_offset, &rules->cycle_offset) &&
           take_flag_mask(request, rules);
}

static json_t *remedy_json(rtr_remedy remedy)
{
    if (!remedy.option)
        return json_null();
    return json_pack("{s:s, s:o, s:s}", "option", remedy.option, "argument", view_text(remedy.argument), "why",
                     remedy.why);
}

/* Takes the text. */
static json_t *divergence_json(const rtr_diff *diff, const rtr_divergence *where, rtr_buffer *text)
{
    return json_pack("{s:s, s:o, s:o, s:o}", "column", rtr_trace_column_name(diff->traces[0], where->column),
                     "first_frame", view_integer(where->first_frame), "heals_at",
                     where->last_frame < diff->to ? view_integer(where->last_frame + 1) : json_null(), "text",
                     view_take_text(text));
}

static void add_places(json_t *report, const rtr_diff *diff, uint64_t skipped_ranges)
{
    rtr_buffer text = {0};
    for (const rtr_column_divergence *column = diff->columns.items; column != RTR_ARRAY_END(diff->columns); column++) {
        rtr_put_column_values(&text, diff, column);
        json_array_append_new(json_object_get(report, "columns"), divergence_json(diff, &column->where, &text));
    }
    for (uint64_t i = skipped_ranges; i < diff->ranges.count; i++) {
        const rtr_divergence *where = &diff->ranges.items[i];
        rtr_put_range_values(&text, diff, where);
        json_t *range = divergence_json(diff, where, &text);
        json_object_set_new(range, "address", view_integer(where->range.address));
        json_object_set_new(range, "bytes", view_integer(where->range.size));
        char name[RTR_NAME_TEXT];
        char values[2][RTR_SCALAR_TEXT];
        if (rtr_diff_read_variable(diff, where, name, values))
            json_object_set_new(range, "name", view_text(name));
        json_array_append_new(json_object_get(report, "ranges"), range);
    }
    for (const uint64_t *frame = diff->shots.items; frame != RTR_ARRAY_END(diff->shots); frame++)
        json_array_append_new(
            json_object_get(report, "shots"),
            json_pack("{s:s?, s:o}", "label", rtr_shot_label(diff->traces[0], *frame), "frame", view_integer(*frame)));
    for (const rtr_field_divergence *field = diff->log.differing;
         field < diff->log.differing + diff->log.differing_count; field++) {
        rtr_buffer lines = {0};
        rtr_put_log_lines(&lines, field->lines);
        rtr_put_field_values(&text, field);
        json_array_append_new(json_object_get(report, "fields"),
                              json_pack("{s:o, s:[o, o], s:o, s:o, s:o}", "column", view_text(field->column), "lines",
                                        view_integer(field->lines[0]), view_integer(field->lines[1]), "where",
                                        view_take_text(&lines), "text", view_take_text(&text), "remedy",
                                        remedy_json(rtr_field_remedy(field))));
    }
}

static void add_advice(json_t *report, const rtr_diff_findings *found)
{
    const rtr_diff *diff = &found->diff;
    for (const rtr_diff_gap *gap = diff->gaps.items; gap != RTR_ARRAY_END(diff->gaps); gap++) {
        char name[RTR_GAP_TEXT];
        char reason[RTR_GAP_TEXT];
        rtr_diff_name_gap(gap, name);
        rtr_diff_explain_gap(diff, gap, reason);
        json_array_append_new(json_object_get(report, "not_compared"),
                              json_pack("{s:o, s:o, s:o}", "what", view_text(name), "why", view_text(reason), "remedy",
                                        remedy_json(rtr_gap_remedy(diff, gap))));
    }
    rtr_remedy hints[RTR_MOST_HINTS];
    size_t count = rtr_list_hints(found, hints);
    for (size_t i = 0; i < count; i++)
        json_array_append_new(json_object_get(report, "suggestions"), remedy_json(hints[i]));
}

/* The rows of a listing: those before the first difference, and then A's and B's. */
static bool add_instructions(json_t *report, const rtr_diff_findings *found, rtr_error *error)
{
    const rtr_diff *diff = &found->diff;
    json_t *sides = json_object_get(report, "instructions");
    for (int side = 0; side < 2; side++) {
        view_listing listing = {.rows = json_array()};
        json_array_append_new(sides, listing.rows);
        for (size_t i = 0; !side && i < diff->log.before.count; i++)
            view_listing_add(&listing, &(rtr_listed){.row = diff->log.before.items[i], .is_before = true});
        if (diff->log.parting[side].fields)
            view_listing_add(&listing, &(rtr_listed){.row = diff->log.parting[side]});
        if (!diff->bus.differs)
            continue;
        listing.symbols = rtr_trace_symbols(found->compared[side]);
        if (!rtr_diff_findings_list_bus(found, side, view_listing_add, &listing, error))
            return false;
    }
    return true;
}

static json_t *frame_if(bool is_known, uint64_t frame)
{
    return is_known ? view_integer(frame) : json_null();
}

static bool report_findings(view_task *task, const comparison *work)
{
    const rtr_diff_findings *found = &work->found;
    const rtr_diff *diff = &found->diff;
    rtr_buffer summary = {0};
    rtr_buffer remarks = {0};
    rtr_buffer bus = {0};
    rtr_put_verdict(&summary, diff);
    if (!diff->of_logs)
        rtr_put_extents(&remarks, diff);
    rtr_put_origins(&remarks, diff);
    rtr_put_allowances(&remarks, found);
    if (diff->bus.differs)
        rtr_put_bus_divergence(&bus, &diff->bus);
    bool has_frames = diff->differs && !diff->of_logs;
    json_t *report = json_pack(
        "{s:s, s:o, s:o, s:o, s:b, s:o, s:o, s:I, s:o, s:o, s:[], s:[], s:[], s:[], s:[], s:[], s:[]}", "verdict",
        rtr_diff_verdict_name(diff), "summary", view_take_text(&summary), "remarks", view_take_text(&remarks), "bus",
        view_take_text(&bus), "of_logs", diff->of_logs, "first_frame", frame_if(has_frames, diff->first_frame),
        "behaviour_frame", frame_if(has_frames, rtr_diff_findings_behaviour_frame(found)), "shift",
        (json_int_t)diff->shift + found->bus.shift, "range_count", view_integer(diff->range_count), "skipped",
        view_integer(work->skipped_ranges), "columns", "ranges", "shots", "fields", "not_compared", "suggestions",
        "instructions");
    task->request.json = report;
    add_places(report, diff, work->skipped_ranges);
    add_advice(report, found);
    return add_instructions(report, found, &task->request.error);
}

static bool report_parting(view_task *task, const comparison *work)
{
    rtr_parting_desc desc;
    task->request.json = json_object();
    if (!rtr_diff_findings_aim_parting(&work->found, work->pictures.machines, &desc))
        return true;
    for (int side = 0; side < 2; side++) {
        desc.runs[side].replay = task->replays[side];
        desc.runs[side].source = rtr_trace_source_map(task->traces[side]);
    }
    rtr_parting parting;
    if (!rtr_find_parting(&desc, &parting, &task->request.error))
        return task->request.error.code == RTR_ERROR_UNSUPPORTED;
    rtr_json_add_parting(task->request.json, &desc, &parting);
    return true;
}

static bool compare(view_task *task, bool (*report)(view_task *task, const comparison *work))
{
    comparison work = {0};
    bool ok = view_need_text(&task->request, "other", &(const char *){NULL}) && describe(task, &work) &&
              rtr_diff_findings_make(task->traces, &work.desc, &work.found, &task->request.error) &&
              report(task, &work);
    rtr_diff_findings_free(&work.found);
    rtr_diff_selection_free(&work.desc.only);
    rtr_diff_selection_free(&work.desc.ignored);
    rtr_words_free(&work.lists);
    return ok;
}

bool view_compare(view_task *task)
{
    return compare(task, report_findings);
}

bool view_find_parting(view_task *task)
{
    if (task->traces[1] && rtr_probe_suits(task->traces[0]) && rtr_probe_suits(task->traces[1]))
        return compare(task, report_parting);
    task->request.json = json_object();
    return true;
}

bool view_get_diff(view_request *request)
{
    return view_run_task(request, VIEW_TASK_DIFF, NULL);
}

bool view_get_parting(view_request *request)
{
    return view_run_task(request, VIEW_TASK_PARTING, NULL);
}
