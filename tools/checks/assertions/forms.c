/* The forms that an assertion can take. */
#include "cheevos/run.h"
#include "tools/checks/assertions/parser.h"
#include "trace/base/text.h"
#include "trace/query/scalar.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

typedef struct form {
    const char *pattern; /* words in capitals stand for the user's */
    claim_kind kind;
    claim_scope scope;
    int detail;
} form;

static const form forms[] = {
    {"achievement ID triggers", CLAIM_TRIGGERS, SCOPE_EVER, 0},
    {"achievement ID never triggers", CLAIM_TRIGGERS, SCOPE_NEVER, 0},
    {"achievement ID is STATE", CLAIM_STATE, SCOPE_ALWAYS, 0},
    {"achievement ID is ever STATE", CLAIM_STATE, SCOPE_EVER, 0},
    {"achievement ID is never STATE", CLAIM_STATE, SCOPE_NEVER, 0},
    {"achievement ID is stored as STATE", CLAIM_STORED_STATE, SCOPE_ALWAYS, 0},
    {"achievement ID measures N", CLAIM_MEASURES, SCOPE_ALWAYS, 0},
    {"achievement ID measures N of TARGET", CLAIM_MEASURES, SCOPE_ALWAYS, 0},
    {"achievement ID condition NUMBER is true", CLAIM_TRUTH, SCOPE_FRAME, true},
    {"achievement ID condition NUMBER is false", CLAIM_TRUTH, SCOPE_FRAME, false},
    {"achievement ID condition NUMBER has N hits", CLAIM_HITS, SCOPE_FRAME, 0},
    {"nothing else triggers", CLAIM_NO_OTHER, SCOPE_RUN, 0},
    {"leaderboard ID starts", CLAIM_LEADERBOARD, SCOPE_EVER, RTR_BOARD_STARTED},
    {"leaderboard ID cancels", CLAIM_LEADERBOARD, SCOPE_EVER, RTR_BOARD_CANCELED},
    {"leaderboard ID submits", CLAIM_LEADERBOARD, SCOPE_EVER, RTR_BOARD_SUBMITTED},
    {"leaderboard ID submits TEXT", CLAIM_LEADERBOARD, SCOPE_EVER, RTR_BOARD_SUBMITTED},
    {"leaderboard ID never starts", CLAIM_LEADERBOARD, SCOPE_NEVER, RTR_BOARD_STARTED},
    {"leaderboard ID never cancels", CLAIM_LEADERBOARD, SCOPE_NEVER, RTR_BOARD_CANCELED},
    {"leaderboard ID never submits", CLAIM_LEADERBOARD, SCOPE_NEVER, RTR_BOARD_SUBMITTED},
    {"leaderboard ID PART condition NUMBER is true", CLAIM_TRUTH, SCOPE_FRAME, true},
    {"leaderboard ID PART condition NUMBER is false", CLAIM_TRUTH, SCOPE_FRAME, false},
    {"leaderboard ID PART condition NUMBER has N hits", CLAIM_HITS, SCOPE_FRAME, 0},
    {"presence is TEXT", CLAIM_PRESENCE, SCOPE_ALWAYS, false},
    {"presence contains TEXT", CLAIM_PRESENCE, SCOPE_ALWAYS, true},
    {"presence ever contains TEXT", CLAIM_PRESENCE, SCOPE_EVER, true},
    {"presence never contains TEXT", CLAIM_PRESENCE, SCOPE_NEVER, true},
    {"presence display DISPLAY condition NUMBER is true", CLAIM_TRUTH, SCOPE_FRAME, true},
    {"presence display DISPLAY condition NUMBER is false", CLAIM_TRUTH, SCOPE_FRAME, false},
    {"presence display DISPLAY condition NUMBER has N hits", CLAIM_HITS, SCOPE_FRAME, 0},
    {"presence display DISPLAY macro MACRO condition NUMBER is true", CLAIM_TRUTH, SCOPE_FRAME, true},
    {"presence display DISPLAY macro MACRO condition NUMBER is false", CLAIM_TRUTH, SCOPE_FRAME, false},
    {"presence display DISPLAY macro MACRO condition NUMBER has N hits", CLAIM_HITS, SCOPE_FRAME, 0},
    {"memory ADDRESS COMPARISON VALUE", CLAIM_VALUE, SCOPE_ALWAYS, 0},
    {"memory ADDRESS ever COMPARISON VALUE", CLAIM_VALUE, SCOPE_EVER, 0},
    {"memory ADDRESS never COMPARISON VALUE", CLAIM_VALUE, SCOPE_NEVER, 0},
    {"column NAME COMPARISON VALUE", CLAIM_VALUE, SCOPE_ALWAYS, 0},
    {"column NAME ever COMPARISON VALUE", CLAIM_VALUE, SCOPE_EVER, 0},
    {"column NAME never COMPARISON VALUE", CLAIM_VALUE, SCOPE_NEVER, 0},
    {"machine faults", CLAIM_STOP, SCOPE_EVER, RTR_MACHINE_FAULTED},
    {"machine exits", CLAIM_STOP, SCOPE_EVER, RTR_MACHINE_EXITED},
    {"output is TEXT", CLAIM_OUTPUT, SCOPE_SPAN, false},
    {"output contains TEXT", CLAIM_OUTPUT, SCOPE_EVER, true},
    {"output never contains TEXT", CLAIM_OUTPUT, SCOPE_NEVER, true},
    {"output matches FILE", CLAIM_OUTPUT_FILE, SCOPE_SPAN, false},
    {"screenshot matches FILE", CLAIM_SCREENSHOT, SCOPE_FRAME, 0},
    {"screenshot matches FILE within N pixels", CLAIM_SCREENSHOT, SCOPE_FRAME, 0},
    {"run matches FILE", CLAIM_GOLDEN, SCOPE_RUN, 0},
};

static bool is_keyword(word candidate, const char *keyword, size_t length)
{
    return !candidate.quoted && strlen(candidate.text) == length && memcmp(candidate.text, keyword, length) == 0;
}

static bool is(word candidate, const char *keyword)
{
    return is_keyword(candidate, keyword, strlen(keyword));
}

static const char *next_part(const char *pattern)
{
    pattern += strcspn(pattern, " ");
    return pattern + (*pattern == ' ');
}

static bool fits_part(word candidate, const char *part)
{
    size_t length = strcspn(part, " ");
    if (strcmp(part, "hits") == 0 && is(candidate, "hit"))
        return true;
    return isupper((unsigned char)*part) || is_keyword(candidate, part, length);
}

static bool fits(const char *pattern, const word *words, size_t count)
{
    for (; count && *pattern; pattern = next_part(pattern), words++, count--)
        if (!fits_part(*words, pattern))
            return false;
    return !count && !*pattern;
}

static bool parse_number(const char *text, uint32_t least, uint32_t *number, rtr_error *error)
{
    uint64_t wide;
    if (!rtr_text_to_u64(text, &wide) || wide < least || wide > UINT32_MAX)
        return rtr_fail(error, RTR_ERROR_INVALID, "expected a whole number from %u to %u, not '%s'", least, UINT32_MAX,
                        text);
    *number = (uint32_t)wide;
    return true;
}

static bool parse_comparison(const char *text, int *orders, rtr_error *error)
{
    static const struct {
        const char *sign;
        int orders;
    } comparisons[] = {
        {"=", RTR_EQUAL},   {"==", RTR_EQUAL},
        {"is", RTR_EQUAL},  {"!=", RTR_LESS | RTR_GREATER | RTR_UNORDERED},
        {"<", RTR_LESS},    {"<=", RTR_LESS | RTR_EQUAL},
        {">", RTR_GREATER}, {">=", RTR_GREATER | RTR_EQUAL},
    };
    for (size_t i = 0; i < RTR_COUNT(comparisons); i++) {
        *orders = comparisons[i].orders;
        if (strcmp(text, comparisons[i].sign) == 0)
            return true;
    }
    return rtr_fail(error, RTR_ERROR_INVALID, "expected =, !=, <, <=, > or >=, not '%s'", text);
}

static bool parse_board_part(const char *text, rtr_board_part *part, rtr_error *error)
{
    for (*part = 0; *part < RTR_BOARD_PART_COUNT; ++*part)
        if (strcmp(text, rtr_board_part_name(*part)) == 0)
            return true;
    return rtr_fail(error, RTR_ERROR_INVALID, "expected start, cancel, submit, value or progress, not '%s'", text);
}

static bool fill_in(const char *placeholder, const char *text, claim *parsed, rtr_error *error)
{
    char name[sizeof "COMPARISON"];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(placeholder, " "), placeholder);
    word part = {.text = name};
    if (is(part, "N"))
        return parse_number(text, 0, &parsed->number, error);
    if (is(part, "NUMBER") || is(part, "TARGET"))
        return parse_number(text, 1, &parsed->second_number, error);
    if (is(part, "DISPLAY"))
        return parse_number(text, 1, &parsed->display, error);
    if (is(part, "MACRO"))
        return parse_number(text, 1, &parsed->macro, error);
    if (is(part, "PART"))
        return parse_board_part(text, &parsed->part, error);
    if (is(part, "COMPARISON"))
        return parse_comparison(text, &parsed->detail, error);
    if (is(part, "STATE")) {
        rtr_state state;
        if (!rtr_state_named(text, &state) || state == RTR_STATE_UNKNOWN)
            return rtr_fail(error, RTR_ERROR_INVALID,
                            "expected waiting, active, paused, reset, primed, triggered or inactive, not '%s'", text);
        parsed->detail = (int)state;
    } else if (is(part, "TEXT") || is(part, "FILE") || is(part, "VALUE")) {
        parsed->text = text;
    } else {
        parsed->subject = text;
    }
    return true;
}

static bool refuse(word first, rtr_error *error)
{
    rtr_buffer known = {0};
    for (size_t i = 0; i < RTR_COUNT(forms); i++)
        if (is_keyword(first, forms[i].pattern, strcspn(forms[i].pattern, " ")))
            rtr_buffer_printf(&known, "\n  %s", forms[i].pattern);
    if (known.size)
        rtr_fail(error, RTR_ERROR_INVALID, "expected one of these, then perhaps `at WHEN` or `from WHEN to WHEN`:%s",
                 known.data);
    else
        rtr_fail(
            error, RTR_ERROR_INVALID,
            "'%s' begins no kind of line: expected test, set, trace, content, script, inputs, frames, core, option, "
            "system-dir, symbols, slice, assume, achievement, nothing, leaderboard, presence, memory, column, "
            "machine, output, screenshot or run",
            first.text);
    rtr_buffer_free(&known);
    return false;
}

/* They may be spelt as the flags of `diff`, with two dashes. */
static const char **find_list(word name, rtr_choice_lists *lists)
{
    name.text += strspn(name.text, "-");
    if (is(name, "only"))
        return &lists->only;
    return is(name, "ignore") ? &lists->ignored : NULL;
}

/* Takes them off the end of `run matches FILE`. */
static bool parse_lists(const word *words, size_t *count, rtr_choice_lists *lists, rtr_error *error)
{
    enum { FORM_WORDS = 3 };
    for (const char **list; *count >= FORM_WORDS + 2 && (list = find_list(words[*count - 2], lists)); *count -= 2) {
        if (*list)
            return rtr_fail(error, RTR_ERROR_INVALID, "`%s` is given twice; join its lists with a comma",
                            words[*count - 2].text);
        *list = words[*count - 1].text;
    }
    return true;
}

bool claim_parse(const word *words, size_t count, claim *parsed, rtr_error *error)
{
    enum { AT_WORDS = 2, SPAN_WORDS = 4 };
    if (is(words[0], "run") && !parse_lists(words, &count, &parsed->compared, error))
        return false;
    const word *end = words + count;
    bool has_span = count > SPAN_WORDS && is(end[-SPAN_WORDS], "from") && is(end[-AT_WORDS], "to");
    if (has_span || (count > AT_WORDS && is(end[-AT_WORDS], "at"))) {
        count -= has_span ? SPAN_WORDS : AT_WORDS;
        parsed->from = words[count + 1].text;
        parsed->to = end[-1].text;
    }
    const form *found = forms;
    while (found < forms + RTR_COUNT(forms) && !fits(found->pattern, words, count))
        found++;
    if (found == forms + RTR_COUNT(forms))
        return refuse(words[0], error);
    if ((found->scope == SCOPE_FRAME && has_span) || (found->scope == SCOPE_RUN && parsed->from))
        return rtr_fail(error, RTR_ERROR_INVALID, "`%s` takes no `%s`", found->pattern, has_span ? "from" : "at");
    parsed->kind = found->kind;
    parsed->scope = found->scope;
    parsed->detail = found->detail;
    parsed->names_column = is(words[0], "column");
    if (is(words[0], "leaderboard"))
        parsed->entry = RTR_ENTRY_LEADERBOARD;
    if (is(words[0], "presence"))
        parsed->entry = RTR_ENTRY_PRESENCE;
    for (const char *part = found->pattern; *part; part = next_part(part), words++)
        if (isupper((unsigned char)*part) && !fill_in(part, words->text, parsed, error))
            return false;
    if (strstr(found->pattern, "contains") && !*parsed->text)
        return rtr_fail(error, RTR_ERROR_INVALID, "every text contains the empty one, so this checks nothing");
    return true;
}

bool claim_parse_value(const claim *asserted, const rtr_trace *trace, rtr_value *value, rtr_error *error)
{
    if (asserted->names_column)
        return rtr_value_parse_column_first(trace, asserted->subject, value, error);
    return rtr_value_parse(trace, asserted->subject, value, error);
}
