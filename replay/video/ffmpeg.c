/* MP4 and WebM, by the user's ffmpeg. It is sent the pictures, and reads the sound from the capture's file. */
#include "replay/video/encoders.h"
#include "trace/base/file.h"
#include "trace/base/os/child.h"

#include <stdlib.h>
#include <string.h>

enum { ANSWER_SECONDS = 60, LEAST_HEIGHT = 400, SHOWN_OUTPUT = 300 };

static const struct {
    const char *name;
    const char *picture_codec;
    const char *sound_codec;
    const char *settings;
} formats[] = {
    [RTR_VIDEO_MP4] = {"mp4", "libx264", "aac", "-crf 18 -preset veryfast -movflags +faststart"},
    [RTR_VIDEO_WEBM] = {"webm", "libvpx-vp9", "libopus", "-crf 24 -b:v 0 -deadline realtime -cpu-used 6"},
};

/* ffmpeg's first complaint is the cause, and the later ones follow from it. */
static bool fail_with(const rtr_child_result *result, rtr_error *error)
{
    *error = result->error;
    if (result->outcome == RTR_CHILD_INTERRUPTED)
        return false;
    const char *output = result->output.size ? (const char *)result->output.data : "";
    int length = (int)RTR_MIN(strcspn(output, "\r\n"), (size_t)SHOWN_OUTPUT);
    return rtr_fail(error, RTR_ERROR_SYSTEM, "ffmpeg %s%s%.*s", result->error.message, length ? ": " : "", length,
                    output);
}

static bool check_codec(const rtr_buffer *listing, const char *codec, rtr_video_kind kind, rtr_error *error)
{
    char word[32];
    snprintf(word, sizeof word, " %s ", codec);
    return (listing->size && strstr((const char *)listing->data, word)) ||
           rtr_fail(error, RTR_ERROR_UNSUPPORTED,
                    "this ffmpeg was built without %s, which a .%s needs; a .gif needs no ffmpeg", codec,
                    formats[kind].name);
}

bool rtr_ffmpeg_check(rtr_video_kind kind, rtr_error *error)
{
    rtr_child_desc desc = {.arguments = (const char *[]){"ffmpeg", "-hide_banner", "-encoders", NULL},
                           .seconds = ANSWER_SECONDS};
    rtr_child_result result;
    bool ok = rtr_child_run(&desc, &result);
    if (ok)
        ok = check_codec(&result.reply, formats[kind].picture_codec, kind, error) &&
             check_codec(&result.reply, formats[kind].sound_codec, kind, error);
    else if (result.error.code == RTR_ERROR_NOT_FOUND)
        rtr_fail(error, RTR_ERROR_NOT_FOUND,
                 "a .%s is made by ffmpeg, which is not on the PATH; install it, or write a .gif, which needs nothing",
                 formats[kind].name);
    else
        fail_with(&result, error);
    rtr_child_result_free(&result);
    return ok;
}

/* Takes the text, and adds each of its words. */
static bool add_words(rtr_words *words, char *text, rtr_error *error)
{
    bool ok = text || rtr_fail_memory(error);
    for (char *rest = text; ok && rest;)
        ok = rtr_words_add(words, strdup(strsep(&rest, " ")), error);
    free(text);
    return ok;
}

static bool add_inputs(rtr_words *words, const rtr_canvas *canvas, rtr_error *error)
{
    const rtr_capture *capture = canvas->capture;
    char *pictures =
        rtr_format("ffmpeg -v error -f rawvideo -pixel_format rgb24 -video_size %ux%u -framerate %u/%d -i -",
                   canvas->image.width, canvas->image.height, capture->frame_rate, RTR_FRAME_RATE_SECONDS);
    if (!add_words(words, pictures, error))
        return false;
    if (!capture->pair_count)
        return true;
    return add_words(words, rtr_format("-f s16le -ar %u -ac 2 -i", rtr_capture_true_rate(capture)), error) &&
           rtr_words_add(words, rtr_format("file:%s", capture->sound_path), error);
}

/* These codecs keep one colour for each two by two pixels, so small pictures are enlarged by an even number. Players
 * guess at the colours unless the file names them. */
static bool add_output(rtr_words *words, const rtr_canvas *canvas, rtr_video_kind kind, const char *path,
                       rtr_error *error)
{
    unsigned scale = canvas->picture_height < LEAST_HEIGHT ? 2 : 1;
    if (canvas->picture_height * scale < LEAST_HEIGHT)
        scale *= 2;
    char *filters =
        rtr_format("-vf scale=iw*%u:ih*%u:flags=neighbor,pad=ceil(iw/2)*2:ceil(ih/2)*2,"
                   "scale=out_color_matrix=bt709:flags=area+accurate_rnd,format=yuv420p,setsar=%ld/1000:max=1000 "
                   "-colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv",
                   scale, scale, (long)(canvas->pixel_aspect * 1000 + 0.5));
    if (!add_words(words, filters, error))
        return false;
    char *codecs = rtr_format("-c:v %s %s -c:a %s -b:a 160k -ar 48000 -f %s", formats[kind].picture_codec,
                              formats[kind].settings, formats[kind].sound_codec, formats[kind].name);
    if (!add_words(words, codecs, error) || !rtr_words_add(words, rtr_format("file:%s", path), error))
        return false;
    return RTR_ARRAY_PUSH(*words, NULL) || rtr_fail_memory(error);
}

static bool encode(rtr_canvas *canvas, const rtr_words *words, rtr_error *error)
{
    rtr_child *child;
    if (!rtr_child_start(&(rtr_child_desc){.arguments = (const char *const *)words->items}, &child, error))
        return false;
    size_t size = (size_t)canvas->image.width * canvas->image.height * 3;
    bool listens = true;
    for (uint64_t done = 0; listens && done < canvas->capture->count; done++) {
        if (!rtr_canvas_next(canvas, error)) {
            rtr_child_end(child, NULL);
            return false;
        }
        listens = rtr_child_send(child, canvas->image.rgb, size);
    }
    rtr_child_result result;
    bool ok = rtr_child_finish(child, &result) || fail_with(&result, error);
    rtr_child_result_free(&result);
    return ok && (listens || rtr_fail(error, RTR_ERROR_SYSTEM, "ffmpeg ended before it had all the frames"));
}

bool rtr_ffmpeg_write(rtr_canvas *canvas, rtr_video_kind kind, FILE *stream, rtr_error *error)
{
    /* Both formats go back to fill in their headers, which a stream may not allow. */
    char *path = rtr_format("%s/video", canvas->capture->folder);
    if (!path)
        return rtr_fail_memory(error);
    rtr_words words = {0};
    bool ok = add_inputs(&words, canvas, error) && add_output(&words, canvas, kind, path, error) &&
              encode(canvas, &words, error) && rtr_file_copy_to(path, stream, error);
    rtr_words_free(&words);
    free(path);
    return ok;
}
