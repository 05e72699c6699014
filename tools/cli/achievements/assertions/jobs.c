#include "tools/cli/achievements/assertions/jobs.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define MESSAGE_START "retrace: "

enum { LAST_WORDS = 600 };

static void finish(job *ended, json_t *result, const char *error)
{
    ended->result = result ? result : test_result_create();
    if (!result)
        test_result_add_failure(ended->result, ended->test->line, error, true);
    ended->seconds = cli_now() - ended->seconds;
    ended->process = 0;
    if (ended->answer)
        fclose(ended->answer);
    if (ended->noise)
        fclose(ended->noise);
}

static bool start(cli_call *call, job *next, bool update)
{
    next->seconds = cli_now();
    next->answer = tmpfile();
    next->noise = tmpfile();
    fflush(NULL);
    next->process = next->answer && next->noise ? fork() : -1;
    if (next->process == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        dup2(fileno(next->noise), STDOUT_FILENO);
        dup2(fileno(next->noise), STDERR_FILENO);
        json_dumpf(test_run(call, next->test, update), next->answer, JSON_COMPACT);
        _exit(fflush(next->answer) == 0 ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    if (next->process < 0) {
        rtr_error error;
        rtr_fail_errno(&error, "the test could not be started");
        finish(next, NULL, error.message);
    }
    return next->process > 0;
}

/* Our own messages are passed on, each once. The rest is a core's chatter. */
static void keep_messages(job *ended)
{
    char *line = NULL;
    size_t capacity = 0;
    rewind(ended->noise);
    for (ssize_t length; (length = getline(&line, &capacity, ended->noise)) > 0;)
        if (strncmp(line, MESSAGE_START, strlen(MESSAGE_START)) == 0 &&
            !(ended->messages.size && memmem(ended->messages.data, ended->messages.size, line, (size_t)length)))
            rtr_buffer_put(&ended->messages, line, (size_t)length);
    free(line);
}

static void collect(job *ended, int status)
{
    char words[LAST_WORDS + 1] = {0};
    rtr_error error;
    if (fseek(ended->noise, -LAST_WORDS, SEEK_END) != 0)
        rewind(ended->noise);
    size_t length = fread(words, 1, LAST_WORDS, ended->noise);
    rtr_fail(&error, RTR_ERROR_SYSTEM, "the test's process ended early (%s)%s%s",
             WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "it exited", length ? ", after printing:\n" : "",
             words);
    keep_messages(ended);
    rewind(ended->answer);
    finish(ended, json_loadf(ended->answer, JSON_ALLOW_NUL, NULL), error.message);
}

void jobs_run(cli_call *call, job *jobs, size_t count, bool update, void (*finished)(const job *, void *), void *user)
{
    for (size_t started = 0, told = 0, running = 0; told < count;) {
        if (told < started && jobs[told].result) {
            finished(&jobs[told], user);
            rtr_buffer_free(&jobs[told++].messages);
        } else if (started < count && running < call->jobs) {
            running += !jobs[started].result && start(call, &jobs[started], update);
            started++;
        } else {
            int status;
            pid_t process = wait(&status);
            for (size_t i = told; process > 0 && i < started; i++) {
                if (jobs[i].process == process) {
                    collect(&jobs[i], status);
                    running--;
                }
            }
        }
    }
}

verdict job_verdict(const job *finished)
{
    const json_t *failures = json_object_get(finished->result, "failures");
    for (size_t i = 0; i < json_array_size(failures); i++)
        if (json_is_true(json_object_get(json_array_get(failures, i), "is_error")))
            return VERDICT_ERROR;
    return json_array_size(failures) ? VERDICT_FAILED : VERDICT_PASSED;
}
