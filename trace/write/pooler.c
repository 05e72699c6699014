#include "trace/write/pooler.h"

#include "trace/codec/recipe.h"
#include "trace/write/matcher.h"

#include <stdlib.h>
#include <string.h>

#define NO_POOL UINT32_MAX

enum {
    TABLE_BITS = 18,
    SAMPLE = 8 << 10,
    LIGHT_POOL = 128 << 10,
    /* A filter that keeps winning is tried against the others less and less often, down to once in so many segments. */
    LONGEST_REST = 3,
    LONGEST_REST_IN_HASTE = 127,
};

typedef struct pooling {
    size_t history;    /* bytes of pools that are kept to be searched */
    size_t index_step; /* see trace/write/matcher.h */
    size_t search_step;
    size_t shortest;
    /* A reader has to unpack each pool that a recipe names, so another old one is named only for a long match. */
    size_t shortest_first;
    size_t most_old_pools;
} pooling;

static const pooling poolings[] = {
    [RTR_POOLED_ROWS] = {24 << 20, 8, 4, 128, 1024, 8},
    [RTR_POOLED_STATES] = {16 << 20, 2, 1, 48, 96, 64},
};

typedef struct kept_pool {
    rtr_buffer bytes;
    uint64_t hash;
    uint32_t index; /* in the recipe being made, or NO_POOL */
} kept_pool;

struct rtr_pooler {
    const rtr_sealer *sealer;
    const pooling *how;
    rtr_matcher *matcher;
    kept_pool kept[RTR_MATCH_SOURCES]; /* a ring */
    size_t oldest;
    size_t kept_count;
    size_t kept_size;

    size_t haste; /* multiplies the matcher's steps */
    uint8_t filter;
    size_t wins;
    size_t rest;

    rtr_recipe recipe;
    size_t old_pools;
    kept_pool filling;
    rtr_buffer contents;
    rtr_chunk_parts parts;
};

rtr_pooler *rtr_pooler_create(const rtr_sealer *sealer, rtr_pooled_kind kind)
{
    rtr_pooler *pooler = calloc(1, sizeof *pooler);
    rtr_matcher *matcher = rtr_matcher_create(TABLE_BITS);
    if (!pooler || !matcher) {
        free(pooler);
        free(matcher);
        return NULL;
    }
    pooler->sealer = sealer;
    pooler->how = &poolings[kind];
    pooler->matcher = matcher;
    return pooler;
}

void rtr_pooler_free(rtr_pooler *pooler)
{
    if (!pooler)
        return;
    for (size_t i = 0; i < RTR_MATCH_SOURCES; i++)
        rtr_buffer_free(&pooler->kept[i].bytes);
    free(pooler->matcher);
    rtr_recipe_free(&pooler->recipe);
    rtr_buffer_free(&pooler->filling.bytes);
    rtr_buffer_free(&pooler->contents);
    free(pooler);
}

static size_t estimate(rtr_pooler *pooler, unsigned filter, const uint8_t *bytes, size_t size)
{
    pooler->contents.size = pooler->parts.count = 0;
    rtr_filter_apply(filter, bytes, size - size % RTR_FILTER_UNIT, &pooler->contents, &pooler->parts);
    return rtr_sealer_estimate(pooler->sealer, &pooler->contents, &pooler->parts);
}

/* Tries each on a sample. A filter hides some matches that lie beyond the sample, so it has to win clearly. */
static uint8_t find_best_filter(rtr_pooler *pooler, const uint8_t *bytes, size_t size)
{
    enum { MARGIN = 20, GOOD_ENOUGH = 16, LEAST_SIZE = 1024 };
    size_t sample = RTR_MIN(size, (size_t)SAMPLE);
    bytes += (size - sample) / 2 / RTR_FILTER_UNIT * RTR_FILTER_UNIT;
    if (size < LEAST_SIZE)
        return RTR_FILTER_NONE;
    uint8_t best = RTR_FILTER_NONE;
    size_t least = estimate(pooler, best, bytes, sample);
    least -= least / MARGIN;
    for (unsigned filter = best + 1U; filter < RTR_FILTER_COUNT && least > sample / GOOD_ENOUGH; filter++) {
        size_t cost = estimate(pooler, filter, bytes, sample);
        if (cost < least) {
            least = cost;
            best = (uint8_t)filter;
        }
    }
    return best;
}

size_t rtr_pooler_estimate(rtr_pooler *pooler, const uint8_t *bytes, size_t size)
{
    return estimate(pooler, find_best_filter(pooler, bytes, size), bytes, size);
}

static uint8_t choose_filter(rtr_pooler *pooler, const uint8_t *segment, size_t size, int level)
{
    if (pooler->sealer->effort == RTR_EFFORT_QUICK)
        return RTR_FILTER_NONE;
    size_t longest_rest = level == RTR_LEVEL_HEAVY ? LONGEST_REST_IN_HASTE : LONGEST_REST;
    if (pooler->rest++ < RTR_MIN(pooler->wins, longest_rest))
        return pooler->filter;
    uint8_t best = find_best_filter(pooler, segment, size);
    pooler->wins = best == pooler->filter ? RTR_MIN(2 * pooler->wins + 1, longest_rest) : 0;
    pooler->rest = 0;
    return pooler->filter = best;
}

static void forget_oldest(rtr_pooler *pooler)
{
    kept_pool *oldest = &pooler->kept[pooler->oldest];
    rtr_matcher_set(pooler->matcher, (uint32_t)pooler->oldest, (rtr_match_source){0}, 1);
    pooler->kept_size -= oldest->bytes.size;
    rtr_buffer_free(&oldest->bytes);
    pooler->oldest = (pooler->oldest + 1) % RTR_MATCH_SOURCES;
    pooler->kept_count--;
}

static void keep_filled(rtr_pooler *pooler)
{
    kept_pool filled = pooler->filling;
    pooler->filling = (kept_pool){.index = NO_POOL};
    while (pooler->kept_count == RTR_MATCH_SOURCES || pooler->kept_size > pooler->how->history)
        forget_oldest(pooler);
    size_t slot = (pooler->oldest + pooler->kept_count++) % RTR_MATCH_SOURCES;
    pooler->kept[slot] = filled;
    pooler->kept_size += filled.bytes.size;
    if (pooler->sealer->effort != RTR_EFFORT_QUICK)
        rtr_matcher_set(pooler->matcher, (uint32_t)slot, (rtr_match_source){filled.bytes.data, filled.bytes.size, 0},
                        pooler->how->index_step * pooler->haste);
}

static bool seal_pool(rtr_pooler *pooler, const rtr_chunk *user, int level, rtr_error *error)
{
    const rtr_buffer *bytes = &pooler->filling.bytes;
    if (!rtr_buffer_check(bytes, error))
        return false;
    uint8_t filters[RTR_POOL_SEGMENTS];
    for (size_t at = 0; at < bytes->size; at += RTR_POOL_SEGMENT)
        filters[at / RTR_POOL_SEGMENT] =
            choose_filter(pooler, bytes->data + at, RTR_MIN(bytes->size - at, (size_t)RTR_POOL_SEGMENT), level);
    rtr_pool_encode(bytes->data, bytes->size, filters, &pooler->contents, &pooler->parts);
    if (level == RTR_LEVEL_LIGHT && bytes->size > LIGHT_POOL)
        level = RTR_LEVEL_MEDIUM;
    rtr_chunk chunk = {.column = user->column, .group = RTR_GROUP_POOLS, .first = user->first, .last = user->last};
    if (!rtr_sealer_add(pooler->sealer, &chunk, &pooler->contents, &pooler->parts, level, error))
        return false;
    pooler->recipe.pools.items[pooler->filling.index] = pooler->filling.hash = chunk.hash;
    keep_filled(pooler);
    return true;
}

static bool add_piece(rtr_pooler *pooler, kept_pool *pool, size_t offset, size_t size)
{
    rtr_recipe *recipe = &pooler->recipe;
    if (pool->index == NO_POOL) {
        pool->index = (uint32_t)recipe->pools.count;
        if (!RTR_ARRAY_PUSH(recipe->pools, pool->hash))
            return false;
    }
    return RTR_ARRAY_PUSH(recipe->pieces, (rtr_piece){pool->index, (uint32_t)offset, (uint32_t)size, 0});
}

static bool add_new(rtr_pooler *pooler, const uint8_t *bytes, size_t size)
{
    size_t offset = pooler->filling.bytes.size;
    if (!size)
        return true;
    rtr_buffer_put(&pooler->filling.bytes, bytes, size);
    return add_piece(pooler, &pooler->filling, offset, size);
}

static bool admits(rtr_pooler *pooler, rtr_match match)
{
    if (pooler->kept[match.source].index != NO_POOL)
        return true;
    bool is_worthy = match.size >= pooler->how->shortest_first && pooler->old_pools < pooler->how->most_old_pools;
    pooler->old_pools += is_worthy;
    return is_worthy;
}

/* What is new among them must fit the pool that is being filled. */
static bool add_slice(rtr_pooler *pooler, const uint8_t *bytes, size_t size)
{
    rtr_match_search search = {bytes, size, pooler->how->search_step * pooler->haste, pooler->how->shortest};
    bool may_match = pooler->kept_count && pooler->sealer->effort != RTR_EFFORT_QUICK;
    size_t done = 0;
    for (rtr_match match = {0}; may_match && rtr_matcher_next(pooler->matcher, &search, &match);) {
        if (!admits(pooler, match))
            continue;
        if (!add_new(pooler, bytes + done, match.place - done) ||
            !add_piece(pooler, &pooler->kept[match.source], match.offset, match.size))
            return false;
        done = match.place + match.size;
    }
    return add_new(pooler, bytes + done, size - done);
}

bool rtr_pooler_add(rtr_pooler *pooler, const uint8_t *bytes, size_t size, const rtr_chunk *user, int level,
                    rtr_buffer *recipe, rtr_error *error)
{
    enum { LEAST_ROOM = RTR_MAX_POOL / 8 };
    pooler->recipe.pools.count = pooler->recipe.pieces.count = pooler->old_pools = 0;
    pooler->filling.index = NO_POOL;
    pooler->haste = level == RTR_LEVEL_HEAVY ? 2 : 1;
    if (level != RTR_LEVEL_HEAVY)
        pooler->wins = 0;
    for (size_t i = 0; i < RTR_MATCH_SOURCES; i++)
        pooler->kept[i].index = NO_POOL;
    const rtr_buffer *filling = &pooler->filling.bytes;
    for (size_t done = 0; done < size;) {
        size_t room = (RTR_MAX_POOL - filling->size) / RTR_FILTER_UNIT * RTR_FILTER_UNIT;
        size_t slice = RTR_MIN(size - done, room);
        if (!add_slice(pooler, bytes + done, slice) || filling->failed)
            return rtr_fail_memory(error);
        done += slice;
        bool is_ready = done == size ? filling->size > 0 : RTR_MAX_POOL - filling->size < LEAST_ROOM;
        if (is_ready && !seal_pool(pooler, user, level, error))
            return false;
    }
    rtr_recipe_encode(&pooler->recipe, recipe);
    return true;
}
