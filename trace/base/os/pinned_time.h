/* Cores take the date from the C library, and a clock cartridge carries it into guest memory. Our programs stand in for
 * those functions, to answer a core with its frame's own time, in UTC, and everyone else with the truth. The installed
 * library does not. */
#ifndef RTR_TRACE_BASE_OS_PINNED_TIME_H
#define RTR_TRACE_BASE_OS_PINNED_TIME_H

#include "trace/base/os/library.h"

/* This thread's date now comes from the function, in microseconds since 1970. NULL gives it the true date again. */
void rtr_time_pin(int64_t (*microseconds)(void));
bool rtr_time_is_pinned(void);
/* That date, or the true one. */
int64_t rtr_time_for_core(void);
/* Points a core at our clock, and starts its random numbers as a fresh process's. We are a guest inside another's
 * program, where the core needs a generator that nobody else draws from. */
bool rtr_time_pin_library(rtr_library *library, bool is_guest, rtr_error *error);

#endif
