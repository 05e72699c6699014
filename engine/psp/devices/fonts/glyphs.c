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

static psp_glyph glyph_of(psp_machine *psp, uint32_t font, uint32_t character, bool shadow)
{
    uint16_t fallback = psp_font_library_at(psp, psp_font_at(psp, font).library).fallback;
    return psp_pgf_glyph(file_of(psp, font), (uint16_t)character, fallback, shadow);
}

static uint32_t describe_font(psp_machine *psp, uint32_t font, uint32_t address)
{
    if (!font || !address)
        return PSP_FONT_ERROR_ARGUMENT;
    psp_pgf_summary summary = psp_pgf_summarize(file_of(psp, font));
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
    psp_write(psp, address, &info, sizeof info);
    psp_write(psp, address + (uint32_t)sizeof info, &summary.bits_per_pixel, 1);
    return 0;
}

static uint32_t measure(psp_machine *psp, uint32_t font, uint32_t character, uint32_t address, bool shadow,
                        bool box_only)
{
    if (!font || !address)
        return PSP_FONT_ERROR_ARGUMENT;
    psp_glyph_metrics metrics = glyph_of(psp, font, character, shadow).metrics;
    if (box_only)
        psp_write32(psp, address, (uint32_t)(metrics.width | metrics.height << 16));
    else
        psp_write(psp, address, &metrics, sizeof metrics);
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

typedef struct area {
    uint32_t x, y, width, height;
} area;

/* A fraction of x shifts that share of each pixel into the next. */
static uint32_t draw(psp_machine *psp, uint32_t font, uint32_t character, uint32_t image_address, bool shadow,
                     area clip)
{
    if (!font || !image_address)
        return PSP_FONT_ERROR_ARGUMENT;
    canvas image = {0};
    uint8_t pixels[PSP_GLYPH_SIDE][PSP_GLYPH_SIDE] = {0};
    psp_glyph glyph = glyph_of(psp, font, character, shadow);
    psp_read(psp, image_address, &image, sizeof image);
    psp_pgf_unpack(file_of(psp, font), &glyph, pixels);
    for (int32_t row = 0; row < glyph.metrics.height; row++) {
        uint32_t y = (uint32_t)((image.y >> FRACTION_BITS) + row), carried = 0;
        for (int32_t column = 0; column <= glyph.metrics.width; column++) {
            uint32_t x = (uint32_t)((image.x >> FRACTION_BITS) + column), ink = pixels[row][column] * 0x11U;
            uint32_t passed_on = ink * ((uint32_t)image.x % ONE) / ONE;
            if (x < image.width && y < image.height && x - clip.x < clip.width && y - clip.y < clip.height)
                add_ink(psp, &image, x, y, ink - passed_on + carried);
            carried = passed_on;
        }
    }
    return 0;
}

static const area no_clip = {0, 0, UINT32_MAX, UINT32_MAX};

PSP_ANSWER_TO(describe_character, (font, character, address), measure(psp, font, character, address, false, false))
PSP_ANSWER_TO(describe_shadow, (font, character, address), measure(psp, font, character, address, true, false))
PSP_ANSWER_TO(get_character_box, (font, character, address), measure(psp, font, character, address, false, true))
PSP_ANSWER_TO(get_shadow_box, (font, character, address), measure(psp, font, character, address, true, true))
PSP_ANSWER_TO(draw_character, (font, character, image_address),
              draw(psp, font, character, image_address, false, no_clip))
PSP_ANSWER_TO(draw_shadow, (font, character, image_address), draw(psp, font, character, image_address, true, no_clip))
PSP_ANSWER_TO(draw_character_clipped, (font, character, image_address, x, y, width, height),
              draw(psp, font, character, image_address, false, (area){x, y, width, height}))
PSP_ANSWER_TO(draw_shadow_clipped, (font, character, image_address, x, y, width, height),
              draw(psp, font, character, image_address, true, (area){x, y, width, height}))

static const psp_function functions[] = {
    {"sceFontGetFontInfo", PSP_RUN(describe_font), 2, 0, 0},
    {"sceFontGetCharInfo", PSP_RUN(describe_character), 3, 0, 0},
    {"sceFontGetShadowInfo", PSP_RUN(describe_shadow), 3, 0, 0},
    {"sceFontGetCharImageRect", PSP_RUN(get_character_box), 3, 0, 0},
    {"sceFontGetShadowImageRect", PSP_RUN(get_shadow_box), 3, 0, 0},
    {"sceFontGetCharGlyphImage", PSP_RUN(draw_character), 3, 0, 0},
    {"sceFontGetShadowGlyphImage", PSP_RUN(draw_shadow), 3, 0, 0},
    {"sceFontGetCharGlyphImage_Clip", PSP_RUN(draw_character_clipped), 7, 0, 0},
    {"sceFontGetShadowGlyphImage_Clip", PSP_RUN(draw_shadow_clipped), 7, 0, 0},
    {0},
};

const psp_library psp_glyphs_library = {.name = "glyphs", .functions = functions};
