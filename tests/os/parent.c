/* parent SECONDS ACTION...: runs a worker for each action, two at a time, and prints how each ended. */
#include "trace/base/file.h"
#include "trace/base/jobs.h"
#include "trace/base/os/clock.h"
#include "trace/base/os/program.h"
#include "trace/base/os/temporary.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LARGE = 3 << 20, MOST_ACTIONS = 16 };

/* The shell names both itself and a child of its own once they run. */
static bool litter_and_hang(rtr_error *error)
{
    rtr_output output;
    if (!rtr_temporary_folder("test", error) || !rtr_output_open("result", true, &output, error))
        return false;
    const char *script = "sleep 600 & echo $PPID $$ $! > ids.new; mv ids.new ids; wait";
    rtr_child_result result;
    return rtr_child_run(&(rtr_child_desc){.arguments = (const char *[]){"sh", "-c", script, NULL}}, &result);
}

static bool act(rtr_work *work, rtr_error *error)
{
    const char *action = work->arguments[0];
    printf("doing %s", action);
    fflush(stdout);
    rtr_warn(work->warnings, "warned");
    if (strcmp(action, "fail") == 0)
        return rtr_fail(error, RTR_ERROR_INVALID, "its own error");
    if (strcmp(action, "hang") == 0)
        return litter_and_hang(error);
    if (strcmp(action, "crash") == 0)
        abort();
    if (strcmp(action, "exit") == 0)
        _exit(0);
    if (strcmp(action, "wait") == 0 && rtr_file_write("ids", true, "", 0, error))
        while (rtr_file_exists("ids"))
            rtr_sleep(0.01);
    for (int i = 0; strcmp(action, "slow") == 0 && i < 30; i++) {
        rtr_worker_report_progress();
        rtr_sleep(0.1);
    }
    rtr_buffer_put(&work->reply, work->request.data, work->request.size);
    return true;
}

static const rtr_worker actor = {"act", act};

static char **actions;
static double seconds;
static rtr_child_result results[MOST_ACTIONS];

static void run_action(void *user, size_t thread, size_t index)
{
    (void)user, (void)thread;
    static uint8_t request[LARGE];
    rtr_child_desc desc = {.worker = &actor,
                           .arguments = (const char *[]){actions[index], NULL},
                           .request = request,
                           .request_size = sizeof request,
                           .seconds = seconds};
    rtr_child_run(&desc, &results[index]);
}

static void print_ending(void *user, size_t index)
{
    (void)user;
    rtr_child_result *result = &results[index];
    printf("%zu: %s, %zu warning, %zu bytes, %s\n", index, result->output.size ? (char *)result->output.data : "",
           result->warnings.count, result->reply.size, result->outcome ? result->error.message : "succeeded");
    rtr_child_result_free(result);
}

int main(int argc, char **argv)
{
    rtr_program_start(argc, argv, (const rtr_worker *const[]){&actor, NULL});
    seconds = strtod(argv[1], NULL);
    actions = argv + 2;
    size_t count = RTR_MIN((size_t)argc - 2, (size_t)MOST_ACTIONS);
    return !rtr_run_jobs_in_order(2, count, run_action, print_ending, NULL, &(rtr_error){0});
}
