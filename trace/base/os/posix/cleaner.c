/* The cleaner holds one end of a pipe, the lifeline, and knows that the program has ended when the other closes. */
#include "trace/base/os/clock.h"
#include "trace/base/os/posix/posix.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LIFELINE = STDIN_FILENO, NOTICES = STDOUT_FILENO };
/* How long killed processes are given to disappear. */
enum { PATIENCE_MILLISECONDS = 1000 };

static bool enabled;
static pthread_once_t started = PTHREAD_ONCE_INIT;
static atomic_int notices = -1;
static atomic_int lifeline = -1;
static atomic_bool dying;
static pid_t cleaner;

void rtr_cleaner_kill(uint32_t child)
{
    kill(-(pid_t)child, SIGKILL);
    kill((pid_t)child, SIGKILL);
}

static bool receive(rtr_notice *notice, nfds_t count, int milliseconds)
{
    struct pollfd watched[] = {{NOTICES, POLLIN, 0}, {LIFELINE, POLLIN, 0}};
    return poll(watched, count, milliseconds) > 0 && watched[0].revents &&
           recv(NOTICES, notice, sizeof *notice, MSG_WAITALL) == sizeof *notice;
}

bool rtr_cleaner_receive(rtr_notice *notice)
{
    return receive(notice, 2, -1);
}

bool rtr_cleaner_receive_late(rtr_notice *notice)
{
    return receive(notice, 1, PATIENCE_MILLISECONDS);
}

/* It has a session of its own and blocks every signal, to outlive whatever is sent to the program's group. */
static bool spawn_cleaner(int its_lifeline, int its_notices)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, its_lifeline, LIFELINE);
    posix_spawn_file_actions_adddup2(&actions, its_notices, NOTICES);
    short closing = rtr_posix_close_the_rest(&actions);
    sigset_t all;
    sigfillset(&all);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSID | closing);
    const char *words[] = {"retrace", RTR_CLEANER_FLAG, NULL};
    int cause = posix_spawn(&cleaner, rtr_posix_self(), &actions, &attributes, (char *const *)words, environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return cause == 0;
}

/* Without a cleaner the program still works, and cleans up when it ends of its own accord. */
static void start_cleaner(void)
{
    int line[2] = {-1, -1};
    int sockets[2] = {-1, -1};
    if (rtr_posix_pipe(line) && rtr_posix_socket_pair(sockets) && spawn_cleaner(line[0], sockets[0])) {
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
    pid_t collected;
    RTR_RETRY(collected, waitpid(cleaner, NULL, 0));
    /* The children that it killed would otherwise linger as zombies where nothing collects orphans. */
    for (int waited = 0; waited < PATIENCE_MILLISECONDS;) {
        collected = waitpid(-1, NULL, WNOHANG);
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
static void halt_if_dying(uint32_t new_child)
{
    if (dying && new_child)
        rtr_cleaner_kill(new_child);
    while (dying)
        pause();
}

void rtr_cleaner_send(rtr_notice *notice)
{
    int descriptor = rtr_cleaner_descriptor();
    notice->owner = (uint32_t)getpid();
    ssize_t sent;
    if (descriptor >= 0)
        RTR_RETRY(sent, send(descriptor, notice, sizeof *notice, MSG_NOSIGNAL));
    halt_if_dying(notice->forget ? 0 : notice->child);
}
