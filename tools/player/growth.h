/* Noticing that a recording grows fast, and which memory is the cause. */
#ifndef RTR_TOOLS_PLAYER_GROWTH_H
#define RTR_TOOLS_PLAYER_GROWTH_H

#include "replay/record.h"
#include "trace/base/os/threads.h"
#include "trace/query/costs.h"

#include <stdatomic.h>

typedef struct growth_look {
    uint64_t frames; /* that the trace had; 0 when the look has failed */
    rtr_costs costs;
} growth_look;

/* Set the first four, and leave the rest zero. */
typedef struct growth_watch {
    const char *store;
    const char *trace; /* as it was given to the recorder */
    const char *content;
    const char *symbols;

    uint64_t frames;
    uint64_t busy_frames; /* since the last look */
    uint64_t last_look;
    bool has_told;

    /* A look reads the trace, which takes longer than a frame may. */
    rtr_thread *looking;
    atomic_bool has_looked;
    growth_look earlier;
    growth_look latest;
} growth_watch;

/* Call it after each frame. Once in a recording, it gives true, and a sentence for the player. */
bool growth_notice(growth_watch *watch, const rtr_writer *writer, unsigned frame_rate, rtr_buffer *sentence);
/* Before the recording is sealed. Waits for a look that has begun, and gives the same. */
bool growth_finish(growth_watch *watch, unsigned frame_rate, rtr_buffer *sentence);

#endif
