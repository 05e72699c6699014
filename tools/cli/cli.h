/* What the commands share. A command is one file that defines `const cli_command cli_NAME_command`, and is listed in
 * main.c.
 *
 *     static int run(int argc, char **argv)
 *     {
 *         cli_call call = cli_parse(&cli_info_command, argc, argv, &own_options);
 *         rtr_trace *trace;
 *         if (!cli_open_trace(&call, call.operands[0], &trace, &call.error))
 *             return cli_finish(&call, CLI_BAD);
 *         ...
 */
#ifndef RTR_TOOLS_CLI_CLI_H
#define RTR_TOOLS_CLI_CLI_H

#include "engine/machine.h"
#include "tools/cli/options.h"
#include "trace/base/file.h"
#include "trace/base/json.h"
#include "trace/base/os/clock.h"
#include "trace/formats/open.h"

#include <jansson.h>

enum cli_status { CLI_OK, CLI_DIFFERENT, CLI_BAD };

/* The options that a command shares with others. --store is everywhere. */
enum cli_shared {
    CLI_JSON = 1,                 /* --json */
    CLI_FORCE = 2,                /* --force */
    CLI_AT = 4,                   /* --at */
    CLI_SPAN = 8,                 /* --from, --to */
    CLI_MACHINE = 16,             /* --core, --option, --system-dir */
    CLI_CONTENT = 32,             /* --content, --other-content */
    CLI_JOBS = 64,                /* --jobs */
    CLI_ASSUME_ZERO = 128,        /* --assume-zero, which cli_open_trace applies */
    CLI_SYMBOLS = 1 << 15,        /* --symbols, which it applies too */
    CLI_OUTPUT = 256 | CLI_FORCE, /* -o as well */
};

/* A command's own long options take keys from here up. */
enum { CLI_OWN_KEY = 0x1000, CLI_ANY_NUMBER = 1 << 30 };

typedef struct cli_command {
    const char *name;
    const char *summary;  /* one line, for `retrace --help` */
    const char *operands; /* a line for each form */
    const char *help;     /* follows the options in --help; may be NULL */
    int least_operands;
    int most_operands;
    bool has_text_operands; /* after the first they are no paths, so a * in them is no wildcard */
    unsigned shared;
    const cli_option *options;               /* may be NULL, with `parse` */
    cli_parse_option *parse;                 /* parser->input is the pointer given to cli_parse */
    void (*check)(const cli_parser *parser); /* refuses options that do not go together; may be NULL */
    int (*run)(int argc, char **argv);
} cli_command;

typedef struct cli_call {
    unsigned shared; /* the command's */
    char **operands;
    int operand_count;
    bool json;
    const char *output;
    bool force;
    const char *at;
    const char *from;
    const char *to;
    const char *core;
    RTR_ARRAY(rtr_option) options;
    const char *system_dir;
    const char *content;
    const char *symbols;
    bool other_content;
    bool other_savestates;
    bool assume_zero;
    bool bus;      /* for a command to set: machines that it opens emit their bus cycles */
    bool overlay;  /* export's --overlay */
    unsigned jobs; /* the number of processors unless given */
    const char *store_path;
    rtr_error error;
} cli_call;

/* Exits with status 2 on bad usage, and 0 after --help. */
cli_call cli_parse(const cli_command *command, int argc, char **argv, void *own_options);
/* Prints call->error for CLI_BAD, releases the call, and gives the status. Close traces and writers first. */
int cli_finish(cli_call *call, int status);

/* Becomes the program retrace-NAME beside this one. It returns only after printing a failure, with the status. */
int cli_run_sibling(const char *name, char **argv);

/* Prints to standard error. */
extern const rtr_warnings cli_warnings;
/* Prints the value as one document on standard output, and releases it. */
void cli_print_json(json_t *value);
/* For rtr_warnings whose user is a JSON array. */
void cli_warn_and_list(void *list, const char *message);

/* TRACE as docs/commands.md defines it: a file, a folder that an importer knows, or a name in the store. It may be
 * called from several threads at once. */
bool cli_open_trace(cli_call *call, const char *trace_name, rtr_trace **trace, rtr_error *error);
/* A writer to -o, which is required: a .rtr file or a name in the store. */
bool cli_create_writer(cli_call *call, rtr_writer **writer);
/* A finished trace to -o. */
bool cli_save_trace(cli_call *call, rtr_trace *trace);
/* Other results: the file of -o, or standard output without it. Closing commits them only when `ok`. */
bool cli_open_output(cli_call *call, rtr_output *output);
bool cli_close_output(cli_call *call, rtr_output *output, bool ok);
bool cli_write_bytes(cli_call *call, const rtr_buffer *bytes);

/* --at, or the last frame without it; --from and --to, or the trace's ends. */
bool cli_frame(cli_call *call, const rtr_trace *trace, uint64_t *frame);
bool cli_span(cli_call *call, const rtr_trace *trace, uint64_t *from, uint64_t *to);

#endif
