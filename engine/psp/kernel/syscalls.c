#include "engine/psp/kernel/syscalls.h"

#include "engine/psp/call_log.h"
#include "engine/psp/kernel/callbacks.h"
#include "engine/psp/kernel/guest_calls.h"
#include "engine/psp/kernel/numbered_calls.h"
#include "engine/psp/kernel/waits.h"
#include "engine/psp/loader/loader.h"

#include <stdio.h>

enum {
    THREAD_RETURN_INSTRUCTION = 0x2001 << 6 | 0x0c,
    CALL_RETURN_INSTRUCTION = 0x2002 << 6 | 0x0c,
    SYSCALL_NUMBER_SHIFT = 6,
    SYSCALL_CYCLES = 300,
};

static uint32_t run_code(psp_machine *psp, psp_code code, const uint32_t *r)
{
    switch (code.parameter_count) {
    case 0:
        return ((psp_takes_0 *)code.address)(psp);
    case 1:
        return ((psp_takes_1 *)code.address)(psp, r[0]);
    case 2:
        return ((psp_takes_2 *)code.address)(psp, r[0], r[1]);
    case 3:
        return ((psp_takes_3 *)code.address)(psp, r[0], r[1], r[2]);
    case 4:
        return ((psp_takes_4 *)code.address)(psp, r[0], r[1], r[2], r[3]);
    case 5:
        return ((psp_takes_5 *)code.address)(psp, r[0], r[1], r[2], r[3], r[4]);
    case 6:
        return ((psp_takes_6 *)code.address)(psp, r[0], r[1], r[2], r[3], r[4], r[5]);
    default:
        return ((psp_takes_7 *)code.address)(psp, r[0], r[1], r[2], r[3], r[4], r[5], r[6]);
    }
}

static uint32_t call_function(psp_machine *psp, const psp_function *function)
{
    uint32_t arguments[PSP_MAX_ARGUMENTS];
    memcpy(arguments, &psp->cpu.context.r[PSP_A0], sizeof arguments);
    uint32_t result = 0;
    if ((function->flags & PSP_WAITS) == PSP_WAITS || (function->flags & PSP_IN_THREAD && psp->scheduler.in_interrupt))
        result = psp_check_can_wait(psp);
    if (!result)
        result = run_code(psp, function->code, arguments);
    psp_log_call(psp, function, arguments, result);
    psp_thread *thread = function->flags & PSP_CALLBACKS ? psp_current_thread(psp) : NULL;
    if (thread && (psp->syscall.blocked || !psp_failed(result)))
        thread->callbacks_due = psp_callbacks_pending(psp, thread);
    return result;
}

static uint32_t refuse_call(psp_machine *psp, uint32_t nid)
{
    enum { LIBRARY_TEXT = 64 };
    const char *library = psp_import_library(psp, psp->cpu.context.pc);
    char import[LIBRARY_TEXT + sizeof ":FFFFFFFF"];
    snprintf(import, sizeof import, "%.*s:%08X", LIBRARY_TEXT, library ? library : "unknown", nid);
    psp_log_unknown_call(psp, import);
    return psp_unimplemented(psp, "%s", import);
}

static void serve_call(psp_machine *psp, uint32_t nid, uint32_t return_address)
{
    psp_context *context = &psp->cpu.context;
    const psp_function *function = psp_function_find(psp, nid);
    psp->syscall.nid = nid;
    psp->syscall.function = function;
    uint32_t result;
    if (function) {
        result = call_function(psp, function);
    } else {
        result = refuse_call(psp, nid);
    }
    if (psp->machine.status != RTR_MACHINE_RUNNING)
        return;
    if (!psp->syscall.blocked)
        context->r[PSP_V0] = result;
    context->r[PSP_V1] = psp_failed(result) ? UINT32_MAX : 0;
    if (psp->syscall.wide)
        context->r[PSP_V1] = psp->syscall.high_result;
    for (unsigned i = PSP_A0; i <= PSP_T7; i++)
        context->r[i] = PSP_JUNK;
    context->r[PSP_AT] = context->r[PSP_T8] = context->r[PSP_T9] = context->hi = context->lo = PSP_JUNK;
    psp_context_jump(context, return_address);
}

static void serve_number(psp_machine *psp, uint32_t instruction)
{
    uint32_t number = instruction >> SYSCALL_NUMBER_SHIFT;
    uint32_t nid = psp_numbered_call_nid(number);
    if (psp->revision < PSP_REVISION_2)
        psp_fault(psp, "syscall instruction 0x%08x outside an import", instruction);
    else if (!nid)
        psp_fault(psp, "the system call number 0x%x is not known", number);
    else
        serve_call(psp, nid, psp->cpu.context.next_pc);
}

void psp_serve_syscall(psp_machine *psp)
{
    psp->cycles += SYSCALL_CYCLES;
    if (psp->cpu.stop_detail == PSP_IMPORT_INSTRUCTION)
        serve_call(psp, psp_read32(psp, psp->cpu.context.pc + 4), psp->cpu.context.r[PSP_RA]);
    else if (psp->cpu.stop_detail == CALL_RETURN_INSTRUCTION)
        psp_guest_call_end(psp);
    else if (psp->cpu.stop_detail == THREAD_RETURN_INSTRUCTION && psp_current_thread(psp))
        psp_thread_exit(psp, psp_current_thread(psp), psp->cpu.context.r[PSP_V0]);
    else
        serve_number(psp, psp->cpu.stop_detail);
    if (psp->syscall.calls_guest)
        psp_guest_call_begin(psp, &psp->syscall.guest_call);
    psp->syscall = (psp_syscall){0};
}

static bool install_returns(psp_machine *psp, const rtr_machine_desc *desc, rtr_error *error)
{
    (void)desc;
    (void)error;
    psp_write32(psp, PSP_THREAD_RETURN, THREAD_RETURN_INSTRUCTION);
    psp_write32(psp, PSP_CALL_RETURN, CALL_RETURN_INSTRUCTION);
    return true;
}

const psp_library psp_syscalls_library = {.name = "syscalls", .open = install_returns};
