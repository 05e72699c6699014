/* The formats of `import` and `export`. Each is a `const cli_importer cli_NAME_importer` or a
 * `const cli_exporter cli_NAME_exporter`, listed in locations.c or traces/export.c. */
#ifndef RTR_TOOLS_CLI_FORMATS_H
#define RTR_TOOLS_CLI_FORMATS_H

#include "tools/cli/cli.h"
#include "trace/write/emit.h"

typedef struct cli_importer {
    const char *description; /* completes "SOURCE may be ..." */
    /* Whether every command takes it as a TRACE, by importing it into memory first. */
    bool opens_as_trace;
    bool takes_pipes; /* which cannot be looked into first, so only one importer can */
    /* A quick look at a file or folder. */
    bool (*accepts)(const char *path);
    /* Ends every frame, and leaves finishing to the caller. The settings are the K=V of `import --set`. */
    bool (*read)(const char *path, const rtr_words *settings, rtr_writer *writer, rtr_error *error);
    /* Optional: writes the markers of a trace that was read from the path back to it. */
    bool (*save_markers)(const char *path, rtr_trace *trace, rtr_error *error);
} cli_importer;

enum cli_takes { CLI_TAKES_AT = 1, CLI_TAKES_SPAN = 2, CLI_TAKES_VALUES = 4 };

typedef struct cli_exporter {
    const char *name; /* for --format */
    const char *description;
    /* Writes through cli_open_output, or to call->output itself. Operands after the first select columns. */
    bool (*write)(cli_call *call, rtr_trace *trace);
    unsigned takes; /* cli_takes */
} cli_exporter;

/* Ends with NULL. */
extern const cli_importer *const cli_importers[];
/* NULL when none accepts the path. */
const cli_importer *cli_find_importer(const char *path);
/* Into a trace in memory. */
bool cli_import(const cli_importer *importer, const char *path, const rtr_words *settings, rtr_effort effort,
                rtr_trace **trace, rtr_error *error);

#endif
