/* The PS1's RAM as its CPU sees it, and as much of an assembler as our few routines for it need. The encodings are from
 * the R3000's manual. A branch is followed by its delay slot, and a loaded value arrives one instruction late. */
#ifndef RTR_ENGINE_LIBRETRO_PSX_MIPS_H
#define RTR_ENGINE_LIBRETRO_PSX_MIPS_H

#include "trace/base/reader.h"

#define PSX_CACHED 0x80000000U
#define PSX_UNCACHED 0xa0000000U
#define PSX_ROM 0xbfc00000U
#define PSX_RETURN_FROM_EXCEPTION 0x42000010U

enum { PSX_WORD = 4, PSX_RAM_SIZE = 2 << 20, PSX_ROM_SIZE = 512 << 10, PSX_SCRATCHPAD_SIZE = 1024 };

enum { R_ZERO, R_AT, R_V0, R_V1, R_A0, R_A1, R_A2, R_A3, R_T0, R_T1, R_T2, R_T3, R_T4, R_T5, R_T6, R_T7 };
enum { R_GP = 28, R_SP, R_FP, R_RA, R_COUNT };
enum { COP0_STATUS = 12, COP0_CAUSE, COP0_EPC, COP0_REVISION };

enum {
    OP_SPECIAL = 0x00,
    OP_J = 0x02,
    OP_JAL = 0x03,
    OP_BEQ = 0x04,
    OP_BNE = 0x05,
    OP_BLEZ = 0x06,
    OP_ADDIU = 0x09,
    OP_SLTIU = 0x0b,
    OP_ANDI = 0x0c,
    OP_ORI = 0x0d,
    OP_LUI = 0x0f,
    OP_COP0 = 0x10,
    OP_LW = 0x23,
    OP_LBU = 0x24,
    OP_SB = 0x28,
    OP_SW = 0x2b,
};
enum { FN_JR = 0x08, FN_JALR = 0x09, FN_ADDU = 0x21, FN_SUBU = 0x23, FN_AND = 0x24 };
enum { COP0_READ = 0, COP0_WRITE = 4 };

static inline void psx_store_word(uint8_t *bytes, uint32_t value)
{
    for (unsigned i = 0; i < PSX_WORD; i++)
        bytes[i] = (uint8_t)(value >> 8 * i);
}

/* Any address is taken as one of RAM's mirrors. */
static inline uint32_t psx_word_offset(uint32_t address)
{
    return address % PSX_RAM_SIZE / PSX_WORD * PSX_WORD;
}

static inline uint32_t psx_peek(const uint8_t *ram, uint32_t address)
{
    return (uint32_t)rtr_load_le(ram + psx_word_offset(address), PSX_WORD);
}

static inline void psx_poke(uint8_t *ram, uint32_t address, uint32_t value)
{
    psx_store_word(ram + psx_word_offset(address), value);
}

typedef struct psx_code {
    uint8_t *memory;
    uint32_t next; /* the offset of the next instruction; in RAM also its address */
} psx_code;

static inline void mips_word(psx_code *code, uint32_t word)
{
    psx_store_word(code->memory + code->next, word);
    code->next += PSX_WORD;
}

static inline void mips_nop(psx_code *code)
{
    mips_word(code, 0);
}

/* Also loads and stores, for which `source` holds the address. */
static inline void mips_immediate(psx_code *code, uint32_t op, uint32_t target, uint32_t source, uint32_t value)
{
    mips_word(code, op << 26 | source << 21 | target << 16 | (value & UINT16_MAX));
}

static inline void mips_registers(psx_code *code, uint32_t function, uint32_t result, uint32_t left, uint32_t right)
{
    mips_word(code, left << 21 | right << 16 | result << 11 | function);
}

static inline void mips_move(psx_code *code, uint32_t to, uint32_t from)
{
    mips_registers(code, FN_ADDU, to, from, R_ZERO);
}

static inline void mips_set_small(psx_code *code, uint32_t target, uint32_t value)
{
    mips_immediate(code, OP_ORI, target, R_ZERO, value);
}

static inline void mips_set(psx_code *code, uint32_t target, uint32_t value)
{
    mips_immediate(code, OP_LUI, target, R_ZERO, value >> 16);
    mips_immediate(code, OP_ORI, target, target, value);
}

static inline void mips_branch(psx_code *code, uint32_t op, uint32_t left, uint32_t right, uint32_t to)
{
    mips_immediate(code, op, right, left, (to - code->next) / PSX_WORD - 1);
}

static inline void mips_jump(psx_code *code, uint32_t op, uint32_t to)
{
    mips_word(code, op << 26 | to / PSX_WORD);
}

static inline void mips_jump_to_register(psx_code *code, uint32_t source)
{
    mips_registers(code, FN_JR, R_ZERO, source, R_ZERO);
}

static inline void mips_cop0(psx_code *code, uint32_t direction, uint32_t general, uint32_t special)
{
    mips_immediate(code, OP_COP0, general, direction, special << 11);
}

#endif
