#include "tools/checks/autotest/autotest.h"

#include "tools/checks/lines.h"
#include "trace/base/file.h"
#include "trace/model/names.h"
#include "trace/read/inspect.h"

#include <stdlib.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

enum { MAX_EXPECTED_SIZE = 256 << 20, MAX_SHOWN_LINE = 400 };

/* The one form of BMP that the tests write: a whole frame buffer as BGRA, bottom row first. */
enum { BMP_HEADER = 54, BMP_WIDTH = 512, BMP_SIZE = BMP_HEADER + BMP_WIDTH * 272 * 4, WIDTH = 480, HEIGHT = 272 };

static guest_text significant_text(const rtr_buffer *buffer)
{
    guest_text all = {(const char *)buffer->data, buffer->size};
    size_t mark = strlen(BYTE_ORDER_MARK);
    if (all.size >= mark && memcmp(all.start, BYTE_ORDER_MARK, mark) == 0)
        all = (guest_text){all.start + mark, all.size - mark};
    while (all.size && (all.start[all.size - 1] == '\n' || all.start[all.size - 1] == '\r'))
        all.size--;
    return all;
}

static char *printable_copy(guest_text line)
{
    rtr_buffer copy = {0};
    if (!line.start)
        return NULL;
    for (size_t i = 0; i < RTR_MIN(line.size, MAX_SHOWN_LINE); i++) {
        unsigned char byte = (unsigned char)line.start[i];
        rtr_buffer_printf(&copy, byte >= ' ' && byte <= '~' ? "%c" : "\\x%02x", byte);
    }
    rtr_buffer_printf(&copy, "%s", line.size > MAX_SHOWN_LINE ? "..." : "");
    return (char *)copy.data;
}

static bool judge_text(rtr_trace *trace, const char *path, autotest_verdict *verdict, rtr_error *error)
{
    rtr_buffer expected = {0};
    rtr_buffer actual = {0};
    bool ok = rtr_file_read(path, MAX_EXPECTED_SIZE, &expected, error) &&
              lines_read(trace, 0, rtr_trace_last_frame(trace), &actual, error);
    if (ok) {
        line_differences found = lines_compare(significant_text(&expected), significant_text(&actual));
        verdict->line = found.first;
        verdict->different_lines = found.count;
        verdict->expected = printable_copy(found.expected);
        verdict->actual = printable_copy(found.actual);
    }
    rtr_buffer_free(&expected);
    rtr_buffer_free(&actual);
    return ok;
}

static bool read_bitmap(const char *path, rtr_image *image, rtr_error *error)
{
    rtr_buffer file = {0};
    uint32_t *pixels = malloc(sizeof *pixels * WIDTH * HEIGHT);
    bool ok = (pixels || rtr_fail_memory(error)) && rtr_file_read(path, MAX_EXPECTED_SIZE, &file, error);
    if (ok && (file.size < BMP_SIZE || memcmp(file.data, "BM", 2) != 0))
        ok = rtr_fail(error, RTR_ERROR_INVALID, "%s: expected a BMP of %dx%d 32-bit pixels", path, BMP_WIDTH, HEIGHT);
    for (size_t y = 0; ok && pixels && y < HEIGHT; y++)
        memcpy(pixels + y * WIDTH, file.data + BMP_HEADER + (HEIGHT - 1 - y) * BMP_WIDTH * 4, sizeof *pixels * WIDTH);
    ok = ok && rtr_image_from_picture(
                   &(rtr_picture){pixels, WIDTH, HEIGHT, sizeof *pixels * WIDTH, RTR_PIXELS_XRGB8888}, image, error);
    free(pixels);
    rtr_buffer_free(&file);
    return ok;
}

static bool judge_picture(rtr_trace *trace, const char *path, autotest_verdict *verdict, rtr_error *error)
{
    rtr_buffer png = {0};
    rtr_image expected = {0};
    rtr_image actual = {0};
    uint64_t frame;
    bool ok = rtr_trace_read_event(trace, RTR_NAME_SCREENSHOT, rtr_trace_last_frame(trace), &frame, &png, error);
    if (!ok && error->code == RTR_ERROR_NOT_FOUND)
        rtr_fail(error, RTR_ERROR_NOT_FOUND, "it took no screenshot");
    ok = ok && read_bitmap(path, &expected, error) && rtr_image_from_png(png.data, png.size, &actual, error);
    if (ok)
        verdict->different_pixels = rtr_image_count_differences(&expected, &actual);
    if (verdict->different_pixels)
        ok = rtr_image_side_by_side(&expected, &actual, &verdict->panels, error);
    rtr_buffer_free(&png);
    free(expected.rgb);
    free(actual.rgb);
    return ok;
}

bool autotest_judge(rtr_trace *trace, const char *stem, autotest_verdict *verdict, rtr_error *error)
{
    char *text_path = rtr_format("%s.expected", stem);
    char *picture_path = rtr_format("%s.expected.bmp", stem);
    bool ok = text_path && picture_path ? judge_text(trace, text_path, verdict, error) : rtr_fail_memory(error);
    if (ok && rtr_file_exists(picture_path))
        ok = judge_picture(trace, picture_path, verdict, error);
    free(text_path);
    free(picture_path);
    return ok;
}
