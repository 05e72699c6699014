#include "trace/write/copy.h"

#include "trace/base/file.h"
#include "trace/model/memory_check.h"
#include "trace/read/inspect.h"
#include "trace/read/playhead.h"

#include <stdlib.h>

typedef struct column_copy {
    rtr_copy_mode mode;
    const rtr_column_info *info;
    rtr_column made;
    rtr_lookahead ahead;
    rtr_playhead *playhead;
    rtr_memory_check check;
} column_copy;

static bool open_check(column_copy *copy, rtr_writer *writer, rtr_error *error)
{
    char *name = rtr_format("%s" RTR_CHECK_SUFFIX, copy->info->name);
    copy->check.bytes = calloc(copy->info->size + 1, 1);
    bool ok = (name && copy->check.bytes) || rtr_fail_memory(error);
    if (ok)
        copy->made = rtr_writer_add_signal(writer, name);
    for (uint32_t i = 0; ok && i < copy->info->size; i++)
        rtr_memory_check_put(&copy->check, i, rtr_playhead_bytes(copy->playhead)[i]);
    free(name);
    return ok;
}

static bool open_column(rtr_trace *trace, rtr_column column, uint64_t frame, column_copy *copy, rtr_writer *writer,
                        rtr_error *error)
{
    const rtr_column_info *info = copy->info;
    if (info->kind != RTR_COLUMN_MEMORY) {
        copy->made =
            (info->kind == RTR_COLUMN_SIGNAL ? rtr_writer_add_signal : rtr_writer_add_events)(writer, info->name);
        return rtr_lookahead_open(&copy->ahead, trace, column, frame, error);
    }
    if (!rtr_playhead_open(trace, column, frame, &copy->playhead, error))
        return false;
    if (copy->mode == RTR_COPY_CHECK)
        return open_check(copy, writer, error);
    copy->made = rtr_writer_add_ranges(writer, info->name, info->ranges.items, info->ranges.count,
                                       rtr_playhead_bytes(copy->playhead));
    return true;
}

static bool copy_memory(column_copy *copy, uint64_t frame, bool first, rtr_writer *writer, rtr_error *error)
{
    const uint32_t *offsets = NULL;
    size_t count = 0;
    if (!first && !rtr_playhead_advance(copy->playhead, frame, &offsets, &count, error))
        return false;
    for (size_t i = 0; copy->check.bytes && i < count; i++)
        rtr_memory_check_put(&copy->check, offsets[i], rtr_playhead_bytes(copy->playhead)[offsets[i]]);
    if (copy->check.bytes)
        rtr_writer_set(writer, copy->made, rtr_memory_check_value(&copy->check));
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
            if (!(copy->playhead ? copy_memory(copy, frame, frame == desc->from, writer, error)
                                 : copy_stops(copy, frame, writer, error)))
                return false;
            uint64_t own = rtr_lookahead_time(&copy->ahead);
            if (copy->playhead && !rtr_playhead_next_frame(copy->playhead, &own, error))
                return false;
            next = RTR_MIN(next, own);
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
        copy->mode = copy->info->clock ? RTR_COPY_NOTHING : desc->modes[column];
        if (copy->mode == RTR_COPY_NOTHING)
            continue;
        ok = open_column(trace, column, desc->from, copy, writer, error);
        rtr_writer_flag(writer, copy->made, copy->info->flags);
    }
    ok = ok && copy_frames(copies, header->columns.count, desc, writer, error);
    for (size_t i = 0; i < header->columns.count; i++) {
        rtr_cursor_close(copies[i].ahead.cursor);
        rtr_playhead_close(copies[i].playhead);
        free(copies[i].check.bytes);
    }
    free(copies);
    return ok;
}
