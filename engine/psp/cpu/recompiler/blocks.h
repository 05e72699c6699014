/* The translated blocks: finding them, linking them to each other, and dropping those that are out of date. Nothing
 * here happens while translated code runs. */
#ifndef RTR_ENGINE_PSP_CPU_RECOMPILER_BLOCKS_H
#define RTR_ENGINE_PSP_CPU_RECOMPILER_BLOCKS_H

#include "engine/psp/cpu/recompiler/recompiler.h"
#include "engine/psp/cpu/recompiler/translator.h"
#include "trace/base/os/code_memory.h"

enum { PSP_RAM_WORDS = PSP_RAM_SIZE / 4, PSP_RAM_PAGES = PSP_RAM_SIZE / RTR_DIRTY_PAGE };

/* Zeroed, it is ready to be opened. The host gives pages only to the parts of its tables that are touched. */
typedef struct psp_blocks {
    psp_memory *memory;
    uint32_t warm_up;
    rtr_code_memory code;
    psp_gateway gateway;
    uint32_t first_place; /* after the gateway's code */
    x64_code hot;         /* in the first half of the code */
    x64_code cold;        /* in the second */

    RTR_ARRAY(struct psp_block) blocks;
    RTR_ARRAY(struct psp_link) links;
    RTR_ARRAY(uint32_t) sources; /* the words that the blocks were made from */
    /* Chains of the blocks that begin in each page and of the links that lead there: an index plus one, or 0. */
    uint32_t page_blocks[PSP_RAM_PAGES];
    uint32_t page_links[PSP_RAM_PAGES];

    const uint8_t *entries[PSP_RAM_WORDS];
    int16_t visits[PSP_RAM_WORDS];
    bool strays[PSP_RAM_WORDS];
} psp_blocks;

bool psp_blocks_open(psp_blocks *blocks, psp_cpu *cpu, psp_memory *memory, psp_recompiler_desc desc);
void psp_blocks_close(psp_blocks *blocks);

static inline bool psp_can_translate(uint32_t pc)
{
    return pc >= PSP_RAM_BASE && pc < PSP_BLOCKS_END && pc % 4 == 0;
}

static inline const uint8_t *psp_blocks_find(const psp_blocks *blocks, uint32_t pc)
{
    return psp_can_translate(pc) ? blocks->entries[(pc - PSP_RAM_BASE) / 4] : NULL;
}

/* Counts a visit to an address that has no block, and gives a new one if it has had enough. */
const uint8_t *psp_blocks_visit(psp_blocks *blocks, uint32_t pc);
/* The load or store at this address has left plain RAM, and is to be translated again. */
void psp_blocks_note_stray(psp_blocks *blocks, uint32_t pc);
/* To be called when the memory says that code has been written to. */
void psp_blocks_drop_changed(psp_blocks *blocks);

#endif
