#include "tools/viewer/standing.h"

#include "replay/replay.h"
#include "tools/viewer/request.h"
#include "trace/base/os/shell.h"
#include "trace/base/patterns.h"
#include "trace/formats/playtest/playtest.h"
#include "trace/model/names.h"
#include "trace/read/inspect.h"
#include "trace/store/store.h"

#include <stdlib.h>
#include <string.h>

static void put_operand(const char *operand, rtr_buffer *text)
{
    bool is_plain = !rtr_matches("*[!-A-Za-z0-9_./]*", operand, 0);
    char *quoted = is_plain ? strdup(operand) : rtr_shell_quote(operand);
    rtr_buffer_printf(text, *operand == '-' ? " ./%s" : " %s", quoted ? quoted : "");
    free(quoted);
}

static json_t *command_json(const view_library *library, const view_entry *entry, const char *verb, const char *options)
{
    const char *stored = view_stored_name(entry->name);
    rtr_buffer text = {0};
    rtr_buffer_printf(&text, "retrace %s", verb);
    put_operand(stored ? stored : entry->name, &text);
    if (stored && strcmp(library->store, rtr_store_default_path()) != 0) {
        rtr_buffer_printf(&text, " --store");
        put_operand(library->store, &text);
    }
    rtr_buffer_printf(&text, "%s", options);
    return view_take_text(&text);
}

/* It takes the command, which may be NULL. */
static json_t *notice_json(const char *level, const char *title, const char *text, json_t *command)
{
    return json_pack("{s:s, s:s, s:o, s:o*}", "level", level, "title", title, "text", view_text(text), "command",
                     command);
}

/* Only a file can be salvaged. */
static json_t *salvage_json(const view_library *library, const view_entry *entry)
{
    return view_stored_name(entry->name) ? NULL : command_json(library, entry, "salvage", " -o saved.rtr");
}

json_t *view_damage_notice(const view_library *library, const view_entry *entry, const char *text)
{
    json_t *salvage = salvage_json(library, entry);
    return notice_json("bad", "Damaged", text, salvage ? salvage : command_json(library, entry, "check", ""));
}

static json_t *dropped_memory_notice(const view_library *library, const view_entry *entry)
{
    const rtr_trace *trace = entry->trace;
    const char *title = rtr_trace_property_is(trace, RTR_KEY_KIND, RTR_KIND_STRIPPED) ? "Stripped" : "Partial";
    if (!rtr_replay_check_trace(trace, &(rtr_error){0}))
        return notice_json("info", title, "It has only some of the memory that was recorded. The rest is unknown.",
                           NULL);
    json_t *remedy = command_json(library, entry, "replay", " -o full.rtr");
    if (rtr_trace_range_count(trace))
        return notice_json("info", title,
                           "It has only some game memory, and the rest is unknown. A replay brings that back:", remedy);
    return notice_json(
        "warning", title,
        "It has no game memory, so values and achievements are unknown. A replay brings them back:", remedy);
}

/* These three give NULL when there is nothing to say. */
static json_t *kind_notice(const view_library *library, const view_entry *entry)
{
    const rtr_trace *trace = entry->trace;
    if (rtr_trace_leaves_memory_out(trace))
        return dropped_memory_notice(library, entry);
    if (!rtr_trace_property_is(trace, RTR_KEY_KIND, RTR_KIND_CUT))
        return NULL;
    return notice_json("info", "A cut",
                       "This is a span of a longer run. Achievements start afresh on its first frame, so open the "
                       "whole run for hits that came before it.",
                       NULL);
}

static json_t *ending_notice(const view_library *library, const view_entry *entry)
{
    if (rtr_trace_get_state(entry->trace) == RTR_TRACE_INTERRUPTED)
        return notice_json("warning", "Interrupted",
                           "Its recorder died. These are the frames that it had saved, and the run may have gone on.",
                           salvage_json(library, entry));
    if (entry->growing || !rtr_trace_is_unfinished(entry->trace))
        return NULL;
    return notice_json("warning", "Unfinished",
                       "A crash or damage ended this trace, so the run may have gone on. Record it again for the rest.",
                       NULL);
}

static json_t *fault_notice(const view_entry *entry)
{
    static const char opening[] = "fault";
    uint64_t frame;
    rtr_buffer stop = {0};
    json_t *notice = NULL;
    if (rtr_trace_read_event(entry->trace, RTR_NAME_STOP, entry->last_frame, &frame, &stop, &(rtr_error){0}) &&
        stop.size && strncmp((const char *)stop.data, opening, strlen(opening)) == 0) {
        const char *cause = (const char *)stop.data + strlen(opening);
        notice = notice_json("bad", "It ended in a fault", cause + strspn(cause, ": "), NULL);
        json_object_set_new(notice, "frame", view_integer(frame));
    }
    rtr_buffer_free(&stop);
    return notice;
}

json_t *view_notices_json(const view_library *library, const view_entry *entry)
{
    return json_pack("[o*, o*, o*]", fault_notice(entry), ending_notice(library, entry), kind_notice(library, entry));
}

json_t *view_description_json(rtr_trace *trace)
{
    json_t *meta = NULL;
    rtr_playtest_read_meta(trace, &meta, &(rtr_error){0});
    json_t *description = view_text(json_string_value(json_object_get(meta, "description")));
    json_decref(meta);
    return description;
}
