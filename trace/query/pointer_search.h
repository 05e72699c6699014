/* Finding the chains of pointers that lead to something which moves. */
#ifndef RTR_TRACE_QUERY_POINTER_SEARCH_H
#define RTR_TRACE_QUERY_POINTER_SEARCH_H

#include "trace/query/value.h"

enum { RTR_MAX_POINTER_TARGETS = 16 };

typedef struct rtr_pointer_search_desc {
    const char *targets[RTR_MAX_POINTER_TARGETS]; /* WHEN=ADDR */
    size_t target_count;
    rtr_value_size size;         /* of what is there */
    rtr_value_size pointer_size; /* zero for the console's */
    unsigned depth;              /* the most pointers in a chain; 0 for the default */
    bool has_max_offset;
    uint32_t max_offset;
    const char *range; /* where a chain may begin; NULL for anywhere */
    uint64_t limit;
} rtr_pointer_search_desc;

typedef struct rtr_chain {
    uint32_t address; /* of its first pointer */
    uint32_t offsets[RTR_MAX_POINTERS];
    size_t depth;
    char *text;        /* for rtr_value_parse */
    char *achievement; /* the same in RetroAchievements' notation, or NULL when that cannot say it */
} rtr_chain;

typedef struct rtr_pointer_search_result {
    RTR_ARRAY(rtr_chain) chains; /* the shorter first, and then by their last offsets */
    bool has_more;               /* than the limit */
    size_t unfinished_depth;     /* at which there were too many ways to try, or 0 */
} rtr_pointer_search_result;

/* Finding nothing is a failure when that would be a guess. Free the result either way. */
bool rtr_pointer_search(rtr_trace *trace, const rtr_pointer_search_desc *desc, rtr_pointer_search_result *result,
                        rtr_error *error);
void rtr_pointer_search_free(rtr_pointer_search_result *result);

/* For the search. A chain's places are where the game sees them: see rtr_bus_swapped_area. */
typedef struct rtr_chain_shape {
    rtr_value_size pointer_size;
    rtr_value_size size;
    uint64_t frames[RTR_MAX_POINTER_TARGETS];
    uint32_t targets[RTR_MAX_POINTER_TARGETS];
    size_t frame_count;
} rtr_chain_shape;

/* Gives the chain its texts, each only if reading it does lead to the target on every frame. */
bool rtr_chain_write(rtr_trace *trace, const rtr_chain_shape *shape, rtr_chain *chain, rtr_error *error);

#endif
