#include "replay/debug/probe.h"

#include "trace/model/m6502/disassemble.h"
#include "trace/model/names.h"
#include "trace/model/sm83/disassemble.h"
#include "trace/read/inspect.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Enough to see the calls of a game that has fallen a few frames behind. */
enum { LEAD_FRAMES = 3 };
enum { MOST_TRIES = 4 };

bool rtr_probe_suits(const rtr_trace *trace)
{
    static const char *const cores[] = {"6502", "nes", "psp", "mgba"};
    for (size_t i = 0; i < RTR_COUNT(cores); i++)
        if (rtr_trace_property_is(trace, RTR_KEY_CORE_NAME, cores[i]))
            return rtr_trace_property(trace, RTR_KEY_CONTENT_HASH);
    return false;
}

static void on_step(rtr_observer *observer, const rtr_cpu_step *step)
{
    rtr_probe *probe = observer->user;
    probe->at = *step;
    probe->has_stepped = true;
    rtr_calls_follow(&probe->calls, step);
    if (probe->is_in_frame)
        probe->step(probe);
}

static void on_access(rtr_observer *observer, const rtr_access *access)
{
    rtr_probe *probe = observer->user;
    if (probe->is_in_frame)
        probe->write(probe, access);
}

/* An interrupt can come straight after a return, before any step has shown it. */
static void on_call(rtr_observer *observer, const rtr_call *call)
{
    rtr_probe *probe = observer->user;
    if (call->interrupt)
        rtr_calls_follow(&probe->calls, &(rtr_cpu_step){.pc = call->pc, .sp = call->sp, .thread = call->thread});
    rtr_calls_enter(&probe->calls, call, rtr_rom_offset_of(probe->machine, call->pc));
}

static rtr_machine *machine_of(rtr_replay *replay)
{
    return rtr_session_machine(rtr_replay_session(replay));
}

/* A replay that doubts its keyframe runs again on a new machine, which nobody observes. */
static bool observe(rtr_probe *probe, rtr_replay *replay, uint64_t from, uint64_t frame, bool *saw_all,
                    rtr_error *error)
{
    rtr_observer observer = {.step = on_step, .access = on_access, .call = on_call, .user = probe};
    probe->machine = machine_of(replay);
    probe->calls = (rtr_calls){.cpu = probe->machine->debugger->cpu, .source = probe->source};
    probe->machine->observer = &observer;
    probe->has_stepped = false;
    bool ok = true;
    *saw_all = true;
    for (uint64_t next = from; ok && *saw_all && next <= frame; next++) {
        probe->is_in_frame = next == frame;
        if (probe->is_in_frame)
            probe->begin(probe);
        ok = rtr_replay_step(replay, error);
        *saw_all = ok && machine_of(replay)->observer == &observer;
    }
    if (*saw_all && probe->end)
        probe->end(probe);
    if (rtr_replay_session(replay))
        machine_of(replay)->observer = NULL;
    free(probe->calls.open.items);
    return ok && (!probe->calls.out_of_memory || rtr_fail_memory(error));
}

/* The calls from before a savestate was loaded are not this run's. */
static bool choose_lead(rtr_trace *trace, uint64_t frame, uint64_t *from, rtr_error *error)
{
    uint64_t loaded;
    if (!rtr_trace_find_event(trace, RTR_NAME_LOAD, frame, &loaded, error))
        return false;
    *from = RTR_MAX(frame - RTR_MIN(frame, (uint64_t)LEAD_FRAMES), rtr_trace_first_run_frame(trace));
    if (loaded != UINT64_MAX)
        *from = RTR_MAX(*from, loaded);
    return true;
}

bool rtr_probe_run(rtr_probe *probe, rtr_replay *replay, rtr_trace *trace, uint64_t frame, rtr_error *error)
{
    uint64_t from;
    if (frame < rtr_trace_first_run_frame(trace))
        return rtr_fail(error, RTR_ERROR_UNRECORDED, "%s: it begins at a savestate, made after frame %" PRIu64 " ran",
                        rtr_trace_name(trace), frame);
    if (!choose_lead(trace, frame, &from, error))
        return false;
    for (unsigned tries = 0; tries < MOST_TRIES; tries++) {
        bool saw_all;
        bool is_first = from == rtr_trace_first_frame(trace);
        bool is_ready = is_first ? rtr_replay_rewind(replay, error) : rtr_replay_seek(replay, from - 1, NULL, error);
        if (!is_ready || !observe(probe, replay, from, frame, &saw_all, error))
            return false;
        if (saw_all)
            return true;
    }
    return rtr_fail(error, RTR_ERROR_DAMAGED, "%s: no keyframe leads to frame %" PRIu64 " as it was recorded",
                    rtr_trace_name(trace), frame);
}

static size_t size_of_code(const rtr_probe *probe, uint8_t opcode)
{
    switch (probe->machine->debugger->cpu) {
    case RTR_CPU_6502:
        return rtr_m6502_size_of(opcode);
    case RTR_CPU_SM83:
        return rtr_sm83_size_of(opcode);
    default:
        return probe->at.is_thumb ? 2 : 4;
    }
}

size_t rtr_probe_read_code(const rtr_probe *probe, uint8_t code[RTR_MOST_CODE_BYTES])
{
    memset(code, 0, RTR_MOST_CODE_BYTES);
    size_t readable = probe->machine->debugger->read_memory(probe->machine, probe->at.pc, code, RTR_MOST_CODE_BYTES);
    size_t size = size_of_code(probe, code[0]);
    memset(code + size, 0, RTR_MOST_CODE_BYTES - size);
    return size <= readable ? size : 0;
}

static bool is_mips_syscall(const rtr_spot *spot)
{
    enum { FUNCTION_BITS = 0x3f, SYSCALL = 0x0c };
    return spot->debugger->cpu == RTR_CPU_MIPS && spot->code[3] >> 2 == 0 && (spot->code[0] & FUNCTION_BITS) == SYSCALL;
}

void rtr_probe_take_spot(const rtr_probe *probe, rtr_spot *spot)
{
    rtr_machine *machine = probe->machine;
    const rtr_debugger *debugger = machine->debugger;
    spot->debugger = debugger;
    spot->step = probe->at;
    spot->code_size = rtr_probe_read_code(probe, spot->code);
    debugger->read_registers(machine, probe->at.thread, spot->registers);
    *spot->thread_name = '\0';
    rtr_thread thread;
    for (size_t i = 0; debugger->thread_at && debugger->thread_at(machine, i, &thread); i++)
        if (thread.id == probe->at.thread)
            memcpy(spot->thread_name, thread.name, sizeof thread.name);
    rtr_calls_backtrace(&probe->calls, machine, &probe->at, &spot->backtrace);
    spot->backtrace.levels[0].is_stub = is_mips_syscall(spot);
}

void rtr_probe_take_waiting_spot(rtr_probe *probe, const rtr_call *call, rtr_spot *spot)
{
    rtr_cpu_step running = probe->at;
    probe->at = (rtr_cpu_step){.number = running.number, .pc = call->return_pc, .sp = call->sp, .thread = call->thread};
    rtr_calls_follow(&probe->calls, &probe->at);
    probe->at.pc = call->pc;
    rtr_probe_take_spot(probe, spot);
    probe->at = running;
}
