/* Going back must leave exactly what running forwards gave. */
#include "replay/debug/timeline/timeline.h"
#include "tests/debug/games.h"
#include "trace/base/hash.h"

#include <stdlib.h>

enum { STEPS = 24 };

typedef struct sight {
    rtr_instant place;
    uint64_t registers;
    uint64_t memory;
} sight;

typedef struct walk {
    sight sights[STEPS + 1];
    size_t stops;
} walk;

static sight look(const rtr_halt *halt, rtr_machine *machine)
{
    const rtr_debugger *debugger = machine->debugger;
    uint32_t registers[RTR_MOST_REGISTERS];
    cr_assert(debugger->read_registers(machine, 0, registers));
    sight seen = {halt->place, rtr_hash(registers, debugger->register_count * sizeof *registers), 0};
    for (size_t i = 0; i < machine->region_count; i++)
        seen.memory ^= rtr_hash(machine->regions[i].bytes, machine->regions[i].size);
    return seen;
}

static rtr_motion there_and_back(void *user, const rtr_halt *halt, rtr_machine *machine, const rtr_cpu_step *step)
{
    walk *path = user;
    size_t stop = path->stops++;
    sight seen = look(halt, machine);
    if (stop <= STEPS)
        path->sights[stop] = seen;
    else
        cr_assert_arr_eq(&seen, &path->sights[2 * STEPS - stop], sizeof seen, "at stop %zu", stop);
    if (stop == 2 * STEPS)
        return (rtr_motion){.kind = RTR_MOTION_QUIT};
    return (rtr_motion){.kind = stop < STEPS ? RTR_MOTION_STEP : RTR_MOTION_STEP_BACK, .thread = step->thread};
}

static bool never(void *user)
{
    (void)user;
    return false;
}

/* From a few steps before the frame's end. */
static void run(const char *trace_name, uint64_t frame, rtr_guide guide, const rtr_trap *trap)
{
    rtr_trace *trace;
    rtr_replay *replay;
    rtr_halt halt;
    assert_ok(rtr_trace_open(scratch_path(trace_name), &trace, &test_error));
    assert_ok(
        rtr_replay_open(trace, &(rtr_replay_desc){.machine.content = scratch_path("content")}, &replay, &test_error));
    rtr_timeline timeline = {.bookmarks = {.replay = replay, .trace = trace}, .guide = guide};
    cr_assert(!trap || rtr_traps_add(&timeline.traps, rtr_bookmarks_machine(&timeline.bookmarks), *trap));
    assert_ok(rtr_timeline_find_frame(&timeline, frame, &halt, &test_error));
    halt.place.step -= RTR_MIN(halt.place.step, (uint64_t)STEPS / 2);
    assert_ok(rtr_timeline_run(&timeline, halt, &test_error));
    rtr_timeline_free(&timeline);
    assert_ok(rtr_replay_close(replay, &test_error));
    rtr_trace_close(trace);
}

static const char *record(const char *game)
{
    size_t size;
    const char *bytes = file_contents(overrun_game(game), &size);
    scratch_file("content", bytes, size);
    return record_overrun(game, 10);
}

static void check_there_and_back(const char *game)
{
    walk path = {0};
    run(record(game), 20, (rtr_guide){there_and_back, never, &path}, NULL);
    cr_assert_eq(path.stops, 2 * STEPS + 1);
    cr_assert_eq(path.sights[0].place.frame, 20);
    cr_assert_eq(path.sights[STEPS].place.frame, 21);
}

Test(timeline, steps_the_psp_back_into_the_states_that_it_came_through)
{
    check_there_and_back("overrun_psp.elf");
}

Test(timeline, steps_the_gba_back_into_the_states_that_it_came_through)
{
    check_there_and_back("overrun_gba.gba");
}

static bool at_once(void *user)
{
    (void)user;
    return true;
}

static rtr_motion run_both_ways(void *user, const rtr_halt *halt, rtr_machine *machine, const rtr_cpu_step *step)
{
    static const rtr_motion_kind kinds[] = {RTR_MOTION_CONTINUE, RTR_MOTION_CONTINUE_BACK, RTR_MOTION_QUIT};
    (void)machine, (void)step;
    walk *path = user;
    if (path->stops) {
        cr_assert_eq(halt->reason, RTR_HALT_INTERRUPTED);
        cr_assert_eq(halt->place.frame, 21);
    }
    return (rtr_motion){.kind = kinds[path->stops++]};
}

Test(timeline, stops_when_interrupted)
{
    walk path = {0};
    run(record("overrun_psp.elf"), 20, (rtr_guide){run_both_ways, at_once, &path}, &(rtr_trap){RTR_TRAP_CODE, 0, 4});
    cr_assert_eq(path.stops, 3);
}
