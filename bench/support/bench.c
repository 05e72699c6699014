#include "bench/support/bench.h"

#include "trace/base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

rtr_error bench_error;

static char scratch[] = "/var/tmp/retrace-bench-XXXXXX";
static pid_t scratch_owner;

void bench_require(bool ok)
{
    if (ok)
        return;
    fprintf(stderr, "%s: %s\n", program_invocation_short_name, bench_error.message);
    exit(2);
}

static double read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

double bench_now(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

double bench_thread_time(void)
{
    return read_clock(CLOCK_THREAD_CPUTIME_ID);
}

static int compare_samples(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double bench_median(double *samples, size_t count)
{
    qsort(samples, count, sizeof *samples, compare_samples);
    return (samples[(count - 1) / 2] + samples[count / 2]) / 2;
}

const char *bench_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text;
    bench_require(vasprintf(&text, format, arguments) >= 0 || rtr_fail_memory(&bench_error));
    va_end(arguments);
    return text;
}

const char *bench_build_path(const char *relative)
{
    return bench_format("%s/%s", BUILD_FOLDER, relative);
}

static void remove_scratch(void)
{
    if (getpid() == scratch_owner)
        bench_program(NULL, (const char *[]){"rm", "-rf", scratch, NULL});
}

const char *bench_scratch_path(const char *name)
{
    if (!scratch_owner) {
        bench_require(mkdtemp(scratch) || rtr_fail_errno(&bench_error, "%s", scratch));
        scratch_owner = getpid();
        atexit(remove_scratch);
    }
    return bench_format("%s/%s", scratch, name);
}

static const char *find_input(const char *folder, const char *folder_name, const char *relative)
{
    const char *path = folder ? bench_format("%s/%s", folder, relative) : NULL;
    if (path && rtr_file_exists(path))
        return path;
    printf("skipped: needs %s/%s\n", folder_name, relative);
    return NULL;
}

const char *bench_shared_path(const char *relative)
{
    return find_input(SOURCE_FOLDER "/../shared/corpus", "../shared/corpus", relative);
}

const char *bench_corpora_path(const char *relative)
{
    return find_input(getenv("RETRACE_CORPORA"), "$RETRACE_CORPORA", relative);
}

uint64_t bench_file_size(const char *path)
{
    struct stat status;
    bench_require(stat(path, &status) == 0 || rtr_fail_errno(&bench_error, "%s", path));
    return (uint64_t)status.st_size;
}

const char *bench_messages_path(void)
{
    return bench_scratch_path("messages.txt");
}

bench_run bench_program(const char *output, const char *const *arguments)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, output ? output : "/dev/null",
                                     O_WRONLY | O_CREAT | O_TRUNC, 0666);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, bench_messages_path(), O_WRONLY | O_CREAT | O_TRUNC,
                                     0666);
    fflush(stdout);
    double start = bench_now();
    pid_t process;
    errno = posix_spawnp(&process, arguments[0], &actions, NULL, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    int status = 0;
    struct rusage usage = {0};
    bench_require((!errno && wait4(process, &status, 0, &usage) == process) ||
                  rtr_fail_errno(&bench_error, "%s", arguments[0]));
    return (bench_run){
        .status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
        .seconds = bench_now() - start,
        .cpu_seconds = (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                       (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) * 1e-6,
        .peak_kib = usage.ru_maxrss,
    };
}

bench_run bench_expect(int status, bench_run run)
{
    rtr_buffer messages = {0};
    if (run.status != status && rtr_file_read(bench_messages_path(), SIZE_MAX, &messages, &bench_error))
        fwrite(messages.data, 1, messages.size, stderr);
    bench_require(run.status == status ||
                  rtr_fail(&bench_error, RTR_ERROR_SYSTEM, "a run ended with status %d, not %d", run.status, status));
    return run;
}
