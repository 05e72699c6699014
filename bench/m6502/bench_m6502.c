/* The 6502's speed and the size of its traces, beside the same core writing a raw dump of four bytes a cycle. */
#include "bench/support/bench.h"
#include "engine/m6502/cpu.h"
#include "trace/base/file.h"

#include <inttypes.h>
#include <string.h>
#include <time.h>
#include <zstd.h>

enum { ROUNDS = 7, SLICE = 4096, DUMP_LEVEL = 3, KLAUS_ENTRY = 0x0400, KLAUS_SUCCESS = 0x3469, CODE = 0x0600 };

typedef struct workload {
    const char *path;
    uint16_t load;
    uint16_t entry;
    uint16_t stop_pc;
    uint64_t cycles; /* found by running it */
} workload;

/* Of all threads, so that compression counts wherever it runs. */
static double cpu_time(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}

static double time_core(workload *work, FILE *dump)
{
    static uint8_t memory[RTR_M6502_MEMORY_SIZE];
    static rtr_bus_cycle cycles[SLICE + RTR_M6502_LONGEST_INSTRUCTION];
    rtr_buffer program = {0};
    bench_require(rtr_file_read(work->path, sizeof memory - work->load, &program, &bench_error));
    memset(memory, 0, sizeof memory);
    memcpy(memory + work->load, program.data, program.size);
    rtr_buffer_free(&program);
    rtr_m6502 cpu = rtr_m6502_on(memory);
    cpu.registers.pc = work->entry;
    cpu.stop_pc = work->stop_pc;
    double start = cpu_time();
    while (cpu.state == RTR_M6502_RUNNING) {
        cpu.bus = dump ? cycles : NULL;
        rtr_m6502_run(&cpu, cpu.cycle + SLICE);
        if (dump)
            fwrite(cycles, sizeof cycles[0], (size_t)(cpu.bus - cycles), dump);
    }
    work->cycles = cpu.cycle;
    return cpu_time() - start;
}

static double time_dump(workload *work, const char *path)
{
    FILE *dump = fopen(path, "wbe");
    bench_require(dump || rtr_fail_errno(&bench_error, "%s", path));
    double seconds = time_core(work, dump);
    bench_require(fclose(dump) == 0 || rtr_fail_errno(&bench_error, "%s", path));
    return seconds;
}

static size_t compressed_size(const char *path)
{
    rtr_buffer dump = {0};
    rtr_buffer packed = {0};
    bench_require(rtr_file_read(path, SIZE_MAX, &dump, &bench_error));
    size_t room = ZSTD_compressBound(dump.size);
    bench_require(rtr_buffer_room(&packed, room) || rtr_fail_memory(&bench_error));
    size_t size = ZSTD_compress(packed.data, room, dump.data, dump.size, DUMP_LEVEL);
    rtr_buffer_free(&dump);
    rtr_buffer_free(&packed);
    return size;
}

/* The whole command, as a user runs it. The flag may be NULL. */
static double time_record(const workload *work, const char *output, const char *flag)
{
    return bench_expect(0, bench_retrace(NULL, "record", work->path, "--core", "6502", "--option", "io=none",
                                         "--option", bench_format("load=%u", work->load), "--option",
                                         bench_format("entry=%u", work->entry), "--option",
                                         bench_format("stop-pc=%u", work->stop_pc), "--force", "-o", output, flag))
        .cpu_seconds;
}

static void measure(const char *title, workload work, bool has_targets)
{
    enum { CORE, DUMP, PLAIN, TRACED, WAYS };
    const char *dump = bench_scratch_path("bus.raw");
    const char *trace = bench_scratch_path("bus.rtr");
    double samples[WAYS][ROUNDS];
    for (size_t round = 0; round < ROUNDS; round++) {
        samples[DUMP][round] = time_dump(&work, dump);
        samples[PLAIN][round] = time_record(&work, bench_scratch_path("plain.rtr"), NULL);
        samples[CORE][round] = time_core(&work, NULL);
        samples[TRACED][round] = time_record(&work, trace, "--bus");
    }
    double speeds[WAYS];
    for (size_t way = 0; way < WAYS; way++)
        speeds[way] = (double)work.cycles / bench_median(samples[way], ROUNDS) / 1e6;
    printf("%s, %" PRIu64 " cycles (million cycles a CPU second, median of %d)\n", title, work.cycles, ROUNDS);
    printf("  the core alone      %6.0f\n", speeds[CORE]);
    printf("  with a raw dump     %6.0f\n", speeds[DUMP]);
    printf("  record              %6.0f\n", speeds[PLAIN]);
    printf("  record --bus        %6.0f  %.2f of the core alone%s, %.2f of record, %.2f of the raw dump\n",
           speeds[TRACED], speeds[TRACED] / speeds[CORE], has_targets ? " (target 0.33)" : "",
           speeds[TRACED] / speeds[PLAIN], speeds[TRACED] / speeds[DUMP]);
    printf("  trace %" PRIu64 " bytes%s; raw dump %" PRIu64 ", under zstd -%d %zu\n", bench_file_size(trace),
           has_targets ? " (target under 1000000)" : "", bench_file_size(dump), DUMP_LEVEL, compressed_size(dump));
}

/* A hard case for the codec: a short loop in which branches, addresses and bytes are all pseudo-random. */
static workload scatter(void)
{
    /* clang-format off */
    static const uint8_t program[] = {
        0xa9, 0x01, 0x85, 0x00,                   /* a 16-bit shift register at $00 */
        0x06, 0x00, 0x26, 0x01, 0x90, 0x06,       /* $0604: ASL, ROL, BCC */
        0xa5, 0x00, 0x49, 0x2d, 0x85, 0x00,       /* feedback */
        0xa6, 0x00, 0xa4, 0x01,                   /* LDX, LDY */
        0x7d, 0x00, 0x20, 0x99, 0x00, 0x20,       /* ADC $2000,X and STA $2000,Y */
        0xe6, 0x02, 0xd0, 0xe6, 0xe6, 0x03, 0xd0, 0xe2, /* count to 2^19 */
        0xe6, 0x04, 0xa5, 0x04, 0xc9, 0x08, 0xd0, 0xda,
    };
    /* clang-format on */
    const char *path = bench_scratch_path("scatter.bin");
    bench_require(rtr_file_write(path, true, program, sizeof program, &bench_error));
    return (workload){.path = path, .load = CODE, .entry = CODE, .stop_pc = CODE + sizeof program};
}

int main(void)
{
    const char *klaus = bench_corpora_path("6502_65C02_functional_tests/bin_files/6502_functional_test.bin");
    if (klaus)
        measure("Klaus Dormann's functional test",
                (workload){.path = klaus, .entry = KLAUS_ENTRY, .stop_pc = KLAUS_SUCCESS}, true);
    measure("Pseudo-random reads and writes", scatter(), false);

    const char *log = bench_corpora_path("nes-test-roms/other/nestest.log");
    if (log) {
        const char *trace = bench_scratch_path("nestest.rtr");
        bench_expect(0, bench_retrace(NULL, "import", log, "-o", trace));
        printf("nestest.log: %" PRIu64 " bytes as a trace; %" PRIu64 " as text, under zstd -%d %zu\n",
               bench_file_size(trace), bench_file_size(log), DUMP_LEVEL, compressed_size(log));
    }
    const char *cases = bench_shared_path("singlestep");
    if (cases) {
        bench_run run = bench_expect(0, bench_retrace(NULL, "singlestep", cases));
        printf("singlestep on the sample: %.2f s, %.2f s of CPU\n", run.seconds, run.cpu_seconds);
    }
    return 0;
}
