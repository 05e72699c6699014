/* Playing plans, one after another, on the machine that a trace was recorded with and from that trace's start. */
#ifndef RTR_REPLAY_SHRINK_STAGE_H
#define RTR_REPLAY_SHRINK_STAGE_H

#include "replay/replay.h"
#include "replay/shrink/plan.h"

/* The caller sets the first two, which are borrowed, and zeroes the rest. */
typedef struct rtr_stage {
    rtr_trace *trace;
    rtr_replay_desc desc;

    rtr_replay *replay;
    rtr_session *session;
    rtr_pokes pokes;
    uint32_t pokes_place; /* which those are */
    rtr_buffer state;
    rtr_buffer settings;
} rtr_stage;

/* Opens a fresh machine. The writer may be NULL. */
bool rtr_stage_begin(rtr_stage *stage, rtr_writer *writer, rtr_error *error);
/* Goes on from a state that was saved after so many frames of a plan. */
bool rtr_stage_resume(rtr_stage *stage, const rtr_buffer *state, size_t frames_done, rtr_error *error);
/* Records the frames that follow to another writer, or to none. Do that before finishing a writer. */
bool rtr_stage_attach(rtr_stage *stage, rtr_writer *writer, rtr_error *error);
/* Goes on until so many of the plan's frames are done, or the machine stops. A kept marker gets a screenshot. */
bool rtr_stage_play(rtr_stage *stage, const rtr_plan *plan, size_t end, rtr_error *error);
size_t rtr_stage_frames_done(const rtr_stage *stage);
/* Whether a run from a savestate should be the same as one that never stopped. The stage has begun. */
bool rtr_stage_can_resume(const rtr_stage *stage);
/* It may begin again after this. */
void rtr_stage_close(rtr_stage *stage);

#endif
