/* One group's changes during a span, as the scan gave them, until it is known how best to store them. */
#ifndef RTR_TRACE_WRITE_GROUP_LOG_H
#define RTR_TRACE_WRITE_GROUP_LOG_H

#include "trace/codec/rows.h"
#include "trace/model/header.h"

#include <string.h>

/* Its values follow it in the log. */
typedef struct rtr_line_change {
    uint16_t frame; /* within the span */
    uint16_t line;
    uint32_t mask;
} rtr_line_change;

/* The zero value is empty. */
typedef struct rtr_group_log {
    rtr_buffer entries;
    uint32_t first_frame;
    uint32_t last_frame;
    uint32_t frames;      /* on which it changed */
    uint32_t first_bytes; /* that the first of those changed */
    uint32_t later_bytes;
    uint32_t later_lines;
} rtr_group_log;

static inline void rtr_group_log_add(rtr_group_log *log, rtr_line_change entry, const uint8_t *values, uint32_t count)
{
    uint8_t *room = rtr_buffer_room(&log->entries, sizeof entry + RTR_LINE);
    if (!room)
        return;
    memcpy(room, &entry, sizeof entry);
    if (count == RTR_LINE)
        memcpy(room + sizeof entry, values, RTR_LINE);
    else
        memcpy(room + sizeof entry, values, count);
    log->entries.size += sizeof entry + count;
    if (!log->frames)
        log->first_frame = entry.frame;
    log->frames += !log->frames || entry.frame != log->last_frame;
    log->last_frame = entry.frame;
    if (log->frames == 1) {
        log->first_bytes += count;
    } else {
        log->later_bytes += count;
        log->later_lines++;
    }
}

/* Takes the entries in turn. */
typedef struct rtr_group_log_reader {
    const uint8_t *next;
    const uint8_t *end;
} rtr_group_log_reader;

static inline rtr_group_log_reader rtr_group_log_read(const rtr_group_log *log)
{
    return (rtr_group_log_reader){log->entries.data, log->entries.data + log->entries.size};
}

/* The frame of the next entry, or UINT32_MAX at the end. */
static inline uint32_t rtr_group_log_frame(const rtr_group_log_reader *reader)
{
    rtr_line_change entry;
    if (reader->next == reader->end)
        return UINT32_MAX;
    memcpy(&entry, reader->next, sizeof entry);
    return entry.frame;
}

/* Takes the next entry, and makes its changes to the group's bytes. */
static inline rtr_line_change rtr_group_log_apply(rtr_group_log_reader *reader, uint8_t *group)
{
    rtr_line_change entry;
    memcpy(&entry, reader->next, sizeof entry);
    reader->next += sizeof entry;
    uint8_t *line = group + (size_t)entry.line * RTR_LINE;
    if (entry.mask == UINT32_MAX) {
        memcpy(line, reader->next, RTR_LINE);
        reader->next += RTR_LINE;
        return entry;
    }
    for (uint32_t mask = entry.mask; mask; mask &= mask - 1)
        line[__builtin_ctz(mask)] = *reader->next++;
    return entry;
}

/* Applies every entry up to and including the frame. */
void rtr_group_log_pass(rtr_group_log_reader *reader, uint32_t frame, uint8_t *group);
/* Applies every entry, and appends the lists of a part of the group from a frame on: see trace/codec/memory.h. The part
 * is whole lines, unless it ends the group. */
void rtr_group_log_encode_lists(rtr_group_log_reader reader, uint32_t first_frame, rtr_range part, uint8_t *group,
                                rtr_buffer *out);

#endif
