#include "engine/psp/memory.h"

static uint32_t locate(uint32_t address, uint32_t *offset)
{
    address &= PSP_PHYSICAL_MASK;
    if (address - PSP_RAM_BASE < PSP_RAM_SIZE) {
        *offset = address - PSP_RAM_BASE;
        return PSP_RAM_SIZE - *offset;
    }
    if (address - PSP_VRAM_BASE < PSP_VRAM_SIZE * PSP_VRAM_MIRRORS) {
        *offset = PSP_VRAM_OFFSET + address % PSP_VRAM_SIZE;
        return PSP_SCRATCHPAD_OFFSET - *offset;
    }
    if (address - PSP_SCRATCHPAD_BASE < PSP_SCRATCHPAD_SIZE) {
        *offset = PSP_SCRATCHPAD_OFFSET + address - PSP_SCRATCHPAD_BASE;
        return PSP_MEMORY_SIZE - *offset;
    }
    *offset = 0;
    return 0;
}

uint32_t psp_memory_extent(uint32_t address)
{
    uint32_t offset;
    return locate(address, &offset);
}

void psp_memory_await(const psp_memory *memory, uint32_t offset, uint32_t size)
{
    if (memory->drawing && offset - PSP_VRAM_OFFSET < PSP_VRAM_SIZE)
        memory->await_drawing(memory->await_user, offset - PSP_VRAM_OFFSET, size);
}

const uint8_t *psp_memory_read(const psp_memory *memory, uint32_t address, uint32_t size)
{
    uint32_t offset;
    uint32_t extent = locate(address, &offset);
    if (!extent || size > extent)
        return NULL;
    psp_memory_await(memory, offset, size);
    return memory->bytes + offset;
}

uint32_t psp_memory_offset(uint32_t address)
{
    uint32_t offset;
    locate(address, &offset);
    return offset;
}

uint32_t psp_memory_word(const psp_memory *memory, uint32_t address)
{
    uint32_t word = 0;
    const uint8_t *bytes = psp_memory_read(memory, address, sizeof word);
    if (bytes)
        memcpy(&word, bytes, sizeof word);
    return word;
}

void psp_memory_touch(psp_memory *memory, uint32_t offset, uint32_t size)
{
    for (uint32_t page = offset / RTR_DIRTY_PAGE; page * RTR_DIRTY_PAGE < offset + size; page++) {
        memory->dirty[page] = 1;
        if (!memory->holds_code[page])
            continue;
        uint32_t end = RTR_MIN(offset + size, (page + 1) * RTR_DIRTY_PAGE);
        for (uint32_t word = RTR_MAX(offset, page * RTR_DIRTY_PAGE) / 4; word * 4 < end; word++) {
            if (memory->decoded[word].operation == PSP_UNDECODED)
                continue;
            memory->decoded[word].operation = PSP_UNDECODED;
            memory->holds_code[page] = PSP_CODE_CHANGED;
            memory->code_changed = true;
        }
    }
}

void psp_memory_watch_code(psp_memory *memory, uint32_t offset, uint32_t size)
{
    for (uint32_t at = offset; at < offset + size; at += 4) {
        memory->holds_code[at / RTR_DIRTY_PAGE] |= PSP_CODE;
        if (memory->decoded[at / 4].operation == PSP_UNDECODED)
            memory->decoded[at / 4].operation = PSP_WATCHED;
    }
}

uint8_t *psp_memory_write(psp_memory *memory, uint32_t address, uint32_t size)
{
    uint32_t offset;
    uint32_t extent = locate(address, &offset);
    if (!extent || size > extent)
        return NULL;
    psp_memory_await(memory, offset, size);
    psp_memory_touch(memory, offset, size);
    return memory->bytes + offset;
}
