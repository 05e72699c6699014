/* The calendar, and the calls that tell the time without it. */
#include "engine/psp/kernel/clock.h"

#include "trace/base/text.h"

#include <inttypes.h>
#include <stdio.h>

#define DEFAULT_START_TIME UINT64_C(1577880000) /* 2020-01-01 12:00 UTC */

enum { SECONDS_PER_DAY = 86400, DAYS_IN_400_YEARS = 146097 };

typedef struct clock_state {
    uint64_t start_time;
} clock_state;

extern const psp_library psp_clock_library;

uint64_t psp_start_tick(psp_machine *psp)
{
    const clock_state *state = psp_state(psp, &psp_clock_library);
    return PSP_UNIX_EPOCH_TICK + state->start_time * PSP_TICKS_PER_SECOND;
}

uint64_t psp_current_tick(psp_machine *psp)
{
    return psp_start_tick(psp) + psp_microseconds(psp);
}

uint32_t psp_days_in_month(uint32_t year, uint32_t month)
{
    static const uint8_t days[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    bool is_leap = year % 4 == 0 && (year % 100 || year % 400 == 0);
    return days[(month - 1) % 12] + (month == 2 && is_leap);
}

static int64_t days_before(int64_t year)
{
    return (year - 1) * 365 + (year - 1) / 4 - (year - 1) / 100 + (year - 1) / 400;
}

/* Not gmtime and timegm: where time_t has 32 bits they would not reach the years that a PSP does. */
psp_date psp_date_of(uint64_t tick)
{
    uint64_t seconds = tick / PSP_TICKS_PER_SECOND;
    int64_t days = (int64_t)(seconds / SECONDS_PER_DAY);
    uint32_t year = (uint32_t)(days * 400 / DAYS_IN_400_YEARS) + 2;
    while (days_before(year) > days)
        year--;
    days -= days_before(year);
    uint16_t month = 1;
    while (days >= psp_days_in_month(year, month))
        days -= psp_days_in_month(year, month++);
    return (psp_date){(uint16_t)year,
                      month,
                      (uint16_t)(days + 1),
                      (uint16_t)(seconds / 3600 % 24),
                      (uint16_t)(seconds / 60 % 60),
                      (uint16_t)(seconds % 60),
                      (uint32_t)(tick % PSP_TICKS_PER_SECOND)};
}

uint64_t psp_tick_of(const psp_date *date)
{
    uint64_t days = (uint64_t)days_before(date->year) + date->day - 1;
    for (uint32_t month = 1; month < date->month && month <= 12; month++)
        days += psp_days_in_month(date->year, month);
    uint64_t seconds = days * SECONDS_PER_DAY + date->hour * 3600U + date->minute * 60U + date->second;
    return seconds * PSP_TICKS_PER_SECOND + date->microsecond;
}

int32_t psp_date_check(const psp_date *date)
{
    const bool valid[] = {date->year >= 1 && date->year <= PSP_LAST_YEAR,
                          date->month >= 1 && date->month <= 12,
                          date->day >= 1 && date->day <= psp_days_in_month(date->year, date->month),
                          date->hour < 24,
                          date->minute < 60,
                          date->second < 60,
                          date->microsecond < PSP_TICKS_PER_SECOND};
    for (int32_t i = 0; i < (int32_t)RTR_COUNT(valid); i++)
        if (!valid[i])
            return -1 - i;
    return 0;
}

static uint32_t get_system_time(psp_machine *psp, uint32_t address)
{
    psp_write64(psp, address, psp_microseconds(psp));
    return 0;
}

PSP_ANSWER(get_system_time_wide, psp_wide_result(psp, psp_microseconds(psp)))
PSP_ANSWER(get_system_time_low, (uint32_t)psp_microseconds(psp))

static uint32_t to_system_clock(psp_machine *psp, uint32_t microseconds, uint32_t address)
{
    psp_write64(psp, address, microseconds);
    return 0;
}

PSP_ANSWER_TO(to_system_clock_wide, (microseconds), psp_wide_result(psp, microseconds))

/* Without a place for the seconds, the microseconds are not reduced. */
static uint32_t split_time(psp_machine *psp, uint64_t time, uint32_t seconds, uint32_t microseconds)
{
    psp_write_optional(psp, seconds, (uint32_t)(time / PSP_TICKS_PER_SECOND));
    psp_write_optional(psp, microseconds, (uint32_t)(seconds ? time % PSP_TICKS_PER_SECOND : time));
    return 0;
}

static uint32_t from_system_clock(psp_machine *psp, uint32_t clock_address, uint32_t seconds_address,
                                  uint32_t fraction_address)
{
    return split_time(psp, psp_read64(psp, clock_address), seconds_address, fraction_address);
}

static uint32_t from_system_clock_wide(psp_machine *psp, uint32_t low, uint32_t high, uint32_t seconds_address,
                                       uint32_t fraction_address)
{
    return split_time(psp, psp_wide(low, high), seconds_address, fraction_address);
}

static uint32_t get_unix_time(psp_machine *psp, uint32_t address)
{
    uint32_t seconds = (uint32_t)((psp_current_tick(psp) - PSP_UNIX_EPOCH_TICK) / PSP_TICKS_PER_SECOND);
    if (!psp_is_user_range(address, 0))
        return 0;
    psp_write_optional(psp, address, seconds);
    return seconds;
}

static uint32_t get_time_of_day(psp_machine *psp, uint32_t time_address, uint32_t zone_address)
{
    static const int32_t zone[] = {-PSP_TIME_ZONE_MINUTES, 0};
    if (time_address)
        split_time(psp, psp_current_tick(psp) - PSP_UNIX_EPOCH_TICK, time_address, time_address + 4);
    if (zone_address)
        psp_write(psp, zone_address, zone, sizeof zone);
    return 0;
}

static bool open_clock(psp_machine *psp, const rtr_machine_desc *desc, rtr_error *error)
{
    clock_state *state = psp_state(psp, &psp_clock_library);
    const char *time = rtr_machine_option(desc, "time");
    state->start_time = DEFAULT_START_TIME;
    if (time && (!rtr_text_to_u64(time, &state->start_time) || state->start_time > UINT32_MAX))
        return rtr_fail(error, RTR_ERROR_INVALID, "option time: expected seconds since 1970, not '%s'", time);
    return true;
}

static void attach(psp_machine *psp, rtr_writer *writer)
{
    const clock_state *state = psp_state(psp, &psp_clock_library);
    char time[sizeof "18446744073709551615"];
    snprintf(time, sizeof time, "%" PRIu64, state->start_time);
    rtr_machine_record_option(writer, "time", time);
}

static const psp_function functions[] = {
    {"sceKernelGetSystemTime", PSP_RUN(get_system_time), 1, 0, 0},
    {"sceKernelGetSystemTimeWide", PSP_RUN(get_system_time_wide), 0, 0, 0},
    {"sceKernelGetSystemTimeLow", PSP_RUN(get_system_time_low), 0, 0, 0},
    {"sceKernelUSec2SysClock", PSP_RUN(to_system_clock), 2, 0, 0},
    {"sceKernelUSec2SysClockWide", PSP_RUN(to_system_clock_wide), 1, 0, 0},
    {"sceKernelSysClock2USec", PSP_RUN(from_system_clock), 3, 0, 0},
    {"sceKernelSysClock2USecWide", PSP_RUN(from_system_clock_wide), 4, 0, 0},
    {"sceKernelLibcClock", PSP_RUN(get_system_time_low), 0, 0, 0},
    {"sceKernelLibcTime", PSP_RUN(get_unix_time), 1, 0, 0},
    {"sceKernelLibcGettimeofday", PSP_RUN(get_time_of_day), 2, 0, 0},
    {0},
};

const psp_library psp_clock_library = {
    .name = "clock",
    .functions = functions,
    .state_size = sizeof(clock_state),
    .state_fields = (const psp_field[]){PSP_NUMBER(clock_state, start_time), {0}},
    .options = (const char *const[]){"time", NULL},
    .open = open_clock,
    .attach = attach,
};
