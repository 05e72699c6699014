/* The words for a comparison, which `diff` prints and the viewer shows. Each call appends to the text. */
#ifndef RTR_REPLAY_COMPARISON_WORDING_H
#define RTR_REPLAY_COMPARISON_WORDING_H

#include "replay/comparison/findings.h"

/* Whole lines, of which there may be none. */
void rtr_put_verdict(rtr_buffer *text, const rtr_diff *diff);
/* The frames of each side, if they differ, and the variables that have moved. */
void rtr_put_extents(rtr_buffer *text, const rtr_diff *diff);
/* The content, core and options, where they differ. */
void rtr_put_origins(rtr_buffer *text, const rtr_diff *diff);
void rtr_put_allowances(rtr_buffer *text, const rtr_diff_findings *found);
void rtr_put_bus_divergence(rtr_buffer *text, const rtr_bus_divergence *bus);

/* Parts of a line, such as "lives is 3 against 2" and "line 40 (B's 41)". */
void rtr_put_column_values(rtr_buffer *text, const rtr_diff *diff, const rtr_column_divergence *column);
void rtr_put_range_values(rtr_buffer *text, const rtr_diff *diff, const rtr_divergence *where);
void rtr_put_field_values(rtr_buffer *text, const rtr_field_divergence *where);
void rtr_put_log_lines(rtr_buffer *text, const uint64_t lines[2]);

/* The marker on a screenshot's frame, or NULL. */
const char *rtr_shot_label(const rtr_trace *trace, uint64_t frame);

#endif
