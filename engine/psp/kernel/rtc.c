/* sceRtc: arithmetic on ticks, and conversions between ticks, dates and other systems' times. */
#include "engine/psp/kernel/clock.h"

/* Windows counts tenths of microseconds from 1601-01-01. */
#define WINDOWS_EPOCH_TICK UINT64_C(50491123200000000)

enum { WINDOWS_UNITS_PER_TICK = 10, FIRST_DOS_YEAR = 1980, DOS_YEARS = 128 };

static psp_date read_date(psp_machine *psp, uint32_t address)
{
    psp_date date;
    psp_read(psp, address, &date, sizeof date);
    return date;
}

static uint32_t write_date(psp_machine *psp, uint32_t address, uint64_t tick)
{
    psp_date date = psp_date_of(tick);
    psp_write(psp, address, &date, sizeof date);
    return 0;
}

static uint32_t get_resolution(psp_machine *psp, const uint32_t *arguments)
{
    (void)psp;
    (void)arguments;
    return PSP_TICKS_PER_SECOND;
}

static uint32_t get_current_tick(psp_machine *psp, const uint32_t *arguments)
{
    psp_write64(psp, arguments[0], psp_current_tick(psp));
    return 0;
}

static uint32_t get_running_time(psp_machine *psp, const uint32_t *arguments)
{
    (void)arguments;
    return psp_wide_result(psp, psp_microseconds(psp));
}

static uint32_t get_start_tick(psp_machine *psp, const uint32_t *arguments)
{
    psp_write64(psp, arguments[0], psp_start_tick(psp));
    return 0;
}

static uint32_t get_clock(psp_machine *psp, const uint32_t *arguments)
{
    return write_date(psp, arguments[0], psp_current_tick(psp) + (int32_t)arguments[1] * PSP_TICKS_PER_MINUTE);
}

static uint32_t get_local_clock(psp_machine *psp, const uint32_t *arguments)
{
    return get_clock(psp, (const uint32_t[]){arguments[0], PSP_TIME_ZONE_MINUTES});
}

static uint32_t is_leap_year(psp_machine *psp, const uint32_t *arguments)
{
    (void)psp;
    return psp_days_in_month(arguments[0], 2) == 29;
}

static uint32_t get_days_in_month(psp_machine *psp, const uint32_t *arguments)
{
    (void)psp;
    if ((int32_t)arguments[0] < 1 || arguments[1] < 1 || arguments[1] > 12)
        return PSP_ERROR_INVALID_VALUE;
    return psp_days_in_month(arguments[0], arguments[1]);
}

/* Zeller's congruence, which the firmware applies to any numbers at all. Sunday is 0. */
static uint32_t get_day_of_week(psp_machine *psp, const uint32_t *arguments)
{
    (void)psp;
    bool ends_last_year = arguments[1] == 1 || arguments[1] == 2;
    int64_t year = (int64_t)(int32_t)arguments[0] - ends_last_year;
    int64_t month = (int64_t)(int32_t)arguments[1] + (ends_last_year ? 12 : 0);
    return (uint32_t)((year + year / 4 - year / 100 + year / 400 + (13 * month + 8) / 5 + (int32_t)arguments[2]) % 7);
}

static uint32_t check_date(psp_machine *psp, const uint32_t *arguments)
{
    psp_date date = read_date(psp, arguments[0]);
    return (uint32_t)psp_date_check(&date);
}

static uint32_t set_tick(psp_machine *psp, const uint32_t *arguments)
{
    return write_date(psp, arguments[0], psp_read64(psp, arguments[1]));
}

/* Only the year must be in range. The other fields carry over. */
static bool read_tick_of_date(psp_machine *psp, uint32_t address, uint64_t *tick)
{
    psp_date date = read_date(psp, address);
    *tick = psp_tick_of(&date);
    return date.year >= 1 && date.year <= PSP_LAST_YEAR;
}

static uint32_t get_tick(psp_machine *psp, const uint32_t *arguments)
{
    uint64_t tick;
    if (!read_tick_of_date(psp, arguments[0], &tick))
        return PSP_ERROR_INVALID_VALUE;
    psp_write64(psp, arguments[1], tick);
    return 0;
}

static uint32_t compare_ticks(psp_machine *psp, const uint32_t *arguments)
{
    uint64_t first = psp_read64(psp, arguments[0]);
    uint64_t second = psp_read64(psp, arguments[1]);
    return (uint32_t)RTR_COMPARE(first, second);
}

static uint32_t add_ticks(psp_machine *psp, const uint32_t *arguments, uint64_t ticks)
{
    psp_write64(psp, arguments[0], psp_read64(psp, arguments[1]) + ticks);
    return 0;
}

#define ADDITION(name, count, unit) \
    static uint32_t name(psp_machine *psp, const uint32_t *arguments) \
    { \
        return add_ticks(psp, arguments, (uint64_t)(count) * (uint64_t)(unit)); \
    }

ADDITION(add_microseconds, psp_wide_argument(&arguments[2]), 1)
ADDITION(add_seconds, psp_wide_argument(&arguments[2]), PSP_TICKS_PER_SECOND)
ADDITION(add_minutes, psp_wide_argument(&arguments[2]), PSP_TICKS_PER_MINUTE)
ADDITION(add_hours, (int32_t)arguments[2], 60 * PSP_TICKS_PER_MINUTE)
ADDITION(add_days, (int32_t)arguments[2], PSP_TICKS_PER_DAY)
ADDITION(add_weeks, (int32_t)arguments[2], 7 * PSP_TICKS_PER_DAY)

static uint32_t to_local_time(psp_machine *psp, const uint32_t *arguments)
{
    return add_ticks(psp, (const uint32_t[]){arguments[1], arguments[0]}, PSP_TIME_ZONE_MINUTES * PSP_TICKS_PER_MINUTE);
}

static uint32_t to_utc(psp_machine *psp, const uint32_t *arguments)
{
    return add_ticks(psp, (const uint32_t[]){arguments[1], arguments[0]},
                     (uint64_t)(-PSP_TIME_ZONE_MINUTES * PSP_TICKS_PER_MINUTE));
}

/* A result outside the calendar is not written, and is no error. */
static uint32_t move_by_months(psp_machine *psp, const uint32_t *arguments, int64_t months)
{
    psp_date date = psp_date_of(psp_read64(psp, arguments[1]));
    months += date.year * 12 + date.month - 1;
    if (months < 12 || months / 12 > PSP_LAST_YEAR)
        return 0;
    date.year = (uint16_t)(months / 12);
    date.month = (uint16_t)(months % 12 + 1);
    date.day = (uint16_t)RTR_MIN(date.day, psp_days_in_month(date.year, date.month));
    psp_write64(psp, arguments[0], psp_tick_of(&date));
    return 0;
}

static uint32_t add_months(psp_machine *psp, const uint32_t *arguments)
{
    return move_by_months(psp, arguments, (int32_t)arguments[2]);
}

static uint32_t add_years(psp_machine *psp, const uint32_t *arguments)
{
    return move_by_months(psp, arguments, (int32_t)arguments[2] * INT64_C(12));
}

static uint32_t set_unix_time(psp_machine *psp, const uint32_t *arguments)
{
    return write_date(psp, arguments[0], PSP_UNIX_EPOCH_TICK + (uint64_t)arguments[1] * PSP_TICKS_PER_SECOND);
}

static uint32_t set_wide_unix_time(psp_machine *psp, const uint32_t *arguments)
{
    return write_date(psp, arguments[0], PSP_UNIX_EPOCH_TICK + psp_wide_argument(&arguments[2]) * PSP_TICKS_PER_SECOND);
}

static uint32_t write_unix_time(psp_machine *psp, const uint32_t *arguments, uint32_t size)
{
    uint64_t tick;
    bool valid = read_tick_of_date(psp, arguments[0], &tick) && tick >= PSP_UNIX_EPOCH_TICK;
    uint64_t seconds = valid ? (tick - PSP_UNIX_EPOCH_TICK) / PSP_TICKS_PER_SECOND : 0;
    psp_write(psp, arguments[1], &seconds, size);
    return valid ? 0 : PSP_ERROR_INVALID_VALUE;
}

static uint32_t get_unix_time(psp_machine *psp, const uint32_t *arguments)
{
    return write_unix_time(psp, arguments, sizeof(uint32_t));
}

static uint32_t get_wide_unix_time(psp_machine *psp, const uint32_t *arguments)
{
    return write_unix_time(psp, arguments, sizeof(uint64_t));
}

static uint32_t set_dos_time(psp_machine *psp, const uint32_t *arguments)
{
    uint32_t bits = arguments[1];
    psp_date date = {(uint16_t)(FIRST_DOS_YEAR + (bits >> 25)),
                     bits >> 21 & 15,
                     bits >> 16 & 31,
                     bits >> 11 & 31,
                     bits >> 5 & 63,
                     (uint16_t)((bits & 31) * 2),
                     0};
    psp_write(psp, arguments[0], &date, sizeof date);
    return 0;
}

static uint32_t get_dos_time(psp_machine *psp, const uint32_t *arguments)
{
    psp_date date = read_date(psp, arguments[0]);
    uint32_t year = (uint32_t)date.year - FIRST_DOS_YEAR;
    if (year >= DOS_YEARS)
        return UINT32_MAX;
    psp_write32(psp, arguments[1],
                year << 25 | (date.month & 15U) << 21 | (date.day & 31U) << 16 | (date.hour & 31U) << 11 |
                    (date.minute & 63U) << 5 | (date.second / 2 & 31U));
    return 0;
}

static uint32_t set_windows_time(psp_machine *psp, const uint32_t *arguments)
{
    return write_date(psp, arguments[0],
                      WINDOWS_EPOCH_TICK + psp_wide_argument(&arguments[2]) / WINDOWS_UNITS_PER_TICK);
}

static uint32_t get_windows_time(psp_machine *psp, const uint32_t *arguments)
{
    uint64_t tick;
    bool valid = read_tick_of_date(psp, arguments[0], &tick) && tick >= WINDOWS_EPOCH_TICK;
    if (arguments[1])
        psp_write64(psp, arguments[1], valid ? (tick - WINDOWS_EPOCH_TICK) * WINDOWS_UNITS_PER_TICK : 0);
    return valid && arguments[1] ? 0 : PSP_ERROR_INVALID_VALUE;
}

static const psp_function functions[] = {
    {"sceRtcGetTickResolution", get_resolution, 0, 0, 0},
    {"sceRtcGetCurrentTick", get_current_tick, 1, 0, 0},
    {"sceRtcGetAccumulativeTime", get_running_time, 0, 0, 0},
    {"sceRtcGetAccumlativeTime", get_running_time, 0, 0, 0},
    {"sceRtcGetLastAdjustedTime", get_start_tick, 1, 0, 0},
    {"sceRtcGetLastReincarnatedTime", get_start_tick, 1, 0, 0},
    {"sceRtcGetCurrentClock", get_clock, 2, 0, 0},
    {"sceRtcGetCurrentClockLocalTime", get_local_clock, 1, 0, 0},
    {"sceRtcConvertUtcToLocalTime", to_local_time, 2, 0, 0},
    {"sceRtcConvertLocalTimeToUTC", to_utc, 2, 0, 0},
    {"sceRtcIsLeapYear", is_leap_year, 1, 0, 0},
    {"sceRtcGetDaysInMonth", get_days_in_month, 2, 0, 0},
    {"sceRtcGetDayOfWeek", get_day_of_week, 3, 0, 0},
    {"sceRtcCheckValid", check_date, 1, 0, 0},
    {"sceRtcSetTick", set_tick, 2, 0, 0},
    {"sceRtcGetTick", get_tick, 2, 0, 0},
    {"sceRtcCompareTick", compare_ticks, 2, 0, 0},
    {"sceRtcTickAddTicks", add_microseconds, 4, 0, 0},
    {"sceRtcTickAddMicroseconds", add_microseconds, 4, 0, 0},
    {"sceRtcTickAddSeconds", add_seconds, 4, 0, 0},
    {"sceRtcTickAddMinutes", add_minutes, 4, 0, 0},
    {"sceRtcTickAddHours", add_hours, 3, 0, 0},
    {"sceRtcTickAddDays", add_days, 3, 0, 0},
    {"sceRtcTickAddWeeks", add_weeks, 3, 0, 0},
    {"sceRtcTickAddMonths", add_months, 3, 0, 0},
    {"sceRtcTickAddYears", add_years, 3, 0, 0},
    {"sceRtcSetTime_t", set_unix_time, 2, 0, 0},
    {"sceRtcGetTime_t", get_unix_time, 2, 0, 0},
    {"sceRtcSetTime64_t", set_wide_unix_time, 4, 0, 0},
    {"sceRtcGetTime64_t", get_wide_unix_time, 2, 0, 0},
    {"sceRtcSetDosTime", set_dos_time, 2, 0, 0},
    {"sceRtcGetDosTime", get_dos_time, 2, 0, 0},
    {"sceRtcSetWin32FileTime", set_windows_time, 4, 0, 0},
    {"sceRtcGetWin32FileTime", get_windows_time, 2, 0, 0},
    {0},
};

const psp_library psp_rtc_library = {.name = "rtc", .functions = functions};
