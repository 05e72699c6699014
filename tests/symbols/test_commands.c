#include "tests/symbols/builds.h"

#include <stdlib.h>

static long number(const char *trace, const char *value)
{
    return strtol(retrace_gives(0, "get", trace, value).out, NULL, 10);
}

Test(commands, a_name_has_its_size)
{
    const char *trace = record_game(build_nes("game", ""));
    long turns = 200 - number(trace, "health");
    cr_assert(turns > 20 && turns <= 30);
    cr_assert_eq(number(trace, "_score"), 300 * turns);
    cr_assert_eq(number(trace, "score+1"), 300 * turns >> 8);
    cr_assert_eq(number(trace, "score:u8"), 300 * turns & 255);
    cr_assert_eq(number(trace, "enemies+8:s16"), -2 * turns);
    cr_assert_eq(number(trace, "[target]+0:s16"), -2 * turns);
    cr_assert_eq(number(trace, "flags"), 5);
    assert_prints(test_format("%ld\n", 300 * turns), "get", trace, "score", "--symbols", "labels/game.lbl");
    assert_refuses("near it: health", "get", trace, "helth");
    assert_refuses("gives no type for 'enemies'", "get", trace, "enemies[1]");
    assert_refuses("absent.dbg: No such", "get", trace, "0", "--symbols", "absent.dbg");
}

Test(commands, a_name_never_takes_the_place_of_a_column_or_notation)
{
    const char *trace = record_game(build_nes("game", ""));
    scratch_text("tricks.lbl", "al 000300 .picture\nal 000300 .fb10\nal 000300 .ram\nal 008000 .reset\n");
    assert_prints(retrace_gives(0, "get", trace, "fb10", "picture", "reset").out, "get", trace, "fb10",
                  "column:picture", "reset", "--symbols", "tricks.lbl");
    assert_refuses("write ::picture", "get", trace, "picture", "--symbols", "tricks.lbl");
    scratch_text("game.test", "trace game.nes.rtr\nsymbols tricks.lbl\ntest column\ncolumn picture ever > 255\n");
    retrace_gives(0, "test", "game.test");
    assert_prints(retrace_gives(0, "get", trace, "health").out, "get", trace, "::health");
    assert_prints(retrace_gives(0, "get", trace, "0x300").out, "get", trace, "::ram", "--symbols", "tricks.lbl");
}

Test(commands, dwarf_gives_members_elements_and_types)
{
    const char *trace = record_game(build_psp("game", "-Wl,-q,-Ttext=0"));
    long turns = number(trace, "turns");
    cr_assert(turns > 20 && turns <= 30);
    static const char *const ways[] = {"enemies[2].x", "target->x", "target[0].x"};
    for (size_t i = 0; i < RTR_COUNT(ways); i++)
        cr_assert_eq(number(trace, ways[i]), -2 * turns, "%s", ways[i]);
    assert_prints("1.5\n-5000000000\n-5\n-1\n", "get", trace, "speed", "distance", "grid[1][1]", "weather");
    assert_prints("0\n1\n52\n4660\n", "get", trace, "hero.awake", "hero.armed", "hero.low", "hero.both");
    assert_prints(test_format("%ld\n", 200 - turns), "get", trace, "health", "--symbols", "maps/game.map");
    assert_refuses("bit-field of 6 bits", "get", trace, "hero.level");
    assert_refuses("has 3 elements", "get", trace, "enemies[3].x");
    assert_refuses("it has x, kind, mood", "get", trace, "enemies[0].y");
    assert_refuses("not one number", "get", trace, "enemies");
    assert_contains(retrace_gives(0, "search", trace, "--fell", "10..11=2", "--size", "s16").out, "\tenemies[2].x\n");
    assert_contains(retrace_gives(0, "diagnose", trace).out, "  in ");
}

Test(commands, reports_show_names)
{
    const char *trace = record_game(build_nes("game", ""));
    const char *found = retrace_gives(0, "search", trace, "--fell", "10..20=10").out;
    assert_contains(found, "\thealth\n");
    assert_contains(retrace_gives(0, "changes", trace, "0x301", "--json").out, "\"name\": ");
    run_result replay =
        retrace_gives(1, "replay", trace, "--content", build_nes("padded", "-DPADDED"), "--other-content");
    assert_contains(replay.out, "(health)");

    retrace_gives(0, "record", "game.nes", "--frames", "8", "--bus", "-o", "bus.rtr");
    const char *listing = retrace_gives(0, "disasm", "bus.rtr", "--at", "7", "--count", "3000").out;
    assert_contains(listing, test_format("zoo.c:%u -> health\n", line_of("the trail")));
    retrace_gives(0, "import", scratch_text("listing.log", listing), "-o", "listing.rtr");
}

Test(commands, diff_follows_variables_that_moved)
{
    const char *a = record_game(build_nes("a", ""));
    const char *padded = record_game(build_nes("padded", "-DPADDED"));
    const char *harder = record_game(build_nes("harder", "-DPADDED -DHARDER"));
    retrace_gives(0, "diff", a, padded, "--only", "health,score,enemies");
    retrace_gives(1, "diff", a, padded, "--by-address", "--no-replay");
    retrace_gives(0, "diff", a, harder, "--only", "score");
    const char *out = retrace_gives(1, "diff", a, harder, "--only", "health").out;
    assert_contains(out, "health is 190 against 189");
    retrace_gives(0, "record", "a.nes", "--script", scratch_text("poke.pad", "wait 20\npoke score 1000\nwait 10\n"),
                  "-o", "poked.rtr");
    assert_contains(retrace_gives(1, "diff", "poked.rtr", padded, "--only", "score").out, "score is 1300 against ");
    assert_refuses("no symbol 'padding'", "diff", padded, a, "--only", "padding");
    assert_contains(retrace_gives(1, "diff", a, harder, "--ignore", "target,padding").out, "compared by name");
}

Test(commands, a_replay_follows_variables_that_moved)
{
    const char *trace = record_game(build_nes("game", ""));
    const char *padded = build_nes("padded", "-DPADDED");
    const char *harder = build_nes("harder", "-DPADDED -DHARDER");
    retrace_gives(0, "replay", trace, "--only", "health");
    retrace_gives(0, "replay", trace, "--content", padded, "--other-content", "--only", "health,score");
    run_result result = retrace_gives(1, "replay", trace, "--content", harder, "--other-content", "--only", "health");
    assert_contains(result.out, "(health): expected 190, actual 189");
    scratch_text("game.test",
                 "test same\ncontent padded.nes\ninputs game.nes.rtr\nrun matches game.nes.rtr --only health\n");
    retrace_gives(0, "test", "game.test");
}

Test(commands, a_diff_by_name_says_what_it_left_out)
{
    const char *a = record_game(build_psp("a", ""));
    const char *padded = record_game(build_psp("padded", "-DPADDED"));
    assert_contains(retrace_gives(2, "diff", a, padded, "--ignore", "psp.*").out, "other work RAM");
    retrace_gives(0, "diff", a, padded, "--common", "--ignore", "psp.*");
}

Test(commands, a_rebuild_never_lends_its_symbols_to_an_old_trace)
{
    const char *trace = record_game(build_nes("game", ""));
    shell("cp game.dbg saved.dbg");
    long health = number(trace, "health");
    build_nes("game", "-DPADDED");
    assert_refuses("not at hand", "get", trace, "health");
    assert_refuses("another build", "get", trace, "health", "--symbols", "game.dbg");
    assert_prints(test_format("%ld\n", health), "get", trace, "health", "--symbols", "saved.dbg");

    shell("cp saved.dbg game.dbg");
    retrace_gives(0, "record", "game.nes", "--frames", "30", "-o", "new.rtr");
    assert_refuses("another build", "get", "new.rtr", "health");
    assert_contains(retrace_gives(0, "search", "new.rtr", "--fell", "10..20=10").err, "no names are shown");
}

Test(commands, scripts_and_assertions_survive_a_rebuild)
{
    scratch_text("route.pad", "wait 8\nwait until health == 180\npoke score 50000\nwait 1\n");
    scratch_text("game.test", "content game.nes\nscript route.pad\n\ntest poked\nmemory score = 50300 at end\n\n"
                              "test labels\nsymbols labels/game.lbl\nmemory health = 179 at end\n");
    static const char *const flags[] = {"", "-DPADDED"};
    for (size_t i = 0; i < RTR_COUNT(flags); i++) {
        build_nes("game", flags[i]);
        retrace_gives(0, "test", "game.test");
    }
    scratch_text("slip.pad", "wait 1\npoke scor 1\nwait 1\n");
    assert_refuses("slip.pad:2: ", "record", "game.nes", "--script", "slip.pad", "-o", "slip.rtr");
}
