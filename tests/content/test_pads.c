#include "tests/content/stage.h"

#define FOUR_PADS "wait 10\nhold A+P2:B+P3:START+P4:LEFT 5\nport 4\nhold UP 5\nwait 5\n"

Test(four_pads, a_script_that_uses_them_plugs_in_a_four_score)
{
    prepare_rom("four_score.nes");
    scratch_text("run.pad", FOUR_PADS);
    retrace_gives(0, "record", "game.nes", "--core", "nestopia", "--script", "run.pad", "-o", "run.rtr");
    assert_values("1\n2\n8\n64\n8\n4\n", "run.rtr", "13", "0x10", "0x11", "0x12", "0x13", "0x14", "0x15");
    assert_values("0\n16\n", "run.rtr", "18", "pad.2", "pad.3");
    retrace_gives(0, "replay", "run.rtr");
    assert_contains(retrace_gives(0, "export", "run.rtr", "--format", "script").out,
                    "hold CIRCLE+P2:CROSS+P3:START+P4:LEFT 5\n");
}

Test(four_pads, two_pads_leave_no_mark_of_the_others)
{
    prepare_rom("four_score.nes");
    scratch_text("run.pad", "wait 10\nhold A+P2:B 5\n");
    retrace_gives(0, "record", "game.nes", "--core", "nestopia", "--script", "run.pad", "-o", "run.rtr");
    const char *info = retrace_gives(0, "info", "run.rtr").out;
    cr_assert(!strstr(info, "pad.2") && !strstr(info, "option.pads") && !strstr(info, "disc"), "%s", info);
    assert_values("255\n", "run.rtr", "13", "0x14");
}

Test(four_pads, a_movie_has_its_four_score_even_when_nobody_uses_it)
{
    prepare_rom("four_score.nes");
    rtr_buffer movie = {0};
    rtr_buffer_printf(&movie, "version 3\nfourscore 1\n");
    for (int frame = 0; frame < 10; frame++)
        rtr_buffer_printf(&movie, "|0|.......A|........|........|........||\n");
    scratch_text("run.fm2", (const char *)movie.data);
    rtr_buffer_free(&movie);
    retrace_gives(0, "record", "game.nes", "--core", "nestopia", "--movie", "run.fm2", "-o", "run.rtr");
    assert_values("1\n8\n", "run.rtr", "9", "0x10", "0x14");
}

Test(four_pads, a_pad_that_is_not_there_is_refused_with_its_line)
{
    prepare_stage("plain", FOUR_PADS);
    run_result result =
        retrace_gives(2, "record", "game.stage", "--core", "stage", "--script", "run.pad", "-o", "a.rtr");
    assert_contains(result.err, "run.pad:2: there is no third pad");
    retrace_gives(0, "record", "game.stage", "--core", "stage", "--option", "pads=4", "--script", "run.pad", "-o",
                  "a.rtr");
    assert_values("8\n64\n", "a.rtr", "12", "4", "5");
}

Test(four_pads, a_core_that_never_reads_them_is_named)
{
    prepare_stage("two_pads", FOUR_PADS);
    run_result result = retrace_gives(0, "record", "game.stage", "--core", "stage", "--option", "pads=4", "--script",
                                      "run.pad", "-o", "a.rtr");
    assert_contains(result.err, "pad 3 is pressed, and the core stage has not read it");
}
