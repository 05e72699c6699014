/* `disasm` for MIPS and ARM, and a fault in `diagnose`. */
#include "replay/debug/assembly/assembly.h"
#include "tests/debug/games.h"

#include <stdio.h>

static void need_capstone(void)
{
    char text[RTR_ASSEMBLY_TEXT];
    if (!rtr_capstone_text(RTR_CPU_MIPS, &(rtr_cpu_step){0}, (uint8_t[4]){0}, text))
        cr_skip_test("needs Capstone");
}

static void check_listing(const char *game, const char *program, const char *store)
{
    need_capstone();
    const char *trace = record_overrun(game, 3);
    json_t *write = member(parse_json(retrace_gives(0, "who-wrote", trace, "lives", "--json").out), "writes.0");
    const char *frame = json_text(member(write, "frame"));
    const char *step = json_text(member(write, "instruction.step"));
    json_t *lines = parse_json(retrace_gives(0, "disasm", trace, "--at", frame, "--step", step, "--before", "2",
                                             "--count", "3", "--symbols", overrun_game(program), "--json")
                                   .out);
    cr_assert_eq(json_array_size(lines), 5);
    assert_number(lines, "2.pc", json_integer_value(member(write, "instruction.pc")));
    assert_contains(json_string_value(member(lines, "2.text")), store);
    assert_text(lines, "2.source.function", "pick_up");
    cr_assert_eq(json_object_size(member(lines, "2.changes")), 0);
    assert_contains(retrace_gives(0, "disasm", trace, "--at", frame, "--step", step).out, " sp=");
    retrace_gives(2, "disasm", trace, "--cycle", "5");
}

Test(listing, of_the_psp_has_the_store_that_overran)
{
    check_listing("overrun_psp.elf", "overrun_psp.elf", "sb $a0");
}

Test(listing, of_the_gba_has_the_store_that_overran)
{
    check_listing("overrun_gba.gba", "overrun_gba.elf", "strb r0");
}

Test(listing, does_not_take_the_allegrex_for_a_later_mips)
{
    static const struct {
        uint8_t code[4];
        const char *text;
    } cases[] = {
        {{0x2c, 0x10, 0x85, 0x00}, "max $v0, $a0, $a1"},
        {{0x16, 0x10, 0x80, 0x00}, "clz $v0, $a0"},
        {{0x00, 0x00, 0x80, 0xd8}, ".word 0xd8800000 (VFPU)"},
    };
    for (size_t i = 0; i < RTR_COUNT(cases); i++) {
        char text[RTR_ASSEMBLY_TEXT];
        rtr_assembly_text(RTR_CPU_MIPS, &(rtr_cpu_step){0}, cases[i].code, text);
        cr_assert_str_eq(text, cases[i].text);
    }
}

/* The program goes wrong as the first letter of its name says. */
static json_t *diagnose_fault(const char *name)
{
    size_t size;
    overrun_game("overrun_psp.elf");
    const char *bytes = file_contents(build_path("tests/psp/guest/faults.elf"), &size);
    retrace_gives(1, "record", scratch_file(name, bytes, size), "-o", "run.rtr", "--force");
    return parse_json(retrace_gives(0, "diagnose", "run.rtr", "--json").out);
}

Test(fault, has_registers_and_a_backtrace_while_the_content_is_there)
{
    json_t *jump = diagnose_fault("j.elf");
    assert_number(jump, "fault.instruction.pc", 0x1230);
    assert_number(jump, "fault.registers.pc", 0x1230);
    assert_text(jump, "fault.thread.name", "culprit");

    json_t *call = diagnose_fault("k.elf");
    assert_number(call, "fault.registers.a0", 0x1230);
    assert_contains(retrace_gives(0, "diagnose", "run.rtr").out, "a0=00001230");

    json_t *write = diagnose_fault("w.elf");
    assert_text(write, "fault.source.function", "misbehave");
    for (const char *letter = "jkw"; *letter; letter++)
        cr_assert_eq(remove(scratch_path(test_format("%c.elf", *letter))), 0);
    json_t *without = parse_json(retrace_gives(0, "diagnose", "run.rtr", "--json").out);
    assert_contains(json_string_value(member(without, "fault.unknown")), "w.elf");
}
