/* A call stack from a recorded bus, which needs no content. */
#include "engine/m6502/observe.h"
#include "replay/debug/instructions.h"

#include <stdlib.h>

/* How far back calls are looked for. */
enum { LEAD_INSTRUCTIONS = 40000 };

static uint32_t rom_offset_of(const rtr_listed *listed)
{
    return listed->is_in_rom ? listed->rom_offset : RTR_NOT_IN_ROM;
}

static bool follow(void *user, const rtr_listed *listed)
{
    rtr_calls *calls = user;
    const rtr_m6502_instruction *instruction = listed->bus;
    if (!instruction->has_registers || instruction->interrupt == RTR_M6502_RESET) {
        calls->open.count = 0;
        return true;
    }
    rtr_cpu_step step = rtr_m6502_step_of(&instruction->registers);
    rtr_call call;
    rtr_calls_follow(calls, &step);
    if (listed->is_before && (instruction->size || instruction->interrupt) &&
        rtr_m6502_call_of(&instruction->registers, instruction->bytes[0], instruction->interrupt, &call))
        rtr_calls_enter(calls, &call, rom_offset_of(listed));
    return true;
}

bool rtr_bus_backtrace(rtr_trace *trace, const rtr_listed *listed, rtr_backtrace *backtrace, rtr_error *error)
{
    rtr_calls calls = {.cpu = RTR_CPU_6502};
    rtr_listing_desc desc = {rtr_trace_first_frame(trace),
                             rtr_trace_last_frame(trace),
                             listed->bus->tick,
                             RTR_LISTING_ANY,
                             .before = LEAD_INSTRUCTIONS,
                             .count = 1};
    bool ok = rtr_list_instructions(trace, &desc, follow, &calls, error);
    backtrace->levels[0] = (rtr_level){.pc = listed->bus->registers.pc, .rom_offset = rom_offset_of(listed)};
    backtrace->count = 1;
    rtr_calls_list(&calls, 0, backtrace);
    free(calls.open.items);
    return ok && (!calls.out_of_memory || rtr_fail_memory(error));
}
