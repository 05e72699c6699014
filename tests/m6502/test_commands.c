#include "tests/m6502/rig.h"

#include <sys/stat.h>

/* Counts $10 up for ever, ten cycles a round. At 200 it also stores the given byte in $11. */
static void record_counter(const char *output, uint8_t byte)
{
    scratch_file("counter.bin", BYTES(0xe8, 0x86, 0x10, 0xe0, 200, 0xd0, 0xf9, 0xa9, byte, 0x85, 0x11, 0x4c, 0, 6));
    retrace_gives(0, "record", "counter.bin", "--option", "cycles=500", "--frames", "6", "--bus", "-o", output);
}

static json_int_t number_in(const json_t *object, const char *key)
{
    cr_assert(json_is_integer(json_object_get(object, key)), "no number '%s'", key);
    return json_integer_value(json_object_get(object, key));
}

Test(bus_commands, who_wrote)
{
    record_counter("a.rtr", 7);
    cr_assert_str_eq(retrace_gives(0, "who-wrote", "a.rtr", "0x11").out,
                     "$0011 was given $07 on cycle 2003, in frame 4, by\n"
                     "  0609  85 11     STA $11      A:07 X:C8 Y:00 P:21 SP:FF CYC:2001 FRAME:4\n");
    assert_contains(retrace_gives(0, "who-wrote", "a.rtr", "0x11", "--at", "3").out, "had not written");
    json_t *found =
        parse_json(retrace_gives(0, "who-wrote", "a.rtr", "16", "--cycle", "24", "--count", "9", "--json").out);
    json_t *writes = json_object_get(found, "writes");
    cr_assert_eq(json_array_size(writes), 3);
    cr_assert_eq(number_in(json_array_get(writes, 0), "cycle"), 24);
    cr_assert_eq(number_in(json_object_get(json_array_get(writes, 1), "instruction"), "x"), 2);
    assert_contains(retrace_gives(2, "who-wrote", "a.rtr", "0x10000").err, "not an address");
}

Test(bus_commands, disasm)
{
    record_counter("a.rtr", 7);
    cr_assert_str_eq(retrace_gives(0, "disasm", "a.rtr", "--cycle", "13", "--before", "1", "--count", "1").out,
                     "0600  E8        INX          A:00 X:01 Y:00 P:20 SP:FF CYC:10 FRAME:0\n"
                     "0601  86 10     STX $10      A:00 X:02 Y:00 P:20 SP:FF CYC:12 FRAME:0\n");
    json_t *frame = parse_json(retrace_gives(0, "disasm", "a.rtr", "--at", "1", "--json").out);
    cr_assert_eq(json_array_size(frame), 200);
    cr_assert_eq(number_in(json_array_get(frame, 0), "cycle"), 500);
    assert_contains(retrace_gives(2, "disasm", "a.rtr", "--cycle", "9999").err, "has no cycle 9999");
    retrace_gives(0, "record", "counter.bin", "--frames", "1", "-o", "plain.rtr");
    assert_contains(retrace_gives(2, "disasm", "plain.rtr").err, "record it with --bus");
}

Test(bus_commands, a_listing_is_a_log)
{
    record_counter("a.rtr", 7);
    scratch_text("a.log", retrace_gives(0, "disasm", "a.rtr", "--bus").out);
    cr_assert_str_eq(retrace_gives(0, "disasm", "a.log", "--cycle", "2002", "--count", "1").out,
                     "0609  85 11     STA $11      A:07 X:C8 Y:00 P:21 SP:FF CYC:2001 FRAME:4 LINE:2803\n");
}

Test(bus_commands, vcd)
{
    record_counter("a.rtr", 7);
    const char *out = retrace_gives(0, "export", "a.rtr", "--format", "vcd", "--at", "4").out;
    assert_contains(out, "$var wire 16 A addr [15:0] $end\n");
    assert_contains(out, "#2003\nb10001 A\nb111 B\n1C\n#2004\n");
    cr_assert_null(strstr(out, "#1999\n"));
}

Test(bus_commands, gtkwave_takes_the_vcd)
{
    need_program("vcd2fst");
    record_counter("a.rtr", 7);
    retrace_gives(0, "export", "a.rtr", "--format", "vcd", "-o", "a.vcd");
    cr_assert_eq(run_program("vcd2fst", "a.vcd", "a.fst").status, 0);
    assert_contains(run_program("fst2vcd", "a.fst").out, "b0000000000010001 ");
}

Test(bus_commands, klaus_dormann_succeeds_in_a_small_trace)
{
    retrace_gives(0, "record", corpora_path_or_skip("6502_65C02_functional_tests/bin_files/6502_functional_test.bin"),
                  "--option", "io=none", "--option", "entry=0x400", "--option", "stop-pc=0x3469", "--bus", "-o",
                  "k.rtr");
    struct stat status;
    cr_assert(stat(scratch_path("k.rtr"), &status) == 0 && status.st_size < 1000000);
    assert_contains(retrace_gives(0, "who-wrote", "k.rtr", "0x200").out, "was given $F0 on cycle 96241363");
}
