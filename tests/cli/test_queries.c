/* The commands that read and edit a trace, on one that a toy game emits through the public writer. */
#include "tests/support/support.h"

#include <retrace/writer.h>

enum { TIMER = 0x10, LIVES = 0x12, FLICKER = 0x13, SPEED = 0x14, FRAMES = 300 };

/* The timer counts frames, a life is lost every 100, and the flicker is set on frame 50 alone. */
static void write_game(const char *name, int bonus_frame)
{
    uint8_t ram[0x20] = {[SPEED + 2] = 0xc0, [SPEED + 3] = 0x3f};
    rtr_writer *writer;
    assert_ok(rtr_writer_create(scratch_path(name), 0, &writer, &test_error));
    rtr_writer_add_memory(writer, "ram", 0, ram, sizeof ram);
    rtr_column pad = rtr_writer_add_signal(writer, "pad.0");
    rtr_column out = rtr_writer_add_events(writer, "stdout");
    for (int frame = 0; frame < FRAMES; frame++) {
        ram[TIMER] = (uint8_t)frame;
        ram[TIMER + 1] = (uint8_t)(frame >> 8);
        ram[LIVES] = (uint8_t)(3 - frame / 100 + (frame >= bonus_frame && frame < bonus_frame + 5));
        ram[FLICKER] = frame == 50;
        rtr_writer_set(writer, pad, frame >= 20 && frame < 26 ? 8 : 0);
        if (frame == 100) {
            rtr_writer_mark(writer, "hit");
            rtr_writer_emit(writer, out, "=ouch, \"ow\"\n", 12);
        }
        cr_assert(rtr_writer_end_frame(writer, &test_error));
    }
    assert_ok(rtr_writer_finish(writer, &test_error));
}

static void write_plain_game(void)
{
    write_game("a.rtr", FRAMES);
}

TestSuite(queries, .init = write_plain_game);

#define assert_prints(expected, ...) cr_assert_str_eq(retrace_gives(0, __VA_ARGS__).out, expected)

static json_int_t number_in(const json_t *object, const char *key)
{
    cr_assert(json_is_integer(json_object_get(object, key)), "%s", key);
    return json_integer_value(json_object_get(object, key));
}

Test(queries, info_gives_frames_markers_and_columns)
{
    json_t *info = parse_json(retrace_gives(0, "info", "a.rtr", "--json").out);
    cr_assert_eq(number_in(info, "first_frame"), 0);
    cr_assert_eq(number_in(info, "last_frame"), FRAMES - 1);
    cr_assert_eq(number_in(json_object_get(info, "markers"), "hit"), 100);
    json_t *ram = json_array_get(json_object_get(info, "columns"), 0);
    cr_assert_str_eq(json_string_value(json_object_get(ram, "name")), "ram");
    cr_assert_str_eq(json_string_value(json_object_get(ram, "kind")), "memory");
    cr_assert_gt(number_in(ram, "bytes"), 0);
}

Test(queries, get_reads_every_size)
{
    assert_prints("258\n513\n2\n1\n1.5\n-64\n0\n", "get", "a.rtr", "--at", "258", "0x10:u16", "0x10:u16be", "16",
                  "0x10:bit1", "0x14:f32", "$16:s8", "pad.0");
    assert_prints("8\n", "get", "a.rtr", "--at", "25", "pad.0");
    assert_prints("2\n", "get", "a.rtr", "--at", "hit", "0x12");
    assert_contains(retrace_gives(2, "get", "a.rtr", "0x999").err, "0x0999 was never recorded");
}

Test(queries, a_consoles_own_addresses_name_the_same_bytes)
{
    static uint8_t iwram[32 << 10] = {[0x10] = 7};
    static uint8_t ewram[256 << 10] = {[0x10] = 8, 9};
    rtr_writer *writer;
    assert_ok(rtr_writer_create(scratch_path("gba.rtr"), 0, &writer, &test_error));
    rtr_writer_set_console(writer, "gba");
    rtr_writer_add_memory(writer, "iwram", 0, iwram, sizeof iwram);
    rtr_writer_add_memory(writer, "ewram", 0x8000, ewram, sizeof ewram);
    assert_ok(rtr_writer_end_frame(writer, &test_error) && rtr_writer_finish(writer, &test_error));
    assert_prints("7\n8\n8\n", "get", "gba.rtr", "0x03000010", "0x02000010", "0x8010");
    assert_prints("\10\11", "dump", "gba.rtr", "--at", "0", "--range", "0x02000010-0x02000011");
    assert_contains(retrace_gives(2, "get", "gba.rtr", "0x03008000").err, "never recorded");
    assert_contains(retrace_gives(2, "get", "a.rtr", "0x08000010").err, "never recorded");
}

Test(queries, dump_gives_raw_bytes)
{
    run_result dump = retrace_gives(0, "dump", "a.rtr", "--at", "258", "--range", "0x10+3");
    cr_assert(dump.out_size == 3 && memcmp(dump.out, "\2\1\1", 3) == 0);
}

Test(queries, a_parent_that_ignores_its_children_still_gets_the_status)
{
    cr_assert_eq(
        run_program("bash", "-c", "trap '' CHLD; exec \"$0\" export none.rtr --format csv", build_path("retrace"))
            .status,
        2);
}

Test(queries, bad_usage_gives_2_and_the_cause)
{
    assert_contains(retrace_gives(2, "export", "a.rtr", "--format", "script", "--to", "5").err,
                    "takes no --from or --to");
    assert_contains(retrace_gives(2, "mark", "a.rtr", "90", "--at", "5").err, "frame number");
    retrace_gives(2, "diff", "a.rtr", "a.rtr", "--only", "0x9000+4");
    assert_contains(retrace_gives(2, "get", "a.rtr", "--at", "300", "0").err, "its frames are 0 to 299");
    assert_contains(retrace_gives(2, "get", "a.rtr", "--at", "miss", "0").err, "its markers are: hit");
    assert_contains(retrace_gives(2, "get", "a.rtr", "0:u12").err, "'u12' is not a size");
    assert_contains(retrace_gives(2, "info", "absent.rtr").err, "absent.rtr");
    assert_contains(retrace_gives(2, "search", "a.rtr", "--rose", "5").err, "'5' is not A..B");
    assert_contains(retrace_gives(2, "diff", "a.rtr", "a.rtr", "--only", "rom").err, "a column 'rom'");
    assert_contains(retrace_gives(2, "export", "a.rtr", "--format", "xml").err, "csv");
    assert_contains(retrace_gives(2, "frobnicate").err, "no command 'frobnicate'");
}

Test(queries, changes_gives_a_history)
{
    assert_prints("0\t3\n100\t2\n200\t1\n", "changes", "a.rtr", "0x12");
    assert_prints("150\t2\n", "changes", "a.rtr", "0x12", "--from", "150", "--to", "199");
    assert_prints("0\t0\n128\t1\n256\t0\n", "changes", "a.rtr", "0x10:bit7");
    json_t *pad = parse_json(retrace_gives(0, "changes", "a.rtr", "pad.0", "--json").out);
    cr_assert_eq(json_array_size(pad), 3);
    cr_assert_eq(number_in(json_array_get(pad, 1), "frame"), 20);
    cr_assert_eq(number_in(json_array_get(pad, 1), "value"), 8);
    assert_contains(retrace_gives(0, "changes", "a.rtr", "stdout").out, "ouch");
}

Test(queries, search_narrows_by_behaviour)
{
    assert_prints("0x0012\t3\t2\n", "search", "a.rtr", "--fell", "99..hit");
    assert_prints("0x0010\t250\t260\n", "search", "a.rtr", "--size", "u16", "--rose", "250..260=10");
    assert_prints("0x0012\t3\t3\t1\n", "search", "a.rtr", "--stayed", "0..99", "--equals", "200=1");
    assert_prints("0x0012\t3\t3\n0x0013\t0\t0\n", "search", "a.rtr", "--stayed", "40..60", "--range", "0x12+2");
    assert_prints("0x0012\t3\t3\n", "search", "a.rtr", "--still", "40..60", "--range", "0x12+2");
    cr_assert_eq(
        number_in(parse_json(retrace_gives(0, "search", "a.rtr", "--changed", "0..50", "--json").out), "count"), 2);
}

static void assert_markers_can_be_edited(const char *trace)
{
    retrace_gives(0, "mark", trace, "début", "--at", "7");
    retrace_gives(0, "mark", trace, "end");
    retrace_gives(0, "mark", trace, "hit", "--rename", "first hit");
    assert_contains(retrace_gives(2, "mark", trace, "end", "--rename", "début").err, "already");
    assert_prints("7\tdébut\n100\tfirst hit\n299\tend\n", "mark", trace);
    retrace_gives(0, "mark", trace, "end", "--remove");
    assert_contains(retrace_gives(2, "mark", trace, "end", "--remove").err, "no marker 'end'");
    retrace_gives(0, "check", trace);
}

Test(queries, markers_are_edited_in_files_and_in_the_store)
{
    retrace_gives(0, "import", "a.rtr", "-o", "kept");
    assert_markers_can_be_edited("a.rtr");
    assert_markers_can_be_edited("kept");
}

Test(queries, a_trace_goes_through_the_store_unchanged)
{
    retrace_gives(0, "import", "a.rtr", "-o", "kept");
    assert_contains(retrace_gives(2, "import", "a.rtr", "-o", "kept").err, "--force");
    assert_contains(retrace_gives(0, "list").out, "kept");
    retrace_gives(0, "export", "kept", "--format", "rtr", "-o", "b.rtr");
    cr_assert_eq(run_program("cmp", "a.rtr", "b.rtr").status, 0);
    retrace_gives(0, "remove", "kept");
    assert_contains(retrace_gives(2, "info", "kept").err, "no such trace");
}

Test(queries, csv_keeps_labels_and_text_as_text)
{
    retrace_gives(0, "mark", "a.rtr", "@SUM(1)", "--at", "150");
    assert_prints("frame,0x12,pad.0,marker\n0,3,0,\n20,3,8,\n26,3,0,\n100,2,0,hit\n150,2,0,\"'@SUM(1)\"\n200,1,0,\n",
                  "export", "a.rtr", "--format", "csv", "0x12", "pad.0");
    assert_prints("frame,column,address,value,text\n99,ram,16,99,\n99,ram,18,3,\n99,ram,22,192,\n99,ram,23,63,\n"
                  "99,pad.0,,0,\n100,ram,16,100,\n100,ram,18,2,\n100,stdout,,12,\"'=ouch, \"\"ow\"\"\n\"\n"
                  "100,marker,,,hit\n",
                  "export", "a.rtr", "--format", "csv", "--from", "99", "--to", "100");
}

Test(queries, diff_names_the_frame_the_address_and_the_healing)
{
    write_game("b.rtr", 120);
    cr_assert(json_is_null(
        json_object_get(parse_json(retrace_gives(0, "diff", "a.rtr", "a.rtr", "--json").out), "first_frame")));
    const char *text = retrace_gives(1, "diff", "a.rtr", "b.rtr").out;
    assert_contains(text, "first divergence at frame 120 (20 after marker 'hit')");
    assert_contains(text, "0x0012 is 2 against 3; 1 byte in all; heals at frame 125");
    cr_assert_eq(number_in(parse_json(retrace_gives(1, "diff", "a.rtr", "b.rtr", "--json").out), "first_frame"), 120);
    retrace_gives(0, "diff", "a.rtr", "b.rtr", "--ignore", "pad.*,0x12");
    retrace_gives(0, "diff", "a.rtr", "b.rtr", "--to", "119");
    retrace_gives(1, "diff", "a.rtr", "a.rtr", "--shift", "-1");
}
