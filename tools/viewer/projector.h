/* The child process that replays one trace for its pictures. A process hosts only one libretro core, and a core can
 * crash, so the server runs none itself.
 *
 * The server writes a frame number to CLI_CHANNEL. The answer is a view_answer and then its bytes. Between requests
 * the projector runs on through the frames that are likely to be asked for next.
 */
#ifndef RTR_TOOLS_VIEWER_PROJECTOR_H
#define RTR_TOOLS_VIEWER_PROJECTOR_H

#include "tools/cli/cli.h"

#define VIEW_PROJECT_OPTION "project"

typedef enum view_outcome {
    VIEW_EXACT,   /* a PNG */
    VIEW_INEXACT, /* a PNG of a machine whose memory is right, but whose picture is not the recorded one */
    VIEW_PENDING, /* nothing yet: ask again, or for another frame */
    VIEW_FAILED,  /* the reason, as text */
} view_outcome;

typedef struct view_question {
    uint64_t frame;
    uint64_t cautious; /* run no frame but the ones that this one needs */
} view_question;

typedef struct view_answer {
    uint32_t outcome;
    uint32_t size;
} view_answer;

/* Answers until the server hangs up. */
bool view_project(cli_call *call, const char *trace_name);

#endif
