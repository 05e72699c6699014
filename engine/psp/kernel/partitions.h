/* The allocator behind everything that takes guest memory. Blocks are whole multiples of 256 bytes. */
#ifndef RTR_ENGINE_PSP_KERNEL_PARTITIONS_H
#define RTR_ENGINE_PSP_KERNEL_PARTITIONS_H

#include "engine/psp/psp.h"

enum { PSP_PARTITION_KERNEL = 1, PSP_PARTITION_USER = 2, PSP_PARTITION_VOLATILE = 5, PSP_BLOCK_GRAIN = 256 };

typedef enum psp_placement { PSP_PLACE_LOW, PSP_PLACE_HIGH, PSP_PLACE_AT } psp_placement;

/* `where` is the address for PSP_PLACE_AT, and otherwise an alignment or 0. Gives the address, or 0. */
uint32_t psp_allocate(psp_machine *psp, uint32_t partition, psp_placement placement, uint32_t size, uint32_t where);
void psp_release(psp_machine *psp, uint32_t address);
/* 0 when a user program may name this partition, or else the error. */
uint32_t psp_check_partition(uint32_t partition);

static inline uint64_t psp_align(uint64_t value, uint32_t alignment)
{
    return (value + alignment - 1) & ~(uint64_t)(alignment - 1);
}

#endif
