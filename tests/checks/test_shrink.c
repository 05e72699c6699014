/* Shrinking recordings of a 6502 program, and the search by itself. */
#include "replay/shrink/search.h"
#include "tests/support/support.h"
#include "trace/base/file.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

/* $10 counts the frames on which the pad is the next of START, LEFT, RIGHT+UP and DOWN. SELECT then jams it. $11 counts
 * the frames with UP alone, and $80 is the frame. It misses frame 0. */
static const uint8_t program[] = {
    0xad, 0xf4, 0xff, 0xc5, 0x80, 0xf0, 0xf9, 0x85, 0x80, /* waits for the next frame */
    0xad, 0xf0, 0xff, 0xc9, 0x10, 0xd0, 0x02, 0xe6, 0x11, /* reads the pad */
    0xa6, 0x10, 0xdd, 0x20, 0x06, 0xd0, 0xe7,             /* holds it against the table */
    0xe6, 0x10, 0xe0, 0x04, 0xd0, 0xe1, 0x02,             /* counts, or jams */
    0x08, 0x80, 0x30, 0x40, 0x01,
};

#define CYCLES "--option=cycles=300"

static void add_noise(rtr_buffer *script, uint64_t *seed, unsigned presses)
{
    static const char *const masks[] = {"UP", "RIGHT", "CROSS", "UP+LEFT", "P2:DOWN"};
    while (presses--)
        rtr_buffer_printf(script, "hold %s %d\nwait %d\n", masks[random_below(seed, RTR_COUNT(masks))],
                          1 + (int)random_below(seed, 9), 1 + (int)random_below(seed, 9));
}

/* With noise in place of each "~". */
static void record_play(const char *lines, unsigned noise)
{
    rtr_buffer script = {0};
    uint64_t seed = 1;
    for (; *lines; lines++)
        if (*lines == '~')
            add_noise(&script, &seed, noise);
        else
            rtr_buffer_printf(&script, "%c", *lines);
    scratch_file("game.6502", program, sizeof program);
    scratch_text("play.pad", (const char *)script.data);
    rtr_buffer_free(&script);
    cr_assert_lt(run_retrace("record", "game.6502", CYCLES, "--script", "play.pad", "-o", "play.rtr").status, 2);
}

#define QUEST "~tap START\n~shot half\n~tap LEFT\n~tap RIGHT+UP+CROSS\n~tap DOWN\n~"

static const char *write_test(const char *lines)
{
    return scratch_text("bug.rtest", test_format("test it\n%s\n", lines));
}

static const char *script_of(const char *name)
{
    return strchr(file_contents(scratch_path(name), NULL), '\n') + 1;
}

/* Gives the script, once that and the trace are seen to be one run, which fails. */
static const char *shrink(const char *assertions)
{
    retrace_gives(0, "shrink", "play.rtr", "--test", write_test(assertions), "-o", "least.rtr", "--force", "-j2");
    retrace_gives(1, "test", "bug.rtest", "--trace", "least.rtr");
    retrace_gives(0, "replay", "least.rtr");
    retrace_gives(0, "record", "game.6502", CYCLES, "--script", "least.pad", "-o", "again.rtr", "--force");
    retrace_gives(0, "diff", "least.rtr", "again.rtr");
    return script_of("least.pad");
}

static json_int_t figure(run_result result, const char *key)
{
    return json_integer_value(json_object_get(json_object_get(parse_json(result.out), "after"), key));
}

Test(shrink, presses_far_apart_are_all_that_is_left)
{
    record_play(QUEST, 30);
    const char *least = "wait 1\nhold START 1\nhold LEFT 1\nhold UP+RIGHT 1\nhold DOWN 1\n";
    cr_assert_str_eq(shrink("memory 0x10 never = 4"), least);
    cr_assert_str_eq(shrink("memory 0x10 < 4"), least);
    for (const char *const *jobs = (const char *[]){"-j1", "-j5", NULL}; *jobs; jobs++) {
        retrace_gives(0, "shrink", "play.rtr", "--test", "bug.rtest", "-o", "other.rtr", "--force", *jobs);
        retrace_gives(0, "diff", "least.rtr", "other.rtr");
    }
}

/* $10 counts START, LEFT and DOWN, in order, from frames 512, 1280 and 2048 on. */
static const uint8_t timed_program[] = {
    0xad, 0xf4, 0xff, 0xc5, 0x80, 0xf0, 0xf9, 0x85, 0x80, /* waits for the next frame */
    0xa8, 0xd0, 0x02, 0xe6, 0x81,                         /* counts rounds of 256 */
    0xa6, 0x10, 0xa5, 0x81, 0xdd, 0x24, 0x06, 0x90, 0xe9, /* holds them against the first table */
    0xad, 0xf0, 0xff, 0xdd, 0x28, 0x06, 0xd0, 0xe1,       /* and the pad against the second */
    0xe6, 0x10, 0x4c, 0x00, 0x06,                         /* counts */
    0x02, 0x05, 0x08, 0xff, 0x08, 0x80, 0x40, 0x00,
};

Test(shrink, waits_that_the_clock_needs_are_cut_to_the_frame_whatever_the_jobs)
{
    record_play("~tap START\n~tap LEFT\n~tap DOWN\n~", 90);
    scratch_file("game.6502", timed_program, sizeof timed_program);
    retrace_gives(0, "record", "game.6502", CYCLES, "--script", "play.pad", "-o", "play.rtr", "--force");
    write_test("memory 0x10 never = 3");
    run_result result =
        retrace_gives(0, "shrink", "play.rtr", "--test", "bug.rtest", "-o", "least.rtr", "--json", "-j2");
    cr_assert_eq(figure(result, "presses"), 3);
    cr_assert_eq(figure(result, "frames"), 2049);
    retrace_gives(1, "test", "bug.rtest", "--trace", "least.rtr");
    for (const char *const *jobs = (const char *[]){"-j1", "-j5", NULL}; *jobs; jobs++) {
        retrace_gives(0, "shrink", "play.rtr", "--test", "bug.rtest", "-o", "other.rtr", "--force", *jobs);
        retrace_gives(0, "diff", "least.rtr", "other.rtr");
    }
}

Test(shrink, a_fault_needs_no_assertion)
{
    record_play(QUEST "tap SELECT\n", 10);
    run_result result = retrace_gives(0, "shrink", "play.rtr", "-o", "least.rtr", "--json");
    cr_assert_eq(figure(result, "frames"), 6);
    assert_contains(result.out, "the machine faults at frame 5");
    assert_contains(run_retrace("record", "game.6502", CYCLES, "--script", "least.pad", "-o", "again.rtr").err,
                    "fault");
    write_test("memory 0x10 = 0");
    assert_contains(retrace_gives(0, "shrink", "play.rtr", "--test", "bug.rtest", "-o", "b.rtr").out, "faults");
}

Test(shrink, markers_and_frames_that_the_test_names_stay)
{
    record_play(QUEST, 10);
    assert_contains(shrink("memory 0x10 never = 2 from half to end"), "half");
    assert_contains(shrink("memory 0x10 never = 1\nmemory 0x12 = 0 at half+20"), "half");
    assert_contains(shrink("memory 0x10 never = 1\nmemory 0x12 = 0 at 99"), "hold START 1\n");
    retrace_gives(0, "test", write_test("memory 0x10 = 1 from 99 to end"), "--trace", "least.rtr");
}

Test(shrink, what_fails_with_no_input_must_keep_its_value)
{
    record_play(QUEST, 10);
    shrink("memory 0x10 = 5");
    retrace_gives(0, "test", write_test("memory 0x10 = 4"), "--trace", "least.rtr");
    cr_assert_str_eq(shrink("memory 0x12 ever = 1\nmemory 0x10 ever = 2"), "wait 1\nhold START 1\nhold LEFT 1\n");
}

Test(shrink, an_achievement_is_judged_on_the_whole_run)
{
    record_play(QUEST, 10);
    scratch_text("set-User.txt", "1.0\nGame\n111000001:\"0xH0010=1.5._0xH0010=2\":Slow:Wait::::me:5:::::00000\n");
    cr_assert_str_eq(shrink("set set-User.txt\nachievement Slow never triggers"),
                     "wait 1\nhold START 1\nwait 4\nhold LEFT 1\n");
}

Test(shrink, pokes_go_unless_they_matter)
{
    record_play("~freeze 0x30 1\n~thaw\n~poke 0x10 3\n~tap DOWN\n~", 10);
    const char *script = shrink("memory 0x10 never = 4");
    assert_contains(script, "poke 0x0010");
    cr_assert_null(strstr(script, "freeze"));
}

Test(shrink, a_cut_keeps_its_start_and_a_stripped_trace_serves)
{
    record_play(QUEST, 10);
    write_test("memory 0x10 never = 4");
    retrace_gives(0, "cut", "play.rtr", "--from", "half", "-o", "cut.rtr");
    cr_assert_eq(
        figure(retrace_gives(0, "shrink", "cut.rtr", "--test", "bug.rtest", "-o", "a.rtr", "--json"), "frames"), 3);
    retrace_gives(0, "replay", "a.rtr");
    retrace_gives(0, "strip", "play.rtr", "-o", "bare.rtr");
    cr_assert_eq(
        figure(retrace_gives(0, "shrink", "bare.rtr", "--test", "bug.rtest", "-o", "b.rtr", "--json"), "frames"), 5);
}

static void assert_refused(const char *assertions, const char *reason)
{
    assert_contains(retrace_gives(2, "shrink", "play.rtr", "--test", write_test(assertions), "-o", "a.rtr").err,
                    reason);
    cr_assert_not(rtr_file_exists(scratch_path("a.rtr")));
}

Test(shrink, it_needs_a_real_failure_and_replaces_nothing)
{
    record_play(QUEST, 2);
    assert_contains(retrace_gives(2, "shrink", "play.rtr", "-o", "a.rtr").err, "does not fault");
    assert_refused("memory 0x10 = 4", "nothing to shrink");
    assert_refused("memory 0x10 = 4 at gone", "bug.rtest:2");
    retrace_gives(0, "record", "game.6502", "--frames", "3", "-o", "golden.rtr");
    assert_refused("run matches golden.rtr", "golden trace");
    scratch_text("a.pad", "mine");
    assert_refused("memory 0x10 never = 4", "a.pad");
    retrace_gives(2, "shrink", "play.rtr", "--test", "bug.rtest", "-o", "play.rtr", "--force");
}

/* No press can go, and each takes a trial to show it. */
Test(shrink, an_interrupt_keeps_the_best_so_far)
{
    record_play("repeat 250\nwait 199\nhold UP 1\nend\n", 0);
    write_test("memory 0x11 never = 250\nmemory 0x12 = 0 at 49999");
    pid_t process = start_retrace("shrink", "play.rtr", "--test", "bug.rtest", "-o", "least.rtr", "-j1");
    /* Until the first replay has ended there is nothing to keep, and it is tried again with more patience. */
    for (unsigned seconds = 1;; seconds *= 2) {
        sleep(seconds);
        kill(process, SIGINT);
        run_result result = wait_program(process);
        if (result.status == 0)
            break;
        assert_contains(result.err, "interrupted");
        process = start_retrace("shrink", "play.rtr", "--test", "bug.rtest", "-o", "least.rtr", "-j1");
    }
    retrace_gives(1, "test", "bug.rtest", "--trace", "least.rtr");
}

/* Fails once these buttons have been held in order, each at least `gap` frames after the one before. */
typedef struct made_up_bug {
    uint16_t buttons[4];
    size_t gap;
} made_up_bug;

static bool judge_made_up(void *user, rtr_attempt *attempts, size_t count, rtr_error *error)
{
    (void)error;
    const made_up_bug *bug = user;
    for (rtr_attempt *each = attempts; each != attempts + count; each++) {
        size_t found = 0;
        size_t ready = 0;
        for (each->needed = 0; each->needed < each->plan.count && found < RTR_COUNT(bug->buttons); each->needed++) {
            if (each->needed < ready || !(each->plan.items[each->needed].input.ports[0].buttons & bug->buttons[found]))
                continue;
            found++;
            ready = each->needed + bug->gap;
        }
        each->fails = found == RTR_COUNT(bug->buttons);
    }
    return true;
}

static rtr_plan shrink_made_up(uint64_t seed, size_t jobs)
{
    made_up_bug bug = {.gap = 1 + random_below(&seed, 40)};
    for (size_t i = 0; i < RTR_COUNT(bug.buttons); i++)
        bug.buttons[i] = (uint16_t)(1U << (4 * i + random_below(&seed, 4)));
    rtr_attempt whole = {0};
    for (rtr_plan_frame frame = {0}; whole.plan.count < 1000;) {
        if (!random_below(&seed, 5))
            frame.input.ports[0].buttons = (uint16_t)(random_next(&seed) & random_below(&seed, UINT16_MAX));
        cr_assert(RTR_ARRAY_PUSH(whole.plan, frame));
    }
    judge_made_up(&bug, &whole, 1, NULL);
    cr_assert(whole.fails);
    assert_ok(rtr_plan_shrink(&whole.plan, whole.needed, &(rtr_search_desc){jobs, judge_made_up, &bug}, &test_error));
    cr_assert_eq(rtr_plan_count_presses(&whole.plan), RTR_COUNT(bug.buttons));
    cr_assert_eq(whole.plan.count, 3 * bug.gap + 1);
    return whole.plan;
}

Test(shrink, the_search_leaves_nothing_that_can_go_whatever_the_jobs)
{
    for (uint64_t seed = 0; seed < 40; seed++) {
        rtr_plan alone = shrink_made_up(seed, 1);
        rtr_plan together = shrink_made_up(seed, 2 + seed % 7);
        cr_assert_arr_eq(alone.items, together.items, alone.count * sizeof *alone.items);
        free(alone.items);
        free(together.items);
    }
}
