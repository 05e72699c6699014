/* What the tests of saves, states and pokes share. */
#ifndef RTR_TESTS_STARTS_STARTS_H
#define RTR_TESTS_STARTS_STARTS_H

#include "tests/cores/habit.h"
#include "tests/pad/ps1_support.h"
#include "tests/psp/guests.h"
#include "tests/replay/roms/roms.h"

/* Records run.rtr. */
#define record(status, content, ...) retrace_gives(status, "record", content, "-o", "run.rtr", "--force", __VA_ARGS__)

/* Writes a file in which each byte is `pattern_at` its offset, and gives the bytes with room for more. */
rtr_buffer patterned_file(const char *name, size_t size);
uint8_t pattern_at(size_t offset);
const char *scratch_contents(const char *name, size_t *size);
void remove_scratch(const char *name);
/* The value at the trace's last frame. */
long last_value(const char *trace, const char *address);
long value_at(const char *trace, const char *frame, const char *address);

#endif
