/* Runs that fault, end early or never end. */
#include "tests/support/support.h"
#include "tools/checks/assertions/suite.h"
#include "trace/base/file.h"

static void write_programs(void)
{
    scratch_file("jam.6502", "\x02", 1);
    /* INC $10, BRK */
    scratch_file("brk.6502", "\xe6\x10\x00", 3);
    /* LDA $FE, STA $0200, JMP $0600: a random colour in the first pixel. */
    scratch_file("loop.6502", "\xa5\xfe\x8d\x00\x02\x4c\x00\x06", 8);
    scratch_text("wait.pad", "wait 9\nshot late\n");
}

TestSuite(endings, .init = write_programs);

static run_result run_test(int status, const char *lines)
{
    return retrace_gives(status, "test", scratch_text("a.rtest", test_format("test it\n%s\n", lines)));
}

Test(endings, a_fault_fails_unless_it_is_asserted)
{
    const char *out = run_test(1, "content jam.6502\nscript wait.pad\nmemory 0 never = 3").out;
    assert_contains(out, "a.rtest:1: the machine faulted at frame 0");
    run_test(1, "content jam.6502\nscript wait.pad\nmemory 0 = 0 at late");
    run_test(1, "content jam.6502\nframes 1\nmemory 0 = 0");
    run_test(1, "content jam.6502\nscript wait.pad\nmachine exits");
    run_test(0, "content jam.6502\nscript wait.pad\nmachine faults at 0\nmemory 0 never = 3");
    assert_contains(run_test(1, "content loop.6502\nframes 3\nmachine faults").out, "still running");
}

Test(endings, so_does_a_fault_that_a_trace_recorded)
{
    run_retrace("record", "jam.6502", "--frames", "5", "-o", "jam.rtr");
    assert_contains(run_test(1, "trace jam.rtr\nmemory 0 never = 3").out, "machine faults");
    run_test(0, "trace jam.rtr\nmemory 0 never = 3\nmachine faults");
}

Test(endings, an_early_exit_fails_unless_it_is_asserted)
{
    assert_contains(run_test(1, "content brk.6502\nscript wait.pad\nmemory 0x10 = 1").out,
                    "before the end of its script");
    run_test(1, "content brk.6502\nframes 10\nmemory 0x10 never = 2");
    run_test(1, "content brk.6502\nscript wait.pad\nmachine faults");
    run_test(0, "content brk.6502\nscript wait.pad\nmemory 0x10 = 1\nmachine exits");
    run_test(0, "content brk.6502\nframes 10\nmemory 0x10 = 1");
    run_test(0, "content brk.6502\nmemory 0x10 never = 2");
}

Test(endings, a_broken_run_updates_nothing)
{
    scratch_text("a.rtest", "test it\ncontent jam.6502\nframes 5\nscreenshot matches a.png\nrun matches a.rtr\n");
    retrace_gives(1, "test", "a.rtest", "--update");
    cr_assert(!rtr_file_exists(scratch_path("a.png")) && !rtr_file_exists(scratch_path("a.rtr")));
}

Test(endings, a_test_that_never_ends_is_stopped_and_the_next_one_runs)
{
    scratch_text("a.rtest", "content loop.6502\ntest endless\nmemory 0 = 0\ntest short\nframes 1\nmemory 0 = 0\n");
    run_result result = retrace_gives(2, "test", "a.rtest", "--timeout", "2", "--jobs", "1");
    assert_contains(result.err, "a.rtest:2: the test did not finish in 2 seconds");
    assert_contains(result.out, "1 passed, 1 failed");
}

Test(endings, a_stored_screenshot_does_not_stand_in_for_other_content_or_options)
{
    retrace_gives(0, "record", "loop.6502", "--script", "wait.pad", "-o", "run.rtr");
    static const char shot[] = "trace run.rtr\nscreenshot matches a.png at late\n%s";
    scratch_text("a.rtest", test_format("test it\n%s", test_format(shot, "")));
    retrace_gives(0, "test", "a.rtest", "--update");
    run_test(0, test_format(shot, "content loop.6502\noption seed=0"));
    assert_contains(run_test(2, test_format(shot, "content brk.6502")).err, "brk.6502");
    assert_contains(run_test(2, test_format(shot, "option seed=5")).err, "desync");
    assert_contains(run_test(2, "trace run.rtr\noption seed=5\nscreenshot matches a.png at 3").err, "desync");
    assert_contains(run_test(2, "trace run.rtr\nscreenshot matches a.png within 1024 pixels").err, "any would match");
}

Test(endings, the_library_returns_the_verdicts)
{
    run_retrace("record", "jam.6502", "--frames", "5", "-o", "jam.rtr");
    char *path = (char *)scratch_text("a.rtest", "trace jam.rtr\ntest a\nmachine faults\ntest b\nmemory 0 = 0\n");
    test_results results = {0};
    assert_ok(test_suite_run(&(test_suite){.paths = &path, .path_count = 1, .jobs = 2}, &results, &test_error));
    cr_assert_eq(results.tests.items[0].verdict, TEST_PASSED);
    cr_assert_eq(results.tests.items[1].verdict, TEST_FAILED);
    cr_assert_eq(results.tests.items[1].failures.items[0].line, 4);
    test_results_free(&results);
}
