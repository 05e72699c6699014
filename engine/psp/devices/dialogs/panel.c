#include "engine/psp/devices/dialogs/panel.h"

enum { MARGIN = 24, LINE_HEIGHT = 16, HINT_LINES = 2, FULL_LEVEL = 15, PIXEL = 64, BOX = 0x7f };
enum { HINT_BASELINE = PSP_SCREEN_HEIGHT - HINT_LINES * LINE_HEIGHT, EVERY_CHANNEL = 0x010101, BRIGHT_STEP = 12 };

/* The font has only Latin-1, so any other character is a box. */
static uint32_t next_character(const char **text)
{
    const uint8_t *start = (const uint8_t *)*text;
    const uint8_t *end = start + 1;
    while (*start >= 0x80 && (*end & 0xc0) == 0x80)
        end++;
    *text = (const char *)end;
    if (*start < 0x80)
        return *start;
    return end - start == 2 && *start <= 0xc3 ? (*start & 3U) << 6 | (start[1] & 0x3fU) : BOX;
}

static int advance_of(const psp_glyph *glyph)
{
    return glyph->metrics.advances[0] / PIXEL;
}

/* A line ends at a line feed, or else after the last word that fits. */
static const char *end_of_line(psp_pgf font, const char *text)
{
    const char *after_space = NULL;
    for (int width = 0; *text && *text != '\n';) {
        const char *start = text;
        psp_glyph glyph = psp_pgf_glyph(font, next_character(&text), BOX, false);
        width += advance_of(&glyph);
        if (width > PSP_SCREEN_WIDTH - 2 * MARGIN)
            return after_space ? after_space : start;
        if (*start == ' ')
            after_space = text;
    }
    return *text ? text + 1 : text;
}

static void draw_glyph(psp_pgf font, const psp_glyph *glyph, int left, int baseline,
                       uint32_t pixels[][PSP_SCREEN_WIDTH])
{
    uint8_t levels[PSP_GLYPH_SIDE][PSP_GLYPH_SIDE];
    psp_pgf_unpack(font, glyph, levels);
    for (int y = 0; y < glyph->metrics.height; y++) {
        uint32_t *row = pixels[baseline - glyph->metrics.top + y] + left + glyph->metrics.left;
        for (int x = 0; x < glyph->metrics.width; x++)
            if (levels[y][x])
                row[x] = (UINT8_MAX - (FULL_LEVEL - levels[y][x]) * BRIGHT_STEP) * (uint32_t)EVERY_CHANNEL;
    }
}

/* The margins are wider than any glyph reaches, so nothing needs clipping. */
static void draw_text(psp_pgf font, const char *text, int baseline, int last_baseline,
                      uint32_t pixels[][PSP_SCREEN_WIDTH])
{
    for (; *text && baseline <= last_baseline; baseline += LINE_HEIGHT) {
        const char *end = end_of_line(font, text);
        for (int left = MARGIN; text < end;) {
            psp_glyph glyph = psp_pgf_glyph(font, next_character(&text), BOX, false);
            draw_glyph(font, &glyph, left, baseline, pixels);
            left += advance_of(&glyph);
        }
    }
}

void psp_draw_panel(psp_pgf font, const char *text, const char *hint, uint32_t pixels[][PSP_SCREEN_WIDTH])
{
    enum { QUARTERS = 0x3f3f3f, GREY = 0x202020 };
    for (size_t y = 0; y < PSP_SCREEN_HEIGHT; y++)
        for (size_t x = 0; x < PSP_SCREEN_WIDTH; x++)
            pixels[y][x] = (pixels[y][x] >> 2 & QUARTERS) + GREY;
    draw_text(font, text, MARGIN + LINE_HEIGHT, HINT_BASELINE - 2 * LINE_HEIGHT, pixels);
    draw_text(font, hint, HINT_BASELINE, HINT_BASELINE + (HINT_LINES - 1) * LINE_HEIGHT, pixels);
}
