/* Other people's games, from the repositories that docs/development.md lists. */
#include "tests/psp/guests.h"

static void assert_draws(const char *path, const char *frames)
{
    const char *program = corpora_path_or_skip(test_format("psp-homebrew/%s/EBOOT.PBP", path));
    run_result run = run_retrace("record", program, "--frames", frames, "-o", "run.rtr", "--force");
    cr_assert_eq(run.status, 0, "%s: %s", path, run.err);
    cr_assert_null(strstr(run.err, "the machine stopped"), "%s: %s", path, run.err);
    const json_t *diagnosis = parse_json(retrace_gives(0, "diagnose", "run.rtr", "--json").out);
    cr_assert(json_is_false(json_object_get(json_object_get(diagnosis, "screen"), "blank")), "%s shows nothing", path);
}

Test(psp_real_games, those_that_need_custom_firmware_and_its_fonts_draw)
{
    assert_draws("Blindness", "100");
    assert_draws("Iconaute", "100");
    assert_draws("Simple-Dungeon-Generator-PSP/bin", "30");
}

/* Its settings name a wallpaper of its author's, without which it shows an error, as it does on a console. */
Test(psp_real_games, ledit_reaches_its_editor)
{
    assert_draws("Ledit", "60");
    assert_contains(retrace_gives(0, "changes", "run.rtr", "psp.dialogs").out, "res/editor.lua");

    const char *folder = corpora_path_or_skip("psp-homebrew/Ledit");
    cr_assert_eq(run_program("mkdir", "-p", "stick/PICTURE").status, 0);
    cr_assert_eq(run_program("cp", test_format("%s/ledit.png", folder), "stick/PICTURE/gumi-wallpaper.png").status, 0);
    retrace_gives(0, "record", test_format("%s/EBOOT.PBP", folder), "--option", "ms0=stick", "--frames", "120", "-o",
                  "editor.rtr");
    cr_assert_null(strstr(retrace_gives(0, "changes", "editor.rtr", "psp.dialogs").out, "error"));
}

Test(psp_real_games, the_first_homebrew_runs)
{
    assert_draws("HELLOPSP", "100");
    retrace_gives(0, "record", corpora_path_or_skip("pspautotests/demos/minifire.pbp"), "--frames", "20", "-o",
                  "fire.rtr");
    cr_assert_str_neq(retrace_gives(0, "get", "fire.rtr", "--at", "18", "picture").out,
                      retrace_gives(0, "get", "fire.rtr", "--at", "19", "picture").out);
}

Test(psp_real_games, music_plays_and_survives_a_savestate)
{
    assert_draws("maitre-penseur/psp", "160");
    cr_assert_str_neq(retrace_gives(0, "get", "run.rtr", "--at", "150", "audio").out,
                      retrace_gives(0, "get", "run.rtr", "--at", "155", "audio").out);
    retrace_gives(0, "cut", "run.rtr", "--from", "140", "-o", "end.rtr");
    retrace_gives(0, "replay", "end.rtr");
}
