/* Where within a frame two runs part. It is asked in two ways, since either can have no answer:
 *
 *  - step by step, which finds the cause, but only between builds whose code is at the same addresses;
 *  - by the changes to the bytes that end up different, which finds the first effect, whatever has moved. */
#ifndef RTR_REPLAY_DEBUG_PARTING_H
#define RTR_REPLAY_DEBUG_PARTING_H

#include "replay/debug/watch.h"
#include "trace/compare/diff.h"

typedef struct rtr_parting_run {
    rtr_trace *trace;
    rtr_replay_desc replay;
    uint64_t frame;
    bool desyncs; /* it is a replay that is known to part from its trace; never the first run */
    rtr_source_map source;
    uint32_t addresses[RTR_MOST_WATCHED]; /* of some bytes that differ after the frame */
} rtr_parting_run;

typedef struct rtr_parting_desc {
    rtr_parting_run runs[2];
    size_t address_count;
    bool has_moved; /* the builds' variables have, so their steps are not compared */
} rtr_parting_desc;

typedef enum rtr_parting_kind {
    RTR_PARTS_NOWHERE, /* every step is the same */
    RTR_PARTS_EARLIER, /* the very first is not */
    RTR_PARTS_UNCOMPARED,
    RTR_PARTS_IN_CODE,   /* `spots` have other instructions at one address */
    RTR_PARTS_IN_RESULT, /* `cause` ran alike in both, and left the different registers of `spots` */
    RTR_PARTS_IN_LENGTH, /* one run has more steps after `cause` */
} rtr_parting_kind;

typedef struct rtr_parting {
    rtr_parting_kind kind;
    rtr_spot cause;
    rtr_spot spots[2];

    /* The first change that the runs do not share. One of them may make none. */
    bool has_change[2];
    size_t changed_index[2]; /* among the addresses */
    rtr_watched_change changes[2];
} rtr_parting;

/* These fill in the frames and the addresses. A diff has none when only inputs differ, or where its traces end. */
bool rtr_parting_aim_at_diff(rtr_parting_desc *desc, const rtr_diff *diff);
void rtr_parting_aim_at_desync(rtr_parting_desc *desc, const rtr_desync *desync);
/* Fails with RTR_ERROR_UNSUPPORTED unless both machines have the same debugger, and with RTR_ERROR_NO_CONTENT when a
 * build is not at hand. */
bool rtr_find_parting(const rtr_parting_desc *desc, rtr_parting *parting, rtr_error *error);

#endif
