#include "tests/pad/ps1/screen.h"

#include "tests/pad/ps1/hardware.h"
#include "tests/pad/ps1/menu.h"

enum { RESET = 0x00, DISPLAY_ON = 0x03, DISPLAY_COLUMNS = 0x06, DISPLAY_LINES = 0x07, DISPLAY_MODE = 0x08 };
enum { FILL = 0x02, RECTANGLE = 0x60, DRAW_MODE = 0xe1, DRAW_AREA_END = 0xe4 };
enum { MODE_320_WIDE = 1, DRAW_TO_DISPLAY = 1 << 10, READY = 1 << 26 };
enum { FIRST_CLOCK = 0x260, CLOCKS_PER_PIXEL = 8, FIRST_LINE = 16, GLYPH_WIDTH = 3, GLYPH_HEIGHT = 5 };

/* A to Z; each octal digit is a row. */
static const uint16_t glyphs[] = {
    025755, 065656, 034443, 065556, 074647, 074644, 034553, 055755, 072227, 011152, 055655, 044447, 057755,
    065555, 025552, 065644, 025563, 065655, 034216, 072222, 055557, 055552, 055775, 055255, 055222, 071247,
};

static void control(uint32_t command, uint32_t value)
{
    GPU_CONTROL = command << 24 | value;
}

static void draw(uint32_t command, uint32_t value)
{
    while (!(GPU_CONTROL & READY))
        continue;
    GPU_DRAW = command << 24 | value;
}

void screen_start(void)
{
    control(RESET, 0);
    control(DISPLAY_MODE, MODE_320_WIDE);
    control(DISPLAY_COLUMNS, FIRST_CLOCK | (FIRST_CLOCK + MENU_WIDTH * CLOCKS_PER_PIXEL) << 12);
    control(DISPLAY_LINES, FIRST_LINE | (FIRST_LINE + MENU_HEIGHT) << 10);
    draw(DRAW_MODE, DRAW_TO_DISPLAY);
    draw(DRAW_AREA_END, (MENU_WIDTH - 1) | (MENU_HEIGHT - 1) << 10);
    control(DISPLAY_ON, 0);
}

void screen_clear(uint32_t colour)
{
    draw(FILL, colour);
    GPU_DRAW = 0;
    GPU_DRAW = MENU_WIDTH | MENU_HEIGHT << 16;
}

void screen_box(unsigned x, unsigned y, unsigned width, unsigned height, uint32_t colour)
{
    draw(RECTANGLE, colour);
    GPU_DRAW = x | y << 16;
    GPU_DRAW = width | height << 16;
}

void screen_text(unsigned x, unsigned y, unsigned dot, const char *text, uint32_t colour)
{
    for (; *text; text++, x += (GLYPH_WIDTH + 1) * dot) {
        unsigned glyph = *text == ' ' ? 0 : glyphs[*text - 'A'];
        for (unsigned row = GLYPH_HEIGHT; row-- > 0;)
            for (unsigned column = GLYPH_WIDTH; column-- > 0; glyph >>= 1)
                if (glyph & 1)
                    screen_box(x + column * dot, y + row * dot, dot, dot, colour);
    }
}
