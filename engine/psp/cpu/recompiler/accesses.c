/* Loads and stores. */
#include "engine/psp/cpu/effects.h"
#include "engine/psp/cpu/recompiler/translator.h"
#include "engine/psp/cpu/vfpu.h"

static void load(psp_translator *translator, uint32_t opcode, uint32_t word)
{
    x64_operand address = psp_emit_address(translator, word);
    unsigned work = psp_work_register(RT(word));
    x64_emit(translator->hot, opcode, work, address);
    psp_set_general(translator, RT(word), work);
}

static void store(psp_translator *translator, uint32_t opcode, uint32_t word)
{
    x64_operand address = psp_emit_address(translator, word);
    unsigned value = psp_work_register(RT(word));
    x64_move(translator->hot, x64_register(value), psp_general(RT(word)));
    x64_emit(translator->hot, opcode, value, address);
    if (OPCODE(word) == OP_SC && RT(word))
        x64_set(translator->hot, psp_general(RT(word)), 1);
}

static void move_float(psp_translator *translator, uint32_t word)
{
    x64_code *hot = translator->hot;
    x64_operand address = psp_emit_address(translator, word);
    x64_operand home = psp_float(RT(word));
    bool stores = OPCODE(word) == OP_SWC1;
    if (x64_is_register(home))
        x64_emit(hot, stores ? X64_MOVSS_STORE : X64_MOVSS, home.base, address);
    else if (stores)
        x64_move(hot, address, home);
    else
        x64_move(hot, home, address);
}

static bool is_left_part(uint32_t word)
{
    return OPCODE(word) == OP_LWL || OPCODE(word) == OP_SWL;
}

/* Shifts `taken` into place by CL bits, and fills the gap with what `kept` has there. */
static void merge(x64_code *hot, unsigned taken, unsigned kept, bool upwards)
{
    x64_unary(hot, upwards ? X64_ROR : X64_ROL, x64_register(kept));
    x64_between(hot, upwards ? X64_SHLD_BY_CL : X64_SHRD_BY_CL, kept, taken);
}

/* Compilers move an unaligned word by its left and right parts in a row, which the host does in one. */
static bool move_both_parts(psp_translator *translator, uint32_t word)
{
    enum { LEFT_TO_RIGHT = OP_LWR - OP_LWL };
    bool is_in_delay_slot = translator->pc != translator->resume_pc;
    if (is_in_delay_slot || translator->pc + 4 >= translator->limit)
        return false;
    uint32_t next = psp_word_at(translator, translator->pc + 4);
    uint32_t left = is_left_part(word) ? word : next;
    uint32_t right = is_left_part(word) ? next : word;
    bool are_one_word = is_left_part(left) && OPCODE(right) == OPCODE(left) + LEFT_TO_RIGHT && RS(left) == RS(right) &&
                        RT(left) == RT(right) && IMMEDIATE(left) == IMMEDIATE(right) + 3;
    x64_operand address;
    if (!are_one_word || RT(word) == RS(word) || !psp_emit_unaligned_word_address(translator, right, &address))
        return false;
    if (psp_access_of(word).stores)
        x64_move(translator->hot, address, psp_general(RT(word)));
    else if (RT(word))
        x64_move(translator->hot, psp_general(RT(word)), address);
    translator->pc += 4;
    return true;
}

/* RDX is borrowed for the word in memory. */
static void move_part(psp_translator *translator, uint32_t word)
{
    if (move_both_parts(translator, word))
        return;
    x64_code *hot = translator->hot;
    x64_operand whole_word = x64_indexed(HOST_MEMORY, RDX, 0, 0);
    bool is_left = is_left_part(word);
    bool stores = psp_access_of(word).stores;
    psp_emit_part_address(translator, word);
    x64_move(hot, x64_register(RAX), psp_general(RT(word)));
    x64_on_register(hot, X64_PUSH, RDX);
    x64_between(hot, X64_LOAD, RDX, RCX);
    x64_with_constant(hot, X64_AND, x64_register(RDX), ~3U);
    if (is_left)
        x64_unary(hot, X64_NOT, x64_register(RCX));
    x64_shift(hot, X64_SHL, RCX, 3);
    if (stores) {
        x64_on_register(hot, X64_PUSH, RDX);
        x64_emit(hot, X64_LOAD, RDX, whole_word);
        merge(hot, RAX, RDX, !is_left);
        x64_on_register(hot, X64_POP, RDX);
        x64_emit(hot, X64_STORE, RAX, whole_word);
        x64_on_register(hot, X64_POP, RDX);
    } else {
        x64_emit(hot, X64_LOAD, RDX, whole_word);
        merge(hot, RDX, RAX, is_left);
        x64_between(hot, X64_LOAD, RAX, RDX);
        x64_on_register(hot, X64_POP, RDX);
        psp_set_general(translator, RT(word), RAX);
    }
}

static void move_vector(psp_translator *translator, uint32_t word)
{
    x64_code *hot = translator->hot;
    psp_access access = psp_access_of(word);
    uint32_t size = access.size / 4;
    uint32_t name = RT(word) | BITS(word, 0, size == 1 ? 2 : 1) << 5;
    x64_operand address = psp_emit_address(translator, word);
    bool is_column = size > 1 && !(name & VFPU_TRANSPOSED);
    for (uint32_t lane = 0; lane < (is_column ? 1 : size); lane++) {
        x64_operand home = PSP_IN_CONTEXT(v, psp_vfpu_index(name, size, 0, lane));
        x64_emit(hot, is_column ? X64_MOVUPS : X64_MOVSS, XMM0, access.stores ? home : address);
        x64_emit(hot, is_column ? X64_MOVUPS_STORE : X64_MOVSS_STORE, XMM0, access.stores ? address : home);
        address.displacement += 4;
    }
}

bool psp_translate_access(psp_translator *translator, uint32_t word)
{
    switch (OPCODE(word)) {
    /* clang-format off */
    case OP_LB: load(translator, X64_MOVSX8, word); break;
    case OP_LBU: load(translator, X64_MOVZX8, word); break;
    case OP_LH: load(translator, X64_MOVSX16, word); break;
    case OP_LHU: load(translator, X64_MOVZX16, word); break;
    case OP_LW: case OP_LL: load(translator, X64_LOAD, word); break;
    case OP_SB: store(translator, X64_STORE8, word); break;
    case OP_SH: store(translator, X64_STORE16, word); break;
    case OP_SW: case OP_SC: store(translator, X64_STORE, word); break;
    case OP_LWC1: case OP_SWC1: move_float(translator, word); break;
    case OP_LWL: case OP_LWR: case OP_SWL: case OP_SWR: move_part(translator, word); break;
    case OP_LV_S: case OP_LV_Q: case OP_SV_S: case OP_SV_Q: move_vector(translator, word); break;
    default: return false;
        /* clang-format on */
    }
    return true;
}
