/* Assertions about the conditions of leaderboards and rich presence. */
#include "tests/support/support.h"
#include "trace/base/file.h"

/* The mode at 0x10 is 0, then 1 from frame 10, and 2 from frame 20. 0x99 is not recorded. */
static void write_set(void)
{
    assert_ok(rtr_folder_make(scratch_path("win"), &test_error));
    scratch_text("win/recording.txt", "frame,0x0010:u8\n0,0x0010=0\n10,0x0010=1\n20,0x0010=2\n30\n");
    scratch_text("7-User.txt", "1.0\nA game\n"
                               "L9:\"d0xH10=0_0xH10=1\":\"0xH10=1.50.\":\"A:1_0xH10=3\":\"M:0xH10=1\":FRAMES:Time\n"
                               "L8:\"0xH10=1\":\"0xH99=1\":\"0xH10=2\":\"M:0xH10\":VALUE:Unsure\n");
    scratch_text("7-Rich.txt", "Display:\n?0xH10=2?Won\n?0xH10=1.3.?For @Number(0xH10) @Number(M:0xH10=1)\nIdle\n");
}

TestSuite(conditions, .init = write_set);

static run_result check(int status, const char *assertions)
{
    scratch_text("a.rtest", test_format("set 7-User.txt\ntest a\n trace win\n%s\n", assertions));
    return retrace_gives(status, "test", "a.rtest");
}

Test(conditions, of_each_part_of_a_leaderboard)
{
    check(0, "leaderboard 9 start condition 1 is true at 10\n"
             "leaderboard 9 start condition 1 is false at 11\n"
             "leaderboard Time cancel condition 1 has 1 hit at 10\n"
             "leaderboard 9 cancel condition 1 has 10 hits\n"
             "leaderboard 9 submit condition 2 is false at 19\n"
             "leaderboard 9 submit condition 2 is true at 20\n"
             "leaderboard 9 value condition 1 has 0 hits at 9\n"
             "leaderboard 9 value condition 1 has 6 hits at 15");
    assert_contains(check(1, "leaderboard 9 submit condition 2 is true at 19").out, "at frame 19, but it is false");
    assert_contains(check(1, "leaderboard 9 value condition 1 has 5 hits at 15").out, "but it has 6 hits");
}

Test(conditions, of_presence)
{
    check(0, "presence display 1 condition 1 is false at 19\n"
             "presence display 1 condition 1 is true\n"
             "presence display 2 condition 1 has 2 hits at 11\n"
             "presence display 2 macro 2 condition 1 has 6 hits at 15");
    check(1, "presence display 2 condition 1 is true at 20");
}

Test(conditions, a_slice_starts_them_afresh)
{
    check(
        0,
        "slice 15 to 30\nleaderboard 9 cancel condition 1 has 5 hits\npresence display 2 condition 1 has 1 hit at 15");
}

Test(conditions, the_unrecorded_cannot_be_told)
{
    assert_contains(check(2, "leaderboard 8 cancel condition 1 is false").err, "0x0099 was never recorded");
    assert_contains(check(2, "leaderboard 8 cancel condition 1 has 0 hits").err, "cannot tell");
    check(0, "leaderboard 8 submit condition 1 is true");
    check(0, "assume zero\nleaderboard 8 cancel condition 1 is false");
}

Test(conditions, what_is_not_there_is_an_error)
{
    assert_contains(check(2, "leaderboard 9 begin condition 1 is true").err, "expected start, cancel");
    assert_contains(check(2, "leaderboard 9 start condition 3 is true").err, "only 2 conditions");
    assert_contains(check(2, "leaderboard 9 submit condition 1 is true").err, "AddSource");
    assert_contains(check(2, "leaderboard 8 value condition 1 is true").err, "compares nothing");
    assert_contains(check(2, "presence display 3 condition 1 is true").err, "presence display 3 has no conditions");
    assert_contains(check(2, "presence display 2 macro 3 condition 1 is true").err, "display 2 macro 3 has no");
    assert_contains(check(2, "presence display 2 macro").err, "macro MACRO condition NUMBER has N hits");
}

Test(conditions, they_count_for_coverage)
{
    scratch_text("a.rtest", "set 7-User.txt\ntest a\n trace win\n leaderboard 9 start condition 1 is false\n");
    const char *out = retrace_gives(0, "test", "a.rtest", "--coverage").out;
    assert_contains(out, "leaderboard 9 cancel (Time)\n");
    assert_contains(out, "leaderboard 8 start (Unsure): no test checks it");
}
