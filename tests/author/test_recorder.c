/* The BizHawk recorder, as `retrace init` writes it, run by the stand-in in bizhawk.lua. */
#include "tests/support/support.h"
#include "trace/base/file.h"

#include <signal.h>

static void set_up(const char *settings, const char *entries)
{
    need_program("lua5.4");
    retrace_gives(0, "init", ".");
    scratch_text("recorder-config.lua", test_format("return { name = 'take', %s }", settings));
    scratch_text("watchlist.lua", test_format("local function at(address, bits, label)\n"
                                              "return { address = address, size = 'u' .. bits, label = label } end\n"
                                              "return { %s }",
                                              entries));
}

static run_result play(const char *system, const char *session)
{
    return run_program("lua5.4", source_path("tests/author/bizhawk.lua"), "record-scenario.lua", system, session);
}

static const char *record(const char *system, const char *session)
{
    run_result result = play(system, session);
    cr_assert_str_empty(result.err, "%s", result.err);
    cr_assert_eq(result.status, 0);
    return result.out;
}

static const char *recording(void)
{
    return file_contents(scratch_path("scenarios/take/recording.txt"), NULL);
}

static json_t *meta_of(const char *scenario)
{
    return parse_json(file_contents(scratch_path(test_format("scenarios/%s/meta.json", scenario)), NULL));
}

static bool has_screenshot(int frame)
{
    return rtr_file_exists(scratch_path(test_format("scenarios/take/screenshots/%d.png", frame)));
}

Test(recorder, writes_a_scenario_that_retrace_reads)
{
    set_up("game = 'Q\\\"1\\\\', description = 'caf\xe9\\n', screenshot_interval = 4",
           "at(0x770, 8, 'Étape'), at(0x8000, 32)");
    record("GBA", "run(2) poke('IWRAM', 0x770, 15) run(3) poke('EWRAM', 0, 255, 255, 255, 255) run(4)");
    cr_assert_str_eq(recording(), "frame,0x0770:u8,0x8000:u32\n100,0x0770=0,0x8000=0\n103,0x0770=15\n"
                                  "106,0x8000=4294967295\n109\n");
    cr_assert(json_equal(meta_of("take"),
                         make_json("{s:s, s:s, s:s, s:s, s:i, s:{}, s:[{s:s, s:s, s:s}, {s:s, s:s, s:s}]}", "name",
                                   "take", "description", "café\n", "game", "Q\"1\\", "console", "GBA", "firstFrame",
                                   100, "markers", "addresses", "address", "0x0770", "size", "u8", "label", "Étape",
                                   "address", "0x8000", "size", "u32", "label", "")));
    for (int frame = 100; frame < 110; frame++)
        cr_assert_eq(has_screenshot(frame), frame % 4 == 0);
    cr_assert_str_eq(retrace_gives(0, "export", "scenarios/take", "--format", "recording").out, recording());
}

static void assert_map(const char *settings, const char *system, const char *entries, const char *pokes,
                       const char *cells)
{
    set_up(settings, entries);
    record(system, test_format("%s run(1)", pokes));
    assert_contains(recording(), test_format("\n101,%s\n101\n", cells));
}

Test(recorder, maps_the_gba_and_reads_across_its_regions)
{
    assert_map("", "GBA", "at(0x7ffe, 32), at(0x47fff, 8), at(0x48001, 16), at(0x4ffff, 16)",
               "poke('IWRAM', 0x7ffe, 1, 0) poke('EWRAM', 0, 1) poke('EWRAM', 0x3ffff, 2) poke('SRAM', 1, 0, 3)"
               "poke('SRAM', 0x7fff, 4)",
               "0x7ffe=65537,0x47fff=2,0x48001=768,0x4ffff=4");
}

Test(recorder, maps_the_game_boy_and_leaves_out_what_the_cartridge_lacks)
{
    set_up("console = 'GB'", "at(0x9800, 8), at(0xa000, 8), at(0xdfff, 8), at(0xff80, 8), at(0x10000, 8)");
    const char *said = record("GB", "poke('System Bus', 0x9800, 1) poke('WRAM', 0x1fff, 2)"
                                    "poke('System Bus', 0xff80, 3) run(1)");
    assert_contains(said, "no memory at 0xa000, 0x10000: left out");
    assert_contains(recording(), "\n101,0x9800=1,0xdfff=2,0xff80=3\n");
}

Test(recorder, maps_game_boy_color_banks_whichever_is_paged_in)
{
    assert_map("console = 'GB'", "GBC", "at(0xa001, 8), at(0xd000, 8), at(0x15fff, 8), at(0x16000, 8)",
               "poke('System Bus', 0xd000, 9) poke('CartRAM', 1, 1) poke('WRAM', 0x1000, 2) poke('WRAM', 0x7fff, 3)"
               "poke('CartRAM', 0x2000, 4)",
               "0xa001=1,0xd000=2,0x15fff=3,0x16000=4");
}

Test(recorder, maps_the_nes)
{
    assert_map("console = 'nes'", "NES", "at(0x75, 8), at(0x6000, 16)",
               "poke('System Bus', 0x75, 1) poke('System Bus', 0x6000, 2, 1)", "0x0075=1,0x6000=258");
}

Test(recorder, maps_the_snes)
{
    assert_map("", "SNES", "at(0x1ffff, 8), at(0x20002, 8), at(0xa0003, 8)",
               "poke('WRAM', 0x1ffff, 1) poke('CARTRAM', 2, 2) poke('SA1 IRAM', 3, 3)",
               "0x1ffff=1,0x20002=2,0xa0003=3");
}

Test(recorder, maps_the_mega_drive_with_its_bytes_exchanged)
{
    assert_map("console = 'Mega Drive'", "GEN", "at(0x10, 8), at(0x20, 16), at(0x31, 16), at(0x40, 32), at(0x10001, 8)",
               "poke('68K RAM', 0x10, 1, 2) poke('68K RAM', 0x20, 1, 2) poke('68K RAM', 0x30, 1, 2, 3, 4)"
               "poke('68K RAM', 0x40, 0, 1, 0, 2) poke('SRAM', 1, 5)",
               "0x0010=2,0x0020=258,0x0031=1025,0x0040=131073,0x10001=5");
}

Test(recorder, maps_the_playstation)
{
    assert_map("", "PSX", "at(0x1ffffc, 32), at(0x2003ff, 8)", "poke('MainRAM', 0x1ffffc, 1) poke('DCache', 0x3ff, 2)",
               "0x1ffffc=1,0x2003ff=2");
}

Test(recorder, reads_a_named_domain_raw)
{
    assert_map("console = 'raw', memory_domain = 'Main RAM'", "SMS", "at(4, 8)", "poke('Main RAM', 4, 1)", "0x0004=1");
}

Test(recorder, reads_the_current_domain_raw)
{
    assert_map("console = 'raw'", "SMS", "at(0xc004, 8)", "poke('System Bus', 0xc004, 1)", "0xc004=1");
}

Test(recorder, keeps_both_sides_of_a_loaded_state)
{
    set_up("screenshots = 'changes'", "at(0, 8)");
    const char *said = record("GBA", "run(9) jump_to(49) run(2) jump_to(59) poke('IWRAM', 0, 1) run(2)");
    assert_contains(said, "A state was loaded: frame 50 follows frame 109");
    assert_contains(said, "Frames 52 to 59 were not seen");
    cr_assert_str_eq(recording(), "frame,0x0000:u8\n100,0x0000=0\n109\n50,0x0000=0\n60,0x0000=1\n61\n");
    cr_assert(has_screenshot(50) && has_screenshot(60) && !has_screenshot(61));
    json_t *info = parse_json(retrace_gives(0, "info", "--json", "scenarios/take").out);
    cr_assert_eq(json_integer_value(json_object_get(json_object_get(info, "markers"), "load-1")), 110);
}

Test(recorder, a_crash_keeps_every_row_and_marker)
{
    set_up("marker_key = 'M', screenshots = 'off'", "at(0, 8)");
    const char *session = "run(1) hold('M') run(3) hold() run(1) hold('M') poke('IWRAM', 0, 7) run(1) crash()";
    cr_assert_eq(play("GBA", session).status, 128 + SIGKILL);
    cr_assert_str_eq(retrace_gives(0, "get", "scenarios/take", "--at", "marker-2", "0x0").out, "7\n");
    cr_assert(json_equal(json_object_get(meta_of("take"), "markers"),
                         make_json("{s:i, s:i}", "marker-1", 102, "marker-2", 106)));
    cr_assert_not(rtr_file_exists(scratch_path("scenarios/take/screenshots")));
}

Test(recorder, never_replaces_a_recording)
{
    set_up("", "at(0, 8)");
    record("GBA", "run(5)");
    const char *first = recording();
    assert_contains(record("GBA", "run(9)"), "this one is 'take-2'");
    cr_assert_str_eq(recording(), first);
    cr_assert_str_eq(json_string_value(json_object_get(meta_of("take-2"), "name")), "take-2");
}

Test(recorder, names_stay_text_in_the_shell)
{
    set_up("name = \"world 1/it's $(touch x) `touch y`\", out_root = '-é'", "at(0, 8)");
    record("GBA", "run(1)");
    cr_assert(rtr_file_exists(scratch_path("-é/world 1/it's $(touch x) `touch y`/screenshots/100.png")));
    cr_assert_not(rtr_file_exists(scratch_path("x")) || rtr_file_exists(scratch_path("y")));
}

Test(recorder, records_what_sync_lists_with_the_settings_that_init_wrote)
{
    need_program("lua5.4");
    retrace_gives(0, "init", ".");
    scratch_text("1-Notes.json", "[{\"Address\": \"0x10\", \"Note\": \"[16-bit] \\\"A\\\" \\\\ \\u0001é ]]\"}]");
    retrace_gives(0, "sync", ".");
    record("NES", "run(1)");
    const json_t *entry = json_array_get(json_object_get(meta_of("first-recording"), "addresses"), 0);
    cr_assert_str_eq(json_string_value(json_object_get(entry, "label")), "\"A\" \\ \001é ]]");
}

Test(recorder, mistakes_are_named_before_anything_is_written)
{
    static const struct {
        const char *settings, *entries, *system, *message;
    } cases[] = {
        {"name = ''", "at(0, 8)", "GBA", "give the recording a name"},
        {"name = '../up'", "at(0, 8)", "GBA", "'../up' cannot be a folder's name"},
        {"name = 5", "at(0, 8)", "GBA", "expected name to be text in quotes, not 5"},
        {"game = ", "at(0, 8)", "GBA", "recorder-config.lua:1:"},
        {"screenshots = 'all'", "at(0, 8)", "GBA", "not \"all\""},
        {"screenshot_interval = 0", "at(0, 8)", "GBA", "screenshot_interval is a whole number"},
        {"console = 'GBA'", "at(0, 8)", "SNES", "console is GBA, but the game that is running is for SNES"},
        {"console = 'raw', memory_domain = 'RAM'", "at(0, 8)", "SMS", "it has Main RAM, System Bus"},
        {"out_root = 'watchlist.lua'", "at(0, 8)", "GBA", "Cannot write watchlist.lua/take/meta.json"},
        {"", "at(0, 8)", "SMS", "no address map for SMS"},
        {"", "at(0, 8)", "NULL", "Load a game"},
        {"", "at(0, 8), at(1, 24)", "GBA", "watchlist.lua: entry 2 needs"},
        {"", "", "GBA", "nothing to record"},
    };
    for (size_t i = 0; i < RTR_COUNT(cases); i++) {
        set_up(cases[i].settings, cases[i].entries);
        run_result result = play(cases[i].system, "run(1)");
        cr_assert_eq(result.status, 1);
        assert_contains(result.err, cases[i].message);
        cr_assert_not(rtr_file_exists(scratch_path("scenarios/take")));
    }
    remove(scratch_path("watchlist.lua"));
    assert_contains(play("GBA", "").err, "`retrace sync` makes it");
}
