/* The value is Fletcher's pair of sums, modulo 2^48: all of the plain sum, and the top 16 bits of a sum weighted by
 * each frame's place. If one frame is off by d, the first is off by d and the second by d times that place. */
#include "trace/write/running_hash.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { CHECK_BITS = 16, VALUE_BYTES = 8 };

_Static_assert(RTR_RUNNING_SPAN == UINT8_MAX + 1, "an event has one byte for its span");

static uint16_t top_bits(uint64_t weighted_sum)
{
    return (uint16_t)(weighted_sum >> 32);
}

void rtr_recent_hashes_put(rtr_recent_hashes *recent, uint64_t frame, uint64_t hash)
{
    if (frame != recent->next)
        recent->first = frame;
    recent->next = frame + 1;
    recent->hashes[frame % RTR_RUNNING_SPAN] = hash;
}

bool rtr_running_hash_compute(rtr_running_hash *hash, const rtr_recent_hashes *recent)
{
    if (hash->first < recent->first || hash->last >= recent->next || recent->next - hash->first > RTR_RUNNING_SPAN)
        return false;
    uint64_t sum = 0;
    uint64_t weighted_sum = 0;
    for (uint64_t frame = hash->first; frame <= hash->last; frame++) {
        uint64_t term = recent->hashes[frame % RTR_RUNNING_SPAN] >> CHECK_BITS;
        sum += term;
        weighted_sum += term * (frame - hash->first + 1);
    }
    hash->value = sum << CHECK_BITS | top_bits(weighted_sum);
    return true;
}

void rtr_running_hash_locate(rtr_running_hash *hash, uint64_t other_value)
{
    uint64_t difference = (hash->value >> CHECK_BITS) - (other_value >> CHECK_BITS);
    uint16_t weighted_difference = (uint16_t)(hash->value - other_value);
    uint64_t found = 0;
    unsigned found_count = 0;
    for (uint64_t frame = hash->first; frame <= hash->last; frame++) {
        /* The bits that were not kept may have carried 1. */
        uint16_t carry = (uint16_t)(weighted_difference - top_bits(difference * (frame - hash->first + 1)));
        if (carry <= 1) {
            found = frame;
            found_count++;
        }
    }
    if (found_count == 1)
        hash->first = hash->last = found;
}

void rtr_running_hash_encode(const rtr_running_hash *hash, uint8_t event[RTR_RUNNING_EVENT_SIZE])
{
    event[0] = (uint8_t)(hash->last - hash->first);
    for (int i = 0; i < VALUE_BYTES; i++)
        event[1 + i] = (uint8_t)(hash->value >> 8 * i);
}

bool rtr_running_hash_decode(const uint8_t *event, size_t size, uint64_t frame, rtr_running_hash *hash)
{
    if (size != RTR_RUNNING_EVENT_SIZE || event[0] > frame)
        return false;
    *hash = (rtr_running_hash){.first = frame - event[0], .last = frame};
    for (int i = 0; i < VALUE_BYTES; i++)
        hash->value |= (uint64_t)event[1 + i] << 8 * i;
    return true;
}

void rtr_running_edge_key(const char *signal, rtr_running_edge edge, char key[RTR_RUNNING_TEXT])
{
    snprintf(key, RTR_RUNNING_TEXT, RTR_RUNNING_PREFIX "%s.%s", signal, edge == RTR_RUNNING_FIRST ? "first" : "last");
}

void rtr_running_hash_format(const rtr_running_hash *hash, char *text, size_t room)
{
    snprintf(text, room, "%" PRIu64 "-%" PRIu64 ":%016" PRIx64, hash->first, hash->last, hash->value);
}

bool rtr_running_hash_parse(const char *text, rtr_running_hash *hash)
{
    char *end;
    hash->first = strtoull(text, &end, 10);
    if (*end != '-')
        return false;
    hash->last = strtoull(end + 1, &end, 10);
    if (*end != ':')
        return false;
    hash->value = strtoull(end + 1, &end, 16);
    return !*end && hash->first <= hash->last && hash->last - hash->first < RTR_RUNNING_SPAN;
}
