#include "engine/psp/kernel/callbacks.h"
#include "engine/psp/kernel/guest_calls.h"
#include "engine/psp/report.h"

enum { SWITCH_CYCLES = 5 * PSP_CYCLES_PER_MICROSECOND };

uint32_t psp_current_uid(const psp_machine *psp)
{
    return psp->scheduler.in_interrupt ? 0 : psp->scheduler.current;
}

psp_thread *psp_current_thread(psp_machine *psp)
{
    return psp_object_find(psp, &psp_thread_object, psp_current_uid(psp));
}

psp_thread *psp_thread_find(psp_machine *psp, uint32_t uid)
{
    return psp_object_find(psp, &psp_thread_object, uid ? uid : psp_current_uid(psp));
}

psp_context *psp_thread_context(psp_machine *psp, psp_thread *thread)
{
    return thread->object.uid == psp->scheduler.loaded ? &psp->cpu.context : &thread->context;
}

void psp_thread_queue(psp_machine *psp, psp_thread *thread)
{
    thread->turn = psp->scheduler.next_turn++;
    psp->scheduler.reschedule = true;
}

bool psp_thread_can_run(const psp_thread *thread)
{
    return thread->started && !thread->suspended && (!thread->wait || thread->callbacks_due);
}

void psp_unload_thread(psp_machine *psp)
{
    psp_thread *thread = psp_object_find(psp, &psp_thread_object, psp->scheduler.loaded);
    if (thread)
        thread->context = psp->cpu.context;
    psp->scheduler.loaded = 0;
}

static psp_thread *best_thread(psp_machine *psp)
{
    psp_object_list *list = psp_objects(psp, &psp_thread_object);
    psp_thread *best = NULL;
    for (size_t i = 0; i < list->objects.count; i++) {
        psp_thread *thread = list->objects.items[i];
        if (psp_thread_can_run(thread) && (!best || thread->priority < best->priority ||
                                           (thread->priority == best->priority && thread->turn < best->turn)))
            best = thread;
    }
    return best;
}

static psp_thread *choose_thread(psp_machine *psp)
{
    psp_scheduler *scheduler = &psp->scheduler;
    psp_thread *thread = psp_current_thread(psp);
    bool may_switch = !scheduler->dispatch_suspended && psp->cpu.interrupts_enabled;
    if (thread && psp_thread_can_run(thread) && !(scheduler->reschedule && may_switch))
        return thread;
    /* Both belong to the thread that set them, and it has gone. */
    scheduler->dispatch_suspended = false;
    psp->cpu.interrupts_enabled = true;
    scheduler->reschedule = false;
    thread = best_thread(psp);
    uint32_t uid = thread ? thread->object.uid : 0;
    if (uid != scheduler->current) {
        scheduler->current = uid;
        psp->cycles += thread ? SWITCH_CYCLES : 0;
        psp_report_switch(psp, thread);
    }
    return thread;
}

bool psp_dispatch(psp_machine *psp)
{
    if (psp->scheduler.in_interrupt || psp_interrupt_begin(psp))
        return true;
    for (psp_thread *thread; (thread = choose_thread(psp));) {
        if (psp->scheduler.loaded != thread->object.uid) {
            psp_unload_thread(psp);
            psp->cpu.context = thread->context;
            psp->scheduler.loaded = thread->object.uid;
        }
        if (thread->callbacks_due)
            psp_callbacks_run(psp, thread);
        if (!thread->wait)
            return true;
    }
    return false;
}
