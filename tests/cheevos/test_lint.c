/* `lint`: each rule, with logic that breaks it and logic close to that which does not. */
#include "cheevos/lint/lint.h"
#include "tests/cheevos/scenario.h"
#include "trace/model/names.h"

#include <retrace/writer.h>

TestSuite(lint, .init = write_scenario);

/* Such as "2:conflict 3:mask", with 0 for the piece as a whole. */
static const char *summary_of(rtr_findings *findings)
{
    const char *summary = "";
    for (const rtr_finding *each = findings->items; each != RTR_ARRAY_END(*findings); each++) {
        size_t number = each->condition ? rtr_condition_number(each->piece.logic, each->condition) : 0;
        summary = test_format("%s%s%zu:%s", summary, *summary ? " " : "", number, rtr_rule_name(each->rule));
    }
    rtr_findings_free(findings);
    return summary;
}

static void assert_finds_on(const char *console, const char *logic, const char *wanted)
{
    rtr_set *set;
    rtr_findings findings = {0};
    assert_ok(rtr_set_open(logic, &set, &test_error));
    assert_ok(rtr_lint_set(set, console ? rtr_console_map_find(console) : NULL, &findings, &test_error));
    const char *found = summary_of(&findings);
    cr_expect_str_eq(found, wanted, "%s gives \"%s\", not \"%s\"", logic, found, wanted);
    rtr_set_free(set);
}

static void assert_finds(const char *logic, const char *wanted)
{
    assert_finds_on(NULL, logic, wanted);
}

Test(lint, addresses)
{
    assert_finds_on("nes", "0xHffff=1_0xH10000=1", "2:no-such-address");
    assert_finds_on("nes", "0xH7ff=1_0xH1=0xH800_0xH1fff>d0xH1fff", "2:unsafe-address 3:unsafe-address");
    assert_finds_on("nes", "I:0xH1_0xH10800=1", "");
    assert_finds_on("gb", "0xHe000=1", "1:unsafe-address");
    assert_finds_on("ps1", "0xHffff=1_0xH10000=1_0xH80010000=1", "1:unsafe-address 3:no-such-address");
    assert_finds("0xH80010000=1", "");
}

Test(lint, comparisons_that_a_size_settles)
{
    assert_finds("0xH1=255_0xH2=256_0xH3!=256", "2:never-true 3:always-true");
    assert_finds("0xM1>1_0xL2<=15_0xK3=9_0xH4<0", "1:never-true 2:always-true 3:never-true 4:never-true");
    assert_finds("b0xH1=165_b0xH2=166_256<0xH3", "2:never-true 3:never-true");
    assert_finds("0xH1=f1.5_0xH2>f1.5_fF3=f1.5_fF7<0", "1:never-true");
    assert_finds("A:0xH1_0xH2=510_A:0xH1_0xH3=511", "4:never-true");
    assert_finds("B:0xH1_0xH2>255_A:0xH1/0xH1_0=2", "4:never-true");
    assert_finds("A:0xH1*100_0xH2=25755_A:0xH1%10_0=10", "4:never-true");
    assert_finds("1=1S0=1", "");
    assert_finds("0xH1*2", "1:always-true");
    assert_finds("A:0xL1&240_0xH2=1", "1:mask");
}

Test(lint, flags)
{
    assert_finds("0xH1=1_N:0xH2=1S0xH3=1", "2:open-chain");
    assert_finds("Q:0xH1=1SM:0xH2=5", "1:nothing-measured");
    assert_finds("C:0xH1=1_0xH2=1", "2:no-hit-target");
    assert_finds("C:0xH1=1_R:0xH2=1_C:0xH3=1_0=1.2.", "");
    assert_finds("0xH1=1_R:0xH2=1", "2:needless-reset");
    assert_finds("R:0xH2=1S0xH1=1.2.", "");
    assert_finds("0xH1=1.2._R:0xH2=1.1.", "2:needless-reset");
}

Test(lint, operands)
{
    assert_finds("I:d0xX1_0xH2=1_I:fF1_0xH3=1_I:b0xH1_0xH4=1_I:b0xH1*4_0xH5=1", "1:pointer 3:pointer 5:pointer");
    assert_finds("0xH1=0x 2_0xH3=d0xH3_A:0xH1_0xH4=0x 5", "1:mixed-sizes");
    assert_finds("{recall}=1_K:0xH1_{recall}=2S{recall}=3", "1:nothing-remembered 4:nothing-remembered");
    assert_finds("K:0xH1_0xH2=1_P:{recall}=1", "3:nothing-remembered");
    assert_finds("{recall}=2_K:0xH1_P:{recall}=1", "");
}

Test(lint, pairs)
{
    assert_finds("0xH1=1_0xH1=2", "2:conflict");
    assert_finds("0xH1=1.1._0xH1=2", "");
    assert_finds("0xH1>4_0xH1<5", "2:conflict");
    assert_finds("fF1>4_fF1<5", "");
    assert_finds("0xH1>2_0xH1=7", "1:redundant");
    assert_finds("0xH1=1S0xH1=2S0xH2=1", "2:conflict");
    assert_finds("0xH1>0S0xH1=1S0xH1=2", "");
    assert_finds("0xH1=1_0xH2=1.2._R:0xH1=1", "3:conflict");
    assert_finds("0xH1=1_0xH2=1.2._R:0xH1!=1", "");
    assert_finds("0xH2=1.2._R:0xH1=1_P:0xH1=1", "3:conflict");
    assert_finds("0xH1>0_T:0xH1=2", "");
    assert_finds("O:0xH1=1_0xH1=2_O:0xH1=1_0xH1=3", "");
    assert_finds("I:0xX1_0xH4=1_I:0xX1_0xH4=2_I:0xX2_0xH4=3", "4:conflict");
    assert_finds("K:0xX1_I:{recall}_0xH4=1_K:0xX2_I:{recall}_0xH4=2", "");
    assert_finds("0xH1=1_d0xH1=1", "2:no-change");
    assert_finds("0xH1=1_d0xH1=0", "");
}

Test(lint, sound_logic_that_the_validator_misreads_gets_a_note)
{
    assert_finds("P:0xH1=1_0xH2=1SP:0xH1=2_0xH3=1", "3:misread");
    assert_finds("0xH1>=1S0xH1>=2S0xH2=1", "2:misread");
    assert_finds("B:0xX1_0xH2>300", "2:misread");
    assert_finds("0>fF1", "1:misread");
}

Test(lint, a_finding_has_its_place_in_each_kind_of_entry)
{
    scratch_text("8-User.txt", "1.0\nA game\n5:\"0xH1=1_0xH2=256\":Five\n"
                               "L9:\"0xH1=1\":\"0xH1=2_0xH1=3\":\"1=1\":\"M:0xH1&511$M:0xH1\":VALUE:Nine\n");
    scratch_text("8-Rich.txt", "Display:\n?0xH1=1?One\n?0xM1=2?Two @Number(I:d0xX1_M:0xH2)\nOther\n");
    const char *out = retrace_gives(1, "lint", "8-User.txt").out;
    assert_contains(out, "8-User.txt:3:11: error: achievement 5, condition 2 (0xH2=256): it is never true");
    assert_contains(out,
                    "8-User.txt:4:21: error: leaderboard 9 cancel, condition 2 (0xH1=3): it contradicts condition 1");
    assert_contains(out, "8-User.txt:4:36: warning: leaderboard 9 value, condition 1 (M:0xH1&511): the mask");
    assert_contains(out, "8-Rich.txt:3:2: error: presence display 2, condition 1 (0xM1=2)");
    assert_contains(out, "8-Rich.txt:3:21: warning: presence display 2 macro 1, condition 1 (I:d0xX1)");
    assert_contains(out, "5 findings; addresses are checked only with --console\n");

    json_t *findings = json_object_get(parse_json(retrace_gives(1, "lint", "8-User.txt", "--json").out), "findings");
    int id;
    int line;
    int other;
    const char *part;
    cr_assert_eq(json_unpack(json_array_get(findings, 1), "{si si si ss}", "id", &id, "line", &line, "other_condition",
                             &other, "part", &part),
                 0);
    cr_assert(id == 9 && line == 4 && other == 1 && strcmp(part, "cancel") == 0);
}

Test(lint, the_console_comes_from_the_published_set)
{
    scratch_text("8.json", "{\"ConsoleID\": 7,\n\"RichPresencePatch\": \"Display:\\n?0xH900=1?A\\nB\",\n"
                           "\"Achievements\": [{\"ID\": 1, \"MemAddr\": \"0xH10000=1\"}]}");
    const char *out = retrace_gives(1, "lint", "8.json").out;
    assert_contains(out, "8.json:3:40: error: achievement 1");
    assert_contains(out, "8.json:2: warning: presence display 1");
    retrace_gives(0, "lint", "8.json", "--console", "snes");
    assert_contains(retrace_gives(2, "lint", "8.json", "--console", "nse").err, "'nse'");
}

Test(lint, what_was_not_checked_does_not_pass)
{
    cr_assert_str_eq(retrace_gives(0, "lint", "7-User.txt", "--console", "nes").out, "0 findings\n");
    scratch_text("8-User.txt", "1.0\nA game\n5:\"0xZ1=1\":Five\n");
    assert_contains(retrace_gives(2, "lint", "8-User.txt").err, "8-User.txt:3:6: ");
    assert_contains(retrace_gives(2, "lint", scratch_text("9-User.txt", "1.0\nA game\n")).err, "no logic");
    assert_contains(retrace_gives(2, "lint", "0xH99=1", "boss").err, "cannot tell");
}

Test(lint, sync_check_runs_it)
{
    scratch_text("boss/7-Notes.json", "[{\"Address\": \"0x10\", \"Note\": \"[8-bit] Mode\"}]");
    scratch_text("boss/7-User.txt", "1.0\nA game\n1:\"0xH10=2\":Win\n");
    retrace_gives(0, "sync", "boss");
    retrace_gives(0, "sync", "boss", "--check");
    scratch_text("boss/7-User.txt", "1.0\nA game\n1:\"0xH10=256\":Win\n");
    retrace_gives(0, "sync", "boss");
    assert_contains(retrace_gives(1, "sync", "boss", "--check").out, "[never-true]");
}

/* A frame for each digit of `bytes`, at address 0. `events` has r for a reset, l for a load and b for a button. */
static void assert_shows(const char *trigger, const char *bytes, const char *events, const char *wanted)
{
    static unsigned count;
    const char *path = scratch_path(test_format("%u.rtr", count++));
    rtr_writer *writer;
    uint8_t memory[2] = {0};
    assert_ok(rtr_writer_create(path, 0, &writer, &test_error));
    rtr_writer_add_memory(writer, "ram", 0, memory, sizeof memory);
    rtr_column reset = rtr_writer_add_signal(writer, "reset");
    rtr_column pad = rtr_writer_add_signal(writer, "pad.0");
    rtr_column load = rtr_writer_add_events(writer, RTR_NAME_LOAD);
    for (size_t i = 0; bytes[i]; i++) {
        char event = i < strlen(events) ? events[i] : ' ';
        memory[0] = (uint8_t)(bytes[i] - '0');
        rtr_writer_set(writer, reset, event == 'r');
        rtr_writer_set(writer, pad, event == 'b');
        if (event == 'l')
            rtr_writer_emit(writer, load, "", 0);
        assert_ok(rtr_writer_end_frame(writer, &test_error));
    }
    assert_ok(rtr_writer_finish(writer, &test_error));

    rtr_trace *trace;
    rtr_set *set;
    rtr_findings findings = {0};
    size_t unchecked;
    assert_ok(rtr_trace_open(path, &trace, &test_error));
    assert_ok(rtr_set_from_trigger(trigger, &set, &test_error));
    for (int again = 0; again < 2; again++)
        assert_ok(rtr_lint_trace(set, trace, &findings, &unchecked, &test_error));
    const char *found = summary_of(&findings);
    cr_expect_str_eq(found, wanted, "%s on %s gives \"%s\", not \"%s\"", trigger, bytes, found, wanted);
    rtr_set_free(set);
    rtr_trace_close(trace);
}

Test(lint, a_passing_value_is_found_and_an_edge_is_not)
{
    assert_shows("0xH0=5", "0050000", "", "0:single-frame");
    assert_shows("0xH0=5_d0xH0=0", "0050000", "", "0:single-frame");
    assert_shows("0xH0=5_d0xH0=0", "0055555", "", "");
    assert_shows("0xH0>d0xH0", "0050000", "", "");
    assert_shows("0xH0=5", "005", "", "");
}

Test(lint, awards_that_need_no_play)
{
    assert_shows("0xH0=5", "0055555", "", "0:after-load");
    assert_shows("0xH0=5_d0xH0=1", "11550115555", "    r", "0:after-reset");
    assert_shows("0xH0=5_d0xH0=1", "11550115555", "    r b", "");
    assert_shows("0xH0=5_d0xH0=1", "0001555555", "   l", "0:after-load");
    assert_shows("0xH0=5_d0xH0=1", "0001111555", "   l", "");
}
