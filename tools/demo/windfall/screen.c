#include "screen.h"

#include "console.h"
#include "game.h"

#define NAME_TABLE 0x2000
#define PALETTES 0x3f00
#define PALETTE_BYTES 32
#define ROWS 30
#define COLUMNS 32
#define HEART '@'
#define MIRRORED 0x40
#define OFF_SCREEN 0xff

enum { TILE_BACK = 0, TILE_STANDING = 3, TILE_STEPPING = 6 };

/* Each character is a tile of tiles.s. */
/* clang-format off */
static const char orchard[ROWS][COLUMNS + 1] = {
    "                                ",
    "                                ",
    "                                ",
    "                                ",
    "       eccccf   eccf    eccccf  ",
    "     ecabbabacccabbacccabaabbacf",
    "    eabaabababaabbabaababaabbaab",
    "    babbabaabbabaabaabbabbabaaba",
    "    abaababbaababbaababaababbaab",
    "    gbabaababbaabaabbabbabaabbab",
    "     gdbabbadddabdddbddabbabaddh",
    "       gdddh   gh       gdddh   ",
    "        ij               ij     ",
    " klm    ij               ij     ",
    "        ij        klm    ij     ",
    "    klm ij               ij  klm",
    "        ij               ij     ",
    "        ij               ij     ",
    "        ij               ij     ",
    "        ij               ij     ",
    "        ij               ij     ",
    "        ij               ij     ",
    "nnnns   ij               ij     ",
    "ootuons ij               ij     ",
    "oovvoop ij r  rr   r   r ij  rr ",
    "nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn",
    "ooqoooooooqooooqooooooqoooooqooo",
    "oooooqoooooooqooooooqooooqoooooq",
    "qoooooooqooooooooqoooooooooqoooo",
    "oooooooooooooooooooooooooooooooo",
};

static const uint8_t palettes[PALETTE_BYTES] = {
    0x21, 0x02, 0x16, 0x30, /* the status line */
    0x21, 0x0a, 0x1a, 0x2a, /* leaves */
    0x21, 0x07, 0x17, 0x30, /* trunks, clouds and the banner */
    0x21, 0x07, 0x17, 0x29, /* the ground */
    0x21, 0x0f, 0x17, 0x37, /* the hedgehog and burrs */
    0x21, 0x05, 0x16, 0x36, /* apples */
    0x21, 0x18, 0x28, 0x38, /* pears */
    0x21, 0x03, 0x14, 0x34, /* plums */
};
/* clang-format on */

/* The palette of each four rows of the orchard, as the attribute table has it. */
static const uint8_t bands[8] = {0x00, 0x55, 0x55, 0xaa, 0xaa, 0xff, 0xff, 0xff};
static const uint8_t skies[4] = {0x21, 0x11, 0x26, 0x01};
static const char banners[3][13] = {" PUSH START ", "            ", " GAME  OVER "};
static const int8_t sway[8] = {0, 1, 1, 1, 0, -1, -1, -1};

static uint8_t ticks;
static uint8_t sprite_end;

static void seek_ppu(uint16_t address)
{
    PPU_ADDRESS = address >> 8;
    PPU_ADDRESS = address & 0xff;
}

static void write_text(char *place, const char *text)
{
    while (*text)
        *place++ = *text++;
}

void draw_orchard(void)
{
    uint8_t row;
    uint8_t i;

    seek_ppu(PALETTES);
    for (i = 0; i < PALETTE_BYTES; ++i)
        PPU_DATA = palettes[i];
    seek_ppu(NAME_TABLE);
    for (row = 0; row < ROWS; ++row) {
        for (i = 0; i < COLUMNS; ++i)
            PPU_DATA = orchard[row][i];
    }
    for (i = 0; i < 64; ++i)
        PPU_DATA = bands[i / 8];
    for (i = 0; i < 64; ++i)
        sprites[i * 4] = OFF_SCREEN;
}

static void draw_sprite(uint8_t x, uint8_t y, uint8_t tile, uint8_t attributes)
{
    uint8_t *sprite = sprites + sprite_end;

    sprite[0] = y - 1;
    sprite[1] = tile;
    sprite[2] = attributes;
    sprite[3] = x;
    sprite_end += 4;
}

static void draw_drop(uint8_t x, uint8_t y, uint8_t kind)
{
    draw_sprite(x, y, kind, kind == BURR ? 0 : kind - APPLE + 1);
}

static void draw_hedgehog(void)
{
    uint8_t legs = hedgehog_x & 8 ? TILE_STEPPING : TILE_STANDING;
    uint8_t attributes = faces_left ? MIRRORED : 0;
    uint8_t x;
    uint8_t i;

    for (i = 0; i < carried; ++i)
        draw_drop(hedgehog_x + 8 + sway[(ticks / 4 + i) % 8], GROUND_Y - 20 - i * 7, pile[i]);
    for (i = 0; i < 3; ++i) {
        x = hedgehog_x + (faces_left ? 2 - i : i) * 8;
        draw_sprite(x, GROUND_Y - 15, TILE_BACK + i, attributes);
        draw_sprite(x, GROUND_Y - 7, legs + i, attributes);
    }
}

static void draw_drops(void)
{
    const struct drop *drop;

    for (drop = drops; drop < drops + MAX_DROPS; ++drop) {
        if (drop->kind != NOTHING)
            draw_drop(drop->x + sway[drop->hanging % 8], drop->y, drop->kind);
    }
}

static void draw_status(void)
{
    uint16_t rest = score;
    uint8_t i;

    for (i = 10; i > 6; --i) {
        status_line[i] = '0' + rest % 10;
        rest /= 10;
    }
    status_line[17] = '0' + day;
    for (i = 20; i < COLUMNS; ++i)
        status_line[i] = i - 20 < hearts ? HEART : ' ';
}

void draw_frame(void)
{
    static uint8_t drawn_phase = 0xff;
    uint8_t old_end = sprite_end;

    ++ticks;
    sky_color = skies[day / 2 % 4];
    if (phase != drawn_phase) {
        drawn_phase = phase;
        write_text(status_line, phase == TITLE ? "            WINDFALL" : " SCORE       DAY    ");
        write_text(banner, banners[phase]);
    }
    if (phase == TITLE)
        return;
    draw_status();
    sprite_end = 0;
    if ((dazed & 4) == 0)
        draw_hedgehog();
    draw_drops();
    for (; old_end > sprite_end; old_end -= 4)
        sprites[old_end - 4] = OFF_SCREEN;
}
