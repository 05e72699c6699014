#include "replay/check.h"
#include "replay/cut_checks.h"
#include "replay/lead_in.h"
#include "replay/repro.h"
#include "replay/setup.h"
#include "replay/snapshot.h"
#include "trace/formats/playtest/playtest.h"
#include "trace/model/names.h"
#include "trace/read/inspect.h"
#include "trace/write/copy.h"

#include <inttypes.h>
#include <string.h>

typedef struct cutting {
    rtr_trace *trace;
    rtr_replay_desc desc;
    rtr_warnings warnings; /* the description has none after the first replay, which has said all there is to say */
    uint64_t from;
    uint64_t to;
    rtr_buffer state;   /* empty where the trace has its own at `from`, or needs none */
    rtr_trace *lead_in; /* in its place, where it would give away memory that was left out */
    rtr_buffer picture; /* a PNG of that frame; empty where the savestate brings it back */
    bool provable;
} cutting;

static bool is_stripped(const rtr_trace *trace)
{
    return rtr_trace_property_is(trace, RTR_KEY_KIND, RTR_KIND_STRIPPED);
}

static void warn_of_streams(const cutting *cut)
{
    const rtr_header *header = rtr_trace_header(cut->trace);
    for (rtr_column i = 0; i < header->columns.count; i++)
        if (header->columns.items[i].clock && header->columns.items[i].stream == i)
            rtr_warn(cut->warnings, "the cut leaves out '%s' and the other columns timed in %ss",
                     header->columns.items[i].name, header->columns.items[i].clock);
}

static bool try_machine(cutting *cut, rtr_error *error)
{
    rtr_replay *replay;
    return rtr_replay_open(cut->trace, &cut->desc, &replay, error) && rtr_replay_close(replay, error);
}

/* The trace's own keyframe serves, so a cut can do without this. */
static void try_for_picture(cutting *cut)
{
    rtr_buffer state = {0};
    if (!rtr_snapshot_start(cut->trace, &cut->desc, cut->from, &state, &cut->picture, &(rtr_error){0}))
        cut->picture.size = 0;
    rtr_buffer_free(&state);
}

static bool find_start(cutting *cut, rtr_error *error)
{
    bool is_led_in = cut->from > rtr_trace_first_frame(cut->trace) && rtr_trace_leaves_memory_out(cut->trace);
    if (is_led_in && !rtr_lead_in_make(cut->trace, cut->from, &cut->lead_in, error))
        return false;
    uint64_t keyframe;
    if (!rtr_trace_find_event(cut->trace, RTR_NAME_KEYFRAME, cut->from, &keyframe, error))
        return false;
    if (keyframe == UINT64_MAX)
        keyframe = rtr_trace_first_frame(cut->trace);
    if (is_led_in)
        keyframe = cut->from;
    if (keyframe == cut->from)
        cut->provable = try_machine(cut, error);
    else
        cut->provable = rtr_snapshot_start(cut->trace, &cut->desc, cut->from, &cut->state, &cut->picture, error);
    cut->desc.machine.warnings = (rtr_warnings){0};
    if (cut->provable && !is_led_in && keyframe == cut->from && keyframe > rtr_trace_first_frame(cut->trace))
        try_for_picture(cut);
    if (cut->provable)
        return true;
    if (error->code == RTR_ERROR_OTHER_CONTENT)
        return rtr_fail(error, RTR_ERROR_INVALID,
                        "%s: not the content that %s was recorded with, so it cannot give the cut its savestate; "
                        "record a replay on this content, and cut that",
                        cut->desc.machine.content, rtr_trace_name(cut->trace));
    bool missing = error->code == RTR_ERROR_NO_CONTENT || error->code == RTR_ERROR_NOT_FOUND;
    if (cut->desc.machine.content || cut->desc.machine.core || (!missing && keyframe != cut->from))
        return false;
    rtr_warn(cut->warnings, "%s; so the cut begins at frame %" PRIu64 ", and has not been proved to replay",
             error->message, keyframe);
    cut->from = keyframe;
    cut->state.size = cut->picture.size = 0;
    return true;
}

static bool carry_battery(rtr_trace *trace, rtr_writer *writer, rtr_error *error)
{
    rtr_buffer battery = {0};
    bool ok = rtr_setup_read_battery(trace, &battery, error);
    if (battery.size)
        rtr_writer_emit(writer, rtr_writer_add_events(writer, RTR_NAME_SAVE), battery.data, battery.size);
    rtr_buffer_free(&battery);
    return ok;
}

/* Settings hold until the next ones, so a cut begins with the last from before it. */
static bool carry_settings(const cutting *cut, rtr_writer *writer, rtr_error *error)
{
    uint64_t frame;
    if (!rtr_trace_find_event(cut->trace, RTR_NAME_SETTINGS, cut->from, &frame, error))
        return false;
    if (frame >= cut->from)
        return true;
    rtr_buffer text = {0};
    bool ok = rtr_trace_read_event(cut->trace, RTR_NAME_SETTINGS, frame, &frame, &text, error);
    if (ok)
        rtr_writer_emit(writer, rtr_writer_add_events(writer, RTR_NAME_SETTINGS), text.data, text.size);
    rtr_buffer_free(&text);
    return ok;
}

static bool carry_picture(const cutting *cut, rtr_writer *writer, rtr_error *error)
{
    uint64_t frame;
    if (!cut->picture.size)
        return true;
    if (!rtr_trace_find_event(cut->trace, RTR_NAME_SCREENSHOT, cut->from, &frame, error))
        return false;
    if (frame != cut->from)
        rtr_writer_emit(writer, rtr_writer_add_events(writer, RTR_NAME_SCREENSHOT), cut->picture.data,
                        cut->picture.size);
    return true;
}

static bool copy_span(const cutting *cut, rtr_trace **made, rtr_error *error)
{
    rtr_trace *trace = cut->trace;
    const rtr_header *header = rtr_trace_header(trace);
    bool later = cut->from > rtr_trace_first_frame(trace);
    rtr_writer *writer;
    if (rtr_trace_is_unfinished(trace) && !rtr_trace_note_unfinished(trace, error))
        return false;
    if (!rtr_writer_create_memory(rtr_trace_name(trace), RTR_EFFORT_SMALL, &writer, error))
        return false;
    if (cut->state.size)
        rtr_writer_emit(writer, rtr_writer_add_events(writer, RTR_NAME_KEYFRAME), cut->state.data, cut->state.size);
    if ((cut->lead_in && !rtr_lead_in_emit(cut->lead_in, writer, error)) ||
        (later && !(rtr_playtest_carry_meta(trace, writer, error) && carry_battery(trace, writer, error))) ||
        !carry_settings(cut, writer, error) || !carry_picture(cut, writer, error) ||
        !rtr_trace_copy(trace, &(rtr_copy_desc){.from = cut->from, .to = cut->to}, writer, error)) {
        rtr_writer_abandon(writer);
        return false;
    }
    if (!is_stripped(trace))
        rtr_writer_set_property(writer, RTR_KEY_KIND, RTR_KIND_CUT);
    if (later && rtr_trace_property(trace, RTR_KEY_START))
        rtr_writer_set_property(writer, RTR_KEY_START, RTR_START_KEYFRAME);
    for (size_t i = 0; later && i < header->properties.count; i++)
        if (strncmp(header->properties.items[i].key, RTR_KEY_EXACT_PREFIX, strlen(RTR_KEY_EXACT_PREFIX)) == 0)
            rtr_writer_set_property(writer, header->properties.items[i].key, "never");
    return rtr_writer_finish_memory(writer, made, error);
}

static bool replay_cut(const cutting *cut, rtr_trace *made, rtr_desync *desync, rtr_error *error)
{
    rtr_replay *replay;
    if (!rtr_replay_open(made, &cut->desc, &replay, error))
        return false;
    rtr_cut_checks checks;
    bool ok = rtr_cut_checks_open(&checks, made, error);
    while (ok && !rtr_replay_at_end(replay) && !rtr_replay_desync(replay))
        ok = rtr_replay_step(replay, error) && rtr_cut_checks_learn(&checks, replay, error);
    if (ok && rtr_replay_desync(replay))
        *desync = *rtr_replay_desync(replay);
    else if (ok)
        ok = rtr_cut_checks_keep(&checks, error);
    rtr_cut_checks_close(&checks);
    rtr_replay_close(replay, &(rtr_error){0});
    return ok;
}

static bool prove(const cutting *cut, rtr_trace *made, rtr_error *error)
{
    const char *name = rtr_trace_name(cut->trace);
    rtr_desync desync = {0};
    if (!replay_cut(cut, made, &desync, error))
        return rtr_fail_in(error, "the cut could not be checked");
    if (!desync.count)
        return true;
    rtr_check_plan plan = {
        .start = RTR_CHECK_FROM_FRAME, .frame = cut->from, .frame_limit = desync.frame - cut->from + RTR_RUNNING_SPAN};
    rtr_check_result whole;
    if (!rtr_check_replay(cut->trace, &cut->desc, &plan, NULL, &whole, error))
        return false;
    if (!whole.desync.count || whole.desync.frame > desync.frame)
        return rtr_fail(error, RTR_ERROR_UNSUPPORTED,
                        "%s: a cut from frame %" PRIu64 " would desync at frame %" PRIu64
                        ", because this core's savestate there is incomplete; cut from another frame, or only the end",
                        name, cut->from, desync.frame);
    rtr_fail(error, RTR_ERROR_INVALID, "%s: it does not replay here: a desync at frame %" PRIu64, name,
             whole.desync.frame);
    if (cut->state.size || cut->desc.machine.core)
        return false;
    /* Nothing in the cut was made here, so it may well replay where the trace does. */
    rtr_warn(cut->warnings, "%s; so the cut has not been proved to replay", error->message);
    return true;
}

bool rtr_repro_cut(rtr_trace *trace, const rtr_replay_desc *desc, uint64_t from, uint64_t to, rtr_trace **cut,
                   rtr_error *error)
{
    cutting job = {.trace = trace, .desc = *desc, .warnings = desc->machine.warnings, .from = from, .to = to};
    job.desc.other_content = false;
    warn_of_streams(&job);
    bool is_import = !rtr_replay_check_trace(trace, &(rtr_error){0});
    bool ok = (is_import || find_start(&job, error)) && copy_span(&job, cut, error);
    if (ok && job.provable && !prove(&job, *cut, error)) {
        rtr_trace_close(*cut);
        *cut = NULL;
        ok = false;
    }
    rtr_buffer_free(&job.state);
    rtr_buffer_free(&job.picture);
    rtr_trace_close(job.lead_in);
    return ok;
}
