#ifndef RTR_TESTS_PSP_GUESTS_H
#define RTR_TESTS_PSP_GUESTS_H

#include "tests/support/support.h"

/* Copies one of guest/'s programs into the scratch folder, or skips the test when they were not built. */
const char *psp_guest(const char *name, const char *copy_name);
const char *output_of(const char *trace);
void assert_same_files(const char *a, const char *b);

#endif
