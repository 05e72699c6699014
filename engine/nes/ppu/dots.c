/* What the PPU does on one dot. */
#include "engine/nes/ppu/parts.h"

#include <string.h>

enum { OAM_ROW = 8 };

static bool shows(const nes_ppu *ppu, unsigned x, unsigned layer, unsigned left_edge)
{
    return ppu->mask & layer && (x >= 8 || ppu->mask & left_edge);
}

static unsigned background_pixel(const nes_ppu *ppu, unsigned x)
{
    unsigned bit = 7U - ppu->fine_x;
    unsigned pattern = (ppu->shift_low >> (8 + bit) & 1) | (ppu->shift_high >> (8 + bit) & 1) << 1;
    if (!pattern || !shows(ppu, x, SHOWS_BACKGROUND, LEFT_BACKGROUND))
        return 0;
    return pattern | (ppu->shift_palette_low >> bit & 1) << 2 | (ppu->shift_palette_high >> bit & 1) << 3;
}

/* Moves every sprite on by a pixel, and gives the colour that wins. */
static unsigned add_sprites(nes_ppu *ppu, unsigned x, unsigned background)
{
    unsigned pixel = background;
    for (size_t i = NES_LINE_SPRITES; i-- > 0;) {
        nes_sprite *sprite = &ppu->sprites[i];
        bool waits = sprite->x && ppu->sprites_wait;
        if (sprite->x)
            sprite->x--;
        if (waits || !(sprite->low | sprite->high))
            continue;
        unsigned pattern = sprite->low >> 7 | (sprite->high >> 7) << 1;
        sprite->low = (uint8_t)(sprite->low << 1);
        sprite->high = (uint8_t)(sprite->high << 1);
        if (!pattern || !shows(ppu, x, SHOWS_SPRITES, LEFT_SPRITES))
            continue;
        if (i == 0 && ppu->has_sprite_zero && background && x != NES_WIDTH - 1)
            ppu->status |= SPRITE_ZERO_HIT;
        bool is_hidden = background && sprite->attributes & BEHIND;
        pixel = is_hidden ? background : SPRITE_COLORS | (sprite->attributes & SPRITE_PALETTE) << 2 | pattern;
    }
    return pixel;
}

/* After a short line, sprites are told to wait for their turn only once the first pixel is out. */
static void end_pixels(nes_ppu *ppu, unsigned end)
{
    ppu->sprites_wait = (ppu->sprites_wait || ppu->sprites_wait_late) && end < NES_WIDTH;
    ppu->sprites_wait_late = false;
}

static void draw_pixel(nes_console *nes, unsigned x)
{
    nes_ppu *ppu = &nes->ppu;
    unsigned pixel = add_sprites(ppu, x, background_pixel(ppu, x));
    nes->screen.pixels[ppu->line][x] = colors_of(nes)[pixel];
    end_pixels(ppu, x + 1);
}

/* An address goes out on an odd dot and is read on the next, by when its high byte may have changed. Returns whether
 * this dot read. A read of the data port that ends on an odd dot leaves the last byte in place of the low address. */
static bool fetch(nes_console *nes, unsigned address)
{
    nes_ppu *ppu = &nes->ppu;
    bool reads = ppu->dot % 2 == 0;
    bool port_reads = ppu->data_delay == 1 && ppu->data_is_read;
    drive_a12(nes, address, ppu->clock);
    if (!reads)
        ppu->address_low = port_reads ? ppu->bus_data : (uint8_t)address;
    if (reads || port_reads)
        ppu->bus_data = read_memory(nes, (address & ~0xffU) | ppu->address_low);
    return reads;
}

static void shift_background(nes_ppu *ppu)
{
    ppu->shift_low = (uint16_t)(ppu->shift_low << 1);
    ppu->shift_high = (uint16_t)(ppu->shift_high << 1 | 1);
    ppu->shift_palette_low = (uint8_t)(ppu->shift_palette_low << 1 | (ppu->next_palette & 1));
    ppu->shift_palette_high = (uint8_t)(ppu->shift_palette_high << 1 | ppu->next_palette >> 1);
}

static void fetch_background(nes_console *nes)
{
    nes_ppu *ppu = &nes->ppu;
    shift_background(ppu);
    switch ((ppu->dot - 1) % 8 / 2) {
    case 0:
        if (fetch(nes, tile_address(ppu->v)))
            ppu->tile = ppu->bus_data;
        break;
    case 1:
        if (fetch(nes, attribute_address(ppu->v)))
            ppu->tile_palette = palette_in(ppu->bus_data, ppu->v);
        break;
    case 2:
        if (fetch(nes, pattern_address(ppu->control, ppu->tile, ppu->v)))
            ppu->tile_low = ppu->bus_data;
        break;
    default:
        if (!fetch(nes, pattern_address(ppu->control, ppu->tile, ppu->v) | HIGH_PLANE))
            break;
        ppu->shift_low = (ppu->shift_low & 0xff00) | ppu->tile_low;
        ppu->shift_high = (ppu->shift_high & 0xff00) | ppu->bus_data;
        ppu->next_palette = ppu->tile_palette;
        ppu->v = next_column(ppu->v);
    }
}

static inline void clear_line_oam(nes_ppu *ppu, unsigned dot)
{
    ppu->oam_data = 0xff;
    ppu->line_oam_address = (uint8_t)((dot - 1) / 2);
    if (dot % 2 == 0)
        ppu->line_oam[ppu->line_oam_address] = ppu->oam_data;
    if (dot == SEARCH_DOT - 1)
        restart_search(ppu);
}

static void keep_byte(nes_ppu *ppu)
{
    if (ppu->line_oam_is_full)
        return;
    ppu->line_oam_address = (ppu->line_oam_address + 1U) % NES_LINE_OAM_SIZE;
    ppu->line_oam_is_full = !ppu->line_oam_address;
}

/* Returns the next OAM address, which is past the end once all have been seen. */
static unsigned weigh_byte(nes_ppu *ppu, bool in_range)
{
    unsigned address = ppu->oam_address;
    bool was_full = ppu->line_oam_is_full;
    if (ppu->search_is_over)
        return (address + 4) & ~3U;
    if (ppu->bytes_to_copy) {
        keep_byte(ppu);
        if (--ppu->bytes_to_copy)
            return address + 1;
        ppu->search_is_over = was_full;
        /* X is tested as Y was, which only shows when the address is out of step. */
        return in_range && !was_full ? address + 1 : (address + 1) & ~3U;
    }
    if (!in_range)
        return was_full ? step_askew(address) : (address + 4) & ~3U;
    if (was_full)
        ppu->status |= OVERFLOW;
    keep_byte(ppu);
    ppu->bytes_to_copy = 3;
    return address + 1;
}

static inline void search_sprites(nes_ppu *ppu, unsigned dot)
{
    if (dot % 2) {
        ppu->oam_data = ppu->oam[ppu->oam_address];
        return;
    }
    bool in_range = is_in_range(ppu, ppu->oam_data);
    if (dot == SEARCH_DOT + 1)
        ppu->found_sprite_zero = in_range;
    if (ppu->search_is_over || ppu->line_oam_is_full)
        ppu->oam_data = ppu->line_oam[ppu->line_oam_address];
    else
        ppu->line_oam[ppu->line_oam_address] = ppu->oam_data;
    unsigned next = weigh_byte(ppu, in_range);
    ppu->search_is_over |= next >= NES_OAM_SIZE;
    ppu->oam_address = (uint8_t)next;
}

static inline void evaluate_sprites(nes_ppu *ppu, unsigned dot)
{
    if (dot < SEARCH_DOT)
        clear_line_oam(ppu, dot);
    else
        search_sprites(ppu, dot);
}

void nes_ppu_search_for_tile(nes_ppu *ppu)
{
    unsigned first = ppu->dot / TILE_DOTS * TILE_DOTS + 1;
    for (unsigned i = 0; i < TILE_DOTS; i++)
        evaluate_sprites(ppu, first + i);
}

static void fetch_sprite(nes_console *nes)
{
    nes_ppu *ppu = &nes->ppu;
    unsigned slot = (ppu->dot - SPRITE_FETCH_DOT) / 8U;
    unsigned phase = (ppu->dot - SPRITE_FETCH_DOT) % 8U;
    nes_sprite *sprite = &ppu->sprites[slot];
    restart_search(ppu);
    ppu->has_sprite_zero = ppu->found_sprite_zero;
    ppu->oam_address = 0;
    ppu->line_oam_address = (uint8_t)(4 * slot + RTR_MIN(phase, 3));
    ppu->oam_data = ppu->line_oam[ppu->line_oam_address];
    if (phase < PATTERN_PHASE) {
        uint8_t *const latches[] = {&ppu->sprite_y, &ppu->sprite_tile, &sprite->attributes, &sprite->x};
        *latches[phase] = ppu->oam_data;
        fetch(nes, tile_address(ppu->v));
    } else if (phase < PATTERN_PHASE + 2) {
        if (fetch(nes, sprite_address(ppu, sprite)))
            sprite->low = sprite_plane(ppu, sprite, ppu->bus_data);
    } else if (fetch(nes, sprite_address(ppu, sprite) | HIGH_PLANE)) {
        sprite->high = sprite_plane(ppu, sprite, ppu->bus_data);
    }
}

static void render_picture_dot(nes_console *nes)
{
    nes_ppu *ppu = &nes->ppu;
    if (ppu->line < NES_HEIGHT) {
        draw_pixel(nes, ppu->dot - 1U);
        evaluate_sprites(ppu, ppu->dot);
    }
    fetch_background(nes);
    if (ppu->dot == NES_WIDTH)
        ppu->v = next_row(ppu->v);
}

static void render_sprite_dot(nes_console *nes)
{
    nes_ppu *ppu = &nes->ppu;
    fetch_sprite(nes);
    if (ppu->dot == SPRITE_FETCH_DOT)
        reload_v(ppu, X_BITS);
    if (is_prerender(nes) && ppu->dot >= FIRST_RELOAD_Y_DOT && ppu->dot <= LAST_RELOAD_Y_DOT)
        reload_v(ppu, Y_BITS);
}

static void render_prefetch_dot(nes_console *nes)
{
    nes_ppu *ppu = &nes->ppu;
    ppu->line_oam_address = 0;
    ppu->oam_data = ppu->line_oam[0];
    if (ppu->dot < SPARE_FETCH_DOT)
        fetch_background(nes);
    else if (fetch(nes, tile_address(ppu->v)))
        ppu->tile = ppu->bus_data;
    if (ppu->dot == WAIT_DOT)
        ppu->sprites_wait = true;
}

/* Rendering that was cut off leaves a row of OAM selected, and the first row spills into it on resuming. */
static void corrupt_oam(nes_ppu *ppu)
{
    memcpy(ppu->oam + OAM_ROW * (size_t)ppu->corrupt_row, ppu->oam, OAM_ROW);
    ppu->line_oam[ppu->corrupt_row] = ppu->line_oam[0];
    ppu->corrupt_row = 0;
}

void nes_ppu_render_dot(nes_console *nes)
{
    nes_ppu *ppu = &nes->ppu;
    if (ppu->corrupt_row) {
        corrupt_oam(ppu);
        nes->screen.has_sprite_lines = false;
    }
    if (ppu->dot >= PREFETCH_DOT)
        render_prefetch_dot(nes);
    else if (ppu->dot >= SPRITE_FETCH_DOT)
        render_sprite_dot(nes);
    else if (ppu->dot)
        render_picture_dot(nes);
}

/* With rendering off the screen shows the backdrop, or the colour that v points at. Sprites still count down. */
void nes_ppu_rest(nes_console *nes, unsigned dot_count)
{
    nes_ppu *ppu = &nes->ppu;
    unsigned first = RTR_MAX(ppu->dot, 1) - 1U;
    unsigned end = RTR_MIN(ppu->dot + dot_count - 1, NES_WIDTH);
    if (ppu->line >= NES_HEIGHT || first >= end)
        return;
    bool points_at_color = (ppu->v & ADDRESS_BITS) >= PALETTE;
    uint32_t color = colors_of(nes)[points_at_color ? palette_index(ppu->v) : 0];
    uint32_t *pixels = nes->screen.pixels[ppu->line];
    for (unsigned x = first; x < end; x++)
        pixels[x] = color;
    for (size_t i = 0; i < NES_LINE_SPRITES; i++) {
        nes_sprite *sprite = &ppu->sprites[i];
        sprite->x -= (uint8_t)RTR_MIN(sprite->x, end - first);
    }
    end_pixels(ppu, end);
}
