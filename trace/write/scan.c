#include "trace/write/scan.h"

#include <string.h>

static inline void put_row(const uint8_t *memory, uint8_t *shadow, size_t offset, uint32_t mask, rtr_buffer *out)
{
    uint8_t *next = rtr_buffer_room(out, RTR_VARINT_MAX + sizeof mask + RTR_SCAN_ROW);
    if (!next)
        return;
    next = rtr_varint_write(next, offset / RTR_SCAN_ROW);
    for (size_t i = 0; i < sizeof mask; i++)
        *next++ = (uint8_t)(mask >> (8 * i));
    if (mask == UINT32_MAX) {
        memcpy(shadow + offset, memory + offset, RTR_SCAN_ROW);
        memcpy(next, memory + offset, RTR_SCAN_ROW);
        next += RTR_SCAN_ROW;
    } else {
        for (; mask; mask &= mask - 1) {
            size_t changed = offset + (unsigned)__builtin_ctz(mask);
            *next++ = shadow[changed] = memory[changed];
        }
    }
    out->size = (size_t)(next - out->data);
}

void rtr_scan_portable(const uint8_t *memory, uint8_t *shadow, size_t begin, size_t end, rtr_buffer *out)
{
    for (size_t row = begin; row < end; row += RTR_SCAN_ROW) {
        size_t size = RTR_MIN(end - row, (size_t)RTR_SCAN_ROW);
        if (size == RTR_SCAN_ROW && memcmp(memory + row, shadow + row, RTR_SCAN_ROW) == 0)
            continue;
        uint32_t mask = 0;
        for (size_t i = 0; i < size; i++)
            mask |= (uint32_t)(memory[row + i] != shadow[row + i]) << i;
        if (mask)
            put_row(memory, shadow, row, mask, out);
    }
}

#if defined(__x86_64__) && !defined(RTR_PORTABLE)
#include <immintrin.h>

/* Most of memory is unchanged, so several rows are tested with one branch. */
enum { ROWS_A_TEST = 8, STRIDE = ROWS_A_TEST * RTR_SCAN_ROW };

__attribute__((target("avx2"))) static __m256i equal_bytes(const uint8_t *memory, const uint8_t *shadow, size_t offset)
{
    return _mm256_cmpeq_epi8(_mm256_loadu_si256((const void *)(memory + offset)),
                             _mm256_loadu_si256((const void *)(shadow + offset)));
}

__attribute__((target("avx2"))) static void scan_avx2(const uint8_t *memory, uint8_t *shadow, size_t begin, size_t end,
                                                      rtr_buffer *out)
{
    for (; end - begin >= STRIDE; begin += STRIDE) {
        __m256i all = equal_bytes(memory, shadow, begin);
#pragma GCC unroll 8
        for (size_t row = 1; row < ROWS_A_TEST; row++)
            all = _mm256_and_si256(all, equal_bytes(memory, shadow, begin + row * RTR_SCAN_ROW));
        if (_mm256_movemask_epi8(all) == -1)
            continue;
        for (size_t row = begin; row < begin + STRIDE; row += RTR_SCAN_ROW) {
            uint32_t mask = ~(uint32_t)_mm256_movemask_epi8(equal_bytes(memory, shadow, row));
            if (mask)
                put_row(memory, shadow, row, mask, out);
        }
    }
    rtr_scan_portable(memory, shadow, begin, end, out);
}

rtr_scan *rtr_scan_choose(void)
{
    return __builtin_cpu_supports("avx2") ? scan_avx2 : rtr_scan_portable;
}
#else
rtr_scan *rtr_scan_choose(void)
{
    return rtr_scan_portable;
}
#endif
