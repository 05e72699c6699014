/* What `play` keeps between runs, with SDL's drivers that show nothing. tests/player has the keys. */
#include "replay/archives/unpack.h"
#include "tests/starts/starts.h"

#include <stdlib.h>

#define play(...) retrace_gives(0, "play", rom, "-o", "run.rtr", "--force", __VA_ARGS__)

static const char *kept_file(const char *name)
{
    glob_t found;
    cr_assert_eq(glob(scratch_path(test_format(".local/share/retrace/saves/pad.nes-*/%s", name)), 0, NULL, &found), 0,
                 "%s", name);
    const char *path = test_format("%s", found.gl_pathv[0]);
    globfree(&found);
    return path;
}

Test(play, a_save_is_kept_for_next_time_and_never_lost)
{
    const char *rom = test_rom("pad.nes", "nestopia");
    if (!rtr_file_exists(build_path("retrace-play")))
        cr_skip_test("needs SDL2");
    setenv("SDL_VIDEODRIVER", "dummy", 1);
    setenv("SDL_AUDIODRIVER", "dummy", 1);
    scratch_text("route.pad", "poke 0x6100 77\nwait until 0x10 == 3\n");
    const char *said = play("--script", "route.pad").err;
    assert_contains(said, "the game's save is kept in /");
    assert_contains(said, strstr(kept_file("battery.sav"), ".local"));
    assert_contains(play("--frames", "5").err, "starting with the save in");
    cr_assert_eq(last_value("run.rtr", "0x6100"), 77);

    patterned_file("mine.srm", 8192);
    assert_contains(play("--save", "mine.srm", "--frames", "5").err, "the earlier save");
    cr_assert_eq(file_contents(kept_file("battery-1.sav"), NULL)[0x100], 77);
    cr_assert_eq((uint8_t)file_contents(kept_file("battery.sav"), NULL)[0x100], pattern_at(0x100));
    cr_assert_eq((uint8_t)*scratch_contents("mine.srm", NULL), pattern_at(0));

    play("--fresh", "--frames", "1");
    cr_assert_neq(last_value("run.rtr", "0x6100"), pattern_at(0x100));
    record(0, rom, "--frames", "1");
    cr_assert_neq(last_value("run.rtr", "0x6100"), pattern_at(0x100), "only `play` takes it");
}

Test(play, two_discs_behind_equal_sheets_do_not_share_a_folder)
{
    char hashes[2][RTR_SHA256_TEXT];
    const char *sheet = scratch_text("game.cue", "FILE \"game.bin\" BINARY\n");
    for (size_t i = 0; i < RTR_COUNT(hashes); i++) {
        scratch_text("game.bin", i ? "one game" : "another");
        assert_ok(rtr_content_build_hash(sheet, NULL, hashes[i], &test_error));
    }
    cr_assert_arr_neq(hashes[0], hashes[1], 16);
}
