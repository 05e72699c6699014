/* The commands that read memory say so when they cannot tell. */
#include "tests/support/support.h"

#include <retrace/writer.h>

/* nes.rtr has all of an NES's work RAM, in which 0x10 counts frames. The scenario watches two bytes of a GBA. */
static void write_traces(void)
{
    uint8_t ram[0x800] = {0};
    rtr_writer *writer;
    assert_ok(rtr_writer_create(scratch_path("nes.rtr"), 0, &writer, &test_error));
    rtr_writer_set_console(writer, "nes");
    rtr_writer_add_memory(writer, "ram", 0, ram, sizeof ram);
    for (; ram[0x10] < 10; ram[0x10]++)
        assert_ok(rtr_writer_end_frame(writer, &test_error));
    assert_ok(rtr_writer_finish(writer, &test_error));
    scratch_text("recording.txt", "frame,0x0010:u8,0x0013:u8\n0,0x0010=1,0x0013=2\n5,0x0010=7\n9\n");
    scratch_text("meta.json", "{\"console\": \"GBA\"}");
}

TestSuite(unrecorded, .init = write_traces);

#define assert_prints(expected, ...) cr_assert_str_eq(retrace_gives(0, __VA_ARGS__).out, expected)
#define assert_cannot_tell(reason, ...) \
    do { \
        run_result refused = retrace_gives(2, __VA_ARGS__); \
        assert_contains(refused.err, reason); \
        cr_assert_eq(refused.out_size, 0); \
    } while (0)

Test(unrecorded, each_command_names_the_address_or_assumes_zero)
{
    assert_cannot_tell("0x6000", "get", "nes.rtr", "0x10", "0x6000");
    assert_cannot_tell("0x2000", "changes", "nes.rtr", "0x1fff:u16");
    assert_cannot_tell("0x2000", "dump", "nes.rtr", "--range", "0x1ff0+32");
    assert_cannot_tell("0x6000", "search", "nes.rtr", "--range", "0x6000+2", "--equals", "0=0");
    assert_cannot_tell("0x6000", "export", "nes.rtr", "--format", "csv", "0x10", "0x6000");
    assert_cannot_tell("no memory there", "get", "nes.rtr", "0x10000");
    assert_prints("9\n0\n", "get", "nes.rtr", "0x10", "0x6000", "--assume-zero");
    assert_prints("0\t0\n", "changes", "nes.rtr", "0x6000", "--assume-zero");
    cr_assert_eq(retrace_gives(0, "dump", "nes.rtr", "--range", "0x1ff0+32", "--assume-zero").out_size, 32);
    assert_prints("0x6000\t0\n0x6001\t0\n", "search", "nes.rtr", "--range", "0x6000+2", "--equals", "0=0",
                  "--assume-zero");
    assert_prints("frame,0x6000,marker\n0,0,\n", "export", "nes.rtr", "--format", "csv", "0x6000", "--assume-zero");
}

Test(unrecorded, a_stripped_trace_tells_nothing_of_memory)
{
    const char *stripped = source_path("tests/golden/1/stripped.rtr");
    assert_cannot_tell("stripped", "get", stripped, "1");
    assert_cannot_tell("stripped", "changes", stripped, "1");
    assert_cannot_tell("stripped", "search", stripped, "--rose", "0..5");
    assert_cannot_tell("stripped", "dump", stripped, "--range", "0+16");
}

Test(unrecorded, mirrors_and_bus_addresses_work_in_each_command)
{
    assert_prints("9\n", "get", "nes.rtr", "0x1810");
    assert_prints("8\t8\n9\t9\n", "changes", "nes.rtr", "0x810", "--from", "8");
    assert_prints("\11", "dump", "nes.rtr", "--range", "0x1010");
    assert_prints("0x0010\t0\t9\n", "search", "nes.rtr", "--rose", "0..9");
    assert_prints("0x0010\t0\t9\n", "search", "nes.rtr", "--rose", "0..9", "--range", "0x800+0x800");
    assert_prints("7\n2\n", "get", "recording.txt", "0x03000010", "0x03000013");
}

Test(unrecorded, search_finds_nothing_only_where_it_could_look)
{
    assert_prints("", "search", "nes.rtr", "--fell", "0..9");
    assert_prints("0x0010\t1\t7\n", "search", "recording.txt", "--rose", "0..9");
    assert_cannot_tell("no recorded address matches", "search", "recording.txt", "--fell", "0..9");
    assert_prints("", "search", "recording.txt", "--fell", "0..9", "--range", "memory");
    assert_prints("", "search", "recording.txt", "--fell", "0..9", "--assume-zero");
    assert_cannot_tell("no memory there", "search", "nes.rtr", "--fell", "0..9", "--range", "0x20000+16");
    assert_cannot_tell("can be 300", "search", "nes.rtr", "--equals", "5=300");
}

Test(unrecorded, a_column_with_gaps_is_dumped_with_status_2)
{
    run_result dump = retrace_gives(2, "dump", "recording.txt", "--range", "memory");
    cr_assert(dump.out_size == 4 && memcmp(dump.out, "\7\0\0\2", 4) == 0);
    assert_contains(dump.err, "0x0011 was never recorded");
}

Test(unrecorded, info_shows_the_map_and_what_is_missing)
{
    const char *console;
    int recorded;
    int unknown;
    int mask;
    json_t *info = parse_json(retrace_gives(0, "info", "recording.txt", "--json").out);
    cr_assert_eq(json_unpack(info, "{s:{s:s, s:[{s:i, s:i}], s:{s:i}}}", "map", "console", &console, "areas",
                             "recorded", &recorded, "unknown", &unknown, "buttons", "A", &mask),
                 0);
    cr_assert_str_eq(console, "gba");
    cr_assert(recorded == 2 && unknown == 0x8000 - 2 && mask == 0x2000);
    assert_contains(retrace_gives(0, "info", "nes.rtr").out, "cart_ram         NOT RECORDED");
}
