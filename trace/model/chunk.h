/* A chunk: one group of a column over one span of time, compressed and hashed. */
#ifndef RTR_TRACE_MODEL_CHUNK_H
#define RTR_TRACE_MODEL_CHUNK_H

#include "trace/base/buffer.h"
#include "trace/base/reader.h"

#include <retrace/trace.h>

enum {
    RTR_SPAN_FRAMES = 4096, /* chunks timed in frames never cross a multiple of this */
    RTR_MAX_GROUP = 4096,   /* bytes of memory */
    RTR_MAX_CHUNK = 64 << 20,
    RTR_MAX_CHUNK_PARTS = 128,
    RTR_CHUNK_KEY_SIZE = 16,
};

/* The first byte of the contents of a signal chunk. */
typedef enum rtr_codec {
    RTR_CODEC_SIGNALS = 1,
    RTR_CODEC_BUS = 2,
} rtr_codec;

/* A memory column's groups count from 0, and stay below the last two. Other chunks name those by their hash. */
enum {
    RTR_GROUP_EVENTS,
    RTR_GROUP_BLOCKS,           /* a large event lists the hashes of its blocks, which events share */
    RTR_GROUP_SHEETS = 1 << 20, /* see trace/codec/rows.h */
    RTR_GROUP_POOLS,            /* see trace/codec/pool.h */
};

typedef struct rtr_chunk {
    rtr_column column;
    uint32_t group;
    uint64_t first; /* times, both included */
    uint64_t last;
    uint64_t hash;        /* of the contents, so it does not depend on the compressor */
    uint32_t size;        /* of the contents */
    uint32_t stored_size; /* equal to `size` when the contents are stored as they are */
    uint32_t checksum;    /* of the stored bytes */

    /* Where the stored bytes are: in memory, else at an offset in a file or under a key in a store. */
    uint8_t *held;
    uint64_t offset;
    uint8_t key[RTR_CHUNK_KEY_SIZE];
} rtr_chunk;

typedef RTR_ARRAY(rtr_chunk) rtr_chunk_list;

/* Such a chunk has no bytes of its own. Its group's rows are in the sheet that has its hash. */
static inline bool rtr_chunk_is_in_sheet(const rtr_chunk *chunk)
{
    return !chunk->size;
}

typedef struct ZSTD_CCtx_s rtr_compressor;
typedef struct ZSTD_DCtx_s rtr_decompressor;

/* Where contents turn from one kind of bytes to another, so that each kind can have codes of its own. */
typedef struct rtr_chunk_parts {
    size_t ends[RTR_MAX_CHUNK_PARTS];
    size_t count;
} rtr_chunk_parts;

typedef struct rtr_compression {
    rtr_compressor *compressor;
    int level;
    const rtr_chunk_parts *parts; /* may be NULL */
} rtr_compression;

/* Fills in the hash, sizes, checksum and `held`. */
bool rtr_chunk_seal(rtr_chunk *chunk, const void *contents, size_t size, rtr_compression how, rtr_error *error);
bool rtr_chunk_check(const rtr_chunk *chunk, const uint8_t *stored, rtr_error *error);
/* Checks the stored bytes and the contents, which replace the buffer's. */
bool rtr_chunk_unseal(const rtr_chunk *chunk, const uint8_t *stored, rtr_decompressor *decompressor,
                      rtr_buffer *contents, rtr_error *error);
/* By column, group, time and hash; for qsort. */
int rtr_chunk_compare(const void *a, const void *b);

/* The descriptions of chunks, without where they are. Decoding appends to the list. */
void rtr_chunk_table_encode(const rtr_chunk *chunks, size_t count, rtr_buffer *out);
bool rtr_chunk_table_decode(rtr_reader *reader, rtr_chunk_list *chunks, rtr_error *error);
/* Frees the held bytes too. */
void rtr_chunk_list_free(rtr_chunk_list *chunks);

#endif
