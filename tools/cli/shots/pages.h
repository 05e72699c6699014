/* A comparison of shots, put into words. */
#ifndef RTR_TOOLS_CLI_SHOTS_PAGES_H
#define RTR_TOOLS_CLI_SHOTS_PAGES_H

#include "tools/cli/shots/comparison.h"

#include <jansson.h>

json_t *shot_manifest(const shot_comparison *comparison);
void shot_put_html(rtr_buffer *page, const shot_comparison *comparison);
void shot_put_markdown(rtr_buffer *page, const shot_comparison *comparison);
/* For a terminal: a line for each shot, or with another trace for each that differs, and then a count. */
void shot_put_summary(rtr_buffer *text, const shot_comparison *comparison);

#endif
