#include "engine/pad/syntax.h"

#include "engine/pad/merge.h"

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

enum { DEFAULT_PRESS = 12, DEFAULT_PATIENCE = 3600, MAX_DECIMALS = 4, FULL_TILT = 127 };

static const struct {
    const char *name;
    rtr_pad_verb verb;
    uint8_t default_count;
} verbs[] = {
    {"WAIT", RTR_PAD_WAIT, 1},
    {"TAP", RTR_PAD_TAP, DEFAULT_PRESS},
    {"PRESS", RTR_PAD_TAP, DEFAULT_PRESS},
    {"HOLD", RTR_PAD_HOLD, DEFAULT_PRESS},
    {"SHOT", RTR_PAD_SHOT, 0},
    {"SCREENSHOT", RTR_PAD_SHOT, 0},
    {"MARK", RTR_PAD_SHOT, 0},
    {"SNAP", RTR_PAD_SNAP, 1},
    {"KEEP", RTR_PAD_KEEP, 0},
    {"RELEASE", RTR_PAD_RELEASE, 0},
    {"PORT", RTR_PAD_PORT, 0},
    {"REPEAT", RTR_PAD_REPEAT, 0},
    {"END", RTR_PAD_END, 0},
    {"POKE", RTR_PAD_POKE, 0},
    {"FREEZE", RTR_PAD_FREEZE, 0},
    {"THAW", RTR_PAD_THAW, 0},
    {"DISC", RTR_PAD_TAP, RTR_PAD_LID_FRAMES}, /* `disc 2` is `tap DISC=2 120` */
};

/* A button's usual name comes first. */
static const struct {
    const char *name;
    uint16_t button;
    uint8_t remark;
} buttons[] = {
    {"SELECT", RTR_BUTTON_SELECT, 0},
    {"START", RTR_BUTTON_START, 0},
    {"UP", RTR_BUTTON_UP, 0},
    {"RIGHT", RTR_BUTTON_RIGHT, 0},
    {"DOWN", RTR_BUTTON_DOWN, 0},
    {"LEFT", RTR_BUTTON_LEFT, 0},
    {"L1", RTR_BUTTON_L1, 0},
    {"R1", RTR_BUTTON_R1, 0},
    {"L2", RTR_BUTTON_L2, 0},
    {"R2", RTR_BUTTON_R2, 0},
    {"L3", RTR_BUTTON_L3, 0},
    {"R3", RTR_BUTTON_R3, 0},
    {"TRIANGLE", RTR_BUTTON_TRIANGLE, 0},
    {"CIRCLE", RTR_BUTTON_CIRCLE, 0},
    {"CROSS", RTR_BUTTON_CROSS, 0},
    {"SQUARE", RTR_BUTTON_SQUARE, 0},
    {"O", RTR_BUTTON_CIRCLE, 0},
    {"X", RTR_BUTTON_CROSS, RTR_PAD_SAID_X},
    {"A", RTR_BUTTON_CIRCLE, RTR_PAD_SAID_NINTENDO},
    {"B", RTR_BUTTON_CROSS, RTR_PAD_SAID_NINTENDO},
    {"Y", RTR_BUTTON_SQUARE, RTR_PAD_SAID_NINTENDO},
    {"SNES_X", RTR_BUTTON_TRIANGLE, 0},
    {"L", RTR_BUTTON_L1, 0},
    {"R", RTR_BUTTON_R1, 0},
};

static const char *const axis_names[RTR_AXIS_COUNT] = {"LX", "LY", "RX", "RY"};
static const char *const tilt_names[RTR_AXIS_COUNT][2] = {
    {"LSTICK_LEFT", "LSTICK_RIGHT"},
    {"LSTICK_UP", "LSTICK_DOWN"},
    {"RSTICK_LEFT", "RSTICK_RIGHT"},
    {"RSTICK_UP", "RSTICK_DOWN"},
};

/* One of the unit lasts frames/per frames. A second is 60 frames on every machine, as in the original language. */
static const struct {
    const char *name;
    uint16_t frames;
    uint16_t per;
} units[] = {
    {"", 1, 1},      {"F", 1, 1},       {"FRAME", 1, 1},    {"FRAMES", 1, 1}, {"S", 60, 1},   {"SEC", 60, 1},
    {"SECS", 60, 1}, {"SECOND", 60, 1}, {"SECONDS", 60, 1}, {"MS", 3, 50},    {"M", 3600, 1}, {"MIN", 3600, 1},
};

/* What is left of the line being read. */
typedef struct line_reader {
    const char *next;
    const char *end;
    rtr_pad_parser *parser;
    rtr_pad_command *command;
    rtr_pad_problem *problem;
} line_reader;

static bool fail(line_reader *line, const char *cause, rtr_pad_word word, const char *hint)
{
    line->problem->line = line->parser->line;
    line->problem->cause = cause;
    line->problem->word.text = word.text;
    line->problem->word.size = word.size;
    line->problem->hint = hint;
    return false;
}

static rtr_pad_word between(const char *start, const char *end)
{
    return (rtr_pad_word){start, (size_t)(end - start)};
}

static rtr_pad_word after(rtr_pad_word word, size_t skipped)
{
    return between(word.text + skipped, word.text + word.size);
}

static char upper(char letter)
{
    return letter >= 'a' && letter <= 'z' ? (char)(letter - 'a' + 'A') : letter;
}

static bool is_blank(char letter)
{
    return letter == ' ' || letter == '\t';
}

static bool is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

static bool is_named(rtr_pad_word word, const char *name)
{
    size_t i = 0;
    while (i < word.size && name[i] && upper(word.text[i]) == name[i])
        i++;
    return i == word.size && !name[i];
}

/* The word up to its first one or other letter, or all of it. */
static rtr_pad_word before(rtr_pad_word word, char one, char other)
{
    size_t size = 0;
    while (size < word.size && word.text[size] != one && word.text[size] != other)
        size++;
    return between(word.text, word.text + size);
}

/* Empty at the end of the line, and at a comment. */
static rtr_pad_word take_word(line_reader *line)
{
    while (line->next < line->end && is_blank(*line->next))
        line->next++;
    const char *start = line->next;
    while (line->next < line->end && !is_blank(*line->next) && *line->next != '#')
        line->next++;
    return between(start, line->next);
}

/* Takes the leading digits off the word, and returns how many. A huge value stops just above RTR_PAD_MAX_FRAMES. */
static size_t take_digits(rtr_pad_word *word, uint32_t *value)
{
    size_t count = 0;
    for (*value = 0; count < word->size && is_digit(word->text[count]); count++)
        *value = *value > RTR_PAD_MAX_FRAMES / 10 ? RTR_PAD_MAX_FRAMES + 1
                                                  : *value * 10 + (uint32_t)(word->text[count] - '0');
    word->text += count;
    word->size -= count;
    return count;
}

static bool is_number(rtr_pad_word word, uint32_t least, uint32_t most, uint32_t *value)
{
    return take_digits(&word, value) && !word.size && *value >= least && *value <= most;
}

static bool read_duration(line_reader *line)
{
    rtr_pad_word word = take_word(line);
    if (!word.size)
        return true;
    rtr_pad_word rest = after(word, 0);
    uint32_t whole;
    uint32_t fraction = 0;
    size_t digits = take_digits(&rest, &whole);
    size_t decimals = 0;
    if (rest.size && rest.text[0] == '.') {
        rest.text++;
        rest.size--;
        decimals = take_digits(&rest, &fraction);
    }
    size_t unit = 0;
    while (unit < COUNT(units) && !is_named(rest, units[unit].name))
        unit++;
    if (digits + decimals == 0 || unit == COUNT(units))
        return fail(line, "expected a duration, not", word, "write frames (30) or a time (2s, 1.5s, 500ms, 2min)");
    if (decimals > MAX_DECIMALS)
        return fail(line, "too many decimals in", word, "four are enough to name any frame");
    uint32_t frames = units[unit].frames;
    uint32_t per = units[unit].per;
    if (fraction && frames == per)
        return fail(line, "frames come whole, unlike", word, "for seconds, add an s");
    uint32_t scale = 1;
    while (decimals--)
        scale *= 10;
    uint32_t parts = (whole % per * scale + fraction) * frames;
    uint64_t total = (uint64_t)(whole / per) * frames + (parts + per * scale / 2) / (per * scale);
    if (whole > RTR_PAD_MAX_FRAMES || total > RTR_PAD_MAX_FRAMES)
        return fail(line, "too long a duration:", word, NULL);
    if (!total && (whole || fraction))
        return fail(line, "less than half a frame:", word, NULL);
    if (total)
        line->command->count = (uint32_t)total;
    else if (line->command->count)
        line->command->remarks |= RTR_PAD_SAID_ZERO;
    return true;
}

static bool read_axis(line_reader *line, rtr_pad_word item, int8_t *axis)
{
    rtr_pad_word value = after(item, before(item, '=', '=').size);
    bool negative = value.size > 1 && value.text[1] == '-';
    uint32_t size = 0;
    bool is_bare_release = !value.size && line->command->verb == RTR_PAD_RELEASE;
    bool is_position = value.size && is_number(after(value, negative ? 2 : 1), 0, FULL_TILT + negative, &size);
    if (!is_bare_release && !is_position)
        return fail(line, "expected a stick position from -128 to 127 in", item, "as in LX=-64, where 0 is the centre");
    *axis = (int8_t)(negative ? -(int)size : (int)size);
    return true;
}

static bool read_disc(line_reader *line, rtr_pad_word number)
{
    uint32_t disc = 1;
    bool needs_number = number.size || line->command->verb != RTR_PAD_RELEASE;
    if (needs_number && !is_number(number, 1, RTR_PAD_MAX_DISC, &disc))
        return fail(line, "expected the number of a disc, from 1 to 99, not", number, "as in: disc 2");
    line->command->input.disc = (uint16_t)disc;
    return true;
}

static bool read_item(line_reader *line, rtr_pad_word written)
{
    unsigned port = line->parser->port;
    size_t prefix = 0;
    if (written.size > 2 && upper(written.text[0]) == 'P' && written.text[2] == ':') {
        port = (unsigned)(written.text[1] - '1');
        prefix = sizeof "P1:" - 1;
        if (port >= RTR_PAD_COUNT)
            return fail(line, "no such port in", written, "the ports are P1 to P4");
    }
    rtr_pad_word item = after(written, prefix);
    rtr_pad *pad = &line->command->input.ports[port];
    if (is_named(written, "RESET")) {
        line->command->input.switches |= RTR_SWITCH_RESET;
        return true;
    }
    rtr_pad_word name = before(written, '=', '=');
    if (is_named(name, "DISC"))
        return read_disc(line, after(written, name.size + (name.size < written.size)));
    for (size_t i = 0; i < COUNT(buttons); i++) {
        if (is_named(item, buttons[i].name)) {
            pad->buttons |= buttons[i].button;
            line->command->remarks |= buttons[i].remark;
            return true;
        }
    }
    for (unsigned axis = 0; axis < RTR_AXIS_COUNT; axis++) {
        bool negative = is_named(item, tilt_names[axis][0]);
        bool tilted = negative || is_named(item, tilt_names[axis][1]);
        if (!tilted && !is_named(before(item, '=', '='), axis_names[axis]))
            continue;
        line->command->named_axes[port] |= (uint8_t)(1 << axis);
        pad->axes[axis] = negative ? -FULL_TILT - 1 : FULL_TILT;
        return tilted || read_axis(line, item, &pad->axes[axis]);
    }
    return fail(line, "unknown button", written,
                "there are UP, DOWN, LEFT, RIGHT, START, SELECT, CROSS, CIRCLE, SQUARE, TRIANGLE, L1 to L3, R1 to R3, "
                "A, B, Y, SNES_X, L, R, RESET, and sticks such as LX=-64");
}

static bool read_mask(line_reader *line, rtr_pad_word mask)
{
    for (size_t done = 0; done <= mask.size;) {
        rtr_pad_word item = before(after(mask, done), '+', ',');
        if (!item.size)
            return fail(line, "a button is missing in", mask, "join buttons without spaces, as in UP+CROSS");
        if (!read_item(line, item))
            return false;
        done += item.size + 1;
    }
    return true;
}

static int hex_digit(char letter)
{
    letter = upper(letter);
    if (is_digit(letter))
        return letter - '0';
    return letter >= 'A' && letter <= 'F' ? letter - 'A' + 10 : -1;
}

/* One byte of a quoted label. Gives 0 for a bad escape. */
static char take_quoted(const char **next, const char *end)
{
    const char *at = (*next)++;
    if (*at != '\\')
        return *at;
    if (end - at >= 2 && (at[1] == '\\' || at[1] == '"'))
        return *(*next)++;
    if (end - at < 4 || at[1] != 'x' || hex_digit(at[2]) < 0 || hex_digit(at[3]) < 0)
        return 0;
    *next += 3;
    return (char)(hex_digit(at[2]) * 16 + hex_digit(at[3]));
}

static bool read_label(line_reader *line, rtr_pad_word verb)
{
    rtr_pad_word first = take_word(line);
    if (!first.size)
        return fail(line, "a label is missing after", verb, NULL);
    size_t size = 0;
    line->next = first.text;
    if (*line->next == '"') {
        for (line->next++; line->next < line->end && *line->next != '"'; size++)
            if (!take_quoted(&line->next, line->end))
                return fail(line, "bad escape in the label", between(first.text, line->end),
                            "the escapes are \\\", \\\\ and \\x01 to \\xff");
        if (line->next == line->end)
            return fail(line, "no closing quote in the label", between(first.text, line->end), NULL);
        line->next++;
    } else {
        /* A # inside a label belongs to it. */
        for (; line->next < line->end && *line->next && !is_blank(*line->next); size++)
            line->next++;
    }
    line->command->label.text = first.text;
    line->command->label.size = (size_t)(line->next - first.text);
    return (size && size <= RTR_PAD_MAX_LABEL) ||
           fail(line, "a label takes 1 to 255 bytes, unlike", line->command->label, NULL);
}

static bool read_buttons(line_reader *line, rtr_pad_word verb)
{
    rtr_pad_word mask = take_word(line);
    if (mask.size)
        return read_mask(line, mask);
    if (line->command->verb == RTR_PAD_RELEASE) {
        for (unsigned port = 0; port < RTR_PAD_COUNT; port++) {
            line->command->input.ports[port].buttons = UINT16_MAX;
            line->command->named_axes[port] = UINT8_MAX;
        }
        line->command->input.switches = UINT16_MAX;
        line->command->input.disc = UINT16_MAX;
        return true;
    }
    return line->command->verb == RTR_PAD_SNAP || fail(line, "a button is missing after", verb, NULL);
}

static bool read_count(line_reader *line, rtr_pad_word verb, uint32_t least, uint32_t most, const char *cause)
{
    rtr_pad_word word = take_word(line);
    if (!word.size)
        return fail(line, "a number is missing after", verb, NULL);
    return is_number(word, least, most, &line->command->count) || fail(line, cause, word, NULL);
}

static bool read_word(line_reader *line, rtr_pad_word *word)
{
    rtr_pad_word taken = take_word(line);
    word->text = taken.text;
    word->size = taken.size;
    return taken.size;
}

/* Takes the next word only if it is this one. */
static bool take_keyword(line_reader *line, const char *name)
{
    const char *start = line->next;
    if (is_named(take_word(line), name))
        return true;
    line->next = start;
    return false;
}

static bool read_until(line_reader *line, rtr_pad_word verb)
{
    static const char form[] = "write `wait until ADDR[:SIZE] OP VALUE [within N]`, with spaces round OP";
    rtr_pad_command *command = line->command;
    command->verb = RTR_PAD_UNTIL;
    command->count = DEFAULT_PATIENCE;
    if (!read_word(line, &command->target) || !read_word(line, &command->sign) || !read_word(line, &command->value))
        return fail(line, "a whole condition is missing after", verb, form);
    if (!take_keyword(line, "WITHIN"))
        return true;
    if (take_keyword(line, ""))
        return fail(line, "a limit is missing in this", verb, form);
    return read_duration(line);
}

static bool read_operands(line_reader *line, rtr_pad_word verb)
{
    if (is_named(verb, "DISC"))
        return read_disc(line, take_word(line)) && read_duration(line);
    switch (line->command->verb) {
    case RTR_PAD_WAIT:
        return take_keyword(line, "UNTIL") ? read_until(line, verb) : read_duration(line);
    case RTR_PAD_POKE:
    case RTR_PAD_FREEZE:
        return (read_word(line, &line->command->target) && read_word(line, &line->command->value)) ||
               fail(line, "an address and a value must follow", verb, "as in 0x359c:u16 999");
    case RTR_PAD_THAW:
        read_word(line, &line->command->target);
        return true;
    case RTR_PAD_TAP:
    case RTR_PAD_HOLD:
        return read_buttons(line, verb) && read_duration(line);
    case RTR_PAD_SHOT:
        return read_label(line, verb) && read_duration(line);
    case RTR_PAD_SNAP:
        return read_label(line, verb) && read_buttons(line, verb);
    case RTR_PAD_KEEP:
    case RTR_PAD_RELEASE:
        return read_buttons(line, verb);
    case RTR_PAD_PORT:
        if (!read_count(line, verb, 1, RTR_PAD_COUNT, "the ports are 1 to 4, not"))
            return false;
        line->parser->port = line->command->count - 1;
        return true;
    case RTR_PAD_REPEAT:
        return read_count(line, verb, 1, RTR_PAD_MAX_FRAMES, "expected a number of rounds from 1 up, not");
    default:
        return true;
    }
}

static bool read_command(line_reader *line, rtr_pad_word verb)
{
    size_t i = 0;
    while (i < COUNT(verbs) && !is_named(verb, verbs[i].name))
        i++;
    if (i == COUNT(verbs))
        return fail(line, "unknown command", verb,
                    "the commands are wait, tap, hold, shot, snap, keep, release, port, disc, poke, freeze, thaw, "
                    "repeat and end");
    line->command->verb = verbs[i].verb;
    line->command->count = verbs[i].default_count;
    if (!read_operands(line, verb))
        return false;
    rtr_pad_word extra = take_word(line);
    return !extra.size || fail(line, "unexpected", extra, "a duration is one word, and a comment begins with #");
}

void rtr_pad_parser_start(rtr_pad_parser *parser, const char *text, size_t size)
{
    bool byte_order_mark = size >= 3 && text[0] == '\xef' && text[1] == '\xbb' && text[2] == '\xbf';
    parser->next = byte_order_mark ? text + 3 : text;
    parser->end = text + size;
    parser->line = 0;
    parser->port = 0;
}

bool rtr_pad_parser_next(rtr_pad_parser *parser, rtr_pad_command *command, rtr_pad_problem *problem)
{
    command->verb = RTR_PAD_DONE;
    command->count = 0;
    command->label.text = parser->next;
    command->label.size = 0;
    command->target.text = command->sign.text = command->value.text = parser->next;
    command->target.size = command->sign.size = command->value.size = 0;
    command->remarks = 0;
    rtr_input_clear(&command->input);
    for (unsigned port = 0; port < RTR_PAD_COUNT; port++)
        command->named_axes[port] = 0;
    while (parser->next < parser->end) {
        rtr_pad_word text = before(between(parser->next, parser->end), '\n', '\r');
        line_reader line = {text.text, text.text + text.size, parser, command, problem};
        parser->line++;
        parser->next = line.end;
        if (parser->next < parser->end && *parser->next == '\r')
            parser->next++;
        if (parser->next < parser->end && *parser->next == '\n')
            parser->next++;
        rtr_pad_word verb = take_word(&line);
        if (verb.size)
            return read_command(&line, verb);
    }
    return true;
}

uint32_t rtr_pad_command_frames(const rtr_pad_command *command)
{
    switch (command->verb) {
    case RTR_PAD_TAP:
    case RTR_PAD_SHOT:
        return command->count + RTR_PAD_GAP;
    case RTR_PAD_WAIT:
    case RTR_PAD_HOLD:
    case RTR_PAD_SNAP:
    case RTR_PAD_UNTIL:
        return command->count;
    default:
        return 0;
    }
}

size_t rtr_pad_command_label(const rtr_pad_command *command, char label[RTR_PAD_MAX_LABEL + 1])
{
    bool quoted = command->label.size && command->label.text[0] == '"';
    const char *next = command->label.text + quoted;
    const char *end = command->label.text + command->label.size - quoted;
    size_t size = 0;
    while (next < end)
        label[size++] = quoted ? take_quoted(&next, end) : *next++;
    label[size] = 0;
    return size;
}

const char *rtr_pad_button_name(uint16_t button)
{
    for (size_t i = 0; i < COUNT(buttons); i++)
        if (buttons[i].button == button)
            return buttons[i].name;
    return NULL;
}

const char *rtr_pad_axis_name(unsigned axis)
{
    return axis_names[axis];
}
