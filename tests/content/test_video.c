/* What is written is read back with ffmpeg. */
#include "tests/content/stage.h"
#include "trace/base/file.h"
#include "trace/base/reader.h"

#include <math.h>
#include <stdlib.h>

#define FLASH "wait 90\nhold B 6\nwait 24\n"
#define EXPORT_VIDEO "export", "run.rtr", "--format", "video", "--force", "-o"

enum {
    WIDTH = 64,
    HEIGHT = 48,
    FRAME_SIZE = WIDTH * HEIGHT * 3,
    PAIRS_A_FRAME = 800,
    WAV_HEADER = 44,
    WHITE = 0xffffff
};

static const char *probe(const char *file, const char *entries)
{
    need_program("ffprobe");
    return run_program("ffprobe", "-v", "error", "-show_entries", entries, "-of", "csv=p=0", file).out;
}

static run_result decode(const char *file)
{
    need_program("ffmpeg");
    return run_program("ffmpeg", "-v", "error", "-i", file, "-vsync", "passthrough", "-f", "rawvideo", "-pix_fmt",
                       "rgb24", "-");
}

static uint32_t pixel_at(run_result frames, size_t index)
{
    cr_assert_lt(index * 3, frames.out_size);
    const uint8_t *rgb = (const uint8_t *)frames.out + index * 3;
    return (uint32_t)(rgb[0] << 16 | rgb[1] << 8 | rgb[2]);
}

Test(video, a_gif_has_the_exact_colours_and_the_true_length)
{
    record_stage("plain", FLASH);
    retrace_gives(0, EXPORT_VIDEO, "run.gif", "--from", "12", "--to", "71");
    cr_assert_str_eq(probe("run.gif", "stream=width,height,duration"), "64,48,1.000000\n");
    run_result frames = decode("run.gif");
    size_t count = frames.out_size / FRAME_SIZE;
    cr_assert(count >= 50 && count <= 51, "%zu", count);
    cr_assert_eq(pixel_at(frames, 0), 0x0c2143);
    cr_assert_eq(pixel_at(frames, count * WIDTH * HEIGHT - 1), 0x472143);
    cr_assert_not(strstr(probe("run.gif", "packet=duration"), "1\n"), "browsers slow such a frame down");
}

Test(video, a_gif_keeps_a_lone_frame_wherever_it_falls)
{
    prepare_rom("pad.nes");
    scratch_text("run.pad", "wait 30\nrepeat 6\nhold A 1\nwait 12\nend\n");
    retrace_gives(0, "record", "game.nes", "--script", "run.pad", "-o", "run.rtr");
    retrace_gives(0, EXPORT_VIDEO, "run.gif", "--from", "20");
    cr_assert_eq(decode("run.gif").out_size / (256 * 224 * 3), 1 + 2 * 6);
}

Test(video, too_many_colours_for_a_gif_come_out_close)
{
    record_stage("colourful", "wait 1\n");
    retrace_gives(0, EXPORT_VIDEO, "run.gif");
    run_result frames = decode("run.gif");
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        uint32_t pixel = pixel_at(frames, i);
        cr_assert_leq(abs((int)(pixel >> 8) - i % WIDTH * 4), 8);
        cr_assert_leq(abs((int)(pixel & 0xff) - i / WIDTH * 5), 8);
    }
}

Test(video, it_is_as_large_as_the_largest_picture_and_keeps_its_shape)
{
    record_stage("grows", FLASH);
    retrace_gives(0, EXPORT_VIDEO, "run.gif");
    cr_assert_str_eq(probe("run.gif", "stream=width,height"), "128,96\n");
    cr_assert_eq(pixel_at(decode("run.gif"), 128 * 96 - 1), 0x002143);
    record_stage("wide", FLASH);
    retrace_gives(0, EXPORT_VIDEO, "run.mp4");
    assert_contains(probe("run.mp4", "stream=display_aspect_ratio"), "2:1");
}

Test(video, the_overlay_lies_under_the_picture_and_shows_the_buttons)
{
    record_stage("plain", FLASH);
    size_t lit[2] = {0};
    for (int pressed = 0; pressed < 2; pressed++) {
        const char *frame = pressed ? "90" : "80";
        retrace_gives(0, EXPORT_VIDEO, "run.gif", "--overlay", "--from", frame, "--to", frame);
        run_result frames = decode("run.gif");
        cr_assert_eq(pixel_at(frames, WIDTH * HEIGHT - 1), pressed ? WHITE : 0x502143);
        for (size_t i = (size_t)WIDTH * HEIGHT; i < frames.out_size / 3; i++)
            lit[pressed] += pixel_at(frames, i) != 0;
    }
    cr_assert_eq(lit[0], 13 + 12, "the pixels of an 8 and a 0");
    cr_assert_gt(lit[1], lit[0] + 30);
}

static double time_of_tone(const char *file)
{
    run_result sound = run_program("ffmpeg", "-v", "error", "-i", file, "-f", "s16le", "-ac", "1", "-ar", "48000", "-");
    size_t at = 0;
    while (2 * at < sound.out_size && abs((int16_t)rtr_load_le((const uint8_t *)sound.out + 2 * at, 2)) < 2000)
        at++;
    return (double)at / 48000;
}

Test(video, sound_stays_with_the_picture)
{
    static const char *const cases[][2] = {
        {"plain", "run.webm"}, {"slow_sound", "run.mp4"}, {"mute_at_first", "run.mp4"}};
    for (size_t i = 0; i < RTR_COUNT(cases); i++) {
        need_program("ffmpeg");
        record_stage(cases[i][0], "wait 330\nhold B 6\nwait 24\n");
        retrace_gives(0, EXPORT_VIDEO, cases[i][1], "--from", "6");
        run_result frames = run_program("ffmpeg", "-v", "error", "-i", cases[i][1], "-vsync", "passthrough", "-s",
                                        "2x2", "-f", "rawvideo", "-pix_fmt", "rgb24", "-");
        cr_assert_eq(frames.out_size, 354 * 4 * 3);
        cr_assert_lt(abs((int)(pixel_at(frames, 323 * 4) & 0xff) - 0x43), 6);
        cr_assert_gt(pixel_at(frames, 324 * 4) & 0xff, 0xf0);
        double time = time_of_tone(cases[i][1]);
        cr_assert_lt(fabs(time - 324 / 60.0), 0.01, "%s: at %f", cases[i][0], time);
    }
}

Test(video, a_wav_has_the_very_samples)
{
    record_stage("plain", FLASH);
    run_result wav = retrace_gives(0, "export", "run.rtr", "--format", "wav", "--from", "89", "--to", "91");
    cr_assert_eq(wav.out_size, WAV_HEADER + 3 * PAIRS_A_FRAME * 4);
    const uint8_t *samples = (const uint8_t *)wav.out + WAV_HEADER;
    cr_assert_eq(rtr_load_le(samples + (PAIRS_A_FRAME - 1) * 4, 4), 0);
    cr_assert_eq(rtr_load_le(samples + PAIRS_A_FRAME * 4, 4), 8000);
    cr_assert_str_eq(probe(scratch_file("run.wav", wav.out, wav.out_size), "stream=sample_rate,channels,duration"),
                     "48000,2,0.050000\n");
}

Test(video, stripped_traces_and_cuts_give_the_same_pictures)
{
    record_stage("plain", "wait 1200\n");
    retrace_gives(0, EXPORT_VIDEO, "run.gif", "--from", "1101");
    retrace_gives(0, "strip", "run.rtr", "-o", "stripped.rtr");
    retrace_gives(0, "export", "stripped.rtr", "--format", "video", "--from", "1101", "-o", "stripped.gif");
    retrace_gives(0, "cut", "run.rtr", "--from", "1100", "-o", "cut.rtr");
    retrace_gives(0, "export", "cut.rtr", "--format", "video", "-o", "cut.gif");
    cr_assert_eq(run_program("cmp", "run.gif", "stripped.gif").status, 0);
    cr_assert_eq(run_program("cmp", "run.gif", "cut.gif").status, 0);
}

Test(video, a_desync_writes_nothing_unless_the_content_is_meant_to_differ)
{
    record_stage("plain", FLASH);
    scratch_text("other.stage", "grows");
    run_result result = retrace_gives(0, EXPORT_VIDEO, "other.gif", "--content", "other.stage", "--other-content");
    assert_contains(result.err, "parts from run.rtr at frame 30");
    prepare_rom("pad.nes");
    retrace_gives(0, "record", "game.nes", "--frames", "30", "-o", "run.rtr", "--force");
    result = retrace_gives(2, EXPORT_VIDEO, "run.gif", "--option", "ram_fill=55");
    assert_contains(result.err, "a desync at frame 0");
    cr_assert_not(rtr_file_exists(scratch_path("run.gif")));
}

Test(video, only_a_gif_does_without_ffmpeg)
{
    record_stage("plain", FLASH);
    setenv("PATH", scratch_path(""), 1);
    assert_contains(retrace_gives(2, EXPORT_VIDEO, "run.mp4").err, "ffmpeg, which is not on the PATH");
    assert_contains(retrace_gives(2, EXPORT_VIDEO, "run.avi").err, "must end in .gif, .mp4 or .webm");
    cr_assert_not(rtr_file_exists(scratch_path("run.mp4")));
    retrace_gives(0, EXPORT_VIDEO, "run.gif");
}
