/* What shrinking five minutes of random play costs, beside one replay of it. With arguments, only those bugs. */
#include "bench/support/bench.h"
#include "trace/base/file.h"
#include "trace/base/hash.h"

#include <jansson.h>
#include <stdio.h>
#include <string.h>

enum { FRAMES = 18000, LONGEST_HOLD = 16, MOST_PLANTED = 4 };

#define TRAPS "tests/replay/roms/traps.nes"
#define BRICKS "bench/shrink/bricks.bin"

typedef struct bug {
    const char *name;
    const char *content;
    const char *assertion; /* NULL for a fault */
    struct {
        unsigned frame;
        const char *mask;
    } planted[MOST_PLANTED]; /* presses that random play never makes */
} bug;

static const bug bugs[] = {
    {"early", TRAPS, "memory 0x10 never = 1", {{0}}},
    {"twelve-presses", TRAPS, "memory 0x14 never = 1", {{0}}},
    {"late", TRAPS, "memory 0x11 never = 1", {{17000, "SELECT+LEFT"}, {17020, "SELECT+RIGHT"}}},
    {"far-apart", TRAPS, "memory 0x12 = 0", {{3300, "SELECT+A"}, {9500, "SELECT+B"}, {17200, "SELECT+UP"}}},
    {"fault", TRAPS, NULL, {{2000, "SELECT+A"}, {7000, "SELECT+B"}, {12000, "SELECT+UP"}, {17500, "SELECT+DOWN"}}},
    {"by-the-clock", TRAPS, "memory 0x13 never = 1", {{3300, "SELECT+A"}, {9500, "SELECT+B"}, {17200, "SELECT+UP"}}},
    {"game-over", BRICKS, "memory 0 never = 3", {{0}}},
    {"score", BRICKS, "memory 2 never >= 0x30", {{0}}},
};

static unsigned pick(uint64_t *seed, size_t count)
{
    *seed = rtr_hash(seed, sizeof *seed);
    return (unsigned)(*seed % count);
}

static void write_play(const bug *own, const char *path)
{
    static const char *const masks[] = {"A",     "B",       "START",  "UP",     "DOWN",    "LEFT",
                                        "RIGHT", "RIGHT+A", "LEFT+A", "LEFT+B", "UP+RIGHT"};
    rtr_buffer text = {0};
    uint64_t seed = 1;
    size_t next = 0;
    for (unsigned frame = 0; frame < FRAMES;) {
        const char *mask = masks[pick(&seed, RTR_COUNT(masks))];
        if (next < MOST_PLANTED && own->planted[next].mask && frame >= own->planted[next].frame)
            mask = own->planted[next++].mask;
        unsigned held = 1 + pick(&seed, LONGEST_HOLD);
        unsigned waited = 1 + pick(&seed, LONGEST_HOLD / 2);
        rtr_buffer_printf(&text, "hold %s %u\nwait %u\n", mask, held, waited);
        frame += held + waited;
    }
    bench_require(rtr_file_write(path, RTR_REPLACE_EDITED, text.data, text.size, &bench_error));
    rtr_buffer_free(&text);
}

static long long figure(const json_t *report, const char *part, const char *key)
{
    return json_integer_value(json_object_get(part ? json_object_get(report, part) : report, key));
}

static void measure(const bug *own)
{
    const char *script = bench_scratch_path("play.pad");
    const char *trace = bench_scratch_path("play.rtr");
    const char *test = bench_scratch_path("bug.rtest");
    const char *output = bench_scratch_path("report.json");
    const char *lines = bench_format("test it\n%s\n", own->assertion ? own->assertion : "");
    write_play(own, script);
    bench_require(rtr_file_write(test, RTR_REPLACE_EDITED, lines, strlen(lines), &bench_error));
    bench_expect(own->assertion ? 0 : 1,
                 bench_retrace(NULL, "record", bench_build_path(own->content), "--script", script, "-o", trace,
                               "--force", strcmp(own->content, TRAPS) == 0 ? "--core=nes" : NULL));
    bench_run replay = bench_expect(0, bench_retrace(NULL, "replay", trace));
    bench_run run = bench_expect(0, bench_retrace(output, "shrink", trace, "-o", bench_scratch_path("least.rtr"),
                                                  "--force", "--json", own->assertion ? "--test" : NULL, test));
    json_t *report = json_load_file(output, 0, NULL);
    printf("%-15s %4lld presses to %2lld in %5lld frames; %4lld trials, with the frames of %4.1f replays; %5.1f s, the "
           "time of %4.1f (target 20), the CPU time of %4.1f\n",
           own->name, figure(report, "before", "presses"), figure(report, "after", "presses"),
           figure(report, "after", "frames"), figure(report, NULL, "trials"),
           (double)figure(report, NULL, "frames_run") / (double)figure(report, "before", "frames"), run.seconds,
           run.seconds / replay.seconds, run.cpu_seconds / replay.cpu_seconds);
    fflush(stdout);
    json_decref(report);
}

int main(int argc, char **argv)
{
    if (!rtr_file_exists(bench_build_path(BRICKS))) {
        puts("skipped: needs cc65");
        return 0;
    }
    for (size_t i = 0; i < RTR_COUNT(bugs); i++) {
        bool is_chosen = argc == 1;
        for (int j = 1; j < argc; j++)
            is_chosen |= strcmp(argv[j], bugs[i].name) == 0;
        if (is_chosen)
            measure(&bugs[i]);
    }
    return 0;
}
