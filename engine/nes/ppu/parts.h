/* What the PPU's own files share: its registers' bits, and the small steps that dots and spans are both made of. */
#ifndef RTR_ENGINE_NES_PPU_PARTS_H
#define RTR_ENGINE_NES_PPU_PARTS_H

#include "engine/nes/mappers/mapper.h"

enum control {
    NAMETABLE_BITS = 0x03,
    STEPS_DOWN = 0x04,
    SPRITE_TABLE = 0x08,
    BACKGROUND_TABLE = 0x10,
    TALL_SPRITES = 0x20,
    ENABLES_NMI = 0x80,
};

enum mask {
    GREY = 0x01,
    LEFT_BACKGROUND = 0x02,
    LEFT_SPRITES = 0x04,
    SHOWS_BACKGROUND = 0x08,
    SHOWS_SPRITES = 0x10,
    EMPHASIS_SHIFT = 5,
};

enum status { OVERFLOW = 0x20, SPRITE_ZERO_HIT = 0x40, VBLANK = 0x80 };
enum attributes { SPRITE_PALETTE = 0x03, BEHIND = 0x20, FLIPS_X = 0x40, FLIPS_Y = 0x80 };

/* The fields of v and t. */
enum { COARSE_X = 0x001f, COARSE_Y = 0x03e0, NAMETABLE_X = 0x0400, NAMETABLE_Y = 0x0800, FINE_Y = 0x7000 };
enum { X_BITS = COARSE_X | NAMETABLE_X, Y_BITS = COARSE_Y | NAMETABLE_Y | FINE_Y, V_BITS = X_BITS | Y_BITS };

enum { A12 = 0x1000, NAMETABLES = 0x2000, ATTRIBUTES = 0x23c0, PALETTE = 0x3f00, ADDRESS_BITS = 0x3fff };
enum { HIGH_PLANE = 8, SPRITE_COLORS = 0x10, FIRST_WATCHED_TILE = 0x0fd0 };

enum dots {
    TILE_DOTS = 8,
    FLAG_DOT = 1,
    SEARCH_DOT = 65,
    SPRITE_FETCH_DOT = 257,
    FIRST_RELOAD_Y_DOT = 280,
    LAST_RELOAD_Y_DOT = 304,
    PREFETCH_DOT = 321,
    SPARE_FETCH_DOT = 337,
    WAIT_DOT = 339,
    PATTERN_PHASE = 4, /* each fetch has eight dots, and its pattern's address goes out on the fifth */
};

/* A mapper takes a rise of A12 for a new line only after about three cycles of the CPU. */
enum { A12_REST_DOTS = 10 };

/* clock.c */
void nes_ppu_run(nes_console *nes, uint64_t clock);
/* Stops short where the status would not change. */
void nes_ppu_run_for_status(nes_console *nes, uint64_t clock);
void nes_ppu_set_nmi(nes_console *nes, uint8_t control, uint8_t status, uint64_t cycle);
void nes_ppu_set_mask(nes_console *nes, uint8_t mask);
/* dots.c: none of these moves the clock. */
void nes_ppu_render_dot(nes_console *nes);
void nes_ppu_rest(nes_console *nes, unsigned dot_count);
void nes_ppu_search_for_tile(nes_ppu *ppu);
/* spans.c: dots 0 to 257 of a visible line, the rest of one, and the eight dots of one tile of the picture. */
bool nes_ppu_can_draw_line(const nes_ppu *ppu);
bool nes_ppu_line_may_set_status(nes_console *nes);
void nes_ppu_draw_line(nes_console *nes);
void nes_ppu_prepare_line(nes_console *nes);
void nes_ppu_draw_tile(nes_console *nes);
/* colors.c */
void nes_screen_mix_colors(nes_screen *screen, const nes_ppu *ppu);

static inline uint64_t clock_at(const nes_console *nes, uint64_t cycle)
{
    return cycle * nes->timing.fifths_per_cycle / RTR_M6502_BEAM_CYCLES;
}

/* The CPU's cycle in which a dot happens. */
static inline uint64_t cycle_of(const nes_console *nes, uint64_t clock)
{
    return ((clock + 1) * RTR_M6502_BEAM_CYCLES - 1) / nes->timing.fifths_per_cycle;
}

static inline bool is_prerender(const nes_console *nes)
{
    return nes->ppu.line == nes->timing.line_count - 1;
}

static inline bool is_enabled(const nes_ppu *ppu)
{
    return ppu->mask & (SHOWS_BACKGROUND | SHOWS_SPRITES);
}

static inline bool is_rendering(const nes_console *nes)
{
    return is_enabled(&nes->ppu) && (nes->ppu.line < NES_HEIGHT || is_prerender(nes));
}

static inline const uint32_t *colors_of(nes_console *nes)
{
    if (!nes->screen.has_colors)
        nes_screen_mix_colors(&nes->screen, &nes->ppu);
    return nes->screen.colors;
}

/* The sprites' four clear colours are the background's. */
static inline unsigned palette_index(unsigned address)
{
    return address & 3 ? address % NES_PALETTE_SIZE : address % SPRITE_COLORS;
}

static inline void drive_a12(nes_console *nes, unsigned address, uint64_t clock)
{
    nes_ppu *ppu = &nes->ppu;
    const nes_mapper *mapper = nes->cartridge.header.mapper;
    bool is_high = address & A12;
    if (!mapper->see_a12 || is_high == ppu->a12)
        return;
    ppu->a12 = is_high;
    if (!is_high)
        ppu->a12_fell = clock;
    else if (clock - ppu->a12_fell >= A12_REST_DOTS)
        mapper->see_a12(nes, cycle_of(nes, clock));
}

static inline uint8_t peek(const nes_ppu *ppu, unsigned address)
{
    return ppu->pages[address / NES_CHR_PAGE][address % NES_CHR_PAGE];
}

static inline uint8_t read_memory(nes_console *nes, unsigned address)
{
    uint8_t data = peek(&nes->ppu, address);
    const nes_mapper *mapper = nes->cartridge.header.mapper;
    if (address % A12 >= FIRST_WATCHED_TILE && mapper->see_tile && address < NAMETABLES &&
        mapper->see_tile(&nes->cartridge, address)) {
        nes_cartridge_map(&nes->cartridge);
        nes_ppu_take_pages(nes);
    }
    return data;
}

static inline unsigned tile_address(unsigned v)
{
    return NAMETABLES | (v & 0x0fff);
}

static inline unsigned attribute_address(unsigned v)
{
    return ATTRIBUTES | (v & (NAMETABLE_X | NAMETABLE_Y)) | (v >> 4 & 0x38) | (v >> 2 & 0x07);
}

static inline uint8_t palette_in(uint8_t attribute, unsigned v)
{
    return attribute >> ((v >> 4 & 4) | (v & 2)) & 3;
}

static inline unsigned pattern_address(uint8_t control, uint8_t tile, unsigned v)
{
    return (control & BACKGROUND_TABLE ? A12 : 0) | (unsigned)tile << 4 | (v & FINE_Y) >> 12;
}

static inline uint16_t next_column(unsigned v)
{
    return (uint16_t)((v & COARSE_X) == COARSE_X ? v ^ X_BITS : v + 1);
}

/* A nametable has 30 rows. From the two beyond them, the count wraps without leaving it. */
static inline uint16_t next_row(unsigned v)
{
    enum { FINE_STEP = 0x1000, COARSE_STEP = 0x0020, LAST_ROW = 29 * COARSE_STEP };
    if ((v & FINE_Y) != FINE_Y)
        return (uint16_t)(v + FINE_STEP);
    unsigned row = v & COARSE_Y;
    v &= ~(unsigned)(FINE_Y | COARSE_Y);
    return (uint16_t)(row == LAST_ROW ? v ^ NAMETABLE_Y : v | ((row + COARSE_STEP) & COARSE_Y));
}

static inline void reload_v(nes_ppu *ppu, unsigned bits)
{
    ppu->v = (uint16_t)((ppu->v & ~bits) | (ppu->t & bits));
}

static inline unsigned sprite_height(const nes_ppu *ppu)
{
    return ppu->control & TALL_SPRITES ? 16 : 8;
}

/* Only the line's low byte is compared, so the pre-render line passes for one near the top. */
static inline bool is_in_range(const nes_ppu *ppu, uint8_t y)
{
    return (unsigned)((uint8_t)ppu->line - y) < sprite_height(ppu);
}

static inline unsigned sprite_address(const nes_ppu *ppu, const nes_sprite *sprite)
{
    unsigned row = (unsigned)(ppu->line - ppu->sprite_y);
    unsigned tile = ppu->sprite_tile;
    if (sprite->attributes & FLIPS_Y)
        row = ~row;
    if (ppu->control & TALL_SPRITES)
        return (tile & 1 ? A12 : 0) | (tile & 0xfe) << 4 | (row & 8) << 1 | (row & 7);
    return (ppu->control & SPRITE_TABLE ? A12 : 0) | tile << 4 | (row & 7);
}

static inline uint8_t sprite_plane(const nes_ppu *ppu, const nes_sprite *sprite, uint8_t data)
{
    if (!is_in_range(ppu, ppu->sprite_y))
        return 0;
    if (!(sprite->attributes & FLIPS_X))
        return data;
    unsigned bits = (data & 0x0fU) << 4 | data >> 4;
    bits = (bits & 0x33) << 2 | (bits >> 2 & 0x33);
    return (uint8_t)((bits & 0x55) << 1 | (bits >> 1 & 0x55));
}

static inline void restart_search(nes_ppu *ppu)
{
    ppu->line_oam_address = 0;
    ppu->bytes_to_copy = 0;
    ppu->line_oam_is_full = false;
    ppu->search_is_over = false;
}

/* Past the eighth sprite, the search steps on to the next byte as well as the next sprite. */
static inline unsigned step_askew(unsigned oam_address)
{
    return ((oam_address + 4) & ~3U) | ((oam_address + 1) & 3);
}

#endif
