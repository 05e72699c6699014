/* The chunks that others name by their hash: blocks, sheets and pools. */
#include "trace/codec/recipe.h"
#include "trace/read/source.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_DECODED = 256, DECODED_LIMIT = 48 << 20 };

bool rtr_trace_is_shared(const rtr_trace *trace, const rtr_chunk *chunk)
{
    rtr_column_kind kind = rtr_trace_column_kind(trace, chunk->column);
    if (kind == RTR_COLUMN_EVENT)
        return chunk->group == RTR_GROUP_BLOCKS || chunk->group == RTR_GROUP_POOLS;
    return kind == RTR_COLUMN_MEMORY && (chunk->group == RTR_GROUP_SHEETS || chunk->group == RTR_GROUP_POOLS);
}

static int compare_shared(const void *a, const void *b)
{
    const rtr_chunk *left = *(const rtr_chunk *const *)a;
    const rtr_chunk *right = *(const rtr_chunk *const *)b;
    if (left->column != right->column)
        return RTR_COMPARE(left->column, right->column);
    return left->group != right->group ? RTR_COMPARE(left->group, right->group) : RTR_COMPARE(left->hash, right->hash);
}

static bool index_shared(rtr_trace *trace)
{
    if (trace->shared.items)
        return true;
    if (!rtr_array_grow(&trace->shared.items, &(size_t){0}, trace->chunks.count + 1, sizeof(const rtr_chunk *)))
        return false;
    for (const rtr_chunk *chunk = trace->chunks.items; chunk != RTR_ARRAY_END(trace->chunks); chunk++)
        if (rtr_trace_is_shared(trace, chunk))
            trace->shared.items[trace->shared.count++] = chunk;
    qsort(trace->shared.items, trace->shared.count, sizeof(const rtr_chunk *), compare_shared);
    return true;
}

bool rtr_trace_find_shared(rtr_trace *trace, rtr_column column, uint32_t group, uint64_t hash, const rtr_chunk **chunk,
                           rtr_error *error)
{
    if (!index_shared(trace))
        return rtr_fail_memory(error);
    const rtr_chunk *probe = &(rtr_chunk){.column = column, .group = group, .hash = hash};
    const rtr_chunk **found =
        bsearch(&probe, trace->shared.items, trace->shared.count, sizeof(const rtr_chunk *), compare_shared);
    if (!found)
        return rtr_fail(error, RTR_ERROR_DAMAGED, "%s: column '%s' lacks its chunk %016" PRIx64, trace->name,
                        rtr_trace_column_name(trace, column), hash);
    *chunk = *found;
    return true;
}

static size_t size_of(const rtr_decoded *decoded)
{
    return decoded->bytes.capacity + decoded->rows.capacity * sizeof(rtr_row);
}

static void free_decoded(rtr_decoded *decoded)
{
    rtr_buffer_free(&decoded->bytes);
    free(decoded->rows.items);
}

void rtr_trace_forget_shared(rtr_trace *trace)
{
    for (size_t i = 0; i < trace->decoded.count; i++)
        free_decoded(&trace->decoded.items[i]);
    free(trace->decoded.items);
    free(trace->shared.items);
    memset(&trace->decoded, 0, sizeof trace->decoded);
    memset(&trace->shared, 0, sizeof trace->shared);
    trace->decoded_size = 0;
}

/* The list is in order of use, with the latest last. */
static const rtr_decoded *recall(rtr_trace *trace, const rtr_chunk *chunk)
{
    rtr_decoded *items = trace->decoded.items;
    size_t count = trace->decoded.count;
    for (size_t i = count; i-- > 0;) {
        if (items[i].chunk != chunk)
            continue;
        rtr_decoded found = items[i];
        memmove(items + i, items + i + 1, (count - i - 1) * sizeof found);
        items[count - 1] = found;
        return &items[count - 1];
    }
    return NULL;
}

/* Takes what was made, and frees it unless it is good. */
static const rtr_decoded *remember(rtr_trace *trace, rtr_decoded made, bool is_good, rtr_error *error)
{
    if (is_good && !RTR_ARRAY_RESERVE(trace->decoded, trace->decoded.count + 1))
        is_good = rtr_fail_memory(error);
    if (!is_good) {
        free_decoded(&made);
        return NULL;
    }
    rtr_decoded *items = trace->decoded.items;
    while (trace->decoded.count == MOST_DECODED || trace->decoded_size > DECODED_LIMIT) {
        trace->decoded_size -= size_of(items);
        free_decoded(items);
        memmove(items, items + 1, --trace->decoded.count * sizeof made);
    }
    trace->decoded_size += size_of(&made);
    items[trace->decoded.count] = made;
    return &items[trace->decoded.count++];
}

const rtr_decoded *rtr_trace_decode_pool(rtr_trace *trace, const rtr_chunk *pool, rtr_error *error)
{
    const rtr_decoded *known = recall(trace, pool);
    if (known)
        return known;
    rtr_decoded made = {.chunk = pool};
    bool ok = rtr_trace_load_chunk(trace, pool, &trace->pool_contents, error);
    if (ok && !rtr_pool_decode(&trace->pool_contents, &made.bytes, error))
        ok = rtr_trace_fail_in_chunk(trace, pool, error);
    return remember(trace, made, ok, error);
}

static int compare_pieces(const void *a, const void *b)
{
    return RTR_COMPARE(((const rtr_piece *)a)->pool, ((const rtr_piece *)b)->pool);
}

/* Pool by pool, so that each is unpacked once. */
static bool copy_pieces(rtr_trace *trace, const rtr_chunk *user, rtr_recipe *recipe, uint8_t *bytes, rtr_error *error)
{
    if (recipe->pieces.count)
        qsort(recipe->pieces.items, recipe->pieces.count, sizeof(rtr_piece), compare_pieces);
    const rtr_decoded *pool = NULL;
    for (const rtr_piece *piece = recipe->pieces.items; piece != RTR_ARRAY_END(recipe->pieces); piece++) {
        if (!pool || piece->pool != piece[-1].pool) {
            const rtr_chunk *chunk = NULL;
            uint64_t hash = recipe->pools.items[piece->pool];
            if (!rtr_trace_find_shared(trace, user->column, RTR_GROUP_POOLS, hash, &chunk, error))
                return false;
            pool = rtr_trace_decode_pool(trace, chunk, error);
        }
        if (!pool)
            return false;
        if (piece->offset + piece->size > pool->bytes.size) {
            rtr_fail(error, RTR_ERROR_DAMAGED, "its recipe reaches past the end of a pool");
            return rtr_trace_fail_in_chunk(trace, user, error);
        }
        memcpy(bytes + piece->place, pool->bytes.data + piece->offset, piece->size);
    }
    return true;
}

bool rtr_trace_follow_recipe(rtr_trace *trace, const rtr_chunk *user, rtr_reader encoded, size_t size,
                             rtr_buffer *bytes, rtr_error *error)
{
    rtr_recipe recipe = {0};
    bytes->size = 0;
    bool ok = rtr_recipe_decode(encoded, size, &recipe, error) || rtr_trace_fail_in_chunk(trace, user, error);
    if (ok && !rtr_buffer_room(bytes, size))
        ok = rtr_fail_memory(error);
    ok = ok && copy_pieces(trace, user, &recipe, bytes->data, error);
    if (ok)
        bytes->size = size;
    rtr_recipe_free(&recipe);
    return ok;
}

const rtr_decoded *rtr_trace_decode_sheet(rtr_trace *trace, const rtr_chunk *sheet, rtr_error *error)
{
    const rtr_decoded *known = recall(trace, sheet);
    if (known)
        return known;
    rtr_decoded made = {.chunk = sheet};
    rtr_buffer contents = {0};
    bool ok = rtr_trace_load_chunk(trace, sheet, &contents, error);
    rtr_reader reader = rtr_reader_of(contents.data, contents.size);
    size_t size = 0;
    if (ok && !rtr_sheet_decode(&reader, &made.rows, &size, error))
        ok = rtr_trace_fail_in_chunk(trace, sheet, error);
    ok = ok && rtr_trace_follow_recipe(trace, sheet, reader, size, &made.bytes, error);
    rtr_buffer_free(&contents);
    return remember(trace, made, ok, error);
}
