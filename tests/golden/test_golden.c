#include "tests/support/support.h"

/* Opening a store writes its lock files, so the tests work on a copy. */
static void copy_files(void)
{
    cr_assert_eq(run_program("cp", "-r", source_path("tests/golden/1/."), ".").status, 0);
}

TestSuite(golden, .init = copy_files);

Test(golden, version_1_opens_whole)
{
    need_program("jq");
    run_result described = run_program(source_path("tests/golden/describe"), build_path("retrace"));
    cr_assert_eq(described.status, 0, "%s", described.err);
    run_result difference = run_program("diff", "contents.txt", scratch_text("now.txt", described.out));
    cr_assert_eq(difference.status, 0, "%s", difference.out);
}

Test(golden, its_recordings_and_savestates_replay)
{
    static const char *const traces[] = {"bricks.rtr", "bricks-cut.rtr", "square-cut.rtr", "stripped.rtr", "sealed"};
    for (size_t i = 0; i < RTR_COUNT(traces); i++)
        assert_contains(retrace_gives(0, "replay", traces[i], "--store", "store").out, "replay as recorded");
}

Test(golden, its_store_takes_changes)
{
    retrace_gives(0, "mark", "killed", "late", "--store", "store");
    retrace_gives(0, "import", "killed", "-o", "rescued", "--store", "store");
    retrace_gives(0, "remove", "killed", "sealed", "--store", "store");
    assert_contains(retrace_gives(0, "info", "rescued", "--store", "store").out, "late");
    retrace_gives(0, "check", "rescued", "--store", "store");
}
