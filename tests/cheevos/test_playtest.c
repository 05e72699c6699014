#include "tests/cheevos/scenario.h"
#include "trace/base/file.h"

#include <glob.h>
#include <retrace/writer.h>

#define LOADED "frame,0x0010:u8\n100,0x0010=0\n103,0x0010=1\n106,0x0010=2\n102,0x0010=1\n110\n"

TestSuite(playtest, .init = write_scenario);

static const char *round_trip(const char *recording)
{
    scratch_text("recording.txt", recording);
    retrace_gives(0, "import", "recording.txt", "-o", "run.rtr", "--force");
    return retrace_gives(0, "export", "run.rtr", "--format", "recording").out;
}

Test(playtest, a_scenario_comes_back_whole)
{
    assert_ok(rtr_folder_make(scratch_path("boss/screenshots"), &test_error));
    scratch_text("boss/screenshots/120.png", "stands for a picture");
    retrace_gives(0, "import", "boss", "-o", "boss.rtr");
    retrace_gives(0, "export", "boss.rtr", "--format", "recording", "-o", "again/");
    run_result difference = run_program("diff", "-r", "boss", "again");
    cr_assert_eq(difference.status, 0, "%s", difference.out);
}

Test(playtest, a_file_in_place_of_the_screenshots_is_refused)
{
    scratch_text("boss/screenshots", "no folder");
    assert_contains(retrace_gives(2, "import", "boss", "-o", "boss.rtr").err, "boss/screenshots: ");
}

Test(playtest, odd_recordings_come_back_as_they_were)
{
    static const char *const recordings[] = {
        LOADED,
        "frame,0x0012:u16,0x0010:u32\n7,0x0012=1,0x0010=70000\n9,0x0012=1\n11\n12,0x0010=3\n",
        "frame,0x0010:u8,0x0020:u8\n1,0x0010=4\n1\n",
    };
    for (size_t i = 0; i < RTR_COUNT(recordings); i++)
        cr_assert_str_eq(round_trip(recordings[i]), recordings[i]);
}

Test(playtest, a_trace_without_columns_exports_as_its_frames)
{
    rtr_writer *writer;
    assert_ok(rtr_writer_create(scratch_path("bare.rtr"), 0, &writer, &test_error));
    for (int frame = 0; frame < 3; frame++)
        assert_ok(rtr_writer_end_frame(writer, &test_error));
    assert_ok(rtr_writer_finish(writer, &test_error));
    cr_assert_str_eq(retrace_gives(0, "export", "bare.rtr", "--format", "recording").out, "frame\n0\n2\n");
}

Test(playtest, every_real_recording_comes_back_as_it_was)
{
    glob_t found;
    const char *folder = shared_path_or_skip("achievements/monster-force/scenarios");
    cr_assert_eq(glob(test_format("%s/*/recording.txt", folder), 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *recording = file_contents(found.gl_pathv[i], NULL);
        cr_assert(strcmp(round_trip(recording), recording) == 0, "%s", found.gl_pathv[i]);
    }
    globfree(&found);
}

Test(playtest, a_torn_last_line_is_dropped_and_any_other_bad_line_placed)
{
    scratch_text("recording.txt", "frame,0x10:u8\n1,0x10=4\n5,0x10=6\n9,0x1");
    run_result result = retrace_gives(0, "get", "recording.txt", "0x10");
    cr_assert_str_eq(result.out, "6\n");
    assert_contains(result.err, "recording.txt:4");
    scratch_text("recording.txt", "frame,0x10:u8\n1,0x10=4\n5,0x11=6\n9\n");
    assert_contains(retrace_gives(2, "get", "recording.txt", "0x10").err, "recording.txt:3");
}

Test(playtest, a_state_load_keeps_file_order_and_is_marked)
{
    scratch_text("recording.txt", LOADED);
    cr_assert_str_eq(retrace_gives(0, "get", "recording.txt", "--at", "106", "0x10").out, "2\n");
    cr_assert_str_eq(retrace_gives(0, "get", "recording.txt", "--at", "load-1", "0x10").out, "1\n");
    assert_contains(retrace_gives(0, "info", "recording.txt").out, "frames 100 to 115");
}

Test(playtest, a_state_load_clears_hits_and_deltas_but_not_what_has_triggered)
{
    scratch_text("recording.txt", LOADED);
    scratch_text("load.txt", "1.0\nA game\n1:0xH10=1.5.:Hits\n2:0xH10<d0xH10:Fell\n3:0xH10=2:Earned\n");
    scratch_text("load.rtest", "set load.txt\ntest a load\ntrace recording.txt\n"
                               "achievement 1 condition 1 has 3 hits at load-1-1\n"
                               "achievement 1 condition 1 has 1 hit at load-1\n"
                               "achievement 1 triggers at load-1+4\n"
                               "achievement 2 never triggers\n"
                               "achievement 3 is stored as triggered at end\n");
    retrace_gives(0, "test", "load.rtest");
}

Test(playtest, a_new_marker_goes_to_meta_json_beside_what_is_there)
{
    retrace_gives(0, "mark", "boss", "halfway", "--at", "125");
    cr_assert(json_equal(
        parse_json(file_contents(scratch_path("boss/meta.json"), NULL)),
        make_json("{s:s, s:{s:i, s:i, s:i}}", "name", "boss", "markers", "fight", 110, "halfway", 125, "won", 140)));
}

Test(playtest, a_frame_that_meta_json_cannot_name_is_not_marked)
{
    scratch_text("boss/recording.txt", LOADED);
    assert_contains(retrace_gives(2, "mark", "boss", "early", "--at", "103").err, "cannot name frame 103");
    retrace_gives(0, "mark", "boss", "late", "--at", "108");
    cr_assert_str_eq(retrace_gives(0, "get", "boss", "--at", "late", "0x10").out, "1\n");
}

Test(playtest, a_cut_exports_every_value_with_its_recorded_numbers)
{
    scratch_text("boss/recording.txt", "frame,0x0010:u8,0x0020:u16\n1,0x0010=1,0x0020=500\n5,0x10=2\n"
                                       "3,0x0010=3\n6,0x10=4\n2,0x0010=5\n4\n");
    retrace_gives(0, "cut", "boss", "--from", "9", "-o", "cut.rtr");
    retrace_gives(0, "export", "cut.rtr", "--format", "recording", "-o", "out/");
    cr_assert_str_eq(file_contents(scratch_path("out/recording.txt"), NULL),
                     "frame,0x0010:u8,0x0020:u16\n6,0x0010=4,0x0020=500\n2,0x0010=5\n4\n");
    assert_contains(file_contents(scratch_path("out/meta.json"), NULL), "\"boss\"");
}

Test(playtest, a_replaced_scenario_keeps_no_old_screenshots)
{
    assert_ok(rtr_folder_make(scratch_path("out/screenshots"), &test_error));
    const char *old = scratch_text("out/screenshots/105.png", "old");
    const char *own = scratch_text("out/screenshots/title.png", "the user's");
    retrace_gives(0, "export", "boss", "--format", "recording", "-o", "out/", "--force");
    cr_assert(!rtr_file_exists(old) && rtr_file_exists(own));
}
