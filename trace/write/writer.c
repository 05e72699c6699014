/* A writer's life, and its header: columns, map, properties and markers. */
#include "trace/write/writer_parts.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NO_COLUMN UINT32_MAX

bool rtr_writer_create_on(rtr_sink *sink, const char *name, rtr_writer **writer, rtr_error *error)
{
    rtr_writer *made = calloc(1, sizeof *made);
    char *copy = strdup(name);
    if (!made || !copy) {
        free(made);
        free(copy);
        if (sink)
            sink->close(sink);
        return rtr_fail_memory(error);
    }
    *made = (rtr_writer){.name = copy, .sink = sink, .scan = rtr_scan_choose()};
    *writer = made;
    return true;
}

bool rtr_writer_create_blank(rtr_writer **writer, rtr_error *error)
{
    return rtr_writer_create_on(NULL, "the run", writer, error);
}

void rtr_writer_abandon(rtr_writer *writer)
{
    if (!writer)
        return;
    if (writer->sink)
        writer->sink->close(writer->sink);
    for (size_t i = 0; i < writer->columns.count; i++) {
        free(writer->columns.items[i].check);
        free(writer->columns.items[i].shadow);
        free(writer->columns.items[i].blocks.slots);
        rtr_log_free(writer->columns.items[i].log);
    }
    free(writer->columns.items);
    rtr_bus_free(writer->bus);
    rtr_header_free(&writer->header);
    rtr_buffer_free(&writer->events);
    rtr_buffer_free(&writer->states);
    rtr_buffer_free(&writer->chunks);
    rtr_buffer_free(&writer->journal);
    rtr_buffer_free(&writer->scratch);
    free(writer->name);
    free(writer);
}

static rtr_column add_column(rtr_writer *writer, const rtr_column_info *info, column_state state)
{
    rtr_column column;
    if (failed(writer))
        return NO_COLUMN;
    if (info->kind != RTR_COLUMN_MEMORY && !info->clock &&
        rtr_header_find_column(&writer->header, info->name, &column) &&
        writer->header.columns.items[column].kind == info->kind)
        return column;
    if (writer->header.frame_count) {
        rtr_fail(&writer->failure, RTR_ERROR_INVALID, "column '%s' was added after the first frame", info->name);
        return NO_COLUMN;
    }
    if (!rtr_header_add_column(&writer->header, info, &writer->failure))
        return NO_COLUMN;
    column = (rtr_column)writer->columns.count;
    if (info->kind == RTR_COLUMN_MEMORY)
        state.shadow = calloc(writer->header.columns.items[column].size + 1, 1);
    if ((info->kind == RTR_COLUMN_MEMORY && !state.shadow) || !RTR_ARRAY_PUSH(writer->columns, state)) {
        free(state.shadow);
        rtr_fail_memory(&writer->failure);
        return NO_COLUMN;
    }
    return column;
}

rtr_column rtr_writer_add_signal(rtr_writer *writer, const char *name)
{
    return add_column(writer, &(rtr_column_info){.name = (char *)name, .kind = RTR_COLUMN_SIGNAL}, (column_state){0});
}

rtr_column rtr_writer_add_events(rtr_writer *writer, const char *name)
{
    return add_column(writer, &(rtr_column_info){.name = (char *)name, .kind = RTR_COLUMN_EVENT}, (column_state){0});
}

rtr_column rtr_writer_add_ranges(rtr_writer *writer, const char *name, const rtr_range *ranges, size_t count,
                                 const uint8_t *bytes)
{
    rtr_column_info info = {
        .name = (char *)name, .kind = RTR_COLUMN_MEMORY, .ranges = {.items = (rtr_range *)ranges, .count = count}};
    return add_column(writer, &info, (column_state){.memory = bytes});
}

rtr_column rtr_writer_add_region(rtr_writer *writer, const rtr_region *region)
{
    rtr_range range = {region->address, (uint32_t)RTR_MIN(region->size, UINT32_MAX)};
    rtr_column column = rtr_writer_add_ranges(writer, region->name, &range, 1, region->bytes);
    rtr_writer_follow_dirty(writer, column, region->dirty);
    rtr_writer_flag(writer, column, region->flags);
    return column;
}

rtr_column rtr_writer_add_memory(rtr_writer *writer, const char *name, uint32_t address, const void *bytes, size_t size)
{
    return rtr_writer_add_region(writer, &(rtr_region){.name = name, .address = address, .size = size, .bytes = bytes});
}

rtr_column rtr_writer_add_stream(rtr_writer *writer, const char *clock, const char *const *names, size_t count)
{
    rtr_column first = (rtr_column)writer->columns.count;
    for (size_t i = 0; i < count; i++)
        add_column(writer, &(rtr_column_info){.name = (char *)names[i], .clock = (char *)clock}, (column_state){0});
    return failed(writer) ? NO_COLUMN : first;
}

rtr_bus *rtr_writer_add_bus(rtr_writer *writer, unsigned flags)
{
    if (writer->bus && !failed(writer))
        rtr_fail(&writer->failure, RTR_ERROR_INVALID, "a trace has only one bus");
    if (failed(writer))
        return NULL;
    writer->bus = rtr_bus_create(writer, flags, &writer->failure);
    return writer->bus;
}

rtr_column rtr_writer_add_check(rtr_writer *writer, const char *name, unsigned flags)
{
    char running_name[RTR_RUNNING_TEXT];
    snprintf(running_name, sizeof running_name, "%s" RTR_RUNNING_SUFFIX, name);
    rtr_column column = rtr_writer_add_signal(writer, name);
    rtr_column running = rtr_writer_add_events(writer, running_name);
    if (failed(writer) || writer->columns.items[column].check)
        return column;
    rtr_writer_flag(writer, column, flags);
    rtr_writer_flag(writer, running, RTR_COLUMN_ASIDE);
    check_state *check = writer->columns.items[column].check = calloc(1, sizeof *check);
    if (check)
        *check = (check_state){.running = running, .has_hash = true};
    else
        rtr_fail_memory(&writer->failure);
    return column;
}

void rtr_writer_hash_each_frame(rtr_writer *writer)
{
    writer->hashes_each_frame = true;
}

void rtr_writer_move_memory(rtr_writer *writer, rtr_column column, const uint8_t *bytes)
{
    if (column < writer->columns.count)
        writer->columns.items[column].memory = bytes;
}

void rtr_writer_follow_dirty(rtr_writer *writer, rtr_column column, uint8_t *dirty)
{
    if (column < writer->columns.count)
        writer->columns.items[column].dirty = dirty;
}

void rtr_writer_flag(rtr_writer *writer, rtr_column column, unsigned flags)
{
    if (column < writer->columns.count)
        writer->header.columns.items[column].flags |= flags;
}

static bool may_change_map(rtr_writer *writer)
{
    if (!failed(writer) && writer->header.frame_count)
        rtr_fail(&writer->failure, RTR_ERROR_INVALID, "the address map was changed after the first frame");
    return !failed(writer);
}

void rtr_writer_set_console(rtr_writer *writer, const char *name)
{
    const rtr_console_map *console = rtr_console_map_find(name);
    if (!may_change_map(writer))
        return;
    if (console)
        rtr_map_of_console(&writer->header.map, console, &writer->failure);
    else
        rtr_fail(&writer->failure, RTR_ERROR_NOT_FOUND, "no console is named '%s'", name);
}

void rtr_writer_set_map(rtr_writer *writer, const rtr_map *map)
{
    if (may_change_map(writer))
        rtr_map_copy(&writer->header.map, map, &writer->failure);
}

void rtr_writer_add_area(rtr_writer *writer, const rtr_area *area)
{
    if (may_change_map(writer))
        rtr_map_add(&writer->header.map, area, &writer->failure);
}

void rtr_writer_set_property(rtr_writer *writer, const char *key, const char *value)
{
    if (!failed(writer))
        rtr_header_set_property(&writer->header, key, value, &writer->failure);
}

void rtr_writer_mark_at(rtr_writer *writer, const char *name, uint64_t frame)
{
    if (!failed(writer))
        rtr_header_set_marker(&writer->header, name, frame, &writer->failure);
}

void rtr_writer_mark(rtr_writer *writer, const char *name)
{
    rtr_writer_mark_at(writer, name, writer->frame);
}

uint64_t rtr_writer_frame(const rtr_writer *writer)
{
    return writer->frame;
}

void rtr_writer_skip_to(rtr_writer *writer, uint64_t frame)
{
    if (frame >= writer->frame)
        writer->frame = frame;
    else if (!failed(writer))
        rtr_fail(&writer->failure, RTR_ERROR_INVALID, "frame %" PRIu64 " has already been written", frame);
}

const rtr_header *rtr_writer_header(const rtr_writer *writer)
{
    return &writer->header;
}
