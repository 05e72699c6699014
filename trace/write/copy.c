#include "trace/write/copy.h"

#include "trace/base/hash.h"
#include "trace/codec/events.h"
#include "trace/model/memory_check.h"
#include "trace/model/names.h"
#include "trace/read/inspect.h"
#include "trace/read/playhead.h"
#include "trace/write/partial_memory.h"

#include <stdlib.h>
#include <string.h>

typedef struct column_copy {
    rtr_copy_mode mode;
    const rtr_column_info *info;
    rtr_column made;
    rtr_lookahead ahead;
    rtr_playhead *playhead;
    rtr_partial_memory *partial;
} column_copy;

/* These change on every frame, and do not differ unless the memory or the count of instructions does. A host file is a
 * cause rather than an effect, so a desync should name it on its own frame. */
static bool is_psp_note(const char *name)
{
    return strncmp(name, RTR_NAME_PSP_PREFIX, strlen(RTR_NAME_PSP_PREFIX)) == 0 && strcmp(name, RTR_NAME_PSP_HOST) != 0;
}

static bool open_check(const rtr_trace *trace, const rtr_copy_desc *desc, column_copy *copy, rtr_writer *writer,
                       rtr_error *error)
{
    const rtr_column_info *info = copy->info;
    if (info->kind != RTR_COLUMN_MEMORY) {
        char name[RTR_MAX_NAME + sizeof RTR_CHECK_SUFFIX];
        snprintf(name, sizeof name, "%s" RTR_CHECK_SUFFIX, info->name);
        unsigned width = is_psp_note(info->name) ? RTR_COLUMN_HASHED_ONLY : RTR_COLUMN_NARROW;
        copy->made = rtr_writer_add_check(writer, name, (info->flags & ~(unsigned)RTR_COLUMN_LOG) | width);
        return true;
    }
    bool needs_check = !rtr_trace_find_check(trace, info->name, &(rtr_column){0}) && !(info->flags & RTR_COLUMN_ASIDE);
    rtr_partial_desc partial = {info->name, info->flags, &info->ranges, desc->kept ? desc->kept : &(rtr_ranges){0},
                                needs_check};
    rtr_partial_memory_claim(writer, info->name, &info->ranges);
    return rtr_partial_memory_open(writer, &partial, &copy->partial, error);
}

static bool open_column(rtr_trace *trace, rtr_column column, const rtr_copy_desc *desc, column_copy *copy,
                        rtr_writer *writer, rtr_error *error)
{
    const rtr_column_info *info = copy->info;
    uint64_t frame = desc->from;
    bool opened = info->kind == RTR_COLUMN_MEMORY ? rtr_playhead_open(trace, column, frame, &copy->playhead, error)
                                                  : rtr_lookahead_open(&copy->ahead, trace, column, frame, error);
    if (!opened)
        return false;
    if (copy->mode == RTR_COPY_CHECK)
        return open_check(trace, desc, copy, writer, error);
    if (info->kind == RTR_COLUMN_MEMORY)
        copy->made = rtr_writer_add_ranges(writer, info->name, info->ranges.items, info->ranges.count,
                                           rtr_playhead_bytes(copy->playhead));
    else if (info->kind == RTR_COLUMN_SIGNAL)
        copy->made = rtr_writer_add_signal(writer, info->name);
    else
        copy->made = rtr_writer_add_events(writer, info->name);
    rtr_writer_flag(writer, copy->made, info->flags);
    return true;
}

static bool copy_memory(column_copy *copy, uint64_t frame, bool first, rtr_error *error)
{
    const uint32_t *offsets = NULL;
    size_t count = 0;
    if (!first && !rtr_playhead_advance(copy->playhead, frame, &offsets, &count, error))
        return false;
    if (copy->partial && first)
        rtr_partial_memory_scan(copy->partial, rtr_playhead_bytes(copy->playhead), NULL);
    else if (copy->partial)
        rtr_partial_memory_change(copy->partial, rtr_playhead_bytes(copy->playhead), offsets, count);
    return true;
}

uint64_t rtr_copy_hash_event(uint64_t hash, const uint8_t *body, size_t size)
{
    return rtr_hash_more(hash + size, body, rtr_event_body_size(size));
}

static bool check_events(column_copy *copy, uint64_t frame, rtr_writer *writer, rtr_error *error)
{
    uint64_t hash = 0;
    while (rtr_lookahead_time(&copy->ahead) == frame) {
        const rtr_cursor *cursor = copy->ahead.cursor;
        hash = rtr_copy_hash_event(hash, rtr_cursor_event_body(cursor), (size_t)rtr_cursor_value(cursor));
        if (!rtr_lookahead_pass(&copy->ahead, error))
            return false;
    }
    rtr_writer_set_check(writer, copy->made, hash);
    return true;
}

bool rtr_copy_events(rtr_lookahead *ahead, rtr_writer *writer, rtr_column column, rtr_error *error)
{
    while (rtr_lookahead_time(ahead) == rtr_writer_frame(writer)) {
        const void *bytes;
        size_t size;
        if (!rtr_cursor_event(ahead->cursor, &bytes, &size, error))
            return false;
        rtr_writer_emit(writer, column, bytes, size);
        if (!rtr_lookahead_pass(ahead, error))
            return false;
    }
    return true;
}

static bool copy_stops(column_copy *copy, uint64_t frame, rtr_writer *writer, rtr_error *error)
{
    if (copy->mode == RTR_COPY_CHECK)
        return check_events(copy, frame, writer, error);
    if (copy->info->kind == RTR_COLUMN_EVENT)
        return rtr_copy_events(&copy->ahead, writer, copy->made, error);
    if (!rtr_lookahead_reach(&copy->ahead, frame, error))
        return false;
    rtr_writer_set(writer, copy->made, copy->ahead.value);
    return true;
}

static bool copy_frames(column_copy *copies, size_t count, const rtr_copy_desc *desc, rtr_writer *writer,
                        rtr_error *error)
{
    for (uint64_t frame = desc->from, next;; frame = next) {
        next = desc->to;
        rtr_writer_skip_to(writer, frame);
        for (column_copy *copy = copies; copy < copies + count; copy++) {
            if (copy->mode == RTR_COPY_NOTHING)
                continue;
            if (!(copy->playhead ? copy_memory(copy, frame, frame == desc->from, error)
                                 : copy_stops(copy, frame, writer, error)))
                return false;
            uint64_t own = rtr_lookahead_time(&copy->ahead);
            if (copy->playhead && !rtr_playhead_next_frame(copy->playhead, &own, error))
                return false;
            /* A running hash takes in every frame. */
            next = RTR_MIN(next, copy->mode == RTR_COPY_CHECK ? frame + 1 : own);
        }
        if (!rtr_writer_end_frame(writer, error))
            return false;
        if (frame == desc->to)
            return true;
    }
}

bool rtr_trace_copy(rtr_trace *trace, const rtr_copy_desc *desc, rtr_writer *writer, rtr_error *error)
{
    const rtr_header *header = rtr_trace_header(trace);
    column_copy *copies = calloc(header->columns.count + 1, sizeof *copies);
    if (!copies)
        return rtr_fail_memory(error);
    rtr_writer_set_map(writer, &header->map);
    for (size_t i = 0; i < header->properties.count; i++)
        rtr_writer_set_property(writer, header->properties.items[i].key, header->properties.items[i].value);
    for (size_t i = 0; i < header->markers.count; i++)
        if (header->markers.items[i].frame >= desc->from && header->markers.items[i].frame <= desc->to)
            rtr_writer_mark_at(writer, header->markers.items[i].name, header->markers.items[i].frame);
    bool ok = true;
    for (rtr_column column = 0; ok && column < header->columns.count; column++) {
        column_copy *copy = &copies[column];
        copy->info = &header->columns.items[column];
        copy->mode = desc->modes ? desc->modes[column] : RTR_COPY_WHOLE;
        if (copy->info->clock)
            copy->mode = RTR_COPY_NOTHING;
        if (copy->mode == RTR_COPY_NOTHING)
            continue;
        ok = open_column(trace, column, desc, copy, writer, error);
    }
    ok = ok && copy_frames(copies, header->columns.count, desc, writer, error);
    for (size_t i = 0; i < header->columns.count; i++) {
        rtr_cursor_close(copies[i].ahead.cursor);
        rtr_playhead_close(copies[i].playhead);
        rtr_partial_memory_close(copies[i].partial);
    }
    free(copies);
    return ok;
}

bool rtr_trace_copy_to_memory(rtr_trace *trace, const rtr_copy_desc *desc, rtr_effort effort, rtr_trace **copy,
                              rtr_error *error)
{
    rtr_writer *writer;
    if (!rtr_writer_create_memory(rtr_trace_name(trace), effort, &writer, error))
        return false;
    if (rtr_trace_copy(trace, desc, writer, error))
        return rtr_writer_finish_memory(writer, copy, error);
    rtr_writer_abandon(writer);
    return false;
}
