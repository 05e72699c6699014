/* The route that reads a trace through as `retrace check` does, a part with each request. */
#include "tools/viewer/routes.h"
#include "tools/viewer/standing.h"
#include "trace/base/os/clock.h"

static const double CHECKING_SECONDS = 0.25;

static void check_chunk(rtr_trace *trace, const rtr_chunk *chunk, view_damage *damage)
{
    rtr_error error;
    if (!rtr_trace_check_chunk(trace, chunk, &error) && !damage->count++)
        damage->first = error;
    damage->checked++;
}

static void check_more(rtr_trace *trace, view_damage *damage)
{
    double deadline = rtr_now() + CHECKING_SECONDS;
    size_t count;
    const rtr_chunk *chunks = rtr_trace_all_chunks(trace, &count);
    while (damage->checked < count && rtr_now() < deadline)
        check_chunk(trace, &chunks[damage->checked], damage);
    damage->is_complete = damage->checked >= count;
}

/* It has a trace of its own and lets go of the library, so that no step waits for it. */
static bool go_on(view_library *library, view_entry *entry, rtr_error *error)
{
    view_damage damage = entry->damage;
    rtr_trace *trace = NULL;
    rtr_mutex_unlock(&library->lock);
    bool ok = view_open_trace(library->store, entry->name, (rtr_warnings){0}, &trace, error);
    if (ok) {
        check_more(trace, &damage);
        rtr_trace_close(trace);
    }
    rtr_mutex_lock(&library->lock);
    if (entry->damage.edition == damage.edition)
        entry->damage = damage;
    return ok;
}

static json_t *notice_json(const view_library *library, const view_entry *entry)
{
    const view_damage *damage = &entry->damage;
    rtr_buffer text = {0};
    rtr_buffer_printf(&text, "%s", damage->first.message);
    if (damage->count > 1)
        rtr_buffer_printf(&text, " (and %zu more chunk%s)", damage->count - 1, damage->count > 2 ? "s" : "");
    json_t *notice = view_damage_notice(library, entry, (const char *)text.data);
    rtr_buffer_free(&text);
    return notice;
}

/* As an import's are. */
static bool has_all_in_memory(const rtr_trace *trace)
{
    size_t count;
    const rtr_chunk *chunks = rtr_trace_all_chunks(trace, &count);
    for (size_t i = 0; i < count; i++)
        if (chunks[i].stored_size && !chunks[i].held)
            return false;
    return true;
}

bool view_get_damage(view_request *request)
{
    view_entry *entry;
    if (!view_need_trace(request, "trace", &entry))
        return false;
    /* A recording is checked once it has ended. */
    if (entry->damage.edition != entry->edition) {
        bool needs_none = entry->growing || has_all_in_memory(entry->trace);
        entry->damage = (view_damage){.edition = entry->edition, .is_complete = needs_none};
    }
    if (!entry->damage.is_complete && !go_on(request->library, entry, &request->error))
        return false;
    request->json = json_pack("{s:b, s:[o*]}", "complete", entry->damage.is_complete, "notices",
                              entry->damage.count ? notice_json(request->library, entry) : NULL);
    return true;
}
