/* The memory that a trace holds. The first 64 KiB are the CPU's addresses, as RetroAchievements has them. What the CPU
 * cannot see all at once, or at all, comes after. */
#include "engine/nes/nes.h"

#include <stdio.h>
#include <string.h>

enum { NAMETABLES = 0x12000, PALETTE = 0x13f00, OAM = 0x14000, CART_RAM_BANKS = 0x80000, CHR_RAM = 0x100000 };

static void add(nes_console *nes, const char *name, uint32_t address, const uint8_t *bytes, size_t size)
{
    if (size)
        nes->regions[nes->machine.region_count++] =
            (rtr_region){.name = name, .address = address, .size = size, .bytes = bytes};
}

void nes_lay_out_regions(nes_console *nes)
{
    const nes_cartridge *cartridge = &nes->cartridge;
    const nes_header *header = &cartridge->header;
    nes->machine.regions = nes->regions;
    add(nes, "ram", 0, nes->ram, sizeof nes->ram);
    add(nes, "ppu", NES_PPU_REGISTERS, nes->ppu_view, sizeof nes->ppu_view);
    add(nes, "apu", NES_APU_REGISTERS, nes->apu.registers, sizeof nes->apu.registers);
    add(nes, "cart_ram", NES_CART_RAM, cartridge->shown_ram, RTR_MIN(header->prg_ram_size, NES_PRG_PAGE));
    if (nes->setup.records_rom)
        add(nes, "rom", NES_CART_ROM, nes->rom_view, sizeof nes->rom_view);
    if (nes->setup.records_video) {
        add(nes, "nametables", NAMETABLES, cartridge->nametables,
            sizeof cartridge->nametables / (header->has_other_nametables ? 1 : 2));
        add(nes, "palette", PALETTE, nes->ppu.palette, sizeof nes->ppu.palette);
        add(nes, "oam", OAM, nes->ppu.oam, sizeof nes->ppu.oam);
    }
    if (header->prg_ram_size > NES_PRG_PAGE)
        add(nes, "cart_ram.banks", CART_RAM_BANKS, cartridge->prg_ram, header->prg_ram_size);
    if (nes->setup.records_video)
        add(nes, "chr_ram", CHR_RAM, cartridge->chr, header->chr_ram_size);
}

void nes_refresh_regions(nes_console *nes)
{
    const nes_cartridge *cartridge = &nes->cartridge;
    const nes_ppu *ppu = &nes->ppu;
    const uint8_t registers[NES_PPU_REGISTER_COUNT] = {
        ppu->control,     ppu->mask,         ppu->status,     ppu->oam_address, ppu->oam[ppu->oam_address],
        ppu->last_scroll, ppu->last_address, ppu->read_buffer};
    memcpy(nes->ppu_view, registers, sizeof registers);
    for (size_t i = 0; i < nes->machine.region_count; i++)
        if (nes->regions[i].address == NES_CART_RAM)
            nes->regions[i].bytes = cartridge->shown_ram;
    for (size_t offset = 0; nes->setup.records_rom && offset < sizeof nes->rom_view; offset += NES_PRG_PAGE) {
        size_t page = cartridge->banks.pages[(NES_CART_ROM - NES_CART_RAM + offset) / NES_PRG_PAGE];
        memcpy(nes->rom_view + offset, cartridge->prg + page * NES_PRG_PAGE, NES_PRG_PAGE);
    }
}

static void add_area(rtr_writer *writer, const char *name, rtr_area_kind kind, uint32_t address, size_t size,
                     uint32_t source)
{
    rtr_area area = {.kind = kind, .address = address, .size = (uint32_t)size, .source = source};
    snprintf(area.name, sizeof area.name, "%s", name);
    rtr_writer_add_area(writer, &area);
}

void nes_describe_regions(const nes_console *nes, rtr_writer *writer)
{
    rtr_writer_set_console(writer, nes->machine.console->name);
    uint32_t mirrors = NES_PPU_REGISTERS + NES_PPU_REGISTER_COUNT;
    add_area(writer, "ppu", RTR_AREA_MIRROR, mirrors, NES_APU_REGISTERS - mirrors, NES_PPU_REGISTERS);
    add_area(writer, "expansion", RTR_AREA_NOTHING, NES_EXPANSION, NES_CART_RAM - NES_EXPANSION, 0);
    if (!nes->setup.records_rom)
        add_area(writer, "ROM is recorded only with the option rom=on", RTR_AREA_MISSING, NES_CART_ROM,
                 sizeof nes->rom_view, 0);
    if (!nes->cartridge.header.prg_ram_size)
        add_area(writer, "cart_ram", RTR_AREA_NOTHING, NES_CART_RAM, NES_PRG_PAGE, 0);
    for (size_t i = 0; i < nes->machine.region_count; i++) {
        const rtr_region *region = &nes->regions[i];
        if (region->address > UINT16_MAX)
            add_area(writer, region->name, region->address == CART_RAM_BANKS ? RTR_AREA_SAVE : RTR_AREA_VIDEO,
                     region->address, region->size, 0);
    }
}

bool nes_check_poke(rtr_machine *machine, uint32_t address, rtr_error *error)
{
    (void)machine;
    if (address >= NES_CART_ROM && address <= UINT16_MAX)
        return rtr_fail(error, RTR_ERROR_UNSUPPORTED, "0x%04x is in the cartridge's ROM, and a poke reaches only RAM",
                        address);
    return true;
}

bool nes_poke(rtr_machine *machine, uint32_t address, uint8_t value, rtr_error *error)
{
    nes_console *nes = (nes_console *)machine;
    if (!nes_check_poke(machine, address, error))
        return false;
    if (address - PALETTE < NES_PALETTE_SIZE)
        value %= NES_COLOR_COUNT;
    for (size_t i = 0; i < machine->region_count; i++) {
        const rtr_region *region = &nes->regions[i];
        if (address - region->address < region->size)
            ((uint8_t *)region->bytes)[address - region->address] = value;
    }
    nes->screen.has_colors = false;
    nes->screen.has_sprite_lines = false;
    return true;
}
