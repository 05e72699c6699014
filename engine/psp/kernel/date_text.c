/* sceRtc's dates as text, by RFC 2822 and RFC 3339. strftime and strptime would bring in the host's locale. */
#include "engine/psp/kernel/clock.h"

#include <stdio.h>

enum { TEXT_SIZE = 80, SHORT_NAME = 3 };

static const char *const weekdays[] = {"Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"};
static const char *const months[] = {"January", "February", "March",     "April",   "May",      "June",
                                     "July",    "August",   "September", "October", "November", "December"};

static uint32_t format(psp_machine *psp, uint32_t text_address, uint32_t tick_address, int32_t zone, bool as_mail)
{
    uint64_t tick =
        (tick_address ? psp_read64(psp, tick_address) : psp_current_tick(psp)) + zone * PSP_TICKS_PER_MINUTE;
    psp_date date = psp_date_of(tick);
    uint32_t offset = zone < 0 ? -(uint32_t)zone : (uint32_t)zone;
    char suffix[TEXT_SIZE / 4] = "Z";
    char text[TEXT_SIZE];
    if (zone || as_mail)
        snprintf(suffix, sizeof suffix, "%c%02u%s%02u", zone < 0 ? '-' : '+', offset / 60, as_mail ? "" : ":",
                 offset % 60);
    if (as_mail)
        snprintf(text, sizeof text, "%.3s, %02u %.3s %04u %02u:%02u:%02u %s", weekdays[tick / PSP_TICKS_PER_DAY % 7],
                 date.day, months[date.month - 1], date.year, date.hour, date.minute, date.second, suffix);
    else
        snprintf(text, sizeof text, "%04u-%02u-%02uT%02u:%02u:%02u.%02u%s", date.year, date.month, date.day, date.hour,
                 date.minute, date.second, date.microsecond / (PSP_TICKS_PER_SECOND / 100), suffix);
    psp_write(psp, text_address, text, (uint32_t)strlen(text) + 1);
    return 0;
}

static uint32_t format_rfc2822(psp_machine *psp, uint32_t text_address, uint32_t tick_address, uint32_t zone)
{
    return format(psp, text_address, tick_address, (int32_t)zone, true);
}

static uint32_t format_rfc2822_locally(psp_machine *psp, uint32_t text_address, uint32_t tick_address)
{
    return format(psp, text_address, tick_address, PSP_TIME_ZONE_MINUTES, true);
}

static uint32_t format_rfc3339(psp_machine *psp, uint32_t text_address, uint32_t tick_address, uint32_t zone)
{
    return format(psp, text_address, tick_address, (int32_t)zone, false);
}

static uint32_t format_rfc3339_locally(psp_machine *psp, uint32_t text_address, uint32_t tick_address)
{
    return format(psp, text_address, tick_address, PSP_TIME_ZONE_MINUTES, false);
}

/* Each of these moves past what it finds, and otherwise gives false. */
static bool take(const char **text, const char *word)
{
    bool found = strncmp(*text, word, strlen(word)) == 0;
    *text += found ? strlen(word) : 0;
    return found;
}

static bool take_number(const char **text, unsigned least_digits, unsigned most_digits, uint16_t *value)
{
    unsigned count = 0;
    for (*value = 0; count < most_digits && **text >= '0' && **text <= '9'; count++)
        *value = (uint16_t)(*value * 10 + *(*text)++ - '0');
    return count >= least_digits;
}

static bool take_name(const char **text, const char *const *names, size_t count, uint16_t *number)
{
    for (*number = 1; *number <= count; ++*number) {
        if (strncmp(*text, names[*number - 1], SHORT_NAME) == 0) {
            *text += SHORT_NAME;
            take(text, names[*number - 1] + SHORT_NAME);
            return true;
        }
    }
    return false;
}

static bool take_time(const char **text, psp_date *date)
{
    if (!(take_number(text, 2, 2, &date->hour) && take(text, ":") && take_number(text, 2, 2, &date->minute) &&
          take(text, ":") && take_number(text, 2, 2, &date->second)))
        return false;
    uint16_t digit;
    if (take(text, "."))
        for (uint32_t worth = PSP_TICKS_PER_SECOND / 10; take_number(text, 1, 1, &digit); worth /= 10)
            date->microsecond += digit * worth;
    return true;
}

static bool take_zone(const char **text, const char *separator, int32_t *zone)
{
    uint16_t hours;
    uint16_t minutes;
    if (take(text, "Z") || take(text, "GMT") || take(text, "UT"))
        return true;
    bool is_west = take(text, "-");
    if (!((is_west || take(text, "+")) && take_number(text, 2, 2, &hours) && take(text, separator) &&
          take_number(text, 2, 2, &minutes)))
        return false;
    *zone = (is_west ? -1 : 1) * (hours * 60 + minutes);
    return true;
}

static bool read_rfc3339(const char *text, psp_date *date, int32_t *zone)
{
    return take_number(&text, 4, 4, &date->year) && take(&text, "-") && take_number(&text, 2, 2, &date->month) &&
           take(&text, "-") && take_number(&text, 2, 2, &date->day) && take(&text, "T") && take_time(&text, date) &&
           take_zone(&text, ":", zone);
}

static bool read_rfc2822(const char *text, psp_date *date, int32_t *zone)
{
    uint16_t weekday;
    return take_name(&text, weekdays, RTR_COUNT(weekdays), &weekday) && take(&text, ", ") &&
           take_number(&text, 1, 2, &date->day) && take(&text, " ") &&
           take_name(&text, months, RTR_COUNT(months), &date->month) && take(&text, " ") &&
           take_number(&text, 4, 4, &date->year) && take(&text, " ") && take_time(&text, date) && take(&text, " ") &&
           take_zone(&text, "", zone);
}

static uint32_t parse(psp_machine *psp, uint32_t tick_address, uint32_t text_address,
                      bool (*read)(const char *, psp_date *, int32_t *))
{
    const char *text = psp_text(psp, text_address);
    psp_date date = {0};
    int32_t zone = 0;
    if (!text || !read(text, &date, &zone) || psp_date_check(&date))
        return UINT32_MAX;
    psp_write64(psp, tick_address, psp_tick_of(&date) - zone * PSP_TICKS_PER_MINUTE);
    return 0;
}

PSP_ANSWER_TO(parse_rfc3339, (tick_address, text_address), parse(psp, tick_address, text_address, read_rfc3339))

static uint32_t parse_either(psp_machine *psp, uint32_t tick_address, uint32_t text_address)
{
    return parse_rfc3339(psp, tick_address, text_address) ? parse(psp, tick_address, text_address, read_rfc2822) : 0;
}

static const psp_function functions[] = {
    {"sceRtcFormatRFC2822", PSP_RUN(format_rfc2822), 3, 0, 0},
    {"sceRtcFormatRFC2822LocalTime", PSP_RUN(format_rfc2822_locally), 2, 0, 0},
    {"sceRtcFormatRFC3339", PSP_RUN(format_rfc3339), 3, 0, 0},
    {"sceRtcFormatRFC3339LocalTime", PSP_RUN(format_rfc3339_locally), 2, 0, 0},
    {"sceRtcParseRFC3339", PSP_RUN(parse_rfc3339), 2, 0, 0},
    {"sceRtcParseDateTime", PSP_RUN(parse_either), 2, 0, 0},
    {0},
};

const psp_library psp_date_text_library = {.name = "date text", .functions = functions};
