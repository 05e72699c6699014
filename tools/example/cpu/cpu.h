/* What harness.c and bus.c want of a CPU. cpu.c stands in for yours. */
#ifndef EXAMPLE_CPU_H
#define EXAMPLE_CPU_H

#include <stdint.h>

typedef struct cpu_state {
    uint16_t pc;
    uint8_t s;
    uint8_t a;
    uint8_t x;
    uint8_t y;
    uint8_t p;
} cpu_state;

/* Runs one instruction, with a call to one of the other two for each cycle. */
void cpu_step(cpu_state *cpu);
uint8_t cpu_read(uint16_t address);
void cpu_write(uint16_t address, uint8_t data);

#endif
