/* `retrace test` says "cannot tell" where the answer rests on what was not recorded, and only there. */
#include "tests/cheevos/scenario.h"
#include "trace/base/os/clock.h"
#include "trace/read/inspect.h"
#include "trace/write/emit.h"

/* The scenario has 0x10, 0x12 and 0x13, and nothing at 0x20. */
static void write_files(void)
{
    write_scenario();
    scratch_text("8-User.txt", "1.0\nA game\n"
                               "1:\"0xH20=1\":Blind:Reads only what is missing\n"
                               "2:\"0xH10=2_0xH20=1\":Late:Matters once the fight is won\n"
                               "3:\"0xH10=9_0xH20=1\":Moot:Never matters\n"
                               "4:\"M:0xH20=7\":Meter:Measures what is missing\n"
                               "L9:\"0xH10=1_0xH20=1\":\"0=1\":\"0xH10=2\":\"M:0x 12\":SCORE:Blind start:Best:0\n"
                               "L10:\"0xH10=1\":\"0=1\":\"0xH10=2\":\"M:0xH20\":SCORE:Blind value:Best:0\n");
    scratch_text("8-Rich.txt", "Display:\n?0xH10=0?Idle\nLevel @Number(0xH20)\n");
}

TestSuite(unknown, .init = write_files);

static const char *blind_test(const char *lines)
{
    return scratch_text("a.rtest", test_format("set 8-User.txt\ntest it\ntrace boss\n%s\n", lines));
}

Test(unknown, each_form_names_the_address_and_can_assume_zero)
{
    static const char *const hold_with_zero[] = {
        "memory 0x20 never = 3",
        "memory 0x20 = 0",
        "achievement 1 never triggers",
        "achievement 2 never triggers",
        "achievement 1 is active at 120",
        "achievement 1 is stored as active",
        "achievement 1 is never triggered",
        "achievement 4 measures 0 at 120",
        "achievement 3 condition 2 is false",
        "achievement 1 condition 1 has 0 hits",
        "nothing else triggers",
        "leaderboard 9 never starts",
        "leaderboard 9 never submits",
        "leaderboard 10 submits 0",
        "presence never contains \"Level 3\"",
        "presence is \"Level 0\"",
    };
    for (size_t i = 0; i < RTR_COUNT(hold_with_zero); i++) {
        const char *err = retrace_gives(2, "test", blind_test(hold_with_zero[i])).err;
        assert_contains(err, "a.rtest:4");
        assert_contains(err, "cannot tell");
        assert_contains(err, "0x0020");
        retrace_gives(0, "test", "a.rtest", "--assume-zero");
        retrace_gives(0, "test", blind_test(test_format("assume zero\n%s", hold_with_zero[i])));
    }
}

Test(unknown, what_is_the_same_whatever_the_bytes_held_is_told)
{
    static const char *const claims[][2] = {
        {"achievement 3 never triggers", "achievement 3 triggers"},
        {"achievement 2 never triggers from start to won-1", "achievement 2 triggers at fight"},
        {"achievement 1 is never paused", "achievement 1 is paused"},
        {"achievement 3 condition 1 is false", "achievement 3 condition 1 is true"},
        {"leaderboard 9 never starts from start to fight-1", "leaderboard 9 starts at start"},
        {"leaderboard 10 submits at won", "leaderboard 10 never submits"},
        {"presence ever contains Idle", "presence never contains Idle"},
        {"presence is Idle at start", "presence contains Level from start to end"},
    };
    for (size_t i = 0; i < RTR_COUNT(claims); i++)
        for (int fails = 0; fails < 2; fails++)
            retrace_gives(fails, "test", blind_test(claims[i][fails]));
}

Test(unknown, shows_in_junit_and_json_and_through_a_worker)
{
    const char *path = blind_test("memory 0x20 never = 3");
    json_t *report = parse_json(retrace_gives(2, "test", path, "--json", "--junit", "a.xml", "--timeout", "60").out);
    cr_assert_eq(json_integer_value(json_object_get(report, "cannot_tell")), 1);
    const json_t *test = json_array_get(json_object_get(report, "tests"), 0);
    cr_assert_str_eq(json_string_value(json_object_get(test, "status")), "error");
    cr_assert(json_is_true(json_object_get(json_array_get(json_object_get(test, "failures"), 0), "cannot_tell")));
    const char *xml = file_contents(scratch_path("a.xml"), NULL);
    assert_contains(xml, "errors=\"1\"");
    assert_contains(xml, "<error message=\"memory 0x20 never = 3: cannot tell");
    assert_contains(xml, "0x0020");
    retrace_gives(0, "test", path, "--assume-zero", "--timeout", "60");
}

Test(unknown, a_set_with_a_bad_entry_is_an_error_in_junit_too)
{
    scratch_text("8-User.txt", "1.0\nA game\n1:\"0xH10=9\":Good:Never\n2:\"0xH10=?\":Bad:Cannot be read\n");
    cr_assert_null(strstr(retrace_gives(2, "test", blind_test("nothing else triggers")).out, "ok "));
    retrace_gives(2, "test", blind_test("achievement 1 never triggers"), "--junit", "a.xml");
    assert_contains(file_contents(scratch_path("a.xml"), NULL), "errors=\"1\"");
}

/* Byte 0 counts from 0 to 9. */
static void write_unfinished(void)
{
    uint8_t byte;
    rtr_writer *writer;
    rtr_trace *live = NULL;
    assert_ok(rtr_writer_create(scratch_path("live.rtr"), 0, &writer, &test_error));
    rtr_writer_add_memory(writer, "ram", 0, &byte, 1);
    for (byte = 0; byte < 10; byte++)
        assert_ok(rtr_writer_end_frame(writer, &test_error));
    /* The recorder saves frames in its own time. */
    while (!rtr_trace_open(scratch_path("live.rtr"), &live, &test_error) || rtr_trace_last_frame(live) < 9) {
        rtr_trace_close(live);
        live = NULL;
        rtr_sleep(0.05);
    }
    assert_ok(rtr_trace_save(live, scratch_path("sealed.rtr"), false, &test_error));
    rtr_trace_close(live);
    rtr_writer_abandon(writer);
}

Test(unknown, an_unfinished_trace_tells_nothing_of_its_end, .timeout = 120)
{
    static const struct {
        int status;
        const char *lines;
    } claims[] = {
        {2, "memory 0 never = 50"},
        {2, "memory 0 ever = 50"},
        {2, "memory 0 = 9"},
        {2, "memory 0 = 8 at end-1"},
        {2, "memory 0 < 50 from 3 to end"},
        {2, "slice 2 to end\nmemory 0 never = 50"},
        {0, "memory 0 ever = 5"},
        {0, "memory 0 never = 50 from start to 9"},
        {0, "slice start to 9\nmemory 0 = 9"},
        {1, "memory 0 never = 5"},
        {1, "memory 0 < 5 from 3 to end"},
    };
    write_unfinished();
    for (size_t i = 0; i < RTR_COUNT(claims); i++) {
        scratch_text("a.rtest", test_format("test it\ntrace sealed.rtr\n%s\n", claims[i].lines));
        run_result result = retrace_gives(claims[i].status, "test", "a.rtest");
        cr_assert_eq(strstr(result.err, "is unfinished") != NULL, claims[i].status == 2, "%s", result.err);
    }
}
