#include "trace/base/os/clock.h"
#include "trace/base/os/posix/posix.h"
#include "trace/base/os/threads.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { READ_END, WRITE_END };
/* Enough reads to empty a pipe, but a bound where something keeps filling it. */
enum { READ_STEP = 65536, MOST_READS = 32 };

/* A child's end is not an event that poll can wait for, though its pipes closing is a good sign of it. */
static const double CHECK_SECONDS_WHEN_ENDING = 0.0002;

struct rtr_process {
    pid_t number;
    bool is_foreground;
    /* We keep the read end of `questions` too, so that writing to a dead child raises no SIGPIPE. */
    int questions[2];
    int answers[2];
    int output[2];
};

static void close_end(int *descriptor)
{
    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
}

static bool open_pipe(int ends[2], int our_end)
{
    return rtr_posix_pipe(ends) && fcntl(ends[our_end], F_SETFL, O_NONBLOCK) == 0;
}

static void connect_streams(const rtr_process *process, const rtr_child_desc *desc, posix_spawn_file_actions_t *actions)
{
    if (process->is_foreground)
        return;
    if (desc->output == RTR_CHILD_OUTPUT_KEPT)
        posix_spawn_file_actions_adddup2(actions, process->output[WRITE_END], STDERR_FILENO);
    if (desc->worker) {
        posix_spawn_file_actions_addopen(actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
        posix_spawn_file_actions_adddup2(actions, STDERR_FILENO, STDOUT_FILENO);
    } else {
        posix_spawn_file_actions_adddup2(actions, process->questions[READ_END], STDIN_FILENO);
        posix_spawn_file_actions_adddup2(actions, process->answers[WRITE_END], STDOUT_FILENO);
    }
}

/* Both give an errno value. */
static int spawn_worker(rtr_process *process, const rtr_child_desc *desc, int cleaner,
                        posix_spawn_file_actions_t *actions, const posix_spawnattr_t *attributes)
{
    /* They keep their numbers, which leaves those of the user's own redirections alone. */
    int passed[] = {process->questions[READ_END], process->answers[WRITE_END], cleaner};
    for (size_t i = 0; i < RTR_COUNT(passed); i++)
        if (passed[i] >= 0)
            rtr_posix_hand_on(actions, passed[i]);
    pid_t parent = rtr_posix_parent_to_end_with();
    char connection[64];
    snprintf(connection, sizeof connection, "%d %d %d %d", passed[0], passed[1], passed[2], parent);
    const char **words = rtr_worker_words(desc, connection);
    if (!words)
        return ENOMEM;
    int cause = posix_spawn(&process->number, rtr_posix_self(), actions, attributes, (char *const *)words, environ);
    free(words);
    return cause;
}

static int spawn_program(rtr_process *process, const rtr_child_desc *desc, const posix_spawn_file_actions_t *actions,
                         const posix_spawnattr_t *attributes)
{
    const char *shell[] = {"sh", "-c", desc->command, NULL};
    char *const *words = (char *const *)(desc->command ? shell : desc->arguments);
    return posix_spawnp(&process->number, words[0], actions, attributes, words, environ);
}

/* A child leads a process group, so that one signal ends all that it has started. */
static bool spawn(rtr_process *process, const rtr_child_desc *desc)
{
    int cleaner = rtr_cleaner_descriptor();
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    connect_streams(process, desc, &actions);
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes,
                             POSIX_SPAWN_SETSIGMASK | (process->is_foreground ? 0 : POSIX_SPAWN_SETPGROUP));
    int cause = desc->worker ? spawn_worker(process, desc, cleaner, &actions, &attributes)
                             : spawn_program(process, desc, &actions, &attributes);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    errno = cause;
    return !cause;
}

/* Not every system can close a pipe to children as it makes it, so no other child is started meanwhile. */
static bool connect_and_spawn(rtr_process *process, const rtr_child_desc *desc)
{
    static rtr_mutex mutex;
    rtr_mutex_lock(&mutex);
    bool ok = open_pipe(process->questions, WRITE_END) && open_pipe(process->answers, READ_END) &&
              open_pipe(process->output, READ_END) && spawn(process, desc);
    rtr_mutex_unlock(&mutex);
    return ok;
}

rtr_process *rtr_process_start(const rtr_child_desc *desc)
{
    rtr_process *process = malloc(sizeof *process);
    if (!process)
        return NULL;
    *process = (rtr_process){0, desc->output == RTR_CHILD_FOREGROUND, {-1, -1}, {-1, -1}, {-1, -1}};
    if (!connect_and_spawn(process, desc)) {
        int cause = errno;
        rtr_process_free(process);
        errno = cause;
        return NULL;
    }
    rtr_cleaner_add_child((uint32_t)process->number);
    if (process->is_foreground)
        rtr_posix_pass_interrupts(process->number);
    close_end(&process->answers[WRITE_END]);
    close_end(&process->output[WRITE_END]);
    return process;
}

size_t rtr_process_write(rtr_process *process, const void *bytes, size_t size)
{
    ssize_t count = write(process->questions[WRITE_END], bytes, size);
    return (size_t)RTR_MAX(count, 0);
}

void rtr_process_close_input(rtr_process *process)
{
    close_end(&process->questions[WRITE_END]);
}

static void read_some(int *descriptor, rtr_buffer *into)
{
    for (int i = 0; i < MOST_READS && *descriptor >= 0 && rtr_buffer_room(into, READ_STEP); i++) {
        ssize_t count = read(*descriptor, into->data + into->size, READ_STEP);
        into->size += (size_t)RTR_MAX(count, 0);
        into->data[into->size] = 0;
        if (count == 0)
            close_end(descriptor);
        if (count <= 0)
            return;
    }
}

void rtr_process_read(rtr_process *process, rtr_buffer *answers, rtr_buffer *output)
{
    read_some(&process->output[READ_END], output);
    read_some(&process->answers[READ_END], answers);
}

void rtr_process_wait(rtr_process *process, bool has_to_write, double seconds)
{
    struct pollfd watched[] = {{has_to_write ? process->questions[WRITE_END] : -1, POLLOUT, 0},
                               {process->answers[READ_END], POLLIN, 0},
                               {process->output[READ_END], POLLIN, 0}};
    bool is_ending = process->answers[READ_END] < 0;
    if (poll(watched, RTR_COUNT(watched), is_ending ? 0 : (int)(seconds * 1000)) == 0 && is_ending)
        rtr_sleep(CHECK_SECONDS_WHEN_ENDING);
}

/* It is left a zombie, so that its number cannot go to another process before its group is killed. */
bool rtr_process_has_ended(const rtr_process *process)
{
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)process->number, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid;
}

double rtr_process_worked(const rtr_process *process)
{
    return rtr_posix_processor_seconds(process->number);
}

void rtr_process_collect(rtr_process *process, rtr_child_result *result)
{
    if (process->is_foreground)
        rtr_posix_pass_interrupts(0);
    rtr_cleaner_kill((uint32_t)process->number);
    int status;
    RTR_RETRY(status, waitid(P_PID, (id_t)process->number, &(siginfo_t){0}, WEXITED | WNOWAIT));
    rtr_cleaner_forget_child((uint32_t)process->number);
    status = 0;
    waitpid(process->number, &status, 0);
    result->exit_status = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
    result->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
}

void rtr_process_free(rtr_process *process)
{
    for (int end = READ_END; end <= WRITE_END; end++) {
        close_end(&process->questions[end]);
        close_end(&process->answers[end]);
        close_end(&process->output[end]);
    }
    free(process);
}

rtr_ending rtr_signal_ending(int signal)
{
    if (signal == SIGINT || signal == SIGTERM || signal == SIGHUP || signal == SIGQUIT || signal == SIGPIPE)
        return RTR_ENDING_REQUEST;
    return signal == SIGALRM ? RTR_ENDING_STUCK : RTR_ENDING_CRASH;
}

const char *rtr_signal_name(int signal)
{
    return strsignal(signal);
}
