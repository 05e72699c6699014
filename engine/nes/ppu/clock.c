/* Moving the PPU on in the largest strides that are safe, and telling when the CPU must next look at it. */
#include "engine/nes/ppu/parts.h"

#include <string.h>

enum { PREPARE_DOT = SPRITE_FETCH_DOT + 1, SHORT_LINE_DOTS = NES_LINE_DOTS - 1 };
enum { MOST_RISES_PER_LINE = 8 };

/* Where the beam starts decides which of a game's first waits for vblank miss it. This puts the first vblank 27,384
 * cycles after the first instruction (wiki, "PPU power up state"). A run from an entry point starts at 0, as CPU logs
 * such as nestest.log do. */
enum { FIRST_DOT = 8 };

/* The CPU looks at the line as each cycle ends, so it misses a pulse that is over within one. */
void nes_ppu_set_nmi(nes_console *nes, uint8_t control, uint8_t status, uint64_t cycle)
{
    nes_ppu *ppu = &nes->ppu;
    bool was_low = ppu->control & ENABLES_NMI && ppu->status & VBLANK;
    bool is_low = control & ENABLES_NMI && status & VBLANK;
    ppu->control = control;
    ppu->status = status;
    if (is_low && !was_low)
        nes->cpu.nmi_at = RTR_MIN(nes->cpu.nmi_at, cycle);
    else if (was_low && !is_low && nes->cpu.nmi_at == cycle)
        nes->cpu.nmi_at = NES_NEVER;
}

/* During the search, the corruption only strikes at the start of a sprite. */
static uint8_t row_left_selected(const nes_ppu *ppu)
{
    if (ppu->dot > SEARCH_DOT && ppu->dot <= SPRITE_FETCH_DOT)
        return (uint8_t)(((ppu->line_oam_address + 3U) & ~3U) % NES_LINE_OAM_SIZE);
    return ppu->line_oam_address;
}

void nes_ppu_set_mask(nes_console *nes, uint8_t mask)
{
    nes_ppu *ppu = &nes->ppu;
    bool was_rendering = is_rendering(nes);
    if ((mask ^ ppu->mask) & (GREY | 0xff << EMPHASIS_SHIFT))
        nes->screen.has_colors = false;
    ppu->mask = mask;
    ppu->mask_delay = 0;
    if (!was_rendering || is_rendering(nes))
        return;
    drive_a12(nes, ppu->v, ppu->clock);
    if (nes->setup.tv == NES_NTSC && !ppu->corrupt_row)
        ppu->corrupt_row = row_left_selected(ppu);
}

static bool has_delays(const nes_ppu *ppu)
{
    return ppu->mask_delay | ppu->address_delay | ppu->data_delay;
}

/* While rendering, the data port's step moves v on by a tile and a row at once. */
static void count_delays(nes_console *nes)
{
    nes_ppu *ppu = &nes->ppu;
    if (ppu->data_delay && !--ppu->data_delay) {
        if (ppu->data_is_read)
            ppu->read_buffer = ppu->bus_data;
        ppu->v = next_row(next_column(ppu->v));
    }
    if (ppu->address_delay && !--ppu->address_delay)
        ppu->v = ppu->t;
    if (ppu->mask_delay && !--ppu->mask_delay)
        nes_ppu_set_mask(nes, ppu->next_mask);
}

static void begin_line(nes_console *nes)
{
    nes_ppu *ppu = &nes->ppu;
    ppu->dot = 0;
    ppu->line++;
    if (ppu->line == NES_HEIGHT) {
        ppu->has_drawn = true;
        drive_a12(nes, ppu->v, ppu->clock);
    } else if (ppu->line == nes->timing.line_count) {
        ppu->line = 0;
        ppu->is_odd_frame = !ppu->is_odd_frame;
    }
}

static void advance(nes_console *nes, unsigned dot_count)
{
    nes_ppu *ppu = &nes->ppu;
    ppu->clock += dot_count;
    ppu->dot = (uint16_t)(ppu->dot + dot_count);
    if (ppu->dot == NES_LINE_DOTS)
        begin_line(nes);
}

static void move_flags(nes_console *nes)
{
    nes_ppu *ppu = &nes->ppu;
    if (is_prerender(nes)) {
        nes_ppu_set_nmi(nes, ppu->control, 0, cycle_of(nes, ppu->clock));
        ppu->is_warming_up = false;
    } else if (ppu->line == nes->timing.vblank_line) {
        if (!ppu->misses_vblank)
            nes_ppu_set_nmi(nes, ppu->control, ppu->status | VBLANK, cycle_of(nes, ppu->clock));
        ppu->misses_vblank = false;
    }
}

/* An NTSC PPU drops a dot from every other picture that it renders. */
static void cut_line_short(nes_console *nes)
{
    nes_ppu *ppu = &nes->ppu;
    if (!is_prerender(nes) || !is_enabled(ppu) || !ppu->is_odd_frame || nes->setup.tv != NES_NTSC)
        return;
    ppu->sprites_wait_late = ppu->sprites_wait;
    ppu->sprites_wait = false;
    nes->recording.wants_whole_note = true;
    begin_line(nes);
}

static void step(nes_console *nes)
{
    if (nes->ppu.dot == FLAG_DOT)
        move_flags(nes);
    if (is_rendering(nes))
        nes_ppu_render_dot(nes);
    else
        nes_ppu_rest(nes, 1);
    advance(nes, 1);
    if (has_delays(&nes->ppu))
        count_delays(nes);
    if (nes->ppu.dot == SHORT_LINE_DOTS)
        cut_line_short(nes);
}

typedef enum stride { ONE_DOT, RESTING, ONE_TILE, DRAWING, PREPARING } stride;

static stride next_stride(const nes_console *nes)
{
    const nes_ppu *ppu = &nes->ppu;
    if (has_delays(ppu) || !nes->setup.takes_shortcuts)
        return ONE_DOT;
    if (!is_rendering(nes))
        return ppu->dot > FLAG_DOT ? RESTING : ONE_DOT;
    if (ppu->corrupt_row)
        return ONE_DOT;
    if (ppu->dot % TILE_DOTS == 1 && ppu->dot > TILE_DOTS && ppu->dot < NES_WIDTH && !ppu->sprites_wait_late)
        return ONE_TILE;
    if (ppu->line >= NES_HEIGHT)
        return ONE_DOT;
    if (ppu->dot == PREPARE_DOT)
        return PREPARING;
    return ppu->dot == 0 && nes_ppu_can_draw_line(ppu) ? DRAWING : ONE_DOT;
}

static inline void run(nes_console *nes, uint64_t clock, bool only_for_status)
{
    nes_ppu *ppu = &nes->ppu;
    while (ppu->clock < clock) {
        uint64_t left = clock - ppu->clock;
        unsigned rest_of_line = NES_LINE_DOTS - ppu->dot;
        stride next = next_stride(nes);
        if (next == RESTING) {
            unsigned dot_count = (unsigned)RTR_MIN(left, rest_of_line);
            nes_ppu_rest(nes, dot_count);
            advance(nes, dot_count);
        } else if (next == DRAWING && left >= PREPARE_DOT) {
            nes_ppu_draw_line(nes);
            advance(nes, PREPARE_DOT);
        } else if (next == PREPARING && left >= rest_of_line) {
            nes_ppu_prepare_line(nes);
            advance(nes, rest_of_line);
        } else if (next == ONE_TILE && left >= TILE_DOTS) {
            nes_ppu_draw_tile(nes);
            advance(nes, TILE_DOTS);
        } else if (only_for_status && (next == PREPARING || (next == DRAWING && !nes_ppu_line_may_set_status(nes)))) {
            return;
        } else {
            step(nes);
        }
    }
}

void nes_ppu_run(nes_console *nes, uint64_t clock)
{
    run(nes, clock, false);
}

void nes_ppu_run_for_status(nes_console *nes, uint64_t clock)
{
    run(nes, clock, true);
}

void nes_ppu_catch_up(nes_console *nes)
{
    nes_ppu_run(nes, clock_at(nes, nes->cpu.cycle));
}

/* How many dots may run up to the next that could raise A12, that one included. */
static unsigned dots_to_next_rise(const nes_ppu *ppu)
{
    unsigned dot = ppu->dot;
    if (dot < PREPARE_DOT && !(ppu->control & BACKGROUND_TABLE))
        return PREPARE_DOT - dot;
    /* When it fell only at the end of the last line, the first tile comes too soon. */
    if (dot == 0 && ppu->clock + 1 + PATTERN_PHASE - ppu->a12_fell < A12_REST_DOTS)
        return PREPARE_DOT;
    if (dot >= SPARE_FETCH_DOT)
        return NES_LINE_DOTS - dot;
    unsigned phase = (dot + 7) % 8;
    return phase < PATTERN_PHASE ? PATTERN_PHASE + 1 - phase : 1;
}

static unsigned dots_to_mapper_irq(const nes_console *nes)
{
    const nes_ppu *ppu = &nes->ppu;
    const nes_mapper *mapper = nes->cartridge.header.mapper;
    unsigned rises = mapper->rises_to_irq ? mapper->rises_to_irq(&nes->cartridge) : 0;
    if (!rises || nes_irq_is_low(&nes->cpu, NES_IRQ_MAPPER))
        return UINT32_MAX;
    if (has_delays(ppu))
        return 1;
    if (!is_enabled(ppu))
        return UINT32_MAX;
    unsigned rest_of_line = NES_LINE_DOTS - ppu->dot;
    unsigned safe_lines = (rises - 1) / MOST_RISES_PER_LINE;
    if (!is_rendering(nes))
        return rest_of_line;
    if (safe_lines)
        return rest_of_line + (safe_lines - 1) * NES_LINE_DOTS;
    return dots_to_next_rise(ppu);
}

/* The next of: the picture's end, the dot that sets the vblank flag, and the end of a line that may be short. */
static unsigned dots_to_frame_event(const nes_console *nes)
{
    unsigned position = nes->ppu.line * (unsigned)NES_LINE_DOTS + nes->ppu.dot;
    const unsigned events[] = {NES_HEIGHT * NES_LINE_DOTS, nes->timing.vblank_line * NES_LINE_DOTS + FLAG_DOT + 1U,
                               nes->timing.line_count * NES_LINE_DOTS - 1U};
    for (size_t i = 0; i < RTR_COUNT(events); i++)
        if (position < events[i])
            return events[i] - position;
    return 1;
}

uint64_t nes_ppu_run_events(nes_console *nes)
{
    uint64_t now = clock_at(nes, nes->cpu.cycle);
    for (;;) {
        unsigned to_frame_event = dots_to_frame_event(nes);
        unsigned to_irq = dots_to_mapper_irq(nes);
        uint64_t event = nes->ppu.clock + RTR_MIN(to_frame_event, to_irq);
        if (event > now)
            return cycle_of(nes, event - 1) + 1;
        nes_ppu_run(nes, event);
    }
}

rtr_m6502_beam nes_ppu_beam(const nes_console *nes)
{
    const nes_ppu *ppu = &nes->ppu;
    uint64_t line_start = ppu->clock - ppu->dot;
    uint64_t dots = clock_at(nes, nes->cpu.cycle) - line_start + ppu->line * (uint64_t)NES_LINE_DOTS;
    return (rtr_m6502_beam){
        .line = (uint16_t)(dots / NES_LINE_DOTS % nes->timing.line_count),
        .dot = (uint16_t)(dots % NES_LINE_DOTS),
        .fifths = (uint8_t)(nes->cpu.cycle * nes->timing.fifths_per_cycle % RTR_M6502_BEAM_CYCLES),
        .fifths_per_cycle = nes->timing.fifths_per_cycle,
        .line_count = nes->timing.line_count,
    };
}

void nes_ppu_take_pages(nes_console *nes)
{
    memcpy(nes->ppu.pages, nes->cartridge.ppu_pages, sizeof nes->ppu.pages);
}

void nes_ppu_resume(nes_console *nes)
{
    nes->ppu.clock = clock_at(nes, nes->cpu.cycle);
    nes_ppu_take_pages(nes);
    nes->screen.has_colors = false;
    nes->screen.has_sprite_lines = false;
    nes->screen.has_picture = false;
}

/* The button sends the beam back to the top. A front-loading NES then ignores most writes until it has been down the
 * screen, which many programs that were made on a Famicom or an emulator do not allow for. */
void nes_ppu_reset(nes_console *nes)
{
    nes_ppu *ppu = &nes->ppu;
    ppu->line = ppu->dot = 0;
    ppu->control = ppu->mask = ppu->fine_x = ppu->read_buffer = 0;
    ppu->mask_delay = ppu->address_delay = ppu->data_delay = 0;
    ppu->t = 0;
    ppu->is_odd_frame = ppu->is_second_write = false;
    ppu->is_warming_up = nes->setup.warms_up;
    nes_ppu_resume(nes);
    if (nes->setup.entry != RTR_M6502_NO_ADDRESS)
        return;
    nes_ppu_rest(nes, FIRST_DOT);
    ppu->dot = FIRST_DOT;
}
