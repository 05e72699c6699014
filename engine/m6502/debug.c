/* The board under observation: see engine/debug.h. */
#include "engine/m6502/board.h"
#include "engine/m6502/observe.h"

#include <string.h>

size_t rtr_m6502_step_observed(rtr_m6502_board *board, rtr_bus_cycle cycles[RTR_M6502_LONGEST_INSTRUCTION])
{
    rtr_observer *observer = board->machine.observer;
    const rtr_m6502 *cpu = &board->cpu;
    rtr_m6502_registers before = cpu->registers;
    rtr_m6502_interrupt interrupt = rtr_m6502_next_interrupt(cpu);
    uint64_t random = cpu->random;
    if (cpu->state != RTR_M6502_RUNNING || (!interrupt && before.pc == cpu->stop_pc))
        return rtr_m6502_step(&board->cpu, cycles);
    if (!interrupt)
        rtr_observe_step(observer, rtr_m6502_step_of(&before));
    size_t count = rtr_m6502_step(&board->cpu, cycles);
    /* Its writes are known only now, but the observer must see the registers that they came from. */
    rtr_m6502_registers after = cpu->registers;
    board->cpu.registers = before;
    if (cpu->random != random)
        rtr_observe_access(observer, (rtr_access){.address = cpu->random_address,
                                                  .trace_address = cpu->random_address,
                                                  .size = 1,
                                                  .actor = RTR_BY_SYSTEM,
                                                  .name = "the random number generator"});
    for (size_t i = 0; i < count; i++) {
        uint16_t address = rtr_bus_address(cycles[i]);
        if (cycles[i] & RTR_BUS_WRITE)
            rtr_observe_access(observer, rtr_m6502_write_of(address, address, interrupt));
    }
    board->cpu.registers = after;
    if (count && cpu->state == RTR_M6502_RUNNING)
        rtr_m6502_observe_call(observer, &before, rtr_bus_data(cycles[0]), interrupt);
    return count;
}

static bool read_registers(rtr_machine *machine, uint32_t thread, uint32_t *values)
{
    rtr_m6502_list_registers(&((rtr_m6502_board *)machine)->cpu.registers, values);
    return !thread;
}

static size_t read_memory(rtr_machine *machine, uint32_t address, void *bytes, size_t size)
{
    if (address >= RTR_M6502_MEMORY_SIZE)
        return 0;
    size = RTR_MIN(size, RTR_M6502_MEMORY_SIZE - address);
    memcpy(bytes, ((rtr_m6502_board *)machine)->memory + address, size);
    return size;
}

const rtr_debugger rtr_m6502_debugger = {
    .cpu = RTR_CPU_6502,
    .registers = rtr_m6502_register_list,
    .register_count = RTR_M6502_REGISTER_COUNT,
    .read_registers = read_registers,
    .read_memory = read_memory,
};
