/* Finding PSP tests: programs NAME.prx that have their expected output in NAME.expected. */
#ifndef RTR_TOOLS_CLI_PSP_CASES_H
#define RTR_TOOLS_CLI_PSP_CASES_H

#include "trace/base/buffer.h"

typedef struct autotest_case {
    char *stem;       /* the program's real path without ".prx" */
    char *root;       /* the folder around the nearest one called "tests", or else the program's own */
    const char *name; /* the end of the stem: from below "tests", or else from below the folder searched */
} autotest_case;

typedef RTR_ARRAY(autotest_case) autotest_cases;

/* Adds one program, or all that are under a folder, in the order of their paths. */
bool autotest_cases_add(autotest_cases *cases, const char *path, rtr_error *error);
/* Keeps the cases whose name contains the shell pattern. */
bool autotest_cases_filter(autotest_cases *cases, const char *pattern, rtr_error *error);
/* Keeps the cases that a file names, one a line. A name that is not among them is an error. */
bool autotest_cases_select(autotest_cases *cases, const char *list_path, rtr_error *error);
void autotest_cases_free(autotest_cases *cases);

#endif
