#include "engine/psp/cpu/effects.h"

psp_access psp_access_of(uint32_t word)
{
    enum { STORES = 8 }; /* the bit of an opcode that tells a store from its load */
    int32_t offset = (int16_t)word;
    bool stores = OPCODE(word) & STORES;
    switch (OPCODE(word)) {
    /* clang-format off */
    case OP_LB: case OP_LBU: case OP_SB: return (psp_access){1, offset, stores, false};
    case OP_LH: case OP_LHU: case OP_SH: return (psp_access){2, offset, stores, false};
    case OP_LW: case OP_LL: case OP_LWC1: case OP_SW: case OP_SC: case OP_SWC1:
        return (psp_access){4, offset, stores, false};
    case OP_LWL: case OP_LWR: case OP_SWL: case OP_SWR: return (psp_access){4, offset, stores, true};
    case OP_LV_S: case OP_SV_S: return (psp_access){4, offset & ~3, stores, false};
    case OP_LV_Q: case OP_SV_Q: return (psp_access){16, offset & ~3, stores, false};
    case OP_LV_PART: case OP_SV_PART: return (psp_access){16, offset & ~3, stores, true};
    default: return (psp_access){0};
        /* clang-format on */
    }
}

bool psp_is_jump(uint32_t word)
{
    if (OPCODE(word) == OP_SPECIAL)
        return FUNCTION(word) == FN_JR || FUNCTION(word) == FN_JALR;
    return OPCODE(word) == OP_J || OPCODE(word) == OP_JAL || (OPCODE(word) == OP_BEQ && RS(word) == RT(word));
}

bool psp_is_branch(uint32_t word)
{
    uint32_t opcode = OPCODE(word);
    if (opcode == OP_SPECIAL)
        return psp_is_jump(word);
    if (opcode == OP_COP1 || opcode == OP_COP2)
        return RS(word) == COP_BRANCH;
    return opcode <= OP_BGTZ || (opcode >= OP_BEQL && opcode <= OP_BGTZL);
}

uint32_t psp_registers_written(uint32_t word)
{
    uint32_t opcode = OPCODE(word);
    uint32_t written = 0;
    if (opcode == OP_SPECIAL || (opcode == OP_SPECIAL3 && FUNCTION(word) == FN_SHUFFLE))
        written = RD(word);
    else if (opcode == OP_COP1 || opcode == OP_COP2)
        written = RS(word) < COP_MT ? RT(word) : 0;
    else if ((opcode >= OP_ADDI && opcode <= OP_LUI) || (opcode >= OP_SPECIAL2 && opcode <= OP_LWR) ||
             opcode == OP_LL || opcode == OP_SC)
        written = RT(word);
    return 1U << written & ~1U;
}
