/* Measuring and drawing the characters of an open font. */
#include "engine/psp/devices/fonts/fonts.h"
#include "engine/psp/devices/fonts/pgf.h"

enum { FRACTION_BITS = 6, ONE = 1 << FRACTION_BITS, PIXELS_4 = 0, PIXELS_8 = 2 };

/* SceFontUserImageBufferRec. */
typedef struct canvas {
    uint32_t format;
    int32_t x, y; /* in 64ths */
    uint16_t width, height, row_size, padding;
    uint32_t address;
} canvas;

static psp_pgf file_of(psp_machine *psp, uint32_t handle)
{
    psp_font font = psp_font_at(psp, handle);
    const uint8_t *bytes = psp_memory_read(psp->memory, font.data, font.size);
    return (psp_pgf){bytes, bytes ? font.size : 0};
}

static psp_glyph glyph_of(psp_machine *psp, const uint32_t *arguments, bool shadow)
{
    uint16_t fallback = psp_font_library_at(psp, psp_font_at(psp, arguments[0]).library).fallback;
    return psp_pgf_glyph(file_of(psp, arguments[0]), (uint16_t)arguments[1], fallback, shadow);
}

static uint32_t describe_font(psp_machine *psp, const uint32_t *arguments)
{
    if (!arguments[0] || !arguments[1])
        return PSP_FONT_ERROR_ARGUMENT;
    psp_pgf_summary summary = psp_pgf_summarize(file_of(psp, arguments[0]));
    struct {
        int32_t limits[PSP_FONT_LIMIT_COUNT];
        float limits_in_pixels[PSP_FONT_LIMIT_COUNT];
        uint16_t widest, tallest;
        uint32_t glyph_count, shadow_count;
        psp_font_style style;
    } info = {.widest = summary.widest, .tallest = summary.tallest, .glyph_count = summary.glyph_count};
    for (int i = 0; i < PSP_FONT_LIMIT_COUNT; i++) {
        info.limits[i] = summary.limits[i];
        info.limits_in_pixels[i] = (float)summary.limits[i] / ONE;
    }
    for (int i = 0; i < 2; i++) {
        info.style.sizes[i] = (float)summary.sizes[i] / ONE;
        info.style.resolutions[i] = (float)summary.resolutions[i] / ONE;
    }
    psp_write(psp, arguments[1], &info, sizeof info);
    psp_write(psp, arguments[1] + (uint32_t)sizeof info, &summary.bits_per_pixel, 1);
    return 0;
}

static uint32_t measure(psp_machine *psp, const uint32_t *arguments, bool shadow, bool box_only)
{
    if (!arguments[0] || !arguments[2])
        return PSP_FONT_ERROR_ARGUMENT;
    psp_glyph_metrics metrics = glyph_of(psp, arguments, shadow).metrics;
    if (box_only)
        psp_write32(psp, arguments[2], (uint32_t)(metrics.width | metrics.height << 16));
    else
        psp_write(psp, arguments[2], &metrics, sizeof metrics);
    return 0;
}

/* Ink adds up. The firmware draws in no other formats than these two. */
static void add_ink(psp_machine *psp, const canvas *image, uint32_t x, uint32_t y, uint32_t ink)
{
    bool narrow = image->format == PIXELS_4;
    uint8_t *byte = narrow || image->format == PIXELS_8
                        ? psp_writable(psp, image->address + y * image->row_size + (x >> narrow), 1)
                        : NULL;
    uint32_t shift = narrow ? x % 2 * 4 : 0, full = narrow ? 0x0f : 0xff;
    if (byte)
        *byte = (uint8_t)((*byte & ~(full << shift)) | RTR_MIN((*byte >> shift & full) + (ink >> 4 * narrow), full)
                                                           << shift);
}

/* The clip is x, y, width and height. A fraction of x shifts that share of each pixel into the next. */
static uint32_t draw(psp_machine *psp, const uint32_t *arguments, bool shadow, const uint32_t clip[4])
{
    if (!arguments[0] || !arguments[2])
        return PSP_FONT_ERROR_ARGUMENT;
    canvas image = {0};
    uint8_t pixels[PSP_GLYPH_SIDE][PSP_GLYPH_SIDE] = {0};
    psp_glyph glyph = glyph_of(psp, arguments, shadow);
    psp_read(psp, arguments[2], &image, sizeof image);
    psp_pgf_unpack(file_of(psp, arguments[0]), &glyph, pixels);
    for (int32_t row = 0; row < glyph.metrics.height; row++) {
        uint32_t y = (uint32_t)((image.y >> FRACTION_BITS) + row), carried = 0;
        for (int32_t column = 0; column <= glyph.metrics.width; column++) {
            uint32_t x = (uint32_t)((image.x >> FRACTION_BITS) + column), ink = pixels[row][column] * 0x11U;
            uint32_t passed_on = ink * ((uint32_t)image.x % ONE) / ONE;
            if (x < image.width && y < image.height && x - clip[0] < clip[2] && y - clip[1] < clip[3])
                add_ink(psp, &image, x, y, ink - passed_on + carried);
            carried = passed_on;
        }
    }
    return 0;
}

static const uint32_t no_clip[] = {0, 0, UINT32_MAX, UINT32_MAX};

PSP_ANSWER(describe_character, measure(psp, arguments, false, false))
PSP_ANSWER(describe_shadow, measure(psp, arguments, true, false))
PSP_ANSWER(get_character_box, measure(psp, arguments, false, true))
PSP_ANSWER(get_shadow_box, measure(psp, arguments, true, true))
PSP_ANSWER(draw_character, draw(psp, arguments, false, no_clip))
PSP_ANSWER(draw_shadow, draw(psp, arguments, true, no_clip))
PSP_ANSWER(draw_character_clipped, draw(psp, arguments, false, arguments + 3))
PSP_ANSWER(draw_shadow_clipped, draw(psp, arguments, true, arguments + 3))

static const psp_function functions[] = {
    {"sceFontGetFontInfo", describe_font, 2, 0, 0},
    {"sceFontGetCharInfo", describe_character, 3, 0, 0},
    {"sceFontGetShadowInfo", describe_shadow, 3, 0, 0},
    {"sceFontGetCharImageRect", get_character_box, 3, 0, 0},
    {"sceFontGetShadowImageRect", get_shadow_box, 3, 0, 0},
    {"sceFontGetCharGlyphImage", draw_character, 3, 0, 0},
    {"sceFontGetShadowGlyphImage", draw_shadow, 3, 0, 0},
    {"sceFontGetCharGlyphImage_Clip", draw_character_clipped, 7, 0, 0},
    {"sceFontGetShadowGlyphImage_Clip", draw_shadow_clipped, 7, 0, 0},
    {0},
};

const psp_library psp_glyphs_library = {.name = "glyphs", .functions = functions};
