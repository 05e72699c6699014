/* What the files of this folder share. */
#ifndef RTR_TRACE_BASE_OS_POSIX_POSIX_H
#define RTR_TRACE_BASE_OS_POSIX_POSIX_H

#include "trace/base/os/child.h"

#include <sys/types.h>
#include <time.h>

/* This names the running program even after an upgrade has replaced its file. */
#define RTR_POSIX_SELF "/proc/self/exe"
/* PROGRAM --as-worker NAME "QUESTIONS ANSWERS CLEANER PARENT" ARGUMENT...: three descriptors and a process. */
#define RTR_POSIX_WORKER_FLAG "--as-worker"
#define RTR_POSIX_CLEANER_FLAG "--as-cleaner"

/* Both ways, a worker's pipes carry a head and then its bytes. */
typedef enum rtr_message_kind {
    RTR_MESSAGE_DATA,
    RTR_MESSAGE_PROGRESS,
    RTR_MESSAGE_WARNING,
    RTR_MESSAGE_REPLY,
    RTR_MESSAGE_ERROR, /* an rtr_error */
} rtr_message_kind;

typedef struct rtr_message_head {
    uint64_t kind;
    uint64_t size;
} rtr_message_head;

_Noreturn void rtr_worker_main(int argc, char **argv, const rtr_worker *const *workers);

/* See cleaner.c. Until it is enabled or joined, the calls that tell it of things do nothing. */
_Noreturn void rtr_cleaner_main(void);
void rtr_cleaner_enable(void);
void rtr_cleaner_join(int descriptor);
/* For a worker to join by; -1 if there is no cleaner. */
int rtr_cleaner_descriptor(void);
void rtr_cleaner_add_path(const char *path);
void rtr_cleaner_forget_path(const char *path);
void rtr_cleaner_add_child(pid_t child);
/* Also clears away what the child left. */
void rtr_cleaner_forget_child(pid_t child);
/* For a program that is about to die of a signal, whose handler may call it. Returns when all is cleared away. */
void rtr_cleaner_finish_now(void);

/* Whether starting this program again would reach rtr_program_start. */
bool rtr_posix_has_workers(void);
/* Whether an interruption has been caught. Unlike rtr_interrupted, asking does not count as a sign of life. */
bool rtr_posix_interrupted(void);
/* Interruptions go to this child in place of us; 0 takes them back. */
void rtr_posix_pass_interrupts(pid_t child);

void rtr_posix_remove_tree(const char *path);
struct timespec rtr_posix_timespec(double seconds);

#endif
