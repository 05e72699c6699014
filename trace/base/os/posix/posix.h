/* What the files of this folder share. */
#ifndef RTR_TRACE_BASE_OS_POSIX_POSIX_H
#define RTR_TRACE_BASE_OS_POSIX_POSIX_H

#include "trace/base/os/system.h"

#include <errno.h>
#include <pthread.h>
#include <spawn.h>
#include <sys/types.h>
#include <time.h>

#ifdef __APPLE__
extern char **environ;
#define RTR_POSIX_RETROARCH_CORES "Library/Application Support/RetroArch/cores"
#define RTR_POSIX_UTF8_LOCALE "UTF-8"
#define RTR_POSIX_TIME(status, letter) ((status)->st_##letter##timespec)
#else
#define RTR_POSIX_RETROARCH_CORES ".config/retroarch/cores"
#define RTR_POSIX_UTF8_LOCALE "C.UTF-8"
#define RTR_POSIX_TIME(status, letter) ((status)->st_##letter##tim)
#endif

/* Makes a call again for as long as signals interrupt it. */
#define RTR_RETRY(result, call) \
    do \
        (result) = (call); \
    while ((result) < 0 && errno == EINTR)

/* Until the cleaner is enabled or joined, nothing is sent to it. */
void rtr_cleaner_enable(void);
void rtr_cleaner_join(int descriptor);
/* For a worker to join by; -1 if there is no cleaner. */
int rtr_cleaner_descriptor(void);
/* For a program that is about to die of a signal, whose handler may call it. Returns when all is cleared away. */
void rtr_cleaner_finish_now(void);

/* Interruptions go to this child in place of us; 0 takes them back. */
void rtr_posix_pass_interrupts(pid_t child);

struct timespec rtr_posix_timespec(double seconds);
/* Sets a pointer by which a library calls a function. */
bool rtr_posix_overwrite(uintptr_t slot, void (*function)(void));

/* What POSIX leaves out, from linux.c or darwin.c. */

/* The path by which to start this program again. */
const char *rtr_posix_self(void);
/* These are closed to child processes. */
bool rtr_posix_pipe(int ends[2]);
bool rtr_posix_socket_pair(int ends[2]);
int rtr_posix_tcp_socket(void);
int rtr_posix_accept(int listener);
/* Both are for a child that is being started. The second leaves it only what it is given, and gives flags for that. */
void rtr_posix_hand_on(posix_spawn_file_actions_t *actions, int descriptor);
short rtr_posix_close_the_rest(posix_spawn_file_actions_t *actions);
/* What a child of this thread should give rtr_posix_end_with, to end at once when we do. Or 0. */
pid_t rtr_posix_parent_to_end_with(void);
void rtr_posix_end_with(pid_t parent);
/* Less than 0 if it is not known. */
double rtr_posix_processor_seconds(pid_t process);
bool rtr_posix_sync(int descriptor);
/* A stream that hands what is written to the function. */
FILE *rtr_posix_stream_to(void *user, ssize_t (*write)(void *user, const char *text, size_t size));
/* Each makes one that is all zeros ready. */
pthread_mutex_t *rtr_posix_mutex(void *room);
pthread_cond_t *rtr_posix_condition(void *room);
bool rtr_posix_wait_until(pthread_cond_t *condition, pthread_mutex_t *mutex, double deadline);
/* The same memory at another address, or NULL. */
void *rtr_posix_map_again(void *memory, size_t size);

#endif
