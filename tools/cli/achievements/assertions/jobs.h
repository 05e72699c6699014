/* Runs each test in a process of its own: a libretro core holds one session at a time, and may abort. */
#ifndef RTR_TOOLS_CLI_ACHIEVEMENTS_ASSERTIONS_JOBS_H
#define RTR_TOOLS_CLI_ACHIEVEMENTS_ASSERTIONS_JOBS_H

#include "tools/cli/achievements/assertions/check.h"

#include <sys/types.h>

typedef struct job {
    const test_case *test;
    json_t *result; /* see check.h; NULL until it has finished. The caller releases it. */
    double seconds;
    rtr_buffer messages; /* whole lines for standard error; they last until it has been told of */

    pid_t process;
    FILE *answer;
    FILE *noise; /* what the child prints */
} job;

/* `finished` is told of each job in order. Up to call->jobs run at once. */
void jobs_run(cli_call *call, job *jobs, size_t count, bool update, void (*finished)(const job *, void *), void *user);

typedef enum verdict { VERDICT_PASSED, VERDICT_FAILED, VERDICT_ERROR, VERDICT_COUNT } verdict;

verdict job_verdict(const job *finished);

bool junit_write(const char *path, const job *jobs, size_t count, rtr_error *error);

#endif
