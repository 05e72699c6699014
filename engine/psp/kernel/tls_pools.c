/* Thread-local storage: each thread that asks gets one block of a pool. A pool's uid holds its index, and a thread
 * finds its block by that index alone, in the area to which its k0 points. */
#include "engine/psp/kernel/partitions.h"
#include "engine/psp/kernel/pools.h"
#include "engine/psp/kernel/thread_end.h"
#include "engine/psp/kernel/threads.h"

enum { POOL_COUNT = 16, INDEX_SHIFT = 3, FIRST_SLOT = 0x40 };

static const psp_object_type pool_object = {"TLS pool", sizeof(psp_block_pool), psp_block_pool_fields, PSP_ID_TLS_POOL};
static const psp_wait_type pool_wait = {"TLS pool", PSP_WAIT_TLS_POOL, NULL};

static uint32_t index_of(uint32_t uid)
{
    return (uid >> INDEX_SHIFT) % POOL_COUNT;
}

static uint32_t slot_of(psp_machine *psp, psp_thread *thread, uint32_t uid)
{
    return psp_thread_context(psp, thread)->r[PSP_K0] + FIRST_SLOT + 4 * index_of(uid);
}

static uint32_t block_of(psp_machine *psp, psp_thread *thread, uint32_t uid)
{
    return thread && psp_is_mapped(slot_of(psp, thread, uid), 4) ? psp_read32(psp, slot_of(psp, thread, uid)) : 0;
}

static uint32_t take_block(psp_machine *psp, psp_block_pool *pool, psp_thread *thread)
{
    uint32_t block = thread ? psp_block_pool_take(pool) : 0;
    if (block) {
        psp_fill(psp, block, 0, pool->block_size);
        psp_write32(psp, slot_of(psp, thread, pool->object.uid), block);
    }
    return block;
}

static void give_block(psp_machine *psp, psp_block_pool *pool, psp_thread *thread)
{
    uint32_t block = block_of(psp, thread, pool->object.uid);
    if (!psp_block_pool_give(pool, block))
        return;
    psp_fill(psp, block, 0, pool->block_size);
    psp_write32(psp, slot_of(psp, thread, pool->object.uid), 0);
    psp_wait *wait = psp_first_waiter(psp, &pool_wait, pool->object.uid, psp_by_priority(&pool->object));
    if (wait)
        psp_wake(psp, wait, take_block(psp, pool, psp_thread_find(psp, wait->thread)));
}

void psp_tls_release(psp_machine *psp, uint32_t thread)
{
    psp_block_pool *pool;
    for (size_t i = 0; (pool = psp_object_at(psp, &pool_object, i)); i++)
        give_block(psp, pool, psp_thread_find(psp, thread));
}

static uint32_t create_pool(psp_machine *psp, uint32_t name, uint32_t partition, uint32_t attributes,
                            uint32_t block_size, uint32_t count, uint32_t options)
{
    uint32_t in_use = 0;
    const psp_block_pool *pool;
    for (size_t i = 0; (pool = psp_object_at(psp, &pool_object, i)); i++)
        in_use |= 1U << index_of(pool->object.uid);
    uint32_t index = (uint32_t)__builtin_ctz(~in_use);
    if (index == POOL_COUNT)
        return PSP_ERROR_TOO_MANY_TLS_POOLS;
    if (psp_text(psp, name) && psp_check_partition(partition))
        return psp_check_partition(partition);
    psp->next_uid = (psp->next_uid | ((POOL_COUNT << INDEX_SHIFT) - 1)) + (index << INDEX_SHIFT);
    uint32_t result;
    psp_block_pool_create(psp, &pool_object, (psp_pool_home){name, partition, attributes}, block_size, count, options,
                          &result);
    return result;
}

static uint32_t delete_pool(psp_machine *psp, uint32_t uid)
{
    psp_block_pool *pool = psp_object_find(psp, &pool_object, uid);
    psp_thread *thread = psp_current_thread(psp);
    if (!pool)
        return PSP_ERROR_UNKNOWN_TLS_POOL;
    bool holds_one = block_of(psp, thread, uid);
    if (pool->free_count + holds_one < psp_block_pool_count(pool))
        return PSP_ERROR_TLS_POOL_IN_USE;
    if (holds_one)
        psp_write32(psp, slot_of(psp, thread, uid), 0);
    psp_wake_all(psp, &pool_wait, uid, 0);
    psp_release(psp, pool->address);
    psp_object_destroy(psp, &pool_object, pool);
    return 0;
}

/* Every failure is a null pointer. */
static uint32_t get_address(psp_machine *psp, uint32_t uid)
{
    psp_block_pool *pool = psp_object_find(psp, &pool_object, uid);
    psp_thread *thread = psp_current_thread(psp);
    uint32_t block = block_of(psp, thread, uid);
    if (block || !pool)
        return block;
    block = take_block(psp, pool, thread);
    if (!block)
        psp_block(psp, &(psp_wait){.type = &pool_wait, .id = uid});
    return block;
}

static uint32_t free_block(psp_machine *psp, uint32_t uid)
{
    psp_block_pool *pool = psp_object_find(psp, &pool_object, uid);
    if (!pool)
        return PSP_ERROR_UNKNOWN_TLS_POOL;
    give_block(psp, pool, psp_current_thread(psp));
    return 0;
}

static uint32_t refer_pool(psp_machine *psp, uint32_t uid, uint32_t address)
{
    const psp_block_pool *pool = psp_object_find(psp, &pool_object, uid);
    if (!pool)
        return PSP_ERROR_UNKNOWN_TLS_POOL;
    return PSP_WRITE_STATUS(psp, address, &pool->object, index_of(uid), pool->block_size, psp_block_pool_count(pool),
                            pool->free_count, psp_count_waiters(psp, &pool_wait, uid));
}

static const psp_function functions[] = {
    {"sceKernelCreateTlspl", PSP_RUN(create_pool), 6, PSP_IN_THREAD, 0x8daff657},
    {"sceKernelDeleteTlspl", PSP_RUN(delete_pool), 1, PSP_IN_THREAD, 0x32bf938e},
    {"sceKernelGetTlsAddr", PSP_RUN(get_address), 1, 0, 0xfa835cde},
    {"sceKernelFreeTlspl", PSP_RUN(free_block), 1, PSP_IN_THREAD, 0x4a719fb2},
    {"sceKernelReferTlsplStatus", PSP_RUN(refer_pool), 2, 0, 0x721067f3},
    {0},
};

const psp_library psp_tls_pools_library = {
    .name = "TLS pools",
    .functions = functions,
    .object_types = (const psp_object_type *const[]){&pool_object, NULL},
    .wait_types = (const psp_wait_type *const[]){&pool_wait, NULL},
};
