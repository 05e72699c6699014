/* Audit and bisect. */
#include "tests/replay/toy.h"
#include "trace/base/file.h"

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
    assert_contains(retrace_gives(2, "bisect", "run.rtr", "1.so", "9.so").err, "9.so");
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
