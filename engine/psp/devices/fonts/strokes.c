#include "engine/psp/devices/fonts/strokes.h"

#include "trace/base/buffer.h"

enum { BASELINE = 3, SPACE_WIDTH = 1, FIRST_ACCENTED = 0xc0, NO_BREAK_SPACE = 0xa0, ACCENT_CENTRE = 2 };
/* How much higher an accent sits on a capital. */
enum { CAPITAL_LIFT = 2 };

/* A point is two hexadecimal digits, x and then y, with the baseline at 3. A space lifts the pen. */
// clang-format off
static const char *const outlines[128] = {
    ['!'] = "0b06 0303", ['"'] = "0b09 2b29", ['#'] = "2b13 4b33 0959 0555", ['$'] = "4a3b1b0a0817374644331304 2c22",
    ['%'] = "036b 0b2b29090b 4565634345", ['&'] = "63191a2b3b4a490604133367", ['\''] = "0b09", ['('] = "2c1a08051321",
    [')'] = "0c1a28251301", ['*'] = "2b27 0a48 084a", ['+'] = "2925 0747", [','] = "141301", ['-'] = "0636",
    ['.'] = "0303", ['/'] = "033b", ['0'] = "1b4b5a544313040a1b", ['1'] = "092b23 0343", ['2'] = "0a1b4b5a58040353",
    ['3'] = "0a1b4b5a584727 475654431304", ['4'] = "434b0555", ['5'] = "5b0b0718485754431304",
    ['6'] = "5a4b1b0a0413435457481807", ['7'] = "0b5b23", ['8'] = "17080a1b4b5a58471706041343545647",
    ['9'] = "041343545a4b1b0a07164657", [':'] = "0808 0303", [';'] = "1818 141301", ['<'] = "4a0744",
    ['='] = "0858 0555", ['>'] = "0a4704", ['?'] = "0a1b3b4a482625 2323", ['@'] = "5559392826356576795b2b09042252",
    ['A'] = "033b63 1555", ['B'] = "030b4b5a584707 4756544303", ['C'] = "6a5b2b0905235364", ['D'] = "030b4b69654303",
    ['E'] = "5b0b0353 0747", ['F'] = "5b0b03 0747", ['G'] = "6a5b2b09052353646747", ['H'] = "0b03 6b63 0767",
    ['I'] = "0b03", ['J'] = "4b4433130405", ['K'] = "0b03 5b06 2853", ['L'] = "0b0353", ['M'] = "030b448b83",
    ['N'] = "030b636b", ['O'] = "2b4b6965432305092b", ['P'] = "030b4b5a574606", ['Q'] = "2b4b6965432305092b 4562",
    ['R'] = "030b4b5a584707 3753", ['S'] = "5a4b1b0a0817475654431304", ['T'] = "0b6b 3b33", ['U'] = "0b052343656b",
    ['V'] = "0b336b", ['W'] = "0b234a638b", ['X'] = "0b63 6b03", ['Y'] = "0b376b 3733", ['Z'] = "0b5b0353",
    ['['] = "2c0c0121", ['\\'] = "0b33", [']'] = "0c2c2101", ['^'] = "082b48", ['_'] = "0151", ['`'] = "0b1a",
    ['a'] = "0819394843 46160504133344", ['b'] = "0b03 0819394844331304", ['c'] = "4839190804133344",
    ['d'] = "4b43 4839190804133344", ['e'] = "06464839190804133344", ['f'] = "3b2b1a13 0939",
    ['g'] = "4941301001 4839190804133344", ['h'] = "0b03 0819394843", ['i'] = "0903 0b0b", ['j'] = "191100 1b1b",
    ['k'] = "0b03 4905 2743", ['l'] = "0b03", ['m'] = "0903 0819293833 3849596863", ['n'] = "0903 0819394843",
    ['o'] = "193948443313040819", ['p'] = "0900 0819394844331304", ['q'] = "4940 4839190804133344",
    ['r'] = "0903 072939", ['s'] = "483919080716364544331304", ['t'] = "1b142333 0939", ['u'] = "0904133344 4943",
    ['v'] = "092349", ['w'] = "0913385369", ['x'] = "0943 4903", ['y'] = "0923 49231000", ['z'] = "09490343",
    ['{'] = "2c1b1807161221", ['|'] = "0c01", ['}'] = "0c1b1827161201", ['~'] = "07183647",
};
// clang-format on
static const char box[] = "030b4b4303";
static const char dotless_i[] = "0903";

/* Latin-1 from FIRST_ACCENTED on, as letters and the marks over them. A space is none. */
static const char accented_letters[] = "AAAAAA CEEEEIIIIDNOOOOOxOUUUUY  aaaaaa ceeeeiiii nooooo ouuuuy y";
static const char accents[] = "`'^~:o ,`'^:`'^: ~`'^~: /`'^:'  `'^~:o ,`'^:`'^: ~`'^~: /`'^:' :";
static const char *const accent_outlines[128] = {
    ['`'] = "1c2b",      ['\''] = "2b3c",      ['^'] = "1b2c3b", ['~'] = "0b1c3b4c",
    [':'] = "1b1b 3b3b", ['o'] = "1b2c3b2a1b", [','] = "233211", ['/'] = "0349",
};

static int digit_value(char digit)
{
    return digit < 'a' ? digit - '0' : digit - 'a' + 10;
}

static void add_outline(psp_drawing *drawing, const char *outline, psp_point shift)
{
    psp_point pen = {0};
    for (const char *next = outline; *next; next += 2) {
        bool is_lifted = next == outline || *next == ' ';
        next += *next == ' ';
        psp_point point = {digit_value(next[0]) + shift.x, digit_value(next[1]) - BASELINE + shift.y};
        if (!is_lifted)
            drawing->strokes[drawing->count++] = (psp_stroke){pen, point};
        pen = point;
    }
}

static psp_drawing draw_outline(const char *outline)
{
    psp_drawing drawing = {0};
    add_outline(&drawing, outline ? outline : box, (psp_point){0});
    for (size_t i = 0; i < drawing.count; i++)
        drawing.width = RTR_MAX(drawing.width, RTR_MAX(drawing.strokes[i].from.x, drawing.strokes[i].to.x));
    return drawing;
}

static psp_drawing draw_accented(uint8_t letter, uint8_t accent)
{
    psp_drawing drawing = draw_outline(letter == 'i' ? dotless_i : outlines[letter]);
    psp_point shift = {drawing.width / 2 - ACCENT_CENTRE, letter < 'a' && accent != ',' ? CAPITAL_LIFT : 0};
    if (accent_outlines[accent])
        add_outline(&drawing, accent_outlines[accent], shift);
    return drawing;
}

psp_drawing psp_draw_character(uint8_t character)
{
    if (character == ' ' || character == NO_BREAK_SPACE)
        return (psp_drawing){.width = SPACE_WIDTH};
    if (character >= FIRST_ACCENTED)
        return draw_accented((uint8_t)accented_letters[character - FIRST_ACCENTED],
                             (uint8_t)accents[character - FIRST_ACCENTED]);
    return draw_outline(character < RTR_COUNT(outlines) ? outlines[character] : NULL);
}
