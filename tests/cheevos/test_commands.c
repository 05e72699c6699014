/* `cheevos`, and sets as users have them. */
#include "tests/cheevos/scenario.h"

#define HEADING "scenario\tid\ttriggered_frame\tstates\tmeasured\n"
#define VICTORY "boss\t1\t140\t100:active,110:primed,140:triggered\t-\n"

TestSuite(cheevos, .init = write_scenario);

static run_result table_of(int status, const char *set, const char *table)
{
    return retrace_gives(status, "cheevos", set, "boss", "--tsv", table);
}

Test(cheevos, the_three_tables)
{
    assert_contains(table_of(0, "7-User.txt", "achievements").out, HEADING VICTORY);
    cr_assert_str_eq(table_of(0, "7-User.txt", "leaderboards").out,
                     "scenario\tid\tframe\tevent\tvalue\nboss\t9\t110\tstarted\t500\nboss\t9\t140\tsubmitted\t700\n");
    assert_contains(table_of(0, "7-User.txt", "presence").out, "boss\t100\tIdle, 500\nboss\t110\tFighting, 500\n");
}

Test(cheevos, every_form_of_a_set_gives_the_same_result)
{
    static const char achievements[] =
        "\"Achievements\": [{\"ID\": 1, \"MemAddr\": \"0xH10>0_T:0xH10=2\", \"Title\": "
        "\"V\\ud83c\\udfc6\", \"Flags\": 3}, {\"ID\": 5, \"MemAddr\": \"\", \"Flags\": 0},"
        "{\"ID\": 101000001, \"MemAddr\": \"1=1.300.\", \"Flags\": 3}]";
    const char *sets[] = {
        scratch_text("old.json", test_format("{\"ID\": 7, \"RichPresencePatch\": null, %s}", achievements)),
        scratch_text("wrapped.json", test_format("{\"Success\": true, \"PatchData\": {%s}}", achievements)),
        scratch_text("new.json",
                     test_format("\xef\xbb\xbf{\"GameId\": 7, \"Sets\": [{\"Title\": null, %s}]}", achievements)),
        scratch_text("d\xc3\xa9j\xc3\xa0 vu-User.txt", "\xef\xbb\xbf"
                                                       "1.3.1.101\r\nA game\r\n\r\nM0:0x0-0xf:\"all\"\r\n"
                                                       "N0:0x10:\"mode\"\r\n1|77:0xH10>0_T:0xH10=2:\"a: b\""),
        "0xH10>0_T:0xH10=2",
    };
    for (size_t i = 0; i < RTR_COUNT(sets); i++)
        cr_assert_str_eq(table_of(0, sets[i], "achievements").out, HEADING VICTORY, "%s", sets[i]);
}

Test(cheevos, a_bad_line_is_placed_and_the_others_still_run)
{
    scratch_text("8-User.txt", "1.0\nA game\n2:\"0xH10=1_0xZ1=1\":Bad\n1:\"0xH10>0_T:0xH10=2\":Victory\n");
    run_result result = table_of(2, "8-User.txt", "achievements");
    cr_assert_str_eq(result.out, HEADING VICTORY);
    assert_contains(result.err, "8-User.txt:3:14: ");
}

Test(cheevos, new_achievements_of_two_files_all_run)
{
    scratch_text("a.txt", "1.0\nA game\n0:0xH10=1:One\n");
    scratch_text("b.txt", "1.0\nA game\n0:0xH10=2:Two\n");
    assert_contains(retrace_gives(0, "cheevos", "a.txt", "boss", "--with", "b.txt").out, "2 of 2 achievements");
}

Test(cheevos, a_file_that_would_be_misread_is_refused)
{
    scratch_text("8-User.txt", "1.0\rA game\r1:\"0xH10=2\":Victory\r");
    assert_contains(table_of(2, "8-User.txt", "achievements").err, "8-User.txt: its lines end in CR alone");
    static const char utf16[] = "\xff\xfe\x31\0.\0\x30\0\n";
    assert_contains(table_of(2, scratch_file("9-User.txt", utf16, sizeof utf16), "achievements").err,
                    "save it as UTF-8");
}

Test(cheevos, explain_names_what_held_it_back_with_values_and_notes)
{
    const char *out = retrace_gives(0, "cheevos", "7-User.txt", "boss", "--explain", "1", "--at", "fight").out;
    assert_contains(out, "Held back by");
    const char *held = strstr(out, "Held back by");
    assert_contains(held, "1 = 2 is false");
    assert_contains(held, "Game mode");
    cr_assert_null(strstr(held, "0xH10>0"));
}

Test(cheevos, against_lists_the_frames_that_an_edit_moved)
{
    scratch_text("old.txt", "1.0\nA game\n1:\"0xH10>0_T:0xH10=2\":Victory\n3:\"0xH10=1.10.\":Patience\n");
    const char *out = retrace_gives(1, "cheevos", "7-User.txt", "boss", "--against", "old.txt").out;
    assert_contains(out, "119 -> 124 (+5)");
    cr_assert_null(strstr(out, "Victory"));
    retrace_gives(0, "cheevos", "7-User.txt", "boss", "--against", "7-User.txt");
}

Test(cheevos, a_jump_of_four_billion_frames_costs_only_its_rows)
{
    scratch_text("boss/recording.txt", "frame,0x10:u8\n0,0x10=0\n5,0x10=1\n4000000000,0x10=2\n");
    assert_contains(table_of(0, "0xH10=1.3000000000.", "achievements").out, "boss\t1\t3000000004\t");
    retrace_gives(0, "import", "boss/recording.txt", "-o", "far.rtr");
    size_t size;
    file_contents(scratch_path("far.rtr"), &size);
    cr_assert_lt(size, 1000);
}

Test(cheevos, a_script_with_old_mac_line_ends_is_refused_with_that_cause)
{
    scratch_text("8-Rich.txt", "Display:\rIdle\r");
    assert_contains(retrace_gives(2, "cheevos", "8-Rich.txt", "boss").err, "8-Rich.txt: its lines end in CR alone");
}
