/* The options that commands share, and the end of a command. */
#include "tools/cli/cli.h"
#include "trace/base/os/shell.h"
#include "trace/base/os/streams.h"
#include "trace/base/os/threads.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_JOBS = 1024, KEY_OPTION = 0x100, KEY_FIRST_ROW };

/* A row with a field sets it: a text if the option has an argument, and else a bool. It needs no key of its own. */
static const struct {
    unsigned needs;
    size_t field;
    cli_option option;
} shared_options[] = {
#define FIELD(name) offsetof(cli_call, name)
    {0,
     FIELD(store_path),
     {"store", .argument = "DIR", .help = "The store (default: $RETRACE_STORE, else ./.retrace)"}},
    {CLI_JSON, FIELD(json), {"json", .help = "Report as JSON"}},
    {CLI_OUTPUT, FIELD(output), {"output", 'o', "OUTPUT", .help = "Where to write"}},
    {CLI_FORCE, FIELD(force), {"force", .help = "Replace a file that is in the way, unless it is an input"}},
    {CLI_AT, FIELD(at), {"at", .argument = "WHEN", .help = "A frame number or a marker"}},
    {CLI_SPAN, FIELD(from), {"from", .argument = "WHEN", .help = "The first frame (default: the trace's)"}},
    {CLI_SPAN, FIELD(to), {"to", .argument = "WHEN", .help = "The last frame (default: the trace's)"}},
    {CLI_MACHINE, FIELD(core), {"core", .argument = "NAME|PATH", .help = "6502, nes, psp, or a libretro core"}},
    {CLI_MACHINE, 0, {"option", KEY_OPTION, "K=V", .help = "An option of the core; may be repeated"}},
    {CLI_MACHINE, FIELD(system_dir), {"system-dir", .argument = "DIR", .help = "The folder of the core's firmware"}},
    {CLI_CONTENT,
     FIELD(content),
     {"content", .argument = "FILE", .help = "The game or program (default: found by its hash)"}},
    {CLI_CONTENT,
     FIELD(other_content),
     {"other-content", .help = "Allow content with another hash, such as a rebuilt ROM"}},
    {CLI_CONTENT,
     FIELD(other_savestates),
     {"other-savestates", .help = "With --other-content, let a rebuilt cartridge load the trace's savestates"}},
    {CLI_SYMBOLS,
     FIELD(symbols),
     {"symbols", .argument = "FILE", .help = "The build's symbols (default: beside the content)"}},
    {CLI_ASSUME_ZERO, FIELD(assume_zero), {"assume-zero", .help = "Read memory that was not recorded as 0"}},
    {CLI_JOBS, 0, {"jobs", 'j', "N", .help = "Run this many at once (default: the number of processors)"}},
#undef FIELD
};

typedef struct parsing {
    const cli_command *command;
    cli_call *call;
    cli_parser own_parser;
} parsing;

static void add_core_option(const cli_parser *parser, cli_call *call, char *text)
{
    char *equals = strchr(text, '=');
    if (!equals || equals == text)
        cli_refuse(parser, "--option takes KEY=VALUE, not '%s'", text);
    *equals = 0;
    cli_require_memory(parser, RTR_ARRAY_PUSH(call->options, (rtr_option){text, equals + 1}));
}

static int key_of(size_t row)
{
    return shared_options[row].option.key ? shared_options[row].option.key : KEY_FIRST_ROW + (int)row;
}

static bool takes_row(const cli_command *command, size_t row)
{
    return !(shared_options[row].needs & ~command->shared);
}

static void set_field(cli_call *call, size_t row, const char *argument)
{
    void *field = (char *)call + shared_options[row].field;
    if (shared_options[row].option.argument)
        *(const char **)field = argument;
    else
        *(bool *)field = true;
}

static void parse_option(int key, char *argument, const cli_parser *parser)
{
    const parsing *context = parser->input;
    size_t row = 0;
    while (row < RTR_COUNT(shared_options) && (key_of(row) != key || !takes_row(context->command, row)))
        row++;
    if (row == RTR_COUNT(shared_options))
        context->command->parse(key, argument, &context->own_parser);
    else if (key == KEY_OPTION)
        add_core_option(parser, context->call, argument);
    else if (key == 'j')
        context->call->jobs = (unsigned)cli_number(parser, "--jobs", argument, 1, MAX_JOBS);
    else
        set_field(context->call, row, argument);
}

/* The command's own, and then those that it shares. The caller frees it. */
static cli_option *options_of(const cli_command *command, const cli_parser *parser)
{
    RTR_ARRAY(cli_option) options = {0};
    for (const cli_option *own = command->options; own && own->help; own++)
        cli_require_memory(parser, RTR_ARRAY_PUSH(options, *own));
    if (options.count)
        cli_require_memory(parser, RTR_ARRAY_PUSH(options, (cli_option){.help = "As in other commands:"}));
    for (size_t row = 0; row < RTR_COUNT(shared_options); row++) {
        cli_option shared = shared_options[row].option;
        shared.key = key_of(row);
        if (takes_row(command, row))
            cli_require_memory(parser, RTR_ARRAY_PUSH(options, shared));
    }
    cli_require_memory(parser, RTR_ARRAY_PUSH(options, (cli_option){0}));
    return options.items;
}

/* They last as long as the program, as its arguments do. */
static void take_operands(const cli_command *command, char **given, int count, cli_call *call)
{
    static rtr_words operands;
    rtr_words_free(&operands);
    bool ok = true;
    for (int i = 0; ok && i < count; i++) {
        bool is_text = i && command->has_text_operands;
        ok = is_text ? rtr_words_add(&operands, strdup(given[i]), &call->error)
                     : rtr_shell_expand(given[i], &operands, &call->error);
    }
    call->operand_count = (int)operands.count;
    if (!ok || !RTR_ARRAY_PUSH(operands, NULL))
        exit(cli_finish(call, CLI_BAD));
    call->operands = operands.items;
}

cli_call cli_parse(const cli_command *command, int argc, char **argv, void *own_options)
{
    cli_call call = {.shared = command->shared, .jobs = rtr_processor_count(), .store_path = rtr_store_default_path()};
    parsing context = {command, &call, {argv[0], own_options}};
    cli_parser parser = {argv[0], &context};
    cli_option *options = options_of(command, &parser);
    cli_syntax syntax = {command->operands, command->summary, command->help, options, parse_option};
    int first_operand = cli_read_options(&syntax, argc, argv, &parser);
    free(options);
    take_operands(command, argv + first_operand, argc - first_operand, &call);
    if (command->check)
        command->check(&context.own_parser);
    if (call.operand_count < command->least_operands)
        cli_refuse(&parser, "expected %s", command->operands);
    if (call.operand_count > command->most_operands)
        cli_refuse(&parser, "'%s' is one argument too many", call.operands[command->most_operands]);
    for (int i = 0; i < call.operand_count; i++)
        rtr_input_note(call.operands[i], NULL);
    rtr_input_note(call.content, NULL);
    return call;
}

/* A library's message names no flag, so the one that helps is added here. */
static const char *advice(const cli_call *call)
{
    if (call->error.code == RTR_ERROR_EXISTS && call->shared & CLI_FORCE && !call->force)
        return "; --force replaces it";
    if (call->error.code == RTR_ERROR_UNRECORDED && call->shared & CLI_ASSUME_ZERO)
        return "; --assume-zero reads it as 0";
    if (call->error.code == RTR_ERROR_NO_CONTENT)
        return "; name it with --content";
    if (call->error.code == RTR_ERROR_NO_BUS)
        return "; record it with --bus";
    if (call->error.code == RTR_ERROR_NO_CORE)
        return "; install one, or give its name or path with --core";
    if (call->error.code == RTR_ERROR_NO_FIRMWARE)
        return "; give --system-dir a folder that has it under that name, in lower case";
    if (call->error.code == RTR_ERROR_OTHER_CONTENT)
        return "; --other-content allows a rebuilt one";
    if (call->error.code == RTR_ERROR_OTHER_STATE)
        return "; if you know that the game keeps its data at the same addresses, --other-savestates allows it";
    return "";
}

int cli_finish(cli_call *call, int status)
{
    if ((fflush(stdout) != 0 || ferror(stdout)) && status != CLI_BAD) {
        rtr_fail_errno(&call->error, "standard output");
        rtr_stream_end_if_unread(stdout);
        status = CLI_BAD;
    }
    if (status == CLI_BAD && *call->error.message)
        fprintf(stderr, "retrace: %s%s\n", call->error.message, advice(call));
    free(call->options.items);
    return status;
}
