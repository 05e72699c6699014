/* What recording costs over the bare core, from the start of the process to the sealed file. */
#include "bench/support/bare_core.h"
#include "bench/support/bench.h"
#include "trace/base/file.h"

#include <math.h>
#include <string.h>

enum { FRAMES = 12000, ROUNDS = 5 };

static void compare(const char *self, const char *core_name, const char *game, const char *script, int target)
{
    const char *core = bench_format("/usr/lib/" RTR_MULTIARCH "/libretro/%s_libretro.so", core_name);
    const char *rom = bench_corpora_path(game);
    bench_run best[2] = {{.seconds = INFINITY, .cpu_seconds = INFINITY},
                         {.seconds = INFINITY, .cpu_seconds = INFINITY}};
    for (int round = 0; rom && round < 2 * ROUNDS; round++) {
        bench_run run = bench_expect(
            0, round % 2 ? bench_retrace(NULL, "record", rom, "--core", core, "--script", script, "--frames",
                                         bench_format("%d", FRAMES), "-o", bench_scratch_path("run.rtr"), "--force")
                         : bench_program(NULL, (const char *[]){self, core, rom, script, NULL}));
        best[round % 2].seconds = RTR_MIN(best[round % 2].seconds, run.seconds);
        best[round % 2].cpu_seconds = RTR_MIN(best[round % 2].cpu_seconds, run.cpu_seconds);
    }
    if (rom)
        printf("%-16s bare %4.0f us a frame, recording %4.0f us: %+.1f%% (target +%d%%); CPU of all threads %+.1f%%\n",
               rtr_path_name(rom), best[0].seconds / FRAMES * 1e6, best[1].seconds / FRAMES * 1e6,
               (best[1].seconds / best[0].seconds - 1) * 100, target,
               (best[1].cpu_seconds / best[0].cpu_seconds - 1) * 100);
}

/* With a core, a game and a script as its arguments, this program is the peer. */
int main(int argc, char **argv)
{
    if (argc == 4) {
        rtr_script *script = NULL;
        bench_require(rtr_script_load(argv[3], (rtr_warnings){0}, &script, &bench_error) &&
                      bare_core_run(argv[1], "/nonexistent", argv[2], script, FRAMES, &bench_error));
        rtr_script_free(script);
        return 0;
    }
    const char *script = bench_shared_path("games/ten-minutes.pad");
    if (!script)
        return 0;
    printf("%d frames, the best of %d alternating runs\n", FRAMES, ROUNDS);
    compare(argv[0], "nestopia", "efp/efp.nes", script, 3);
    compare(argv[0], "nestopia", "nes-test-roms/other/BladeBuster.nes", script, 3);
    compare(argv[0], "mgba", "gba-games/anguna.gba", script, 10);
    return 0;
}
