#include "tests/content/stage.h"

#define THREE_DISCS "one\ntwo\nthree\n"
/* The lid is open at the keyframe of frame 1024, and disc 2 is in at that of frame 2048. */
#define CHANGES "wait 1000\ndisc 3\nwait 372\ndisc 2 10\nwait 1000\n"

Test(discs, a_change_opens_the_lid_and_leaves_the_disc_in)
{
    record_stage(THREE_DISCS, CHANGES);
    assert_values("0\n0\n0\n", "run.rtr", "999", "6", "7", "disc");
    assert_values("2\n1\n3\n", "run.rtr", "1119", "6", "7", "disc");
    assert_values("2\n0\n0\n", "run.rtr", "1120", "6", "7", "disc");
    assert_values("1\n0\n0\n", "run.rtr", "2500", "6", "7", "disc");
    assert_contains(retrace_gives(0, "info", "run.rtr").out,
                    "disc changes\n  disc 3               1000\n  disc 2               1500\n");
    json_t *changes = json_object_get(parse_json(retrace_gives(0, "info", "run.rtr", "--json").out), "disc_changes");
    cr_assert(
        json_equal(changes, make_json("[{s:i, s:i}, {s:i, s:i}]", "frame", 1000, "disc", 3, "frame", 1500, "disc", 2)));
}

Test(discs, savestates_carry_the_drive)
{
    record_stage(THREE_DISCS, CHANGES);
    retrace_gives(0, "replay", "run.rtr");
    static const char *const frames[] = {"1030", "1130", "2100"};
    for (size_t i = 0; i < RTR_COUNT(frames); i++) {
        cr_assert_null(strstr(retrace_gives(0, "replay", "run.rtr", "--at", frames[i]).err, "warning"));
        retrace_gives(0, "cut", "run.rtr", "--from", frames[i], "-o", "cut.rtr", "--force");
        retrace_gives(0, "replay", "cut.rtr");
    }
}

Test(discs, they_export_as_a_script)
{
    record_stage(THREE_DISCS, CHANGES);
    retrace_gives(0, "export", "run.rtr", "--format", "script", "-o", "again.pad");
    retrace_gives(0, "record", "game.stage", "--core", "stage", "--script", "again.pad", "-o", "again.rtr");
    retrace_gives(0, "diff", "run.rtr", "again.rtr");
}

Test(discs, one_that_is_not_there_is_refused_before_the_run)
{
    static const char *const cases[][3] = {
        {THREE_DISCS, "wait 5\ndisc 4\n", "run.pad:2: there is no disc 4: the content has 3"},
        {"one\n", "disc 1\n", "run.pad:1: there are no discs to change between"},
        {THREE_DISCS, "disc 0\n", "expected the number of a disc"},
        {THREE_DISCS, "disc\n", "expected the number of a disc"},
        {THREE_DISCS, "hold DISC\n", "expected the number of a disc"},
    };
    for (size_t i = 0; i < RTR_COUNT(cases); i++) {
        prepare_stage(cases[i][0], cases[i][1]);
        run_result result =
            retrace_gives(2, "record", "game.stage", "--core", "stage", "--script", "run.pad", "-o", "run.rtr");
        assert_contains(result.err, cases[i][2]);
    }
}
