/* The oddities of rcheevos 12.4 that players get. */
#include "tests/support/support.h"

static void write_recording(void)
{
    scratch_text("recording.txt", "frame,0x0001:u8,0x0002:u8\n0,0x0001=0,0x0002=0\n10,0x0001=1\n20,0x0002=1\n"
                                  "30,0x0001=18\n40,0x0002=5\n60\n");
}

TestSuite(quirks, .init = write_recording);

static const char *table_of(const char *logic, const char *table)
{
    return retrace_gives(0, "cheevos", logic, "recording.txt", "--tsv", table).out;
}

static void assert_triggers_at(const char *trigger, int frame)
{
    const char *table = table_of(trigger, "achievements");
    cr_assert(strstr(table, test_format("\t1\t%d\t", frame)), "%s gives\n%s", trigger, table);
}

Test(quirks, a_float_in_an_integer_sum_loses_its_fraction_first)
{
    assert_triggers_at("A:18_B:f17.5_0xH1=2", 10);
    assert_triggers_at("A:1_K:f1.5_{recall}=f2.0_0xH1=1", 10);
}

Test(quirks, a_recall_forgets_inversion_and_bcd)
{
    assert_triggers_at("K:~0xH1_{recall}=1", 10);
    assert_triggers_at("K:b0xH1_{recall}=18", 30);
}

Test(quirks, a_pause_recalls_only_what_a_pause_remembered)
{
    assert_triggers_at("K:0xH1_{recall}=1_P:{recall}=1", 10);
}

Test(quirks, what_a_pause_remembers_reaches_earlier_conditions)
{
    assert_triggers_at("{recall}=1_K:0xH2_P:{recall}=9", 20);
    /* Arithmetic on it is a frame late. */
    assert_triggers_at("A:{recall}_0=2_K:0xH2*2_P:{recall}=9", 21);
    /* So it can feed itself: 1, 3, 7. */
    assert_triggers_at("K:{recall}+1_{recall}=7_K:{recall}*2_P:{recall}=0", 2);
}

Test(quirks, equal_arithmetic_on_two_recalls_of_one_address_is_done_once)
{
    assert_triggers_at("K:0xH1_A:{recall}*2_0>=0_K:d0xH1_A:{recall}*2_0=2", 10);
}

Test(quirks, a_recall_before_a_subtraction_is_decoded_twice)
{
    assert_triggers_at("K:0xU1_A:{recall}_B:0_0=0_0xH1=18", 30);
}

Test(quirks, added_hits_go_on_to_the_next_target)
{
    assert_triggers_at("C:0xH1=1_R:0=1_0xH2=9.5.", 14);
}

Test(quirks, two_sizes_of_one_address_are_equal_while_it_holds_still)
{
    assert_triggers_at("0xL1>d0xU1_0xH2=1", 30);
    assert_triggers_at("0xL1=d0xU1_0xH2=1", 20);
}

Test(quirks, a_paused_alt_keeps_its_measured_value)
{
    assert_contains(table_of("0=1SP:0xH2=1_M:0xH1=9S0=1", "achievements"), "\t0:0,10:1,40:18\n");
}

Test(quirks, a_value_without_flags_recalls_from_the_submit)
{
    assert_contains(table_of("STA:0xH1=1::CAN:0=1::SUB:K:0xH1_0xH2=5::VAL:{recall}", "leaderboards"),
                    "40\tsubmitted\t18\n");
}

Test(quirks, a_macro_that_an_emulator_cannot_load_is_refused)
{
    scratch_text("1-Rich.txt", "Display:\n@Number(K:5_M:{recall}*2)\n");
    assert_contains(retrace_gives(2, "cheevos", "1-Rich.txt", "recording.txt").err,
                    "1-Rich.txt:2:9: arithmetic on {recall}");
}
