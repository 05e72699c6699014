#include "trace/base/os/patterns.h"

#include <fnmatch.h>
#include <regex.h>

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

bool rtr_regex_find(const char *expression, char *text, rtr_group groups[RTR_MOST_GROUPS])
{
    regex_t compiled;
    if (regcomp(&compiled, expression, REG_EXTENDED) != 0)
        return false;
    regmatch_t matches[RTR_MOST_GROUPS];
    bool found = regexec(&compiled, text, RTR_MOST_GROUPS, matches, 0) == 0;
    for (size_t i = 0; found && i < RTR_MOST_GROUPS; i++)
        groups[i] =
            matches[i].rm_so < 0 ? (rtr_group){0} : (rtr_group){text + matches[i].rm_so, text + matches[i].rm_eo};
    regfree(&compiled);
    return found;
}
