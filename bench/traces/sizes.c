/* The size of each machine's traces, and the time to read one, beside those of another build that $RETRACE_PEER names.
 * usage: bench_sizes [PART OF A NAME...] */
#include "bench/support/bench.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TEN_MINUTES "games/ten-minutes.pad"
#define HOMEBREW "psp/homebrew.pad"
#define KLAUS "6502_65C02_functional_tests/bin_files/6502_functional_test.bin"
#define KLAUS_FLAGS "--core=6502", "--option=io=none", "--option=load=0", "--option=entry=1024"

typedef struct workload {
    const char *name;
    const char *content; /* under $RETRACE_CORPORA */
    const char *script;  /* under ../shared/corpus; NULL for a file to import */
    unsigned frames;
    const char *flags[5];
    const char *peer_flag; /* in place of the first, for a machine that the peer may lack */
} workload;

static const workload workloads[] = {
    {"NES, Nestopia, short", "efp/efp.nes", TEN_MINUTES, 600, {"--core=nestopia"}, NULL},
    {"NES, Nestopia", "efp/efp.nes", TEN_MINUTES, 36000, {"--core=nestopia"}, NULL},
    {"NES, our own", "nes-test-roms/other/BladeBuster.nes", TEN_MINUTES, 36000, {"--core=nes"}, "--core=nestopia"},
    {"Game Boy", "gbc-games/blastah.gb", TEN_MINUTES, 36000, {0}, NULL},
    {"Game Boy Color", "gbc-games/ucity.gbc", TEN_MINUTES, 36000, {0}, NULL},
    {"Game Boy Advance", "gba-games/anguna.gba", TEN_MINUTES, 36000, {0}, NULL},
    {"SNES", "snes-games/rockfall.smc", TEN_MINUTES, 36000, {0}, NULL},
    {"PS1", "psx-pong/build/template.cue", TEN_MINUTES, 2100, {"--core=pcsx_rearmed"}, NULL},
    {"6502", KLAUS, TEN_MINUTES, 3000, {KLAUS_FLAGS}, NULL},
    {"6502, bus", KLAUS, TEN_MINUTES, 300, {KLAUS_FLAGS, "--bus"}, NULL},
    {"PSP, Breakout", "psp-homebrew/psp-breakout/EBOOT.PBP", HOMEBREW, 1109, {0}, NULL},
    {"PSP, TetrisLite", "psp-homebrew/TetrisLite/build/EBOOT.PBP", HOMEBREW, 1109, {0}, NULL},
    {"CPU log", "nes-test-roms/other/nestest.log", NULL, 0, {0}, NULL},
};

typedef enum measure { WHOLE, CUT, STRIPPED, SCENARIO, READ, MEASURE_COUNT } measure;

static const char *const measure_names[] = {"whole", "cut of two frames", "stripped", "imported scenario",
                                            "get, CPU microseconds"};

/* The size of what the command wrote, or 0 if it would not. */
static uint64_t size_after(const char *output, const char *const *arguments)
{
    return bench_program(NULL, arguments).status ? 0 : bench_file_size(output);
}

static uint64_t time_read(const char *retrace, const char *trace, const char *frame)
{
    double samples[15];
    for (size_t i = 0; i < RTR_COUNT(samples); i++)
        samples[i] =
            bench_program(NULL, (const char *[]){retrace, "get", trace, "0x10", "--at", frame, NULL}).cpu_seconds;
    return (uint64_t)(1e6 * bench_median(samples, RTR_COUNT(samples)));
}

static uint64_t size_as_scenario(const char *retrace, const char *trace, const char *output)
{
    const char *text = bench_scratch_path("recording.txt");
    const char *const export[] = {retrace, "export", trace, "--format", "recording", "0x10", "0x11", "0x20:u16", NULL};
    if (bench_program(text, export).status)
        return 0;
    return size_after(output, (const char *[]){retrace, "import", text, "-o", output, "--force", NULL});
}

static void run(const workload *work, const char *retrace, const char *first_flag, uint64_t results[MEASURE_COUNT])
{
    const char *content = bench_corpora_path(work->content);
    const char *script = work->script ? bench_shared_path(work->script) : NULL;
    const char *trace = bench_scratch_path("whole.rtr");
    const char *other = bench_scratch_path("other.rtr");
    if (content && !work->script)
        results[WHOLE] = size_after(trace, (const char *[]){retrace, "import", content, "-o", trace, "--force", NULL});
    if (!content || !script)
        return;
    const char *frames = bench_format("%u", work->frames);
    const char *from = bench_format("%u", work->frames - 2);
    results[WHOLE] = size_after(trace, (const char *[]){retrace, "record", content, "--script", script, "--frames",
                                                        frames, "-o", trace, "--force", first_flag, work->flags[1],
                                                        work->flags[2], work->flags[3], work->flags[4], NULL});
    if (!results[WHOLE])
        return;
    results[CUT] = size_after(other, (const char *[]){retrace, "cut", trace, "--content", content, "--from", from, "-o",
                                                      other, "--force", NULL});
    results[STRIPPED] = size_after(other, (const char *[]){retrace, "strip", trace, "-o", other, "--force", NULL});
    results[SCENARIO] = size_as_scenario(retrace, trace, other);
    results[READ] = time_read(retrace, trace, from);
}

static void compare(const workload *work, const char *peer)
{
    uint64_t ours[MEASURE_COUNT] = {0};
    uint64_t theirs[MEASURE_COUNT] = {0};
    run(work, bench_build_path("retrace"), work->flags[0], ours);
    if (peer)
        run(work, peer, work->peer_flag ? work->peer_flag : work->flags[0], theirs);
    for (measure i = 0; i < MEASURE_COUNT; i++) {
        if (!ours[i] && i != WHOLE)
            continue;
        printf("%-22s %-22s %10" PRIu64, i == WHOLE ? work->name : "", measure_names[i], ours[i]);
        if (ours[i] && theirs[i])
            printf(" %10" PRIu64 " %+11" PRId64 " %5.0f%%", theirs[i], (int64_t)(ours[i] - theirs[i]),
                   100.0 * (double)ours[i] / (double)theirs[i]);
        puts(ours[i] ? "" : "  (could not be made)");
    }
    fflush(stdout);
}

int main(int argc, char **argv)
{
    const char *peer = getenv("RETRACE_PEER");
    printf("%-45s %10s", "trace", "bytes");
    if (peer)
        printf(" %10s %11s %6s\n", "the peer", "change", "share");
    else
        puts("  (no peer: $RETRACE_PEER is not set)");
    for (const workload *work = workloads; work < workloads + RTR_COUNT(workloads); work++) {
        bool is_chosen = argc == 1;
        for (int i = 1; i < argc; i++)
            is_chosen |= strstr(work->name, argv[i]) != NULL;
        if (is_chosen)
            compare(work, peer);
    }
    return 0;
}
