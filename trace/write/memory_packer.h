/* The packer's part for one memory column. It gathers a span's changes, and then stores each group as lists or rows. */
#ifndef RTR_TRACE_WRITE_MEMORY_PACKER_H
#define RTR_TRACE_WRITE_MEMORY_PACKER_H

#include "trace/write/sealer.h"

typedef struct rtr_memory_packer rtr_memory_packer;

/* NULL when memory runs out. The sealer is borrowed. */
rtr_memory_packer *rtr_memory_packer_create(const rtr_sealer *sealer, rtr_column column);
void rtr_memory_packer_free(rtr_memory_packer *packer);
/* The column as it was before the span, which is all zeros unless the caller fills it. */
uint8_t *rtr_memory_packer_bytes(rtr_memory_packer *packer);

/* Takes what a scan wrote, for a frame that counts from the span's first, and adds to the span's weight. False when it
 * is malformed. */
bool rtr_memory_packer_take(rtr_memory_packer *packer, uint32_t frame, rtr_reader scan, size_t *weight);
/* Ends the span. The level is for the lists. */
bool rtr_memory_packer_pack(rtr_memory_packer *packer, uint64_t first, uint64_t last, int level, rtr_error *error);

#endif
