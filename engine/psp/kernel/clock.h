/* The calendar. It starts at the time of the `time` option and follows the cycle count. */
#ifndef RTR_ENGINE_PSP_KERNEL_CLOCK_H
#define RTR_ENGINE_PSP_KERNEL_CLOCK_H

#include "engine/psp/psp.h"

enum { PSP_TIME_ZONE_MINUTES = 0, PSP_TICKS_PER_SECOND = 1000000, PSP_LAST_YEAR = 9999 };

#define PSP_TICKS_PER_MINUTE (INT64_C(60) * PSP_TICKS_PER_SECOND)
#define PSP_TICKS_PER_DAY (24 * 60 * PSP_TICKS_PER_MINUTE)

/* The tick of 1970-01-01. */
#define PSP_UNIX_EPOCH_TICK UINT64_C(62135596800000000)

/* ScePspDateTime. */
typedef struct psp_date {
    uint16_t year;
    uint16_t month;
    uint16_t day;
    uint16_t hour;
    uint16_t minute;
    uint16_t second;
    uint32_t microsecond;
} psp_date;

/* Ticks are microseconds since 0001-01-01, in UTC. */
uint64_t psp_start_tick(psp_machine *psp);
uint64_t psp_current_tick(psp_machine *psp);
psp_date psp_date_of(uint64_t tick);
uint64_t psp_tick_of(const psp_date *date);
/* 0, or for the first field that is out of range, from the year on, -1 to -7. */
int32_t psp_date_check(const psp_date *date);
uint32_t psp_days_in_month(uint32_t year, uint32_t month);

#endif
