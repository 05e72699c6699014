/* The PPU's eight registers, as the CPU meets them. An access begins one dot before the end of its cycle. */
#include "engine/nes/ppu/parts.h"

enum { CONTROL, MASK, STATUS, OAM_ADDRESS, OAM_DATA, SCROLL, ADDRESS, DATA };
enum { STATUS_BITS = 0xe0, COLOR_BITS = 0x3f, GREY_BITS = 0x30, ATTRIBUTE_BITS = 0xe3 };

/* In dots. With these, AccuracyCoin's tests pass. */
enum { MASK_DELAY = 2, ADDRESS_DELAY = 3, DATA_DELAY = 4 };

/* The latch's bits fade after about 600 ms (blargg's ppu_open_bus). Those of a part are always refreshed together. */
enum { FADE_CYCLES = 1 << 20 };
static const uint8_t latch_parts[NES_LATCH_PARTS] = {0x1f, 0x20, 0xc0};

static inline uint8_t drive_latch(nes_console *nes, uint8_t data, uint8_t driven)
{
    nes_ppu *ppu = &nes->ppu;
    for (size_t part = 0; part < NES_LATCH_PARTS; part++) {
        if (driven & latch_parts[part])
            ppu->latch_cycles[part] = nes->cpu.cycle;
        else if (nes->cpu.cycle - ppu->latch_cycles[part] > FADE_CYCLES)
            ppu->latch &= (uint8_t)~latch_parts[part];
    }
    ppu->latch = (uint8_t)((ppu->latch & ~driven) | (data & driven));
    return ppu->latch;
}

static uint64_t end_of_cycle(const nes_console *nes)
{
    return clock_at(nes, nes->cpu.cycle + 1);
}

/* The vblank flag is taken as the read begins, and the sprites' flags, which take a dot to rise, as it ends. */
static uint8_t read_status(nes_console *nes)
{
    nes_ppu *ppu = &nes->ppu;
    uint64_t end = end_of_cycle(nes);
    nes_ppu_run_for_status(nes, end - 1);
    uint8_t vblank = ppu->status & VBLANK;
    uint8_t risen = ppu->status & (SPRITE_ZERO_HIT | OVERFLOW);
    ppu->misses_vblank = ppu->line == nes->timing.vblank_line && ppu->dot == FLAG_DOT;
    ppu->is_second_write = false;
    if (vblank)
        nes_ppu_set_nmi(nes, ppu->control, ppu->status ^ VBLANK, nes->cpu.cycle);
    nes_ppu_run_for_status(nes, end);
    return drive_latch(nes, vblank | (risen & ppu->status), STATUS_BITS);
}

static void show_address(nes_console *nes, unsigned v)
{
    nes->ppu.v = v & V_BITS;
    drive_a12(nes, v, nes->ppu.clock);
}

static void step_address(nes_console *nes, bool is_read)
{
    nes_ppu *ppu = &nes->ppu;
    if (is_rendering(nes)) {
        ppu->data_delay = DATA_DELAY;
        ppu->data_is_read = is_read;
    } else {
        show_address(nes, ppu->v + (ppu->control & STEPS_DOWN ? 32U : 1U));
    }
}

/* A read gives what the one before it fetched, which takes more than a cycle to arrive. Colours are inside the chip,
 * and come at once. */
static uint8_t read_data(nes_console *nes)
{
    nes_ppu *ppu = &nes->ppu;
    unsigned address = ppu->v & ADDRESS_BITS;
    uint8_t data = ppu->read_end == nes->cpu.cycle ? ppu->latch : ppu->read_buffer;
    ppu->read_end = nes->cpu.cycle + 1;
    bool is_color = address >= PALETTE && !is_rendering(nes);
    if (is_color)
        data = ppu->palette[palette_index(address)] & (ppu->mask & GREY ? GREY_BITS : COLOR_BITS);
    if (!is_rendering(nes))
        ppu->read_buffer = read_memory(nes, address);
    step_address(nes, true);
    return drive_latch(nes, data, is_color ? COLOR_BITS : 0xff);
}

/* A mapper that counts A12 may now interrupt sooner. */
static void replan_if_watched(nes_console *nes)
{
    if (nes->cartridge.header.mapper->see_a12)
        nes->cpu.until = 0;
}

uint8_t nes_ppu_read(nes_console *nes, unsigned index)
{
    const nes_ppu *ppu = &nes->ppu;
    switch (index) {
    case STATUS:
        return read_status(nes);
    case OAM_DATA:
        nes_ppu_run(nes, end_of_cycle(nes));
        return drive_latch(nes, is_rendering(nes) ? ppu->oam_data : ppu->oam[ppu->oam_address], 0xff);
    case DATA:
        nes_ppu_run(nes, end_of_cycle(nes));
        replan_if_watched(nes);
        return read_data(nes);
    default:
        return drive_latch(nes, 0, 0);
    }
}

static void set_t(nes_ppu *ppu, unsigned bits, unsigned value)
{
    ppu->t = (uint16_t)((ppu->t & ~bits) | (value & bits));
}

static void write_control(nes_console *nes, uint8_t data)
{
    nes_ppu *ppu = &nes->ppu;
    if ((ppu->control ^ data) & TALL_SPRITES)
        nes->screen.has_sprite_lines = false;
    set_t(ppu, NAMETABLE_X | NAMETABLE_Y, (data & NAMETABLE_BITS) * (unsigned)NAMETABLE_X);
    nes_ppu_set_nmi(nes, data, ppu->status, nes->cpu.cycle);
    /* The flag may yet be cleared within this cycle, and take the NMI with it. */
    nes_ppu_run(nes, end_of_cycle(nes));
    nes->cpu.until = 0;
}

static void write_mask(nes_console *nes, uint8_t data)
{
    nes_ppu *ppu = &nes->ppu;
    if (ppu->mask_delay)
        nes_ppu_set_mask(nes, ppu->next_mask);
    ppu->next_mask = data;
    ppu->mask_delay = MASK_DELAY;
}

static void put_byte(nes_console *nes, uint8_t *byte, uint8_t data)
{
    if (nes->machine.observer)
        nes_observe_video(nes, byte);
    *byte = data;
}

static void write_oam(nes_console *nes, uint8_t data)
{
    nes_ppu *ppu = &nes->ppu;
    if (is_rendering(nes)) {
        ppu->oam_address = (uint8_t)((ppu->oam_address + 4) & ~3);
        return;
    }
    put_byte(nes, &ppu->oam[ppu->oam_address], ppu->oam_address % 4 == 2 ? data & ATTRIBUTE_BITS : data);
    ppu->oam_address++;
    nes->screen.has_sprite_lines = false;
}

static void write_scroll(nes_ppu *ppu, uint8_t data)
{
    ppu->last_scroll = data;
    if (ppu->is_second_write) {
        set_t(ppu, COARSE_Y, (unsigned)data << 2);
        set_t(ppu, FINE_Y, (unsigned)data << 12);
    } else {
        set_t(ppu, COARSE_X, data >> 3);
        ppu->fine_x = data & 7;
    }
    ppu->is_second_write = !ppu->is_second_write;
}

static void write_address(nes_console *nes, uint8_t data)
{
    nes_ppu *ppu = &nes->ppu;
    ppu->last_address = data;
    ppu->is_second_write = !ppu->is_second_write;
    if (ppu->is_second_write) {
        set_t(ppu, V_BITS & ~0xff, (unsigned)data << 8 & ADDRESS_BITS);
        return;
    }
    set_t(ppu, 0xff, data);
    if (is_rendering(nes))
        ppu->address_delay = ADDRESS_DELAY;
    else
        show_address(nes, ppu->t);
}

static void store(nes_console *nes, unsigned address, uint8_t data)
{
    nes_ppu *ppu = &nes->ppu;
    if (address >= PALETTE) {
        uint8_t *color = &ppu->palette[palette_index(address)];
        nes->screen.has_colors &= *color == (data & COLOR_BITS);
        put_byte(nes, color, data & COLOR_BITS);
    } else if (address >= NAMETABLES || nes->cartridge.header.chr_ram_size) {
        put_byte(nes, &ppu->pages[address / NES_CHR_PAGE][address % NES_CHR_PAGE], data);
    }
}

void nes_ppu_write(nes_console *nes, unsigned index, uint8_t data)
{
    nes_ppu *ppu = &nes->ppu;
    nes_ppu_run(nes, end_of_cycle(nes) - 1);
    drive_latch(nes, data, 0xff);
    replan_if_watched(nes);
    if (ppu->is_warming_up && (index == CONTROL || index == MASK || index == SCROLL || index == ADDRESS))
        return;
    switch (index) {
    case CONTROL:
        write_control(nes, data);
        break;
    case MASK:
        write_mask(nes, data);
        break;
    case OAM_ADDRESS:
        ppu->oam_address = data;
        break;
    case OAM_DATA:
        write_oam(nes, data);
        break;
    case SCROLL:
        write_scroll(ppu, data);
        break;
    case ADDRESS:
        write_address(nes, data);
        break;
    case DATA:
        if (!is_rendering(nes))
            store(nes, ppu->v & ADDRESS_BITS, data);
        step_address(nes, false);
        break;
    default:
        break;
    }
}
