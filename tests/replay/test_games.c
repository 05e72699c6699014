/* Real games on Nestopia, against digests from an independent host. The benchmark runs the whole ten minutes. */
#include "tests/support/support.h"
#include "trace/base/file.h"

static void assert_digests(const char *game, const char *rom)
{
    const char *table = file_contents(shared_path_or_skip("games/ram.tsv"), NULL);
    retrace_gives(0, "record", corpora_path_or_skip(rom), "--core", "nestopia", "--script",
                  shared_path_or_skip("games/ten-minutes.pad"), "--frames", "4097", "-o", "game.rtr");
    static const char *const frames[] = {"0", "205", "4096"};
    for (size_t i = 0; i < RTR_COUNT(frames); i++) {
        char digest[RTR_SHA256_TEXT];
        retrace_gives(0, "dump", "game.rtr", "--at", frames[i], "--range", "0+2048", "-o", "ram", "--force");
        assert_ok(rtr_file_sha256(scratch_path("ram"), digest, &(uint64_t){0}, &test_error));
        assert_contains(table, test_format("%s\t%s\t%s", game, frames[i], digest));
    }
    retrace_gives(0, "replay", "game.rtr", "--at", "3500");
}

Test(games, escape_from_pong)
{
    assert_digests("efp", "efp/efp.nes");
}

Test(games, blade_buster)
{
    assert_digests("BladeBuster", "nes-test-roms/other/BladeBuster.nes");
}

Test(games, nes15)
{
    assert_digests("nes15", "nes-test-roms/nes15-1.0.0/nes15-NTSC.nes");
}
