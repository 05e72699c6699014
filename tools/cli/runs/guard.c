/* A core that crashes must not take the recording or the error message with it. */
#include "engine/libretro/host.h"
#include "tools/cli/machines.h"
#include "trace/file/rtr_file.h"
#include "trace/read/inspect.h"

#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static const int crashes[] = {SIGABRT, SIGSEGV, SIGBUS, SIGILL, SIGFPE};
static const int interruptions[] = {SIGINT, SIGTERM, SIGHUP};

static volatile sig_atomic_t child;

/* The recorder's threads run on meanwhile, and save the frames that led to the crash. */
static void wait_for_the_recorder(int number)
{
    nanosleep(&(struct timespec){.tv_nsec = 600000000}, NULL);
    raise(number);
}

static void treat_core_exit_as_crash(void)
{
    int64_t pinned;
    if (rtr_host_pinned_time(&pinned))
        abort();
}

static void become_child(pid_t parent)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(CLI_BAD);
    struct sigaction action = {.sa_handler = wait_for_the_recorder, .sa_flags = (int)SA_RESETHAND};
    for (size_t i = 0; i < RTR_COUNT(crashes); i++)
        sigaction(crashes[i], &action, NULL);
    atexit(treat_core_exit_as_crash);
}

static void pass_on(int number)
{
    kill(child, number);
}

static void salvage(cli_call *call)
{
    rtr_trace *trace;
    rtr_error error;
    if (!call->output || (rtr_name_is_file(call->output) && !rtr_file_has_magic(call->output)) ||
        !cli_open_trace(call, call->output, &trace, &error))
        return;
    if (rtr_trace_get_state(trace) == RTR_TRACE_INTERRUPTED) {
        if (rtr_name_is_file(call->output) && !rtr_trace_save(trace, call->output, true, &error))
            rtr_warn(cli_warnings, "%s", error.message);
        fprintf(stderr, "retrace: frames %" PRIu64 " to %" PRIu64 " are saved in %s\n", rtr_trace_first_frame(trace),
                rtr_trace_last_frame(trace), call->output);
    }
    rtr_trace_close(trace);
}

static bool is_crash(int number)
{
    for (size_t i = 0; i < RTR_COUNT(crashes); i++)
        if (crashes[i] == number)
            return true;
    return number == SIGALRM;
}

void cli_guard_against_crash(cli_call *call)
{
    pid_t parent = getpid();
    fflush(NULL);
    child = fork();
    if (child == 0)
        become_child(parent);
    if (child <= 0)
        return;
    struct sigaction action = {.sa_handler = pass_on, .sa_flags = SA_RESTART};
    for (size_t i = 0; i < RTR_COUNT(interruptions); i++)
        sigaction(interruptions[i], &action, NULL);
    int status = 0;
    waitpid(child, &status, 0);
    if (WIFEXITED(status))
        _exit(WEXITSTATUS(status));
    int number = WTERMSIG(status);
    if (!is_crash(number)) {
        signal(number, SIG_DFL);
        raise(number);
    }
    if (isatty(STDERR_FILENO))
        fputc('\n', stderr);
    if (number == SIGALRM)
        fputs("retrace: the core did not finish its frame, and was stopped\n", stderr);
    else
        fprintf(stderr, "retrace: the core crashed (%s) while running %s\n", strsignal(number),
                call->operand_count ? call->operands[0] : "its content");
    salvage(call);
    exit(cli_finish(call, CLI_BAD));
}
