/* Running a trace's inputs again, checking every frame against what was recorded.
 *
 *     rtr_replay_open(trace, &desc, &replay, error);
 *     rtr_replay_seek(replay, 9000, NULL, error);
 *     while (!rtr_replay_desync(replay) && !rtr_replay_at_end(replay))
 *         rtr_replay_step(replay, error);
 *     rtr_replay_close(replay, error);
 *
 * A desync is a result and not a failure: the calls succeed, and rtr_replay_desync describes the first one.
 *
 * Keyframes are a short cut, and never the cause of a verdict. With other content they are not used. After a desync
 * the replay runs again from an earlier start, and if all is well from there it warns of the keyframe and goes on.
 */
#ifndef RTR_REPLAY_REPLAY_H
#define RTR_REPLAY_REPLAY_H

#include "replay/session.h"
#include "trace/compare/verifier.h"

typedef struct rtr_replay rtr_replay;

typedef struct rtr_replay_desc {
    /* Without content or a core, the trace's own are looked for. Options override the recorded ones. */
    rtr_machine_desc machine;
    bool other_content;    /* allow content whose hash is not the recorded one, such as a rebuilt ROM */
    bool other_savestates; /* let other content load the savestates that the trace needs, if they hold no code */
    bool thorough;         /* on another core build, compare sound after a keyframe too, even by a run from the start */
    bool keeps_waypoints;  /* for one who seeks back and forth: see replay/waypoints.h */
    rtr_choice_lists compared;
    rtr_progress progress;  /* stopping it is a failure */
    unsigned lead_in_depth; /* how many lead-ins the trace lies inside */
} rtr_replay_desc;

/* Fails for a trace that no machine of ours recorded, such as an import. */
bool rtr_replay_check_trace(const rtr_trace *trace, rtr_error *error);
/* A frame up to `last` that cannot be replayed without one of the trace's savestates, or UINT64_MAX. */
bool rtr_replay_find_savestate(rtr_trace *trace, uint64_t last, uint64_t *frame, rtr_error *error);
/* The trace is borrowed. The machine starts before the trace's first frame. */
bool rtr_replay_open(rtr_trace *trace, const rtr_replay_desc *desc, rtr_replay **replay, rtr_error *error);
/* Frees the replay even when it fails. */
bool rtr_replay_close(rtr_replay *replay, rtr_error *error);

/* Brings the machine to its state at the frame, forwards or backwards, from the nearest good keyframe. With a writer,
 * which is borrowed and has no frames yet, that state becomes its first frame and later frames are recorded to it. */
bool rtr_replay_seek(rtr_replay *replay, uint64_t frame, rtr_writer *writer, rtr_error *error);
/* Whether a seek to the frame would take a short cut, and not run from the start. */
bool rtr_replay_seeks_by_keyframe(const rtr_replay *replay, uint64_t frame);
/* The latest frame before this one that has a waypoint, or UINT64_MAX. */
uint64_t rtr_replay_waypoint_before(const rtr_replay *replay, uint64_t frame);
/* Loads the keyframe at this very frame, and neither tries another nor confirms a desync. */
bool rtr_replay_restore(rtr_replay *replay, uint64_t frame, rtr_error *error);
/* The same with a state that this replay's session saved after the frame. */
bool rtr_replay_return(rtr_replay *replay, uint64_t frame, const rtr_buffer *state, rtr_error *error);
/* Runs the frame that has just been checked once more, from the state saved before it, and ends where it was. That
 * takes no new check, which would have to read all of the trace's memory. */
bool rtr_replay_can_repeat(const rtr_replay *replay);
bool rtr_replay_repeat(rtr_replay *replay, const rtr_buffer *state, rtr_error *error);
/* Goes on, from where it is, in the same recording as it has since grown. The old trace is then no longer borrowed. */
bool rtr_replay_extend(rtr_replay *replay, rtr_trace *longer, rtr_error *error);
/* Powers the machine on afresh. It remembers which keyframes are bad. */
bool rtr_replay_rewind(rtr_replay *replay, rtr_error *error);
/* The second half of a seek with a writer, for a caller that wants to look first. */
bool rtr_replay_branch(rtr_replay *replay, rtr_writer *writer, rtr_error *error);
/* Records the whole replay, from the trace's first frame. Call it instead of seeking. */
bool rtr_replay_record(rtr_replay *replay, rtr_writer *writer, rtr_error *error);
bool rtr_replay_step(rtr_replay *replay, rtr_error *error);
bool rtr_replay_at_end(const rtr_replay *replay);

/* NULL while every frame has matched. */
const rtr_desync *rtr_replay_desync(const rtr_replay *replay);
/* Whether it came to this frame by way of a savestate. */
bool rtr_replay_is_restored(const rtr_replay *replay);
/* The frame from which this run compares a column: 0, unless savestates need not carry it, and UINT64_MAX for never. */
uint64_t rtr_replay_compared_from(const rtr_replay *replay, rtr_column column);
/* Fails when the lack of a desync proves too little: see rtr_verifier_require_all. */
bool rtr_replay_require_all(const rtr_replay *replay, rtr_error *error);
/* What has checked its frames so far, until its next seek. */
const rtr_verifier *rtr_replay_verifier(const rtr_replay *replay);
/* The replay's own session, until its next step or seek. Stepping it directly branches off: the replay can then only be
 * closed. */
rtr_session *rtr_replay_session(rtr_replay *replay);

#endif
