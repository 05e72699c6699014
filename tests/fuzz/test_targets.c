/* Keeps the targets working without libFuzzer: each accepts its seeds, and survives a few seeded mutations of them. */
#include "tests/fuzz/targets.h"
#include "tests/support/support.h"

#include <glob.h>
#include <stdlib.h>

static void try_seeds(const char *name, fuzz_target *target, unsigned rounds)
{
    need_program("genisoimage");
    run_result collected = run_program(source_path("tests/fuzz/collect-seeds"), build_path("."), "seeds");
    cr_assert_eq(collected.status, 0, "%s", collected.err);
    fuzz_use_folder(test_format("%s/", scratch_path(".")));
    glob_t seeds;
    cr_assert_eq(glob(scratch_path(test_format("seeds/%s/*", name)), 0, NULL, &seeds), 0);
    uint64_t random = 1;
    for (size_t i = 0; i < seeds.gl_pathc; i++) {
        size_t size;
        const char *seed = file_contents(seeds.gl_pathv[i], &size);
        cr_assert(target((const uint8_t *)seed, size), "%s: %s", seeds.gl_pathv[i], fuzz_error.message);
        for (unsigned round = 0; round < rounds; round++) {
            size_t length = round % 4 ? size : 1 + random_below(&random, size);
            uint8_t *bytes = memcpy(malloc(length), seed, length);
            bytes[random_below(&random, length)] ^= (uint8_t)(1 << round % 8);
            target(bytes, length);
            free(bytes);
        }
    }
    globfree(&seeds);
}

#define TARGET(name, rounds) \
    Test(fuzz, name) \
    { \
        try_seeds(#name, fuzz_##name, rounds); \
    }

TARGET(archives, 50)
TARGET(patterns, 50)
TARGET(traces, 8)
TARGET(recordings, 50)
TARGET(logs, 50)
TARGET(answers, 50)
TARGET(queries, 50)
TARGET(packets, 200)
TARGET(symbols, 100)
TARGET(sets, 50)
TARGET(notes, 50)
TARGET(ps1_printf, 50)
TARGET(assertions, 50)
TARGET(scripts, 50)
TARGET(starts, 200)
TARGET(movies, 50)
TARGET(savestates, 10)
TARGET(executables, 20)
TARGET(packed_relocations, 200)
TARGET(mp3, 200)
TARGET(cartridges, 10)
TARGET(nes_states, 10)
TARGET(discs, 50)
TARGET(headers, 50)
TARGET(tracks, 50)
TARGET(settings, 50)
