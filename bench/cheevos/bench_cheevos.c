/* The whole `retrace cheevos` process over real recordings, beside librcheevos's evaluation alone; and the size of
 * those recordings as .rtr files, beside xz. */
#include "bench/cheevos/table.h"
#include "bench/support/bench.h"
#include "trace/base/file.h"
#include "trace/base/json.h"
#include "trace/formats/playtest/rows.h"

#include <fcntl.h>
#include <glob.h>
#include <inttypes.h>
#include <rcheevos/rc_runtime.h>
#include <rcheevos/rc_runtime_types.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { OWN_RUNS = 15, MEMORY_SIZE = 1 << 16, LARGEST_FILE = 1 << 28, MOST_ARGUMENTS = 8 };

typedef struct change {
    uint64_t frame;
    rtr_range place;
    uint32_t value;
} change;

/* Decoded ahead, so that the peer is timed on evaluation alone. */
typedef struct recording {
    const char *trace_path;
    RTR_ARRAY(change) changes;
    uint64_t first_frame;
    uint64_t last_frame;
} recording;

static uint8_t memory[MEMORY_SIZE + sizeof(uint32_t)];
/* The peer's event handler takes no pointer. */
static uint64_t peer_frame;
static uint64_t peer_frame_sum;

static unsigned peek(unsigned address, unsigned size, void *unused)
{
    (void)unused;
    if (address >= MEMORY_SIZE)
        return 0;
    const uint8_t *bytes = memory + address;
    if (size == 1)
        return bytes[0];
    unsigned low = bytes[0] | bytes[1] << 8;
    return size == 2 ? low : low | bytes[2] << 16 | (unsigned)bytes[3] << 24;
}

static void on_event(const rc_runtime_event_t *event)
{
    if (event->type == RC_RUNTIME_EVENT_ACHIEVEMENT_TRIGGERED)
        peer_frame_sum += peer_frame;
}

static void decode(const char *path, recording *decoded)
{
    rtr_playtest_rows rows;
    bench_require(rtr_playtest_rows_open(path, (rtr_warnings){0}, &rows, &bench_error));
    while (rtr_playtest_rows_next(&rows)) {
        rtr_playtest_rows_apply(&rows);
        decoded->first_frame = rows.count == 1 ? rows.frame : decoded->first_frame;
        decoded->last_frame = rows.frame;
        for (size_t i = 0; i < rows.written.count; i++) {
            const rtr_playtest_cell *cell = rows.written.items[i];
            bench_require(cell->range.address >= MEMORY_SIZE ||
                          RTR_ARRAY_PUSH(decoded->changes, (change){rows.frame, cell->range, cell->value}) ||
                          rtr_fail_memory(&bench_error));
        }
    }
    bench_require(rtr_playtest_rows_close(&rows, &bench_error));
}

static void activate(rc_runtime_t *runtime, const json_t *set, bool everything)
{
    size_t index;
    const json_t *asset;
    int status = RC_OK;
    rc_runtime_init(runtime);
    json_array_foreach(json_object_get(set, "Achievements"), index, asset)
    {
        const char *logic = json_string_value(json_object_get(asset, "MemAddr"));
        status |= rc_runtime_activate_achievement(runtime, (unsigned)index + 1, logic, NULL, 0);
    }
    json_array_foreach(json_object_get(set, everything ? "Leaderboards" : ""), index, asset)
    {
        const char *logic = json_string_value(json_object_get(asset, "Mem"));
        status |= rc_runtime_activate_lboard(runtime, (unsigned)index + 1, logic, NULL, 0);
    }
    if (everything)
        status |= rc_runtime_activate_richpresence(
            runtime, json_string_value(json_object_get(set, "RichPresencePatch")), NULL, 0);
    bench_require(status == RC_OK || rtr_fail(&bench_error, RTR_ERROR_INVALID, "librcheevos refuses the set"));
}

static double time_frames(const recording *played, rc_runtime_t *runtime)
{
    const change *next = played->changes.items;
    const change *end = next + played->changes.count;
    memset(memory, 0, sizeof memory);
    double start = bench_thread_time();
    for (peer_frame = played->first_frame; peer_frame <= played->last_frame; peer_frame++) {
        for (; next < end && next->frame == peer_frame; next++)
            for (uint32_t i = 0; i < next->place.size; i++)
                memory[next->place.address + i] = (uint8_t)(next->value >> 8 * i);
        if (runtime)
            rc_runtime_do_frame(runtime, on_event, peek, NULL, NULL);
    }
    return bench_thread_time() - start;
}

/* Neither parsing nor keeping the memory up to date is counted. */
static double time_peer(const recording *recordings, size_t count, const json_t *set, bool everything)
{
    double seconds = 0;
    for (size_t i = 0; i < count; i++) {
        rc_runtime_t runtime;
        activate(&runtime, set, everything);
        seconds += time_frames(&recordings[i], &runtime) - time_frames(&recordings[i], NULL);
        rc_runtime_destroy(&runtime);
    }
    return seconds;
}

static double time_retrace(const char *const *arguments, const char *output)
{
    return bench_expect(0, bench_program(output, arguments)).cpu_seconds;
}

static void compare_speed(const char *folder, const recording *recordings, size_t count, bool everything)
{
    json_t *set;
    bench_require(rtr_json_read(bench_format("%s/5260.json", folder), &set, &bench_error));
    const char **arguments = calloc(count + MOST_ARGUMENTS, sizeof *arguments);
    bench_require(arguments || rtr_fail_memory(&bench_error));
    const char **next = arguments;
    *next++ = bench_build_path("retrace");
    *next++ = "cheevos";
    *next++ = "--jobs=1";
    /* The peer has no other way to read unrecorded bytes. */
    *next++ = "--assume-zero";
    if (!everything)
        *next++ = "--tsv=achievements";
    *next++ = bench_format("%s/5260-User.txt", folder);
    for (size_t i = 0; i < count; i++)
        *next++ = recordings[i].trace_path;

    const char *output = bench_scratch_path("results");
    double peer_seconds = 0;
    double own[OWN_RUNS];
    peer_frame_sum = 0;
    /* Our runs are spread among the peer's recordings, so that both meet the same load. */
    for (size_t run = 0; run < OWN_RUNS; run++) {
        size_t first = count * run / OWN_RUNS;
        peer_seconds += time_peer(recordings + first, count * (run + 1) / OWN_RUNS - first, set, everything);
        own[run] = time_retrace(arguments, output);
    }
    bench_require(everything || bench_sum_trigger_frames(output) == peer_frame_sum ||
                  rtr_fail(&bench_error, RTR_ERROR_INVALID, "the two disagree about trigger frames"));
    double own_seconds = bench_median(own, RTR_COUNT(own));
    printf("%-40s librcheevos %7.1f ms   retrace %5.1f ms   %5.1f times faster\n",
           everything ? "achievements, leaderboards and presence" : "achievements (--tsv achievements)",
           peer_seconds * 1e3, own_seconds * 1e3, peer_seconds / own_seconds);
    free(arguments);
    json_decref(set);
}

/* From a copy, so that the meta.json beside it stays out. */
static const char *import_alone(const char *path, size_t number)
{
    rtr_buffer text = {0};
    const char *copy = bench_scratch_path(RTR_PLAYTEST_RECORDING);
    const char *trace_path = bench_scratch_path(bench_format("scenario-%zu.rtr", number));
    bench_require(rtr_file_read(path, LARGEST_FILE, &text, &bench_error) &&
                  rtr_file_write(copy, true, text.data, text.size, &bench_error) &&
                  (!bench_retrace(NULL, "import", copy, "-o", trace_path).status ||
                   rtr_fail(&bench_error, RTR_ERROR_INVALID, "%s could not be imported", path)));
    rtr_buffer_free(&text);
    return trace_path;
}

static uint64_t xz_size(const char *path)
{
    const char *packed = bench_scratch_path("recording.xz");
    bench_require(!bench_program(packed, (const char *[]){"xz", "-9", "-T1", "-c", path, NULL}).status ||
                  rtr_fail(&bench_error, RTR_ERROR_INVALID, "xz failed on %s", path));
    return bench_file_size(packed);
}

int main(void)
{
    const char *folder = bench_shared_path("achievements/monster-force");
    glob_t found;
    if (!folder || glob(bench_format("%s/scenarios/*/" RTR_PLAYTEST_RECORDING, folder), 0, NULL, &found) != 0)
        return 0;
    size_t count = found.gl_pathc;
    recording *recordings = calloc(count, sizeof *recordings);
    bench_require(recordings || rtr_fail_memory(&bench_error));
    uint64_t frames = 0;
    uint64_t text_bytes = 0;
    uint64_t xz_bytes = 0;
    uint64_t trace_bytes = 0;
    for (size_t i = 0; i < count; i++) {
        const char *path = found.gl_pathv[i];
        decode(path, &recordings[i]);
        recordings[i].trace_path = import_alone(path, i);
        frames += recordings[i].last_frame - recordings[i].first_frame + 1;
        text_bytes += bench_file_size(path);
        xz_bytes += xz_size(path);
        trace_bytes += bench_file_size(recordings[i].trace_path);
    }
    printf("%zu recordings of %" PRIu64 " frames in all\n", count, frames);
    printf("bytes: text %" PRIu64 ", xz -9 %" PRIu64 ", .rtr %" PRIu64 " (%.2f times smaller than xz)\n", text_bytes,
           xz_bytes, trace_bytes, (double)xz_bytes / (double)trace_bytes);
    printf("processor time on one thread: rc_runtime_do_frame alone, and the whole retrace process (median of %d)\n",
           OWN_RUNS);
    compare_speed(folder, recordings, count, false);
    compare_speed(folder, recordings, count, true);
    for (size_t i = 0; i < count; i++)
        free(recordings[i].changes.items);
    free(recordings);
    globfree(&found);
    return 0;
}
