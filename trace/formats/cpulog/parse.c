#include "trace/formats/cpulog/cpulog.h"

#include "trace/base/error.h"

#include <ctype.h>
#include <string.h>

enum { ADDRESS_DIGITS = 4, BYTE_DIGITS = 2, MOST_BYTES = 3, MOST_DECIMAL_DIGITS = 18, SHOWN_LENGTH = 24 };

typedef enum value_kind { BYTE, STACK, FLAGS, ADDRESS, CODE, DECIMAL, CYC, PPU } value_kind;

static const struct label {
    const char *name;
    value_kind kind;
    rtr_cpulog_field field;
} labels[] = {
    {"A", BYTE, RTR_CPULOG_A},           {"X", BYTE, RTR_CPULOG_X},
    {"Y", BYTE, RTR_CPULOG_Y},           {"P", FLAGS, RTR_CPULOG_P},
    {"SP", STACK, RTR_CPULOG_S},         {"S", STACK, RTR_CPULOG_S},
    {"PC", ADDRESS, RTR_CPULOG_PC},      {"BC", CODE, RTR_CPULOG_OPCODE},
    {"CYC", CYC, RTR_CPULOG_CYCLE},      {"Cycle", DECIMAL, RTR_CPULOG_CYCLE},
    {"Cy", DECIMAL, RTR_CPULOG_CYCLE},   {"CPUC", DECIMAL, RTR_CPULOG_CYCLE},
    {"PPU", PPU, RTR_CPULOG_SCANLINE},   {"SL", DECIMAL, RTR_CPULOG_SCANLINE},
    {"V", DECIMAL, RTR_CPULOG_SCANLINE}, {"H", DECIMAL, RTR_CPULOG_DOT},
    {"DOT", DECIMAL, RTR_CPULOG_DOT},    {"PPU-Cy", DECIMAL, RTR_CPULOG_DOT},
};

typedef struct parser {
    const char *next;
    rtr_cpulog_row *row;
    int64_t cyc; /* whose meaning depends on the rest of the line */
    bool has_cyc;
    bool has_sl;
    bool past_start; /* a word has come that no address follows */
} parser;

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_letter(char c)
{
    return (c | ' ') >= 'a' && (c | ' ') <= 'z';
}

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static bool ends_word(char c)
{
    return !c || is_blank(c);
}

static const char *skip_blanks(const char *text)
{
    while (is_blank(*text))
        text++;
    return text;
}

/* Exactly that many digits. */
static bool take_hex(const char **text, size_t digits, int64_t *value)
{
    const char *next = *text;
    uint64_t number = 0;
    /* A digit's value is in its low four bits, and nine more for a letter. */
    for (; isxdigit((unsigned char)*next); next++)
        number = number << 4 | ((*next & 0x0fU) + (*next > '9' ? 9 : 0));
    if ((size_t)(next - *text) != digits)
        return false;
    *value = (int64_t)number;
    *text = next;
    return true;
}

static bool take_decimal(const char **text, int64_t *value)
{
    const char *next = skip_blanks(*text);
    bool negative = *next == '-';
    const char *digits = next += negative;
    for (*value = 0; is_digit(*next) && next - digits < MOST_DECIMAL_DIGITS; next++)
        *value = *value * 10 + (*next - '0');
    *value = negative ? -*value : *value;
    *text = next;
    return next > digits;
}

/* Capitals are set. Lower case, dots and dashes are clear, and so is a letter that is left out. */
static bool take_flag_letters(const char **text, int64_t *value)
{
    static const char by_bit[] = "CZIDBUVN";
    *value = 0;
    for (; !ends_word(**text); ++*text) {
        char c = **text;
        char capital = (char)(c & ~' ');
        const char *found = is_letter(c) ? strchr(by_bit, capital == 'T' ? 'U' : capital) : NULL;
        if (!found && c != '-' && c != '.')
            return false;
        if (found && c == capital)
            *value |= 1 << (found - by_bit);
    }
    return true;
}

static void set(parser *line, rtr_cpulog_field field, int64_t value)
{
    line->row->values[field] = value;
    line->row->fields |= 1U << field;
}

static void take_code(parser *line)
{
    int64_t code = 0;
    int count = 0;
    for (; count < MOST_BYTES; count++) {
        const char *next = skip_blanks(line->next);
        int64_t byte;
        next += *next == '$';
        if (!take_hex(&next, BYTE_DIGITS, &byte) || !ends_word(*next))
            break;
        code |= byte << 8 * count;
        line->next = next;
    }
    if (count) {
        set(line, RTR_CPULOG_OPCODE, code & UINT8_MAX);
        set(line, RTR_CPULOG_OPERAND, code >> 8);
    }
}

/* C000, C000: or $C000:, and with a bank in front, $07:C000:. The instruction's bytes may follow. */
static bool take_address(parser *line)
{
    const char *next = line->next + (*line->next == '$');
    const char *after_bank = next;
    int64_t value;
    if (take_hex(&after_bank, BYTE_DIGITS, &value) && *after_bank == ':')
        next = after_bank + 1;
    if (!take_hex(&next, ADDRESS_DIGITS, &value) || (*next != ':' && !ends_word(*next)))
        return false;
    set(line, RTR_CPULOG_PC, value);
    line->next = next + (*next == ':');
    take_code(line);
    return true;
}

/* FCEUX's f, c and i count frames, cycles and instructions. An address such as c000 looks like one, but it has no
 * other address after it, and FCEUX writes its own with a dollar sign and a colon. */
static bool take_counter(parser *line)
{
    char letter = *line->next;
    const char *next = line->next + 1;
    int64_t value;
    if (!strchr("fci", letter) || !is_digit(*next) || !take_decimal(&next, &value) || !ends_word(*next))
        return false;
    const char *address = strchr(next, '$');
    if (!address || address[1 + strspn(address + 1, "0123456789ABCDEF")] != ':')
        return false;
    if (letter == 'c')
        set(line, RTR_CPULOG_CYCLE, value);
    line->next = next;
    return true;
}

static bool take_value(parser *line, const struct label *label)
{
    int64_t value;
    int64_t second;
    bool ok;
    if (label->kind == CODE) {
        take_code(line);
        return true;
    }
    if (label->kind == PPU) {
        ok = take_decimal(&line->next, &value) && *line->next == ',';
        line->next += ok;
        if (!ok || !take_decimal(&line->next, &second))
            return false;
        set(line, RTR_CPULOG_DOT, second);
        line->row->ppu_unsure = true;
    } else if (label->kind == DECIMAL || label->kind == CYC) {
        if (!take_decimal(&line->next, &value))
            return false;
    } else {
        line->next += *line->next == '$';
        ok = take_hex(&line->next, label->kind == ADDRESS ? ADDRESS_DIGITS : BYTE_DIGITS, &value) ||
             (label->kind == STACK && take_hex(&line->next, ADDRESS_DIGITS, &value)) ||
             (label->kind == FLAGS && take_flag_letters(&line->next, &value));
        if (!ok)
            return false;
        value &= label->kind == ADDRESS ? UINT16_MAX : UINT8_MAX;
    }
    line->has_sl |= label->field == RTR_CPULOG_SCANLINE && label->kind == DECIMAL;
    if (label->kind == CYC) {
        line->cyc = value;
        line->has_cyc = true;
    } else {
        set(line, label->field, value);
    }
    return ends_word(*line->next) || *line->next == ',';
}

static bool spells(const char *text, size_t length, const char *name)
{
    size_t same = 0;
    while (same < length && name[same] && (text[same] | ' ') == (name[same] | ' '))
        same++;
    return same == length && !name[same];
}

/* Moves past the word's label, if it has one. FCEUX leaves no blank between a long disassembly and "A:". */
static const struct label *take_label(parser *line, const char *end)
{
    const char *colon = line->next;
    while (colon < end && *colon != ':')
        colon++;
    if (colon == end)
        return NULL;
    size_t length = (size_t)(colon - line->next);
    const struct label *found = NULL;
    for (const struct label *label = labels; label < labels + RTR_COUNT(labels) && !found; label++)
        if (spells(line->next, length, label->name))
            found = label;
    if (!found && length && colon[-1] == 'A' && strncmp(end, " X:", 3) == 0)
        found = &labels[0];
    if (found)
        line->next = colon + 1;
    return found;
}

rtr_cpulog_line rtr_cpulog_parse(const char *text, rtr_cpulog_row *row, rtr_error *error)
{
    *row = (rtr_cpulog_row){0};
    parser line = {.next = text, .row = row};
    const char *bad_word = NULL;
    while (*(line.next = skip_blanks(line.next))) {
        bool awaits_address = !rtr_cpulog_has(row->fields, RTR_CPULOG_PC) && !line.past_start;
        if (awaits_address && (take_counter(&line) || take_address(&line)))
            continue;
        const char *word = line.next;
        const char *end = word;
        while (!ends_word(*end))
            end++;
        const struct label *label = take_label(&line, end);
        if (label && !take_value(&line, label) && !bad_word)
            bad_word = word;
        /* An address comes first, or after the registers: one in the middle of a remark is not an instruction's. */
        line.past_start |= !label && !rtr_cpulog_has(row->fields, RTR_CPULOG_A);
        line.next = RTR_MAX(line.next, end);
    }
    /* Beside a scanline, CYC is the dot, unless the dot has a label of its own. */
    if (line.has_cyc)
        set(&line, line.has_sl && !rtr_cpulog_has(row->fields, RTR_CPULOG_DOT) ? RTR_CPULOG_DOT : RTR_CPULOG_CYCLE,
            line.cyc);
    bool has_pc = rtr_cpulog_has(row->fields, RTR_CPULOG_PC);
    unsigned registers = 1U << RTR_CPULOG_A | 1U << RTR_CPULOG_X | 1U << RTR_CPULOG_Y;
    /* BizHawk's heading, "6502: PC, ...", and a label such as "Face:" look like an address with nothing more. */
    bool is_heading = row->fields == 1U << RTR_CPULOG_PC && !bad_word && strchr(text, ':');
    if (is_heading || (!has_pc && (row->fields & registers) != registers))
        return RTR_CPULOG_OTHER;
    if (bad_word)
        rtr_fail(error, RTR_ERROR_INVALID, "'%.*s' does not have the value that its label calls for",
                 (int)RTR_MIN(strcspn(bad_word, " \t"), SHOWN_LENGTH), bad_word);
    else if (!has_pc)
        rtr_fail(error, RTR_ERROR_INVALID, "the line has registers but no address of an instruction");
    return bad_word || !has_pc ? RTR_CPULOG_BAD : RTR_CPULOG_INSTRUCTION;
}
