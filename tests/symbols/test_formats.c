#include "tests/symbols/builds.h"

static const rtr_symbol *find(const rtr_symbols *symbols, const char *name)
{
    const rtr_symbol *symbol;
    cr_assert(symbols, "%s", test_error.message);
    assert_ok(rtr_symbols_find(symbols, name, &symbol, &test_error));
    return symbol;
}

static rtr_symbols *open_game(const char *game, const char *path, const char *console)
{
    rtr_symbols *symbols;
    assert_ok(
        rtr_content_symbols(scratch_path(game), path ? scratch_path(path) : NULL, console, &symbols, &test_error));
    return symbols;
}

static const char *name_at(const rtr_symbols *symbols, uint32_t address, uint32_t size)
{
    char text[RTR_NAME_TEXT];
    return rtr_symbols_name_address(symbols, address, size, text) ? test_format("%s", text) : "";
}

Test(formats, rgbds_banks_of_rom_and_ram)
{
    rtr_symbols *symbols =
        symbols_of_text("gbc", "; a comment\r\n00:0150 Main\n00:0158 Main.loop\n01:4000 Draw\n"
                               "02:4000 Sound\n00:c000 wScore\n00:c002 wLives ; three\n01:d000 wMap\n"
                               "03:d010 wFar\n02:a001 sSlot\n2a ANSWER\n[definitions]\n4 _sizeof_x");
    cr_assert_eq(find(symbols, "wScore")->size, 2);
    cr_assert_eq(find(symbols, "wMap")->address, 0xd000);
    cr_assert_eq(find(symbols, "wFar")->address, 0x11010);
    cr_assert_eq(find(symbols, "sSlot")->address, 0x18001);
    cr_assert_eq(find(symbols, "Main.loop")->address, 0x158);
    cr_assert_str_eq(name_at(symbols, 0x159, 1), "Main+9");
    cr_assert_str_eq(name_at(symbols, 0x2a, 1), "");
    cr_assert_not(rtr_symbols_have(symbols, "_sizeof_x"));
    cr_assert_str_eq(rtr_symbols_at(symbols, 0x4005, 0x8005)->name, "Sound");
    cr_assert_null(rtr_symbols_at(symbols, 0x4005, 0xc005));
    cr_assert_null(rtr_symbols_at(symbols, 0x4005, RTR_NO_ROM_OFFSET));
    rtr_symbols_free(symbols);
}

Test(formats, bad_files_name_the_place_and_cause)
{
    assert_fails(symbols_of_text("gb", "00:0150 Main\n00:01"), "game:2: expected a bank");
    assert_fails(symbols_of_text("nes", "al 000010 .a\nal zz .b\n"), "game:2: expected a label");
    assert_fails(symbols_of_text("nes", "version\tmajor=3,minor=0\n"), "game:1: it is of version 3");
    assert_fails(symbols_of_text("nes", "version\tmajor=2,minor=0\ninfo\tsym=2\n"), "0 of its 2 symbols");
    assert_fails(symbols_of_text("nes", "hello\n"), "not an ELF");
    assert_fails(symbols_of_text("snes", "7e:0010 health\n"), "only for the Game Boy");
}

Test(formats, an_exact_name_wins_over_an_underscore)
{
    rtr_symbols *symbols = symbols_of_text("nes", "al 10 ._main\nal 11 ._lives\nal 12 .lives\nal 13 ._coins\n");
    cr_assert_eq(find(symbols, "lives")->address, 0x12);
    cr_assert_eq(find(symbols, "coins")->address, 0x13);
    cr_assert_str_eq(name_at(symbols, 0x11, 1), "_lives");
    cr_assert_str_eq(name_at(symbols, 0x13, 1), "coins");
    rtr_symbols_free(symbols);
}

Test(formats, ld65_tells_banks_and_scopes_apart)
{
    need_program("ca65");
    scratch_text("banks.cfg", "MEMORY { H: start=0, size=16, fill=yes; Z: start=0, size=256, file=\"\";\n"
                              "  B0: start=$8000, size=$4000, fill=yes; B1: start=$8000, size=$4000, fill=yes; }\n"
                              "SEGMENTS { HEADER: load=H; ZEROPAGE: load=Z, type=zp; ONE: load=B0; TWO: load=B1; }\n");
    scratch_text("banks.s",
                 ".segment \"HEADER\"\nheader: .byte \"NES\", $1a\n.zeropage\nlives: .res 1\n"
                 ".segment \"ONE\"\n.proc draw\nloop: inc lives\nbne loop\n.endproc\n"
                 ".segment \"TWO\"\n.proc sound\nloop: dec lives\nbne loop\n.endproc\ntimer = $20\nlda timer\n");
    shell("ca65 -g banks.s; ld65 -C banks.cfg -o banks.nes --dbgfile banks.dbg banks.o");
    rtr_symbols *symbols = open_game("banks.nes", NULL, "nes");
    rtr_source_line lines[RTR_MAX_INLINED];
    cr_assert_eq(rtr_symbols_source(symbols, 0x8003, 16 + 0x4003, lines), 1);
    cr_assert_str_eq(lines->function, "sound");
    cr_assert_str_eq(lines->file, "banks.s");
    cr_assert_eq(lines->line, 13);
    cr_assert_eq(rtr_symbols_source(symbols, 0x8003, RTR_NO_ROM_OFFSET, lines), 0);
    cr_assert_str_eq(name_at(symbols, 0, 1), "lives");
    cr_assert_eq(find(symbols, "timer")->address, 0x20);
    cr_assert_eq(find(symbols, "sound::loop")->rom_offset, 16 + 0x4000);
    assert_fails(rtr_symbols_find(symbols, "loop", &(const rtr_symbol *){0}, &test_error),
                 "draw::loop at 0x8000, sound::loop");
    rtr_symbols_free(symbols);
}

/* Whether some address of the function has these lines, the innermost first. */
static bool has_lines(const rtr_symbols *symbols, const char *name, unsigned inner, unsigned outer)
{
    const rtr_symbol *function = find(symbols, name);
    for (uint32_t i = 0; i < function->size; i++) {
        rtr_source_line lines[RTR_MAX_INLINED];
        size_t count = rtr_symbols_source(symbols, function->address + i, RTR_NO_ROM_OFFSET, lines);
        cr_assert(count);
        cr_assert_str_eq(lines[count - 1].function, name);
        if (lines->line != inner || count != 1U + (outer != 0) || (outer && lines[1].line != outer))
            continue;
        assert_contains(lines->file, "zoo.c");
        cr_assert_str_eq(lines->function, "leave_trail");
        return true;
    }
    return false;
}

Test(formats, ld65_prefers_the_line_of_c)
{
    rtr_symbols *symbols = open_game(build_nes("game", ""), NULL, "nes");
    cr_assert(has_lines(symbols, "leave_trail", line_of("the trail"), 0));
    /* It is another name for a routine of the library, whose end is not known. */
    cr_assert_str_eq(name_at(symbols, find(symbols, "copy_quickly")->address + 1, 1), "");
    rtr_symbols_free(symbols);
}

Test(formats, ld65_names_the_routines_of_the_library_that_are_called)
{
    need_program("cl65");
    scratch_text("game.c",
                 "#include <string.h>\nchar bag[9], n;\nint main(void) { memset(bag, 1, 9 - n); for (;;); }\n");
    shell("cl65 -t nes -g -Wl --dbgfile,game.dbg -Ln labels/game.lbl -o game.nes game.c");
    rtr_symbols *symbols = open_game("game.nes", NULL, "nes");
    rtr_symbols *labels = open_game("game.nes", "labels/game.lbl", "nes");
    cr_assert_eq(find(symbols, "memset")->address, find(labels, "memset")->address);
    cr_assert_eq(find(symbols, "pushax")->address, find(labels, "pushax")->address);
    cr_assert_eq(find(symbols, "pushax")->size, find(labels, "pushax")->size);
    cr_assert_str_eq(name_at(symbols, find(labels, "zerobss")->address, 1), "");
    rtr_symbols_free(symbols);
    rtr_symbols_free(labels);
    assert_contains(retrace_gives(0, "who-wrote", record_game("game.nes"), "bag+3").out, "memset");
}

static void check_dwarf(rtr_symbols *symbols)
{
    cr_assert(has_lines(symbols, "take_turn", line_of("the trail"), line_of("the call")));
    uint32_t enemies = find(symbols, "enemies")->address;
    cr_assert_str_eq(name_at(symbols, enemies + 7, 1), "enemies[1].mood");
    cr_assert_str_eq(name_at(symbols, enemies + 9, 1), "enemies[2].x+1");
    cr_assert_str_eq(name_at(symbols, enemies + 4, 4), "enemies[1]");
    cr_assert_str_eq(name_at(symbols, find(symbols, "grid")->address + 8, 2), "grid[1][1]");
    cr_assert_eq(find(symbols, "take_turn::turns")->size, 1);
    cr_assert_eq(find(symbols, "zoo.c::trail")->size, 8);
    rtr_symbols_free(symbols);
}

Test(formats, dwarf_of_thumb_code)
{
    check_dwarf(open_game(build_gba("game", ""), NULL, "gba"));
    check_dwarf(open_game(build_gba("old", "-gdwarf-3"), NULL, "gba"));
}

Test(formats, dwarf_of_a_psp_program_that_is_moved)
{
    check_dwarf(open_game(build_psp("game", "-Wl,-q,-Ttext=0"), NULL, "psp"));
}

Test(formats, a_map_agrees_with_its_elf)
{
    const char *game = build_gba("game", "-fdata-sections");
    rtr_symbols *elf = open_game(game, NULL, "gba");
    rtr_symbols *map = open_game(game, "maps/game.map", "gba");
    static const char *const names[] = {"health", "score", "enemies", "trail", "take_turn"};
    for (size_t i = 0; i < RTR_COUNT(names); i++) {
        cr_assert_eq(find(map, names[i])->address, find(elf, names[i])->address, "%s", names[i]);
        cr_assert_eq(find(map, names[i])->size, find(elf, names[i])->size, "%s", names[i]);
    }
    rtr_symbols_free(elf);
    rtr_symbols_free(map);
}

Test(formats, symbols_of_another_build_are_refused)
{
    rtr_symbols *symbols;
    const char *nes = scratch_path(build_nes("game", ""));
    build_nes("other", "-DPADDED");
    assert_fails(rtr_content_symbols(nes, scratch_path("other.dbg"), "nes", &symbols, &test_error), "another build");
    const char *gba = scratch_path(build_gba("game", ""));
    build_gba("other", "-DPADDED");
    assert_fails(rtr_content_symbols(gba, scratch_path("other.elf"), "gba", &symbols, &test_error), "another build");
}
