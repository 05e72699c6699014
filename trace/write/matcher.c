/* Only anchors are looked up: windows whose hash begins with some zero bits. A copy has its anchors where the original
 * does, so the table stays small and most places cost no access to it. */
#include "trace/write/matcher.h"

#include <stdlib.h>
#include <string.h>

enum {
    WORD = sizeof(uint64_t),
    WINDOW = 2 * WORD,
    RARITY_BITS = 4,
    SIZE_UNIT = 4,
    /* For so many bytes after a match it is tried again, since a few changed bytes may be all that ended it. */
    RESUME_REACH = 1024,
};

typedef struct anchor {
    uint32_t offset;
    uint16_t source;
    uint16_t check;
} anchor;

struct rtr_matcher {
    unsigned table_bits;
    rtr_match_source sources[RTR_MATCH_SOURCES];
    anchor table[];
};

rtr_matcher *rtr_matcher_create(unsigned table_bits)
{
    rtr_matcher *matcher = calloc(1, sizeof *matcher + (sizeof(anchor) << table_bits));
    if (matcher)
        matcher->table_bits = table_bits;
    return matcher;
}

static uint64_t load_word(const uint8_t *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? word : __builtin_bswap64(word);
}

static uint64_t swapped(uint64_t word, unsigned swap)
{
    if (swap & 1)
        word = (word & 0x00ff00ff00ff00ffU) << 8 | (word >> 8 & 0x00ff00ff00ff00ffU);
    if (swap & 2)
        word = (word & 0x0000ffff0000ffffU) << 16 | (word >> 16 & 0x0000ffff0000ffffU);
    return word;
}

/* A window that repeats itself would be an anchor all along its run, and tells nothing. */
static bool find_anchor(uint64_t low, uint64_t high, uint64_t *hash)
{
    *hash = (low ^ (high << 29 | high >> 35)) * 0x9e3779b97f4a7c15U;
    return !(*hash >> (64 - RARITY_BITS)) && low != high;
}

static size_t slot_of(const rtr_matcher *matcher, uint64_t hash)
{
    return (size_t)(hash >> (64 - RARITY_BITS - matcher->table_bits));
}

static uint16_t check_of(uint64_t hash)
{
    return (uint16_t)(hash >> 20);
}

void rtr_matcher_set(rtr_matcher *matcher, uint32_t number, rtr_match_source source, size_t step)
{
    matcher->sources[number] = source;
    for (size_t offset = 0; offset + WINDOW <= source.size; offset += step) {
        uint64_t low = swapped(load_word(source.bytes + offset), source.swap);
        uint64_t high = swapped(load_word(source.bytes + offset + WORD), source.swap);
        uint64_t hash;
        if (find_anchor(low, high, &hash))
            matcher->table[slot_of(matcher, hash)] = (anchor){(uint32_t)offset, (uint16_t)number, check_of(hash)};
    }
}

static size_t count_ahead(const rtr_match_source *source, size_t offset, const uint8_t *bytes, size_t size)
{
    size_t limit = RTR_MIN(size, source->size - offset);
    size_t count = 0;
    while (!source->swap && count + WORD <= limit && !memcmp(bytes + count, source->bytes + offset + count, WORD))
        count += WORD;
    while (count < limit && bytes[count] == source->bytes[(offset + count) ^ source->swap])
        count++;
    return count;
}

static size_t count_behind(const rtr_match_source *source, size_t offset, const uint8_t *bytes, size_t size)
{
    size_t limit = RTR_MIN(size, offset);
    size_t count = 0;
    while (!source->swap && count + WORD <= limit &&
           !memcmp(bytes - count - WORD, source->bytes + offset - count - WORD, WORD))
        count += WORD;
    while (count < limit && *(bytes - count - 1) == source->bytes[(offset - count - 1) ^ source->swap])
        count++;
    return count;
}

/* Grows a match of no size both ways, but not back past `floor`. False if it stays too short. */
static bool grow(const rtr_matcher *matcher, const rtr_match_search *search, size_t floor, rtr_match *match)
{
    const rtr_match_source *source = &matcher->sources[match->source];
    if (match->offset >= source->size)
        return false;
    const uint8_t *bytes = search->bytes + match->place;
    size_t ahead = count_ahead(source, match->offset, bytes, search->size - match->place);
    if (ahead < WORD)
        return false;
    size_t behind = count_behind(source, match->offset, bytes, match->place - floor);
    match->place -= behind;
    match->offset -= behind;
    match->size = ahead + behind;
    match->size -= match->size % RTR_MAX(search->step, (size_t)SIZE_UNIT);
    return match->size >= search->shortest;
}

/* The first anchor from a place on that the table knows. */
static bool look_up(const rtr_matcher *matcher, const rtr_match_search *search, size_t place, rtr_match *found)
{
    for (; place + WINDOW <= search->size; place += search->step) {
        uint64_t hash;
        if (!find_anchor(load_word(search->bytes + place), load_word(search->bytes + place + WORD), &hash))
            continue;
        anchor known = matcher->table[slot_of(matcher, hash)];
        if (known.check == check_of(hash)) {
            *found = (rtr_match){.place = place, .source = known.source, .offset = known.offset};
            return true;
        }
    }
    return false;
}

static bool resume(const rtr_matcher *matcher, const rtr_match_search *search, rtr_match *match)
{
    size_t end = match->place + match->size;
    for (size_t gap = WORD; gap < RESUME_REACH && end + gap < search->size; gap += WINDOW) {
        rtr_match next = {.place = end + gap, .source = match->source, .offset = match->offset + match->size + gap};
        if (grow(matcher, search, end, &next)) {
            *match = next;
            return true;
        }
    }
    return false;
}

bool rtr_matcher_next(const rtr_matcher *matcher, const rtr_match_search *search, rtr_match *match)
{
    if (match->size && resume(matcher, search, match))
        return true;
    size_t end = match->place + match->size;
    rtr_match found;
    for (size_t place = end + (search->step - end % search->step) % search->step;
         look_up(matcher, search, place, &found);) {
        place = found.place + search->step;
        if (grow(matcher, search, end, &found)) {
            *match = found;
            return true;
        }
    }
    return false;
}
