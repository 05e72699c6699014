/* Our menu program in the real core, through the command line. */
#include "replay/game_hash/game_hash.h"
#include "tests/pad/ps1/menu.h"
#include "tests/pad/ps1_support.h"
#include "trace/base/file.h"
#include "trace/base/picture.h"

#include <inttypes.h>
#include <retrace/trace.h>
#include <stdlib.h>

enum { SCRATCHPAD_ADDRESS = 0x200000, NO_CURSOR = -1 };

static const struct stop {
    const char *label;
    uint64_t frame;
    enum menu_page page;
    int row;
} walk[] = {
    {"title", 20, PAGE_TITLE, NO_CURSOR},     {"main", 48, PAGE_MAIN, 0},
    {"gallery", 76, PAGE_GALLERY, NO_CURSOR}, {"second-row", 124, PAGE_MAIN, 1},
    {"options", 152, PAGE_OPTIONS, 0},        {"sound", 180, PAGE_SOUND, NO_CURSOR},
    {"video", 248, PAGE_VIDEO, NO_CURSOR},    {"credits", 316, PAGE_CREDITS, NO_CURSOR},
};

#define record(content, trace, ...) \
    retrace_gives(0, "record", content, "--system-dir", ps1_guest(""), "-o", trace, __VA_ARGS__)

static void record_walk(const char *guest, const char *trace)
{
    record(ps1_guest(guest), trace, "--script", source_path("tests/pad/ps1/walk.pad"));
}

static rtr_trace *open_trace(const char *name)
{
    rtr_trace *trace;
    assert_ok(rtr_trace_open(scratch_path(name), &trace, &test_error));
    return trace;
}

static menu_status status_at(rtr_trace *trace, uint64_t frame)
{
    menu_status status;
    assert_ok(rtr_trace_read_memory(trace, frame, MENU_STATUS_ADDRESS, &status, sizeof status, &test_error));
    return status;
}

static void assert_memory_shows(rtr_trace *trace, uint64_t frame, const struct stop *stop)
{
    menu_status status = status_at(trace, frame);
    cr_assert_eq(status.page, stop->page, "%s: page %u", stop->label, status.page);
    cr_assert_eq(status.row, RTR_MAX(stop->row, 0), "%s", stop->label);
    uint8_t page;
    assert_ok(rtr_trace_read_memory(trace, frame, SCRATCHPAD_ADDRESS + MENU_SCRATCHPAD_BYTE, &page, 1, &test_error));
    cr_assert_eq(page, stop->page, "%s", stop->label);
}

static void assert_picture_shows(const char *folder, const struct stop *stop)
{
    size_t size;
    const char *png = file_contents(scratch_path(test_format("%s/%s.png", folder, stop->label)), &size);
    rtr_image image;
    assert_ok(rtr_image_from_png(png, size, &image, &test_error));
    cr_assert(image.width == MENU_WIDTH && image.height == MENU_HEIGHT, "%ux%u", image.width, image.height);
    for (int row = 0; row < 3; row++) {
        const uint8_t *pixel =
            image.rgb + 3 * ((MENU_ROWS_TOP + row * MENU_ROW_HEIGHT + 5) * MENU_WIDTH + MENU_CURSOR_LEFT + 5);
        /* The PS1 keeps five bits of each colour. */
        cr_assert_eq(pixel[0] >> 3, row == stop->row ? 31 : 0, "%s, row %d", stop->label, row);
        cr_assert_eq(pixel[2] >> 3, row == stop->row ? 31 : MENU_BLUE(stop->page) >> 3, "%s, row %d", stop->label, row);
    }
    free(image.rgb);
}

Test(ps1_menu, a_script_walks_it_and_the_walk_replays)
{
    record_walk("menu.exe", "walk.rtr");
    retrace_gives(0, "report", "walk.rtr", "-o", "shots");
    rtr_trace *trace = open_trace("walk.rtr");
    cr_assert(rtr_trace_covers(trace, 0, SCRATCHPAD_ADDRESS + 1024));
    cr_assert_eq(rtr_trace_marker_count(trace), RTR_COUNT(walk));
    for (size_t i = 0; i < RTR_COUNT(walk); i++) {
        uint64_t frame;
        cr_assert_str_eq(rtr_trace_marker_at(trace, i, &frame), walk[i].label);
        cr_assert_eq(frame, walk[i].frame, "%s is at %" PRIu64, walk[i].label, frame);
        assert_memory_shows(trace, frame, &walk[i]);
        assert_picture_shows("shots", &walk[i]);
    }
    rtr_trace_close(trace);
    retrace_gives(0, "replay", "walk.rtr");

    /* A recording that goes on from a frame has nothing before it, so its replay must begin by restoring. */
    retrace_gives(0, "export", "walk.rtr", "--format", "script", "--at", "options", "-o", "rest.pad");
    record(ps1_guest("menu.exe"), "rest.rtr", "--from", "walk.rtr", "--at", "options", "--script", "rest.pad");
    retrace_gives(0, "replay", "rest.rtr");
    retrace_gives(0, "report", "rest.rtr", "-o", "restored");
    trace = open_trace("rest.rtr");
    for (const struct stop *stop = walk; stop < walk + RTR_COUNT(walk); stop++) {
        if (stop->frame > rtr_trace_first_frame(trace)) {
            assert_memory_shows(trace, stop->frame, stop);
            assert_picture_shows("restored", stop);
        }
    }
    rtr_trace_close(trace);
}

Test(ps1_menu, a_shot_is_of_its_very_frame)
{
    record(ps1_guest("menu.exe"), "exact.rtr", "--script",
           scratch_text("exact.pad", "wait 10\nsnap before\nsnap pressed START\nsnap entered X"));
    retrace_gives(0, "report", "exact.rtr", "-o", "shots");
    assert_picture_shows("shots", &(struct stop){"before", 10, PAGE_TITLE, NO_CURSOR});
    assert_picture_shows("shots", &(struct stop){"pressed", 11, PAGE_MAIN, 0});
    assert_picture_shows("shots", &(struct stop){"entered", 12, PAGE_GALLERY, NO_CURSOR});
}

Test(ps1_menu, the_same_script_linked_into_the_guest_walks_the_same_pages)
{
    record(ps1_guest("menu_scripted.exe"), "self.rtr", "--frames", "340");
    rtr_trace *trace = open_trace("self.rtr");
    uint64_t last = rtr_trace_last_frame(trace);
    uint64_t boot_frames = last + 1 - status_at(trace, last).ticks;
    const char *expected = "";
    for (size_t i = 0; i < RTR_COUNT(walk); i++) {
        assert_memory_shows(trace, boot_frames + walk[i].frame, &walk[i]);
        expected = test_format("%sJCPADSHOT label=%s frame=%" PRIu64 " tick=%" PRIu64 "\n", expected, walk[i].label,
                               walk[i].frame, walk[i].frame);
    }
    char log[MENU_LOG_SIZE];
    assert_ok(rtr_trace_read_memory(trace, last, MENU_LOG_ADDRESS, log, sizeof log, &test_error));
    cr_assert_str_eq(log, expected);
    rtr_trace_close(trace);
}

Test(ps1_menu, a_moved_row_is_named_by_its_shot_and_frame)
{
    record_walk("menu.exe", "old.rtr");
    record_walk("menu_moved.exe", "new.rtr");
    const char *report = retrace_gives(1, "report", "new.rtr", "--against", "old.rtr", "-o", "shots").out;
    cr_assert_eq(strstr(report, "options: frame 152, changed"), report, "%s", report);
    assert_contains(report, "sound: frame 180, changed");
    assert_contains(report, "3 of 8 shots differ");
    cr_assert(rtr_file_exists(scratch_path("shots/diff/options.png")));

    /* CROSS opens the page on frame 132. */
    const char *diff = retrace_gives(1, "diff", "old.rtr", "new.rtr").out;
    assert_contains(diff, "132");
    assert_contains(diff, "options");
}

Test(ps1_menu, every_button_and_stick_position_reaches_the_guest_on_both_ports)
{
    enum { BOOT = 5 };
    rtr_buffer script = {0};
    rtr_buffer_printf(&script, "wait %d\n", BOOT);
    static const char *const buttons[] = {"SELECT", "L3", "R3", "START", "UP",       "RIGHT",  "DOWN",  "LEFT",
                                          "L2",     "R2", "L1", "R1",    "TRIANGLE", "CIRCLE", "CROSS", "SQUARE"};
    for (int i = 0; i < 64; i++)
        rtr_buffer_printf(&script, "hold %s+LX=%d+LY=%d+RX=%d+RY=%d+P2:%s+P2:RY=%d 1\n", buttons[i % 16], i - 128,
                          i - 64, i, i + 64, buttons[15 - i % 16], -i);
    record(ps1_guest("menu.exe"), "sticks.rtr", "--option", "pad1=analog", "--option", "pad2=dualshock", "--script",
           scratch_file("sticks.pad", script.data, script.size));
    rtr_buffer_free(&script);

    rtr_trace *trace = open_trace("sticks.rtr");
    for (int i = 0; i < 64; i++) {
        rtr_input sent = {
            .ports = {{(uint16_t)(1 << i % 16), {(int8_t)(i - 128), (int8_t)(i - 64), (int8_t)i, (int8_t)(i + 64)}},
                      {(uint16_t)(0x8000 >> i % 16), {0, 0, 0, (int8_t)-i}}}};
        menu_status status = status_at(trace, BOOT + i);
        cr_assert_arr_eq(&status.input, &sent, sizeof sent, "in round %d", i);
    }
    rtr_trace_close(trace);
    retrace_gives(0, "replay", "sticks.rtr");
}

Test(ps1_menu, a_stick_on_a_digital_pad_is_pointed_out)
{
    run_result result =
        record(ps1_guest("menu.exe"), "run.rtr", "--script", scratch_text("stick.pad", "wait 3\nhold P2:LX=90 3"));
    assert_contains(result.err, "pad2=analog");
    rtr_trace *trace = open_trace("run.rtr");
    cr_assert_arr_eq(status_at(trace, 5).pad_ids, ((uint8_t[]){0x41, 0x41}), RTR_PORT_COUNT);
    rtr_trace_close(trace);
    result = retrace_gives(2, "record", ps1_guest("menu.exe"), "--system-dir", ps1_guest(""), "--option", "pad1=wheel",
                           "--frames", "1", "-o", "bad.rtr");
    assert_contains(result.err, "flightstick");
}

Test(ps1_menu, it_boots_from_a_disc_and_restores_in_the_middle_of_reading)
{
    make_disc("menu", (disc_desc){.licence = "Licensed by America", .program = ps1_guest("menu.exe")});
    scratch_text("discs.m3u", "menu.cue\r\n");
    record("discs.m3u", "disc.rtr", "--script", scratch_text("start.pad", "wait 100\ntap START\nshot main"));
    retrace_gives(0, "report", "disc.rtr", "-o", "shots");
    assert_picture_shows("shots", &walk[1]);
    retrace_gives(0, "replay", "disc.rtr", "--at", "20", "-o", "tail.rtr");
    retrace_gives(0, "replay", "tail.rtr");
}

Test(ps1_menu, a_replay_points_out_another_bios_or_a_rebuilt_disc)
{
    const char *cue = make_disc("game", (disc_desc){.licence = "Licensed by", .program = ps1_guest("menu.exe")});
    cr_assert_str_empty(record(cue, "old.rtr", "--frames", "2").err);
    cr_assert_str_empty(retrace_gives(0, "replay", "old.rtr").err);
    make_disc("game", (disc_desc){.licence = "Licensed by", .program = ps1_guest("menu_moved.exe")});
    size_t size;
    char *rom = (char *)file_contents(ps1_guest("scph5501.bin"), &size);
    rom[size - 1] = 1;
    scratch_file("other/scph5501.bin", rom, size);
    const char *warnings = retrace_gives(0, "replay", "old.rtr", "--system-dir", "other").err;
    assert_contains(warnings, "another bios");
    assert_contains(warnings, "another disc");
}

/* The core aborts without the BIOS that it wants, so each pair of runs shows that it wants the one we name. */
Test(ps1_menu, the_bios_that_is_asked_for_is_the_one_the_core_needs)
{
    static const struct {
        disc_desc disc;
        const char *bios;
    } cases[] = {
        {{.configuration = "BOOT = cdrom:\\SLES_123.45;1\r\n", .licence = "Licensed  by America"}, "scph5502.bin"},
        {{.configuration = "BOOT=CDROM:\\SCPS_100.01;1"}, "scph5500.bin"},
        {{.configuration = "BOOT=cdrom:\\SLUS_000.01;1", .licence = "Licensed  by Europe"}, "scph5501.bin"},
        {{.configuration = "BOOT=cdrom:\\SLEEP.EXE;1"}, "scph5501.bin"},
        {{.configuration = "BOOT=cdrom:\\MAIN.EXE;1", .licence = "  Licensed  by  Euro pe"}, "scph5502.bin"},
        {{.licence = "Licensed  by Japan"}, "scph5500.bin"},
    };
    size_t size;
    const char *rom = file_contents(ps1_guest("scph5501.bin"), &size);
    for (size_t i = 0; i < RTR_COUNT(cases); i++) {
        const char *cue = make_disc("game", cases[i].disc);
        const char *folder = test_format("system%zu", i);
        scratch_text(test_format("%s/other.bin", folder), "");
        run_result result = retrace_gives(2, "record", cue, "--system-dir", folder, "--frames", "1", "-o", "no.rtr");
        assert_contains(result.err, test_format("the PS1 BIOS %s", cases[i].bios));
        scratch_file(test_format("%s/%s", folder, cases[i].bios), rom, size);
        retrace_gives(0, "record", cue, "--system-dir", folder, "--frames", "1", "-o", "yes.rtr", "--force");
    }
    cr_assert_not(rtr_file_exists(scratch_path("no.rtr")));
}

Test(ps1_menu, bad_content_is_refused_with_its_cause)
{
    static const uint8_t zeros[40 * RAW_SECTOR];
    const char *cue = make_disc("game", (disc_desc){0});
    scratch_file("game.bin", zeros, sizeof zeros);
    const char *exe = scratch_file("cut.exe", file_contents(ps1_guest("menu.exe"), NULL), 4096);
    const char *const cases[][2] = {{cue, "not a data sector"}, {exe, "text size"}};
    for (size_t i = 0; i < RTR_COUNT(cases); i++)
        assert_contains(
            retrace_gives(2, "record", cases[i][0], "--system-dir", ps1_guest(""), "--frames", "1", "-o", "a.rtr").err,
            cases[i][1]);
    assert_contains(retrace_gives(2, "record", ps1_guest("menu.exe"), "--frames", "1", "-o", "a.rtr").err,
                    "--system-dir");
}

Test(ps1_menu, a_recording_keeps_the_games_hash)
{
    char expected[RTR_GAME_HASH_TEXT];
    assert_ok(rtr_game_hash(rtr_console_map_find("ps1"), ps1_guest("menu.exe"), expected, &test_error));
    record(ps1_guest("menu.exe"), "a.rtr", "--frames", "2");
    rtr_trace *trace = open_trace("a.rtr");
    cr_assert_str_eq(rtr_trace_property(trace, "content.ra_hash"), expected);
    rtr_trace_close(trace);
}
