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

PSP_ANSWER(get_resolution, PSP_TICKS_PER_SECOND)

static uint32_t get_current_tick(psp_machine *psp, uint32_t address)
{
    psp_write64(psp, address, psp_current_tick(psp));
    return 0;
}

PSP_ANSWER(get_running_time, psp_wide_result(psp, psp_microseconds(psp)))

static uint32_t get_start_tick(psp_machine *psp, uint32_t address)
{
    psp_write64(psp, address, psp_start_tick(psp));
    return 0;
}

static uint32_t get_clock(psp_machine *psp, uint32_t date_address, uint32_t zone)
{
    return write_date(psp, date_address, psp_current_tick(psp) + (int32_t)zone * PSP_TICKS_PER_MINUTE);
}

PSP_ANSWER_TO(get_local_clock, (date_address), get_clock(psp, date_address, PSP_TIME_ZONE_MINUTES))
PSP_ANSWER_TO(is_leap_year, (year), psp_days_in_month(year, 2) == 29)

static uint32_t get_days_in_month(psp_machine *psp, uint32_t year, uint32_t month)
{
    (void)psp;
    if ((int32_t)year < 1 || month < 1 || month > 12)
        return PSP_ERROR_INVALID_VALUE;
    return psp_days_in_month(year, month);
}

/* Zeller's congruence, which the firmware applies to any numbers at all. Sunday is 0. */
static uint32_t get_day_of_week(psp_machine *psp, uint32_t given_year, uint32_t given_month, uint32_t day)
{
    (void)psp;
    bool ends_last_year = given_month == 1 || given_month == 2;
    int64_t year = (int64_t)(int32_t)given_year - ends_last_year;
    int64_t month = (int64_t)(int32_t)given_month + (ends_last_year ? 12 : 0);
    return (uint32_t)((year + year / 4 - year / 100 + year / 400 + (13 * month + 8) / 5 + (int32_t)day) % 7);
}

static uint32_t check_date(psp_machine *psp, uint32_t date_address)
{
    psp_date date = read_date(psp, date_address);
    return (uint32_t)psp_date_check(&date);
}

PSP_ANSWER_TO(set_tick, (date_address, tick_address), write_date(psp, date_address, psp_read64(psp, tick_address)))

/* Only the year must be in range. The other fields carry over. */
static bool read_tick_of_date(psp_machine *psp, uint32_t address, uint64_t *tick)
{
    psp_date date = read_date(psp, address);
    *tick = psp_tick_of(&date);
    return date.year >= 1 && date.year <= PSP_LAST_YEAR;
}

static uint32_t get_tick(psp_machine *psp, uint32_t date_address, uint32_t tick_address)
{
    uint64_t tick;
    if (!read_tick_of_date(psp, date_address, &tick))
        return PSP_ERROR_INVALID_VALUE;
    psp_write64(psp, tick_address, tick);
    return 0;
}

static uint32_t compare_ticks(psp_machine *psp, uint32_t first_address, uint32_t second_address)
{
    uint64_t first = psp_read64(psp, first_address);
    uint64_t second = psp_read64(psp, second_address);
    return (uint32_t)RTR_COMPARE(first, second);
}

static uint32_t add_ticks(psp_machine *psp, uint32_t target, uint32_t source, uint64_t ticks)
{
    psp_write64(psp, target, psp_read64(psp, source) + ticks);
    return 0;
}

#define WIDE_ADDITION(name, unit) \
    PSP_ANSWER_TO(name, (target, source, low, high), \
                  add_ticks(psp, target, source, psp_wide(low, high) * (uint64_t)(unit)))
#define ADDITION(name, unit) \
    PSP_ANSWER_TO(name, (target, source, count), \
                  add_ticks(psp, target, source, (uint64_t)(int32_t)count *(uint64_t)(unit)))

WIDE_ADDITION(add_microseconds, 1)
WIDE_ADDITION(add_seconds, PSP_TICKS_PER_SECOND)
WIDE_ADDITION(add_minutes, PSP_TICKS_PER_MINUTE)
ADDITION(add_hours, 60 * PSP_TICKS_PER_MINUTE)
ADDITION(add_days, PSP_TICKS_PER_DAY)
ADDITION(add_weeks, 7 * PSP_TICKS_PER_DAY)

static uint32_t to_local_time(psp_machine *psp, uint32_t source, uint32_t target)
{
    return add_ticks(psp, target, source, PSP_TIME_ZONE_MINUTES * PSP_TICKS_PER_MINUTE);
}

static uint32_t to_utc(psp_machine *psp, uint32_t source, uint32_t target)
{
    return add_ticks(psp, target, source, (uint64_t)(-PSP_TIME_ZONE_MINUTES * PSP_TICKS_PER_MINUTE));
}

/* A result outside the calendar is not written, and is no error. */
static uint32_t move_by_months(psp_machine *psp, uint32_t target, uint32_t source, int64_t months)
{
    psp_date date = psp_date_of(psp_read64(psp, source));
    months += date.year * 12 + date.month - 1;
    if (months < 12 || months / 12 > PSP_LAST_YEAR)
        return 0;
    date.year = (uint16_t)(months / 12);
    date.month = (uint16_t)(months % 12 + 1);
    date.day = (uint16_t)RTR_MIN(date.day, psp_days_in_month(date.year, date.month));
    psp_write64(psp, target, psp_tick_of(&date));
    return 0;
}

PSP_ANSWER_TO(add_months, (target, source, count), move_by_months(psp, target, source, (int32_t)count))
PSP_ANSWER_TO(add_years, (target, source, count), move_by_months(psp, target, source, (int32_t)count *INT64_C(12)))

static uint32_t set_unix_time(psp_machine *psp, uint32_t date_address, uint32_t seconds)
{
    return write_date(psp, date_address, PSP_UNIX_EPOCH_TICK + (uint64_t)seconds * PSP_TICKS_PER_SECOND);
}

static uint32_t set_wide_unix_time(psp_machine *psp, uint32_t date_address, uint32_t gap PSP_UNUSED, uint32_t low,
                                   uint32_t high)
{
    return write_date(psp, date_address, PSP_UNIX_EPOCH_TICK + psp_wide(low, high) * PSP_TICKS_PER_SECOND);
}

static uint32_t write_unix_time(psp_machine *psp, uint32_t date_address, uint32_t time_address, uint32_t size)
{
    uint64_t tick;
    bool valid = read_tick_of_date(psp, date_address, &tick) && tick >= PSP_UNIX_EPOCH_TICK;
    uint64_t seconds = valid ? (tick - PSP_UNIX_EPOCH_TICK) / PSP_TICKS_PER_SECOND : 0;
    psp_write(psp, time_address, &seconds, size);
    return valid ? 0 : PSP_ERROR_INVALID_VALUE;
}

static uint32_t get_unix_time(psp_machine *psp, uint32_t date_address, uint32_t time_address)
{
    return write_unix_time(psp, date_address, time_address, sizeof(uint32_t));
}

static uint32_t get_wide_unix_time(psp_machine *psp, uint32_t date_address, uint32_t time_address)
{
    return write_unix_time(psp, date_address, time_address, sizeof(uint64_t));
}

static uint32_t set_dos_time(psp_machine *psp, uint32_t date_address, uint32_t bits)
{
    psp_date date = {(uint16_t)(FIRST_DOS_YEAR + (bits >> 25)),
                     bits >> 21 & 15,
                     bits >> 16 & 31,
                     bits >> 11 & 31,
                     bits >> 5 & 63,
                     (uint16_t)((bits & 31) * 2),
                     0};
    psp_write(psp, date_address, &date, sizeof date);
    return 0;
}

static uint32_t get_dos_time(psp_machine *psp, uint32_t date_address, uint32_t time_address)
{
    psp_date date = read_date(psp, date_address);
    uint32_t year = (uint32_t)date.year - FIRST_DOS_YEAR;
    if (year >= DOS_YEARS)
        return UINT32_MAX;
    psp_write32(psp, time_address,
                year << 25 | (date.month & 15U) << 21 | (date.day & 31U) << 16 | (date.hour & 31U) << 11 |
                    (date.minute & 63U) << 5 | (date.second / 2 & 31U));
    return 0;
}

static uint32_t set_windows_time(psp_machine *psp, uint32_t date_address, uint32_t gap PSP_UNUSED, uint32_t low,
                                 uint32_t high)
{
    return write_date(psp, date_address, WINDOWS_EPOCH_TICK + psp_wide(low, high) / WINDOWS_UNITS_PER_TICK);
}

static uint32_t get_windows_time(psp_machine *psp, uint32_t date_address, uint32_t time_address)
{
    uint64_t tick;
    bool valid = read_tick_of_date(psp, date_address, &tick) && tick >= WINDOWS_EPOCH_TICK;
    if (time_address)
        psp_write64(psp, time_address, valid ? (tick - WINDOWS_EPOCH_TICK) * WINDOWS_UNITS_PER_TICK : 0);
    return valid && time_address ? 0 : PSP_ERROR_INVALID_VALUE;
}

static const psp_function functions[] = {
    {"sceRtcGetTickResolution", PSP_RUN(get_resolution), 0, 0, 0},
    {"sceRtcGetCurrentTick", PSP_RUN(get_current_tick), 1, 0, 0},
    {"sceRtcGetAccumulativeTime", PSP_RUN(get_running_time), 0, 0, 0},
    {"sceRtcGetAccumlativeTime", PSP_RUN(get_running_time), 0, 0, 0},
    {"sceRtcGetLastAdjustedTime", PSP_RUN(get_start_tick), 1, 0, 0},
    {"sceRtcGetLastReincarnatedTime", PSP_RUN(get_start_tick), 1, 0, 0},
    {"sceRtcGetCurrentClock", PSP_RUN(get_clock), 2, 0, 0},
    {"sceRtcGetCurrentClockLocalTime", PSP_RUN(get_local_clock), 1, 0, 0},
    {"sceRtcConvertUtcToLocalTime", PSP_RUN(to_local_time), 2, 0, 0},
    {"sceRtcConvertLocalTimeToUTC", PSP_RUN(to_utc), 2, 0, 0},
    {"sceRtcIsLeapYear", PSP_RUN(is_leap_year), 1, 0, 0},
    {"sceRtcGetDaysInMonth", PSP_RUN(get_days_in_month), 2, 0, 0},
    {"sceRtcGetDayOfWeek", PSP_RUN(get_day_of_week), 3, 0, 0},
    {"sceRtcCheckValid", PSP_RUN(check_date), 1, 0, 0},
    {"sceRtcSetTick", PSP_RUN(set_tick), 2, 0, 0},
    {"sceRtcGetTick", PSP_RUN(get_tick), 2, 0, 0},
    {"sceRtcCompareTick", PSP_RUN(compare_ticks), 2, 0, 0},
    {"sceRtcTickAddTicks", PSP_RUN(add_microseconds), 4, 0, 0},
    {"sceRtcTickAddMicroseconds", PSP_RUN(add_microseconds), 4, 0, 0},
    {"sceRtcTickAddSeconds", PSP_RUN(add_seconds), 4, 0, 0},
    {"sceRtcTickAddMinutes", PSP_RUN(add_minutes), 4, 0, 0},
    {"sceRtcTickAddHours", PSP_RUN(add_hours), 3, 0, 0},
    {"sceRtcTickAddDays", PSP_RUN(add_days), 3, 0, 0},
    {"sceRtcTickAddWeeks", PSP_RUN(add_weeks), 3, 0, 0},
    {"sceRtcTickAddMonths", PSP_RUN(add_months), 3, 0, 0},
    {"sceRtcTickAddYears", PSP_RUN(add_years), 3, 0, 0},
    {"sceRtcSetTime_t", PSP_RUN(set_unix_time), 2, 0, 0},
    {"sceRtcGetTime_t", PSP_RUN(get_unix_time), 2, 0, 0},
    {"sceRtcSetTime64_t", PSP_RUN(set_wide_unix_time), 4, 0, 0},
    {"sceRtcGetTime64_t", PSP_RUN(get_wide_unix_time), 2, 0, 0},
    {"sceRtcSetDosTime", PSP_RUN(set_dos_time), 2, 0, 0},
    {"sceRtcGetDosTime", PSP_RUN(get_dos_time), 2, 0, 0},
    {"sceRtcSetWin32FileTime", PSP_RUN(set_windows_time), 4, 0, 0},
    {"sceRtcGetWin32FileTime", PSP_RUN(get_windows_time), 2, 0, 0},
    {0},
};

const psp_library psp_rtc_library = {.name = "rtc", .functions = functions};
