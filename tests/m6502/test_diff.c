#include "tests/m6502/rig.h"

static json_int_t number_at(json_t *root, const char *path)
{
    char key[32];
    for (int used; sscanf(path, " %31s%n", key, &used) == 1; path += used)
        root = json_is_array(root) ? json_array_get(root, (size_t)(*key - '0')) : json_object_get(root, key);
    cr_assert(json_is_integer(root), "no number at '%s'", key);
    return json_integer_value(root);
}

/* Counts for a little over one chunk of cycles. Then it loads the byte, stores it in $11, and forgets it. */
static void record_late(const char *output, uint8_t byte)
{
    scratch_file("late.bin", BYTES(0xe8, 0xd0, 0xfd, 0xc8, 0xd0, 0xfa, 0xe6, 0x10, 0xa5, 0x10, 0xc9, 4, 0xd0, 0xf2,
                                   0xad, 0x18, 6, 0x85, 0x11, 0x4c, 0x13, 6, 0, 0, byte));
    retrace_gives(0, "record", "late.bin", "--frames", "75", "--bus", "-o", output);
}

/* 256 inner rounds of 5 cycles, 256 of those, and four of these; each last branch is a cycle shorter. */
enum { LOOPS_END = 4 * (256 * (256 * 5 - 1 + 5) - 1 + 13) - 1, LOAD_CYCLE = LOOPS_END + 3 };

Test(bus_diff, finds_the_cycle_and_the_instructions_before_it)
{
    record_late("a.rtr", 7);
    record_late("b.rtr", 9);
    const char *out = retrace_gives(1, "diff", "a.rtr", "b.rtr", "--before", "1").out;
    assert_contains(out, test_format("differs on cycle %d, in frame 43: read  $0618 = $07 against read  $0618 = $09\n"
                                     "    060C  D0 F2     BNE $0600 ",
                                     LOAD_CYCLE));
    assert_contains(out, "\n  B 060E  AD 18 06  LDA $0618    A:04 X:00 Y:00");
    json_t *report = parse_json(retrace_gives(1, "diff", "a.rtr", "b.rtr", "--only", "bus.*", "--json").out);
    cr_assert_eq(number_at(report, "first_frame"), 43);
    cr_assert_eq(number_at(report, "first_cycle"), LOAD_CYCLE);
    cr_assert_eq(number_at(report, "columns 0 heals_at"), 44);
    cr_assert_eq(json_array_size(json_object_get(report, "columns")), 1);
    cr_assert_eq(number_at(report, "bus b data"), 9);
    cr_assert_eq(number_at(report, "bus a instruction pc"), 0x060e);
    cr_assert_eq(number_at(report, "bus before 7 pc"), 0x060c);
}

Test(bus_diff, goes_by_the_selection)
{
    record_late("a.rtr", 7);
    record_late("b.rtr", 9);
    retrace_gives(0, "diff", "a.rtr", "b.rtr", "--only", "bus.addr");
    retrace_gives(0, "diff", "a.rtr", "b.rtr", "--only", "bus.*", "--to", "42");
    retrace_gives(0, "diff", "a.rtr", "b.rtr", "--only", "bus.*", "--from", "44");
    assert_contains(retrace_gives(1, "diff", "a.rtr", "b.rtr", "--ignore", "0x618").out, "write $0011 = $07 against");
    retrace_gives(0, "diff", "a.rtr", "b.rtr", "--ignore", "0x618,0x11");
    assert_contains(retrace_gives(1, "diff", "a.rtr", "a.rtr", "--shift", "1").out, "on cycle 809 (B's 30811)");
}

Test(bus_diff, a_branch_and_a_replay_equal_their_source)
{
    record_late("a.rtr", 7);
    retrace_gives(0, "record", "late.bin", "--from", "a.rtr", "--at", "20", "--frames", "30", "--bus", "-o", "b.rtr");
    json_t *report = parse_json(retrace_gives(0, "diff", "a.rtr", "b.rtr", "--from", "20", "--to", "45", "--json").out);
    cr_assert(json_is_null(json_object_get(report, "first_cycle")));
    cr_assert_str_empty(retrace_gives(0, "replay", "a.rtr").err);
    retrace_gives(0, "replay", "a.rtr", "-o", "c.rtr");
    cr_assert(json_is_null(
        json_object_get(parse_json(retrace_gives(0, "diff", "a.rtr", "c.rtr", "--json").out), "first_cycle")));
}

static void write_two_dialects(void)
{
    scratch_text("ours.log", "8000  A9 01  LDA #$01  A:00 X:00 Y:00 P:24 SP:FD PPU:  0, 21 CYC:7\n"
                             "8002  AA     TAX       A:01 X:00 Y:00 P:24 SP:FD PPU:  0, 27 CYC:9\n"
                             "8003  E8     INX       A:01 X:01 Y:00 P:24 SP:FD PPU:  0, 33 CYC:11\n");
    scratch_text("theirs.log", "Log Start\n"
                               "8000  LDA #$01  A:00 X:00 Y:00 S:FD P:nv--dIzc Cycle:0\n"
                               "8002  TAX       A:01 X:00 Y:00 S:FD P:nv--dIzc Cycle:2\n"
                               "8003  INX       A:01 X:F1 Y:00 S:FD P:nv--dIzc Cycle:4\n");
}

Test(log_diff, compares_dialects_by_field)
{
    write_two_dialects();
    const char *out = retrace_gives(1, "diff", "ours.log", "theirs.log").out;
    assert_contains(out, "line 1 (B's 2): $24 against $04; bits 4 and 5 are not flags, and --p-mask cf");
    assert_contains(
        out, "7 against 0; --cycle-offset -7 allows for that\n  cpu.x            line 3 (B's 4): $01 against $F1\n");
    assert_contains(out, "not compared\n  cpu.opcode       only in ours.log\n");
    assert_contains(retrace_gives(1, "diff", "ours.log", "theirs.log", "--p-mask", "cf", "--cycle-offset", "-7").out,
                    "first divergence at line 3 (B's 4), after 2 equal instructions\n    8000  A9 01");
    json_t *report = parse_json(
        retrace_gives(1, "diff", "ours.log", "theirs.log", "--p-mask=0xCF", "--cycle-offset=auto", "--json").out);
    cr_assert_eq(number_at(report, "first_line"), 3);
    cr_assert_eq(number_at(report, "first_frame"), 0);
    cr_assert_eq(number_at(report, "log cycle_offset"), -7);
    cr_assert_eq(number_at(report, "log fields 0 b"), 0xf1);
    cr_assert_eq(number_at(report, "log before 1 pc"), 0x8002);
    assert_contains(retrace_gives(0, "diff", "ours.log", "theirs.log", "--only", "cpu.pc,cpu.a").out,
                    "in 3 instructions");
    assert_contains(retrace_gives(2, "diff", "ours.log", "theirs.log", "--p-mask", "207").err, "hexadecimal byte");
    assert_contains(retrace_gives(2, "diff", "ours.log", "theirs.log", "--only", "ppu.dot").err, "in common");
}

Test(log_diff, logs_that_start_or_end_elsewhere)
{
    scratch_text("all.log", "8000 A:01\n8001 A:02\n8002 A:03\n");
    scratch_text("head.log", "8000 A:01\n8001 A:02\n");
    scratch_text("tail.log", "8001 A:02\n8002 A:03\n");
    assert_contains(retrace_gives(1, "diff", "head.log", "all.log").out,
                    "head.log ends after 2 equal instructions; all.log goes on at line 3\n");
    retrace_gives(0, "diff", "tail.log", "all.log", "--shift", "1");
    retrace_gives(0, "diff", "all.log", "tail.log", "--shift", "-1");
    assert_contains(retrace_gives(2, "diff", "all.log", "tail.log", "--shift", "2").err,
                    "tail.log: has no instruction");
}

Test(log_diff, a_pipe_loses_no_line)
{
    write_two_dialects();
    run_result result =
        run_program("sh", "-c", "cat ours.log | \"$0\" diff /dev/stdin ours.log", build_path("retrace"));
    cr_assert_str_eq(result.out, "no difference in 3 instructions\n", "%s", result.err);
}

Test(log_diff, an_imported_log_stands_for_its_text)
{
    write_two_dialects();
    cr_assert_str_eq(retrace_gives(0, "import", "ours.log", "-o", "ours.rtr").out,
                     "imported 3 instructions into ours.rtr\n");
    cr_assert_str_eq(retrace_gives(0, "diff", "ours.rtr", "ours.log").out, "no difference in 3 instructions\n");
}

Test(log_diff, a_change_after_equal_chunks)
{
    rtr_buffer text = {0};
    for (int i = 0; i < 70000; i++)
        rtr_buffer_printf(&text, "%04X A:00\n", i % 999);
    scratch_file("a.log", text.data, text.size);
    text.data[65537 * strlen("0000 A:00\n") - 2] = '1';
    scratch_file("b.log", text.data, text.size);
    rtr_buffer_free(&text);
    cr_assert_eq(number_at(parse_json(retrace_gives(1, "diff", "a.log", "b.log", "--json").out), "first_line"), 65537);
}

Test(log_diff, one_changed_register_in_nestest)
{
    const char *path = corpora_path_or_skip("nes-test-roms/other/nestest.log");
    char *text = strdup(file_contents(path, NULL));
    char *line = text;
    for (int i = 1; i < 5000; i++)
        line = strchr(line, '\n') + 1;
    char *digit = strstr(line, " Y:") + 3;
    *digit = *digit == '7' ? '8' : '7';
    scratch_text("changed.log", text);
    free(text);
    retrace_gives(0, "import", path, "-o", "nestest.rtr");
    assert_contains(retrace_gives(0, "diff", "nestest.rtr", path).out, "no difference in 8991 instructions");
    assert_contains(retrace_gives(1, "diff", "nestest.rtr", "changed.log").out, "cpu.y            line 5000: ");
}
