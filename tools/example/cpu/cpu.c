/* A 6502 with four instructions. */
#include "cpu.h"

enum { LDA_IMMEDIATE = 0xa9, STA_ZERO_PAGE = 0x85, INX = 0xe8, JMP = 0x4c };
enum { ZERO = 0x02, NEGATIVE = 0x80 };

static uint8_t with_flags(cpu_state *cpu, uint8_t value)
{
    cpu->p = (uint8_t)((cpu->p & ~(ZERO | NEGATIVE)) | (value & NEGATIVE) | (value ? 0 : ZERO));
    return value;
}

void cpu_step(cpu_state *cpu)
{
    uint8_t opcode = cpu_read(cpu->pc++);
    uint8_t operand = cpu_read(cpu->pc);
    if (opcode == LDA_IMMEDIATE) {
        cpu->a = with_flags(cpu, operand);
        cpu->pc++;
    } else if (opcode == STA_ZERO_PAGE) {
        cpu_write(operand, cpu->a);
        cpu->pc++;
    } else if (opcode == INX) {
        cpu->x = with_flags(cpu, (uint8_t)(cpu->x + 1));
    } else if (opcode == JMP) {
        cpu->pc = (uint16_t)(operand | cpu_read((uint16_t)(cpu->pc + 1)) << 8);
    }
}
