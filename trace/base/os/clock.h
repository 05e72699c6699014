#ifndef RTR_TRACE_BASE_OS_CLOCK_H
#define RTR_TRACE_BASE_OS_CLOCK_H

/* Seconds, on a clock that never goes back. */
double rtr_now(void);
/* Seconds of processor time that this thread has used. */
double rtr_thread_seconds(void);
void rtr_sleep(double seconds);

#endif
