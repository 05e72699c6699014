/* Records the bus of a CPU that is not retrace's, as it runs a program at $0600 for three frames.
 *
 *     cc bus.c cpu.c $(pkg-config --cflags --libs retrace) -o bus && ./bus && retrace disasm bus.rtr --count 8
 */
#include "cpu.h"

#include <retrace/bus.h>
#include <stdio.h>

enum { START = 0x0600, FRAMES = 3, FRAME_CYCLES = 30000 };

/* LDA #7, STA $10, INX, JMP $0602 */
static uint8_t memory[0x10000] = {[START] = 0xa9, 0x07, 0x85, 0x10, 0xe8, 0x4c, 0x02, 0x06};
static rtr_bus *bus;
static rtr_bus_registers before;
static bool is_fetching;
static long cycles;

uint8_t cpu_read(uint16_t address)
{
    if (is_fetching)
        rtr_bus_emit_fetch(bus, &before, memory[address]);
    else
        rtr_bus_emit_read(bus, address, memory[address]);
    is_fetching = false;
    cycles++;
    return memory[address];
}

void cpu_write(uint16_t address, uint8_t data)
{
    rtr_bus_emit_write(bus, address, data);
    memory[address] = data;
    cycles++;
}

static bool record(rtr_error *error)
{
    rtr_writer *writer;
    if (!rtr_writer_create("bus.rtr", RTR_WRITER_REPLACE, &writer, error))
        return false;
    rtr_writer_add_memory(writer, "ram", 0x0000, memory, sizeof memory);
    bus = rtr_writer_add_bus(writer, 0);
    cpu_state cpu = {.pc = START, .s = 0xff, .p = 0x20};
    bool ok = true;
    for (long frame = 1; ok && frame <= FRAMES; frame++) {
        while (cycles < frame * FRAME_CYCLES) {
            before = (rtr_bus_registers){cpu.pc, cpu.a, cpu.x, cpu.y, cpu.s, cpu.p};
            is_fetching = true;
            cpu_step(&cpu);
        }
        ok = rtr_writer_end_frame(writer, error);
    }
    return rtr_writer_finish(writer, error) && ok;
}

int main(void)
{
    rtr_error error;
    if (record(&error))
        return 0;
    fprintf(stderr, "%s\n", error.message);
    return 1;
}
