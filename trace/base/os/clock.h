#ifndef RTR_TRACE_BASE_OS_CLOCK_H
#define RTR_TRACE_BASE_OS_CLOCK_H

#include <stdint.h>
#include <time.h>

/* Seconds, on a clock that never goes back. */
double rtr_now(void);
/* Seconds of processor time that this thread has used. */
double rtr_thread_seconds(void);
void rtr_sleep(double seconds);
/* The date in the user's time zone. It gives the same in seconds since 1970, as if that zone were UTC. */
int64_t rtr_local_date(struct tm *date);

#endif
