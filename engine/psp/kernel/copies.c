/* Moving memory about: the DMA controller, the kernel's memcpy and memset, and cache maintenance. */
#include "engine/psp/kernel/waits.h"

enum {
    DMA_BYTES_PER_MICROSECOND = 225, /* as pspautotests' dmac/dmactest notes */
    DMA_SETUP_MICROSECONDS = 20,
    LEAST_SIZE_THAT_WAITS = 272, /* a shorter copy is over before another thread could start */
    CPU_BYTES_PER_CYCLE = 2,
    CACHE_LINE = 64,
};

typedef struct copies_state {
    uint64_t dma_free_at;
} copies_state;

extern const psp_library psp_copies_library;

static uint32_t copy_by_dma(psp_machine *psp, uint32_t target, uint32_t source, uint32_t size, bool may_queue)
{
    copies_state *state = psp_state(psp, &psp_copies_library);
    if (!size)
        return PSP_ERROR_INVALID_SIZE;
    if (!psp_is_user_range(target, size) || !psp_is_user_range(source, size))
        return PSP_ERROR_PRIVILEGED;
    if (!psp_is_mapped(target, size) || !psp_is_mapped(source, size))
        return PSP_ERROR_INVALID_POINTER;
    uint64_t queued = state->dma_free_at > psp->cycles ? state->dma_free_at - psp->cycles : 0;
    if (queued && !may_queue)
        return PSP_ERROR_BUSY;
    psp_copy(psp, target, source, size);
    if (size < LEAST_SIZE_THAT_WAITS)
        return 0;
    uint32_t microseconds =
        (uint32_t)(queued / PSP_CYCLES_PER_MICROSECOND) + DMA_SETUP_MICROSECONDS + size / DMA_BYTES_PER_MICROSECOND;
    state->dma_free_at = psp_after(psp, microseconds);
    if (psp_check_can_wait(psp))
        psp_spend(psp, size / DMA_BYTES_PER_MICROSECOND);
    return psp_return_after(psp, microseconds, 0);
}

PSP_ANSWER_TO(dma_copy, (target, source, size), copy_by_dma(psp, target, source, size, true))
PSP_ANSWER_TO(try_dma_copy, (target, source, size), copy_by_dma(psp, target, source, size, false))

/* A source that overlaps from below repeats. */
static void copy_forwards(uint8_t *to, const uint8_t *from, size_t size)
{
    size_t step = from < to ? (size_t)(to - from) : size;
    for (size_t done = 0; done < size; done += step)
        memmove(to + done, from + done, RTR_MIN(step, size - done));
}

static uint32_t copy_memory(psp_machine *psp, uint32_t target, uint32_t source, uint32_t length)
{
    uint32_t size = length;
    uint8_t *to = psp_writable(psp, target, size);
    const uint8_t *from = psp_readable(psp, source, size);
    if (to && from)
        copy_forwards(to, from, size);
    psp->cycles += length / CPU_BYTES_PER_CYCLE;
    return target;
}

static uint32_t fill_memory(psp_machine *psp, uint32_t target, uint32_t value, uint32_t size)
{
    psp_fill(psp, target, (uint8_t)value, size);
    psp->cycles += size / CPU_BYTES_PER_CYCLE;
    return target;
}

/* There are no caches here: memory is always coherent, so these calls have only their arguments to check. */
PSP_ANSWER(flush_all, 0)

static uint32_t flush_range(psp_machine *psp, uint32_t address PSP_UNUSED, uint32_t size)
{
    (void)psp;
    return size > INT32_MAX ? PSP_ERROR_INVALID_SIZE : 0;
}

static uint32_t invalidate_range(psp_machine *psp, uint32_t address, uint32_t size)
{
    (void)psp;
    if (!psp_is_user_range(address, size))
        return PSP_ERROR_ILLEGAL_ADDRESS;
    return size && (address | size) % CACHE_LINE ? PSP_ERROR_CACHE_ALIGNMENT : 0;
}

static const psp_function functions[] = {
    {"sceDmacMemcpy", PSP_RUN(dma_copy), 3, 0, 0},
    {"sceDmacTryMemcpy", PSP_RUN(try_dma_copy), 3, 0, 0},
    {"sceKernelMemcpy", PSP_RUN(copy_memory), 3, 0, 0},
    {"sceKernelMemset", PSP_RUN(fill_memory), 3, 0, 0},
    {"sceKernelDcacheWritebackAll", PSP_RUN(flush_all), 0, 0, 0},
    {"sceKernelDcacheWritebackInvalidateAll", PSP_RUN(flush_all), 0, 0, 0},
    {"sceKernelIcacheInvalidateAll", PSP_RUN(flush_all), 0, 0, 0},
    {"sceKernelDcacheWritebackRange", PSP_RUN(flush_range), 2, 0, 0},
    {"sceKernelDcacheWritebackInvalidateRange", PSP_RUN(flush_range), 2, 0, 0},
    {"sceKernelIcacheInvalidateRange", PSP_RUN(flush_range), 2, 0, 0},
    {"sceKernelDcacheInvalidateRange", PSP_RUN(invalidate_range), 2, 0, 0},
    {0},
};

const psp_library psp_copies_library = {
    .name = "copies",
    .functions = functions,
    .state_size = sizeof(copies_state),
    .state_fields = (const psp_field[]){PSP_NUMBER(copies_state, dma_free_at), {0}},
};
