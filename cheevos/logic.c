#include "cheevos/logic.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

enum { QUOTED_BYTES = 12, FRACTION_DIGITS = 9 };

typedef struct parser {
    const char *start;
    const char *next;
    rtr_logic *logic;
    bool in_value;
    rtr_error *error;
} parser;

static const struct {
    char letter;
    const char *name;
} flags[] = {
    [RTR_FLAG_NONE] = {0, ""},
    [RTR_FLAG_PAUSE_IF] = {'P', "PauseIf"},
    [RTR_FLAG_RESET_IF] = {'R', "ResetIf"},
    [RTR_FLAG_TRIGGER] = {'T', "Trigger"},
    [RTR_FLAG_MEASURED] = {'M', "Measured"},
    [RTR_FLAG_MEASURED_IF] = {'Q', "MeasuredIf"},
    [RTR_FLAG_AND_NEXT] = {'N', "AndNext"},
    [RTR_FLAG_OR_NEXT] = {'O', "OrNext"},
    [RTR_FLAG_RESET_NEXT_IF] = {'Z', "ResetNextIf"},
    [RTR_FLAG_ADD_HITS] = {'C', "AddHits"},
    [RTR_FLAG_SUB_HITS] = {'D', "SubHits"},
    [RTR_FLAG_ADD_SOURCE] = {'A', "AddSource"},
    [RTR_FLAG_SUB_SOURCE] = {'B', "SubSource"},
    [RTR_FLAG_ADD_ADDRESS] = {'I', "AddAddress"},
    [RTR_FLAG_REMEMBER] = {'K', "Remember"},
};

/* In the order of rtr_size, and of the kinds from RTR_OPERAND_DELTA on. */
static const char integer_sizes[] = "MNOPQRSTLUH WXIJGK";
static const char float_sizes[] = "FBHIML";
static const char prefixes[] = "DPB~";

const char *rtr_flag_name(rtr_flag flag)
{
    return flags[flag].name;
}

static char upper(char letter)
{
    return (char)(letter >= 'a' && letter <= 'z' ? letter - 'a' + 'A' : letter);
}

static const char *among(const char *letters, char letter)
{
    return letter ? strchr(letters, upper(letter)) : NULL;
}

static bool take(parser *in, char letter)
{
    if (upper(*in->next) != letter)
        return false;
    in->next++;
    return true;
}

static bool expected(parser *in, const char *what)
{
    if (!*in->next)
        return rtr_fail(in->error, RTR_ERROR_INVALID, "expected %s, but the text ends", what);
    int length = (int)strnlen(in->next, QUOTED_BYTES);
    while ((in->next[length] & 0xc0) == 0x80)
        length++;
    return rtr_fail(in->error, RTR_ERROR_INVALID, "expected %s, not '%.*s'", what, length, in->next);
}

static bool refuse_at(parser *in, const char *place, const char *cause)
{
    in->next = place;
    return rtr_fail(in->error, RTR_ERROR_INVALID, "%s", cause);
}

/* A number that is too large stops at the limit. */
static bool take_number(parser *in, int base, uint32_t limit, const char *what, uint32_t *value)
{
    char *end;
    unsigned long long number = strtoull(in->next, &end, base);
    if (end == in->next)
        return expected(in, what);
    in->next = end;
    *value = (uint32_t)RTR_MIN(number, limit);
    return true;
}

static bool take_memory(parser *in, rtr_operand *operand)
{
    const char *prefix = among(prefixes, *in->next);
    operand->kind = prefix ? (rtr_operand_kind)(RTR_OPERAND_DELTA + (prefix - prefixes)) : RTR_OPERAND_MEMORY;
    in->next += prefix != NULL;
    if (take(in, 'F')) {
        const char *size = among(float_sizes, *in->next);
        if (!size)
            return expected(in, "a float size (F, B, H, I, M or L)");
        operand->size = (rtr_size)(RTR_SIZE_FLOAT + (size - float_sizes));
        in->next++;
    } else if (in->next[0] == '0' && upper(in->next[1]) == 'X') {
        in->next += 2;
        const char *size = among(integer_sizes, *in->next);
        if (!size && (!isxdigit((unsigned char)*in->next) || strncmp(in->next, "0x", 2) == 0))
            return expected(in, "a size letter or an address");
        operand->size = size ? (rtr_size)(size - integer_sizes) : RTR_SIZE_16;
        in->next += size != NULL;
    } else {
        return expected(in, prefix ? "an address such as 0xH1234 after the prefix" : "an address or a number");
    }
    return take_number(in, 16, UINT32_MAX, "a hexadecimal address", &operand->value);
}

/* Digits by hand, because strtod goes by the locale and takes exponents. */
static bool take_signed(parser *in, bool may_be_float, rtr_operand *operand)
{
    bool negative = take(in, '-');
    if (!negative)
        take(in, '+');
    const char *point = in->next + strspn(in->next, DIGITS);
    if (!may_be_float || *point != '.') {
        if (!take_number(in, 10, INT32_MAX, "a number", &operand->value))
            return false;
        operand->value = negative ? 0 - operand->value : operand->value;
        return true;
    }
    double whole = 0;
    for (; in->next < point; in->next++)
        whole = whole * 10 + (*in->next - '0');
    size_t digits = strspn(++in->next, DIGITS);
    if (!digits)
        return expected(in, "digits after the decimal point");
    double fraction = 0;
    double scale = 1;
    for (size_t i = 0; i < digits && i < FRACTION_DIGITS; i++) {
        fraction = fraction * 10 + (in->next[i] - '0');
        scale *= 10;
    }
    in->next += digits;
    double size = whole + fraction / scale;
    operand->kind = RTR_OPERAND_FLOAT;
    operand->value = rtr_number_of_float((float)(negative ? 0 - size : size)).bits;
    return true;
}

static bool take_operand(parser *in, rtr_operand *operand)
{
    const char *first = in->next;
    *operand = (rtr_operand){.kind = RTR_OPERAND_INTEGER};
    if (isdigit((unsigned char)first[0]) && !(first[0] == '0' && upper(first[1]) == 'X'))
        return take_number(in, 10, UINT32_MAX, "a number", &operand->value);
    if (take(in, 'H')) {
        if (first[1] && upper(first[2]) == 'X')
            return refuse_at(in, first, "write h1234 for a constant, or 0xH1234 for an address");
        return take_number(in, 16, UINT32_MAX, "a hexadecimal number", &operand->value);
    }
    if (take(in, 'V') || first[0] == '+' || first[0] == '-')
        return take_signed(in, false, operand);
    if (upper(first[0]) == 'F' && !among(LETTERS, first[1])) {
        in->next++;
        return take_signed(in, true, operand);
    }
    if (first[0] == '{') {
        if (strncmp(first, "{recall}", strlen("{recall}")) != 0)
            return expected(in, "{recall}, the only variable");
        in->next += strlen("{recall}");
        operand->kind = RTR_OPERAND_RECALL;
        return true;
    }
    if (take(in, '@')) {
        /* No client has ever had functions: a call is the number 0. */
        if (!among(LETTERS, *in->next))
            return expected(in, "a function's name");
        in->next += strspn(in->next, LETTERS DIGITS "_");
        return true;
    }
    return take_memory(in, operand);
}

static rtr_operator take_operator(parser *in)
{
    static const char arithmetic[] = "*/%+-&^"; /* in the order of rtr_operator */
    if (take(in, '=')) {
        take(in, '=');
        return RTR_OP_EQUAL;
    }
    if (take(in, '<'))
        return take(in, '=') ? RTR_OP_AT_MOST : RTR_OP_LESS;
    if (take(in, '>'))
        return take(in, '=') ? RTR_OP_AT_LEAST : RTR_OP_GREATER;
    if (in->next[0] == '!' && in->next[1] == '=') {
        in->next += 2;
        return RTR_OP_UNEQUAL;
    }
    const char *sign = among(arithmetic, *in->next);
    if (!sign)
        return RTR_OP_NONE;
    in->next++;
    return (rtr_operator)(RTR_OP_MULTIPLY + (sign - arithmetic));
}

static bool take_flag(parser *in, rtr_flag *flag)
{
    *flag = RTR_FLAG_NONE;
    if (!in->next[0] || in->next[1] != ':')
        return true;
    char letter = upper(in->next[0]);
    if (letter == 'G') {
        in->logic->as_percent = true;
        letter = flags[RTR_FLAG_MEASURED].letter;
    }
    for (size_t i = 0; i < RTR_COUNT(flags); i++) {
        if (flags[i].letter == letter) {
            *flag = (rtr_flag)i;
            in->next += 2;
            return true;
        }
    }
    return expected(in, "a flag (one of A B C D G I K M N O P Q R T Z)");
}

static bool take_target(parser *in, uint32_t *target)
{
    char closer = (char)(take(in, '.') ? '.' : take(in, '(') ? ')' : 0);
    return !closer || (take_number(in, 10, UINT32_MAX, "a hit target", target) &&
                       (take(in, closer) ||
                        expected(in, closer == '.' ? "'.' after the hit target" : "')' after the hit target")));
}

static bool take_condition(parser *in, rtr_condition *condition)
{
    if (!take_flag(in, &condition->flag) || !take_operand(in, &condition->left))
        return false;
    const char *sign = in->next;
    bool computes = rtr_flag_computes(condition->flag);
    condition->op = take_operator(in);
    if (condition->op == RTR_OP_NONE) {
        if (!computes && !(in->in_value && condition->flag == RTR_FLAG_MEASURED))
            return expected(in, "a comparison");
        return strchr("_S)$", *in->next) || expected(in, "an operator or the next condition");
    }
    if (condition->flag == RTR_FLAG_REMEMBER && rtr_operator_compares(condition->op))
        return refuse_at(in, sign, "Remember takes arithmetic, not a comparison");
    if (!take_operand(in, &condition->right) || !take_target(in, &condition->target))
        return false;
    if (computes) {
        /* Old editors left the comparison in place when the flag was changed. */
        if (rtr_operator_compares(condition->op)) {
            condition->op = RTR_OP_NONE;
            condition->right = (rtr_operand){0};
        }
        condition->target = 0;
    }
    return true;
}

static bool has_room(parser *in)
{
    return rtr_logic_size(in->logic) <= RTR_MAX_CONDITIONS ||
           rtr_fail(in->error, RTR_ERROR_LIMIT, "it has more than %d conditions and groups", RTR_MAX_CONDITIONS);
}

static bool add_condition(parser *in, rtr_condition condition, const char *start)
{
    condition.group = in->logic->group_count - 1;
    condition.offset = (uint32_t)(start - in->start);
    condition.length = (uint32_t)(in->next - start);
    return (RTR_ARRAY_PUSH(in->logic->conditions, condition) || rtr_fail_memory(in->error)) && has_room(in);
}

/* `group_target` is that of an earlier Measured in the same group, or 0. */
static bool note_measured(parser *in, rtr_condition *condition, const char *start, uint32_t *group_target)
{
    rtr_logic *logic = in->logic;
    if (*group_target)
        return refuse_at(in, start, "a group can have only one Measured condition");
    if (in->in_value) {
        /* A measured comparison counts the frames on which it holds. */
        *group_target = UINT32_MAX;
        if (rtr_operator_compares(condition->op))
            condition->target = UINT32_MAX;
    } else if (condition->target) {
        *group_target = condition->target;
    } else if (condition->right.kind <= RTR_OPERAND_FLOAT) {
        bool is_float = condition->right.kind == RTR_OPERAND_FLOAT;
        *group_target = rtr_number_unsigned((rtr_number){condition->right.value, is_float});
    } else {
        return refuse_at(in, start, "Measured needs a constant on the right, or a hit target");
    }
    if (logic->measured_target && logic->measured_target != *group_target)
        return refuse_at(in, start, "Measured conditions in different groups need the same target");
    logic->measures = true;
    logic->measured_target = *group_target;
    return true;
}

static bool take_group(parser *in)
{
    const char *group = in->next;
    uint32_t target = 0;
    in->logic->group_count++;
    if (!in->in_value && (!*group || upper(*group) == 'S'))
        return has_room(in);
    do {
        const char *start = in->next;
        rtr_condition condition = {0};
        if (!take_condition(in, &condition))
            return false;
        if (in->in_value && (condition.flag == RTR_FLAG_NONE || condition.flag == RTR_FLAG_TRIGGER))
            return refuse_at(in, start, "each condition of a value needs a flag, and Trigger is not allowed");
        if (condition.flag == RTR_FLAG_MEASURED && !note_measured(in, &condition, start, &target))
            return false;
        if (!add_condition(in, condition, start))
            return false;
    } while (take(in, '_'));
    return !in->in_value || target || refuse_at(in, group, "a value needs a Measured condition");
}

/* The older form of a value has no flags: 0xH1*10_0xH2*-1_v5. */
static bool take_plain_term(parser *in, rtr_condition *term)
{
    *term = (rtr_condition){.flag = RTR_FLAG_ADD_SOURCE};
    if (!take_operand(in, &term->left))
        return false;
    rtr_operator op = take_operator(in);
    if (op == RTR_OP_MULTIPLY && take(in, '-'))
        term->flag = RTR_FLAG_SUB_SOURCE;
    if (op != RTR_OP_NONE) {
        bool has_point = op == RTR_OP_MULTIPLY && in->next[strspn(in->next, "+" DIGITS)] == '.';
        rtr_operand right = {0};
        if (!(has_point ? take_signed(in, true, &right) : take_operand(in, &right)))
            return false;
        if (!rtr_operator_compares(op)) {
            term->op = op;
            term->right = right;
        }
    }
    return strchr("_$:)", *in->next) || expected(in, "an operator or the next term");
}

static bool take_plain_sum(parser *in)
{
    rtr_condition term;
    in->logic->group_count++;
    in->logic->measures = true;
    do {
        const char *start = in->next;
        if (!take_plain_term(in, &term))
            return false;
        if (*in->next != '_' && term.flag == RTR_FLAG_ADD_SOURCE)
            term.flag = RTR_FLAG_MEASURED;
        if (!add_condition(in, term, start))
            return false;
    } while (take(in, '_'));
    return term.flag == RTR_FLAG_MEASURED || add_condition(in, (rtr_condition){.flag = RTR_FLAG_MEASURED}, in->next);
}

static rtr_phase phase_of_chain(const rtr_condition *last)
{
    switch (last->flag) {
    case RTR_FLAG_PAUSE_IF:
        return RTR_PHASE_PAUSE;
    case RTR_FLAG_RESET_IF:
        return RTR_PHASE_RESET;
    case RTR_FLAG_MEASURED:
    case RTR_FLAG_MEASURED_IF:
        return RTR_PHASE_MEASURE;
    default:
        return last->target ? RTR_PHASE_TARGET : RTR_PHASE_OTHER;
    }
}

static void assign_phases(rtr_logic *logic)
{
    rtr_condition *conditions = logic->conditions.items;
    for (size_t i = logic->conditions.count; i--;) {
        if (rtr_flag_ends_chain(conditions[i].flag))
            conditions[i].phase = phase_of_chain(&conditions[i]);
        else if (i + 1 < logic->conditions.count && conditions[i + 1].group == conditions[i].group)
            conditions[i].phase = conditions[i + 1].phase;
        else
            conditions[i].phase = RTR_PHASE_OTHER;
    }
}

static bool take_groups(const char **text, parser in, bool (*take_one)(parser *), char separator)
{
    bool ok;
    in.start = in.next = *text;
    do
        ok = take_one(&in);
    while (ok && take(&in, separator));
    assign_phases(in.logic);
    *text = in.next;
    if (!ok)
        return false;
    in.logic->text = strndup(in.start, (size_t)(in.next - in.start));
    return in.logic->text || rtr_fail_memory(in.error);
}

bool rtr_parse_trigger(const char **text, rtr_logic *trigger, rtr_error *error)
{
    return take_groups(text, (parser){.logic = trigger, .error = error}, take_group, 'S');
}

bool rtr_parse_value(const char **text, rtr_logic *value, rtr_error *error)
{
    bool has_flags = (*text)[0] && (*text)[1] == ':';
    parser in = {.logic = value, .in_value = true, .error = error};
    return take_groups(text, in, has_flags ? take_group : take_plain_sum, '$') &&
           (upper(**text) != 'S' || rtr_fail(error, RTR_ERROR_INVALID, "a value cannot have alt groups"));
}

bool rtr_parse_end(const char *text, rtr_error *error)
{
    return !text[strspn(text, " \t\r\n")] || expected(&(parser){.next = text, .error = error}, "'_' or the end");
}

void rtr_logic_free(rtr_logic *logic)
{
    free(logic->text);
    free(logic->conditions.items);
    *logic = (rtr_logic){0};
}
