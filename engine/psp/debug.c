#include "engine/psp/debug.h"

#include "engine/psp/cpu/effects.h"
#include "engine/psp/cpu/interpreter.h"
#include "engine/psp/kernel/threads.h"
#include "engine/psp/kernel/waits.h"

enum { SR = 32, LO, HI, BAD, CAUSE, PC, F0, FSR = F0 + 32, FIR, REGISTER_COUNT };

static uint32_t fold(rtr_machine *machine, uint32_t address)
{
    (void)machine;
    address &= PSP_PHYSICAL_MASK;
    if (address - PSP_VRAM_BASE < PSP_VRAM_SIZE * PSP_VRAM_MIRRORS)
        return PSP_VRAM_BASE + address % PSP_VRAM_SIZE;
    return address;
}

static void observe(psp_machine *psp, rtr_access access)
{
    access.address = fold(&psp->machine, access.address);
    uint32_t offset = access.address - PSP_RAM_BASE;
    access.trace_address = offset < PSP_RAM_SIZE ? offset : RTR_NOT_IN_TRACE;
    rtr_observe_access(psp->machine.observer, access);
}

/* A call that waits keeps the addresses of its results in its wait. */
static const psp_function *find_waiting_call(psp_machine *psp, uint32_t address, rtr_call *call)
{
    const psp_wait *wait;
    for (size_t i = 0; (wait = psp_object_at(psp, &psp_wait_object, i)); i++) {
        bool is_its = wait->timeout_address == address;
        for (size_t word = 0; word < PSP_WAIT_DATA; word++)
            is_its |= wait->data[word] == address;
        psp_thread *thread = is_its ? psp_thread_find(psp, wait->thread) : NULL;
        if (!thread || thread->wait != wait->object.uid)
            continue;
        const psp_context *context = psp_thread_context(psp, thread);
        *call = (rtr_call){context->pc - 8, context->pc, context->r[PSP_SP], wait->thread, NULL};
        return psp_function_find(psp, wait->nid);
    }
    return NULL;
}

void psp_observe_kernel_write(psp_machine *psp, uint32_t address, uint32_t size)
{
    static const char dma_library[] = "sceDmac";
    const psp_function *function = psp->syscall.function;
    rtr_access write = {.address = address, .size = size, .actor = RTR_BY_SYSTEM, .name = "the kernel"};
    rtr_call call;
    if (!function) {
        function = find_waiting_call(psp, address, &call);
        write.waiting = function ? &call : NULL;
    }
    if (function) {
        write.name = function->name;
        write.actor = strncmp(write.name, dma_library, strlen(dma_library)) ? RTR_BY_SYSTEM_CALL : RTR_BY_DMA;
    }
    observe(psp, write);
}

void psp_observe_ge_write(psp_machine *psp, uint32_t address, uint32_t size)
{
    observe(psp, (rtr_access){.address = address, .size = size, .actor = RTR_BY_SYSTEM, .name = "the graphics engine"});
}

/* The left form of an unaligned access goes from the start of its unit to the address, and the right form from there to
 * the unit's end. */
static rtr_access part_of(uint32_t address, uint32_t unit, uint32_t element, bool is_right)
{
    uint32_t within = address % unit;
    if (is_right)
        return (rtr_access){.address = address, .size = unit - within};
    return (rtr_access){.address = address - within, .size = within + element};
}

/* Its size is 0 if the instruction reaches no memory. */
static rtr_access access_of(const psp_context *context, uint32_t word)
{
    psp_access access = psp_access_of(word);
    uint32_t address = context->r[RS(word)] + (uint32_t)access.offset;
    if (access.is_partial && access.size == 4)
        return part_of(address, access.size, 1, OPCODE(word) == OP_LWR || OPCODE(word) == OP_SWR);
    if (access.is_partial)
        return part_of(address, access.size, 4, BITS(word, 1, 1));
    if (!access.size || address % access.size)
        return (rtr_access){0};
    return (rtr_access){.address = address, .size = access.size};
}

static bool links(uint32_t word)
{
    return OPCODE(word) == OP_JAL || (OPCODE(word) == OP_SPECIAL && FUNCTION(word) == FN_JALR) ||
           (OPCODE(word) == OP_REGIMM && RT(word) & REGIMM_LINK);
}

static psp_cpu_stop step(psp_machine *psp, uint32_t word)
{
    rtr_observer *observer = psp->machine.observer;
    const psp_context *context = &psp->cpu.context;
    uint32_t pc = context->pc;
    uint32_t thread = psp_current_uid(psp);
    bool ends_call = context->next_pc != pc + 4 && links(psp_memory_word(psp->memory, pc - 4));
    rtr_observe_step(observer, (rtr_cpu_step){.pc = pc, .sp = context->r[PSP_SP], .thread = thread});
    rtr_access access = access_of(context, word);
    access.is_read = !psp_access_of(word).stores;
    if (access.size && (observer->wants_reads || !access.is_read) && psp_is_mapped(access.address, access.size))
        observe(psp, access);
    psp_cpu_stop stop = psp_interpret(&psp->cpu, psp->memory, 1);
    if (ends_call && stop != PSP_CPU_SYSCALL && !psp_is_fault(stop))
        rtr_observe_call(observer, (rtr_call){pc - 4, pc + 4, context->r[PSP_SP], thread, NULL});
    return stop;
}

psp_cpu_stop psp_run_observed(psp_machine *psp, uint32_t count)
{
    rtr_observer *observer = psp->machine.observer;
    psp_cpu *cpu = &psp->cpu;
    uint64_t end = cpu->instructions + count;
    psp_cpu_stop stop = PSP_CPU_RUNNING;
    while (stop == PSP_CPU_RUNNING && cpu->instructions < end) {
        uint64_t before = cpu->instructions;
        uint64_t asleep = RTR_MIN(rtr_observer_sleeps_for(observer), end - before);
        if (asleep) {
            stop = psp_cpu_run(cpu, psp->memory, (uint32_t)asleep);
            observer->steps += cpu->instructions - before + psp_is_fault(stop);
        } else {
            stop = step(psp, psp_memory_word(psp->memory, cpu->context.pc));
        }
    }
    return stop;
}

static bool read_registers(rtr_machine *machine, uint32_t uid, uint32_t *values)
{
    psp_machine *psp = (psp_machine *)machine;
    psp_thread *thread = uid ? psp_thread_find(psp, uid) : NULL;
    if (uid && !thread)
        return false;
    const psp_context *context = thread ? psp_thread_context(psp, thread) : &psp->cpu.context;
    memset(values, 0, REGISTER_COUNT * sizeof *values);
    memcpy(values + 1, context->r + 1, sizeof context->r - sizeof *context->r);
    memcpy(values + F0, context->f, sizeof context->f);
    values[LO] = context->lo;
    values[HI] = context->hi;
    values[PC] = context->pc;
    values[FSR] = context->fcr31;
    return true;
}

static size_t read_memory(rtr_machine *machine, uint32_t address, void *bytes, size_t size)
{
    size = RTR_MIN(size, psp_memory_extent(address));
    if (size)
        memcpy(bytes, psp_memory_read(((psp_machine *)machine)->memory, address, (uint32_t)size), size);
    return size;
}

static uint32_t load_offset(rtr_machine *machine)
{
    return ((psp_machine *)machine)->program_offset;
}

static const char *state_of(const psp_machine *psp, const psp_thread *thread)
{
    if (thread->suspended)
        return "suspended";
    if (thread->wait)
        return "waiting";
    return thread->object.uid == psp_current_uid(psp) ? "running" : "ready";
}

static bool thread_at(rtr_machine *machine, size_t index, rtr_thread *found)
{
    psp_machine *psp = (psp_machine *)machine;
    const psp_thread *thread;
    for (size_t i = 0; (thread = psp_object_at(psp, &psp_thread_object, i)); i++) {
        if (!thread->started || index--)
            continue;
        *found = (rtr_thread){
            .id = thread->object.uid, .state = state_of(psp, thread), .stack_end = thread->stack + thread->stack_size};
        snprintf(found->name, sizeof found->name, "%.*s", RTR_THREAD_NAME - 1, thread->object.name);
        return true;
    }
    return false;
}

#define FOUR(a, b, c, d) \
    {#a, 32}, {#b, 32}, {#c, 32}, \
    { \
#d, 32 \
    }

/* clang-format off */
static const rtr_register registers[REGISTER_COUNT] = {
    FOUR(zero, at, v0, v1), FOUR(a0, a1, a2, a3), FOUR(t0, t1, t2, t3), FOUR(t4, t5, t6, t7),
    FOUR(s0, s1, s2, s3), FOUR(s4, s5, s6, s7), FOUR(t8, t9, k0, k1), FOUR(gp, sp, fp, ra),
    FOUR(sr, lo, hi, bad), FOUR(cause, pc, f0, f1), FOUR(f2, f3, f4, f5), FOUR(f6, f7, f8, f9),
    FOUR(f10, f11, f12, f13), FOUR(f14, f15, f16, f17), FOUR(f18, f19, f20, f21), FOUR(f22, f23, f24, f25),
    FOUR(f26, f27, f28, f29), FOUR(f30, f31, fsr, fir),
};
/* clang-format on */

const rtr_debugger psp_debugger = {
    .cpu = RTR_CPU_MIPS,
    .registers = registers,
    .register_count = REGISTER_COUNT,
    .read_registers = read_registers,
    .read_memory = read_memory,
    .fold = fold,
    .load_offset = load_offset,
    .thread_at = thread_at,
};
