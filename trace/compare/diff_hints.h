/* What would make a diff between two emulators say more. Hints change no verdict. */
#ifndef RTR_TRACE_COMPARE_DIFF_HINTS_H
#define RTR_TRACE_COMPARE_DIFF_HINTS_H

#include "trace/compare/diff.h"
#include "trace/query/names.h"

typedef struct rtr_diff_hints {
    size_t unwritten_bytes; /* that `written_only` would leave out, for a time or for good */
    int64_t shift;          /* at which memory agrees best, if none was given */
    bool pictures_never_agree;
    bool sound_never_agrees;
} rtr_diff_hints;

/* For the result of that description. Traces of one machine, with the same options, get none. */
bool rtr_diff_find_hints(rtr_trace *a, rtr_trace *b, const rtr_diff_desc *desc, const rtr_diff *diff,
                         rtr_diff_hints *hints, rtr_error *error);

/* The name and both whole values, if a range lies within one number that the symbols know. */
bool rtr_diff_read_variable(const rtr_diff *diff, const rtr_divergence *where, char name[RTR_NAME_TEXT],
                            char values[2][RTR_SCALAR_TEXT]);

#endif
