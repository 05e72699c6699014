/* Stores the bytes of one column's sheets or savestates. What its recent pools hold already is only named in the
 * recipe, and the rest goes into new pools. */
#ifndef RTR_TRACE_WRITE_POOLER_H
#define RTR_TRACE_WRITE_POOLER_H

#include "trace/write/sealer.h"

typedef struct rtr_pooler rtr_pooler;

typedef enum rtr_pooled_kind { RTR_POOLED_ROWS, RTR_POOLED_STATES } rtr_pooled_kind;

/* NULL when memory runs out. The sealer is borrowed. */
rtr_pooler *rtr_pooler_create(const rtr_sealer *sealer, rtr_pooled_kind kind);
void rtr_pooler_free(rtr_pooler *pooler);

/* Appends the bytes' recipe. New pools get the column and the times of `user`. At RTR_LEVEL_HEAVY it also spends less
 * time on matches and filters, and at RTR_LEVEL_LIGHT a large pool gets a lower level. */
bool rtr_pooler_add(rtr_pooler *pooler, const uint8_t *bytes, size_t size, const rtr_chunk *user, int level,
                    rtr_buffer *recipe, rtr_error *error);
/* The estimate of the sealer for these bytes as a pool, with no help from earlier ones. */
size_t rtr_pooler_estimate(rtr_pooler *pooler, const uint8_t *bytes, size_t size);

#endif
