/* Audit and bisect. */
#include "tests/replay/toy.h"
#include "trace/base/file.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

TestSuite(hunting, .init = record_toy);

static const char *text_of(run_result result, const char *key)
{
    const char *text = json_string_value(json_object_get(parse_json(result.out), key));
    return text ? text : "(none)";
}

static void copy_core(const char *core, const char *name)
{
    size_t size;
    const char *bytes = file_contents(core, &size);
    scratch_file(name, bytes, size);
}

Test(hunting, complete_savestates_pass_an_audit)
{
    assert_prints("0 of 9 restores part from the straight run within 120 frames\n", "audit", "run.rtr", "--every",
                  "500");
}

Test(hunting, an_audit_names_the_frame_and_address_that_a_state_forgets)
{
    retrace_gives(0, "record", "game.toy", "--core", "toy", "--option", "toy_fault=forgetful", "--frames", "3100", "-o",
                  "forgetful");
    const char *out = retrace_gives(1, "audit", "forgetful", "--every", "500").out;
    assert_contains(out, "restored at frame 2000: desync at frame 2001\n  ram 0x000a");
    assert_contains(out, "3 of 6 restores");
}

Test(hunting, a_core_that_saving_disturbs_does_not_pass_an_audit)
{
    assert_contains(retrace_gives(2, "audit", "run.rtr", "--option", "toy_fault=jumpy", "--every", "500").err,
                    "saving disturbs");
}

Test(hunting, bisect_finds_the_first_bad_core_and_skips_a_broken_one)
{
    copy_core(TOY, "1.so");
    copy_core(TOY, "2.so");
    scratch_text("3.so", "a failed build");
    copy_core(TOY, "4.so");
    copy_core(BUGGY_TOY, "5.so");
    copy_core(BUGGY_TOY, "6.so");
    run_result result = retrace_gives(1, "bisect", "run.rtr", "1.so", "2.so", "3.so", "4.so", "5.so", "6.so", "--json");
    cr_assert_str_eq(text_of(result, "first_bad"), "5.so");
    assert_contains(text_of(result, "output"), "desync at frame 1500");
    assert_contains(retrace_gives(1, "bisect", "run.rtr", "2.so", "3.so", "5.so").out, "or perhaps 3.so");
    assert_contains(retrace_gives(0, "bisect", "run.rtr", "1.so", "2.so", "4.so").out, "no build fails");
    retrace_gives(2, "bisect", "run.rtr", "3.so");
    assert_contains(retrace_gives(2, "bisect", "run.rtr", "1.so", "3.so").err, "cannot tell");
    assert_contains(retrace_gives(1, "bisect", "run.rtr", "5.so", "6.so").out, "none before it is good");
    assert_contains(retrace_gives(2, "bisect", "run.rtr", "1.so", "9.so").err, "9.so");
}

static void assert_no_temporary_folder(void)
{
    rtr_words left = {0};
    assert_ok(rtr_folder_list(scratch_path("."), "retrace-*", &left, &test_error));
    cr_assert_eq(left.count, 0, "%s", left.items[0]);
}

Test(hunting, bisect_calls_a_build_that_crashes_exits_or_hangs_bad)
{
    static const char *const faults[][2] = {{"crash", "crashed"}, {"exit", "exited"}, {"hang", "did not finish"}};
    setenv("TMPDIR", scratch_path("."), true);
    scratch_text("any.rtest", "test it walks\ntrace run.rtr\nmemory 8 = 20 at moved\n");
    for (size_t i = 0; i < RTR_COUNT(faults); i++) {
        const char *option = test_format("toy_fault=%s", faults[i][0]);
        const char *seconds = strcmp(faults[i][0], "hang") == 0 ? "1" : "100";
        assert_contains(retrace_gives(1, "bisect", "run.rtr", TOY, "--option", option, "--timeout", seconds).out,
                        faults[i][1]);
        retrace_gives(1, "bisect", "run.rtr", TOY, "--option", option, "--timeout", seconds, "--test", "any.rtest");
    }
    assert_no_temporary_folder();
}

Test(hunting, a_test_whose_core_deadlocks_is_stopped_by_default)
{
    scratch_text(
        "a.rtest",
        test_format("test it\ncontent game.toy\ncore %s\noption toy_fault=hang\nframes 5000\nmemory 8 = 20\n", TOY));
    assert_contains(retrace_gives(2, "test", "a.rtest").err, "it hung");
}

Test(hunting, a_bisection_that_is_ended_leaves_nothing)
{
    setenv("TMPDIR", scratch_path("."), true);
    scratch_text("any.rtest", "test it walks\ntrace run.rtr\nmemory 8 = 20 at moved\n");
    pid_t process = start_retrace("bisect", "run.rtr", TOY, "--option", "toy_fault=hang", "--test", "any.rtest");
    rtr_words made = {0};
    for (; !made.count; usleep(1000))
        assert_ok(rtr_folder_list(scratch_path("."), "retrace-bisect-*", &made, &test_error));
    rtr_words_free(&made);
    kill(process, SIGTERM);
    assert_contains(expect_status(wait_program(process), 2, __FILE__, __LINE__).err, "interrupted");
    assert_no_temporary_folder();
}

Test(hunting, bisect_passes_no_build_that_it_could_not_judge)
{
    retrace_gives(2, "bisect", "run.rtr", TOY, "--option", "toy_fault=short");
    retrace_gives(0, "cut", "run.rtr", "--from", "50", "-o", "cut.rtr");
    scratch_text("3.toy", "\3");
    assert_contains(retrace_gives(2, "bisect", "cut.rtr", "game.toy", "3.toy").err, "savestate");
    retrace_gives(2, "bisect", "cut.rtr", "game.toy", "3.toy", "--other-savestates");
    retrace_gives(1, "bisect", "cut.rtr", TOY, BUGGY_TOY);
    retrace_gives(0, "cut", "run.rtr", "--from", "50", "--to", "50", "-o", "state.rtr");
    assert_contains(retrace_gives(2, "bisect", "state.rtr", BUGGY_TOY).err, "no frame");
    scratch_text("any.rtest", "test it walks\ntrace run.rtr\nmemory 8 = 20 at moved\n");
    retrace_gives(2, "bisect", "run.rtr", TOY, "--test", "any.rtest", "--only", "runs");
}

/* The toy's content is its walking speed. */
Test(hunting, bisect_can_judge_game_builds_by_an_assertion)
{
    scratch_text("-3.toy", "\3");
    scratch_text("4.toy", "\4");
    scratch_text("near.rtest", "test the walk stays short\ntrace run.rtr\nmemory 8 < 35 at moved\n");
    cr_assert_str_eq(
        text_of(retrace_gives(1, "bisect", "run.rtr", "--json", "--", "game.toy", "-3.toy", "4.toy"), "first_bad"),
        "-3.toy");
    run_result result =
        retrace_gives(1, "bisect", "run.rtr", "--test", "near.rtest", "--json", "--", "game.toy", "-3.toy", "4.toy");
    cr_assert_str_eq(text_of(result, "first_bad"), "4.toy");
    assert_contains(text_of(result, "output"), "near.rtest:3");
}

Test(hunting, bisect_replays_each_build_for_its_screenshots)
{
    assert_ok(rtr_folder_make(scratch_path("builds"), &test_error));
    scratch_text("builds/fast.toy", "\4");
    scratch_text("shot.rtest", "test it looks the same\ntrace run.rtr\nscreenshot matches walk.png at 105\n");
    retrace_gives(0, "test", "shot.rtest", "--update");
    run_result result =
        retrace_gives(1, "bisect", "run.rtr", "game.toy", "builds/fast.toy", "--test", "shot.rtest", "--json");
    cr_assert_str_eq(text_of(result, "first_bad"), "builds/fast.toy");
}

/* The command is the one in docs/hunting.md. */
Test(hunting, replay_works_under_git_bisect_run)
{
    need_program("git");
    static const char script[] =
        "set -e; git init -q game; cd game; git config user.name test; git config user.email test@example.invalid\n"
        "for step in 1 2 3 4 5 6 7 8; do\n"
        "    if [ $step -lt 6 ]; then printf '\\2'; else printf '\\3'; fi >game.toy\n"
        "    git add .; git commit -q --allow-empty -m \"step $step\"\n"
        "done\n"
        "git bisect start HEAD HEAD~7\n"
        "git bisect run \"$0\" replay ../run.rtr --content game.toy --other-content\n"
        "git log -1 --format='first bad: %s' refs/bisect/bad\n";
    run_result result = run_program("sh", "-c", script, build_path("retrace"));
    assert_contains(result.out, "first bad: step 6");
}
