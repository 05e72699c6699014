/* PSP tests: programs NAME.prx that have their expected output in NAME.expected. */
#ifndef RTR_TOOLS_CHECKS_AUTOTEST_AUTOTEST_H
#define RTR_TOOLS_CHECKS_AUTOTEST_AUTOTEST_H

#include "trace/base/picture.h"
#include "trace/base/words.h"

#include <retrace/trace.h>

typedef struct autotest_verdict {
    bool passed;
    uint64_t frames;
    size_t line;            /* the first that differs, from 1 */
    size_t different_lines; /* compared by position */
    char *expected;         /* that line; NULL past the end of the text */
    char *actual;
    size_t different_pixels;
    rtr_image panels; /* expected, actual and their difference, when pixels differ */
    char *problem;    /* a fault, a limit, a screenshot that was never taken, a program that does not load */
    rtr_words warnings;
} autotest_verdict;

typedef struct autotest_case {
    char *stem;       /* the program's real path without ".prx" */
    char *root;       /* the folder around the nearest one called "tests", or else the program's own */
    const char *name; /* the end of the stem: from below "tests", or else from below the folder searched */
    autotest_verdict verdict;
} autotest_case;

typedef RTR_ARRAY(autotest_case) autotest_cases;

typedef struct autotest_suite {
    char *const *paths; /* programs, or folders of them */
    size_t path_count;
    const char *filter; /* a shell pattern that names must contain; these four may be NULL */
    const char *list;   /* a file that names the tests to run, one a line */
    const char *host0;
    const char *keep; /* a folder for each test's trace, and for pictures that differ */
    bool replace;     /* even files there that are neither */
    uint64_t frames;  /* the two limits of each test */
    uint64_t seconds;
    unsigned jobs;
    rtr_warnings warnings;                       /* of tests that were not built */
    void (*finished)(const autotest_case *test); /* told of each in order; may be NULL */
} autotest_suite;

/* Fills an empty list, which needs freeing even after a failure. */
bool autotest_run(const autotest_suite *suite, autotest_cases *cases, rtr_error *error);
void autotest_cases_free(autotest_cases *cases);

/* Two steps of that. The second compares with STEM.expected, and with STEM.expected.bmp where there is one. */
bool autotest_find(const autotest_suite *suite, autotest_cases *cases, rtr_error *error);
bool autotest_judge(rtr_trace *trace, const char *stem, autotest_verdict *verdict, rtr_error *error);

#endif
