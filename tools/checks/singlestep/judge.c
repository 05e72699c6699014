#include "tools/checks/singlestep/cases.h"

#include "engine/m6502/notes.h"
#include "trace/read/bus_history.h"
#include "trace/write/emit.h"

#include <stdlib.h>
#include <string.h>

enum {
    JAM_CYCLES = 11, /* for which the suite follows a jammed CPU */
    MOST_CYCLES = JAM_CYCLES + 1,
    BATCH = RTR_BUS_CHUNK_CYCLES / MOST_CYCLES, /* cases that are sure to fit in one chunk */
};

static void store(uint8_t *memory, const step_list *bytes)
{
    for (size_t i = 0; i < bytes->count; i++)
        memory[rtr_bus_address(bytes->items[i])] = rtr_bus_data(bytes->items[i]);
}

static void clear(uint8_t *memory, const rtr_bus_cycle *touched, size_t count)
{
    for (size_t i = 0; i < count; i++)
        memory[rtr_bus_address(touched[i])] = 0;
}

/* The byte of the last entry that has the address and the flags. */
static uint8_t byte_at(const step_list *bytes, uint32_t flags, uint16_t address, uint8_t otherwise)
{
    for (size_t i = bytes->count; i-- > 0;)
        if (rtr_bus_address(bytes->items[i]) == address && (bytes->items[i] & flags) == flags)
            return rtr_bus_data(bytes->items[i]);
    return otherwise;
}

uint8_t step_initial_byte(const step_case *item, uint16_t address)
{
    return byte_at(&item->memory, 0, address, 0);
}

uint8_t step_opcode(const step_case *item)
{
    return step_initial_byte(item, item->registers.pc);
}

/* These two give the instruction's cycles and one more, and the registers after it. */
static rtr_m6502_registers run_ours(const step_cpu *kind, const step_case *item, uint8_t *memory, step_list *cycles)
{
    rtr_m6502 cpu = rtr_m6502_on(memory);
    /* The suite for the NES has the usual unstable bits for ANE and LXA, unlike the NES's test ROMs. */
    cpu.variant.has_decimal = !kind->lacks_decimal;
    cpu.registers = item->registers;
    cpu.bus = cycles->items;
    rtr_m6502_run(&cpu, 1);
    if (cpu.state == RTR_M6502_JAMMED)
        rtr_m6502_run(&cpu, MOST_CYCLES);
    else
        *cpu.bus++ = rtr_bus_cycle_of(cpu.registers.pc, memory[cpu.registers.pc], RTR_BUS_FETCH);
    cycles->count = (size_t)(cpu.bus - cycles->items);
    return cpu.registers;
}

static rtr_m6502_registers repeat_answer(const step_case *item, uint8_t *memory, step_list *cycles)
{
    const step_outcome *actual = &item->actual;
    for (size_t i = 0; i < actual->cycles.count; i++)
        if (actual->cycles.items[i] & RTR_BUS_WRITE)
            memory[rtr_bus_address(actual->cycles.items[i])] = rtr_bus_data(actual->cycles.items[i]);
    for (size_t i = 0; i < actual->memory.count; i++)
        if (!(actual->memory.items[i] & STEP_UNREPORTED))
            memory[rtr_bus_address(actual->memory.items[i])] = rtr_bus_data(actual->memory.items[i]);
    store(memory, &item->strays);
    *cycles = actual->cycles;
    cycles->count = RTR_MIN(cycles->count, (size_t)STEP_MOST_ITEMS - 1);
    cycles->items[cycles->count++] =
        rtr_bus_cycle_of(actual->registers.pc, memory[actual->registers.pc], RTR_BUS_FETCH);
    if (!(cycles->items[0] & RTR_BUS_WRITE))
        cycles->items[0] |= RTR_BUS_FETCH;
    return actual->registers;
}

/* The instruction lies between two notes of the registers. The cycle after it is there to carry the second. */
static bool emit_case(const step_case *item, const rtr_m6502_registers *after, const step_list *cycles,
                      rtr_bus_recorder *recorder, rtr_error *error)
{
    /* A harness may have shown no cycle to carry the first. */
    if (cycles->count > 1)
        rtr_m6502_put_note(recorder, &(rtr_m6502_note){.has_registers = true, .registers = item->registers});
    if (!rtr_bus_record(recorder, cycles->items, cycles->count - 1, error))
        return false;
    rtr_m6502_put_note(recorder, &(rtr_m6502_note){.has_registers = true, .registers = *after});
    return rtr_bus_record(recorder, &cycles->items[cycles->count - 1], 1, error);
}

/* A failure abandons the writer. */
static bool end_recording(rtr_bus_recorder *recorder, bool ok, rtr_error *error)
{
    rtr_writer *writer = recorder->writer;
    rtr_bus_recorder_set_clock(recorder);
    ok = ok && rtr_bus_recorder_end(recorder, error) && rtr_writer_end_frame(writer, error);
    rtr_bus_recorder_free(recorder);
    if (!ok)
        rtr_writer_abandon(writer);
    return ok;
}

bool step_record_case(const step_cpu *cpu, const step_case *item, rtr_writer *writer, rtr_error *error)
{
    uint8_t memory[RTR_M6502_MEMORY_SIZE] = {0};
    store(memory, &item->memory);
    rtr_writer_add_memory(writer, "ram", 0, memory, sizeof memory);
    rtr_bus_recorder recorder = rtr_bus_recorder_begin(writer, 0);
    bool ok = rtr_writer_end_frame(writer, error);
    step_list cycles;
    rtr_m6502_registers after =
        cpu->harness ? repeat_answer(item, memory, &cycles) : run_ours(cpu, item, memory, &cycles);
    ok = ok && emit_case(item, &after, &cycles, &recorder, error);
    return end_recording(&recorder, ok, error) && rtr_writer_finish(writer, error);
}

static bool record_batch(const step_cpu *cpu, const step_case *cases, size_t count, rtr_trace **trace, rtr_error *error)
{
    rtr_writer *writer;
    if (!rtr_writer_create_memory("the cases' trace", RTR_EFFORT_QUICK, &writer, error))
        return false;
    uint8_t memory[RTR_M6502_MEMORY_SIZE] = {0};
    rtr_bus_recorder recorder = rtr_bus_recorder_begin(writer, 0);
    bool ok = true;
    for (const step_case *item = cases; ok && item < cases + count; item++) {
        step_list cycles;
        store(memory, &item->memory);
        rtr_m6502_registers after = run_ours(cpu, item, memory, &cycles);
        ok = emit_case(item, &after, &cycles, &recorder, error);
        clear(memory, item->memory.items, item->memory.count);
        clear(memory, cycles.items, cycles.count);
    }
    return end_recording(&recorder, ok, error) && rtr_writer_finish_memory(writer, trace, error);
}

static bool read_outcome(const rtr_bus_span *span, const rtr_bus_note notes[2], step_case *item)
{
    step_outcome *actual = &item->actual;
    actual->cycles.count = notes[1].tick - notes[0].tick;
    rtr_m6502_note after = rtr_m6502_read_note(&notes[1]);
    actual->cycle_count = actual->cycles.count;
    if (actual->cycles.count > STEP_MOST_ITEMS || !after.has_registers)
        return false;
    actual->registers = after.registers;
    for (size_t i = 0; i < actual->cycles.count; i++)
        actual->cycles.items[i] = span->cycles.items[notes[0].tick + i] & ~(uint32_t)RTR_BUS_FETCH;
    actual->memory.count = item->expected.memory.count;
    for (size_t i = 0; i < actual->memory.count; i++) {
        uint16_t address = rtr_bus_address(item->expected.memory.items[i]);
        uint8_t byte = byte_at(&actual->cycles, RTR_BUS_WRITE, address, step_initial_byte(item, address));
        actual->memory.items[i] = rtr_bus_cycle_of(address, byte, RTR_BUS_READ);
    }
    return true;
}

static bool run_batch(const step_cpu *cpu, step_case *cases, size_t count, rtr_error *error)
{
    rtr_trace *trace;
    if (!record_batch(cpu, cases, count, &trace, error))
        return false;
    rtr_bus_history history;
    const rtr_bus_span *span =
        rtr_bus_history_open(trace, &history, error) ? rtr_bus_span_at(&history, 0, error) : NULL;
    bool ok = span != NULL;
    for (size_t i = 0; ok && i < count; i++)
        ok =
            (span->notes.count == 2 * count && read_outcome(span, &span->notes.items[2 * i], &cases[i])) ||
            rtr_fail(error, RTR_ERROR_DAMAGED, "the emitted trace has lost the registers of case %zu", cases[i].number);
    rtr_bus_history_close(&history);
    rtr_trace_close(trace);
    return ok;
}

bool step_run_cases(const step_cpu *cpu, step_case *cases, size_t count, rtr_error *error)
{
    for (size_t done = 0; done < count; done += BATCH)
        if (!run_batch(cpu, cases + done, RTR_MIN(count - done, BATCH), error))
            return false;
    return true;
}

static bool same_list(const step_list *a, const step_list *b)
{
    return a->count == b->count && memcmp(a->items, b->items, a->count * sizeof a->items[0]) == 0;
}

bool step_passed(const step_cpu *cpu, const step_case *item)
{
    const rtr_m6502_registers *a = &item->expected.registers;
    const rtr_m6502_registers *b = &item->actual.registers;
    if (a->pc != b->pc || a->a != b->a || a->x != b->x || a->y != b->y || a->s != b->s || a->p != b->p)
        return false;
    if (item->strays.count || !same_list(&item->expected.memory, &item->actual.memory))
        return false;
    if (item->expected.cycle_count != item->actual.cycle_count)
        return false;
    return cpu->counts_cycles || same_list(&item->expected.cycles, &item->actual.cycles);
}
