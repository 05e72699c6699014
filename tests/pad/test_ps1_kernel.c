/* Homebrew without Sony's BIOS. Each route is a kernel that retrace watches: our own in the shape of OpenBIOS, the real
 * OpenBIOS from the corpora, and that of PCSX ReARMed, if it is in $RETRACE_CORE_PATH. */
#include "engine/libretro/core.h"
#include "tests/pad/ps1/menu.h"
#include "tests/pad/ps1/talker.h"
#include "tests/pad/ps1_support.h"
#include "trace/base/picture.h"

#include <criterion/parameterized.h>
#include <retrace/trace.h>
#include <stdlib.h>

enum route { OUR_KERNEL, OPENBIOS, REARMED };
enum { BOOT = 30, STACK_AT = 0x30, SIGNATURE_AT = 0x78 };

#define FOR_EACH_ROUTE(name) \
    ParameterizedTestParameters(ps1_kernel, name) \
    { \
        static enum route routes[] = {OUR_KERNEL, OPENBIOS, REARMED}; \
        return cr_make_param_array(enum route, routes, RTR_COUNT(routes)); \
    } \
    ParameterizedTest(enum route *route, ps1_kernel, name)

static const char *copy_file(const char *name, const char *from)
{
    size_t size;
    const char *bytes = file_contents(from, &size);
    return scratch_file(name, bytes, size);
}

/* The one flag that a route takes. */
static const char *flag_of(enum route route)
{
    rtr_core core = {0};
    if (route == REARMED && !rtr_core_open_exact("pcsx_rearmed", &core, &test_error))
        cr_skip_test("needs the libretro core pcsx_rearmed");
    rtr_core_close(&core);
    if (route == REARMED)
        return "--core=pcsx_rearmed";
    const char *ours = ps1_guest("kernel.bin");
    copy_file("bios/openbios.bin", route == OPENBIOS ? corpora_path_or_skip("smallpsx/openbios.bin") : ours);
    return "--system-dir=bios";
}

/* As PSn00bSDK writes them, and under the name that PSY-Q's tools give. */
static const char *talker_without_stack(void)
{
    size_t size;
    char *exe = (char *)file_contents(ps1_guest("talker.exe"), &size);
    memset(exe + STACK_AT, 0, sizeof(uint32_t));
    return scratch_file("talker.ps-exe", exe, size);
}

static const char *order(enum talker_order what)
{
    return test_format("poke %d %d\n", TALKER_ORDER, what);
}

static run_result record_talker(int status, const char *flag, const char *orders)
{
    const char *script = scratch_text("orders.pad", test_format("wait %d\n%swait 10\n", BOOT, orders));
    return retrace_gives(status, "record", talker_without_stack(), flag, "--script", script, "-o", "run.rtr",
                         "--force");
}

static const char *output_of(const char *trace)
{
    return retrace_gives(0, "export", trace, "--format", "stdout").out;
}

static void read_memory(uint64_t frame, uint32_t address, void *bytes, size_t size)
{
    rtr_trace *trace;
    assert_ok(rtr_trace_open(scratch_path("run.rtr"), &trace, &test_error));
    frame = RTR_MIN(frame, rtr_trace_last_frame(trace));
    assert_ok(rtr_trace_read_memory(trace, frame, address, bytes, size, &test_error));
    rtr_trace_close(trace);
}

static uint32_t last_word(uint32_t address)
{
    uint32_t word;
    read_memory(UINT64_MAX, address, &word, sizeof word);
    return word;
}

static json_int_t frame_of_shot(const char *trace, const char *label)
{
    json_t *manifest = parse_json(retrace_gives(0, "report", trace, "--json").out);
    json_t *shots = json_object_get(manifest, "shots");
    for (size_t i = 0; i < json_array_size(shots); i++)
        if (strcmp(json_string_value(json_object_get(json_array_get(shots, i), "label")), label) == 0)
            return json_integer_value(json_object_get(json_array_get(shots, i), "frame"));
    return -1;
}

static bool is_red(const char *label)
{
    size_t size;
    const char *png = file_contents(scratch_path(test_format("shots/%s.png", label)), &size);
    rtr_image image;
    assert_ok(rtr_image_from_png(png, size, &image, &test_error));
    bool red = image.rgb[3 * ((size_t)image.height / 2 * image.width + image.width / 2)] > 200;
    free(image.rgb);
    return red;
}

FOR_EACH_ROUTE(all_that_is_printed_is_recorded)
{
    const char *flag = flag_of(*route);
    cr_assert_str_empty(record_talker(0, flag, test_format("%swait 60\n", order(TALKER_FLOOD))).err);
    char letters[TALKER_FLOOD_SIZE + 1] = {0};
    for (size_t i = 0; i < TALKER_FLOOD_SIZE; i++)
        letters[i] = (char)('a' + i % 26);
    cr_assert_str_eq(output_of("run.rtr"), test_format(TALKER_GREETING "%s", letters));
    cr_assert_eq(last_word(TALKER_STACK) >> 12, 0x801ff);
    retrace_gives(0, "replay", "run.rtr", flag, "--at", test_format("%d", BOOT + 1), "-o", "tail.rtr");
    retrace_gives(0, "replay", "tail.rtr", flag);
}

FOR_EACH_ROUTE(a_printed_line_takes_a_shot_of_its_very_frame)
{
    const char *flag = flag_of(*route);
    record_talker(0, flag,
                  test_format("snap before\n%swait 1\nsnap after\n%swait 5\n%s", order(TALKER_SHOT),
                              order(TALKER_HALF_LINE), order(TALKER_REST_OF_LINE)));
    cr_assert_eq(frame_of_shot("run.rtr", "red"), BOOT + 1);
    cr_assert_eq(frame_of_shot("run.rtr", "again"), BOOT + 1);
    cr_assert_eq(frame_of_shot("run.rtr", "split"), BOOT + 8);
    retrace_gives(0, "report", "run.rtr", "-o", "shots");
    cr_assert(!is_red("before") && is_red("red") && is_red("again") && !is_red("after"));

    /* A state holds the half of a line. */
    retrace_gives(0, "replay", "run.rtr", flag, "--at", test_format("%d", BOOT + 5), "-o", "tail.rtr");
    const char *rest = scratch_text("rest.pad", test_format("%swait 2", order(TALKER_REST_OF_LINE)));
    retrace_gives(0, "record", "talker.ps-exe", flag, "--from", "tail.rtr", "--at", test_format("%d", BOOT + 5),
                  "--script", rest, "-o", "branch.rtr");
    cr_assert_eq(frame_of_shot("branch.rtr", "split"), BOOT + 6);
}

static void assert_faults(const char *flag, enum talker_order what, const char *cause)
{
    run_result result = record_talker(1, flag, order(what));
    assert_contains(result.err, test_format("unhandled exception: %s (pc 0x%08x", cause, last_word(TALKER_CULPRIT)));
}

FOR_EACH_ROUTE(an_unhandled_exception_is_a_fault)
{
    const char *flag = flag_of(*route);
    assert_faults(flag, TALKER_BREAK, "break");
    assert_faults(flag, TALKER_MISALIGNED_STORE, "address error on a store");
    retrace_gives(0, "replay", "run.rtr", flag);
    /* A machine that has stopped stays so in its states. */
    retrace_gives(0, "replay", "run.rtr", flag, "--at", test_format("%d", BOOT), "-o", "tail.rtr");
    retrace_gives(1, "record", "talker.ps-exe", flag, "--from", "tail.rtr", "--frames", "5", "-o", "branch.rtr");
}

FOR_EACH_ROUTE(a_handled_exception_is_none)
{
    record_talker(0, flag_of(*route), order(TALKER_HANDLED_BREAK));
    cr_assert_str_eq(output_of("run.rtr"), TALKER_GREETING "handled\n");
}

FOR_EACH_ROUTE(a_reset_starts_the_program_again)
{
    const char *flag = flag_of(*route);
    cr_assert_str_empty(record_talker(0, flag, test_format("hold RESET 1\nwait %d\n", BOOT)).err);
    cr_assert_str_eq(output_of("run.rtr"), TALKER_GREETING TALKER_GREETING);
    retrace_gives(0, "audit", "run.rtr", flag, "--every", "14", "--run", "20", "-j1");
}

FOR_EACH_ROUTE(assertions_check_the_text_and_the_fault)
{
    const char *flag = flag_of(*route);
    record_talker(1, flag, order(TALKER_BREAK));
    const char *claims = "test it crashes\ntrace run.rtr\nmachine faults\noutput contains ";
    retrace_gives(0, "test", scratch_text("good.rtest", test_format("%s\"write B\"\n", claims)));
    retrace_gives(1, "test", scratch_text("bad.rtest", test_format("%s\"another file\"\n", claims)));
}

FOR_EACH_ROUTE(a_program_can_exit)
{
    const char *flag = flag_of(*route);
    assert_contains(record_talker(0, flag, order(TALKER_EXIT)).err, "stopped: the program exited with status 3");
    assert_contains(record_talker(0, flag, order(TALKER_RETURN)).err, "stopped: the program returned");
}

Test(ps1_kernel, a_bios_that_is_not_watched_still_gives_the_stack_and_faults)
{
    size_t size;
    char *rom = (char *)file_contents(ps1_guest("kernel.bin"), &size);
    rom[SIGNATURE_AT] = 0;
    scratch_file("bios/scph5501.bin", rom, size);
    assert_faults("--system-dir=bios", TALKER_BREAK, "break");
    cr_assert_eq(last_word(TALKER_STACK) >> 12, 0x801ff);
    record_talker(0, "--system-dir=bios", order(TALKER_HANDLED_BREAK));
    retrace_gives(2, "export", "run.rtr", "--format", "stdout");
}

Test(ps1_kernel, with_no_kernel_any_exception_is_a_fault)
{
    size_t size;
    char *exe = (char *)file_contents(ps1_guest("menu.exe"), &size);
    memcpy(exe + 0x10, (uint8_t[]){0, 0, 1, 0x80}, 4);
    memcpy(exe + 0x800, (uint8_t[]){0x0d, 0, 0, 0}, 4);
    run_result result = retrace_gives(1, "record", scratch_file("break.exe", exe, size), "--system-dir", ps1_guest(""),
                                      "--frames", "5", "-o", "run.rtr");
    assert_contains(result.err, "unhandled exception: break (pc 0x80010000");
}

Test(ps1_kernel, a_disc_without_a_licence_is_named_and_runs_from_a_copy)
{
    const char *flag = flag_of(OUR_KERNEL);
    const char *cue = make_disc("game", (disc_desc){.program = ps1_guest("talker.exe")});
    size_t size;
    const char *image = file_contents(scratch_path("game.bin"), &size);
    run_result result = retrace_gives(0, "record", cue, flag, "--frames", "120", "-o", "run.rtr");
    assert_contains(result.err, "game.bin: the core's drive will not read this disc");
    cr_assert_str_eq(output_of("run.rtr"), TALKER_GREETING);
    cr_assert_arr_eq(file_contents(scratch_path("game.bin"), NULL), image, size);
    cr_assert_arr_eq(file_contents(scratch_path("bios/openbios.bin"), &size),
                     file_contents(ps1_guest("kernel.bin"), NULL), 512 << 10);

    result = retrace_gives(2, "record", scratch_text("all.m3u", "game.cue"), flag, "--frames", "1", "-o", "no.rtr");
    assert_contains(result.err, "game.bin: the core's drive will not read this disc");
}

Test(ps1_kernel, without_assistance_the_core_is_bare)
{
    const char *cue = make_disc("game", (disc_desc){.licence = "Licensed by", .program = ps1_guest("talker.exe")});
    retrace_gives(0, "record", cue, flag_of(OUR_KERNEL), "--option", "assist=off", "--frames", "120", "-o", "run.rtr");
    cr_assert_neq(last_word(TALKER_STACK), 0);
    cr_assert_eq(last_word(0xd400), 0);
    retrace_gives(2, "export", "run.rtr", "--format", "stdout");
    retrace_gives(0, "replay", "run.rtr");
}

Test(ps1_kernel, the_missing_bios_points_at_the_manual)
{
    run_result result = retrace_gives(2, "record", ps1_guest("talker.exe"), "--frames", "1", "-o", "no.rtr");
    assert_contains(result.err, "\"Without Sony's BIOS\" in docs/ps1.md");
    assert_contains(file_contents(source_path("docs/ps1.md"), NULL), "\n## Without Sony's BIOS\n");
}

Test(ps1_kernel, pcsx_rearmed_has_sticks)
{
    const char *script = scratch_text("sticks.pad", "wait 5\nhold L1+R1+SELECT+LX=-128+LY=127+RX=-1+RY=64+P2:LX=99 2");
    retrace_gives(0, "record", ps1_guest("menu.exe"), flag_of(REARMED), "--option", "pad1=analog", "--option",
                  "pad2=flightstick", "--script", script, "-o", "run.rtr");
    menu_status status;
    read_memory(5, MENU_STATUS_ADDRESS, &status, sizeof status);
    cr_assert_arr_eq(status.pad_ids, ((uint8_t[]){0x73, 0x53}), RTR_PORT_COUNT);
    rtr_pad sent = {RTR_BUTTON_L1 | RTR_BUTTON_R1 | RTR_BUTTON_SELECT, {-128, 127, -1, 64}};
    cr_assert_arr_eq(&status.input.ports[0], &sent, sizeof sent);
    cr_assert_eq(status.input.ports[1].axes[0], 99);
}

/* START leaves its title, so the shot differs from that of a run without. */
FOR_EACH_ROUTE(asteroids_plays_and_restores)
{
    if (*route == OUR_KERNEL)
        cr_skip_test("our kernel runs no program of an SDK's");
    const char *flag = flag_of(*route);
    const char *exe = corpora_path_or_skip("psx-asteroids/build/MAIN.ps-exe");
    const char *script = scratch_text("play.pad", "wait 60\ntap START\nhold UP+LEFT 30\nshot game");
    retrace_gives(0, "record", exe, flag, "--script", script, "-o", "run.rtr");
    retrace_gives(0, "record", exe, flag, "--script", scratch_text("idle.pad", "shot game 110"), "-o", "idle.rtr");
    retrace_gives(1, "report", "run.rtr", "--against", "idle.rtr");
    assert_contains(output_of("run.rtr"), "ResetGraph");
    retrace_gives(0, "audit", "run.rtr", flag, "--every", "25", "--run", "20", "-j1");
}
