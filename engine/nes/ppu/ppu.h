/* The 2C02 picture processor and its PAL and Dendy kin, after the NESdev wiki's pages "PPU rendering", "PPU scrolling",
 * "PPU sprite evaluation" and "PPU registers", and the notes in AccuracyCoin's source.
 *
 * dots.c is the definition: what happens on each dot. spans.c reaches the same state in longer strides, and is used
 * wherever the CPU leaves the PPU alone for that long. */
#ifndef RTR_ENGINE_NES_PPU_PPU_H
#define RTR_ENGINE_NES_PPU_PPU_H

#include "engine/nes/cartridge.h"

typedef struct nes_console nes_console;

enum {
    NES_WIDTH = 256,
    NES_HEIGHT = 240,
    NES_LINE_DOTS = RTR_M6502_LINE_DOTS,
    NES_PPU_REGISTER_COUNT = 8,
    NES_OAM_SIZE = 256,
    NES_LINE_SPRITES = 8,
    NES_LINE_OAM_SIZE = 4 * NES_LINE_SPRITES,
    NES_PALETTE_SIZE = 32,
    NES_COLOR_COUNT = 64,
    NES_EMPHASIS_COUNT = 8,
    NES_LATCH_PARTS = 3,
};

/* One of the eight that can be drawn on a line. */
typedef struct nes_sprite {
    uint8_t x; /* counts down to its first pixel */
    uint8_t attributes;
    uint8_t low; /* bit planes, with the next pixel on top */
    uint8_t high;
} nes_sprite;

typedef struct nes_ppu {
    uint64_t clock; /* dots since power-on */
    uint16_t line;  /* with `dot`, the next to happen; the pre-render line is the last */
    uint16_t dot;
    bool is_odd_frame;
    bool is_warming_up;
    bool has_drawn;
    uint8_t *pages[NES_PPU_PAGES]; /* the cartridge's, as of `clock` */

    uint8_t control;
    uint8_t mask;
    uint8_t status;
    bool misses_vblank;
    uint16_t v; /* the address in use */
    uint16_t t; /* the one that it is reloaded from */
    uint8_t fine_x;
    bool is_second_write;
    uint8_t last_scroll; /* these two as last written, which only the trace needs */
    uint8_t last_address;
    uint8_t read_buffer;
    uint64_t read_end; /* the cycle after the data port was last read */
    uint8_t latch;     /* what write-only registers read as */
    uint64_t latch_cycles[NES_LATCH_PARTS];

    /* Dots until a register access takes effect, or 0. */
    uint8_t mask_delay;
    uint8_t address_delay;
    uint8_t data_delay;
    uint8_t next_mask;
    bool data_is_read;

    /* The low byte of an address shares its pins with the data, so a chip outside keeps it. */
    uint8_t address_low;
    uint8_t bus_data;
    bool a12;
    uint64_t a12_fell;

    uint8_t tile;
    uint8_t tile_palette;
    uint8_t tile_low;
    uint16_t shift_low;
    uint16_t shift_high;
    uint8_t shift_palette_low;
    uint8_t shift_palette_high;
    uint8_t next_palette;

    uint8_t oam_address;
    uint8_t oam_data;
    uint8_t line_oam_address;
    uint8_t bytes_to_copy;
    bool line_oam_is_full;
    bool search_is_over;
    bool found_sprite_zero;
    bool has_sprite_zero;
    uint8_t corrupt_row;
    uint8_t sprite_y;
    uint8_t sprite_tile;
    bool sprites_wait;
    bool sprites_wait_late;
    nes_sprite sprites[NES_LINE_SPRITES];

    uint8_t line_oam[NES_LINE_OAM_SIZE]; /* "secondary OAM" */
    uint8_t palette[NES_PALETTE_SIZE];
    uint8_t oam[NES_OAM_SIZE];
} nes_ppu;

/* The picture, and tables that are worked out from the PPU's state when they are next needed. */
typedef struct nes_screen {
    bool has_colors;
    bool has_pairs;
    bool has_sprite_lines;
    bool has_picture;
    uint32_t colors[NES_PALETTE_SIZE];
    uint32_t pairs[256][2];            /* two background pixels, of four bits each */
    uint64_t sprite_lines[NES_HEIGHT]; /* a bit for each sprite that a line's search will find */
    uint32_t nibbles[256];             /* a bit plane's pixels, four bits apart and from the lowest up */
    uint32_t rgb[NES_EMPHASIS_COUNT][NES_COLOR_COUNT];
    uint32_t pixels[NES_HEIGHT][NES_WIDTH];
} nes_screen;

void nes_screen_init(nes_screen *screen, nes_tv tv);
void nes_ppu_reset(nes_console *nes);
/* After a state has been loaded. */
void nes_ppu_resume(nes_console *nes);
void nes_ppu_take_pages(nes_console *nes);

/* Up to the start of the CPU's cycle. */
void nes_ppu_catch_up(nes_console *nes);
/* Only as far as the CPU could notice. Returns the next cycle on which to call it again. */
uint64_t nes_ppu_run_events(nes_console *nes);
/* At the start of the CPU's cycle, once the events have run. */
rtr_m6502_beam nes_ppu_beam(const nes_console *nes);

uint8_t nes_ppu_read(nes_console *nes, unsigned index);
void nes_ppu_write(nes_console *nes, unsigned index, uint8_t data);

#endif
