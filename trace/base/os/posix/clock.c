#include "trace/base/os/clock.h"

#include "trace/base/os/posix/posix.h"

#include <errno.h>

double rtr_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

struct timespec rtr_posix_timespec(double seconds)
{
    time_t whole = (time_t)seconds;
    return (struct timespec){whole, (long)((seconds - (double)whole) * 1e9)};
}

void rtr_sleep(double seconds)
{
    struct timespec left = rtr_posix_timespec(seconds);
    while (nanosleep(&left, &left) != 0 && errno == EINTR)
        continue;
}
