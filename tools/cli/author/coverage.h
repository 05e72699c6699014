/* What a set reads that a recording would lack. */
#ifndef RTR_TOOLS_CLI_AUTHOR_COVERAGE_H
#define RTR_TOOLS_CLI_AUTHOR_COVERAGE_H

#include "tools/cli/author/watchlist.h"

#include <jansson.h>

/* Adds "uncovered" (address, bytes, note_bytes and readers, by address) and "through_pointers" to the report. */
bool cli_check_coverage(const rtr_set *set, const cli_watchlist *list, json_t *report, rtr_error *error);
void cli_print_coverage(const json_t *report);

#endif
