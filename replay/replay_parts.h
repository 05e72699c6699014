/* What the three parts of a replay share: replay.c opens one, replay_frames.c runs and checks its frames, and
 * replay_seek.c chooses where it starts from. */
#ifndef RTR_REPLAY_REPLAY_PARTS_H
#define RTR_REPLAY_REPLAY_PARTS_H

#include "engine/pad/columns.h"
#include "replay/replay.h"
#include "replay/restore.h"
#include "replay/setup.h"
#include "replay/waypoints.h"
#include "trace/read/lookahead.h"

#define NO_KEYFRAME UINT64_MAX

struct rtr_replay {
    rtr_trace *trace;
    rtr_setup setup;
    rtr_choice choice;
    rtr_warnings warnings;
    rtr_progress progress;
    uint64_t frames_run;
    bool other_savestates;
    bool thorough;
    bool from_power_on;
    rtr_pad_reader *pads;

    rtr_session *session;
    bool fresh;    /* the machine is as it was powered on */
    bool begun;    /* it is at a frame of the trace */
    bool restored; /* by way of a keyframe */
    bool restored_at_start;
    bool recording; /* to the caller's writer */
    rtr_writer *first_writer;
    rtr_verifier *verifier;
    bool has_verified;
    rtr_lookahead loads;
    rtr_lookahead settings;
    rtr_lookahead saved;
    rtr_lookahead poke_events;
    rtr_pokes pokes;
    rtr_lookahead screenshots;
    const char *listed_shots; /* what is left of the property */
    size_t next_marker;
    rtr_desync desync;
    rtr_buffer state;
    rtr_buffer lead_in_state; /* from just before the first frame; empty without a lead-in */
    rtr_waypoints waypoints;
    rtr_move last_move;
    bool can_repeat;

    uint64_t short_cut; /* the keyframe that a seek chose for this run, or NO_KEYFRAME */
    uint64_t bad_from;  /* the keyframes from here up to `bad_end` have been found wanting */
    uint64_t bad_end;
    bool parts_from_start; /* so later desyncs need no confirming */
};

/* Checks from this frame on, and records to the writer unless it is NULL. */
bool rtr_replay_attach(rtr_replay *replay, rtr_writer *writer, uint64_t frame, rtr_error *error);
/* The same for a machine that is already at the end of the frame, which is checked but not run. */
bool rtr_replay_take_over(rtr_replay *replay, rtr_writer *writer, uint64_t frame, rtr_error *error);
/* The same for a machine that is at the end of the frame before. This one is run, so its output is whole. */
bool rtr_replay_open_with(rtr_replay *replay, rtr_writer *writer, uint64_t frame, rtr_error *error);
bool rtr_replay_run_frame(rtr_replay *replay, rtr_error *error);
void rtr_replay_stop_following(rtr_replay *replay);

#endif
