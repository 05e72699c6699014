/* Bounds on what a set may ask for, far above any real one's. docs/limits.md lists them. The language has no
 * nesting, and nothing that reads it recurses. */
#ifndef RTR_CHEEVOS_BOUNDS_H
#define RTR_CHEEVOS_BOUNDS_H

#include <stdint.h>

enum {
    RTR_MAX_SET_FILE = 32 << 20,
    RTR_MAX_ASSETS = 10000, /* achievements and leaderboards together */
    RTR_MAX_PROBLEMS = 10000,
    RTR_MAX_CONDITIONS = 1 << 16, /* in one trigger or value; each group counts as one more */
    RTR_MAX_SET_CONDITIONS = 1 << 19,
    RTR_MAX_NOTES = 1 << 16,
    RTR_MAX_SCRIPT = 256 << 10,
    RTR_MAX_PRESENCE = 4096, /* bytes of displayed text; the rest is cut */

    RTR_MAX_RESULT_BYTES = 1 << 30, /* of one run */
    /* Frames that have to be worked out where the trace stores nothing, as for a count that keeps resetting itself. */
    RTR_MAX_IDLE_STEPS = 1 << 24,
    RTR_MAX_LOOP_FRAMES = 1 << 22, /* of a set whose arithmetic feeds on its own result */
};

#define RTR_MAX_RUN_FRAMES ((uint64_t)1 << 40)

#endif
