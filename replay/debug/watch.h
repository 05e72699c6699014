/* Each change to a few bytes within a probed frame, and who made it. The bytes are looked at before every step, so a
 * change that no write announces, such as a bank switch, is still seen and is not blamed on the write before it. */
#ifndef RTR_REPLAY_DEBUG_WATCH_H
#define RTR_REPLAY_DEBUG_WATCH_H

#include "replay/debug/probe.h"

enum { RTR_MOST_WATCHED = 32 };

typedef enum rtr_culprit {
    RTR_CULPRIT_WRITE,        /* see the actor */
    RTR_CULPRIT_BEFORE_FRAME, /* before anything ran */
    RTR_CULPRIT_AFTER_FRAME,
    RTR_CULPRIT_NO_WRITE,
} rtr_culprit;

typedef struct rtr_watched_change {
    uint8_t before[RTR_MOST_WATCHED];
    uint8_t after[RTR_MOST_WATCHED];
    rtr_culprit culprit;
    rtr_actor actor;
    const char *name;
    bool has_spot; /* of the instruction that wrote, made the system call, or was held up by the DMA */
    rtr_spot spot;
} rtr_watched_change;

typedef struct rtr_watch {
    uint32_t addresses[RTR_MOST_WATCHED]; /* as the trace lists them */
    size_t count;
    void (*changed)(void *user, const rtr_watched_change *change);
    void *user;

    rtr_watched_change change; /* the next, so far */
    bool is_pending;
    bool has_run;
} rtr_watch;

/* One for each of the probe's callbacks, and one for after it has run. */
void rtr_watch_begin(rtr_watch *watch, const rtr_probe *probe);
void rtr_watch_step(rtr_watch *watch, const rtr_probe *probe);
void rtr_watch_write(rtr_watch *watch, rtr_probe *probe, const rtr_access *write);
void rtr_watch_end(rtr_watch *watch, const rtr_probe *probe);

#endif
