#include "replay/video/video.h"

#include "replay/video/encoders.h"
#include "trace/base/file.h"

bool rtr_video_kind_of(const char *path, rtr_video_kind *kind, rtr_error *error)
{
    static const char *const extensions[] = {
        [RTR_VIDEO_GIF] = "gif", [RTR_VIDEO_MP4] = "mp4", [RTR_VIDEO_WEBM] = "webm"};
    for (size_t i = 0; i < RTR_COUNT(extensions); i++) {
        *kind = (rtr_video_kind)i;
        if (rtr_path_has_extension(path, extensions[i]))
            return true;
    }
    return rtr_fail(error, RTR_ERROR_INVALID, "%s: a video's name must end in .gif, .mp4 or .webm", path);
}

static bool check_encoder(rtr_video_kind kind, rtr_error *error)
{
    if (kind == RTR_VIDEO_WAV)
        return true;
    return kind == RTR_VIDEO_GIF ? rtr_gif_check(error) : rtr_ffmpeg_check(kind, error);
}

static bool encode_pictures(rtr_trace *trace, const rtr_video_desc *desc, const rtr_capture *capture, FILE *stream,
                            rtr_error *error)
{
    rtr_canvas canvas;
    bool ok = rtr_canvas_open(trace, desc, capture, &canvas, error);
    if (ok && desc->kind == RTR_VIDEO_GIF)
        ok = rtr_gif_write(&canvas, stream, error);
    else if (ok)
        ok = rtr_ffmpeg_write(&canvas, desc->kind, stream, error);
    rtr_canvas_close(&canvas);
    return ok;
}

bool rtr_video_write(rtr_trace *trace, const rtr_video_desc *desc, FILE *stream, rtr_error *error)
{
    if (!check_encoder(desc->kind, error))
        return false;
    rtr_capture capture;
    bool ok = rtr_capture_run(trace, desc, &capture, error);
    if (ok && desc->kind == RTR_VIDEO_WAV)
        ok = rtr_wav_write(&capture, stream, error);
    else if (ok)
        ok = encode_pictures(trace, desc, &capture, stream, error);
    rtr_capture_free(&capture);
    return ok;
}
