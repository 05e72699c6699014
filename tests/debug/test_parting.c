#include "tests/debug/games.h"

#include <stdio.h>

/* clang-format off */
static const uint8_t program[] = {
    0xad, 0xf1, 0xff, /* 0600 LDA $FFF1, the pad */
    0xf0, 0xfb,       /* 0603 BEQ $0600 */
    0xa5, 0x10,       /* 0605 LDA $10 */
    0x09, 0x01,       /* 0607 ORA #1 */
    0x85, 0x10,       /* 0609 STA $10 */
    0x4c, 0x00, 0x06, /* 060B JMP $0600 */
};
/* clang-format on */

Test(parting, a_diff_goes_on_to_the_instruction_that_saw_another_input)
{
    record_6502("a", program, sizeof program, "wait 1100\nhold CROSS 5\nwait 5\n");
    record_6502("b", program, sizeof program, "wait 1110\n");
    json_t *diff = parse_json(retrace_gives(1, "diff", "a.rtr", "b.rtr", "--json").out);
    assert_number(diff, "first_instruction.frame", 1100);
    assert_text(diff, "first_instruction.parts", "result");
    assert_number(diff, "first_instruction.instruction.pc", 0x600);
    assert_number(diff, "first_instruction.b.registers.a", 0);
    assert_contains(retrace_gives(1, "diff", "a.rtr", "b.rtr").out, "after it a is 40 in A, and 00 in B");
    cr_assert_null(strstr(retrace_gives(1, "diff", "a.rtr", "b.rtr", "--no-replay").out, "instruction"));
}

/* The same cartridge, with another item to pick up. */
static const char *patch_item(void)
{
    size_t size;
    char *rom = (char *)file_contents(overrun_game("overrun.nes"), &size);
    char *load = memmem(rom, size, (const uint8_t[]){0xa9, 77}, 2);
    cr_assert(load);
    load[1] = 78;
    return scratch_file("patched.nes", rom, size);
}

Test(parting, a_diff_and_a_desync_find_the_changed_instruction_of_another_build)
{
    const char *trace = record_overrun("overrun.nes", 1100);
    const char *patched = patch_item();
    retrace_gives(0, "record", patched, "--script", "run.pad", "-o", "b.rtr");
    json_t *reports[] = {
        parse_json(retrace_gives(1, "diff", trace, "b.rtr", "--json").out),
        parse_json(retrace_gives(1, "replay", trace, "--content", patched, "--other-content", "--json").out),
    };
    for (size_t i = 0; i < RTR_COUNT(reports); i++) {
        assert_text(reports[i], "first_instruction.parts", "code");
        assert_text(reports[i], "first_instruction.a.instruction.text", "LDA #$4D");
        assert_text(reports[i], "first_instruction.b.instruction.text", "LDA #$4E");
        assert_number(reports[i], "first_write.a.value", 77);
        assert_number(reports[i], "first_write.b.value", 78);
    }
}

Test(parting, the_verdict_stands_without_a_build)
{
    const char *trace = record_overrun("overrun.nes", 30);
    const char *patched = patch_item();
    retrace_gives(0, "record", patched, "--script", "run.pad", "-o", "b.rtr");
    cr_assert_eq(remove(patched), 0);
    assert_contains(retrace_gives(1, "diff", trace, "b.rtr").out, "the instruction is not known: b.rtr: cannot find");
}

Test(parting, a_diff_finds_the_system_call_that_gave_another_input)
{
    const char *trace = record_overrun("overrun_psp.elf", 30);
    retrace_gives(0, "record", overrun_game("overrun_psp.elf"), "--frames", "90", "-o", "b.rtr");
    json_t *diff = parse_json(retrace_gives(1, "diff", trace, "b.rtr", "--json").out);
    assert_text(diff, "first_instruction.parts", "result");
    assert_text(diff, "first_write.a.name", "sceCtrlReadBufferPositive");
    assert_text(diff, "first_write.a.source.function", "wait_for_frame");
}

Test(parting, a_diff_of_the_gba_finds_the_read_of_the_keys)
{
    const char *trace = record_overrun("overrun_gba.gba", 30);
    retrace_gives(0, "record", overrun_game("overrun_gba.gba"), "--frames", "90", "-o", "b.rtr");
    json_t *diff = parse_json(retrace_gives(1, "diff", trace, "b.rtr", "--json").out);
    assert_text(diff, "first_instruction.source.function", "wait_for_frame");
    assert_text(diff, "first_write.a.source.function", "play_frame");
    cr_assert(json_is_null(member(diff, "first_write.b")));
}

Test(parting, a_diff_by_name_watches_each_build_at_its_own_addresses)
{
    const char *trace = record_overrun("overrun_psp.elf", 30);
    retrace_gives(0, "record", overrun_game("rebuilt_psp.elf"), "--script", "run.pad", "-o", "b.rtr");
    json_t *diff = parse_json(retrace_gives(1, "diff", trace, "b.rtr", "--only", "bag,lives", "--json").out);
    assert_text(diff, "first_instruction.parts", "not compared");
    assert_number(diff, "first_instruction.frame", 34);
    assert_number(diff, "first_write.a.value", 77);
    assert_number(diff, "first_write.b.value", 78);
    assert_text(diff, "first_write.b.source.function", "pick_up");
    cr_assert_not(json_equal(member(diff, "first_write.a.address"), member(diff, "first_write.b.address")));
}
