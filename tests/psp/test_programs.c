/* Our own guest programs, recorded as a user would. */
#include "tests/psp/guests.h"
#include "trace/base/file.h"
#include "trace/base/picture.h"

#include <stdlib.h>
#include <unistd.h>

static const char *expected_output(const char *name)
{
    return file_contents(source_path(test_format("tests/psp/guest/%s.expected", name)), NULL);
}

static json_t *diagnosis_of(const char *trace)
{
    return parse_json(retrace_gives(0, "diagnose", trace, "--json").out);
}

Test(psp_programs, the_kernel_gives_the_expected_output)
{
    static const char *const names[] = {"hello", "objects", "threads", "time"};
    for (size_t i = 0; i < RTR_COUNT(names); i++) {
        retrace_gives(0, "record", psp_guest(names[i], "program.elf"), "-o", "run.rtr", "--force");
        cr_expect_str_eq(output_of("run.rtr"), expected_output(names[i]));
        retrace_gives(0, "replay", "run.rtr");
    }
}

Test(psp_programs, an_unimplemented_call_is_named)
{
    run_result run = retrace_gives(0, "record", psp_guest("hello", "hello.elf"), "-o", "run.rtr");
    assert_contains(run.err, "sceImaginary:12345678, which is not implemented");
    const json_t *missing = json_array_get(json_object_get(diagnosis_of("run.rtr"), "unimplemented"), 0);
    cr_assert(json_equal(missing,
                         make_json("{s:s, s:i, s:i}", "name", "sceImaginary:12345678", "count", 2, "first_frame", 0)));
}

Test(psp_programs, diagnose_names_the_failed_calls_before_a_fault)
{
    run_result run = retrace_gives(1, "record", psp_guest("faults", "m.elf"), "-o", "run.rtr");
    assert_contains(run.err, "uses sceHttpInit (sceHttp:AB1ABE07)");
    const char *report = retrace_gives(0, "diagnose", "run.rtr").out;
    assert_contains(report, "Last failure   frame 0: sceIoOpen host0:/sounds/caf\xc3\xa9?.wav: no such file or folder");
    assert_contains(report, "before the fault\n"
                            "  frame 0: sceKernelDeleteSema: no such semaphore (0x80020199)\n"
                            "  frame 0: sceHttpInit (sceHttp:AB1ABE07): not implemented here (0x8002013a)\n"
                            "  frame 0: sceIoOpen nowhere0:/a.txt: no such device (0x80020321)\n");
    json_t *diagnosis = diagnosis_of("run.rtr");
    cr_assert_eq(json_array_size(json_object_get(diagnosis, "failed_calls")), 4);
    cr_assert_eq(json_array_size(json_object_get(diagnosis, "missing_files")), 2);
    const json_t *lacking = json_array_get(json_object_get(diagnosis, "unimplemented"), 0);
    cr_assert_str_eq(json_string_value(json_object_get(lacking, "name")), "sceHttpInit");
}

Test(psp_programs, calls_read_as_text_and_are_checked_in_both_versions)
{
    const char *old = source_path("tests/golden/1/square-cut.rtr");
    const char *program = source_path("tests/golden/1/square.elf");
    retrace_gives(0, "replay", old, "--content", program, "-o", "new.rtr");
    retrace_gives(0, "diff", old, "new.rtr", "--only", "psp.calls");
    const char *calls = retrace_gives(0, "changes", "new.rtr", "psp.calls").out;
    assert_contains(calls, "46\t\"sceUtilityMsgDialogUpdate(1) waits\"\n");
    cr_assert_str_eq(calls, retrace_gives(0, "changes", old, "psp.calls").out);
}

static const char *set_up_files(void)
{
    assert_ok(rtr_folder_make(scratch_path("game/data"), &test_error));
    scratch_text("secret.txt", "secret");
    scratch_text("game/data/Note.txt", "from host");
    scratch_text("game/data/doomed.txt", "doomed");
    cr_assert_eq(symlink("../../secret.txt", scratch_path("game/data/link")), 0);
    return psp_guest("files", "game/files.elf");
}

Test(psp_programs, files_stay_inside_their_mounts_and_writes_in_the_overlay)
{
    retrace_gives(0, "record", set_up_files(), "-o", "run.rtr");
    cr_assert_str_eq(output_of("run.rtr"), expected_output("files"));
    cr_assert_str_eq(file_contents(scratch_path("game/data/Note.txt"), NULL), "from host");
    cr_assert(rtr_file_exists(scratch_path("game/data/doomed.txt")) &&
              !rtr_file_exists(scratch_path("game/data/renamed.txt")));
    retrace_gives(0, "replay", "run.rtr", "--at", "3");
}

Test(psp_programs, a_stripped_trace_checks_host_files_and_output_and_names_no_folder)
{
    retrace_gives(0, "record", set_up_files(), "--option", "host0=.", "-o", "run.rtr");
    retrace_gives(0, "strip", "run.rtr", "-o", "bare.rtr");
    cr_assert_null(strstr(retrace_gives(0, "info", "bare.rtr", "--json").out, "game/"));
    retrace_gives(0, "replay", "bare.rtr");

    scratch_text("game/data/Note.txt", "FROM host");
    const char *out = retrace_gives(1, "replay", "bare.rtr").out;
    assert_contains(out, "psp.host.check");
    assert_contains(out, "stdout.check");

    scratch_text("game/data/Note.txt", "from host");
    cr_assert_eq(rename(scratch_path("game"), scratch_path("moved")), 0);
    assert_contains(retrace_gives(2, "replay", "bare.rtr", "--content", "moved/files.elf").err, "'program'");
}

Test(psp_programs, a_changed_host_file_is_named_by_the_replay)
{
    retrace_gives(0, "record", set_up_files(), "-o", "run.rtr");
    scratch_text("game/data/Note.txt", "from HOST");
    assert_contains(retrace_gives(1, "replay", "run.rtr").out, "data/Note.txt");
}

Test(psp_programs, a_fault_names_the_address_and_the_thread)
{
    static const char *const faults[] = {"read from the bad address 0x00001230", "write to the bad address 0x00001230",
                                         "jump to the bad address 0x00001230", "0x00001230 by sceRtcGetCurrentTick"};
    for (size_t i = 0; i < RTR_COUNT(faults); i++) {
        const char *program = psp_guest("faults", test_format("%c.elf", "rwjk"[i]));
        assert_contains(retrace_gives(1, "record", program, "-o", "run.rtr", "--force").err, faults[i]);
        const char *reason =
            json_string_value(json_object_get(json_object_get(diagnosis_of("run.rtr"), "stop"), "reason"));
        assert_contains(reason, "(pc 0x");
        assert_contains(reason, "'culprit')");
        cr_assert_str_eq(output_of("run.rtr"), "before\n");
    }
}

Test(psp_programs, rough_use_neither_harms_nor_holds_the_host)
{
    assert_ok(rtr_folder_make(scratch_path("game"), &test_error));
    run_result run =
        retrace_gives(0, "record", psp_guest("rough", "game/rough.elf"), "--frames", "3", "-o", "game/run.rtr");
    assert_contains(run.err, "imaginary.prx");
    assert_contains(output_of("game/run.rtr"), "rough.elf\ndecoded 0\n");
    cr_assert_leq(strtol(retrace_gives(0, "get", "game/run.rtr", "psp.ge.primitives").out, NULL, 10), 1000);
    retrace_gives(0, "replay", "game/run.rtr");
}

Test(psp_programs, output_can_be_asserted)
{
    static const char *const claims[][2] = {
        {"output is \"before\\n\"", "output is bef"},
        {"output contains fore", "output contains after"},
        {"output never contains after", "output never contains fore"},
        {"output contains \"re\\r\\n\"", "output never contains \"re\\r\\n\""},
        {"output matches same.txt", "output matches longer.txt"},
    };
    retrace_gives(1, "record", psp_guest("faults", "r.elf"), "-o", "run.rtr");
    scratch_text("same.txt", "before\r\n");
    scratch_text("longer.txt", "before\nafter\n");
    for (size_t i = 0; i < RTR_COUNT(claims); i++)
        for (int fails = 0; fails < 2; fails++)
            retrace_gives(fails, "test",
                          scratch_text("a.rtest", test_format("test it\nmachine faults\n%s\n", claims[i][fails])),
                          "--trace", "run.rtr");
}

Test(psp_programs, diagnose_explains_a_sleep_and_a_spin)
{
    retrace_gives(0, "record", psp_guest("faults", "s.elf"), "--frames", "3000", "-o", "asleep.rtr");
    retrace_gives(0, "strip", "asleep.rtr", "-o", "stripped.rtr");
    assert_contains(retrace_gives(2, "diagnose", "stripped.rtr").err, "is stripped");
    assert_contains(retrace_gives(2, "report", "asleep.rtr", "--against", "stripped.rtr").err, "is stripped");
    const char *report = retrace_gives(0, "diagnose", "asleep.rtr").out;
    assert_contains(report, "'culprit' in sceKernelWaitThreadEnd");
    assert_contains(report, "a wake-up in sceKernelSleepThread");
    assert_contains(report, "blank");
    cr_assert_lt(json_integer_value(json_object_get(diagnosis_of("asleep.rtr"), "instructions")), 10000,
                 "idle is skipped");

    retrace_gives(0, "record", psp_guest("faults", "x.elf"), "--frames", "2", "-o", "spinning.rtr");
    report = retrace_gives(0, "diagnose", "spinning.rtr").out;
    assert_contains(report, "running");
    assert_contains(strstr(report, "Hot PCs"), "0x08804");
}

Test(psp_programs, a_run_repeats_and_is_restored_in_a_fresh_process)
{
    const char *game = psp_guest("game", "game.elf");
    const char *script = scratch_text("route.pad", "wait 50\nhold CROSS 20\nwait 1500\nhold CROSS 7\nwait 1000\n");
    retrace_gives(0, "record", game, "--script", script, "-o", "a.rtr");
    retrace_gives(0, "record", game, "--script", script, "-o", "b.rtr");
    assert_same_files("a.rtr", "b.rtr");
    cr_assert_str_eq(retrace_gives(0, "get", "a.rtr", "0x1000004:u32").out, "27\n");
    retrace_gives(0, "audit", "a.rtr", "--every", "211");

    retrace_gives(0, "record", game, "--from", "a.rtr", "--at", "1000", "--frames", "1000", "-o", "branch.rtr");
    cr_assert_str_eq(retrace_gives(0, "get", "branch.rtr", "0x1000004:u32").out, "20\n");
    json_t *difference = parse_json(retrace_gives(1, "diff", "a.rtr", "branch.rtr", "--json").out);
    cr_assert_eq(json_integer_value(json_object_get(difference, "first_frame")), 1570);
}

static uint32_t color_at(const char *trace, const char *when, unsigned x, unsigned y)
{
    rtr_image image;
    run_result png = retrace_gives(0, "export", trace, "--format", "png", "--at", when);
    assert_ok(rtr_image_from_png(png.out, png.out_size, &image, &test_error));
    cr_assert(image.width == 480 && image.height == 272);
    const uint8_t *rgb = image.rgb + (size_t)(y * image.width + x) * 3;
    uint32_t color = (uint32_t)(rgb[0] << 16 | rgb[1] << 8 | rgb[2]);
    free(image.rgb);
    return color;
}

Test(psp_programs, a_script_steers_the_picture_and_answers_a_dialog)
{
    const char *script = scratch_text("route.pad", "wait 10\nhold RIGHT 30\nhold LSTICK_DOWN 20\nwait 5\nshot moved\n"
                                                   "hold START 1\nwait 30\ntap CIRCLE\nwait 30\n"
                                                   "hold START 1\nwait 30\ntap CROSS\nwait 60\n");
    retrace_gives(0, "record", psp_guest("square", "square.elf"), "--script", script, "-o", "run.rtr");
    cr_assert_eq(color_at("run.rtr", "moved", 30, 20), 0xffff00);
    cr_assert_eq(color_at("run.rtr", "moved", 29, 20), 0x000040);
    cr_assert_eq(color_at("run.rtr", "moved", 30, 19), 0x000040);
    cr_assert_eq(color_at("run.rtr", "8", 0, 0), 0xffff00);
    cr_assert_str_eq(output_of("run.rtr"), "host0:/square.elf \nsaved 0\nsaved 30\n");
    assert_contains(retrace_gives(0, "changes", "run.rtr", "psp.dialogs").out, "Save?");
    cr_assert_str_neq(retrace_gives(0, "get", "run.rtr", "--at", "35", "audio").out,
                      retrace_gives(0, "get", "run.rtr", "--at", "5", "audio").out);
    cr_assert(json_is_false(json_object_get(json_object_get(diagnosis_of("run.rtr"), "screen"), "blank")));
    retrace_gives(0, "audit", "run.rtr", "--every", "17");
}

Test(psp_programs, autotest_shows_the_first_difference_and_limits_a_test)
{
    psp_guest("threads", "right.prx");
    scratch_text("right.expected", expected_output("threads"));
    psp_guest("hello", "wrong.prx");
    scratch_text("wrong.expected", "hello\r\na third of 3000 is 999\r\n");
    psp_guest("faults", "x.prx");
    scratch_text("x.expected", "before\n");
    const char *report = retrace_gives(1, "autotest", ".", "--frames", "30").out;
    assert_contains(report, "pass right\n");
    assert_contains(report, "expected: a third of 3000 is 999\n    actual:   a third of 3000 is 1000\n");
    assert_contains(report, "FAIL x\n  still running after 30 frames");
    assert_contains(report, "\n1 passed, 2 failed\n");
    assert_contains(retrace_gives(0, "autotest", ".", "--filter", "rig").out, "1 passed, 0 failed");
    scratch_text("unbuilt.expected", "hello\n");
    assert_contains(retrace_gives(0, "autotest", ".", "--filter", "rig").err, "unbuilt.prx");
    const char *notes = scratch_text("right.rtr", "the user's notes");
    assert_contains(retrace_gives(1, "autotest", "right.prx", "--keep", ".").out, "right.rtr");
    cr_assert_str_eq(file_contents(notes, NULL), "the user's notes");
}
