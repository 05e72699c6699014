#include "trace/formats/playtest/recording.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

bool rtr_playtest_parse_header(const char *line, rtr_playtest_columns *columns, rtr_error *error)
{
    if (strncmp(line, "frame", strlen("frame")) != 0)
        return rtr_fail(error, RTR_ERROR_FOREIGN, "expected a header such as frame,0x0770:u8");
    for (const char *next = line + strlen("frame"); *next;) {
        const char *column = next + (*next == ',');
        char *end;
        unsigned long long address = strtoull(column, &end, 16);
        bool has_address = *next == ',' && isxdigit((unsigned char)*column) && strncmp(end, ":u", 2) == 0;
        unsigned long bits = has_address ? strtoul(end + 2, &end, 10) : 0;
        if ((bits != 8 && bits != 16 && bits != 32) || (*end && *end != ',') || address > UINT32_MAX - bits / 8 + 1)
            return rtr_fail(error, RTR_ERROR_INVALID, "expected a column such as 0x0770:u8, :u16 or :u32, not '%.*s'",
                            (int)strcspn(column, ","), column);
        if (!RTR_ARRAY_PUSH(*columns, (rtr_range){(uint32_t)address, (uint32_t)bits / 8}))
            return rtr_fail_memory(error);
        next = end;
    }
    return true;
}

void rtr_playtest_put_header(rtr_watchlist watchlist, rtr_buffer *line)
{
    rtr_buffer_printf(line, "frame");
    for (size_t i = 0; i < watchlist.count; i++)
        rtr_buffer_printf(line, ",0x%04x:u%u", watchlist.columns[i].address, 8 * watchlist.columns[i].size);
}

void rtr_playtest_put_cell(uint32_t address, uint32_t value, rtr_buffer *line)
{
    rtr_buffer_printf(line, ",0x%04x=%u", address, value);
}

bool rtr_playtest_list_timelines(const rtr_trace *trace, rtr_playtest_timelines *timelines, rtr_error *error)
{
    const char *loads = rtr_trace_property(trace, RTR_PLAYTEST_KEY_LOADS);
    uint64_t first = rtr_trace_first_frame(trace);
    uint64_t end = rtr_trace_last_frame(trace) + 1;
    rtr_playtest_timeline open = {.first_frame = first, .recorded_first = first};
    for (size_t number = 1; loads; number++) {
        char *rest;
        uint64_t frame = strtoull(loads, &rest, 10);
        if (*rest != '=' || frame >= end || (frame <= open.first_frame && timelines->count))
            break;
        uint64_t recorded = strtoull(rest + 1, &rest, 10);
        loads = rest;
        open.length = frame - open.first_frame;
        /* A cut may begin after some of the loads. */
        if (frame <= first)
            open = (rtr_playtest_timeline){
                .first_frame = first, .recorded_first = recorded + (first - frame), .load = number};
        else if (RTR_ARRAY_PUSH(*timelines, open))
            open = (rtr_playtest_timeline){.first_frame = frame, .recorded_first = recorded, .load = number};
        else
            return rtr_fail_memory(error);
    }
    open.length = end - open.first_frame;
    return RTR_ARRAY_PUSH(*timelines, open) || rtr_fail_memory(error);
}

bool rtr_playtest_find_frame(const rtr_playtest_timelines *timelines, uint64_t recorded, uint64_t *frame)
{
    for (size_t i = timelines->count; i--;) {
        const rtr_playtest_timeline *timeline = &timelines->items[i];
        if (recorded - timeline->recorded_first < timeline->length) {
            *frame = timeline->first_frame + (recorded - timeline->recorded_first);
            return true;
        }
    }
    return false;
}

uint64_t rtr_playtest_recorded_frame(const rtr_playtest_timelines *timelines, uint64_t frame)
{
    size_t low = 0;
    for (size_t high = timelines->count; high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        if (timelines->items[middle].first_frame > frame)
            high = middle;
        else
            low = middle;
    }
    const rtr_playtest_timeline *timeline = &timelines->items[low];
    return timeline->recorded_first + (frame - timeline->first_frame);
}
