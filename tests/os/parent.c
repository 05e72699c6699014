/* parent SECONDS ACTION...: runs a worker for each action, two at a time, and prints how each ended. */
#include "trace/base/file.h"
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

static bool print_ending(void *user, size_t index, rtr_child_result *result)
{
    (void)user;
    printf("%zu: %s, %zu warning, %zu bytes, %s\n", index, result->output.size ? (char *)result->output.data : "",
           result->warnings.count, result->reply.size, result->outcome ? result->error.message : "succeeded");
    return true;
}

int main(int argc, char **argv)
{
    rtr_program_start(argc, argv, (const rtr_worker *const[]){&actor, NULL});
    static uint8_t request[LARGE];
    const char *arguments[MOST_ACTIONS][2] = {0};
    rtr_child_desc descs[MOST_ACTIONS];
    size_t count = RTR_MIN((size_t)argc - 2, (size_t)MOST_ACTIONS);
    for (size_t i = 0; i < count; i++) {
        arguments[i][0] = argv[i + 2];
        descs[i] = (rtr_child_desc){.worker = &actor,
                                    .arguments = arguments[i],
                                    .request = request,
                                    .request_size = sizeof request,
                                    .seconds = strtod(argv[1], NULL)};
    }
    return !rtr_children_run(descs, count, 2, print_ending, NULL, &(rtr_error){0});
}
