/* A process that is killed cannot clean up, so another does it. The cleaner is started with the first child or
 * temporary file, and the program and all its workers tell it of each. It holds one end of a pipe, the lifeline, and
 * sets to work when the program's end closes, whether on purpose or by its death. */
#include "trace/base/os/clock.h"
#include "trace/base/os/posix/posix.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LIFELINE = STDIN_FILENO, NOTICES = STDOUT_FILENO };
/* How long killed processes are given to disappear. */
enum { PATIENCE_MILLISECONDS = 1000 };

/* Of a child or of a path. */
typedef struct notice {
    int forget;
    pid_t owner;
    pid_t child;
    char path[PATH_MAX];
} notice;

typedef RTR_ARRAY(notice) notice_list;

static bool enabled;
static pthread_once_t started = PTHREAD_ONCE_INIT;
static atomic_int notices = -1;
static atomic_int lifeline = -1;
static atomic_bool dying;
static pid_t cleaner;

static void kill_child(pid_t child)
{
    kill(-child, SIGKILL);
    kill(child, SIGKILL);
}

static notice take_out(notice_list *list, size_t index)
{
    notice taken = list->items[index];
    list->items[index] = list->items[--list->count];
    return taken;
}

/* Everything of one owner, and of its children in turn. */
static void clear_away(notice_list *list, pid_t owner)
{
    for (size_t i = 0; i < list->count;) {
        if (list->items[i].owner != owner) {
            i++;
            continue;
        }
        notice left = take_out(list, i);
        if (left.child) {
            kill_child(left.child);
            clear_away(list, left.child);
        } else {
            rtr_posix_remove_tree(left.path);
        }
        i = 0;
    }
}

/* False when nobody is left to send one. */
static bool receive_notice(notice_list *list)
{
    notice next = {0};
    if (recv(NOTICES, &next, sizeof next, 0) <= 0)
        return false;
    if (!next.forget) {
        (void)RTR_ARRAY_PUSH(*list, next);
        return true;
    }
    for (size_t i = 0; i < list->count; i++) {
        if (list->items[i].child == next.child && strcmp(list->items[i].path, next.path) == 0) {
            take_out(list, i);
            break;
        }
    }
    if (next.child)
        clear_away(list, next.child);
    return true;
}

void rtr_cleaner_main(void)
{
    notice_list list = {0};
    struct pollfd watched[] = {{NOTICES, POLLIN, 0}, {LIFELINE, POLLIN, 0}};
    while (poll(watched, RTR_COUNT(watched), -1) > 0 && watched[0].revents && receive_notice(&list))
        continue;
    /* Nothing is removed until all who could make it again have gone. */
    do {
        for (size_t i = 0; i < list.count; i++)
            if (list.items[i].child)
                kill_child(list.items[i].child);
    } while (poll(watched, 1, PATIENCE_MILLISECONDS) > 0 && receive_notice(&list));
    for (size_t i = 0; i < list.count; i++)
        if (!list.items[i].child)
            rtr_posix_remove_tree(list.items[i].path);
    _exit(EXIT_SUCCESS);
}

/* It has a session of its own and blocks every signal, to outlive whatever is sent to the program's group. */
static bool spawn_cleaner(int its_lifeline, int its_notices)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, its_lifeline, LIFELINE);
    posix_spawn_file_actions_adddup2(&actions, its_notices, NOTICES);
    posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO);
    sigset_t all;
    sigfillset(&all);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSID);
    const char *words[] = {"retrace", RTR_POSIX_CLEANER_FLAG, NULL};
    int cause = posix_spawn(&cleaner, RTR_POSIX_SELF, &actions, &attributes, (char *const *)words, environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return cause == 0;
}

/* Without a cleaner the program still works, and cleans up when it ends of its own accord. */
static void start_cleaner(void)
{
    int line[2] = {-1, -1};
    int sockets[2] = {-1, -1};
    if (pipe2(line, O_CLOEXEC) == 0 && socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, sockets) == 0 &&
        spawn_cleaner(line[0], sockets[0])) {
        notices = sockets[1];
        lifeline = line[1];
    } else {
        close(line[1]);
        close(sockets[1]);
    }
    close(line[0]);
    close(sockets[0]);
}

static void finish(void)
{
    int line = atomic_exchange(&lifeline, -1);
    if (line < 0)
        return;
    close(atomic_exchange(&notices, -1));
    close(line);
    (void)TEMP_FAILURE_RETRY(waitpid(cleaner, NULL, 0));
    /* The children that it killed would otherwise linger as zombies where nothing collects orphans. */
    for (int waited = 0; waited < PATIENCE_MILLISECONDS;) {
        pid_t collected = waitpid(-1, NULL, WNOHANG);
        if (collected < 0)
            break;
        if (collected == 0) {
            rtr_sleep(0.001);
            waited++;
        }
    }
}

void rtr_cleaner_finish_now(void)
{
    dying = true;
    finish();
}

void rtr_cleaner_enable(void)
{
    enabled = true;
    atexit(finish);
}

void rtr_cleaner_join(int descriptor)
{
    notices = descriptor;
}

int rtr_cleaner_descriptor(void)
{
    if (enabled)
        pthread_once(&started, start_cleaner);
    return notices;
}

/* While one thread waits for the cleaner, another must neither start anything new nor report a killed child as a crash.
 */
static void halt_if_dying(pid_t new_child)
{
    if (dying && new_child)
        kill_child(new_child);
    while (dying)
        pause();
}

static void send_notice(bool forget, pid_t child, const char *path)
{
    int descriptor = rtr_cleaner_descriptor();
    size_t length = strnlen(path, PATH_MAX - 1);
    notice sent = {.forget = forget, .owner = getpid(), .child = child};
    memcpy(sent.path, path, length);
    if (descriptor >= 0 && !path[length])
        (void)TEMP_FAILURE_RETRY(send(descriptor, &sent, offsetof(notice, path) + length, MSG_NOSIGNAL));
    halt_if_dying(forget ? 0 : child);
}

void rtr_cleaner_add_path(const char *path)
{
    send_notice(false, 0, path);
}

void rtr_cleaner_forget_path(const char *path)
{
    send_notice(true, 0, path);
}

void rtr_cleaner_add_child(pid_t child)
{
    send_notice(false, child, "");
}

void rtr_cleaner_forget_child(pid_t child)
{
    send_notice(true, child, "");
}
