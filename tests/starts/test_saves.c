#include "engine/battery.h"
#include "engine/psp/devices/sfo.h"
#include "tests/replay/zip_file.h"
#include "tests/starts/starts.h"

#include <utime.h>
#include <zstd.h>

/* Our ROMs write only the first bytes of their batteries. */
enum { UNTOUCHED = 0x100, CARD_SIZE = 128 << 10, SAVED_AT = 1700000000 };

static void assert_pattern(const char *name, size_t size, size_t from)
{
    size_t found;
    const char *bytes = scratch_contents(name, &found);
    cr_assert_eq(found, size, "%s has %zu bytes", name, found);
    for (size_t i = from; i < size; i++)
        cr_assert_eq((uint8_t)bytes[i], pattern_at(i), "%s: byte %zu", name, i);
}

#define export_save(trace, ...) retrace_gives(0, "export", trace, "--format", "save", "--force", "-o", __VA_ARGS__)

Test(saves, each_console_takes_its_battery_and_gives_it_back)
{
    static const struct {
        const char *rom, *core;
        size_t size;
        const char *address;
    } games[] = {{"pad.nes", "nestopia", 8192, "0x6100"}, {"pad.nes", "nes", 8192, "0x6100"},
                 {"pad.gb", "mgba", 8192, "0xa100"},      {"pad.gb", "gambatte", 8192, "0xa100"},
                 {"pad.gba", "mgba", 32768, "0x48100"},   {"pad.sfc", "bsnes_mercury_performance", 2048, "0x20100"}};
    for (size_t i = 0; i < RTR_COUNT(games); i++) {
        patterned_file("game.sav", games[i].size);
        record(0, test_rom(games[i].rom, games[i].core), "--core", games[i].core, "--save", "game.sav", "--frames",
               "30");
        assert_pattern("game.sav", games[i].size, 0);
        remove_scratch("game.sav");
        cr_assert_eq(last_value("run.rtr", games[i].address), pattern_at(UNTOUCHED), "%s", games[i].rom);
        retrace_gives(0, "replay", "run.rtr");
        export_save("run.rtr", "end.sav");
        export_save("run.rtr", "early.sav", "--at", "20");
        assert_pattern("end.sav", games[i].size, UNTOUCHED);
        size_t count_at = strstr(games[i].rom, "gba") ? 0x10 : 0;
        cr_assert_eq(scratch_contents("end.sav", NULL)[count_at] - scratch_contents("early.sav", NULL)[count_at], 9);
    }
}

Test(saves, the_trace_needs_the_file_for_nothing)
{
    const char *rom = test_rom("clock.gb", "mgba");
    patterned_file("game.sav", 8192);
    record(0, rom, "--save", "game.sav", "--frames", "1100");
    remove_scratch("game.sav");
    retrace_gives(0, "replay", "run.rtr", "--at", "1090");
    retrace_gives(0, "cut", "run.rtr", "--from", "1050", "--to", "1080", "-o", "cut.rtr");
    assert_contains(retrace_gives(0, "strip", "run.rtr", "-o", "bare.rtr").err, "starts from a save, which is kept");
    retrace_gives(0, "record", rom, "--from", "run.rtr", "--at", "40", "--frames", "9", "-o", "branch.rtr");
    retrace_gives(0, "replay", "bare.rtr", "-o", "whole.rtr");
    static const char *const traces[] = {"cut.rtr", "branch.rtr", "whole.rtr"};
    for (size_t i = 0; i < RTR_COUNT(traces); i++) {
        retrace_gives(0, "replay", traces[i]);
        cr_assert_eq(last_value(traces[i], "0xc030"), pattern_at(UNTOUCHED), "%s", traces[i]);
    }
    retrace_gives(0, "audit", "run.rtr", "--every", "400");
    assert_contains(run_retrace("bisect", "run.rtr", rom, test_rom("pad.gb", "mgba")).out, "pad.gb");
    assert_contains(retrace_gives(2, "record", rom, "--from", "run.rtr", "--save", "x", "-o", "no.rtr").err,
                    "own state");
}

static void assert_clock(const char *trace, const char *expected)
{
    cr_assert_str_eq(retrace_gives(0, "get", trace, "0xc020", "0xc021", "0xc022", "0xc023").out, expected);
}

Test(saves, a_clock_goes_on_from_where_it_was_saved)
{
    static const char *const cores[] = {"mgba", "gambatte"};
    static const size_t clock_sizes[] = {48, 44};
    for (size_t i = 0; i < RTR_COUNT(cores); i++) {
        const char *rom = test_rom("clock.gb", cores[i]);
        rtr_buffer save = patterned_file("game.sav", 8192);
        rtr_gb_clock_put(&save, (const uint8_t[]){58, 59, 5, 200, 0}, SAVED_AT);
        scratch_file("game.sav", save.data, 8192 + clock_sizes[i]);
        record(0, rom, "--core", cores[i], "--save", "game.sav", "--frames", "200");
        assert_clock("run.rtr", "1\n0\n6\n200\n");
        retrace_gives(0, "replay", "run.rtr");
        export_save("run.rtr", "next.sav");
        record(0, rom, "--core", cores[1 - i], "--save", "next.sav", "--frames", "150");
        assert_clock("run.rtr", "3\n0\n6\n200\n");

        /* As RetroArch keeps it. */
        export_save("run.rtr", "next.srm");
        assert_pattern("next.srm", 8192, UNTOUCHED);
        utime(scratch_path("next.rtc"), &(struct utimbuf){SAVED_AT + 5, SAVED_AT + 5});
        record(0, rom, "--core", cores[i], "--save", "next.srm", "--frames", "90");
        assert_clock("run.rtr", "4\n0\n6\n200\n");
    }
}

Test(saves, a_state_brings_its_clock)
{
    const char *rom = test_rom("clock.gb", "mgba");
    record(0, rom, "--option", "clock=1700000000", "--frames", "330");
    long seconds = last_value("run.rtr", "0xc020");
    retrace_gives(0, "export", "run.rtr", "--format", "state", "-o", "late.state");
    record(0, rom, "--state", "late.state", "--frames", "90");
    cr_assert_eq(last_value("run.rtr", "0xc020"), (seconds + 1) % 60);
    retrace_gives(0, "replay", "run.rtr");
}

Test(saves, the_advances_calendar_survives_leap_years)
{
    for (int64_t date = 946684800; date < 4000000000; date += 86400 * 29 + 3671) {
        rtr_buffer clock = {0};
        rtr_gba_clock_put(&clock, date);
        cr_assert_eq(rtr_battery_clock_date(rtr_reader_of(clock.data, clock.size)), date);
        rtr_buffer_free(&clock);
    }
}

static bool fits(rtr_buffer save, const char *console, uint8_t *memory, size_t size)
{
    return rtr_battery_fit(rtr_reader_of(save.data, save.size), rtr_console_map_find(console), memory, size,
                           &test_error);
}

Test(saves, the_sizes_of_other_emulators_fit)
{
    static uint8_t memory[CARD_SIZE];
    rtr_buffer save = patterned_file("save", 2048);
    assert_ok(fits(save, "nes", memory, 8192));
    memset(save.data + 2048, 0xff, 2048);
    save.size = 4096;
    assert_ok(fits(save, "snes", memory, 2048));
    save.data[4000] = 1;
    assert_fails(fits(save, "snes", memory, 2048), "it has 4096 bytes, and this game's battery holds 2048");
    save.size = 1001;
    assert_ok(fits(save, "md", memory, 65536));
    assert_fails(fits(save, "gb", memory, 8192), "damaged or another game's");

    save.size = 512;
    assert_ok(fits(save, "gb", memory, 256));
    cr_assert_eq(memory[1], (pattern_at(2) & 0xf) | (uint8_t)(pattern_at(3) << 4));
    save.size = 256;
    assert_ok(fits(save, "gb", memory, 8192));
    cr_assert_eq(memory[3] & 0xf, pattern_at(1) >> 4);

    save = patterned_file("save", 0x22000);
    assert_ok(fits(save, "gba", memory, CARD_SIZE));
    cr_assert_eq(memory[1], pattern_at(0x20001), "the EEPROM is in use");
    save.size = CARD_SIZE + 3904;
    assert_fails(fits(save, "ps1", memory, CARD_SIZE), "a PS1 memory card has 131072");
    memcpy(save.data, "123-456-STD", sizeof "123-456-STD");
    assert_ok(fits(save, "ps1", memory, CARD_SIZE));
    cr_assert_eq(memory[0], pattern_at(3904));
}

Test(saves, one_that_cannot_be_used_is_refused)
{
    const char *rom = test_rom("pad.nes", "nestopia");
    patterned_file("odd.sav", 1000);
    scratch_text("empty.sav", "");
    assert_contains(record(2, rom, "--save", "odd.sav", "--frames", "1").err, "odd.sav: it has 1000 bytes");
    assert_contains(record(2, rom, "--save", "empty.sav", "--frames", "1").err, "empty.sav: the save is empty");
    assert_contains(record(2, source_path("tests/golden/1/bricks.bin"), "--save", "odd.sav").err, "has no battery");
    cr_assert_not(rtr_file_exists(scratch_path("run.rtr")));
    assert_contains(retrace_gives(2, "export", source_path("tests/golden/1/bricks.rtr"), "--format", "save").err,
                    "there is no save");
}

Test(saves, a_memory_card_is_in_every_state)
{
    const char *menu = ps1_guest("menu.exe");
    patterned_file("card.mcr", CARD_SIZE);
    record(0, menu, "--system-dir", ps1_guest(""), "--save", "card.mcr", "--frames", "10");
    retrace_gives(0, "export", "run.rtr", "--format", "state", "-o", "menu.state");
    record(0, menu, "--system-dir", ps1_guest(""), "--state", "menu.state", "--frames", "2");
    export_save("run.rtr", "back.mcr");
    assert_pattern("back.mcr", CARD_SIZE, 0);
}

Test(saves, a_battery_that_states_lack_is_never_taken_from_a_keyframe)
{
    prepare_habits("game.xyz", "blocks unsaved_cart");
    record_habits(0, "game.xyz", "--frames", "1030");
    export_save("run.rtr", "game.sav");
    cr_assert_eq((uint8_t)*scratch_contents("game.sav", NULL), 1030 % 256);
    retrace_gives(0, "cut", "run.rtr", "--from", "1024", "-o", "cut.rtr");
    assert_contains(retrace_gives(2, "export", "cut.rtr", "--format", "save").err, "cannot tell");
}

Test(saves, the_psps_is_a_folder)
{
    const char *game = psp_guest("saver.elf", "game.elf");
    record(0, game, "--frames", "5");
    export_save("run.rtr", "saves");
    cr_assert_str_eq(scratch_contents("saves/TEST00001/DATA.BIN", NULL), "1");
    retrace_gives(2, "export", "run.rtr", "--format", "save", "-o", "saves");
    record(0, game, "--save", "saves", "--frames", "5");
    assert_contains(output_of("run.rtr"), "run 2\nrun 2\n");
    cr_assert_str_eq(scratch_contents("saves/TEST00001/DATA.BIN", NULL), "1");

    scratch_text("saves/TEST00001/PARAM.SFO", "");
    record(0, game, "--save", "saves/TEST00001", "--frames", "5");
    assert_contains(output_of("run.rtr"), "run 2\nrun 1\n");
    remove_scratch("saves/TEST00001/DATA.BIN");
    retrace_gives(0, "replay", "run.rtr");

    rtr_buffer sfo = {0};
    psp_sfo_write((const psp_sfo_entry[]){{"SAVEDATA_FILE_LIST", PSP_SFO_BYTES, "DATA.BIN", 8},
                                          {"SAVEDATA_PARAMS", PSP_SFO_BYTES, "\x41", 1}},
                  2, &sfo);
    scratch_file("saves/TEST00001/PARAM.SFO", sfo.data, sfo.size);
    rtr_buffer_free(&sfo);
    assert_contains(record(2, game, "--save", "saves", "--frames", "5").err, "the save is encrypted");
}

Test(saves, an_assertion_file_names_a_save_and_a_state)
{
    const char *rom = test_rom("pad.nes", "nestopia");
    patterned_file("game.sav", 8192);
    record(0, rom, "--frames", "100");
    retrace_gives(0, "export", "run.rtr", "--format", "state", "-o", "late.state");
    scratch_text("a.rtest", test_format("content \"%s\"\nframes 10\n"
                                        "test saved\nsave game.sav\nmemory 0x6100 == %u\n"
                                        "test late\nstate late.state\nmemory 0x10:u16 == %ld\n",
                                        rom, pattern_at(UNTOUCHED), last_value("run.rtr", "0x10:u16") + 10));
    retrace_gives(0, "test", "a.rtest");
}

Test(saves, a_bizhawk_movie_brings_its_own)
{
    static const char header[] = "Platform NES\nStartsFromSaveRam True\n";
    static const char log[] = "|..|........|\n|..|........|\n";
    const char *rom = test_rom("pad.nes", "nes");
    rtr_buffer save = patterned_file("game.sav", 8192);
    char packed[16384];
    size_t packed_size = ZSTD_compress(packed, sizeof packed, save.data, save.size, 1);
    const zip_member saves[] = {{"MovieSaveRam.bin", save.data, save.size},
                                {"MovieSaveRam.bin.zst", packed, packed_size},
                                {"MovieSaveRam.bin", packed, packed_size - 1}};
    for (size_t i = 0; i < RTR_COUNT(saves); i++) {
        const zip_member members[] = {
            {"Header.txt", header, strlen(header)}, {"Input Log.txt", log, strlen(log)}, saves[i]};
        cr_assert(write_zip(scratch_path("run.bk2"), members, RTR_COUNT(members), true));
        if (i == RTR_COUNT(saves) - 1)
            break;
        record(0, rom, "--movie", "run.bk2");
        cr_assert_eq(last_value("run.rtr", "0x6100"), pattern_at(UNTOUCHED));
        retrace_gives(0, "replay", "run.rtr");
        assert_contains(record(2, rom, "--movie", "run.bk2", "--save", "game.sav").err, "a battery save of its own");
    }
    assert_contains(record(2, rom, "--movie", "run.bk2").err, "run.bk2: MovieSaveRam: damaged");
}
