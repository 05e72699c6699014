/* `test --coverage`. */
#include "tests/support/support.h"
#include "trace/base/file.h"

/* In `win` the mode at 0x10 goes 0, 1, 2. In `cheat` it does too, while the flag at 0x11 is set from frame 15 to 24.
 * 0x12 stays 0, and 0x99 is not recorded. */
static void write_scenarios(void)
{
    assert_ok(rtr_folder_make(scratch_path("win"), &test_error));
    assert_ok(rtr_folder_make(scratch_path("cheat"), &test_error));
    const char *start = "frame,0x0010:u8,0x0011:u8,0x0012:u8\n0,0x0010=0,0x0011=0,0x0012=0\n10,0x0010=1\n";
    scratch_text("win/recording.txt", test_format("%s20,0x0010=2\n30\n", start));
    scratch_text("cheat/recording.txt", test_format("%s15,0x0011=1\n20,0x0010=2\n25,0x0011=0\n30\n", start));
}

TestSuite(coverage, .init = write_scenarios);

#define WINS "test win\n trace win\n achievement 1 triggers\n"
#define CHEATS "test cheat\n trace cheat\n achievement 1 never triggers\n"

static void write_suite(const char *entries, const char *tests)
{
    scratch_text("7-User.txt", test_format("1.0\nA game\n%s\n", entries));
    scratch_text("a.rtest", test_format("set 7-User.txt\n%s", tests));
}

/* Such as "condition 2 -d, alt 1 t-": t where it was true, and d where it was deciding. */
static const char *gaps_of(run_result result)
{
    json_t *gaps = json_object_get(json_array_get(json_object_get(parse_json(result.out), "coverage"), 0), "uncovered");
    cr_assert(json_is_array(gaps));
    const char *summary = "";
    for (size_t i = 0; i < json_array_size(gaps); i++) {
        const char *kind;
        const char *part = NULL;
        int group;
        int number = 0;
        int made_true;
        int deciding;
        cr_assert_eq(json_unpack(json_array_get(gaps, i), "{ss s?s si s?i si si}", "kind", &kind, "part", &part,
                                 "group", &group, "condition", &number, "true", &made_true, "deciding", &deciding),
                     0);
        summary = test_format("%s%s%s %d %c%c", summary, i ? ", " : "", part ? part : kind, number ? number : group,
                              made_true ? 't' : '-', deciding ? 'd' : '-');
    }
    return summary;
}

static void assert_gaps(const char *trigger, const char *tests, const char *wanted)
{
    write_suite(test_format("1:\"%s\":Win", trigger), tests);
    const char *found = gaps_of(retrace_gives(0, "test", "a.rtest", "--coverage", "--json"));
    cr_expect_str_eq(found, wanted, "%s gives \"%s\", not \"%s\"", trigger, found, wanted);
}

Test(coverage, a_guard_decides_only_in_the_test_that_breaks_it)
{
    assert_gaps("0xH10=2_d0xH10=1_0xH11=0", WINS, "condition 2 t-, condition 3 t-");
    assert_gaps("0xH10=2_d0xH10=1_0xH11=0", WINS CHEATS, "");
    assert_gaps("0xH10=2_0xH12=1", CHEATS, "condition 1 t-, condition 2 -d");
    assert_gaps("0xH10=2_A:0xH11_0xH12=0_1=1", WINS, "condition 3 t-");
}

Test(coverage, resets_and_pauses)
{
    assert_gaps("0xH10=1.1._0xH10=2_R:0xH11=1", WINS, "condition 1 t-, reset_if 3 --");
    assert_gaps("0xH10=1.1._0xH10=2_R:0xH11=1", WINS CHEATS, "");
    assert_gaps("0xH10=2_P:0xH11=1.1.", WINS CHEATS, "");
    assert_gaps("0xH10=2_P:0xH10=1", WINS, "pause_if 2 t-");
    assert_gaps("0xH10=2_N:0xH12=1_P:0xH11=0", WINS, "condition 2 -d, pause_if 3 --");
}

Test(coverage, alts_chains_and_counts)
{
    assert_gaps("S0xH10=2S0xH12=1", WINS, "alt 2 --, condition 2 -d");
    assert_gaps("0xH10=2S0xH11=0S0xH12=0", WINS, "alt 1 t-, condition 2 t-, alt 2 t-, condition 3 t-");
    assert_gaps("0xH10=2S1=1S0=1_R:0xH12=1", WINS, "reset_if 4 --");
    assert_gaps("O:0xH12=1_0xH10=2", WINS, "condition 1 --");
    assert_gaps("0xH12=0.5.", WINS, "");
    assert_gaps("0xH12=0.500.", CHEATS, "condition 1 -d");
    assert_gaps("C:0xH10=1.1._C:0xH11=1.1._0xH10=2.2.", WINS, "condition 2 --");
}

Test(coverage, frames_after_the_trigger_do_not_count)
{
    assert_gaps("O:0xH10=2_0xH10=1", WINS, "condition 1 --");
}

Test(coverage, the_unrecorded_never_counts)
{
    assert_gaps("O:0xH99=0_0xH10=2_0xH12=1", CHEATS, "condition 1 --, condition 2 t-, condition 3 -d");
    write_suite("1:\"0xH10=2_0xH99=0\":Win", WINS);
    cr_assert_str_eq(gaps_of(retrace_gives(2, "test", "a.rtest", "--coverage", "--json")),
                     "condition 1 --, condition 2 --");
    cr_assert_str_eq(gaps_of(retrace_gives(0, "test", "a.rtest", "--coverage", "--json", "--assume-zero")),
                     "condition 2 t-");
}

Test(coverage, more_goals_than_run_at_once)
{
    const char *trigger = "0xH10=2";
    for (int i = 0; i < 70; i++)
        trigger = test_format("C:0xH10=1.1._%s", trigger);
    assert_gaps(test_format("%s.71.", trigger), WINS, "");
}

Test(coverage, leaderboards_and_presence)
{
    write_suite("L9:\"0xH10=1\":\"0xH11=1\":\"0xH10=2\":\"M:0xH10=1\":VALUE:Time",
                "test a\n trace win\n leaderboard 9 submits 10\n presence is Won\n");
    scratch_text("7-Rich.txt", "Display:\n?0xH11=1?Cheating\n?0xH10=2_0xH12=0?Won\nPlaying\n");
    cr_assert_str_eq(gaps_of(retrace_gives(0, "test", "a.rtest", "--coverage", "--json")),
                     "cancel 1 -d, condition 1 -d, condition 2 t-");
}

Test(coverage, a_test_covers_what_it_asks_about)
{
    const char *entries = "1:\"0xH10=2_0xH11=0\":Win\n2:\"0xH10=3\":Other";
    write_suite(entries, WINS);
    const char *out = retrace_gives(0, "test", "a.rtest", "--coverage").out;
    assert_contains(out, "  7-User.txt:3:4: achievement 1 (Win)\n    never deciding          condition 2 (0xH11=0)\n");
    assert_contains(
        out,
        "achievement 2 (Other): no test checks it\n  Of 3 conditions and alts, 2 were true, 1 deciding, and 1 both.\n");
    write_suite(entries, WINS " nothing else triggers\n");
    assert_contains(retrace_gives(0, "test", "a.rtest", "--coverage").out,
                    "never true              condition 1 (0xH10=3)");
}

Test(coverage, workers_give_the_same)
{
    write_suite("1:\"0xH10=2_d0xH10=1_0xH11=0_0xH12=0\":Win", WINS CHEATS);
    cr_assert_str_eq(gaps_of(retrace_gives(0, "test", "a.rtest", "--coverage", "--json", "--timeout", "100", "-j2")),
                     "condition 4 t-");
}

Test(coverage, lcov)
{
    write_suite("1:\"0xH10=2_P:0xH11=1.1.\":Win\n2:\"0xH10=3\":Other", WINS CHEATS);
    retrace_gives(0, "test", "a.rtest", "--lcov", "a.info", "--shard", "1/2");
    cr_assert_str_eq(file_contents(scratch_path("a.info"), NULL),
                     "TN:\nSF:7-User.txt\nBRDA:3,0,0,1\nBRDA:3,0,1,1\nBRDA:3,0,2,0\nBRDA:3,0,3,0\nDA:3,1\n"
                     "BRDA:4,0,0,-\nBRDA:4,0,1,-\nDA:4,0\nBRF:6\nBRH:2\nLF:2\nLH:1\nend_of_record\n");
    retrace_gives(0, "test", "a.rtest", "--lcov", "a.info", "--shard", "2/2");
    assert_contains(file_contents(scratch_path("a.info"), NULL), "BRDA:3,0,2,1\nBRDA:3,0,3,1\n");
    scratch_text("notes.txt", "mine");
    retrace_gives(2, "test", "a.rtest", "--lcov", "notes.txt");
    retrace_gives(2, "test", "a.rtest", "--lcov", "7-User.txt", "--force");
    cr_assert_str_eq(file_contents(scratch_path("notes.txt"), NULL), "mine");
}
