/* Real PSP games while recording. The peer is another build of retrace, named by $RETRACE_PEER.
 * usage: bench_psp_games [PART OF A NAME...] */
#include "bench/support/bench.h"
#include "trace/base/file.h"
#include "trace/model/names.h"
#include "trace/read/inspect.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct recording {
    bool ran_to_end;
    double frames_per_second;
    double cpu_seconds;
    uint64_t bytes;
} recording;

static recording record(const char *retrace, const char *game, const char *script)
{
    const char *path = bench_scratch_path("game.rtr");
    bench_run run =
        bench_program(NULL, (const char *[]){retrace, "record", game, "--script", script, "-o", path, "--force", NULL});
    if (run.status > 1)
        return (recording){0};
    rtr_trace *trace;
    bench_require(rtr_trace_open(path, &trace, &bench_error));
    uint64_t last = rtr_trace_last_frame(trace);
    uint64_t stop;
    bench_require(rtr_trace_find_event(trace, RTR_NAME_STOP, last, &stop, &bench_error));
    rtr_trace_close(trace);
    return (recording){stop == UINT64_MAX, (double)(last + 1) / run.seconds, run.cpu_seconds, bench_file_size(path)};
}

static void print_recording(recording result)
{
    if (result.ran_to_end)
        printf(" %9.0f %7.2f %11" PRIu64, result.frames_per_second, result.cpu_seconds, result.bytes);
    else
        printf(" %29s", "stops early");
}

static void measure(const char *name, const char *game, const char *script, const char *peer)
{
    printf("%-28s", name);
    recording ours = record(bench_build_path("retrace"), game, script);
    print_recording(ours);
    if (peer) {
        recording theirs = record(peer, game, script);
        print_recording(theirs);
        if (ours.ran_to_end && theirs.ran_to_end)
            printf(" %6.1fx %7.1fx", ours.frames_per_second / theirs.frames_per_second,
                   (double)theirs.bytes / (double)ours.bytes);
    }
    putchar('\n');
}

static bool is_chosen(const char *name, int count, char **parts)
{
    for (int i = 0; i < count; i++)
        if (strstr(name, parts[i]))
            return true;
    return count == 0;
}

int main(int argc, char **argv)
{
    const char *folder = bench_corpora_path("psp-homebrew");
    const char *script = bench_shared_path("psp/homebrew.pad");
    if (!folder || !script)
        return 0;
    const char *peer = getenv("RETRACE_PEER");
    rtr_words games = {0};
    bench_require(rtr_folder_walk(folder, "EBOOT.PBP", &games, &bench_error));
    printf("%-28s %9s %7s %11s", "game", "frames/s", "CPU s", "bytes");
    if (peer)
        printf(" %9s %7s %11s %7s %8s\n", "the peer", "CPU s", "bytes", "faster", "smaller");
    else
        puts("  (no peer: $RETRACE_PEER is not set)");
    for (size_t i = 0; i < games.count; i++) {
        const char *relative = games.items[i] + strlen(folder) + 1;
        const char *name = bench_format("%.*s", (int)strcspn(relative, "/"), relative);
        if (is_chosen(name, argc - 1, argv + 1))
            measure(name, games.items[i], script, peer);
    }
    rtr_words_free(&games);
    return 0;
}
