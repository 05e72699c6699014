/* Kernel objects that own guest memory. */
#ifndef RTR_ENGINE_PSP_KERNEL_POOLS_H
#define RTR_ENGINE_PSP_KERNEL_POOLS_H

#include "engine/psp/kernel/objects.h"

enum { PSP_POOL_HIGH_MEMORY = 0x4000 };

/* What the creation of each begins with. */
typedef struct psp_pool_home {
    uint32_t name, partition, attributes;
} psp_pool_home;

/* Gives 0 or the error. */
uint32_t psp_check_pool(psp_machine *psp, psp_pool_home home, uint32_t allowed_attributes);
/* NULL when there is no memory. The address is 0 for a size of 0. */
void *psp_create_pool(psp_machine *psp, const psp_object_type *type, psp_pool_home home, uint32_t size,
                      uint32_t alignment, uint32_t *address);

/* Blocks of one size, handed out in the order in which they became free. Fixed pools and TLS pools begin so. */
typedef struct psp_block_pool {
    psp_object object;
    uint32_t address;
    uint32_t block_size;
    uint32_t stride;
    uint32_t free_count;
    uint32_t first_free;
    uint32_t last_free;
    rtr_buffer links; /* a word a block: the next free one, or that it is taken */
} psp_block_pool;

extern const psp_field psp_block_pool_fields[];

/* Gives NULL or the pool, and its uid or the error. */
psp_block_pool *psp_block_pool_create(psp_machine *psp, const psp_object_type *type, psp_pool_home home,
                                      uint32_t block_size, uint32_t count, uint32_t options, uint32_t *result);
uint32_t psp_block_pool_count(const psp_block_pool *pool);
/* 0 when none is free. */
uint32_t psp_block_pool_take(psp_block_pool *pool);
/* False unless the address is that of a taken block. */
bool psp_block_pool_give(psp_block_pool *pool, uint32_t address);

#endif
