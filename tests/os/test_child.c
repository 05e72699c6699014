#include "tests/support/support.h"
#include "trace/base/file.h"
#include "trace/base/os/child.h"
#include "trace/base/os/clock.h"

#include <signal.h>
#include <stdlib.h>

#define PARENT build_path("tests/os/parent")
#define SHELL(script) \
    .arguments = (const char *[]) \
    { \
        "sh", "-c", script, NULL \
    }

enum { PATIENCE_SECONDS = 30 };

static size_t count_entries(const char *pattern)
{
    rtr_words paths = {0};
    assert_ok(rtr_folder_list(scratch_path(""), pattern, &paths, &test_error));
    size_t count = paths.count;
    rtr_words_free(&paths);
    return count;
}

static size_t count_litter(void)
{
    return count_entries("retrace-*") + count_entries(".retrace-*") + count_entries("result");
}

/* Of the processes that the file `ids` names. A zombie has ended. */
static size_t count_running(void)
{
    size_t count = 0;
    char *next = (char *)file_contents(scratch_path("ids"), NULL);
    for (long id; (id = strtol(next, &next, 10)) != 0;) {
        char status[256] = {0};
        size_t size = sizeof status - 1;
        count += rtr_file_read_head(test_format("/proc/%ld/stat", id), status, &size, &test_error) &&
                 !strstr(status, ") Z ");
    }
    return count;
}

static void assert_soon_zero(size_t (*count)(void))
{
    for (double deadline = rtr_now() + PATIENCE_SECONDS; count(); rtr_sleep(0.01))
        cr_assert_lt(rtr_now(), deadline);
}

static size_t count_missing_ids(void)
{
    return !rtr_file_exists(scratch_path("ids"));
}

Test(child, workers_end_in_each_way_and_are_told_of_in_order)
{
    run_result run = run_program(PARENT, "0", "slow", "echo", "fail", "crash", "exit");
    cr_assert_str_eq(run.out, "0: doing slow, 1 warning, 3145728 bytes, succeeded\n"
                              "1: doing echo, 1 warning, 3145728 bytes, succeeded\n"
                              "2: doing fail, 1 warning, 0 bytes, its own error\n"
                              "3: doing crash, 1 warning, 0 bytes, crashed (Aborted)\n"
                              "4: doing exit, 1 warning, 0 bytes, exited with status 0\n");
}

Test(child, a_time_limit_ends_a_stuck_worker_but_not_one_that_makes_progress)
{
    setenv("TMPDIR", scratch_path(""), 1);
    run_result run = run_program(PARENT, "2", "hang", "slow");
    assert_contains(run.out, "0: doing hang, 1 warning, 0 bytes, did not finish in 2 seconds\n");
    assert_contains(run.out, "1: doing slow, 1 warning, 3145728 bytes, succeeded\n");
    cr_assert_eq(count_litter(), 0);
    assert_soon_zero(count_running);
}

Test(child, no_signal_leaves_a_process_or_a_file)
{
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGKILL};
    setenv("TMPDIR", scratch_path(""), 1);
    for (size_t i = 0; i < RTR_COUNT(signals); i++) {
        signal(signals[i], SIG_DFL);
        pid_t parent = start_program((const char *[]){PARENT, "0", "hang", NULL});
        assert_soon_zero(count_missing_ids);
        cr_assert_eq(count_litter(), 2);
        cr_assert_eq(count_running(), 3);
        kill(parent, signals[i]);
        cr_assert_eq(wait_program(parent).status, 128 + signals[i]);
        if (signals[i] == SIGKILL)
            assert_soon_zero(count_litter);
        cr_assert_eq(count_litter(), 0, "after signal %d", signals[i]);
        assert_soon_zero(count_running);
        remove(scratch_path("ids"));
    }
}

/* One of the two is run from another thread than the one that takes the signal, and more are waiting. */
Test(child, nothing_is_started_after_a_signal)
{
    setenv("TMPDIR", scratch_path(""), 1);
    pid_t parent = start_program((const char *[]){PARENT, "0", "wait", "wait", "hang", "hang", NULL});
    assert_soon_zero(count_missing_ids);
    kill(parent, SIGTERM);
    run_result run = wait_program(parent);
    cr_assert_eq(run.status, 128 + SIGTERM);
    cr_assert_str_empty(file_contents(scratch_path("ids"), NULL));
    cr_assert_eq(count_litter(), 0);
}

Test(child, time_for_which_the_parent_was_stopped_is_not_held_against_a_child)
{
    pid_t parent = start_program((const char *[]){PARENT, "2", "wait", NULL});
    assert_soon_zero(count_missing_ids);
    kill(parent, SIGSTOP);
    rtr_sleep(2.5);
    kill(parent, SIGCONT);
    rtr_sleep(0.1);
    remove(scratch_path("ids"));
    assert_contains(wait_program(parent).out, "succeeded");
}

Test(child, an_outside_program_reads_the_request_and_prints_the_reply)
{
    rtr_child_result result;
    rtr_child_desc desc = {SHELL("tr a-z A-Z; echo oh >&2; exit 3"), .request = "abc", .request_size = 3};
    cr_assert_not(rtr_child_run(&desc, &result));
    cr_assert_eq(result.outcome, RTR_CHILD_FAILED);
    cr_assert_eq(result.exit_status, 3);
    cr_assert_str_eq((char *)result.reply.data, "ABC");
    cr_assert_str_eq((char *)result.output.data, "oh\n");
    rtr_child_result_free(&result);

    cr_assert_not(rtr_child_run(&(rtr_child_desc){.arguments = (const char *[]){"no-such-program", NULL}}, &result));
    cr_assert_eq(result.error.code, RTR_ERROR_NOT_FOUND);

    cr_assert_not(rtr_child_run(&(rtr_child_desc){SHELL("yes"), .reply_limit = 1000}, &result));
    assert_contains(result.error.message, "limit of 1000 bytes");
    rtr_child_result_free(&result);
}

Test(child, what_a_program_leaves_running_is_not_waited_for_but_ended)
{
    rtr_child_result result;
    cr_assert(rtr_child_run(&(rtr_child_desc){SHELL("sleep 600 & echo $!")}, &result));
    scratch_text("ids", (char *)result.reply.data);
    assert_soon_zero(count_running);
    rtr_child_result_free(&result);
}

Test(child, a_conversation_goes_line_by_line_until_the_child_ends)
{
    rtr_child *child;
    rtr_buffer answer = {0};
    rtr_child_result result;
    assert_ok(rtr_child_start(&(rtr_child_desc){SHELL("read a; echo $a$a; read b; exit 4")}, &child, &test_error));
    cr_assert(rtr_child_ask(child, "ab", 2, &answer));
    cr_assert_str_eq((char *)answer.data, "abab");
    cr_assert_not(rtr_child_ask(child, "c", 1, &answer));
    rtr_child_end(child, &result);
    cr_assert_eq(result.exit_status, 4);
    rtr_child_result_free(&result);
    rtr_buffer_free(&answer);
}
