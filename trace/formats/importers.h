/* Other tools' files as traces. To add a format, add a row to the table in importers.c. */
#ifndef RTR_TRACE_FORMATS_IMPORTERS_H
#define RTR_TRACE_FORMATS_IMPORTERS_H

#include "trace/base/words.h"
#include "trace/write/emit.h"

typedef struct rtr_import_desc {
    const char *path;
    rtr_words settings; /* KEY=VALUE each; borrowed */
    rtr_effort effort;
    rtr_warnings warnings;
} rtr_import_desc;

typedef struct rtr_importer {
    const char *description; /* with its article */
    bool takes_pipes;        /* which cannot be looked into first, so only one importer can */
    /* A quick look at a file or folder. */
    bool (*accepts)(const char *path);
    /* It has one of these two, which end every frame and leave finishing to the caller. */
    bool (*read)(const char *path, rtr_writer *writer, rtr_warnings warnings, rtr_error *error);
    bool (*read_with_settings)(const rtr_import_desc *desc, rtr_writer *writer, rtr_error *error);
    /* Optional: writes the markers of a trace that was read from the path back to it. */
    bool (*save_markers)(const char *path, rtr_trace *trace, rtr_error *error);
} rtr_importer;

/* NULL when none accepts the path. */
const rtr_importer *rtr_importer_find(const char *path);
/* Into a trace in memory. A path that no importer accepts fails with RTR_ERROR_FOREIGN, and the likeliest cause. */
bool rtr_import(const rtr_import_desc *desc, rtr_trace **trace, rtr_error *error);

#endif
