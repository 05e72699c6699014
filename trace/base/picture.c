#include "trace/base/picture.h"

#include "trace/base/file.h"
#include "trace/base/hash.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_SIDE = 8192, PANEL_GAP = 8, GAP_GREY = 0x30 };

size_t rtr_picture_row_size(const rtr_picture *picture)
{
    return (size_t)picture->width * (picture->format == RTR_PIXELS_XRGB8888 ? 4 : 2);
}

/* A band of rows at a time, since XXH3 is twice as fast on long inputs. */
uint64_t rtr_picture_hash(const rtr_picture *picture)
{
    uint8_t gathered[16384];
    uint64_t hash = (uint64_t)picture->width << 32 | picture->height;
    size_t row_size = rtr_picture_row_size(picture);
    size_t band = RTR_MAX(sizeof gathered / RTR_MAX(row_size, 1), 1);
    for (size_t y = 0; y < picture->height; y += band) {
        const uint8_t *rows = (const uint8_t *)picture->pixels + y * picture->pitch;
        size_t count = RTR_MIN(band, picture->height - y);
        bool in_place = picture->pitch == row_size || count == 1;
        for (size_t i = 0; !in_place && i < count; i++)
            memcpy(gathered + i * row_size, rows + i * picture->pitch, row_size);
        hash = rtr_hash_more(hash, in_place ? rows : gathered, count * row_size);
    }
    return hash;
}

static bool allocate(rtr_image *image, uint32_t width, uint32_t height, rtr_error *error)
{
    *image = (rtr_image){.rgb = calloc((size_t)width * height, 3), .width = width, .height = height};
    return image->rgb || rtr_fail_memory(error);
}

static uint8_t widen(unsigned value, unsigned bits)
{
    value &= (1U << bits) - 1;
    return (uint8_t)(value << (8 - bits) | value >> (2 * bits - 8));
}

static void convert_pixel(const uint8_t *row, uint32_t x, rtr_pixel_format format, uint8_t *rgb)
{
    if (format == RTR_PIXELS_XRGB8888) {
        uint32_t pixel;
        memcpy(&pixel, row + x * sizeof pixel, sizeof pixel);
        rgb[0] = (uint8_t)(pixel >> 16);
        rgb[1] = (uint8_t)(pixel >> 8);
        rgb[2] = (uint8_t)pixel;
        return;
    }
    uint16_t pixel;
    memcpy(&pixel, row + x * sizeof pixel, sizeof pixel);
    unsigned green_bits = format == RTR_PIXELS_RGB565 ? 6 : 5;
    rgb[0] = widen((unsigned)pixel >> (5 + green_bits), 5);
    rgb[1] = widen((unsigned)pixel >> 5, green_bits);
    rgb[2] = widen(pixel, 5);
}

bool rtr_image_from_picture(const rtr_picture *picture, rtr_image *image, rtr_error *error)
{
    if (!picture->width || !picture->height)
        return rtr_fail(error, RTR_ERROR_NOT_FOUND, "the machine has shown no picture yet");
    if (!allocate(image, picture->width, picture->height, error))
        return false;
    uint8_t *rgb = image->rgb;
    for (uint32_t y = 0; y < picture->height; y++)
        for (uint32_t x = 0; x < picture->width; x++, rgb += 3)
            convert_pixel((const uint8_t *)picture->pixels + y * picture->pitch, x, picture->format, rgb);
    return true;
}

bool rtr_image_from_png(const void *png, size_t size, rtr_image *image, rtr_error *error)
{
    png_image reading = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_memory(&reading, png, size))
        return rtr_fail(error, RTR_ERROR_DAMAGED, "not a readable PNG: %s", reading.message);
    reading.format = PNG_FORMAT_RGB;
    bool ok = reading.width <= MAX_SIDE && reading.height <= MAX_SIDE
                  ? allocate(image, reading.width, reading.height, error)
                  : rtr_fail(error, RTR_ERROR_LIMIT, "the PNG is more than %d pixels wide or high", MAX_SIDE);
    if (ok && !png_image_finish_read(&reading, NULL, image->rgb, 0, NULL)) {
        free(image->rgb);
        *image = (rtr_image){0};
        ok = rtr_fail(error, RTR_ERROR_DAMAGED, "not a readable PNG: %s", reading.message);
    }
    png_image_free(&reading);
    return ok;
}

static bool write_png(const rtr_image *image, uint32_t flags, rtr_buffer *png, rtr_error *error)
{
    png_image writing = {.version = PNG_IMAGE_VERSION,
                         .width = image->width,
                         .height = image->height,
                         .format = PNG_FORMAT_RGB,
                         .flags = flags};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(writing); /* NOLINT(bugprone-branch-clone): libpng's macro */
    uint8_t *room = rtr_buffer_room(png, size);
    if (!room)
        return rtr_fail_memory(error);
    if (!png_image_write_to_memory(&writing, room, &size, 0, image->rgb, 0, NULL))
        return rtr_fail(error, RTR_ERROR_SYSTEM, "cannot make a PNG: %s", writing.message);
    png->size += size;
    return true;
}

bool rtr_image_to_png(const rtr_image *image, rtr_buffer *png, rtr_error *error)
{
    return write_png(image, 0, png, error);
}

bool rtr_picture_to_png(const rtr_picture *picture, bool quickly, rtr_buffer *png, rtr_error *error)
{
    rtr_image image = {0};
    bool ok = rtr_image_from_picture(picture, &image, error) &&
              write_png(&image, quickly ? PNG_IMAGE_FLAG_FAST : 0, png, error);
    free(image.rgb);
    return ok;
}

static uint8_t *pixel_at(const rtr_image *image, uint32_t x, uint32_t y)
{
    return x < image->width && y < image->height ? image->rgb + ((size_t)y * image->width + x) * 3 : NULL;
}

static bool pixels_differ(const uint8_t *a, const uint8_t *b)
{
    return a && b ? memcmp(a, b, 3) != 0 : a != b;
}

bool rtr_image_save(const rtr_image *image, const char *path, rtr_replace replace, rtr_error *error)
{
    rtr_buffer png = {0};
    bool ok = rtr_image_to_png(image, &png, error) && rtr_file_write(path, replace, png.data, png.size, error);
    rtr_buffer_free(&png);
    return ok;
}

size_t rtr_image_count_differences(const rtr_image *a, const rtr_image *b)
{
    size_t count = 0;
    for (uint32_t y = 0; y < RTR_MAX(a->height, b->height); y++)
        for (uint32_t x = 0; x < RTR_MAX(a->width, b->width); x++)
            count += pixels_differ(pixel_at(a, x, y), pixel_at(b, x, y));
    return count;
}

bool rtr_image_side_by_side(const rtr_image *a, const rtr_image *b, rtr_image *panels, rtr_error *error)
{
    static const uint8_t magenta[3] = {0xff, 0x00, 0xff};
    uint32_t width = RTR_MAX(a->width, b->width);
    uint32_t step = width + PANEL_GAP;
    if (!allocate(panels, 2 * step + width, RTR_MAX(a->height, b->height), error))
        return false;
    memset(panels->rgb, GAP_GREY, (size_t)panels->width * panels->height * 3);
    for (uint32_t y = 0; y < panels->height; y++) {
        for (uint32_t x = 0; x < width; x++) {
            const uint8_t *left = pixel_at(a, x, y);
            const uint8_t *right = pixel_at(b, x, y);
            uint8_t *marked = pixel_at(panels, 2 * step + x, y);
            if (left)
                memcpy(pixel_at(panels, x, y), left, 3);
            if (right)
                memcpy(pixel_at(panels, step + x, y), right, 3);
            if (pixels_differ(left, right))
                memcpy(marked, magenta, 3);
            else if (left)
                memset(marked, (left[0] + left[1] + left[2]) / 9, 3);
        }
    }
    return true;
}
