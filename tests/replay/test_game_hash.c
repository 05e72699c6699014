/* Each expected hash is the MD5 of the bytes that RetroAchievements' rule for the console names. */
#include "replay/game_hash/game_hash.h"
#include "tests/support/support.h"
#include "trace/base/file.h"
#include "trace/model/names.h"

#include <retrace/writer.h>

#include <md5.h>

enum { SECTOR = 2048, RAW_SECTOR = 2352, SECTORS = 32, ROOT = 20, FOLDER = 21, INNER_FOLDER = 22, FILES = 24 };

static const char *md5_of(const void *bytes, size_t size)
{
    return test_format("%s", MD5Data(bytes, size, (char[MD5_DIGEST_STRING_LENGTH]){0}));
}

static const char *hash_of(const char *console, const char *path)
{
    char hash[RTR_GAME_HASH_TEXT];
    assert_ok(rtr_game_hash(rtr_console_map_find(console), path, hash, &test_error));
    return test_format("%s", hash);
}

static void fill(uint8_t *bytes, size_t size)
{
    uint64_t seed = 1;
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)random_next(&seed);
}

static void put_text(uint8_t *place, const char *text)
{
    memcpy(place, text, strlen(text) + 1);
}

Test(game_hash, a_dumps_header_is_left_out)
{
    static const struct {
        const char *console;
        const char *start;
        size_t extra;
        size_t header;
    } cases[] = {
        {"nes", "NES\x1a", 16, 16}, {"fds", "FDS\x1a", 16, 16},
        {"nes", "UNIF", 16, 0},     {"snes", "", 512, 512},
        {"snes", "", 1536, 0},      {"pce", "", 1536, 512},
        {"pce", "", 0, 0},          {"lynx", "LYNX", 64, 64},
        {"scv", "EmuSCV", 32, 32},  {"7800", "\1ATARI7800", 128, 128},
        {"sms", "", 512, 0},        {"gba", "", 0, 0},
    };
    static uint8_t rom[0x4000];
    for (size_t i = 0; i < RTR_COUNT(cases); i++) {
        size_t size = 0x2000 + cases[i].extra;
        fill(rom, size);
        put_text(rom, cases[i].start);
        cr_assert_str_eq(hash_of(cases[i].console, scratch_file("game.bin", rom, size)),
                         md5_of(rom + cases[i].header, size - cases[i].header), "case %zu", i);
    }
}

Test(game_hash, byte_order_and_line_ends_do_not_count)
{
    cr_assert_str_eq(hash_of("n64", scratch_text("a.v64", "\x37\x80\x40\x12wxyz")), md5_of("\x80\x37\x12\x40xwzy", 8));
    cr_assert_str_eq(hash_of("n64", scratch_text("a.n64", "\x40\x12\x37\x80wxyz")), md5_of("\x80\x37\x12\x40zyxw", 8));
    cr_assert_str_eq(hash_of("arduboy", scratch_text("a.hex", ":01\r\n:02")), md5_of(":01\n:02\n", 8));
}

static uint8_t disc[SECTORS][SECTOR];

static void add_record(unsigned folder, const char *name, uint8_t sector, uint8_t size)
{
    uint8_t *record = disc[folder];
    while (*record)
        record += *record;
    record[0] = (uint8_t)(34 + strlen(name));
    record[2] = sector;
    record[10] = size;
    record[32] = (uint8_t)strlen(name);
    put_text(record + 33, name);
}

static void begin_disc(void)
{
    put_text(disc[16], "\1CD001");
    disc[16][156 + 2] = ROOT;
    disc[16][156 + 11] = SECTOR >> 8;
    fill(disc[FILES], sizeof disc - sizeof(uint8_t[FILES][SECTOR]));
}

static void write_raw_track(const char *name, uint8_t mode, size_t sectors_before)
{
    static uint8_t raw[2 * SECTORS][RAW_SECTOR];
    for (size_t i = 0; i < SECTORS; i++) {
        uint8_t *sector = raw[sectors_before + i];
        memset(sector + 1, 0xff, 10);
        sector[13] = 2;
        sector[14] = (uint8_t)(i / 10 << 4 | i % 10);
        sector[15] = mode;
        memcpy(sector + (mode == 2 ? 24 : 16), disc[i], SECTOR);
    }
    scratch_file(name, raw, (sectors_before + SECTORS) * RAW_SECTOR);
}

Test(game_hash, a_ps1_disc_is_its_programs_name_and_bytes, .init = begin_disc)
{
    add_record(ROOT, "SYSTEM.CNF;1", FILES, 60);
    add_record(ROOT, "BIN", FOLDER, 200);
    add_record(FOLDER, "GAME.EXE;1", FILES + 1, 1);
    put_text(disc[FILES], "TCB = 4\r\nBOOT = cdrom:\\bin\\game.exe;1\r\n");
    put_text(disc[FILES + 1], "PS-X EXE");
    memcpy(disc[FILES + 1] + 0x1c, (uint8_t[]){0, 0x10, 0, 0}, 4);
    write_raw_track("a b.bin", 2, 0);
    scratch_text("a.cue", "REM caf\xe9\r\nFILE \"a b.bin\" BINARY\r\n TRACK 01 MODE2/2352\r\n  INDEX 01 00:00:00\r\n");
    static uint8_t hashed[12 + 3 * SECTOR] = "bin\\game.exe";
    memcpy(hashed + 12, disc[FILES + 1], sizeof hashed - 12);
    cr_assert_str_eq(hash_of("ps1", scratch_path("a.cue")), md5_of(hashed, sizeof hashed));
    cr_assert_str_eq(hash_of("ps1", scratch_text("a.m3u", "#discs\na.cue\nb.cue\n")), md5_of(hashed, sizeof hashed));
}

Test(game_hash, a_psp_disc_is_its_parameters_and_program, .init = begin_disc)
{
    char hash[RTR_GAME_HASH_TEXT];
    add_record(ROOT, "PSP_GAME", FOLDER, 200);
    add_record(FOLDER, "PARAM.SFO", FILES, 3);
    add_record(FOLDER, "SYSDIR", INNER_FOLDER, 200);
    assert_fails(
        rtr_game_hash(rtr_console_map_find("psp"), scratch_file("a.iso", disc, sizeof disc), hash, &test_error),
        "EBOOT.BIN");
    add_record(INNER_FOLDER, "EBOOT.BIN", FILES + 1, 4);
    put_text(disc[FILES], "sfo and more");
    put_text(disc[FILES + 1], "boot and more");
    cr_assert_str_eq(hash_of("psp", scratch_file("a.iso", disc, sizeof disc)), md5_of("sfoboot", 7));
}

Test(game_hash, a_pc_engine_disc_is_read_from_its_first_data_track, .init = begin_disc)
{
    memcpy(disc[1], (uint8_t[]){0, 0, FILES, 2}, 4);
    put_text(disc[1] + 32, "PC Engine CD-ROM SYSTEM");
    put_text(disc[1] + 106, "Title");
    write_raw_track("a.bin", 1, 5);
    scratch_text("a.cue", "FILE a.bin BINARY\nTRACK 01 AUDIO\nINDEX 01 00:00:00\n"
                          "TRACK 02 MODE1/2352\nINDEX 00 00:00:03\nINDEX 01 00:00:05\n");
    static uint8_t hashed[22 + 2 * SECTOR] = "Title";
    memcpy(hashed + 22, disc[FILES], sizeof hashed - 22);
    cr_assert_str_eq(hash_of("pcecd", scratch_path("a.cue")), md5_of(hashed, sizeof hashed));
}

Test(game_hash, info_works_it_out_for_a_trace_without_one_only_from_the_same_content)
{
    char sha256[RTR_SHA256_TEXT];
    rtr_writer *writer;
    assert_ok(rtr_file_sha256(scratch_text("a.gba", "game"), sha256, &(uint64_t){0}, &test_error));
    assert_ok(rtr_writer_create(scratch_path("a.rtr"), 0, &writer, &test_error));
    rtr_writer_set_console(writer, "gba");
    rtr_writer_set_property(writer, RTR_KEY_CONTENT_NAME, "a.gba");
    rtr_writer_set_property(writer, RTR_KEY_CONTENT_SIZE, "4");
    rtr_writer_set_property(writer, RTR_KEY_CONTENT_HASH, sha256);
    rtr_writer_add_signal(writer, "pad.0");
    assert_ok(rtr_writer_end_frame(writer, &test_error));
    assert_ok(rtr_writer_finish(writer, &test_error));
    json_t *info = parse_json(retrace_gives(0, "info", "a.rtr", "--json").out);
    cr_assert_str_eq(json_string_value(json_object_get(info, "ra_hash")), md5_of("game", 4));
    scratch_text("a.gba", "other");
    assert_contains(retrace_gives(0, "info", "a.rtr").out, "RetroAchievements hash: unknown");
}
