#include "engine/pad/script.h"

#include "engine/pad/memory.h"
#include "engine/pad/route.h"
#include "trace/base/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_SCRIPT_SIZE = 256 << 20, MAX_WORD_SHOWN = 60, MAX_REMARKS = 20 };

struct rtr_script {
    rtr_route route;
    char *name;
    rtr_symbols *symbols;
    rtr_pokes pokes;
    rtr_memory_command last; /* of those that reach into memory */
    bool is_over;
    rtr_input lacking;
    char text[];
};

typedef struct written_label {
    char *text;
    uint32_t line;
} written_label;

/* A pass over a valid script for what only the host can check, and for what deserves a warning. */
typedef struct review {
    const char *name;
    rtr_warnings warnings;
    unsigned remark_count;
    RTR_ARRAY(written_label) labels;
} review;

static bool fail_with(const char *name, const rtr_pad_problem *problem, rtr_error *error)
{
    rtr_buffer message = {0};
    rtr_buffer_printf(&message, "%s", problem->cause);
    if (problem->word.size) {
        rtr_buffer_printf(&message, " '");
        /* Escapes show the bytes that look like something else, such as a no-break space. */
        for (size_t i = 0; i < RTR_MIN(problem->word.size, (size_t)MAX_WORD_SHOWN); i++) {
            uint8_t byte = (uint8_t)problem->word.text[i];
            rtr_buffer_printf(&message, byte >= ' ' && byte <= '~' ? "%c" : "\\x%02x", byte);
        }
        rtr_buffer_printf(&message, "%s'", problem->word.size > MAX_WORD_SHOWN ? "..." : "");
    }
    if (problem->hint)
        rtr_buffer_printf(&message, "; %s", problem->hint);
    if (rtr_buffer_check(&message, error))
        rtr_fail(error, RTR_ERROR_INVALID, "%s:%u: %s", name, problem->line, (char *)message.data);
    rtr_buffer_free(&message);
    return false;
}

/* Drops all but the first few, since a generated script may repeat one slip on every line. */
static rtr_warnings next_remark(review *pass)
{
    return pass->remark_count++ < MAX_REMARKS ? pass->warnings : (rtr_warnings){0};
}

static bool review_label(review *pass, const rtr_pad_command *command, uint32_t line, bool repeated, rtr_error *error)
{
    char label[RTR_PAD_MAX_LABEL + 1];
    size_t size = rtr_pad_command_label(command, label);
    if (!rtr_text_is_utf8(label, size))
        return rtr_fail(error, RTR_ERROR_INVALID, "%s:%u: the label is not UTF-8; save the script as UTF-8", pass->name,
                        line);
    if (strspn(label, "0123456789") == size)
        rtr_warn(next_remark(pass),
                 "%s:%u: '%s' is the label here and not a delay, and wherever a marker is asked for, it will be taken "
                 "for a frame",
                 pass->name, line, label);
    if (repeated && !strstr(label, RTR_ROUTE_ROUND_MARK))
        rtr_warn(next_remark(pass),
                 "%s:%u: '%s' will name only the last round's shot; put " RTR_ROUTE_ROUND_MARK
                 " in it to keep them all",
                 pass->name, line, label);
    char *copy = strdup(label);
    if (copy && RTR_ARRAY_PUSH(pass->labels, (written_label){copy, line}))
        return true;
    free(copy);
    return rtr_fail_memory(error);
}

static int compare_labels(const void *a, const void *b)
{
    const written_label *left = a;
    const written_label *right = b;
    int order = strcmp(left->text, right->text);
    return order ? order : RTR_COMPARE(left->line, right->line);
}

static void review_duplicates(review *pass)
{
    written_label *labels = pass->labels.items;
    if (pass->labels.count)
        qsort(labels, pass->labels.count, sizeof *labels, compare_labels);
    for (size_t i = 1; i < pass->labels.count; i++)
        if (strcmp(labels[i - 1].text, labels[i].text) == 0)
            rtr_warn(next_remark(pass), "%s:%u: '%s' is also the label on line %u; the marker moves to the later shot",
                     pass->name, labels[i].line, labels[i].text, labels[i - 1].line);
}

static bool review_script(const char *name, const char *text, size_t size, rtr_warnings warnings, rtr_error *error)
{
    review pass = {.name = name, .warnings = warnings};
    rtr_pad_parser parser;
    rtr_pad_command command;
    rtr_pad_problem unused;
    unsigned depth = 0;
    unsigned remarks = 0;
    uint32_t line_of_x = 0;
    bool ok = true;
    rtr_pad_parser_start(&parser, text, size);
    while (ok && rtr_pad_parser_next(&parser, &command, &unused) && command.verb != RTR_PAD_DONE) {
        depth += (command.verb == RTR_PAD_REPEAT) - (command.verb == RTR_PAD_END);
        remarks |= command.remarks;
        if (command.remarks & RTR_PAD_SAID_X && !line_of_x)
            line_of_x = parser.line;
        if (command.remarks & RTR_PAD_SAID_ZERO)
            rtr_warn(next_remark(&pass), "%s:%u: a duration of 0 means the default, which here is %u", name,
                     parser.line, command.count);
        if (command.label.size)
            ok = review_label(&pass, &command, parser.line, depth > 0, error);
        if (rtr_pad_verb_reaches_memory(command.verb) && !rtr_memory_command_has_name(&command))
            ok = rtr_memory_command_read(&command, NULL, &(rtr_memory_command){0}, error) ||
                 rtr_fail_in(error, "%s:%u", name, parser.line);
    }
    if (ok && line_of_x && remarks & RTR_PAD_SAID_NINTENDO)
        rtr_warn(warnings, "%s:%u: X is CROSS, the same button as B; the SNES's X is SNES_X", name, line_of_x);
    if (ok)
        review_duplicates(&pass);
    for (size_t i = 0; i < pass.labels.count; i++)
        free(pass.labels.items[i].text);
    free(pass.labels.items);
    return ok;
}

bool rtr_script_parse(const char *name, const char *text, size_t size, rtr_warnings warnings, rtr_script **script,
                      rtr_error *error)
{
    rtr_script *made = calloc(1, sizeof *made + size);
    if (!made || !(made->name = strdup(name))) {
        free(made);
        return rtr_fail_memory(error);
    }
    made->lacking = (rtr_input){0};
    memcpy(made->text, text, size);
    rtr_pad_problem problem;
    bool ok = rtr_route_start_with_memory(&made->route, made->text, size, &problem) || fail_with(name, &problem, error);
    ok = ok && review_script(name, text, size, warnings, error);
    if (ok)
        *script = made;
    else
        rtr_script_free(made);
    return ok;
}

bool rtr_script_load(const char *path, rtr_warnings warnings, rtr_script **script, rtr_error *error)
{
    rtr_buffer text = {0};
    bool ok = rtr_text_read(path, MAX_SCRIPT_SIZE, &text, error) &&
              rtr_script_parse(path, (const char *)text.data, text.size, warnings, script, error);
    rtr_buffer_free(&text);
    return ok;
}

void rtr_script_free(rtr_script *script)
{
    if (!script)
        return;
    rtr_symbols_free(script->symbols);
    free(script->name);
    free(script->pokes.items);
    free(script);
}

uint32_t rtr_script_first_name(const rtr_script *script)
{
    rtr_pad_parser parser = script->route.parser;
    rtr_pad_command written;
    while (rtr_pad_parser_next(&parser, &written, &(rtr_pad_problem){0}) && written.verb != RTR_PAD_DONE)
        if (rtr_memory_command_has_name(&written))
            return parser.line;
    return 0;
}

void rtr_script_take_symbols(rtr_script *script, rtr_symbols *symbols)
{
    script->symbols = symbols;
}

static bool check_memory_commands(const rtr_script *script, const char *name, rtr_machine *machine, rtr_error *error)
{
    rtr_pad_parser parser = script->route.parser;
    rtr_pad_command written;
    rtr_memory_command command;
    while (rtr_pad_parser_next(&parser, &written, &(rtr_pad_problem){0}) && written.verb != RTR_PAD_DONE) {
        if (!rtr_pad_verb_reaches_memory(written.verb))
            continue;
        if (!rtr_memory_command_read(&written, script->symbols, &command, error) ||
            !rtr_memory_command_check(&command, machine, error))
            return rtr_fail_in(error, "%s:%u", name, parser.line);
    }
    return true;
}

static rtr_input leave_out(const rtr_input *lacking, rtr_input input)
{
    for (unsigned port = 0; port < RTR_PAD_COUNT; port++) {
        input.ports[port].buttons &= (uint16_t)~lacking->ports[port].buttons;
        for (unsigned axis = 0; axis < RTR_AXIS_COUNT; axis++)
            if (lacking->ports[port].axes[axis])
                input.ports[port].axes[axis] = 0;
    }
    return input;
}

bool rtr_script_fit(rtr_script *script, const char *name, rtr_machine *machine, rtr_warnings warnings, rtr_error *error)
{
    if (!check_memory_commands(script, name, machine, error))
        return false;
    script->lacking = rtr_machine_lacking_input(machine);
    rtr_route route = script->route;
    bool has_warned = false;
    while (rtr_route_skim(&route)) {
        rtr_input played = leave_out(&script->lacking, route.input);
        if (!rtr_machine_check_input(machine, &played, error))
            return rtr_fail_in(error, "%s:%u", name, route.parser.line);
        rtr_error cause;
        if (has_warned || rtr_machine_check_input(machine, &route.input, &cause))
            continue;
        rtr_warn(warnings, "%s:%u: %s; whatever it lacks is left out", name, route.parser.line, cause.message);
        has_warned = true;
    }
    return true;
}

bool rtr_script_needs_multitap(const rtr_script *script)
{
    rtr_route route = script->route;
    while (rtr_route_skim(&route))
        if (rtr_input_needs_multitap(&route.input))
            return true;
    return false;
}

uint64_t rtr_script_length(const rtr_script *script)
{
    return script->route.length;
}

uint32_t rtr_script_last_poke(const rtr_script *script)
{
    rtr_pad_parser parser = script->route.parser;
    rtr_pad_command command;
    uint32_t line = 0;
    while (rtr_pad_parser_next(&parser, &command, &(rtr_pad_problem){0}) && command.verb != RTR_PAD_DONE) {
        if (command.verb == RTR_PAD_POKE || command.verb == RTR_PAD_FREEZE)
            line = parser.line;
        else if (rtr_pad_command_frames(&command))
            line = 0;
    }
    return line;
}

static bool look_at_memory(rtr_script *script, const rtr_machine *machine, rtr_error *error)
{
    rtr_route *route = &script->route;
    const rtr_pad_command *wait = &route->command;
    rtr_scalar value;
    if (!rtr_machine_peek(machine, &script->last.poke, &script->pokes, &value, error))
        return false;
    if (rtr_scalar_compare(value, script->last.poke.value) & script->last.orders) {
        route->elapsed = wait->count;
        return true;
    }
    char text[RTR_SCALAR_TEXT];
    return route->elapsed < wait->count ||
           rtr_fail(error, RTR_ERROR_LIMIT,
                    "ran out of time: %.*s %.*s %.*s did not hold within %u frames, and at frame %" PRIu64 " it is %s",
                    (int)wait->target.size, wait->target.text, (int)wait->sign.size, wait->sign.text,
                    (int)wait->value.size, wait->value.text, wait->count, machine->frame, rtr_scalar_text(value, text));
}

static bool advance(rtr_script *script, const rtr_machine *machine, bool has_run, rtr_error *error)
{
    const rtr_pad_command *command = &script->route.command;
    for (;;) {
        if (command->verb == RTR_PAD_UNTIL && has_run && !look_at_memory(script, machine, error))
            return false;
        if (!rtr_route_advance(&script->route))
            return true;
        if (!rtr_pad_verb_reaches_memory(command->verb))
            continue;
        if (!rtr_memory_command_read(command, script->symbols, &script->last, error) ||
            !rtr_memory_command_obey(&script->last, &script->pokes, error))
            return false;
    }
}

bool rtr_script_prepare(rtr_script *script, const rtr_machine *machine, bool has_run, rtr_error *error)
{
    rtr_pokes_keep_frozen(&script->pokes);
    if (!advance(script, machine, has_run, error))
        return rtr_fail_in(error, "%s:%u", script->name, script->route.parser.line);
    script->is_over = script->route.command.verb == RTR_PAD_DONE;
    return true;
}

bool rtr_script_is_over(const rtr_script *script)
{
    return script->is_over;
}

rtr_move rtr_script_next(rtr_script *script)
{
    rtr_route_step(&script->route);
    return (rtr_move){.input = leave_out(&script->lacking, script->route.input),
                      .shot = script->route.shot,
                      .pokes = script->pokes.items,
                      .poke_count = script->pokes.count};
}

bool rtr_input_is_at_rest(const rtr_input *input)
{
    return memcmp(input, &(rtr_input){0}, sizeof *input) == 0;
}

void rtr_script_put_mask(rtr_buffer *text, const rtr_input *input)
{
    static const char *const prefixes[RTR_PAD_COUNT] = {"", "P2:", "P3:", "P4:"};
    char separator = ' ';
    for (unsigned port = 0; port < RTR_PAD_COUNT; port++) {
        const rtr_pad *pad = &input->ports[port];
        const char *prefix = prefixes[port];
        for (unsigned button = 1; button <= UINT16_MAX; button <<= 1) {
            if (pad->buttons & button) {
                rtr_buffer_printf(text, "%c%s%s", separator, prefix, rtr_pad_button_name((uint16_t)button));
                separator = '+';
            }
        }
        for (unsigned axis = 0; axis < RTR_AXIS_COUNT; axis++) {
            if (pad->axes[axis]) {
                rtr_buffer_printf(text, "%c%s%s=%d", separator, prefix, rtr_pad_axis_name(axis), pad->axes[axis]);
                separator = '+';
            }
        }
    }
    if (input->disc) {
        rtr_buffer_printf(text, "%cDISC=%u", separator, input->disc);
        separator = '+';
    }
    if (input->switches & RTR_SWITCH_RESET)
        rtr_buffer_printf(text, "%cRESET", separator);
}

void rtr_script_put_hold(rtr_buffer *text, const rtr_input *input, uint64_t frames)
{
    rtr_buffer_printf(text, rtr_input_is_at_rest(input) ? "wait" : "hold");
    rtr_script_put_mask(text, input);
    rtr_buffer_printf(text, " %" PRIu64 "\n", frames);
}
