/* `cheevos --explain` of leaderboards, presence and pointers. */
#include "tests/cheevos/scenario.h"

TestSuite(explain, .init = write_scenario);

static const char *explained(const char *entry, const char *when)
{
    return retrace_gives(0, "cheevos", "7-User.txt", "boss", "--explain", entry, "--at", when).out;
}

Test(explain, a_leaderboard_shows_each_part_and_what_it_waits_for)
{
    const char *before = explained("leaderboard:9", "105");
    assert_contains(before, "After frame 105 it is ready. It is started at frame 110.");
    assert_contains(before, "\nStart is false\n>");
    assert_contains(before, "\nHeld back from starting by\n");
    const char *during = explained("9", "125");
    assert_contains(during, "it is running. It is submitted at frame 140");
    assert_contains(during, "\nValue is 600");
    assert_contains(during, "\nHeld back from submitting by\n");
    assert_contains(retrace_gives(0, "cheevos", "7-User.txt", "boss", "--explain", "9").out, "After frame 140");
    assert_contains(retrace_gives(0, "cheevos", "7-User.txt", "boss", "--explain", "9", "--json").out, "\"submit\"");
    assert_contains(retrace_gives(2, "cheevos", "7-User.txt", "boss", "--explain", "leaderboard:1").err,
                    "has no leaderboard '1'");
}

Test(explain, presence_shows_the_displays_up_to_the_one_that_is_shown)
{
    const char *fighting = explained("presence", "125");
    assert_contains(fighting, "At frame 125 it shows: Fighting, 600\n");
    assert_contains(fighting, " is 600\n");
    scratch_text("8-Rich.txt", "Display:\n?0xH10=2?Won\n?0xH10=1?At @Number(0x 12)\n?0xH10=0?Idle\nLost\n");
    const char *text = retrace_gives(0, "cheevos", "8-Rich.txt", "boss", "--explain", "presence", "--at", "125").out;
    assert_contains(text, "\nDisplay 1 is false\n>");
    assert_contains(text, "\nDisplay 2 is true\n");
    assert_contains(text, "\nMacro 1 is 600\n");
    cr_assert_null(strstr(text, "Display 3"));
    assert_contains(retrace_gives(0, "cheevos", "8-Rich.txt", "boss", "--explain", "presence", "--json").out, "Won");
}

Test(explain, a_pointer_shows_its_address_and_the_note_of_its_member)
{
    scratch_text("recording.txt", "frame,0x0010:u8,0x0022:u8,0x0024:u8,0x0032:u8,0x0034:u8\n"
                                  "0,0x0010=32,0x0022=7,0x0024=48,0x0032=9,0x0034=1\n5\n");
    scratch_text("9-Notes.json", "[{\"Address\": \"0x10\", \"Note\": \"[8-bit pointer] Player\\r\\n"
                                 "+0x04 | [8-bit pointer] Weapon\\r\\n++0x02 | Ammunition\\r\\n+2 = Health\"},"
                                 "{\"Address\": \"0x34\", \"Note\": \"Range\"}]");
    scratch_text("9-User.txt", "1.0\nGame\n1:\"I:0xH10_0xH2=0_I:0xH10_K:0xH4_I:{recall}_0xH2=0_I:{recall}_0xH4=0_"
                               "I:0xH99_0xH2=0\":Armed\n");
    const char *text = retrace_gives(0, "cheevos", "9-User.txt", "recording.txt", "--explain", "1").out;
    assert_contains(text, "at 0x0022: Health\n");
    assert_contains(text, "at 0x0024: [8-bit pointer] Weapon\n");
    assert_contains(text, "at 0x0032: Ammunition\n");
    assert_contains(text, "at 0x0034: Range\n");
    assert_contains(text, "at ?\n");
    const char *json = retrace_gives(0, "cheevos", "9-User.txt", "recording.txt", "--explain", "1", "--json").out;
    assert_contains(json, "\"left_address\"");
    assert_contains(json, "\"member\"");
}
