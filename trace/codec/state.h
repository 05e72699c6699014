/* The plan of a savestate: which of its bytes are zeros or are in the memory columns at its frame. A recipe for the
 * rest follows the plan. */
#ifndef RTR_TRACE_CODEC_STATE_H
#define RTR_TRACE_CODEC_STATE_H

#include "trace/model/chunk.h"
#include "trace/model/header.h"

#define RTR_STATE_ZEROS UINT32_MAX

typedef struct rtr_state_part {
    uint32_t place; /* in the state */
    uint32_t size;
    rtr_column column; /* or RTR_STATE_ZEROS */
    uint32_t offset;   /* in the column */
    unsigned swap;     /* is XORed into each byte's offset: 1 swaps pairs of bytes, and 3 reverses fours */
} rtr_state_part;

/* The zero value is empty; release it with free(plan.parts.items). */
typedef struct rtr_state_plan {
    uint64_t hash;                   /* of the whole state */
    RTR_ARRAY(rtr_state_part) parts; /* by place */
    size_t rest_size;                /* decoding works it out */
} rtr_state_plan;

bool rtr_name_is_of_states(const char *column_name);
/* Whether its events may be stored in this way. */
bool rtr_column_holds_states(const rtr_column_info *column);

void rtr_state_plan_encode(const rtr_state_plan *plan, rtr_buffer *out);
/* Checks the parts against the header's columns and the state's size. Leaves the reader at the recipe. */
bool rtr_state_plan_decode(rtr_reader *reader, const rtr_header *header, size_t size, rtr_state_plan *plan,
                           rtr_error *error);

#endif
