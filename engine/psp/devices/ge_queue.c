#include "engine/psp/devices/ge_queue.h"

#include "engine/psp/kernel/guest_calls.h"
#include "engine/psp/kernel/timers.h"

enum {
    CPU_CYCLES_PER_GE_CYCLE = PSP_CYCLES_PER_MICROSECOND / GE_CYCLES_PER_MICROSECOND,
    SLICE_CYCLES = 2000 * GE_CYCLES_PER_MICROSECOND,
    /* Work this short is over before the system call that began it. */
    PROMPT_CYCLES = 4 * PSP_CYCLES_PER_MICROSECOND,
    INTERRUPT_CYCLES = PSP_CYCLES_PER_MICROSECOND,
    LAST_EARLY_SDK = 0x02000010,
    WORD_SIZE = 4,
};

enum signal {
    SIGNAL_SUSPEND = 0x01,
    SIGNAL_CONTINUE = 0x02,
    SIGNAL_PAUSE = 0x03,
    SIGNAL_SYNC = 0x08,
    SIGNAL_JUMP = 0x10,
    SIGNAL_CALL = 0x11,
    SIGNAL_RETURN = 0x12,
    SIGNAL_JUMP_RELATIVE = 0x13,
    SIGNAL_CALL_RELATIVE = 0x14,
    SIGNAL_JUMP_FROM_ORIGIN = 0x15,
    SIGNAL_CALL_FROM_ORIGIN = 0x16,
    SIGNAL_BREAKPOINT = 0xf0,
    SIGNAL_OTHER_BREAKPOINT = 0xff,
};

const psp_wait_type psp_list_wait = {.name = "a display list"};
const psp_wait_type psp_drawing_wait = {.name = "all drawing"};

void psp_ge_save_context(psp_machine *psp, uint32_t address)
{
    uint32_t context[GE_CONTEXT_WORDS];
    ge_get_context(psp_ge_of(psp)->engine, psp_ge_of(psp)->offset, context);
    psp_write(psp, address, context, sizeof context);
}

void psp_ge_restore_context(psp_machine *psp, uint32_t address)
{
    uint32_t context[GE_CONTEXT_WORDS] = {0};
    psp_read(psp, address, context, sizeof context);
    ge_set_context(psp_ge_of(psp)->engine, context, &psp_ge_of(psp)->offset);
}

void psp_ge_start(psp_machine *psp)
{
    psp_list *list = psp_ge_head(psp_ge_of(psp));
    if (!list)
        return;
    if (!list->started && list->context)
        psp_ge_save_context(psp, list->context);
    list->started = true;
    list->status = PSP_LIST_RUNNING;
    psp_ge_advance(psp);
}

void psp_ge_advance(psp_machine *psp)
{
    psp_ge *ge = psp_ge_of(psp);
    psp_list *list = psp_ge_head(ge);
    if (!list || list->status != PSP_LIST_RUNNING || ge->held)
        return;
    /* A list that was broken off has still had its time. */
    if (ge->busy_until > psp->cycles + PSP_FRAME_CYCLES) {
        ge->held = true;
        psp_timer_set(psp, &psp_ge_resume, 0, ge->busy_until);
        return;
    }
    ge_stop stop = ge_run(ge->engine, &list->cursor, SLICE_CYCLES);
    psp->memory->drawing = ge_is_drawing(ge->engine);
    ge->position = list->cursor.next;
    ge->offset = list->cursor.offset;
    ge->primitive_total += stop.primitives;
    ge->busy_until = RTR_MAX(ge->busy_until, psp->cycles) + stop.cycles * CPU_CYCLES_PER_GE_CYCLE;
    uint64_t backlog = ge->busy_until - psp->cycles;
    if (stop.reason == GE_STOP_FAULT) {
        psp_fault(psp, "the display list leaves memory or nests its calls too deeply at 0x%08x", list->cursor.next);
    } else if (stop.reason == GE_STOP_END && backlog <= PROMPT_CYCLES) {
        ge->held = true;
        psp->cycles = ge->busy_until;
        psp_interrupt(psp, &(psp_guest_call){.done = &psp_ge_interrupt});
    } else if (stop.reason != GE_STOP_STALL || backlog > PSP_FRAME_CYCLES) {
        ge->held = true;
        psp_timer_set(psp, stop.reason == GE_STOP_END ? &psp_ge_timer : &psp_ge_resume, 0, ge->busy_until);
    }
}

void psp_ge_release(psp_machine *psp)
{
    psp_timer_cancel(psp, &psp_ge_timer, 0);
    psp_timer_cancel(psp, &psp_ge_resume, 0);
    psp_interrupt_cancel(psp, &psp_ge_interrupt, 0);
    psp_ge_of(psp)->held = false;
}

void psp_ge_free_finished(psp_ge *ge)
{
    for (size_t i = 0; i < PSP_GE_LIST_COUNT; i++)
        if (ge->lists[i].status == PSP_LIST_DONE)
            ge->lists[i].status = PSP_LIST_FREE;
}

void psp_ge_remove(psp_machine *psp, psp_list *list, psp_list_status status)
{
    psp_ge *ge = psp_ge_of(psp);
    uint8_t *place = memchr(ge->order, (int)(list - ge->lists), ge->queued);
    if (place)
        memmove(place, place + 1, --ge->queued - (size_t)(place - ge->order));
    list->status = status;
    psp_wake_all(psp, &psp_list_wait, psp_list_id(ge, list), 0);
    if (!ge->queued && psp_wake_all(psp, &psp_drawing_wait, 0, 0))
        psp_ge_free_finished(ge);
}

static void call_handler(psp_machine *psp, const psp_list *list, uint32_t word, const psp_handler *done)
{
    psp_ge_callbacks callbacks = {0};
    if (list->callbacks < PSP_GE_CALLBACK_COUNT)
        callbacks = psp_ge_of(psp)->callbacks[list->callbacks];
    bool finish = word >> GE_COMMAND_SHIFT == GE_FINISH;
    psp_interrupt(psp,
                  &(psp_guest_call){
                      .function = finish ? callbacks.finish : callbacks.signal,
                      .gp = callbacks.gp,
                      .arguments = {word & UINT16_MAX, finish ? callbacks.finish_argument : callbacks.signal_argument,
                                    psp->sdk_version > LAST_EARLY_SDK ? list->cursor.next : 0},
                      .done = done,
                  });
}

static uint8_t signal_of(uint32_t word)
{
    return (uint8_t)(word >> 16);
}

/* The target's high half is in the SIGNAL and its low half in the END. False when the stack cannot take it. */
static bool branch(psp_ge *ge, psp_list *list, uint32_t word, uint32_t end)
{
    uint8_t signal = signal_of(word);
    ge_cursor *cursor = &list->cursor;
    if (signal == SIGNAL_RETURN) {
        if (list->depth - 1 >= PSP_GE_STACK_DEPTH)
            return false;
        psp_list_frame frame = list->stack[--list->depth];
        cursor->next = frame.next;
        cursor->offset = frame.offset;
        ge_set_command(ge->engine, frame.base);
        return true;
    }
    if (signal == SIGNAL_CALL || signal == SIGNAL_CALL_RELATIVE || signal == SIGNAL_CALL_FROM_ORIGIN) {
        if (list->depth >= PSP_GE_STACK_DEPTH)
            return false;
        list->stack[list->depth++] =
            (psp_list_frame){cursor->next, cursor->offset, ge_get_command(ge->engine, GE_BASE)};
    }
    uint32_t origin = signal >= SIGNAL_JUMP_FROM_ORIGIN ? cursor->offset
                      : signal >= SIGNAL_JUMP_RELATIVE  ? cursor->next - 2 * WORD_SIZE
                                                        : 0;
    cursor->next = origin + (word << 16 | (end & UINT16_MAX));
    return true;
}

/* Gives whether the list goes on at once. After a signal that the driver does not know, it never does. */
static bool take_signal(psp_machine *psp, psp_list *list, uint32_t word, uint32_t end)
{
    psp_ge *ge = psp_ge_of(psp);
    uint8_t signal = signal_of(word);
    if (signal >= SIGNAL_JUMP && signal <= SIGNAL_CALL_FROM_ORIGIN)
        return branch(ge, list, word, end);
    switch (signal) {
    case SIGNAL_SUSPEND:
        ge->in_old_handler = psp->sdk_version <= LAST_EARLY_SDK;
        call_handler(psp, list, word, &psp_ge_resume);
        return false;
    case SIGNAL_CONTINUE:
        call_handler(psp, list, word, NULL);
        return true;
    case SIGNAL_PAUSE:
    case SIGNAL_SYNC:
        list->signal = word;
        return true;
    case SIGNAL_BREAKPOINT:
    case SIGNAL_OTHER_BREAKPOINT:
        return true;
    default:
        psp_unimplemented(psp, "display list signal 0x%02x", signal);
        return false;
    }
}

static void take_finish(psp_machine *psp, psp_list *list, uint32_t word)
{
    uint32_t pending = list->signal;
    list->signal = 0;
    if (signal_of(pending) == SIGNAL_SYNC) {
        psp_ge_advance(psp);
    } else if (signal_of(pending) == SIGNAL_PAUSE) {
        list->status = PSP_LIST_PAUSED;
        list->entry = list->cursor.next;
        call_handler(psp, list, pending, NULL);
    } else {
        if (list->context)
            psp_ge_restore_context(psp, list->context);
        call_handler(psp, list, word, NULL);
        psp_ge_remove(psp, list, PSP_LIST_DONE);
        psp_ge_start(psp);
    }
}

static void resume(psp_machine *psp, uint32_t argument PSP_UNUSED, uint32_t result PSP_UNUSED)
{
    psp_ge_of(psp)->held = psp_ge_of(psp)->in_old_handler = false;
    psp_ge_advance(psp);
}

/* The list has stopped at an END, and the word before that says why. */
static void take_interrupt(psp_machine *psp, uint32_t argument PSP_UNUSED, uint32_t result PSP_UNUSED)
{
    psp_list *list = psp_ge_head(psp_ge_of(psp));
    uint32_t words[2];
    const uint8_t *bytes = list ? psp_memory_read(psp->memory, list->cursor.next - 2 * WORD_SIZE, sizeof words) : NULL;
    if (!bytes)
        return;
    memcpy(words, bytes, sizeof words);
    psp->cycles += INTERRUPT_CYCLES;
    if (words[0] >> GE_COMMAND_SHIFT == GE_FINISH) {
        psp_ge_of(psp)->held = false;
        take_finish(psp, list, words[0]);
    } else if (words[0] >> GE_COMMAND_SHIFT == GE_SIGNAL && take_signal(psp, list, words[0], words[1])) {
        resume(psp, 0, 0);
    }
}

static void raise_interrupt(psp_machine *psp, uint32_t argument PSP_UNUSED, uint32_t result PSP_UNUSED)
{
    psp_interrupt(psp, &(psp_guest_call){.done = &psp_ge_interrupt});
}

const psp_handler psp_ge_timer = {"GE timer", raise_interrupt};
const psp_handler psp_ge_interrupt = {"GE interrupt", take_interrupt};
const psp_handler psp_ge_resume = {"GE resume", resume};
