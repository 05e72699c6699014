/* Writes what one frame of a trace shows as a test. */
#ifndef RTR_TOOLS_CHECKS_ASSERTIONS_MOMENT_H
#define RTR_TOOLS_CHECKS_ASSERTIONS_MOMENT_H

#include "trace/base/words.h"

#include <retrace/trace.h>

typedef struct test_moment {
    rtr_trace *trace;
    uint64_t frame;
    /* These three are written as they are, so the test belongs in the current folder. */
    const char *trace_name;
    const char *symbols; /* may be NULL, as may the last two */
    rtr_words set_files;
    rtr_words values;
    const char *achievement;
    const char *leaderboard;
} test_moment;

/* Asserts the values, the picture's check value, the presence, and the state of the achievement or leaderboard. What is
 * unknown becomes a comment. The test is then run, and is only given if it passes. */
bool test_moment_write(const test_moment *moment, rtr_buffer *text, rtr_error *error);

#endif
