/* For the commands that run a machine. */
#ifndef RTR_TOOLS_CLI_MACHINES_H
#define RTR_TOOLS_CLI_MACHINES_H

#include "replay/replay.h"
#include "tools/cli/cli.h"

/* From --core, --option and --system-dir. */
rtr_machine_desc cli_machine_desc(const cli_call *call, const char *content);
/* Both set call->found_content by the trace's hash, unless --content names the content. */
bool cli_find_content(cli_call *call, const rtr_trace *trace);
bool cli_open_replay(cli_call *call, rtr_trace *trace, rtr_replay **replay);
/* Notes in the user's cache where content and its firmware are, so that a later replay finds them. */
void cli_remember_content(const cli_call *call, const char *content, const rtr_session *session);

/* The text for people, on standard output, and the same as JSON. */
void cli_print_desync(const rtr_trace *trace, const rtr_desync *desync);
json_t *cli_desync_json(const rtr_trace *trace, const rtr_desync *desync);
/* The result of `replay`; the desync may be NULL. */
void cli_report_replay(const cli_call *call, const rtr_trace *trace, uint64_t first, uint64_t last,
                       const rtr_desync *desync);
/* Opens a replay and brings it to the frame. A desync on the way is a failure. */
bool cli_replay_to(cli_call *call, rtr_trace *trace, uint64_t frame, rtr_replay **replay);
/* The picture at a frame: its screenshot if it has one, else by replay. */
bool cli_picture_at(cli_call *call, rtr_trace *trace, uint64_t frame, rtr_image *image);

/* The rest of the command goes on in a child process. If a core crashes it, the parent seals the recording to -o,
 * says what happened and exits with status 2. Call it before opening any trace or starting a thread. */
void cli_guard_against_crash(cli_call *call);
/* Draws progress when standard error is a terminal, and ends the work cleanly at Ctrl-C. */
rtr_progress cli_progress(const char *verb);
void cli_progress_end(void);
bool cli_interrupted(void);

#endif
