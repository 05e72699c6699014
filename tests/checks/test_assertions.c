/* `retrace test`: each form of assertion passes where it should, and fails where it should. Those on
 * output text are with the PSP's programs. */
#include "tests/cheevos/scenario.h"

static const struct {
    const char *holds;
    const char *fails;
    const char *message;
} forms[] = {
    {"achievement 1 triggers at won", "achievement 1 triggers at fight", "140"},
    {"achievement 1 triggers from fight to end", "achievement 2 triggers", "never"},
    {"achievement 2 never triggers", "achievement 3 never triggers", "124"},
    {"achievement 1 is primed from fight to won-1", "achievement 1 is primed from fight to won", "triggered"},
    {"achievement 1 is ever primed", "achievement 1 is ever paused", "active"},
    {"achievement 1 is never paused", "achievement 1 is never primed", "110"},
    {"achievement 1 is stored as triggered", "achievement 1 is triggered", "inactive"},
    {"achievement 2 measures 2 of 5", "achievement 2 measures 2 at 125", "1"},
    {"achievement 1 condition 2 is false at fight", "achievement 1 condition 2 is true at fight", "false"},
    {"achievement 3 condition 1 has 11 hits at 120", "achievement 3 condition 1 has 9 hits at 120", "11"},
    {"achievement 1 triggers\nachievement 3 triggers\nnothing else triggers", "nothing else triggers", "Patience"},
    {"leaderboard 9 starts at fight", "leaderboard 9 cancels", "110"},
    {"leaderboard 9 submits 700 at won", "leaderboard 9 submits 600", "700"},
    {"leaderboard 9 never cancels", "leaderboard 9 never submits", "140"},
    {"presence is \"Fighting, 600\" at 125", "presence is Idle at start", "Idle, 500"},
    {"presence ever contains Done", "presence never contains Fighting", "110"},
    {"memory 0x12:u16 >= 500 from start to end", "memory 0x12:u16 = 600 at 130", "700"},
    {"memory 0x10 never = 3", "memory 0x10 ever > 2", "140"},
    {"slice 120 to end\nachievement 3 triggers at 134", "slice 130 to end\nachievement 3 triggers", "never"},
    {"run matches boss.rtr", "run matches recording.txt", "120"},
};

TestSuite(assertions, .init = write_scenario);

static const char *boss_test(const char *lines)
{
    return scratch_text("boss.rtest", test_format("set 7-User.txt\ntest the fight\ntrace boss\n%s\n", lines));
}

Test(assertions, each_form_can_pass_and_can_fail)
{
    scratch_text("recording.txt", "frame,0x10:u8,0x12:u16\n100,0x10=0,0x12=500\n110,0x10=1\n150\n");
    retrace_gives(0, "import", "boss", "-o", "boss.rtr");
    for (size_t i = 0; i < RTR_COUNT(forms); i++) {
        retrace_gives(0, "test", boss_test(forms[i].holds));
        const char *out = retrace_gives(1, "test", boss_test(forms[i].fails)).out;
        assert_contains(out, "boss.rtest:");
        assert_contains(strstr(out, "boss.rtest:"), forms[i].message);
    }
}

Test(assertions, a_golden_trace_that_lacks_part_of_the_run_cannot_pass)
{
    scratch_text("recording.txt", "frame,0x10:u8\n100,0x10=0\n110,0x10=1\n120\n");
    retrace_gives(0, "import", "recording.txt", "-o", "less.rtr");
    const char *test = scratch_text("a.rtest", "test it\ntrace boss\nslice 100 to 109\nrun matches less.rtr\n");
    assert_contains(retrace_gives(2, "test", test).out, "cannot tell");
    retrace_gives(0, "test", test, "--update");
    retrace_gives(0, "test", test);
}

Test(assertions, a_script_that_would_not_be_played_is_refused)
{
    assert_contains(
        retrace_gives(2, "test", scratch_text("a.rtest", "test it\ntrace boss\nscript a.pad\nmemory 16 = 2\n")).err,
        "would not be used");
}

Test(assertions, a_test_can_record_afresh_and_hold_a_screenshot)
{
    /* LDA $FF, STA $0200, JMP $0600: the last key colours the first pixel. */
    scratch_file("keys.6502", "\xa5\xff\x8d\x00\x02\x4c\x00\x06", 8);
    scratch_text("up.pad", "wait 3\nhold UP 2\nshot pressed\n");
    scratch_text("down.pad", "wait 3\nhold DOWN 2\nshot pressed\n");
    static const char test[] = "test keys\ncontent keys.6502\nscript %s\nscreenshot matches keys.png %s at pressed\n%s";
    scratch_text("up.rtest", test_format(test, "up.pad", "", "column pad.0 = 16 at 3\nmemory 0x200 = 119\n"));
    retrace_gives(0, "test", "up.rtest", "--update");
    retrace_gives(0, "test", "up.rtest");
    assert_contains(retrace_gives(1, "test", scratch_text("down.rtest", test_format(test, "down.pad", "", ""))).out,
                    "1 pixel");
    retrace_gives(0, "test", scratch_text("down.rtest", test_format(test, "down.pad", "within 1 pixels", "")));
}

Test(assertions, mistakes_in_the_file_are_placed)
{
    assert_contains(retrace_gives(2, "test", boss_test("achievement 1 pops")).err, "boss.rtest:4: expected one of");
    assert_contains(retrace_gives(2, "test", boss_test("achievement 44 triggers")).err, "44");
    assert_contains(retrace_gives(2, "test", boss_test("memory 0x10 = 1 at lunch")).err, "lunch");
    assert_contains(retrace_gives(2, "test", boss_test("")).err, "asserts nothing");
}

Test(assertions, shards_cover_the_tests_once_and_junit_keeps_names_as_text)
{
    scratch_text("three.rtest", "set 7-User.txt\ntrace boss\ntest <a> & \"b\"\nachievement 2 triggers\n"
                                "test second\nachievement 1 triggers\ntest third\nachievement 1 triggers\n");
    assert_contains(retrace_gives(0, "test", ".", "--shard", "2/2").out, "1 passed, 0 failed");
    assert_contains(retrace_gives(1, "test", ".", "--shard", "1/2", "--jobs", "2", "--junit", "out.xml").out,
                    "1 passed, 1 failed");
    const char *xml = file_contents(scratch_path("out.xml"), NULL);
    assert_contains(xml, "<failure");
    cr_assert(!strstr(xml, "<a>") && !strstr(xml, "second") && strstr(xml, "third"), "%s", xml);
}

Test(assertions, achievements_that_no_test_saw_trigger_are_listed)
{
    const char *out = retrace_gives(0, "test", boss_test("achievement 1 triggers")).out;
    assert_contains(out, "2  Streak");
    cr_assert_null(strstr(out, "Victory"));
}
