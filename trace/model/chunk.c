#include "trace/model/chunk.h"

#include "trace/base/hash.h"

#include <stdlib.h>
#include <string.h>
#include <zstd.h>

enum { HASH_SIZE = 8, CHECKSUM_SIZE = 4 };

static void set_parameters(rtr_compression how)
{
    enum { FIRST_TOP_LEVEL = 16, HASH_LOG = 19, CHAIN_LOG = 20, WORD_MATCH = 4, LEVELS_OWN = 0 };
    bool is_top = how.level >= FIRST_TOP_LEVEL;
    ZSTD_CCtx_reset(how.compressor, ZSTD_reset_session_only);
    ZSTD_CCtx_setParameter(how.compressor, ZSTD_c_compressionLevel, how.level);
    /* The top levels' tables grow with the largest chunk so far, to tens of MiB, and save next to nothing past 6. */
    ZSTD_CCtx_setParameter(how.compressor, ZSTD_c_hashLog, is_top ? HASH_LOG : LEVELS_OWN);
    ZSTD_CCtx_setParameter(how.compressor, ZSTD_c_chainLog, is_top ? CHAIN_LOG : LEVELS_OWN);
    /* A pool holds instructions and pixels, which repeat a word at a time. */
    ZSTD_CCtx_setParameter(how.compressor, ZSTD_c_minMatch, how.parts && !is_top ? WORD_MATCH : LEVELS_OWN);
}

/* Gives the stored size, or an error of zstd's. */
static size_t squeeze(rtr_compression how, void *stored, size_t room, const void *contents, size_t size)
{
    set_parameters(how);
    if (!how.parts || how.parts->count < 2)
        return ZSTD_compress2(how.compressor, stored, room, contents, size);
    ZSTD_CCtx_setPledgedSrcSize(how.compressor, size);
    ZSTD_outBuffer out = {stored, room, 0};
    ZSTD_inBuffer in = {contents, 0, 0};
    for (size_t part = 0; part < how.parts->count; part++) {
        bool is_last = part + 1 == how.parts->count;
        in.size = is_last ? size : how.parts->ends[part];
        size_t left = ZSTD_compressStream2(how.compressor, &out, &in, is_last ? ZSTD_e_end : ZSTD_e_flush);
        /* With no room left, the contents are stored as they are. */
        if (left)
            return ZSTD_isError(left) ? left : size;
    }
    return out.pos;
}

bool rtr_chunk_seal(rtr_chunk *chunk, const void *contents, size_t size, rtr_compression how, rtr_error *error)
{
    if (!size || size > RTR_MAX_CHUNK)
        return rtr_fail(error, RTR_ERROR_LIMIT, "a chunk holds 1 byte to %d MiB, not %zu bytes", RTR_MAX_CHUNK >> 20,
                        size);
    size_t room = ZSTD_compressBound(size);
    uint8_t *stored = malloc(room);
    size_t stored_size = stored ? squeeze(how, stored, room, contents, size) : 0;
    if (!stored || ZSTD_isError(stored_size)) {
        free(stored);
        return rtr_fail_memory(error);
    }
    if (stored_size >= size) {
        stored_size = size;
        memcpy(stored, contents, size);
    }
    chunk->hash = rtr_hash(contents, size);
    chunk->size = (uint32_t)size;
    chunk->stored_size = (uint32_t)stored_size;
    chunk->checksum = (uint32_t)rtr_hash(stored, stored_size);
    uint8_t *trimmed = realloc(stored, stored_size);
    chunk->held = trimmed ? trimmed : stored;
    return true;
}

bool rtr_chunk_check(const rtr_chunk *chunk, const uint8_t *stored, rtr_error *error)
{
    return rtr_chunk_is_in_sheet(chunk) || (uint32_t)rtr_hash(stored, chunk->stored_size) == chunk->checksum ||
           rtr_fail(error, RTR_ERROR_DAMAGED, "damaged: its bytes do not match their checksum");
}

bool rtr_chunk_unseal(const rtr_chunk *chunk, const uint8_t *stored, rtr_decompressor *decompressor,
                      rtr_buffer *contents, rtr_error *error)
{
    if (!rtr_chunk_check(chunk, stored, error))
        return false;
    contents->size = 0;
    uint8_t *room = rtr_buffer_room(contents, chunk->size);
    if (!room)
        return rtr_fail_memory(error);
    if (chunk->stored_size == chunk->size)
        memcpy(room, stored, chunk->size);
    else if (ZSTD_decompressDCtx(decompressor, room, chunk->size, stored, chunk->stored_size) != chunk->size)
        return rtr_fail(error, RTR_ERROR_DAMAGED, "damaged: it does not decompress");
    contents->size = chunk->size;
    return rtr_hash(room, chunk->size) == chunk->hash ||
           rtr_fail(error, RTR_ERROR_DAMAGED, "damaged: its contents do not match their hash");
}

int rtr_chunk_compare(const void *a, const void *b)
{
    const rtr_chunk *left = a;
    const rtr_chunk *right = b;
    if (left->column != right->column)
        return RTR_COMPARE(left->column, right->column);
    if (left->group != right->group)
        return RTR_COMPARE(left->group, right->group);
    return left->first != right->first ? RTR_COMPARE(left->first, right->first) : RTR_COMPARE(left->hash, right->hash);
}

void rtr_chunk_table_encode(const rtr_chunk *chunks, size_t count, rtr_buffer *out)
{
    rtr_buffer_put_varint(out, count);
    for (size_t i = 0; i < count; i++) {
        rtr_buffer_put_varint(out, chunks[i].column);
        rtr_buffer_put_varint(out, chunks[i].group);
        rtr_buffer_put_varint(out, rtr_zigzag((int64_t)(chunks[i].first - (i ? chunks[i - 1].first : 0))));
        rtr_buffer_put_varint(out, chunks[i].last - chunks[i].first);
    }
    for (size_t i = 0; i < count; i++) {
        rtr_buffer_put_varint(out, chunks[i].size);
        rtr_buffer_put_varint(out, chunks[i].stored_size);
    }
    for (size_t i = 0; i < count; i++) {
        rtr_buffer_put_le(out, chunks[i].hash, HASH_SIZE);
        if (!rtr_chunk_is_in_sheet(&chunks[i]))
            rtr_buffer_put_le(out, chunks[i].checksum, CHECKSUM_SIZE);
    }
}

static uint32_t read_u32(rtr_reader *reader)
{
    uint64_t value = rtr_read_varint(reader);
    reader->failed |= value > UINT32_MAX;
    return (uint32_t)value;
}

bool rtr_chunk_table_decode(rtr_reader *reader, rtr_chunk_list *chunks, rtr_error *error)
{
    uint64_t count = rtr_read_varint(reader);
    if (count > reader->left / (HASH_SIZE + CHECKSUM_SIZE))
        return rtr_fail(error, RTR_ERROR_DAMAGED, "the chunk table is shorter than it claims");
    if (!RTR_ARRAY_RESERVE(*chunks, chunks->count + count))
        return rtr_fail_memory(error);
    size_t begin = chunks->count;
    size_t end = begin + (size_t)count;
    uint64_t first = 0;
    for (size_t i = begin; i < end; i++) {
        rtr_chunk *chunk = &chunks->items[i];
        *chunk = (rtr_chunk){.column = read_u32(reader)};
        chunk->group = read_u32(reader);
        chunk->first = first += (uint64_t)rtr_unzigzag(rtr_read_varint(reader));
        chunk->last = first + rtr_read_varint(reader);
    }
    for (size_t i = begin; i < end; i++) {
        rtr_chunk *chunk = &chunks->items[i];
        chunk->size = read_u32(reader);
        chunk->stored_size = read_u32(reader);
        reader->failed |= chunk->stored_size > chunk->size || chunk->size > RTR_MAX_CHUNK;
        reader->failed |= chunk->size && !chunk->stored_size;
    }
    for (size_t i = begin; i < end; i++) {
        chunks->items[i].hash = rtr_read_le(reader, HASH_SIZE);
        if (!rtr_chunk_is_in_sheet(&chunks->items[i]))
            chunks->items[i].checksum = (uint32_t)rtr_read_le(reader, CHECKSUM_SIZE);
    }
    chunks->count = end;
    return !reader->failed || rtr_fail(error, RTR_ERROR_DAMAGED, "the chunk table is malformed");
}

void rtr_chunk_list_free(rtr_chunk_list *chunks)
{
    for (size_t i = 0; i < chunks->count; i++)
        free(chunks->items[i].held);
    free(chunks->items);
    *chunks = (rtr_chunk_list){0};
}
