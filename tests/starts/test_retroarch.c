/* Files that the real RetroArch has just written. */
#include "tests/starts/starts.h"

static const char *core_path(const char *name)
{
    glob_t found;
    cr_assert_eq(glob(test_format("/usr/{lib,lib/*,lib64}/libretro/%s_libretro.so", name), GLOB_BRACE, NULL, &found),
                 0);
    const char *path = test_format("%s", found.gl_pathv[0]);
    globfree(&found);
    return path;
}

/* It writes NAME.srm and NAME.state.auto as it quits. */
static void play_in_retroarch(const char *rom, const char *core, bool compresses)
{
    const char *answer = compresses ? "true" : "false";
    rtr_buffer settings = {0};
    static const char *const drivers[] = {"video", "audio", "input", "input_joypad", "menu", "midi"};
    for (size_t i = 0; i < RTR_COUNT(drivers); i++)
        rtr_buffer_printf(&settings, "%s_driver = \"null\"\n", drivers[i]);
    rtr_buffer_printf(&settings,
                      "savefile_directory = \"%s\"\nsavestate_directory = \"%s\"\nsavestate_auto_save = \"true\"\n"
                      "save_file_compression = \"%s\"\nsavestate_file_compression = \"%s\"\n"
                      "libretro_info_path = \"/usr/share/libretro/info\"\nlibretro_directory = \"%.*s\"\n"
                      "gamemode_enable = \"false\"\nsuspend_screensaver_enable = \"false\"\n",
                      scratch_path("."), scratch_path("."), answer, answer,
                      (int)(rtr_path_name(core_path(core)) - core_path(core)), core_path(core));
    const char *path = scratch_file("retroarch.cfg", settings.data, settings.size);
    rtr_buffer_free(&settings);
    run_result result = run_program("retroarch", "-c", path, "-L", core_path(core), "--max-frames", "100", rom);
    cr_assert_eq(result.status, 0, "%s", result.err);
}

static void start_from_retroarch(const char *name, const char *core, const char *frames, const char *battery,
                                 bool compresses)
{
    need_program("retroarch");
    const char *rom = test_rom(name, core);
    int stem = (int)strcspn(name, ".");
    const char *save = test_format("%.*s.srm", stem, name);
    const char *state = test_format("%.*s.state.auto", stem, name);
    play_in_retroarch(rom, core, compresses);
    cr_assert_eq(memcmp(scratch_contents(save, NULL), "#RZIP", 5) == 0, compresses);
    retrace_gives(0, "record", rom, "--core", core, "--save", save, "--frames", "20", "-o", "save.rtr");
    run_result result =
        retrace_gives(0, "record", rom, "--core", core, "--state", state, "--frames", "20", "-o", "state.rtr");
    cr_assert_null(strstr(result.err, "cannot tell"));
    if (strcmp(core, "gambatte") != 0) {
        record(0, rom, "--save", save, "--frames", "1");
        record(0, rom, "--state", state, "--frames", "20");
        assert_same_files("run.rtr", "state.rtr");
    }
    remove_scratch(save);
    remove_scratch(state);
    retrace_gives(0, "replay", "save.rtr");
    retrace_gives(0, "replay", "state.rtr");
    long played = last_value("state.rtr", frames) - 20;
    cr_assert(played > 80 && played <= 101, "%ld", played);
    /* Until the game first writes to it, the battery has RetroArch's count of frames. */
    if (battery)
        cr_assert_eq(value_at("save.rtr", "0", battery), played);
}

Test(retroarch, nestopia)
{
    start_from_retroarch("pad.nes", "nestopia", "0x10:u16", "0x6000:u16", false);
}

Test(retroarch, nestopia_compressed)
{
    start_from_retroarch("pad.nes", "nestopia", "0x10:u16", "0x6000:u16", true);
}

Test(retroarch, mgba_compressed)
{
    start_from_retroarch("pad.gba", "mgba", "0x8010:u16", NULL, true);
}

Test(retroarch, bsnes)
{
    start_from_retroarch("pad.sfc", "bsnes_mercury_performance", "0x10:u16", NULL, false);
}

/* RetroArch's clock began at the real date, a few seconds ago. */
static void assert_young_clock(const char *trace)
{
    cr_assert_lt(last_value(trace, "0xc021"), 5);
    cr_assert_eq(last_value(trace, "0xc022:u16"), 0);
}

Test(retroarch, gambatte_with_a_clock)
{
    start_from_retroarch("clock.gb", "gambatte", "0xc010:u16", NULL, true);
    assert_young_clock("state.rtr");
    assert_contains(retrace_gives(0, "info", "save.rtr").out, "option.clock");
}

Test(retroarch, mgba_with_a_clock)
{
    start_from_retroarch("clock.gb", "mgba", "0xc010:u16", NULL, false);
    assert_contains(retrace_gives(0, "info", "state.rtr").out, "option.clock");
}
