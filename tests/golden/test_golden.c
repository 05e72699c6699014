#include "tests/support/support.h"

/* Opening a store writes its lock files, so the tests work on a copy. */
static void copy_files(const char *version)
{
    cr_assert_eq(run_program("cp", "-r", source_path(test_format("tests/golden/%s/.", version)), ".").status, 0);
}

static void copy_version_1(void)
{
    copy_files("1");
}

static void copy_version_2(void)
{
    copy_files("2");
}

static void assert_opens_whole(void)
{
    need_program("jq");
    run_result described = run_program(source_path("tests/golden/describe"), build_path("retrace"));
    cr_assert_eq(described.status, 0, "%s", described.err);
    run_result difference = run_program("diff", "contents.txt", scratch_text("now.txt", described.out));
    cr_assert_eq(difference.status, 0, "%s", difference.out);
}

static void assert_replays(const char *trace)
{
    assert_contains(retrace_gives(0, "replay", trace, "--store", "store").out, "replay as recorded");
}

static void assert_store_takes_changes(void)
{
    retrace_gives(0, "mark", "killed", "late", "--store", "store");
    retrace_gives(0, "import", "killed", "-o", "rescued", "--store", "store");
    retrace_gives(0, "remove", "killed", "sealed", "--store", "store");
    assert_contains(retrace_gives(0, "info", "rescued", "--store", "store").out, "late");
    retrace_gives(0, "check", "rescued", "--store", "store");
}

TestSuite(version_1, .init = copy_version_1);
TestSuite(version_2, .init = copy_version_2);

Test(version_1, opens_whole)
{
    assert_opens_whole();
}

Test(version_1, its_recordings_and_savestates_replay)
{
    static const char *const traces[] = {"bricks.rtr", "bricks-cut.rtr", "square-cut.rtr", "stripped.rtr", "sealed"};
    for (size_t i = 0; i < RTR_COUNT(traces); i++)
        assert_replays(traces[i]);
}

Test(version_1, its_store_takes_changes)
{
    assert_store_takes_changes();
}

Test(version_1, equals_the_same_run_in_todays_format_and_no_other)
{
    retrace_gives(0, "replay", "square-cut.rtr", "-o", "square-now.rtr");
    retrace_gives(0, "diff", "square-cut.rtr", "square-now.rtr");
    scratch_text("poke.pad", "wait 9\npoke 0x804001 0x77\nwait 5\n");
    retrace_gives(0, "record", "square.elf", "--from", "square-cut.rtr", "--at", "45", "--script", "poke.pad", "-o",
                  "poked.rtr");
    const char *out = retrace_gives(1, "diff", "square-cut.rtr", "poked.rtr", "--only", "0x804001", "--json").out;
    cr_assert_eq(json_integer_value(json_object_get(parse_json(out), "first_frame")), 55);

    /* Check values were wider then. */
    retrace_gives(0, "strip", "bricks.rtr", "-o", "stripped-now.rtr");
    retrace_gives(0, "diff", "stripped.rtr", "stripped-now.rtr", "--only", "ram.check");
    retrace_gives(0, "record", "bricks.bin", "--option", "cycles=3000", "--frames", "138", "-o", "idle.rtr");
    retrace_gives(0, "strip", "idle.rtr", "-o", "idle-stripped.rtr");
    retrace_gives(1, "diff", "stripped.rtr", "idle-stripped.rtr", "--only", "ram.check");
}

Test(version_2, opens_whole)
{
    assert_opens_whole();
}

Test(version_2, its_recordings_and_savestates_replay)
{
    static const char *const traces[] = {"bricks.rtr",      "bricks-cut.rtr", "stripped.rtr",    "long.rtr",
                                         "square.rtr",      "square-cut.rtr", "square-kept.rtr", "partial.rtr",
                                         "partial-cut.rtr", "from-save.rtr",  "from-state.rtr",  "killed.rtr",
                                         "noisy.rtr",       "sealed"};
    for (size_t i = 0; i < RTR_COUNT(traces); i++)
        assert_replays(traces[i]);
    retrace_gives(0, "replay", "long.rtr", "--at", "4100");
}

Test(version_2, its_exported_savestates_load)
{
    retrace_gives(0, "record", "overrun.nes", "--core", "nes", "--state", "nes.state", "--frames", "5", "-o",
                  "nes.rtr");
    retrace_gives(0, "diff", "nes.rtr", "from-state.rtr", "--to", "4");
    need_program("zstd");
    cr_assert_eq(run_program("zstd", "-d", "psp.state.zst").status, 0);
    retrace_gives(0, "record", "square.elf", "--state", "psp.state", "--frames", "2", "-o", "psp.rtr");
    retrace_gives(0, "replay", "psp.rtr");
}

Test(version_2, its_store_takes_changes)
{
    assert_store_takes_changes();
}
