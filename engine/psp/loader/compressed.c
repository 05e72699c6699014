#include "engine/psp/loader/compressed.h"

#include "trace/base/reader.h"

#include <string.h>
#define ZLIB_CONST
#include <zlib.h>

enum { ELF_SIZE_OFFSET = 0x28, HEADER_SIZE = 0x150, MAX_ELF_SIZE = 64 << 20, GZIP_WINDOW = 16 + MAX_WBITS };

bool psp_is_compressed(const uint8_t *bytes, size_t size)
{
    static const uint8_t gzip[] = {0x1f, 0x8b, Z_DEFLATED};
    return size > HEADER_SIZE + sizeof gzip && memcmp(bytes, "~PSP", 4) == 0 &&
           memcmp(bytes + HEADER_SIZE, gzip, sizeof gzip) == 0;
}

bool psp_decompress(const uint8_t *bytes, size_t size, rtr_buffer *elf, rtr_error *error)
{
    uint32_t elf_size = (uint32_t)rtr_load_le(bytes + ELF_SIZE_OFFSET, 4);
    if (!elf_size || elf_size > MAX_ELF_SIZE)
        return rtr_fail(error, RTR_ERROR_DAMAGED, "the compressed executable claims to hold %u bytes", elf_size);
    z_stream stream = {.next_in = bytes + HEADER_SIZE,
                       .avail_in = (uInt)(size - HEADER_SIZE),
                       .next_out = rtr_buffer_room(elf, elf_size),
                       .avail_out = elf_size};
    if (!stream.next_out || inflateInit2(&stream, GZIP_WINDOW) != Z_OK)
        return rtr_fail_memory(error);
    int status = inflate(&stream, Z_FINISH);
    elf->size = stream.total_out;
    inflateEnd(&stream);
    return status == Z_STREAM_END ||
           rtr_fail(error, RTR_ERROR_DAMAGED, "the compressed executable is damaged or cut short");
}
