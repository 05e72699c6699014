/* The worker that replays one trace for its pictures. A process hosts only one libretro core, and a core can crash, so
 * the server runs none itself.
 *
 * It is asked a view_question. The answer is an outcome's bytes, and then a view_answer. Between
 * questions it runs on through the frames that are likely to be asked for next.
 */
#ifndef RTR_TOOLS_VIEWER_REPLAYER_H
#define RTR_TOOLS_VIEWER_REPLAYER_H

#include "engine/machine.h"
#include "trace/base/os/child.h"

typedef enum view_outcome {
    VIEW_EXACT,   /* a PNG */
    VIEW_INEXACT, /* a PNG of a machine whose memory is right, but whose picture is not the recorded one */
    VIEW_PENDING, /* not yet: ask again, or for another frame. There may be a PNG of how far it has come. */
    VIEW_BLANK,   /* nothing: the machine shows no picture on this frame */
    VIEW_FAILED,  /* the reason, as text */
} view_outcome;

typedef struct view_question {
    uint64_t frame;
    uint32_t cautious;       /* run no frame but the ones that this one needs */
    uint32_t wants_progress; /* the frame is moving on, so the nearest yet is better than none */
} view_question;

typedef struct view_answer {
    uint64_t frame; /* of the PNG */
    view_outcome outcome;
    rtr_error_code code; /* of a failure to open the machine */
} view_answer;

extern const rtr_worker view_replay_worker;

bool view_replayer_start(const char *store, const char *trace_name, const rtr_machine_desc *machine, rtr_child **child,
                         rtr_error *error);

#endif
