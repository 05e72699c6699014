/* `export` of the picture, the savestate and the battery at a frame. */
#include "engine/tracks.h"
#include "replay/starts/save_file.h"
#include "replay/starts/state_file.h"
#include "tools/cli/formats.h"
#include "tools/cli/machines.h"
#include "trace/model/names.h"
#include "trace/read/inspect.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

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
    ok = ok && cli_write_bytes(call, &png);
    free(image.rgb);
    rtr_buffer_free(&png);
    return ok;
}

static void name_build(const rtr_trace *trace, rtr_buffer *state)
{
    const char *content_hash = rtr_trace_property(trace, RTR_KEY_CONTENT_HASH);
    const char *disc_hash = rtr_trace_property(trace, RTR_KEY_MEDIA_PREFIX "disc");
    if (!content_hash)
        return;
    char build[RTR_SHA256_TEXT];
    snprintf(build, sizeof build, "%s", content_hash);
    if (disc_hash)
        rtr_tracks_identify_build(strtoull(disc_hash, NULL, 16), build);
    rtr_state_name_content(state, build);
}

static bool write_state(cli_call *call, rtr_trace *trace)
{
    uint64_t frame;
    rtr_buffer state = {0};
    rtr_replay_desc desc = cli_replay_desc(call);
    bool ok = cli_frame(call, trace, &frame) && rtr_snapshot_state(trace, &desc, frame, &state, &call->error);
    if (ok)
        name_build(trace, &state);
    ok = ok && rtr_buffer_check(&state, &call->error) && cli_write_bytes(call, &state);
    rtr_buffer_free(&state);
    return ok;
}

static bool write_battery(cli_call *call, const rtr_trace *trace, const rtr_buffer *battery, bool is_folder)
{
    const char *core = rtr_trace_property(trace, RTR_KEY_CORE_NAME);
    if (!is_folder && call->output && rtr_path_has_extension(call->output, "srm"))
        return rtr_save_write_srm(battery, rtr_trace_console(trace), core, call->output, call->force, &call->error);
    if (!is_folder)
        return cli_write_bytes(call, battery);
    if (!call->output || strcmp(call->output, "-") == 0)
        return rtr_fail(&call->error, RTR_ERROR_INVALID, "this machine's save is a folder; name one with -o");
    return rtr_save_write_folder(battery, call->output, call->force, &call->error);
}

static bool write_save(cli_call *call, rtr_trace *trace)
{
    uint64_t frame;
    bool is_folder;
    rtr_buffer battery = {0};
    rtr_replay_desc desc = cli_replay_desc(call);
    bool ok = cli_frame(call, trace, &frame) &&
              rtr_snapshot_battery(trace, &desc, frame, &battery, &is_folder, &call->error) &&
              write_battery(call, trace, &battery, is_folder);
    rtr_buffer_free(&battery);
    return ok;
}

const cli_exporter cli_save_exporter = {"save", "the battery save at --at, or at the end", write_save, CLI_TAKES_AT};
const cli_exporter cli_png_exporter = {"png", "the picture at --at, or the last screenshot", write_png, CLI_TAKES_AT};
const cli_exporter cli_state_exporter = {"state", "the machine's savestate at --at", write_state, CLI_TAKES_AT};
