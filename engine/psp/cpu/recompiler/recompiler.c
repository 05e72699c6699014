#include "engine/psp/cpu/interpreter.h"
#include "engine/psp/cpu/recompiler/blocks.h"

#include <stdlib.h>

#ifdef __x86_64__
enum { HOST_IS_X64 = true };
#else
enum { HOST_IS_X64 = false };
#endif

struct psp_recompiler {
    psp_cpu *cpu;
    psp_memory *memory;
    uint64_t instructions;
    bool reaches_vram;
    /* The last run ended wherever its count ran out, which is no reason to begin a block there. */
    bool was_cut_short;
    psp_blocks blocks;
};

psp_recompiler *psp_recompiler_create(psp_cpu *cpu, psp_memory *memory, psp_recompiler_desc desc)
{
    psp_recompiler *recompiler = HOST_IS_X64 ? calloc(1, sizeof *recompiler) : NULL;
    if (!recompiler || !psp_blocks_open(&recompiler->blocks, cpu, memory, desc)) {
        free(recompiler);
        return NULL;
    }
    recompiler->cpu = cpu;
    recompiler->memory = memory;
    psp_set_windows(memory, PSP_RAM_BASE, PSP_RAM_SIZE, true);
    psp_set_windows(memory, PSP_SCRATCHPAD_BASE, PSP_SCRATCHPAD_SIZE, true);
    return recompiler;
}

void psp_recompiler_destroy(psp_recompiler *recompiler)
{
    if (recompiler)
        psp_blocks_close(&recompiler->blocks);
    free(recompiler);
}

/* While the GE is drawing, VRAM is left to the interpreter, which waits for it. */
static void let_reach_vram(psp_recompiler *recompiler, bool may)
{
    if (recompiler->reaches_vram != may)
        psp_set_windows(recompiler->memory, PSP_VRAM_BASE, PSP_VRAM_SIZE * PSP_VRAM_MIRRORS, may);
    recompiler->reaches_vram = may;
}

static const uint8_t *find_code(psp_recompiler *recompiler, bool counts_as_visit)
{
    psp_memory *memory = recompiler->memory;
    const psp_context *context = &recompiler->cpu->context;
    if (context->next_pc != context->pc + 4)
        return NULL;
    if (memory->code_changed)
        psp_blocks_drop_changed(&recompiler->blocks);
    const uint8_t *code = psp_blocks_find(&recompiler->blocks, context->pc);
    if (code || !counts_as_visit)
        return code;
    return psp_blocks_visit(&recompiler->blocks, context->pc);
}

static psp_cpu_stop run_code(psp_recompiler *recompiler, const uint8_t *code, uint64_t end)
{
    psp_cpu *cpu = recompiler->cpu;
    uint64_t before = cpu->instructions;
    uint32_t reason = psp_gateway_enter(&recompiler->blocks.gateway, code, (uint32_t)(end - before));
    recompiler->instructions += cpu->instructions - before;
    if (reason == PSP_LEFT_FOR_NEW_CODE)
        return PSP_CPU_RUNNING;
    if (reason == PSP_LEFT_AT_SYSCALL) {
        cpu->instructions++;
        cpu->stop_detail = psp_memory_word(recompiler->memory, cpu->context.pc);
        return PSP_CPU_SYSCALL;
    }
    if (reason == PSP_LEFT_OUT_OF_BUDGET)
        return psp_interpret_to_jump(cpu, recompiler->memory, (uint32_t)(end - cpu->instructions));
    if (reason != PSP_LEFT_TO_INTERPRET)
        psp_blocks_note_stray(&recompiler->blocks, reason);
    let_reach_vram(recompiler, !recompiler->memory->drawing);
    return psp_interpret(cpu, recompiler->memory, 1);
}

psp_cpu_stop psp_recompiler_run(psp_recompiler *recompiler, uint32_t count)
{
    psp_cpu *cpu = recompiler->cpu;
    uint64_t end = cpu->instructions + count;
    psp_cpu_stop stop = PSP_CPU_RUNNING;
    cpu->context.r[0] = 0;
    if (recompiler->memory->drawing)
        let_reach_vram(recompiler, false);
    for (bool is_visit = !recompiler->was_cut_short; stop == PSP_CPU_RUNNING && cpu->instructions < end;) {
        const uint8_t *code = find_code(recompiler, is_visit);
        if (code)
            stop = run_code(recompiler, code, end);
        else
            stop = psp_interpret_to_jump(cpu, recompiler->memory, (uint32_t)(end - cpu->instructions));
        is_visit = true;
    }
    recompiler->was_cut_short = stop == PSP_CPU_RUNNING;
    return stop;
}

uint64_t psp_recompiler_instructions(const psp_recompiler *recompiler)
{
    return recompiler->instructions;
}
