#include "trace/base/os/program.h"

#include "trace/base/file.h"
#include "trace/base/guard.h"
#include "trace/base/os/posix/posix.h"
#include "trace/base/os/streams.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum { PATIENCE_SECONDS = 10, SIGNALLED_STATUS = 128, WANTED_DESCRIPTORS = 8192 };

static const int endings[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGALRM};

static bool started;
static atomic_bool catching;
static atomic_bool interrupted;
static atomic_int foreground_child;

void rtr_program_end_by_signal(int number)
{
    rtr_cleaner_finish_now();
    signal(number, SIG_DFL);
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    pthread_sigmask(SIG_UNBLOCK, &only, NULL);
    raise(number);
    /* The first process of a container is not ended by a signal of its own. */
    _exit(SIGNALLED_STATUS + number);
}

static void on_ending(int number)
{
    bool is_request = number == SIGINT || number == SIGTERM || number == SIGHUP;
    pid_t child = foreground_child;
    if (is_request && child) {
        int saved = errno;
        kill(child, number);
        errno = saved;
    } else if (is_request && catching) {
        if (!atomic_exchange(&interrupted, true))
            alarm(PATIENCE_SECONDS);
    } else {
        rtr_program_end_by_signal(number);
    }
}

static void handle(int number)
{
    struct sigaction action = {.sa_handler = on_ending, .sa_flags = SA_RESTART};
    sigfillset(&action.sa_mask);
    sigaction(number, &action, NULL);
}

static bool is_ignored(int number)
{
    struct sigaction action;
    return sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}

/* Each child takes four descriptors, so the usual 1,024 would not serve a machine with hundreds of processors. */
static void allow_many_children(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur >= WANTED_DESCRIPTORS)
        return;
    limit.rlim_cur = RTR_MIN(limit.rlim_max, WANTED_DESCRIPTORS);
    setrlimit(RLIMIT_NOFILE, &limit);
}

bool rtr_program_has_workers(void)
{
    return started;
}

void rtr_program_start(int argc, char **argv, const rtr_worker *const *workers)
{
    if (argc == 2 && strcmp(argv[1], RTR_CLEANER_FLAG) == 0) {
        rtr_cleaner_work();
        _exit(EXIT_SUCCESS);
    }
    started = true;
    rtr_streams_reserve();
    allow_many_children();
    rtr_inputs_protect();
    /* A file size limit then fails a write as a full disk does. */
    signal(SIGXFSZ, SIG_IGN);
    /* A parent that ignores this signal would leave no children to wait for. */
    signal(SIGCHLD, SIG_DFL);
    for (size_t i = 0; i < RTR_COUNT(endings); i++)
        if (!is_ignored(endings[i]))
            handle(endings[i]);
    if (argc >= 4 && strcmp(argv[1], RTR_WORKER_FLAG) == 0)
        rtr_worker_main(argc - 2, argv + 2, workers);
    rtr_cleaner_enable();
}

char *rtr_program_folder(void)
{
    char *self = rtr_path_real(rtr_posix_self());
    char *folder = self ? rtr_path_folder(self) : NULL;
    free(self);
    return folder;
}

void rtr_program_become(const char *name, char **argv, rtr_error *error)
{
    char *folder = rtr_program_folder();
    char *program = folder ? rtr_format("%s/%s", folder, name) : NULL;
    if (program)
        execv(program, argv);
    rtr_fail_errno(error, "cannot run %s", program ? program : name);
    free(folder);
    free(program);
}

/* A shell starts background jobs with SIGINT ignored, yet a script may send one to stop a recording. SIGHUP is left as
 * it is, for nohup. */
static void handle_requests(void)
{
    handle(SIGINT);
    handle(SIGTERM);
}

void rtr_interrupts_catch(void)
{
    catching = true;
    handle_requests();
}

void rtr_interrupts_forget(void)
{
    alarm(0);
    interrupted = false;
}

void rtr_interrupts_release(void)
{
    catching = false;
}

bool rtr_interrupted(void)
{
    if (interrupted)
        alarm(0);
    return interrupted;
}

bool rtr_program_was_interrupted(void)
{
    return interrupted;
}

void rtr_posix_pass_interrupts(pid_t child)
{
    foreground_child = child;
    handle_requests();
}
