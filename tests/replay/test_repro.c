/* Cut, strip and salvage. */
#include "tests/replay/toy.h"
#include "trace/read/inspect.h"

TestSuite(repro, .init = record_toy);

static const char *kind_of(const char *trace)
{
    return json_string_value(json_object_get(parse_json(retrace_gives(0, "info", trace, "--json").out), "kind"));
}

Test(repro, a_cut_replays_by_itself_and_still_shows_the_bug)
{
    retrace_gives(0, "cut", "run.rtr", "--from", "1490", "--to", "1510", "-o", "cut.rtr");
    cr_assert_str_eq(kind_of("run.rtr"), "full");
    cr_assert_str_eq(kind_of("cut.rtr"), "cut");
    assert_prints("frames 1490 to 1510 replay as recorded\n", "replay", "cut.rtr");
    assert_contains(retrace_gives(1, "replay", "cut.rtr", "--core", BUGGY_TOY).out, "desync at frame 1500");
    assert_prints("1501\n", "get", "cut.rtr", "--at", "1500", "0:u32");
}

Test(repro, without_the_content_a_cut_begins_at_a_keyframe)
{
    cr_assert_eq(remove(scratch_path("game.toy")), 0);
    run_result result = retrace_gives(0, "cut", "run.rtr", "--from", "1490", "--to", "1510", "-o", "cut.rtr", "--json");
    cr_assert_eq(number_of(result, "first_frame"), 1024);
    prepare_toy();
    retrace_gives(0, "replay", "cut.rtr");
}

Test(repro, a_stripped_trace_has_no_memory_and_still_checks_every_frame)
{
    retrace_gives(0, "strip", "run.rtr", "-o", "bare.rtr");
    cr_assert_str_eq(kind_of("bare.rtr"), "stripped");
    size_t index;
    json_t *column;
    json_array_foreach(json_object_get(parse_json(retrace_gives(0, "info", "bare.rtr", "--json").out), "columns"),
                       index, column)
    {
        const char *name = json_string_value(json_object_get(column, "name"));
        cr_assert(strcmp(json_string_value(json_object_get(column, "kind")), "signal") == 0 ||
                      strcmp(name, "stop") == 0 || strstr(name, ".running"),
                  "%s", name);
    }
    cr_assert_str_empty(retrace_gives(0, "replay", "bare.rtr", "--at", "3000").err);
    const char *out = retrace_gives(1, "replay", "bare.rtr", "--core", BUGGY_TOY).out;
    assert_contains(out, "desync at frame 1500");
    assert_contains(out, "ram.check");
    retrace_gives(0, "replay", "bare.rtr", "-o", "whole.rtr");
    retrace_gives(0, "diff", "run.rtr", "whole.rtr");
}

Test(repro, what_needs_a_savestate_is_not_stripped)
{
    retrace_gives(0, "cut", "run.rtr", "--from", "2000", "-o", "cut.rtr");
    assert_contains(retrace_gives(2, "strip", "cut.rtr", "-o", "bare.rtr").err, "savestate");
}

Test(repro, one_flipped_bit_anywhere_is_named_and_mended)
{
    size_t size;
    char *bytes = (char *)file_contents(scratch_path("run.rtr"), &size);
    uint64_t seed = 1;
    for (int round = 0; round < 40; round++) {
        size_t place = round < 4 ? (size_t)round * 12 : random_below(&seed, size);
        char bit = (char)(1 << random_below(&seed, 8));
        bytes[place] ^= bit;
        scratch_file("bad.rtr", bytes, size);
        bytes[place] ^= bit;
        assert_contains(retrace_gives(2, "check", "bad.rtr").err, "bad.rtr");
        retrace_gives(0, "salvage", "bad.rtr", "-o", "mended.rtr", "--force");
        cr_assert_eq(run_program("cmp", "run.rtr", "mended.rtr").status, 0, "byte %zu", place);
    }
}

Test(repro, a_file_cut_short_keeps_its_beginning)
{
    size_t size;
    const char *bytes = file_contents(scratch_path("run.rtr"), &size);
    scratch_file("short.rtr", bytes, size - 20);
    assert_contains(retrace_gives(2, "info", "short.rtr").err, "cut short");
    cr_assert_geq(number_of(retrace_gives(0, "salvage", "short.rtr", "-o", "kept.rtr", "--json"), "last_frame"), 4095);
    retrace_gives(0, "check", "kept.rtr");
    retrace_gives(0, "replay", "kept.rtr");
}

Test(repro, a_lost_keyframe_costs_no_other)
{
    /* A 6502's savestates are large enough for pools. INC $10, JMP $0600. */
    scratch_file("count.6502", "\xe6\x10\x4c\x00\x06", 5);
    retrace_gives(0, "record", "count.6502", "--option", "cycles=99", "--frames", "4000", "-o", "count.rtr");
    retrace_gives(0, "cut", "count.rtr", "--from", "500", "--to", "3500", "-o", "cut.rtr");
    rtr_trace *trace;
    rtr_column column;
    size_t count;
    assert_ok(rtr_trace_open(scratch_path("cut.rtr"), &trace, &test_error));
    cr_assert(rtr_trace_find_column(trace, "keyframe", &column));
    const rtr_chunk *pools = rtr_trace_chunks(trace, column, RTR_GROUP_POOLS, &count);
    cr_assert(count && pools[count - 1].first == 3072);
    size_t size;
    char *bytes = (char *)file_contents(scratch_path("cut.rtr"), &size);
    bytes[pools[count - 1].offset] ^= 0x55;
    rtr_trace_close(trace);
    retrace_gives(0, "salvage", scratch_file("bad.rtr", bytes, size), "-o", "kept.rtr");
    retrace_gives(0, "check", "kept.rtr");
    assert_prints("frames 500 to 3500 replay as recorded\n", "replay", "kept.rtr");
}
