/* `export` of a run for other people and other tools: video, sound and FCEUX's movies. */
#include "replay/movies/fm2_export.h"
#include "replay/video/video.h"
#include "tools/cli/formats.h"
#include "tools/cli/machines.h"

static bool write_span(cli_call *call, rtr_trace *trace, rtr_video_kind kind)
{
    rtr_video_desc desc = {.replay = cli_replay_desc(call), .kind = kind, .overlay = call->overlay};
    rtr_output output;
    if (!cli_span(call, trace, &desc.from, &desc.to) || !cli_open_output(call, &output))
        return false;
    desc.replay.progress = cli_progress("frame");
    bool ok = rtr_video_write(trace, &desc, output.stream, &call->error);
    cli_progress_end();
    return cli_close_output(call, &output, ok);
}

static bool write_video(cli_call *call, rtr_trace *trace)
{
    if (!call->output)
        return rtr_fail(&call->error, RTR_ERROR_INVALID, "--format video needs -o FILE.gif, FILE.mp4 or FILE.webm");
    rtr_video_kind kind;
    return rtr_video_kind_of(call->output, &kind, &call->error) && write_span(call, trace, kind);
}

static bool write_wav(cli_call *call, rtr_trace *trace)
{
    return write_span(call, trace, RTR_VIDEO_WAV);
}

static bool write_fm2(cli_call *call, rtr_trace *trace)
{
    uint64_t from;
    uint64_t to;
    if (!cli_span(call, trace, &from, &to))
        return false;
    if (from != rtr_trace_first_frame(trace))
        return rtr_fail(&call->error, RTR_ERROR_INVALID, "--format fm2 takes no --from: a movie begins at power-on");
    rtr_replay_desc desc = cli_replay_desc(call);
    rtr_buffer text = {0};
    bool ok = rtr_fm2_export(trace, &desc, to, &text, &call->error) && cli_write_bytes(call, &text);
    rtr_buffer_free(&text);
    return ok;
}

const cli_exporter cli_video_exporter = {"video", "a span as .gif, .mp4 or .webm, going by -o", write_video,
                                         CLI_TAKES_SPAN | CLI_TAKES_OVERLAY};
const cli_exporter cli_wav_exporter = {"wav", "the sound of a span", write_wav, CLI_TAKES_SPAN};
const cli_exporter cli_fm2_exporter = {"fm2", "a NES run as a movie for FCEUX", write_fm2, CLI_TAKES_SPAN};
