/* The checks that come before the PS1 core loads. They run without the core. */
#include "engine/libretro/psx_content.h"
#include "tests/pad/ps1_support.h"

#include <stdlib.h>
#include <unistd.h>

static rtr_psx_content content;

static bool check(const char *path)
{
    return rtr_psx_check_content(path, &content, &test_error);
}

static bool check_text(const char *name, const char *text)
{
    return check(scratch_text(name, text));
}

static bool check_exe(const char *magic, uint32_t text_size, size_t file_size)
{
    static uint8_t file[3 << 20];
    snprintf((char *)file, sizeof file, "%s", magic);
    memcpy(file + 0x1c, (uint8_t[]){0, (uint8_t)(text_size >> 8), (uint8_t)(text_size >> 16), 0}, 4);
    return check(scratch_file("game.exe", file, file_size));
}

static bool check_altered(size_t offset)
{
    const char *cue = make_disc("game", (disc_desc){.configuration = "BOOT=cdrom:\\A.EXE"});
    size_t size;
    char *image = (char *)file_contents(scratch_path("game.bin"), &size);
    image[offset] ^= 0x40;
    scratch_file("game.bin", image, size);
    return check(cue);
}

Test(ps1_content, the_edc_is_the_standard_one)
{
    /* The catalogued check value of CRC-32/CD-ROM-EDC. */
    cr_assert_eq(rtr_psx_disc_edc((const uint8_t *)"123456789", 9), 0x6ec2edc4);
}

Test(ps1_content, an_exe_must_match_its_header)
{
    assert_ok(check_exe("PS-X EXE", 0, 2048));
    assert_ok(check_exe("PS-X EXE", 4096, 6144));
    cr_assert_eq(content.region, RTR_PSX_AMERICA);
    assert_fails(check_exe("PS-X EXE", 4096, 4096), "text size of 4096 bytes at offset 0x1c, but 2048 follow");
    assert_fails(check_exe("PS-X EXE", 0, 4096), "text size of 0 bytes");
    assert_fails(check_exe("PS-X EXE", 0, 100), "cut short");
    assert_fails(check_exe("PS-X EXE", 0x200800, 0x201000), "does not fit");
    assert_fails(check_exe("MZ", 0, 2048), "game.exe: not a PS-X EXE");
}

Test(ps1_content, damage_to_a_disc_is_named)
{
    assert_fails(check_altered(16 * RAW_SECTOR + 100), "game.bin: sector 16 of the disc is damaged");
    assert_fails(check_altered(16 * RAW_SECTOR + 15), "sector 16 of the disc is not a data sector");
    assert_fails(check_altered(DISC_ROOT_SECTOR * RAW_SECTOR + 900), "sector 22 of the disc is damaged");
    assert_fails(check_altered(DISC_CONFIGURATION_SECTOR * RAW_SECTOR + 900), "sector 23 of the disc is damaged");
    cr_assert_eq(truncate(scratch_path("game.bin"), 20 * RAW_SECTOR), 0);
    assert_fails(check(scratch_path("game.cue")), "cut short: it ends before sector 22");
    assert_fails(check(make_disc("game", (disc_desc){.configuration = "TCB = 4"})), "SYSTEM.CNF has no BOOT line");
}

Test(ps1_content, mistakes_in_a_sheet_name_their_line)
{
    make_disc("my game", (disc_desc){0});
    const char *file = "FILE \"my game.bin\" BINARY\n";
    assert_ok(check_text("a.CUE", test_format("\xef\xbb\xbfREM x\n\n%strack 1 mode2/2352\nINDEX 01 00:00:00", file)));
    assert_fails(check_text("a.cue", "REM\nFILE \"MY GAME.BIN\" BINARY"), "a.cue:2: cannot read the disc's track");
    assert_contains(test_error.message, "MY GAME.BIN: No such file");
    assert_fails(check_text("a.cue", "FILE my game.bin BINARY"), "a.cue:1: expected FILE \"NAME\" BINARY");
    assert_fails(check_text("a.cue", test_format("%sTRACK 01 MODE1/2048", file)), "a.cue:2: the disc's first track is");
    assert_fails(check_text("a.cue", test_format("%sTRACK 01 MODE3", file)), "unknown track format 'MODE3'");
    assert_fails(check_text("a.cue", test_format("%sTRACK 01 MODE2/2352\nINDEX 01 0", file)),
                 "a.cue:3: expected a time");
    assert_fails(check_text("a.cue", "TRACK 01 MODE2/2352"), "no FILE before it");
    assert_fails(check_text("a.cue", "hello"), "a.cue:1: not a line of a disc's cue sheet");
    assert_fails(check_text("a.cue", file), "no tracks");
    assert_fails(check_text("a.toc", "TRACK MODE2_RAW\nDATAFILE \"lost.bin\""), "a.toc:2: cannot read");
    assert_fails(check_text("a.ccd", "[CloneCD]"), "a.img: No such file");
    assert_fails(check_text("a.m3u", "# discs\nmy game.cue\nlost.cue"), "a.m3u:3:");
    assert_fails(check_text("a.m3u", "my game.bin"), "a disc must be a .cue");
    assert_fails(check_text("a.m3u", "\xef\xbb\xbfmy game.cue"), "byte-order mark");
    assert_fails(check_text("a.m3u", "\n"), "names no disc");
}

Test(ps1_content, the_bios_is_named_by_region)
{
    static const uint8_t rom[512 << 10];
    char *path;
    const char *folder = scratch_path("system");
    assert_fails(rtr_psx_check_bios(NULL, RTR_PSX_AMERICA, &path, &test_error), "BIOS scph5501.bin");
    scratch_file("system/scph5501.bin", rom, 1000);
    assert_fails(rtr_psx_check_bios(folder, RTR_PSX_AMERICA, &path, &test_error), "this file has 1000");
    assert_fails(rtr_psx_check_bios(folder, RTR_PSX_EUROPE, &path, &test_error), "scph5502.bin (for a European disc)");
    assert_contains(test_error.message, folder);
    const char *japanese = scratch_file("system/scph5500.bin", rom, sizeof rom);
    assert_ok(rtr_psx_check_bios(folder, RTR_PSX_UNKNOWN, &path, &test_error));
    cr_assert_str_eq(path, japanese);
    free(path);
}
