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
    CLI_KEY_OTHER_CONTENT,
    CLI_KEY_OTHER_SAVESTATES,
    CLI_RECORD_OWN_KEY
};

/* clang-format off */
#define CLI_RECORD_OPTIONS \
    {"script", CLI_KEY_SCRIPT, "FILE", 0, "Take the inputs from a pad script", 0}, \
    {"movie", CLI_KEY_MOVIE, "FILE", 0, "Take the inputs from a .fm2, .bk2 or .replay movie", 0}, \
    {"offset", CLI_KEY_OFFSET, "N", 0, "Start the movie N frames late, or with -N, drop its first frames", 0}, \
    {"frames", CLI_KEY_FRAMES, "N", 0, "Run this many frames", 0}, \
    {"save", CLI_KEY_SAVE, "FILE", 0, "Start with this battery save, memory card or PSP savedata folder", 0}, \
    {"state", CLI_KEY_STATE, "FILE", 0, "Start from this savestate: one of retrace's, or of RetroArch's", 0}, \
    {"from", CLI_KEY_FROM, "TRACE", 0, "Branch from this trace's state at --at (default: its last frame)", 0}, \
    {"other-content", CLI_KEY_OTHER_CONTENT, NULL, 0, "With --from or --movie, allow content with another hash", 0}, \
    {"other-savestates", CLI_KEY_OTHER_SAVESTATES, NULL, 0, "Let a rebuilt cartridge load the old savestates", 0}, \
    {"bus", CLI_KEY_BUS, NULL, 0, "Record every bus cycle (6502)", 0}
/* clang-format on */

typedef struct cli_record_options {
    rtr_record_desc desc;
    const char *from;
    bool bus;
} cli_record_options;

/* state->input is a cli_record_options, or begins with one. */
error_t cli_record_parse(int key, char *argument, struct argp_state *state);

typedef struct cli_record_driver {
    bool (*prepare)(void *user, rtr_record_desc *desc, rtr_error *error); /* optional: before the machine opens */
    bool (*run)(void *user, rtr_recording *recording, rtr_writer *writer, rtr_error *error);
    void *user;
    bool ends_by_itself; /* so it needs no frame limit or script */
} cli_record_driver;

/* Starts the machine, has the driver run it, seals the trace and reports. Gives the status for cli_finish. */
int cli_record(cli_call *call, const cli_record_options *own, cli_record_driver driver);

#endif
