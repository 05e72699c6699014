/* A set of 64-bit hashes. The zero value is empty; release it with free(set.slots). */
#ifndef RTR_TRACE_WRITE_HASH_SET_H
#define RTR_TRACE_WRITE_HASH_SET_H

#include <retrace/error.h>

typedef struct rtr_hash_set {
    uint64_t *slots;
    size_t capacity;
    size_t count;
} rtr_hash_set;

/* True unless the hash is known to be there already: 0 is never remembered, nor is any when memory runs out. */
bool rtr_hash_set_add(rtr_hash_set *set, uint64_t hash);

#endif
