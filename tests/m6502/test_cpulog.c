#include "tests/support/support.h"
#include "trace/compare/diff.h"
#include "trace/formats/cpulog/cpulog.h"
#include "trace/write/emit.h"

#include <inttypes.h>

/* Each field that the row has, in hexadecimal up to S. */
static const char *describe(const rtr_cpulog_row *row)
{
    const char *text = "";
    for (size_t field = 0; field < RTR_CPULOG_LINE; field++)
        text = !rtr_cpulog_has(row->fields, field)
                   ? test_format("%s -", text)
                   : test_format(field <= RTR_CPULOG_S ? "%s %" PRIX64 : "%s %" PRId64, text, row->values[field]);
    return text + 1;
}

Test(cpulog, each_dialect)
{
    static const char *const cases[][2] = {
        {"C123  AD 34 12  LDA $1234 = FF                  A:01 X:02 Y:03 P:A5 SP:FB PPU:  4, 21 CYC:77",
         "C123 AD 1234 1 2 3 A5 FB 77 4 21"},
        {"C123  04 A9    *NOP $A9 = 00                    A:01 X:02 Y:03 P:A5 SP:FB CYC: 21 SL:-1",
         "C123 4 A9 1 2 3 A5 FB - -1 21"},
        {"c000 ca dex a:01 x:02 y:03 p:a5 sp:fb", "C000 CA 0 1 2 3 A5 FB - - -"},
        {"C123   LDA $0300,X [$0302] = $00    A:01 X:02 Y:03 S:FB P:Nv--dIzC V:-1  H:310 Fr:51 Cycle:77 BC:BD 00 03",
         "C123 BD 300 1 2 3 85 FB 77 -1 310"},
        {"C123   DEC $10 = $00    A:01 X:02 Y:03 S:FB P:NC V:4   H:21 ", "C123 - - 1 2 3 81 FB - 4 21"},
        {"C123  $A9 $10     LDA #$10    A:01 X:02 Y:03 P:A5 SP:FB CYC:21  SL:4   FC:1 CPU Cycle:77",
         "C123 A9 10 1 2 3 A5 FB 77 4 21"},
        {"C123 A:01 X:02 Y:03 S:FB P:A5 CYC:77 SL:4 DOT:21 FR:0", "C123 - - 1 2 3 A5 FB 77 4 21"},
        {"f435   c1234   i4124  A:01 X:02 Y:03 S:FB P:NvUbdIzC     $07:C123: 7D 6B 04  ADC $046B,X @ $046D = #$62",
         "C123 7D 46B 1 2 3 A5 FB 1234 - -"},
        {"c777   $C123:B1 1F     LDA ($1F),Y @ $D998 = #$E5A:01 X:02 Y:03 S:FB P:NvUbdIzC ",
         "C123 B1 1F 1 2 3 A5 FB 777 - -"},
        {"$C123: 4C B3 EB JMP $EBB3", "C123 4C EBB3 - - - - - - - -"},
        {"C123:  A9 10     LDA #$10       A:01  X:02  Y:03  SP:FB  P:A5  NvTbdIzC  Cy:77  PPU-Cy:21",
         "C123 A9 10 1 2 3 A5 FB 77 - 21"},
        {"A:01 X:02 Y:03 S:FB NvUbdIzC   $C123: C9 01    CMP #$01", "C123 C9 1 1 2 3 A5 FB - - -"},
        {"$C123: 60  RTS (from $C000) -------- A:01 X:02 Y:03 S:FB N.-..I.C", "C123 60 0 1 2 3 85 FB - - -"},
        {"C123  A1 80  LDA ($80, X) @ 80 = 0200 = 5A  A=01,X=02,Y=03", "C123 A1 80 1 2 3 - - - - -"},
        {"C123  JSR sound::play ; loop: again  A:01", "C123 - - 1 - - - - - - -"},
        {"C123  0A  ASL A  A:01", "C123 A 0 1 - - - - - - -"},
        {"f1  A:01 X:02 Y:03 S:FB P:NvUbdIzC  $C123: AD 02 20 LDA $2002 PPU_STATUS = #$10",
         "C123 AD 2002 1 2 3 A5 FB - - -"},
        {"C123  54321 JMP ($0012) [$8000] = $60  A:01 V:4  H:21 ", "C123 - - 1 - - - - 54321 4 21"},
        {"C123  8 LDA #$01  A:01", "C123 - - 1 - - - - 8 - -"},
        {"C123  10 CMP #$01  A:01", "C123 - - 1 - - - - 10 - -"},
        {"C123  12 8D 00 20 STA $2000  A:01", "C123 8D 2000 1 - - - - 12 - -"},
        {"C123  10 05 BPL $C12A  A:01", "C123 10 5 1 - - - - - - -"},
        {".C:c123  10 05       BPL $C12A      - A:01 X:02 Y:03 SP:fb N.-..I.C       1200",
         "C123 10 5 1 2 3 85 FB 1200 - -"},
        {"(C:$c120) .C:c123  60          RTS            A:01 X:02 Y:03 SP:fb N.-..I.C", "C123 60 0 1 2 3 85 FB - - -"},
        {"00000100 01 02 03 01FB N.R..I.C  C123:10 05     BPL LOOP", "C123 10 5 1 2 3 A5 FB 256 - -"},
        {"01 02 03 01FB N.R..I.C  C123:8D 00 04  STA $0400", "C123 8D 400 1 2 3 A5 FB - - -"},
        {"0010 0020 0400   A0 01 02 03 01FB N.R..I.C  C123:AA        TAX", "C123 AA 0 1 2 3 A5 FB - 16 32"},
        {"PC:C123 A:01 X:02 Y:03 P:A5 SP:01FB", "C123 - - 1 2 3 A5 FB - - -"},
    };
    for (size_t i = 0; i < RTR_COUNT(cases); i++) {
        rtr_cpulog_row row;
        cr_assert_eq(rtr_cpulog_parse(cases[i][0], &(rtr_cpulog_form){0}, &row, &test_error), RTR_CPULOG_INSTRUCTION,
                     "%s", cases[i][0]);
        cr_assert_str_eq(describe(&row), cases[i][1], "%s gave %s", cases[i][0], describe(&row));
    }
}

Test(cpulog, headings_and_remarks_are_not_instructions)
{
    static const char *const lines[] = {
        "",
        "6502: PC, machine code, mnemonic, operands, registers (A, X, Y, P, SP), flags (NVTBDIZCR), CPU Cycle",
        "FCEUX 2.6.4 - Trace Log File",
        "(2658 lines skipped)",
        "Breakpoint 1 Hit at $F48F: $F48F:EC--X-",
        "[NMI - Cycle: 27389]",
        "====NMI====",
        "Face:",
        "[RESET] CYC:0 BANK:7 FRAME:0",
        "Cycles   A: X: Y: SP:  Flags     Addr:Opcode    Mnemonic",
        "#1 (Trace  exec e5cd)  123/$07b,  45/$2d",
    };
    for (size_t i = 0; i < RTR_COUNT(lines); i++) {
        rtr_cpulog_row row;
        cr_assert_eq(rtr_cpulog_parse(lines[i], &(rtr_cpulog_form){0}, &row, &test_error), RTR_CPULOG_OTHER, "%s",
                     lines[i]);
    }
}

static bool try_import(const char *text, rtr_trace **trace)
{
    rtr_writer *writer;
    assert_ok(rtr_writer_create_memory("log", RTR_EFFORT_QUICK, &writer, &test_error));
    if (rtr_cpulog_import(scratch_text("cpu.log", text), writer, (rtr_warnings){0}, &test_error))
        return rtr_writer_finish_memory(writer, trace, &test_error);
    rtr_writer_abandon(writer);
    return false;
}

static const char *last_row(const char *text)
{
    rtr_trace *trace;
    rtr_cpulog log;
    rtr_cpulog_row row;
    assert_ok(try_import(text, &trace));
    assert_ok(rtr_cpulog_open(trace, &log, &test_error));
    assert_ok(rtr_cpulog_row_at(&log, log.clock.end_tick - 1, &row, &test_error));
    rtr_cpulog_close(&log);
    rtr_trace_close(trace);
    return test_format("%s line %" PRId64, describe(&row), row.values[RTR_CPULOG_LINE]);
}

Test(cpulog, the_order_of_dot_and_scanline_is_found)
{
    cr_assert_str_eq(last_row("8000 A:00 PPU:  0, 21\n8001 A:00 PPU:  0, 27\n"), "8001 - - 0 - - - - - 0 27 line 2");
    cr_assert_str_eq(last_row("8000 A:00 PPU: 21,  0\n8001 A:00 PPU: 27,  0\n"), "8001 - - 0 - - - - - 0 27 line 2");
}

Test(cpulog, files_as_they_are_saved)
{
    cr_assert_str_eq(last_row("\xef\xbb\xbf"
                              "8000 A:01 X:02\r\n\r\nLog Start\r\n8001 A:03 X:04"),
                     "8001 - - 3 4 - - - - - - line 4");
    cr_assert_str_eq(last_row("8000 A:01 X:02\n8001 A:03 X:0"), "8000 - - 1 2 - - - - - - line 1");
}

Test(cpulog, a_bad_line_is_named)
{
    rtr_trace *trace;
    assert_fails(try_import("8000 A:01 X:02\n8001 A:0G X:02\n", &trace), "cpu.log:2: 'A:0G'");
    assert_fails(try_import("8000 A:01 X:02\n8001 A:01\n", &trace), "cpu.log:2: the line lacks cpu.x, unlike line 1");
    assert_fails(try_import("8000 A:01 X:02\n8001\n8002 A:01 X:02\n", &trace), "cpu.log:2: the line lacks cpu.a");
    assert_fails(try_import("8000 A:01 X:02 Y:03\n80G1 A:01 X:02 Y:03\n", &trace), "cpu.log:2: '80G1'");
    assert_fails(try_import("8000 A:01\r8001 A:02\r\n", &trace), "cpu.log: its lines end in CR alone");
    assert_fails(try_import("\xff\xfe"
                            "8",
                            &trace),
                 "cpu.log: this is UTF-16 text");
    assert_fails(try_import("nothing here\n", &trace), "no line holds an instruction");
}

Test(cpulog, a_field_that_is_not_understood_is_an_error)
{
    static const char *const cases[][2] = {
        {"8000 A9 01 LDA #$01 [A:00]", "'[A:00]' is not a field"},
        {"8000 A9 01 LDA #$01 00 00 00 FD", "'00' is not a field"},
        {"8000 A9 01 LDA #$01 A = 00", "'A' is not a field"},
        {"8000 A9 01 LDA #$01 A:00 1200", "'1200' is not a field"},
        {"8000 A9 01 LDA #$01 A:00 halted", "'halted' is not a field"},
        {"8000\xc2\xa0"
         "A:00\xc2\xa0X:00",
         "the line has no-break spaces"},
        {"8000;A:00;X:00", "'8000;A:00;X:00' is not a field"},
        {"8000 A:0G X:00 Y:00", "'A:0G' does not have the value"},
    };
    rtr_trace *trace;
    for (size_t i = 0; i < RTR_COUNT(cases); i++)
        assert_fails(try_import(test_format("Log Start\n%s\n", cases[i][0]), &trace),
                     test_format("cpu.log:2: %s", cases[i][1]));
    assert_fails(try_import("8000 A:01 X:02\n8001 Q:01 A:01 X:02", &trace), "cpu.log:2: 'Q:01'");
    static const char *const second_lines[][3] = {
        {"8000 A:00 SP:F0", "8000 A:00 SP:DFF0", "'SP:DFF0' does not have the value"},
        {"8000 A:00", "8000 A:00 A:01", "'A:01' contradicts"},
        {"8000 A:00 P:24", "8000 A:00 P:24 NvTbdIzc", "'NvTbdIzc' contradicts"},
        {"8000 A:00 X:00 Y:00 IRQ:0", "8000 A:00 X:00 Y:00", "the line lacks cpu.irq, unlike line 1"},
        {"PC:0150 B:00 C:00", "PC:0151 B:0G C:00", "'B:0G' is not hexadecimal"},
        {"PC:0150 B:00 C:00", "PC:0151 C:00", "the line lacks cpu.b, unlike line 1"},
        {"PC:0150 B:00 C:00", "PC:0151 B:00 C:00 D:00", "'D:00' is not a field of the log's first"},
        {"PC:0150 B:00 C:00", "PC:0151 B:00 C:00 halted", "'halted' is not a field of the log's first"},
        {"00 00 00 01FB ..R.....  0800:AA TAX", "00 0 00 01FB ..R.....  0801:AA TAX",
         "the line does not have the columns"},
    };
    for (size_t i = 0; i < RTR_COUNT(second_lines); i++)
        assert_fails(try_import(test_format("%s\n%s\n", second_lines[i][0], second_lines[i][1]), &trace),
                     test_format("cpu.log:2: %s", second_lines[i][2]));
}

Test(cpulog, a_bare_cycle_count_stays_one_where_it_could_be_an_opcode)
{
    cr_assert_str_eq(last_row("8000  16 NOP A:00\n8001  18 CLC A:00\n"), "8001 - - 0 - - - - 18 - - line 2");
}

Test(cpulog, flag_letters_stay_letters_where_they_could_be_hexadecimal)
{
    cr_assert_str_eq(last_row("8000 A:00 P:I\n8001 A:00 P:\n8002 A:00 P:DC\n"), "8002 - - 0 - - 9 - - - - line 3");
}

Test(cpulog, a_long_log_is_compared_across_chunks)
{
    enum { ROWS = RTR_CPULOG_CHUNK_ROWS + 100, CHANGED = RTR_CPULOG_CHUNK_ROWS + 7 };
    rtr_trace *traces[2];
    for (int side = 0; side < 2; side++) {
        rtr_buffer text = {0};
        for (int i = 0; i < ROWS; i++)
            rtr_buffer_printf(&text, "%04X A:%02X P:%02X CYC:%d\n", i % 999, i % 7 + (side && i == CHANGED),
                              side * 0x10, i * 3 + side * 7);
        assert_ok(try_import((const char *)text.data, &traces[side]));
        rtr_buffer_free(&text);
    }
    rtr_diff diff;
    const rtr_cpulog_comparison *log = &diff.log;
    assert_ok(rtr_diff_run(traces[0], traces[1], &(rtr_diff_desc){0}, &diff, &test_error));
    cr_assert(log->agreed == 0 && log->differing_count == 3);
    cr_assert(log->differing[0].field == RTR_CPULOG_P && log->differing[1].field == RTR_CPULOG_CYCLE);
    cr_assert(log->differing[2].field == RTR_CPULOG_A && log->differing[2].place == CHANGED);
    rtr_diff_free(&diff);
    rtr_diff_desc allowing = {.log_rules = {.ignored_flags = 0x10, .finds_cycle_offset = true}};
    assert_ok(rtr_diff_run(traces[0], traces[1], &allowing, &diff, &test_error));
    cr_assert(log->agreed == CHANGED && log->differing_count == 1 && log->cycle_offset == 7);
    rtr_diff_free(&diff);
    rtr_trace_close(traces[0]);
    rtr_trace_close(traces[1]);
}
