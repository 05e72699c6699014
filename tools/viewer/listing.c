/* The route that lists the traces. Each is opened to be summed up, so a long list is filled in over several requests.
 */
#include "tools/viewer/routes.h"
#include "tools/viewer/standing.h"
#include "trace/base/os/clock.h"
#include "trace/model/names.h"
#include "trace/query/summary.h"

#include <string.h>

/* Summing up gets more time where finding the files took long, so that the number of requests does not grow with the
 * list. */
static const double LEAST_SECONDS = 0.03;
static const double SECONDS_FOR_EACH_OF_SCAN = 3;

static json_t *failure_json(const view_library *library, const view_entry *entry, const rtr_error *error)
{
    json_t *notice = error->code == RTR_ERROR_DAMAGED ? view_damage_notice(library, entry, error->message) : NULL;
    return json_pack("{s:o, s:o*}", "error", view_text(error->message), "notice", notice);
}

static json_t *summary_json(const view_library *library, const view_entry *entry)
{
    rtr_trace *trace;
    rtr_error error;
    if (!view_entry_read(library, entry, (rtr_warnings){0}, &trace, &error))
        return failure_json(library, entry, &error);
    json_t *summary = json_pack(
        "{s:s, s:s, s:o, s:o, s:o, s:o}", "state", rtr_trace_state_name(rtr_trace_get_state(trace)), "kind",
        rtr_trace_kind_of(trace).name, "first_frame", view_integer(rtr_trace_first_frame(trace)), "last_frame",
        view_integer(rtr_trace_last_frame(trace)), "frame_rate",
        view_text(rtr_trace_property(trace, RTR_KEY_FRAME_RATE)), "description", view_description_json(trace));
    rtr_trace_close(trace);
    return summary;
}

static bool is_recording(const view_entry *entry)
{
    const char *state = json_string_value(json_object_get(entry->summary, "state"));
    return state && strcmp(state, rtr_trace_state_name(RTR_TRACE_RECORDING)) == 0;
}

/* It lets go of the library meanwhile. */
static void summarize(view_library *library, view_entry *entry)
{
    uint64_t stamp = view_entry_stamp(library, entry);
    if (entry->summary && stamp == entry->summary_stamp && !is_recording(entry))
        return;
    rtr_mutex_unlock(&library->lock);
    json_t *summary = summary_json(library, entry);
    rtr_mutex_lock(&library->lock);
    json_object_set(summary, "name", entry->label);
    json_decref(entry->summary);
    entry->summary = summary;
    entry->summary_stamp = stamp;
}

/* Recordings come first, then what is new. The rest take turns, since all of a store's change when one does. */
static void summarize_until(view_library *library, double deadline)
{
    size_t count = library->entries.count;
    for (size_t i = 0; i < count; i++)
        if (library->entries.items[i]->listed && is_recording(library->entries.items[i]))
            summarize(library, library->entries.items[i]);
    for (size_t i = 0, done = 0; i < count && (!done || rtr_now() < deadline); i++) {
        view_entry *entry = library->entries.items[i];
        if (!entry->listed || entry->summary)
            continue;
        summarize(library, entry);
        done++;
    }
    for (size_t i = 0; i < count && rtr_now() < deadline; i++) {
        view_entry *entry = library->entries.items[library->summary_turn++ % count];
        if (entry->listed && !is_recording(entry))
            summarize(library, entry);
    }
}

bool view_get_traces(view_request *request)
{
    view_library *library = request->library;
    rtr_mutex_unlock(&library->lock);
    double began = rtr_now();
    bool ok = view_library_scan(library, &request->error);
    double seconds = RTR_MAX(LEAST_SECONDS, (rtr_now() - began) * SECONDS_FOR_EACH_OF_SCAN);
    rtr_mutex_lock(&library->lock);
    if (!ok)
        return false;
    summarize_until(library, rtr_now() + seconds);
    json_t *traces = json_array();
    for (size_t i = 0; i < library->entries.count; i++) {
        view_entry *entry = library->entries.items[i];
        if (entry->listed)
            json_array_append_new(traces, entry->summary ? json_incref(entry->summary)
                                                         : json_pack("{s:O}", "name", entry->label));
    }
    json_t *named = json_array();
    for (size_t i = 0; i < library->named.count; i++)
        json_array_append_new(named, view_text(library->named.items[i]));
    request->json = json_pack("{s:o, s:o}", "traces", traces, "named", named);
    return true;
}
