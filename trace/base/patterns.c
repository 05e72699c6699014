#include "trace/base/patterns.h"

#include "trace/base/error.h"

#include <ctype.h>
#include <string.h>

typedef struct span {
    const char *next;
    const char *end;
} span;

typedef struct rules {
    unsigned flags;
    const char *hidden_dot; /* in the text, or NULL */
} rules;

/* Once a star has been tried at every length, an earlier one gains nothing by taking more. */
typedef enum verdict { MISMATCH, MATCH, HOPELESS } verdict;

static verdict match(span pattern, span text, const rules *how);

static int fold(char character, const rules *how)
{
    bool folds = how->flags & RTR_MATCH_ANY_CASE && character >= 'A' && character <= 'Z';
    return folds ? character - 'A' + 'a' : (unsigned char)character;
}

static bool is_escape(span pattern, const rules *how)
{
    return *pattern.next == '\\' && !(how->flags & RTR_MATCH_NO_ESCAPES) && pattern.next + 1 < pattern.end;
}

static int take_literal(span *pattern, const rules *how)
{
    pattern->next += is_escape(*pattern, how);
    return fold(*pattern->next++, how);
}

static bool take_class(span *set, char character, bool *found)
{
    static const struct {
        const char *name;
        int (*has)(int character);
    } classes[] = {{"[:alnum:]", isalnum}, {"[:alpha:]", isalpha}, {"[:blank:]", isblank}, {"[:cntrl:]", iscntrl},
                   {"[:digit:]", isdigit}, {"[:graph:]", isgraph}, {"[:lower:]", islower}, {"[:print:]", isprint},
                   {"[:punct:]", ispunct}, {"[:space:]", isspace}, {"[:upper:]", isupper}, {"[:xdigit:]", isxdigit}};
    for (size_t i = 0; i < RTR_COUNT(classes); i++) {
        size_t length = strlen(classes[i].name);
        if ((size_t)(set->end - set->next) < length || memcmp(set->next, classes[i].name, length) != 0)
            continue;
        set->next += length;
        *found |= classes[i].has((unsigned char)character) != 0;
        return true;
    }
    return false;
}

/* False for a bracket that is never closed, which stands for itself. */
static bool take_set(span *pattern, char character, const rules *how, bool *matches)
{
    if (*pattern->next != '[')
        return false;
    span set = {pattern->next + 1, pattern->end};
    bool negated = set.next < set.end && (*set.next == '!' || *set.next == '^');
    set.next += negated;
    bool found = false;
    for (const char *first = set.next; set.next < set.end && (*set.next != ']' || set.next == first);) {
        if (take_class(&set, character, &found))
            continue;
        int low = take_literal(&set, how);
        int high = low;
        if (set.end - set.next >= 2 && set.next[0] == '-' && set.next[1] != ']') {
            set.next++;
            high = take_literal(&set, how);
        }
        found |= fold(character, how) >= low && fold(character, how) <= high;
    }
    if (set.next == set.end)
        return false;
    pattern->next = set.next + 1;
    *matches = found != negated;
    return true;
}

/* The next | or ) that belongs to the group which the pattern is in, or else the pattern's end. */
static const char *end_of_choice(span pattern, const rules *how)
{
    for (unsigned depth = 0; pattern.next < pattern.end;) {
        if (take_set(&pattern, 0, how, &(bool){0}))
            continue;
        if (!depth && (*pattern.next == '|' || *pattern.next == ')'))
            break;
        depth += *pattern.next == '(';
        depth -= *pattern.next == ')';
        take_literal(&pattern, how);
    }
    return pattern.next;
}

/* The ) of a group that begins here, or NULL. */
static const char *end_of_group(span pattern, const rules *how)
{
    if (!(how->flags & RTR_MATCH_GROUPS) || pattern.end - pattern.next < 2 || pattern.next[1] != '(' ||
        !strchr("?*+@!", *pattern.next))
        return NULL;
    const char *end = pattern.next + 1;
    do
        end = end_of_choice((span){end + 1, pattern.end}, how);
    while (end < pattern.end && *end == '|');
    return end < pattern.end ? end : NULL;
}

static bool matches_a_choice(span choices, span text, const rules *how)
{
    for (;;) {
        const char *end = end_of_choice(choices, how);
        if (match((span){choices.next, end}, text, how) == MATCH)
            return true;
        if (end == choices.end)
            return false;
        choices.next = end + 1;
    }
}

static bool matches_group(span pattern, const char *close, span text, const rules *how)
{
    char kind = *pattern.next;
    span choices = {pattern.next + 2, close};
    span rest = {close + 1, pattern.end};
    if ((kind == '?' || kind == '*') && match(rest, text, how) == MATCH)
        return true;
    for (const char *split = text.next; split <= text.end; split++) {
        if (matches_a_choice(choices, (span){text.next, split}, how) == (kind == '!'))
            continue;
        span after = {split, text.end};
        if (match(rest, after, how) == MATCH)
            return true;
        if ((kind == '*' || kind == '+') && split > text.next && matches_group(pattern, close, after, how))
            return true;
    }
    return false;
}

static verdict match_after_star(span rest, span text, const rules *how)
{
    for (; text.next <= text.end; text.next++) {
        verdict found = match(rest, text, how);
        if (found != MISMATCH)
            return found;
    }
    return HOPELESS;
}

static bool take_one(span *pattern, const char *character, const rules *how)
{
    bool matches = true;
    if (*pattern->next == '?')
        pattern->next++;
    else if (!take_set(pattern, *character, how, &matches))
        return take_literal(pattern, how) == fold(*character, how);
    return matches && character != how->hidden_dot;
}

static verdict match(span pattern, span text, const rules *how)
{
    for (; pattern.next < pattern.end; text.next++) {
        const char *close = end_of_group(pattern, how);
        if (close)
            return matches_group(pattern, close, text, how) ? MATCH : MISMATCH;
        if (*pattern.next == '*' && text.next == how->hidden_dot)
            return MISMATCH;
        if (*pattern.next == '*')
            return match_after_star((span){pattern.next + 1, pattern.end}, text, how);
        if (text.next == text.end || !take_one(&pattern, text.next, how))
            return MISMATCH;
    }
    return text.next == text.end ? MATCH : MISMATCH;
}

bool rtr_matches(const char *pattern, const char *text, unsigned flags)
{
    rules how = {flags, flags & RTR_MATCH_NO_HIDDEN && *text == '.' ? text : NULL};
    return match((span){pattern, pattern + strlen(pattern)}, (span){text, text + strlen(text)}, &how) == MATCH;
}
