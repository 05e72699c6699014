/* `export` of the picture and the savestate at a frame. */
#include "tools/cli/formats.h"
#include "tools/cli/machines.h"
#include "trace/model/names.h"
#include "trace/read/inspect.h"

#include <inttypes.h>
#include <stdlib.h>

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
    } else if (ok) {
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
    rtr_replay_desc desc = cli_replay_desc(call);
    bool ok = cli_frame(call, trace, &frame) && rtr_snapshot_state(trace, &desc, frame, &state, &call->error) &&
              write_bytes(call, &state);
    rtr_buffer_free(&state);
    return ok;
}

const cli_exporter cli_png_exporter = {"png", "the picture at --at, or the last screenshot", write_png, CLI_TAKES_AT};
const cli_exporter cli_state_exporter = {"state", "the machine's savestate at --at", write_state, CLI_TAKES_AT};
