#include "tests/pad/shot_support.h"
#include "trace/base/file.h"

#include <retrace/trace.h>

static void capture(const char *name, uint8_t shade)
{
    rtr_buffer png = shade_png(shade);
    scratch_file(name, png.data, png.size);
    rtr_buffer_free(&png);
}

/* A capture every five frames, whose shade is its frame. */
static void make_run(const char *log)
{
    scratch_text("run/regtest.log", log);
    for (unsigned frame = 5; frame <= 120; frame += 5)
        if (frame <= 50 || frame >= 80)
            capture(test_format("run/frames/My Game/frame_%0*u.png", frame % 2 ? 5 : 1, frame), (uint8_t)frame);
    scratch_text("run/frames/frame_notes.png", "");
}

static json_int_t number_of(const char *label, const char *key)
{
    return json_integer_value(json_object_get(manifest_entry("out", label), key));
}

Test(duckstation, each_marker_gets_the_first_capture_at_or_after_its_tick)
{
    make_run("booting \xff\r\n"
             "JCPADSHOT label=again frame=1 tick=6\r\n"
             "\x1b[1;37m[   0.51] I/TTY: JCPADSHOT label=late frame=3 tick=11\x1b[0m\r\n"
             "JCPADSHOT label=same tick frame=4 tick=11\r\n"
             "JCPADSHOT label=exact frame=9 tick=20\r"
             "JCPADSHOT label=tickless frame=31\r\n"
             "JCPADSHOT label=farthest frame=60 tick=68\r\n"
             "JCPADSHOT label=again frame=90 tick=96");
    retrace_gives(0, "import", "run", "-o", "run.rtr");
    retrace_gives(0, "report", "run.rtr", "-o", "out");
    static const struct {
        const char *label;
        int tick;
        int capture;
    } expected[] = {{"late", 11, 15},     {"same tick", 11, 15}, {"exact", 20, 20},
                    {"tickless", 31, 35}, {"farthest", 68, 80},  {"again", 96, 100}};
    for (size_t i = 0; i < RTR_COUNT(expected); i++) {
        const char *label = expected[i].label;
        const char *file = json_string_value(json_object_get(manifest_entry("out", label), "file"));
        cr_assert_eq(shade_of(test_format("out/%s", file)), expected[i].capture, "%s", label);
        cr_assert_eq(number_of(label, "frame"), expected[i].tick);
        cr_assert_eq(number_of(label, "distance"), expected[i].capture - expected[i].tick);
    }
    cr_assert_str_eq(retrace_gives(0, "get", "run.rtr", "--at", "late", "capture.distance").out, "4\n");
    retrace_gives(0, "report", "run/regtest.log", "--against", "run.rtr");

    capture("run/frames/My Game/frame_20.png", 0);
    assert_contains(retrace_gives(1, "report", "run", "--against", "run.rtr").out, "exact: frame 20, changed");
    assert_contains(retrace_gives(1, "diff", "run", "run.rtr").out, "exact");
}

Test(duckstation, a_capture_that_is_too_far_is_no_screenshot)
{
    make_run("JCPADSHOT label=near frame=5 tick=5\nJCPADSHOT label=far frame=60 tick=67\n");
    assert_contains(retrace_gives(2, "import", "run", "-o", "run.rtr").err,
                    "regtest.log:2: no screenshot for 'far' at tick 67: the next capture is frame 80, at distance 13");
    cr_assert_not(rtr_file_exists(scratch_path("run.rtr")));
    retrace_gives(0, "import", "run", "-o", "wide.rtr", "--set", "max-distance=13");
    assert_contains(retrace_gives(0, "import", "run", "-o", "some.rtr", "--set", "missing=warn").err, "'far'");
    retrace_gives(0, "report", "some.rtr", "-o", "out");
    cr_assert(manifest_entry("out", "near") && !manifest_entry("out", "far"));
    assert_contains(retrace_gives(2, "import", "run", "-o", "run.rtr", "--set", "distance=1").err, "max-distance=");
}

Test(duckstation, a_broken_run_is_refused_with_its_cause)
{
    make_run("");
    capture("run/frames/older/frame_10.png", 1);
    scratch_text("run/frames/frame_60.png", "not a picture");
    const char *const cases[][2] = {
        {"nothing\n", "no JCPADSHOT lines"},
        {"JCPADSHOT label=a frame=1 tick=121\n", "the captures end before it, at frame 120"},
        {"\nJCPADSHOT label=a frame=x\n", "regtest.log:2: expected"},
        {"JCPADSHOT label=a frame=20 tick=\n", "regtest.log:1: expected"},
        {"JCPADSHOT label=a frame=90 tick=9", "cut off"},
        {"JCPADSHOT label=a frame=1 tick=99999999999999999999999\n", "more than a PS1 can count"},
        {"JCPADSHOT label=\xff frame=1\n", "UTF-8"},
        {"JCPADSHOT label=a frame=9\n", "are both frame 10"},
        {"JCPADSHOT label=a frame=59\n", "frame_60.png: not a readable PNG"},
    };
    for (size_t i = 0; i < RTR_COUNT(cases); i++) {
        scratch_text("run/regtest.log", cases[i][0]);
        assert_contains(retrace_gives(2, "import", "run", "-o", "run.rtr").err, cases[i][1]);
    }
    scratch_text("bare/regtest.log", "JCPADSHOT label=a frame=1\n");
    assert_contains(retrace_gives(2, "import", "bare", "-o", "run.rtr").err, "bare/frames");
}
