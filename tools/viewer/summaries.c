/* The route that tells all about one trace. */
#include "tools/viewer/achievements.h"
#include "tools/viewer/routes.h"
#include "tools/viewer/standing.h"
#include "trace/base/hash.h"
#include "trace/formats/playtest/playtest.h"
#include "trace/query/summary.h"
#include "trace/query/value.h"

#include <string.h>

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

static json_t *fixed_markers_json(const view_entry *entry)
{
    bool is_scenario = !view_stored_name(entry->name) && rtr_playtest_accepts(entry->name);
    return is_scenario ? rtr_playtest_load_markers(entry->trace) : json_array();
}

static uint64_t revision_of(const view_entry *entry)
{
    rtr_buffer header = {0};
    rtr_header_encode(rtr_trace_header(entry->trace), &header);
    uint64_t facts[] = {rtr_hash(header.data, header.size), entry->edition, rtr_trace_get_state(entry->trace),
                        entry->cheevos->files.stamp};
    rtr_buffer_free(&header);
    return rtr_hash(facts, sizeof facts);
}

bool view_get_trace(view_request *request)
{
    const char *name;
    if (!view_need_text(request, "trace", &name))
        return false;
    /* Who has seen nothing yet gets a recording as it is now. */
    const char *seen = view_argument(request, "seen");
    view_entry *entry = view_library_find(request->library, name);
    if (entry && entry->growing && !seen)
        view_entry_let_go(entry);
    if (!view_need_trace(request, "trace", &entry) || !view_cheevos_reload(request->library, entry, &request->error))
        return false;
    json_t *revision = view_version(revision_of(entry));
    if (seen && revision && strcmp(seen, json_string_value(revision)) == 0) {
        json_decref(revision);
        return true;
    }
    json_t *json = request->json = rtr_summary_json(entry->trace);
    json_object_set_new(json, "revision", revision);
    json_object_set_new(json, "version", view_version(entry->version));
    json_object_set_new(json, "meaning", json_string(rtr_trace_kind_of(entry->trace).meaning));
    json_object_set_new(json, "description", view_description_json(entry->trace));
    json_object_set_new(json, "notices", view_notices_json(request->library, entry));
    json_object_set_new(json, "fixed_markers", fixed_markers_json(entry));
    json_object_set_new(json, "set", view_set_json(request->library, entry, entry->cheevos));
    json_object_set_new(json, "notes", notes_json(entry->trace, &entry->cheevos->set->notes));
    return true;
}
