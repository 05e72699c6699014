/* Shell patterns, with *, ? and [SET]. They go byte by byte, and match alike on every system. */
#ifndef RTR_TRACE_BASE_PATTERNS_H
#define RTR_TRACE_BASE_PATTERNS_H

#include <stdbool.h>

enum rtr_match_flags {
    RTR_MATCH_ANY_CASE = 1,
    RTR_MATCH_GROUPS = 2,     /* ?(A|B), *(A|B), +(A|B), @(A|B) and !(A|B), as in ksh; for short texts */
    RTR_MATCH_NO_HIDDEN = 4,  /* only a dot matches a leading dot */
    RTR_MATCH_NO_ESCAPES = 8, /* a backslash is an ordinary character */
};

bool rtr_matches(const char *pattern, const char *text, unsigned flags);

#endif
