/* Reading all of a PSP's memory through the public API, on one frame and then on those that follow.
 * usage: bench_reads [TRACE...] */
#include "bench/support/bench.h"

#include <retrace/trace.h>

#include <stdio.h>

enum { RAM_SIZE = 32 << 20, FRAMES = 100 };

static double time_read(rtr_trace *trace, uint64_t frame, uint32_t address, uint8_t *bytes, size_t size)
{
    double start = bench_thread_time();
    bench_require(rtr_trace_read_memory(trace, frame, address, bytes, size, &bench_error));
    return 1e3 * (bench_thread_time() - start);
}

static void measure(const char *name, const char *path, uint8_t *ram)
{
    rtr_trace *trace;
    bench_require(rtr_trace_open(path, &trace, &bench_error));
    uint64_t last = rtr_trace_last_frame(trace);
    uint64_t middle = (rtr_trace_first_frame(trace) + last) / 2;
    double first = time_read(trace, middle, 0, ram, RAM_SIZE);
    uint64_t count = RTR_MIN(last - middle, (uint64_t)FRAMES);
    double total = 0;
    for (uint64_t i = 1; i <= count; i++)
        total += time_read(trace, middle + i, 0, ram, RAM_SIZE);
    printf("%-16s all RAM %6.1f ms, and on each next frame %5.1f ms\n", name, first, total / (double)count);
    rtr_trace_close(trace);
}

int main(int argc, char **argv)
{
    static const char *const games[] = {"TetrisLite/build", "Defend-PSP", "Yeti3D-PSP"};
    static uint8_t ram[RAM_SIZE];
    for (int i = 1; i < argc; i++)
        measure(argv[i], argv[i], ram);
    const char *script = argc == 1 ? bench_shared_path("psp/homebrew.pad") : NULL;
    const char *trace = bench_scratch_path("game.rtr");
    for (size_t i = 0; script && i < RTR_COUNT(games); i++) {
        const char *game = bench_corpora_path(bench_format("psp-homebrew/%s/EBOOT.PBP", games[i]));
        if (!game)
            continue;
        bench_expect(0, bench_retrace(NULL, "record", game, "--script", script, "-o", trace, "--force"));
        measure(games[i], trace, ram);
        bench_run search = bench_expect(0, bench_retrace(NULL, "search", trace, "--still", "100..1000"));
        printf("%-16s search --still over 900 frames %.2f s\n", "", search.cpu_seconds);
    }
    return 0;
}
