#include "engine/consoles.h"
#include "tests/content/stage.h"
#include "tests/replay/zip_file.h"
#include "trace/base/file.h"

#include <stdlib.h>

#define TEXT(name, text) \
    { \
        name, text, sizeof(text) - 1 \
    }
#define MAKE_ZIP(name, ...) \
    cr_assert( \
        write_zip(scratch_path(name), (zip_member[]){__VA_ARGS__}, RTR_COUNT(((zip_member[]){__VA_ARGS__})), true))

static void use_own_temporary_folder(void)
{
    assert_ok(rtr_folder_make(scratch_path("tmp"), &test_error));
    setenv("TMPDIR", scratch_path("tmp"), 1);
}

static void assert_nothing_is_left(void)
{
    rtr_words names = {0};
    assert_ok(rtr_folder_names(scratch_path("tmp"), &names, &test_error));
    cr_assert_eq(names.count, 0, "%s", names.items[0]);
}

static void forget_and_remove(const char *name)
{
    cr_assert_eq(run_program("rm", "-rf", ".cache", name).status, 0);
}

static zip_member rom_as(const char *name)
{
    zip_member member = {.name = name};
    member.bytes = file_contents(prepare_rom("pad.nes"), &member.size);
    return member;
}

static run_result record_stage_from(int status, const char *content)
{
    prepare_stage("plain", "wait 5\n");
    use_own_temporary_folder();
    run_result result =
        retrace_gives(status, "record", content, "--core", "stage", "--frames", "5", "-o", "run.rtr", "--force");
    assert_nothing_is_left();
    return result;
}

static const char *recorded_name(void)
{
    json_t *info = parse_json(retrace_gives(0, "info", "run.rtr", "--json").out);
    return json_string_value(json_object_get(json_object_get(info, "properties"), "content.name"));
}

Test(archives, a_zipped_rom_gives_the_very_trace_of_the_bare_one)
{
    MAKE_ZIP("Some Game.zip", TEXT("README.md", "# Game\n"), TEXT("__MACOSX/roms/._game.nes", "x"),
             TEXT("tool.exe", "MZ"), rom_as("roms/game.nes"));
    use_own_temporary_folder();
    retrace_gives(0, "record", "game.nes", "--frames", "30", "-o", "bare.rtr");
    retrace_gives(0, "record", "Some Game.zip", "--frames", "30", "-o", "zipped.rtr");
    cr_assert_eq(run_program("cmp", "bare.rtr", "zipped.rtr").status, 0);
    forget_and_remove("game.nes");
    retrace_gives(0, "replay", "bare.rtr");
    retrace_gives(0, "replay", "bare.rtr", "--content", "Some Game.zip");
    retrace_gives(0, "export", "bare.rtr", "--format", "fm2", "-o", "run.fm2");
    retrace_gives(0, "record", "Some Game.zip", "--movie", "run.fm2", "-o", "movie.rtr");
    retrace_gives(0, "record", "Some Game.zip", "--from", "bare.rtr", "--frames", "5", "-o", "branch.rtr");
    assert_nothing_is_left();
    retrace_gives(2, "record", "Some Game.zip", "--frames", "1", "-o", "./Some Game.zip", "--force");
    retrace_gives(2, "export", "bare.rtr", "--format", "wav", "-o", "Some Game.zip", "--force");
}

Test(archives, a_7z_is_read_whatever_its_names_and_the_locale)
{
    need_program("7z");
    zip_member rom = rom_as("Pok\xc3\xa9 \xe3\x81\x82.nes");
    scratch_file(rom.name, rom.bytes, rom.size);
    cr_assert_eq(run_program("env", "LC_ALL=C.UTF-8", "7z", "a", "away/game.7z", rom.name).status, 0);
    cr_assert_eq(run_program("7z", "a", "-psecret", "locked.7z", "game.nes").status, 0);
    forget_and_remove(rom.name);
    forget_and_remove("game.nes");
    setenv("LC_ALL", "C", 1);
    retrace_gives(0, "record", "away/game.7z", "--frames", "30", "-o", "run.rtr");
    cr_assert_str_eq(recorded_name(), rom.name);
    retrace_gives(0, "replay", "run.rtr");
    assert_contains(retrace_gives(2, "record", "locked.7z", "--frames", "1", "-o", "a.rtr").err, "needs a password");
}

Test(archives, an_assertion_file_takes_one)
{
    MAKE_ZIP("game.zip", rom_as("game.nes"));
    forget_and_remove("game.nes");
    scratch_text("game.rtest", "test it counts\ncontent game.zip\nframes 30\nmemory 0x10 > 20 at 29\n");
    retrace_gives(0, "test", "game.rtest");
}

Test(archives, of_several_games_one_is_named_and_a_trace_finds_its_own)
{
    MAKE_ZIP("all.zip", TEXT("a.stage", "plain"), TEXT("more/b#2.stage", "grows"));
    assert_contains(record_stage_from(2, "all.zip").err, "all.zip: it holds 2 files that could be the game");
    assert_contains(record_stage_from(2, "all.zip#c.stage").err, "it holds no file 'c.stage'");
    record_stage_from(0, "all.zip#b#2.stage");
    cr_assert_str_eq(recorded_name(), "b#2.stage");
    retrace_gives(0, "replay", "run.rtr", "--content", "all.zip");
    assert_contains(retrace_gives(2, "replay", "run.rtr", "--content", "all.zip#a.stage").err, "not the content");
}

Test(archives, a_sheet_is_chosen_over_its_tracks_and_has_them_beside_it)
{
    MAKE_ZIP("disc.zip", TEXT("d/1.bin", "one"), TEXT("d/game.cue", "FILE \"1.bin\" BINARY\nFILE \"2.bin\" BINARY\n"),
             TEXT("d/2.bin", "two"));
    cr_assert_null(strstr(record_stage_from(0, "disc.zip").err, "cannot be read"));
    cr_assert_str_eq(recorded_name(), "game.cue");
    MAKE_ZIP("discs.zip", TEXT("1.cue", ""), TEXT("2.cue", ""), TEXT("game.m3u", "1.cue\n2.cue\n"));
    record_stage_from(0, "discs.zip");
    cr_assert_str_eq(recorded_name(), "game.m3u");
}

Test(archives, nothing_outside_is_written_or_read)
{
    static const char *const names[] = {"../../out.stage", "a/../../../out.stage", "..\\..\\out.stage"};
    for (size_t i = 0; i < RTR_COUNT(names); i++) {
        MAKE_ZIP("bad.zip", TEXT("game.stage", "plain"), TEXT(names[i], "plain"));
        assert_contains(record_stage_from(2, "bad.zip").err, "leads out of the archive");
    }
    MAKE_ZIP("bad.zip", TEXT(scratch_path("out.stage"), "plain"));
    assert_contains(record_stage_from(2, "bad.zip").err, "leads out of the archive");
    cr_assert_not(rtr_file_exists(scratch_path("out.stage")));
    MAKE_ZIP("bad.zip", TEXT("game.cue", "FILE \"../../run.pad\" BINARY\n"));
    assert_contains(record_stage_from(2, "bad.zip").err, "which is outside the archive");
}

/* The size is in the member's own header, and again in the list at the end. */
static void claim_size(const char *name, uint32_t claimed)
{
    enum { OWN_SIZE_AT = 22, LISTED_SIZE_AT = 24 };
    size_t size;
    char *zip = (char *)file_contents(scratch_path(name), &size);
    char *list = memmem(zip, size, "PK\1\2", 4);
    for (int i = 0; i < 4; i++)
        zip[OWN_SIZE_AT + i] = list[LISTED_SIZE_AT + i] = (char)(claimed >> 8 * i);
    scratch_file(name, zip, size);
}

Test(archives, a_bomb_is_refused_whether_or_not_it_owns_up)
{
    static const char zeros[1 << 20];
    MAKE_ZIP("bomb.zip", {"game.stage", zeros, sizeof zeros});
    claim_size("bomb.zip", 3U << 30);
    assert_contains(record_stage_from(2, "bomb.zip").err, "it would unpack to 3072 MiB");
    claim_size("bomb.zip", 100);
    assert_contains(record_stage_from(2, "bomb.zip").err, "bomb.zip: game.stage: ");
}

Test(archives, damage_and_bad_content_are_named_by_the_archive)
{
    scratch_text("text.zip", "no archive");
    assert_contains(record_stage_from(2, "text.zip").err, "text.zip: not a whole and sound zip or 7z archive");
    cr_assert(write_zip(scratch_path("flip.zip"), &(zip_member)TEXT("game.stage", "plain"), 1, false));
    size_t size;
    char *zip = (char *)file_contents(scratch_path("flip.zip"), &size);
    *(char *)memmem(zip, size, "plain", 5) = 'P';
    scratch_file("flip.zip", zip, size);
    assert_contains(record_stage_from(2, "flip.zip").err, "CRC");
    MAKE_ZIP("empty.zip", TEXT("game.stage", ""));
    assert_contains(record_stage_from(2, "empty.zip").err, "empty.zip#game.stage: the file is empty");
}

Test(archives, a_core_that_reads_them_itself_gets_the_archive)
{
    prepare_stage("plain", "wait 5\n");
    MAKE_ZIP("set.zip", TEXT("1.rom", "one"), TEXT("2.rom", "two"));
    retrace_gives(0, "record", "set.zip", "--core", "arcade", "--frames", "5", "-o", "run.rtr");
    cr_assert_str_eq(recorded_name(), "set.zip");
    retrace_gives(0, "replay", "run.rtr");
}

Test(archives, a_packed_disc_that_the_core_cannot_read_is_named)
{
    scratch_text("game.chd", "MComprHD");
    scratch_text("game.m3u", "game.chd\n");
    assert_contains(record_stage_from(2, "game.chd").err, "the core stage reads no CHD discs");
    assert_contains(record_stage_from(2, "game.m3u").err, "the core stage reads no CHD discs");
}

Test(archives, a_pbp_of_ps1_discs_is_not_taken_for_a_psp_program)
{
    static const char package[] =
        "\0PBP\0\0\1\0(\0\0\0(\0\0\0(\0\0\0(\0\0\0(\0\0\0(\0\0\0(\0\0\0(\0\0\0PSTITLEIMG000000";
    const char *path = scratch_file("EBOOT.PBP", package, sizeof package);
    cr_assert_str_eq(rtr_console_of_header(path)->name, "ps1");
    cr_assert_null(rtr_console_of_header(scratch_file("EBOOT.PBP", package, 40)));
}

Test(archives, messages_name_the_archive_and_not_its_temporary_folder)
{
    MAKE_ZIP("game.zip", rom_as("game.nes"));
    const char *test = scratch_text("a.rtest", "test it\ncontent game.zip\nmemory 0 = 0\n");
    assert_contains(retrace_gives(2, "test", test).err, "game.zip#game.nes: it never ends");
    MAKE_ZIP("disc.zip", TEXT("game.cue", "FILE \"lost.bin\" BINARY\n"));
    assert_contains(record_stage_from(0, "disc.zip").err, "warning: disc.zip#lost.bin cannot be read");
    assert_contains(retrace_gives(0, "replay", "run.rtr", "--content", "disc.zip").err, "disc.zip#lost.bin");
}
