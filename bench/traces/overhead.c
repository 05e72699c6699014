/* What recording real games costs over the bare core. */
#include "bench/support/overhead.h"

#include "bench/support/bench.h"
#include "trace/base/file.h"

enum { FRAMES = 36000 }; /* the whole script */

static void compare(const char *core_name, const char *game, const char *script, int target_percent)
{
    const char *core = bench_format("/usr/lib/" RTR_MULTIARCH "/libretro/%s_libretro.so", core_name);
    const char *rom = bench_corpora_path(game);
    if (rom)
        bench_overhead(rtr_path_name(rom), &(rtr_machine_desc){.core = core, .content = rom}, script, FRAMES,
                       target_percent);
}

int main(void)
{
    const char *script = bench_shared_path("games/ten-minutes.pad");
    if (!script)
        return 0;
    compare("nestopia", "efp/efp.nes", script, 3);
    compare("nestopia", "nes-test-roms/other/BladeBuster.nes", script, 3);
    compare("mgba", "gba-games/anguna.gba", script, 10);
    return 0;
}
