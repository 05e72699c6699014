/* Turns the strokes into bitmaps, in whole numbers alone, and writes them in the plainest form that PGF allows. */
#include "engine/psp/devices/fonts/stand_in.h"

#include "engine/psp/devices/fonts/pgf_layout.h"
#include "engine/psp/devices/fonts/strokes.h"

#include <string.h>

/* Lengths are in 64ths of a pixel, as a PGF's metrics are. */
enum { PIXEL = 64, FULL_LEVEL = 15, SAMPLES_A_SIDE = 4, SLANT = 5 };
enum { FIRST = ' ', LAST = 0xff, COUNT = LAST + 1 - FIRST, ADVANCE_COUNT = 32, MOST_PIXELS = 32 * 32 };
enum { HEADER_BYTES = 0x188, ENTRY_BYTES = 2, RECORD_ALIGNMENT = 4, LONGEST_RUN = 8, BOX_BYTES = 6 };
/* A shadow is a fatter copy at half the size. */
enum { SHADOW_SHRINK = 2, SHADOW_SPREAD = 80 };

typedef struct measures {
    int unit; /* of the strokes */
    int pen_radius;
    int gap; /* in pixels, between one character's last stroke and the next one's first */
    int points;
    int line_height;
    bool italic;
} measures;

typedef struct bitmap {
    int left, top, width, height; /* in pixels */
    uint8_t levels[MOST_PIXELS];
} bitmap;

/* The firmware's two sizes are 10.125 and 7 points, at 128 dots an inch. */
static measures measures_of(psp_font_look look)
{
    measures large = {.unit = 96, .pen_radius = 42, .gap = 3, .points = 648, .line_height = 19 * PIXEL};
    measures small = {.unit = 66, .pen_radius = 34, .gap = 3, .points = 448, .line_height = 13 * PIXEL};
    measures chosen = look.small ? small : large;
    chosen.pen_radius += look.bold ? chosen.pen_radius / 2 : 0;
    chosen.italic = look.italic;
    return chosen;
}

static int pixel_at(int length)
{
    return length < 0 ? -((PIXEL - 1 - length) / PIXEL) : length / PIXEL;
}

static int whole_pixels(const measures *font, int units)
{
    return pixel_at(units * font->unit + PIXEL / 2);
}

/* Points go to the centres of pixels, which keeps upright strokes sharp. */
static psp_point place(const measures *font, psp_point point, int shrink)
{
    int x = (whole_pixels(font, point.x) + 1) * PIXEL + PIXEL / 2;
    int y = whole_pixels(font, point.y) * PIXEL + PIXEL / 2;
    return (psp_point){(x + (font->italic ? y / SLANT : 0)) / shrink, y / shrink};
}

static bool is_near(psp_stroke stroke, psp_point point, int64_t radius)
{
    int64_t along_x = stroke.to.x - stroke.from.x, along_y = stroke.to.y - stroke.from.y;
    int64_t x = point.x - stroke.from.x, y = point.y - stroke.from.y;
    int64_t progress = x * along_x + y * along_y;
    int64_t length_squared = along_x * along_x + along_y * along_y;
    if (progress <= 0)
        return x * x + y * y <= radius * radius;
    if (progress >= length_squared)
        return (x - along_x) * (x - along_x) + (y - along_y) * (y - along_y) <= radius * radius;
    int64_t aside = x * along_y - y * along_x;
    return aside * aside <= radius * radius * length_squared;
}

static bool is_inked(const psp_drawing *drawing, psp_point point, int radius)
{
    for (size_t i = 0; i < drawing->count; i++)
        if (is_near(drawing->strokes[i], point, radius))
            return true;
    return false;
}

static uint8_t level_at(const psp_drawing *drawing, int column, int row, int radius)
{
    enum { STEP = PIXEL / SAMPLES_A_SIDE };
    int inked = 0;
    for (int y = STEP / 2; y < PIXEL; y += STEP)
        for (int x = STEP / 2; x < PIXEL; x += STEP)
            inked += is_inked(drawing, (psp_point){column * PIXEL + x, row * PIXEL + y}, radius);
    return (uint8_t)RTR_MIN(inked, FULL_LEVEL);
}

static psp_drawing place_drawing(const measures *font, psp_drawing drawing, int shrink)
{
    for (psp_stroke *stroke = drawing.strokes; stroke < drawing.strokes + drawing.count; stroke++)
        *stroke = (psp_stroke){place(font, stroke->from, shrink), place(font, stroke->to, shrink)};
    return drawing;
}

static bitmap frame_round(const psp_drawing *drawing, int radius)
{
    if (!drawing->count)
        return (bitmap){0};
    psp_point least = {INT16_MAX, INT16_MAX}, most = {INT16_MIN, INT16_MIN};
    for (const psp_stroke *stroke = drawing->strokes; stroke < drawing->strokes + drawing->count; stroke++) {
        least.x = RTR_MIN(least.x, RTR_MIN(stroke->from.x, stroke->to.x));
        least.y = RTR_MIN(least.y, RTR_MIN(stroke->from.y, stroke->to.y));
        most.x = RTR_MAX(most.x, RTR_MAX(stroke->from.x, stroke->to.x));
        most.y = RTR_MAX(most.y, RTR_MAX(stroke->from.y, stroke->to.y));
    }
    bitmap image = {.left = pixel_at(least.x - radius), .top = pixel_at(most.y + radius) + 1};
    image.width = pixel_at(most.x + radius) + 1 - image.left;
    image.height = image.top - pixel_at(least.y - radius);
    return image;
}

static void paint(bitmap *image, const psp_drawing *drawing, int radius)
{
    for (int i = 0; i < image->width * image->height; i++)
        image->levels[i] = level_at(drawing, image->left + i % image->width, image->top - 1 - i / image->width, radius);
}

static bitmap paint_glyph(const measures *font, const psp_drawing *drawing)
{
    psp_drawing placed = place_drawing(font, *drawing, 1);
    bitmap image = frame_round(&placed, font->pen_radius);
    paint(&image, &placed, font->pen_radius);
    return image;
}

/* Some builds of intraFont read a shadow's box 14 bits late: its left edge as the width, and its second and third
 * pixels as the flags. Unless those are 0, they draw rubbish or crash. */
static bitmap paint_shadow(const measures *font, const psp_drawing *drawing)
{
    enum { BLANK_PIXELS = 3 };
    int radius = (font->pen_radius + SHADOW_SPREAD) / SHADOW_SHRINK;
    psp_drawing placed = place_drawing(font, *drawing, SHADOW_SHRINK);
    bitmap tight = frame_round(&placed, radius);
    bitmap image = {
        .top = tight.top + 1, .width = RTR_MAX(tight.left + tight.width, BLANK_PIXELS), .height = tight.height + 1};
    paint(&image, &placed, radius);
    return image;
}

static void set_number(rtr_buffer *file, size_t offset, uint64_t value, size_t size)
{
    for (size_t i = 0; i < size && !file->failed; i++)
        file->data[offset + i] |= (uint8_t)(value >> 8 * i);
}

static void put_zeros(rtr_buffer *file, size_t count)
{
    while (count--)
        rtr_buffer_put_byte(file, 0);
}

static void put_pair(rtr_buffer *file, int first, int second)
{
    rtr_buffer_put_le(file, (uint32_t)first, 4);
    rtr_buffer_put_le(file, (uint32_t)second, 4);
}

/* Its first 14 bits, the record's size, are left for later. */
static void put_box(rtr_buffer *file, const bitmap *image, unsigned flags)
{
    uint64_t box = flags | PGF_BY_ROWS;
    const int fields[] = {image->top, image->left, image->height, image->width};
    for (size_t i = 0; i < RTR_COUNT(fields); i++)
        box = box << 7 | (fields[i] & 0x7f);
    rtr_buffer_put_le(file, box << 14, BOX_BYTES);
}

static void put_levels(rtr_buffer *file, const bitmap *image)
{
    uint8_t nibbles[2 * MOST_PIXELS] = {0};
    size_t count = 0;
    for (int i = 0, total = image->width * image->height; i < total; i++) {
        if (i % LONGEST_RUN == 0)
            nibbles[count++] = (uint8_t)(16 - RTR_MIN(total - i, LONGEST_RUN));
        nibbles[count++] = image->levels[i];
    }
    for (size_t i = 0; i < count; i += 2)
        rtr_buffer_put_byte(file, (uint8_t)(nibbles[i] | nibbles[i + 1] << 4));
}

/* Only the advance comes from a table, as intraFont requires. Each character has its own shadow. */
static void put_character(rtr_buffer *file, const measures *font, unsigned index)
{
    psp_drawing drawing = psp_draw_character((uint8_t)(FIRST + index));
    bitmap image = paint_glyph(font, &drawing);
    size_t start = file->size;
    put_box(file, &image, PGF_FIRST_TABLE_FLAG << PGF_ADVANCES);
    rtr_buffer_put_le(file, index << 7, 2);
    put_pair(file, image.width * PIXEL, image.height * PIXEL);
    put_pair(file, image.left * PIXEL, -image.width * PIXEL / 2);
    put_pair(file, image.top * PIXEL, 0);
    rtr_buffer_put_le(file, (uint64_t)whole_pixels(font, drawing.width) + font->gap, 1);
    put_levels(file, &image);
    set_number(file, start, file->size - start, 2);

    image = paint_shadow(font, &drawing);
    start = file->size;
    put_box(file, &image, 0);
    put_levels(file, &image);
    set_number(file, start, file->size - start, 2);
    put_zeros(file, -file->size % RECORD_ALIGNMENT);
}

static void put_header(rtr_buffer *file, const measures *font)
{
    enum {
        WIDEST = 12,
        ASCENT = 12,
        DESCENT = 4,
        RESOLUTION = 128 * PIXEL
    }; /* the first three in the strokes' units */
    static const char name[] = "retrace stand-in";
    int width = whole_pixels(font, WIDEST), ascent = whole_pixels(font, ASCENT), descent = whole_pixels(font, DESCENT);
    const int numbers[][3] = {
        {PGF_HEADER_SIZE, 2, HEADER_BYTES},
        {PGF_REVISION, 4, 2},
        {PGF_VERSION, 4, 6},
        {PGF_MAP_LENGTH, 4, COUNT},
        {PGF_GLYPH_COUNT, 4, COUNT},
        {PGF_SHADOW_COUNT, 4, COUNT},
        {PGF_MAP_BITS, 4, 8 * ENTRY_BYTES},
        {PGF_PLACE_BITS, 4, 8 * ENTRY_BYTES},
        {PGF_SHADOW_BITS, 4, 8 * ENTRY_BYTES},
        {PGF_BITS_PER_PIXEL, 1, 4},
        {PGF_SIZES, 4, font->points},
        {PGF_SIZES + 4, 4, font->points},
        {PGF_RESOLUTIONS, 4, RESOLUTION},
        {PGF_RESOLUTIONS + 4, 4, RESOLUTION},
        {PGF_FIRST_CHARACTER, 2, FIRST},
        {PGF_LAST_CHARACTER, 2, LAST},
        {PGF_EXTENTS, 4, ascent * PIXEL},
        {PGF_EXTENTS + 4, 4, -descent * PIXEL},
        {PGF_EXTENTS + 12, 4, ascent * PIXEL},
        {PGF_LARGEST_ADVANCES, 4, width * PIXEL},
        {PGF_LARGEST_ADVANCES + 4, 4, font->line_height},
        {PGF_LARGEST_SIZE, 4, width * PIXEL},
        {PGF_LARGEST_SIZE + 4, 4, (ascent + descent) * PIXEL},
        {PGF_LARGEST_BITMAP, 2, width},
        {PGF_LARGEST_BITMAP + 2, 2, ascent + descent},
        {PGF_TABLE_LENGTHS + PGF_ADVANCES, 1, ADVANCE_COUNT},
        {PGF_SHADOW_SCALES, 4, PIXEL / SHADOW_SHRINK},
        {PGF_SHADOW_SCALES + 4, 4, PIXEL / SHADOW_SHRINK},
    };
    put_zeros(file, HEADER_BYTES);
    if (file->failed)
        return;
    memcpy(file->data + PGF_MAGIC, PGF_MAGIC_TEXT, sizeof PGF_MAGIC_TEXT - 1);
    memcpy(file->data + PGF_NAME, name, sizeof name);
    for (size_t i = 0; i < RTR_COUNT(numbers); i++)
        set_number(file, (size_t)numbers[i][0], (uint32_t)numbers[i][2], (size_t)numbers[i][1]);
}

void psp_make_stand_in_font(psp_font_look look, rtr_buffer *file)
{
    measures font = measures_of(look);
    put_header(file, &font);
    for (int advance = 0; advance < ADVANCE_COUNT; advance++)
        put_pair(file, advance * PIXEL, font.line_height);
    for (unsigned shadow = 0; shadow < COUNT; shadow++)
        rtr_buffer_put_le(file, FIRST + shadow, ENTRY_BYTES);
    for (unsigned glyph = 0; glyph < COUNT; glyph++)
        rtr_buffer_put_le(file, glyph, ENTRY_BYTES);
    size_t places = file->size;
    put_zeros(file, (size_t)COUNT * ENTRY_BYTES);
    size_t records = file->size;
    for (unsigned i = 0; i < COUNT; i++) {
        set_number(file, places + (size_t)i * ENTRY_BYTES, (file->size - records) / RECORD_ALIGNMENT, ENTRY_BYTES);
        put_character(file, &font, i);
    }
}
