/* The recompiler against the interpreter: two CPUs with the same memory must agree after every run, of any length. */
#include "engine/psp/cpu/interpreter.h"
#include "engine/psp/cpu/recompiler/recompiler.h"
#include "tests/psp/guests.h"
#include "tests/psp/random_code.h"
#include "tests/support/support.h"

#include <stdlib.h>

enum { CODE = PSP_USER_BASE, DATA = 0x08900000, RAM_END = PSP_RAM_BASE + PSP_RAM_SIZE };
enum { V0 = 2, A0 = 4, A1 = 5, T9 = 25, RA = 31, NOP = 0 };

#define IMMEDIATE(opcode, t, s, value) ((uint32_t)(opcode) << 26 | (s) << 21 | (t) << 16 | (uint16_t)(value))
#define ADDIU(t, s, value) IMMEDIATE(0x09, t, s, value)
#define LW(t, s) IMMEDIATE(0x23, t, s, 0)
#define SW(t, s) IMMEDIATE(0x2b, t, s, 0)
#define BEQ(s, t, distance) IMMEDIATE(0x04, t, s, distance)
#define JAL(target) (0x0c000000 | ((target) >> 2 & 0x03ffffff))
#define WORDS(...) (const uint32_t[]){__VA_ARGS__}, sizeof((const uint32_t[]){__VA_ARGS__})

typedef struct machine {
    psp_cpu cpu;
    psp_memory *memory;
} machine;

static machine reference;
static machine tested;
static const char *scene = "";

static void start(psp_recompiler_desc desc)
{
    reference.memory = calloc(1, sizeof(psp_memory));
    tested.memory = calloc(1, sizeof(psp_memory));
    cr_assert(reference.memory && tested.memory);
    tested.cpu.recompiler = psp_recompiler_create(&tested.cpu, tested.memory, desc);
#ifdef __x86_64__
    cr_assert(tested.cpu.recompiler, "the system refuses memory for code");
#else
    cr_skip_test("the recompiler is for x86-64");
#endif
    psp_context_reset(&reference.cpu.context, CODE);
}

static void tear_down(void)
{
    psp_recompiler_destroy(tested.cpu.recompiler);
    free(tested.memory);
    free(reference.memory);
}

TestSuite(recompiler, .fini = tear_down);

static void put(uint32_t address, const uint32_t *words, size_t size)
{
    if (!psp_memory_read(reference.memory, address, (uint32_t)size))
        return;
    memcpy(psp_memory_write(reference.memory, address, (uint32_t)size), words, size);
    memcpy(psp_memory_write(tested.memory, address, (uint32_t)size), words, size);
}

static void assert_same_registers(uint32_t from, uint32_t count)
{
    uint32_t expected[sizeof(psp_context) / 4];
    uint32_t actual[sizeof(psp_context) / 4];
    memcpy(expected, &reference.cpu.context, sizeof expected);
    memcpy(actual, &tested.cpu.context, sizeof actual);
    for (size_t i = 0; i < RTR_COUNT(expected); i++)
        if (expected[i] != actual[i])
            cr_assert_fail("%s: after %u from %08x, word %zu of the context is %08x, not %08x", scene, count, from, i,
                           actual[i], expected[i]);
}

/* Both begin with the reference's registers. */
static psp_cpu_stop run_both(uint32_t count)
{
    uint32_t from = reference.cpu.context.pc;
    tested.cpu.context = reference.cpu.context;
    psp_cpu_stop expected = psp_interpret(&reference.cpu, reference.memory, count);
    psp_cpu_stop actual = psp_cpu_run(&tested.cpu, tested.memory, count);
    assert_same_registers(from, count);
    bool has_detail = expected == PSP_CPU_SYSCALL || psp_is_fault(expected);
    if (actual != expected || tested.cpu.instructions != reference.cpu.instructions ||
        tested.cpu.interrupts_enabled != reference.cpu.interrupts_enabled ||
        (has_detail && tested.cpu.stop_detail != reference.cpu.stop_detail))
        cr_assert_fail("%s: the run of %u from %08x ended otherwise", scene, count, from);
    return expected;
}

/* As the trace's writer does, this clears the marks. */
static void assert_same_memory(void)
{
    for (size_t page = 0; page < RTR_COUNT(tested.memory->dirty); page++) {
        size_t offset = page * RTR_DIRTY_PAGE;
        if (reference.memory->dirty[page] && !tested.memory->dirty[page])
            cr_assert_fail("%s: the page at offset %zx is not marked", scene, offset);
        if (tested.memory->dirty[page] &&
            memcmp(tested.memory->bytes + offset, reference.memory->bytes + offset, RTR_DIRTY_PAGE) != 0)
            cr_assert_fail("%s: the page at offset %zx differs", scene, offset);
    }
    memset(reference.memory->dirty, 0, sizeof reference.memory->dirty);
    memset(tested.memory->dirty, 0, sizeof tested.memory->dirty);
}

static uint32_t below(random_code *code, uint32_t bound)
{
    return (uint32_t)random_below(&code->seed, bound);
}

static uint32_t random_pointer(random_code *code, bool may_stray)
{
    static const uint32_t edges[] = {DATA | 0x40000000,
                                     DATA | 0xa0000000,
                                     PSP_RAM_BASE,
                                     RAM_END - 32,
                                     PSP_VRAM_BASE | 0x40000000,
                                     PSP_VRAM_BASE + PSP_VRAM_SIZE,
                                     PSP_VRAM_BASE + PSP_VRAM_MIRRORS * PSP_VRAM_SIZE - 32,
                                     PSP_SCRATCHPAD_BASE + PSP_SCRATCHPAD_SIZE - 32,
                                     DATA + 1,
                                     DATA + 2,
                                     DATA + 4,
                                     0};
    if (!may_stray || below(code, 2))
        return DATA - 64 + 16 * below(code, 8);
    if (below(code, 3))
        return edges[below(code, RTR_COUNT(edges))];
    return (random_code_address(code) & ~15U) | below(code, 2) << 30;
}

static void scramble_registers(random_code *code, bool may_stray)
{
    psp_context *context = &reference.cpu.context;
    for (size_t i = 0; i < RTR_COUNT(context->v); i++)
        context->v[i] = random_value(code);
    for (size_t i = 0; i < RTR_COUNT(context->r); i++) {
        context->r[i] = random_value(code);
        context->f[i] = random_value(code);
    }
    context->r[T9] = random_code_address(code);
    context->r[RA] = random_code_address(code);
    for (size_t i = 0; i < CODE_POINTERS; i++)
        context->r[code->pointers[i]] = random_pointer(code, may_stray);
    context->fcr31 = (uint32_t)random_next(&code->seed) & (below(code, 4) ? 0x0183f000 : 0x0183ffff);
}

static void write_program(random_code *code, uint32_t number)
{
    code->length = 4 + below(code, below(code, 4) ? 60 : 300);
    /* Each program has new addresses, at which no access has strayed yet. Many lie across two pages. */
    code->start = CODE + 0x200000 + number % 2048 * RTR_DIRTY_PAGE - 4 * below(code, 2 * code->length);
    if (!below(code, 50))
        code->start = RAM_END - 4 * code->length;
    uint32_t first = below(code, 32);
    for (uint32_t i = 0; i < CODE_REGISTERS; i++)
        code->registers[i] = (first + 3 * i) % 32;
    for (uint32_t i = 0; i < CODE_POINTERS; i++)
        code->pointers[i] = (first + 3 * (CODE_REGISTERS + i)) % 32;
    uint32_t end = code->start + 4 * code->length;
    for (uint32_t pc = code->start; pc < end; pc += 4)
        put(pc, WORDS(random_instruction(code, pc)));
    put(end, WORDS(BEQ(0, 0, -code->length - 1), NOP));
    for (uint32_t address = DATA - 128; address < DATA + 128; address += 4)
        put(address, WORDS(random_value(code)));
    psp_context_jump(&reference.cpu.context, code->start);
}

static void run_program_in_slices(random_code *code)
{
    enum { SLICES = 60 };
    psp_context *context = &reference.cpu.context;
    for (uint32_t slice = 0; slice < SLICES; slice++) {
        bool is_late = slice > SLICES / 2;
        if (slice == 0 || below(code, 2))
            scramble_registers(code, is_late);
        if (is_late && !below(code, 8)) {
            uint32_t pc = random_code_address(code);
            put(pc, WORDS(random_instruction(code, pc)));
        }
        psp_cpu_stop stop = run_both(1 + below(code, below(code, 2) ? 40 : 400));
        if (stop == PSP_CPU_SYSCALL || psp_is_fault(stop) || context->pc - code->start > 4 * code->length)
            psp_context_jump(context, below(code, 2) ? code->start : random_code_address(code));
        if (!below(code, 16))
            assert_same_memory();
    }
    assert_same_memory();
}

static void compare_programs(random_code code, uint32_t count, psp_recompiler_desc desc)
{
    start(desc);
    for (uint32_t number = 0; number < count; number++) {
        scene = test_format("program %u", number);
        write_program(&code, number);
        run_program_in_slices(&code);
    }
    uint64_t translated = psp_recompiler_instructions(tested.cpu.recompiler);
    cr_assert_gt(translated, tested.cpu.instructions / 2, "only %.0f of %.0f instructions ran as translated code",
                 (double)translated, (double)tested.cpu.instructions);
}

/* The least room, so that it fills up often. */
static const psp_recompiler_desc at_once = {.warm_up = 0, .code_size = 20 << 16};

enum { PROGRAMS = 300 };

Test(recompiler, agrees_on_arithmetic_and_branches)
{
    compare_programs((random_code){.seed = 1, .weights = {[CODE_INTEGER] = 8, [CODE_BRANCH] = 1}}, PROGRAMS, at_once);
}

Test(recompiler, agrees_on_memory_and_on_code_that_rewrites_itself)
{
    random_code code = {.seed = 2, .weights = {[CODE_INTEGER] = 4, [CODE_ACCESS] = 8, [CODE_BRANCH] = 1}};
    compare_programs(code, PROGRAMS, at_once);
}

Test(recompiler, agrees_on_the_fpu)
{
    compare_programs((random_code){.seed = 3, .weights = {[CODE_FPU] = 12, [CODE_BRANCH] = 1}}, PROGRAMS, at_once);
}

Test(recompiler, agrees_on_the_vfpu)
{
    compare_programs((random_code){.seed = 4, .weights = {[CODE_VFPU] = 12, [CODE_BRANCH] = 1}}, PROGRAMS / 2, at_once);
}

Test(recompiler, agrees_on_everything_together_after_a_warm_up)
{
    random_code code = {.seed = 5, .weights = {30, 20, 15, 10, 5, 1}};
    compare_programs(code, PROGRAMS, (psp_recompiler_desc){.warm_up = 1, .code_size = 8 << 20});
}

Test(recompiler, a_store_changes_the_next_instruction_of_its_own_block)
{
    start(at_once);
    uint32_t *r = reference.cpu.context.r;
    put(CODE, WORDS(SW(A1, A0), ADDIU(V0, V0, 0), ADDIU(A1, A1, 1), BEQ(0, 0, -4), NOP));
    r[A0] = CODE + 4;
    r[A1] = ADDIU(V0, V0, 1);
    r[V0] = 0;
    run_both(5 * 100);
    cr_assert_eq(tested.cpu.context.r[V0], 100 * 101 / 2);
}

Test(recompiler, a_fault_in_a_delay_slot_keeps_the_branch_pending)
{
    start(at_once);
    put(CODE, WORDS(NOP, JAL(CODE + 64), LW(V0, 0)));
    cr_assert_eq(run_both(100), PSP_CPU_BAD_READ);
    const psp_context *context = &tested.cpu.context;
    cr_assert(context->pc == CODE + 8 && context->next_pc == CODE + 64 && context->r[RA] == CODE + 12);
    cr_assert_eq(tested.cpu.instructions, 2);
}

Test(recompiler, calls_that_never_return_do_not_fill_the_stack)
{
    start(at_once);
    put(CODE, WORDS(JAL(CODE), ADDIU(V0, V0, 1)));
    run_both(6000001);
}

static void finish_drawing(void *user, uint32_t vram_offset, uint32_t size)
{
    (void)size;
    psp_memory *memory = user;
    memory->bytes[PSP_VRAM_OFFSET + vram_offset]++;
    memory->drawing = false;
}

Test(recompiler, a_load_from_vram_waits_for_drawing)
{
    start(at_once);
    put(CODE, WORDS(LW(V0, A0), BEQ(0, 0, -2), NOP));
    reference.cpu.context.r[A0] = PSP_VRAM_BASE;
    psp_memory *memories[] = {reference.memory, tested.memory};
    for (uint32_t drawn = 1; drawn <= 3; drawn++) {
        for (size_t i = 0; i < RTR_COUNT(memories); i++) {
            memories[i]->drawing = true;
            memories[i]->await_drawing = finish_drawing;
            memories[i]->await_user = memories[i];
        }
        run_both(30);
        cr_assert_eq(tested.cpu.context.r[V0], drawn);
    }
}

Test(recompiler, a_spinning_loop_is_counted_and_not_run)
{
    start(at_once);
    put(CODE, WORDS(LW(V0, A0), BEQ(V0, 0, -2), NOP, ADDIU(A1, 0, 7), BEQ(0, 0, -1), NOP));
    reference.cpu.context.r[A0] = DATA;
    for (uint32_t count = 100000; count < 100010; count++)
        run_both(count);
    cr_assert_lt(psp_recompiler_instructions(tested.cpu.recompiler), 100001);
    put(DATA, WORDS(1));
    run_both(1000);
    cr_assert_eq(tested.cpu.context.r[A1], 7);
}

Test(recompiler, whole_programs_give_the_same_trace_when_interpreted)
{
    static const char *const names[] = {"threads", "square", "game"};
    const char *compiled = scratch_path("compiled.rtr");
    const char *interpreted = scratch_path("interpreted.rtr");
    for (size_t i = 0; i < RTR_COUNT(names); i++) {
        const char *program = psp_guest(names[i], "program.elf");
        unsetenv("RETRACE_PSP_INTERPRETER");
        retrace_gives(0, "record", program, "--frames", "30", "-o", compiled, "--force");
        setenv("RETRACE_PSP_INTERPRETER", "1", true);
        retrace_gives(0, "record", program, "--frames", "30", "-o", interpreted, "--force");
        assert_same_files(compiled, interpreted);
    }
}
