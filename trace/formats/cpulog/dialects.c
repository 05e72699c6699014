/* Which parser reads a log. Its first instruction decides. */
#include "trace/formats/cpulog/dialects.h"
#include "trace/formats/cpulog/scan.h"

#include <string.h>

rtr_cpulog_line rtr_cpulog_reject(const char *word, const char *cause, rtr_error *error)
{
    const char *end = end_of_word(word);
    rtr_fail(error, RTR_ERROR_INVALID, "'%.*s' %s", (int)RTR_MIN(end - word, SHOWN_LENGTH), word, cause);
    return *skip_blanks(end) && !strchr(":,", end[-1]) ? RTR_CPULOG_BAD : RTR_CPULOG_CUT_SHORT;
}

static rtr_cpulog_line parse(const char *text, rtr_cpulog_form *form, rtr_cpulog_row *row, rtr_error *error)
{
    row->fields = 0;
    if (form->dialect == RTR_CPULOG_ANY_CPU)
        return rtr_cpulog_parse_any(text, form, row, error);
    return rtr_cpulog_parse_6502(text, form, row, error);
}

static rtr_cpulog_line parse_afresh(const char *text, rtr_cpulog_habits habits, rtr_cpulog_dialect dialect,
                                    rtr_cpulog_form *form, rtr_cpulog_row *row, rtr_error *error)
{
    form->dialect = dialect;
    form->habits = habits;
    form->label_count = form->extra_count = 0;
    return parse(text, form, row, error);
}

/* One field is too little to go by, as are counters alone, and a register that is no number is a mistake. */
static bool is_plausible(const rtr_cpulog_form *form)
{
    static const char *const registers[] = {"pc", "a", "x", "y", "sp"};
    size_t numbers = 0;
    bool has_register = false;
    for (const rtr_cpulog_label *label = form->labels; label < form->labels + form->label_count; label++) {
        numbers += label->kind != RTR_CPULOG_AS_TEXT;
        has_register |= label->kind == RTR_CPULOG_AS_HEX && label->field != RTR_CPULOG_BANK;
        for (size_t i = 0; i < RTR_COUNT(registers); i++)
            if (label->kind == RTR_CPULOG_AS_TEXT && spells(label->text, strlen(label->text), registers[i]))
                return false;
    }
    return numbers > 1 && has_register;
}

static bool is_of_any_cpu(const char *text, rtr_cpulog_form *form, rtr_cpulog_row *row)
{
    rtr_error ignored;
    rtr_cpulog_habits habits = {0};
    if (parse_afresh(text, habits, RTR_CPULOG_ANY_CPU, form, row, &ignored) != RTR_CPULOG_INSTRUCTION)
        return false;
    habits.address_is_bare = !rtr_cpulog_has(row->fields, RTR_CPULOG_PC);
    parse_afresh(text, habits, RTR_CPULOG_ANY_CPU, form, row, &ignored);
    return is_plausible(form);
}

rtr_cpulog_line rtr_cpulog_parse(const char *text, rtr_cpulog_form *form, rtr_cpulog_row *row, rtr_error *error)
{
    if (form->is_settled)
        return parse(text, form, row, error);
    const rtr_cpulog_habits none = {0};
    rtr_cpulog_line kind = parse_afresh(text, none, RTR_CPULOG_6502, form, row, error);
    /* Other CPUs have an A, an H and an SP too, which mean other things. */
    bool has_indexes = rtr_cpulog_has(row->fields, RTR_CPULOG_X) && rtr_cpulog_has(row->fields, RTR_CPULOG_Y);
    if (kind == RTR_CPULOG_INSTRUCTION && (has_indexes || !form->label_count))
        return kind;
    if (is_of_any_cpu(text, form, row))
        return RTR_CPULOG_INSTRUCTION;
    return parse_afresh(text, none, RTR_CPULOG_6502, form, row, error);
}
