/* Moving memory about: the DMA controller, the kernel's memcpy and memset, and cache maintenance. */
#include "engine/psp/kernel/waits.h"

enum {
    DMA_BYTES_PER_MICROSECOND = 225,
    DMA_SETUP_MICROSECONDS = 20,
    LEAST_SIZE_THAT_WAITS = 272, /* a shorter copy is over before another thread could start */
    CPU_BYTES_PER_CYCLE = 2,
    CACHE_LINE = 64,
};

typedef struct copies_state {
    uint64_t dma_free_at;
} copies_state;

extern const psp_library psp_copies_library;

static uint32_t copy_by_dma(psp_machine *psp, const uint32_t *arguments, bool may_queue)
{
    copies_state *state = psp_state(psp, &psp_copies_library);
    uint32_t size = arguments[2];
    if (!size)
        return PSP_ERROR_INVALID_SIZE;
    if (!psp_is_user_range(arguments[0], size) || !psp_is_user_range(arguments[1], size))
        return PSP_ERROR_PRIVILEGED;
    if (!psp_is_mapped(arguments[0], size) || !psp_is_mapped(arguments[1], size))
        return PSP_ERROR_INVALID_POINTER;
    uint64_t queued = state->dma_free_at > psp->cycles ? state->dma_free_at - psp->cycles : 0;
    if (queued && !may_queue)
        return PSP_ERROR_BUSY;
    psp_copy(psp, arguments[0], arguments[1], size);
    if (size < LEAST_SIZE_THAT_WAITS)
        return 0;
    uint32_t microseconds =
        (uint32_t)(queued / PSP_CYCLES_PER_MICROSECOND) + DMA_SETUP_MICROSECONDS + size / DMA_BYTES_PER_MICROSECOND;
    state->dma_free_at = psp_after(psp, microseconds);
    if (psp_check_can_wait(psp))
        psp_spend(psp, size / DMA_BYTES_PER_MICROSECOND);
    return psp_return_after(psp, microseconds, 0);
}

static uint32_t dma_copy(psp_machine *psp, const uint32_t *arguments)
{
    return copy_by_dma(psp, arguments, true);
}

static uint32_t try_dma_copy(psp_machine *psp, const uint32_t *arguments)
{
    return copy_by_dma(psp, arguments, false);
}

/* It copies forwards, so a source that overlaps from below repeats. */
static uint32_t copy_memory(psp_machine *psp, const uint32_t *arguments)
{
    uint32_t size = arguments[2];
    uint8_t *to = psp_writable(psp, arguments[0], size);
    const uint8_t *from = psp_readable(psp, arguments[1], size);
    for (uint32_t i = 0; to && from && i < size; i++)
        to[i] = from[i];
    psp->cycles += arguments[2] / CPU_BYTES_PER_CYCLE;
    return arguments[0];
}

static uint32_t fill_memory(psp_machine *psp, const uint32_t *arguments)
{
    psp_fill(psp, arguments[0], (uint8_t)arguments[1], arguments[2]);
    psp->cycles += arguments[2] / CPU_BYTES_PER_CYCLE;
    return arguments[0];
}

/* There are no caches here: memory is always coherent, so these calls have only their arguments to check. */
static uint32_t flush_all(psp_machine *psp, const uint32_t *arguments)
{
    (void)psp;
    (void)arguments;
    return 0;
}

static uint32_t flush_range(psp_machine *psp, const uint32_t *arguments)
{
    (void)psp;
    return arguments[1] > INT32_MAX ? PSP_ERROR_INVALID_SIZE : 0;
}

static uint32_t invalidate_range(psp_machine *psp, const uint32_t *arguments)
{
    (void)psp;
    if (!psp_is_user_range(arguments[0], arguments[1]))
        return PSP_ERROR_ILLEGAL_ADDRESS;
    return arguments[1] && (arguments[0] | arguments[1]) % CACHE_LINE ? PSP_ERROR_CACHE_ALIGNMENT : 0;
}

static const psp_function functions[] = {
    {"sceDmacMemcpy", dma_copy, 3, 0, 0},
    {"sceDmacTryMemcpy", try_dma_copy, 3, 0, 0},
    {"sceKernelMemcpy", copy_memory, 3, 0, 0},
    {"sceKernelMemset", fill_memory, 3, 0, 0},
    {"sceKernelDcacheWritebackAll", flush_all, 0, 0, 0},
    {"sceKernelDcacheWritebackInvalidateAll", flush_all, 0, 0, 0},
    {"sceKernelIcacheInvalidateAll", flush_all, 0, 0, 0},
    {"sceKernelDcacheWritebackRange", flush_range, 2, 0, 0},
    {"sceKernelDcacheWritebackInvalidateRange", flush_range, 2, 0, 0},
    {"sceKernelIcacheInvalidateRange", flush_range, 2, 0, 0},
    {"sceKernelDcacheInvalidateRange", invalidate_range, 2, 0, 0},
    {0},
};

const psp_library psp_copies_library = {
    .name = "copies",
    .functions = functions,
    .state_size = sizeof(copies_state),
    .state_fields = (const psp_field[]){PSP_NUMBER(copies_state, dma_free_at), {0}},
};
