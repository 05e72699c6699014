/* `retrace debug`, driven by the real gdb-multiarch. */
#include "replay/debug/gdb/packets.h"
#include "replay/debug/gdb/request.h"
#include "tests/debug/games.h"

#define gdb(trace, when, program, ...) \
    expect_gdb( \
        run_program(source_path("tests/debug/with-gdb"), build_path("retrace"), trace, when, program, __VA_ARGS__))

static const char *expect_gdb(run_result result)
{
    cr_assert_eq(result.status, 0, "%s%s", result.out, result.err);
    return result.out;
}

/* Asserts that the parts come in this order. The list ends with NULL. */
static void assert_in_order(const char *text, const char *const *parts)
{
    for (const char *rest = text; *parts; parts++) {
        rest = strstr(rest, *parts);
        cr_assert(rest, "\"%s\" is not in its place in:\n%s", *parts, text);
        rest += strlen(*parts);
    }
}
#define assert_says(text, ...) assert_in_order(text, (const char *[]){__VA_ARGS__, NULL})

static const char *record(const char *game, unsigned idle_frames)
{
    need_program("gdb-multiarch");
    return record_overrun(game, idle_frames);
}

static void check_finding_the_overrun(const char *game, const char *program)
{
    const char *said = gdb(record(game, 10), "", overrun_game(program), "watch lives", "reverse-continue", "backtrace",
                           "print item_count", "continue", "continue");
    assert_says(said, "Old value = 77", "New value = 3", "pick_up (", "/* the overrun */", "#1 ", "play_frame",
                "$1 = 8", "Old value = 3", "New value = 77", "No more reverse-execution history");
}

Test(gdb, runs_a_psp_back_to_the_overrun)
{
    check_finding_the_overrun("overrun_psp.elf", "overrun_psp.elf");
}

Test(gdb, runs_a_gba_back_to_the_overrun)
{
    check_finding_the_overrun("overrun_gba.gba", "overrun_gba.elf");
}

static void check_breakpoints(const char *game, const char *program)
{
    const char *said = gdb(record(game, 10), "", overrun_game(program), "break pick_up", "reverse-continue",
                           "print item_count", "reverse-continue", "print item_count", "reverse-finish", "continue",
                           "next", "continue", "print item_count", "delete", "rwatch bag[2]", "reverse-continue",
                           "delete", "reverse-continue", "monitor frame");
    assert_says(said, "$1 = 8", "$2 = 7", "/* the call */", "/* the overrun */", "++item_count", "$3 = 8",
                "No more reverse-execution history", "frame 0, instruction 0\n");
}

Test(gdb, breaks_and_steps_both_ways_on_the_psp)
{
    check_breakpoints("overrun_psp.elf", "overrun_psp.elf");
}

Test(gdb, breaks_and_steps_both_ways_on_the_gba)
{
    check_breakpoints("overrun_gba.gba", "overrun_gba.elf");
}

Test(gdb, looks_back_past_a_keyframe_for_a_dma_and_a_read)
{
    need_program("gdb-multiarch");
    const char *script = scratch_text("run.pad", "wait 5\nhold CROSS 2\nwait 1100\n");
    retrace_gives(0, "record", overrun_game("overrun_psp.elf"), "--script", script, "-o", "run.rtr");
    const char *said = gdb("run.rtr", "", overrun_game("overrun_psp.elf"), "watch saved_bag[0]", "reverse-continue",
                           "backtrace", "delete", "rwatch frames", "continue");
    assert_says(said, "Old value = 1", "New value = 0", "sceDmacMemcpy", "copy_quickly", "Value = ", "play_frame");
}

Test(gdb, goes_to_frames_and_markers_and_refuses_writes)
{
    const char *trace = record("overrun_gba.gba", 10);
    retrace_gives(0, "mark", trace, "half", "--at", "31");
    const char *said =
        gdb(trace, "5", overrun_game("overrun_gba.elf"), "monitor frame", "set var lives = 9", "set var $r0 = 1",
            "print lives", "monitor frame half", "stepi", "monitor frame", "print item_count", "monitor frame nowhere",
            "monitor markers", "monitor start", "stepi", "print/x $pc", "monitor end");
    assert_says(said, "frame 5,", "Cannot access memory", "a recording cannot be changed", "$1 = 3", "frame 31,",
                "frame 31,", "$2 = 5", "nowhere", "31  half", "frame 0, instruction 0", "$3 = 0x0", "frame 69,");
}

Test(gdb, does_not_keep_a_watched_value_from_before_a_monitor_command)
{
    const char *said = gdb(record("overrun_gba.gba", 10), "", overrun_game("overrun_gba.elf"), "watch lives",
                           "monitor frame 5", "stepi", "monitor frame", "continue");
    assert_says(said, "Old value = 77", "New value = 3", "frame 5,", "Old value = 3", "New value = 77", "pick_up");
}

Test(gdb, jumps_to_a_change_and_then_stops_where_running_back_does)
{
    const char *trace = record("overrun_gba.gba", 10);
    const char *program = overrun_game("overrun_gba.elf");
    const char *slow = gdb(trace, "", program, "watch lives", "reverse-continue", "monitor frame");
    const char *stop = strstr(slow, "\nframe ");
    cr_assert(stop, "%s", slow);
    stop = test_format("%.*s\n", (int)strcspn(stop + 1, "\n"), stop + 1);
    const char *said =
        gdb(trace, "", program, "monitor next-change lives", "monitor last-change livez", "monitor last-change lives",
            "stepi", "watch lives", "reverse-continue", "monitor frame", "delete", "monitor last-change lives", "stepi",
            "print lives", "monitor frame 5", "monitor next-change lives", "stepi", "print lives");
    assert_says(said, "no later frame", "near it: lives", "Old value = 77", stop, "passed over", "$2 = 77");
}

Test(gdb, shows_the_psps_threads)
{
    const char *said = gdb(record("overrun_psp.elf", 2), "", overrun_game("overrun_psp.elf"), "info threads",
                           "backtrace", "info registers");
    assert_says(said, "running)", "wait_for_frame", "zero");
}

Test(gdb, is_refused_a_console_that_it_does_not_know)
{
    assert_contains(retrace_gives(2, "debug", record_overrun("overrun.nes", 2), "--port", "0").err, "PSP");
}

static rtr_gdb_event feed(rtr_gdb_reader *reader, const char *bytes)
{
    rtr_gdb_event event = RTR_GDB_NOTHING;
    for (; *bytes; bytes++)
        event = rtr_gdb_read(reader, (uint8_t)*bytes);
    return event;
}

Test(gdb, tells_packets_from_noise)
{
    static rtr_gdb_reader reader;
    cr_assert_eq(feed(&reader, "+$g#67"), RTR_GDB_PACKET);
    cr_assert_str_eq(reader.text, "g");
    cr_assert_eq(feed(&reader, "$g#68"), RTR_GDB_GARBLED);
    cr_assert_eq(feed(&reader, "\3"), RTR_GDB_INTERRUPT);
    cr_assert_eq(feed(&reader, test_format("$%*s#00", 2 * RTR_GDB_PACKET_SIZE, "")), RTR_GDB_GARBLED);

    rtr_gdb_request request;
    rtr_gdb_parse("mffffffff88000000,4", &request);
    cr_assert(request.verb == RTR_GDB_READ_MEMORY && request.address == 0x88000000 && request.size == 4);
    static const char *const malformed[] = {"m100000000,4", "m1", "Z5,0,1", "vCont;", "vCont;s:", "qRcmd,6"};
    for (size_t i = 0; i < RTR_COUNT(malformed); i++) {
        rtr_gdb_parse(malformed[i], &request);
        cr_assert_eq(request.verb, RTR_GDB_MALFORMED, "%s", malformed[i]);
    }
    rtr_gdb_parse("c8804000", &request);
    cr_assert_eq(request.verb, RTR_GDB_WRITE);
}
