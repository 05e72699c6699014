/* Finding long stretches of bytes that are also somewhere among some sources, however far off and wherever they begin.
 * zstd finds the short and near ones. */
#ifndef RTR_TRACE_WRITE_MATCHER_H
#define RTR_TRACE_WRITE_MATCHER_H

#include "trace/base/error.h"

enum { RTR_MATCH_SOURCES = 512 };

typedef struct rtr_match_source {
    const uint8_t *bytes; /* borrowed */
    size_t size;          /* 0 when there is none */
    unsigned swap;        /* 0, 1 or 3, XORed into each offset; with a swap the size is a multiple of 4 */
} rtr_match_source;

typedef struct rtr_matcher rtr_matcher;

/* NULL when memory runs out; release it with free(). It remembers up to 2^table_bits places. */
rtr_matcher *rtr_matcher_create(unsigned table_bits);
/* Replaces the source with that number. A longer step is quicker, and misses more of the short matches. With a swap it
 * is a multiple of 4. */
void rtr_matcher_set(rtr_matcher *matcher, uint32_t number, rtr_match_source source, size_t step);

typedef struct rtr_match {
    size_t place; /* in the bytes that were searched */
    size_t size;
    uint32_t source;
    size_t offset; /* in the source */
} rtr_match;

typedef struct rtr_match_search {
    const uint8_t *bytes;
    size_t size;
    size_t step;     /* between the places that are tried: more than 1 if copies can be taken to keep that alignment */
    size_t shortest; /* match that is wanted */
} rtr_match_search;

/* Replaces a match, all zeros at first, with the next after it. Its size is a multiple of 4, and of the step. */
bool rtr_matcher_next(const rtr_matcher *matcher, const rtr_match_search *search, rtr_match *match);

#endif
