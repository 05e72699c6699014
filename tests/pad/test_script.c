#include "engine/pad/script.h"
#include "tests/support/support.h"

#include <inttypes.h>

static char warnings[4096];

static void note_warning(void *user, const char *message)
{
    (void)user;
    size_t used = strlen(warnings);
    snprintf(warnings + used, sizeof warnings - used, "%s\n", message);
}

static bool parse(const char *text, size_t size, rtr_script **script)
{
    warnings[0] = 0;
    return rtr_script_parse("route.pad", text, size, (rtr_warnings){.report = note_warning}, script, &test_error);
}

/* "FRAME:INPUT" at each change, "FRAME@LABEL" at each shot, and "=LENGTH". Frees the script. */
static const char *timeline_of(rtr_script *script)
{
    rtr_buffer text = {0};
    rtr_input last = {0};
    for (uint64_t frame = 0; frame < rtr_script_length(script); frame++) {
        rtr_move next = rtr_script_next(script);
        for (unsigned port = 0; port < RTR_PAD_COUNT; port++) {
            const rtr_pad *pad = &next.input.ports[port];
            if (memcmp(pad, &last.ports[port], sizeof *pad) == 0)
                continue;
            rtr_buffer_printf(&text, "%" PRIu64 ":%s%x", frame, port ? "p2:" : "", pad->buttons);
            if (pad->axes[0] || pad->axes[1] || pad->axes[2] || pad->axes[3])
                rtr_buffer_printf(&text, "(%d,%d,%d,%d)", pad->axes[0], pad->axes[1], pad->axes[2], pad->axes[3]);
            rtr_buffer_printf(&text, " ");
        }
        if (next.shot)
            rtr_buffer_printf(&text, "%" PRIu64 "@%s ", frame, next.shot);
        last = next.input;
    }
    rtr_buffer_printf(&text, "=%" PRIu64, rtr_script_length(script));
    rtr_move beyond = rtr_script_next(script);
    cr_assert(!beyond.shot && memcmp(&beyond.input, &(rtr_input){0}, sizeof beyond.input) == 0);
    rtr_script_free(script);
    const char *kept = test_format("%s", (char *)text.data);
    rtr_buffer_free(&text);
    return kept;
}

static const char *timeline(const char *text)
{
    rtr_script *script;
    assert_ok(parse(text, strlen(text), &script));
    return timeline_of(script);
}

#define assert_plays(text, expected) cr_assert_str_eq(timeline(text), expected, "%s\nplays %s", text, timeline(text))

Test(script, the_clock_is_the_original_one)
{
    assert_plays("", "=0");
    assert_plays("wait", "=1");
    assert_plays("wait 7\nwait 2s\nwait 1S", "=187");
    assert_plays("tap START", "0:8 12:0 =20");
    assert_plays("press START 3\ntap START 1", "0:8 3:0 11:8 12:0 =20");
    assert_plays("hold UP\nhold DOWN 2", "0:10 12:40 =14");
    assert_plays("shot a\nscreenshot b 5\nmark c 1s", "0@a 13@b 81@c =89");
    assert_plays("shot a 0", "0@a =8");
    cr_assert_str_empty(warnings);
}

Test(script, the_menu_route_gives_its_sixteen_marker_frames)
{
    static const uint64_t frames[] = {2888, 3416, 3994, 4592, 5100, 5678,  6256,  6884,
                                      7452, 8030, 8658, 9226, 9854, 10382, 10960, 11518};
    rtr_script *script;
    assert_ok(rtr_script_load(source_path("tests/pad/menu_route.pad"), (rtr_warnings){0}, &script, &test_error));
    cr_assert_eq(rtr_script_length(script), 11526);
    size_t found = 0;
    for (uint64_t frame = 0; frame < rtr_script_length(script); frame++) {
        if (!rtr_script_next(script).shot)
            continue;
        cr_assert_lt(found, RTR_COUNT(frames));
        cr_assert_eq(frame, frames[found++]);
    }
    cr_assert_eq(found, RTR_COUNT(frames));
    rtr_script_free(script);
}

Test(script, ten_minutes_are_36000_frames)
{
    rtr_script *script;
    assert_ok(rtr_script_load(shared_path_or_skip("games/ten-minutes.pad"), (rtr_warnings){0}, &script, &test_error));
    cr_assert_eq(rtr_script_length(script), 36000);
    rtr_script_free(script);
}

Test(script, every_button_has_its_bit)
{
    static const char *const names[] = {"select", "l3", "r3", "start", "up",       "right",  "down",  "left",
                                        "l2",     "r2", "l1", "r1",    "triangle", "circle", "cross", "square"};
    for (unsigned bit = 0; bit < RTR_COUNT(names); bit++)
        assert_plays(test_format("hold %s 1", names[bit]), test_format("0:%x =1", 1U << bit));
    assert_plays("hold x 1\nhold O 1", "0:4000 1:2000 =2");
    assert_plays("hold A 1\nhold B 1\nhold Y 1\nhold snes_x 1\nhold L 1\nhold R 1",
                 "0:2000 1:4000 2:8000 3:1000 4:400 5:800 =6");
    assert_plays("HoLd Up+lEFT,Cross 1", "0:4090 =1");
}

Test(script, durations_mean_what_they_say)
{
    assert_plays("wait 1.5s", "=90");
    assert_plays("wait .25S", "=15");
    assert_plays("wait 500ms", "=30");
    assert_plays("wait 16.7ms", "=1");
    assert_plays("wait 2sec\nwait 1second", "=180");
    assert_plays("wait 1.5min", "=5400");
    assert_plays("wait 010\nwait 3f\nwait 2.0frames", "=15");
}

Test(script, files_as_people_save_them_play_the_same)
{
    const char *expected = "2:8 5:0 13@Menu#1 =21";
    assert_plays("wait 2\ntap START 3\nshot Menu#1\n", expected);
    assert_plays("\xef\xbb\xbfwait 2\r\ntap START 3\r\nshot Menu#1\r\n", expected);
    assert_plays("wait 2\rtap START 3\rshot Menu#1", expected);
    assert_plays("  # caf\xe9\n\n\twait\t2# why\n tap  START 3 # 4 5\nshot Menu#1 # x 9\n \n", expected);
}

Test(script, repeats_nest_and_number_their_shots)
{
    assert_plays("repeat 2\n hold UP 1\n repeat 2\n  snap p{n}x\n end\nend\nsnap {n}",
                 "0:10 1:0 1@p1-1x 2@p1-2x 3:10 4:0 4@p2-1x 5@p2-2x 6@{n} =7");
    rtr_script *script;
    const char *long_one = "repeat 30000\nrepeat 30000\nwait\nend\nend";
    assert_ok(parse(long_one, strlen(long_one), &script));
    cr_assert_eq(rtr_script_length(script), 900000000);
    rtr_script_free(script);
}

Test(script, sticks_and_the_second_port)
{
    assert_plays("hold LX=-128+ry=127,p2:START+P2:LY=5 2", "0:0(-128,0,0,127) 0:p2:8(0,5,0,0) =2");
    assert_plays("hold LSTICK_UP+rstick_right 1", "0:0(0,-128,127,0) =1");
    assert_plays("port 2\nhold UP+P1:DOWN 1\nport 1\nhold UP 1", "0:40 0:p2:10 1:10 1:p2:0 =2");
    assert_plays("repeat 2\nhold UP 1\nport 2\nend\nhold UP 1", "0:10 2:0 2:p2:10 =3");
}

Test(script, kept_buttons_stay_down_under_other_commands)
{
    assert_plays("keep RIGHT+L1\ntap X 2\nrelease L1\nshot a\nrelease\nwait", "0:4420 2:420 10:20 10@a 18:0 =19");
    assert_plays("keep LX=9+LY=4\nhold LX=0 1\nwait\nrelease LX\nwait\nkeep LY=0\nwait",
                 "0:0(0,4,0,0) 1:0(9,4,0,0) 2:0(0,4,0,0) 3:0 =4");
}

Test(script, quoted_labels_hold_any_text)
{
    assert_plays("snap \"a \\\"b\\\" #\\\\\\x41\" UP # c\nsnap ../<i>\xc3\xa9",
                 "0:10 0@a \"b\" #\\A 1:0 1@../<i>\xc3\xa9 =2");
    assert_plays(test_format("snap a%0254d", 0), test_format("0@a%0254d =1", 0));
}

Test(script, mistakes_name_the_line_and_the_cause)
{
    const char *const cases[][2] = {
        {"wait\r\n\r\ntap STRAT", "route.pad:3: unknown button 'STRAT'"},
        {"wait\r\rjump", "route.pad:3: unknown command 'jump'"},
        {"tap\xc2\xa0X", "unknown command 'tap\\xc2\\xa0X'"},
        {"tap", "a button is missing after 'tap'"},
        {"tap UP+ X", "a button is missing in 'UP+'"},
        {"tap UP X", "expected a duration, not 'X'"},
        {"tap X 3 4", "unexpected '4'"},
        {"shot", "a label is missing after 'shot'"},
        {"shot # x", "a label is missing"},
        {"shot \"\"", "1 to 255 bytes"},
        {"shot \"a b", "no closing quote"},
        {"shot \"a\\x00\"", "bad escape"},
        {"shot caf\xe9", "route.pad:1: the label is not UTF-8"},
        {test_format("shot a%0255d", 0), "1 to 255 bytes"},
        {test_format("repeat 1000\nshot {n}%0252d\nend", 0), "route.pad:2: with the number of its round"},
        {"wait -3", "expected a duration, not '-3'"},
        {"wait 3h", "expected a duration"},
        {"wait 1,5s", "expected a duration"},
        {"wait 1.5", "frames come whole"},
        {"wait 1ms", "less than half a frame"},
        {"wait 1.00001s", "too many decimals"},
        {"wait 4294967297", "too long a duration"},
        {"wait 999999999s", "too long a duration"},
        {"wait 1000000000\nwait 1000000000", "route.pad:2: this makes the script longer"},
        {"repeat 65536\nrepeat 65536\nwait\nend\nend", "route.pad:1: this makes the script longer"},
        {"hold LX=128", "from -128 to 127"},
        {"hold LX", "from -128 to 127"},
        {"hold LX=-", "from -128 to 127"},
        {"hold P5:X", "no such port"},
        {"port 0", "the ports are 1 to 4"},
        {"repeat", "a number is missing"},
        {"repeat 0\nwait\nend", "a number of rounds"},
        {"wait\nrepeat 2\nwait", "route.pad:2: this repeat has no end"},
        {"end", "this end has no repeat"},
        {"repeat 9\nkeep X\nend", "takes any time"},
        {"repeat 1\nrepeat 1\nrepeat 1\nrepeat 1\nrepeat 1\nrepeat 1\nrepeat 1\nrepeat 1\nrepeat 1",
         ":9: repeats nest"},
    };
    rtr_script *script;
    for (size_t i = 0; i < RTR_COUNT(cases); i++)
        assert_fails(parse(cases[i][0], strlen(cases[i][0]), &script), cases[i][1]);
}

Test(script, likely_slips_keep_the_original_meaning_and_warn)
{
    assert_plays("wait 0\nhold UP 0", "1:10 =13");
    assert_contains(warnings, "route.pad:2: a duration of 0 means the default, which here is 12");
    assert_plays("shot 30", "0@30 =8");
    assert_contains(warnings, "route.pad:1: '30' is the label");
    assert_plays("shot a\nshot b\nshot a", "0@a 8@b 16@a =24");
    assert_contains(warnings, "route.pad:3: 'a' is also the label on line 1");
    assert_plays("repeat 2\nsnap a\nend", "0@a 1@a =2");
    assert_contains(warnings, "only the last round");
    assert_plays("hold A 1\nhold X 1", "0:2000 1:4000 =2");
    assert_contains(warnings, "route.pad:2: X is CROSS");
}

Test(script, damaged_scripts_are_refused_or_play_to_their_end)
{
    static const char sound[] =
        "repeat 3\nport 2\ntap X+LX=-9 .1s\nshot \"a\\x41{n}\" 2\nkeep P1:UP\nend\nrelease\nsnap b O";
    static const char letters[] = "\0\n\r \"\\#+=-.:019sx{";
    uint64_t seed = 5;
    unsigned refused = 0;
    for (unsigned round = 0; round < 4000; round++) {
        char text[sizeof sound];
        memcpy(text, sound, sizeof text);
        text[random_below(&seed, sizeof text)] = letters[random_below(&seed, sizeof letters)];
        size_t size = round % 2 ? sizeof text - 1 : random_below(&seed, sizeof text);
        rtr_script *script;
        if (parse(text, size, &script)) {
            timeline_of(script);
        } else {
            assert_contains(test_error.message, "route.pad:");
            refused++;
        }
    }
    cr_assert(refused > 0 && refused < 4000);
}
