/* What RetroArch's wrapper costs over the core that it wraps. */
#include "bench/support/bench.h"
#include "bench/support/overhead.h"
#include "trace/base/file.h"

#include <stdlib.h>

enum { FRAMES = 10000, TARGET_PERCENT = 5 };

static const char core[] = "/usr/lib/" RTR_MULTIARCH "/libretro/nestopia_libretro.so";

int main(void)
{
    static const char *const games[] = {"efp/efp.nes", "nes-test-roms/other/BladeBuster.nes"};
    const char *script = bench_shared_path("games/ten-minutes.pad");
    if (!script)
        return 0;
    const char *folder = bench_scratch_path("wrapper");
    setenv("XDG_CACHE_HOME", folder, true);
    bench_expect(0, bench_retrace(NULL, "retroarch", core, "--into", folder, "--traces", folder));
    const char *wrapper = bench_format("%s/nestopia_libretro.so", folder);
    for (size_t i = 0; i < RTR_COUNT(games); i++) {
        rtr_machine_desc desc = {.core = core, .content = bench_corpora_path(games[i])};
        if (desc.content)
            bench_wrapper_overhead(rtr_path_name(games[i]), &desc, wrapper, script, FRAMES, TARGET_PERCENT);
    }
    return 0;
}
