/* The formats of `export`. Each is a `const cli_exporter cli_NAME_exporter`, listed in traces/export.c. */
#ifndef RTR_TOOLS_CLI_FORMATS_H
#define RTR_TOOLS_CLI_FORMATS_H

#include "tools/cli/cli.h"
#include "trace/write/emit.h"

enum cli_takes { CLI_TAKES_AT = 1, CLI_TAKES_SPAN = 2, CLI_TAKES_VALUES = 4, CLI_TAKES_OVERLAY = 8 };

typedef struct cli_exporter {
    const char *name; /* for --format */
    const char *description;
    /* Writes through cli_open_output, or to call->output itself. Operands after the first select columns. */
    bool (*write)(cli_call *call, rtr_trace *trace);
    unsigned takes; /* cli_takes */
} cli_exporter;

#endif
