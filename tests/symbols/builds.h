/* Builds of zoo.c in the test's own folder. Each gives the game's name, or skips the test without its compiler. */
#ifndef RTR_TESTS_SYMBOLS_BUILDS_H
#define RTR_TESTS_SYMBOLS_BUILDS_H

#include "replay/symbols.h"
#include "tests/support/support.h"

/* The flags, such as "-DPADDED", go through the shell. STEM.nes has STEM.dbg and labels/STEM.lbl. */
const char *build_nes(const char *stem, const char *flags);
/* STEM.gba has STEM.elf and maps/STEM.map. */
const char *build_gba(const char *stem, const char *flags);
/* STEM.elf, and maps/STEM.map. */
const char *build_psp(const char *stem, const char *flags);
void shell(const char *command);
/* Gives GAME.rtr, of 30 frames. */
const char *record_game(const char *game);
/* The line of zoo.c that has this text. */
unsigned line_of(const char *text);
rtr_symbols *symbols_of_text(const char *console, const char *text);

#define assert_prints(expected, ...) cr_assert_str_eq(retrace_gives(0, __VA_ARGS__).out, expected)
#define assert_refuses(part, ...) assert_contains(retrace_gives(2, __VA_ARGS__).err, part)

#endif
