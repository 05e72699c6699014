/* An animated GIF, by giflib, which is loaded only when one is written. Each frame holds just the pixels that changed,
 * in colours of its own. */
#include "replay/video/encoders.h"
#include "replay/video/palette.h"
#include "trace/base/os/library.h"

#include <gif_lib.h>
#include <stdlib.h>
#include <string.h>

#define GIFLIB RTR_LIBRARY_FILE("gif", 7)

/* clang-format off */
#define GIFLIB_FUNCTIONS(X) \
    X(EGifOpen) X(EGifCloseFile) X(EGifSetGifVersion) X(EGifPutScreenDesc) X(EGifPutImageDesc) X(EGifPutLine) \
    X(EGifPutExtension) X(EGifPutExtensionLeader) X(EGifPutExtensionBlock) X(EGifPutExtensionTrailer) \
    X(EGifGCBToExtension) X(GifErrorString)
/* clang-format on */

enum { RGB = 3, COLOUR_BITS = 8, CONTROL_BLOCK_SIZE = 4 };
/* Times are in hundredths of a second. Browsers take a shorter delay than this for a tenth. */
enum { TICKS_A_SECOND = 100, SHORTEST_DELAY = 2, LONGEST_DELAY = UINT16_MAX };

typedef struct giflib {
    rtr_library *library;
#define MEMBER(function) __typeof__(function) *(function);
    GIFLIB_FUNCTIONS(MEMBER)
} giflib;

typedef struct rectangle {
    uint32_t left;
    uint32_t top;
    uint32_t right; /* just outside it, as is the bottom */
    uint32_t bottom;
} rectangle;

typedef struct animation {
    giflib lib;
    GifFileType *file;
    uint32_t width;
    uint32_t height;
    uint8_t *shown; /* the last picture that was written */
    bool has_shown;
    uint8_t *waiting; /* the next, whose delay is not yet known */
    uint64_t waiting_since;
    bool follows_a_pause;
    uint32_t *changed; /* the pixels in which the two differ */
    uint8_t *indexes;
    uint8_t *line;
} animation;

static bool load_giflib(giflib *lib, rtr_error *error)
{
    if (!rtr_library_open(GIFLIB, &lib->library, error))
        return rtr_fail_in(error, "a .gif needs giflib");
#define FIND(function) &&rtr_library_find(lib->library, #function, &lib->function)
    return (true GIFLIB_FUNCTIONS(FIND)) || rtr_fail(error, RTR_ERROR_VERSION, GIFLIB " lacks a function of giflib 5");
}

bool rtr_gif_check(rtr_error *error)
{
    giflib lib = {0};
    bool ok = load_giflib(&lib, error);
    rtr_library_close(lib.library);
    return ok;
}

static bool fail_with(const animation *gif, int code, rtr_error *error)
{
    const char *cause = gif->lib.GifErrorString(code);
    return rtr_fail(error, RTR_ERROR_SYSTEM, "cannot write the GIF: %s", cause ? cause : "giflib gives no cause");
}

/* The stream remembers a failure for its owner, who knows the file's name. */
static int write_bytes(GifFileType *file, const GifByteType *bytes, int size)
{
    fwrite(bytes, 1, (size_t)size, file->UserData);
    return size;
}

static bool put_header(animation *gif, rtr_error *error)
{
    static const char application[] = "NETSCAPE2.0";
    static const uint8_t loop_for_ever[] = {1, 0, 0};
    const giflib *lib = &gif->lib;
    lib->EGifSetGifVersion(gif->file, true);
    bool ok = lib->EGifPutScreenDesc(gif->file, (int)gif->width, (int)gif->height, COLOUR_BITS, 0, NULL) &&
              lib->EGifPutExtensionLeader(gif->file, APPLICATION_EXT_FUNC_CODE) &&
              lib->EGifPutExtensionBlock(gif->file, sizeof application - 1, application) &&
              lib->EGifPutExtensionBlock(gif->file, sizeof loop_for_ever, loop_for_ever) &&
              lib->EGifPutExtensionTrailer(gif->file);
    return ok || fail_with(gif, gif->file->Error, error);
}

static bool has_changed(const animation *gif, uint32_t x, uint32_t y)
{
    size_t at = ((size_t)y * gif->width + x) * RGB;
    return !gif->has_shown || memcmp(gif->waiting + at, gif->shown + at, RGB) != 0;
}

/* Gives how many there are. With none, the rectangle is one pixel, since a frame cannot be empty. */
static size_t gather_changes(animation *gif, rectangle *bounds)
{
    size_t count = 0;
    *bounds = (rectangle){gif->width, gif->height, 0, 0};
    for (uint32_t y = 0; y < gif->height; y++) {
        for (uint32_t x = 0; x < gif->width; x++) {
            if (!has_changed(gif, x, y))
                continue;
            const uint8_t *pixel = gif->waiting + ((size_t)y * gif->width + x) * RGB;
            gif->changed[count++] = (uint32_t)(pixel[0] << 16 | pixel[1] << 8 | pixel[2]);
            *bounds =
                (rectangle){RTR_MIN(bounds->left, x), RTR_MIN(bounds->top, y), RTR_MAX(bounds->right, x + 1), y + 1};
        }
    }
    if (!count)
        *bounds = (rectangle){0, 0, 1, 1};
    return count;
}

static bool put_frame_head(animation *gif, rectangle bounds, const rtr_palette *palette, int clear, unsigned delay)
{
    GraphicsControlBlock control = {.DisposalMode = DISPOSE_DO_NOT, .DelayTime = (int)delay, .TransparentColor = clear};
    GifByteType block[CONTROL_BLOCK_SIZE];
    gif->lib.EGifGCBToExtension(&control, block);
    GifColorType colours[RTR_PALETTE_SIZE] = {0};
    for (unsigned i = 0; i < palette->count; i++)
        colours[i] = (GifColorType){palette->colours[i][0], palette->colours[i][1], palette->colours[i][2]};
    ColorMapObject map = {.ColorCount = 2, .BitsPerPixel = 1, .Colors = colours};
    for (; map.ColorCount < RTR_MAX((int)palette->count, clear + 1); map.ColorCount *= 2)
        map.BitsPerPixel++;
    return gif->lib.EGifPutExtension(gif->file, GRAPHICS_EXT_FUNC_CODE, sizeof block, block) &&
           gif->lib.EGifPutImageDesc(gif->file, (int)bounds.left, (int)bounds.top, (int)(bounds.right - bounds.left),
                                     (int)(bounds.bottom - bounds.top), false, &map);
}

static bool put_frame(animation *gif, unsigned delay, rtr_error *error)
{
    rectangle bounds;
    size_t count = gather_changes(gif, &bounds);
    bool has_holes = count < (size_t)(bounds.right - bounds.left) * (bounds.bottom - bounds.top);
    rtr_palette palette;
    if (!rtr_palette_make(gif->changed, count, RTR_PALETTE_SIZE - has_holes, &palette, gif->indexes, error))
        return false;
    int clear = has_holes ? (int)palette.count : NO_TRANSPARENT_COLOR;
    bool ok = put_frame_head(gif, bounds, &palette, clear, delay);
    const uint8_t *index = gif->indexes;
    for (uint32_t y = bounds.top; ok && y < bounds.bottom; y++) {
        for (uint32_t x = bounds.left; x < bounds.right; x++)
            gif->line[x] = has_changed(gif, x, y) ? *index++ : (uint8_t)clear;
        ok = gif->lib.EGifPutLine(gif->file, gif->line + bounds.left, (int)(bounds.right - bounds.left));
    }
    memcpy(gif->shown, gif->waiting, (size_t)gif->width * gif->height * RGB);
    gif->has_shown = true;
    return ok || fail_with(gif, gif->file->Error, error);
}

static bool show_until(animation *gif, uint64_t time, rtr_error *error)
{
    uint64_t left = RTR_MAX(time, gif->waiting_since + SHORTEST_DELAY) - gif->waiting_since;
    gif->follows_a_pause = left > SHORTEST_DELAY;
    gif->waiting_since += left;
    for (; left > LONGEST_DELAY; left -= LONGEST_DELAY / 2)
        if (!put_frame(gif, LONGEST_DELAY / 2, error))
            return false;
    return put_frame(gif, (unsigned)left, error);
}

/* When so many frames have passed, to the nearest step. */
static uint64_t time_after(const rtr_capture *capture, uint64_t frames, uint64_t step)
{
    uint64_t divisor = capture->frame_rate * step;
    return (frames * TICKS_A_SECOND * RTR_FRAME_RATE_SECONDS + divisor / 2) / divisor * step;
}

/* At 60 frames a second, one picture in six has no time of its own, and is left out. One that follows a pause is kept
 * all the same, since a single wrong frame may be the very bug. */
static bool put_frames(animation *gif, rtr_canvas *canvas, rtr_error *error)
{
    const rtr_capture *capture = canvas->capture;
    gif->follows_a_pause = true;
    for (uint64_t frame = 0; frame < capture->count; frame++) {
        if (!rtr_canvas_next(canvas, error))
            return false;
        if (!canvas->has_changed)
            continue;
        uint64_t time = time_after(capture, frame, SHORTEST_DELAY);
        if (frame && (time > gif->waiting_since || gif->follows_a_pause) && !show_until(gif, time, error))
            return false;
        memcpy(gif->waiting, canvas->image.rgb, (size_t)gif->width * gif->height * RGB);
    }
    return show_until(gif, time_after(capture, capture->count, 1), error);
}

static bool put_file(animation *gif, rtr_canvas *canvas, FILE *stream, rtr_error *error)
{
    int code = 0;
    gif->file = gif->lib.EGifOpen(stream, write_bytes, &code);
    if (!gif->file)
        return fail_with(gif, code, error);
    bool ok = put_header(gif, error) && put_frames(gif, canvas, error);
    bool closed = gif->lib.EGifCloseFile(gif->file, &code);
    return ok && (closed || fail_with(gif, code, error));
}

bool rtr_gif_write(rtr_canvas *canvas, FILE *stream, rtr_error *error)
{
    size_t area = (size_t)canvas->image.width * canvas->image.height;
    animation gif = {.width = canvas->image.width,
                     .height = canvas->image.height,
                     .shown = calloc(area, RGB),
                     .waiting = calloc(area, RGB),
                     .changed = calloc(area, sizeof *gif.changed),
                     .indexes = malloc(area),
                     .line = malloc(canvas->image.width)};
    bool ok = (gif.shown && gif.waiting && gif.changed && gif.indexes && gif.line) || rtr_fail_memory(error);
    ok = ok && load_giflib(&gif.lib, error) && put_file(&gif, canvas, stream, error);
    rtr_library_close(gif.lib.library);
    free(gif.shown);
    free(gif.waiting);
    free(gif.changed);
    free(gif.indexes);
    free(gif.line);
    return ok;
}
