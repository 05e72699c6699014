/* Logs of any CPU, and a log against a bus. */
#include "tests/m6502/rig.h"

/* Changes each digit of the second line in turn. Whatever a log says is compared, or else refused. */
static void assert_all_is_compared(const char *first, const char *second)
{
    scratch_text("a.log", test_format("%s\n%s\n", first, second));
    cr_assert_str_eq(retrace_gives(0, "diff", "a.log", "a.log").out, "no difference in 2 instructions\n");
    for (size_t i = 0; second[i]; i++) {
        if (second[i] < '0' || second[i] > '8')
            continue;
        scratch_text("b.log", test_format("%s\n%.*s%c%s\n", first, (int)i, second, second[i] + 1, second + i + 1));
        cr_assert_neq(run_retrace("diff", "a.log", "b.log").status, 0, "%s, at %zu", second, i);
    }
}

Test(log_fields, every_digit_counts)
{
    static const char *const lines[] = {
        "A:01 F:B0 H:01 L:4D SP:FF0E PC:0100 PCMEM:00,C3,13,02",
        "A: 01 F: Z-HC SP: FFFE PC: 00:0100 (00 C3) | ld a,5",
        "08000000: r0=0x1 r1=-2 [cpsr=6000001F], cy=12 frame=3",
        "AF=01B0 C=13 C=1 long=112233445566778800",
        "8000 NOP A:01 X:02 Y:03 IRQ:0 Fr:1",
        "f1 c2 i3 A:01 X:02 Y:03 $07:8000: EA NOP",
        "0010 0020 0400   A0 01 02 03 01FB N.R..I.C  C123:AA        TAX",
    };
    for (size_t i = 0; i < RTR_COUNT(lines); i++)
        assert_all_is_compared(lines[i], lines[i]);
}

Test(log_fields, a_field_is_named_and_shown)
{
    scratch_text("a.log", "Blargg 01\nA:11 F:Z--- H:0D SP:DFF0 PC:0150\nA:11 F:Z--- H:0D SP:DFF0 PC:0151\n");
    scratch_text("b.log", "pc=0150 sp=dff0 h=d f=Z--- a=11\npc=0151 sp=def0 h=d f=Z--C a=11\n");
    const char *out = retrace_gives(1, "diff", "a.log", "b.log").out;
    assert_contains(out, "line 3 (B's 2), after 1 equal instructions\n    0150  A:11 F:Z--- H:0D SP:DFF0 LINE:2\n");
    assert_contains(out, "cpu.f.text       line 3 (B's 2): Z--- against Z--C\n");
    assert_contains(out, "cpu.sp           line 3 (B's 2): DFF0 against DEF0\n");
    retrace_gives(0, "diff", "a.log", "b.log", "--ignore", "cpu.sp,cpu.f.*");
    scratch_text("c.log", "A:11 F:Z--- SP:DFF0 PC:0150\nA:11 F:Z--- SP:DFF0 PC:0151\n");
    assert_contains(retrace_gives(2, "diff", "a.log", "c.log").out, "cpu.h            only in a.log");
}

Test(log_fields, equal_values_under_other_labels_are_not_equal)
{
    scratch_text("a.log", "PC:0150 B:01 C:02\n");
    scratch_text("b.log", "PC:0150 C:01 B:02\n");
    retrace_gives(1, "diff", "a.log", "b.log");
}

Test(log_fields, a_heading_with_fields_is_not_an_instruction)
{
    scratch_text("a.log", "Mapper:4 PRG:8\n\n8000 A:01\n8001 A:02\n");
    scratch_text("b.log", "8000 A:01\n8001 A:02\n");
    assert_contains(retrace_gives(0, "diff", "a.log", "b.log").err, "a.log:1: the next line has other fields");
}

Test(log_fields, a_bank_may_come_after_the_first_line)
{
    scratch_text("a.log", "A:01 X:02   $0300: EA NOP\nA:01 X:02 $07:8000: EA NOP\n");
    scratch_text("b.log", "A:01 X:02   $0300: EA NOP\nA:01 X:02 $06:8000: EA NOP\n");
    assert_contains(retrace_gives(1, "diff", "a.log", "b.log").out, "cpu.bank         line 2: 7 against 6");
}

Test(log_fields, a_line_has_a_limit)
{
    const char *line = "PC:0150";
    for (int i = 0; i < 95; i++)
        line = test_format("%s R%d:1", line, i);
    scratch_text("a.log", test_format("%s\n", line));
    retrace_gives(0, "diff", "a.log", "a.log");
    scratch_text("a.log", test_format("%s Q:1 W:1\n", line));
    assert_contains(retrace_gives(2, "diff", "a.log", "a.log").err, "past the limit of 96 fields");
}

Test(log_fields, the_shift_is_found)
{
    scratch_text("all.log", "8000 A:01 CYC:0\n8001 A:02 CYC:2\n8001 A:03 CYC:4\n8002 A:03 CYC:6\n");
    scratch_text("tail.log", "8001 A:03 CYC:0\n8002 A:03 CYC:2\n");
    assert_contains(retrace_gives(1, "diff", "all.log", "tail.log").out, "--shift auto finds");
    assert_contains(retrace_gives(0, "diff", "all.log", "tail.log", "--shift", "auto", "--cycle-offset", "auto").out,
                    "the shift was found to be -2\n");
    scratch_text("loop.log", "8000 A:01 CYC:0\n8000 A:01 CYC:3\n8000 A:01 CYC:6\n");
    scratch_text("end.log", "8000 A:01 CYC:6\n");
    assert_contains(retrace_gives(0, "diff", "end.log", "loop.log", "--shift", "auto").out, "found to be 2\n");
    scratch_text("other.log", "9000 A:03 CYC:0\n");
    assert_contains(retrace_gives(2, "diff", "all.log", "other.log", "--shift", "auto").err, "no shift to find");
}

Test(bus_and_log, are_held_instruction_against_line)
{
    scratch_file("count.bin", BYTES(0xe8, 0x4c, 0x00, 0x06));
    retrace_gives(0, "record", "count.bin", "--frames", "2", "--bus", "-o", "bus.rtr");
    scratch_text("a.log", "0600 E8 INX X:00 CYC:0\n0601 4C 00 06 JMP $0600 X:01 CYC:2\n0600 E8 INX X:01 CYC:5\n");
    const char *out = retrace_gives(2, "diff", "bus.rtr", "a.log").out;
    assert_contains(out, "equal in 3 instructions\nnot compared\n  cycles from 7    only in bus.rtr\n");
    retrace_gives(0, "diff", "bus.rtr", "a.log", "--common");
    retrace_gives(0, "diff", "a.log", "bus.rtr", "--common");
    retrace_gives(1, "diff", "a.log", "bus.rtr", "--common", "--from", "1");

    scratch_text("b.log", "0600 X:05 CYC:0\n0601 X:06 CYC:2\n0600 X:06 CYC:6\n");
    out = retrace_gives(1, "diff", "b.log", "bus.rtr", "--shift", "auto", "--cycle-offset", "auto").out;
    assert_contains(out, "first divergence at line 3, after 2 equal");
    assert_contains(out, "the shift was found to be 10\nthe bus was compared from cycle 25\n");
    retrace_gives(0, "diff", "bus.rtr", "b.log", "--shift", "-10", "--ignore", "cpu.cycle", "--common");

    scratch_text("late.log", "0600 X:00 CYC:1280\n");
    assert_contains(retrace_gives(0, "diff", "bus.rtr", "late.log", "--shift", "auto", "--common").out,
                    "from cycle 1280\n");

    retrace_gives(0, "record", "count.bin", "--frames", "2", "-o", "plain.rtr");
    assert_contains(retrace_gives(2, "diff", "plain.rtr", "a.log").err, "record it with --bus");
}

Test(bus_and_log, a_listing_agrees_with_its_bus_across_chunks)
{
    scratch_file("count.bin", BYTES(0xe8, 0x4c, 0x00, 0x06));
    retrace_gives(0, "record", "count.bin", "--frames", "6", "--bus", "-o", "bus.rtr");
    scratch_text("all.log", retrace_gives(0, "disasm", "bus.rtr", "--from", "0", "--to", "5").out);
    assert_contains(retrace_gives(0, "diff", "bus.rtr", "all.log").out, "no difference in 72000 instructions");
    retrace_gives(0, "record", "count.bin", "--frames", "5", "--bus", "-o", "short.rtr");
    assert_contains(retrace_gives(2, "diff", "short.rtr", "all.log").out, "lines 60001 to 72000 only in all.log");
}

Test(bus_and_log, the_scanline_before_the_picture_has_two_names)
{
    enum { HEADER = 16, PROGRAM = 0x4000, RESET_VECTOR = 0x3ffc };
    static uint8_t rom[HEADER + PROGRAM] = {'N', 'E', 'S', 0x1a, 1, [HEADER] = 0x4c, 0x00, 0xc0};
    rom[HEADER + RESET_VECTOR + 1] = 0xc0;
    scratch_file("idle.nes", rom, sizeof rom);
    retrace_gives(0, "record", "idle.nes", "--core", "nes", "--frames", "2", "--bus", "-o", "bus.rtr");
    char *text = (char *)retrace_gives(0, "disasm", "bus.rtr", "--from", "0", "--to", "1").out;
    scratch_text("ours.log", text);
    cr_assert_str_empty(retrace_gives(0, "diff", "bus.rtr", "ours.log").err);
    assert_contains(text, "V:261");
    for (char *line = text; (line = strstr(line, "V:261"));) {
        line[2] = '-';
        line[3] = '1';
        line[4] = ' ';
    }
    scratch_text("theirs.log", text);
    retrace_gives(0, "diff", "bus.rtr", "theirs.log");
}

Test(bus_and_log, nestest_on_the_nes)
{
    const char *log = corpora_path_or_skip("nes-test-roms/other/nestest.log");
    /* After the log's last line, nestest returns to nowhere and jams. */
    retrace_gives(1, "record", corpora_path_or_skip("nes-test-roms/other/nestest.nes"), "--core", "nes", "--option",
                  "entry=0xC000", "--frames", "2", "--bus", "-o", "bus.rtr");
    assert_contains(retrace_gives(0, "diff", "bus.rtr", log, "--common").out, "no difference in 8991 instructions");
    assert_contains(retrace_gives(0, "diff", "bus.rtr", log, "--only", "ppu.*", "--common").out,
                    "in 8991 instructions");
}

Test(bus_and_log, nestest_on_the_board)
{
    enum { HEADER = 16, PROGRAM = 0x4000, RESET_VECTOR = 0xfffc };
    static uint8_t image[0x10000];
    memcpy(image + 0xc000, file_contents(corpora_path_or_skip("nes-test-roms/other/nestest.nes"), NULL) + HEADER,
           PROGRAM);
    image[RESET_VECTOR] = 0x00;
    image[RESET_VECTOR + 1] = 0xc0;
    scratch_file("nestest.bin", image, sizeof image);
    retrace_gives(1, "record", "nestest.bin", "--core", "6502", "--option", "io=none", "--option", "cpu=2a03",
                  "--frames", "1", "--bus", "-o", "bus.rtr");
    const char *log = corpora_path_or_skip("nes-test-roms/other/nestest.log");
    assert_contains(retrace_gives(0, "diff", "bus.rtr", log, "--common").out, "no difference in 8991 instructions");
}
