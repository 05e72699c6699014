/* Other people's programs: pspautotests, and the demos that come with it. */
#include "tests/psp/guests.h"
#include "trace/base/text.h"

static const char *suite_path(const char *relative)
{
    return corpora_path_or_skip(test_format("pspautotests/%s", relative));
}

Test(pspautotests, those_that_passed_still_pass)
{
    run_result run = run_retrace("autotest", suite_path("tests"), "--list", source_path("tests/psp/passing.txt"));
    cr_assert_eq(run.status, 0, "%s%s", run.err, strstr(run.out, "FAIL") ? strstr(run.out, "FAIL") : "");
}

static void assert_repeats_and_restores(const char *name)
{
    const char *program = suite_path(test_format("tests/%s.prx", name));
    const char *mount = test_format("host0=%s", suite_path("."));
    run_result first = retrace_gives(0, "record", program, "--option", mount, "-o", "a.rtr", "--force", "--json");
    retrace_gives(0, "record", program, "--option", mount, "-o", "b.rtr", "--force");
    cr_assert_eq(run_program("cmp", "-s", "a.rtr", "b.rtr").status, 0, "%s gave two traces", name);

    /* A cut begins with a savestate, and its replay checks the output that follows. */
    json_int_t last = json_integer_value(json_object_get(parse_json(first.out), "last_frame"));
    if (last == 0)
        return;
    retrace_gives(0, "cut", "a.rtr", "--from", test_format("%lld", (last + 1) / 2), "--option", mount, "-o", "half.rtr",
                  "--force");
    run_result restored = run_retrace("replay", "half.rtr", "--option", mount);
    cr_assert_eq(restored.status, 0, "%s: %s%s", name, restored.out, restored.err);
}

static void check_half(unsigned half)
{
    rtr_lines lines;
    suite_path("tests");
    assert_ok(rtr_lines_open(source_path("tests/psp/passing.txt"), &lines, &test_error));
    for (unsigned index = 0; rtr_lines_next(&lines); index++)
        if (index % 2 == half)
            assert_repeats_and_restores(lines.text);
    assert_ok(rtr_lines_close(&lines, &test_error));
}

Test(pspautotests, the_even_ones_repeat_and_are_restored_midway)
{
    check_half(0);
}

Test(pspautotests, the_odd_ones_repeat_and_are_restored_midway)
{
    check_half(1);
}

Test(pspautotests, the_cube_turns_alike_on_both_kinds_of_disc)
{
    retrace_gives(0, "record", suite_path("demos/cube.iso"), "--frames", "60", "-o", "iso.rtr");
    retrace_gives(0, "record", suite_path("input/cube.cso"), "--frames", "60", "-o", "cso.rtr");
    retrace_gives(0, "diff", "iso.rtr", "cso.rtr");
    cr_assert_str_neq(retrace_gives(0, "get", "iso.rtr", "--at", "58", "picture").out,
                      retrace_gives(0, "get", "iso.rtr", "--at", "59", "picture").out);
}

Test(pspautotests, a_walk_is_restored_midway)
{
    const char *program = suite_path("demos/nehetutorial10.pbp");
    const char *script = scratch_text(
        "walk.pad", "wait 60\nshot start\nhold LSTICK_UP 10\nhold LSTICK_LEFT 70\nhold LSTICK_UP 20\nshot end\n");
    retrace_gives(0, "record", program, "--script", script, "-o", "walk.rtr");
    cr_assert_str_neq(retrace_gives(0, "get", "walk.rtr", "--at", "start", "picture").out,
                      retrace_gives(0, "get", "walk.rtr", "--at", "end", "picture").out);
    retrace_gives(0, "cut", "walk.rtr", "--from", "110", "-o", "half.rtr");
    retrace_gives(0, "replay", "half.rtr");
}
