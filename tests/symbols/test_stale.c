/* Files that hold only names, against the content of another build. */
#include "tests/symbols/builds.h"

static bool fits(const char *console, const uint8_t *content, size_t size, const char *text)
{
    rtr_symbols_desc desc = {"names", (const uint8_t *)text, strlen(text), console, "game", content, size};
    rtr_symbols *symbols = NULL;
    bool ok = rtr_symbols_read(&desc, &symbols, &test_error);
    rtr_symbols_free(symbols);
    return ok;
}

static bool file_fits(const char *console, const char *game, const char *path)
{
    size_t size;
    const void *content = file_contents(scratch_path(game), &size);
    return fits(console, content, size, file_contents(scratch_path(path), NULL));
}

static void put_word(uint8_t *bytes, uint32_t word)
{
    for (unsigned i = 0; i < 4; i++)
        bytes[i] = (uint8_t)(word >> 8 * i);
}

#define MAP_START "*default* 0x0 0xffffffff\n"

Test(stale, a_map_against_the_header_of_a_playstation_program)
{
    uint8_t game[0x1000] = "PS-X EXE";
    put_word(game + 0x10, 0x80010000);
    put_word(game + 0x18, 0x80010000);
    put_word(game + 0x1c, 0x800);
    const char *map = MAP_START ".header\n 0x8000f810 0x4 LONG 0x80010000 _start\n 0x8000f81c 0x4 LONG 0x7f0 size\n"
                                ".text 0x80010000 0x7f0\n .text 0x80010000 0x7f0 a.o\n 0x80010000 _start\n";
    assert_ok(fits("ps1", game, sizeof game, map));
    put_word(game + 0x1c, 0x1000);
    assert_fails(fits("ps1", game, sizeof game, map), "size as 0x7f0");
    put_word(game + 0x10, 0x80010004);
    assert_fails(fits("ps1", game, sizeof game, map), "entry point");
}

Test(stale, a_map_against_the_sections_of_an_elf)
{
    build_psp("game", "");
    build_psp("other", "-O2");
    assert_ok(file_fits("psp", "game.elf", "maps/game.map"));
    assert_fails(file_fits("psp", "game.elf", "maps/other.map"), "another build");
}

Test(stale, a_map_against_the_size_of_a_rom)
{
    uint8_t game[0x200] = {0};
    const char *map = MAP_START ".text 0x08000000 0x200\n .text 0x08000000 0x200 a.o\n 0x08000000 main\n";
    assert_ok(fits("gba", game, sizeof game, map));
    assert_fails(fits("gba", game, sizeof game - 4, map), "past that file's end");
}

Test(stale, labels_against_the_variables_that_cc65_clears)
{
    need_program("cl65");
    scratch_text("game.c", "char spare[SPARE], lives;\nint main(void) { return ++lives; }\n");
    shell("cl65 -t nes -DSPARE=1 -Ln game.lbl -o game.nes game.c; cl65 -t nes -DSPARE=9 -Ln old.lbl -o old.nes game.c");
    assert_ok(file_fits("nes", "game.nes", "game.lbl"));
    assert_fails(file_fits("nes", "game.nes", "old.lbl"), "the code clears others");
}

enum { ROUTINES = 10, CALLS = 0x900 };

static uint32_t routine(uint32_t index)
{
    return 0x200 + 4 * index * index;
}

static const char *list_routines(const char *text, const char *before, const char *between, uint32_t base)
{
    for (uint32_t i = 0; i < ROUTINES; i++)
        text = test_format("%s%s%04x%sroutine%u\n", text, before, base + routine(i), between, i);
    return text;
}

Test(stale, routines_that_have_moved)
{
    static uint8_t nes[16 + 0x4000] = "NES\x1a\1";
    static uint8_t gb[0x8000];
    static uint8_t gba[0x1000];
    static uint8_t ps1[0x1800] = "PS-X EXE";
    put_word(ps1 + 0x18, 0x80010000);
    for (uint32_t i = 0; i < 2 * ROUTINES; i++) {
        uint32_t at = CALLS + 4 * i;
        uint32_t target = routine(i / 2);
        uint32_t jump = target - at - 4;
        put_word(nes + 16 + at, 0x20 | (0xc000 + target) << 8);
        put_word(gb + at, 0xcd | target << 8);
        put_word(gba + at, 0xf800f000 | (jump >> 12 & 0x7ff) | (jump >> 1 & 0x7ff) << 16);
        put_word(ps1 + 0x800 + at, 0x0c000000 | (0x10000 + target) >> 2);
    }
    for (uint32_t moved = 0; moved <= 8; moved += 8) {
        const char *map = MAP_START ".text\n";
        cr_assert_eq(fits("nes", nes, sizeof nes, list_routines("", "al ", " .", 0xc000 + moved)), !moved);
        cr_assert_eq(fits("gb", gb, sizeof gb, list_routines("", "00:", " ", moved)), !moved);
        cr_assert_eq(fits("gba", gba, sizeof gba, list_routines(map, " 0x", " ", 0x08000000 + moved)), !moved);
        cr_assert_eq(fits("ps1", ps1, sizeof ps1, list_routines(map, " 0x", " ", 0x80010000 + moved)), !moved);
    }
    assert_contains(test_error.message, "from 0x80010208 on are called from 0x80010200 on");
}
