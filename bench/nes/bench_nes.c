/* What recording real games on our NES costs beside Nestopia, in CPU time of all threads. */
#include "bench/support/bench.h"
#include "trace/base/file.h"

#include <inttypes.h>
#include <stdio.h>

enum { ROUNDS = 3, FRAMES = 6000 };
typedef enum side { NESTOPIA, OURS, WITH_BUS, SIDES } side;

static const char *const games[] = {
    "efp/efp.nes",
    "nes-test-roms/nes15-1.0.0/nes15-NTSC.nes",
    "nes-test-roms/other/BladeBuster.nes",
    "quickerNES/tests/roms/nova.nes",
    "nes-test-roms/scanline/scanline.nes", /* which writes to the PPU in the middle of many lines */
};

static void compare(const char *rom, const char *script)
{
    const char *trace = bench_scratch_path("run.rtr");
    double seconds[SIDES][ROUNDS];
    /* The sides take turns, so that a machine whose speed drifts slows all alike. */
    for (size_t round = 0; round < ROUNDS; round++) {
        for (side which = NESTOPIA; which < SIDES; which++) {
            bench_run run = bench_retrace(NULL, "record", rom, "--core", which == NESTOPIA ? "nestopia" : "nes",
                                          "--script", script, "--frames", bench_format("%d", FRAMES), "-o", trace,
                                          "--force", which == WITH_BUS ? "--bus" : NULL);
            seconds[which][round] = bench_expect(0, run).cpu_seconds;
        }
    }
    double peer = bench_median(seconds[NESTOPIA], ROUNDS);
    printf("%-16s Nestopia %4.0f us a frame; ours %.2f times that (target 1.25), with the bus %.2f (1.75) and %" PRIu64
           " bytes a frame\n",
           rtr_path_name(rom), peer / FRAMES * 1e6, bench_median(seconds[OURS], ROUNDS) / peer,
           bench_median(seconds[WITH_BUS], ROUNDS) / peer, bench_file_size(trace) / FRAMES);
}

int main(void)
{
    const char *script = bench_shared_path("games/ten-minutes.pad");
    for (size_t i = 0; script && i < RTR_COUNT(games); i++) {
        const char *rom = bench_corpora_path(games[i]);
        if (rom)
            compare(rom, script);
    }
    return 0;
}
