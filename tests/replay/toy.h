/* Recording the toy core. */
#ifndef RTR_TESTS_REPLAY_TOY_H
#define RTR_TESTS_REPLAY_TOY_H

#include "tests/support/support.h"

#define TOY build_path("tests/replay/toy_libretro.so")
/* Parts from the other at TOY_BUG. */
#define BUGGY_TOY build_path("tests/replay/buggy_toy_libretro.so")
enum { TOY_BUG = 1500, TOY_FRAMES = 5000 };

/* Writes game.toy and walk.pad, which walks right for 10 frames from frame 100 and then takes the shot "moved". Cores
 * are then found by name. */
void prepare_toy(void);
/* Also records run.rtr. */
void record_toy(void);

#define assert_prints(expected, ...) cr_assert_str_eq(retrace_gives(0, __VA_ARGS__).out, expected)
json_int_t number_of(run_result result, const char *key);

#endif
