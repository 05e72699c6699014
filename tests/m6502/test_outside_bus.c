/* Someone else's 6502, through the public headers alone. */
#include "tests/support/support.h"

#include <retrace/bus.h>

Test(outside_bus, the_example_has_the_commands_and_equals_our_cpu)
{
    cr_assert_eq(run_program(build_path("tools/bus")).status, 0);
    assert_contains(retrace_gives(0, "disasm", "bus.rtr", "--cycle", "40005", "--count", "1").out,
                    "0604  E8        INX          A:07 X:88 Y:00 P:A0 SP:FF CYC:40005 FRAME:1");
    assert_contains(retrace_gives(0, "who-wrote", "bus.rtr", "0x10", "--at", "0").out, "STA $10");
    retrace_gives(0, "export", "bus.rtr", "--format", "vcd", "--at", "0", "-o", "bus.vcd");
    assert_contains(file_contents(scratch_path("bus.vcd"), NULL), "$enddefinitions");
    size_t size;
    file_contents(scratch_path("bus.rtr"), &size);
    cr_assert_lt(size, 3000);

    scratch_file("same.bin", "\xa9\x07\x85\x10\xe8\x4c\x02\x06", 8);
    retrace_gives(0, "record", "same.bin", "--option", "io=none", "--frames", "3", "--bus", "-o", "same.rtr");
    retrace_gives(0, "diff", "bus.rtr", "same.rtr", "--common");
    scratch_file("other.bin", "\xa9\x07\x85\x11\xe8\x4c\x02\x06", 8);
    retrace_gives(0, "record", "other.bin", "--option", "io=none", "--frames", "3", "--bus", "-o", "other.rtr");
    assert_contains(retrace_gives(1, "diff", "bus.rtr", "other.rtr", "--common").out, "first differs on cycle 3,");
}

/* ADC #1 with D set, over and over, on a CPU that has no decimal mode. A halt comes in the middle of the second. */
static void record_sums(const char *name, unsigned flags, unsigned count, unsigned slip_at)
{
    rtr_writer *writer;
    assert_ok(rtr_writer_create(scratch_path(name), 0, &writer, &test_error));
    rtr_bus *bus = rtr_writer_add_bus(writer, RTR_BUS_2A03 | flags);
    for (unsigned i = 0; i < count; i++) {
        rtr_bus_registers registers = {.pc = (uint16_t)(2 * i), .a = (uint8_t)(8 + i), .y = i == slip_at, .p = 0x28};
        rtr_bus_emit_fetch(bus, &registers, 0x69);
        for (int halted = 0; i == 1 && halted < 1500; halted++)
            rtr_bus_emit_dma(bus, 0x2004, 0, halted % 2);
        rtr_bus_emit_read(bus, (uint16_t)(2 * i + 1), 1);
    }
    assert_ok(rtr_writer_end_frame(writer, &test_error));
    assert_ok(rtr_writer_finish(writer, &test_error));
}

Test(outside_bus, a_listing_follows_a_2a03_through_dma)
{
    record_sums("sums.rtr", 0, 4, 9);
    assert_contains(retrace_gives(0, "disasm", "sums.rtr").out, "ADC #$01     A:0A X:00 Y:00 P:28 SP:00 CYC:1504");
}

Test(outside_bus, each_chunk_of_a_long_frame_has_the_registers)
{
    record_sums("sums.rtr", 0, 1100000, 1100000);
    assert_contains(retrace_gives(0, "disasm", "sums.rtr", "--cycle", "2097152", "--count", "1").out, " A:1A X:00");
    retrace_gives(0, "check", "sums.rtr");
}

Test(outside_bus, registers_that_were_not_kept_are_not_compared_with_a_log)
{
    scratch_text("right.log", "0000 A:08 Y:00\n0002 A:09 Y:00\n0004 A:0A Y:00\n");
    record_sums("sampled.rtr", 0, 3, 2);
    assert_contains(retrace_gives(2, "diff", "sampled.rtr", "right.log").out, "cpu.y            only in right.log");
    record_sums("all.rtr", RTR_BUS_ALL_REGISTERS, 3, 2);
    assert_contains(retrace_gives(1, "diff", "all.rtr", "right.log").out, "line 3: $01 against $00");
}

Test(outside_bus, cycles_after_the_last_frame_do_no_harm)
{
    rtr_writer *writer;
    assert_ok(rtr_writer_create(scratch_path("late.rtr"), 0, &writer, &test_error));
    rtr_bus *bus = rtr_writer_add_bus(writer, 0);
    for (uint16_t pc = 0; pc < 2; pc++) {
        rtr_bus_emit_fetch(bus, &(rtr_bus_registers){.pc = pc}, 0xea);
        rtr_bus_emit_read(bus, (uint16_t)(pc + 1), 0xea);
        if (!pc)
            assert_ok(rtr_writer_end_frame(writer, &test_error));
    }
    assert_ok(rtr_writer_finish(writer, &test_error));
    retrace_gives(0, "check", "late.rtr");
    assert_contains(retrace_gives(0, "disasm", "late.rtr").out, "0000  EA        NOP");
}

Test(outside_bus, misuse_is_an_error_of_the_writer)
{
    rtr_writer *writer;
    assert_ok(rtr_writer_create(scratch_path("twice.rtr"), 0, &writer, &test_error));
    cr_assert(rtr_writer_add_bus(writer, 0));
    rtr_bus_emit_read(rtr_writer_add_bus(writer, 0), 0, 0);
    assert_fails(rtr_writer_finish(writer, &test_error), "only one bus");
    assert_ok(rtr_writer_create(scratch_path("late.rtr"), 0, &writer, &test_error));
    assert_ok(rtr_writer_end_frame(writer, &test_error));
    rtr_bus_emit_fetch(rtr_writer_add_bus(writer, 0), &(rtr_bus_registers){0}, 0xea);
    assert_fails(rtr_writer_finish(writer, &test_error), "after the first frame");
}
