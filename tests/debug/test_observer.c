/* engine/debug.h, and the call stacks that are built on it. */
#include "replay/debug/calls.h"
#include "replay/replay.h"
#include "tests/debug/games.h"
#include "trace/base/hash.h"
#include "trace/model/sm83/disassemble.h"

#include <stdlib.h>

typedef struct looker {
    rtr_machine *machine;
    rtr_calls calls;
    uint64_t wanted; /* the step to look at */
    uint64_t seen;   /* a hash of the registers there */
    uint64_t told;
    size_t deepest;
    bool checks_unwinding;
} looker;

/* Without the calls that were seen, the stack must give the same callers. */
static void check_unwinding(looker *look, const rtr_cpu_step *step)
{
    rtr_backtrace followed;
    rtr_backtrace inferred;
    rtr_calls_backtrace(&look->calls, look->machine, step, &followed);
    rtr_calls_backtrace(&(rtr_calls){0}, look->machine, step, &inferred);
    for (size_t i = 0; i < followed.count; i++)
        if (followed.levels[i].interrupt)
            return;
    cr_assert_eq(inferred.count, followed.count, "at %x", step->pc);
    for (size_t i = 0; i < followed.count; i++)
        cr_assert_eq(inferred.levels[i].pc, followed.levels[i].pc);
    look->deepest = RTR_MAX(look->deepest, followed.count);
}

static void on_step(rtr_observer *observer, const rtr_cpu_step *step)
{
    looker *look = observer->user;
    const rtr_debugger *debugger = look->machine->debugger;
    look->told++;
    rtr_calls_follow(&look->calls, step);
    if (step->number != look->wanted)
        return;
    uint32_t registers[RTR_MOST_REGISTERS];
    cr_assert(debugger->read_registers(look->machine, 0, registers));
    look->seen = rtr_hash(registers, debugger->register_count * sizeof *registers);
    if (observer->wake_at)
        observer->wake_at = RTR_STEP_NEVER;
}

static void on_access(rtr_observer *observer, const rtr_access *access)
{
    looker *look = observer->user;
    const rtr_debugger *debugger = look->machine->debugger;
    uint32_t registers[RTR_MOST_REGISTERS];
    if (!look->checks_unwinding || access->actor != RTR_BY_INSTRUCTION || debugger->cpu != RTR_CPU_MIPS)
        return;
    enum { SP = 29, PC = 37 };
    debugger->read_registers(look->machine, 0, registers);
    rtr_thread thread = {0};
    for (size_t i = 0; debugger->thread_at(look->machine, i, &thread) && strcmp(thread.state, "running") != 0; i++)
        thread.id = 0;
    check_unwinding(look, &(rtr_cpu_step){.pc = registers[PC], .sp = registers[SP], .thread = thread.id});
}

static void on_call(rtr_observer *observer, const rtr_call *call)
{
    rtr_calls_enter(&((looker *)observer->user)->calls, call, RTR_NOT_IN_ROM);
}

/* Replays the trace observed, to this frame. Only that one is slept into. Gives its number of steps. */
static uint64_t observe(const char *name, uint64_t frame, uint64_t wake_at, looker *look)
{
    rtr_trace *trace;
    rtr_replay *replay;
    assert_ok(rtr_trace_open(scratch_path(name), &trace, &test_error));
    assert_ok(
        rtr_replay_open(trace, &(rtr_replay_desc){.machine.content = scratch_path("content")}, &replay, &test_error));
    rtr_observer observer = {.step = on_step, .access = on_access, .call = on_call, .user = look};
    look->machine = rtr_session_machine(rtr_replay_session(replay));
    look->machine->observer = &observer;
    look->calls.cpu = look->machine->debugger->cpu;
    for (uint64_t next = 0; next <= frame; next++) {
        look->told = 0;
        observer.wake_at = next == frame ? wake_at : 0;
        assert_ok(rtr_replay_step(replay, &test_error));
        cr_assert_null(rtr_replay_desync(replay), "frame %d", (int)next);
    }
    assert_ok(rtr_replay_close(replay, &test_error));
    rtr_trace_close(trace);
    free(look->calls.open.items);
    return observer.steps;
}

static void record(const char *content, const char *frames)
{
    size_t size;
    const char *bytes = file_contents(content, &size);
    scratch_file("content", bytes, size);
    retrace_gives(0, "record", content, "--frames", frames, "-o", "run.rtr");
}

static void check_sleeping(const char *content)
{
    record(content, "12");
    uint64_t steps = observe("run.rtr", 11, 0, &(looker){0});
    cr_assert_gt(steps, 8);
    for (uint64_t wanted = 1; wanted < steps; wanted += steps / 5 + 1) {
        looker awake = {.wanted = wanted};
        looker asleep = {.wanted = wanted};
        cr_assert_eq(observe("run.rtr", 11, 0, &awake), steps);
        cr_assert_eq(observe("run.rtr", 11, wanted, &asleep), steps);
        cr_assert_eq(awake.told, steps);
        cr_assert_eq(asleep.told, 1);
        cr_assert_eq(asleep.seen, awake.seen);
    }
}

static const char *psp_program(const char *name)
{
    overrun_game("overrun_psp.elf");
    return build_path(test_format("tests/psp/guest/%s.elf", name));
}

Test(observer, sleeping_to_a_step_of_the_nes_gives_what_stepping_does)
{
    check_sleeping(overrun_game("overrun.nes"));
}

Test(observer, sleeping_to_a_step_of_the_psp_gives_what_stepping_does)
{
    check_sleeping(psp_program("game"));
}

Test(observer, sleeping_to_a_step_of_the_gba_gives_what_stepping_does)
{
    check_sleeping(overrun_game("overrun_gba.gba"));
}

Test(observer, changes_nothing_in_a_program_of_many_threads)
{
    record(psp_program("threads"), "1");
    cr_assert_gt(observe("run.rtr", 0, 0, &(looker){0}), 1000);
}

Test(observer, reads_from_a_mips_stack_the_calls_that_were_made)
{
    record(psp_program("hello"), "1");
    looker look = {.checks_unwinding = true};
    observe("run.rtr", 0, 0, &look);
    cr_assert_geq(look.deepest, 3);
}

Test(sm83, lists_each_form_of_instruction)
{
    static const struct {
        uint8_t bytes[RTR_SM83_MOST_BYTES];
        size_t size;
        const char *text;
    } cases[] = {
        {{0xea, 0x10, 0xc0}, 3, "ld [$C010], a"},
        {{0x22}, 1, "ld [hl+], a"},
        {{0x77}, 1, "ld [hl], a"},
        {{0x20, 0xfc}, 2, "jr nz, $014E"},
        {{0xe0, 0x46}, 2, "ldh [$FF46], a"},
        {{0x76}, 1, "halt"},
        {{0xcb, 0x37}, 2, "swap a"},
        {{0xcb, 0xfe}, 2, "set 7, [hl]"},
        {{0xae}, 1, "xor a, [hl]"},
        {{0x36, 0x05}, 2, "ld [hl], $05"},
        {{0xff}, 1, "rst $38"},
        {{0xcd, 0, 0x40}, 3, "call $4000"},
    };
    for (size_t i = 0; i < RTR_COUNT(cases); i++) {
        char text[RTR_SM83_TEXT_SIZE];
        rtr_sm83_disassemble(0x150, cases[i].bytes, text);
        cr_assert_str_eq(text, cases[i].text);
        cr_assert_eq(rtr_sm83_size_of(cases[i].bytes[0]), cases[i].size);
    }
}
