/* For the commands that run a machine. */
#ifndef RTR_TOOLS_CLI_MACHINES_H
#define RTR_TOOLS_CLI_MACHINES_H

#include "replay/check.h"
#include "replay/snapshot.h"
#include "tools/cli/cli.h"

/* From --content, --other-content, --other-savestates, --core, --option and --system-dir. */
rtr_replay_desc cli_replay_desc(const cli_call *call);

/* For parsers: adds the argument of an --only or --ignore to those before it. The list's data is then text, or NULL. */
void cli_add_to_list(const cli_parser *parser, rtr_buffer *list, const char *argument);

/* The text for people, on standard output, and the same as JSON. */
void cli_print_desync(const rtr_trace *trace, const rtr_desync *desync);
json_t *cli_desync_json(const rtr_trace *trace, const rtr_desync *desync);
/* Prints the result of `replay`, and gives its status. */
int cli_report_replay(const cli_call *call, const rtr_trace *trace, const rtr_check_result *result);
/* The picture at a frame: its screenshot if it has one, else by replay. */
bool cli_picture_at(cli_call *call, rtr_trace *trace, uint64_t frame, rtr_image *image);

/* The command starts again in a worker, where this returns. If a core crashes there, this process seals the recording
 * to -o, says what happened and exits with status 2. Call it straight after parsing. */
void cli_guard_against_crash(cli_call *call);
/* Draws progress when standard error is a terminal, and ends the work cleanly at Ctrl-C. */
rtr_progress cli_progress(const char *verb);
void cli_progress_end(void);

#endif
