/* Recordings as tests of later builds. */
#include "tests/support/support.h"

/* Counts the frames on which RIGHT is held, in a variable that it shows in the first pixel. */
static void write_game(const char *name, uint8_t variable, uint8_t step)
{
    const uint8_t program[] = {
        0xad, 0xf4,     0xff, 0xc5, 0x80, 0xf0, 0xf9,     0x85, 0x80, /* waits for the next frame */
        0xad, 0xf0,     0xff, 0x29, 0x20, 0xf0, 0xf0,                 /* and for RIGHT */
        0xa5, variable, 0x18, 0x69, step, 0x85, variable, 0x8d, 0x00, 0x02, 0x4c, 0x00, 0x06,
    };
    scratch_file(name, program, sizeof program);
}

static void record_old_build(void)
{
    write_game("old.6502", 0x10, 1);
    write_game("moved.6502", 0x18, 1);
    write_game("broken.6502", 0x18, 2);
    scratch_text("a.pad", "wait 20\nhold RIGHT 3\npoke 0x40 7\nwait 5\nshot moved\n");
    retrace_gives(0, "record", "old.6502", "--script", "a.pad", "-o", "old.rtr");
}

TestSuite(rebuilds, .init = record_old_build);

static const char *run_test(int status, const char *lines)
{
    run_result result = retrace_gives(status, "test", scratch_text("a.rtest", test_format("test it\n%s\n", lines)));
    return test_format("%s%s", result.out, result.err);
}

Test(rebuilds, inputs_bring_presses_pokes_and_markers)
{
    run_test(0, "content moved.6502\ninputs old.rtr\nmemory 0x18 = 3 at moved\nmemory 0x40 = 7\nmemory 0x10 = 0");
    assert_contains(run_test(1, "content broken.6502\ninputs old.rtr\nmemory 0x18 = 3 at moved"), "it is 6");
    run_test(0, "content moved.6502\ninputs old.rtr\nframes 21\nmemory 0x18 = 1");
    run_test(0, "content moved.6502\ninputs old.rtr\nframes 100\nmemory 0x18 = 3 at 99");
    retrace_gives(0, "strip", "old.rtr", "-o", "bare.rtr");
    run_test(0, "content moved.6502\ninputs bare.rtr\nmemory 0x18 = 3 at moved");
}

Test(rebuilds, a_build_that_stops_early_fails)
{
    scratch_file("brk.6502", "\xe6\x10\x00", 3);
    assert_contains(run_test(1, "content brk.6502\ninputs old.rtr\nmemory 0x10 = 1"), "before the end of its inputs");
}

Test(rebuilds, a_savestate_serves_only_its_own_build)
{
    retrace_gives(0, "cut", "old.rtr", "--from", "10", "-o", "cut.rtr");
    run_test(0, "content old.6502\ninputs cut.rtr\nmemory 0x10 = 3");
    assert_contains(run_test(2, "content moved.6502\ninputs cut.rtr\nmemory 0x10 = 3"), "savestate of another build");
}

Test(rebuilds, settings_that_inputs_would_hide_are_refused)
{
    assert_contains(run_test(2, "inputs old.rtr\nmemory 0 = 0"), "`content`");
    assert_contains(run_test(2, "content old.6502\ninputs old.rtr\nscript a.pad\nmemory 0 = 0"), "would not be used");
    assert_contains(run_test(2, "content old.6502\ninputs old.rtr\nsave a.sav\nmemory 0 = 0"), "would not be used");
    assert_contains(run_test(2, "trace old.rtr\ninputs old.rtr\nmemory 0 = 0"), "would not be used");
}

Test(rebuilds, run_matches_compares_what_is_chosen)
{
    run_test(1, "content moved.6502\ninputs old.rtr\nrun matches old.rtr");
    run_test(0, "content moved.6502\ninputs old.rtr\nrun matches old.rtr --only picture");
    run_test(0, "content moved.6502\ninputs old.rtr\nrun matches old.rtr only 0-0x5ff ignore 0x10,0x18");
    run_test(2, "content moved.6502\ninputs old.rtr\nrun matches old.rtr --only pictures");
    run_test(1, "content broken.6502\ninputs old.rtr\nrun matches old.rtr --only picture");
    retrace_gives(1, "test", "a.rtest", "--update");
    retrace_gives(0, "replay", "old.rtr", "--content", "old.6502");
}

#define replay_on(status, build, ...) \
    retrace_gives(status, "replay", "old.rtr", "--other-content", "--content", build, __VA_ARGS__)

Test(rebuilds, replay_compares_what_is_chosen)
{
    replay_on(0, "moved.6502", "--only", "picture");
    replay_on(0, "moved.6502", "--ignore", "0x10,0x18", "--ignore", "0x600+64");
    assert_contains(replay_on(1, "moved.6502", "--ignore", "0x10,0x600+64").out, "0x0018");
    assert_contains(replay_on(1, "broken.6502", "--only", "picture").out, "frame 20");
    assert_contains(replay_on(1, "broken.6502", "--only", "0x200").out, "0x0200");
    assert_contains(replay_on(2, "broken.6502", "--only", "pad.*").err, "cannot tell");
    assert_contains(replay_on(2, "broken.6502", "--only", "pictures").err, "pictures");
    scratch_file("jam.6502", "\x02", 1);
    assert_contains(replay_on(1, "jam.6502", "--only", "0x41").out, "stop");
}

Test(rebuilds, a_name_follows_its_variable)
{
    scratch_text("old.lbl", "al 000010 .steps\nal 000011 .spare\n");
    scratch_text("moved.lbl", "al 000018 .steps\nal 000019 .spare\n");
    scratch_text("broken.lbl", "al 000018 .steps\nal 000019 .spare\n");
    replay_on(0, "moved.6502", "--only", "steps");
    replay_on(0, "moved.6502", "--ignore", "steps,0x600+64");
    assert_contains(replay_on(1, "broken.6502", "--only", "steps").out, "expected 1, actual 2");
    run_test(0, "content moved.6502\ninputs old.rtr\nrun matches old.rtr --only steps\nmemory steps = 3");
    run_test(1, "content broken.6502\ninputs old.rtr\nrun matches old.rtr --only steps");
    assert_contains(retrace_gives(1, "bisect", "old.rtr", "moved.6502", "broken.6502", "--only", "steps").out,
                    "the first bad build is broken.6502");
    run_test(1, "content broken.6502\ninputs old.rtr\nmemory steps never = 4");
    assert_contains(retrace_gives(0, "shrink", "old.rtr", "--test", "a.rtest", "-o", "least.rtr").out,
                    "to 1 press in 3 frames");
}

Test(rebuilds, bisect_passes_over_a_moved_variable)
{
    const char *out =
        retrace_gives(1, "bisect", "old.rtr", "old.6502", "moved.6502", "broken.6502", "--only", "picture").out;
    assert_contains(out, "the first bad build is broken.6502");
    retrace_gives(2, "bisect", "old.rtr", "old.6502", "--ignore", "pictures");
}

/* The text of the manual's code block that has these words. */
static const char *manual_block(const char *words)
{
    const char *manual = file_contents(source_path("docs/hunting.md"), NULL);
    const char *start = strstr(manual, words);
    cr_assert_not_null(start);
    return test_format("%.*s", (int)(strstr(start, "```") - start), start);
}

Test(rebuilds, the_manuals_git_recipe_blames_the_right_commit)
{
    need_program("git");
    need_program("make");
    scratch_text("empty.6502", "");
    const char *test = manual_block("test the game looks as it did");
    const char *history = "mv old.rtr good.rtr; sed -i s/nes/6502/ bug.rtest; git init -q game; cd game\n"
                          "git config user.name test; git config user.email test@example.invalid\n"
                          "printf '.PHONY: all\\nall:\\n\\tcp source game.6502\\n' >Makefile; git add Makefile\n"
                          "commit() { cp ../$1.6502 source; git add source; git commit -q --allow-empty -m $2; }\n"
                          "commit old first; git tag v1.0; commit moved move; commit moved idle\n"
                          "commit empty unloadable; commit moved mend; commit broken guilty; commit broken last\n";
    scratch_text("bug.rtest", test);
    const char *script = test_format("set -e; PATH=\"$1:$PATH\"\n%s%sgit log -1 --format='blamed %%s' refs/bisect/bad",
                                     history, manual_block("git bisect start"));
    run_result result = run_program("sh", "-c", script, "sh", build_path("."));
    cr_assert_eq(result.status, 0, "%s%s", result.out, result.err);
    assert_contains(result.out, "blamed guilty");
}
