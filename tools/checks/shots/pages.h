/* A comparison of shots, put into words. */
#ifndef RTR_TOOLS_CHECKS_SHOTS_PAGES_H
#define RTR_TOOLS_CHECKS_SHOTS_PAGES_H

#include "tools/checks/shots/comparison.h"

#include <jansson.h>

json_t *shot_manifest(const shot_comparison *comparison);
void shot_put_html(rtr_buffer *page, const shot_comparison *comparison);
void shot_put_markdown(rtr_buffer *page, const shot_comparison *comparison);
/* For a terminal: a line for each shot, or with another trace for each that differs, and then a count. */
void shot_put_summary(rtr_buffer *text, const shot_comparison *comparison);
/* Writes the pictures, pages and manifest. Without `replace`, a file that is in the way stops it before any. */
bool shot_write_folder(const shot_comparison *comparison, const char *path, bool replace, rtr_error *error);

#endif
