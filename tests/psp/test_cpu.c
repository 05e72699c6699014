/* Instructions as words in RAM. The encodings are spelled out here, apart from the interpreter's names for them. */
#include "engine/psp/cpu/cpu.h"
#include "tests/support/support.h"
#include "trace/base/float_bits.h"

#include <stdlib.h>

enum { CODE = PSP_USER_BASE, DATA = PSP_USER_BASE + 0x1000, MOST_INSTRUCTIONS = 1000 };
enum { ZERO = 0, V0 = 2, V1 = 3, A0 = 4, A1 = 5, RA = 31 };

#define REGISTER(function, d, s, t) ((s) << 21 | (t) << 16 | (d) << 11 | (function))
#define IMMEDIATE(opcode, t, s, value) ((uint32_t)(opcode) << 26 | (s) << 21 | (t) << 16 | (uint16_t)(value))
#define SHIFT(function, amount) (REGISTER(function, V0, 0, A0) | (amount) << 6)
#define BINARY(function) REGISTER(function, V0, A0, A1)
#define SWAP(kind) (0x7c000020 | REGISTER(0, V0, 0, A0) | (kind) << 6)
#define ADDIU(t, s, value) IMMEDIATE(0x09, t, s, value)
#define SINGLE(function) (0x46000000 | 1 << 16 | 0 << 11 | 2 << 6 | (function)) /* f2 = f0 op f1 */
#define QUAD(base, d, s, t) ((base) | (t) << 16 | (s) << 8 | (d) | 0x8080)
#define NOP 0
#define SYSCALL 0x0000000c

static psp_cpu cpu;
static psp_memory *memory;

static void set_up(void)
{
    memory = calloc(1, sizeof *memory);
    cr_assert(memory);
    psp_context_reset(&cpu.context, CODE);
}

TestSuite(allegrex, .init = set_up);

static void put(uint32_t address, const uint32_t *words, size_t size)
{
    memcpy(psp_memory_write(memory, address, (uint32_t)size), words, size);
}

/* A slice of 1 stops between every two instructions, as a timer may. */
static psp_cpu_stop run_words(const uint32_t *words, size_t size, uint32_t slice)
{
    put(CODE, words, size);
    psp_context_jump(&cpu.context, CODE);
    psp_cpu_stop stop = PSP_CPU_RUNNING;
    for (uint32_t done = 0; stop == PSP_CPU_RUNNING && done < MOST_INSTRUCTIONS; done += slice)
        stop = psp_cpu_run(&cpu, memory, slice);
    return stop;
}

#define WORDS(...) (const uint32_t[]){__VA_ARGS__}, sizeof((const uint32_t[]){__VA_ARGS__})
#define try(...) run_words(WORDS(__VA_ARGS__, SYSCALL), MOST_INSTRUCTIONS)
#define run(...) cr_assert_eq(try(__VA_ARGS__), PSP_CPU_SYSCALL)

static uint32_t *const r = cpu.context.r;

Test(allegrex, arithmetic_and_the_extensions)
{
    static const struct {
        const char *name;
        uint32_t word, a0, a1, v0;
    } cases[] = {
        {"addu", BINARY(0x21), 0xffffffff, 2, 1},
        {"subu", BINARY(0x23), 1, 2, 0xffffffff},
        {"nor", BINARY(0x27), 0xf0, 0x0f, 0xffffff00},
        {"slt", BINARY(0x2a), 0xffffffff, 1, 1},
        {"sltu", BINARY(0x2b), 0xffffffff, 1, 0},
        {"max", BINARY(0x2c), 0xffffffff, 1, 1},
        {"min", BINARY(0x2d), 0xffffffff, 1, 0xffffffff},
        {"movz", BINARY(0x0a), 7, 0, 7},
        {"movn", BINARY(0x0b), 7, 0, 0x12345678},
        {"sra", SHIFT(0x03, 4), 0x80000010, 0, 0xf8000001},
        {"rotr", SHIFT(0x02, 8) | 1 << 21, 0x11223344, 0, 0x44112233},
        {"sllv", BINARY(0x04), 33, 3, 6},
        {"rotrv", BINARY(0x06) | 1 << 6, 32, 0x1234, 0x1234},
        {"clz", REGISTER(0x16, V0, A0, 0), 0, 0, 32},
        {"clo", REGISTER(0x17, V0, A0, 0), 0xfff00000, 0, 12},
        {"seb", SWAP(0x10), 0x1280, 0, 0xffffff80},
        {"seh", SWAP(0x18), 0x18000, 0, 0xffff8000},
        {"wsbh", SWAP(0x02), 0x11223344, 0, 0x22114433},
        {"wsbw", SWAP(0x03), 0x11223344, 0, 0x44332211},
        {"bitrev", SWAP(0x14), 0x00000013, 0, 0xc8000000},
        {"ext 4, 8", 0x7c000000 | REGISTER(0, 7, A0, V0) | 4 << 6, 0xabcd, 0, 0xbc},
        {"ext 0, 32", 0x7c000000 | REGISTER(0, 31, A0, V0), 0x8000abcd, 0, 0x8000abcd},
        {"ins 8, 8", 0x7c000004 | REGISTER(0, 15, A0, V0) | 8 << 6, 0xfab, 0, 0x1234ab78},
        {"sltiu", IMMEDIATE(0x0b, V0, A0, -1), 0x10000, 0, 1},
        {"andi", IMMEDIATE(0x0c, V0, A0, 0x8001), 0xffffffff, 0, 0x8001},
    };
    for (size_t i = 0; i < RTR_COUNT(cases); i++) {
        r[V0] = 0x12345678;
        r[A0] = cases[i].a0;
        r[A1] = cases[i].a1;
        run(cases[i].word);
        cr_expect_eq(r[V0], cases[i].v0, "%s gave %08x", cases[i].name, r[V0]);
    }
    run(ADDIU(ZERO, ZERO, 5), ADDIU(V0, ZERO, 0));
    cr_assert_eq(r[V0], 0);
}

Test(allegrex, products_and_quotients)
{
    static const struct {
        uint32_t function, a0, a1, hi, lo;
    } cases[] = {
        {0x18, 0xfffffffe, 3, 0xffffffff, 0xfffffffa}, /* mult */
        {0x19, 0xfffffffe, 3, 2, 0xfffffffa},          /* multu */
        {0x1c, 0xffffffff, 11, 0, 0xffffffff},         /* madd, onto 1:10 */
        {0x2f, 0xffffffff, 1, 0, 11},                  /* msubu */
        {0x1a, 0xfffffff9, 2, 0xffffffff, 0xfffffffd}, /* div */
        {0x1a, 5, 0, 5, 0xffffffff},                   /* div by zero does not trap */
        {0x1b, 0xfffffff9, 2, 1, 0x7ffffffc},          /* divu */
    };
    for (size_t i = 0; i < RTR_COUNT(cases); i++) {
        r[A0] = cases[i].a0;
        r[A1] = cases[i].a1;
        cpu.context.hi = 1;
        cpu.context.lo = 10;
        run(REGISTER(cases[i].function, 0, A0, A1), REGISTER(0x10, V1, 0, 0), REGISTER(0x12, V0, 0, 0));
        cr_expect(r[V1] == cases[i].hi && r[V0] == cases[i].lo, "case %zu gave %08x:%08x", i, r[V1], r[V0]);
    }
    r[A0] = 0x80000000;
    r[A1] = 0xffffffff;
    run(REGISTER(0x1a, 0, A0, A1));
    cr_assert_eq(cpu.context.lo, 0x80000000);
}

Test(allegrex, a_delay_slot_runs_unless_a_likely_branch_is_not_taken)
{
    enum { SLOT = 1, SKIPPED = 2, TARGET = 4 };
    static const struct {
        uint32_t branch, path;
    } cases[] = {
        {IMMEDIATE(0x04, ZERO, ZERO, 2), SLOT + TARGET},           /* beq */
        {IMMEDIATE(0x05, ZERO, ZERO, 2), SLOT + SKIPPED + TARGET}, /* bne */
        {IMMEDIATE(0x14, ZERO, ZERO, 2), SLOT + TARGET},           /* beql */
        {IMMEDIATE(0x15, ZERO, ZERO, 2), SKIPPED + TARGET},        /* bnel */
        {IMMEDIATE(0x01, 0x02, ZERO, 2), SKIPPED + TARGET},        /* bltzl */
        {0x08000000 | (CODE + 12) >> 2, SLOT + TARGET},            /* j */
        {IMMEDIATE(0x01, 0x11, ZERO, 2), SLOT + TARGET},           /* bgezal */
    };
    for (uint32_t slice = 1; slice <= 4; slice++) {
        for (size_t i = 0; i < RTR_COUNT(cases); i++) {
            r[V0] = 0;
            run_words(
                WORDS(cases[i].branch, ADDIU(V0, V0, SLOT), ADDIU(V0, V0, SKIPPED), ADDIU(V0, V0, TARGET), SYSCALL),
                slice);
            cr_expect_eq(r[V0], cases[i].path, "case %zu in slices of %u went %u", i, slice, r[V0]);
        }
    }
    cr_assert_eq(r[RA], CODE + 8);
}

Test(allegrex, a_loop_counts_its_instructions)
{
    run(ADDIU(A0, ZERO, 10), ADDIU(A0, A0, -1), IMMEDIATE(0x05, ZERO, A0, -2), NOP);
    cr_assert_eq(cpu.instructions, 1 + 10 * 3 + 1);
}

Test(allegrex, loads_and_stores_reach_every_mirror)
{
    static const uint32_t mirrors[][2] = {{DATA, DATA | 0x40000000},
                                          {DATA, DATA | 0x80000000},
                                          {PSP_VRAM_BASE, PSP_VRAM_BASE + 2 * PSP_VRAM_SIZE},
                                          {PSP_SCRATCHPAD_BASE, PSP_SCRATCHPAD_BASE | 0x40000000}};
    for (size_t i = 0; i < RTR_COUNT(mirrors); i++) {
        r[A0] = mirrors[i][0];
        r[A1] = mirrors[i][1];
        r[V0] = 0x80 + (uint32_t)i;
        run(IMMEDIATE(0x28, V0, A0, 3), IMMEDIATE(0x20, V1, A1, 3));
        cr_expect_eq(r[V1], 0xffffff80 + i, "mirror %zu", i);
    }
    put(DATA, WORDS(0x33221100, 0x77665544));
    r[A0] = DATA;
    run(IMMEDIATE(0x26, V0, A0, 1), IMMEDIATE(0x22, V0, A0, 4), IMMEDIATE(0x2e, V0, A0, 10),
        IMMEDIATE(0x2a, V0, A0, 13));
    cr_assert_eq(r[V0], 0x44332211);
    cr_assert_arr_eq(psp_memory_read(memory, DATA + 8, 8), "\0\0\x11\x22\x33\x44\0\0", 8);
}

Test(allegrex, code_that_has_run_can_be_rewritten)
{
    r[A0] = CODE;
    r[A1] = ADDIU(V0, V0, 100);
    r[V0] = 0;
    r[V1] = 2;
    run(ADDIU(V0, V0, 1), IMMEDIATE(0x2b, A1, A0, 0), ADDIU(V1, V1, -1), IMMEDIATE(0x05, ZERO, V1, -4), NOP);
    cr_assert_eq(r[V0], 101);
}

Test(allegrex, a_bad_access_stops_at_its_instruction)
{
    r[A0] = PSP_RAM_BASE + PSP_RAM_SIZE;
    cr_assert_eq(try(IMMEDIATE(0x23, V0, A0, -4), IMMEDIATE(0x23, V0, A0, 0)), PSP_CPU_BAD_READ);
    cr_assert(cpu.context.pc == CODE + 4 && cpu.stop_detail == r[A0]);
    cr_assert_eq(try(IMMEDIATE(0x2b, V0, ZERO, 0)), PSP_CPU_BAD_WRITE);
    cr_assert_eq(try(IMMEDIATE(0x3e, 0, A0, 0)), PSP_CPU_BAD_WRITE, "sv.q");
    cr_assert_eq(try(REGISTER(0x08, 0, A0, 0), NOP), PSP_CPU_BAD_FETCH);
    cr_assert_eq(try(REGISTER(0x3f, 0, 0, 0)), PSP_CPU_BAD_INSTRUCTION);
    cr_assert_eq(try(0x0000000d), PSP_CPU_BREAK);
}

Test(allegrex, the_fpu_rounds_as_its_mode_says)
{
    enum { NEAREST, TOWARD_ZERO, UP, DOWN };
    static const struct {
        uint32_t mode, minus_a_third;
        int32_t two_and_a_half;
    } cases[] = {{NEAREST, 0xbeaaaaab, 2}, {TOWARD_ZERO, 0xbeaaaaaa, 2}, {UP, 0xbeaaaaaa, 3}, {DOWN, 0xbeaaaaab, 2}};
    uint32_t *f = cpu.context.f;
    for (size_t i = 0; i < RTR_COUNT(cases); i++) {
        r[A0] = cases[i].mode;
        f[0] = bits_of(-1);
        f[1] = bits_of(3);
        run(0x44c00000 | A0 << 16 | 31 << 11, SINGLE(0x03));
        cr_expect_eq(f[2], cases[i].minus_a_third, "mode %zu gave %08x", i, f[2]);
        f[0] = bits_of(2.5F);
        run(SINGLE(0x24) & ~(1U << 16));
        cr_expect_eq((int32_t)f[2], cases[i].two_and_a_half, "mode %zu", i);
    }
    /* c.lt.s, then bc1t over an addition. */
    r[V0] = 0;
    run(SINGLE(0x3c) & ~(2U << 6), 0x45010002, NOP, ADDIU(V0, V0, 1));
    cr_assert_eq(r[V0], 0);
}

static void assert_column(unsigned matrix, unsigned column, const float expected[4])
{
    for (unsigned row = 0; row < 4; row++) {
        uint32_t actual = cpu.context.v[matrix * 16 + column * 4 + row];
        cr_assert_eq(actual, bits_of(expected[row]), "row %u is %08x, not %g", row, actual, (double)expected[row]);
    }
}

Test(allegrex, vectors_and_their_prefixes)
{
    enum { C000 = 0, C010 = 1, C100 = 4, M200 = 8, R000 = 32 };
    const uint32_t add = QUAD(0x60000000, C100, C000, C010);
    put(DATA,
        WORDS(bits_of(1), bits_of(2), bits_of(-3), bits_of(4), bits_of(10), bits_of(20), bits_of(30), bits_of(40)));
    r[A0] = DATA;
    run(IMMEDIATE(0x36, C000, A0, 0), IMMEDIATE(0x36, C010, A0, 16), add);
    assert_column(1, 0, (float[]){11, 22, 27, 44});

    /* The source is [w, |z|, -y, 1/2], and the prefix lasts for one instruction. */
    const uint32_t source_prefix = 0xdc000000 | (3 | 2 << 2 | 1 << 4 | 3 << 6) | 1 << 9 | 1 << 15 | 1 << 18;
    run(source_prefix, add);
    assert_column(1, 0, (float[]){14, 23, 28, 40.5F});
    /* x is clamped to 0..1, and y is not written. */
    run(0xde000000 | 1 | 1 << 9, add);
    assert_column(1, 0, (float[]){1, 23, 27, 44});

    run(QUAD(0x64800000, C100, C000, C010), 0x48600000 | V0 << 16 | C100);
    cr_assert_eq(r[V0], bits_of(120), "vdot");
    run(QUAD(0xf3830000, M200, 0, 0), QUAD(0xf1800000, C100, M200, C010));
    assert_column(1, 0, (float[]){10, 20, 30, 40});
    run(QUAD(0xd0000000, C100, R000, 0), 0x48600000 | V0 << 16 | (C100 + 32));
    cr_assert_eq(r[V0], bits_of(10), "a row takes one number from each column");
}

Test(allegrex, sines_are_of_quarter_turns)
{
    put(DATA, WORDS(bits_of(0), bits_of(1), bits_of(3), bits_of(5)));
    r[A0] = DATA;
    run(IMMEDIATE(0x36, 0, A0, 0), QUAD(0xd0120000, 4, 0, 0));
    assert_column(1, 0, (float[]){0, 1, -1, 1});
}
