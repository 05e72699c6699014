#include "engine/m6502/cpu.h"
#include "tests/support/support.h"
#include "trace/codec/bus.h"

enum { COUNT = 3000, FIRST = 5000 };

static rtr_bus_cycle cycles[RTR_BUS_CHUNK_CYCLES];

/* Mostly a repeat of what came a little earlier, as in a loop, near both ends of the address space. */
static void invent_cycles(uint64_t seed)
{
    size_t period = 1 + random_below(&seed, 40);
    for (size_t i = 0; i < COUNT; i++) {
        bool repeats = i >= period && random_below(&seed, 1 + period);
        uint16_t address = (uint16_t)(random_below(&seed, 2) ? random_next(&seed) : random_below(&seed, 8) - 4);
        cycles[i] = repeats ? cycles[i - period]
                            : rtr_bus_cycle_of(address, (uint8_t)random_next(&seed),
                                               (uint32_t)random_below(&seed, 4) * RTR_BUS_WRITE);
    }
}

static rtr_buffer encode(rtr_bus_encoder *encoder, size_t count, size_t cut)
{
    rtr_buffer contents = {0};
    rtr_bus_encode(encoder, cycles, cut);
    rtr_bus_encode_note(encoder, "note", 4);
    rtr_bus_encode(encoder, cycles + cut, count - cut);
    assert_ok(rtr_bus_encoder_finish(encoder, &contents, &test_error));
    return contents;
}

Test(bus_codec, any_cycles_come_back_from_a_reused_encoder)
{
    rtr_bus_encoder encoder = {0};
    rtr_bus_span span = {0};
    for (uint64_t seed = 0; seed < 100; seed++) {
        invent_cycles(seed);
        rtr_buffer contents = encode(&encoder, COUNT, seed * 29);
        assert_ok(rtr_bus_decode(contents.data, contents.size, FIRST, FIRST + COUNT - 1, &span, &test_error));
        cr_assert(span.cycles.count == COUNT && memcmp(span.cycles.items, cycles, COUNT * sizeof cycles[0]) == 0);
        cr_assert(span.notes.count == 1 && span.notes.items[0].tick == FIRST + seed * 29);
        cr_assert_str_eq((const char *)span.notes.items[0].bytes, "note");
        rtr_buffer_free(&contents);
    }
    rtr_bus_encoder_free(&encoder);
    rtr_bus_span_free(&span);
}

/* One seed in four keeps its jams, and one starts on a jam at the last address. */
static rtr_m6502 random_cpu(uint64_t seed)
{
    static uint8_t memory[RTR_M6502_MEMORY_SIZE];
    uint64_t state = seed;
    for (size_t i = 0; i < sizeof memory; i++) {
        memory[i] = (uint8_t)random_next(&state);
        if (seed % 4 && (memory[i] & 0x0f) == 2)
            memory[i]++;
    }
    memory[0xffff] = 2;
    rtr_m6502 cpu = rtr_m6502_on(memory);
    cpu.registers.pc = (uint16_t)(0xffff + seed * 997);
    cpu.cycle = FIRST;
    cpu.nmi_at = FIRST + seed * 11;
    cpu.irq_from = FIRST + COUNT / 2;
    cpu.random_address = (uint32_t)seed;
    return cpu;
}

Test(bus_codec, a_tapped_cpu_gives_the_cycles_that_it_would_have_listed)
{
    rtr_bus_encoder encoder = {0};
    rtr_bus_span span = {0};
    rtr_buffer contents = {0};
    for (uint64_t seed = 0; seed < 200; seed++) {
        rtr_m6502 cpu = random_cpu(seed);
        cpu.bus = cycles;
        rtr_m6502_run(&cpu, FIRST + COUNT);
        size_t count = (size_t)(cpu.bus - cycles);

        cpu = random_cpu(seed);
        for (uint64_t until = FIRST + COUNT / 3; until <= FIRST + COUNT; until += COUNT / 3) {
            rtr_bus_tap tap;
            cr_assert(rtr_bus_tap_open(&encoder, cpu.cycle, &tap));
            cpu.tap = &tap;
            rtr_m6502_run(&cpu, until);
            rtr_bus_tap_close(&tap, cpu.cycle);
        }
        assert_ok(rtr_bus_encoder_finish(&encoder, &contents, &test_error));
        assert_ok(rtr_bus_decode(contents.data, contents.size, FIRST, FIRST + count - 1, &span, &test_error));
        cr_assert_arr_eq(span.cycles.items, cycles, count * sizeof cycles[0], "seed %d", (int)seed);
    }
    rtr_buffer_free(&contents);
    rtr_bus_encoder_free(&encoder);
    rtr_bus_span_free(&span);
}

Test(bus_codec, a_loop_that_reads_and_counts_is_paid_for_once)
{
    for (size_t i = 0; i < RTR_BUS_CHUNK_CYCLES; i += 4) {
        cycles[i] = rtr_bus_cycle_of(0x0600, 0xe6, RTR_BUS_FETCH);
        cycles[i + 1] = rtr_bus_cycle_of(0x1234, 0x56, RTR_BUS_READ);
        cycles[i + 2] = rtr_bus_cycle_of(0x0010, (uint8_t)(i / 4), RTR_BUS_READ);
        cycles[i + 3] = rtr_bus_cycle_of(0x0010, (uint8_t)(i / 4 + 1), RTR_BUS_WRITE);
    }
    rtr_bus_encoder encoder = {0};
    rtr_buffer contents = encode(&encoder, RTR_BUS_CHUNK_CYCLES, 0);
    cr_assert_lt(contents.size, 40);
    rtr_buffer_free(&contents);
    rtr_bus_encoder_free(&encoder);
}

Test(bus_codec, the_stored_form_stays_readable)
{
    static const uint8_t stored[] = {2, 4, 0, 0x0e, 0xfe, 0x17, 0xe8, 0x08, 0x07, 0x0d, 0xe3, 0x17, 0x2a};
    const rtr_bus_cycle expected[] = {rtr_bus_cycle_of(0x0600, 0xe8, RTR_BUS_FETCH),
                                      rtr_bus_cycle_of(0x0601, 0x07, RTR_BUS_READ),
                                      rtr_bus_cycle_of(0x0010, 0x2a, RTR_BUS_WRITE), 0};
    rtr_bus_span span = {0};
    assert_ok(rtr_bus_decode(stored, sizeof stored, 0, 3, &span, &test_error));
    cr_assert_arr_eq(span.cycles.items, expected, sizeof expected);
    assert_fails(rtr_bus_decode(stored, sizeof stored, 0, 4, &span, &test_error), "does not match");
    assert_fails(rtr_bus_decode(stored, sizeof stored - 1, 0, 3, &span, &test_error), "cut short");
    rtr_bus_span_free(&span);
}

Test(bus_codec, damage_is_refused_or_gives_a_whole_span)
{
    rtr_bus_encoder encoder = {0};
    rtr_bus_span span = {0};
    uint64_t seed = 7;
    invent_cycles(seed);
    rtr_buffer contents = encode(&encoder, COUNT, 1);
    size_t refused = 0;
    for (size_t round = 0; round < 300; round++) {
        uint8_t *byte = &contents.data[random_below(&seed, round % 2 ? 12 : contents.size)];
        uint8_t was = *byte;
        *byte = (uint8_t)random_next(&seed);
        bool ok = rtr_bus_decode(contents.data, contents.size, 0, COUNT - 1, &span, &test_error);
        cr_assert_eq(span.cycles.count, ok ? COUNT : 0);
        refused += !ok;
        *byte = was;
    }
    cr_assert_gt(refused, 0);
    rtr_buffer_free(&contents);
    rtr_bus_encoder_free(&encoder);
    rtr_bus_span_free(&span);
}
