/* The PSP while recording. The peer of its integer loop is the same source compiled for the host; that of a disc is
 * the same machine unrecorded. */
#include "bench/support/bench.h"
#include "replay/session.h"
#include "tests/psp/guest/runtime.h"
#include "trace/base/file.h"
#include "trace/read/inspect.h"

enum { ROUNDS = 3, DISC_FRAMES = 1200 };

void print(const char *format, ...)
{
    (void)format;
}

static double best_recording(const char *content, const char *trace, int frames)
{
    double best = 1e9;
    for (int round = 0; round < ROUNDS; round++) {
        bench_run recording =
            bench_retrace(NULL, "record", content, "--frames", bench_format("%d", frames), "-o", trace, "--force");
        best = RTR_MIN(best, bench_expect(0, recording).seconds);
    }
    return best;
}

static void time_loop(void)
{
    const char *program = bench_build_path("tests/psp/guest/loop.elf");
    const char *path = bench_scratch_path("loop.rtr");
    if (!rtr_file_exists(program)) {
        puts("skipped: the loop needs mipsel-linux-gnu-gcc");
        return;
    }
    double seconds = best_recording(program, path, INT32_MAX);
    double start = bench_now();
    run("");
    double native = bench_now() - start;
    rtr_trace *trace;
    rtr_column column;
    int64_t instructions = 0;
    bench_require(rtr_trace_open(path, &trace, &bench_error) &&
                  rtr_trace_find_column(trace, "psp.instructions", &column) &&
                  rtr_trace_read_signal(trace, rtr_trace_last_frame(trace), column, &instructions, &bench_error));
    rtr_trace_close(trace);
    printf("integer loop: %.0f million instructions a second while recording; native code is %.0f times faster\n",
           (double)instructions / seconds / 1e6, seconds / native);
}

static void time_disc(const char *relative)
{
    const char *disc = bench_corpora_path(relative);
    if (!disc)
        return;
    double seconds = best_recording(disc, bench_scratch_path("disc.rtr"), DISC_FRAMES);
    double start = bench_now();
    rtr_session *session;
    bench_require(rtr_session_power_on(&(rtr_machine_desc){.content = disc}, NULL, &session, &bench_error) &&
                  rtr_session_run(session, NULL, DISC_FRAMES, (rtr_progress){0}, &bench_error) &&
                  rtr_session_close(session, &bench_error));
    printf("%s: %.0f frames a second while recording, %.0f unrecorded\n", rtr_path_name(disc), DISC_FRAMES / seconds,
           DISC_FRAMES / (bench_now() - start));
}

int main(void)
{
    time_loop();
    time_disc("pspautotests/demos/cube.iso");
    time_disc("pspautotests/input/cube.cso");
    return 0;
}
