#include "trace/base/os/clock.h"

#include "trace/base/os/windows/win32.h"

/* CREATE_WAITABLE_TIMER_HIGH_RESOLUTION, which MinGW's headers lack. Other waits go in steps of 16 ms. */
enum { FINE_TIMER = 2 };

int64_t rtr_windows_ticks(FILETIME time)
{
    return (int64_t)((uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime);
}

DWORD rtr_windows_milliseconds(double seconds)
{
    return seconds > 0 ? (DWORD)RTR_MIN(seconds * 1000 + 1, (double)INT32_MAX) : 0;
}

double rtr_now(void)
{
    LARGE_INTEGER count;
    LARGE_INTEGER frequency;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&frequency);
    return (double)count.QuadPart / (double)frequency.QuadPart;
}

double rtr_thread_seconds(void)
{
    FILETIME kernel = {0};
    FILETIME user = {0};
    GetThreadTimes(GetCurrentThread(), &(FILETIME){0}, &(FILETIME){0}, &kernel, &user);
    return (double)(rtr_windows_ticks(kernel) + rtr_windows_ticks(user)) / RTR_WINDOWS_TICKS_A_SECOND;
}

void rtr_sleep(double seconds)
{
    if (seconds <= 0)
        return;
    HANDLE timer = CreateWaitableTimerExW(NULL, NULL, FINE_TIMER, TIMER_ALL_ACCESS);
    LARGE_INTEGER from_now = {.QuadPart = -(int64_t)(seconds * RTR_WINDOWS_TICKS_A_SECOND)};
    if (timer && SetWaitableTimer(timer, &from_now, 0, NULL, NULL, FALSE))
        WaitForSingleObject(timer, INFINITE);
    else
        Sleep(rtr_windows_milliseconds(seconds));
    rtr_windows_close(&timer);
}

int64_t rtr_local_date(struct tm *date)
{
    SYSTEMTIME now;
    GetLocalTime(&now);
    *date = (struct tm){.tm_year = now.wYear - 1900,
                        .tm_mon = now.wMonth - 1,
                        .tm_mday = now.wDay,
                        .tm_hour = now.wHour,
                        .tm_min = now.wMinute,
                        .tm_sec = now.wSecond};
    return _mkgmtime64(date);
}
