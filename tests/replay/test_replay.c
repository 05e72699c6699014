#include "tests/replay/toy.h"
#include "trace/base/picture.h"
#include "trace/read/inspect.h"

#include <stdlib.h>
#include <unistd.h>

TestSuite(replay, .init = record_toy);

Test(replay, inputs_reach_the_core_and_time_runs_with_the_frames)
{
    assert_prints("0\n0\n", "get", "run.rtr", "--at", "99", "pad.0", "8");
    assert_prints("32\n2\n", "get", "run.rtr", "--at", "100", "pad.0", "8");
    assert_prints("20\n946684860\n", "get", "run.rtr", "--at", "3600", "8", "4:u32");
}

Test(replay, it_is_clean_from_the_start_and_from_any_frame)
{
    retrace_gives(0, "replay", "run.rtr");
    static const char *const starts[] = {"0", "moved", "1023", "1024", "1025", "4096", "4999"};
    for (size_t i = 0; i < RTR_COUNT(starts); i++)
        retrace_gives(0, "replay", "run.rtr", "--at", starts[i]);
}

Test(replay, a_recorded_replay_is_the_same_file)
{
    retrace_gives(0, "replay", "run.rtr", "-o", "again.rtr");
    cr_assert_eq(run_program("cmp", "run.rtr", "again.rtr").status, 0);
}

Test(replay, it_never_replaces_its_own_trace_in_the_store)
{
    retrace_gives(0, "import", "run.rtr", "-o", "run");
    assert_contains(retrace_gives(2, "replay", "run", "-o", "run", "--force").err, "also an input");
    retrace_gives(0, "diff", "run", "run.rtr");
}

Test(replay, a_screenshot_outlives_its_marker)
{
    retrace_gives(0, "mark", "run.rtr", "moved", "--remove");
    retrace_gives(0, "replay", "run.rtr", "-o", "again.rtr");
    cr_assert_eq(run_program("cmp", "run.rtr", "again.rtr").status, 0);
}

Test(replay, a_half_copied_store_is_named)
{
    retrace_gives(0, "import", "run.rtr", "-o", "run");
    cr_assert_eq(truncate(scratch_path(".retrace/data.mdb"), 8192), 0);
    assert_contains(retrace_gives(2, "info", "run").err, "data.mdb");
}

Test(replay, another_build_is_reported_and_its_desync_named)
{
    run_result result = retrace_gives(1, "replay", "run.rtr", "--core", BUGGY_TOY, "-o", "buggy.rtr");
    assert_contains(result.err, "another core build");
    assert_contains(result.out, "desync at frame 1500");
    assert_contains(result.out, "ram 0x0008: expected 20, actual 21");
    cr_assert_eq(number_of(retrace_gives(1, "diff", "run.rtr", "buggy.rtr", "--json"), "first_frame"), TOY_BUG);

    retrace_gives(1, "diff", "run.rtr", "buggy.rtr", "--png", "both.png");
    size_t size;
    const char *png = file_contents(scratch_path("both.png"), &size);
    rtr_image image;
    assert_ok(rtr_image_from_png(png, size, &image, &test_error));
    cr_assert(image.width >= 3 * 16 && image.height == 16);
    free(image.rgb);
}

Test(replay, the_wrong_content_is_refused_by_hash_and_the_right_one_found)
{
    scratch_text("other.toy", "\3");
    assert_contains(retrace_gives(2, "replay", "run.rtr", "--content", "other.toy").err, "SHA-256");
    assert_contains(retrace_gives(1, "replay", "run.rtr", "--content", "other.toy", "--other-content").out,
                    "desync at frame 0");
    cr_assert_eq(rename(scratch_path("game.toy"), scratch_path("renamed game")), 0);
    retrace_gives(0, "replay", "run.rtr");
    unlink(scratch_path("renamed game"));
    assert_contains(retrace_gives(2, "replay", "run.rtr").err, "--content");
}

Test(replay, a_core_that_lacks_recorded_memory_cannot_pass)
{
    run_result result = retrace_gives(2, "replay", "run.rtr", "--option", "toy_fault=short");
    assert_contains(result.err, "32 of the 64 bytes");
    assert_contains(result.err, "cannot tell");
    retrace_gives(1, "replay", "run.rtr", "--option", "toy_fault=short", "--core", BUGGY_TOY);
}

Test(replay, a_fault_fails_the_recording_and_keeps_it)
{
    scratch_file("jam.6502", "\2", 1);
    assert_contains(retrace_gives(1, "record", "jam.6502", "--frames", "9", "-o", "jam.rtr").err, "faulted");
    retrace_gives(0, "replay", "jam.rtr");
}

Test(replay, a_branch_goes_on_from_the_restored_frame)
{
    scratch_text("back.pad", "hold LEFT 3\nwait 2000\n");
    retrace_gives(0, "record", "game.toy", "--from", "run.rtr", "--at", "2500", "--script", "back.pad", "-o", "branch");
    cr_assert_eq(number_of(retrace_gives(0, "info", "branch", "--json"), "first_frame"), 2500);
    assert_prints("2502\n18\n", "get", "branch", "--at", "2501", "0:u32", "8");
    cr_assert_eq(number_of(retrace_gives(1, "diff", "run.rtr", "branch", "--json"), "first_frame"), 2501);
    retrace_gives(0, "replay", "branch");
    retrace_gives(0, "replay", "branch", "--at", "4000");
}

Test(replay, the_picture_and_state_of_any_frame_are_exported)
{
    run_result png = retrace_gives(0, "export", "run.rtr", "--format", "png", "--at", "104");
    rtr_image image;
    assert_ok(rtr_image_from_png(png.out, png.out_size, &image, &test_error));
    cr_assert(image.rgb[3 * 10] == 255 && image.rgb[3 * 20] == 0);
    free(image.rgb);
    run_result state = retrace_gives(0, "export", "run.rtr", "--format", "state", "--at", "2000");
    run_result memory = retrace_gives(0, "dump", "run.rtr", "--at", "2000", "--range", "ram");
    cr_assert(state.out_size == memory.out_size && memcmp(state.out, memory.out, state.out_size) == 0);
}

Test(replay, a_damaged_keyframe_costs_neither_inputs_nor_history)
{
    rtr_trace *trace;
    rtr_column keyframes;
    assert_ok(rtr_trace_open(scratch_path("run.rtr"), &trace, &test_error));
    cr_assert(rtr_trace_find_column(trace, "keyframe", &keyframes));
    uint64_t offset = rtr_trace_chunk_at(trace, keyframes, RTR_GROUP_EVENTS, 4096)->offset;
    rtr_trace_close(trace);
    size_t size;
    char *bytes = (char *)file_contents(scratch_path("run.rtr"), &size);
    bytes[offset] ^= 1;
    scratch_file("run.rtr", bytes, size);
    assert_contains(retrace_gives(2, "check", "run.rtr").err, "column 'keyframe'");
    assert_prints("4501\n", "get", "run.rtr", "--at", "4500", "0:u32");
    assert_contains(retrace_gives(0, "replay", "run.rtr", "--at", "4500").err, "earlier");
}

Test(replay, mistakes_are_refused_before_anything_is_replaced)
{
    assert_contains(retrace_gives(2, "record", "game.toy", "--core", "toy", "--frames", "9", "-o", "run.rtr").err,
                    "--force");
    assert_contains(
        retrace_gives(2, "record", "game.toy", "--core", "absent", "--frames", "9", "-o", "run.rtr", "--force").err,
        "no core 'absent'");
    assert_contains(retrace_gives(2, "record", "game.toy", "--core", "toy", "-o", "run.rtr", "--force").err,
                    "--frames");
    assert_contains(retrace_gives(2, "record", "game.toy", "--core", "toy", "--option", "toy_fault=odd", "--frames",
                                  "9", "-o", "run.rtr", "--force")
                        .err,
                    "forgetful");
    cr_assert_eq(number_of(retrace_gives(0, "info", "run.rtr", "--json"), "last_frame"), TOY_FRAMES - 1);
}
