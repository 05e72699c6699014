#include "trace/model/shot_line.h"

#include <string.h>

#define BLANKS " \t"
#define DIGITS "0123456789"

/* What follows some blanks and the key, or NULL. */
static char *after_key(char *text, const char *key)
{
    size_t blanks = strspn(text, BLANKS);
    return blanks && strncmp(text + blanks, key, strlen(key)) == 0 ? text + blanks + strlen(key) : NULL;
}

static char *number_after_key(char *text, const char *key)
{
    char *number = after_key(text, key);
    return number && strspn(number, DIGITS) ? number : NULL;
}

bool rtr_shot_line_parse(char *line, rtr_shot_line *shot)
{
    char *label = NULL;
    for (char *word = line; !label && (word = strstr(word, RTR_SHOT_WORD)); word++)
        label = after_key(word + strlen(RTR_SHOT_WORD), "label=");
    if (!label)
        return false;
    for (char *end = label + strlen(label); end > label; end--) {
        char *frame = strchr(BLANKS, end[-1]) ? NULL : number_after_key(end, "frame=");
        if (!frame)
            continue;
        char *tick = number_after_key(frame + strspn(frame, DIGITS), "tick=");
        const char *last = tick ? tick : frame;
        *shot = (rtr_shot_line){label, frame, tick, last + strspn(last, DIGITS)};
        *end = 0;
        return true;
    }
    return false;
}
