/* The Game Boy Advance's ARM7TDMI. The memory map and the BIOS's calls are from GBATEK. The BIOS is ARM code, in mGBA's
 * stand-in too, so its instructions are steps; what they write is put down to the call that they serve. */
#include "engine/libretro/mgba_debug/cpus.h"

#include <mgba/internal/arm/arm.h>
#include <mgba/internal/gba/gba.h>

enum { PC = 15, CPSR, REGISTER_COUNT, WORD = 4 };
enum { PAGE_BITS = 24, ROM_SPACE = 0x2000000, VRAM_SPACE = 0x20000, VRAM_REPEAT = 0x8000 };

static struct {
    rtr_host *host;
    void (*run_loop)(struct ARMCore *cpu);
    void (*run_one)(struct ARMCore *cpu);
    struct ARMCore *cpu;     /* NULL until a frame has been observed */
    struct ARMMemory memory; /* the core's own functions, while ours are in their place */
    struct ARMInterruptHandler handlers;

    bool is_in_instruction;
    uint32_t before[REGISTER_COUNT];
    const char *emulated_call; /* the BIOS call that mGBA is now doing in C */
} arm;

static struct GBA *board(void)
{
    return (struct GBA *)arm.cpu->master;
}

static uint32_t fold(rtr_machine *machine, uint32_t address)
{
    (void)machine;
    switch (address >> PAGE_BITS) {
    case REGION_WORKING_RAM:
        return BASE_WORKING_RAM + address % SIZE_WORKING_RAM;
    case REGION_WORKING_IRAM:
        return BASE_WORKING_IRAM + address % SIZE_WORKING_IRAM;
    case REGION_PALETTE_RAM:
        return BASE_PALETTE_RAM + address % SIZE_PALETTE_RAM;
    case REGION_VRAM:
        address %= VRAM_SPACE;
        return BASE_VRAM + (address < SIZE_VRAM ? address : address - VRAM_REPEAT);
    case REGION_OAM:
        return BASE_OAM + address % SIZE_OAM;
    case REGION_CART_SRAM:
    case REGION_CART_SRAM_MIRROR:
        return BASE_CART_SRAM + address % SIZE_CART_FLASH512;
    default:
        return address >= BASE_CART0 && address < BASE_CART_SRAM ? BASE_CART0 + address % ROM_SPACE : address;
    }
}

static rtr_memory_block locate_save(struct GBASavedata *save, uint32_t offset)
{
    if (save->type == SAVEDATA_SRAM)
        return rtr_mgba_rest_of(save->data, SIZE_CART_SRAM, offset % SIZE_CART_SRAM);
    if (save->type == SAVEDATA_FLASH512 || save->type == SAVEDATA_FLASH1M)
        return rtr_mgba_rest_of(save->currentBank, SIZE_CART_FLASH512, offset);
    /* The write that makes mGBA choose a kind goes to the start of the block that the core shows. */
    rtr_memory_block shown = arm.host->memory.blocks[RETRO_MEMORY_SAVE_RAM];
    return rtr_mgba_rest_of(shown.bytes, save->type == SAVEDATA_AUTODETECT ? shown.size : 0, offset);
}

static rtr_memory_block locate(uint32_t address)
{
    if (!arm.cpu)
        return (rtr_memory_block){0};
    struct GBA *gba = board();
    address = fold(NULL, address);
    uint32_t offset = address % (1 << PAGE_BITS);
    switch (address >> PAGE_BITS) {
    case REGION_BIOS:
        return rtr_mgba_rest_of(gba->memory.bios, SIZE_BIOS, offset);
    case REGION_WORKING_RAM:
        return rtr_mgba_rest_of(gba->memory.wram, SIZE_WORKING_RAM, offset);
    case REGION_WORKING_IRAM:
        return rtr_mgba_rest_of(gba->memory.iwram, SIZE_WORKING_IRAM, offset);
    case REGION_PALETTE_RAM:
        return rtr_mgba_rest_of(gba->video.palette, SIZE_PALETTE_RAM, offset);
    case REGION_VRAM:
        return rtr_mgba_rest_of(gba->video.vram, SIZE_VRAM, offset);
    case REGION_OAM:
        return rtr_mgba_rest_of(&gba->video.oam, SIZE_OAM, offset);
    case REGION_CART0:
    case REGION_CART0_EX:
        return rtr_mgba_rest_of(gba->memory.rom, gba->memory.romSize, address - BASE_CART0);
    case REGION_CART_SRAM:
        return locate_save(&gba->memory.savedata, offset);
    default:
        return (rtr_memory_block){0};
    }
}

static uint32_t instruction_size(void)
{
    return arm.cpu->executionMode == MODE_THUMB ? WORD_SIZE_THUMB : WORD_SIZE_ARM;
}

/* Between instructions, r15 is one ahead. */
static uint32_t next_pc(void)
{
    return (uint32_t)arm.cpu->gprs[ARM_PC] - instruction_size();
}

/* The program's own, so that its calls stay open while an interrupt runs on another stack. */
static uint32_t program_sp(void)
{
    bool is_banked = arm.cpu->privilegeMode != MODE_USER && arm.cpu->privilegeMode != MODE_SYSTEM;
    return (uint32_t)(is_banked ? arm.cpu->bankedRegisters[BANK_NONE][0] : arm.cpu->gprs[ARM_SP]);
}

static void copy_registers(uint32_t *values)
{
    memcpy(values, arm.cpu->gprs, sizeof arm.cpu->gprs);
    values[PC] = next_pc();
    values[CPSR] = (uint32_t)arm.cpu->cpsr.packed;
}

static bool read_registers(rtr_machine *machine, uint32_t thread, uint32_t *values)
{
    (void)machine;
    if (thread || !arm.cpu)
        return false;
    if (arm.is_in_instruction)
        memcpy(values, arm.before, sizeof arm.before);
    else
        copy_registers(values);
    return true;
}

static const char *bios_call_name(unsigned number)
{
    /* clang-format off */
    static const char *const names[] = {
        "SoftReset", "RegisterRamReset", "Halt", "Stop", "IntrWait", "VBlankIntrWait", "Div", "DivArm", "Sqrt",
        "ArcTan", "ArcTan2", "CpuSet", "CpuFastSet", "GetBiosChecksum", "BgAffineSet", "ObjAffineSet", "BitUnPack",
        "LZ77UnCompWram", "LZ77UnCompVram", "HuffUnComp", "RLUnCompWram", "RLUnCompVram", "Diff8bitUnFilterWram",
        "Diff8bitUnFilterVram", "Diff16bitUnFilter", "SoundBias", "SoundDriverInit", "SoundDriverMode",
        "SoundDriverMain", "SoundDriverVSync", "SoundChannelClear", "MidiKey2Freq",
    };
    /* clang-format on */
    return number < RTR_COUNT(names) ? names[number] : "the BIOS";
}

/* The BIOS pushes r11, r12, the return address and the caller's status on the supervisor's stack, and serves the call
 * in system mode. The call's number is two bytes before the return address, in ARM and Thumb alike. */
static const char *running_bios_call(void)
{
    rtr_machine *machine = &arm.host->machine;
    uint32_t return_pc = (uint32_t)arm.cpu->gprs[ARM_LR];
    uint8_t number = UINT8_MAX;
    if (arm.cpu->privilegeMode != MODE_SUPERVISOR) {
        uint32_t sp = (uint32_t)arm.cpu->bankedRegisters[BANK_SUPERVISOR][0];
        rtr_mgba_read_memory(machine, sp + 3 * WORD, &return_pc, sizeof return_pc);
    }
    if (return_pc >= SIZE_BIOS)
        rtr_mgba_read_memory(machine, return_pc - 2, &number, sizeof number);
    return bios_call_name(number);
}

static void observe_write(uint32_t address, uint32_t size)
{
    static const char *const channels[] = {"DMA 0", "DMA 1", "DMA 2", "DMA 3"};
    rtr_access write = {.address = address, .size = size};
    if (board()->performingDMA) {
        write.actor = RTR_BY_DMA;
        write.name = channels[(unsigned)board()->memory.activeDMA % RTR_COUNT(channels)];
    } else if (arm.emulated_call) {
        write.actor = RTR_BY_SYSTEM_CALL;
        write.name = arm.emulated_call;
    } else if (arm.before[PC] < SIZE_BIOS) {
        bool is_interrupt = arm.cpu->privilegeMode == MODE_IRQ;
        write.actor = is_interrupt ? RTR_BY_INTERRUPT : RTR_BY_SYSTEM_CALL;
        write.name = is_interrupt ? "IRQ" : running_bios_call();
    }
    rtr_mgba_observe(arm.host, write);
}

static void observe_read(uint32_t address, uint32_t size)
{
    if (arm.is_in_instruction && arm.host->machine.observer->wants_reads)
        rtr_mgba_observe(arm.host, (rtr_access){.is_read = true, .address = address, .size = size});
}

static uint32_t load8(struct ARMCore *cpu, uint32_t address, int *cycles)
{
    observe_read(address, 1);
    return arm.memory.load8(cpu, address, cycles);
}

static uint32_t load16(struct ARMCore *cpu, uint32_t address, int *cycles)
{
    observe_read(address & ~1U, 2);
    return arm.memory.load16(cpu, address, cycles);
}

static uint32_t load32(struct ARMCore *cpu, uint32_t address, int *cycles)
{
    observe_read(address & ~3U, WORD);
    return arm.memory.load32(cpu, address, cycles);
}

static void store8(struct ARMCore *cpu, uint32_t address, int8_t value, int *cycles)
{
    /* Video memory takes a byte into both halves of its halfword. */
    bool is_doubled = address >= BASE_PALETTE_RAM && address < BASE_OAM;
    observe_write(is_doubled ? address & ~1U : address, is_doubled ? 2 : 1);
    arm.memory.store8(cpu, address, value, cycles);
}

static void store16(struct ARMCore *cpu, uint32_t address, int16_t value, int *cycles)
{
    observe_write(address & ~1U, 2);
    arm.memory.store16(cpu, address, value, cycles);
}

static void store32(struct ARMCore *cpu, uint32_t address, int32_t value, int *cycles)
{
    observe_write(address & ~3U, WORD);
    arm.memory.store32(cpu, address, value, cycles);
}

/* An empty list moves r15. */
static uint32_t size_of_list(int mask)
{
    return WORD * (uint32_t)RTR_MAX(__builtin_popcount((unsigned)mask), 1);
}

static uint32_t lowest_address(uint32_t base, uint32_t size, enum LSMDirection direction)
{
    base &= ~3U;
    if (direction & LSM_D)
        return base - size + (direction & LSM_B ? 0 : WORD);
    return base + (direction & LSM_B ? WORD : 0);
}

static uint32_t load_multiple(struct ARMCore *cpu, uint32_t base, int mask, enum LSMDirection direction, int *cycles)
{
    observe_read(lowest_address(base, size_of_list(mask), direction), size_of_list(mask));
    return arm.memory.loadMultiple(cpu, base, mask, direction, cycles);
}

static uint32_t store_multiple(struct ARMCore *cpu, uint32_t base, int mask, enum LSMDirection direction, int *cycles)
{
    observe_write(lowest_address(base, size_of_list(mask), direction), size_of_list(mask));
    return arm.memory.storeMultiple(cpu, base, mask, direction, cycles);
}

/* mGBA does this call with memset. */
static void observe_ram_reset(uint32_t choice)
{
    enum { KEPT_IWRAM = 0x200 };
    static const uint32_t parts[][2] = {{BASE_WORKING_RAM, SIZE_WORKING_RAM},
                                        {BASE_WORKING_IRAM, SIZE_WORKING_IRAM - KEPT_IWRAM},
                                        {BASE_PALETTE_RAM, SIZE_PALETTE_RAM},
                                        {BASE_VRAM, SIZE_VRAM},
                                        {BASE_OAM, SIZE_OAM}};
    for (size_t i = 0; i < RTR_COUNT(parts); i++)
        if (choice >> i & 1)
            observe_write(parts[i][0], parts[i][1]);
}

static void swi16(struct ARMCore *cpu, int number)
{
    enum { REGISTER_RAM_RESET = 1 };
    arm.emulated_call = bios_call_name((unsigned)number);
    if (number == REGISTER_RAM_RESET && !board()->memory.fullBios)
        observe_ram_reset((uint32_t)cpu->gprs[0]);
    arm.handlers.swi16(cpu, number);
    arm.emulated_call = NULL;
}

static void swi32(struct ARMCore *cpu, int comment)
{
    swi16(cpu, comment >> 16);
}

static void put_functions(struct ARMCore *cpu, const struct ARMMemory *memory,
                          const struct ARMInterruptHandler *handlers)
{
    cpu->memory.load8 = memory->load8;
    cpu->memory.load16 = memory->load16;
    cpu->memory.load32 = memory->load32;
    cpu->memory.loadMultiple = memory->loadMultiple;
    cpu->memory.store8 = memory->store8;
    cpu->memory.store16 = memory->store16;
    cpu->memory.store32 = memory->store32;
    cpu->memory.storeMultiple = memory->storeMultiple;
    cpu->irqh.swi16 = handlers->swi16;
    cpu->irqh.swi32 = handlers->swi32;
}

/* A call is any jump that leaves the next address in lr: BL, SWI, or BX after MOV LR, PC. */
static void step(struct ARMCore *cpu, rtr_observer *observer)
{
    enum { BL_SECOND_HALF = 0xf800 };
    uint32_t pc = next_pc();
    uint32_t after = pc + instruction_size();
    bool is_thumb = cpu->executionMode == MODE_THUMB;
    bool ends_bl = is_thumb && (cpu->prefetch[0] & BL_SECOND_HALF) == BL_SECOND_HALF;
    rtr_observe_step(observer, (rtr_cpu_step){.pc = pc, .sp = program_sp(), .is_thumb = is_thumb});
    copy_registers(arm.before);
    arm.is_in_instruction = true;
    arm.run_one(cpu);
    arm.is_in_instruction = false;
    if (next_pc() != after && ((uint32_t)cpu->gprs[ARM_LR] & ~1U) == after)
        rtr_observe_call(observer, (rtr_call){ends_bl ? pc - WORD_SIZE_THUMB : pc, after, program_sp(), 0, NULL});
}

/* Instructions run until an event is due, and then the events do, which may be a DMA or an interrupt. */
static void run_loop(struct ARMCore *cpu)
{
    static const struct ARMMemory memory = {.load8 = load8,
                                            .load16 = load16,
                                            .load32 = load32,
                                            .loadMultiple = load_multiple,
                                            .store8 = store8,
                                            .store16 = store16,
                                            .store32 = store32,
                                            .storeMultiple = store_multiple};
    static const struct ARMInterruptHandler handlers = {.swi16 = swi16, .swi32 = swi32};
    rtr_observer *observer = arm.host->machine.observer;
    if (!observer) {
        arm.run_loop(cpu);
        return;
    }
    arm.cpu = cpu;
    for (; cpu->cycles < cpu->nextEvent && rtr_observer_sleeps_for(observer); observer->steps++)
        arm.run_one(cpu);
    arm.memory = cpu->memory;
    arm.handlers = cpu->irqh;
    put_functions(cpu, &memory, &handlers);
    while (cpu->cycles < cpu->nextEvent)
        step(cpu, observer);
    rtr_call interrupt = {next_pc(), next_pc(), program_sp(), 0, "IRQ"};
    cpu->irqh.processEvents(cpu);
    if (next_pc() != interrupt.pc)
        rtr_observe_call(observer, interrupt);
    put_functions(cpu, &arm.memory, &arm.handlers);
}

static bool attach(rtr_host *host)
{
    memset(&arm, 0, sizeof arm);
    arm.host = host;
    return rtr_library_find(host->core.library, "ARMRunLoop", &arm.run_loop) &&
           rtr_library_find(host->core.library, "ARMRun", &arm.run_one);
}

static const rtr_register registers[REGISTER_COUNT] = {
    {"r0", 32}, {"r1", 32},  {"r2", 32},  {"r3", 32},  {"r4", 32}, {"r5", 32}, {"r6", 32}, {"r7", 32},   {"r8", 32},
    {"r9", 32}, {"r10", 32}, {"r11", 32}, {"r12", 32}, {"sp", 32}, {"lr", 32}, {"pc", 32}, {"cpsr", 32},
};

const rtr_mgba_cpu rtr_mgba_advance = {
    .debugger = {.cpu = RTR_CPU_ARM,
                 .registers = registers,
                 .register_count = REGISTER_COUNT,
                 .read_registers = read_registers,
                 .read_memory = rtr_mgba_read_memory,
                 .read_traced = rtr_mgba_read_traced,
                 .fold = fold},
    .attach = attach,
    .loop_name = "ARMRunLoop",
    .loop = (void (*)(void))run_loop,
    .locate = locate,
};
