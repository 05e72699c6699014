#include "tests/support/support.h"

#include <zstd.h>

/* INC $10, with blanks for the final P, the final byte, and the byte of the dummy write. */
static const char *inc_case(int p, int byte, int dummy)
{
    return test_format("{\"name\": \"e6 10\", \"initial\": {\"pc\": 512, \"s\": 9, \"a\": 1, \"x\": 2, \"y\": 3, "
                       "\"p\": 32, \"ram\": [[512, 230], [513, 16], [16, 127]]},\n"
                       "\"final\": {\"pc\": 514, \"s\": 9, \"a\": 1, \"x\": 2, \"y\": 3, \"p\": %d, "
                       "\"ram\": [[512, 230], [16, %d]]},\n"
                       "\"cycles\": [[512, 230, \"read\"], [513, 16, \"read\"], [16, 127, \"read\"], "
                       "[16, %d, \"write\"], [16, 128, \"write\"]]}",
                       p, byte, dummy);
}

Test(singlestep, judges_flags_memory_and_cycles)
{
    scratch_text("cases.json", test_format("[%s, %s, %s, %s]", inc_case(160, 128, 127), inc_case(176, 128, 127),
                                           inc_case(160, 129, 127), inc_case(160, 128, 128)));
    const char *out = retrace_gives(1, "singlestep", "cases.json").out;
    assert_contains(out, "P:B0 SP:09  PC:0202 A:01 X:02 Y:03 P:A0 SP:09  <\n");
    assert_contains(out, "$0010 = $81                        $0010 = $80  <\n");
    assert_contains(out, "cycle 3   write $0010 = $80                  write $0010 = $7F  <\n");
    cr_assert_str_eq(strstr(out, "\n1 passed"), "\n1 passed, 3 failed\n");
    json_t *report = parse_json(retrace_gives(1, "singlestep", "cases.json", "--json", "--show", "2").out);
    cr_assert_eq(json_integer_value(json_object_get(report, "failed")), 3);
    cr_assert_eq(json_array_size(json_object_get(report, "failures")), 2);
}

Test(singlestep, keeps_the_failing_case)
{
    scratch_text("cases.json", test_format("[%s, %s]", inc_case(160, 128, 127), inc_case(0, 128, 127)));
    assert_contains(retrace_gives(1, "singlestep", "cases.json", "--keep").err, "singlestep-e6-2.rtr");
    const char *out = retrace_gives(0, "disasm", "singlestep-e6-2.rtr", "--bus").out;
    assert_contains(out, "0200  E6 10     INC $10      A:01 X:02 Y:03 P:20 SP:09 CYC:0 FRAME:1\n");
    assert_contains(out, "cycle 4  write $0010 = $80\n");
    assert_contains(out, "P:A0 SP:09 CYC:5");
    cr_assert_str_eq(retrace_gives(0, "get", "singlestep-e6-2.rtr", "--at", "0", "0x10").out, "127\n");
    cr_assert_str_eq(retrace_gives(0, "get", "singlestep-e6-2.rtr", "--at", "1", "0x10").out, "128\n");
    assert_contains(retrace_gives(2, "singlestep", "cases.json", "--keep").err, "already exists");
}

Test(singlestep, reads_folders_and_zstd_and_filters)
{
    const char *text = test_format("[%s]", inc_case(160, 128, 127));
    uint8_t packed[1024];
    size_t size = ZSTD_compress(packed, sizeof packed, text, strlen(text), 1);
    scratch_file("e6.json.zst", packed, size);
    scratch_text("more.json", text);
    cr_assert_str_eq(retrace_gives(0, "singlestep", ".", "--opcode", "E6").out, "2 passed, 0 failed\n");
    assert_contains(retrace_gives(2, "singlestep", ".", "--opcode", "a9,e6").err, "no cases with the opcode a9");
    assert_contains(retrace_gives(2, "singlestep", ".", "--opcode", "100").err, "hexadecimal bytes");
    scratch_file("e6.json.zst", packed, size - 4);
    assert_contains(retrace_gives(2, "singlestep", ".").err, "e6.json.zst: the zstd data is cut short");
}

Test(singlestep, names_bad_input)
{
    scratch_text("good.json", inc_case(160, 128, 127));
    scratch_text("none.json", "[]");
    assert_contains(retrace_gives(2, "singlestep", ".").err, "none.json: it holds no cases");
    scratch_text("cut.json", "[\n{\"name\":");
    assert_contains(retrace_gives(2, "singlestep", "cut.json").err, "cut.json:2:");
    scratch_text("wide.json", test_format("[%s, %s]", inc_case(160, 128, 127), inc_case(256, 128, 127)));
    assert_contains(retrace_gives(2, "singlestep", "wide.json").err, "wide.json: case 2: 'final' has no 'p'");
    scratch_text("cycle.json", inc_case(160, 128, -1));
    assert_contains(retrace_gives(2, "singlestep", "cycle.json").err, "case 1: entry 4 of 'cycles'");
}

Test(singlestep, the_shared_sample_passes)
{
    cr_assert_str_eq(retrace_gives(0, "singlestep", shared_path_or_skip("singlestep")).out,
                     "128000 passed, 0 failed\n");
}
