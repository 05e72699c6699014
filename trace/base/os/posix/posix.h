/* What the files of this folder share. */
#ifndef RTR_TRACE_BASE_OS_POSIX_POSIX_H
#define RTR_TRACE_BASE_OS_POSIX_POSIX_H

#include "trace/base/os/system.h"

#include <sys/types.h>
#include <time.h>

/* This names the running program even after an upgrade has replaced its file. */
#define RTR_POSIX_SELF "/proc/self/exe"
#define RTR_POSIX_RETROARCH_CORES ".config/retroarch/cores"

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

#endif
