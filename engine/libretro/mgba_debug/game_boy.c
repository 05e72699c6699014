/* The Game Boy's SM83, which mGBA runs a machine cycle at a time. The memory map and opcodes are from Pan Docs. */
#include "engine/libretro/mgba_debug/cpus.h"

#include <mgba/internal/gb/gb.h>
#include <mgba/internal/sm83/sm83.h>

enum { A, F, B, C, D, E, H, L, SP, PC, REGISTER_COUNT };
enum { ECHO = 0xe000, ECHO_DISTANCE = 0x2000, INTERRUPT_FLAGS = 0x0f };

static struct {
    rtr_host *host;
    void (*run_loop)(struct SM83Core *cpu);
    void (*tick)(struct SM83Core *cpu);
    struct SM83Core *cpu;     /* NULL until a frame has been observed */
    struct SM83Memory memory; /* the core's own functions, while ours are in their place */
    void (*process_events)(struct SM83Core *cpu);

    bool is_in_instruction;
    bool is_in_events;
    const char *interrupt; /* the one that is being taken */
    uint32_t before[REGISTER_COUNT];
    bool may_call;
} sm83;

static struct GB *board(void)
{
    return (struct GB *)sm83.cpu->master;
}

static uint32_t fold(rtr_machine *machine, uint32_t address)
{
    (void)machine;
    return address >= ECHO && address < GB_BASE_OAM ? address - ECHO_DISTANCE : address;
}

static rtr_memory_block locate_cartridge_ram(struct GB *gb, uint32_t offset)
{
    if (!gb->memory.sram || !gb->memory.sramBank)
        return (rtr_memory_block){0};
    size_t bank_start = (size_t)(gb->memory.sramBank - gb->memory.sram);
    size_t bank_end = RTR_MIN(bank_start + GB_SIZE_EXTERNAL_RAM, (size_t)gb->sramSize);
    return rtr_mgba_rest_of(gb->memory.sram, bank_end, bank_start + offset);
}

static rtr_memory_block locate(uint32_t address)
{
    if (!sm83.cpu)
        return (rtr_memory_block){0};
    struct GB *gb = board();
    struct GBMemory *memory = &gb->memory;
    address = fold(NULL, address);
    if (address < GB_BASE_CART_BANK1)
        return rtr_mgba_rest_of(memory->romBase, RTR_MIN(memory->romSize, (size_t)GB_SIZE_CART_BANK0), address);
    if (address < GB_BASE_VRAM) {
        size_t bank_start = (size_t)(memory->romBank - memory->rom);
        size_t bank_end = RTR_MIN(bank_start + GB_SIZE_CART_BANK0, memory->romSize);
        return rtr_mgba_rest_of(memory->rom, bank_end, bank_start + address - GB_BASE_CART_BANK1);
    }
    if (address < GB_BASE_EXTERNAL_RAM)
        return rtr_mgba_rest_of(gb->video.vramBank, GB_SIZE_VRAM_BANK0, address - GB_BASE_VRAM);
    if (address < GB_BASE_WORKING_RAM_BANK0)
        return locate_cartridge_ram(gb, address - GB_BASE_EXTERNAL_RAM);
    if (address < GB_BASE_WORKING_RAM_BANK1)
        return rtr_mgba_rest_of(memory->wram, GB_SIZE_WORKING_RAM_BANK0, address - GB_BASE_WORKING_RAM_BANK0);
    if (address < ECHO)
        return rtr_mgba_rest_of(memory->wramBank, GB_SIZE_WORKING_RAM_BANK0, address - GB_BASE_WORKING_RAM_BANK1);
    if (address < GB_BASE_IO)
        return rtr_mgba_rest_of(&gb->video.oam, GB_SIZE_OAM, address - GB_BASE_OAM);
    if (address < GB_BASE_HRAM)
        return rtr_mgba_rest_of(memory->io, GB_SIZE_IO, address - GB_BASE_IO);
    if (address < GB_BASE_IE)
        return rtr_mgba_rest_of(memory->hram, GB_SIZE_HRAM, address - GB_BASE_HRAM);
    return rtr_mgba_rest_of(&memory->ie, 1, address - GB_BASE_IE);
}

static uint32_t rom_offset(rtr_machine *machine, uint32_t address)
{
    (void)machine;
    const uint8_t *byte = address < GB_BASE_VRAM ? locate(address).bytes : NULL;
    if (!byte)
        return RTR_NOT_IN_ROM;
    uintptr_t offset = (uintptr_t)byte - (uintptr_t)board()->memory.rom;
    return offset < board()->memory.romSize ? (uint32_t)offset : RTR_NOT_IN_ROM;
}

static void copy_registers(uint32_t *values)
{
    const struct SM83Core *cpu = sm83.cpu;
    uint32_t now[] = {cpu->a, cpu->f.packed, cpu->b, cpu->c, cpu->d, cpu->e, cpu->h, cpu->l, cpu->sp, cpu->pc};
    memcpy(values, now, sizeof now);
}

static bool read_registers(rtr_machine *machine, uint32_t thread, uint32_t *values)
{
    (void)machine;
    if (thread || !sm83.cpu)
        return false;
    if (sm83.is_in_instruction)
        memcpy(values, sm83.before, sizeof sm83.before);
    else
        copy_registers(values);
    return true;
}

static uint8_t load8(struct SM83Core *cpu, uint16_t address)
{
    if (!sm83.is_in_events && sm83.host->machine.observer->wants_reads)
        rtr_mgba_observe(sm83.host, (rtr_access){.is_read = true, .address = address, .size = 1});
    return sm83.memory.load8(cpu, address);
}

static void store8(struct SM83Core *cpu, uint16_t address, int8_t value)
{
    rtr_access write = {.address = address, .size = 1};
    if (sm83.is_in_events) {
        write.actor = RTR_BY_DMA;
        write.name = "VRAM DMA";
    } else if (sm83.interrupt) {
        write.actor = RTR_BY_INTERRUPT;
        write.name = sm83.interrupt;
    }
    rtr_mgba_observe(sm83.host, write);
    sm83.memory.store8(cpu, address, value);
}

/* The DMA to OAM does not go by way of `store8`. */
static void process_events(struct SM83Core *cpu)
{
    uint32_t from = board()->memory.dmaDest;
    sm83.is_in_events = true;
    sm83.process_events(cpu);
    sm83.is_in_events = false;
    uint32_t end = board()->memory.dmaDest;
    if (end > from)
        rtr_mgba_observe(
            sm83.host,
            (rtr_access){.address = GB_BASE_OAM + from, .size = end - from, .actor = RTR_BY_DMA, .name = "OAM DMA"});
}

static const char *pending_interrupt(void)
{
    static const char *const names[] = {"VBlank", "STAT", "Timer", "Serial", "Joypad"};
    unsigned pending = board()->memory.ie & board()->memory.io[INTERRUPT_FLAGS];
    for (size_t i = 0; i < RTR_COUNT(names); i++)
        if (pending >> i & 1)
            return names[i];
    return "interrupt";
}

static bool is_call(uint8_t opcode)
{
    enum { CALL = 0xcd, CALL_IF = 0xc4, CONDITION = 0x18, RST = 0xc7, VECTOR = 0x38 };
    return opcode == CALL || (opcode & ~CONDITION) == CALL_IF || (opcode & ~VECTOR) == RST;
}

static void begin_instruction(struct SM83Core *cpu, rtr_observer *observer)
{
    sm83.is_in_instruction = false;
    sm83.interrupt = cpu->irqPending ? pending_interrupt() : NULL;
    if (!sm83.interrupt)
        rtr_observe_step(observer, (rtr_cpu_step){.pc = cpu->pc, .sp = cpu->sp});
    const uint8_t *opcode = locate(cpu->pc).bytes;
    sm83.may_call = sm83.interrupt || (opcode && is_call(*opcode));
    copy_registers(sm83.before);
    sm83.is_in_instruction = true;
}

static void end_instruction(struct SM83Core *cpu, rtr_observer *observer)
{
    uint8_t pushed[2] = {0};
    bool has_called = sm83.is_in_instruction && sm83.may_call && cpu->sp != sm83.before[SP];
    sm83.is_in_instruction = false;
    if (!has_called)
        return;
    rtr_mgba_read_memory(&sm83.host->machine, cpu->sp, pushed, sizeof pushed);
    uint32_t return_pc = pushed[0] | (uint32_t)pushed[1] << 8;
    rtr_observe_call(observer, (rtr_call){sm83.before[PC], return_pc, sm83.before[SP], 0, sm83.interrupt});
}

/* The core's own loop goes on until an event. It is called until the frame is over, so one instruction will do. */
static void run_loop(struct SM83Core *cpu)
{
    rtr_observer *observer = sm83.host->machine.observer;
    if (!observer) {
        sm83.run_loop(cpu);
        return;
    }
    sm83.cpu = cpu;
    sm83.memory = cpu->memory;
    sm83.process_events = cpu->irqh.processEvents;
    cpu->memory.load8 = load8;
    cpu->memory.store8 = store8;
    cpu->irqh.processEvents = process_events;
    do {
        if (cpu->cycles >= cpu->nextEvent) {
            process_events(cpu);
            continue;
        }
        if (cpu->executionState == SM83_CORE_FETCH || cpu->executionState == SM83_CORE_HALT_BUG)
            begin_instruction(cpu, observer);
        sm83.tick(cpu);
    } while (cpu->executionState != SM83_CORE_FETCH);
    end_instruction(cpu, observer);
    cpu->memory.load8 = sm83.memory.load8;
    cpu->memory.store8 = sm83.memory.store8;
    cpu->irqh.processEvents = sm83.process_events;
}

static bool attach(rtr_host *host)
{
    memset(&sm83, 0, sizeof sm83);
    sm83.host = host;
    return rtr_library_find(host->core.library, "SM83Run", &sm83.run_loop) &&
           rtr_library_find(host->core.library, "SM83Tick", &sm83.tick);
}

static const rtr_register registers[REGISTER_COUNT] = {
    {"a", 8}, {"f", 8}, {"b", 8}, {"c", 8}, {"d", 8}, {"e", 8}, {"h", 8}, {"l", 8}, {"sp", 16}, {"pc", 16},
};

const rtr_mgba_cpu rtr_mgba_game_boy = {
    .debugger = {.cpu = RTR_CPU_SM83,
                 .registers = registers,
                 .register_count = REGISTER_COUNT,
                 .read_registers = read_registers,
                 .read_memory = rtr_mgba_read_memory,
                 .read_traced = rtr_mgba_read_traced,
                 .fold = fold,
                 .rom_offset = rom_offset},
    .attach = attach,
    .loop_name = "SM83Run",
    .loop = (void (*)(void))run_loop,
    .locate = locate,
};
