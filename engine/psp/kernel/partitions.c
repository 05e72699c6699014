/* Memory partitions, and the calls that hand their blocks to programs. */
#include "engine/psp/kernel/partitions.h"

#include "engine/psp/kernel/objects.h"
#include "engine/psp/kernel/syscalls.h"

enum {
    /* The firmware's user-mode library lies at the start of the user partition. */
    FIRST_FREE_ADDRESS = PSP_USER_BASE + 0x4000,
    RAM_END = PSP_RAM_BASE + PSP_RAM_SIZE,
    LAST_PARTITION = 6, /* another name for the user's */
};

enum { TYPE_LOW_ALIGNED = 3, TYPE_HIGH_ALIGNED };

/* Extents are all the memory that is taken, listed by address. Blocks are those that the program has a uid for. */
typedef struct span {
    psp_object object;
    uint32_t address;
    uint32_t size;
} span;

static const psp_field span_fields[] = {PSP_NUMBER(span, address), PSP_NUMBER(span, size), {0}};
static const psp_object_type extent_object = {"memory extent", sizeof(span), span_fields, 0};
static const psp_object_type block_object = {"memory block", sizeof(span), span_fields, 0};

typedef struct gap {
    uint64_t start;
    uint64_t end;
} gap;

/* The free memory of a partition just before one extent, or after the last. Often it is empty. */
static gap gap_before(const psp_object_list *extents, uint32_t partition, size_t index)
{
    gap free = {FIRST_FREE_ADDRESS, RAM_END};
    if (partition == PSP_PARTITION_KERNEL)
        free = (gap){PSP_INTERRUPT_STACK_TOP, PSP_VOLATILE_BASE};
    else if (partition == PSP_PARTITION_VOLATILE)
        free = (gap){PSP_VOLATILE_BASE, PSP_USER_BASE};
    const span *before = index ? extents->objects.items[index - 1] : NULL;
    const span *after = index < extents->objects.count ? extents->objects.items[index] : NULL;
    if (before)
        free.start = RTR_MAX(free.start, (uint64_t)before->address + before->size);
    if (after)
        free.end = RTR_MIN(free.end, after->address);
    free.end = RTR_MAX(free.start, free.end);
    return free;
}

static uint32_t take(psp_machine *psp, size_t index, uint64_t address, uint64_t size)
{
    span *extent = psp_object_create(psp, &extent_object, NULL);
    if (!extent)
        return 0;
    extent->address = (uint32_t)address;
    extent->size = (uint32_t)size;
    psp_object_list *extents = psp_objects(psp, &extent_object);
    void **items = extents->objects.items;
    memmove(&items[index + 1], &items[index], (extents->objects.count - 1 - index) * sizeof *items);
    items[index] = extent;
    return extent->address;
}

uint32_t psp_allocate(psp_machine *psp, uint32_t partition, psp_placement placement, uint32_t size, uint32_t where)
{
    const psp_object_list *extents = psp_objects(psp, &extent_object);
    uint32_t alignment = RTR_MAX(where, PSP_BLOCK_GRAIN);
    uint32_t skipped = placement == PSP_PLACE_AT ? where % PSP_BLOCK_GRAIN : 0;
    uint64_t length = psp_align((uint64_t)size + skipped, PSP_BLOCK_GRAIN);
    for (size_t step = 0; size && step <= extents->objects.count; step++) {
        size_t index = placement == PSP_PLACE_HIGH ? extents->objects.count - step : step;
        gap free = gap_before(extents, partition, index);
        if (free.end - free.start < length)
            continue;
        uint64_t address = (where - skipped) & PSP_PHYSICAL_MASK;
        if (placement == PSP_PLACE_LOW)
            address = psp_align(free.start, alignment);
        else if (placement == PSP_PLACE_HIGH)
            address = (free.end - length) / alignment * alignment;
        if (address >= free.start && address + length <= free.end)
            return take(psp, index, address, length);
    }
    return 0;
}

void psp_release(psp_machine *psp, uint32_t address)
{
    span *extent;
    for (size_t i = 0; (extent = psp_object_at(psp, &extent_object, i)) && extent->address != address; i++)
        continue;
    if (extent)
        psp_object_destroy(psp, &extent_object, extent);
}

uint32_t psp_check_partition(uint32_t partition)
{
    if (partition < PSP_PARTITION_KERNEL || partition > LAST_PARTITION)
        return PSP_ERROR_ILLEGAL_ARGUMENT;
    return partition == PSP_PARTITION_USER || partition >= PSP_PARTITION_VOLATILE ? 0 : PSP_ERROR_ILLEGAL_PERMISSION;
}

static uint32_t create_block(psp_machine *psp, uint32_t partition, uint32_t name_address, uint32_t type, uint32_t size,
                             uint32_t where)
{
    const char *name = psp_text(psp, name_address);
    if (!name)
        return PSP_ERROR_GENERIC;
    psp_placement placement = type >= TYPE_LOW_ALIGNED ? type - TYPE_LOW_ALIGNED : type;
    uint32_t address = psp_allocate(psp, partition, placement, size, type >= PSP_PLACE_AT ? where : 0);
    span *block = address ? psp_object_create(psp, &block_object, name) : NULL;
    if (!block) {
        psp_release(psp, address);
        return PSP_ERROR_BLOCK_ALLOCATION_FAILED;
    }
    block->address = address;
    block->size = size;
    return block->object.uid;
}

static uint32_t allocate_partition_memory(psp_machine *psp, uint32_t partition, uint32_t name, uint32_t type,
                                          uint32_t size, uint32_t where)
{
    if (type > TYPE_HIGH_ALIGNED)
        return PSP_ERROR_ILLEGAL_BLOCK_TYPE;
    if (type >= TYPE_LOW_ALIGNED && (!where || where & (where - 1)))
        return PSP_ERROR_ILLEGAL_ALIGNMENT;
    uint32_t refusal = psp_check_partition(partition);
    if (refusal)
        return refusal == PSP_ERROR_ILLEGAL_PERMISSION ? PSP_ERROR_ILLEGAL_PARTITION : refusal;
    return create_block(psp, partition, name, type, size, where);
}

static uint32_t allocate_memory_block(psp_machine *psp, uint32_t name, uint32_t type, uint32_t size, uint32_t options)
{
    if (options && psp_read32(psp, options) != sizeof(uint32_t))
        return PSP_ERROR_ILLEGAL_ARGUMENT;
    if (type > PSP_PLACE_HIGH)
        return PSP_ERROR_ILLEGAL_BLOCK_TYPE;
    return create_block(psp, PSP_PARTITION_USER, name, type, size, 0);
}

static uint32_t free_block(psp_machine *psp, uint32_t uid)
{
    span *block = psp_object_find(psp, &block_object, uid);
    if (!block)
        return PSP_ERROR_UNKNOWN_UID;
    psp_release(psp, block->address);
    psp_object_destroy(psp, &block_object, block);
    return 0;
}

static uint32_t get_block_address(psp_machine *psp, uint32_t uid)
{
    const span *block = psp_object_find(psp, &block_object, uid);
    return block ? block->address : 0;
}

static uint32_t get_block_pointer(psp_machine *psp, uint32_t uid, uint32_t result_address)
{
    uint32_t address = get_block_address(psp, uid);
    if (address)
        psp_write32(psp, result_address, address);
    return 0;
}

static uint32_t measure_free_memory(psp_machine *psp, bool largest_only)
{
    const psp_object_list *extents = psp_objects(psp, &extent_object);
    uint64_t total = 0;
    for (size_t i = 0; i <= extents->objects.count; i++) {
        gap free = gap_before(extents, PSP_PARTITION_USER, i);
        total = largest_only ? RTR_MAX(total, free.end - free.start) : total + free.end - free.start;
    }
    return (uint32_t)total;
}

PSP_ANSWER(get_largest_free_size, measure_free_memory(psp, true))
PSP_ANSWER(get_total_free_size, measure_free_memory(psp, false))

static const psp_function functions[] = {
    {"sceKernelAllocPartitionMemory", PSP_RUN(allocate_partition_memory), 5, 0, 0},
    {"sceKernelFreePartitionMemory", PSP_RUN(free_block), 1, 0, 0},
    {"sceKernelGetBlockHeadAddr", PSP_RUN(get_block_address), 1, 0, 0},
    {"sceKernelAllocMemoryBlock", PSP_RUN(allocate_memory_block), 4, 0, 0xfe707fdf},
    {"sceKernelFreeMemoryBlock", PSP_RUN(free_block), 1, 0, 0x50f61d8a},
    {"sceKernelGetMemoryBlockPtr", PSP_RUN(get_block_pointer), 2, 0, 0xdb83a952},
    {"sceKernelMaxFreeMemSize", PSP_RUN(get_largest_free_size), 0, 0, 0},
    {"sceKernelTotalFreeMemSize", PSP_RUN(get_total_free_size), 0, 0, 0},
    {0},
};

const psp_library psp_partitions_library = {
    .name = "partitions",
    .functions = functions,
    .object_types = (const psp_object_type *const[]){&extent_object, &block_object, NULL},
};
