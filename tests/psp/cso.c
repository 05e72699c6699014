#include "tests/psp/cso.h"

#include <zlib.h>

enum { SECTOR = 2048, CSO_HEADER_SIZE = 24, ZLIB_HEADER_SIZE = 2 };

rtr_buffer compress_iso(const uint8_t *iso, size_t size)
{
    size_t count = size / SECTOR, start = CSO_HEADER_SIZE + 4 * (count + 1);
    rtr_buffer cso = {0}, blocks = {0};
    rtr_buffer_put(&cso, "CISO\x18\0\0\0", 8);
    rtr_buffer_put_le(&cso, size, 8);
    rtr_buffer_put(&cso, "\0\x08\0\0\1\0\0\0", 8);
    for (size_t i = 0; i < count; i++) {
        Bytef packed[2 * SECTOR];
        uLongf packed_size = sizeof packed;
        cso.failed |= compress(packed, &packed_size, iso + i * SECTOR, SECTOR) != Z_OK;
        rtr_buffer_put_le(&cso, (start + blocks.size) | (i % 16 ? 0 : 0x80000000), 4);
        rtr_buffer_put(&blocks, i % 16 ? packed + ZLIB_HEADER_SIZE : iso + i * SECTOR,
                       i % 16 ? packed_size - ZLIB_HEADER_SIZE : SECTOR);
    }
    rtr_buffer_put_le(&cso, start + blocks.size, 4);
    rtr_buffer_put(&cso, blocks.data, blocks.size);
    rtr_buffer_free(&blocks);
    return cso;
}
