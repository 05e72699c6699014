/* Capstone knows later CPUs than ours, which give some encodings another meaning. Those never reach it. The PSP's are
 * as in engine/psp/cpu/instruction.h. */
#include "replay/debug/assembly/assembly.h"

#include "engine/psp/cpu/instruction.h"
#include "trace/base/reader.h"

#include <inttypes.h>
#include <stdio.h>

static const char *mips_register(unsigned number)
{
    static const char *const names[] = {"zero", "at", "v0", "v1", "a0", "a1", "a2", "a3", "t0", "t1", "t2",
                                        "t3",   "t4", "t5", "t6", "t7", "s0", "s1", "s2", "s3", "s4", "s5",
                                        "s6",   "s7", "t8", "t9", "k0", "k1", "gp", "sp", "fp", "ra"};
    return names[number];
}

/* The integer instructions that the Allegrex has where MIPS32 has others, or none. */
static bool name_allegrex(uint32_t word, char *text)
{
    static const struct {
        uint32_t mask;
        uint32_t bits;
        const char *name;
        const char *fields;
    } forms[] = {
        {0xfc00003f, 0x00000016, "clz", "ds"},  {0xfc00003f, 0x00000017, "clo", "ds"},
        {0xfc00003f, 0x0000001c, "madd", "st"}, {0xfc00003f, 0x0000001d, "maddu", "st"},
        {0xfc00003f, 0x0000002c, "max", "dst"}, {0xfc00003f, 0x0000002d, "min", "dst"},
        {0xfc00003f, 0x0000002e, "msub", "st"}, {0xfc00003f, 0x0000002f, "msubu", "st"},
        {0xfc0007ff, 0x7c0000e0, "wsbw", "dt"}, {0xfc0007ff, 0x7c000520, "bitrev", "dt"},
        {0xfc00003f, 0x70000024, "mfic", "t"},  {0xfc00003f, 0x70000026, "mtic", "t"},
    };
    for (size_t i = 0; i < RTR_COUNT(forms); i++) {
        if ((word & forms[i].mask) != forms[i].bits)
            continue;
        int length = snprintf(text, RTR_ASSEMBLY_TEXT, "%s", forms[i].name);
        for (const char *field = forms[i].fields; *field; field++) {
            unsigned source = *field == 's' ? RS(word) : RT(word);
            length += snprintf(text + length, RTR_ASSEMBLY_TEXT - (size_t)length, "%s $%s",
                               field == forms[i].fields ? "" : ",", mips_register(*field == 'd' ? RD(word) : source));
        }
        return true;
    }
    return false;
}

static bool is_vfpu(uint32_t word)
{
    enum { COP2 = 0x12, VFPU0 = 0x18, VFPU3 = 0x1b, FIRST_COPROCESSOR_ACCESS = 0x32 };
    unsigned opcode = OPCODE(word);
    return opcode == COP2 || (opcode >= VFPU0 && opcode <= VFPU3) ||
           (opcode >= FIRST_COPROCESSOR_ACCESS && opcode != OP_SC && opcode != OP_SWC1);
}

void rtr_assembly_text(rtr_cpu_kind cpu, const rtr_cpu_step *step, const uint8_t code[4], char text[RTR_ASSEMBLY_TEXT])
{
    enum { BL_SECOND_HALF = 0xf800 };
    uint32_t word = (uint32_t)rtr_load_le(code, step->is_thumb ? 2 : 4);
    if (cpu == RTR_CPU_MIPS && name_allegrex(word, text))
        return;
    if (cpu == RTR_CPU_MIPS && is_vfpu(word))
        snprintf(text, RTR_ASSEMBLY_TEXT, ".word 0x%08" PRIx32 " (VFPU)", word);
    else if (step->is_thumb && word >= BL_SECOND_HALF)
        snprintf(text, RTR_ASSEMBLY_TEXT, "bl (second half)");
    else if (!rtr_capstone_text(cpu, step, code, text))
        snprintf(text, RTR_ASSEMBLY_TEXT, step->is_thumb ? ".hword 0x%04" PRIx32 : ".word 0x%08" PRIx32, word);
}
