/* What `cheevos` says about logic that reads 0x99, which the scenario never recorded. */
#include "tests/cheevos/scenario.h"

#include <retrace/writer.h>

TestSuite(unknown, .init = write_scenario);

static const char *table_of(const char *logic, const char *table)
{
    return strchr(retrace_gives(0, "cheevos", logic, "boss", "--tsv", table).out, '\n') + 1;
}

Test(unknown, a_trigger_that_rests_on_it_is_listed_with_the_address)
{
    run_result result = retrace_gives(0, "cheevos", "0xH10=1_0xH99=0", "boss");
    assert_contains(result.out, "0 of 1 achievements triggered, 1 unknown");
    assert_contains(result.out, "may trigger at frame 110, but 0x0099 was never recorded");
    assert_contains(result.err, "--assume-zero");
    cr_assert_str_eq(table_of("0xH10=1_0xH99=0", "achievements"), "boss\t1\t?\t100:active,110:?\t-\n");
    assert_contains(retrace_gives(0, "cheevos", "0xH10=1_0xH99=0", "boss", "--json").out, "\"from_frame\": 110");
    assert_contains(retrace_gives(0, "cheevos", "0xH10=1_0xH99=0", "boss", "--explain", "1").out, "? = 0 is unknown");
    assert_contains(retrace_gives(0, "cheevos", "0xH10=1_0xH99=0", "boss", "--assume-zero").out, "110  achievement 1");
}

Test(unknown, nothing_is_said_where_the_answer_is_the_same_whatever_it_held)
{
    static const char *const cases[][2] = {
        {"0xH99=1_0xH10=7", "never"},
        {"0xH99=1.3._0xH10=7_R:0xH98=1_P:0xH97=1", "never"},
        {"0xH10=2S0xH99=1S0x 12=700", "140"},
        {"O:0xH99=1_0xH10=2_0xH10=2", "140"},
        {"0xH10=1.100._0xH99=1", "never"},
        {"0xH99=1.100.", "never"},
        /* Only 0x11 is missing of these two bytes. */
        {"0x 10=7", "never"},
        {"A:0xH99_0x 12>=700_0xH10=2", "140"},
        {"0xH99=0xH99_0xH10=1", "110"},
        /* The pointer leads to 0x12 until frame 110, and to 0x14 from 140 on. */
        {"I:0xH10_0xH12=1", "110"},
    };
    for (size_t i = 0; i < RTR_COUNT(cases); i++) {
        run_result result = retrace_gives(0, "cheevos", cases[i][0], "boss");
        cr_assert(strstr(result.out, test_format(" %s  achievement", cases[i][1])), "%s: %s", cases[i][0], result.out);
        cr_assert_str_empty(result.err);
    }
}

Test(unknown, a_pointer_is_unknown_only_while_it_leads_there)
{
    /* 0x10, then 0x11, then 0x12. */
    cr_assert_str_eq(table_of("I:0xH10_M:0xH10=300", "achievements"), "boss\t1\t-\t100:active\t100:0,110:?,140:188\n");
}

Test(unknown, leaderboards_keep_the_events_and_values_that_are_certain)
{
    cr_assert_str_eq(table_of("STA:0xH10=1::CAN:0=1::SUB:0xH10=2::VAL:0xH99", "leaderboards"),
                     "boss\t1\t110\tstarted\t?\nboss\t1\t140\tsubmitted\t?\n");
    cr_assert_str_eq(table_of("STA:0xH10=1::CAN:0=1::SUB:0xH10=2_0xH99=1::VAL:0xH10", "leaderboards"),
                     "boss\t1\t110\tstarted\t1\nboss\t1\t140\t?\t?\n");
    cr_assert_str_empty(table_of("STA:0xH10=7::CAN:0xH99=1::SUB:0xH99=2::VAL:0xH99", "leaderboards"));
}

Test(unknown, presence_is_unknown_while_it_shows_or_is_chosen_by_it)
{
    scratch_text("8-Rich.txt", "Display:\n?0xH10=1?Lives: @Number(0xH99)\n?0xH99=1?Idle\nIdle\n");
    cr_assert_str_eq(table_of("8-Rich.txt", "presence"), "boss\t100\tIdle\nboss\t110\t?\nboss\t140\tIdle\n");
}

Test(unknown, against_cannot_tell_unless_the_logic_is_the_same)
{
    run_result result = retrace_gives(2, "cheevos", "0xH99=1", "boss", "--against", "0xH99=2");
    assert_contains(result.out, "unknown (0x0099 was never recorded)");
    assert_contains(result.err, "cannot tell");
    retrace_gives(2, "cheevos", "0xH10=1", "boss", "--against", "0xH99=2", "--json");
    retrace_gives(0, "cheevos", "0xH99=1", "boss", "--against", "0xH99=2", "--assume-zero");
    retrace_gives(0, "cheevos", "0xH99=1", "boss", "--against", "0xH99=1");
}

Test(unknown, a_long_still_stretch_is_crossed_at_once)
{
    scratch_text("recording.txt", "frame,0x10:u8\n0,0x10=0\n4000000000,0x10=1\n");
    assert_contains(retrace_gives(0, "cheevos", "C:0xH98=1_0xH99=1.3000000001._R:0xH97=1", "recording.txt").out,
                    "may trigger at frame 1500000000,");
    /* The count grows, but is not shown. */
    retrace_gives(0, "cheevos", "M:0xH99=1.3000000001._Q:0xH10=1", "recording.txt");
}

Test(unknown, notes_that_cannot_be_read_only_lose_their_labels)
{
    scratch_text("7-Notes.json", "[{\"Address\": \"0x10\", \"Note\": \"Vi\xe9s\"}]");
    run_result result = retrace_gives(0, "cheevos", "7-User.txt", "boss", "--explain", "1");
    assert_contains(result.out, "It triggers at frame 140");
    assert_contains(result.err, "7-Notes.json");
}

/* Only the first 16 bytes are recorded, and those at 0 point to where there is no memory. */
Test(unknown, a_pointer_to_no_memory_reads_zero_and_a_mirror_reads_its_ram)
{
    static const char *const cases[][3] = {
        {"gba", "I:0xX0_0xH0=0_0xH4=1", "1  achievement"},
        {"gba", "0xH20=0_0xH4=1", "unknown  achievement"},
        {"nes", "0xH804=1", "1  achievement"},
        {"nes", "0xH820=0_0xH4=1", "unknown  achievement"},
    };
    for (size_t i = 0; i < RTR_COUNT(cases); i++) {
        uint8_t ram[16] = {0, 0, 0xf0, 0};
        rtr_writer *writer;
        assert_ok(rtr_writer_create(scratch_path("run.rtr"), RTR_WRITER_REPLACE, &writer, &test_error));
        rtr_writer_set_console(writer, cases[i][0]);
        rtr_writer_add_memory(writer, "ram", 0, ram, sizeof ram);
        for (; ram[4] < 2; ram[4]++)
            assert_ok(rtr_writer_end_frame(writer, &test_error));
        assert_ok(rtr_writer_finish(writer, &test_error));
        assert_contains(retrace_gives(0, "cheevos", cases[i][1], "run.rtr").out, test_format("  %s", cases[i][2]));
    }
}

Test(unknown, a_count_is_unknown_after_a_start_that_is)
{
    cr_assert_str_eq(table_of("STA:S0xH10=2S0xH10=1_0xH99=1::CAN:0=1::SUB:0xH10=2::VAL:M:1=1", "leaderboards"),
                     "boss\t1\t110\t?\t?\nboss\t1\t140\tsubmitted\t?\n");
}

Test(unknown, hits_that_may_be_subtracted_matter_from_the_frame_that_they_could_add_up)
{
    cr_assert_str_eq(table_of("C:0xH10=0_N:0xH10=1_D:0xH99=1_P:0=1.5._0=1", "achievements"),
                     "boss\t1\t-\t100:active,104:paused,115:?\t-\n");
}
