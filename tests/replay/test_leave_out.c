/* Traces that have check values in place of some memory. The toy's position is at 8, and its noise from 11 on. */
#include "replay/replay.h"
#include "replay/waypoints.h"
#include "tests/replay/toy.h"
#include "trace/read/inspect.h"
#include "trace/write/emit.h"

#define NOISE "11-63"

static void record_without(const char *ranges, const char *core, const char *trace)
{
    retrace_gives(0, "record", "game.toy", "--core", core, "--script", "walk.pad", "--frames",
                  test_format("%d", TOY_FRAMES), "--leave-out", ranges, "-o", trace);
}

static void record_both(void)
{
    record_toy();
    record_without(NOISE, "toy", "part.rtr");
}

TestSuite(leave_out, .init = record_both);

static void assert_no_keyframe(const char *name)
{
    rtr_trace *trace;
    uint64_t frame;
    assert_ok(rtr_trace_open(scratch_path(name), &trace, &test_error));
    assert_ok(rtr_trace_find_event(trace, "keyframe", UINT64_MAX, &frame, &test_error));
    cr_assert_eq(frame, UINT64_MAX, "%s has a keyframe", name);
    rtr_trace_close(trace);
}

static void assert_replays_into_the_whole(const char *trace)
{
    retrace_gives(0, "replay", trace, "-o", "whole.rtr", "--force");
    size_t sizes[2];
    const char *recorded = file_contents(scratch_path("run.rtr"), &sizes[0]);
    const char *replayed = file_contents(scratch_path("whole.rtr"), &sizes[1]);
    cr_assert(sizes[0] == sizes[1] && memcmp(recorded, replayed, sizes[0]) == 0);
}

Test(leave_out, what_is_left_out_cannot_be_told_until_a_replay_makes_it_whole)
{
    retrace_gives(0, "strip", "run.rtr", "--keep", "0+4,4-7", "--keep", "8", "-o", "kept.rtr");
    static const char *const traces[] = {"part.rtr", "kept.rtr"};
    for (size_t i = 0; i < RTR_COUNT(traces); i++) {
        assert_prints("20\n", "get", traces[i], "8");
        assert_contains(retrace_gives(2, "get", traces[i], "8:u32").err, i ? "stripped" : "left out");
        retrace_gives(2, "search", traces[i], "--equals", "200=77");
        retrace_gives(2, "search", traces[i], "--equals", "200=77", "--range", "ram");
        assert_contains(retrace_gives(0, "cheevos", "0xH20=0_0xH8=4", traces[i]).out, "unknown");
        const char *test = scratch_text("a.rtest", "test noise\nmemory 0x20 = 0 at 0\n");
        assert_contains(retrace_gives(2, "test", test, "--trace", traces[i]).out, "cannot tell: 1");
        assert_no_keyframe(traces[i]);
        assert_prints("frames 4000 to 4999 replay as recorded\n", "replay", traces[i], "--at", "4000");
        assert_replays_into_the_whole(traces[i]);
    }
}

Test(leave_out, diff_and_replay_see_a_difference_in_what_is_left_out)
{
    record_without("8", BUGGY_TOY, "buggy.rtr");
    record_without("8", "toy", "sound.rtr");
    retrace_gives(0, "strip", "run.rtr", "-o", "bare.rtr");
    static const char *const others[] = {"run.rtr", "part.rtr", "sound.rtr", "bare.rtr"};
    for (size_t i = 0; i < RTR_COUNT(others); i++) {
        run_result diff = retrace_gives(1, "diff", "buggy.rtr", others[i], "--only", "ram", "--json");
        cr_assert_eq(number_of(diff, "first_frame"), TOY_BUG);
        retrace_gives(0, "diff", others[i], "sound.rtr", "--only", "ram");
    }
    retrace_gives(0, "diff", "run.rtr", "part.rtr");
    assert_contains(retrace_gives(1, "replay", "sound.rtr", "--core", BUGGY_TOY, "--only", "ram").out, "frame 1500");
}

Test(leave_out, a_check_value_gives_no_verdict_on_chosen_addresses)
{
    record_without("8-9", BUGGY_TOY, "buggy.rtr");
    retrace_gives(0, "diff", "run.rtr", "buggy.rtr", "--only", "0-7");
    retrace_gives(0, "diff", "run.rtr", "buggy.rtr", "--only", "ram", "--ignore", "8-9");
    retrace_gives(2, "diff", "run.rtr", "buggy.rtr", "--only", "9");
    retrace_gives(2, "diff", "run.rtr", "buggy.rtr", "--only", "ram", "--ignore", "8");
    retrace_gives(2, "diff", "part.rtr", "buggy.rtr", "--only", "ram", "--ignore", "8");
    run_result replay = retrace_gives(2, "replay", "part.rtr", "--core", BUGGY_TOY, "--only", "ram", "--ignore", "8");
    assert_contains(replay.err, "perhaps only by the ignored addresses");
}

Test(leave_out, a_cut_has_the_earlier_inputs_in_place_of_a_savestate)
{
    retrace_gives(0, "strip", "part.rtr", "--keep", "8", "-o", "kept.rtr");
    static const char *const traces[] = {"part.rtr", "kept.rtr"};
    for (size_t i = 0; i < RTR_COUNT(traces); i++) {
        retrace_gives(0, "cut", traces[i], "--from", "105", "--to", "1600", "-o", "long.rtr", "--force");
        retrace_gives(0, "cut", "long.rtr", "--from", "1490", "-o", "cut.rtr", "--force");
        assert_no_keyframe("cut.rtr");
        retrace_gives(2, "get", "cut.rtr", "0x20");
        assert_prints("frames 1490 to 1600 replay as recorded\n", "replay", "cut.rtr", "-o", "whole.rtr", "--force");
        retrace_gives(0, "diff", "whole.rtr", "run.rtr", "--from", "1490", "--to", "1600", "--only", "ram");
        assert_contains(retrace_gives(1, "replay", "cut.rtr", "--core", BUGGY_TOY).out, "desync at frame 1500");
    }
}

Test(leave_out, a_span_is_stripped_in_either_order)
{
    retrace_gives(0, "strip", "run.rtr", "--keep", "8", "--from", "1490", "--to", "1600", "-o", "a.rtr");
    retrace_gives(0, "cut", "part.rtr", "--from", "1490", "--to", "1600", "-o", "cut.rtr");
    retrace_gives(0, "strip", "cut.rtr", "--keep", "8", "-o", "b.rtr");
    retrace_gives(0, "strip", "run.rtr", "-o", "bare.rtr");
    retrace_gives(0, "cut", "bare.rtr", "--from", "1490", "--to", "1600", "-o", "c.rtr");
    static const char *const traces[] = {"a.rtr", "b.rtr", "c.rtr"};
    for (size_t i = 0; i < RTR_COUNT(traces); i++) {
        assert_no_keyframe(traces[i]);
        retrace_gives(2, "get", traces[i], "0");
        assert_prints("frames 1490 to 1600 replay as recorded\n", "replay", traces[i]);
        assert_contains(retrace_gives(1, "replay", traces[i], "--core", BUGGY_TOY).out, "desync at frame 1500");
    }
}

Test(leave_out, a_savestate_among_the_earlier_inputs_is_not_stripped)
{
    retrace_gives(0, "record", "game.toy", "--from", "run.rtr", "--at", "200", "--frames", "50", "--leave-out", "0-3",
                  "-o", "branch.rtr");
    retrace_gives(0, "cut", "branch.rtr", "--from", "220", "-o", "cut.rtr");
    assert_contains(retrace_gives(2, "strip", "cut.rtr", "-o", "x.rtr").err, "cut.rtr: it cannot be stripped");
}

Test(leave_out, a_cut_runs_on_another_build_of_the_game)
{
    retrace_gives(0, "cut", "part.rtr", "--from", "200", "--to", "210", "-o", "cut.rtr");
    scratch_text("same.toy", "\2 rebuilt");
    scratch_text("faster.toy", "\3");
    retrace_gives(0, "replay", "cut.rtr", "--content", "same.toy", "--other-content");
    run_result faster = retrace_gives(1, "replay", "cut.rtr", "--content", "faster.toy", "--other-content");
    assert_contains(faster.out, "ram 0x0008: expected 20, actual 30");
}

Test(leave_out, running_hashes_cover_every_frame_of_a_cut)
{
    static const struct {
        const char *from, *to, *key, *span;
    } cases[] = {{"250", "260", "running.ram.check.first", "250-256:"},
                 {"250", "260", "running.ram.check.last", "257-260:"},
                 {"256", "256", "running.ram.check.first", "256-256:"},
                 {"257", "300", "running.ram.check.first", "257-300:"}};
    for (size_t i = 0; i < RTR_COUNT(cases); i++) {
        retrace_gives(0, "cut", "part.rtr", "--from", cases[i].from, "--to", cases[i].to, "-o", "cut.rtr", "--force");
        retrace_gives(0, "replay", "cut.rtr");
        rtr_trace *cut;
        assert_ok(rtr_trace_open(scratch_path("cut.rtr"), &cut, &test_error));
        assert_contains(rtr_trace_property(cut, cases[i].key), cases[i].span);
        const char *wrong = test_format("%s1", cases[i].span);
        assert_ok(rtr_header_set_property(rtr_trace_edit_header(cut), cases[i].key, wrong, &test_error));
        const char *name = test_format("wrong%zu.rtr", i);
        assert_ok(rtr_trace_save(cut, scratch_path(name), RTR_REPLACE_NOTHING, &test_error));
        rtr_trace_close(cut);
        assert_contains(retrace_gives(1, "replay", name).out, "ram.check (running hash)");
    }
}

static bool count_frame(void *frames, uint64_t done, uint64_t total)
{
    (void)total;
    *(uint64_t *)frames = done;
    return true;
}

Test(leave_out, waypoints_spare_a_seek_the_run_from_the_start)
{
    uint64_t frames = 0;
    rtr_replay_desc desc = {.machine = {.content = scratch_path("game.toy"), .core = TOY},
                            .keeps_waypoints = true,
                            .progress = {count_frame, &frames}};
    rtr_trace *trace;
    rtr_replay *replay;
    assert_ok(rtr_trace_open(scratch_path("part.rtr"), &trace, &test_error));
    assert_ok(rtr_replay_open(trace, &desc, &replay, &test_error));
    assert_ok(rtr_replay_seek(replay, 4999, NULL, &test_error));
    assert_ok(rtr_replay_seek(replay, 2048 + 10, NULL, &test_error));
    assert_ok(rtr_replay_seek(replay, 4096 + 5, NULL, &test_error));
    cr_assert_null(rtr_replay_desync(replay));
    cr_assert_eq(frames, TOY_FRAMES + 10 + 5);
    assert_ok(rtr_replay_close(replay, &test_error));
    rtr_trace_close(trace);
}

Test(waypoints, they_thin_out_to_stay_within_their_limit)
{
    rtr_waypoints waypoints = {.interval = 1, .limit = 1000};
    rtr_buffer state = {0};
    for (uint64_t frame = 0; frame < 1000; frame++) {
        state.size = 0;
        rtr_buffer_put_le(&state, frame, sizeof frame);
        if (rtr_waypoints_want(&waypoints, frame))
            rtr_waypoints_keep(&waypoints, frame, &state);
        cr_assert_leq(waypoints.packed_size, waypoints.limit);
    }
    const rtr_waypoint *found = rtr_waypoints_before(&waypoints, 520);
    cr_assert_eq(found->frame, 512);
    assert_ok(rtr_waypoint_unpack(found, &state, &test_error));
    cr_assert_eq(rtr_load_le(state.data, sizeof(uint64_t)), 512);
    rtr_buffer_free(&state);
    rtr_waypoints_free(&waypoints);
}

Test(leave_out, an_answer_that_rests_on_some_memory_says_so)
{
    run_result search = retrace_gives(0, "search", "part.rtr", "--equals", "200=20", "--json");
    assert_contains(search.err, "more addresses may match");
    cr_assert(json_is_true(json_object_get(parse_json(search.out), "partial")));
    cr_assert_str_empty(retrace_gives(0, "search", "part.rtr", "--equals", "200=20", "--range", "0-10").err);
    assert_contains(retrace_gives(0, "strip", "part.rtr", "--keep", "0xH8=1_0xH20=1", "-o", "x.rtr").err, "0x0020");
    assert_contains(retrace_gives(2, "replay", "part.rtr", "--only", "0x20").err, "left out");
    retrace_gives(0, "strip", "run.rtr", "-o", "bare.rtr");
    assert_contains(retrace_gives(2, "dump", "bare.rtr", "--range", "ram").err, "only check values of 'ram'");
}

Test(leave_out, a_value_as_get_takes_it_is_a_range)
{
    assert_contains(retrace_gives(0, "strip", "run.rtr", "--keep", "0:u32,0xH8,0x 10", "-o", "x.rtr").out, "7 bytes");
    retrace_gives(2, "strip", "run.rtr", "--keep", "I:0xH8_0xH0", "-o", "y.rtr");
}

Test(leave_out, a_branch_leaves_memory_out_too)
{
    run_result branch = retrace_gives(0, "record", "game.toy", "--from", "part.rtr", "--at", "200", "--frames", "50",
                                      "--leave-out", "0-3", "-o", "branch.rtr");
    assert_contains(branch.err, "savestate");
    retrace_gives(2, "get", "branch.rtr", "0");
    retrace_gives(0, "replay", "branch.rtr");
    retrace_gives(0, "diff", "branch.rtr", "run.rtr", "--from", "200", "--to", "250", "--only", "ram");
}

Test(leave_out, a_range_without_memory_is_refused_and_nothing_is_written)
{
    run_result run =
        retrace_gives(2, "record", "game.toy", "--core", "toy", "--frames", "1", "--leave-out", "64+9", "-o", "x.rtr");
    assert_contains(run.err, "no memory is recorded at 64+9");
    assert_contains(retrace_gives(2, "strip", "part.rtr", "--keep", "8,11-63", "-o", "x.rtr").err, NOISE);
    assert_contains(retrace_gives(2, "strip", "run.rtr", "--keep", "0xH9000=1", "-o", "x.rtr").err, "reads none");
    retrace_gives(2, "info", "x.rtr");
}

/* An NES with RAM where its map has a mirror. A pointer at 0x10 moves on each frame, and 0x400 on is noise. */
static void write_pointers(void)
{
    static uint8_t ram[0x1000];
    rtr_writer *writer;
    assert_ok(rtr_writer_create(scratch_path("pointers.rtr"), 0, &writer, &test_error));
    rtr_writer_set_console(writer, "nes");
    rtr_writer_add_memory(writer, "ram", 0, ram, sizeof ram);
    uint64_t seed = 1;
    for (uint8_t frame = 0; frame < 100; frame++) {
        ram[0x10] = frame % 3 * 16;
        ram[0x100 + ram[0x10]] = frame;
        for (size_t i = 0x400; i < 0x480; i++)
            ram[i] = (uint8_t)random_next(&seed);
        assert_ok(rtr_writer_end_frame(writer, &test_error));
    }
    assert_ok(rtr_writer_finish(writer, &test_error));
}

TestSuite(keep, .init = write_pointers);

Test(keep, a_set_keeps_all_that_it_reads_and_no_more)
{
    scratch_text("1-User.txt", "1.0\nGame\n"
                               "1:\"I:0xH10_0xH100=1\":Early:::::me:1:::::0\n"
                               "L2:\"0xH20=1\":\"0=1\":\"1=1\":\"M:0x 30\":VALUE:Board::0\n");
    scratch_text("1-Rich.txt", "Display:\n?0xH40=1?@Number(0xH1041)\nIdle\n");
    cr_assert_eq(
        number_of(retrace_gives(0, "strip", "pointers.rtr", "--keep", "1-User.txt", "-o", "kept.rtr", "--json"),
                  "kept_bytes"),
        9);
    assert_prints("99\n97\n98\n0\n0\n0\n0\n", "get", "kept.rtr", "0x100", "0x110", "0x120", "0x20", "0x30:u16", "0x40",
                  "0x41");
    cr_assert_str_empty(retrace_gives(0, "cheevos", "1-User.txt", "kept.rtr").err);
    retrace_gives(2, "get", "kept.rtr", "0x101");
    retrace_gives(2, "dump", "kept.rtr", "--range", "ram");
    retrace_gives(2, "get", "kept.rtr", "0x810");
}

Test(keep, info_gives_the_costliest_range_as_the_flags_take_it)
{
    json_t *info = parse_json(retrace_gives(0, "info", "pointers.rtr", "--json").out);
    const json_t *costliest = json_array_get(json_object_get(info, "costliest"), 0);
    const char *range = json_string_value(json_object_get(costliest, "range"));
    cr_assert_str_eq(range, "0x0400-0x047f");
    cr_assert_geq(json_integer_value(json_object_get(costliest, "bytes")), 100 * 0x80);
    assert_contains(retrace_gives(0, "info", "pointers.rtr").out, range);
    assert_contains(retrace_gives(0, "strip", "pointers.rtr", "--keep", range, "-o", "kept.rtr").out, "128 bytes");
}
