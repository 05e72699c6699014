/* `export --format script`: a recording's inputs and shots as a pad script of the same length. */
#include "engine/pad/columns.h"
#include "engine/pad/script.h"
#include "engine/pad/syntax.h"
#include "tools/checks/shots/markers.h"
#include "tools/cli/formats.h"
#include "trace/model/names.h"
#include "trace/read/inspect.h"
#include "trace/read/settings.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct script_export {
    rtr_trace *trace;
    uint64_t first; /* the script's frame 0 */
    uint64_t end;
    rtr_pad_reader *pads;
    shot_markers markers;
    size_t next_marker;
    rtr_poke_lines pokes;
    size_t next_poke;
    rtr_buffer text;
} script_export;

static void put_comment(rtr_buffer *text, const char *words, const char *name)
{
    rtr_buffer_printf(text, "# %s ", words);
    shot_put_label(text, name);
}

/* What else a recording needs in order to come out the same. */
static void put_heading(script_export *job)
{
    const char *content = rtr_trace_property(job->trace, RTR_KEY_CONTENT_NAME);
    if (content) {
        put_comment(&job->text, "Recorded on", content);
        rtr_buffer_printf(&job->text, "\n");
    }
    if (!job->first && rtr_trace_property(job->trace, RTR_KEY_START_SAVE))
        rtr_buffer_printf(&job->text, "# It starts with a save: record it with that --save\n");
    if (!job->first && rtr_trace_property(job->trace, RTR_KEY_START_STATE))
        rtr_buffer_printf(&job->text, "# It starts from a savestate: record it with that --state\n");
    if (job->first > 0)
        rtr_buffer_printf(&job->text,
                          "# It begins after frame %" PRIu64 ": record it with --from TRACE --at %" PRIu64 "\n",
                          job->first - 1, job->first - 1);
}

/* A script has at most one shot on a frame, so the frame's other markers become comments. */
static const char *take_shot(script_export *job, uint64_t frame)
{
    const char *label = NULL;
    for (; job->next_marker < job->markers.count; job->next_marker++) {
        const shot_marker *marker = &job->markers.items[job->next_marker];
        if (marker->frame > frame)
            break;
        if (marker->frame == frame && marker->is_shot && !label) {
            label = marker->label;
        } else if (marker->frame >= job->first) {
            put_comment(&job->text, "marker", marker->label);
            rtr_buffer_printf(&job->text, " at frame %" PRIu64 "\n", marker->frame);
        }
    }
    return label;
}

static uint64_t next_shot_frame(const script_export *job)
{
    for (size_t i = job->next_marker; i < job->markers.count; i++)
        if (job->markers.items[i].is_shot)
            return job->markers.items[i].frame;
    return UINT64_MAX;
}

/* Gives the next frame that has any. */
static uint64_t put_pokes(script_export *job, uint64_t frame)
{
    for (; job->next_poke < job->pokes.count; job->next_poke++) {
        const rtr_poke_line *line = &job->pokes.items[job->next_poke];
        if (line->frame > frame)
            return line->frame;
        rtr_buffer_printf(&job->text, "%s\n", line->text);
    }
    return job->end;
}

/* Writes one command, and moves the frame past it. */
static bool put_command(script_export *job, uint64_t *frame, rtr_error *error)
{
    rtr_input input;
    if (!rtr_pad_reader_at(job->pads, *frame, &input, error))
        return false;
    const char *label = take_shot(job, *frame);
    uint64_t next_poke = put_pokes(job, *frame);
    uint64_t change = RTR_MIN(rtr_pad_reader_next_change(job->pads), next_poke);
    uint64_t shot = next_shot_frame(job);
    uint64_t steady = RTR_MIN(change, shot) - *frame;
    if (label) {
        /* `shot` is the original language's, so it is used wherever its gap fits. */
        bool gap_fits = rtr_input_is_at_rest(&input) && steady >= RTR_PAD_GAP;
        rtr_buffer_printf(&job->text, gap_fits ? "shot " : "snap ");
        shot_put_label(&job->text, label);
        rtr_script_put_mask(&job->text, &input);
        rtr_buffer_printf(&job->text, "\n");
        *frame += gap_fits ? RTR_PAD_GAP : 1;
    } else {
        rtr_script_put_hold(&job->text, &input, steady);
        *frame += steady;
    }
    return true;
}

static bool refuse_settings(script_export *job, rtr_error *error)
{
    uint64_t frame;
    if (!rtr_trace_find_settings(job->trace, &frame, error))
        return false;
    return frame >= job->end ||
           rtr_fail(error, RTR_ERROR_UNSUPPORTED,
                    "%s: an option or a cheat was changed at frame %" PRIu64 ", which a script cannot do",
                    rtr_trace_name(job->trace), frame);
}

static bool refuse_state_loads(script_export *job, rtr_error *error)
{
    uint64_t frame;
    if (!rtr_trace_find_event(job->trace, RTR_NAME_LOAD, job->end - 1, &frame, error))
        return false;
    bool is_start = !frame && rtr_trace_property(job->trace, RTR_KEY_START_STATE);
    if (frame != UINT64_MAX && frame >= job->first && !is_start)
        return rtr_fail(error, RTR_ERROR_UNSUPPORTED,
                        "%s: a savestate was loaded at frame %" PRIu64 ", which a script cannot do; --at %" PRIu64
                        " exports what follows",
                        rtr_trace_name(job->trace), frame, frame);
    return true;
}

/* As with `record --from`, a script that goes on from a frame begins with the next one. */
static bool choose_frames(cli_call *call, script_export *job)
{
    const char *name = rtr_trace_name(job->trace);
    if (!rtr_pad_columns_exist(job->trace))
        return rtr_fail(&call->error, RTR_ERROR_NOT_FOUND, "%s has no pad columns to make a script from", name);
    job->first = rtr_trace_first_frame(job->trace);
    job->end = rtr_trace_last_frame(job->trace) + 1;
    if (call->at && !cli_frame(call, job->trace, &job->first))
        return false;
    if (call->at || rtr_trace_property_is(job->trace, RTR_KEY_START, RTR_START_KEYFRAME))
        job->first++;
    return job->end - job->first <= RTR_PAD_MAX_FRAMES ||
           rtr_fail(&call->error, RTR_ERROR_LIMIT, "%s is longer than a script's 2^30 frames", name);
}

static bool write_script(cli_call *call, rtr_trace *trace)
{
    script_export job = {.trace = trace};
    rtr_error *error = &call->error;
    bool ok = choose_frames(call, &job) && refuse_state_loads(&job, error) && refuse_settings(&job, error) &&
              shot_list_markers(trace, &job.markers, error) && rtr_pad_reader_open(trace, &job.pads, error) &&
              rtr_trace_list_pokes(trace, job.first, &job.pokes, error);
    put_heading(&job);
    for (uint64_t frame = job.first; ok && frame < job.end;)
        ok = put_command(&job, &frame, error);
    take_shot(&job, job.end);

    rtr_output output;
    ok = ok && rtr_buffer_check(&job.text, error) && cli_open_output(call, &output);
    if (ok) {
        if (job.text.size)
            fwrite(job.text.data, 1, job.text.size, output.stream);
        ok = cli_close_output(call, &output, true);
    }
    rtr_pad_reader_close(job.pads);
    free(job.pokes.items);
    free(job.markers.items);
    rtr_buffer_free(&job.text);
    return ok;
}

const cli_exporter cli_script_exporter = {
    .name = "script",
    .description = "the inputs, pokes and shots as a pad script; with --at, those after that frame",
    .write = write_script,
    .takes = CLI_TAKES_AT,
};
