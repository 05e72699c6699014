#include "tests/support/support.h"

#define REGISTERS(pc, a, p) "\"pc\": " #pc ", \"s\": 9, \"a\": " #a ", \"x\": 2, \"y\": 3, \"p\": " #p
#define STORE_CYCLES "[[512, 133, \"read\"], [513, 16, \"read\"], [16, 1, \"write\"]]"
#define STORE_RAM "[[16, 1], [512, 133], [513, 16]]"
#define FINAL(ram, cycles) "\"final\": {" REGISTERS(514, 1, 32) ", \"ram\": " ram "}, \"cycles\": " cycles
#define ANSWER(ram, cycles) "{" FINAL(ram, cycles) "}"
#define STORE \
    "{\"name\": \"85 10\", \"initial\": {" REGISTERS(512, 1, 32) ", \"ram\": [[512, 133], [513, 16]]}, " FINAL( \
        STORE_RAM, STORE_CYCLES) "}"

static void write_stores(void)
{
    scratch_text("85.json", "[" STORE ", " STORE "]");
}

/* A harness that gives this line for every case. */
static const char *answering(const char *line)
{
    return test_format("while read -r line; do echo '%s'; done", line);
}

static run_result judge(int status, const char *harness)
{
    write_stores();
    return retrace_gives(status, "singlestep", "85.json", "--harness", harness, "--timeout", status == 2 ? "2" : "60");
}

Test(harness, the_example_in_c_passes)
{
    cr_assert_str_eq(judge(0, build_path("tools/harness")).out, "2 passed, 0 failed\n");
}

Test(harness, the_example_in_javascript_passes_a_65c02s_files)
{
    need_program("node");
    scratch_text("03.json", "[{\"initial\": {" REGISTERS(512, 1, 32) ", \"ram\": [[512, 3]]}, \"final\": {" REGISTERS(
                                513, 1, 32) ", \"ram\": [[512, 3]]}, \"cycles\": [[512, 3, \"read\"]]}]");
    scratch_text("64.json", "[{\"initial\": {" REGISTERS(512, 1, 32) ", \"ram\": [[512, 100], [513, 16]]}, " FINAL(
                                "[[16, 0], [512, 100], [513, 16]]",
                                "[[512, 100, \"read\"], [513, 16, \"read\"], [16, 0, \"write\"]]") "}]");
    scratch_text("cb.json", "");
    scratch_text("db.json", "[]");
    const char *harness = test_format("node '%s'", source_path("tools/example/cpu/harness.mjs"));
    run_result run = retrace_gives(0, "singlestep", ".", "--harness", harness, "--timeout", "60");
    cr_assert_str_eq(run.out, "2 passed, 0 failed\n");
    assert_contains(run.err, "cb.json: it holds no cases, so that opcode was not tested");
    assert_contains(retrace_gives(2, "singlestep", "cb.json", "--harness", harness).err, "holds no cases");
    assert_contains(retrace_gives(1, "singlestep", ".").out, "0 passed, 2 failed");
}

Test(harness, is_sent_the_initial_object)
{
    judge(2, "head -n 1 >line");
    cr_assert_str_eq(file_contents(scratch_path("line"), NULL),
                     "{" REGISTERS(512, 1, 32) ", \"ram\": [[512, 133], [513, 16]]}\n");
}

Test(harness, all_of_memory_is_judged)
{
    judge(0, answering(ANSWER("[[513, 16], [99, 0], [512, 133], [16, 1], [16, 1]]", STORE_CYCLES)));
    assert_contains(judge(1, answering(ANSWER("[[512, 133], [513, 16]]", STORE_CYCLES))).out,
                    "$0010 = $01                        not reported  <");
    assert_contains(judge(1, answering(ANSWER("[[16, 2], [16, 1], [512, 133], [513, 16]]", STORE_CYCLES))).out,
                    "$0010 = $02  <");
    assert_contains(judge(1, answering(ANSWER("[[16, 1], [17, 1], [512, 133], [513, 16]]", STORE_CYCLES))).out,
                    "unchanged                          $0011 = $01  <");
}

Test(harness, cycles_are_judged_or_counted)
{
    assert_contains(judge(1, answering(ANSWER(STORE_RAM, "[]"))).out, "cycle 2   write $0010 = $01");
    const char *many = "[0, 0, \"read\"]";
    for (int i = 0; i < 5; i++)
        many = test_format("%s, %s", many, many);
    assert_contains(judge(1, answering(test_format(ANSWER(STORE_RAM, "[%s]"), many))).out, " 32  <");
    assert_contains(judge(2, answering(ANSWER(STORE_RAM, "3"))).err, "'cycles' should be a list");
    retrace_gives(0, "singlestep", "85.json", "--count-cycles", "--harness", answering(ANSWER(STORE_RAM, "3")));
    retrace_gives(1, "singlestep", "85.json", "--count-cycles", "--harness", answering(ANSWER(STORE_RAM, "4")),
                  "--keep");
    retrace_gives(0, "check", "singlestep-85-1.rtr");
}

Test(harness, keeps_what_the_harness_did)
{
    write_stores();
    const char *wrong =
        ANSWER("[[16, 5], [512, 133], [513, 16]]", "[[512, 133, \"read\"], [513, 16, \"read\"], [16, 5, \"write\"]]");
    retrace_gives(1, "singlestep", "85.json", "--harness", answering(wrong), "--keep");
    assert_contains(retrace_gives(0, "disasm", "singlestep-85-1.rtr", "--bus").out, "cycle 2  write $0010 = $05\n");
    cr_assert_str_eq(retrace_gives(0, "get", "singlestep-85-1.rtr", "--at", "1", "0x10").out, "5\n");
}

Test(harness, one_that_breaks_is_named_with_the_case)
{
    static const char *const cases[][2] = {
        {"exit 3", "exited with status 3"},
        {"kill -SEGV $$", "crashed"},
        {"true", "exited without answering"},
        {"sleep 60", "hangs: it gave no answer in 2 s"},
        {"printf '{'; sleep 60", "wrote '{' and no line end"},
        {"echo PC=0200; sleep 60", "answered 'PC=0200': that is not one line of JSON"},
        {"echo '{}'; sleep 60", "answered '{}': 'final' has no 'pc'"},
        {"cat /dev/zero", "gave more than the limit"},
    };
    for (size_t i = 0; i < RTR_COUNT(cases); i++) {
        const char *harness =
            test_format("read -r a; echo '" ANSWER(STORE_RAM, STORE_CYCLES) "'; read -r b; %s", cases[i][0]);
        assert_contains(judge(2, harness).err, test_format("85.json: case 2 \"85 10\": the harness %s", cases[i][1]));
    }
}

Test(harness, may_finish_its_work_but_not_say_more)
{
    const char *right = answering(ANSWER(STORE_RAM, STORE_CYCLES));
    judge(0, test_format("%s; echo done >coverage", right));
    cr_assert_str_eq(file_contents(scratch_path("coverage"), NULL), "done\n");
    assert_contains(judge(2, test_format("%s; echo bye", right)).err, "more than one line for each case: 'bye");
}

Test(harness, one_that_buffers_is_told_so)
{
    assert_contains(judge(2, test_format("%s | sort", answering(ANSWER(STORE_RAM, STORE_CYCLES)))).err,
                    "case 1 \"85 10\": the harness answers only when its input ends");
}

Test(harness, the_2a03_has_no_decimal_mode)
{
    scratch_text("69.json",
                 "{\"initial\": {" REGISTERS(512, 9, 40) ", \"ram\": [[512, 105], [513, 1]]}, \"final\": {" REGISTERS(
                     514, 10, 40) ", \"ram\": []}, \"cycles\": [[512, 105, \"read\"], [513, 1, \"read\"]]}");
    retrace_gives(0, "singlestep", "69.json", "--cpu", "2a03");
    assert_contains(retrace_gives(1, "singlestep", "69.json", "--cpu", "6502").out, "A:10");
    assert_contains(retrace_gives(2, "singlestep", "69.json", "--cpu", "65c02").err, "--harness judges any other");
}

Test(harness, the_shared_sample_passes_through_a_pipe)
{
    run_result run = retrace_gives(0, "singlestep", shared_path_or_skip("singlestep"), "--harness",
                                   build_path("tests/m6502/our_harness"));
    cr_assert_str_eq(run.out, "128000 passed, 0 failed\n");
}
