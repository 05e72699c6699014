#include "engine/psp/devices/ge_memory.h"

#include "engine/psp/debug.h"
#include "engine/psp/devices/ge_queue.h"
#include "trace/base/os/environment.h"
#include "trace/base/os/threads.h"
#include "trace/base/text.h"

/* More threads than this wait for the one that runs the display list. */
enum { USUAL_THREAD_LIMIT = 4, LARGEST_CPU_ACCESS = 16 };

_Static_assert((int)GE_PAGE_SIZE == (int)RTR_DIRTY_PAGE, "the GE reads the marks that the CPU sets");

static void mark_written(void *user, uint32_t address, uint32_t size)
{
    psp_machine *psp = user;
    bool in_ram = address >= PSP_RAM_BASE;
    psp_memory_touch(psp->memory, in_ram ? address - PSP_RAM_BASE : address - PSP_VRAM_BASE + PSP_VRAM_OFFSET, size);
    if (!psp->machine.observer)
        return;
    /* A debugger may stop here and look at VRAM. */
    ge_finish(psp_ge_of(psp)->engine, 0, GE_VRAM_SIZE);
    psp_observe_ge_write(psp, address, size);
}

static void await_drawing(void *user, uint32_t vram_offset, uint32_t size)
{
    psp_machine *psp = user;
    ge_engine *engine = psp_ge_of(psp)->engine;
    /* An instruction that reaches VRAM seldom comes alone, and the rest are quicker with nothing left to wait for. */
    if (size <= LARGEST_CPU_ACCESS)
        ge_finish(engine, 0, GE_VRAM_SIZE);
    else
        ge_finish(engine, vram_offset, size);
    psp->memory->drawing = ge_is_drawing(engine);
}

/* It changes no result, so it is not an option of the machine, which a trace would keep. */
static bool count_threads(unsigned *count, rtr_error *error)
{
    static const char variable[] = "RETRACE_DRAW_THREADS";
    const char *text = rtr_environment(variable);
    uint64_t chosen = RTR_MIN(rtr_processor_count(), (unsigned)USUAL_THREAD_LIMIT);
    if (text && (!rtr_text_to_u64(text, &chosen) || chosen < 1 || chosen > GE_MAX_THREADS))
        return rtr_fail(error, RTR_ERROR_INVALID, "%s is '%s', and must be a number from 1 to %d", variable, text,
                        GE_MAX_THREADS);
    *count = (unsigned)chosen;
    return true;
}

bool psp_ge_create_engine(psp_machine *psp, ge_engine **engine, rtr_error *error)
{
    psp_memory *memory = psp->memory;
    ge_options options = {0};
    if (!count_threads(&options.threads, error))
        return false;
    memory->await_drawing = await_drawing;
    memory->await_user = psp;
    ge_memory shared = {.ram = memory->bytes,
                        .ram_size = PSP_RAM_SIZE,
                        .vram = memory->bytes + PSP_VRAM_OFFSET,
                        .ram_marks = memory->dirty,
                        .vram_marks = memory->dirty + PSP_VRAM_OFFSET / GE_PAGE_SIZE,
                        .wrote = mark_written,
                        .user = psp};
    *engine = ge_create(shared, options);
    return *engine || rtr_fail_memory(error);
}

void psp_ge_note_writes(psp_machine *psp)
{
    ge_note_writes(psp_ge_of(psp)->engine);
}
