/* Finding a console's memory in a core, however it shows it. */
#include "tests/cores/habit.h"
#include "tests/replay/roms/roms.h"

#define RESET_SCRIPT scratch_text("reset.pad", "wait 10\nhold RESET 1\nwait 19\n")

Test(memory, it_is_found_however_it_is_shown_and_followed_over_a_reset)
{
    static const char *const ways[] = {"blocks", "map", "map shuffled", "map late", "map late shuffled"};
    for (size_t i = 0; i < RTR_COUNT(ways); i++) {
        prepare_habits("game.nes", ways[i]);
        cr_assert_str_empty(record_habits(0, "game.nes", "--script", RESET_SCRIPT).err, "%s", ways[i]);
        assert_values("1\n1\n1\n1\n", "run.rtr", "0", "0", "0x7ff", "0x6000", "0x7fff");
        assert_values("30\n30\n30\n30\n30\n", "run.rtr", "29", "0", "0x7ff", "0x1800", "0x6000", "0x7fff");
        retrace_gives(0, "replay", "run.rtr");
        assert_cut_replays("5");
    }
}

Test(memory, a_gap_in_a_map_is_unknown)
{
    prepare_habits("game.nes", "map gap");
    record_habits(0, "game.nes", "--frames", "3");
    assert_values("3\n0\n0\n3\n", "run.rtr", "2", "0x6000", "0x60ff", "0x6200", "0x7fff");
    assert_contains(retrace_gives(2, "get", "run.rtr", "0x6100").err, "0x6100");
}

Test(memory, losing_some_ends_the_recording)
{
    prepare_habits("game.nes", "map withdraws");
    assert_contains(record_habits(2, "game.nes", "--script", RESET_SCRIPT).err, "no longer shows all of cart_ram");
}

Test(memory, record_names_what_the_core_hides)
{
    prepare_habits("game.nes", "blocks no_battery");
    assert_contains(record_habits(0, "game.nes", "--frames", "3").err, "the NES's cart_ram (0x6000 to 0x7fff)");
    retrace_gives(2, "get", "run.rtr", "0x6000");
    cr_assert_str_empty(retrace_gives(0, "replay", "run.rtr").err);
}

Test(memory, a_disk_is_not_the_disk_systems_ram)
{
    prepare_habits("game.fds", "blocks");
    assert_contains(record_habits(0, "game.fds", "--frames", "3").err, "disk_ram (0x6000 to 0xdfff)");
    retrace_gives(2, "get", "run.rtr", "0x6000");
}

Test(memory, the_mega_drives_saves_follow_its_work_ram)
{
    prepare_habits("game.md", "blocks");
    record_habits(0, "game.md", "--frames", "3");
    assert_values("3\n3\n3\n", "run.rtr", "2", "0", "0x10000", "0x11fff");
}

Test(memory, a_cartridges_banks_do_not_hide_the_game_boy_colors)
{
    uint8_t rom[0x150] = {[0x143] = 0x80};
    prepare_habits("game.gbc", "map overlong");
    scratch_file("game.gbc", rom, sizeof rom);
    record_habits(0, "game.gbc", "--script", scratch_text("b.pad", "hold B 3\n"));
    assert_values("3\n0\n3\n1\n", "run.rtr", "2", "0xa000", "0xa001", "0x10000", "0x10001");
    retrace_gives(2, "get", "run.rtr", "0x11000");
}

Test(memory, mgba_is_followed_over_a_reset)
{
    retrace_gives(0, "record", test_rom("pad.gbc", "mgba"), "--script", RESET_SCRIPT, "-o", "run.rtr");
    const char *frames = retrace_gives(0, "get", "run.rtr", "--at", "29", "0xff80").out;
    cr_assert_str_neq(frames, "0\n");
    assert_values(test_format("%s%s", frames, frames), "run.rtr", "29", "0xc010", "0x10000");
    retrace_gives(0, "replay", "run.rtr");
}

Test(memory, mgba_shows_cartridge_ram_after_a_load)
{
    static const char *const cartridges[][2] = {{"pad.gb", "0xa000"}, {"pad.gba", "0x48010"}};
    for (size_t i = 0; i < RTR_COUNT(cartridges); i++) {
        const char *rom = test_rom(cartridges[i][0], "mgba");
        retrace_gives(0, "record", rom, "--frames", "1100", "-o", "run.rtr", "--force");
        retrace_gives(0, "record", rom, "--from", "run.rtr", "--at", "1030", "--frames", "60", "-o", "branch.rtr",
                      "--force");
        const char *count = retrace_gives(0, "get", "run.rtr", "--at", "1080", cartridges[i][1]).out;
        assert_values(count, "branch.rtr", "1080", cartridges[i][1]);
        retrace_gives(0, "replay", "branch.rtr");
    }
}
