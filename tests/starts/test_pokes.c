#include "engine/pad/route.h"
#include "tests/starts/starts.h"

#include <stdlib.h>

#define FRAMES "0x10:u16"

static run_result play(int status, const char *content, const char *script)
{
    scratch_text("route.pad", script);
    return record(status, content, "--script", "route.pad");
}

static const char *nes(void)
{
    return test_rom("pad.nes", "nestopia");
}

static long last_frame(void)
{
    json_t *info = parse_json(retrace_gives(0, "info", "run.rtr", "--json").out);
    return (long)json_integer_value(json_object_get(info, "last_frame"));
}

Test(pokes, the_game_goes_on_from_a_poke_and_stands_still_in_a_freeze)
{
    play(0, nes(), "wait 10\npoke 0x10:u16 1000\nwait 5\nfreeze 0x810:u16 7 # a mirror\nwait 1100\nthaw\nwait 5\n");
    cr_assert_eq(last_frame(), 1119);
    cr_assert_eq(value_at("run.rtr", "10", FRAMES), 1001);
    cr_assert_eq(value_at("run.rtr", "600", FRAMES), 7);
    cr_assert_eq(value_at("run.rtr", "600", "0x6000:u16"), 8, "the game read the frozen value");
    cr_assert_eq(last_value("run.rtr", FRAMES), 12);
    assert_contains(retrace_gives(0, "info", "run.rtr").out, "pokes\n"
                                                             "  frame 10             poke 0x0010:u16 1000\n"
                                                             "  frame 15             freeze 0x0810:u16 7\n"
                                                             "  frame 1115           thaw 0x0810:u16\n");
    retrace_gives(0, "replay", "run.rtr", "--at", "1100");
    assert_cut_replays("1110");
    retrace_gives(0, "strip", "run.rtr", "-o", "bare.rtr");
    retrace_gives(0, "replay", "bare.rtr", "-o", "whole.rtr");
    retrace_gives(0, "diff", "run.rtr", "whole.rtr");
    assert_contains(retrace_gives(0, "export", "run.rtr", "--format", "script", "--at", "1110").out,
                    "\nfreeze 0x0810:u16 7\nwait 4\nthaw 0x0810:u16\nwait 5\n");
}

Test(pokes, each_size_is_written_as_it_is_read)
{
    static const char *const pokes[][2] = {{"0x200:u16be", "258"},    {"0x208:s24", "-70000"},
                                           {"0x210:f32", "1.5"},      {"0x218:f64be", "-0.25"},
                                           {"0x220:bit3", "1"},       {"0x220:upper4", "9"},
                                           {"0x228:bcd24", "123456"}, {"0x230:u64", "18446744073709551615"}};
    const char *script = "";
    for (size_t i = 0; i < RTR_COUNT(pokes); i++)
        script = test_format("%spoke %s %s\n", script, pokes[i][0], pokes[i][1]);
    play(0, nes(), test_format("%swait\n", script));
    retrace_gives(0, "replay", "run.rtr");
    for (size_t i = 0; i < RTR_COUNT(pokes); i++)
        cr_assert_str_eq(retrace_gives(0, "get", "run.rtr", pokes[i][0]).out, test_format("%s\n", pokes[i][1]));
    cr_assert_eq(last_value("run.rtr", "0x220"), 0x98);
}

Test(pokes, any_script_of_them_exports_to_the_same_run)
{
    static const char *const targets[] = {"0x10", "0x10:u16", "0x11", "0x810", "0x14:bit0", "0x14:bit1"};
    static const char *const verbs[] = {"poke", "freeze", "freeze"};
    uint64_t random = 15;
    rtr_buffer script = {0};
    for (unsigned line = 0; line < 400; line++) {
        uint64_t kind = random_below(&random, 20);
        if (kind < 12)
            rtr_buffer_printf(&script, "%s %s %u\n", verbs[kind % 3],
                              targets[random_below(&random, RTR_COUNT(targets))], (unsigned)random_below(&random, 2));
        else
            rtr_buffer_printf(&script, "%s\n", kind < 14 ? "thaw" : kind < 16 ? "hold A 2" : "wait");
    }
    rtr_buffer_printf(&script, "shot end\n");
    play(0, nes(), (const char *)script.data);
    rtr_buffer_free(&script);
    scratch_text("again.pad", retrace_gives(0, "export", "run.rtr", "--format", "script").out);
    retrace_gives(0, "record", nes(), "--script", "again.pad", "-o", "again.rtr");
    assert_same_files("run.rtr", "again.rtr");
}

Test(pokes, they_reach_every_core_by_its_bus_addresses)
{
    static const char *const games[][3] = {{"pad.nes", "nestopia", "0x1810:u16"},
                                           {"pad.gb", "mgba", "0xe010:u16"},
                                           {"pad.gb", "gambatte", "0xc010:u16"},
                                           {"pad.sfc", "bsnes_mercury_performance", "0x7e0010:u16"}};
    for (size_t i = 0; i < RTR_COUNT(games); i++) {
        scratch_text("route.pad", test_format("wait 20\npoke %s 500\nwait 10\n", games[i][2]));
        record(0, test_rom(games[i][0], games[i][1]), "--core", games[i][1], "--script", "route.pad");
        cr_assert_eq(last_value("run.rtr", games[i][2]), 510, "%s", games[i][0]);
        retrace_gives(0, "replay", "run.rtr");
    }
}

Test(pokes, one_into_psp_code_takes_effect)
{
    const char *game = psp_guest("saver.elf", "game.elf");
    record(0, game, "--frames", "1");
    unsigned long instruction = strtoul(output_of("run.rtr"), NULL, 16);
    play(0, game, test_format("wait 4\npoke 0x%lx:u16 77\nwait 4\n", instruction));
    assert_contains(output_of("run.rtr"), "42 42 77 77");
    retrace_gives(0, "replay", "run.rtr");
}

Test(pokes, they_reach_memory_that_a_core_has_in_pieces)
{
    prepare_habits("game.nes", "map shuffled");
    scratch_text("route.pad", "poke 0x6000:bit4 1\npoke 0x6000:bit5 1\nwait 3\n");
    record_habits(0, "game.nes", "--script", "route.pad");
    cr_assert_eq(last_value("run.rtr", "0x6000"), 0x33);
}

Test(pokes, one_that_would_miss_is_refused_before_anything_is_recorded)
{
    static const char *const refusals[][2] = {
        {"poke 0x8000 1", "route.pad:2: 0x8000 is in the"}, {"poke 0x7fff:u16 1", "0x8000 is in the"},
        {"freeze 0x20000 1", "shows no memory at 0x20000"}, {"poke 0x10 256", "route.pad:2: 0x0010:u8 cannot hold 256"},
        {"poke 0x10:bitcount 2", "cannot be poked"},        {"poke 0x10", "an address and a value must follow"},
        {"wait until 0x9000 == 1", "0x9000 is in the"},     {"wait until 0x10>5", "with spaces round OP"},
        {"wait until 0x10 => 5", "'=>' is not one of"},     {"wait until 0x10 > 5 within", "a limit is missing"},
    };
    for (size_t i = 0; i < RTR_COUNT(refusals); i++)
        assert_contains(play(2, nes(), test_format("wait\n%s\nwait\n", refusals[i][0])).err, refusals[i][1]);
    assert_contains(play(2, test_rom("pad.gb", "mgba"), "poke 0xff40 0\nwait\n").err, "a poke reaches only RAM");
    prepare_habits("game.nes", "blocks for_show");
    scratch_text("route.pad", "poke 0x10 1\nwait\n");
    assert_contains(record_habits(2, "game.nes", "--script", "route.pad").err, "shows only a copy");
    cr_assert_not(rtr_file_exists(scratch_path("run.rtr")));
}

Test(pokes, a_slip_that_would_change_nothing_is_named)
{
    assert_contains(play(0, nes(), "wait\npoke 0x10 1\n").err, "route.pad:2: no frame follows this");
    assert_contains(play(2, nes(), "freeze 0x10 1\nwait\nthaw 0x11\nwait\n").err,
                    "route.pad:3: there is no such freeze");
    scratch_text("route.pad", "freeze 0x10 9\n");
    record(0, nes(), "--script", "route.pad", "--frames", "30");
    cr_assert_eq(last_value("run.rtr", "0x10"), 9);
}

Test(waits, a_route_survives_a_change_in_loading_time)
{
    static const char route[] = "wait until 0x10:u16 >= 50 within 2s\nsnap ready A\n";
    play(0, nes(), route);
    long slow = last_frame();
    cr_assert_eq(value_at("run.rtr", "ready", FRAMES), 51);
    play(0, nes(), test_format("wait 10\npoke 0x10 40\n%s", route));
    cr_assert_eq(value_at("run.rtr", "ready", FRAMES), 51);
    cr_assert_eq(last_frame(), 20);
    cr_assert_gt(slow, 50);
    retrace_gives(0, "replay", "run.rtr");
}

Test(waits, one_that_holds_takes_no_time_and_sees_the_pokes_before_it)
{
    play(0, nes(), "wait 10\nrepeat 3\nwait until 0x300 == 0\nend\npoke 0x10 250\nwait until 0x10 < 100\n");
    cr_assert_eq(last_frame(), 15);
}

Test(waits, running_out_of_time_is_an_error)
{
    play(0, nes(), "wait 10\npoke 0x10 0\nwait until 0x10 == 5 within 5\n");
    run_result result = play(2, nes(), "wait 10\npoke 0x10 0\nwait until 0x10 == 6 within 5\n");
    assert_contains(result.err,
                    "route.pad:3: ran out of time: 0x10 == 6 did not hold within 5 frames, and at frame 14 it is 5");
    cr_assert_eq(last_frame(), 14, "the frames are kept, to show why");
    scratch_text("a.rtest", test_format("test late\ncontent \"%s\"\nscript route.pad\nmemory 0x300 == 0\n", nes()));
    cr_assert_neq(run_retrace("test", "a.rtest").status, 0);
}

Test(waits, a_guest_refuses_what_it_cannot_do)
{
    static const char script[] = "wait\nwait until 0x10 == 1\n";
    rtr_route route;
    rtr_pad_problem problem;
    cr_assert_not(rtr_route_start(&route, script, sizeof script - 1, &problem));
    cr_assert_eq(problem.line, 2);
}
