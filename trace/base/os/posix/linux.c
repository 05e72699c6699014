#include "trace/base/os/library.h"
#include "trace/base/os/posix/posix.h"
#include "trace/base/os/threads.h"

#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

/* This names the running program even after an upgrade has replaced its file. */
const char *rtr_posix_self(void)
{
    return "/proc/self/exe";
}

bool rtr_posix_pipe(int ends[2])
{
    return pipe2(ends, O_CLOEXEC) == 0;
}

bool rtr_posix_socket_pair(int ends[2])
{
    return socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) == 0;
}

int rtr_posix_tcp_socket(void)
{
    return socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
}

int rtr_posix_accept(int listener)
{
    return accept4(listener, NULL, NULL, SOCK_CLOEXEC);
}

void rtr_posix_hand_on(posix_spawn_file_actions_t *actions, int descriptor)
{
    posix_spawn_file_actions_adddup2(actions, descriptor, descriptor);
}

short rtr_posix_close_the_rest(posix_spawn_file_actions_t *actions)
{
    posix_spawn_file_actions_addclosefrom_np(actions, STDERR_FILENO);
    return 0;
}

/* Linux ties a child's life to the thread that started it, so only the main thread asks for that. */
pid_t rtr_posix_parent_to_end_with(void)
{
    return gettid() == getpid() ? getpid() : 0;
}

/* Quicker than the cleaner, and it holds even if that was killed too. */
void rtr_posix_end_with(pid_t parent)
{
    prctl(PR_SET_NAME, "retrace-worker");
    if (parent && prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() != parent)
        _exit(EXIT_FAILURE);
}

double rtr_posix_processor_seconds(pid_t process)
{
    clockid_t clock;
    struct timespec time;
    if (clock_getcpuclockid(process, &clock) || clock_gettime(clock, &time))
        return -1;
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

bool rtr_posix_sync(int descriptor)
{
    return fsync(descriptor) == 0;
}

FILE *rtr_posix_stream_to(void *user, ssize_t (*write)(void *user, const char *text, size_t size))
{
    return fopencookie(user, "w", (cookie_io_functions_t){.write = write});
}

/* PTHREAD_MUTEX_INITIALIZER and PTHREAD_COND_INITIALIZER are all zeros in Linux's C libraries. */
pthread_mutex_t *rtr_posix_mutex(void *room)
{
    return room;
}

pthread_cond_t *rtr_posix_condition(void *room)
{
    return room;
}

bool rtr_posix_wait_until(pthread_cond_t *condition, pthread_mutex_t *mutex, double deadline)
{
    struct timespec until = rtr_posix_timespec(deadline);
    return pthread_cond_clockwait(condition, mutex, CLOCK_MONOTONIC, &until) == 0;
}

/* An old size of 0 asks for a second view. Unlike a file in memory, it is not held to the limit on files' sizes. */
void *rtr_posix_map_again(void *memory, size_t size)
{
    void *view = mremap(memory, 0, size, MREMAP_MAYMOVE);
    return view == MAP_FAILED ? NULL : view;
}

unsigned rtr_processor_count(void)
{
    cpu_set_t processors;
    return sched_getaffinity(0, sizeof processors, &processors) == 0 ? (unsigned)CPU_COUNT(&processors) : 1;
}

/* Reading through /proc makes a wrong address a failed call instead of a crash. */
size_t rtr_memory_try_read(const void *address, void *bytes, size_t size)
{
    static _Thread_local int process = -1;
    if (process < 0)
        process = open("/proc/self/mem", O_RDONLY | O_CLOEXEC);
    ssize_t count = pread(process, bytes, size, (off_t)(uintptr_t)address);
    return count > 0 ? (size_t)count : 0;
}
