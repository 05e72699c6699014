#include "tests/content/stage.h"

#define EXPORT_MOVIE "export", "run.rtr", "--format", "fm2"

static void record_rom(const char *rom, const char *script, const char *option)
{
    prepare_rom(rom);
    scratch_text("run.pad", script);
    retrace_gives(0, "record", "game.nes", "--script", "run.pad", "--core", "nestopia", "--option", option, "-o",
                  "run.rtr", "--force");
}

static const char *export_and_play_again(void)
{
    retrace_gives(0, EXPORT_MOVIE, "-o", "run.fm2", "--force");
    retrace_gives(0, "record", "game.nes", "--core", "nestopia", "--movie", "run.fm2", "-o", "again.rtr", "--force");
    retrace_gives(0, "diff", "run.rtr", "again.rtr");
    return file_contents(scratch_path("run.fm2"), NULL);
}

Test(fm2_export, a_run_comes_back_the_same)
{
    record_rom("pad.nes", "wait 10\nhold RIGHT+A+P2:START 2\nhold RESET 1\nwait 9\nhold UP+B+SELECT 1\nwait 9\n",
               "region=ntsc");
    const char *movie = export_and_play_again();
    assert_contains(movie, "palFlag 0\nromFilename game\nromChecksum base64:");
    assert_contains(movie, "RAMInitOption 2\n");
    assert_contains(movie, "|0|R......A|....T...||\n|1|........|........||\n");
    assert_contains(movie, "|0|...U.SB.|........||\n");
    retrace_gives(2, "record", prepare_rom("four_score.nes"), "--movie", "run.fm2", "-o", "other.rtr");
}

Test(fm2_export, it_keeps_the_region_the_ram_and_the_four_score)
{
    record_rom("pad.nes", "wait 10\nhold A 5\n", "region=pal");
    assert_contains(export_and_play_again(), "palFlag 1\n");
    record_rom("pad.nes", "wait 10\nhold A 5\n", "ram_fill=00000000ffffffff");
    assert_contains(export_and_play_again(), "RAMInitOption 0\n");
    record_rom("four_score.nes", "wait 10\nhold P4:LEFT 5\n", "ram_fill=ff");
    assert_contains(export_and_play_again(), "|0|........|........|........|.L......||\n");
}

Test(fm2_export, what_a_movie_cannot_hold_is_named)
{
    static const char *const cases[][3] = {
        {"wait 20\n", "ram_fill=55", "its RAM begins as neither"},
        {"wait 20\n", "region=dendy", "its region is Dendy"},
        {"wait 5\npoke 0x20 1\nwait 20\n", "region=ntsc", "frame 5 pokes memory"},
        {"wait 20\nhold LEFT+RIGHT\n", "opposites=core", "frame 20 has opposite directions"},
    };
    for (size_t i = 0; i < RTR_COUNT(cases); i++) {
        record_rom("pad.nes", cases[i][0], cases[i][1]);
        assert_contains(retrace_gives(2, EXPORT_MOVIE).err, cases[i][2]);
    }
    retrace_gives(0, EXPORT_MOVIE, "--to", "19");
    retrace_gives(0, "cut", "run.rtr", "--from", "10", "-o", "cut.rtr");
    assert_contains(retrace_gives(2, "export", "cut.rtr", "--format", "fm2").err, "it begins with a savestate");
    retrace_gives(0, "export", "run.rtr", "--format", "state", "-o", "run.state");
    retrace_gives(0, "record", "game.nes", "--core", "nestopia", "--state", "run.state", "--frames", "5", "-o",
                  "run.rtr", "--force");
    assert_contains(retrace_gives(2, EXPORT_MOVIE).err, "savestate, which an .fm2 movie cannot hold");
    record_stage("plain", "wait 5\n");
    assert_contains(retrace_gives(2, EXPORT_MOVIE).err, "only a run of a NES cartridge");
}
