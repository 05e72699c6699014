#include "engine/psp/kernel/pools.h"

#include "engine/psp/kernel/partitions.h"

#define TAKEN UINT32_MAX

enum { BLOCK_POOL_ATTRIBUTES = PSP_ATTRIBUTES_COMMON | PSP_POOL_HIGH_MEMORY, LEAST_ALIGNMENT = 4 };

/* Those of a PSP with 64 MiB, which belong to the kernel. */
enum { FIRST_EXTRA_PARTITION = 8, LAST_EXTRA_PARTITION = 9 };

const psp_field psp_block_pool_fields[] = {
    PSP_NUMBER(psp_block_pool, address),    PSP_NUMBER(psp_block_pool, block_size),
    PSP_NUMBER(psp_block_pool, stride),     PSP_NUMBER(psp_block_pool, free_count),
    PSP_NUMBER(psp_block_pool, first_free), PSP_NUMBER(psp_block_pool, last_free),
    PSP_BUFFER(psp_block_pool, links),      {0},
};

uint32_t psp_check_pool(psp_machine *psp, psp_pool_home home, uint32_t allowed_attributes)
{
    /* The memory is allocated under the name, and it is the allocation that fails without one. */
    const char *name = psp_text(psp, home.name);
    uint32_t refusal = name ? psp_check_partition(home.partition) : PSP_ERROR_NO_MEMORY;
    if (name && home.partition >= FIRST_EXTRA_PARTITION && home.partition <= LAST_EXTRA_PARTITION)
        return PSP_ERROR_ILLEGAL_PERMISSION;
    return refusal ? refusal : psp_check_creation(name, home.attributes, allowed_attributes);
}

void *psp_create_pool(psp_machine *psp, const psp_object_type *type, psp_pool_home home, uint32_t size,
                      uint32_t alignment, uint32_t *address)
{
    psp_object *object = psp_object_create(psp, type, psp_text(psp, home.name));
    if (!object)
        return NULL;
    object->attributes = home.attributes;
    *address = psp_allocate(psp, home.partition,
                            home.attributes & PSP_POOL_HIGH_MEMORY ? PSP_PLACE_HIGH : PSP_PLACE_LOW, size, alignment);
    if (*address || !size)
        return object;
    psp_object_destroy(psp, type, object);
    return NULL;
}

uint32_t psp_block_pool_count(const psp_block_pool *pool)
{
    return (uint32_t)(pool->links.size / sizeof(uint32_t));
}

static uint32_t link_of(const psp_block_pool *pool, uint32_t index)
{
    uint32_t link = 0;
    if (index < psp_block_pool_count(pool))
        memcpy(&link, pool->links.data + index * sizeof link, sizeof link);
    return link;
}

static void set_link(psp_block_pool *pool, uint32_t index, uint32_t link)
{
    if (index < psp_block_pool_count(pool))
        memcpy(pool->links.data + index * sizeof link, &link, sizeof link);
}

static uint32_t check_shape(uint32_t block_size, uint32_t count, uint32_t alignment)
{
    if (!block_size || !count || psp_align(block_size, LEAST_ALIGNMENT) * count > UINT32_MAX)
        return PSP_ERROR_ILLEGAL_MEMORY_SIZE;
    return alignment & (alignment - 1) ? PSP_ERROR_ILLEGAL_ARGUMENT : 0;
}

psp_block_pool *psp_block_pool_create(psp_machine *psp, const psp_object_type *type, psp_pool_home home,
                                      uint32_t block_size, uint32_t count, uint32_t options, uint32_t *result)
{
    uint32_t alignment = options ? psp_read32(psp, options + 4) : 0;
    *result = psp_check_pool(psp, home, BLOCK_POOL_ATTRIBUTES);
    if (*result || (*result = check_shape(block_size, count, alignment)))
        return NULL;
    uint64_t stride = psp_align(block_size, RTR_MAX(alignment, LEAST_ALIGNMENT));
    uint32_t address;
    psp_block_pool *pool =
        psp_create_pool(psp, type, home, (uint32_t)RTR_MIN(stride * count, UINT32_MAX), alignment, &address);
    *result = pool ? pool->object.uid : PSP_ERROR_NO_MEMORY;
    if (!pool)
        return NULL;
    *pool = (psp_block_pool){pool->object, address, block_size, (uint32_t)stride, count, 0, count - 1, {0}};
    for (uint32_t i = 0; i < count; i++)
        rtr_buffer_put_le(&pool->links, i + 1, sizeof i);
    psp->cycles += count;
    if (pool->links.failed)
        psp_host_failure(psp, NULL);
    return pool;
}

uint32_t psp_block_pool_take(psp_block_pool *pool)
{
    uint32_t index = pool->first_free;
    if (!pool->free_count)
        return 0;
    pool->free_count--;
    pool->first_free = link_of(pool, index);
    set_link(pool, index, TAKEN);
    return pool->address + index * pool->stride;
}

bool psp_block_pool_give(psp_block_pool *pool, uint32_t address)
{
    uint32_t offset = address - pool->address;
    if (!pool->stride || offset % pool->stride || link_of(pool, offset / pool->stride) != TAKEN)
        return false;
    uint32_t index = offset / pool->stride;
    set_link(pool, index, 0);
    if (pool->free_count++)
        set_link(pool, pool->last_free, index);
    else
        pool->first_free = index;
    pool->last_free = index;
    return true;
}
