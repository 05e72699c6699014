#include "replay/movies/movie.h"
#include "tests/replay/toy.h"
#include "tests/replay/zip_file.h"
#include "trace/base/file.h"

#include <glob.h>
#include <zstd.h>

/* Of game.toy, from md5sum, sha1sum and crc32. */
#define TOY_MD5_BASE64 "nmiMWKVIe46vacnhAFrQvw=="
#define TOY_SHA1 "C4EA21BB365BBEEAF5F2C654883E56D11E43C44E"
#define TOY_CRC 0x3c0c8ea1

#define FM2 "version 3\nemuVersion 22020\nromChecksum base64:" TOY_MD5_BASE64 "\ncomment caf\xe9\nport0 1\n"
#define NES_HEADER "MovieVersion BizHawk v2.0\r\nemuVersion Version 2.8\r\nPlatform NES\r\nCore NesHawk\r\n\r\n"
#define NES_KEY "[Input]\r\nLogKey:#Power|Reset|#P1 Up|P1 Down|P1 Left|P1 Right|P1 Start|P1 Select|P1 B|P1 A|\r\n"

enum { TOY_STATE = 64, BLOCK = 16 };

TestSuite(movies, .init = prepare_toy);

#define play_movie(status, ...) \
    retrace_gives(status, "record", "game.toy", "--core", "toy", "-o", "run.rtr", "--force", "--movie", __VA_ARGS__)

static void assert_inputs(const char *movie, const char *script)
{
    play_movie(0, movie);
    cr_assert_str_eq(strchr(retrace_gives(0, "export", "run.rtr", "--format", "script").out, '\n') + 1, script);
}

static const char *make_bk2(const char *header, const char *log, const char *third_member)
{
    zip_member members[] = {
        {"Header.txt", header, strlen(header)}, {"Input Log.txt", log, strlen(log)}, {third_member, "x", 1}};
    const char *path = scratch_path("run.bk2");
    cr_assert(write_zip(path, members, third_member ? 3 : 2, true));
    return path;
}

Test(movies, fm2_in_text_and_binary)
{
    static const char script[] = "wait 1\nhold RIGHT+CIRCLE 2\nhold START+P2:CROSS+RESET 1\n";
    assert_inputs(scratch_text("text.fm2", "\xef\xbb\xbf" FM2 "port1 1\r\nlength 4\r\n\r\n|0|........|        ||\r\n"
                                           "|0|R......A|........||\n|0|x      x|........||\n|1|....T...|......B.||\n"
                                           "|0|R.......|........||"),
                  script);
    static const char binary[] = FM2 "port1 1\nbinary 1\n|\0\0\0\0\x81\0\0\x81\0\1\x08\2";
    assert_inputs(scratch_file("binary.fm2", binary, sizeof binary - 1), script);
    assert_contains(retrace_gives(0, "info", "run.rtr").out, "FCEUX build 22020");
    assert_prints("4\n", "get", "run.rtr", "--at", "2", "8");
    assert_prints("0\n1\n", "get", "run.rtr", "--at", "3", "8", "reset");
    retrace_gives(0, "replay", "run.rtr");
}

Test(movies, the_wrong_rom_is_refused_by_hash)
{
    const char *movies[] = {scratch_text("run.fm2", FM2 "|0|........|||\n"),
                            make_bk2(NES_HEADER "SHA1 " TOY_SHA1 "\n", NES_KEY "|..|........|\n", NULL)};
    for (size_t i = 0; i < RTR_COUNT(movies); i++) {
        scratch_text("game.toy", "\2");
        play_movie(0, movies[i]);
        scratch_text("game.toy", "sixteen byte hdr\2");
        play_movie(0, movies[i]);
        scratch_text("game.toy", "\3");
        assert_contains(play_movie(2, movies[i]).err, i ? "BizHawk 2.8 (NesHawk), whose SHA-1" : "MD5");
        play_movie(0, movies[i], "--other-content");
    }
}

Test(movies, an_offset_adds_or_drops_frames)
{
    scratch_text("run.fm2", FM2 "|0|........|||\n|0|R.......|||\n|0|R.......|||\n");
    cr_assert_eq(number_of(play_movie(0, "run.fm2", "--offset", "3", "--json"), "last_frame"), 5);
    assert_prints("0\n", "get", "run.rtr", "--at", "3", "pad.0");
    cr_assert_eq(number_of(play_movie(0, "run.fm2", "--offset", "-2", "--json"), "last_frame"), 0);
    assert_prints("32\n", "get", "run.rtr", "pad.0");
    assert_contains(play_movie(2, "run.fm2", "--offset", "-3").err, "drops all");
}

Test(movies, what_an_fm2_cannot_do_here_is_named)
{
    static const char *const cases[][2] = {
        {FM2 "savestate base64:AAAA\n|0|........|||\n", "run.fm2:6: it starts from a savestate of FCEUX"},
        {FM2 "port1 2\n|0|........|0 0 0 0 0||\n|0|........|90 80 1 0 0||\n", "run.fm2:8: frame 1 uses the Zapper"},
        {FM2 "|4|........|||\n", "disk"},
        {FM2 "|0|R.......|||\n|2|........|||\n", "the power switch"},
        {FM2 "|0|........|||\n|0|R...", "run.fm2:7: the frame is cut short"},
        {FM2 "|0|........|||\n0|R.......|||\n", "run.fm2:7: a frame must begin with"},
        {FM2, "no frames"},
        {"wait 30\n", "not a movie"},
    };
    for (size_t i = 0; i < RTR_COUNT(cases); i++) {
        const char *messages = play_movie(2, scratch_text("run.fm2", cases[i][0])).err;
        assert_contains(messages, cases[i][1]);
    }
}

Test(movies, bk2_columns_go_by_the_key)
{
    assert_inputs(
        make_bk2(NES_HEADER, NES_KEY "|..|........|\r\n|P.|U......A|\r\n|.r|........|.D......|\r\n[/Input]", NULL),
        "hold UP+CIRCLE 1\nhold P2:DOWN+RESET 1\n");
    assert_inputs(make_bk2(NES_HEADER, "LogKey:\n|r.|....S...|\n", NULL), "hold START+RESET 1\n");
    assert_inputs(make_bk2("Platform SNES\nSHA1 n/a\n", "[Input]\nP1 X|P1 Y|\n|..|X.|\n", NULL), "hold TRIANGLE 1\n");
    assert_inputs(make_bk2("Platform GBA\n", "LogKey:#Tilt X|Light Sensor|Up|L|Power|\n|    0,  100,.l.|\n", NULL),
                  "hold L1 1\n");
    assert_inputs(make_bk2("Platform PSX\nSHA1 12345678\n",
                           "LogKey:#Disc Select|Reset|#P1 LStick X|P1 X|P1 □|\n|    1,.|    0,X□|\n", NULL),
                  "hold CROSS+SQUARE+LX=-128 1\n");
}

Test(movies, nymashocks_sticks_in_8_and_16_bits)
{
    static const char key[] = "LogKey:#P1 Left Stick Up / Down|P1 Left Stick Left / Right|P1 Right Stick Up / Down|"
                              "P1 Right Stick Left / Right|P1 Left Stick, Button|P1 Analog|\n";
    static const char script[] = "wait 1\nhold L3+LX=127+LY=-128+RY=2 1\n";
    assert_inputs(make_bk2("Platform PSX\n", test_format("%s|128,128,128,128,..|\n|0,255,130,128,L.|\n", key), NULL),
                  script);
    assert_inputs(make_bk2("Platform PSX\n",
                           test_format("%s|32768,32768,32768,32768,..|\n|0,65535,33280,32768,L.|\n", key), NULL),
                  script);
    static const char *const refused[][2] = {
        {"|128,128,128,128,..|\n|300,128,128,128,..|\n", "Input Log:3: P1 Left Stick Up / Down is 300"},
        {"|128,128,128,128,.A|\n", "frame 0 uses P1 Analog"},
        {"|128,128,128,128,.|\n", "ends before its column 'P1 Analog'"},
    };
    for (size_t i = 0; i < RTR_COUNT(refused); i++)
        assert_contains(play_movie(2, make_bk2("Platform PSX\n", test_format("%s%s", key, refused[i][0]), NULL)).err,
                        refused[i][1]);
}

Test(movies, a_zip_of_one_movie_is_that_movie)
{
    static const char fm2[] = FM2 "|0|R.......|||\n";
    size_t size;
    const char *bk2 = file_contents(make_bk2(NES_HEADER, NES_KEY "|..|U.......|\n", NULL), &size);
    const zip_member members[] = {{"readme.txt", "x", 1},
                                  {"__MACOSX/._run.fm2", "x", 1},
                                  {"tas/Run.FM2", fm2, strlen(fm2)},
                                  {"run.bk2", bk2, size}};
    const char *zip = scratch_path("run.zip");
    cr_assert(write_zip(zip, members, 3, true));
    assert_inputs(zip, "hold RIGHT 1\n");
    cr_assert(write_zip(zip, members + 3, 1, true));
    assert_inputs(zip, "hold UP 1\n");
    cr_assert(write_zip(zip, members, 4, true));
    assert_contains(play_movie(2, zip).err, "run.zip: the zip holds more than one movie");
    cr_assert(write_zip(zip, members, 2, true));
    assert_contains(play_movie(2, zip).err, "holds no .fm2");
}

Test(movies, what_a_bk2_cannot_do_here_is_named)
{
    assert_contains(play_movie(2, make_bk2(NES_HEADER, NES_KEY, "Core.bin")).err, "a savestate of BizHawk 2.8");
    assert_contains(play_movie(2, make_bk2(NES_HEADER "StartsFromSaveRam True\n", NES_KEY, NULL)).err, "battery");
    assert_contains(play_movie(2, make_bk2(NES_HEADER, "LogKey:#Reset Cycle|Power|\n", NULL)).err, "sub-frame");
    assert_contains(play_movie(2, make_bk2("Platform N64\n", NES_KEY, NULL)).err, "N64");
    assert_contains(play_movie(2, make_bk2("Platform GBA\n", "LogKey:#Tilt X|A|\n|0,.|\n|9,.|\n", NULL)).err,
                    "run.bk2: Input Log:3: frame 1 uses Tilt X");
    assert_contains(play_movie(2, scratch_text("cut.bk2", "PK\3\4")).err, "damaged zip");
}

Test(movies, a_flipped_bit_in_a_bk2_never_changes_its_inputs)
{
    rtr_buffer file = {0};
    rtr_error error;
    const char *path = make_bk2(NES_HEADER, NES_KEY "|..|U.......|\n|..|.......A|\n", NULL);
    cr_assert(rtr_file_read(path, SIZE_MAX, &file, &error));
    size_t refused = 0;
    for (size_t bit = 0; bit < file.size * 8; bit++) {
        rtr_movie movie;
        file.data[bit / 8] ^= (uint8_t)(1 << bit % 8);
        if (rtr_movie_parse("run.bk2", file.data, file.size, (rtr_warnings){0}, &movie, &error)) {
            cr_assert_eq(movie.frames, 2, "bit %zu", bit);
            cr_assert_eq(movie.stretches.items[0].input.ports[0].buttons, RTR_BUTTON_UP);
            cr_assert_eq(movie.stretches.items[1].input.ports[0].buttons, RTR_BUTTON_CIRCLE);
        } else {
            assert_contains(error.message, "run.bk2");
            refused++;
        }
        rtr_movie_free(&movie);
        file.data[bit / 8] ^= (uint8_t)(1 << bit % 8);
    }
    cr_assert(refused > file.size * 4 && refused < file.size * 8, "%zu of %zu", refused, file.size * 8);
    rtr_buffer_free(&file);
}

/* The toy's state at position 40: one block that holds it, and three of zeros. */
static void put_statestream(rtr_buffer *out)
{
    static const uint8_t block[BLOCK] = {[8] = 40, [9] = 2};
    rtr_buffer_put(out, "\0\0\1\1\xc4\x10", 6);
    rtr_buffer_put(out, block, sizeof block);
    rtr_buffer_put(out, "\2\1\x92\1\0\3\x92\1\0", 9);
}

static const char *make_replay(size_t state_size, size_t bytes_cut)
{
    rtr_buffer stream = {0};
    rtr_buffer file = {0};
    uint8_t stored[256];
    put_statestream(&stream);
    size_t stored_size = ZSTD_compress(stored, sizeof stored, stream.data, stream.size, 1);
    const uint64_t header[] = {0x42535632, 2, TOY_CRC, 14 + stored_size, 0, 0, 3, BLOCK, 2, 0};
    for (size_t i = 0; i < RTR_COUNT(header); i++)
        rtr_buffer_put_le(&file, header[i], 4);
    rtr_buffer_put(&file, "\2\1", 2);
    rtr_buffer_put_le(&file, state_size, 4);
    rtr_buffer_put_le(&file, stream.size, 4);
    rtr_buffer_put_le(&file, stored_size, 4);
    rtr_buffer_put(&file, stored, stored_size);
    /* RIGHT in a mask, RIGHT by its id with a raw checkpoint after it, and nothing. */
    static const char frames[] = "\0\0\0\0\0\1\0\0\1\0\0\0\1\x80\0f"
                                 "\0\0\0\0\0\1\0\0\1\0\0\7\0\1\0c\2\0\0\0\0\0\0\0xx"
                                 "\0\0\0\0\0\0\0f";
    rtr_buffer_put(&file, frames, sizeof frames - 1 - bytes_cut);
    const char *path = scratch_file("run.replay", file.data, file.size);
    rtr_buffer_free(&stream);
    rtr_buffer_free(&file);
    return path;
}

Test(movies, a_replay_starts_from_its_own_cores_state_only)
{
    cr_assert_eq(number_of(play_movie(0, make_replay(TOY_STATE, 0), "--json"), "last_frame"), 2);
    assert_prints("44\n", "get", "run.rtr", "8");
    retrace_gives(0, "replay", "run.rtr");
    assert_contains(play_movie(0, make_replay(TOY_STATE, 3)).err, "cut short in frame 2");
    assert_contains(play_movie(2, make_replay(TOY_STATE - 1, 0)).err, "state");
    assert_contains(play_movie(2, make_replay(TOY_STATE + 1, 0)).err, "its start state is damaged");
}

Test(movies, a_start_state_belongs_to_the_movies_content)
{
    play_movie(0, make_replay(TOY_STATE, 0), "--other-content");
    scratch_text("game.toy", "\3");
    assert_contains(play_movie(2, make_replay(TOY_STATE, 0), "--other-content").err, "savestate of another build");
}

Test(movies, real_bizhawk_movies_parse_or_name_their_cause)
{
    glob_t found;
    cr_assert_eq(glob(test_format("%s/*.bk2", corpora_path_or_skip("NES_replay_files/bk2_files")), 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        rtr_movie movie;
        if (rtr_movie_read(found.gl_pathv[i], (rtr_warnings){0}, &movie, &test_error))
            cr_assert(movie.hash_size && movie.stretches.count > 1, "%s", found.gl_pathv[i]);
        else
            cr_assert_eq(test_error.code, RTR_ERROR_UNSUPPORTED, "%s", test_error.message);
        rtr_movie_free(&movie);
    }
    globfree(&found);
}

Test(movies, a_real_retroarch_replay_parses_and_is_refused_by_another_core)
{
    const char *path = corpora_path_or_skip("rply-codec/examples/bobl.replay");
    rtr_movie movie;
    assert_ok(rtr_movie_read(path, (rtr_warnings){0}, &movie, &test_error));
    cr_assert_eq(movie.frames, 6383);
    cr_assert_eq(movie.start_state.size, 21944);
    rtr_movie_free(&movie);
    assert_contains(play_movie(2, path, "--other-content").err, "another core (FCEUmm)");
}
