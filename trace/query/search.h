/* Finding addresses by how they behaved. */
#ifndef RTR_TRACE_QUERY_SEARCH_H
#define RTR_TRACE_QUERY_SEARCH_H

#include "trace/query/value.h"

/* N is a number, or LOW..HIGH with both ends included. Either end may be left out. */
typedef enum rtr_behaviour {
    RTR_SEARCH_ROSE,    /* A..B[=N] */
    RTR_SEARCH_FELL,    /* A..B[=N] */
    RTR_SEARCH_STAYED,  /* A..B: the same at both */
    RTR_SEARCH_CHANGED, /* A..B */
    RTR_SEARCH_STILL,   /* A..B: the same on every frame */
    RTR_SEARCH_EQUALS,  /* WHEN=N */
} rtr_behaviour;

typedef struct rtr_search_condition {
    rtr_behaviour behaviour;
    const char *text; /* as above */
} rtr_search_condition;

enum { RTR_MAX_SEARCH_CONDITIONS = 64 };

typedef struct rtr_search_desc {
    rtr_search_condition conditions[RTR_MAX_SEARCH_CONDITIONS];
    size_t condition_count;
    rtr_value_size size;
    const char *range;    /* NULL for all that was recorded */
    uint64_t limit;       /* of the matches that are listed */
    bool tries_each_part; /* for a bit or a nibble: the higher ones of each byte as well */
} rtr_search_desc;

typedef struct rtr_search_match {
    uint32_t address;
    unsigned bit; /* for its size */
} rtr_search_match;

typedef struct rtr_search_result {
    uint64_t count;                                 /* of all matches */
    RTR_ARRAY(rtr_search_match) addresses;          /* the first of them, rising */
    uint64_t frames[2 * RTR_MAX_SEARCH_CONDITIONS]; /* those that the conditions name, rising */
    size_t frame_count;
    bool is_partial; /* memory that the trace leaves out may have more matches */
} rtr_search_result;

/* Fails with RTR_ERROR_UNRECORDED when the range has a byte that the trace cannot tell, and when nothing matches but
 * some of the console's work RAM could not be searched. Release the result with free(result.addresses.items). */
bool rtr_search(rtr_trace *trace, const rtr_search_desc *desc, rtr_search_result *result, rtr_error *error);
/* "Nothing matches" would be a guess if the game's RAM is not all there. Then this fails. */
bool rtr_search_confirm_no_match(const rtr_trace *trace, rtr_error *error);

#endif
