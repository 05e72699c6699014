/* What recording all of a PS1's RAM costs over the bare core, in CPU time of the whole process. */
#include "bench/support/bare_core.h"
#include "bench/support/bench.h"
#include "trace/base/file.h"

#include <inttypes.h>
#include <string.h>

enum { FRAMES = 900, ROUNDS = 3, TARGET_PERCENT = 50 };

static const char *guest_path(const char *name)
{
    return bench_build_path(bench_format("tests/pad/ps1/%s", name));
}

static double seconds_of(bench_run run)
{
    return bench_expect(0, run).cpu_seconds;
}

static void compare(const char *self, const char *core, const char *name, const char *opening)
{
    const char *route = bench_scratch_path("route.pad");
    const char *trace = bench_scratch_path("run.rtr");
    const char *text = bench_format("wait 10\n%s\nwait %d\n", opening, FRAMES - 12);
    bench_require(rtr_file_write(route, true, text, strlen(text), &bench_error));
    double bare[ROUNDS];
    double recorded[ROUNDS];
    for (unsigned round = 0; round < ROUNDS; round++) {
        bare[round] = seconds_of(bench_program(NULL, (const char *[]){self, core, route, NULL}));
        recorded[round] =
            seconds_of(bench_retrace(NULL, "record", guest_path("menu.exe"), "--core", core, "--system-dir",
                                     guest_path(""), "--script", route, "-o", trace, "--force"));
    }
    double peer = bench_median(bare, ROUNDS);
    double ours = bench_median(recorded, ROUNDS);
    printf("%-34s bare core %4.0f us a frame, recording %4.0f us: %+.0f%% (target: at most +%d%%), %" PRIu64 " bytes\n",
           name, peer / FRAMES * 1e6, ours / FRAMES * 1e6, (ours / peer - 1) * 100, TARGET_PERCENT,
           bench_file_size(trace));
}

/* With a core and a script as its arguments, this program is the peer. */
int main(int argc, char **argv)
{
    if (argc == 3) {
        rtr_script *script = NULL;
        bench_require(rtr_script_load(argv[2], (rtr_warnings){0}, &script, &bench_error) &&
                      bare_core_run(argv[1], guest_path(""), guest_path("menu.exe"), script, FRAMES, &bench_error));
        rtr_script_free(script);
        return 0;
    }
    const char *core = "/usr/lib/" RTR_MULTIARCH "/libretro/mednafen_psx_libretro.so";
    if (!rtr_file_exists(core) || !rtr_file_exists(guest_path("menu.exe"))) {
        printf("skipped: needs %s, and mipsel-linux-gnu-gcc to build the guest\n", core);
        return 0;
    }
    printf("PS1, %d frames, median of %d runs\n", FRAMES, ROUNDS);
    compare(argv[0], core, "an idle menu:", "hold START 2");
    compare(argv[0], core, "1,024 words changing each frame:", "hold START 1\nhold CROSS 1");
    return 0;
}
