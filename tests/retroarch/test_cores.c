/* Debian's cores, bare and wrapped, under the same player. */
#include "tests/replay/roms/roms.h"
#include "tests/retroarch/frontend.h"

enum { RIGHT = 1 << RETRO_DEVICE_ID_JOYPAD_RIGHT, START = 1 << RETRO_DEVICE_ID_JOYPAD_START, OLD_SAVE = 0x5a };
enum { GBA_FRAME_COUNT = 0x10 };

static rtr_buffer copy_battery(void)
{
    rtr_buffer battery = {0};
    rtr_buffer_put(&battery, player.core.get_memory_data(RETRO_MEMORY_SAVE_RAM),
                   player.core.get_memory_size(RETRO_MEMORY_SAVE_RAM));
    return battery;
}

/* Gives the battery, in which our ROMs keep a sum of all input. */
static rtr_buffer play(const char *core, const char *rom)
{
    cr_assert(start_game(core, rom, NULL, 0), "%s", messages());
    memset(player.core.get_memory_data(RETRO_MEMORY_SAVE_RAM), OLD_SAVE,
           player.core.get_memory_size(RETRO_MEMORY_SAVE_RAM));
    player.pads[0] = START;
    run_frames(20);
    rtr_buffer state = save_state();
    player.pads[0] = RIGHT;
    run_frames(20);
    player.core.reset();
    run_frames(20);
    cr_assert(load_state(state));
    run_frames(40);
    rtr_buffer_free(&state);
    rtr_buffer battery = copy_battery();
    end_game();
    return battery;
}

static void expect_same_game(const char *core, const char *rom_name)
{
    const char *rom = test_rom(rom_name, core);
    rtr_buffer wrapped = play(wrap(core), rom);
    rtr_buffer bare = play(core, rom);
    cr_assert_eq(wrapped.size, bare.size);
    cr_assert_arr_eq(wrapped.data, bare.data, bare.size);
    cr_assert_eq(wrapped.data[100], OLD_SAVE);
    cr_assert_neq(wrapped.data[0], OLD_SAVE);
    rtr_buffer_free(&wrapped);
    rtr_buffer_free(&bare);
    assert_contains(retrace_gives(0, "replay", only_trace()).out, "frames 0 to 99 replay");

    /* The same frontend again, in which the core may have stayed loaded. */
    cr_assert(rtr_file_remove(only_trace()));
    wrapped = play(wrap(core), rom);
    rtr_buffer_free(&wrapped);
    retrace_gives(0, "replay", only_trace());
}

Test(cores, nestopia)
{
    expect_same_game("nestopia", "pad.nes");
}

Test(cores, gambatte)
{
    expect_same_game("gambatte", "pad.gbc");
}

Test(cores, bsnes)
{
    expect_same_game("bsnes", "pad.sfc");
}

Test(cores, an_old_state_does_not_take_mgbas_battery_back)
{
    const char *rom = test_rom("pad.gba", "mgba");
    cr_assert(start_game(wrap("mgba"), rom, NULL, 0), "%s", messages());
    uint8_t *battery = player.core.get_memory_data(RETRO_MEMORY_SAVE_RAM);
    battery[100] = OLD_SAVE;
    run_frames(20);
    rtr_buffer state = save_state();
    uint8_t frames_then = battery[GBA_FRAME_COUNT];
    run_frames(20);
    cr_assert(load_state(state));
    cr_assert_eq(battery[GBA_FRAME_COUNT], frames_then + 20);
    run_frames(2);
    cr_assert_eq(battery[GBA_FRAME_COUNT], frames_then + 2);
    cr_assert_eq(battery[100], OLD_SAVE);
    rtr_buffer_free(&state);
    end_game();
    retrace_gives(0, "replay", only_trace());
}

/* It stops at a point of its own to save, which moves a write from one frame into the one before. */
Test(cores, bsnes_replays_a_run_that_saves_on_every_frame)
{
    const char *rom = test_rom("pad.sfc", "bsnes");
    cr_assert(start_game(wrap("bsnes"), rom, NULL, 0), "%s", messages());
    for (unsigned frame = 0; frame < 100; frame++) {
        rtr_buffer state = save_state();
        rtr_buffer_free(&state);
        run_frames(1);
    }
    end_game();
    retrace_gives(0, "replay", only_trace());
    cr_assert_str_eq(retrace_gives(0, "changes", only_trace(), "saved").out, "0\t1\n");
}
