#include "engine/psp/kernel/partitions.h"
#include "engine/psp/kernel/pools.h"
#include "engine/psp/kernel/waits.h"

static const psp_object_type pool_object = {"fixed pool", sizeof(psp_block_pool), psp_block_pool_fields,
                                            PSP_ID_FIXED_POOL};

/* data[0] is where the block's address goes. */
static const psp_wait_type pool_wait = {"fixed pool", PSP_WAIT_FIXED_POOL, NULL};

static uint32_t create_pool(psp_machine *psp, const uint32_t *arguments)
{
    uint32_t result;
    psp_block_pool_create(psp, &pool_object, arguments, &result);
    return result;
}

static uint32_t delete_pool(psp_machine *psp, const uint32_t *arguments)
{
    const psp_block_pool *pool = psp_object_find(psp, &pool_object, arguments[0]);
    if (!pool)
        return PSP_ERROR_UNKNOWN_FIXED_POOL;
    psp_release(psp, pool->address);
    psp_delete_awaited(psp, &pool_object, &pool_wait, arguments[0]);
    return 0;
}

static uint32_t try_to_allocate(psp_machine *psp, const uint32_t *arguments)
{
    psp_block_pool *pool = psp_object_find(psp, &pool_object, arguments[0]);
    if (!pool)
        return PSP_ERROR_UNKNOWN_FIXED_POOL;
    uint32_t block = psp_block_pool_take(pool);
    if (!block)
        return PSP_ERROR_NO_MEMORY;
    psp_write32(psp, arguments[1], block);
    return 0;
}

static uint32_t allocate(psp_machine *psp, const uint32_t *arguments)
{
    uint32_t result = try_to_allocate(psp, arguments);
    if (result != PSP_ERROR_NO_MEMORY)
        return result;
    return psp_block(
        psp,
        &(psp_wait){.type = &pool_wait, .id = arguments[0], .timeout_address = arguments[2], .data = {arguments[1]}});
}

static uint32_t free_block(psp_machine *psp, const uint32_t *arguments)
{
    psp_block_pool *pool = psp_object_find(psp, &pool_object, arguments[0]);
    if (!psp_is_user_range(arguments[1], 0))
        return PSP_ERROR_ILLEGAL_ADDRESS;
    if (!pool)
        return PSP_ERROR_UNKNOWN_FIXED_POOL;
    if (!psp_block_pool_give(pool, arguments[1]))
        return PSP_ERROR_ILLEGAL_BLOCK;
    psp_wait *wait = psp_first_waiter(psp, &pool_wait, arguments[0], psp_by_priority(&pool->object));
    if (wait) {
        psp_write32(psp, wait->data[0], psp_block_pool_take(pool));
        psp_wake(psp, wait, 0);
    }
    return 0;
}

static uint32_t cancel_pool(psp_machine *psp, const uint32_t *arguments)
{
    if (!psp_object_find(psp, &pool_object, arguments[0]))
        return PSP_ERROR_UNKNOWN_FIXED_POOL;
    return psp_cancel_waits(psp, &pool_wait, arguments[0], arguments[1]);
}

static uint32_t refer_pool(psp_machine *psp, const uint32_t *arguments)
{
    const psp_block_pool *pool = psp_object_find(psp, &pool_object, arguments[0]);
    if (!pool)
        return PSP_ERROR_UNKNOWN_FIXED_POOL;
    return PSP_WRITE_STATUS(psp, arguments[1], &pool->object, pool->block_size, psp_block_pool_count(pool),
                            pool->free_count, psp_count_waiters(psp, &pool_wait, arguments[0]));
}

static const psp_function functions[] = {
    {"sceKernelCreateFpl", create_pool, 6, PSP_IN_THREAD, 0},
    {"sceKernelDeleteFpl", delete_pool, 1, PSP_IN_THREAD, 0},
    {"sceKernelAllocateFpl", allocate, 3, PSP_WAITS, 0},
    {"sceKernelAllocateFplCB", allocate, 3, PSP_WAITS_CB, 0},
    {"sceKernelTryAllocateFpl", try_to_allocate, 2, 0, 0},
    {"sceKernelFreeFpl", free_block, 2, 0, 0},
    {"sceKernelCancelFpl", cancel_pool, 2, 0, 0},
    {"sceKernelReferFplStatus", refer_pool, 2, 0, 0},
    {0},
};

const psp_library psp_fixed_pools_library = {
    .name = "fixed pools",
    .functions = functions,
    .object_types = (const psp_object_type *const[]){&pool_object, NULL},
    .wait_types = (const psp_wait_type *const[]){&pool_wait, NULL},
};
