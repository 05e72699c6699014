/* A variable pool is a next-fit heap whose books are in guest memory, where programs can see them. Free blocks form a
 * ring in the order of their addresses, which an empty block at the pool's end closes. */
#include "engine/psp/kernel/partitions.h"
#include "engine/psp/kernel/pools.h"
#include "engine/psp/kernel/waits.h"

enum {
    MAY_OVERTAKE = 0x200,
    ALLOWED_ATTRIBUTES = PSP_ATTRIBUTES_COMMON | MAY_OVERTAKE | PSP_POOL_HIGH_MEMORY,
    TOO_SMALL_SIZE = 0x30,
    SIZE_INSTEAD = 0x1000,
    STEP_CYCLES = 8
};

/* Offsets in the pool. A taken block points at HEAP; ROVER is the free block before the one to try first. */
enum { HEAP = 8, UNITS_TAKEN = 16, ROVER = 20, FIRST_BLOCK = 24, UNIT = 8, OVERHEAD = FIRST_BLOCK + UNIT };

typedef struct block {
    uint32_t next;
    uint32_t units; /* with this header's own */
} block;

typedef struct variable_pool {
    psp_object object;
    uint32_t address;
    uint32_t size;
} variable_pool;

static const psp_field fields[] = {PSP_NUMBER(variable_pool, address), PSP_NUMBER(variable_pool, size), {0}};

static const psp_object_type pool_object = {"variable pool", sizeof(variable_pool), fields, PSP_ID_VARIABLE_POOL};

static void serve_rest(psp_machine *psp, const psp_wait *left);

/* data[0] is the size that it wants, and data[1] is where the address goes. */
static const psp_wait_type pool_wait = {"variable pool", PSP_WAIT_VARIABLE_POOL, serve_rest};

static block read_block(psp_machine *psp, uint32_t address)
{
    block header;
    psp_read(psp, address, &header, sizeof header);
    psp->cycles += STEP_CYCLES;
    return header;
}

static void write_block(psp_machine *psp, uint32_t address, block header)
{
    psp_write(psp, address, &header, sizeof header);
}

static void account(psp_machine *psp, const variable_pool *pool, uint32_t more_units, uint32_t rover)
{
    psp_write32(psp, pool->address + UNITS_TAKEN, psp_read32(psp, pool->address + UNITS_TAKEN) + more_units);
    psp_write32(psp, pool->address + ROVER, rover);
}

/* Finds the free block after which `fits` holds. A sound ring falls once in a lap, so one that falls more is broken. */
static uint32_t search_ring(psp_machine *psp, const variable_pool *pool,
                            bool (*fits)(psp_machine *psp, uint32_t at, uint32_t next, uint32_t wanted),
                            uint32_t wanted)
{
    uint32_t rover = psp_read32(psp, pool->address + ROVER);
    uint32_t at = rover;
    for (unsigned falls = 0; falls < 2;) {
        uint32_t next = psp_read32(psp, at);
        if (fits(psp, at, next, wanted))
            return at;
        if (next == rover)
            break;
        falls += next <= at;
        at = next;
    }
    return 0;
}

static bool leads_to_room(psp_machine *psp, uint32_t at, uint32_t next, uint32_t units)
{
    (void)at;
    return read_block(psp, next).units >= units;
}

static bool passes_over(psp_machine *psp, uint32_t at, uint32_t next, uint32_t address)
{
    psp->cycles += STEP_CYCLES;
    return address < next && (at < address || next <= at);
}

/* Blocks are cut from the top of a free one. */
static bool take(psp_machine *psp, const variable_pool *pool, uint32_t size, uint32_t result_address)
{
    uint32_t units = (size + UNIT - 1) / UNIT + 1;
    uint32_t before = search_ring(psp, pool, leads_to_room, units);
    if (!before)
        return false;
    uint32_t at = psp_read32(psp, before);
    block found = read_block(psp, at);
    found.units -= units;
    if (found.units)
        write_block(psp, at, found);
    else
        psp_write32(psp, before, found.next);
    at += found.units * UNIT;
    write_block(psp, at, (block){pool->address + HEAP, units});
    account(psp, pool, units, before);
    psp_write32(psp, result_address, at + UNIT);
    return true;
}

static bool give(psp_machine *psp, const variable_pool *pool, uint32_t at)
{
    if (at % UNIT || at - pool->address - FIRST_BLOCK >= pool->size - OVERHEAD)
        return false;
    block freed = read_block(psp, at);
    uint32_t before = freed.next == pool->address + HEAP ? search_ring(psp, pool, passes_over, at) : 0;
    if (!before)
        return false;
    account(psp, pool, -freed.units, before);
    block lower = read_block(psp, before);
    block upper = read_block(psp, lower.next);
    freed.next = lower.next;
    if (at + freed.units * UNIT == lower.next && upper.units)
        freed = (block){upper.next, freed.units + upper.units};
    write_block(psp, at, freed);
    bool joins = before + lower.units * UNIT == at;
    write_block(psp, before, joins ? (block){freed.next, lower.units + freed.units} : (block){at, lower.units});
    return true;
}

static void serve(psp_machine *psp, const variable_pool *pool)
{
    bool by_priority = psp_by_priority(&pool->object);
    psp_wait *next = psp_first_waiter(psp, &pool_wait, pool->object.uid, by_priority);
    for (psp_wait *wait; (wait = next);) {
        next = psp_next_waiter(psp, wait, by_priority);
        if (take(psp, pool, wait->data[0], wait->data[1]))
            psp_wake(psp, wait, 0);
        else if (!(pool->object.attributes & MAY_OVERTAKE))
            return;
    }
}

static void serve_rest(psp_machine *psp, const psp_wait *left)
{
    const variable_pool *pool = psp_object_find(psp, &pool_object, left->id);
    if (pool)
        serve(psp, pool);
}

static uint32_t create_pool(psp_machine *psp, uint32_t name, uint32_t partition, uint32_t attributes, uint32_t wanted)
{
    psp_pool_home home = {name, partition, attributes};
    uint32_t refusal = psp_text(psp, name) ? psp_check_pool(psp, home, ALLOWED_ATTRIBUTES) : PSP_ERROR_GENERIC;
    if (refusal || !wanted)
        return refusal ? refusal : PSP_ERROR_ILLEGAL_MEMORY_SIZE;
    uint32_t size = wanted <= TOO_SMALL_SIZE ? SIZE_INSTEAD : (uint32_t)psp_align(RTR_MIN(wanted, INT32_MAX), UNIT);
    uint32_t address;
    variable_pool *pool = psp_create_pool(psp, &pool_object, home, size, 0, &address);
    if (!pool)
        return PSP_ERROR_NO_MEMORY;
    pool->address = address;
    pool->size = size;
    uint32_t first = address + FIRST_BLOCK;
    uint32_t last = address + size - UNIT;
    const uint32_t books[] = {address, address, address + HEAP - 1, size - HEAP, 0, first};
    psp_write(psp, address, books, sizeof books);
    write_block(psp, first, (block){last, (last - first) / UNIT});
    write_block(psp, last, (block){first, 0});
    return pool->object.uid;
}

static uint32_t delete_pool(psp_machine *psp, uint32_t uid)
{
    const variable_pool *pool = psp_object_find(psp, &pool_object, uid);
    if (!pool)
        return PSP_ERROR_UNKNOWN_VARIABLE_POOL;
    psp_release(psp, pool->address);
    psp_delete_awaited(psp, &pool_object, &pool_wait, uid);
    return 0;
}

static uint32_t allocate_now(psp_machine *psp, uint32_t uid, uint32_t size, uint32_t result_address, bool joins_line)
{
    const variable_pool *pool = psp_object_find(psp, &pool_object, uid);
    if (!pool)
        return PSP_ERROR_UNKNOWN_VARIABLE_POOL;
    if (!size || size > pool->size - OVERHEAD)
        return PSP_ERROR_ILLEGAL_MEMORY_SIZE;
    if (joins_line && !(pool->object.attributes & MAY_OVERTAKE) &&
        !psp_would_be_first(psp, &pool_wait, uid, psp_by_priority(&pool->object)))
        return PSP_ERROR_NO_MEMORY;
    return take(psp, pool, size, result_address) ? 0 : PSP_ERROR_NO_MEMORY;
}

PSP_ANSWER_TO(try_to_allocate, (uid, size, result_address), allocate_now(psp, uid, size, result_address, false))

static uint32_t allocate(psp_machine *psp, uint32_t uid, uint32_t size, uint32_t result_address,
                         uint32_t timeout_address)
{
    uint32_t result = allocate_now(psp, uid, size, result_address, true);
    if (result != PSP_ERROR_NO_MEMORY)
        return result;
    return psp_block(
        psp,
        &(psp_wait){.type = &pool_wait, .id = uid, .timeout_address = timeout_address, .data = {size, result_address}});
}

static uint32_t free_block(psp_machine *psp, uint32_t uid, uint32_t address)
{
    const variable_pool *pool = psp_object_find(psp, &pool_object, uid);
    if (!psp_is_user_range(address, 0))
        return PSP_ERROR_ILLEGAL_ADDRESS;
    if (!pool)
        return PSP_ERROR_UNKNOWN_VARIABLE_POOL;
    if (!give(psp, pool, address - UNIT))
        return PSP_ERROR_ILLEGAL_BLOCK;
    serve(psp, pool);
    return 0;
}

static uint32_t cancel_pool(psp_machine *psp, uint32_t uid, uint32_t count_address)
{
    if (!psp_object_find(psp, &pool_object, uid))
        return PSP_ERROR_UNKNOWN_VARIABLE_POOL;
    return psp_cancel_waits(psp, &pool_wait, uid, count_address);
}

static uint32_t refer_pool(psp_machine *psp, uint32_t uid, uint32_t address)
{
    const variable_pool *pool = psp_object_find(psp, &pool_object, uid);
    if (!pool)
        return PSP_ERROR_UNKNOWN_VARIABLE_POOL;
    uint32_t usable = pool->size - OVERHEAD;
    return PSP_WRITE_STATUS(psp, address, &pool->object, usable,
                            usable - psp_read32(psp, pool->address + UNITS_TAKEN) * UNIT,
                            psp_count_waiters(psp, &pool_wait, uid));
}

static const psp_function functions[] = {
    {"sceKernelCreateVpl", PSP_RUN(create_pool), 5, PSP_IN_THREAD, 0},
    {"sceKernelDeleteVpl", PSP_RUN(delete_pool), 1, PSP_IN_THREAD, 0},
    {"sceKernelAllocateVpl", PSP_RUN(allocate), 4, PSP_WAITS, 0},
    {"sceKernelAllocateVplCB", PSP_RUN(allocate), 4, PSP_WAITS_CB, 0},
    {"sceKernelTryAllocateVpl", PSP_RUN(try_to_allocate), 3, 0, 0},
    {"sceKernelFreeVpl", PSP_RUN(free_block), 2, 0, 0},
    {"sceKernelCancelVpl", PSP_RUN(cancel_pool), 2, 0, 0},
    {"sceKernelReferVplStatus", PSP_RUN(refer_pool), 2, 0, 0},
    {0},
};

const psp_library psp_variable_pools_library = {
    .name = "variable pools",
    .functions = functions,
    .object_types = (const psp_object_type *const[]){&pool_object, NULL},
    .wait_types = (const psp_wait_type *const[]){&pool_wait, NULL},
};
