/* A program that fills its trace, and what can be done about it. */
#include "replay/replay.h"
#include "tests/psp/guests.h"
#include "trace/base/file.h"
#include "trace/write/emit.h"

#include <stdlib.h>

Test(psp_sizes, the_costliest_variable_is_named_and_can_be_left_out_by_name)
{
    const char *program = psp_guest("noisy", "noisy.elf");
    retrace_gives(0, "record", program, "--frames", "20", "-o", "run.rtr");
    json_t *info = parse_json(retrace_gives(0, "info", "run.rtr", "--json").out);
    const json_t *costliest = json_array_get(json_object_get(info, "costliest"), 0);
    assert_contains(json_string_value(json_object_get(costliest, "name")), "canvas");
    retrace_gives(0, "record", program, "--frames", "20", "--leave-out", "canvas", "-o", "small.rtr");
    cr_assert_lt(20 * rtr_file_status_of(scratch_path("small.rtr")).size,
                 rtr_file_status_of(scratch_path("run.rtr")).size);
    retrace_gives(0, "replay", "small.rtr", "-o", "whole.rtr");
    assert_same_files("run.rtr", "whole.rtr");
}

Test(psp_sizes, a_replay_of_a_stripped_run_has_the_programs_own_screenshot_once)
{
    retrace_gives(0, "record", psp_guest("hello", "hello.elf"), "-o", "run.rtr");
    retrace_gives(0, "strip", "run.rtr", "--keep", "0x08804000+16", "-o", "kept.rtr");
    retrace_gives(0, "replay", "kept.rtr", "-o", "whole.rtr");
    assert_same_files("run.rtr", "whole.rtr");
}

Test(psp_sizes, a_span_of_a_stripped_run_has_the_output_of_its_first_frame)
{
    retrace_gives(0, "record", psp_guest("noisy", "noisy.elf"), "--frames", "262", "--leave-out", "canvas", "-o",
                  "run.rtr");
    /* A running hash begins on this frame. */
    retrace_gives(0, "strip", "run.rtr", "--from", "257", "-o", "cut.rtr");
    retrace_gives(0, "replay", "cut.rtr", "-o", "whole.rtr");
    retrace_gives(0, "diff", "whole.rtr", "run.rtr", "--from", "257");
    retrace_gives(0, "replay", "cut.rtr", "--at", "259", "-o", "branch.rtr");
    retrace_gives(0, "diff", "branch.rtr", "whole.rtr", "--from", "259");
    retrace_gives(0, "replay", "branch.rtr");
}

Test(psp_sizes, a_branch_from_a_stripped_frame_that_printed_is_no_desync)
{
    retrace_gives(0, "record", psp_guest("hello", "hello.elf"), "-o", "run.rtr");
    retrace_gives(0, "strip", "run.rtr", "-o", "bare.rtr");
    rtr_trace *trace;
    rtr_replay *replay;
    rtr_writer *writer;
    assert_ok(rtr_trace_open(scratch_path("bare.rtr"), &trace, &test_error));
    assert_ok(
        rtr_replay_open(trace, &(rtr_replay_desc){.machine.content = scratch_path("hello.elf")}, &replay, &test_error));
    assert_ok(rtr_writer_create_blank(&writer, &test_error));
    assert_ok(rtr_replay_seek(replay, 0, NULL, &test_error) && rtr_replay_branch(replay, writer, &test_error));
    cr_assert_null(rtr_replay_desync(replay));
    assert_ok(rtr_replay_close(replay, &test_error));
    rtr_writer_abandon(writer);
    rtr_trace_close(trace);
}

Test(psp_sizes, play_says_when_the_recording_grows_fast)
{
    if (!rtr_file_exists(build_path("retrace-play")))
        cr_skip_test("the player was not built");
    setenv("SDL_VIDEODRIVER", "dummy", true);
    setenv("SDL_AUDIODRIVER", "dummy", true);
    run_result run = retrace_gives(0, "play", psp_guest("noisy", "noisy.elf"), "--frames", "245", "-o", "run.rtr");
    assert_contains(run.err, "MB a minute");
    assert_contains(run.err, "canvas");
    assert_contains(run.err, "--leave-out 0x80");
}
