/* Savestates that are of another build, or leave something out, must not decide a verdict. */
#include "replay/session.h"
#include "tests/replay/roms/roms.h"
#include "tests/replay/toy.h"

#include <unistd.h>

/* INC $10, JMP $0600; and the same with DEC. */
static void record_counter(void)
{
    scratch_file("up.6502", "\xe6\x10\x4c\x00\x06", 5);
    scratch_file("down.6502", "\xc6\x10\x4c\x00\x06", 5);
    retrace_gives(0, "record", "up.6502", "--option", "cycles=24", "--frames", "1200", "-o", "up.rtr");
}

TestSuite(other_build, .init = record_counter);

#define REBUILT "--content", "down.6502", "--other-content"

Test(other_build, a_replay_from_the_middle_begins_at_power_on)
{
    assert_contains(retrace_gives(1, "replay", "up.rtr", "--at", "1100", REBUILT).out, "desync at frame 0");
    retrace_gives(2, "export", "up.rtr", "--format", "state", "--at", "1024", REBUILT);
    retrace_gives(2, "export", "up.rtr", "--format", "png", "--at", "1100", REBUILT);
}

Test(other_build, a_branch_runs_the_new_program)
{
    retrace_gives(0, "record", "down.6502", "--from", "up.rtr", "--at", "1100", "--other-content", "--frames", "5",
                  "-o", "branch.rtr");
    retrace_gives(0, "record", "down.6502", "--option", "cycles=24", "--frames", "1200", "-o", "down.rtr");
    const char *expected = retrace_gives(0, "get", "down.rtr", "--at", "1105", "0x10", "0x600").out;
    assert_prints(expected, "get", "branch.rtr", "--at", "1105", "0x10", "0x600");
    retrace_gives(0, "replay", "branch.rtr");
}

Test(other_build, a_branch_keeps_the_new_programs_fault)
{
    scratch_file("jam.6502", "\2", 1);
    retrace_gives(1, "replay", "up.rtr", "--at", "1100", "--content", "jam.6502", "--other-content", "-o", "jam.rtr");
    scratch_text("jam.rtest", "test it runs\ntrace jam.rtr\nmemory 0x10 never = 9\n");
    assert_contains(retrace_gives(1, "test", "jam.rtest").out, "faulted");
    retrace_gives(0, "replay", "jam.rtr");
}

Test(other_build, a_cut_is_refused_where_its_savestate_holds_code)
{
    retrace_gives(0, "cut", "up.rtr", "--from", "500", "-o", "cut.rtr");
    assert_contains(retrace_gives(2, "replay", "cut.rtr", REBUILT).err, "power-on");
    retrace_gives(2, "replay", "cut.rtr", REBUILT, "--other-savestates");
    retrace_gives(2, "audit", "cut.rtr", REBUILT);
    retrace_gives(2, "record", "down.6502", "--from", "cut.rtr", "--other-content", "--frames", "5", "-o", "b.rtr");
    retrace_gives(0, "replay", "cut.rtr", "--content", "up.6502", "--other-content");
    assert_contains(retrace_gives(2, "cut", "up.rtr", "--from", "1100", REBUILT, "-o", "b.rtr").err, "savestate");
}

Test(disc, rebuilt_tracks_behind_the_same_sheet_are_another_build, .init = prepare_toy)
{
    scratch_text("game.cue", "\xef\xbb\xbf"
                             "FILE \"the track.bin\" BINARY\r\n  TITLE \"caf\xe9\"\r\n");
    scratch_text("game.m3u", "# one disc\ngame.cue");
    static const char *const contents[] = {"game.cue", "game.m3u"};
    for (size_t i = 0; i < RTR_COUNT(contents); i++) {
        scratch_text("the track.bin", "old");
        retrace_gives(0, "record", contents[i], "--core", "toy", "--frames", "40", "-o", "run.rtr", "--force");
        retrace_gives(0, "cut", "run.rtr", "--from", "30", "-o", "cut.rtr", "--force");
        scratch_text("the track.bin", "new");
        assert_contains(retrace_gives(2, "replay", "cut.rtr").err, "savestate of another build");
        assert_contains(retrace_gives(0, "replay", "run.rtr").err, "another disc");
        retrace_gives(2, "cut", "run.rtr", "--from", "30", "-o", "cut.rtr", "--force");
    }
}

Test(cartridge, a_flag_lets_a_rebuilt_one_load_a_cuts_savestate)
{
    size_t size;
    char *rom = (char *)file_contents(test_rom("pad.sfc", "bsnes_mercury"), &size);
    retrace_gives(0, "record", scratch_file("old.sfc", rom, size), "--frames", "40", "-o", "run.rtr");
    retrace_gives(0, "cut", "run.rtr", "--from", "30", "-o", "cut.rtr");
    /* Unused padding, between the code and the header. */
    rom[size / 2] ^= 1;
    scratch_file("new.sfc", rom, size);
    assert_contains(retrace_gives(2, "replay", "cut.rtr", "--content", "new.sfc", "--other-content").err,
                    "--other-savestates");
    retrace_gives(0, "replay", "cut.rtr", "--content", "new.sfc", "--other-content", "--other-savestates");
    retrace_gives(0, "bisect", "cut.rtr", "old.sfc", "new.sfc", "--other-savestates");
}

/* From frame 2000 on, this core's states lack something. */
static void record_forgetful(void)
{
    prepare_toy();
    retrace_gives(0, "record", "game.toy", "--core", "toy", "--option", "toy_fault=forgetful", "--frames", "4200", "-o",
                  "run.rtr");
}

TestSuite(bad_keyframe, .init = record_forgetful);

Test(bad_keyframe, it_is_passed_over_with_a_word)
{
    static const char *const starts[] = {"2100", "4100"};
    for (size_t i = 0; i < RTR_COUNT(starts); i++) {
        assert_contains(retrace_gives(0, "replay", "run.rtr", "--at", starts[i]).err, "passed over");
        retrace_gives(0, "export", "run.rtr", "--format", "png", "--at", starts[i]);
        retrace_gives(0, "replay", "run.rtr", "--at", starts[i], "-o", "again.rtr", "--force");
        const char *expected = retrace_gives(0, "get", "run.rtr", "--at", "4199", "0x0a").out;
        assert_prints(expected, "get", "again.rtr", "--at", "4199", "0x0a");
    }
}

Test(bad_keyframe, a_true_desync_is_named_where_it_begins)
{
    run_result result = retrace_gives(1, "replay", "run.rtr", "--at", "3100", "--core", BUGGY_TOY);
    assert_contains(result.out, "desync at frame 1500");
    cr_assert_null(strstr(result.err, "passed over"));
}

Test(bad_keyframe, no_cut_is_made_that_would_not_replay)
{
    static const char *const starts[] = {"2048", "2100"};
    for (size_t i = 0; i < RTR_COUNT(starts); i++) {
        assert_contains(retrace_gives(2, "cut", "run.rtr", "--from", starts[i], "-o", "cut.rtr").err, "incomplete");
        cr_assert_neq(access(scratch_path("cut.rtr"), F_OK), 0);
    }
    retrace_gives(0, "cut", "run.rtr", "--from", "1900", "-o", "cut.rtr");
    retrace_gives(0, "replay", "cut.rtr");
}

Test(sound, another_cores_crackle_is_heard_from_the_middle_and_in_a_cut, .init = record_toy)
{
    retrace_gives(0, "cut", "run.rtr", "--from", "3400", "--to", "3600", "-o", "cut.rtr");
    assert_contains(retrace_gives(1, "replay", "cut.rtr", "--core", BUGGY_TOY).out, "desync at frame 3500\n  audio");
    retrace_gives(1, "replay", "run.rtr", "--at", "3400", "--core", BUGGY_TOY);
    retrace_gives(1, "replay", "cut.rtr", "--core", BUGGY_TOY, "-o", "crackle.rtr");
    retrace_gives(1, "diff", "cut.rtr", "crackle.rtr", "--only", "audio");
}

Test(sound, what_a_savestate_does_not_carry_is_no_desync, .init = prepare_toy)
{
    retrace_gives(0, "record", "game.toy", "--core", "toy", "--option", "toy_fault=droning", "--frames", "1300", "-o",
                  "run.rtr");
    retrace_gives(0, "cut", "run.rtr", "--from", "1100", "-o", "cut.rtr");
    assert_contains(retrace_gives(0, "replay", "cut.rtr", "--json").out, "\"audio\"");
    assert_contains(retrace_gives(0, "replay", "run.rtr", "--at", "1100", "--json").out, "\"audio\"");
    assert_contains(retrace_gives(0, "replay", "run.rtr", "--at", "1100").err, "'audio' was not compared");
    cr_assert_str_empty(retrace_gives(0, "replay", "run.rtr").err);
    retrace_gives(0, "replay", "cut.rtr", "-o", "again.rtr");
    assert_contains(retrace_gives(2, "diff", "cut.rtr", "again.rtr").out, "audio");
}

/* As play's slots do: it saves after frame 9, and loads that before frame 20. */
static void record_with_a_load(const char *path)
{
    rtr_writer *writer;
    rtr_session *session;
    rtr_buffer state = {0};
    rtr_machine_desc desc = {.content = scratch_path("game.toy"), .core = TOY};
    assert_ok(rtr_writer_create(scratch_path(path), 0, &writer, &test_error));
    assert_ok(rtr_session_power_on(&desc, writer, &session, &test_error));
    for (uint64_t frame = 0; frame < 40; frame++) {
        rtr_move load = {.state = state.data, .state_size = state.size, .state_is_own = true, .state_frame = 9};
        assert_ok(rtr_session_step(session, frame == 20 ? &load : &(rtr_move){0}, &test_error));
        if (frame == 9)
            assert_ok(rtr_session_save_state(session, &state, &test_error));
    }
    assert_ok(rtr_session_close(session, &test_error));
    assert_ok(rtr_writer_finish(writer, &test_error));
    rtr_buffer_free(&state);
}

Test(savestates, the_frame_of_a_loaded_state_outlasts_a_replay_and_a_cut)
{
    prepare_toy();
    record_with_a_load("loaded.rtr");
    retrace_gives(0, "replay", "loaded.rtr", "-o", "again.rtr");
    retrace_gives(0, "cut", "loaded.rtr", "--from", "5", "-o", "cut.rtr");
    /* Ten hits come back, or five in the cut, and the rest are counted from frame 20. */
    assert_contains(retrace_gives(0, "cheevos", "1=1.22.", "loaded.rtr").out, " 31  achievement");
    assert_contains(retrace_gives(0, "cheevos", "1=1.22.", "again.rtr").out, " 31  achievement");
    assert_contains(retrace_gives(0, "cheevos", "1=1.22.", "cut.rtr").out, " 36  achievement");
    retrace_gives(0, "export", "loaded.rtr", "--format", "recording", "0", "-o", "loaded.txt");
    assert_contains(retrace_gives(0, "cheevos", "1=1.22.", "loaded.txt").out, " 31  achievement");
    retrace_gives(0, "export", "cut.rtr", "--format", "recording", "0", "-o", "cut.txt");
    assert_contains(retrace_gives(0, "cheevos", "1=1.22.", "cut.txt").out, " 36  achievement");
}
