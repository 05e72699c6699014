/* `who-wrote` on an hour of the game in tests/debug/overrun, beside running the hour. */
#include "bench/support/bench.h"
#include "trace/base/file.h"

#include <stdio.h>
#include <string.h>

enum { HOUR = 216000, ROUNDS = 3, KEYFRAME_INTERVAL = 1024, PRESSES = 9, PRESS_FRAMES = 4 };

/* The worst place for a write is just before a keyframe, where the replay is longest. */
static int frame_before_keyframe(int near)
{
    return near / KEYFRAME_INTERVAL * KEYFRAME_INTERVAL - PRESS_FRAMES;
}

/* `saved_bag` changes at the start of the hour, and `lives` at its end. */
static const char *write_script(void)
{
    int copy = frame_before_keyframe(2 * KEYFRAME_INTERVAL);
    int overrun = frame_before_keyframe(HOUR);
    const char *text = bench_format("wait %d\nhold CROSS 2\nwait %d\nrepeat %d\nhold CIRCLE 2\nwait 2\nend\n", copy,
                                    overrun - copy - 2 - (PRESSES - 1) * PRESS_FRAMES, PRESSES);
    const char *path = bench_scratch_path("hour.pad");
    bench_require(rtr_file_write(path, true, text, strlen(text), &bench_error));
    return path;
}

static double time_who_wrote(const char *trace, const char *value)
{
    double samples[ROUNDS];
    for (int round = 0; round < ROUNDS; round++)
        samples[round] = bench_expect(0, bench_retrace(NULL, "who-wrote", trace, value)).seconds;
    return bench_median(samples, ROUNDS);
}

int main(void)
{
    static const char *const games[] = {"overrun.nes", "overrun_psp.elf", "overrun_gba.gba"};
    const char *script = write_script();
    const char *trace = bench_scratch_path("hour.rtr");
    for (size_t i = 0; i < sizeof games / sizeof *games; i++) {
        const char *game = bench_build_path(bench_format("tests/debug/overrun/%s", games[i]));
        if (!rtr_file_exists(game)) {
            printf("skipped: needs the cross compiler that builds %s\n", games[i]);
            continue;
        }
        bench_run whole = bench_expect(0, bench_retrace(NULL, "record", game, "--script", script, "--frames",
                                                        bench_format("%d", HOUR), "-o", trace, "--force"));
        printf("%s: who-wrote of a write in the first minute %.2f s, and in the last %.2f s; running the hour %.0f s\n",
               games[i], time_who_wrote(trace, "saved_bag:u8"), time_who_wrote(trace, "lives"), whole.seconds);
    }
    return 0;
}
