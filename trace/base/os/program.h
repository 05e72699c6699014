/* What a program of ours sets up for itself. The library calls none of this unasked: signals belong to its host. */
#ifndef RTR_TRACE_BASE_OS_PROGRAM_H
#define RTR_TRACE_BASE_OS_PROGRAM_H

#include "trace/base/os/child.h"

/* The first call in main. From here on, children and temporary files are removed however the program ends. In a
 * process that was started as one of the workers, it runs that worker and exits. The table ends with NULL. */
void rtr_program_start(int argc, char **argv, const rtr_worker *const *workers);

/* From now on Ctrl-C, or a request to terminate, only makes rtr_interrupted true and ends any children, so that the
 * work can stop cleanly. A program that then fails to ask for ten seconds is stuck, and is ended after all. */
void rtr_interrupts_catch(void);
bool rtr_interrupted(void);
/* For work that has stopped cleanly and has more to do, with children: it is as if none had come. */
void rtr_interrupts_forget(void);
/* The next one ends the program again. */
void rtr_interrupts_release(void);

/* Ends as a child did that stood in for this program, so that a shell sees the same. */
_Noreturn void rtr_program_end_by_signal(int number);
/* The folder of this program's file, for the caller to free. Or NULL. */
char *rtr_program_folder(void);
/* Hands over to another program in this one's folder. It returns only if that cannot be run. */
void rtr_program_become(const char *name, char **argv, rtr_error *error);

#endif
