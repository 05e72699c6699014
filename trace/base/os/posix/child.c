/* The parent's side of child.h. */
#include "trace/base/os/clock.h"
#include "trace/base/os/posix/posix.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { READ_END, WRITE_END };
enum { READ_STEP = 65536, KEPT_OUTPUT = 1 << 20 };
/* Enough reads to empty a pipe, but a bound where something keeps filling it. */
enum { MOST_READS = 32 };

/* A child's end is not an event that poll can wait for, though its pipes closing is a good sign of it. */
static const double CHECK_SECONDS = 0.02;
static const double CHECK_SECONDS_WHEN_ENDING = 0.0002;
/* While we are stopped, or wait for a pager, a child may be waiting for us. That time is not held against it. */
static const double LONGEST_COUNTED_GAP = 0.25;

struct rtr_child {
    rtr_child_desc desc;
    pid_t process; /* 0 once it has ended */
    double started;
    double last_attended;
    double stuck_seconds; /* since the last question or sign of progress */
    bool has_progressed;
    double worked_seconds; /* of the processor */
    double slept_seconds;  /* since that last grew */

    /* We keep the read end of `questions` too, so that writing to a dead child raises no SIGPIPE. */
    int questions[2];
    int answers[2];
    int output[2];
    rtr_buffer unsent;
    size_t sent;
    bool asks_no_more;
    rtr_buffer received;

    rtr_buffer *awaited; /* where the next answer goes */
    bool replied;        /* the worker's function has returned */
    rtr_child_result result;
};

static void close_end(int *descriptor)
{
    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
}

static void replace_contents(rtr_buffer *buffer, const uint8_t *bytes, size_t size)
{
    buffer->size = 0;
    if (!rtr_buffer_room(buffer, size))
        return;
    memmove(buffer->data, bytes, size);
    buffer->size = size;
    buffer->data[size] = 0;
}

static void drop_front(rtr_buffer *buffer, size_t size)
{
    if (size)
        replace_contents(buffer, buffer->data + size, buffer->size - size);
}

static bool open_pipe(int ends[2], int our_end)
{
    return pipe2(ends, O_CLOEXEC) == 0 && fcntl(ends[our_end], F_SETFL, O_NONBLOCK) == 0;
}

static void connect_streams(const rtr_child *child, posix_spawn_file_actions_t *actions)
{
    if (child->desc.output == RTR_CHILD_FOREGROUND)
        return;
    if (child->desc.output == RTR_CHILD_OUTPUT_KEPT)
        posix_spawn_file_actions_adddup2(actions, child->output[WRITE_END], STDERR_FILENO);
    if (child->desc.worker) {
        posix_spawn_file_actions_addopen(actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
        posix_spawn_file_actions_adddup2(actions, STDERR_FILENO, STDOUT_FILENO);
    } else {
        posix_spawn_file_actions_adddup2(actions, child->questions[READ_END], STDIN_FILENO);
        posix_spawn_file_actions_adddup2(actions, child->answers[WRITE_END], STDOUT_FILENO);
    }
}

/* Gives an errno value. */
static int spawn_worker(rtr_child *child, int cleaner, posix_spawn_file_actions_t *actions,
                        const posix_spawnattr_t *attributes)
{
    /* They keep their numbers, which leaves those of the user's own redirections alone. */
    int passed[] = {child->questions[READ_END], child->answers[WRITE_END], cleaner};
    for (size_t i = 0; i < RTR_COUNT(passed); i++)
        if (passed[i] >= 0)
            posix_spawn_file_actions_adddup2(actions, passed[i], passed[i]);
    /* Linux ties a child's life to the thread that started it, so only the main thread asks for that. */
    pid_t parent = gettid() == getpid() ? getpid() : 0;
    char numbers[64];
    snprintf(numbers, sizeof numbers, "%d %d %d %d", passed[0], passed[1], passed[2], parent);

    const char *head[] = {"retrace", RTR_POSIX_WORKER_FLAG, child->desc.worker->name, numbers};
    size_t count = 0;
    while (child->desc.arguments && child->desc.arguments[count])
        count++;
    const char **words = calloc(RTR_COUNT(head) + count + 1, sizeof *words);
    if (!words)
        return ENOMEM;
    memcpy(words, head, sizeof head);
    for (size_t i = 0; i < count; i++)
        words[RTR_COUNT(head) + i] = child->desc.arguments[i];
    int cause = posix_spawn(&child->process, RTR_POSIX_SELF, actions, attributes, (char *const *)words, environ);
    free(words);
    return cause;
}

/* A child leads a process group, so that one signal ends all that it has started. */
static bool spawn(rtr_child *child)
{
    int cleaner = rtr_cleaner_descriptor();
    bool foreground = child->desc.output == RTR_CHILD_FOREGROUND;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    connect_streams(child, &actions);
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | (foreground ? 0 : POSIX_SPAWN_SETPGROUP));
    char *const *words = (char *const *)child->desc.arguments;
    int cause = child->desc.worker ? spawn_worker(child, cleaner, &actions, &attributes)
                                   : posix_spawnp(&child->process, words[0], &actions, &attributes, words, environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    if (cause) {
        child->process = 0;
        errno = cause;
        return false;
    }
    rtr_cleaner_add_child(child->process);
    if (foreground)
        rtr_posix_pass_interrupts(child->process);
    return true;
}

static void queue(rtr_child *child, const void *bytes, size_t size)
{
    if (child->desc.worker)
        rtr_buffer_put(&child->unsent, &(rtr_message_head){RTR_MESSAGE_DATA, size}, sizeof(rtr_message_head));
    if (size)
        rtr_buffer_put(&child->unsent, bytes, size);
}

bool rtr_child_start(const rtr_child_desc *desc, rtr_child **started, rtr_error *error)
{
    *started = NULL;
    if (desc->worker && !rtr_posix_has_workers())
        return rtr_fail(error, RTR_ERROR_UNSUPPORTED, "this program has no workers");
    rtr_child *child = malloc(sizeof *child);
    if (!child)
        return rtr_fail_memory(error);
    *child = (rtr_child){.desc = *desc, .questions = {-1, -1}, .answers = {-1, -1}, .output = {-1, -1}};
    child->started = child->last_attended = rtr_now();
    queue(child, desc->request, desc->request_size);
    if (!open_pipe(child->questions, WRITE_END) || !open_pipe(child->answers, READ_END) ||
        !open_pipe(child->output, READ_END) || !spawn(child)) {
        rtr_fail_errno(error, "cannot run %s", desc->worker ? "a worker process" : desc->arguments[0]);
        rtr_child_end(child, NULL);
        return false;
    }
    close_end(&child->answers[WRITE_END]);
    close_end(&child->output[WRITE_END]);
    *started = child;
    return true;
}

static void send_some(rtr_child *child)
{
    if (child->sent < child->unsent.size) {
        ssize_t count =
            write(child->questions[WRITE_END], child->unsent.data + child->sent, child->unsent.size - child->sent);
        child->sent += (size_t)RTR_MAX(count, 0);
    }
    if (child->sent < child->unsent.size)
        return;
    child->sent = child->unsent.size = 0;
    if (child->asks_no_more)
        close_end(&child->questions[WRITE_END]);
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

static void deliver(rtr_child *child, const uint8_t *bytes, size_t size)
{
    if (child->awaited)
        replace_contents(child->awaited, bytes, size);
    child->awaited = NULL;
}

static void take_message(rtr_child *child, uint64_t kind, const uint8_t *bytes, size_t size)
{
    rtr_child_result *result = &child->result;
    if (kind == RTR_MESSAGE_DATA) {
        deliver(child, bytes, size);
    } else if (kind == RTR_MESSAGE_PROGRESS) {
        child->stuck_seconds = 0;
        child->has_progressed = true;
    } else if (kind == RTR_MESSAGE_WARNING) {
        rtr_warn(child->desc.warnings, "%.*s", (int)size, (const char *)bytes);
        rtr_words_add(&result->warnings, strndup((const char *)bytes, size), &(rtr_error){0});
    } else if (kind == RTR_MESSAGE_REPLY) {
        replace_contents(&result->reply, bytes, size);
        child->replied = true;
    } else if (kind == RTR_MESSAGE_ERROR && size == sizeof result->error) {
        memcpy(&result->error, bytes, size);
        result->outcome = RTR_CHILD_FAILED;
        child->replied = true;
    }
}

static void take_messages(rtr_child *child)
{
    rtr_buffer *received = &child->received;
    rtr_message_head head;
    size_t used = 0;
    while (received->size - used >= sizeof head) {
        memcpy(&head, received->data + used, sizeof head);
        if (head.size > received->size - used - sizeof head)
            break;
        take_message(child, head.kind, received->data + used + sizeof head, head.size);
        used += sizeof head + head.size;
    }
    drop_front(received, used);
}

static void take_line(rtr_child *child)
{
    rtr_buffer *received = &child->received;
    const uint8_t *end = child->awaited && received->size ? memchr(received->data, '\n', received->size) : NULL;
    if (!end)
        return;
    size_t length = (size_t)(end - received->data);
    deliver(child, received->data, length);
    drop_front(received, length + 1);
}

static void receive_some(rtr_child *child)
{
    rtr_buffer *output = &child->result.output;
    read_some(&child->output[READ_END], output);
    if (output->size > KEPT_OUTPUT)
        drop_front(output, output->size - KEPT_OUTPUT);
    read_some(&child->answers[READ_END], &child->received);
    if (child->desc.worker)
        take_messages(child);
    else
        take_line(child);
}

/* It is left a zombie, so that its number cannot go to another process before its group is killed. */
static bool has_ended(const rtr_child *child)
{
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)child->process, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid;
}

static void collect(rtr_child *child)
{
    rtr_child_result *result = &child->result;
    if (child->desc.output == RTR_CHILD_FOREGROUND)
        rtr_posix_pass_interrupts(0);
    kill(-child->process, SIGKILL);
    kill(child->process, SIGKILL);
    (void)TEMP_FAILURE_RETRY(waitid(P_PID, (id_t)child->process, &(siginfo_t){0}, WEXITED | WNOWAIT));
    rtr_cleaner_forget_child(child->process);
    int status = 0;
    waitpid(child->process, &status, 0);
    child->process = 0;
    result->exit_status = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
    result->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    result->seconds = rtr_now() - child->started;
    receive_some(child);
    if (!child->desc.worker) {
        result->reply = child->received;
        child->received = (rtr_buffer){0};
    }
}

static void judge_ending(rtr_child *child)
{
    rtr_child_result *result = &child->result;
    if (child->replied)
        return;
    int number = result->signal;
    bool was_asked_to_end =
        number == SIGINT || number == SIGTERM || number == SIGHUP || number == SIGQUIT || number == SIGPIPE;
    bool foreground = child->desc.output == RTR_CHILD_FOREGROUND;
    if (foreground && was_asked_to_end) {
        result->outcome = RTR_CHILD_INTERRUPTED;
        rtr_fail(&result->error, RTR_ERROR_SYSTEM, "interrupted");
    } else if (foreground && number == SIGALRM) {
        result->outcome = RTR_CHILD_TIMED_OUT;
        rtr_fail(&result->error, RTR_ERROR_SYSTEM, "did not stop when it was interrupted");
    } else if (number) {
        result->outcome = RTR_CHILD_CRASHED;
        rtr_fail(&result->error, RTR_ERROR_SYSTEM, "crashed (%s)", strsignal(number));
    } else if (child->desc.worker || result->exit_status) {
        result->outcome = child->desc.worker ? RTR_CHILD_CRASHED : RTR_CHILD_FAILED;
        rtr_fail(&result->error, RTR_ERROR_SYSTEM, "exited with status %d", result->exit_status);
    }
}

/* The caller sets the error. */
static rtr_error *stop(rtr_child *child, rtr_child_outcome outcome)
{
    collect(child);
    child->result.outcome = outcome;
    child->result.signal = 0;
    return &child->result.error;
}

static bool is_out_of_memory(const rtr_child *child)
{
    return child->unsent.failed || child->received.failed || child->result.reply.failed;
}

/* A child that is slow, or short of processors, still does some work. One that is deadlocked does none. */
static void count_sleep(rtr_child *child, double elapsed)
{
    clockid_t clock;
    struct timespec time;
    if (clock_getcpuclockid(child->process, &clock) || clock_gettime(clock, &time))
        return;
    double worked = (double)time.tv_sec + (double)time.tv_nsec / 1e9;
    child->slept_seconds = worked > child->worked_seconds ? 0 : child->slept_seconds + elapsed;
    child->worked_seconds = worked;
}

static void attend_to(rtr_child *child)
{
    const rtr_child_desc *desc = &child->desc;
    double now = rtr_now();
    double elapsed = RTR_MIN(now - child->last_attended, LONGEST_COUNTED_GAP);
    child->stuck_seconds += elapsed;
    if (desc->sleep_limit > 0 && child->has_progressed)
        count_sleep(child, elapsed);
    child->last_attended = now;
    bool ended = has_ended(child);
    send_some(child);
    receive_some(child);
    if (is_out_of_memory(child)) {
        rtr_fail_memory(stop(child, RTR_CHILD_FAILED));
    } else if (desc->reply_limit && RTR_MAX(child->received.size, child->result.reply.size) > desc->reply_limit) {
        rtr_fail(stop(child, RTR_CHILD_FAILED), RTR_ERROR_LIMIT, "gave more than the limit of %zu bytes",
                 desc->reply_limit);
    } else if (ended) {
        collect(child);
        judge_ending(child);
    } else if (rtr_posix_interrupted()) {
        rtr_fail(stop(child, RTR_CHILD_INTERRUPTED), RTR_ERROR_SYSTEM, "interrupted");
    } else if (desc->seconds > 0 && child->stuck_seconds > desc->seconds) {
        rtr_fail(stop(child, RTR_CHILD_TIMED_OUT), RTR_ERROR_LIMIT, "did not finish in %g second%s", desc->seconds,
                 desc->seconds == 1 ? "" : "s");
    } else if (child->slept_seconds > desc->sleep_limit) {
        rtr_fail(stop(child, RTR_CHILD_TIMED_OUT), RTR_ERROR_LIMIT,
                 "did not finish: it hung, doing nothing for %g seconds", desc->sleep_limit);
    }
}

/* Returns when something may have happened. */
static void wait_for(rtr_child *child)
{
    bool has_to_send = child->unsent.size || child->asks_no_more;
    struct pollfd watched[] = {{has_to_send ? child->questions[WRITE_END] : -1, POLLOUT, 0},
                               {child->answers[READ_END], POLLIN, 0},
                               {child->output[READ_END], POLLIN, 0}};
    struct timespec timeout =
        rtr_posix_timespec(child->answers[READ_END] < 0 ? CHECK_SECONDS_WHEN_ENDING : CHECK_SECONDS);
    ppoll(watched, RTR_COUNT(watched), &timeout, NULL);
    attend_to(child);
}

bool rtr_child_ask(rtr_child *child, const void *question, size_t size, rtr_buffer *answer)
{
    queue(child, question, size);
    if (!child->desc.worker)
        rtr_buffer_put_byte(&child->unsent, '\n');
    child->awaited = answer;
    child->stuck_seconds = 0;
    while (child->process && child->awaited)
        wait_for(child);
    bool answered = !child->awaited && !answer->failed;
    child->awaited = NULL;
    return answered;
}

void rtr_child_end(rtr_child *child, rtr_child_result *result)
{
    if (!child)
        return;
    if (child->process)
        rtr_fail(stop(child, RTR_CHILD_INTERRUPTED), RTR_ERROR_SYSTEM, "was stopped");
    for (int end = READ_END; end <= WRITE_END; end++) {
        close_end(&child->questions[end]);
        close_end(&child->answers[end]);
        close_end(&child->output[end]);
    }
    if (result)
        *result = child->result;
    else
        rtr_child_result_free(&child->result);
    rtr_buffer_free(&child->unsent);
    rtr_buffer_free(&child->received);
    free(child);
}

bool rtr_child_send(rtr_child *child, const void *bytes, size_t size)
{
    queue(child, bytes, size);
    child->stuck_seconds = 0;
    while (child->process && (child->unsent.size || child->unsent.failed))
        wait_for(child);
    return !child->unsent.size && !child->unsent.failed;
}

bool rtr_child_finish(rtr_child *child, rtr_child_result *result)
{
    child->asks_no_more = true;
    while (child->process)
        wait_for(child);
    rtr_child_end(child, result);
    return result->outcome == RTR_CHILD_SUCCEEDED;
}

void rtr_child_result_free(rtr_child_result *result)
{
    rtr_buffer_free(&result->reply);
    rtr_buffer_free(&result->output);
    rtr_words_free(&result->warnings);
}

bool rtr_child_run(const rtr_child_desc *desc, rtr_child_result *result)
{
    rtr_child *child;
    *result = (rtr_child_result){.outcome = RTR_CHILD_FAILED};
    if (!rtr_child_start(desc, &child, &result->error) || !child)
        return false;
    return rtr_child_finish(child, result);
}
