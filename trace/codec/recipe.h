/* A recipe gives some bytes as pieces of pools, so that what a trace holds already is not stored again. */
#ifndef RTR_TRACE_CODEC_RECIPE_H
#define RTR_TRACE_CODEC_RECIPE_H

#include "trace/codec/pool.h"

typedef struct rtr_piece {
    uint32_t pool;   /* an index into the recipe's */
    uint32_t offset; /* in that pool */
    uint32_t size;
    uint32_t place; /* in the result; decoding works it out */
} rtr_piece;

/* The zero value is empty. */
typedef struct rtr_recipe {
    RTR_ARRAY(uint64_t) pools; /* their chunks' hashes */
    RTR_ARRAY(rtr_piece) pieces;
} rtr_recipe;

void rtr_recipe_encode(const rtr_recipe *recipe, rtr_buffer *out);
/* Takes all that the reader has left, which must give just `size` bytes. */
bool rtr_recipe_decode(rtr_reader reader, size_t size, rtr_recipe *recipe, rtr_error *error);
void rtr_recipe_free(rtr_recipe *recipe);

#endif
