/* What a cut learns about its check values from the replay that proves it, so that later replays can check more.
 *
 * A savestate need not carry picture and sound, but they usually come right, at once or after a few frames; the cut
 * notes from which frame. And the trace's running hashes span frames outside the cut, so its two ends need their own.
 */
#ifndef RTR_REPLAY_CUT_CHECKS_H
#define RTR_REPLAY_CUT_CHECKS_H

#include "replay/replay.h"
#include "trace/read/lookahead.h"
#include "trace/write/emit.h"

typedef struct rtr_cut_check {
    const char *name;
    rtr_column column;
    rtr_lookahead recorded; /* only for picture and sound */
    bool in_doubt;          /* replays leave it out unless they are told from which frame it is exact */
    uint64_t exact_from;
    rtr_running_hash edges[RTR_RUNNING_EDGES];
    bool has_edge[RTR_RUNNING_EDGES];
} rtr_cut_check;

typedef struct rtr_cut_checks {
    rtr_trace *cut;
    RTR_ARRAY(rtr_cut_check) signals;
} rtr_cut_checks;

/* Close it even after a failure. */
bool rtr_cut_checks_open(rtr_cut_checks *checks, rtr_trace *cut, rtr_error *error);
/* Call it after each frame of the replay. */
bool rtr_cut_checks_learn(rtr_cut_checks *checks, rtr_replay *replay, rtr_error *error);
/* Sets the cut's properties. */
bool rtr_cut_checks_keep(const rtr_cut_checks *checks, rtr_error *error);
void rtr_cut_checks_close(rtr_cut_checks *checks);

#endif
