/* What cores need of a host that saves and loads their states. */
#include "tests/cores/habit.h"

#include <stdlib.h>

Test(states, each_kind_of_core_starts_from_a_state)
{
    static const char *const kinds[] = {"blocks", "blocks must_initialize", "blocks grows"};
    for (size_t i = 0; i < RTR_COUNT(kinds); i++) {
        prepare_habits("game.nes", kinds[i]);
        record_habits(0, "game.nes", "--frames", "200");
        assert_cut_replays("50");
        assert_cut_replays("150");
    }
}

static bool has_keyframes(void)
{
    return strstr(retrace_gives(0, "changes", "run.rtr", "keyframe").out, "1024") != NULL;
}

Test(states, none_that_a_core_disowns_becomes_a_keyframe)
{
    prepare_habits("game.nes", "blocks");
    record_habits(0, "game.nes", "--frames", "1100");
    cr_assert(has_keyframes());

    prepare_habits("game.nes", "blocks incomplete");
    record_habits(0, "game.nes", "--frames", "1100");
    cr_assert_not(has_keyframes());
    retrace_gives(0, "replay", "run.rtr", "--at", "1050");
    retrace_gives(0, "record", "game.nes", "--from", "run.rtr", "--at", "50", "--frames", "9", "-o", "branch.rtr");
    retrace_gives(0, "replay", "branch.rtr");

    prepare_habits("game.nes", "blocks single_session");
    assert_contains(record_habits(0, "game.nes", "--frames", "1100").err, "last only until it is closed");
    cr_assert_not(has_keyframes());
    retrace_gives(0, "replay", "run.rtr", "--at", "1050");
    retrace_gives(2, "cut", "run.rtr", "--from", "1050", "-o", "cut.rtr");
}

Test(states, those_of_genesis_plus_gx_gain_the_cartridges_ram)
{
    prepare_habits("game.md", "blocks unsaved_cart");
    setenv("HABIT_TITLE", "Genesis Plus GX", true);
    record_habits(0, "game.md", "--frames", "100");
    assert_cut_replays("50");
}
