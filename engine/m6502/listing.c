#include "engine/m6502/listing.h"

#include "trace/read/inspect.h"

#include <stdlib.h>
#include <string.h>

enum { JSR = 0x20, JSR_HIGH_BYTE_CYCLE = 5, VECTOR_CYCLE = 5 };

struct rtr_m6502_listing {
    rtr_bus_history *history;
    uint64_t tick;
    bool has_registers;
    rtr_m6502_registers registers;
    bool is_on_nes;
    bool is_said_to_be_2a03;
    rtr_m6502_banks banks;
    rtr_m6502_beam beam;
    uint64_t beam_tick;
    uint8_t memory[RTR_M6502_MEMORY_SIZE];
};

bool rtr_m6502_listing_open(rtr_bus_history *history, rtr_m6502_listing **listing, rtr_error *error)
{
    *listing = calloc(1, sizeof **listing);
    if (!*listing)
        return rtr_fail_memory(error);
    (*listing)->history = history;
    (*listing)->is_said_to_be_2a03 = rtr_trace_property_is(history->trace, RTR_KEY_BUS_CPU, RTR_BUS_CPU_2A03);
    return true;
}

void rtr_m6502_listing_close(rtr_m6502_listing *listing)
{
    free(listing);
}

/* Of those at or before the tick. */
static size_t count_notes(const rtr_bus_span *span, uint64_t tick)
{
    size_t low = 0;
    size_t high = span->notes.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (span->notes.items[middle].tick <= tick)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static rtr_m6502_note note_at(const rtr_bus_span *span, uint64_t tick)
{
    size_t count = count_notes(span, tick);
    if (!count || span->notes.items[count - 1].tick != tick)
        return (rtr_m6502_note){0};
    return rtr_m6502_read_note(&span->notes.items[count - 1]);
}

static void take_note(rtr_m6502_listing *listing, const rtr_m6502_note *note)
{
    if (note->has_registers) {
        listing->has_registers = true;
        listing->registers = note->registers;
    }
    if (note->has_banks)
        listing->banks = note->banks;
    if (note->has_beam) {
        listing->is_on_nes = true;
        listing->beam = note->beam;
        listing->beam_tick = listing->tick;
    }
}

static bool gather_cycles(rtr_m6502_listing *listing, rtr_m6502_instruction *instruction, rtr_error *error)
{
    uint64_t end = listing->history->clock.end_tick;
    while (listing->tick < end) {
        const rtr_bus_span *span = rtr_bus_span_at(listing->history, listing->tick, error);
        if (!span)
            return false;
        rtr_bus_cycle cycle = span->cycles.items[listing->tick - span->first];
        if (cycle & RTR_BUS_FETCH && listing->tick != instruction->tick)
            break;
        rtr_m6502_note note = note_at(span, listing->tick);
        if (note.dma_cycles) {
            listing->tick = RTR_MIN(listing->tick + note.dma_cycles, end);
            continue;
        }
        if (instruction->cycle_count == RTR_COUNT(instruction->cycles))
            break;
        if (listing->tick == instruction->tick)
            take_note(listing, &note);
        instruction->ticks[instruction->cycle_count] = listing->tick++;
        instruction->cycles[instruction->cycle_count++] = cycle;
    }
    instruction->end_tick = listing->tick;
    instruction->is_on_nes = listing->is_on_nes;
    instruction->banks = listing->banks;
    if (listing->is_on_nes)
        instruction->beam = rtr_m6502_beam_after(listing->beam, instruction->tick - listing->beam_tick);
    return true;
}

unsigned rtr_m6502_page_at(const rtr_m6502_instruction *instruction, uint16_t address)
{
    if (!instruction->is_on_nes || address < RTR_M6502_FIRST_WINDOW)
        return RTR_M6502_NO_PAGE;
    return instruction->banks.pages[(address - RTR_M6502_FIRST_WINDOW) / RTR_M6502_WINDOW_SIZE];
}

/* Only an interrupt reads the address of its opcode twice. */
static void identify(rtr_m6502_instruction *instruction)
{
    const rtr_bus_cycle *cycles = instruction->cycles;
    instruction->registers.pc = rtr_bus_address(cycles[0]);
    if (!(cycles[0] & RTR_BUS_FETCH))
        return;
    if (instruction->cycle_count > VECTOR_CYCLE && rtr_bus_address(cycles[1]) == instruction->registers.pc) {
        uint16_t vector = rtr_bus_address(cycles[VECTOR_CYCLE]);
        instruction->interrupt =
            vector == RTR_M6502_NMI || vector == RTR_M6502_RESET ? (rtr_m6502_interrupt)vector : RTR_M6502_IRQ;
        return;
    }
    uint8_t opcode = rtr_bus_data(cycles[0]);
    const size_t cycle_of_byte[RTR_M6502_MOST_BYTES] = {0, 1, opcode == JSR ? JSR_HIGH_BYTE_CYCLE : 2};
    for (size_t i = 0; i < RTR_M6502_MOST_BYTES && i < rtr_m6502_size_of(opcode); i++)
        if (cycle_of_byte[i] < instruction->cycle_count)
            instruction->bytes[instruction->size++] = rtr_bus_data(cycles[cycle_of_byte[i]]);
}

/* Of two reads of one address the later is the one that the CPU keeps, unless its own write came between. */
static void lay_out_reads(uint8_t *memory, const rtr_m6502_instruction *instruction)
{
    for (size_t i = 0; i < instruction->cycle_count; i++) {
        uint16_t address = rtr_bus_address(instruction->cycles[i]);
        bool written = false;
        for (size_t j = 0; j <= i; j++)
            written |= instruction->cycles[j] & RTR_BUS_WRITE && rtr_bus_address(instruction->cycles[j]) == address;
        if (!written)
            memory[address] = rtr_bus_data(instruction->cycles[i]);
    }
}

static bool follow(rtr_m6502_listing *listing, const rtr_m6502_instruction *instruction)
{
    rtr_bus_cycle cycles[RTR_M6502_LONGEST_INSTRUCTION];
    rtr_m6502 cpu = rtr_m6502_on(listing->memory);
    cpu.registers = listing->registers;
    cpu.variant = listing->is_on_nes || listing->is_said_to_be_2a03 ? RTR_M6502_2A03 : RTR_M6502_NMOS;
    cpu.bus = cycles;
    lay_out_reads(listing->memory, instruction);
    if (instruction->interrupt) {
        rtr_m6502_enter(&cpu, instruction->interrupt);
    } else {
        /* An NMI may have taken over a BRK. Coming after the poll, this cannot start an interrupt of its own. */
        if (rtr_bus_address(instruction->cycles[VECTOR_CYCLE]) == RTR_M6502_NMI)
            cpu.nmi_at = 1;
        rtr_m6502_run(&cpu, 1);
    }
    listing->registers = cpu.registers;
    bool agrees = cpu.cycle == instruction->cycle_count;
    for (size_t i = 0; agrees && i < instruction->cycle_count; i++) {
        rtr_bus_cycle difference = cycles[i] ^ instruction->cycles[i];
        agrees = !(cycles[i] & RTR_BUS_WRITE ? difference : difference & ((1 << RTR_BUS_DATA_SHIFT) - 1));
    }
    return agrees;
}

rtr_step rtr_m6502_listing_next(rtr_m6502_listing *listing, rtr_m6502_instruction *instruction, rtr_error *error)
{
    if (listing->tick >= listing->history->clock.end_tick)
        return RTR_STEP_END;
    *instruction = (rtr_m6502_instruction){.tick = listing->tick};
    if (!gather_cycles(listing, instruction, error))
        return RTR_STEP_FAILED;
    identify(instruction);
    instruction->has_registers = listing->has_registers && listing->registers.pc == instruction->registers.pc;
    if (instruction->has_registers)
        instruction->registers = listing->registers;
    listing->has_registers = instruction->has_registers && follow(listing, instruction);
    return RTR_STEP_MOVED;
}

static const rtr_bus_note *last_registers(const rtr_bus_span *span, uint64_t tick)
{
    for (size_t i = count_notes(span, tick); i-- > 0;)
        if (rtr_m6502_read_note(&span->notes.items[i]).has_registers)
            return &span->notes.items[i];
    return NULL;
}

/* The nearest note of the registers is in the cycle's own chunk, or else in the one before. */
static bool go_to_note(rtr_m6502_listing *listing, uint64_t tick, rtr_error *error)
{
    const rtr_bus_span *span = rtr_bus_span_at(listing->history, tick, error);
    if (span && !last_registers(span, tick) && span->first > listing->history->clock.first_tick)
        span = rtr_bus_span_at(listing->history, span->first - 1, error);
    if (!span)
        return false;
    const rtr_bus_note *note = last_registers(span, tick);
    listing->tick = note ? note->tick : tick;
    listing->has_registers = false;
    listing->is_on_nes = false;
    return true;
}

bool rtr_m6502_listing_seek(rtr_m6502_listing *listing, uint64_t tick, uint64_t earlier, rtr_error *error)
{
    if (tick >= listing->history->clock.end_tick) {
        listing->tick = tick;
        return true;
    }
    uint64_t start = tick + 1;
    rtr_step found = RTR_STEP_MOVED;
    for (uint64_t i = 0; i <= earlier && found == RTR_STEP_MOVED; i++)
        found = rtr_bus_find_before(listing->history, RTR_BUS_FETCH, RTR_BUS_FETCH, &start, error);
    start = RTR_MIN(start, tick);
    if (found == RTR_STEP_FAILED || !go_to_note(listing, start, error))
        return false;
    rtr_m6502_instruction skipped;
    while (listing->tick < start)
        if (rtr_m6502_listing_next(listing, &skipped, error) == RTR_STEP_FAILED)
            return false;
    return true;
}
