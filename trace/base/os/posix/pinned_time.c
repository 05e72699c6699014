#include "trace/base/os/pinned_time.h"
#include "trace/base/os/system.h"

#include <dlfcn.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>

enum { MICROSECONDS = 1000000 };

/* In our own programs Linux gives a core our functions unasked, while macOS binds each name to one library. */
#ifdef __APPLE__
#define LOADER_PREFERS_OURS false
#else
#define LOADER_PREFERS_OURS true
#endif

/* False inside a core. Outside, gives libc's own function. */
static bool find_real(const char *name, void *function)
{
    void *real = rtr_time_is_pinned() ? NULL : dlsym(RTLD_NEXT, name);
    memcpy(function, &real, sizeof real);
    return real != NULL;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's names are reserved ones */
time_t time(time_t *result)
{
    time_t seconds = (time_t)(rtr_time_for_core() / MICROSECONDS);
    if (result)
        *result = seconds;
    return seconds;
}

int gettimeofday(struct timeval *restrict result, void *restrict zone)
{
    int64_t microseconds = rtr_time_for_core();
    *result = (struct timeval){(time_t)(microseconds / MICROSECONDS), (suseconds_t)(microseconds % MICROSECONDS)};
    if (zone)
        memset(zone, 0, sizeof(struct timezone));
    return 0;
}

struct tm *localtime_r(const time_t *restrict seconds, struct tm *restrict result)
{
    __typeof__(localtime_r) *real;
    return find_real("localtime_r", &real) ? real(seconds, result) : gmtime_r(seconds, result);
}

struct tm *localtime(const time_t *seconds)
{
    __typeof__(localtime) *real;
    return find_real("localtime", &real) ? real(seconds) : gmtime(seconds);
}

time_t mktime(struct tm *date)
{
    __typeof__(mktime) *real;
    return find_real("mktime", &real) ? real(date) : timegm(date);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

static long draw_long(void)
{
    return rtr_core_random();
}

bool rtr_time_pin_library(rtr_library *library, bool is_guest, rtr_error *error)
{
    if (!is_guest && LOADER_PREFERS_OURS) {
        srand(1);
        return true;
    }
    typedef void (*function)(void);
    static const struct {
        const char *name;
        function stand_in;
    } stand_ins[] = {
        {"time", (function)time},
        {"gettimeofday", (function)gettimeofday},
        {"localtime", (function)localtime},
        {"localtime_r", (function)localtime_r},
        {"mktime", (function)mktime},
        {"rand", (function)rtr_core_random},
        {"random", (function)draw_long},
        {"srand", (function)rtr_core_random_seed},
        {"srandom", (function)rtr_core_random_seed},
    };
    rtr_core_random_seed(1);
    for (size_t i = 0; i < RTR_COUNT(stand_ins); i++)
        if (!rtr_library_redirect(library, stand_ins[i].name, stand_ins[i].stand_in, error))
            return false;
    return true;
}
