/* The NES under observation: see engine/debug.h. */
#include "engine/m6502/observe.h"
#include "engine/nes/nes.h"

enum { OAM_DATA = 0x2004, PPU_DATA = 0x2007 };

static uint32_t fold(rtr_machine *machine, uint32_t address)
{
    (void)machine;
    if (address < NES_PPU_REGISTERS)
        return address % NES_RAM_SIZE;
    if (address < NES_APU_REGISTERS)
        return NES_PPU_REGISTERS + address % NES_PPU_REGISTER_COUNT;
    return address;
}

static const uint8_t *plain_byte(const nes_console *nes, uint32_t address)
{
    if (address < NES_PPU_REGISTERS)
        return &nes->ram[address % NES_RAM_SIZE];
    const uint8_t *page = address <= UINT16_MAX ? nes->cartridge.cpu_pages[address / NES_PRG_PAGE] : NULL;
    return page ? page + address % NES_PRG_PAGE : NULL;
}

void nes_step_observed(nes_console *nes, rtr_m6502_interrupt interrupt)
{
    rtr_observer *observer = nes->machine.observer;
    rtr_m6502_registers before = nes->cpu.registers;
    const uint8_t *code = plain_byte(nes, before.pc);
    uint8_t opcode = code ? *code : UINT8_MAX;
    nes->entering = interrupt;
    if (interrupt) {
        nes_cpu_enter(nes, interrupt);
    } else {
        rtr_observe_step(observer, rtr_m6502_step_of(&before));
        nes_cpu_step(nes);
    }
    nes->entering = RTR_M6502_NO_INTERRUPT;
    rtr_m6502_observe_call(observer, &before, opcode, interrupt);
}

/* For memory that the trace has beyond the CPU's addresses. */
static void observe_beyond(nes_console *nes, rtr_access write, const uint8_t *byte)
{
    for (size_t i = 0; i < nes->machine.region_count; i++) {
        const rtr_region *region = &nes->regions[i];
        uintptr_t offset = (uintptr_t)byte - (uintptr_t)region->bytes;
        write.trace_address = region->address + (uint32_t)offset;
        if (region->address > UINT16_MAX && offset < region->size)
            rtr_observe_access(nes->machine.observer, write);
    }
}

void nes_observe_write(nes_console *nes, uint16_t address)
{
    uint16_t folded = (uint16_t)fold(&nes->machine, address);
    rtr_access write = rtr_m6502_write_of(folded, folded, nes->entering);
    rtr_observe_access(nes->machine.observer, write);
    if (address >= NES_CART_RAM && address < NES_CART_ROM && nes->cartridge.ram_is_writable)
        observe_beyond(nes, write, nes->cartridge.shown_ram + address % NES_PRG_PAGE);
}

void nes_observe_video(nes_console *nes, const uint8_t *byte)
{
    bool is_oam = (uintptr_t)byte - (uintptr_t)nes->ppu.oam < sizeof nes->ppu.oam;
    rtr_access write = {.address = is_oam ? OAM_DATA : PPU_DATA, .size = 1};
    if (nes->dma.copies_oam) {
        write.actor = RTR_BY_DMA;
        write.name = "OAM DMA";
    }
    observe_beyond(nes, write, byte);
}

static bool read_registers(rtr_machine *machine, uint32_t thread, uint32_t *values)
{
    rtr_m6502_list_registers(&((nes_console *)machine)->cpu.registers, values);
    return !thread;
}

static size_t read_memory(rtr_machine *machine, uint32_t address, void *bytes, size_t size)
{
    size_t count = 0;
    for (const uint8_t *byte; count < size && (byte = plain_byte((nes_console *)machine, address)); address++)
        ((uint8_t *)bytes)[count++] = *byte;
    return count;
}

static bool read_traced(rtr_machine *machine, uint32_t address, uint8_t *byte)
{
    if (address >= NES_PPU_REGISTERS && address <= UINT16_MAX)
        nes_refresh_regions((nes_console *)machine);
    return rtr_machine_peek(machine, address, byte);
}

static uint32_t rom_offset(rtr_machine *machine, uint32_t address)
{
    if (address < RTR_M6502_FIRST_WINDOW || address > UINT16_MAX)
        return RTR_NOT_IN_ROM;
    const rtr_m6502_banks *banks = &((nes_console *)machine)->cartridge.banks;
    uint32_t page = banks->pages[(address - RTR_M6502_FIRST_WINDOW) / RTR_M6502_WINDOW_SIZE];
    return page & RTR_M6502_PAGE_IS_RAM ? RTR_NOT_IN_ROM : page * NES_PRG_PAGE + address % NES_PRG_PAGE;
}

const rtr_debugger nes_debugger = {
    .cpu = RTR_CPU_6502,
    .registers = rtr_m6502_register_list,
    .register_count = RTR_M6502_REGISTER_COUNT,
    .read_registers = read_registers,
    .read_memory = read_memory,
    .read_traced = read_traced,
    .fold = fold,
    .rom_offset = rom_offset,
};
