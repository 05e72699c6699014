/* The picture and the savestate at a frame: stored ones where the trace has them, else by replay. */
#include "tools/cli/formats.h"
#include "tools/cli/machines.h"
#include "trace/model/names.h"
#include "trace/read/inspect.h"

#include <inttypes.h>
#include <stdlib.h>

bool cli_replay_to(cli_call *call, rtr_trace *trace, uint64_t frame, rtr_replay **replay)
{
    if (!cli_open_replay(call, trace, replay))
        return false;
    bool ok = rtr_replay_seek(*replay, frame, NULL, &call->error);
    const rtr_desync *desync = rtr_replay_desync(*replay);
    if (ok && !desync)
        return true;
    if (ok)
        rtr_fail(&call->error, RTR_ERROR_INVALID, "%s: it does not replay here: a desync at frame %" PRIu64,
                 rtr_trace_name(trace), desync->frame);
    rtr_replay_close(*replay, &(rtr_error){0});
    *replay = NULL;
    return false;
}

static bool is_stored(rtr_trace *trace, const char *column, uint64_t frame, rtr_buffer *bytes)
{
    uint64_t found;
    rtr_error error;
    if (rtr_trace_read_event(trace, column, frame, &found, bytes, &error))
        return found == frame;
    if (error.code != RTR_ERROR_NOT_FOUND)
        rtr_warn(cli_warnings, "%s", error.message);
    return false;
}

/* Where a savestate does not carry the picture, only a run from the start is sure to show the recorded one. */
static bool replay_for_picture(cli_call *call, rtr_trace *trace, uint64_t frame, rtr_replay **replay)
{
    rtr_column column;
    if (!rtr_trace_find_column(trace, RTR_NAME_PICTURE, &column) ||
        !(rtr_trace_header(trace)->columns.items[column].flags & RTR_COLUMN_UNRESTORED))
        return cli_replay_to(call, trace, frame, replay);
    bool ok = cli_open_replay(call, trace, replay);
    for (uint64_t done = rtr_trace_first_frame(trace); ok && done <= frame; done++)
        ok = rtr_replay_step(*replay, &call->error) &&
             (!rtr_replay_desync(*replay) ||
              rtr_fail(&call->error, RTR_ERROR_INVALID, "%s: it does not replay here: a desync at frame %" PRIu64,
                       rtr_trace_name(trace), done));
    return ok;
}

bool cli_picture_at(cli_call *call, rtr_trace *trace, uint64_t frame, rtr_image *image)
{
    rtr_buffer png = {0};
    rtr_replay *replay = NULL;
    bool ok;
    if (is_stored(trace, RTR_NAME_SCREENSHOT, frame, &png)) {
        ok = rtr_image_from_png(png.data, png.size, image, &call->error);
    } else if ((ok = replay_for_picture(call, trace, frame, &replay))) {
        rtr_machine *machine = rtr_session_machine(rtr_replay_session(replay));
        rtr_picture picture = machine->type->picture(machine);
        ok = rtr_image_from_picture(&picture, image, &call->error);
    }
    rtr_replay_close(replay, &(rtr_error){0});
    rtr_buffer_free(&png);
    return ok || rtr_fail_in(&call->error, "no picture of frame %" PRIu64, frame);
}

static bool write_bytes(cli_call *call, const rtr_buffer *bytes)
{
    rtr_output output;
    if (!cli_open_output(call, &output))
        return false;
    fwrite(bytes->data, 1, bytes->size, output.stream);
    return cli_close_output(call, &output, true);
}

static bool write_png(cli_call *call, rtr_trace *trace)
{
    uint64_t frame;
    rtr_buffer png = {0};
    rtr_image image = {0};
    bool ok = cli_frame(call, trace, &frame);
    if (ok && !call->at) {
        ok = rtr_trace_read_event(trace, RTR_NAME_SCREENSHOT, frame, &frame, &png, &call->error);
        if (!ok && call->error.code == RTR_ERROR_NOT_FOUND)
            rtr_fail(&call->error, RTR_ERROR_NOT_FOUND,
                     "%s: no screenshot was taken; --at gives the picture of any frame", rtr_trace_name(trace));
    } else if (ok && !is_stored(trace, RTR_NAME_SCREENSHOT, frame, &png)) {
        png.size = 0;
        ok = cli_picture_at(call, trace, frame, &image) && rtr_image_to_png(&image, &png, &call->error);
    }
    ok = ok && write_bytes(call, &png);
    free(image.rgb);
    rtr_buffer_free(&png);
    return ok;
}

static bool write_state(cli_call *call, rtr_trace *trace)
{
    uint64_t frame;
    rtr_buffer state = {0};
    rtr_replay *replay = NULL;
    bool ok = cli_frame(call, trace, &frame) &&
              (is_stored(trace, RTR_NAME_KEYFRAME, frame, &state) ||
               (cli_replay_to(call, trace, frame, &replay) &&
                rtr_session_save_state(rtr_replay_session(replay), &state, &call->error))) &&
              write_bytes(call, &state);
    rtr_replay_close(replay, &(rtr_error){0});
    rtr_buffer_free(&state);
    return ok;
}

const cli_exporter cli_png_exporter = {"png", "the picture at --at, or the last screenshot", write_png, CLI_TAKES_AT};
const cli_exporter cli_state_exporter = {"state", "the machine's savestate at --at", write_state, CLI_TAKES_AT};
