/* Lets `retrace singlestep` judge a CPU that is written in C. It needs no library.
 *
 *     cc harness.c cpu.c -o harness && retrace singlestep 65x02/6502/v1 --opcode a9,85,e8,4c --harness ./harness
 */
#include "cpu.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { REGISTERS = 6, MOST = 128 };

static uint8_t memory[0x10000];
static uint16_t touched[MOST];
static size_t touched_count;
static const char *comma;

static uint8_t note(uint16_t address, const char *kind)
{
    printf("%s[%u, %u, \"%s\"]", comma, address, memory[address], kind);
    comma = ", ";
    if (touched_count < MOST)
        touched[touched_count++] = address;
    return memory[address];
}

uint8_t cpu_read(uint16_t address)
{
    return note(address, "read");
}

void cpu_write(uint16_t address, uint8_t data)
{
    memory[address] = data;
    note(address, "write");
}

int main(void)
{
    for (char line[1024]; fgets(line, sizeof line, stdin);) {
        /* The numbers are pc, s, a, x, y and p, and then pairs of address and byte. */
        unsigned long n[MOST] = {0};
        size_t count = 0;
        for (char *next = line; count < MOST && (next = strpbrk(next, "0123456789"));)
            n[count++] = strtoul(next, &next, 10);
        for (size_t i = REGISTERS; i + 1 < count; i += 2) {
            touched[touched_count++] = (uint16_t)n[i];
            memory[(uint16_t)n[i]] = (uint8_t)n[i + 1];
        }
        cpu_state cpu = {(uint16_t)n[0], (uint8_t)n[1], (uint8_t)n[2], (uint8_t)n[3], (uint8_t)n[4], (uint8_t)n[5]};

        printf("{\"cycles\": [");
        comma = "";
        cpu_step(&cpu);
        printf("], \"final\": {\"pc\": %u, \"s\": %u, \"a\": %u, \"x\": %u, \"y\": %u, \"p\": %u, \"ram\": [", cpu.pc,
               cpu.s, cpu.a, cpu.x, cpu.y, cpu.p);
        for (size_t i = 0; i < touched_count; i++)
            printf("%s[%u, %u]", i ? ", " : "", touched[i], memory[touched[i]]);
        puts("]}}");
        fflush(stdout);
        while (touched_count)
            memory[touched[--touched_count]] = 0;
    }
    return 0;
}
