#include "tools/cli/options.h"

#include "tools/cli/cli.h"
#include "trace/base/text.h"

#include <getopt.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { HELP_KEY = 'h', HELP_COLUMN = 29, PAGE_WIDTH = 79 };

static const cli_option help_option = {"help", HELP_KEY, NULL, "Print this help"};

static _Noreturn void point_to_help(const cli_parser *parser)
{
    fprintf(stderr, "Try `%s --help' for more information.\n", parser->program);
    exit(CLI_BAD);
}

void cli_refuse(const cli_parser *parser, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s: ", parser->program);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    point_to_help(parser);
}

void cli_require_memory(const cli_parser *parser, bool has_memory)
{
    if (!has_memory)
        cli_refuse(parser, "out of memory");
}

uint64_t cli_number(const cli_parser *parser, const char *option, const char *text, uint64_t least, uint64_t most)
{
    uint64_t number = 0;
    if (!rtr_text_to_u64(text, &number) || number < least || number > most)
        cli_refuse(parser, "%s takes a number from %" PRIu64 " to %" PRIu64 ", not '%s'", option, least, most, text);
    return number;
}

static bool is_letter(int key)
{
    return key >= 'a' && key <= 'z';
}

/* Starts at the margin, and breaks lines between words. The text's own line ends and indents stay. */
static void print_wrapped(const char *text, int margin)
{
    int column = margin;
    while (*text) {
        int blanks = (int)strspn(text, " ");
        int length = blanks + (int)strcspn(text + blanks, " \n");
        if (*text == '\n' || (column > margin && column + length > PAGE_WIDTH)) {
            printf("\n%*s", margin, "");
            column = margin;
            text += *text == '\n' ? 1 : blanks;
            continue;
        }
        column += printf("%.*s", length, text);
        text += length;
    }
    putchar('\n');
}

static void print_option(const cli_option *option)
{
    if (!option->name) {
        printf("\n %s\n", option->help);
        return;
    }
    int column = is_letter(option->key) ? printf("  -%c, ", option->key) : printf("      ");
    column += printf("--%s", option->name);
    if (option->argument)
        column += printf("=%s", option->argument);
    if (column < HELP_COLUMN)
        printf("%*s", HELP_COLUMN - column, "");
    else
        printf("\n%*s", HELP_COLUMN, "");
    print_wrapped(option->help, HELP_COLUMN);
}

static void print_forms(const char *program, const char *forms)
{
    for (const char *lead = "Usage:";; lead = "  or: ") {
        int length = (int)strcspn(forms, "\n");
        printf("%s %s [OPTION...] %.*s\n", lead, program, length, forms);
        if (!forms[length])
            return;
        forms += length + 1;
    }
}

static _Noreturn void print_help(const cli_syntax *syntax, const cli_parser *parser)
{
    print_forms(parser->program, syntax->operands ? syntax->operands : "");
    printf("%s.\n\n", syntax->summary);
    for (const cli_option *option = syntax->options; option->help; option++)
        print_option(option);
    print_option(&help_option);
    if (syntax->notes) {
        putchar('\n');
        print_wrapped(syntax->notes, 0);
    }
    exit(CLI_OK);
}

typedef struct getopt_tables {
    RTR_ARRAY(struct option) words;
    rtr_buffer letters;
} getopt_tables;

static void add_option(getopt_tables *tables, const cli_option *option, const cli_parser *parser)
{
    struct option word = {option->name, option->argument ? required_argument : no_argument, NULL, option->key};
    cli_require_memory(parser, RTR_ARRAY_PUSH(tables->words, word));
    if (is_letter(option->key))
        rtr_buffer_printf(&tables->letters, "%c%s", option->key, option->argument ? ":" : "");
}

static getopt_tables tables_of(const cli_option *options, const cli_parser *parser)
{
    getopt_tables tables = {0};
    for (const cli_option *option = options; option->help; option++)
        if (option->name)
            add_option(&tables, option, parser);
    add_option(&tables, &help_option, parser);
    add_option(&tables, &(cli_option){0}, parser);
    rtr_buffer_put_byte(&tables.letters, 0);
    cli_require_memory(parser, !tables.letters.failed);
    return tables;
}

int cli_read_options(const cli_syntax *syntax, int argc, char **argv, const cli_parser *parser)
{
    getopt_tables tables = tables_of(syntax->options, parser);
    for (int key; (key = getopt_long(argc, argv, (const char *)tables.letters.data, tables.words.items, NULL)) != -1;) {
        /* getopt_long has said what is wrong. */
        if (key == '?')
            point_to_help(parser);
        if (key == HELP_KEY)
            print_help(syntax, parser);
        syntax->parse(key, optarg, parser);
    }
    free(tables.words.items);
    rtr_buffer_free(&tables.letters);
    return optind;
}
