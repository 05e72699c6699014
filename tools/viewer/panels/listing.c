/* The routes that list instructions: a bus's or a CPU log's as recorded, and a PSP's or a GBA's by replay. */
#include "tools/viewer/panels/listing.h"

#include "replay/debug/report/listed.h"
#include "replay/debug/report/steps.h"
#include "tools/viewer/jobs.h"
#include "tools/viewer/routes.h"

enum { ROWS_BEFORE = 60, ROWS_FROM_START = 140 };

bool view_listing_add(void *listing, const rtr_listed *listed)
{
    const view_listing *own = listing;
    rtr_listed_names names;
    rtr_buffer fields = {0};
    rtr_name_listed(own->symbols, listed, &names);
    rtr_put_row_fields(&fields, &listed->row);
    json_t *row = rtr_listed_json(listed);
    rtr_json_add_listed_names(row, &names);
    json_object_set_new(row, "fields", view_take_text(&fields));
    json_object_set_new(row, "is_before", json_boolean(listed->is_before));
    json_array_append_new(own->rows, row);
    return true;
}

bool view_get_listing(view_request *request)
{
    view_entry *entry;
    if (!view_need_trace(request, "trace", &entry))
        return false;
    rtr_trace *trace = entry->trace;
    if (rtr_steps_suit(trace))
        return view_run_task(request, VIEW_TASK_STEPS, NULL);
    rtr_listing_desc desc = {.from = rtr_trace_first_frame(trace),
                             .to = rtr_trace_last_frame(trace),
                             .cycle = RTR_LISTING_ANY,
                             .line = RTR_LISTING_ANY,
                             .before = ROWS_BEFORE,
                             .count = ROWS_FROM_START};
    if (!view_take_number(request, "frame", desc.from, desc.to, &desc.from) ||
        !view_take_number(request, "cycle", 0, RTR_MAX_TIME, &desc.cycle) ||
        !view_take_number(request, "line", 1, RTR_MAX_TIME, &desc.line))
        return false;
    view_listing listing = {json_array(), rtr_trace_symbols(trace)};
    request->json = json_pack("{s:o}", "rows", listing.rows);
    if (!request->json)
        return rtr_fail_memory(&request->error);
    return rtr_list_instructions(trace, &desc, view_listing_add, &listing, &request->error);
}

typedef struct step_list {
    json_t *rows;
    rtr_source_map source;
    uint64_t frame; /* of the start */
    uint64_t step;
} step_list;

static bool add_step(void *user, const rtr_debugger *debugger, const rtr_listed_step *listed)
{
    const step_list *list = user;
    rtr_buffer fields = {0};
    rtr_put_step_changes(&fields, debugger, listed);
    json_t *row = rtr_step_json(list->source, debugger, listed);
    json_object_set_new(row, "fields", view_take_text(&fields));
    json_object_set_new(row, "is_before",
                        json_boolean(listed->frame == list->frame && listed->step.number < list->step));
    json_array_append_new(list->rows, row);
    return true;
}

bool view_list_steps(view_task *task)
{
    view_request *request = &task->request;
    rtr_trace *trace = task->traces[0];
    step_list list = {.source = rtr_trace_source_map(trace)};
    if (!view_need_frame_of(request, "frame", trace, &list.frame) ||
        !view_take_number(request, "step", 0, RTR_MAX_TIME, &list.step))
        return false;
    list.rows = json_array();
    request->json = json_pack("{s:O}", "rows", list.rows);
    uint64_t before = RTR_MIN(list.step, (uint64_t)ROWS_BEFORE);
    rtr_steps_desc desc = {.from = list.frame,
                           .to = rtr_trace_last_frame(trace),
                           .first_step = list.step - before,
                           .count = before + ROWS_FROM_START,
                           .visit = add_step,
                           .user = &list};
    rtr_replay *replay = NULL;
    bool ok = rtr_replay_open(trace, &task->replays[0], &replay, &request->error) &&
              rtr_list_steps(replay, trace, &desc, &request->error);
    rtr_replay_close(replay, &(rtr_error){0});
    json_decref(list.rows);
    return ok;
}
