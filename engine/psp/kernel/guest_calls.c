#include "engine/psp/kernel/guest_calls.h"

#include "engine/psp/kernel/syscalls.h"
#include "engine/psp/kernel/waits.h"
#include "engine/psp/loader/loader.h"

enum { CALL_CYCLES = 2 * PSP_CYCLES_PER_MICROSECOND, STACK_MARGIN = 64 };

typedef struct queued_interrupt {
    psp_object object;
    psp_guest_call call;
} queued_interrupt;

/* What a guest function was called on top of. */
typedef struct call_frame {
    psp_object object;
    uint32_t thread; /* 0 in an interrupt */
    bool ends_interrupt;
    uint32_t wait;
    psp_context context;
    const psp_handler *done;
    uint32_t done_argument;
} call_frame;

static const psp_field interrupt_fields[] = {
    PSP_NUMBER(queued_interrupt, call.function),
    PSP_NUMBER(queued_interrupt, call.gp),
    PSP_NUMBER(queued_interrupt, call.sp),
    PSP_NUMBERS(queued_interrupt, call.arguments),
    PSP_HANDLER(queued_interrupt, call.done),
    PSP_NUMBER(queued_interrupt, call.done_argument),
    {0},
};

static const psp_field frame_fields[] = {
    PSP_NUMBER(call_frame, thread),
    PSP_BOOL(call_frame, ends_interrupt),
    PSP_NUMBER(call_frame, wait),
    PSP_STRUCT(call_frame, context, psp_context_fields),
    PSP_HANDLER(call_frame, done),
    PSP_NUMBER(call_frame, done_argument),
    {0},
};

static const psp_object_type interrupt_object = {"queued interrupt", sizeof(queued_interrupt), interrupt_fields, 0};
static const psp_object_type frame_object = {"call frame", sizeof(call_frame), frame_fields, 0};

void psp_interrupt(psp_machine *psp, const psp_guest_call *call)
{
    queued_interrupt *queued = psp_object_create(psp, &interrupt_object, NULL);
    if (queued)
        queued->call = *call;
    else
        psp_fault(psp, "%d interrupts are waiting to be handled", PSP_MAX_OBJECTS);
}

void psp_interrupt_cancel(psp_machine *psp, const psp_handler *done, uint32_t done_argument)
{
    psp_object_list *list = psp_objects(psp, &interrupt_object);
    for (size_t i = list->objects.count; i-- > 0;) {
        queued_interrupt *queued = list->objects.items[i];
        if (queued->call.done == done && queued->call.done_argument == done_argument)
            psp_object_destroy(psp, &interrupt_object, queued);
    }
}

void psp_call_guest(psp_machine *psp, const psp_guest_call *call)
{
    psp->syscall.calls_guest = true;
    psp->syscall.guest_call = *call;
}

void psp_set_result(psp_machine *psp, uint32_t result)
{
    psp->cpu.context.r[PSP_V0] = result;
}

static void push_frame(psp_machine *psp, const psp_guest_call *call, bool ends_interrupt)
{
    psp_context *context = &psp->cpu.context;
    psp_thread *thread = psp_current_thread(psp);
    call_frame *frame = psp_object_create(psp, &frame_object, NULL);
    if (!frame) {
        psp_fault(psp, "callbacks are nested too deeply");
        return;
    }
    *frame = (call_frame){frame->object, psp_current_uid(psp), ends_interrupt,     thread ? thread->wait : 0,
                          *context,      call->done,           call->done_argument};
    if (thread)
        thread->wait = 0;
    memcpy(&context->r[PSP_A0], call->arguments, sizeof call->arguments);
    context->r[PSP_SP] = call->sp ? call->sp : context->r[PSP_SP] - STACK_MARGIN;
    context->r[PSP_GP] = call->gp ? call->gp : context->r[PSP_GP];
    context->r[PSP_RA] = PSP_CALL_RETURN;
    psp_context_jump(context, call->function ? call->function : PSP_CALL_RETURN);
    psp->cycles += CALL_CYCLES;
}

void psp_guest_call_begin(psp_machine *psp, const psp_guest_call *call)
{
    push_frame(psp, call, false);
}

static void enter_interrupt(psp_machine *psp, const psp_guest_call *call)
{
    const psp_module *module = psp_module_at(psp, call->function);
    psp_unload_thread(psp);
    psp->scheduler.in_interrupt = true;
    psp->cpu.interrupts_enabled = false;
    psp_context_reset(&psp->cpu.context, 0);
    psp->cpu.context.r[PSP_SP] = PSP_INTERRUPT_STACK_TOP;
    psp->cpu.context.r[PSP_GP] = module ? module->gp : 0;
    psp->cpu.context.r[PSP_V0] = psp->cpu.context.r[PSP_K0] = 0;
    push_frame(psp, call, true);
}

bool psp_interrupt_begin(psp_machine *psp)
{
    queued_interrupt *queued = psp->cpu.interrupts_enabled ? psp_object_at(psp, &interrupt_object, 0) : NULL;
    if (!queued)
        return false;
    enter_interrupt(psp, &queued->call);
    psp_object_destroy(psp, &interrupt_object, queued);
    return true;
}

static call_frame *newest_frame(psp_machine *psp, uint32_t thread)
{
    psp_object_list *list = psp_objects(psp, &frame_object);
    for (size_t i = list->objects.count; i-- > 0;)
        if (((call_frame *)list->objects.items[i])->thread == thread)
            return list->objects.items[i];
    return NULL;
}

void psp_guest_call_end(psp_machine *psp)
{
    call_frame *frame = newest_frame(psp, psp_current_uid(psp));
    psp_thread *thread = psp_current_thread(psp);
    if (!frame) {
        psp_fault(psp, "return from a callback that was not called");
        return;
    }
    call_frame ended = *frame;
    uint32_t result = psp->cpu.context.r[PSP_V0];
    psp_object_destroy(psp, &frame_object, frame);
    psp->cpu.context = ended.context;
    if (thread && psp_object_find(psp, &psp_wait_object, ended.wait))
        thread->wait = ended.wait;
    if (ended.done)
        ended.done->run(psp, ended.done_argument, result);
    if (!ended.ends_interrupt)
        return;
    psp->scheduler.in_interrupt = false;
    psp->cpu.interrupts_enabled = true;
    if (psp->syscall.calls_guest)
        enter_interrupt(psp, &psp->syscall.guest_call);
    psp->syscall.calls_guest = false;
}

psp_context *psp_waiting_context(psp_machine *psp, psp_thread *thread, uint32_t wait)
{
    if (thread->wait == wait)
        return psp_thread_context(psp, thread);
    call_frame *frame;
    for (size_t i = 0; (frame = psp_object_at(psp, &frame_object, i)); i++)
        if (frame->wait == wait)
            return &frame->context;
    return NULL;
}

void psp_guest_calls_drop(psp_machine *psp, uint32_t thread)
{
    for (call_frame *frame; (frame = newest_frame(psp, thread));)
        psp_object_destroy(psp, &frame_object, frame);
}

const psp_library psp_guest_calls_library = {
    .name = "guest calls",
    .object_types = (const psp_object_type *const[]){&interrupt_object, &frame_object, NULL},
};
