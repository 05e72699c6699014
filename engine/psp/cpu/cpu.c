/* Running the CPU by the quickest means that there is. */
#include "engine/psp/cpu/effects.h"
#include "engine/psp/cpu/interpreter.h"
#include "engine/psp/cpu/recompiler/recompiler.h"
#include "engine/psp/cpu/vfpu.h"

enum { INITIAL_FCR31 = 0xe00, SIGNALLING_NAN = 0x7f800001 };

/* In instructions. */
enum { LONGEST_SPIN = 32 };

void psp_context_reset(psp_context *context, uint32_t pc)
{
    *context = (psp_context){.hi = PSP_JUNK, .lo = PSP_JUNK, .fcr31 = INITIAL_FCR31};
    for (size_t i = 1; i < RTR_COUNT(context->r); i++)
        context->r[i] = PSP_JUNK;
    for (size_t i = 0; i < RTR_COUNT(context->f); i++)
        context->f[i] = SIGNALLING_NAN;
    for (size_t i = 0; i < RTR_COUNT(context->v); i++)
        context->v[i] = SIGNALLING_NAN;
    psp_vfpu_reset(context);
    psp_context_jump(context, pc);
}

/* Nothing but the CPU changes memory during a run. So a loop that stores nothing, and comes round with the same
 * registers, goes on so until the run ends, and its rounds need only be counted. This runs one round to see. */
static psp_cpu_stop skip_spinning(psp_cpu *cpu, psp_memory *memory, uint64_t end)
{
    psp_context before = cpu->context;
    for (uint32_t length = 1; length <= LONGEST_SPIN && cpu->instructions < end; length++) {
        if (psp_access_of(psp_memory_word(memory, cpu->context.pc)).stores)
            break;
        psp_cpu_stop stop = psp_interpret(cpu, memory, 1);
        if (stop != PSP_CPU_RUNNING)
            return stop;
        if (cpu->context.pc != before.pc)
            continue;
        if (memcmp(&before, &cpu->context, sizeof before) == 0)
            cpu->instructions = end - (end - cpu->instructions) % length;
        break;
    }
    return PSP_CPU_RUNNING;
}

psp_cpu_stop psp_cpu_run(psp_cpu *cpu, psp_memory *memory, uint32_t count)
{
    uint32_t start = cpu->context.pc;
    uint64_t end = cpu->instructions + count;
    psp_cpu_stop stop = cpu->may_be_spinning ? skip_spinning(cpu, memory, end) : PSP_CPU_RUNNING;
    uint32_t left = (uint32_t)(end - cpu->instructions);
    if (stop == PSP_CPU_RUNNING)
        stop = cpu->recompiler ? psp_recompiler_run(cpu->recompiler, left) : psp_interpret(cpu, memory, left);
    bool stayed_near = cpu->context.pc - start + 4 * LONGEST_SPIN < 8 * LONGEST_SPIN;
    cpu->may_be_spinning = stop == PSP_CPU_RUNNING && count > LONGEST_SPIN && stayed_near;
    return stop;
}
