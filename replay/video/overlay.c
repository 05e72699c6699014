#include "replay/video/overlay.h"

#include "engine/pad/syntax.h"
#include "trace/read/inspect.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

enum { RGB = 3, GLYPH_WIDTH = 3, GLYPH_HEIGHT = 5, CELL_WIDTH = GLYPH_WIDTH + 1, CELL_HEIGHT = GLYPH_HEIGHT + 1 };
/* The letters are as large as leaves room for a line of about 30. */
enum { WIDTH_FOR_EACH_SCALE = 120 };

/* Each octal digit is a row of three pixels, from the top. */
static const uint16_t glyphs[128] = {
    ['0'] = 075557, ['1'] = 026227, ['2'] = 071747, ['3'] = 071317, ['4'] = 055711, ['5'] = 074717, ['6'] = 074757,
    ['7'] = 071122, ['8'] = 075757, ['9'] = 075717, ['A'] = 025755, ['B'] = 065656, ['C'] = 034443, ['D'] = 065556,
    ['E'] = 074647, ['F'] = 074644, ['G'] = 034553, ['H'] = 055755, ['I'] = 072227, ['J'] = 011152, ['K'] = 055655,
    ['L'] = 044447, ['M'] = 057755, ['N'] = 065555, ['O'] = 025552, ['P'] = 065644, ['Q'] = 025563, ['R'] = 065655,
    ['S'] = 034216, ['T'] = 072222, ['U'] = 055557, ['V'] = 055552, ['W'] = 055775, ['X'] = 055255, ['Y'] = 055222,
    ['Z'] = 071247, [':'] = 002020, ['='] = 007070, ['-'] = 000700,
};

static const uint8_t number_colour[RGB] = {0xff, 0xff, 0xff};
static const uint8_t input_colour[RGB] = {0xff, 0xd8, 0x40};

static void put_pad(rtr_overlay *overlay, unsigned port, const rtr_pad *pad)
{
    static const char *const prefixes[RTR_PAD_COUNT] = {"", "P2:", "P3:", "P4:"};
    for (unsigned bit = 0; bit < RTR_BUTTON_COUNT; bit++) {
        const char *name = overlay->buttons->names[bit];
        if (pad->buttons >> bit & 1)
            rtr_buffer_printf(&overlay->text, " %s%s", prefixes[port],
                              *name ? name : rtr_pad_button_name((uint16_t)(1 << bit)));
    }
    for (unsigned axis = 0; axis < RTR_AXIS_COUNT; axis++)
        if (pad->axes[axis])
            rtr_buffer_printf(&overlay->text, " %s%s=%d", prefixes[port], rtr_pad_axis_name(axis), pad->axes[axis]);
}

static bool compose(rtr_overlay *overlay, uint64_t frame, rtr_error *error)
{
    rtr_input input;
    if (!rtr_pad_reader_at(overlay->pads, frame, &input, error))
        return false;
    overlay->text.size = 0;
    rtr_buffer_printf(&overlay->text, "%*" PRIu64, overlay->digits, frame);
    for (unsigned port = 0; port < RTR_PAD_COUNT; port++)
        put_pad(overlay, port, &input.ports[port]);
    if (input.switches & RTR_SWITCH_RESET)
        rtr_buffer_printf(&overlay->text, " RESET");
    if (input.disc)
        rtr_buffer_printf(&overlay->text, " DISC=%u", input.disc);
    return rtr_buffer_check(&overlay->text, error);
}

static void draw_letter(const rtr_overlay *overlay, uint8_t *rgb, size_t column, size_t line, uint8_t letter,
                        const uint8_t *colour)
{
    size_t scale = overlay->scale;
    unsigned glyph = glyphs[(size_t)toupper(letter) % RTR_COUNT(glyphs)];
    size_t left = (1 + column * CELL_WIDTH) * scale;
    size_t top = (1 + line * CELL_HEIGHT) * scale;
    for (size_t y = 0; y < GLYPH_HEIGHT * scale; y++) {
        unsigned row = glyph >> GLYPH_WIDTH * (GLYPH_HEIGHT - 1 - y / scale);
        for (size_t x = 0; x < GLYPH_WIDTH * scale && left + x < overlay->width; x++)
            if (row >> (GLYPH_WIDTH - 1 - x / scale) & 1)
                memcpy(rgb + ((top + y) * overlay->width + left + x) * RGB, colour, RGB);
    }
}

/* Breaks the text between words, and gives the number of lines. Without pixels it only counts. */
static uint32_t lay_out(const rtr_overlay *overlay, uint8_t *rgb)
{
    const char *text = (const char *)overlay->text.data;
    size_t columns = overlay->width / (CELL_WIDTH * overlay->scale);
    size_t column = 0;
    uint32_t line = 0;
    for (size_t i = 0; text[i]; i++) {
        bool is_number = i < (size_t)overlay->digits;
        if (!is_number && text[i] == ' ' && column + 1 + strcspn(text + i + 1, " ") > columns) {
            line++;
            column = 0;
            continue;
        }
        if (rgb)
            draw_letter(overlay, rgb, column, line, (uint8_t)text[i], is_number ? number_colour : input_colour);
        column++;
    }
    return line + 1;
}

bool rtr_overlay_open(rtr_trace *trace, uint64_t from, uint64_t to, uint32_t width, rtr_overlay *overlay,
                      rtr_error *error)
{
    *overlay = (rtr_overlay){.width = width,
                             .buttons = &rtr_trace_header(trace)->map.buttons,
                             .scale = RTR_MAX(width / WIDTH_FOR_EACH_SCALE, 1),
                             .digits = snprintf(NULL, 0, "%" PRIu64, to)};
    if (!rtr_pad_reader_open(trace, &overlay->pads, error))
        return false;
    uint32_t lines = 1;
    for (uint64_t frame = from; frame <= to; frame = rtr_pad_reader_next_change(overlay->pads)) {
        if (!compose(overlay, frame, error))
            return false;
        lines = RTR_MAX(lines, lay_out(overlay, NULL));
    }
    overlay->height = (1 + lines * CELL_HEIGHT) * overlay->scale;
    return true;
}

void rtr_overlay_close(rtr_overlay *overlay)
{
    rtr_pad_reader_close(overlay->pads);
    rtr_buffer_free(&overlay->text);
}

bool rtr_overlay_draw(rtr_overlay *overlay, uint64_t frame, uint8_t *rgb, rtr_error *error)
{
    if (!compose(overlay, frame, error))
        return false;
    memset(rgb, 0, (size_t)overlay->width * overlay->height * RGB);
    lay_out(overlay, rgb);
    return true;
}
