/* What real homebrew needs beyond the retail firmware's calls, and that older traces do not notice it. */
#include "engine/psp/devices/fonts/pgf.h"
#include "engine/psp/devices/fonts/stand_in.h"
#include "tests/psp/guests.h"
#include "trace/base/file.h"

static const char *set_up_homebrew(void)
{
    psp_guest("movable", "driver.prx");
    return psp_guest("homebrew", "homebrew.elf");
}

Test(psp_homebrew, custom_firmware_and_numbered_calls_answer)
{
    run_result run = retrace_gives(0, "record", set_up_homebrew(), "-o", "run.rtr");
    cr_assert_str_eq(output_of("run.rtr"), "model 0, SE 1, WLAN 0, 'host0:/homebrew.elf'\n"
                                           "the firmware's module is at 0\n"
                                           "a driver loads as the user 0, as the kernel 1\n"
                                           "waited 2 frames\n");
    assert_contains(run.err, "the program ended to start ms0:/next.pbp");
    retrace_gives(0, "replay", "run.rtr");

    scratch_text("unknown", "");
    assert_contains(retrace_gives(1, "record", "homebrew.elf", "-o", "unknown.rtr").err,
                    "the system call number 0x2fff is not known");
}

Test(psp_homebrew, a_trace_that_names_no_revision_replays_on_the_first)
{
    run_result run = retrace_gives(1, "record", set_up_homebrew(), "--option", "revision=1", "-o", "run.rtr");
    assert_contains(run.err, "syscall instruction 0x000850cc outside an import");
    assert_contains(output_of("run.rtr"), "model 8002013a, SE 8002013a, WLAN 8002013a, ''\n");
    cr_assert_null(strstr(retrace_gives(0, "info", "run.rtr").out, "revision"));
    retrace_gives(0, "replay", "run.rtr");
    retrace_gives(1, "replay", "run.rtr", "--option", "revision=2");
    assert_contains(retrace_gives(2, "replay", "run.rtr", "--option", "revision=30").err, "no revision '30'");
}

/* The sums may never change, since programs keep these bytes in RAM. */
Test(psp_homebrew, fonts_stand_in_and_a_warning_says_so)
{
    run_result run = retrace_gives(0, "record", psp_guest("firmware", "firmware.elf"), "-o", "run.rtr");
    cr_assert_str_eq(output_of("run.rtr"), "19 fonts\n"
                                           "flash0:/font/jpn0.pgf: 8b1c bytes, sum 8674323a\n"
                                           "flash0:/FONT/LTN15.PGF: 6908 bytes, sum 5956ca73\n"
                                           "flash0:/vsh/etc/version.txt: 80010002 bytes, sum 0\n"
                                           "writing gives 8001001e\n");
    assert_contains(run.err, "flash0:/font/jpn0.pgf, for which a plain Latin font stands in; the option flash0=DIR");
    assert_contains(run.err, "flash0:/vsh/etc/version.txt, which is missing; the option flash0=DIR");
    retrace_gives(0, "record", "firmware.elf", "--option", "revision=1", "-o", "old.rtr");
    assert_contains(output_of("old.rtr"), "0 fonts\nflash0:/font/jpn0.pgf: 80010002 bytes");
}

Test(psp_homebrew, the_users_firmware_is_pinned_and_its_folder_is_not_named)
{
    assert_ok(rtr_folder_make(scratch_path("private/font"), &test_error));
    scratch_text("private/font/JPN0.pgf", "\1\2");
    scratch_text("private/font/more.pgf", "");
    const char *option = test_format("flash0=%s", scratch_path("private"));
    run_result run =
        retrace_gives(0, "record", psp_guest("firmware", "firmware.elf"), "--option", option, "-o", "run.rtr");
    assert_contains(output_of("run.rtr"), "20 fonts\nflash0:/font/jpn0.pgf: 2 bytes, sum 21\n");
    cr_assert_null(strstr(run.err, "jpn0"));
    assert_contains(run.err, "LTN15.PGF, for which a plain Latin font stands in");
    cr_assert_null(strstr(retrace_gives(0, "info", "run.rtr", "--json").out, "private"));
    retrace_gives(0, "replay", "run.rtr", "--option", option);
    assert_contains(retrace_gives(1, "replay", "run.rtr").out, "psp.host");
    scratch_text("private/font/JPN0.pgf", "\2\1");
    assert_contains(retrace_gives(1, "replay", "run.rtr", "--option", option).out, "read flash0:/font/jpn0.pgf");
}

static unsigned count_ink(psp_pgf font, const psp_glyph *glyph)
{
    uint8_t levels[PSP_GLYPH_SIDE][PSP_GLYPH_SIDE];
    psp_pgf_unpack(font, glyph, levels);
    unsigned ink = 0;
    for (int i = 0; i < glyph->metrics.width * glyph->metrics.height; i++)
        ink += levels[i / glyph->metrics.width][i % glyph->metrics.width];
    return ink;
}

static void assert_font_is_whole(psp_pgf font)
{
    cr_assert(psp_pgf_is_font(font));
    psp_pgf_summary summary = psp_pgf_summarize(font);
    for (uint32_t character = ' '; character <= UINT8_MAX; character++) {
        psp_glyph glyph = psp_pgf_glyph(font, character, 0, false);
        psp_glyph shadow = psp_pgf_glyph(font, character, 0, true);
        bool is_space = character % 128 == ' ';
        cr_assert_eq(count_ink(font, &glyph) == 0, is_space, "%x", character);
        cr_assert_eq(count_ink(font, &shadow) == 0, is_space, "%x", character);
        cr_assert(glyph.metrics.advances[0] > 0 && glyph.metrics.width <= summary.widest &&
                      glyph.metrics.height <= summary.tallest,
                  "%x", character);
        /* What some builds of intraFont take for a shadow's width and flags. */
        cr_assert(shadow.metrics.left == 0 && font.bytes[shadow.bitmap / 8 + 1] == 0, "%x", character);
    }
}

Test(psp_homebrew, every_stand_in_has_every_character_and_its_shadow)
{
    for (unsigned look = 0; look < 8; look++) {
        rtr_buffer file = {0};
        psp_make_stand_in_font((psp_font_look){look & 1, look & 2, look & 4}, &file);
        assert_font_is_whole((psp_pgf){file.data, file.size});
        rtr_buffer_free(&file);
    }
}

Test(psp_homebrew, a_pbp_finds_its_files_where_a_console_would_have_them)
{
    scratch_text("level.txt", "own");
    retrace_gives(0, "record", psp_guest("installed", "EBOOT.PBP"), "-o", "run.rtr");
    cr_assert_str_eq(output_of("run.rtr"), "host0:/EBOOT.PBP\n'own'\n'100'\n");

    assert_ok(rtr_folder_make(scratch_path("stick/PSP/GAME/MINE"), &test_error));
    scratch_text("stick/PSP/GAME/MINE/level.txt", "stick");
    retrace_gives(0, "record", "EBOOT.PBP", "--option", "ms0=stick", "-o", "stick.rtr");
    cr_assert_str_eq(output_of("stick.rtr"), "host0:/EBOOT.PBP\n'stick'\n''\n");

    size_t size;
    rtr_buffer program = {0};
    const char *bytes = file_contents(scratch_path("EBOOT.PBP"), &size);
    rtr_buffer_put(&program, bytes, size);
    rtr_buffer_put(&program, "ef0:", sizeof "ef0:");
    retrace_gives(0, "record", scratch_file("GO.PBP", program.data, program.size), "-o", "go.rtr");
    cr_assert_str_eq(output_of("go.rtr"), "ms0:/PSP/GAME/RETRACE/GO.PBP\n'own'\n'100'\n");
    retrace_gives(0, "record", "GO.PBP", "--option", "revision=1", "-o", "old.rtr");
    cr_assert_str_eq(output_of("old.rtr"), "host0:/GO.PBP\n''\n''\n");
    rtr_buffer_free(&program);
}

static const char *picture_at(const char *when)
{
    return retrace_gives(0, "get", "run.rtr", "--at", when, "picture").out;
}

Test(psp_homebrew, the_pad_types_on_the_keyboard_which_the_screen_shows)
{
    const char *script = scratch_text("type.pad", "wait 20\nshot asked\ntap LEFT\ntap UP\ntap RIGHT\ntap DOWN\n"
                                                  "tap RIGHT\ntap RIGHT\nshot typed\ntap CROSS\n"
                                                  "wait 30\nshot again\ntap LEFT\ntap CIRCLE\nwait 10\n");
    retrace_gives(0, "record", psp_guest("keyboard", "keyboard.elf"), "--script", script, "-o", "run.rtr");
    cr_assert_str_eq(output_of("run.rtr"), "2 'I9A'\n1 'Hx'\n");
    assert_contains(retrace_gives(0, "changes", "run.rtr", "psp.dialogs").out, "Name?");
    cr_assert_str_neq(picture_at("0"), picture_at("asked"));
    cr_assert_str_neq(picture_at("asked"), picture_at("typed"));
    cr_assert_str_eq(picture_at("asked"), picture_at("again"));
}
