/* Recording the core with habits. */
#ifndef RTR_TESTS_CORES_HABIT_H
#define RTR_TESTS_CORES_HABIT_H

#include "tests/support/support.h"

/* Writes the content, gives the core these habits, and lets it be found by the name "habit". */
void prepare_habits(const char *content, const char *habits);
/* Records run.rtr. */
#define record_habits(status, content, ...) \
    retrace_gives(status, "record", content, "--core", "habit", "-o", "run.rtr", "--force", __VA_ARGS__)

#define assert_values(expected, trace, frame, ...) \
    cr_assert_str_eq(retrace_gives(0, "get", trace, "--at", frame, __VA_ARGS__).out, expected)
/* Cuts run.rtr at a frame, and replays the cut, which has nothing but its savestate to start from. */
void assert_cut_replays(const char *frame);

#endif
