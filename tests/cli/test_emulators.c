/* diff between two emulators: the fill at power-on, a lag, and palettes. */
#include "tests/support/support.h"
#include "trace/compare/palette.h"

#include <retrace/diff.h>
#include <retrace/writer.h>

enum { FRAMES = 5000, TIMER = 0x10, LIVES = 0x11, LATE = 0x12 };

typedef struct emulator {
    uint8_t fill;
    int lag;
    int misses_late_write;
    int strays_at; /* writes a byte that the game never does */
} emulator;

static void run_game(const char *name, emulator run)
{
    uint8_t ram[0x40];
    memset(ram, run.fill, sizeof ram);
    rtr_writer *writer;
    assert_ok(rtr_writer_create(scratch_path(name), RTR_WRITER_REPLACE, &writer, &test_error));
    rtr_writer_add_memory(writer, "ram", 0, ram, sizeof ram);
    for (int frame = -run.lag; frame < FRAMES; frame++) {
        if (frame > 0) {
            ram[TIMER] = (uint8_t)frame;
            ram[LIVES] = (uint8_t)(frame / 100);
        }
        if (frame == 4500 && !run.misses_late_write)
            ram[LATE] = 7;
        if (run.strays_at && frame == run.strays_at)
            ram[0x20] = 9;
        assert_ok(rtr_writer_end_frame(writer, &test_error));
    }
    assert_ok(rtr_writer_finish(writer, &test_error));
}

Test(emulators, unwritten_bytes_are_left_out_only_when_asked)
{
    run_game("a.rtr", (emulator){0});
    run_game("b.rtr", (emulator){.fill = 0xff});
    assert_contains(retrace_gives(1, "diff", "a.rtr", "b.rtr").out, "--written        64 bytes differ before");
    cr_assert_str_eq(retrace_gives(0, "diff", "a.rtr", "b.rtr", "--written").out,
                     "no difference in frames 0 to 4999\n"
                     "left out: 64 bytes that differed while neither side had written them\n");
}

Test(emulators, a_write_on_either_side_counts_from_its_frame)
{
    run_game("a.rtr", (emulator){0});
    run_game("missed.rtr", (emulator){.fill = 0xff, .misses_late_write = true});
    assert_contains(retrace_gives(1, "diff", "a.rtr", "missed.rtr", "--written").out,
                    "frame 4500: 0x0012 is 7 against 255");
    assert_contains(retrace_gives(1, "diff", "a.rtr", "missed.rtr", "--written", "--from", "4800").out,
                    "at frame 4800");
    run_game("stray.rtr", (emulator){.fill = 0xff, .lag = 2, .strays_at = 1024});
    assert_contains(retrace_gives(1, "diff", "a.rtr", "stray.rtr", "--written", "--shift", "2").out,
                    "frame 1024: 0x0020 is 0 against 9; 1 byte in all");
}

Test(emulators, the_shift_is_found_and_suggested)
{
    run_game("a.rtr", (emulator){0});
    run_game("b.rtr", (emulator){.fill = 0xff, .lag = 300});
    json_t *report = parse_json(retrace_gives(1, "diff", "a.rtr", "b.rtr", "--written", "--json").out);
    cr_assert(json_equal(json_object_get(report, "suggestions"), make_json("[{ss ss}]", "flag", "--shift auto", "why",
                                                                           "memory agrees best with a shift of 300")));
    assert_contains(retrace_gives(0, "diff", "b.rtr", "a.rtr", "--written", "--shift", "auto").out,
                    "found to be -300\n");
    assert_contains(retrace_gives(2, "diff", "a.rtr", "b.rtr", "--shift", "auto", "--only", "0x30").err,
                    "no shift to find");

    rtr_trace *a;
    rtr_trace *b;
    rtr_diff_report *found;
    assert_ok(rtr_trace_open(scratch_path("a.rtr"), &a, &test_error));
    assert_ok(rtr_trace_open(scratch_path("b.rtr"), &b, &test_error));
    assert_ok(rtr_diff_open(a, b, &(rtr_diff_options){.finds_shift = true, .written_only = true}, &found, &test_error));
    cr_assert(rtr_diff_verdict_of(found) == RTR_DIFF_SAME && rtr_diff_shift_of(found) == 300);
    rtr_diff_close(found);
    rtr_trace_close(a);
    rtr_trace_close(b);
}

/* Each character is a grey pixel of one row. */
static rtr_palette_verdict judge(rtr_palette_match *match, const char *a, const char *b)
{
    uint8_t pixels[2][3 * 16];
    rtr_image images[2] = {{pixels[0], (uint32_t)strlen(a), 1}, {pixels[1], (uint32_t)strlen(b), 1}};
    for (int side = 0; side < 2; side++)
        for (size_t i = 0; i < (size_t)3 * images[side].width; i++)
            pixels[side][i] = (uint8_t)(side ? b : a)[i / 3];
    rtr_palette_verdict verdict;
    assert_ok(rtr_palette_judge(match, images, &verdict, &test_error));
    return verdict;
}

Test(emulators, a_colour_stands_for_one_colour_all_through)
{
    rtr_palette_match *match;
    assert_ok(rtr_palette_match_open(&match, &test_error));
    cr_assert(judge(match, "000", "zzz").is_blank);
    cr_assert(judge(match, "0AZ", "aaa").differs, "a picture that has lost its shapes");
    cr_assert(judge(match, "000", "0AZ").differs);
    cr_assert_not(judge(match, "0A0", "aka").differs, "neither of those has taught it anything");
    cr_assert_not(judge(match, "0AZ", "!!akz!!").differs);
    cr_assert_not(judge(match, "0A", "bk").differs, "two blacks that one palette does not tell apart");
    cr_assert(judge(match, "0A", "ka").differs, "the shapes are alike, but the colours have changed places");
    cr_assert_not(judge(match, "0A", "ka").shapes_differ);
    cr_assert(judge(match, "0A0", "kaa").shapes_differ);
    cr_assert_eq(judge(match, "0A0", "akk").x, 2);
    cr_assert(judge(match, "0A", "").differs);
    rtr_palette_match_close(match);
}

/* Fills the screen with one colour, and draws a dot in each frame. */
static void record_dots(const char *name, uint8_t background, uint8_t ink, uint8_t page)
{
    const uint8_t program[] = {0xa9, background, 0x9d, 0,    2,    0x9d, 0,    3,   0x9d, 0, 4,    0x9d, 0,    5,
                               0xe8, 0xd0,       0xf1, 0xae, 0xf4, 0xff, 0xa9, ink, 0x9d, 0, page, 0x4c, 0x11, 6};
    scratch_file(test_format("%s.bin", name), program, sizeof program);
    retrace_gives(0, "record", test_format("%s.bin", name), "--frames", "20", "-o", test_format("%s.rtr", name));
}

Test(emulators, pictures_are_replayed_and_compared_whatever_the_palette)
{
    record_dots("a", 0, 1, 2);
    record_dots("b", 2, 5, 2);
    record_dots("c", 2, 5, 3);
    retrace_gives(1, "diff", "a.rtr", "b.rtr", "--only", "picture");
    assert_contains(retrace_gives(0, "diff", "a.rtr", "b.rtr", "--only", "picture", "--any-palette").out,
                    "0 of 20 pictures differ");
    const char *out =
        retrace_gives(1, "diff", "a.rtr", "c.rtr", "--only", "picture", "--any-palette", "--png", "d.png").out;
    assert_contains(out, "20 of 20 pictures differ");
    assert_contains(out, "d.png shows frame 0");
    retrace_gives(1, "diff", "a.rtr", "b.rtr", "--only", "picture", "--any-palette", "--shift", "1");
    cr_assert_eq(remove(scratch_path("b.bin")), 0);
    assert_contains(retrace_gives(2, "diff", "a.rtr", "b.rtr", "--any-palette").err, "no pictures of b.rtr");
}
