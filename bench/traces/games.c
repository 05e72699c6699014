/* Ten minutes of real games: their digests, their replays, and their sizes beside zstd's of the RAM alone. */
#include "bench/support/bench.h"
#include "bench/traces/ram_dump.h"
#include "trace/base/file.h"
#include "trace/read/inspect.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name; /* in ram.tsv, for the games that it has */
    const char *rom;
} games[] = {
    {"efp", "efp/efp.nes"},
    {"BladeBuster", "nes-test-roms/other/BladeBuster.nes"},
    {"nes15", "nes-test-roms/nes15-1.0.0/nes15-NTSC.nes"},
    {NULL, "gbc-games/blastah.gb"},
    {NULL, "gbc-games/burly.gbc"},
    {NULL, "gba-games/anguna.gba"},
    {NULL, "snes-games/rockfall.smc"},
};

typedef struct sizes {
    uint64_t file;
    uint64_t ram;
    uint64_t peer;
} sizes;

static void check_digests(const char *game, const char *trace, const char *table)
{
    const char *dump = bench_scratch_path("ram");
    const char *start = bench_format("\n%s\t", game);
    size_t count = 0;
    for (const char *row = table; (row = strstr(row, start)); count++) {
        char *expected;
        char digest[RTR_SHA256_TEXT];
        row += strlen(start);
        const char *frame = bench_format("%lu", strtoul(row, &expected, 10));
        bench_expect(0, bench_retrace(dump, "dump", trace, "--at", frame, "--range", "0+2048"));
        bench_require(rtr_file_sha256(dump, digest, &(uint64_t){0}, &bench_error) &&
                      (strncmp(expected + 1, digest, strlen(digest)) == 0 ||
                       rtr_fail(&bench_error, RTR_ERROR_INVALID, "%s: wrong RAM at frame %s", game, frame)));
    }
    bench_require(count || rtr_fail(&bench_error, RTR_ERROR_NOT_FOUND, "ram.tsv has no row for %s", game));
    printf(", %zu digests right", count);
}

static void add_sizes(const char *path, sizes *total)
{
    rtr_trace *trace;
    rtr_column ram = 0;
    const char *dump = bench_scratch_path("ram.zst");
    bench_require(rtr_trace_open(path, &trace, &bench_error) && rtr_trace_find_column(trace, "ram", &ram));
    write_ram_dump(trace, ram, 19, dump);
    sizes own = {bench_file_size(path), rtr_trace_column_bytes(trace, ram), bench_file_size(dump)};
    printf("; RAM columns %" PRIu64 ", zstd -19 --long %" PRIu64, own.ram, own.peer);
    *total = (sizes){total->file + own.file, total->ram + own.ram, total->peer + own.peer};
    rtr_trace_close(trace);
}

int main(void)
{
    const char *script = bench_shared_path("games/ten-minutes.pad");
    const char *digests = bench_shared_path("games/ram.tsv");
    const char *trace = bench_scratch_path("game.rtr");
    rtr_buffer table = {0};
    sizes total = {0};
    if (!script || !digests)
        return 0;
    bench_require(rtr_file_read(digests, 1 << 20, &table, &bench_error));
    for (size_t i = 0; i < RTR_COUNT(games); i++) {
        const char *rom = bench_corpora_path(games[i].rom);
        if (!rom)
            continue;
        const char *core_flag = games[i].name ? "--core" : NULL; /* the digests are Nestopia's */
        bench_expect(
            0, bench_retrace(NULL, "record", rom, "--script", script, "-o", trace, "--force", core_flag, "nestopia"));
        bench_expect(0, bench_retrace(NULL, "replay", trace));
        bench_expect(0, bench_retrace(NULL, "replay", trace, "--at", "18000"));
        printf("%-16s %8" PRIu64 " bytes, replays from the start and the middle", rtr_path_name(rom),
               bench_file_size(trace));
        if (games[i].name) {
            check_digests(games[i].name, trace, (const char *)table.data);
            add_sizes(trace, &total);
        }
        putchar('\n');
    }
    if (total.peer)
        printf("NES games: files %" PRIu64 " bytes (%.0f%% of zstd's %" PRIu64 "), RAM columns %" PRIu64 " (%.0f%%)\n",
               total.file, 100.0 * (double)total.file / (double)total.peer, total.peer, total.ram,
               100.0 * (double)total.ram / (double)total.peer);
    return 0;
}
