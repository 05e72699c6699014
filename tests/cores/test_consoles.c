/* Telling whose a file is, and choosing its core. */
#include "engine/consoles.h"
#include "tests/cores/habit.h"
#include "tests/replay/roms/roms.h"

#include <stdlib.h>

static const char *file_with(const char *name, size_t offset, const char *text)
{
    static char bytes[0x10000];
    memset(bytes, 0, sizeof bytes);
    snprintf(bytes + offset, sizeof bytes - offset, "%s", text);
    return scratch_file(name, bytes, sizeof bytes);
}

static const char *console_of(const char *path, const char *core)
{
    const rtr_console *console = rtr_console_find(path, NULL, core);
    if (!console)
        return "none";
    cr_assert(rtr_console_map_find(console->name), "%s has no address map", console->name);
    return console->name;
}

Test(consoles, the_header_counts_before_the_extension)
{
    static const struct {
        const char *console;
        size_t offset;
        const char *text;
    } headers[] = {
        {"nes", 0, "NES\x1a"},
        {"fds", 0, "FDS\x1a"},
        {"gb", 0x104, "\xce\xed\x66\x66"},
        {"gbc", 0x104, "\xce\xed\x66\x66...........................................................\xc0"},
        {"gba", 4, "\x24\xff\xae\x51\x69\x9a"},
        {"snes", 0x7fc0, "TWENTY-ONE CHARACTERS\x20......\x0f\x0f\xf0\xf0"},
        {"md", 0x100, "SEGA GENESIS"},
        {"32x", 0x100, "SEGA 32X"},
        {"sms", 0x7ff0, "TMR SEGA.......\x4c"},
        {"gg", 0x7ff0, "TMR SEGA.......\x6c"},
        {"n64", 0, "\x37\x80\x40\x12"},
        {"ps1", 0, "PS-X EXE"},
    };
    for (size_t i = 0; i < RTR_COUNT(headers); i++) {
        cr_assert_str_eq(console_of(file_with("a.bin", headers[i].offset, headers[i].text), NULL), headers[i].console);
        cr_assert_str_eq(console_of(file_with("a.pce", headers[i].offset, headers[i].text), "Stella"),
                         headers[i].console);
    }
    cr_assert_str_eq(console_of(file_with("a.gg", 0x7ff0, "TMR SEGA.......\x4c"), NULL), "gg");
}

Test(consoles, the_extension_chooses_between_two_headers)
{
    static uint8_t rom[0x8000] = {[0x104] = 0xce, 0xed, 0x66, 0x66, [0x7ff0] = 'T', 'M', 'R', ' ', 'S', 'E', 'G', 'A'};
    cr_assert_str_eq(console_of(scratch_file("a.sms", rom, sizeof rom), NULL), "sms");
    cr_assert_str_eq(console_of(scratch_file("a.gb", rom, sizeof rom), NULL), "gb");
}

Test(consoles, then_the_extension_and_the_core)
{
    static const char *const cases[][3] = {
        {"a.DMG", NULL, "gb"},
        {"a.pce", "Nestopia", "pce"},
        {"a.bin", NULL, "none"},
        {"a.bin", "Stella 2014", "2600"},
        {"a.bin", "mGBA", "gba"},
        {"a.cue", NULL, "ps1"},
        {"a.cue", "Beetle PCE Fast", "pcecd"},
        {"a.exe", "DOSBox-pure", "dos"},
        {"a.toy", "Toy", "none"},
    };
    for (size_t i = 0; i < RTR_COUNT(cases); i++)
        cr_assert_str_eq(console_of(file_with(cases[i][0], 0, ""), cases[i][1]), cases[i][2]);
}

Test(consoles, a_disc_goes_by_its_first_track)
{
    file_with("track 1.bin", 16, "SEGADISCSYSTEM");
    cr_assert_str_eq(console_of(scratch_text("a.cue", "REM x\r\nFILE \"track 1.bin\" BINARY\r\n"), NULL), "segacd");
}

Test(consoles, a_misnamed_cartridge_reaches_the_core_under_its_consoles_extension)
{
    prepare_habits("game.bin", "blocks wants_sms");
    file_with("game.bin", 0x7ff0, "TMR SEGA");
    record_habits(0, "game.bin", "--frames", "1");
    assert_contains(retrace_gives(0, "info", "run.rtr").out, "Master System");
}

Test(consoles, a_core_with_a_like_name_is_never_the_default)
{
    size_t size;
    const char *core = file_contents(build_path("tests/cores/habit_libretro.so"), &size);
    setenv("RETRACE_CORE_PATH", scratch_path(""), true);
    scratch_file("potator_next_libretro.so", core, size);
    scratch_text("game.sv", "a game");
    assert_contains(retrace_gives(2, "record", "game.sv", "--frames", "1", "-o", "run.rtr").err, "no core 'potator'");
    retrace_gives(0, "record", "game.sv", "--core", "potator", "--frames", "1", "-o", "run.rtr");

    scratch_file("bsnes_mercury_accuracy_libretro.so", core, size);
    retrace_gives(0, "record", test_rom("pad.sfc", "bsnes_mercury_performance"), "--frames", "1", "-o", "snes.rtr");
    assert_contains(retrace_gives(0, "info", "snes.rtr").out, "bsnes_mercury_performance");
}
