#include "engine/psp/cpu/recompiler/blocks.h"

#include <assert.h>
#include <stdlib.h>

/* Code that was rewritten may be rewritten again, so it warms up this many times as long. */
enum { REWRITTEN_WARM_UPS = 16 };

typedef struct psp_block {
    uint32_t pc;
    uint32_t size; /* of the guest's code; 0 once it has been dropped */
    uint32_t source;
    uint32_t next;
} psp_block;

typedef struct psp_link {
    psp_exit_jump jump;
    uint32_t owner;
    uint32_t next;
} psp_link;

static uint32_t word_of(uint32_t pc)
{
    return (pc - PSP_RAM_BASE) / 4;
}

static uint32_t page_of(uint32_t pc)
{
    return (pc - PSP_RAM_BASE) / RTR_DIRTY_PAGE;
}

static void drop_all(psp_blocks *blocks)
{
    for (size_t i = 0; i < blocks->blocks.count; i++)
        blocks->entries[word_of(blocks->blocks.items[i].pc)] = NULL;
    memset(blocks->page_blocks, 0, sizeof blocks->page_blocks);
    memset(blocks->page_links, 0, sizeof blocks->page_links);
    blocks->blocks.count = 0;
    blocks->links.count = 0;
    blocks->sources.count = 0;
    blocks->hot.at = blocks->first_place;
    blocks->cold.at = (uint32_t)(blocks->code.size / 2);
}

bool psp_blocks_open(psp_blocks *blocks, psp_cpu *cpu, psp_memory *memory, psp_recompiler_desc desc)
{
    assert(desc.code_size > 2 * PSP_BLOCK_ROOM && desc.warm_up < INT16_MAX / REWRITTEN_WARM_UPS);
    if (!rtr_code_memory_open(desc.code_size, &blocks->code))
        return false;
    blocks->memory = memory;
    blocks->warm_up = desc.warm_up;
    blocks->hot.bytes = blocks->code.writable;
    blocks->cold.bytes = blocks->code.writable;
    blocks->gateway = (psp_gateway){.cpu = cpu, .entries = blocks->entries, .executable = blocks->code.executable};
    psp_gateway_emit(&blocks->gateway, &blocks->hot, memory);
    blocks->first_place = blocks->hot.at;
    drop_all(blocks);
    return true;
}

void psp_blocks_close(psp_blocks *blocks)
{
    rtr_code_memory_close(&blocks->code);
    free(blocks->blocks.items);
    free(blocks->links.items);
    free(blocks->sources.items);
}

static void aim(const psp_blocks *blocks, psp_exit_jump jump)
{
    const uint8_t *entry = blocks->entries[word_of(jump.target)];
    x64_aim(&blocks->hot, jump.end, entry ? (uint32_t)(entry - blocks->code.executable) : jump.stub);
}

/* Also aims the jumps that lead there, and takes those of dropped blocks out of the chain. */
static void set_entry(psp_blocks *blocks, uint32_t pc, const uint8_t *entry)
{
    blocks->entries[word_of(pc)] = entry;
    for (uint32_t *chain = &blocks->page_links[page_of(pc)]; *chain;) {
        psp_link *link = &blocks->links.items[*chain - 1];
        if (!blocks->blocks.items[link->owner].size) {
            *chain = link->next;
            continue;
        }
        if (link->jump.target == pc)
            aim(blocks, link->jump);
        chain = &link->next;
    }
}

static void add_link(psp_blocks *blocks, psp_exit_jump jump, uint32_t owner)
{
    if (!psp_can_translate(jump.target))
        return;
    uint32_t *chain = &blocks->page_links[page_of(jump.target)];
    blocks->links.items[blocks->links.count++] = (psp_link){jump, owner, *chain};
    *chain = (uint32_t)blocks->links.count;
    aim(blocks, jump);
}

static const uint8_t *guest_code(const psp_blocks *blocks, const psp_block *block)
{
    return blocks->memory->bytes + (block->pc - PSP_RAM_BASE);
}

static void watch(const psp_blocks *blocks, const psp_block *block)
{
    psp_memory_watch_code(blocks->memory, block->pc - PSP_RAM_BASE, block->size);
}

static void add_block(psp_blocks *blocks, uint32_t pc, uint32_t size)
{
    uint32_t *chain = &blocks->page_blocks[page_of(pc)];
    psp_block block = {pc, size, (uint32_t)blocks->sources.count, *chain};
    blocks->blocks.items[blocks->blocks.count++] = block;
    *chain = (uint32_t)blocks->blocks.count;
    memcpy(blocks->sources.items + block.source, guest_code(blocks, &block), size);
    blocks->sources.count += size / 4;
    watch(blocks, &block);
}

static bool make_room(psp_blocks *blocks)
{
    size_t size = blocks->code.size;
    if (blocks->hot.at + PSP_BLOCK_ROOM > size / 2 || blocks->cold.at + PSP_BLOCK_ROOM > size)
        drop_all(blocks);
    return RTR_ARRAY_RESERVE(blocks->blocks, blocks->blocks.count + 1) &&
           RTR_ARRAY_RESERVE(blocks->links, blocks->links.count + PSP_BLOCK_EXITS) &&
           RTR_ARRAY_RESERVE(blocks->sources, blocks->sources.count + PSP_BLOCK_WORDS + 1);
}

static const uint8_t *translate(psp_blocks *blocks, uint32_t pc)
{
    x64_align(&blocks->hot);
    const uint8_t *entry = blocks->code.executable + blocks->hot.at;
    psp_translator translator = {&blocks->hot,   &blocks->cold,  &blocks->gateway,
                                 blocks->memory, blocks->strays, .pc = pc};
    psp_translate_block(&translator);
    uint32_t index = (uint32_t)blocks->blocks.count;
    add_block(blocks, pc, translator.pc - pc);
    set_entry(blocks, pc, entry);
    for (size_t i = 0; i < translator.exit_count; i++)
        add_link(blocks, translator.exits[i], index);
    return entry;
}

const uint8_t *psp_blocks_visit(psp_blocks *blocks, uint32_t pc)
{
    if (!psp_can_translate(pc))
        return NULL;
    int16_t *visits = &blocks->visits[word_of(pc)];
    if (*visits < (int32_t)blocks->warm_up) {
        ++*visits;
        return NULL;
    }
    return make_room(blocks) ? translate(blocks, pc) : NULL;
}

typedef bool block_test(psp_blocks *blocks, const psp_block *block, uint32_t pc);

/* Of the blocks that may reach into the address's page. */
static void drop_if(psp_blocks *blocks, block_test *must_go, uint32_t pc)
{
    for (uint32_t page = RTR_MAX(page_of(pc), 1) - 1; page <= page_of(pc); page++) {
        for (uint32_t *chain = &blocks->page_blocks[page]; *chain;) {
            psp_block *block = &blocks->blocks.items[*chain - 1];
            if (!must_go(blocks, block, pc)) {
                chain = &block->next;
                continue;
            }
            *chain = block->next;
            block->size = 0;
            set_entry(blocks, block->pc, NULL);
        }
    }
}

static bool contains(psp_blocks *blocks, const psp_block *block, uint32_t pc)
{
    (void)blocks;
    return pc - block->pc < block->size;
}

void psp_blocks_note_stray(psp_blocks *blocks, uint32_t pc)
{
    blocks->strays[word_of(pc)] = true;
    drop_if(blocks, contains, pc);
}

/* Loading a savestate writes all code, and changes little of it. */
static bool has_changed(psp_blocks *blocks, const psp_block *block, uint32_t pc)
{
    (void)pc;
    if (memcmp(blocks->sources.items + block->source, guest_code(blocks, block), block->size) == 0) {
        watch(blocks, block);
        return false;
    }
    blocks->visits[word_of(block->pc)] = (int16_t)(-REWRITTEN_WARM_UPS * (int32_t)blocks->warm_up);
    return true;
}

void psp_blocks_drop_changed(psp_blocks *blocks)
{
    psp_memory *memory = blocks->memory;
    uint8_t *end = memory->holds_code + PSP_RAM_PAGES;
    memory->code_changed = false;
    for (uint8_t *page = memory->holds_code; (page = memchr(page, PSP_CODE_CHANGED, (size_t)(end - page))); page++) {
        *page = PSP_CODE;
        drop_if(blocks, has_changed, PSP_RAM_BASE + (uint32_t)(page - memory->holds_code) * RTR_DIRTY_PAGE);
    }
}
