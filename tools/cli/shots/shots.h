/* A trace's markers, and which of them are shots: those with a screenshot on their very frame. */
#ifndef RTR_TOOLS_CLI_SHOTS_SHOTS_H
#define RTR_TOOLS_CLI_SHOTS_SHOTS_H

#include "trace/base/buffer.h"

#include <retrace/trace.h>

typedef struct cli_marker {
    const char *label; /* the trace's */
    uint64_t frame;
    bool is_shot;
} cli_marker;

typedef RTR_ARRAY(cli_marker) cli_markers;

/* Fills an empty list, by frame. Free its items even after a failure. */
bool cli_list_markers(rtr_trace *trace, cli_markers *markers, rtr_error *error);
/* As a pad script spells it, quoted where need be, which also makes it safe for a terminal. */
void cli_put_label(rtr_buffer *out, const char *label);

#endif
