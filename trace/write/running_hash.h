/* A check value keeps 16 bits of a frame's hash, so one differing frame in 65,536 would slip past it. A running hash
 * keeps the other 48 bits for a span of frames at once, and says which frame it was when only one differs. */
#ifndef RTR_TRACE_WRITE_RUNNING_HASH_H
#define RTR_TRACE_WRITE_RUNNING_HASH_H

#include "trace/model/header.h"

/* Those of the check signal NAME are the events of the column NAME.running. */
#define RTR_RUNNING_SUFFIX ".running"
/* A span that the trace's start or end cuts short is the property running.NAME.first or running.NAME.last. */
#define RTR_RUNNING_PREFIX "running."

enum {
    /* Check values are noise, which does not compress: any wider, and they would outweigh a small game's memory. */
    RTR_CHECK_MASK = 0xffff,
    /* For what stands in for memory or events. The bits that this saves pay for all the running hashes. */
    RTR_NARROW_CHECK_MASK = 0x1fff,
    RTR_RUNNING_SPAN = 256,
    RTR_RUNNING_EVENT_SIZE = 9,
    RTR_RUNNING_TEXT = 320,
};

/* The bits of a hash that a check signal with these flags keeps. */
static inline uint64_t rtr_check_mask(unsigned flags)
{
    if (flags & RTR_COLUMN_HASHED_ONLY)
        return 0;
    return flags & RTR_COLUMN_NARROW ? RTR_NARROW_CHECK_MASK : RTR_CHECK_MASK;
}

typedef enum rtr_running_edge { RTR_RUNNING_FIRST, RTR_RUNNING_LAST, RTR_RUNNING_EDGES } rtr_running_edge;

typedef struct rtr_running_hash {
    uint64_t first; /* frame */
    uint64_t last;
    uint64_t value;
} rtr_running_hash;

/* The hashes of the latest frames. The zero value has none. */
typedef struct rtr_recent_hashes {
    uint64_t hashes[RTR_RUNNING_SPAN];
    uint64_t first; /* it has seen every frame from this one up to `next` */
    uint64_t next;
} rtr_recent_hashes;

void rtr_recent_hashes_put(rtr_recent_hashes *recent, uint64_t frame, uint64_t hash);
/* Sets the value for the hash's frames. False if some of them are not at hand. */
bool rtr_running_hash_compute(rtr_running_hash *hash, const rtr_recent_hashes *recent);
/* Of two unequal hashes of one span: narrows the first's span to one frame, if that frame explains the difference. */
void rtr_running_hash_locate(rtr_running_hash *hash, uint64_t other_value);

void rtr_running_hash_encode(const rtr_running_hash *hash, uint8_t event[RTR_RUNNING_EVENT_SIZE]);
bool rtr_running_hash_decode(const uint8_t *event, size_t size, uint64_t frame, rtr_running_hash *hash);
void rtr_running_edge_key(const char *signal, rtr_running_edge edge, char key[RTR_RUNNING_TEXT]);
void rtr_running_hash_format(const rtr_running_hash *hash, char *text, size_t room);
bool rtr_running_hash_parse(const char *text, rtr_running_hash *hash);

#endif
