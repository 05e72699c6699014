/* XXH3, which gives the same value on every host and at every vector width. */
#ifndef RTR_TRACE_BASE_HASH_H
#define RTR_TRACE_BASE_HASH_H

#include <retrace/error.h>

uint64_t rtr_hash(const void *bytes, size_t size);
/* For chaining: the seed is the hash so far. */
uint64_t rtr_hash_more(uint64_t seed, const void *bytes, size_t size);

#endif
