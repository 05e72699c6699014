/* What a player's emulator does around the evaluator: loads, resets, and entries that it will not run. */
#include "tests/cheevos/film.h"
#include "tests/support/support.h"

enum { FRAMES = 40 };

/* 0x00 counts the frames from 1. */
static const char *write_run(const rtr_restart *restart)
{
    uint8_t counter = 0;
    rtr_writer *writer;
    const char *path = scratch_path("run.rtr");
    assert_ok(rtr_writer_create(path, 0, &writer, &test_error));
    rtr_writer_add_memory(writer, "ram", 0, &counter, 1);
    rtr_column restarts = film_add_restarts(writer);
    for (uint64_t frame = 0; frame < FRAMES; frame++) {
        counter++;
        film_write_restart(writer, restarts, frame == restart->frame ? restart : &(rtr_restart){0});
        assert_ok(rtr_writer_end_frame(writer, &test_error));
    }
    assert_ok(rtr_writer_finish(writer, &test_error));
    return path;
}

static const char *table_of(const char *logic, const char *trace, const char *table)
{
    return retrace_gives(0, "cheevos", logic, trace, "--tsv", table).out;
}

#define TIMED "STA:0xH0=5::CAN:0=1::SUB:0xH0=30::VAL:M:1=1"

Test(client, a_reset_clears_hits_and_attempts_but_not_deltas)
{
    const char *trace = write_run(&(rtr_restart){.frame = 10, .resets = true});
    assert_contains(table_of("1=1.15.", trace, "achievements"), "\t1\t24\t");
    assert_contains(table_of("d0xH0=10.1._0xH0=20", trace, "achievements"), "\t1\t19\t");
    cr_assert_str_eq(table_of(TIMED, trace, "leaderboards"),
                     "scenario\tid\tframe\tevent\tvalue\nrun\t1\t4\tstarted\t1\n");
    const char *script = scratch_text("1-Rich.txt", "Display:\n?0xH0=3.1.?Seen\nNot yet\n");
    assert_contains(table_of(script, trace, "presence"), "run\t2\tSeen\nrun\t10\tNot yet\n");
}

Test(client, a_load_brings_back_the_progress_of_its_frame)
{
    const char *trace = write_run(&(rtr_restart){.frame = 12, .loads = true, .knows_state = true, .saved_frame = 6});
    assert_contains(table_of("1=1.15.", trace, "achievements"), "\t1\t19\t");
    assert_contains(table_of("d0xH0=7_0xH0=13", trace, "achievements"), "\t1\t12\t");
    assert_contains(table_of(TIMED, trace, "leaderboards"), "\t29\tsubmitted\t21\n");
    /* A slice that begins after the save does not know the state. */
    assert_contains(retrace_gives(0, "cheevos", "1=1.15.", trace, "--from", "7").out, " 26  achievement 1");
}

Test(client, an_unknown_state_starts_everything_afresh)
{
    const char *trace = write_run(&(rtr_restart){.frame = 12, .loads = true});
    assert_contains(table_of("1=1.15.", trace, "achievements"), "\t1\t26\t");
    assert_contains(table_of("d0xH0=0.1._0xH0=20", trace, "achievements"), "\t1\t19\t");
}

Test(client, a_state_from_a_later_frame_is_refused)
{
    const char *trace = write_run(&(rtr_restart){.frame = 12, .loads = true, .knows_state = true, .saved_frame = 12});
    assert_contains(retrace_gives(2, "cheevos", "1=1.15.", trace).err, "'load.saved' at frame 12");
}

Test(client, a_recording_that_goes_back_loads_the_latest_play_of_that_frame)
{
    /* 0x01 is 1 on frames 2 to 4, and on 12 and 13 of the second play alone. The third play goes on from that. */
    const char *trace = scratch_text("recording.txt", "frame,0x0001:u8\n0,0x0001=0\n2,0x0001=1\n5,0x0001=0\n20\n"
                                                      "10,0x0001=0\n12,0x0001=1\n14,0x0001=0\n20\n13,0x0001=0\n20\n");
    assert_contains(retrace_gives(0, "cheevos", "M:0xH1=1.9.", trace).out, "ends active at 4 of 9");
    scratch_text("recording.txt", "frame,0x0001:u8\n10,0x0001=1\n12,0x0001=0\n20\n5,0x0001=0\n20\n");
    assert_contains(retrace_gives(0, "cheevos", "M:0xH1=1.9.", trace).out, "ends active at 0 of 9");
}

static const char *write_nes_recording(void)
{
    scratch_text("meta.json", "{\"console\": \"NES\"}");
    return scratch_text("recording.txt", "frame,0x0001:u8\n0,0x0001=0\n5,0x0001=1\n9\n");
}

Test(client, an_entry_that_reads_past_the_console_is_disabled)
{
    const char *trace = write_nes_recording();
    scratch_text("1-User.txt", "1.0\nGame\n1:0xH1=1_0xH10000=0:Past\n2:0xH1=1S0=0S0x ffff=0:Across\n"
                               "3:\"I:65536_0xH0=0_0xH1=1\":Pointer\n4:\"A:0xH1_0xH10000=1\":Sum\n"
                               "L5:\"0xH1=1\":\"0=1\":\"1=1\":\"0xH10000\":VALUE:Board\n");
    const char *summary = retrace_gives(0, "cheevos", "1-User.txt", trace).out;
    assert_contains(summary, "2 of 4 achievements triggered\n");
    assert_contains(summary, "disabled  achievement 1  Past: it reads 0x10000, past the console's memory\n");
    assert_contains(summary, "disabled  achievement 2  Across: it reads 0xffff");
    assert_contains(summary, "disabled  leaderboard 5");
    cr_assert_null(strstr(summary, "submitted"));
    run_result table = retrace_gives(0, "cheevos", "1-User.txt", trace, "--tsv", "achievements");
    assert_contains(table.out, "\t1\t-\t0:disabled\t-\n");
    assert_contains(table.err, "disabled: achievement 1 (0x10000), achievement 2 (0xffff)");
    assert_contains(retrace_gives(0, "cheevos", "1-User.txt", trace, "--explain", "1").out,
                    "Held back by\n  it reads 0x10000");
    assert_contains(retrace_gives(0, "cheevos", "1-User.txt", trace, "--explain", "5").out, "it is disabled");
}

Test(client, unofficial_achievements_are_marked)
{
    const char *trace = write_nes_recording();
    scratch_text("1.json",
                 "{\"Achievements\": [{\"ID\": 1, \"Title\": \"Core\", \"MemAddr\": \"0xH1=1\", \"Flags\": 3},"
                 "{\"ID\": 2, \"Title\": \"Draft\", \"MemAddr\": \"0xH1=1\", \"Flags\": 5}]}");
    const char *summary = retrace_gives(0, "cheevos", "1.json", trace).out;
    assert_contains(summary, "1  Core\n");
    assert_contains(summary, "2  Draft (unofficial)\n");
    const char *json = retrace_gives(0, "cheevos", "1.json", trace, "--json").out;
    cr_assert(strstr(json, "\"unofficial\"") > strstr(json, "Draft"));
}
