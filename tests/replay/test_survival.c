/* Recordings that end badly. */
#include "tests/replay/toy.h"

#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

TestSuite(survival, .init = prepare_toy, .timeout = 300);

static const char *const homes[] = {"run.rtr", "run"};

static pid_t start_recording(const char *trace, const char *fault)
{
    return start_retrace("record", "game.toy", "--core", "toy", "--option", test_format("toy_fault=%s", fault),
                         "--script", "walk.pad", "--frames", "100000000", "-o", trace, "--force");
}

static json_int_t wait_for_frames(const char *trace)
{
    for (;; usleep(10000)) {
        run_result info = run_retrace("info", trace, "--json");
        if (info.status == 0 && strstr(info.out, "\"recording\""))
            return number_of(info, "last_frame");
    }
}

static json_int_t assert_replays(const char *trace)
{
    retrace_gives(0, "check", trace);
    json_int_t last = number_of(retrace_gives(0, "info", trace, "--json"), "last_frame");
    retrace_gives(0, "replay", trace, "--option", "toy_fault=none");
    return last;
}

Test(survival, a_kill_loses_no_frame_that_a_reader_has_seen)
{
    uint64_t seed = 1;
    for (int round = 0; round < 12; round++) {
        const char *trace = homes[round % 2];
        pid_t recorder = start_recording(trace, round % 4 < 2 ? "slow" : "none");
        json_int_t seen = wait_for_frames(trace);
        usleep((useconds_t)random_below(&seed, round % 4 < 2 ? 300000 : 30000));
        kill(recorder, SIGKILL);
        cr_assert_eq(wait_program(recorder).status, 128 + SIGKILL);
        while (!strstr(retrace_gives(0, "info", trace).out, "interrupted"))
            usleep(1000);
        cr_assert_geq(assert_replays(trace), seen);
    }
    retrace_gives(0, "export", "run.rtr", "--format", "rtr", "-o", "sealed.rtr");
    retrace_gives(0, "diff", "run.rtr", "sealed.rtr");
}

Test(survival, kills_during_marking_and_removal_leave_the_store_usable)
{
    record_toy();
    retrace_gives(0, "import", "run.rtr", "-o", "kept");
    uint64_t seed = 2;
    for (int round = 0; round < 30; round++) {
        pid_t victim = round % 3 == 0   ? start_retrace("import", "run.rtr", "-o", "copy", "--force")
                       : round % 3 == 1 ? start_retrace("remove", "copy")
                                        : start_retrace("mark", round % 2 ? "kept" : "run.rtr", "here");
        usleep((useconds_t)random_below(&seed, 12000));
        kill(victim, SIGKILL);
        wait_program(victim);
        retrace_gives(0, "check", strstr(retrace_gives(0, "list").out, "copy") ? "copy" : "kept");
    }
    retrace_gives(0, "check", "run.rtr");
    retrace_gives(0, "diff", "run.rtr", "kept");
    retrace_gives(0, "mark", "kept", "after");
}

Test(survival, two_recorders_and_a_reader_share_a_store_and_ctrl_c_seals)
{
    static const char *const names[] = {"one", "two", "three.rtr"};
    pid_t recorders[RTR_COUNT(names)];
    for (size_t i = 0; i < RTR_COUNT(names); i++)
        recorders[i] = start_recording(names[i], "slow");
    for (size_t i = 0; i < RTR_COUNT(names); i++) {
        wait_for_frames(names[i]);
        retrace_gives(0, "mark", names[i], "live");
        assert_contains(expect_status(wait_program(start_recording(names[i], "none")), 2, __FILE__, __LINE__).err,
                        "being recorded");
    }
    for (size_t i = 0; i < RTR_COUNT(names); i++) {
        kill(recorders[i], SIGINT);
        cr_assert_eq(wait_program(recorders[i]).status, 0);
        const char *info = retrace_gives(0, "info", names[i]).out;
        assert_contains(info, "sealed");
        assert_contains(info, "live");
        assert_replays(names[i]);
    }
    cr_assert_neq(access(scratch_path("three.rtr.part"), F_OK), 0);
}

Test(survival, a_full_disk_ends_the_recording_and_keeps_what_was_saved)
{
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    for (size_t i = 0; i < RTR_COUNT(homes); i++) {
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){150000, limit.rlim_max});
        pid_t recorder = start_recording(homes[i], "slow");
        setrlimit(RLIMIT_FSIZE, &limit);
        run_result result = wait_program(recorder);
        cr_assert_eq(result.status, 2, "%s", result.err);
        cr_assert_gt(assert_replays(homes[i]), 0);
    }
}

Test(survival, a_core_that_dies_leaves_its_frames_and_a_message)
{
    for (size_t i = 0; i < RTR_COUNT(homes); i++) {
        run_result result = wait_program(start_recording(homes[i], i ? "exit" : "crash"));
        cr_assert_eq(result.status, 2);
        assert_contains(result.err, i ? "the core exited with status" : "the core crashed");
        cr_assert_eq(assert_replays(homes[i]), 499);
        assert_prints("20\n", "get", homes[i], "--at", "moved", "8");
    }
}
