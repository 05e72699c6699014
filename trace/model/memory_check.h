/* The check value that stands in for a memory column in a stripped trace. It is a sum over the bytes, so following it
 * costs only what changes. */
#ifndef RTR_TRACE_MODEL_MEMORY_CHECK_H
#define RTR_TRACE_MODEL_MEMORY_CHECK_H

#include <stdint.h>

#define RTR_CHECK_SUFFIX ".check"

typedef struct rtr_memory_check {
    uint8_t *bytes; /* the owner's copy of the column, all 0 at first */
    uint64_t sum;
} rtr_memory_check;

static inline uint64_t rtr_memory_check_term(uint32_t offset, uint8_t value)
{
    uint64_t mixed = ((uint64_t)offset << 8 | value) * 0x9e3779b97f4a7c15U;
    mixed = (mixed ^ mixed >> 32) * 0x9e3779b97f4a7c15U;
    return value ? mixed ^ mixed >> 32 : 0;
}

static inline void rtr_memory_check_put(rtr_memory_check *check, uint32_t offset, uint8_t value)
{
    check->sum += rtr_memory_check_term(offset, value) - rtr_memory_check_term(offset, check->bytes[offset]);
    check->bytes[offset] = value;
}

/* The whole sum, turned so that its low 16 bits are the check value. */
static inline uint64_t rtr_memory_check_hash(const rtr_memory_check *check)
{
    return check->sum << 16 | check->sum >> 48;
}

#endif
