#include "trace/formats/vcd.h"

#include <inttypes.h>

enum { FRAME = RTR_BUS_FIELD_COUNT, WIRE_COUNT, FRAME_BITS = 64 };

static const struct {
    const char *name;
    int bits;
} wires[WIRE_COUNT] = {{"addr", 16}, {"data", 8}, {"write", 1}, {"fetch", 1}, {"frame", FRAME_BITS}};

static char code_of(size_t wire)
{
    return (char)('A' + wire);
}

static void write_header(FILE *out)
{
    fputs("$version retrace $end\n$timescale 1 us $end\n$scope module bus $end\n", out);
    for (size_t wire = 0; wire < WIRE_COUNT; wire++) {
        fprintf(out, "$var wire %d %c %s", wires[wire].bits, code_of(wire), wires[wire].name);
        if (wires[wire].bits > 1)
            fprintf(out, " [%d:0]", wires[wire].bits - 1);
        fputs(" $end\n", out);
    }
    fputs("$upscope $end\n$enddefinitions $end\n", out);
}

/* A vector's leading zeros may be left out. */
static void write_value(FILE *out, size_t wire, uint64_t value)
{
    bool vector = wires[wire].bits > 1;
    if (vector)
        putc_unlocked('b', out);
    for (int bit = 63 - __builtin_clzll(value | 1); bit >= 0; bit--)
        putc_unlocked(value >> bit & 1 ? '1' : '0', out);
    if (vector)
        putc_unlocked(' ', out);
    putc_unlocked(code_of(wire), out);
    putc_unlocked('\n', out);
}

bool rtr_bus_write_vcd(rtr_bus_history *history, uint64_t first, uint64_t end, FILE *out, rtr_error *error)
{
    write_header(out);
    uint64_t shown[WIRE_COUNT] = {0};
    for (uint64_t tick = first; tick < end && !ferror(out); tick++) {
        rtr_bus_cycle cycle;
        if (!rtr_bus_cycle_at(history, tick, &cycle, error))
            return false;
        fprintf(out, tick == first ? "#%" PRIu64 "\n$dumpvars\n" : "#%" PRIu64 "\n", tick);
        for (size_t wire = 0; wire < WIRE_COUNT; wire++) {
            uint64_t value = wire == FRAME ? rtr_clock_frame_of(&history->clock, tick)
                                           : (uint64_t)rtr_bus_value(cycle, (rtr_bus_field)wire);
            if (tick == first || value != shown[wire])
                write_value(out, wire, value);
            shown[wire] = value;
        }
        if (tick == first)
            fputs("$end\n", out);
    }
    fprintf(out, "#%" PRIu64 "\n", end);
    return true;
}
