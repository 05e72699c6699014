/* The clock that each system's stand-ins read; see pinned_time.h. */
#include "trace/base/os/pinned_time.h"

#include <time.h>

static _Thread_local int64_t (*pinned)(void);

void rtr_time_pin(int64_t (*microseconds)(void))
{
    pinned = microseconds;
}

bool rtr_time_is_pinned(void)
{
    return pinned != NULL;
}

int64_t rtr_time_for_core(void)
{
    if (pinned)
        return pinned();
    struct timespec real;
    timespec_get(&real, TIME_UTC);
    return (int64_t)real.tv_sec * 1000000 + real.tv_nsec / 1000;
}
