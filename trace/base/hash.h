/* XXH3, which gives the same value on every host and at every vector width. */
#ifndef RTR_TRACE_BASE_HASH_H
#define RTR_TRACE_BASE_HASH_H

#include <retrace/error.h>

uint64_t rtr_hash(const void *bytes, size_t size);
/* For chaining: the seed is the hash so far. */
uint64_t rtr_hash_more(uint64_t seed, const void *bytes, size_t size);
/* Tries flipping each bit in turn, and keeps the flip that gives these low 32 bits of the hash. The time grows with the
 * square of the size, so it gives up on more than 64 KiB. */
bool rtr_hash_mend_bit(uint8_t *bytes, size_t size, uint32_t checksum);

#endif
