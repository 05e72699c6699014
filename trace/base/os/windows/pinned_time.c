/* A core's imports are pointed at these, by name, whichever C library it was built for. One that has its C library
 * built in asks Windows itself, so Windows' clock has stand-ins too. A core's time zone is always UTC. */
#include "trace/base/os/pinned_time.h"

#include "trace/base/os/windows/win32.h"

#include <errno.h>
#include <string.h>
#include <sys/timeb.h>
#include <time.h>

enum { MICROSECONDS = 1000000, TICKS_A_MICROSECOND = 10 };
/* The RAND_MAX that a core for Windows was compiled with. */
enum { LARGEST_RANDOM = 0x7fff };

typedef void (*function)(void);

static __time64_t get_seconds(__time64_t *result)
{
    __time64_t seconds = rtr_time_for_core() / MICROSECONDS;
    if (result)
        *result = seconds;
    return seconds;
}

static __time32_t get_short_seconds(__time32_t *result)
{
    __time32_t seconds = (__time32_t)get_seconds(NULL);
    if (result)
        *result = seconds;
    return seconds;
}

static errno_t get_milliseconds(struct __timeb64 *result)
{
    int64_t microseconds = rtr_time_for_core();
    *result =
        (struct __timeb64){microseconds / MICROSECONDS, (unsigned short)(microseconds % MICROSECONDS / 1000), 0, 0};
    return 0;
}

static int get_timespec(struct _timespec64 *result, int base)
{
    int64_t microseconds = rtr_time_for_core();
    *result = (struct _timespec64){microseconds / MICROSECONDS, (long)(microseconds % MICROSECONDS * 1000)};
    return base;
}

static errno_t split_date(struct tm *result, const __time64_t *seconds)
{
    const struct tm *date = _gmtime64(seconds);
    if (!date)
        return EINVAL;
    *result = *date;
    return 0;
}

static void WINAPI get_file_time(FILETIME *result)
{
    uint64_t ticks = (uint64_t)(rtr_time_for_core() * TICKS_A_MICROSECOND + RTR_WINDOWS_TICKS_TO_1970);
    *result = (FILETIME){(DWORD)ticks, (DWORD)(ticks >> 32)};
}

static void WINAPI get_system_time(SYSTEMTIME *result)
{
    FILETIME time;
    get_file_time(&time);
    FileTimeToSystemTime(&time, result);
}

static DWORD WINAPI get_time_zone(TIME_ZONE_INFORMATION *result)
{
    *result = (TIME_ZONE_INFORMATION){0};
    return TIME_ZONE_ID_UNKNOWN;
}

/* With the low bits of Linux's numbers, a core that takes bytes from them runs alike on both. */
static int draw(void)
{
    return rtr_core_random() & LARGEST_RANDOM;
}

static FARPROC WINAPI find_function(HMODULE library, const char *name);

static const struct {
    const char *name;
    function stand_in;
} stand_ins[] = {
    {"time", (function)get_seconds},
    {"_time64", (function)get_seconds},
    {"_time32", (function)get_short_seconds},
    {"_ftime", (function)get_milliseconds},
    {"_ftime64", (function)get_milliseconds},
    {"_ftime64_s", (function)get_milliseconds},
    {"_timespec64_get", (function)get_timespec},
    {"localtime", (function)_gmtime64},
    {"_localtime64", (function)_gmtime64},
    {"_localtime64_s", (function)split_date},
    {"mktime", (function)_mkgmtime64},
    {"_mktime64", (function)_mkgmtime64},
    {"GetSystemTimeAsFileTime", (function)get_file_time},
    {"GetSystemTimePreciseAsFileTime", (function)get_file_time},
    {"GetSystemTime", (function)get_system_time},
    {"GetLocalTime", (function)get_system_time},
    {"GetTimeZoneInformation", (function)get_time_zone},
    {"rand", (function)draw},
    {"srand", (function)rtr_core_random_seed},
    {"GetProcAddress", (function)find_function},
};

/* MinGW's gettimeofday, for one, finds its clock as it runs. A small number in place of a name is an ordinal. */
static FARPROC WINAPI find_function(HMODULE library, const char *name)
{
    for (size_t i = 0; (uintptr_t)name > UINT16_MAX && i < RTR_COUNT(stand_ins); i++)
        if (strcmp(stand_ins[i].name, name) == 0)
            return (FARPROC)stand_ins[i].stand_in;
    return GetProcAddress(library, name);
}

bool rtr_time_pin_library(rtr_library *library, bool is_guest, rtr_error *error)
{
    (void)is_guest;
    rtr_core_random_seed(1);
    for (size_t i = 0; i < RTR_COUNT(stand_ins); i++)
        if (!rtr_library_redirect(library, stand_ins[i].name, stand_ins[i].stand_in, error))
            return false;
    return true;
}
