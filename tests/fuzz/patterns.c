/* The target for a shell pattern, with the text to match on the line after it, which may be a shot's. */
#include "trace/base/patterns.h"
#include "tests/fuzz/targets.h"
#include "trace/base/file.h"
#include "trace/model/shot_line.h"

#include <stdlib.h>
#include <string.h>

/* Groups are only in our own patterns, so their time is not bounded. */
enum { LONGEST_WITH_GROUPS = 24 };

bool fuzz_patterns(const uint8_t *bytes, size_t size)
{
    char *pattern = rtr_format("%.*s", (int)size, (const char *)bytes);
    char *text = pattern ? strchr(pattern, '\n') : NULL;
    bool matched = false;
    if (text) {
        *text++ = 0;
        matched = rtr_matches(pattern, text, 0);
        rtr_matches(pattern, text, size <= LONGEST_WITH_GROUPS ? ~0U : ~(unsigned)RTR_MATCH_GROUPS);
        rtr_shot_line_parse(text, &(rtr_shot_line){0});
    }
    free(pattern);
    return matched;
}
