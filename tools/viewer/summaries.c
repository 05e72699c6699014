/* The routes that describe traces: the list, and all about one. */
#include "tools/viewer/achievements.h"
#include "tools/viewer/routes.h"
#include "trace/base/hash.h"
#include "trace/base/os/clock.h"
#include "trace/formats/playtest/playtest.h"
#include "trace/model/names.h"
#include "trace/query/summary.h"
#include "trace/query/value.h"

#include <string.h>

/* A scenario is read whole to be summed up, so a long list is filled in over several requests. */
static const double SUMMING_SECONDS = 0.03;

static json_t *summarize(view_library *library, view_entry *entry)
{
    rtr_error error;
    bool was_open = entry->trace != NULL;
    double used = entry->used;
    if (!view_entry_open(library, entry, &error))
        return json_pack("{s:O, s:o}", "name", entry->label, "error", view_text(error.message));
    const rtr_trace *trace = entry->trace;
    json_t *summary =
        json_pack("{s:O, s:s, s:o, s:o, s:o}", "name", entry->label, "state",
                  rtr_trace_state_name(rtr_trace_get_state(trace)), "first_frame",
                  view_integer(rtr_trace_first_frame(trace)), "last_frame", view_integer(rtr_trace_last_frame(trace)),
                  "frame_rate", view_text(rtr_trace_property(trace, RTR_KEY_FRAME_RATE)));
    entry->used = used;
    if (!was_open)
        view_entry_close(entry);
    return summary;
}

static bool is_recording(const json_t *summary)
{
    const char *state = json_string_value(json_object_get(summary, "state"));
    return state && strcmp(state, rtr_trace_state_name(RTR_TRACE_RECORDING)) == 0;
}

bool view_get_traces(view_request *request)
{
    view_library *library = request->library;
    rtr_mutex_unlock(&library->lock);
    bool ok = view_library_scan(library, &request->error);
    rtr_mutex_lock(&library->lock);
    if (!ok)
        return false;
    json_t *traces = json_array();
    double deadline = rtr_now() + SUMMING_SECONDS;
    /* Those never summed up go first, so that busy recordings cannot starve them. */
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < library->entries.count && rtr_now() < deadline; i++) {
            view_entry *entry = library->entries.items[i];
            if (!entry->listed || (entry->summary != NULL) != pass)
                continue;
            uint64_t stamp = view_entry_stamp(library, entry);
            if (entry->summary && stamp == entry->summary_stamp && !is_recording(entry->summary))
                continue;
            json_decref(entry->summary);
            entry->summary = summarize(library, entry);
            entry->summary_stamp = stamp;
        }
    }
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

static json_t *note_json(const rtr_trace *trace, uint32_t address, uint32_t bytes, const char *size, const char *label,
                         const char *text)
{
    return json_pack("{s:I, s:I, s:s, s:o, s:o, s:b}", "address", (json_int_t)address, "bytes", (json_int_t)bytes,
                     "size", size, "label", view_text(label), "text", view_text(text), "recorded",
                     rtr_trace_knows(trace, address, 1, &(uint32_t){0}));
}

/* A scenario's meta.json labels its columns, which serves where there is no note. */
static void add_labels(rtr_trace *trace, const rtr_notes *notes, json_t *list)
{
    json_t *meta = NULL;
    if (!rtr_playtest_read_meta(trace, &meta, &(rtr_error){0}))
        return;
    const json_t *columns = json_object_get(meta, "addresses");
    for (size_t i = 0; i < json_array_size(columns); i++) {
        const char *address_text;
        const char *size = "u8";
        const char *label = "";
        uint32_t address;
        rtr_value_size parsed;
        if (json_unpack(json_array_get(columns, i), "{s:s, s?s, s?s}", "address", &address_text, "size", &size, "label",
                        &label) != 0 ||
            !rtr_address_parse(address_text, strlen(address_text), &address) ||
            !rtr_value_size_parse(size, &parsed, &(rtr_error){0}))
            continue;
        const rtr_note *note = rtr_notes_find(notes, address);
        if (!note || note->address != address)
            json_array_append_new(list, note_json(trace, address, parsed.bytes, size, label, label));
    }
    json_decref(meta);
}

static json_t *notes_json(rtr_trace *trace, const rtr_notes *notes)
{
    json_t *list = json_array();
    for (size_t i = 0; i < notes->count; i++) {
        const rtr_note *note = &notes->items[i];
        json_array_append_new(
            list, note_json(trace, note->address, note->bytes, view_size_name(note->size), note->label, note->text));
    }
    add_labels(trace, notes, list);
    return list;
}

static uint64_t revision_of(const view_entry *entry)
{
    rtr_buffer header = {0};
    rtr_header_encode(rtr_trace_header(entry->trace), &header);
    uint64_t facts[] = {rtr_hash(header.data, header.size), entry->contents, rtr_trace_get_state(entry->trace),
                        entry->cheevos->stamp};
    rtr_buffer_free(&header);
    return rtr_hash(facts, sizeof facts);
}

bool view_get_trace(view_request *request)
{
    view_entry *entry;
    if (!view_need_trace(request, "trace", &entry) || !view_cheevos_update(request->library, entry, &request->error))
        return false;
    const char *seen = view_argument(request, "seen");
    json_t *revision = view_version(revision_of(entry));
    if (seen && revision && strcmp(seen, json_string_value(revision)) == 0) {
        json_decref(revision);
        return true;
    }
    request->json = rtr_summary_json(entry->trace);
    json_object_update_new(request->json,
                           json_pack("{s:o, s:o, s:o, s:o}", "revision", revision, "version",
                                     view_version(entry->version), "set", view_set_json(entry->cheevos, entry->trace),
                                     "notes", notes_json(entry->trace, &entry->cheevos->set->notes)));
    return true;
}
