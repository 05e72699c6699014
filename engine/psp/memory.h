/* The PSP's address space: RAM, VRAM and the scratchpad, with their cached, uncached and kernel mirrors.
 * Guest memory is little-endian and is read in place, so the host is too. */
#ifndef RTR_ENGINE_PSP_MEMORY_H
#define RTR_ENGINE_PSP_MEMORY_H

#include "trace/write/emit.h"

#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the PSP needs a little-endian host");

enum {
    PSP_SCRATCHPAD_BASE = 0x00010000,
    PSP_SCRATCHPAD_SIZE = 16 << 10,
    PSP_VRAM_BASE = 0x04000000,
    PSP_VRAM_SIZE = 2 << 20,
    PSP_VRAM_MIRRORS = 4,
    PSP_RAM_BASE = 0x08000000,
    PSP_RAM_SIZE = 32 << 20,
    PSP_VOLATILE_BASE = 0x08400000,
    PSP_USER_BASE = 0x08800000,
    PSP_PHYSICAL_MASK = 0x1fffffff,

    /* Where each memory lies in psp_memory.bytes. */
    PSP_VRAM_OFFSET = PSP_RAM_SIZE,
    PSP_SCRATCHPAD_OFFSET = PSP_VRAM_OFFSET + PSP_VRAM_SIZE,
    PSP_MEMORY_SIZE = PSP_SCRATCHPAD_OFFSET + PSP_SCRATCHPAD_SIZE,

    PSP_WINDOW_SHIFT = 14, /* each memory begins and ends at a multiple of this power of two */
};

/* The operation of a word that has been written since it last ran, and of one that is code but is not yet decoded. */
enum { PSP_UNDECODED = 0, PSP_WATCHED = 255 };

/* What a page holds. The recompiler turns the second back into the first when it has seen the change. */
enum { PSP_CODE = 1, PSP_CODE_CHANGED = PSP_CODE | 2 };

/* A word as the CPU took it apart when it last ran it. */
typedef struct psp_decoded {
    uint32_t word;
    uint8_t operation;
    uint8_t s;
    uint8_t t;
    uint8_t d;
} psp_decoded;

/* The host gives pages only to what is touched, and of `decoded` that is twice the size of the code that has run. */
typedef struct psp_memory {
    uint8_t bytes[PSP_MEMORY_SIZE];
    uint8_t dirty[PSP_MEMORY_SIZE / RTR_DIRTY_PAGE];
    uint8_t holds_code[PSP_MEMORY_SIZE / RTR_DIRTY_PAGE];
    psp_decoded decoded[PSP_MEMORY_SIZE / 4];
    bool code_changed; /* some page is PSP_CODE_CHANGED */
    /* For translated code: what to add to an address to find its offset in `bytes`, or 0 if it cannot be reached. */
    uint32_t windows[1 << (32 - PSP_WINDOW_SHIFT)];

    /* While the GE draws on other threads, VRAM is reached only after psp_memory_await. */
    bool drawing;
    void (*await_drawing)(void *user, uint32_t vram_offset, uint32_t size);
    void *await_user;
} psp_memory;

/* How many bytes can be reached from the address on; 0 where nothing is mapped. */
uint32_t psp_memory_extent(uint32_t address);
/* Where a mapped address lies in `bytes`. */
uint32_t psp_memory_offset(uint32_t address);
/* 0 where nothing is mapped. */
uint32_t psp_memory_word(const psp_memory *memory, uint32_t address);
/* NULL unless the whole range is mapped. */
const uint8_t *psp_memory_read(const psp_memory *memory, uint32_t address, uint32_t size);
/* The same, and marks the range as written. */
uint8_t *psp_memory_write(psp_memory *memory, uint32_t address, uint32_t size);
/* Returns when the GE has done with a range of `bytes`. The two above call it. */
void psp_memory_await(const psp_memory *memory, uint32_t offset, uint32_t size);
/* Marks a range of `bytes` as written. */
void psp_memory_touch(psp_memory *memory, uint32_t offset, uint32_t size);
/* Marks a range of `bytes` as code, so that a write to it is noticed. */
void psp_memory_watch_code(psp_memory *memory, uint32_t offset, uint32_t size);

#endif
