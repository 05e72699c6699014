/* The bare core and the recorder run at once on one CPU. They take turns every few milliseconds, so a machine whose
 * speed drifts slows both alike; run one after the other, they differ by more than the cost being measured. */
#include "bench/support/overhead.h"

#include "bench/support/bare_core.h"
#include "bench/support/bench.h"
#include "replay/session.h"

#include <retrace/writer.h>
#include <sched.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { ROUNDS = 3 };
typedef enum side { BARE, RECORDING, SIDES } side;

typedef struct cost {
    double emulating; /* seconds of CPU on the thread that runs the core */
    double in_all;
} cost;

static bool record(const rtr_machine_desc *desc, rtr_script *script, unsigned frames, rtr_error *error)
{
    rtr_writer *writer = NULL;
    rtr_session *session = NULL;
    return rtr_writer_create(bench_scratch_path("run.rtr"), RTR_WRITER_REPLACE, &writer, error) &&
           rtr_session_power_on(desc, writer, &session, error) &&
           rtr_session_run(session, script, frames, (rtr_progress){0}, error) && rtr_session_close(session, error) &&
           rtr_writer_finish(writer, error);
}

static cost run_side(side which, const rtr_machine_desc *desc, const char *wrapper, rtr_script *script, unsigned frames)
{
    const char *core = which == BARE ? desc->core : wrapper;
    const char *folder = desc->system_dir ? desc->system_dir : "/nonexistent";
    if (core)
        bench_require(bare_core_run(core, folder, desc->content, script, frames, &bench_error));
    else
        bench_require(record(desc, script, frames, &bench_error));
    return (cost){.emulating = bench_thread_time(), .in_all = (double)clock() / CLOCKS_PER_SEC};
}

static void race(const rtr_machine_desc *desc, const char *wrapper, rtr_script *script, unsigned frames, cost *shared)
{
    cpu_set_t one_cpu = {0};
    CPU_SET((size_t)sched_getcpu(), &one_cpu);
    const char *messages = bench_messages_path();
    fflush(stdout);
    for (side which = BARE; which < SIDES; which++) {
        if (fork() != 0)
            continue;
        bench_require((freopen(messages, "a", stderr) && freopen("/dev/null", "w", stdout) &&
                       sched_setaffinity(0, sizeof one_cpu, &one_cpu) == 0) ||
                      rtr_fail_errno(&bench_error, "starting a run"));
        shared[which] = run_side(which, desc, wrapper, script, frames);
        _exit(0);
    }
    for (side which = BARE; which < SIDES; which++) {
        bench_run run = {.status = -1};
        wait(&run.status);
        bench_expect(0, run);
    }
}

void bench_wrapper_overhead(const char *title, const rtr_machine_desc *desc, const char *wrapper,
                            const char *script_path, unsigned frames, int target_percent)
{
    rtr_script *script = NULL;
    bench_require(rtr_script_load(script_path, (rtr_warnings){0}, &script, &bench_error));
    cost *costs = mmap(NULL, SIDES * sizeof *costs, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    bench_require(costs != MAP_FAILED || rtr_fail_memory(&bench_error));
    double frame[ROUNDS];
    double emulating[ROUNDS];
    double in_all[ROUNDS];
    for (size_t round = 0; round < ROUNDS; round++) {
        race(desc, wrapper, script, frames, costs);
        frame[round] = costs[BARE].in_all / frames * 1e6;
        emulating[round] = (costs[RECORDING].emulating / costs[BARE].emulating - 1) * 100;
        in_all[round] = (costs[RECORDING].in_all / costs[BARE].in_all - 1) * 100;
    }
    printf("%s, %u frames of %.0f us: recording adds %.1f%% to the emulation thread (target %d%%), %.1f%% in all\n",
           title, frames, bench_median(frame, ROUNDS), bench_median(emulating, ROUNDS), target_percent,
           bench_median(in_all, ROUNDS));
    munmap(costs, SIDES * sizeof *costs);
    rtr_script_free(script);
}

void bench_overhead(const char *title, const rtr_machine_desc *desc, const char *script_path, unsigned frames,
                    int target_percent)
{
    bench_wrapper_overhead(title, desc, NULL, script_path, frames, target_percent);
}
