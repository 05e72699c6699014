/* Turning a block of the guest's code into the host's. A block runs from its first address, through calls and past
 * branches that are not taken, to a jump.
 *
 * Translated code handles only what is common. For anything else it bails out before the instruction has changed
 * anything, and the interpreter runs it: so faults and the odd cases are written once. Code that seldom runs is "cold",
 * and is kept apart from the "hot" code that the host should have in its cache. */
#ifndef RTR_ENGINE_PSP_CPU_RECOMPILER_TRANSLATOR_H
#define RTR_ENGINE_PSP_CPU_RECOMPILER_TRANSLATOR_H

#include "engine/psp/cpu/instruction.h"
#include "engine/psp/cpu/recompiler/gateway.h"

enum {
    PSP_BLOCK_WORDS = 128, /* and a last delay slot */
    PSP_BLOCK_EXITS = PSP_BLOCK_WORDS / 2 + 2,
    PSP_BLOCK_ROOM = PSP_BLOCK_WORDS * 4096, /* for hot code and for cold; a matrix product is the longest */
    /* A block begins before the last word of RAM, so that a delay slot is always there. */
    PSP_BLOCKS_END = PSP_RAM_BASE + PSP_RAM_SIZE - 4,
};

/* A jump to a fixed address. It leads to a stub that leaves, until it is aimed at that address's block. */
typedef struct psp_exit_jump {
    uint32_t target;
    uint32_t end; /* of the jump */
    uint32_t stub;
} psp_exit_jump;

/* Offsets from a register's value. */
typedef struct psp_span {
    int32_t low;
    int32_t high; /* past the last */
} psp_span;

typedef struct psp_register_facts {
    bool is_constant;
    uint32_t value;
    bool strays; /* it has been seen to point outside plain RAM */
    uint32_t alignment;
    psp_span in_ram;
    psp_span writable; /* marked as dirty, and free of code */
} psp_register_facts;

/* What is known at this point of the block. */
typedef struct psp_facts {
    bool is_unreachable;
    bool has_plain_prefixes;
    psp_register_facts r[32];
} psp_facts;

typedef struct psp_translator {
    x64_code *hot;
    x64_code *cold;
    const psp_gateway *gateway;
    const psp_memory *memory;
    const bool *strays; /* for each word of RAM, whether that load or store has strayed */
    uint32_t pc;        /* of the instruction in hand, and afterwards past the block */

    uint32_t limit;
    uint32_t resume_pc;  /* where a bail-out goes on: the instruction, or the branch whose delay slot it is */
    uint32_t paid_until; /* the budget has been charged for the instructions before this address */
    psp_facts facts;
    psp_exit_jump exits[PSP_BLOCK_EXITS];
    size_t exit_count;
} psp_translator;

/* The fields up to `pc` must be set, and the rest be zero. */
void psp_translate_block(psp_translator *translator);
/* Lets translated code reach a mapped range in all its mirrors, or has it bail out there. */
void psp_set_windows(psp_memory *memory, uint32_t base, uint32_t size, bool are_open);

/* The rest is for the translator's own files. */

static inline uint32_t psp_word_at(const psp_translator *translator, uint32_t pc)
{
    uint32_t word;
    memcpy(&word, translator->memory->bytes + (pc - PSP_RAM_BASE), sizeof word);
    return word;
}

/* Gives the place of new cold code that bails out, for one of the gateway's reasons. */
uint32_t psp_bail_out(psp_translator *translator, uint32_t reason);
/* Leaves the instruction to the interpreter, if the condition holds. */
void psp_interpret_if(psp_translator *translator, x64_condition condition);
/* Has C run a coprocessor's instruction. */
void psp_emit_execute(const psp_translator *translator, x64_code *code, uint32_t word);
/* These jump to the next cold code, and then emit it: it does the same, and goes on where the hot code is by then. */
void psp_execute_if(const psp_translator *translator, x64_condition condition);
void psp_emit_cold_execute(const psp_translator *translator, uint32_t word);
/* The host's register in which to work out a general register's value: its own, or else RAX. */
unsigned psp_work_register(uint32_t number);
void psp_set_general(const psp_translator *translator, uint32_t number, unsigned host);
/* Copy a float between memory or an XMM register and an XMM register. */
void psp_load_float(x64_code *code, unsigned xmm, x64_operand from);
void psp_store_float(x64_code *code, x64_operand to, unsigned xmm);

void psp_facts_forget(psp_facts *facts, uint32_t registers);
/* Any instruction but a branch. */
void psp_translate_instruction(psp_translator *translator, uint32_t word);
/* With its delay slot. */
void psp_translate_branch(psp_translator *translator, uint32_t word);
void psp_emit_exit(psp_translator *translator, x64_condition condition, uint32_t target);

/* Each gives false, having emitted nothing, for an instruction that it leaves to the interpreter. */
bool psp_translate_integer(psp_translator *translator, uint32_t word);
bool psp_translate_access(psp_translator *translator, uint32_t word);
bool psp_translate_fpu(psp_translator *translator, uint32_t word);
bool psp_translate_vfpu(psp_translator *translator, uint32_t word);

/* Emits the checks of a load or store, and gives its place in the host's memory. That may use RCX, and not RAX. */
x64_operand psp_emit_address(psp_translator *translator, uint32_t word);
/* For an access to a part of a word: sets RCX to the byte's offset in the guest's memory. */
void psp_emit_part_address(psp_translator *translator, uint32_t word);
/* For both parts at once. False, having emitted nothing, if they have strayed. */
bool psp_emit_unaligned_word_address(psp_translator *translator, uint32_t right_part, x64_operand *address);

#endif
