/* The lines of a 6502's log. */
#include "trace/formats/cpulog/dialects.h"
#include "trace/formats/cpulog/scan.h"
#include "trace/model/m6502/disassemble.h"

#include <string.h>

#define NO_BREAK_SPACE "\xc2\xa0"

enum { MNEMONIC_LENGTH = 3, LONGEST_REGISTER = 2, FLAG_COUNT = 8, REAL_FLAGS = 0xcf, STACK_PAGE_END = 0x200 };

typedef enum value_kind { BYTE, STACK, FLAGS, ADDRESS, CODE, DECIMAL, CYC, PPU } value_kind;

static const struct label {
    const char *name;
    value_kind kind;
    rtr_cpulog_field field;
} labels[] = {
    {"A", BYTE, RTR_CPULOG_A},
    {"X", BYTE, RTR_CPULOG_X},
    {"Y", BYTE, RTR_CPULOG_Y},
    {"P", FLAGS, RTR_CPULOG_P},
    {"SP", STACK, RTR_CPULOG_S},
    {"S", STACK, RTR_CPULOG_S},
    {"PC", ADDRESS, RTR_CPULOG_PC},
    {"BC", CODE, RTR_CPULOG_OPCODE},
    {"CYC", CYC, RTR_CPULOG_CYCLE},
    {"Cycle", DECIMAL, RTR_CPULOG_CYCLE},
    {"Cy", DECIMAL, RTR_CPULOG_CYCLE},
    {"CPUC", DECIMAL, RTR_CPULOG_CYCLE},
    {"PPU", PPU, RTR_CPULOG_SCANLINE},
    {"SL", DECIMAL, RTR_CPULOG_SCANLINE},
    {"V", DECIMAL, RTR_CPULOG_SCANLINE},
    {"H", DECIMAL, RTR_CPULOG_DOT},
    {"DOT", DECIMAL, RTR_CPULOG_DOT},
    {"PPU-Cy", DECIMAL, RTR_CPULOG_DOT},
    {"Fr", DECIMAL, RTR_CPULOG_FRAME},
    {"FC", DECIMAL, RTR_CPULOG_FRAME},
    {"FRAME", DECIMAL, RTR_CPULOG_FRAME},
    {"COUNT", DECIMAL, RTR_CPULOG_COUNT},
    {"BANK", DECIMAL, RTR_CPULOG_BANK},
};

/* Where the next word stands in relation to the disassembly, which is free text and is not kept. */
typedef enum stage { BEFORE_TEXT, AT_OPERAND, IN_TEXT, AFTER_TEXT } stage;

typedef struct parser {
    const char *next;
    rtr_cpulog_form *form;
    rtr_cpulog_row *row;
    rtr_cpulog_labelled extras;
    stage stage;
    int64_t cyc; /* whose meaning depends on the rest of the line */
    bool has_cyc;
    bool has_sl;
    bool is_vice;
    bool past_start; /* a word has come that no address follows */
    bool has_mnemonic;
    bool contradicted; /* a field was given two values */
    const char *bad_word;
    const char *bad_cause;
    bool has_bad_label;
} parser;

static bool has(const parser *line, rtr_cpulog_field field)
{
    return rtr_cpulog_has(line->row->fields, field);
}

/* Capitals are set. Lower case, dots and dashes are clear, and so is a letter that is left out. */
static bool take_flag_letters(const char **text, int64_t *value)
{
    static const char by_bit[] = "CZIDBUVN";
    *value = 0;
    for (; !ends_word(**text) && **text != ','; ++*text) {
        char c = **text;
        char capital = (char)(c & ~' ');
        int spelling = capital == 'T' ? 'U' : capital;
        const char *found = is_letter(c) ? strchr(by_bit, spelling) : NULL;
        if (!found && c != '-' && c != '.')
            return false;
        if (found && c == capital)
            *value |= 1 << (found - by_bit);
    }
    return true;
}

static void set(parser *line, rtr_cpulog_field field, int64_t value)
{
    line->contradicted |= has(line, field) && line->row->values[field] != value;
    line->row->values[field] = value;
    line->row->fields |= 1U << field;
}

/* BizHawk has P twice, and its letters need not show the two bits that are not flags. */
static void set_flags(parser *line, int64_t value)
{
    if (has(line, RTR_CPULOG_P))
        line->contradicted |= ((line->row->values[RTR_CPULOG_P] ^ value) & REAL_FLAGS) != 0;
    else
        set(line, RTR_CPULOG_P, value);
}

/* The flags without a label, each in its place: nvUbdIzc. BizHawk may add a ninth letter, for the RDY pin. */
static bool take_bare_flags(parser *line, const char *end)
{
    static const char *const spellings[FLAG_COUNT] = {"nN", "vV", "uUtTrR", "bB", "dD", "iI", "zZ", "cC"};
    const char *word = line->next;
    bool has_rdy = end - word == FLAG_COUNT + 1 && (word[FLAG_COUNT] | ' ') == 'r';
    if ((end - word != FLAG_COUNT && !has_rdy) || strspn(word, "-") == FLAG_COUNT)
        return false;
    int64_t value = 0;
    for (int i = 0; i < FLAG_COUNT; i++) {
        if (word[i] != '.' && word[i] != '-' && !strchr(spellings[i], word[i]))
            return false;
        value = value << 1 | (word[i] >= 'A' && word[i] <= 'Z');
    }
    set_flags(line, value);
    line->next = end;
    return true;
}

static bool take_byte(const char **text, int64_t *value)
{
    const char *next = skip_blanks(*text);
    next += *next == '$';
    if (!take_hex(&next, BYTE_DIGITS, value) || !ends_word(*next))
        return false;
    *text = next;
    return true;
}

static bool take_code(parser *line)
{
    int64_t code = 0;
    int count = 0;
    for (int64_t byte; count < RTR_M6502_MOST_BYTES && take_byte(&line->next, &byte); count++)
        code |= byte << 8 * count;
    if (count) {
        set(line, RTR_CPULOG_OPCODE, code & UINT8_MAX);
        set(line, RTR_CPULOG_OPERAND, code >> 8);
    }
    return count;
}

static bool is_mnemonic(const char *word)
{
    word += *word == '*';
    return is_letter(word[0]) && is_letter(word[1]) && is_letter(word[2]) && ends_word(word[MNEMONIC_LENGTH]);
}

/* Two decimal digits may be either. They are no opcode if a mnemonic follows that this opcode does not have. */
static bool is_cycle_count(const char *word)
{
    int64_t opcode;
    int64_t operand;
    if (!take_byte(&word, &opcode))
        return true;
    while (take_byte(&word, &operand))
        continue;
    word = skip_blanks(word);
    if (*word == '*' || !is_mnemonic(word))
        return false;
    char text[RTR_M6502_TEXT_SIZE];
    rtr_m6502_disassemble(0, (const uint8_t[RTR_M6502_MOST_BYTES]){(uint8_t)opcode}, text);
    return strncasecmp(word, text, MNEMONIC_LENGTH) != 0;
}

/* A layout of Mesen's has the cycle count right after the address, with no label. The first instruction settles it. */
static void take_bare_cycle(parser *line)
{
    const char *word = skip_blanks(line->next);
    const char *end = word;
    int64_t value;
    if (line->form->is_settled && !line->form->habits.cycle_is_bare)
        return;
    if (!is_digit(*word) || !take_decimal(&end, &value) || !ends_word(*end))
        return;
    bool is_padded = *word == '0' && end - word > 1;
    if (!line->form->is_settled && (is_padded || !is_cycle_count(word)))
        return;
    set(line, RTR_CPULOG_CYCLE, value);
    line->form->habits.cycle_is_bare = true;
    line->next = end;
}

/* C000, C000: or $C000:. In front may be a bank, as in $07:C000:, or VICE's device: .C: for the computer, or a drive's
 * number, which is kept as a bank. The instruction's bytes may follow. */
static bool take_address(parser *line)
{
    const char *next = line->next + (*line->next == '$');
    const char *after_bank = next;
    int64_t bank = RTR_CPULOG_NO_BANK;
    int64_t value;
    bool is_vice = *next == '.' && (next[1] == 'C' || is_digit(next[1])) && next[2] == ':';
    if (is_vice) {
        bank = is_digit(next[1]) ? next[1] - '0' : RTR_CPULOG_NO_BANK;
        next += strlen(".C:");
    } else if (take_hex(&after_bank, BYTE_DIGITS, &value) && *after_bank == ':') {
        bank = value;
        next = after_bank + 1;
    }
    if (!take_hex(&next, ADDRESS_DIGITS, &value) || (*next != ':' && !ends_word(*next)))
        return false;
    set(line, RTR_CPULOG_PC, value);
    if (bank != RTR_CPULOG_NO_BANK)
        set(line, RTR_CPULOG_BANK, bank);
    line->is_vice = is_vice;
    line->next = next + (*next == ':');
    if (!is_vice && line->form->dialect != RTR_CPULOG_APPLEWIN)
        take_bare_cycle(line);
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
    else
        set(line, letter == 'f' ? RTR_CPULOG_FRAME : RTR_CPULOG_COUNT, value);
    line->next = next;
    return true;
}

static bool take_ppu_pair(parser *line)
{
    int64_t scanline;
    int64_t dot;
    if (!take_decimal(&line->next, &scanline) || *line->next != ',')
        return false;
    line->next++;
    if (!take_decimal(&line->next, &dot))
        return false;
    set(line, RTR_CPULOG_SCANLINE, scanline);
    set(line, RTR_CPULOG_DOT, dot);
    line->form->habits.ppu_unsure = true;
    return true;
}

static bool take_count(parser *line, const struct label *label)
{
    int64_t value;
    if (!take_decimal(&line->next, &value))
        return false;
    line->has_sl |= label->field == RTR_CPULOG_SCANLINE;
    if (label->kind == CYC) {
        line->cyc = value;
        line->has_cyc = true;
    } else {
        set(line, label->field, value);
    }
    return true;
}

static bool take_register(parser *line, const struct label *label)
{
    int64_t value;
    line->next += *line->next == '$';
    /* Where only the flags that are set have a letter, "DC" is two of them. */
    bool wants_letters = label->kind == FLAGS && line->form->habits.flags_are_letters;
    bool ok = !wants_letters && take_hex(&line->next, label->kind == ADDRESS ? ADDRESS_DIGITS : BYTE_DIGITS, &value);
    if (!ok && label->kind == STACK)
        ok = take_hex(&line->next, ADDRESS_DIGITS, &value) && value < STACK_PAGE_END;
    if (!ok && label->kind == FLAGS) {
        line->form->habits.flags_are_letters |= !line->form->is_settled;
        ok = take_flag_letters(&line->next, &value);
    }
    if (ok && label->kind == FLAGS)
        set_flags(line, value);
    else if (ok)
        set(line, label->field, label->kind == STACK ? value & UINT8_MAX : value);
    return ok;
}

static bool take_value(parser *line, const struct label *label)
{
    switch (label->kind) {
    case CODE:
        return take_code(line);
    case PPU:
        return take_ppu_pair(line);
    case DECIMAL:
    case CYC:
        return take_count(line, label);
    default:
        return take_register(line, label);
    }
}

static const struct label *find_label(const char *name, size_t length)
{
    for (const struct label *label = labels; label < labels + RTR_COUNT(labels); label++)
        if ((*name & ~' ') == *label->name && spells(name, length, label->name))
            return label;
    return NULL;
}

/* The first ':' or '=' of a word, or its end. */
static const char *find_separator(const char *word)
{
    while (!ends_word(*word) && *word != ':' && *word != '=')
        word++;
    return word;
}

/* Moves past the word's label, if it has one. FCEUX leaves no blank between a long disassembly and "A:". */
static const struct label *take_label(parser *line, const char *separator, const char *end)
{
    if (separator == end || separator == line->next)
        return NULL;
    const struct label *found = find_label(line->next, (size_t)(separator - line->next));
    if (!found && separator[-1] == 'A' && strncmp(end, " X:", strlen(" X:")) == 0)
        found = &labels[0];
    if (found)
        line->next = separator + 1;
    return found;
}

/* NAME:VALUE or NAME=VALUE, unlike "$07:C123", "$10=FF" and "scope::name" in a disassembly. */
static bool looks_labelled(const char *word, const char *separator, const char *end)
{
    const char *name = separator;
    while (name > word && (is_letter(name[-1]) || is_digit(name[-1]) || name[-1] == '_'))
        name--;
    return end - separator > 1 && separator[1] != ':' && is_letter(*name) && (name == word || name[-1] != '$');
}

static bool looks_numeric(const char *word, const char *end)
{
    word += *word == '$';
    bool has_digit = false;
    for (const char *next = word; next < end; next++) {
        if (!isxdigit((unsigned char)*next))
            return false;
        has_digit |= is_digit(*next);
    }
    return has_digit || end - word == BYTE_DIGITS;
}

static bool is_divider(const char *word, const char *end)
{
    while (word < end && (*word == '-' || *word == '|'))
        word++;
    return word == end;
}

/* Whether a word that is no known field can be passed over without losing anything about the CPU. */
static bool pass_text(parser *line, const char *word, const char *end)
{
    size_t length = (size_t)(end - word);
    if (!has(line, RTR_CPULOG_PC))
        return false;
    if (is_divider(word, end) || (spells(word, length, "CPU") && strncmp(end, " Cycle:", strlen(" Cycle:")) == 0))
        return true;
    stage here = *word == ';' ? IN_TEXT : line->stage;
    if (here == AFTER_TEXT)
        return false;
    if (here == AT_OPERAND) {
        line->stage = end[-1] == ',' ? AT_OPERAND : IN_TEXT;
        return true;
    }
    if (looks_numeric(word, end) || (length <= LONGEST_REGISTER && find_label(word, length)))
        return false;
    line->has_mnemonic |= here == BEFORE_TEXT && is_mnemonic(word);
    /* A value follows "=" and "@", as in "LDA $10,X @ 12 = FF". */
    bool awaits_value = end[-1] == '=' || end[-1] == '@' || end[-1] == ',';
    line->stage = here == BEFORE_TEXT || awaits_value ? AT_OPERAND : IN_TEXT;
    return true;
}

static void reject(parser *line, const char *word, const char *cause)
{
    if (line->bad_word)
        return;
    line->bad_word = word;
    line->bad_cause = cause;
}

static bool take_extra(parser *line)
{
    const char *word = line->next;
    size_t length = rtr_cpulog_label_length(word);
    const char *value = word + length + 1;
    if (!length)
        return false;
    const char *cause = rtr_cpulog_take_labelled(&line->extras, word, length, &value);
    if (cause)
        reject(line, word, cause);
    line->has_bad_label |= cause != NULL;
    line->past_start |= !has(line, RTR_CPULOG_A);
    line->next = cause ? end_of_word(word) : value + (*value == ',');
    if (line->stage != BEFORE_TEXT)
        line->stage = AFTER_TEXT;
    return true;
}

/* It comes after the flags, with no label. */
static bool take_vice_cycle(parser *line)
{
    const char *end = line->next;
    int64_t value;
    if (!line->is_vice || !has(line, RTR_CPULOG_P) || !take_decimal(&end, &value) || *skip_blanks(end))
        return false;
    set(line, RTR_CPULOG_CYCLE, value);
    line->next = end;
    return true;
}

static void take_field(parser *line)
{
    const char *word = line->next;
    const char *separator = find_separator(word);
    const char *end = end_of_word(separator);
    const struct label *label = take_label(line, separator, end);
    if (label) {
        bool whole = take_value(line, label) && (ends_word(*line->next) || *line->next == ',');
        if (!whole)
            reject(line, word, "does not have the value that its label calls for");
        line->has_bad_label |= !whole;
        line->next = whole ? line->next + (*line->next == ',') : end_of_word(line->next);
    } else if (!take_bare_flags(line, end)) {
        bool is_labelled = separator < end && looks_labelled(word, separator, end);
        if (is_labelled ? take_extra(line) : take_vice_cycle(line))
            return;
        if (is_labelled || !pass_text(line, word, end))
            reject(line, word, "is not a field of a 6502 log that retrace knows");
        line->has_bad_label |= is_labelled;
        /* An address comes first, or after the registers: one in the middle of a remark is not an instruction's. */
        line->past_start |= !has(line, RTR_CPULOG_A);
        line->next = end;
        return;
    }
    if (line->stage != BEFORE_TEXT)
        line->stage = AFTER_TEXT;
    if (line->contradicted)
        reject(line, word, "contradicts an earlier field of its line");
}

/* Anywhere in a line, so that an instruction too garbled to split into words is not taken for a remark. */
static bool mentions(const char *text, const char *label)
{
    const char *found = strstr(text, label);
    return found && isxdigit((unsigned char)found[strlen(label)]);
}

static bool is_remark(const parser *line, const char *text)
{
    unsigned registers = 1U << RTR_CPULOG_A | 1U << RTR_CPULOG_X | 1U << RTR_CPULOG_Y | 1U << RTR_CPULOG_S;
    if (!has(line, RTR_CPULOG_PC))
        return __builtin_popcount(line->row->fields & registers) < 2 && !(mentions(text, "A:") && mentions(text, "X:"));
    /* BizHawk's heading, "6502: PC, ...", and a label such as "Face:" look like an address with nothing more. */
    return line->row->fields == 1U << RTR_CPULOG_PC && !line->has_bad_label && !line->extras.count &&
           !line->has_mnemonic && strchr(text, ':');
}

/* False for a line of AppleWin's log that begins as an instruction does, and has lost its columns. */
static bool take_start(parser *line)
{
    rtr_cpulog_form *form = line->form;
    /* The prompt of VICE's monitor. */
    if (*line->next == '(' && strncmp(line->next, "(C:$", strlen("(C:$")) == 0)
        line->next = end_of_word(line->next);
    if (form->is_settled && form->dialect != RTR_CPULOG_APPLEWIN)
        return true;
    if (rtr_cpulog_take_applewin(&line->extras, &line->next)) {
        form->dialect = RTR_CPULOG_APPLEWIN;
        return true;
    }
    uint64_t number;
    const char *word = skip_blanks(line->next);
    return !form->is_settled || !*word || !ends_word(word[scan_hex(word, &number)]);
}

rtr_cpulog_line rtr_cpulog_parse_6502(const char *text, rtr_cpulog_form *form, rtr_cpulog_row *row, rtr_error *error)
{
    parser line = {.next = text, .form = form, .row = row, .extras = {form, row, 0, {0}}};
    if (!take_start(&line)) {
        rtr_fail(error, RTR_ERROR_INVALID, "the line does not have the columns of line %zu", form->first_line);
        return RTR_CPULOG_CUT_SHORT;
    }
    while (*(line.next = skip_blanks(line.next))) {
        bool awaits_address = !has(&line, RTR_CPULOG_PC) && !line.past_start;
        if (!awaits_address || (!take_counter(&line) && !take_address(&line)))
            take_field(&line);
    }
    /* Beside a scanline, CYC is the dot, unless the dot has a label of its own. */
    if (line.has_cyc)
        set(&line, line.has_sl && !has(&line, RTR_CPULOG_DOT) ? RTR_CPULOG_DOT : RTR_CPULOG_CYCLE, line.cyc);
    if (line.contradicted)
        reject(&line, "CYC", "contradicts another field of its line");
    if (is_remark(&line, text))
        return RTR_CPULOG_OTHER;
    if (!line.bad_word && has(&line, RTR_CPULOG_PC))
        return rtr_cpulog_end_labelled(&line.extras, error) ? RTR_CPULOG_INSTRUCTION : RTR_CPULOG_CUT_SHORT;
    if (strstr(text, NO_BREAK_SPACE)) {
        rtr_fail(error, RTR_ERROR_INVALID,
                 "the line has no-break spaces, as text from a web page does; use plain ones");
        return RTR_CPULOG_BAD;
    }
    if (!line.bad_word) {
        rtr_fail(error, RTR_ERROR_INVALID, "the line has registers but no address of an instruction");
        return RTR_CPULOG_CUT_SHORT;
    }
    return rtr_cpulog_reject(line.bad_word, line.bad_cause, error);
}
