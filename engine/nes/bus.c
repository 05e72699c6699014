/* Who answers at each of the CPU's addresses. Where nothing does, the pins keep their last byte: open bus. */
#include "engine/nes/mappers/mapper.h"

#include <string.h>

enum { OPEN_PORT_BITS = 0xe0, OPEN_STATUS_BIT = 0x20, REGISTER_BITS = 0x1f, OAM_DATA = 0x2004 };

static uint8_t open_bus(const nes_cpu *cpu)
{
    return cpu->pins_cycle == cpu->cycle ? cpu->pins : cpu->data;
}

static void leave_on_pins(nes_cpu *cpu, uint8_t data)
{
    cpu->pins = data;
    cpu->pins_cycle = cpu->cycle + 1;
}

static bool is_inside_2a03(uint16_t address)
{
    return address >= NES_APU_REGISTERS && address < NES_EXPANSION;
}

static uint8_t read_outside(nes_console *nes, uint16_t address)
{
    const nes_cartridge *cartridge = &nes->cartridge;
    const uint8_t *page = cartridge->cpu_pages[address / NES_PRG_PAGE];
    if (page)
        return page[address % NES_PRG_PAGE];
    if (address < NES_PPU_REGISTERS)
        return nes->ram[address % NES_RAM_SIZE];
    if (address < NES_APU_REGISTERS)
        return nes_ppu_read(nes, address % NES_PPU_REGISTER_COUNT);
    if (address >= NES_CART_ROM)
        return cartridge->header.mapper->read(cartridge, address);
    return open_bus(&nes->cpu);
}

/* The status never reaches the pins, and takes its spare bit from the byte `inside` the chip. */
static uint8_t read_inside(nes_console *nes, uint16_t address, uint8_t pins, uint8_t inside)
{
    if (address == NES_FIRST_PORT || address == NES_SECOND_PORT)
        pins = (pins & OPEN_PORT_BITS) | nes_pads_read(nes, address - NES_FIRST_PORT);
    leave_on_pins(&nes->cpu, pins);
    if (address == NES_APU_STATUS)
        return nes_apu_read_status(nes) | (inside & OPEN_STATUS_BIT);
    return pins;
}

uint8_t nes_bus_read(nes_console *nes, uint16_t address)
{
    if (is_inside_2a03(address))
        return read_inside(nes, address, open_bus(&nes->cpu), nes->cpu.data);
    return read_outside(nes, address);
}

/* The 6502's address says whether the chip's own registers answer, but the address on the pins says which. */
uint8_t nes_bus_dma_read(nes_console *nes, uint16_t address, uint16_t cpu_address)
{
    uint8_t data = read_outside(nes, address);
    if (is_inside_2a03(cpu_address))
        return read_inside(nes, NES_APU_REGISTERS | (address & REGISTER_BITS), data, data);
    leave_on_pins(&nes->cpu, data);
    return data;
}

void nes_bus_dma_write(nes_console *nes, uint8_t data)
{
    nes_ppu_write(nes, OAM_DATA % NES_PPU_REGISTER_COUNT, data);
    leave_on_pins(&nes->cpu, data);
}

static void write_inside(nes_console *nes, uint16_t address, uint8_t data)
{
    nes_apu_write(nes, address & REGISTER_BITS, data);
    if (address == NES_FIRST_PORT)
        nes_pads_write(nes, data);
    if (address == NES_OAM_DMA) {
        nes->dma.copies_oam = true;
        nes->dma.oam_page = data;
        nes_dma_plan(nes);
    }
}

static void write_cartridge(nes_console *nes, uint16_t address, uint8_t data)
{
    nes_cartridge *cartridge = &nes->cartridge;
    const nes_mapper *mapper = cartridge->header.mapper;
    if (address >= NES_CART_RAM && address < NES_CART_ROM && cartridge->ram_is_writable)
        cartridge->shown_ram[address % NES_PRG_PAGE] = data;
    if (!mapper->write || !mapper->write(nes, address, data))
        return;
    nes_cartridge_map(cartridge);
    if (memcmp(nes->ppu.pages, cartridge->ppu_pages, sizeof nes->ppu.pages) != 0) {
        nes_ppu_catch_up(nes);
        nes_ppu_take_pages(nes);
    }
    if (nes->recording.recorder.writer)
        nes->cpu.until = 0;
}

void nes_bus_write(nes_console *nes, uint16_t address, uint8_t data)
{
    if (address < NES_PPU_REGISTERS)
        nes->ram[address % NES_RAM_SIZE] = data;
    else if (address < NES_APU_REGISTERS)
        nes_ppu_write(nes, address % NES_PPU_REGISTER_COUNT, data);
    else if (address < NES_EXPANSION)
        write_inside(nes, address, data);
    else
        write_cartridge(nes, address, data);
}
