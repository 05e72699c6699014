#include "trace/base/os/clock.h"

#include "trace/base/os/posix/posix.h"

#include <errno.h>

static double read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

double rtr_now(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

double rtr_thread_seconds(void)
{
    return read_clock(CLOCK_THREAD_CPUTIME_ID);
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

int64_t rtr_local_date(struct tm *date)
{
    time_t now = time(NULL);
    *date = (struct tm){0};
    localtime_r(&now, date);
    return now + date->tm_gmtoff;
}
