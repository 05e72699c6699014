#include "trace/base/hash.h"

#include <xxhash.h>
#ifdef RTR_HAVE_XXH_DISPATCH
#include <xxh_x86dispatch.h>
#endif

uint64_t rtr_hash(const void *bytes, size_t size)
{
    return XXH3_64bits(bytes, size);
}

uint64_t rtr_hash_more(uint64_t seed, const void *bytes, size_t size)
{
    const uint64_t own = rtr_hash(bytes, size);
    return (seed ^ (seed >> 29)) * 0x9e3779b97f4a7c15U + own;
}

bool rtr_hash_mend_bit(uint8_t *bytes, size_t size, uint32_t checksum)
{
    for (size_t bit = 0; size <= 65536 && bit < size * 8; bit++) {
        bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
        if ((uint32_t)rtr_hash(bytes, size) == checksum)
            return true;
        bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
    }
    return false;
}
