/* The reports of `retrace diff`, for people and as JSON. */
#ifndef RTR_TOOLS_CLI_TRACES_DIFF_H
#define RTR_TOOLS_CLI_TRACES_DIFF_H

#include "replay/comparison/remedies.h"
#include "replay/comparison/wording.h"
#include "tools/cli/cli.h"

enum { CLI_FLAG_TEXT = RTR_GAP_TEXT + sizeof "--cycle-offset " };

/* Empty when no flag would help. */
void cli_spell_remedy(rtr_remedy remedy, char flag[CLI_FLAG_TEXT]);
/* Prints the text, and empties it. */
void cli_print_words(rtr_buffer *text);

/* What was not compared, and the flags that leave it out. */
void cli_print_gaps(const rtr_diff *diff, size_t limit);
void cli_add_gaps(const rtr_diff *diff, json_t *report);

/* Each adds to the JSON report, or prints when that is NULL. */
void cli_report_allowances(const rtr_diff_findings *found, json_t *report);
void cli_report_hints(const rtr_diff_findings *found, json_t *report);
bool cli_report_bus_diff(const rtr_diff_findings *found, json_t *report, rtr_error *error);

void cli_print_diff(const rtr_diff *diff);
json_t *cli_diff_json(const rtr_diff *diff);
void cli_print_log_diff(const rtr_diff *diff);
void cli_add_log_diff(const rtr_diff *diff, json_t *report);

#endif
