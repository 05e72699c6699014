/* Savestates that a replay keeps in memory, to seek by in a trace that has no keyframes. */
#ifndef RTR_REPLAY_WAYPOINTS_H
#define RTR_REPLAY_WAYPOINTS_H

#include "trace/base/buffer.h"
#include "trace/base/error.h"

typedef struct rtr_waypoint {
    uint64_t frame; /* after which it was saved */
    size_t size;
    size_t packed_size;
    uint8_t *packed;
} rtr_waypoint;

/* Set the first two and zero the rest. With an interval of 0 none is ever wanted. */
typedef struct rtr_waypoints {
    uint64_t interval; /* in frames; it doubles, and every other state goes, when they outgrow the limit */
    size_t limit;
    size_t packed_size;
    RTR_ARRAY(rtr_waypoint) kept; /* by rising frame */
} rtr_waypoints;

void rtr_waypoints_free(rtr_waypoints *waypoints);
bool rtr_waypoints_want(const rtr_waypoints *waypoints, uint64_t frame);
/* For a frame that is wanted. They only save time, so lack of memory is no failure. */
void rtr_waypoints_keep(rtr_waypoints *waypoints, uint64_t frame, const rtr_buffer *state);
/* The latest that is strictly before the frame, or NULL. */
const rtr_waypoint *rtr_waypoints_before(const rtr_waypoints *waypoints, uint64_t frame);
bool rtr_waypoint_unpack(const rtr_waypoint *waypoint, rtr_buffer *state, rtr_error *error);

#endif
