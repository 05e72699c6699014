/* Capstone is loaded by the first instruction that is listed, and stays. */
#include "replay/debug/assembly/assembly.h"
#include "trace/base/os/library.h"

#include <capstone/capstone.h>
#include <stdio.h>

#define LIBRARY_OF_VERSION(major) RTR_LIBRARY_FILE("capstone", major)

enum { MIPS, ARM, THUMB, MODE_COUNT };

static _Thread_local struct {
    bool has_tried;
    rtr_library *library;
    __typeof__(cs_open) *open;
    __typeof__(cs_disasm) *disassemble;
    __typeof__(cs_free) *free;
    csh handles[MODE_COUNT]; /* 0 for one that could not be opened */
} capstone;

static void load(void)
{
    capstone.has_tried = true;
    if (!rtr_library_open(LIBRARY_OF_VERSION(CS_API_MAJOR), &capstone.library, &(rtr_error){0}) ||
        !rtr_library_find(capstone.library, "cs_open", &capstone.open) ||
        !rtr_library_find(capstone.library, "cs_disasm", &capstone.disassemble) ||
        !rtr_library_find(capstone.library, "cs_free", &capstone.free))
        return;
    capstone.open(CS_ARCH_MIPS, CS_MODE_MIPS32, &capstone.handles[MIPS]);
    capstone.open(CS_ARCH_ARM, CS_MODE_ARM, &capstone.handles[ARM]);
    capstone.open(CS_ARCH_ARM, CS_MODE_THUMB, &capstone.handles[THUMB]);
}

bool rtr_capstone_text(rtr_cpu_kind cpu, const rtr_cpu_step *step, const uint8_t code[4], char text[RTR_ASSEMBLY_TEXT])
{
    if (!capstone.has_tried)
        load();
    csh handle = capstone.handles[step->is_thumb ? THUMB : ARM];
    if (cpu == RTR_CPU_MIPS)
        handle = capstone.handles[MIPS];
    cs_insn *decoded;
    if (!handle || !capstone.disassemble(handle, code, 4, step->pc, 1, &decoded))
        return false;
    snprintf(text, RTR_ASSEMBLY_TEXT, "%s%s%s", decoded->mnemonic, *decoded->op_str ? " " : "", decoded->op_str);
    capstone.free(decoded, 1);
    return true;
}
