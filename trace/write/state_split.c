#include "trace/write/state_split.h"

#include "trace/base/hash.h"
#include "trace/codec/state.h"
#include "trace/write/matcher.h"

#include <stdlib.h>
#include <string.h>

enum {
    TABLE_BITS = 16,
    PLACES_TRIED = 128 << 10, /* in a column, at most */
    SHORTEST_MATCH = 48,
    ZEROS_UNIT = 1024, /* zstd does as well with fewer */
    SWAP_UNIT = 4,
};

typedef struct split {
    rtr_state_plan plan;
    rtr_matcher *matcher;
    rtr_state_part sources[RTR_MATCH_SOURCES]; /* their columns and swaps */
    uint32_t source_count;
} split;

/* A core may keep memory in the host's byte order and save it in the console's, or the other way round. */
static void add_sources(split *work, const rtr_writer *writer)
{
    static const unsigned swaps[] = {3, 1, 0}; /* the last wins where they look alike */
    const rtr_header *header = rtr_writer_header(writer);
    for (rtr_column column = 0; column < header->columns.count; column++) {
        uint32_t size = header->columns.items[column].size;
        for (size_t i = 0; size && i < RTR_COUNT(swaps) && work->source_count < RTR_MATCH_SOURCES; i++) {
            size_t unit = swaps[i] ? SWAP_UNIT : 1;
            rtr_match_source source = {rtr_writer_memory(writer, column), size - size % unit, swaps[i]};
            work->sources[work->source_count] = (rtr_state_part){.column = column, .swap = swaps[i]};
            rtr_matcher_set(work->matcher, work->source_count++, source, (size / PLACES_TRIED + 1) * unit);
        }
    }
}

static bool add_zeros(split *work, const uint8_t *state, size_t begin, size_t end)
{
    static const uint8_t zeros[ZEROS_UNIT];
    while (begin < end) {
        size_t size = 0;
        while (end - begin - size >= ZEROS_UNIT && memcmp(state + begin + size, zeros, ZEROS_UNIT) == 0)
            size += ZEROS_UNIT;
        rtr_state_part part = {.place = (uint32_t)begin, .size = (uint32_t)size, .column = RTR_STATE_ZEROS};
        if (size && !RTR_ARRAY_PUSH(work->plan.parts, part))
            return false;
        begin += size + ZEROS_UNIT;
    }
    return true;
}

static bool find_parts(split *work, const uint8_t *state, size_t size)
{
    rtr_match_search search = {state, size, 1, SHORTEST_MATCH};
    size_t done = 0;
    for (rtr_match match = {0}; rtr_matcher_next(work->matcher, &search, &match); done = match.place + match.size) {
        rtr_state_part part = work->sources[match.source];
        part.place = (uint32_t)match.place;
        part.size = (uint32_t)match.size;
        part.offset = (uint32_t)match.offset;
        if (!add_zeros(work, state, done, match.place) || !RTR_ARRAY_PUSH(work->plan.parts, part))
            return false;
    }
    return add_zeros(work, state, done, size);
}

static void put_rest(const rtr_state_plan *plan, const uint8_t *state, size_t size, rtr_buffer *out)
{
    size_t done = 0;
    for (const rtr_state_part *part = plan->parts.items; part != RTR_ARRAY_END(plan->parts); part++) {
        rtr_buffer_put(out, state + done, part->place - done);
        done = (size_t)part->place + part->size;
    }
    rtr_buffer_put(out, state + done, size - done);
}

size_t rtr_state_split(const rtr_writer *writer, const uint8_t *state, size_t size, rtr_buffer *out)
{
    split work = {.plan.hash = rtr_hash(state, size), .matcher = rtr_matcher_create(TABLE_BITS)};
    if (work.matcher)
        add_sources(&work, writer);
    out->failed |= !work.matcher || !find_parts(&work, state, size);
    size_t begin = out->size;
    rtr_state_plan_encode(&work.plan, out);
    size_t plan_size = out->size - begin;
    put_rest(&work.plan, state, size, out);
    free(work.plan.parts.items);
    free(work.matcher);
    return plan_size;
}
