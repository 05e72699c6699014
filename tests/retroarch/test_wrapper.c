#include "engine/frontend.h"
#include "replay/session.h"
#include "tests/retroarch/cart.h"
#include "tests/retroarch/frontend.h"
#include "trace/base/os/clock.h"
#include "trace/read/restarts.h"

#include <signal.h>
#include <stddef.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { RIGHT = 1 << RETRO_DEVICE_ID_JOYPAD_RIGHT, START = 1 << RETRO_DEVICE_ID_JOYPAD_START };

#define CART_CORE build_path("tests/retroarch/cart_libretro.so")
#define recorded(trace, frame, field) value_at(trace, frame, offsetof(cart_ram, field))

static cart_ram *start_cart(void)
{
    cr_assert(start_game(wrap(CART_CORE), scratch_text("game.toy", "\1"), NULL, 0), "%s", messages());
    return player.core.get_memory_data(RETRO_MEMORY_SYSTEM_RAM);
}

static const char *end_and_replay(void)
{
    end_game();
    const char *trace = only_trace();
    cr_assert_not_null(trace, "%s", messages());
    cr_assert_str_empty(retrace_gives(0, "replay", trace).err);
    return trace;
}

static long value_at(const char *trace, unsigned frame, size_t address)
{
    return strtol(retrace_gives(0, "get", trace, "--at", test_format("%u", frame), test_format("%zu", address)).out,
                  NULL, 0);
}

static json_int_t last_frame(const char *trace)
{
    return json_integer_value(json_object_get(parse_json(retrace_gives(0, "info", trace, "--json").out), "last_frame"));
}

static rtr_restarts restarts_of(const char *path)
{
    rtr_trace *trace;
    rtr_restarts restarts = {0};
    assert_ok(rtr_trace_open(path, &trace, &test_error));
    assert_ok(rtr_trace_list_restarts(trace, 0, rtr_trace_last_frame(trace), &restarts, &test_error));
    rtr_trace_close(trace);
    return restarts;
}

static void hold(unsigned port, uint16_t buttons, unsigned frames)
{
    player.pads[port] = buttons;
    run_frames(frames);
    player.pads[port] = 0;
}

Test(wrapper, passes_for_the_real_core)
{
    set_option("cart_speed", "2");
    cart_ram *ram = start_cart();
    cr_assert_str_eq(player.core.info.library_name, "Cart");
    cr_assert_str_eq(player.core.info.valid_extensions, "toy");
    cr_assert_eq(player.mapped, ram);
    hold(0, RIGHT, 10);
    hold(3, RIGHT, 3);
    cr_assert_eq(player.new_pictures, 13);
    cr_assert_eq(player.sound_pairs, 13 * 800);
    rtr_buffer state = save_state();
    cr_assert_arr_eq(state.data, ram, sizeof *ram);
    cr_assert_eq(state.size, sizeof *ram);
    rtr_buffer_free(&state);
    const char *trace = end_and_replay();
    cr_assert_null(player.mapped);
    assert_contains(messages(), test_format("recording to %s", rtr_path_name(trace)));
    cr_assert_eq(recorded(trace, 12, position[0]), 20);
    cr_assert_eq(recorded(trace, 12, position[3]), 6);
}

Test(wrapper, starts_from_the_players_battery_and_gives_it_back)
{
    start_cart();
    uint8_t *battery = player.core.get_memory_data(RETRO_MEMORY_SAVE_RAM);
    battery[0] = 40;
    hold(0, START, 2);
    cr_assert_eq(battery[0], 42);
    cr_assert_eq(recorded(end_and_replay(), 1, coins), 42);
}

Test(wrapper, the_clock_starts_today_and_chance_is_the_cores_own)
{
    set_option("cart_needs", "luck");
    cart_ram *ram = start_cart();
    for (unsigned frame = 0; frame < 601; frame++) {
        (void)rand(); /* NOLINT(cert-msc30-c,cert-msc50-cpp): as a frontend's menu does */
        run_frames(1);
    }
    cr_assert_leq(labs((long)ram->date - 10 - time(NULL)), 8);
    cr_assert_gt(ram->date, time(NULL));
    end_and_replay();
}

Test(wrapper, records_resets_and_state_loads)
{
    cart_ram *ram = start_cart();
    hold(0, RIGHT, 5);
    rtr_buffer state = save_state();
    hold(0, RIGHT, 5);
    cr_assert(load_state(state));
    cr_assert_eq(ram->position[0], 5);
    run_frames(2);
    player.core.reset();
    run_frames(2);
    state.data[offsetof(cart_ram, position)] = 77;
    cr_assert(load_state(state));
    run_frames(2);
    rtr_buffer_free(&state);
    const char *trace = end_and_replay();
    cr_assert_eq(recorded(trace, 10, position), 5);
    cr_assert_eq(recorded(trace, 12, resets), 1);
    cr_assert_eq(recorded(trace, 14, position), 77);
    rtr_restarts restarts = restarts_of(trace);
    cr_assert_eq(restarts.count, 3);
    cr_assert(restarts.items[0].knows_state);
    cr_assert_eq(restarts.items[0].saved_frame, 4);
    cr_assert_not(restarts.items[2].knows_state);
    free(restarts.items);
}

Test(wrapper, a_core_that_runs_on_to_save_replays)
{
    set_option("cart_needs", "time_to_save");
    start_cart();
    rtr_buffer states[4];
    states[0] = save_state();
    run_frames(5);
    states[1] = save_state();
    states[2] = save_state();
    cr_assert(load_state(states[0]));
    states[3] = save_state();
    cr_assert_arr_eq(states[3].data, states[0].data, states[0].size);
    run_frames(1100);
    for (size_t i = 0; i < RTR_COUNT(states); i++)
        rtr_buffer_free(&states[i]);
    const char *trace = end_and_replay();
    cr_assert_eq(recorded(trace, 1100, dice), 2);
    cr_assert_str_empty(retrace_gives(0, "changes", trace, "poke").out);
}

Test(wrapper, a_state_that_the_core_refuses_changes_nothing)
{
    cart_ram *ram = start_cart();
    hold(0, RIGHT, 5);
    cr_assert_not(player.core.unserialize("junk", 4));
    cr_assert_eq(ram->position[0], 5);
    run_frames(2);
    cr_assert_eq(recorded(end_and_replay(), 6, position), 5);
}

Test(wrapper, options_cheats_and_devices_replay_from_anywhere)
{
    start_cart();
    run_frames(10);
    set_option("cart_speed", "5");
    player.core.cheat_reset();
    player.core.cheat_set(0, true, "99");
    player.core.set_controller_port_device(0, RETRO_DEVICE_ANALOG);
    player.stick = 25700;
    hold(0, RIGHT, 2090);
    set_option("cart_speed", "1");
    player.core.cheat_reset();
    hold(0, RIGHT, 1100);
    const char *trace = end_and_replay();
    cr_assert_eq(recorded(trace, 9, speed), 1);
    cr_assert_eq(recorded(trace, 10, speed), 5);
    cr_assert_eq(recorded(trace, 10, lives), 99);
    cr_assert_eq(recorded(trace, 20, stick), 128);
    cr_assert_eq(recorded(trace, 2100, lives), 0);
    cr_assert_null(strstr(retrace_gives(0, "replay", trace, "--at", "1500").err, "warning"));
    assert_contains(retrace_gives(0, "info", trace).out, "options {\"cart_speed\": \"5\"}, cheats {\"0\": \"99\"}");
    assert_contains(retrace_gives(2, "export", trace, "--format", "script").err, "a cheat was changed at frame 10");
    retrace_gives(0, "audit", trace);
    retrace_gives(0, "cut", trace, "--from", "1500", "--to", "2200", "-o", "cut.rtr");
    retrace_gives(0, "replay", "cut.rtr");
    retrace_gives(0, "strip", trace, "-o", "stripped.rtr");
    retrace_gives(0, "replay", "stripped.rtr");
    retrace_gives(0, "record", "game.toy", "--from", trace, "--at", "1500", "--frames", "5", "-o", "branch.rtr");
    retrace_gives(0, "replay", "branch.rtr");
    cr_assert_eq(recorded("branch.rtr", 1505, lives), 99);
}

Test(wrapper, damaged_settings_are_refused)
{
    static const char *const damaged[] = {"{", "{\"options\":[]}", "{\"options\":{\"cart_speed\":5}}",
                                          "{\"cheats\":{\"first\":\"1\"}}", "{\"devices\":{\"99\":1}}"};
    rtr_machine_desc desc = {.content = scratch_text("game.toy", "\1"),
                             .core = CART_CORE,
                             .options = &(rtr_option){RTR_OPTION_FRONTEND, "libretro"},
                             .option_count = 1};
    rtr_session *session;
    assert_ok(rtr_session_power_on(&desc, NULL, &session, &test_error));
    for (size_t i = 0; i < RTR_COUNT(damaged); i++) {
        rtr_move move = {.settings = damaged[i], .settings_size = strlen(damaged[i])};
        assert_fails(rtr_session_step(session, &move, &test_error), "frame 0: the settings");
    }
    assert_ok(rtr_session_close(session, &test_error));
}

Test(wrapper, what_the_frontend_writes_into_memory_is_recorded)
{
    cart_ram *ram = start_cart();
    run_frames(3);
    rtr_buffer state = save_state();
    ram->position[1] = 9;
    run_frames(3);
    cr_assert(load_state(state));
    ram->position[2] = 8;
    run_frames(3);
    memset(ram->bulk, 7, sizeof ram->bulk);
    run_frames(3);
    rtr_buffer_free(&state);
    const char *trace = end_and_replay();
    cr_assert_eq(recorded(trace, 3, position[1]), 9);
    cr_assert_eq(recorded(trace, 6, position[2]), 8);
    cr_assert_eq(recorded(trace, 9, bulk[CART_BULK - 1]), 7);
    rtr_restarts restarts = restarts_of(trace);
    cr_assert_eq(restarts.count, 2);
    free(restarts.items);
}

Test(wrapper, leaves_memory_out_and_still_sees_what_the_frontend_writes_there)
{
    const char *wrapper = wrap(CART_CORE);
    retrace_gives(0, "retroarch", CART_CORE, "--traces", "traces", "--leave-out", "0-0xffff");
    cr_assert(start_game(wrapper, scratch_text("game.toy", "\1"), NULL, 0));
    run_frames(3);
    cart_ram *ram = player.core.get_memory_data(RETRO_MEMORY_SYSTEM_RAM);
    ram->position[1] = 9;
    run_frames(3);
    const char *trace = end_and_replay();
    assert_contains(retrace_gives(2, "get", trace, "0").err, "left out");
    retrace_gives(0, "replay", trace, "-o", "whole.rtr");
    cr_assert_eq(recorded("whole.rtr", 3, position[1]), 9);
}

Test(wrapper, records_a_change_of_disc)
{
    start_cart();
    run_frames(2);
    cr_assert(player.tray.set_eject_state(true));
    cr_assert_not(player.tray.set_image_index(2));
    cr_assert(player.tray.set_image_index(1));
    cr_assert(player.tray.set_eject_state(false));
    rtr_buffer state = save_state();
    run_frames(2);
    cr_assert(load_state(state));
    run_frames(2);
    rtr_buffer_free(&state);
    const char *trace = end_and_replay();
    cr_assert_eq(recorded(trace, 1, disc), 0);
    cr_assert_eq(recorded(trace, 2, disc), 1);
    cr_assert_eq(recorded(trace, 4, disc), 1);
}

Test(wrapper, rewinding_keeps_few_states_and_ends_where_the_player_let_go)
{
    enum { FRAMES = 200, REWOUND = 120 };
    cart_ram *ram = start_cart();
    rtr_buffer states[FRAMES];
    for (unsigned frame = 0; frame < FRAMES; frame++) {
        states[frame] = save_state();
        hold(0, RIGHT, 1);
    }
    player.rewinds = true;
    for (unsigned step = 1; step <= REWOUND; step++) {
        cr_assert(load_state(states[FRAMES - step]));
        run_frames(1);
    }
    player.rewinds = false;
    hold(0, RIGHT, 1);
    cr_assert_eq(ram->position[0], FRAMES - REWOUND + 1);
    cr_assert_eq(player.new_pictures + player.repeated_pictures, FRAMES + REWOUND + 1);
    for (unsigned frame = 0; frame < FRAMES; frame++)
        rtr_buffer_free(&states[frame]);
    rtr_restarts restarts = restarts_of(end_and_replay());
    cr_assert_eq(restarts.count, REWOUND / 6 + 1);
    cr_assert_eq(restarts.items[restarts.count - 1].saved_frame, FRAMES - REWOUND - 1);
    free(restarts.items);
}

Test(wrapper, trying_one_frame_again_and_again_runs_each)
{
    start_cart();
    run_frames(1);
    rtr_buffer state = save_state();
    for (unsigned attempt = 0; attempt < 3; attempt++) {
        cr_assert(load_state(state));
        run_frames(1);
    }
    rtr_buffer_free(&state);
    cr_assert_eq(last_frame(end_and_replay()), 3);
}

Test(wrapper, run_ahead_is_refused)
{
    start_cart();
    run_frames(1);
    player.runs_ahead = true;
    cr_assert_eq(player.core.serialize_size(), 0);
    cr_assert_not(player.core.serialize(&(cart_ram){0}, sizeof(cart_ram)));
    assert_contains(messages(), "run-ahead and netplay are off");
    run_frames(4);
    cr_assert_eq(last_frame(end_and_replay()), 4);
}

Test(wrapper, a_mouse_ends_the_trace_and_not_the_game)
{
    cart_ram *ram = start_cart();
    run_frames(5);
    player.mouse = 3;
    hold(0, RIGHT, 5);
    assert_contains(messages(), "recording stopped after frame 4: the game reads a mouse");
    cr_assert_eq(ram->mouse, 3);
    cr_assert_eq(ram->position[0], 5);
    cr_assert_eq(player.new_pictures, 10);
    cr_assert_eq(last_frame(end_and_replay()), 4);
}

static void expect_play_without_trace(cart_ram *ram, const char *cause)
{
    hold(0, RIGHT, 5);
    rtr_buffer state = save_state();
    hold(0, RIGHT, 5);
    cr_assert(load_state(state));
    hold(0, RIGHT, 1);
    rtr_buffer_free(&state);
    cr_assert_eq(ram->position[0], 6);
    assert_contains(messages(), cause);
    cr_assert_null(strstr(messages(), "recording to"));
    end_game();
    cr_assert_null(only_trace());
}

Test(wrapper, a_light_gun_is_refused_at_the_start)
{
    cart_ram *ram = start_cart();
    player.core.set_controller_port_device(1, RETRO_DEVICE_SUBCLASS(RETRO_DEVICE_LIGHTGUN, 0));
    expect_play_without_trace(ram, "not recording: port 2 has a mouse, keyboard, light gun");
}

Test(wrapper, a_save_that_the_core_reads_itself_is_refused)
{
    scratch_text("game.sav", "progress");
    expect_play_without_trace(start_cart(), "not recording: the core reads the save game.sav itself");
}

Test(wrapper, the_game_runs_when_the_trace_cannot_be_written)
{
    cart_ram *ram = start_cart();
    cr_assert(rtr_file_remove(scratch_path("traces")));
    scratch_text("traces", "");
    hold(0, RIGHT, 5);
    cr_assert_eq(ram->position[0], 5);
    assert_contains(messages(), "not recording: ");
    end_game();
}

Test(wrapper, a_core_that_needs_a_gpu_is_refused)
{
    set_option("cart_needs", "gpu");
    cr_assert_not(start_game(wrap(CART_CORE), scratch_text("game.toy", "\1"), NULL, 0));
    assert_contains(messages(), "draws with the graphics card");
}

Test(wrapper, a_game_that_the_frontend_patched_or_unpacked_is_kept)
{
    cr_assert(start_game(wrap(CART_CORE), scratch_path("games.zip#game.toy"), "\3", 1));
    hold(0, RIGHT, 2);
    const char *trace = end_and_replay();
    assert_contains(trace, "/traces/game-");
    cr_assert_eq(recorded(trace, 1, position), 6);
}

Test(wrapper, a_killed_frontend_leaves_its_recording)
{
    const char *wrapper = wrap(CART_CORE);
    const char *game = scratch_text("game.toy", "\1");
    pid_t frontend = fork();
    if (frontend == 0) {
        start_game(wrapper, game, NULL, 0);
        hold(0, RIGHT, 100);
        for (;;)
            pause();
    }
    bool is_saved = false;
    for (double end = rtr_now() + 30; !is_saved && rtr_now() < end; rtr_sleep(0.05))
        is_saved = only_trace() && run_retrace("get", only_trace(), "--at", "99", "0").status == 0;
    kill(frontend, SIGKILL);
    waitpid(frontend, NULL, 0);
    retrace_gives(0, "replay", only_trace());
    cr_assert_eq(recorded(only_trace(), 99, position), 100);
}

Test(setup, says_where_traces_go_and_replaces_only_its_own)
{
    const char *said = retrace_gives(0, "retroarch", CART_CORE).out;
    assert_contains(said, "/.local/share/retrace/wrappers/cart_libretro.so' GAME");
    assert_contains(said, "/.local/share/retrace/traces");
    cr_assert_not(rtr_file_exists(scratch_path(".config")));
    retrace_gives(0, "retroarch", CART_CORE);

    scratch_text("cart_libretro.so", "the user's");
    assert_contains(retrace_gives(2, "retroarch", CART_CORE, "--into", ".").err, "it is not a wrapper");
    cr_assert_str_eq(file_contents(scratch_path("cart_libretro.so"), NULL), "the user's");
    retrace_gives(0, "retroarch", CART_CORE, "--into", "mine");
    assert_contains(retrace_gives(2, "retroarch", "mine/cart_libretro.so").err, "is a wrapper already");
    assert_contains(retrace_gives(2, "retroarch", "nonesuch").err, "there is no core 'nonesuch'");
}

Test(setup, a_wrapper_without_its_settings_says_so)
{
    const char *wrapper = wrap(CART_CORE);
    cr_assert(rtr_file_remove(scratch_path(".local/share/retrace/wrappers/cart_libretro.json")));
    cr_assert_not(start_game(wrapper, scratch_text("game.toy", "\1"), NULL, 0));
    assert_contains(messages(), "cart_libretro.json");
}
