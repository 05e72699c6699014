/* The game of overrun/, and reading the reports about it. */
#ifndef RTR_TESTS_DEBUG_GAMES_H
#define RTR_TESTS_DEBUG_GAMES_H

#include "tests/support/support.h"

/* Skips the test in a build that cannot step the GB and GBA. */
void need_mgba_headers(void);
/* Such as "overrun.nes". Skips the test if it was not built, or its core is missing. */
const char *overrun_game(const char *name);
/* After so many idle frames, presses B once and A nine times, and then waits a little. Gives the trace. */
const char *record_overrun(const char *name, unsigned idle_frames);
/* Records a program for the 6502 board, which begins at $0600. */
const char *record_6502(const char *name, const uint8_t *program, size_t size, const char *script);

/* It lasts until the test ends. */
const char *json_text(const json_t *value);
/* A path such as "writes.0.instruction.pc". It must be there. */
json_t *member(json_t *root, const char *path);
#define assert_number(root, path, expected) \
    cr_assert_eq(json_integer_value(member(root, path)), (json_int_t)(expected), "%s in %s", path, json_text(root))
#define assert_text(root, path, expected) \
    cr_assert_str_eq(json_text(member(root, path)), test_format("\"%s\"", expected))

#endif
