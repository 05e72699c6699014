/* Shell patterns, with *, ? and [SET], and regular expressions. */
#ifndef RTR_TRACE_BASE_OS_PATTERNS_H
#define RTR_TRACE_BASE_OS_PATTERNS_H

#include <stdbool.h>

enum rtr_match_flags {
    RTR_MATCH_ANY_CASE = 1,
    RTR_MATCH_GROUPS = 2,     /* ?(A|B), *(A|B), +(A|B), @(A|B) and !(A|B), as in ksh */
    RTR_MATCH_NO_HIDDEN = 4,  /* only a dot matches a leading dot */
    RTR_MATCH_NO_ESCAPES = 8, /* a backslash is an ordinary character */
};

bool rtr_matches(const char *pattern, const char *text, unsigned flags);

enum { RTR_MOST_GROUPS = 10 };

/* Both ends are NULL for a group that took no part. */
typedef struct rtr_group {
    char *begin;
    char *end;
} rtr_group;

/* Finds a POSIX extended regular expression in the text. Group 0 is the whole match. */
bool rtr_regex_find(const char *expression, char *text, rtr_group groups[RTR_MOST_GROUPS]);

#endif
