#include "engine/libretro/psx_rearmed.h"

#include "engine/libretro/psx_memory.h"

#include <string.h>

/* Offsets in its psxRegisters, up to the pointers to memory that end it. */
enum {
    CPU_COP0 = 136,
    CPU_PC = 520,
    CPU_LOAD_SLOT = 815,
    CPU_LOADING = 816, /* the two registers that loads have yet to reach, or 0 */
    CPU_LOADED = 820,  /* and their values */
    CPU_SIZE = 840,
    SCRATCHPAD_POINTER = 3,
    LOAD_SLOTS = 2,
    R3000A_REVISION = 2,
};
enum { TIMER_SIZE = 28, TIMER_INTERRUPT = 8, TIMER_COUNT = 4 };
/* After the pads come the place in a request, and the frame on which one was plugged in. */
enum { PAD_COUNT = 8, PAD_IS_ANALOG = 33, PAD_MOTORS = 34, MOTORS_SIZE = 6, MOST_PAD_SIZE = 256, PADS_END_SIZE = 8 };
/* Its Config has eight paths and three names of a BIOS, and then these. */
enum { CONFIG_PATHS = 8, CONFIG_NAMES_SIZE = 3 * 64, SETTING_OWN_KERNEL = 5, SETTING_PRINTS = 8, SETTING_FLAGS = 13 };
enum { SETTING_CLOCK = 16, LEAST_CLOCK = 25, MOST_CLOCK = 1000 };

/* Its kernel is the host's code behind single instructions, called traps. They are where Sony's kernel has its code,
 * which leaves the gaps between them to us. */
enum { TRAPS_OF_A = 0x1010, TRAPS_OF_B = 0x2010, EXCEPTION_TRAP = 0x1a00, TRAP_OP = 0x3b, PLACE = 0x3800 };
enum { PUTCHAR_OF_A = TRAPS_OF_A + 0x3c * PSX_WORD, PUTCHAR_OF_B = TRAPS_OF_B + 0x3d * PSX_WORD };
enum { SAVED_RA = PLACE - PSX_WORD, CAUSE_BESIDES_SYSTEM_CALL = 0x5c };

void rtr_rearmed_prefer_options(rtr_core_options *options)
{
    static const rtr_option preferred[] = {
        {"pcsx_rearmed_drc", "disabled"}, /* a recompiler's timing depends on what it has compiled so far */
        {"pcsx_rearmed_gpu_thread_rendering", "disabled"},
        {"pcsx_rearmed_exception_emulation", "enabled"},
        {"pcsx_rearmed_analog_axis_modifier", "circle"}, /* the other stretches a stick's position */
        {"pcsx_rearmed_analog_combo", "disabled"},       /* it would swallow L1+R1+SELECT */
    };
    for (size_t i = 0; i < RTR_COUNT(preferred); i++)
        rtr_core_options_prefer(options, preferred[i]);
}

static uint32_t number_at(const uint8_t *bytes)
{
    uint32_t number;
    memcpy(&number, bytes, sizeof number);
    return number;
}

static bool points_at(const uint8_t *bytes, const uint8_t *memory)
{
    return memcmp(bytes, &memory, sizeof memory) == 0;
}

static rtr_memory_block find_cpu(rtr_memory_block variables, const rtr_rearmed *core)
{
    const size_t last_pointer = CPU_SIZE + SCRATCHPAD_POINTER * sizeof(void *);
    for (size_t at = 0; at + last_pointer + sizeof(void *) <= variables.size; at += sizeof(void *)) {
        uint8_t *cpu = variables.bytes + at;
        if (points_at(cpu + CPU_SIZE, core->ram) && points_at(cpu + last_pointer, core->scratchpad) &&
            number_at(cpu + CPU_COP0 + COP0_REVISION * sizeof(uint32_t)) == R3000A_REVISION)
            return (rtr_memory_block){cpu, CPU_SIZE};
    }
    return (rtr_memory_block){0};
}

static rtr_memory_block find_timers(rtr_memory_block variables)
{
    static const uint32_t interrupts[TIMER_COUNT] = {0x10, 0x20, 0x40, 0};
    const size_t size = (size_t)TIMER_COUNT * TIMER_SIZE;
    for (size_t at = 0; at + size <= variables.size; at += sizeof(uint32_t)) {
        uint8_t *timers = variables.bytes + at;
        size_t count = 0;
        while (count < TIMER_COUNT && number_at(timers + count * TIMER_SIZE + TIMER_INTERRUPT) == interrupts[count])
            count++;
        if (count == TIMER_COUNT)
            return (rtr_memory_block){timers, size};
    }
    return (rtr_memory_block){0};
}

/* A pad that has not been polled is all zeros, up to its motors' settings. */
static bool is_fresh_pad(const uint8_t *pad)
{
    static const uint8_t fresh[PAD_MOTORS + MOTORS_SIZE + 1] = {[PAD_MOTORS] = 0xff, 0xff, 0xff, 0xff, 0xff, 0xff};
    return pad[PAD_MOTORS] && memcmp(pad, fresh, sizeof fresh) == 0;
}

static rtr_memory_block find_pads(rtr_memory_block variables)
{
    for (size_t at = 0; at + (size_t)(PAD_COUNT + 1) * MOST_PAD_SIZE <= variables.size; at += sizeof(uint32_t)) {
        uint8_t *pads = variables.bytes + at;
        for (size_t size = sizeof(uint32_t); is_fresh_pad(pads) && size <= MOST_PAD_SIZE; size += sizeof(uint32_t)) {
            size_t count = 1;
            while (count < PAD_COUNT && is_fresh_pad(pads + count * size))
                count++;
            if (count == PAD_COUNT)
                return (rtr_memory_block){pads, PAD_COUNT * size + PADS_END_SIZE};
        }
    }
    return (rtr_memory_block){0};
}

/* The first two paths name its own GPU and SPU, which gives the size of a path. */
static uint8_t *find_settings(rtr_memory_block variables)
{
    uint8_t *gpu = memmem(variables.bytes, variables.size, "builtin_gpu", sizeof "builtin_gpu");
    if (!gpu)
        return NULL;
    size_t left = variables.size - (size_t)(gpu - variables.bytes);
    const uint8_t *spu = memmem(gpu, left, "builtin_spu", sizeof "builtin_spu");
    size_t offset = spu ? CONFIG_PATHS * (size_t)(spu - gpu) + CONFIG_NAMES_SIZE : left;
    if (offset + SETTING_CLOCK + sizeof(uint32_t) > left)
        return NULL;
    uint8_t *settings = gpu + offset;
    for (size_t i = 0; i < SETTING_FLAGS; i++)
        if (settings[i] > 2)
            return NULL;
    uint32_t clock = number_at(settings + SETTING_CLOCK);
    return clock >= LEAST_CLOCK && clock <= MOST_CLOCK ? settings : NULL;
}

void rtr_rearmed_find(rtr_rearmed *core, const rtr_host *host)
{
    const rtr_area *areas = host->machine.console->areas;
    core->ram = rtr_core_memory_locate(&host->memory, &areas[0], 0).bytes;
    core->scratchpad = rtr_core_memory_locate(&host->memory, &areas[1], 0).bytes;
    const uint8_t *begin;
    size_t size;
    if (!core->ram || !core->scratchpad || !rtr_library_variables(host->core.library, &begin, &size))
        return;
    rtr_memory_block variables = {rtr_psx_writable(begin), size};
    core->cpu = find_cpu(variables, core);
    core->timers = find_timers(variables);
    core->pads = find_pads(variables);
    core->settings = find_settings(variables);
}

/* The core also takes a pad that has just been plugged in for absent, for half a second. */
void rtr_rearmed_make_analog(rtr_rearmed *core, unsigned port)
{
    size_t pads_size = core->pads.size - PADS_END_SIZE;
    core->pads.bytes[port * (pads_size / PAD_COUNT) + PAD_IS_ANALOG] = true;
    memset(core->pads.bytes + core->pads.size - sizeof(uint32_t), 0, sizeof(uint32_t));
}

bool rtr_rearmed_has_exact_states(const rtr_rearmed *core)
{
    return core->cpu.size && core->timers.size && core->pads.size;
}

/* To be rid of a load that is under way, the core would run an instruction as it saves, and so change the run. */
bool rtr_rearmed_serialize(rtr_rearmed *core, const rtr_core *library, uint8_t *state, size_t size)
{
    uint8_t *cpu = core->cpu.bytes;
    uint8_t before[CPU_SIZE];
    memcpy(before, cpu, sizeof before);
    for (size_t slot = 0; slot < LOAD_SLOTS; slot++) {
        size_t target = cpu[CPU_LOADING + slot] % R_COUNT;
        if (target)
            memcpy(cpu + target * sizeof(uint32_t), cpu + CPU_LOADED + slot * sizeof(uint32_t), sizeof(uint32_t));
        cpu[CPU_LOADING + slot] = 0;
        memset(cpu + CPU_LOADED + slot * sizeof(uint32_t), 0, sizeof(uint32_t));
    }
    bool saved = library->serialize(state, size);
    memcpy(cpu, before, sizeof before);
    return saved;
}

void rtr_rearmed_save_rest(const rtr_rearmed *core, rtr_buffer *rest)
{
    rtr_buffer_put(rest, core->cpu.bytes, core->cpu.size);
    rtr_buffer_put(rest, core->timers.bytes, core->timers.size);
    rtr_buffer_put(rest, core->pads.bytes, core->pads.size);
}

void rtr_rearmed_load_rest(rtr_rearmed *core, rtr_reader rest)
{
    const rtr_memory_block blocks[] = {core->cpu, core->timers, core->pads};
    if (rest.left != core->cpu.size + core->timers.size + core->pads.size)
        return;
    for (size_t i = 0; i < RTR_COUNT(blocks); i++)
        memcpy(blocks[i].bytes, rtr_read_bytes(&rest, blocks[i].size), blocks[i].size);
    /* The state may be a stranger's, and the core uses these as indexes. */
    core->cpu.bytes[CPU_LOAD_SLOT] %= LOAD_SLOTS;
    for (size_t slot = 0; slot < LOAD_SLOTS; slot++)
        core->cpu.bytes[CPU_LOADING + slot] %= R_COUNT;
    memset(core->pads.bytes + core->pads.size - PADS_END_SIZE + 1, 0, sizeof(uint32_t) - 1);
}

rtr_psx_cpu rtr_rearmed_cpu(const rtr_rearmed *core)
{
    if (!core->cpu.size)
        return (rtr_psx_cpu){0};
    return (rtr_psx_cpu){.general = (const void *)core->cpu.bytes, .cop0 = (const void *)(core->cpu.bytes + CPU_COP0)};
}

/* It maps a ROM only then. */
const uint8_t *rtr_rearmed_bios(const rtr_host *host)
{
    for (size_t i = 0; i < host->memory.map.count; i++)
        if (host->memory.map.items[i].len == PSX_ROM_SIZE)
            return host->memory.map.items[i].ptr;
    return NULL;
}

void rtr_rearmed_insist_on_own_kernel(rtr_core_options *options)
{
    const rtr_option own = {"pcsx_rearmed_bios", "HLE"};
    if (rtr_core_options_get(options, own.key))
        rtr_core_options_ask(options, &(rtr_machine_desc){.options = &own, .option_count = 1});
}

static bool is_trap(const uint8_t *ram, uint32_t address)
{
    return psx_peek(ram, address) >> 26 == TRAP_OP;
}

static bool kernel_is_untouched(const uint8_t *ram)
{
    return is_trap(ram, PSX_VECTOR_A) && is_trap(ram, PSX_VECTOR_B) && is_trap(ram, EXCEPTION_TRAP) &&
           is_trap(ram, PUTCHAR_OF_A) && is_trap(ram, PUTCHAR_OF_B);
}

/* Its own printf knows few conversions, and overruns a buffer on a long line. So each call that prints goes to its
 * putchar, whose message tells us to carry out the real call. */
rtr_psx_watch rtr_rearmed_watch(rtr_rearmed *core)
{
    if (!core->cpu.size || !core->settings || !core->settings[SETTING_OWN_KERNEL] || !kernel_is_untouched(core->ram))
        return (rtr_psx_watch){0};
    core->settings[SETTING_PRINTS] = true;
    return (rtr_psx_watch){.ram = core->ram, .place = PLACE, .printers = {PUTCHAR_OF_A, PUTCHAR_OF_B}};
}

/* Sony's kernel calls its function for an unresolved exception, where this one would try the instruction for ever. */
static void hook_exceptions(psx_code *code)
{
    uint32_t trap = code->next;
    mips_word(code, psx_peek(code->memory, EXCEPTION_TRAP));
    psx_code hook = {code->memory, EXCEPTION_TRAP};
    mips_jump(&hook, OP_J, code->next);
    mips_nop(&hook);
    mips_cop0(code, COP0_READ, R_T0, COP0_CAUSE);
    mips_nop(code);
    mips_immediate(code, OP_ANDI, R_T0, R_T0, CAUSE_BESIDES_SYSTEM_CALL);
    mips_branch(code, OP_BEQ, R_T0, R_ZERO, trap);
    mips_immediate(code, OP_SW, R_RA, R_ZERO, SAVED_RA);
    mips_jump(code, OP_JAL, trap);
    mips_nop(code);
    mips_immediate(code, OP_LW, R_RA, R_ZERO, SAVED_RA);
    mips_jump(code, OP_J, PSX_VECTOR_A);
    mips_set_small(code, R_T1, PSX_FUNCTION_UNRESOLVED_EXCEPTION);
}

void rtr_rearmed_install(const rtr_psx_watch *watch)
{
    if (!kernel_is_untouched(watch->ram))
        return;
    psx_code code = rtr_psx_watch_install(watch);
    hook_exceptions(&code);
}

void rtr_rearmed_take_message(const rtr_rearmed *core, const char *message, rtr_buffer *text)
{
    rtr_psx_caller caller = {rtr_rearmed_cpu(core).general, core->ram, core->scratchpad};
    uint32_t trap = psx_word_offset(number_at(core->cpu.bytes + CPU_PC) - PSX_WORD);
    unsigned table = trap == PUTCHAR_OF_A || trap == PSX_VECTOR_A ? PSX_TABLE_A : PSX_TABLE_B;
    rtr_psx_call call = rtr_psx_call_of(table, caller.registers[R_T1]);
    if (trap == PUTCHAR_OF_A || trap == PUTCHAR_OF_B) {
        rtr_psx_print(&caller, call, text);
        return;
    }
    /* The frame of a reset runs without our routines. */
    bool prints = call >= PSX_CALL_PUTCHAR && call <= PSX_CALL_PRINTF;
    if (prints && (trap == PSX_VECTOR_A || trap == PSX_VECTOR_B))
        rtr_buffer_put(text, message, strlen(message));
}
