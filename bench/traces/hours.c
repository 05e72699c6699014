/* Long recordings: reading at their end, diffing them, and the memory that making them takes. */
#include "bench/support/bench.h"
#include "bench/traces/ram_dump.h"
#include "trace/base/file.h"
#include "trace/read/inspect.h"

#include <inttypes.h>
#include <string.h>

enum { MINUTE = 3600, HOUR = 60 * MINUTE, ROUNDS = 21, PEER_ROUNDS = 3, NES_RAM = 2048 };

/* The ten-minute script, again and again. */
static const char *write_script(const char *name, const char *ten_minutes, int repeats, const char *ending)
{
    const char *path = bench_scratch_path(name);
    const char *text = bench_format("repeat %d\n%s\nend\n%s", repeats, ten_minutes, ending);
    bench_require(rtr_file_write(path, true, text, strlen(text), &bench_error));
    return path;
}

static bench_run record(const char *rom, const char *script, int frames, const char *trace)
{
    return bench_expect(0, bench_retrace(NULL, "record", rom, "--core", "nestopia", "--script", script, "--frames",
                                         bench_format("%d", frames), "-o", trace, "--force"));
}

/* Opening is left out, since it would hide the difference. */
static double time_read(const char *path, uint64_t frame, uint32_t address)
{
    double samples[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        rtr_trace *trace;
        bench_require(rtr_trace_open(path, &trace, &bench_error));
        double start = bench_thread_time();
        bench_require(rtr_trace_read_memory(trace, frame, address, &(uint8_t){0}, 1, &bench_error));
        samples[round] = bench_thread_time() - start;
        rtr_trace_close(trace);
    }
    return bench_median(samples, ROUNDS);
}

static double time_command(int status, const char *command, const char *trace, const char *third, const char *fourth)
{
    double samples[ROUNDS];
    for (int round = 0; round < ROUNDS; round++)
        samples[round] = bench_expect(status, bench_retrace(NULL, command, trace, third, fourth)).seconds;
    return bench_median(samples, ROUNDS);
}

static void compare_reads(const char *trace)
{
    double reads[2] = {time_read(trace, 1000, 0x20), time_read(trace, HOUR - 1, 0x20)};
    double commands[2] = {time_command(0, "get", trace, "--at=1000", "0x20"),
                          time_command(0, "get", trace, "0x20", NULL)};
    printf(
        "one address at frame 1000 and at the end of an hour: %.0f and %.0f us (%.2f times); `get` %.2f and %.2f ms\n",
        reads[0] * 1e6, reads[1] * 1e6, reads[1] / reads[0], commands[0] * 1e3, commands[1] * 1e3);
}

static const char *dump_of(const char *path)
{
    rtr_trace *trace;
    const char *dump = bench_format("%s.zst", path);
    bench_require(rtr_trace_open(path, &trace, &bench_error));
    write_ram_dump(trace, 0, 3, dump);
    rtr_trace_close(trace);
    return dump;
}

static void compare_diffs(const char *a, const char *b)
{
    const char *dumps[2] = {dump_of(a), dump_of(b)};
    double samples[PEER_ROUNDS];
    uint64_t frame = 0;
    for (int round = 0; round < PEER_ROUNDS; round++) {
        double start = bench_now();
        frame = compare_ram_dumps(dumps[0], dumps[1], NES_RAM);
        samples[round] = bench_now() - start;
    }
    double peer = bench_median(samples, PEER_ROUNDS);
    double ours = time_command(1, "diff", a, b, "--no-replay");
    printf("two hours that part at frame %" PRIu64 ": the whole `diff` process %.1f ms, comparing zstd dumps %.0f ms: "
           "%.0f times faster\n",
           frame, ours * 1e3, peer * 1e3, peer / ours);
}

int main(void)
{
    const char *ten_minutes = bench_shared_path("games/ten-minutes.pad");
    const char *rom = bench_corpora_path("nes-test-roms/other/BladeBuster.nes");
    rtr_buffer text = {0};
    if (!ten_minutes || !rom)
        return 0;
    bench_require(rtr_file_read(ten_minutes, 1 << 20, &text, &bench_error));
    const char *script = write_script("long.pad", (const char *)text.data, 10, "");
    const char *a = bench_scratch_path("a.rtr");
    const char *b = bench_scratch_path("b.rtr");
    long peaks[2] = {record(rom, script, 10 * MINUTE, a).peak_kib, record(rom, script, 100 * MINUTE, a).peak_kib};
    printf("peak memory recording 10 minutes %ld KiB, and 100 minutes %ld KiB\n", peaks[0], peaks[1]);
    record(rom, script, HOUR, a);
    /* The second run lets go of the pad for the last lines of the hour. */
    const char *lines = (const char *)text.data;
    int most = (int)((char *)memrchr(lines, '\n', text.size * 97 / 100) - lines);
    record(rom, write_script("parting.pad", lines, 5, bench_format("%.*s\n", most, lines)), HOUR, b);
    compare_reads(a);
    compare_diffs(a, b);
    return 0;
}
