/* The engine's reach into guest memory: reports of writes, palette loads and block transfers. */
#include "engine/psp/gpu/core.h"

enum {
    CLUT_BLOCK_SIZE = 32,
    TRANSFER_BURST = 64, /* read whole before it is written, which shows when the rectangles overlap */
    TRANSFER_STRIDE_MAX = 1024,
    TRANSFER_BYTES_PER_CYCLE = 2,
    VRAM_WINDOW = 0x01000000,
};

static void report_write(const ge_engine *ge, uint32_t address, uint32_t size)
{
    if (!size)
        return;
    bool in_ram = address >= GE_RAM_ADDRESS;
    uint8_t *marks = in_ram ? ge->memory.ram_marks : ge->memory.vram_marks;
    uint32_t offset = address - (in_ram ? GE_RAM_ADDRESS : GE_VRAM_ADDRESS);
    uint32_t first = offset / GE_PAGE_SIZE, last = (offset + size - 1) / GE_PAGE_SIZE;
    memset(marks + first, GE_PAGE_WRITTEN, last - first + 1);
    if (ge->memory.wrote)
        ge->memory.wrote(ge->memory.user, address, size);
}

void ge_report_vram_write(const ge_engine *ge, ge_range range)
{
    uint32_t offset = range.start % GE_VRAM_SIZE, size = range.end - range.start;
    uint32_t before_wrap = RTR_MIN(size, GE_VRAM_SIZE - offset);
    report_write(ge, GE_VRAM_ADDRESS + offset, before_wrap);
    report_write(ge, GE_VRAM_ADDRESS, RTR_MIN(size - before_wrap, offset));
}

void ge_load_clut(ge_engine *ge)
{
    uint32_t size = RTR_MIN(ge_field(ge->registers[GE_CLUT_LOAD], 0, 6) * CLUT_BLOCK_SIZE, (uint32_t)GE_CLUT_SIZE);
    uint32_t left;
    const uint8_t *colors = ge_memory_at(ge, ge_buffer_address(ge, GE_CLUT_ADDRESS, GE_CLUT_ADDRESS_HIGH), &left);
    ge_await_bytes(ge, colors, size);
    ge->textures_bound = false;
    memset(ge->clut, 0, size);
    if (colors)
        memcpy(ge->clut, colors, RTR_MIN(size, left));
    ge->cycles += size / CLUT_BLOCK_SIZE;
}

/* Unlike other reads, a transfer finds VRAM again past its last mirror. */
static uint32_t fold_vram(uint32_t address)
{
    address &= GE_ADDRESS_MASK;
    return address - GE_VRAM_ADDRESS < VRAM_WINDOW ? GE_VRAM_ADDRESS + address % GE_VRAM_SIZE : address;
}

static void copy_row(ge_engine *ge, uint32_t from, uint32_t to, uint32_t size)
{
    while (size) {
        uint32_t readable, writable;
        const uint8_t *source = ge_memory_at(ge, fold_vram(from), &readable);
        uint8_t *destination = ge_memory_at(ge, fold_vram(to), &writable);
        if (!source || !destination)
            return;
        uint32_t piece = RTR_MIN(size, RTR_MIN(readable, writable));
        if (fold_vram(to) - fold_vram(from) < piece)
            piece = RTR_MIN(piece, (uint32_t)TRANSFER_BURST);
        ge_await_bytes(ge, source, piece);
        ge_await_bytes(ge, destination, piece);
        memmove(destination, source, piece);
        report_write(ge, fold_vram(to), piece);
        from += piece;
        to += piece;
        size -= piece;
    }
}

typedef struct rectangle {
    uint32_t address, row_size;
} rectangle;

static rectangle transfer_rectangle(const ge_engine *ge, unsigned buffer, unsigned position, uint32_t pixel_size)
{
    uint32_t stride = ge->registers[buffer + 1] & 0x7f8;
    if (stride > TRANSFER_STRIDE_MAX)
        stride = 0;
    uint32_t first = ge_field(ge->registers[position], 10, 10) * stride + ge_field(ge->registers[position], 0, 10);
    return (rectangle){ge_buffer_address(ge, buffer, buffer + 1) + first * pixel_size, stride * pixel_size};
}

void ge_transfer(ge_engine *ge)
{
    uint32_t pixel_size = ge_enabled(ge, GE_TRANSFER_START) ? 4 : 2;
    rectangle from = transfer_rectangle(ge, GE_TRANSFER_SOURCE, GE_TRANSFER_SOURCE_POSITION, pixel_size);
    rectangle to = transfer_rectangle(ge, GE_TRANSFER_DESTINATION, GE_TRANSFER_DESTINATION_POSITION, pixel_size);
    uint32_t size = (ge_field(ge->registers[GE_TRANSFER_SIZE], 0, 10) + 1) * pixel_size;
    uint32_t rows = ge_field(ge->registers[GE_TRANSFER_SIZE], 10, 10) + 1;
    for (uint32_t row = 0; row < rows; row++)
        copy_row(ge, from.address + row * from.row_size, to.address + row * to.row_size, size);
    ge->cycles += rows * size / TRANSFER_BYTES_PER_CYCLE;
}
