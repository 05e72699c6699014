/* What `retrace cheevos` says about one trace. */
#ifndef RTR_TOOLS_CLI_ACHIEVEMENTS_REPORT_H
#define RTR_TOOLS_CLI_ACHIEVEMENTS_REPORT_H

#include "cheevos/evaluator.h"
#include "tools/cli/cli.h"

#include <string.h>

typedef enum cli_table { CLI_TABLE_NONE, CLI_TABLE_ACHIEVEMENTS, CLI_TABLE_LEADERBOARDS, CLI_TABLE_PRESENCE } cli_table;

typedef struct cli_scenario {
    const char *name;
    const rtr_evaluator *evaluator; /* after its run */
    bool with_hits;
} cli_scenario;

/* A trace's folder, or its file name without .rtr. The caller frees it. */
char *cli_scenario_name(const char *trace_name);

/* Prints them to standard error; true when there are none. */
bool cli_report_problems(const rtr_set *set);

const char *cli_table_header(cli_table table, bool with_hits);
void cli_put_table(const cli_scenario *scenario, cli_table table, rtr_buffer *text);
void cli_put_summary(const cli_scenario *scenario, rtr_buffer *text);
json_t *cli_scenario_json(const cli_scenario *scenario, const rtr_misses *misses);
/* One line, or nothing when there are no misses. */
void cli_put_misses(const char *trace_name, const rtr_misses *misses, rtr_buffer *text);

/* Each trigger frame that differs from an older set's goes into the text and the JSON array; gives how many do. */
size_t cli_put_moves(const cli_scenario *scenario, const rtr_results *old, rtr_buffer *text, json_t *moves);

#endif
