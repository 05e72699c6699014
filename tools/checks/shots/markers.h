/* A trace's markers, and which of them are shots: those with a screenshot on their very frame. */
#ifndef RTR_TOOLS_CHECKS_SHOTS_MARKERS_H
#define RTR_TOOLS_CHECKS_SHOTS_MARKERS_H

#include "trace/base/buffer.h"

#include <retrace/trace.h>

typedef struct shot_marker {
    const char *label; /* the trace's */
    uint64_t frame;
    bool is_shot;
} shot_marker;

typedef RTR_ARRAY(shot_marker) shot_markers;

/* Fills an empty list, by frame. Free its items even after a failure. */
bool shot_list_markers(rtr_trace *trace, shot_markers *markers, rtr_error *error);
/* As a pad script spells it, quoted where need be, which also makes it safe for a terminal. */
void shot_put_label(rtr_buffer *out, const char *label);

#endif
