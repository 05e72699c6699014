/* The three outcomes of diff, on traces that lack one thing or another. */
#include "tests/support/support.h"

#include <retrace/diff.h>
#include <retrace/writer.h>
#include <stdlib.h>

enum { FRAMES = 100, RAM_SIZE = 0x40, MOST_ARGUMENTS = 32 };

typedef struct game {
    uint32_t ram_size; /* all of it when 0 */
    int extra_frames;
    int delay;
    bool has_score;
    bool has_output;
    bool goes_wrong; /* at 0x12, on frame 50 */
    const char *console;
} game;

static void write_game(const char *name, game run)
{
    uint8_t ram[RAM_SIZE] = {0};
    rtr_writer *writer;
    assert_ok(rtr_writer_create(scratch_path(name), RTR_WRITER_REPLACE, &writer, &test_error));
    if (run.console)
        rtr_writer_set_console(writer, run.console);
    rtr_writer_add_memory(writer, "ram", 0, ram, run.ram_size ? run.ram_size : sizeof ram);
    rtr_column pad = rtr_writer_add_signal(writer, "pad.0");
    if (run.has_score)
        rtr_writer_add_signal(writer, "score");
    if (run.has_output)
        rtr_writer_add_events(writer, "stdout");
    for (int frame = -run.delay; frame < FRAMES + run.extra_frames; frame++) {
        ram[0x10] = (uint8_t)RTR_MAX(frame, 0);
        ram[0x12] = run.goes_wrong && frame == 50;
        rtr_writer_set(writer, pad, frame > 20);
        assert_ok(rtr_writer_end_frame(writer, &test_error));
    }
    assert_ok(rtr_writer_finish(writer, &test_error));
}

static void write_plain_game(void)
{
    write_game("a.rtr", (game){0});
}

TestSuite(diff_verdicts, .init = write_plain_game);

static run_result run_diff(const char *arguments)
{
    const char *words[MOST_ARGUMENTS] = {build_path("retrace"), "diff"};
    size_t count = 2;
    char *rest = (char *)test_format("%s", arguments);
    for (char *word; (word = strtok_r(rest, " ", &rest));)
        words[count++] = word;
    return wait_program(start_program(words));
}

static void assert_same(const char *arguments)
{
    run_result result = run_diff(arguments);
    cr_assert_eq(result.status, 0, "diff %s\n%s%s", arguments, result.out, result.err);
}

/* The text and the JSON both name the gap and the flags, and those flags are enough. */
static void assert_cannot_tell(const char *arguments, const char *what, const char *flags)
{
    run_result result = run_diff(arguments);
    cr_assert_eq(result.status, 2, "diff %s\n%s", arguments, result.out);
    assert_contains(result.out, test_format("not compared\n  %s ", what));
    assert_contains(result.out, test_format("to leave that out: %s\n", flags));
    assert_contains(result.err, "cannot tell");
    result = run_diff(test_format("%s --json", arguments));
    json_t *report = parse_json(result.out);
    json_t *gap = json_array_get(json_object_get(report, "not_compared"), 0);
    cr_assert_eq(result.status, 2);
    cr_assert_str_eq(json_string_value(json_object_get(report, "verdict")), "cannot tell");
    cr_assert_str_eq(json_string_value(json_object_get(gap, "what")), what);
    assert_contains(flags, json_string_value(json_object_get(gap, "leave_out")));
    assert_same(test_format("%s %s", arguments, flags));
}

Test(diff_verdicts, columns_and_addresses_on_one_side)
{
    write_game("b.rtr", (game){.has_score = true, .has_output = true});
    assert_cannot_tell("a.rtr b.rtr", "score", "--ignore score --ignore stdout");
    assert_cannot_tell("b.rtr a.rtr --only score,ram", "score", "--ignore score");
    assert_same("a.rtr b.rtr --only ram");
    write_game("b.rtr", (game){.ram_size = 0x20});
    assert_cannot_tell("a.rtr b.rtr", "0x0020-0x003f", "--ignore 0x0020-0x003f");
    assert_cannot_tell("b.rtr a.rtr --ignore 0x20+8", "0x0028-0x003f", "--ignore 0x0028-0x003f");
    assert_same("a.rtr b.rtr --only 0-0x1f");
    assert_same("a.rtr b.rtr --common");
}

Test(diff_verdicts, a_difference_counts_whatever_else_is_missing)
{
    write_game("b.rtr", (game){.ram_size = 0x20, .goes_wrong = true});
    json_t *report = parse_json(retrace_gives(1, "diff", "a.rtr", "b.rtr", "--json").out);
    cr_assert_str_eq(json_string_value(json_object_get(report, "verdict")), "different");
    cr_assert_str_eq(json_string_value(json_array_get(json_object_get(report, "only_in_a"), 0)), "ram");
}

Test(diff_verdicts, a_selection_that_compares_less_than_it_says)
{
    assert_cannot_tell("a.rtr a.rtr --only 0x30+32", "0x0040-0x004f", "--ignore 0x0040-0x004f");
    assert_contains(retrace_gives(2, "diff", "a.rtr", "a.rtr", "--only", "0x900").err, "neither trace");
    assert_contains(retrace_gives(2, "diff", "a.rtr", "a.rtr", "--ignore", "0x900").err, "neither trace");
    assert_contains(retrace_gives(2, "diff", "a.rtr", "a.rtr", "--ignore", "*").out, "nothing was compared");
    retrace_gives(2, "diff", "a.rtr", "a.rtr", "--only", "0x10", "--ignore", "0x10");
}

Test(diff_verdicts, a_mirror_stands_for_its_bytes)
{
    write_game("a.rtr", (game){.console = "nes"});
    write_game("b.rtr", (game){.console = "nes", .goes_wrong = true});
    retrace_gives(1, "diff", "a.rtr", "b.rtr", "--only", "0x812");
    assert_same("a.rtr b.rtr --ignore 0x1012");
}

Test(diff_verdicts, a_shift_leaves_out_only_as_many_frames_as_it_is_long)
{
    write_game("b.rtr", (game){.delay = 5});
    assert_same("a.rtr b.rtr --shift 5");
    write_game("b.rtr", (game){.delay = 5, .extra_frames = -5});
    assert_same("a.rtr b.rtr --shift 5");
    write_game("b.rtr", (game){.delay = 5, .extra_frames = -6});
    assert_cannot_tell("a.rtr b.rtr --shift 5", "frames 94 to 99", "--to 93");
    assert_cannot_tell("b.rtr a.rtr --shift -5", "frames 94 to 99", "--to 98");
    assert_contains(retrace_gives(2, "diff", "a.rtr", "b.rtr", "--shift", "500", "--common").out,
                    "nothing was compared");
}

Test(diff_verdicts, damage_in_a_chunk_that_is_passed_over)
{
    size_t size;
    char *bytes = (char *)file_contents(scratch_path("a.rtr"), &size);
    for (size_t at = 0; at < size; at += 7) {
        bytes[at] ^= 0x10;
        scratch_file("b.rtr", bytes, size);
        bytes[at] ^= 0x10;
        cr_assert_eq(run_retrace("diff", "a.rtr", "b.rtr").status, run_retrace("check", "b.rtr").status ? 2 : 0,
                     "byte %zu", at);
    }
}

Test(diff_verdicts, the_library_gives_the_same_details)
{
    write_game("b.rtr", (game){.has_score = true, .goes_wrong = true});
    rtr_trace *a;
    rtr_trace *b;
    rtr_diff_report *report;
    uint64_t frame;
    bool differs;
    assert_ok(rtr_trace_open(scratch_path("a.rtr"), &a, &test_error));
    assert_ok(rtr_trace_open(scratch_path("b.rtr"), &b, &test_error));
    assert_ok(rtr_diff_open(a, b, NULL, &report, &test_error));
    cr_assert_eq(rtr_diff_verdict_of(report), RTR_DIFF_DIFFERENT);
    cr_assert(rtr_diff_first_frame(report, &frame) && frame == 50);
    const rtr_difference *found = rtr_diff_range_at(report, 0);
    cr_assert(found->address == 0x12 && found->size == 1 && found->a == 0 && found->b == 1);
    cr_assert(found->heals && found->last_frame == 50);
    cr_assert_str_eq(rtr_diff_column_at(report, 0)->column, "ram");
    cr_assert(!rtr_diff_range_at(report, 1) && !rtr_diff_column_at(report, 1));
    rtr_diff_close(report);

    assert_ok(rtr_diff_open(a, b, &(rtr_diff_options){.to = "49"}, &report, &test_error));
    cr_assert_eq(rtr_diff_verdict_of(report), RTR_DIFF_CANNOT_TELL);
    cr_assert_str_eq(rtr_diff_not_compared_at(report, 0)->what, "score");
    cr_assert_null(rtr_diff_not_compared_at(report, 1));
    rtr_diff_close(report);

    assert_ok(rtr_diff_open(a, b, &(rtr_diff_options){.ignore = "sc*,0x12"}, &report, &test_error));
    cr_assert_eq(rtr_diff_verdict_of(report), RTR_DIFF_SAME);
    rtr_diff_close(report);
    assert_fails(rtr_diff_open(a, b, &(rtr_diff_options){.only = "rom"}, &report, &test_error), "a column 'rom'");
    rtr_trace_close(b);

    write_game("c.rtr", (game){.has_score = true});
    assert_ok(rtr_trace_open(scratch_path("c.rtr"), &b, &test_error));
    assert_fails(rtr_trace_diff(a, b, &differs, &frame, &test_error), "not compared: score");
    cr_assert_eq(test_error.code, RTR_ERROR_UNRECORDED);
    rtr_trace_close(a);
    rtr_trace_close(b);
}

static void record_counter(const char *output, uint8_t address)
{
    /* INC address; JMP back */
    scratch_file("count.bin", (const uint8_t[]){0xe6, address, 0x4c, 0x00, 0x06}, 5);
    retrace_gives(0, "record", "count.bin", "--frames", "40", "-o", output);
}

Test(diff_verdicts, memory_is_held_against_a_stripped_traces_checks)
{
    record_counter("good.rtr", 0x10);
    retrace_gives(0, "strip", "good.rtr", "-o", "good.s.rtr");
    record_counter("bad.rtr", 0x11);
    retrace_gives(0, "strip", "bad.rtr", "-o", "bad.s.rtr");
    assert_same("good.rtr good.s.rtr");
    assert_same("good.s.rtr good.rtr --from 7 --only 0x10");
    assert_contains(retrace_gives(1, "diff", "good.rtr", "bad.s.rtr").out, "frame 0: the check values differ");
    retrace_gives(1, "diff", "bad.s.rtr", "good.rtr");
    retrace_gives(1, "diff", "bad.s.rtr", "good.s.rtr");
    assert_same("bad.s.rtr good.s.rtr --ignore ram");
    assert_cannot_tell("good.rtr bad.s.rtr --ignore 0x10+2", "ram", "--ignore ram");
}

Test(diff_verdicts, a_bus_against_none_and_a_cut_against_its_run)
{
    record_counter("plain.rtr", 0x10);
    retrace_gives(0, "record", "count.bin", "--frames", "40", "--bus", "-o", "bus.rtr");
    assert_contains(retrace_gives(2, "diff", "plain.rtr", "bus.rtr").out, "bus.addr         only in bus.rtr");
    assert_same("plain.rtr bus.rtr --ignore bus.*");
    retrace_gives(0, "cut", "plain.rtr", "--from", "10", "-o", "cut.rtr");
    assert_cannot_tell("plain.rtr cut.rtr", "frames 0 to 9", "--from 10");
    assert_contains(retrace_gives(2, "diff", "plain.rtr", "cut.rtr", "--to", "5").out, "nothing was compared");
    assert_cannot_tell("plain.rtr plain.rtr --only keyframe,ram", "keyframe", "--ignore keyframe");
}

Test(diff_verdicts, logs_with_other_fields_or_lines_left_over)
{
    scratch_text("a.log", "8000 A:00 X:01\n8001 A:01 X:01\n");
    scratch_text("b.log", "8000 A:00\n8001 A:01\n");
    assert_cannot_tell("a.log b.log", "cpu.x", "--ignore cpu.x");
    scratch_text("b.log", "7FFF A:00 X:01\n8000 A:00 X:01\n8001 A:01 X:01\n8002 A:01 X:01\n8003 A:01 X:01\n");
    assert_cannot_tell("a.log b.log --shift 1", "lines 4 to 5", "--common");
    scratch_text("b.log", "8000 A:00 X:01\n8001 A:01 X:01\n8002 A:0");
    assert_cannot_tell("a.log b.log", "half of line 3", "--common");
    assert_contains(retrace_gives(2, "diff", "a.log", "a.rtr").err, "has no bus cycles; record it with --bus");
}
