#include "engine/psp/kernel/partitions.h"
#include "engine/psp/kernel/pools.h"
#include "engine/psp/kernel/waits.h"

static const psp_object_type pool_object = {"fixed pool", sizeof(psp_block_pool), psp_block_pool_fields,
                                            PSP_ID_FIXED_POOL};

/* data[0] is where the block's address goes. */
static const psp_wait_type pool_wait = {"fixed pool", PSP_WAIT_FIXED_POOL, NULL};

static uint32_t create_pool(psp_machine *psp, uint32_t name, uint32_t partition, uint32_t attributes,
                            uint32_t block_size, uint32_t count, uint32_t options)
{
    uint32_t result;
    psp_block_pool_create(psp, &pool_object, (psp_pool_home){name, partition, attributes}, block_size, count, options,
                          &result);
    return result;
}

static uint32_t delete_pool(psp_machine *psp, uint32_t uid)
{
    const psp_block_pool *pool = psp_object_find(psp, &pool_object, uid);
    if (!pool)
        return PSP_ERROR_UNKNOWN_FIXED_POOL;
    psp_release(psp, pool->address);
    psp_delete_awaited(psp, &pool_object, &pool_wait, uid);
    return 0;
}

static uint32_t try_to_allocate(psp_machine *psp, uint32_t uid, uint32_t result_address)
{
    psp_block_pool *pool = psp_object_find(psp, &pool_object, uid);
    if (!pool)
        return PSP_ERROR_UNKNOWN_FIXED_POOL;
    uint32_t block = psp_block_pool_take(pool);
    if (!block)
        return PSP_ERROR_NO_MEMORY;
    psp_write32(psp, result_address, block);
    return 0;
}

static uint32_t allocate(psp_machine *psp, uint32_t uid, uint32_t result_address, uint32_t timeout_address)
{
    uint32_t result = try_to_allocate(psp, uid, result_address);
    if (result != PSP_ERROR_NO_MEMORY)
        return result;
    return psp_block(
        psp, &(psp_wait){.type = &pool_wait, .id = uid, .timeout_address = timeout_address, .data = {result_address}});
}

static uint32_t free_block(psp_machine *psp, uint32_t uid, uint32_t block)
{
    psp_block_pool *pool = psp_object_find(psp, &pool_object, uid);
    if (!psp_is_user_range(block, 0))
        return PSP_ERROR_ILLEGAL_ADDRESS;
    if (!pool)
        return PSP_ERROR_UNKNOWN_FIXED_POOL;
    if (!psp_block_pool_give(pool, block))
        return PSP_ERROR_ILLEGAL_BLOCK;
    psp_wait *wait = psp_first_waiter(psp, &pool_wait, uid, psp_by_priority(&pool->object));
    if (wait) {
        psp_write32(psp, wait->data[0], psp_block_pool_take(pool));
        psp_wake(psp, wait, 0);
    }
    return 0;
}

static uint32_t cancel_pool(psp_machine *psp, uint32_t uid, uint32_t count_address)
{
    if (!psp_object_find(psp, &pool_object, uid))
        return PSP_ERROR_UNKNOWN_FIXED_POOL;
    return psp_cancel_waits(psp, &pool_wait, uid, count_address);
}

static uint32_t refer_pool(psp_machine *psp, uint32_t uid, uint32_t address)
{
    const psp_block_pool *pool = psp_object_find(psp, &pool_object, uid);
    if (!pool)
        return PSP_ERROR_UNKNOWN_FIXED_POOL;
    return PSP_WRITE_STATUS(psp, address, &pool->object, pool->block_size, psp_block_pool_count(pool), pool->free_count,
                            psp_count_waiters(psp, &pool_wait, uid));
}

static const psp_function functions[] = {
    {"sceKernelCreateFpl", PSP_RUN(create_pool), 6, PSP_IN_THREAD, 0},
    {"sceKernelDeleteFpl", PSP_RUN(delete_pool), 1, PSP_IN_THREAD, 0},
    {"sceKernelAllocateFpl", PSP_RUN(allocate), 3, PSP_WAITS, 0},
    {"sceKernelAllocateFplCB", PSP_RUN(allocate), 3, PSP_WAITS_CB, 0},
    {"sceKernelTryAllocateFpl", PSP_RUN(try_to_allocate), 2, 0, 0},
    {"sceKernelFreeFpl", PSP_RUN(free_block), 2, 0, 0},
    {"sceKernelCancelFpl", PSP_RUN(cancel_pool), 2, 0, 0},
    {"sceKernelReferFplStatus", PSP_RUN(refer_pool), 2, 0, 0},
    {0},
};

const psp_library psp_fixed_pools_library = {
    .name = "fixed pools",
    .functions = functions,
    .object_types = (const psp_object_type *const[]){&pool_object, NULL},
    .wait_types = (const psp_wait_type *const[]){&pool_wait, NULL},
};
