/* A line that does nothing, or a run that runs nothing, is an error. */
#include "tests/cheevos/scenario.h"
#include "trace/base/file.h"

#include <unistd.h>

TestSuite(idle_lines, .init = write_scenario);

static void assert_refused(const char *text, int line, const char *cause)
{
    const char *err = retrace_gives(2, "test", scratch_text("a.rtest", text)).err;
    assert_contains(err, test_format("a.rtest:%d:", line));
    assert_contains(err, cause);
}

Test(idle_lines, a_setting_that_nothing_uses_is_refused)
{
    static const char *const unused[] = {"content a.bin", "core 6502", "option a=b", "system-dir a", "frames 3"};
    for (size_t i = 0; i < RTR_COUNT(unused); i++) {
        assert_refused(test_format("test it\ntrace boss\n%s\nmemory 16 = 2\n", unused[i]), 3, "would not be used");
        assert_refused(test_format("trace boss\n%s\ntest it\nmemory 16 = 2\n", unused[i]), 2, "would not be used");
    }
    assert_refused("test it\ntrace boss\nset 7-User.txt\nmemory 16 = 2\n", 3, "would not be used");
    assert_refused("trace boss\ncontent a.bin\nscript a.pad\ntest it\ncontent b.bin\nmemory 16 = 2\n", 5, "`content`");
    assert_refused("trace boss\ncontent a.bin\ntest it\nframes 3\nmemory 16 = 2\n", 1, "`trace`");
}

Test(idle_lines, a_setting_that_is_always_replaced_is_refused)
{
    assert_refused("test it\ntrace other\ntrace boss\nmemory 16 = 2\n", 3, "line 2");
    assert_refused("test it\ncontent a.bin\noption a=1\noption b=1\noption a=2\nmemory 16 = 2\n", 5, "line 3");
    assert_refused("slice 110 to 120\ntest it\ntrace boss\nslice 100 to 150\nmemory 16 = 2\n", 1, "every test");
    scratch_text("a.rtest",
                 "trace boss\nslice 110 to 120\ntest a\nmemory 16 = 1\ntest b\nslice 100 to 150\nmemory 16 = 2");
    retrace_gives(0, "test", "a.rtest", "--only", "b", "--timeout", "60");
}

Test(idle_lines, an_assertion_that_cannot_tell_runs_apart_is_refused)
{
    static const char *const claims[][2] = {
        {"memory 16 never = 256", "0 to 255, so this comparison is never true"},
        {"memory 16 != 300", "always true"},
        {"memory 16 never < 0", "never true"},
        {"memory 16 >= 0", "always true"},
        {"memory 16 never > 255", "never true"},
        {"memory 16 never = -1", "never true"},
        {"memory 16:s8 never = 0x80", "-128 to 127"},
        {"memory 16:s8 never < -128", "never true"},
        {"memory 18:s16be never > 32767", "never true"},
        {"memory 16:bit3 never = 8", "0 to 1"},
        {"memory 16 never = 1.5", "whole number"},
        {"memory 16 never = 18446744073709551617", "whole number"},
        {"memory 16 never = 3 from 120 to 151", "no frame 151"},
        {"memory 16 never = 3 from 120 to end+1", "outside the run"},
        {"memory 16 never = 3 from won to fight", "comes after"},
        {"memory 16 never = 3 at won+18446744073709551615", "neither"},
        {"achievement 2 measures 4294967298", "whole number"},
        {"achievement 1 is never unknown", "expected waiting"},
        {"presence contains \"\"", "checks nothing"},
        {"presence never contains 'Idle'", "double quotes"},
        {"presence never contains \xe2\x80\x9cIdle\xe2\x80\x9d", "double quotes"},
        {"presence never contains \"\\x49dle\"", "backslash"},
        {"memory\xc2\xa0\x31\x36 = 2", "no-break space"},
        {"run matches ./boss", "own inputs"},
        {"output matches 7-User.txt", "own inputs"},
    };
    for (size_t i = 0; i < RTR_COUNT(claims); i++)
        assert_refused(test_format("set 7-User.txt\ntest it\ntrace boss\n%s\n", claims[i][0]), 4, claims[i][1]);
}

Test(idle_lines, a_condition_that_only_computes_has_no_truth)
{
    assert_refused("set A:0xH10_0xH12=3\ntest it\ntrace boss\nachievement 1 condition 1 is false\n", 4, "AddSource");
}

Test(idle_lines, comparisons_at_the_edge_of_a_range_are_made)
{
    scratch_text("a.rtest", "test it\ntrace boss\nmemory 16 never = 255\nmemory 16 ever <= 0\nmemory 16:s8 > -128\n"
                            "memory 16:s8 never >= 127\nmemory 16:bit1 = 1\nmemory 18:s16be never = -32768\n");
    retrace_gives(0, "test", "a.rtest");
}

Test(idle_lines, a_selection_that_runs_nothing_leaves_no_green_report)
{
    scratch_text("a.rtest", "test it\ntrace boss\nmemory 16 = 2\n");
    retrace_gives(0, "test", "a.rtest", "--junit", "a.xml");
    assert_contains(retrace_gives(2, "test", "a.rtest", "--only", "other", "--junit", "a.xml").err, "no test has");
    assert_contains(file_contents(scratch_path("a.xml"), NULL), "<error");
    assert_contains(retrace_gives(2, "test", "a.rtest", "--shard", "2/2").err, "would run nothing");
}

Test(idle_lines, tests_behind_a_link_are_run_once)
{
    assert_ok(rtr_folder_make(scratch_path("suite"), &test_error));
    scratch_text("suite/a.rtest", "test it\ntrace ../boss\nmemory 16 = 2\n");
    scratch_text("boss/b.rtest", "test it\ntrace .\nmemory 16 = 1\n");
    cr_assert_eq(symlink("../boss", scratch_path("suite/linked")), 0);
    cr_assert_eq(symlink(".", scratch_path("suite/circle")), 0);
    assert_contains(retrace_gives(1, "test", "suite").out, "1 passed, 1 failed");
}

Test(idle_lines, a_trace_in_the_current_folder_does_not_stand_in_for_a_missing_one)
{
    assert_ok(rtr_folder_make(scratch_path("suite"), &test_error));
    scratch_text("suite/a.rtest", "test it\ntrace boss\nmemory 16 = 2\n");
    assert_contains(retrace_gives(2, "test", "suite").err, "suite/boss");
}

Test(idle_lines, reports_and_updates_replace_only_their_own_kind)
{
    static const char test[] = "test it\ntrace boss\nrun matches notes.rtr\n";
    scratch_text("a.rtest", test);
    scratch_text("notes.rtr", "the user's notes");
    retrace_gives(2, "test", "a.rtest", "--update");
    retrace_gives(2, "test", "a.rtest", "--junit", "notes.rtr");
    retrace_gives(2, "test", "a.rtest", "--junit", "a.rtest", "--force");
    cr_assert_str_eq(file_contents(scratch_path("notes.rtr"), NULL), "the user's notes");
    cr_assert_str_eq(file_contents(scratch_path("a.rtest"), NULL), test);
}
