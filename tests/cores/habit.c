#include "tests/cores/habit.h"

#include <stdlib.h>

void prepare_habits(const char *content, const char *habits)
{
    scratch_text(content, "a game");
    setenv("HABITS", habits, true);
    setenv("RETRACE_CORE_PATH", build_path("tests/cores"), true);
}

void assert_cut_replays(const char *frame)
{
    retrace_gives(0, "cut", "run.rtr", "--from", frame, "-o", "cut.rtr", "--force");
    cr_assert_str_empty(retrace_gives(0, "replay", "cut.rtr").err);
}
