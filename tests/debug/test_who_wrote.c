#include "tests/debug/games.h"
#include "tests/replay/roms/roms.h"

#include <stdio.h>

#define who_wrote(...) parse_json(retrace_gives(0, "who-wrote", "--json", __VA_ARGS__).out)

/* clang-format off */
static const uint8_t copier[] = {
    0x20, 0x03, 0x06, /* 0600 JSR $0603, which never returns */
    0x20, 0x09, 0x06, /* 0603 JSR $0609 */
    0x4c, 0x03, 0x06, /* 0606 JMP $0603 */
    0xad, 0xf1, 0xff, /* 0609 LDA $FFF1, the pad */
    0x85, 0x10,       /* 060C STA $10 */
    0x85, 0x10,       /* 060E STA $10, which changes nothing */
    0x60,             /* 0610 RTS */
};
/* clang-format on */

#define TWO_PRESSES "wait 1500\nhold CROSS 5\nwait 600\nhold TRIANGLE 5\nwait 5\n"

Test(who_wrote, gives_the_instruction_that_changed_it_with_registers_and_calls)
{
    const char *trace = record_6502("copier", copier, sizeof copier, TWO_PRESSES);
    json_t *found = who_wrote(trace, "0x10", "--at", "1502");
    cr_assert_eq(json_array_size(member(found, "writes")), 1);
    assert_number(found, "writes.0.frame", 1500);
    assert_number(found, "writes.0.before", 0);
    assert_text(found, "writes.0.by", "instruction");
    assert_number(found, "writes.0.instruction.pc", 0x60c);
    assert_text(found, "writes.0.instruction.text", "STA $10");
    assert_number(found, "writes.0.registers.a", json_integer_value(member(found, "writes.0.value")));
    assert_number(found, "writes.0.stack.1.pc", 0x603);
    assert_number(found, "writes.0.stack.2.pc", 0x600);
    cr_assert(json_is_false(member(found, "writes.0.stack.1.inferred")));
    cr_assert(json_is_true(member(found, "writes.0.stack.2.inferred")));
    cr_assert_eq(json_array_size(member(found, "writes.0.stack")), 3);
    assert_contains(retrace_gives(0, "who-wrote", trace, "0x10").out, "to 0 in frame 2110, by an instruction\n  060C");
}

Test(who_wrote, counts_back_through_frames_and_heeds_the_size)
{
    const char *trace = record_6502("copier", copier, sizeof copier, TWO_PRESSES);
    json_t *found = who_wrote(trace, "0x10", "--count", "9");
    cr_assert_eq(json_array_size(member(found, "writes")), 4);
    assert_number(found, "writes.0.frame", 2110);
    assert_number(found, "writes.3.frame", 1500);
    assert_number(who_wrote(trace, "0x10:bit6"), "writes.0.frame", 1505);
    assert_number(who_wrote(trace, "0x0f:u16"), "writes.0.instruction.pc", 0x60c);
    assert_number(who_wrote(trace, "0x08+32"), "address", 0x10);
    assert_contains(retrace_gives(0, "who-wrote", trace, "0x11").out, "was 0 after every frame from 0 to 2114");
    assert_contains(retrace_gives(2, "who-wrote", trace, "pad.0").err, "not an address in memory");
    assert_contains(retrace_gives(2, "who-wrote", trace, "0x10", "--cycle", "5").err, "--bus");
}

Test(who_wrote, blames_no_instruction_for_a_poke_or_the_machine)
{
    const char *script = "wait 5\nhold CROSS 5\npoke 0x20 9\nwait 5\n";
    const char *trace = record_6502("copier", copier, sizeof copier, script);
    retrace_gives(0, "record", "copier.6502", "--script", "run.pad", "--bus", "-o", "bus.rtr");
    assert_text(who_wrote(trace, "0x20"), "writes.0.name", "a poke");
    assert_text(who_wrote("bus.rtr", "0x20"), "writes.0.name", "a poke");
    json_t *counter = who_wrote(trace, "0xfff4");
    assert_text(counter, "writes.0.by", "system");
    cr_assert(json_is_null(member(counter, "writes.0.instruction")));
    assert_number(who_wrote("bus.rtr", "0x10"), "writes.0.stack.1.pc", 0x603);
}

Test(who_wrote, looks_into_the_first_frame_unless_a_savestate_made_it)
{
    const char *trace = record_6502("copier", copier, sizeof copier, "hold CROSS 9\nwait 5\n");
    assert_number(who_wrote(trace, "0x10", "--at", "3"), "writes.0.frame", 0);
    retrace_gives(0, "cut", trace, "--from", "8", "-o", "cut.rtr");
    assert_number(who_wrote("cut.rtr", "0x10"), "writes.0.instruction.pc", 0x60c);
    cr_assert_eq(json_array_size(member(who_wrote("cut.rtr", "0x10", "--at", "8"), "writes")), 0);
}

Test(who_wrote, refuses_another_build_and_a_replay_that_parts_from_the_trace)
{
    const char *trace = record_6502("copier", copier, sizeof copier, "wait 9\nhold CROSS 5\n");
    assert_contains(retrace_gives(2, "who-wrote", trace, "0x10", "--other-content").err, "the build that was recorded");
    run_result result = retrace_gives(2, "who-wrote", trace, "0x10", "--option", "entry=0x0603");
    assert_contains(result.err, "cannot tell who wrote");
    assert_contains(result.out, "in frame 9\n");
    cr_assert_null(strstr(result.out, "STA"));
}

Test(who_wrote, still_gives_the_frame_without_the_content)
{
    const char *trace = record_6502("copier", copier, sizeof copier, TWO_PRESSES);
    cr_assert_eq(remove(scratch_path("copier.6502")), 0);
    run_result result = retrace_gives(2, "who-wrote", trace, "0x10");
    assert_contains(result.out, "in frame 2110\n");
    assert_contains(result.err, "--content");
}

Test(who_wrote, says_that_only_the_frame_is_known_on_other_cores)
{
    retrace_gives(0, "record", test_rom("pad.gb", "gambatte"), "--core", "gambatte", "--frames", "30", "-o", "a.rtr");
    run_result result = retrace_gives(0, "who-wrote", "a.rtr", "0xc010");
    assert_contains(result.out, "in frame 29\nOnly the frame is known");
    cr_assert(json_is_true(member(who_wrote("a.rtr", "0xc010"), "only_frames")));
}

Test(who_wrote, names_the_dma_and_the_interrupt_of_the_nes)
{
    retrace_gives(0, "record", overrun_game("overrun.nes"), "--option", "video_memory=on", "--frames", "30", "-o",
                  "a.rtr");
    assert_text(who_wrote("a.rtr", "0x14000"), "writes.0.name", "OAM DMA");
    json_t *sprite = who_wrote("a.rtr", "0x0a00");
    assert_text(sprite, "writes.0.instruction.text", "INC $0200");
    assert_text(sprite, "writes.0.stack.1.interrupted_by", "NMI");
}

static unsigned line_of(const char *tag)
{
    const char *text = file_contents(source_path("tests/debug/overrun/overrun.c"), NULL);
    const char *end = strstr(text, test_format("/* %s */", tag));
    unsigned line = 1;
    cr_assert(end);
    for (; text < end; text++)
        line += *text == '\n';
    return line;
}

static void assert_source(json_t *source, const char *function, const char *tag)
{
    assert_text(source, "function", function);
    assert_contains(json_string_value(member(source, "file")), "overrun.c");
    assert_number(source, "line", line_of(tag));
}

/* The ninth press comes on the frame after a keyframe, so that the calls are followed across it. */
static const char *check_overrun(const char *game)
{
    const char *trace = record_overrun(game, 989);
    json_t *found = who_wrote(trace, "lives");
    assert_number(found, "writes.0.before", 3);
    assert_number(found, "writes.0.value", 77);
    assert_source(member(found, "writes.0.source"), "pick_up", "the overrun");
    assert_source(member(found, "writes.0.stack.1"), "play_frame", "the call");
    assert_source(member(found, "writes.0.stack.2"), "play", "the loop");
    assert_contains(retrace_gives(0, "who-wrote", trace, "lives").out, ", by an instruction in pick_up, ");
    return trace;
}

Test(who_wrote, names_the_line_of_an_overrun_on_the_nes)
{
    const char *trace = check_overrun("overrun.nes");
    assert_contains(retrace_gives(0, "who-wrote", trace, "bag").err, "ask about 0x0300+8");
    assert_contains(retrace_gives(0, "who-wrote", trace, "0x0300+8").out, "(bag+7) went from 0 to 77 in frame 1021");
    assert_source(member(who_wrote(trace, "saved_bag:u8"), "writes.0.source"), "play_frame", "the copy");
    retrace_gives(0, "record", overrun_game("overrun.nes"), "--script", "run.pad", "--bus", "-o", "bus.rtr");
    assert_source(member(who_wrote("bus.rtr", "lives"), "writes.0.source"), "pick_up", "the overrun");
    assert_source(member(who_wrote("bus.rtr", "saved_bag:u8"), "writes.0.source"), "play_frame", "the copy");
}

Test(who_wrote, names_the_line_of_an_overrun_on_the_psp)
{
    const char *trace = check_overrun("overrun_psp.elf");
    assert_contains(retrace_gives(0, "who-wrote", trace, "bag").out, "(bag[7]) went from 0 to 77 in frame 1021");
    json_t *copy = who_wrote(trace, "saved_bag[0]");
    assert_text(copy, "writes.0.by", "DMA");
    assert_text(copy, "writes.0.name", "sceDmacMemcpy");
    assert_text(copy, "writes.0.source.function", "copy_quickly");
    assert_text(copy, "writes.0.thread.name", "guest");
}

Test(who_wrote, names_the_line_of_an_overrun_on_the_gba)
{
    json_t *copy = who_wrote(check_overrun("overrun_gba.gba"), "saved_bag[0]");
    assert_text(copy, "writes.0.by", "DMA");
    assert_text(copy, "writes.0.name", "DMA 3");
    assert_text(copy, "writes.0.stack.3.function", "reset");
}

Test(who_wrote, steps_a_game_boy)
{
    retrace_gives(0, "record", test_rom("pad.gb", "mgba"), "--frames", "1100", "-o", "a.rtr");
    json_t *found = who_wrote("a.rtr", "0xc010");
    assert_number(found, "writes.0.frame", 1099);
    assert_text(found, "writes.0.instruction.text", "ld [$C010], a");
    assert_number(found, "writes.0.registers.a", json_integer_value(member(found, "writes.0.value")));
}
