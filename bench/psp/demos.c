/* Records each demo program of pspautotests, and lists those that draw nothing. */
#include "bench/support/bench.h"
#include "trace/base/file.h"

#include <ftw.h>
#include <jansson.h>

#define FRAMES "300"

enum { OPEN_FOLDERS = 16 };

static unsigned program_count, drawing_count;
static double slowest;

static int survey(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status;
    if (kind != FTW_F || !(rtr_path_has_extension(path, "elf") || rtr_path_has_extension(path, "prx") ||
                           rtr_path_has_extension(path, "pbp")))
        return 0;
    const char *trace = bench_scratch_path("demo.rtr");
    const char *report = bench_scratch_path("demo.json");
    bench_run run = bench_expect(0, bench_retrace(NULL, "record", path, "--frames", FRAMES, "-o", trace, "--force"));
    bench_expect(0, bench_retrace(report, "diagnose", trace, "--json"));
    json_t *diagnosis = json_load_file(report, 0, NULL);
    const char *stop = json_string_value(json_object_get(json_object_get(diagnosis, "stop"), "reason"));
    if (json_is_true(json_object_get(json_object_get(diagnosis, "screen"), "ever_showed_picture")))
        drawing_count++;
    else
        printf("%-20s no picture; %s\n", path + place->base, stop ? stop : "still running");
    json_decref(diagnosis);
    program_count++;
    slowest = RTR_MAX(slowest, run.seconds);
    return 0;
}

int main(void)
{
    const char *folders[] = {bench_corpora_path("pspautotests/demos"), bench_corpora_path("pspautotests/demos_ex")};
    for (size_t i = 0; i < RTR_COUNT(folders); i++)
        if (!folders[i] || nftw(folders[i], survey, OPEN_FOLDERS, FTW_PHYS) != 0)
            return folders[i] != NULL;
    printf("%u programs were recorded for up to " FRAMES " frames, the slowest in %.0f s; %u drew a picture\n",
           program_count, slowest, drawing_count);
    return 0;
}
