/* Our own 6502 behind the example harness, so that the whole suite can go through a pipe. */
#include "engine/m6502/cpu.h"
#include "tools/example/cpu/cpu.h"

enum { JAM_CYCLES = 11 };

/* Our CPU wants plain memory, and the harness wants a call for each cycle. So the instruction is run again for each
 * cycle, on the bytes read so far, which is enough to know that cycle's address. */
void cpu_step(cpu_state *cpu)
{
    static uint8_t memory[RTR_M6502_MEMORY_SIZE];
    rtr_bus_cycle made[JAM_CYCLES];
    for (size_t done = 0;; done++) {
        for (size_t i = done; i-- > 0;)
            memory[rtr_bus_address(made[i])] = rtr_bus_data(made[i]);
        rtr_bus_cycle cycles[JAM_CYCLES + RTR_M6502_LONGEST_INSTRUCTION];
        rtr_m6502 ours = rtr_m6502_on(memory);
        ours.registers = (rtr_m6502_registers){cpu->pc, cpu->a, cpu->x, cpu->y, cpu->s, cpu->p};
        ours.bus = cycles;
        rtr_m6502_run(&ours, 1);
        if (ours.state == RTR_M6502_JAMMED)
            rtr_m6502_run(&ours, JAM_CYCLES);
        if (done == ours.cycle) {
            const rtr_m6502_registers *r = &ours.registers;
            *cpu = (cpu_state){r->pc, r->s, r->a, r->x, r->y, r->p};
            return;
        }
        uint16_t address = rtr_bus_address(cycles[done]);
        made[done] = cycles[done];
        if (cycles[done] & RTR_BUS_WRITE)
            cpu_write(address, rtr_bus_data(cycles[done]));
        else
            made[done] = rtr_bus_cycle_of(address, cpu_read(address), RTR_BUS_READ);
    }
}
