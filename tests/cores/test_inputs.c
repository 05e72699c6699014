/* What a script or movie asks for reaches the game, or is refused. */
#include "tests/cores/habit.h"
#include "tests/replay/roms/roms.h"
#include "tests/replay/zip_file.h"

#include <stdlib.h>

#define refusal_of(content, script) record_habits(2, content, "--script", scratch_text("a.pad", script)).err

static const char *fm2(const char *settings, const char *pad)
{
    return scratch_text("a.fm2", test_format("version 3\n%s\n|0|........|||\n|0|%s|||\n", settings, pad));
}

static const char *bk2(const char *core, const char *settings)
{
    const char *header = test_format("Platform NES\nCore %s\n", core);
    const char *log = "|..|........|\n";
    zip_member members[] = {{"Header.txt", header, strlen(header)},
                            {"Input Log.txt", log, strlen(log)},
                            {"SyncSettings.json", settings, strlen(settings)}};
    cr_assert(write_zip(scratch_path("a.bk2"), members, RTR_COUNT(members), true));
    return "a.bk2";
}

#define warning_of(content, script) record_habits(0, content, "--script", scratch_text("a.pad", script)).err

Test(inputs, what_the_console_lacks_is_left_out_with_a_warning)
{
    prepare_habits("game.nes", "blocks");
    assert_contains(warning_of("game.nes", "wait 1\nhold B+SQUARE 1\n"), "a.pad:2: the NES has no button for SQUARE");
    assert_values("1\n16384\n", "run.rtr", "1", "1", "pad.0");
    assert_contains(warning_of("game.nes", "hold LX=5 1\n"), "a.pad:1: the NES has no stick");
    assert_values("0\n", "run.rtr", "0", "pad.0.lx");
    prepare_habits("game.gb", "blocks");
    assert_contains(warning_of("game.gb", "hold P2:A 1\n"), "a.pad:1: the Game Boy has no second pad");
    assert_values("0\n", "run.rtr", "0", "pad.1");
    prepare_habits("game.toy", "blocks");
    cr_assert_str_empty(warning_of("game.toy", "hold SQUARE+P2:L3 1\n"));
    assert_values("2\n2\n", "run.rtr", "0", "1", "pad.1");
}

Test(inputs, opposite_directions_are_refused_on_a_core_that_drops_them)
{
    prepare_habits("game.nes", "blocks");
    record_habits(0, "game.nes", "--movie", fm2("", "RL......"));
    assert_values("192\n", "run.rtr", "1", "1");

    setenv("HABIT_TITLE", "Mesen", true);
    assert_contains(record_habits(2, "game.nes", "--movie", "a.fm2").err, "a.fm2: frame 1: LEFT+RIGHT would not");
    record_habits(0, "game.nes", "--movie", "a.fm2", "--frames", "1");
    record_habits(0, "game.nes", "--movie", "a.fm2", "--option", "opposites=core");
    assert_contains(refusal_of("game.nes", "repeat 99999\nhold UP 1\nkeep DOWN\nend\n"), "a.pad:2: UP+DOWN");
    record_habits(0, "game.nes", "--script", scratch_text("a.pad", "keep DOWN\nwait 1\nrelease DOWN\nhold UP 1\n"));
}

Test(inputs, opposite_directions_reach_a_game_on_mgba)
{
    scratch_text("a.pad", "wait 20\nhold LEFT+RIGHT 2\n");
    retrace_gives(0, "record", test_rom("pad.gba", "mgba"), "--script", "a.pad", "-o", "run.rtr");
    assert_values("48\n", "run.rtr", "21", "0x12");
    retrace_gives(0, "record", test_rom("pad.gb", "mgba"), "--script", "a.pad", "-o", "run.rtr", "--force");
    assert_values("48\n", "run.rtr", "21", "0xc012");
    assert_cut_replays("20");
}

#define assert_fill(expected) assert_values(expected, "run.rtr", "0", "0x700:u32", "0x704:u32")

Test(inputs, ram_begins_as_the_movie_had_it)
{
    prepare_habits("game.nes", "blocks");
    record_habits(0, "game.nes", "--movie", fm2("", "........"));
    assert_fill("0\n4294967295\n");
    retrace_gives(0, "replay", "run.rtr");
    record_habits(0, "game.nes", "--movie", fm2("RAMInitOption 1", "........"));
    assert_fill("4294967295\n4294967295\n");
    record_habits(0, "game.nes", "--movie", "a.fm2", "--option", "ram_fill=01000000");
    assert_fill("1\n1\n");
    assert_contains(record_habits(2, "game.nes", "--movie", "a.fm2", "--option", "ram_fill=f").err, "hexadecimal");

    assert_contains(record_habits(2, "game.nes", "--movie", fm2("RAMInitOption 3", "........")).err, "random RAM");
    record_habits(0, "game.nes", "--movie", "a.fm2", "--option", "ram_fill=core");
    assert_fill("0\n0\n");

    record_habits(0, "game.nes", "--movie", bk2("NesHawk", "{\"InitialWRamStatePattern\":null}"));
    assert_fill("0\n4294967295\n");
    record_habits(0, "game.nes", "--movie", bk2("NesHawk", "{\"InitialWRamStatePattern\": [0x10, 1,\n0, 0]}"));
    assert_fill("272\n272\n");
    assert_contains(record_habits(2, "game.nes", "--movie", bk2("NesHawk", "{\"InitialWRamStatePattern\":[1")).err,
                    "not a list of bytes");
    record_habits(0, "game.nes", "--movie", bk2("QuickNes", ""));
    assert_values("255\n247\n", "run.rtr", "0", "0x700", "8");
}

Test(inputs, a_region_that_the_core_cannot_give_is_refused)
{
    prepare_habits("game.nes", "blocks");
    assert_contains(record_habits(2, "game.nes", "--movie", fm2("palFlag 1", "........")).err, "must be pal");
    record_habits(0, "game.nes", "--movie", "a.fm2", "--option", "region=core");
    assert_contains(record_habits(2, "game.nes", "--movie", bk2("NesHawk", "{\"RegionOverride\":3}")).err,
                    "must be dendy");
}

Test(inputs, a_movies_settings_reach_nestopia)
{
    const char *rom = test_rom("pad.nes", "nestopia");
    retrace_gives(0, "record", rom, "--core", "nestopia", "--movie", fm2("palFlag 1", "........"), "-o", "run.rtr");
    assert_contains(retrace_gives(0, "info", "run.rtr").out, "50000");
    assert_fill("0\n4294967295\n");
    cr_assert_str_empty(retrace_gives(0, "replay", "run.rtr").err);
    retrace_gives(0, "record", rom, "--movie", "a.fm2", "--option", "nestopia_ram_power_state=0x00", "-o", "run.rtr",
                  "--force");
    assert_fill("0\n0\n");
    retrace_gives(0, "replay", "run.rtr");
}
