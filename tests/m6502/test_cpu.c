#include "engine/m6502/cpu.h"
#include "tests/m6502/rig.h"
#include "trace/model/m6502/disassemble.h"

enum { CODE = 0x0600, NMI_HANDLER = 0x8000, IRQ_HANDLER = 0x9000, RESET_HANDLER = 0xa000, NOP = 0xea };
enum { C = RTR_M6502_CARRY, Z = RTR_M6502_ZERO, D = RTR_M6502_DECIMAL, V = RTR_M6502_OVERFLOW, N = RTR_M6502_NEGATIVE };

static uint8_t memory[RTR_M6502_MEMORY_SIZE];
static rtr_bus_cycle bus[64];

/* The program lies in a sea of NOPs. */
static rtr_m6502 cpu_with(const uint8_t *program, size_t size)
{
    memset(memory, NOP, sizeof memory);
    memcpy(memory + CODE, program, size);
    memcpy(memory + RTR_M6502_NMI, BYTES(0, NMI_HANDLER >> 8, 0, RESET_HANDLER >> 8, 0, IRQ_HANDLER >> 8));
    rtr_m6502 cpu = rtr_m6502_on(memory);
    cpu.registers.pc = CODE;
    cpu.bus = bus;
    return cpu;
}

/* Such as "F0600 R0601 W01FF=06". */
static void assert_bus(const rtr_m6502 *cpu, const char *expected)
{
    const char *text = "";
    for (const rtr_bus_cycle *cycle = bus; cycle < cpu->bus; cycle++)
        text = test_format(*cycle & RTR_BUS_WRITE ? "%s %c%04X=%02X" : "%s %c%04X", text,
                           rtr_bus_kind(*cycle)[0] - 'a' + 'A', rtr_bus_address(*cycle), rtr_bus_data(*cycle));
    cr_assert_str_eq(text + 1, expected, "%s is not %s", text + 1, expected);
}

Test(cpu, every_opcode_takes_its_cycles_and_its_bytes)
{
    /* With all flags clear and no page crossed; 0 is a jam. */
    static const char cycles[] = "7608335532224466"
                                 "3508446624274477"
                                 "6608335542224466"
                                 "2508446624274477"
                                 "6608335532223466"
                                 "3508446624274477"
                                 "6608335542225466"
                                 "2508446624274477"
                                 "2626333322224444"
                                 "3606444425255555"
                                 "2626333322224444"
                                 "2505444424244444"
                                 "2628335522224466"
                                 "3508446624274477"
                                 "2628335522224466"
                                 "2508446624274477";
    for (unsigned opcode = 0; opcode < 256; opcode++) {
        rtr_m6502 cpu = cpu_with(BYTES((uint8_t)opcode, 0, 0x30));
        rtr_m6502_run(&cpu, 1);
        cr_assert_eq(cpu.state == RTR_M6502_JAMMED ? '0' : '0' + (int)cpu.cycle, cycles[opcode], "opcode %02x", opcode);
        static const uint8_t jumps[] = {0x00, 0x20, 0x40, 0x60, 0x4c, 0x6c};
        if (cpu.state != RTR_M6502_JAMMED && !memchr(jumps, (int)opcode, sizeof jumps))
            cr_assert_eq(cpu.registers.pc, CODE + rtr_m6502_size_of((uint8_t)opcode), "opcode %02x", opcode);
    }
}

static rtr_m6502_registers calculate(uint8_t opcode, int a, int operand, int flags)
{
    memory[CODE] = opcode;
    memory[CODE + 1] = (uint8_t)operand;
    rtr_m6502 cpu = rtr_m6502_on(memory);
    cpu.registers = (rtr_m6502_registers){.pc = CODE, .a = (uint8_t)a, .p = (uint8_t)flags};
    rtr_m6502_run(&cpu, 1);
    return cpu.registers;
}

/* The core models the digit adders. These are the arithmetic forms of the same chip's results, invalid digits too. */
Test(cpu, decimal_mode_for_all_inputs)
{
    size_t wrong = 0;
    for (int input = 0; input < 1 << 17; input++) {
        int a = input & 0xff, b = input >> 8 & 0xff, carry = input >> 16;
        int low = a % 16 + b % 16 + carry;
        low = low >= 10 ? (low + 6) % 16 + 16 : low;
        int sum = (a & 0xf0) + (b & 0xf0) + low;
        int signed_sum = (int8_t)(a & 0xf0) + (int8_t)(b & 0xf0) + low;
        int flags = D | (sum & N) | (signed_sum != (int8_t)signed_sum ? V : 0) | ((a + b + carry) % 256 ? 0 : Z) |
                    (sum >= 0xa0 ? C : 0);
        rtr_m6502_registers added = calculate(0x69, a, b, D | carry);
        wrong += added.a != (sum + (sum >= 0xa0 ? 0x60 : 0)) % 256 || added.p != flags;

        low = a % 16 - b % 16 + carry - 1;
        int difference = (a & 0xf0) - (b & 0xf0) + (low < 0 ? ((low - 6) & 15) - 16 : low);
        rtr_m6502_registers taken = calculate(0xe9, a, b, D | carry);
        wrong += taken.a != (uint8_t)(difference - (difference < 0 ? 0x60 : 0)) ||
                 taken.p != (calculate(0xe9, a, b, carry).p | D);
    }
    cr_assert_eq(wrong, 0);
    cr_assert_eq(calculate(0x69, 0x58, 0x46, D | C).a, 0x05);
    cr_assert_eq(calculate(0xe9, 0x12, 0x21, D | C).a, 0x91);
}

Test(cpu, dummy_cycles_of_an_indexed_modification)
{
    rtr_m6502 cpu = cpu_with(BYTES(0xfe, 0xff, 0x20)); /* INC $20FF,X */
    cpu.registers.x = 2;
    rtr_m6502_run(&cpu, 1);
    assert_bus(&cpu, "F0600 R0601 R0602 R2001 R2101 W2101=EA W2101=EB");
}

Test(cpu, jsr_can_overwrite_its_own_target)
{
    rtr_m6502 cpu = cpu_with(BYTES(NOP));
    memcpy(memory + 0x01fd, BYTES(0x20, 0x34, 0x12));
    cpu.registers.pc = 0x01fd;
    rtr_m6502_run(&cpu, 1);
    cr_assert_eq(cpu.registers.pc, 0x0134);
}

Test(cpu, a_clashing_store_across_a_page_lands_on_its_own_value)
{
    rtr_m6502 cpu = cpu_with(BYTES(0x9e, 0xff, 0x36)); /* SHX $36FF,Y */
    cpu.registers.x = 0x1e;
    cpu.registers.y = 3;
    rtr_m6502_run(&cpu, 1);
    assert_bus(&cpu, "F0600 R0601 R0602 R3602 W1602=16");
}

Test(cpu, only_reset_ends_a_jam)
{
    rtr_m6502 cpu = cpu_with(BYTES(0x02));
    cpu.nmi_at = cpu.irq_from = 1;
    rtr_m6502_run(&cpu, 7);
    cpu.reset = true;
    rtr_m6502_run(&cpu, 8);
    assert_bus(&cpu, "F0600 R0601 RFFFF RFFFE RFFFE RFFFF RFFFF F0601 R0601 R01FF R01FE R01FD RFFFC RFFFD");
    cr_assert(cpu.registers.pc == RESET_HANDLER && cpu.registers.s == 0xfc && cpu.registers.p & RTR_M6502_MASK);
}

Test(cpu, an_irq_pushes_flags_without_break)
{
    rtr_m6502 cpu = cpu_with(BYTES(NOP));
    cpu.irq_from = 0;
    rtr_m6502_run(&cpu, 10);
    assert_bus(&cpu, "F0600 R0601 F0601 R0601 W01FF=06 W01FE=01 W01FD=20 RFFFE RFFFF F9000 R9001");
}

/* The cycle on which the sequence for the vector began, or -1. */
static int entered_at(rtr_m6502 cpu, rtr_m6502_interrupt vector)
{
    rtr_m6502_run(&cpu, 40);
    for (int i = 0; i < 40; i++)
        if (rtr_bus_address(bus[i]) == vector)
            return i - 5;
    return -1;
}

static int irq_at(rtr_m6502 cpu, uint64_t from, uint64_t until)
{
    cpu.irq_from = from;
    cpu.irq_until = until;
    return entered_at(cpu, RTR_M6502_IRQ);
}

static int nmi_at(rtr_m6502 cpu, uint64_t cycle)
{
    cpu.nmi_at = cycle;
    return entered_at(cpu, RTR_M6502_NMI);
}

Test(cpu, lines_are_polled_on_the_last_cycle_but_one)
{
    rtr_m6502 cpu = cpu_with(BYTES(0xad, 0x00, 0x20)); /* four cycles */
    cr_assert_eq(irq_at(cpu, 2, RTR_M6502_NEVER), 4);
    cr_assert_eq(irq_at(cpu, 3, RTR_M6502_NEVER), 6);
    cr_assert_eq(irq_at(cpu, 2, 3), 4);
    cr_assert_eq(irq_at(cpu, 0, 2), -1);
    cpu.registers.p |= RTR_M6502_MASK;
    cr_assert_eq(irq_at(cpu, 0, RTR_M6502_NEVER), -1);
    cr_assert_eq(nmi_at(cpu, 2), 4);
    cr_assert_eq(nmi_at(cpu, 3), 6);
}

Test(cpu, taken_branches_poll_early)
{
    cr_assert_eq(irq_at(cpu_with(BYTES(0xd0, 0x10)), 0, RTR_M6502_NEVER), 3);
    cr_assert_eq(irq_at(cpu_with(BYTES(0xd0, 0x10)), 1, RTR_M6502_NEVER), 5);
    cr_assert_eq(nmi_at(cpu_with(BYTES(0xd0, 0x10)), 1), 5);
    cr_assert_eq(irq_at(cpu_with(BYTES(0xd0, 0xf0)), 2, 3), 4);
    cr_assert_eq(irq_at(cpu_with(BYTES(0xd0, 0xf0)), 0, 1), 4);
    cr_assert_eq(irq_at(cpu_with(BYTES(0xd0, 0xf0)), 1, 2), -1);
}

Test(cpu, the_mask_changes_after_the_poll_except_in_rti)
{
    cr_assert_eq(irq_at(cpu_with(BYTES(0x78)), 0, RTR_M6502_NEVER), 2);
    static const struct {
        uint8_t opcode;
        int cycle;
    } unmaskers[] = {{0x58, 4}, {0x28, 6}, {0x40, 6}}; /* CLI, PLP and RTI; a NOP on the stack has I clear */
    for (size_t i = 0; i < RTR_COUNT(unmaskers); i++) {
        rtr_m6502 cpu = cpu_with(&unmaskers[i].opcode, 1);
        cpu.registers.p |= RTR_M6502_MASK;
        cr_assert_eq(irq_at(cpu, 0, RTR_M6502_NEVER), unmaskers[i].cycle);
    }
}

Test(cpu, an_early_nmi_takes_over_brk_and_a_late_one_waits_an_instruction)
{
    cr_assert_eq(nmi_at(cpu_with(BYTES(0x00)), 3), 0);
    cr_assert(memory[0x01fd] & RTR_M6502_BREAK);
    cr_assert_eq(nmi_at(cpu_with(BYTES(0x00)), 4), 9);
}

Test(disassembler, each_mode)
{
    static const struct {
        uint8_t opcode;
        const char *text;
    } cases[] = {{0x18, "CLC"},         {0x6a, "ROR A"},       {0xa9, "LDA #$F0"},    {0xd0, "BNE $FFF2"},
                 {0xa7, "LAX $F0"},     {0x95, "STA $F0,X"},   {0xb6, "LDX $F0,Y"},   {0x01, "ORA ($F0,X)"},
                 {0xf3, "ISB ($F0),Y"}, {0x20, "JSR $12F0"},   {0x3d, "AND $12F0,X"}, {0x9b, "TAS $12F0,Y"},
                 {0x6c, "JMP ($12F0)"}, {0xfc, "NOP $12F0,X"}, {0x02, "JAM"}};
    for (size_t i = 0; i < RTR_COUNT(cases); i++) {
        char text[RTR_M6502_TEXT_SIZE];
        rtr_m6502_disassemble(0, (const uint8_t[]){cases[i].opcode, 0xf0, 0x12}, text);
        cr_assert_str_eq(text, cases[i].text);
    }
    size_t documented = 0;
    for (unsigned opcode = 0; opcode < 256; opcode++)
        documented += rtr_m6502_is_documented((uint8_t)opcode);
    cr_assert_eq(documented, 151);
}
