/* MP3, with a file that guest/music.c makes itself. */
#include "tests/psp/guests.h"
#include "trace/base/reader.h"

#include <stdlib.h>

static void record_music(void)
{
    run_result run = run_retrace("record", psp_guest("music", "music.elf"), "-o", "run.rtr");
    if (run.status == 2 && strstr(run.err, "built without the decoder"))
        cr_skip_test("this build has no MP3 decoder");
    cr_assert_eq(run.status, 0, "%s", run.err);
    cr_assert_null(strstr(run.err, "warning"), "%s", run.err);
}

Test(psp_music, both_libraries_give_the_same_samples_on_every_host)
{
    record_music();
    cr_assert_str_eq(output_of("run.rtr"),
                     "sceAudiocodec 7249aca0, sceMp3 7249aca0\ntook 104, gave 4608\nno frame: 807f00fd\n");
}

Test(psp_music, the_samples_are_those_of_another_decoder)
{
    need_program("ffmpeg");
    record_music();
    retrace_gives(0, "export", "run.rtr", "--format", "save", "-o", "files");
    run_result peer = run_program("ffmpeg", "-f", "mp3", "-i", "files/host0/song.mp3", "-f", "s16le", "-");
    size_t size;
    const uint8_t *ours = (const uint8_t *)file_contents(scratch_path("files/host0/song.pcm"), &size);
    cr_assert_eq(2 * peer.out_size, size, "%s", peer.err);
    int loudest = 0;
    for (size_t i = 0; i < size / 2; i++) {
        int sample = (int16_t)rtr_load_le(ours + 2 * i, 2);
        int expected = (int16_t)rtr_load_le((const uint8_t *)peer.out + i / 2 * 2, 2);
        if (abs(sample - expected) > 1)
            cr_assert_fail("sample %zu is %d, and not %d", i, sample, expected);
        loudest = RTR_MAX(loudest, sample);
    }
    cr_assert_gt(loudest, 4000);
}

Test(psp_music, a_savestate_keeps_the_decoders_and_is_checked)
{
    record_music();
    retrace_gives(0, "cut", "run.rtr", "--from", "9", "-o", "half.rtr");
    retrace_gives(0, "replay", "half.rtr");

    static const char key[] = "history.filter";
    retrace_gives(0, "export", "half.rtr", "--format", "state", "--at", "9", "-o", "good.state");
    size_t size;
    char *state = (char *)file_contents(scratch_path("good.state"), &size);
    char *filter = memmem(state, size, key, strlen(key));
    cr_assert_not_null(filter);
    memset(filter + 100, 0xff, 8); /* at least one NaN */
    run_result run =
        retrace_gives(2, "record", "music.elf", "--state", scratch_file("bad.state", state, size), "-o", "bad.rtr");
    assert_contains(run.err, "a decoder holds what no frame leaves");
}

Test(psp_music, the_first_revision_stays_silent)
{
    run_result run =
        retrace_gives(0, "record", psp_guest("music", "music.elf"), "--option", "revision=1", "-o", "run.rtr");
    assert_contains(run.err, "MP3 decoding, for which silence stands in");
    cr_assert_str_eq(output_of("run.rtr"), "sceAudiocodec 0, sceMp3 0\ntook 0, gave 0\nno frame: 8002013a\n");
    retrace_gives(0, "replay", "run.rtr");
}
