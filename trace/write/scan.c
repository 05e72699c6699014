#include "trace/write/scan.h"

#include <string.h>

enum { MANY_CHANGES = 12 };

/* Inlined, so that the processor's own count of bits is used where it is known to have one. */
static inline __attribute__((always_inline)) void put_line(rtr_scanned column, size_t offset, uint32_t mask,
                                                           rtr_buffer *out)
{
    if (column.widens && __builtin_popcount(mask) >= MANY_CHANGES)
        mask = UINT32_MAX;
    uint8_t *next = rtr_buffer_room(out, RTR_VARINT_MAX + sizeof mask + RTR_LINE);
    if (!next)
        return;
    next = rtr_varint_write(next, offset / RTR_LINE);
    for (size_t i = 0; i < sizeof mask; i++)
        *next++ = (uint8_t)(mask >> (8 * i));
    if (mask == UINT32_MAX) {
        memcpy(column.shadow + offset, column.memory + offset, RTR_LINE);
        memcpy(next, column.memory + offset, RTR_LINE);
        next += RTR_LINE;
    } else {
        for (; mask; mask &= mask - 1) {
            size_t changed = offset + (unsigned)__builtin_ctz(mask);
            *next++ = column.shadow[changed] = column.memory[changed];
        }
    }
    out->size = (size_t)(next - out->data);
}

void rtr_scan_portable(rtr_scanned column, size_t begin, size_t end, rtr_buffer *out)
{
    for (size_t line = begin; line < end; line += RTR_LINE) {
        size_t size = RTR_MIN(end - line, (size_t)RTR_LINE);
        if (size == RTR_LINE && memcmp(column.memory + line, column.shadow + line, RTR_LINE) == 0)
            continue;
        uint32_t mask = 0;
        for (size_t i = 0; i < size; i++)
            mask |= (uint32_t)(column.memory[line + i] != column.shadow[line + i]) << i;
        column.widens = column.widens && size == RTR_LINE;
        if (mask)
            put_line(column, line, mask, out);
    }
}

#if defined(__x86_64__) && !defined(RTR_PORTABLE)
#include <immintrin.h>

/* Most of memory is unchanged, so several lines are tested with one branch. */
enum { LINES_A_TEST = 8, STRIDE = LINES_A_TEST * RTR_LINE };

__attribute__((target("avx2"))) static __m256i equal_bytes(rtr_scanned column, size_t offset)
{
    return _mm256_cmpeq_epi8(_mm256_loadu_si256((const void *)(column.memory + offset)),
                             _mm256_loadu_si256((const void *)(column.shadow + offset)));
}

__attribute__((target("avx2,popcnt"))) static void scan_avx2(rtr_scanned column, size_t begin, size_t end,
                                                             rtr_buffer *out)
{
    for (; end - begin >= STRIDE; begin += STRIDE) {
        __m256i all = equal_bytes(column, begin);
#pragma GCC unroll 8
        for (size_t line = 1; line < LINES_A_TEST; line++)
            all = _mm256_and_si256(all, equal_bytes(column, begin + line * RTR_LINE));
        if (_mm256_movemask_epi8(all) == -1)
            continue;
        for (size_t line = begin; line < begin + STRIDE; line += RTR_LINE) {
            uint32_t mask = ~(uint32_t)_mm256_movemask_epi8(equal_bytes(column, line));
            if (mask)
                put_line(column, line, mask, out);
        }
    }
    rtr_scan_portable(column, begin, end, out);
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
