/* What the commands can do with a run on our NES. */
#include "tests/nes/rig.h"

#define record(...) retrace_gives(0, "record", "game.nes", "-o", "run.rtr", "--force", __VA_ARGS__)
#define assert_gets(expected, ...) cr_assert_str_eq(retrace_gives(0, "get", "run.rtr", __VA_ARGS__).out, expected)

static json_int_t number(const json_t *object, const char *key)
{
    cr_assert(json_is_integer(json_object_get(object, key)), "no %s", key);
    return json_integer_value(json_object_get(object, key));
}

static json_t *last_write(const char *address)
{
    json_t *report = parse_json(retrace_gives(0, "who-wrote", "run.rtr", address, "--json").out);
    return json_array_get(json_object_get(report, "writes"), 0);
}

Test(commands, a_trace_has_the_achievement_address_space)
{
    make_cartridge("probes", (board){0});
    record("--frames", "12");
    assert_gets("90\n90\n128\n30\n30\n64\n", "0x10", "0x1810", "0x2000", "0x2001", "0x3ff9", "0x4017");
    assert_contains(retrace_gives(2, "get", "run.rtr", "0x5000").err, "no memory there");
    cr_assert_str_neq(retrace_gives(0, "get", "run.rtr", "0x6000").out, "0\n");
    assert_contains(retrace_gives(2, "get", "run.rtr", "0xa000").err, "rom=on");
    record("--frames", "12", "--option", "rom=on", "--option", "video_memory=on");
    assert_gets("1\n34\n37\n99\n255\n", "0xa000", "0x12001", "0x13f00", "0x14000", "0x100007");
    retrace_gives(0, "replay", "run.rtr");
    make_cartridge("scene", (board){0});
    record("--frames", "6");
    assert_gets("5\n", "0x2005");
}

Test(commands, whatever_needs_rom_names_the_option_that_records_it)
{
    make_cartridge("probes", (board){0});
    record("--frames", "12");
    const char *logic = "0xHa000=1_0xH10=90";
    run_result summary = retrace_gives(0, "cheevos", logic, "run.rtr");
    assert_contains(summary.out, "rom=on");
    assert_contains(retrace_gives(0, "cheevos", logic, "run.rtr", "--json").err, "rom=on");
    assert_contains(retrace_gives(0, "cheevos", logic, "run.rtr", "--explain", "1").out, "rom=on");
    assert_contains(retrace_gives(2, "cheevos", logic, "run.rtr", "--against", "0xH10=90").out, "rom=on");
    scratch_text("1-User.txt", test_format("1.0\nGame\n1:\"%s\":Title:Text::::me:5:::::00000\n", logic));
    scratch_text("rom.txt", "test it reads ROM\n  set 1-User.txt\n  trace run.rtr\n  achievement 1 triggers\n");
    assert_contains(retrace_gives(2, "test", "rom.txt").err, "rom=on");
}

Test(commands, who_wrote_knows_mirrors_dma_and_the_beam)
{
    make_cartridge("probes", (board){.mapper = 2, .prg_kib = 128});
    record("--frames", "12", "--bus");
    json_t *instruction = json_object_get(last_write("0x10"), "instruction");
    cr_assert_str_eq(json_string_value(json_object_get(instruction, "text")), "STA $1810");
    cr_assert_eq(number(instruction, "bank"), 7);
    cr_assert_eq(number(instruction, "rom_offset"), 0x1e000 + number(instruction, "pc") - 0xe000);

    instruction = json_object_get(last_write("0x2004"), "instruction");
    cr_assert_str_eq(json_string_value(json_object_get(instruction, "text")), "STA $4014");
    cr_assert(number(instruction, "dma_cycles") == 513 || number(instruction, "dma_cycles") == 514);

    /* Sprite 0 begins at (128, 100). The loop that waits for it takes 7 cycles, and the write comes 8 later. */
    json_t *hit = last_write("0x40b");
    cr_assert_eq(number(hit, "scanline"), 100);
    cr_assert(number(hit, "dot") >= 128 + 24 && number(hit, "dot") <= 128 + 24 + 21);
    assert_contains(retrace_gives(0, "who-wrote", "run.rtr", "0x40b").out, "of scanline 100, by");
    cr_assert(strstr(retrace_gives(0, "disasm", "run.rtr", "--at", "2", "--bus").out, "DMA, for 51"));
    cr_assert(strstr(retrace_gives(0, "export", "run.rtr", "--format", "vcd", "--at", "3").out, "$enddefinitions"));
}

/* The program is what RAM begins as. It writes 1 to bank 0 of the cartridge's RAM and
 * 2 to bank 1, and goes back to bank 0. */
Test(commands, who_wrote_keeps_to_the_bank_of_ram)
{
    static const char code[] = "a9088d0080"
                               "a9c08d00a0"
                               "a9018d0060"
                               "a9c18d00a0"
                               "a9028d0060"
                               "a9c08d00a0"
                               "4c1e00";
    make_cartridge("idle", (board){.mapper = 69, .chr_kib = 8, .nes2 = {0, 0, 8}});
    record("--frames", "2", "--bus", "--option", test_format("ram_fill=%s", code), "--option", "entry=0");
    assert_gets("1\n1\n2\n", "0x6000", "0x80000", "0x82000");
    cr_assert_eq(number(last_write("0x6000"), "value"), 1);
}

Test(commands, diff_finds_the_instruction_that_read_another_pad)
{
    make_cartridge("probes", (board){0});
    record("--frames", "14", "--bus");
    retrace_gives(0, "record", "game.nes", "--script", scratch_text("a.pad", "wait 12\nhold A 2\n"), "--bus", "-o",
                  "other.rtr");
    const char *report = retrace_gives(1, "diff", "run.rtr", "other.rtr").out;
    assert_contains(report, "in frame 12: read  $4016 = $40 against read  $4016 = $41");
    assert_contains(report, "LDA $4016");
}

Test(commands, a_stripped_trace_has_no_code_and_still_replays)
{
    make_cartridge("probes", (board){0});
    record("--frames", "12", "--bus", "--option", "rom=on");
    retrace_gives(0, "strip", "run.rtr", "-o", "stripped.rtr");
    retrace_gives(2, "disasm", "stripped.rtr");
    retrace_gives(2, "get", "stripped.rtr", "0xe001");
    cr_assert_not(strstr(retrace_gives(0, "info", "stripped.rtr").out, "bus.data"));
    retrace_gives(0, "replay", "stripped.rtr");
}

Test(commands, a_battery_is_saved_and_put_back)
{
    make_cartridge("probes", (board){.flags = BATTERY});
    record("--script", scratch_text("a.pad", "wait 12\npoke 0x6001 9\npoke 0x820 8\nwait 1\n"));
    assert_gets("9\n8\n", "0x6001", "0x20");
    retrace_gives(0, "export", "run.rtr", "--format", "save", "-o", "game.sav");
    size_t size;
    cr_assert_eq(file_contents(scratch_path("game.sav"), &size)[1], 9);
    cr_assert_eq(size, 0x2000);
    record("--frames", "1", "--save", "game.sav");
    assert_gets("9\n", "0x6001");
    retrace_gives(0, "replay", "run.rtr");

    make_cartridge("probes", (board){0});
    assert_contains(retrace_gives(2, "record", "game.nes", "--frames", "1", "--save", "game.sav", "-o", "b.rtr").err,
                    "game.sav");
}

Test(commands, a_jam_is_a_fault)
{
    make_cartridge("idle", (board){0});
    run_result result = run_retrace("record", "game.nes", "--frames", "5", "--option", "ram_fill=02", "--option",
                                    "entry=0x123", "--bus", "-o", "run.rtr");
    cr_assert_neq(result.status, 0);
    assert_contains(test_format("%s%s", result.out, result.err), "jammed at $0123");
}

Test(commands, every_restore_of_an_audit_is_exact)
{
    make_cartridge("storm", (board){.mapper = 4, .prg_kib = 128, .chr_kib = 64});
    record("--frames", "50", "--bus", "--option", "ram_fill=775a");
    retrace_gives(0, "audit", "run.rtr", "--every", "10", "-j", "1");
    retrace_gives(0, "cut", "run.rtr", "--from", "40", "-o", "cut.rtr");
    retrace_gives(0, "replay", "cut.rtr");
}
