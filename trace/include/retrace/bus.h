/* Recording the bus of your own 6502, for `who-wrote`, `disasm`, VCD export and diff to the cycle.
 *
 *     rtr_bus *bus = rtr_writer_add_bus(writer, 0);
 *     while (running) {
 *         rtr_bus_emit_fetch(bus, &(rtr_bus_registers){pc, a, x, y, s, p}, memory[pc]);
 *         rtr_bus_emit_read(bus, pc + 1, memory[pc + 1]);
 *         rtr_bus_emit_write(bus, address, a);
 *         if (frame_is_over)
 *             rtr_writer_end_frame(writer, &error);
 *     }
 *     rtr_writer_finish(writer, &error);
 *
 * Each call is one cycle, and belongs to the frame in progress. Failures are kept for the writer's next call that has
 * an error argument. Cycles are saved 1,048,576 at a time, so a crash loses up to that many.
 */
#ifndef RETRACE_BUS_H
#define RETRACE_BUS_H

#include <retrace/writer.h>

typedef struct rtr_bus rtr_bus;

enum {
    RTR_BUS_2A03 = 1, /* the NES's CPU, which has no decimal mode */
    /* Keeps the registers of every instruction, which makes the trace far larger. Without it they are kept once a
     * frame, and a listing shows those that a correct 6502 would have had on the same bus. */
    RTR_BUS_ALL_REGISTERS = 2,
};

typedef struct rtr_bus_registers {
    uint16_t pc;
    uint8_t a;
    uint8_t x;
    uint8_t y;
    uint8_t s;
    uint8_t p;
} rtr_bus_registers;

/* Call it once, before the first frame ends. The bus lasts as long as the writer. After a failure it is NULL, which
 * the calls below accept. */
RTR_API rtr_bus *rtr_writer_add_bus(rtr_writer *writer, unsigned flags);

/* The first cycle of an instruction or an interrupt, which reads at PC. The registers are as they are before it. */
RTR_API void rtr_bus_emit_fetch(rtr_bus *bus, const rtr_bus_registers *registers, uint8_t opcode);
RTR_API void rtr_bus_emit_read(rtr_bus *bus, uint16_t address, uint8_t data);
RTR_API void rtr_bus_emit_write(rtr_bus *bus, uint16_t address, uint8_t data);
/* A cycle in which the CPU is halted, and something else may have the bus. */
RTR_API void rtr_bus_emit_dma(rtr_bus *bus, uint16_t address, uint8_t data, bool writes);

#endif
