#include "trace/base/os/patterns.h"

#include <fnmatch.h>

bool rtr_matches(const char *pattern, const char *text, unsigned flags)
{
    int options = 0;
    if (flags & RTR_MATCH_ANY_CASE)
        options |= FNM_CASEFOLD;
    if (flags & RTR_MATCH_GROUPS)
        options |= FNM_EXTMATCH;
    if (flags & RTR_MATCH_NO_HIDDEN)
        options |= FNM_PERIOD;
    if (flags & RTR_MATCH_NO_ESCAPES)
        options |= FNM_NOESCAPE;
    return fnmatch(pattern, text, options) == 0;
}
