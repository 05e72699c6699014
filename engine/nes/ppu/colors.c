/* The PPU makes no RGB, only a square wave for each colour. We decode that as a television would, with the voltages and
 * phases of the NESdev wiki's page "NTSC video". */
#include "engine/nes/ppu/parts.h"

enum { PHASES = 12, BLACK = 312, WHITE = 1100, ONE = 1000 }; /* millivolts, and the scale of the factors below */
enum { TURN_COSINE = 996, TURN_SINE = 87 }; /* a 2C02G's hues slip by 5 degrees with each step of brightness */
enum { LAST_HUE = 12, FIRST_BLACK = 14 };

/* By dimming, the wave's half, and brightness. */
static const int levels[2][2][4] = {
    {{228, 312, 552, 880}, {616, 840, 1100, 1100}},
    {{192, 256, 448, 712}, {500, 676, 896, 896}},
};

/* Of 15 degrees, and on in steps of minus 30. */
static const int cosines[PHASES] = {966, 966, 707, 259, -259, -707, -966, -966, -707, -259, 259, 707};

static bool is_in_phase(unsigned hue, unsigned phase)
{
    return (hue + phase) % PHASES < PHASES / 2;
}

/* Each bit of emphasis dims the half of the wave that is opposite its colour. */
static int signal_at(unsigned color, unsigned emphasis, unsigned phase)
{
    unsigned hue = color & 0x0f;
    if (hue >= FIRST_BLACK)
        return BLACK;
    bool is_high = hue == 0 || (hue <= LAST_HUE && is_in_phase(hue, phase));
    bool is_dimmed = false;
    for (unsigned bit = 0; bit < 3; bit++)
        is_dimmed |= emphasis >> bit & 1 && is_in_phase(4 * bit, phase);
    return levels[is_dimmed][is_high][color >> 4];
}

static uint32_t channel(int64_t y, int64_t chroma)
{
    int64_t full = (int64_t)PHASES * (WHITE - BLACK) * ONE * ONE;
    int64_t value = ((y * ONE * ONE + chroma) * 255 + full / 2) / full;
    return (uint32_t)RTR_MIN(RTR_MAX(value, 0), 255);
}

/* The factors are those of BT.470's YUV. */
static uint32_t decode(unsigned color, unsigned emphasis)
{
    int64_t y = 0;
    int64_t u = 0;
    int64_t v = 0;
    for (unsigned phase = 0; phase < PHASES; phase++) {
        int64_t level = signal_at(color, emphasis, phase) - BLACK;
        y += level;
        u += 2 * level * cosines[phase];
        v += 2 * level * cosines[(phase + PHASES / 4) % PHASES];
    }
    for (unsigned brightness = 0; brightness < color >> 4; brightness++) {
        int64_t turned_u = (u * TURN_COSINE + v * TURN_SINE) / ONE;
        v = (v * TURN_COSINE - u * TURN_SINE) / ONE;
        u = turned_u;
    }
    return channel(y, 1140 * v) << 16 | channel(y, -395 * u - 581 * v) << 8 | channel(y, 2032 * u);
}

void nes_screen_init(nes_screen *screen, nes_tv tv)
{
    for (unsigned emphasis = 0; emphasis < NES_EMPHASIS_COUNT; emphasis++) {
        /* The 50 Hz chips exchange red and green. */
        unsigned wired = tv == NES_NTSC ? emphasis : (emphasis & 4) | (emphasis & 1) << 1 | (emphasis >> 1 & 1);
        for (unsigned color = 0; color < NES_COLOR_COUNT; color++)
            screen->rgb[emphasis][color] = decode(color, wired);
    }
    for (unsigned plane = 0; plane < RTR_COUNT(screen->nibbles); plane++)
        for (unsigned x = 0; x < 8; x++)
            screen->nibbles[plane] |= (plane >> (7 - x) & 1) << 4 * x;
}

void nes_screen_mix_colors(nes_screen *screen, const nes_ppu *ppu)
{
    unsigned bits = ppu->mask & GREY ? 0x30 : NES_COLOR_COUNT - 1;
    for (size_t i = 0; i < NES_PALETTE_SIZE; i++)
        screen->colors[i] = screen->rgb[ppu->mask >> EMPHASIS_SHIFT][ppu->palette[i] & bits];
    screen->has_colors = true;
    screen->has_pairs = false;
}
