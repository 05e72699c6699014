#include "trace/codec/recipe.h"

#include <stdlib.h>

enum { HASH_SIZE = 8 };

void rtr_recipe_encode(const rtr_recipe *recipe, rtr_buffer *out)
{
    uint32_t *ends = calloc(recipe->pools.count + 1, sizeof *ends);
    if (!ends) {
        out->failed = true;
        return;
    }
    rtr_buffer_put_varint(out, recipe->pools.count);
    for (size_t i = 0; i < recipe->pools.count; i++)
        rtr_buffer_put_le(out, recipe->pools.items[i], HASH_SIZE);
    for (size_t i = 0; i < recipe->pieces.count; i++) {
        rtr_piece piece = recipe->pieces.items[i];
        rtr_buffer_put_varint(out, piece.pool);
        rtr_buffer_put_varint(out, rtr_zigzag((int64_t)piece.offset - ends[piece.pool]));
        rtr_buffer_put_varint(out, piece.size);
        ends[piece.pool] = piece.offset + piece.size;
    }
    free(ends);
}

static bool malformed(rtr_error *error)
{
    return rtr_fail(error, RTR_ERROR_DAMAGED, "its recipe is malformed");
}

static bool decode_pieces(rtr_reader reader, size_t total, uint64_t *ends, rtr_recipe *recipe, rtr_error *error)
{
    size_t place = 0;
    while (reader.left) {
        uint64_t pool = rtr_read_varint(&reader);
        if (pool >= recipe->pools.count)
            return malformed(error);
        uint64_t offset = ends[pool] + (uint64_t)rtr_unzigzag(rtr_read_varint(&reader));
        uint64_t size = rtr_read_varint(&reader);
        if (reader.failed || !size || size > total - place || offset > RTR_MAX_POOL || size > RTR_MAX_POOL - offset)
            return malformed(error);
        rtr_piece piece = {(uint32_t)pool, (uint32_t)offset, (uint32_t)size, (uint32_t)place};
        if (!RTR_ARRAY_PUSH(recipe->pieces, piece))
            return rtr_fail_memory(error);
        ends[pool] = offset + size;
        place += piece.size;
    }
    return place == total || malformed(error);
}

bool rtr_recipe_decode(rtr_reader reader, size_t size, rtr_recipe *recipe, rtr_error *error)
{
    uint64_t count = rtr_read_varint(&reader);
    recipe->pools.count = recipe->pieces.count = 0;
    if (reader.failed || count > reader.left / HASH_SIZE)
        return malformed(error);
    for (uint64_t i = 0; i < count; i++)
        if (!RTR_ARRAY_PUSH(recipe->pools, rtr_read_le(&reader, HASH_SIZE)))
            return rtr_fail_memory(error);
    uint64_t *ends = calloc(recipe->pools.count + 1, sizeof *ends);
    bool ok = ends ? decode_pieces(reader, size, ends, recipe, error) : rtr_fail_memory(error);
    free(ends);
    return ok;
}

void rtr_recipe_free(rtr_recipe *recipe)
{
    free(recipe->pools.items);
    free(recipe->pieces.items);
    *recipe = (rtr_recipe){0};
}
