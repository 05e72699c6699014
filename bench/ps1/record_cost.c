/* What recording all of a PS1's RAM costs over the bare core. */
#include "bench/support/bench.h"
#include "bench/support/overhead.h"
#include "trace/base/file.h"

#include <string.h>

#define CORE "/usr/lib/" RTR_MULTIARCH "/libretro/mednafen_psx_libretro.so"
enum { FRAMES = 1800, TARGET_PERCENT = 50 };

static const char *guest_path(const char *name)
{
    return bench_build_path(bench_format("tests/pad/ps1/%s", name));
}

static void compare(const char *title, const char *opening)
{
    const char *route = bench_scratch_path("route.pad");
    const char *text = bench_format("wait 10\n%s\n", opening);
    bench_require(rtr_file_write(route, true, text, strlen(text), &bench_error));
    bench_overhead(title,
                   &(rtr_machine_desc){.core = CORE, .content = guest_path("menu.exe"), .system_dir = guest_path("")},
                   route, FRAMES, TARGET_PERCENT);
}

int main(void)
{
    if (!rtr_file_exists(CORE) || !rtr_file_exists(guest_path("menu.exe"))) {
        printf("skipped: needs %s, and mipsel-linux-gnu-gcc to build the guest\n", CORE);
        return 0;
    }
    compare("an idle menu", "hold START 2");
    compare("1,024 words changing each frame", "hold START 1\nhold CROSS 1");
    return 0;
}
