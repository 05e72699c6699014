#include "engine/psp/kernel/run.h"

#include "engine/psp/cpu/recompiler/recompiler.h"
#include "engine/psp/debug.h"
#include "engine/psp/kernel/syscalls.h"
#include "engine/psp/kernel/timers.h"
#include "engine/psp/report.h"
#include "trace/base/os/environment.h"

/* The choice changes nothing that a guest or a trace can show, so it is no option of the machine. */
void psp_run_open(psp_machine *psp)
{
    psp->cpu.interrupts_enabled = true;
    if (!rtr_environment("RETRACE_PSP_INTERPRETER"))
        psp->cpu.recompiler = psp_recompiler_create(&psp->cpu, psp->memory, PSP_RECOMPILER_DEFAULTS);
}

void psp_run_close(psp_machine *psp)
{
    psp_recompiler_destroy(psp->cpu.recompiler);
}

static void handle_stop(psp_machine *psp, psp_cpu_stop stop)
{
    static const char *const faults[] = {
        [PSP_CPU_BAD_FETCH] = "jump to the bad address",
        [PSP_CPU_BAD_READ] = "read from the bad address",
        [PSP_CPU_BAD_WRITE] = "write to the bad address",
        [PSP_CPU_BAD_INSTRUCTION] = "unknown instruction",
        [PSP_CPU_BREAK] = "break instruction",
    };
    if (stop == PSP_CPU_SYSCALL)
        psp_serve_syscall(psp);
    else if (psp_is_fault(stop))
        psp_fault(psp, "%s 0x%08x", faults[stop], psp->cpu.stop_detail);
}

static void run_cpu(psp_machine *psp, uint64_t until)
{
    uint64_t before = psp->cpu.instructions;
    uint64_t to_sample = PSP_SAMPLE_INTERVAL - before % PSP_SAMPLE_INTERVAL;
    uint32_t most = (uint32_t)RTR_MIN(until - psp->cycles, to_sample);
    psp_cpu_stop stop = psp->machine.observer ? psp_run_observed(psp, most) : psp_cpu_run(&psp->cpu, psp->memory, most);
    uint64_t count = psp->cpu.instructions - before;
    psp_thread *thread = psp_current_thread(psp);
    psp->cycles += count;
    if (thread)
        thread->run_cycles += count;
    if (count == to_sample)
        psp_report_sample(psp, psp->cpu.context.pc);
    handle_stop(psp, stop);
}

static bool has_live_thread(psp_machine *psp)
{
    const psp_thread *thread;
    for (size_t i = 0; (thread = psp_object_at(psp, &psp_thread_object, i)); i++)
        if (thread->started)
            return true;
    return false;
}

void psp_run_until(psp_machine *psp, uint64_t end)
{
    while (psp->cycles < end && psp->machine.status == RTR_MACHINE_RUNNING && !psp->host_failed) {
        if (psp_timers_next(psp) <= psp->cycles) {
            psp_timers_run_next(psp);
            continue;
        }
        bool busy = psp_dispatch(psp);
        uint64_t next_timer = psp_timers_next(psp);
        uint64_t until = RTR_MIN(next_timer, end);
        if (until <= psp->cycles)
            continue;
        if (busy)
            run_cpu(psp, until);
        else if (has_live_thread(psp))
            psp->cycles = until;
        else
            psp_exit(psp, "the last thread ended");
    }
}
