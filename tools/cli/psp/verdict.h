/* Judging a PSP test by its trace: its text, its last screenshot, and how it ended. */
#ifndef RTR_TOOLS_CLI_PSP_VERDICT_H
#define RTR_TOOLS_CLI_PSP_VERDICT_H

#include "trace/base/picture.h"

#include <retrace/trace.h>

/* The zero value is a pass. */
typedef struct autotest_verdict {
    size_t line;            /* the first that differs, from 1 */
    size_t different_lines; /* compared by position */
    char *expected;         /* that line; NULL past the end of the text */
    char *actual;
    size_t different_pixels;
    rtr_image panels; /* expected, actual and their difference, when pixels differ */
    char *problem;    /* a fault, a limit, a screenshot that was never taken, a program that does not load */
} autotest_verdict;

/* Compares with STEM.expected, and with STEM.expected.bmp where there is one. */
bool autotest_judge(rtr_trace *trace, const char *stem, autotest_verdict *verdict, rtr_error *error);
bool autotest_passed(const autotest_verdict *verdict);
void autotest_verdict_free(autotest_verdict *verdict);

#endif
