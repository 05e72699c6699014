/* A command line's options: reading them, with the C library's getopt_long, and the help that lists them. */
#ifndef RTR_TOOLS_CLI_OPTIONS_H
#define RTR_TOOLS_CLI_OPTIONS_H

#include "trace/base/buffer.h"

/* A table of these ends with {0}. A row with only its help is a heading for the rows after it. */
typedef struct cli_option {
    const char *name;
    int key;              /* a letter is also the option's short form */
    const char *argument; /* its name in the help, or NULL if it takes none */
    const char *help;
} cli_option;

typedef struct cli_parser {
    const char *program; /* such as "retrace diff" */
    void *input;         /* what the options fill in */
} cli_parser;

/* Called for each option in turn. */
typedef void cli_parse_option(int key, char *argument, const cli_parser *parser);

typedef struct cli_syntax {
    const char *operands; /* a line for each form of the command */
    const char *summary;
    const char *notes; /* after the options; may be NULL */
    const cli_option *options;
    cli_parse_option *parse;
} cli_syntax;

/* Moves the operands to the end of argv, and gives the index of the first. It answers --help itself, and exits. */
int cli_read_options(const cli_syntax *syntax, int argc, char **argv, const cli_parser *parser);

/* These exit with status 2. */
RTR_PRINTF(2) _Noreturn void cli_refuse(const cli_parser *parser, const char *format, ...);
void cli_require_memory(const cli_parser *parser, bool has_memory);
uint64_t cli_number(const cli_parser *parser, const char *option, const char *text, uint64_t least, uint64_t most);

#endif
