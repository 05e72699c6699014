#include "trace/write/outside_bus.h"

#include "trace/write/bus_recorder.h"

#include <stdlib.h>

enum { HELD_CYCLES = 1024 };

struct rtr_bus {
    rtr_bus_recorder recorder;
    rtr_error *failure;
    bool keeps_all_registers;
    uint64_t registers_due; /* the first instruction from this cycle on has its registers noted */
    /* Cycles are encoded in batches, each all the CPU's or all DMA. */
    rtr_bus_cycle held[HELD_CYCLES];
    size_t held_count;
    bool holds_dma;
};

rtr_bus *rtr_bus_create(rtr_writer *writer, unsigned flags, rtr_error *failure)
{
    if (flags & ~(unsigned)(RTR_BUS_2A03 | RTR_BUS_ALL_REGISTERS)) {
        rtr_fail(failure, RTR_ERROR_INVALID, "a bus has no flags 0x%x", flags);
        return NULL;
    }
    rtr_bus *bus = calloc(1, sizeof *bus);
    if (!bus) {
        rtr_fail_memory(failure);
        return NULL;
    }
    bus->recorder = rtr_bus_recorder_begin(writer, 0);
    bus->failure = failure;
    bus->keeps_all_registers = flags & RTR_BUS_ALL_REGISTERS;
    rtr_writer_set_property(writer, RTR_KEY_BUS_CPU, flags & RTR_BUS_2A03 ? RTR_BUS_CPU_2A03 : "6502");
    rtr_writer_set_property(writer, RTR_KEY_BUS_REGISTERS,
                            bus->keeps_all_registers ? "all" : RTR_BUS_REGISTERS_SAMPLED);
    return bus;
}

/* docs/6502.md has the layout of the notes. */
static void put_note(rtr_bus *bus, const uint8_t *bytes, size_t size)
{
    if (!bus->failure->code)
        rtr_bus_encode_note(&bus->recorder.encoder, bytes, size);
}

static void send_held(rtr_bus *bus)
{
    size_t count = bus->held_count;
    bus->held_count = 0;
    if (!count || bus->failure->code)
        return;
    const uint8_t dma_note[] = {(uint8_t)count, (uint8_t)(count >> 8)};
    if (bus->holds_dma)
        put_note(bus, dma_note, sizeof dma_note);
    rtr_bus_record(&bus->recorder, bus->held, count, bus->failure);
}

static void hold(rtr_bus *bus, rtr_bus_cycle cycle, bool is_dma)
{
    if (!bus)
        return;
    if (bus->held_count == HELD_CYCLES || bus->holds_dma != is_dma)
        send_held(bus);
    bus->holds_dma = is_dma;
    bus->held[bus->held_count++] = cycle;
}

/* A listing looks for the registers no further back than the chunk before, so each chunk has them too. */
static void note_registers(rtr_bus *bus, const rtr_bus_registers *r)
{
    const uint8_t note[] = {(uint8_t)r->pc, (uint8_t)(r->pc >> 8), r->a, r->x, r->y, r->s, r->p};
    send_held(bus);
    put_note(bus, note, sizeof note);
    if (!bus->keeps_all_registers)
        bus->registers_due = bus->recorder.tick + rtr_bus_recorder_left_in_chunk(&bus->recorder);
}

void rtr_bus_emit_fetch(rtr_bus *bus, const rtr_bus_registers *registers, uint8_t opcode)
{
    if (bus && bus->recorder.tick + bus->held_count >= bus->registers_due)
        note_registers(bus, registers);
    hold(bus, rtr_bus_cycle_of(registers->pc, opcode, RTR_BUS_FETCH), false);
}

void rtr_bus_emit_read(rtr_bus *bus, uint16_t address, uint8_t data)
{
    hold(bus, rtr_bus_cycle_of(address, data, RTR_BUS_READ), false);
}

void rtr_bus_emit_write(rtr_bus *bus, uint16_t address, uint8_t data)
{
    hold(bus, rtr_bus_cycle_of(address, data, RTR_BUS_WRITE), false);
}

void rtr_bus_emit_dma(rtr_bus *bus, uint16_t address, uint8_t data, bool writes)
{
    hold(bus, rtr_bus_cycle_of(address, data, writes ? RTR_BUS_WRITE : RTR_BUS_READ), true);
}

void rtr_bus_end_frame(rtr_bus *bus)
{
    if (!bus)
        return;
    send_held(bus);
    rtr_bus_recorder_set_clock(&bus->recorder);
    bus->registers_due = 0;
}

void rtr_bus_finish(rtr_bus *bus)
{
    if (!bus)
        return;
    send_held(bus);
    if (!bus->failure->code)
        rtr_bus_recorder_end(&bus->recorder, bus->failure);
}

void rtr_bus_free(rtr_bus *bus)
{
    if (bus)
        rtr_bus_recorder_free(&bus->recorder);
    free(bus);
}
