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
