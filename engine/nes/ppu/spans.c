/* A visible line in two strides, or where the CPU breaks in, a tile at a time. Each leaves every field of the PPU as
 * dots.c would. */
#include "engine/nes/ppu/parts.h"

#include <string.h>

enum { LINE_TILES = NES_WIDTH / 8, PREFETCHED_TILES = 2, SPRITE_COUNT = NES_OAM_SIZE / 4 };

/* Eight pixels of four bits, the leftmost lowest. */
typedef uint32_t strip;

typedef struct tile_row {
    uint8_t tile;
    uint8_t palette;
    uint8_t low;
    uint8_t high;
} tile_row;

static const strip lowest_bits = 0x11111111;

static inline tile_row fetch_tile(nes_console *nes, uint8_t control, unsigned v)
{
    tile_row row = {.tile = peek(&nes->ppu, tile_address(v))};
    unsigned address = pattern_address(control, row.tile, v);
    row.palette = palette_in(peek(&nes->ppu, attribute_address(v)), v);
    const uint8_t *planes = &nes->ppu.pages[address / NES_CHR_PAGE][address % NES_CHR_PAGE];
    row.low = planes[0];
    row.high = row.tile < FIRST_WATCHED_TILE >> 4 ? planes[HIGH_PLANE] : read_memory(nes, address | HIGH_PLANE);
    return row;
}

static inline strip strip_of(const nes_screen *screen, tile_row row)
{
    return screen->nibbles[row.low] | screen->nibbles[row.high] << 1 | row.palette * (lowest_bits << 2);
}

static tile_row next_tile(const nes_ppu *ppu)
{
    return (tile_row){.palette = ppu->next_palette, .low = (uint8_t)ppu->shift_low, .high = (uint8_t)ppu->shift_high};
}

/* Leaves the two tiles in the shift registers. */
static void load_tiles(nes_ppu *ppu, tile_row first, tile_row second)
{
    ppu->shift_low = (uint16_t)(first.low << 8 | second.low);
    ppu->shift_high = (uint16_t)(first.high << 8 | second.high);
    ppu->shift_palette_low = first.palette & 1 ? 0xff : 0;
    ppu->shift_palette_high = first.palette & 2 ? 0xff : 0;
    ppu->next_palette = second.palette;
    ppu->tile = second.tile;
    ppu->tile_palette = second.palette;
    ppu->tile_low = second.low;
    ppu->bus_data = second.high;
}

static void read_shifters(const nes_console *nes, strip strips[PREFETCHED_TILES])
{
    const nes_ppu *ppu = &nes->ppu;
    const nes_screen *screen = &nes->screen;
    strips[0] =
        strip_of(screen, (tile_row){.low = (uint8_t)(ppu->shift_low >> 8), .high = (uint8_t)(ppu->shift_high >> 8)});
    strips[0] |= screen->nibbles[ppu->shift_palette_low] << 2 | screen->nibbles[ppu->shift_palette_high] << 3;
    strips[1] = strip_of(screen, next_tile(ppu));
}

static void fetch_line(nes_console *nes, strip strips[LINE_TILES + PREFETCHED_TILES])
{
    nes_ppu *ppu = &nes->ppu;
    const nes_screen *screen = &nes->screen;
    read_shifters(nes, strips);
    uint8_t control = ppu->control;
    unsigned v = ppu->v;
    for (size_t i = PREFETCHED_TILES; i < LINE_TILES; i++) {
        strips[i] = strip_of(screen, fetch_tile(nes, control, v));
        v = next_column(v);
    }
    tile_row last_shown = fetch_tile(nes, control, v);
    v = next_column(v);
    strips[LINE_TILES] = strip_of(screen, last_shown);
    load_tiles(ppu, last_shown, fetch_tile(nes, control, v));
    ppu->v = next_row(next_column(v));
}

static void scroll_and_clip(const nes_ppu *ppu, const strip *restrict fetched, strip *restrict shown)
{
    if (!(ppu->mask & SHOWS_BACKGROUND)) {
        memset(shown, 0, LINE_TILES * sizeof *shown);
        return;
    }
    unsigned shift = 4U * ppu->fine_x;
    for (size_t i = 0; i < LINE_TILES; i++)
        shown[i] = fetched[i] >> shift | fetched[i + 1] << 1 << (31 - shift);
    if (!(ppu->mask & LEFT_BACKGROUND))
        shown[0] = 0;
}

static void mix_pairs(nes_screen *screen)
{
    uint32_t colors[16];
    for (size_t i = 0; i < RTR_COUNT(colors); i++)
        colors[i] = screen->colors[i & 3 ? i : 0];
    for (size_t pair = 0; pair < RTR_COUNT(screen->pairs); pair++) {
        screen->pairs[pair][0] = colors[pair & 0x0f];
        screen->pairs[pair][1] = colors[pair >> 4];
    }
    screen->has_pairs = true;
}

static inline void draw_background(nes_console *nes, const strip *strips, size_t first, size_t end)
{
    nes_screen *screen = &nes->screen;
    uint32_t *pixels = &screen->pixels[nes->ppu.line][8 * first];
    colors_of(nes);
    if (!screen->has_pairs)
        mix_pairs(screen);
    for (size_t i = first; i < end; i++, pixels += 8) {
        strip eight = strips[i];
        for (size_t pair = 0; pair < 4; pair++)
            memcpy(pixels + 2 * pair, screen->pairs[eight >> 8 * pair & 0xff], sizeof screen->pairs[0]);
    }
}

/* The lowest bit of each pixel that is not clear. */
static strip solid_pixels(strip pixels)
{
    return (pixels | pixels >> 1) & lowest_bits;
}

/* The strips hold one more after the line's last. */
static strip strip_at(const strip *strips, unsigned x)
{
    return (strip)(((uint64_t)strips[x / 8 + 1] << 32 | strips[x / 8]) >> 4 * (x % 8));
}

/* `taken` marks the pixels that an earlier sprite has, or where no sprite shows. */
static void draw_sprite(nes_console *nes, size_t slot, unsigned x, const strip *background, strip *taken)
{
    nes_ppu *ppu = &nes->ppu;
    const nes_sprite *sprite = &ppu->sprites[slot];
    strip pattern = strip_of(&nes->screen, (tile_row){.low = sprite->low, .high = sprite->high});
    strip own = solid_pixels(pattern) & ~strip_at(taken, x);
    strip overlap = own & solid_pixels(strip_at(background, x));
    uint64_t placed = (uint64_t)own << 4 * (x % 8);
    taken[x / 8] |= (strip)placed;
    taken[x / 8 + 1] |= (strip)(placed >> 32);
    strip last_pixel = x >= NES_WIDTH - 8 ? 1U << 4 * (NES_WIDTH - 1 - x) : 0;
    if (slot == 0 && ppu->has_sprite_zero && overlap & ~last_pixel)
        ppu->status |= SPRITE_ZERO_HIT;
    if (sprite->attributes & BEHIND)
        own ^= overlap;
    const uint32_t *colors = &nes->screen.colors[SPRITE_COLORS | (sprite->attributes & SPRITE_PALETTE) << 2];
    uint32_t *pixels = &nes->screen.pixels[ppu->line][x];
    for (; own; own &= own - 1) {
        unsigned shift = (unsigned)__builtin_ctz(own);
        pixels[shift / 4] = colors[pattern >> shift & 3];
    }
}

static inline void draw_sprites(nes_console *nes, const strip *background, size_t first_tile, size_t end_tile)
{
    nes_ppu *ppu = &nes->ppu;
    unsigned width = 8 * (unsigned)(end_tile - first_tile);
    strip taken[LINE_TILES + 1];
    for (size_t tile = first_tile; tile < end_tile; tile++)
        taken[tile] = 0;
    if (!(ppu->mask & LEFT_SPRITES))
        taken[0] = lowest_bits;
    taken[end_tile] = lowest_bits;
    for (size_t slot = 0; slot < NES_LINE_SPRITES; slot++) {
        nes_sprite *sprite = &ppu->sprites[slot];
        unsigned wait = ppu->sprites_wait ? sprite->x : 0;
        sprite->x -= (uint8_t)RTR_MIN(sprite->x, width);
        if (!(sprite->low | sprite->high) || wait >= width)
            continue;
        if (ppu->mask & SHOWS_SPRITES)
            draw_sprite(nes, slot, 8 * (unsigned)first_tile + wait, background, taken);
        unsigned drawn = RTR_MIN(width - wait, 8);
        sprite->low = (uint8_t)(sprite->low << drawn);
        sprite->high = (uint8_t)(sprite->high << drawn);
    }
    ppu->sprites_wait &= end_tile < LINE_TILES;
    ppu->sprites_wait_late = false;
}

static void list_sprite_lines(nes_screen *screen, const nes_ppu *ppu)
{
    memset(screen->sprite_lines, 0, sizeof screen->sprite_lines);
    for (size_t sprite = 0; sprite < SPRITE_COUNT; sprite++) {
        unsigned top = ppu->oam[4 * sprite];
        unsigned end = RTR_MIN(top + sprite_height(ppu), NES_HEIGHT);
        for (unsigned line = top; line < end; line++)
            screen->sprite_lines[line] |= (uint64_t)1 << sprite;
    }
    screen->has_sprite_lines = true;
}

static uint64_t sprites_in_range(nes_console *nes)
{
    if (!nes->screen.has_sprite_lines)
        list_sprite_lines(&nes->screen, &nes->ppu);
    return nes->screen.sprite_lines[nes->ppu.line];
}

static void search_sprites(nes_console *nes)
{
    nes_ppu *ppu = &nes->ppu;
    uint64_t found = sprites_in_range(nes);
    ppu->found_sprite_zero = found & 1;
    memset(ppu->line_oam, 0xff, sizeof ppu->line_oam);
    size_t size = 0;
    unsigned address = 0;
    for (; found && size < NES_LINE_OAM_SIZE; found &= found - 1) {
        address = 4 * (unsigned)__builtin_ctzll(found);
        memcpy(ppu->line_oam + size, ppu->oam + address, 4);
        size += 4;
        address += 4;
    }
    /* Every Y is written before it is judged, so the last one stays behind. */
    if (size < NES_LINE_OAM_SIZE) {
        if (address < NES_OAM_SIZE)
            ppu->line_oam[size] = ppu->oam[NES_OAM_SIZE - 4];
        return;
    }
    for (; address < NES_OAM_SIZE && !(ppu->status & OVERFLOW); address = step_askew(address))
        if (is_in_range(ppu, ppu->oam[address]))
            ppu->status |= OVERFLOW;
}

bool nes_ppu_can_draw_line(const nes_ppu *ppu)
{
    for (size_t slot = 0; ppu->sprites_wait_late && slot < NES_LINE_SPRITES; slot++)
        if (ppu->sprites[slot].low | ppu->sprites[slot].high)
            return false;
    return !ppu->oam_address;
}

bool nes_ppu_line_may_set_status(nes_console *nes)
{
    const nes_ppu *ppu = &nes->ppu;
    if (ppu->has_sprite_zero && ppu->sprites[0].low | ppu->sprites[0].high && !(ppu->status & SPRITE_ZERO_HIT))
        return true;
    uint64_t found = ppu->status & OVERFLOW ? 0 : sprites_in_range(nes);
    return found && __builtin_popcountll(found) >= NES_LINE_SPRITES;
}

void nes_ppu_draw_line(nes_console *nes)
{
    nes_ppu *ppu = &nes->ppu;
    /* Between two tiles A12 never rests for long enough, so only its first rise can count. */
    drive_a12(nes, 0, ppu->clock + 1);
    drive_a12(nes, pattern_address(ppu->control, 0, 0), ppu->clock + 1 + PATTERN_PHASE);
    drive_a12(nes, 0, ppu->clock + SPRITE_FETCH_DOT);

    strip fetched[LINE_TILES + PREFETCHED_TILES];
    strip shown[LINE_TILES + 1];
    fetch_line(nes, fetched);
    scroll_and_clip(ppu, fetched, shown);
    shown[LINE_TILES] = 0;
    draw_background(nes, shown, 0, LINE_TILES);
    draw_sprites(nes, shown, 0, LINE_TILES);
    search_sprites(nes);

    restart_search(ppu);
    ppu->has_sprite_zero = ppu->found_sprite_zero;
    ppu->oam_data = ppu->line_oam[0];
    ppu->sprite_y = ppu->oam_data;
    ppu->address_low = (uint8_t)tile_address(ppu->v);
    reload_v(ppu, X_BITS);
}

static void draw_tile_pixels(nes_console *nes)
{
    nes_ppu *ppu = &nes->ppu;
    size_t tile = ppu->dot / TILE_DOTS;
    strip held[PREFETCHED_TILES];
    strip shown[LINE_TILES + 1];
    read_shifters(nes, held);
    shown[tile] = ppu->mask & SHOWS_BACKGROUND ? strip_at(held, ppu->fine_x) : 0;
    shown[tile + 1] = 0;
    draw_background(nes, shown, tile, tile + 1);
    draw_sprites(nes, shown, tile, tile + 1);
}

/* Not for a line's first tile, which may be clipped. */
void nes_ppu_draw_tile(nes_console *nes)
{
    nes_ppu *ppu = &nes->ppu;
    if (ppu->line < NES_HEIGHT) {
        draw_tile_pixels(nes);
        nes_ppu_search_for_tile(ppu);
    }
    drive_a12(nes, 0, ppu->clock);
    drive_a12(nes, pattern_address(ppu->control, 0, 0), ppu->clock + PATTERN_PHASE);
    load_tiles(ppu, next_tile(ppu), fetch_tile(nes, ppu->control, ppu->v));
    ppu->address_low = (uint8_t)(pattern_address(ppu->control, ppu->tile, ppu->v) | HIGH_PLANE);
    ppu->v = next_column(ppu->v);
    if (ppu->dot + TILE_DOTS > NES_WIDTH)
        ppu->v = next_row(ppu->v);
}

static void fetch_sprites(nes_console *nes, uint64_t line_clock)
{
    nes_ppu *ppu = &nes->ppu;
    const nes_mapper *mapper = nes->cartridge.header.mapper;
    bool is_watched = mapper->see_a12 || mapper->see_tile;
    for (size_t slot = 0; slot < NES_LINE_SPRITES; slot++) {
        const uint8_t *entry = &ppu->line_oam[4 * slot];
        nes_sprite *sprite = &ppu->sprites[slot];
        if (slot)
            ppu->sprite_y = entry[0];
        ppu->sprite_tile = entry[1];
        *sprite = (nes_sprite){.attributes = entry[2], .x = entry[3]};
        if (!is_watched && !is_in_range(ppu, ppu->sprite_y))
            continue;
        uint64_t clock = line_clock + SPRITE_FETCH_DOT + 8 * slot;
        unsigned address = sprite_address(ppu, sprite);
        drive_a12(nes, 0, RTR_MAX(clock, ppu->clock));
        drive_a12(nes, address, clock + PATTERN_PHASE);
        sprite->low = sprite_plane(ppu, sprite, peek(ppu, address));
        sprite->high = sprite_plane(ppu, sprite, read_memory(nes, address | HIGH_PLANE));
    }
}

void nes_ppu_prepare_line(nes_console *nes)
{
    nes_ppu *ppu = &nes->ppu;
    uint64_t line_clock = ppu->clock - ppu->dot;
    fetch_sprites(nes, line_clock);
    restart_search(ppu);
    ppu->has_sprite_zero = ppu->found_sprite_zero;
    ppu->oam_address = 0;
    ppu->oam_data = ppu->line_oam[0];
    ppu->sprites_wait = true;

    drive_a12(nes, 0, line_clock + PREFETCH_DOT);
    drive_a12(nes, pattern_address(ppu->control, 0, 0), line_clock + PREFETCH_DOT + PATTERN_PHASE);
    drive_a12(nes, 0, line_clock + SPARE_FETCH_DOT);
    tile_row first = fetch_tile(nes, ppu->control, ppu->v);
    ppu->v = next_column(ppu->v);
    load_tiles(ppu, first, fetch_tile(nes, ppu->control, ppu->v));
    ppu->v = next_column(ppu->v);
    ppu->tile = peek(ppu, tile_address(ppu->v));
    ppu->bus_data = ppu->tile;
    ppu->address_low = (uint8_t)tile_address(ppu->v);
}
