/* When one thread crashes, as a core may, the others can still save what it did before. */
#ifndef RTR_TRACE_BASE_OS_CRASH_H
#define RTR_TRACE_BASE_OS_CRASH_H

/* Counts a piece of work that another thread has yet to save, and counts it off again. */
void rtr_unsaved_add(void);
void rtr_unsaved_remove(void);
/* For a program of ours: from now on a crash of this thread, or a call to exit, first waits until nothing is unsaved.
 */
void rtr_crash_wait_for_saving(void);

#endif
