/* Recording the stage core, and our NES ROMs. */
#ifndef RTR_TESTS_CONTENT_STAGE_H
#define RTR_TESTS_CONTENT_STAGE_H

#include "tests/support/support.h"

/* Writes game.stage and run.pad. The cores "stage" and "arcade" are then found by name. */
void prepare_stage(const char *words, const char *script);
/* Also records run.rtr. */
run_result record_stage(const char *words, const char *script);
/* Copies a built ROM to game.nes. Skips the test without it or without Nestopia. */
const char *prepare_rom(const char *name);

#define assert_values(expected, trace, frame, ...) \
    cr_assert_str_eq(retrace_gives(0, "get", trace, "--at", frame, __VA_ARGS__).out, expected)

#endif
