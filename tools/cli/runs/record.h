/* What `record` and `play` share: all but the loop over the frames. */
#ifndef RTR_TOOLS_CLI_RUNS_RECORD_H
#define RTR_TOOLS_CLI_RUNS_RECORD_H

#include "replay/record.h"
#include "tools/cli/machines.h"

enum {
    CLI_KEY_SCRIPT = CLI_OWN_KEY,
    CLI_KEY_MOVIE,
    CLI_KEY_OFFSET,
    CLI_KEY_FRAMES,
    CLI_KEY_FROM,
    CLI_KEY_SAVE,
    CLI_KEY_STATE,
    CLI_KEY_BUS,
    CLI_KEY_LEAVE_OUT,
    CLI_KEY_OTHER_CONTENT,
    CLI_KEY_OTHER_SAVESTATES,
    CLI_RECORD_OWN_KEY
};

/* clang-format off */
#define CLI_RECORD_OPTIONS \
    {"script", CLI_KEY_SCRIPT, "FILE", "Take the inputs from a pad script"}, \
    {"movie", CLI_KEY_MOVIE, "FILE", "Take the inputs from a .fm2, .bk2 or .replay movie"}, \
    {"offset", CLI_KEY_OFFSET, "N", "Start the movie N frames late, or with -N, drop its first frames"}, \
    {"frames", CLI_KEY_FRAMES, "N", "Run this many frames"}, \
    {"save", CLI_KEY_SAVE, "FILE", "Start with this battery save, memory card or PSP savedata folder"}, \
    {"state", CLI_KEY_STATE, "FILE", "Start from this savestate: one of retrace's, or of RetroArch's"}, \
    {"from", CLI_KEY_FROM, "TRACE", "Branch from this trace's state at --at (default: its last frame)"}, \
    {"other-content", CLI_KEY_OTHER_CONTENT, NULL, "With --from or --movie, allow content with another hash"}, \
    {"other-savestates", CLI_KEY_OTHER_SAVESTATES, NULL, "Let a rebuilt cartridge load the old savestates"}, \
    {"leave-out", CLI_KEY_LEAVE_OUT, "RANGES", "Record only check values of this memory, and no keyframes"}, \
    {"bus", CLI_KEY_BUS, NULL, "Record every bus cycle (6502)"}
/* clang-format on */

typedef struct cli_record_options {
    rtr_record_desc desc;
    const char *from;
    bool bus;
    rtr_buffer leave_out; /* the lists of every --leave-out, joined; cli_record frees it */
} cli_record_options;

/* parser->input is a cli_record_options, or begins with one. */
void cli_record_parse(int key, char *argument, const cli_parser *parser);

typedef struct cli_record_driver {
    bool (*prepare)(void *user, rtr_record_desc *desc, rtr_error *error); /* optional: before the machine opens */
    bool (*run)(void *user, rtr_recording *recording, rtr_writer *writer, rtr_error *error);
    void *user;
    bool ends_by_itself; /* so it needs no frame limit or script */
} cli_record_driver;

/* Starts the machine, has the driver run it, seals the trace and reports. Gives the status for cli_finish. */
int cli_record(cli_call *call, cli_record_options *own, cli_record_driver driver);

#endif
