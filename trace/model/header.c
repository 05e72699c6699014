#include "trace/model/header.h"

#include "trace/base/text.h"
#include "trace/model/chunk.h"

#include <stdlib.h>
#include <string.h>

/* Small groups make one address cheap to read; large ones keep the index of a large memory short. */
enum { SMALL_MEMORY = 64 << 10, SMALL_GROUP = 1024 };

static void free_column(rtr_column_info *column)
{
    free(column->name);
    free(column->clock);
    free(column->ranges.items);
}

void rtr_header_free(rtr_header *header)
{
    for (size_t i = 0; i < header->columns.count; i++)
        free_column(&header->columns.items[i]);
    for (size_t i = 0; i < header->properties.count; i++) {
        free(header->properties.items[i].key);
        free(header->properties.items[i].value);
    }
    for (size_t i = 0; i < header->markers.count; i++)
        free(header->markers.items[i].name);
    free(header->columns.items);
    free(header->properties.items);
    free(header->markers.items);
    free(header->map.areas.items);
    *header = (rtr_header){0};
}

bool rtr_header_merge(rtr_header *header, const rtr_header *edits, rtr_error *error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < edits->properties.count; i++)
        ok = rtr_header_set_property(header, edits->properties.items[i].key, edits->properties.items[i].value, error);
    for (size_t i = 0; ok && i < edits->markers.count; i++)
        ok = rtr_header_set_marker(header, edits->markers.items[i].name, edits->markers.items[i].frame, error);
    return ok;
}

bool rtr_header_copy(const rtr_header *header, rtr_header *copy, rtr_error *error)
{
    *copy = (rtr_header){
        .first_frame = header->first_frame, .frame_count = header->frame_count, .predates_map = header->predates_map};
    bool ok = rtr_map_copy(&copy->map, &header->map, error);
    for (size_t i = 0; ok && i < header->columns.count; i++)
        ok = rtr_header_add_column(copy, &header->columns.items[i], error);
    ok = ok && rtr_header_merge(copy, header, error);
    if (!ok)
        rtr_header_free(copy);
    return ok;
}

bool rtr_check_name(const char *what, const char *name, rtr_error *error)
{
    size_t length = strlen(name);
    if (!length || length > RTR_MAX_NAME)
        return rtr_fail(error, RTR_ERROR_INVALID, "a %s's name has 1 to %d bytes, not %zu", what, RTR_MAX_NAME, length);
    return rtr_text_is_utf8(name, length) || rtr_fail(error, RTR_ERROR_INVALID, "a %s's name is not UTF-8", what);
}

static bool ranges_overlap(const rtr_column_info *a, const rtr_column_info *b)
{
    for (size_t i = 0, j = 0; i < a->ranges.count && j < b->ranges.count;) {
        if (rtr_range_end(a->ranges.items[i]) <= b->ranges.items[j].address)
            i++;
        else if (rtr_range_end(b->ranges.items[j]) <= a->ranges.items[i].address)
            j++;
        else
            return true;
    }
    return false;
}

static bool measure_memory(const rtr_header *header, rtr_column_info *column, rtr_error *error)
{
    uint64_t size = 0;
    uint64_t end = 0;
    for (size_t i = 0; i < column->ranges.count; i++) {
        rtr_range range = column->ranges.items[i];
        if (!range.size || range.address < end || rtr_range_end(range) > (uint64_t)UINT32_MAX + 1)
            return rtr_fail(error, RTR_ERROR_INVALID, "the range at 0x%x is empty, out of order or past 32 bits",
                            range.address);
        end = rtr_range_end(range);
        size += range.size;
    }
    uint64_t total = size;
    for (size_t i = 0; i < header->columns.count; i++) {
        total += header->columns.items[i].size;
        if (ranges_overlap(column, &header->columns.items[i]))
            return rtr_fail(error, RTR_ERROR_INVALID, "its addresses overlap those of '%s'",
                            header->columns.items[i].name);
    }
    if (total > RTR_MAX_MEMORY)
        return rtr_fail(error, RTR_ERROR_LIMIT, "a trace holds at most %d MiB of memory", RTR_MAX_MEMORY >> 20);
    column->size = (uint32_t)size;
    if (!column->group_size)
        column->group_size = size <= SMALL_MEMORY ? SMALL_GROUP : RTR_MAX_GROUP;
    bool power_of_two = (column->group_size & (column->group_size - 1)) == 0;
    return (power_of_two && column->group_size >= SMALL_GROUP && column->group_size <= RTR_MAX_GROUP) ||
           rtr_fail(error, RTR_ERROR_INVALID, "%u is not a size of group", column->group_size);
}

static bool place_in_stream(const rtr_header *header, rtr_column_info *column, rtr_error *error)
{
    const rtr_column_info *before = header->columns.count ? &header->columns.items[header->columns.count - 1] : NULL;
    if (before && before->clock && strcmp(before->clock, column->clock) == 0)
        column->stream = before->stream;
    return rtr_check_name("clock", column->clock, error) &&
           (column->kind == RTR_COLUMN_SIGNAL ||
            rtr_fail(error, RTR_ERROR_INVALID, "only a signal can have a clock of its own"));
}

bool rtr_header_add_column(rtr_header *header, const rtr_column_info *column, rtr_error *error)
{
    rtr_column twin;
    if (!rtr_check_name("column", column->name, error))
        return false;
    if (rtr_header_find_column(header, column->name, &twin))
        return rtr_fail(error, RTR_ERROR_INVALID, "two columns are named '%s'", column->name);
    if (header->columns.count == RTR_MAX_COLUMNS)
        return rtr_fail(error, RTR_ERROR_LIMIT, "a trace holds at most %d columns", RTR_MAX_COLUMNS);

    rtr_column_info added = {.name = strdup(column->name),
                             .kind = column->kind,
                             .flags = column->flags,
                             .clock = column->clock ? strdup(column->clock) : NULL,
                             .stream = (rtr_column)header->columns.count,
                             .group_size = column->group_size};
    bool ok =
        added.name && (added.clock || !column->clock) && RTR_ARRAY_RESERVE(header->columns, header->columns.count + 1);
    for (size_t i = 0; ok && i < column->ranges.count; i++)
        ok = RTR_ARRAY_PUSH(added.ranges, column->ranges.items[i]);
    ok = (ok || rtr_fail_memory(error)) && (added.kind != RTR_COLUMN_MEMORY || measure_memory(header, &added, error)) &&
         (!added.clock || place_in_stream(header, &added, error));
    if (!ok) {
        free_column(&added);
        return rtr_fail_in(error, "column '%s'", column->name);
    }
    header->columns.items[header->columns.count++] = added;
    return true;
}

bool rtr_header_find_column(const rtr_header *header, const char *name, rtr_column *column)
{
    for (rtr_column i = 0; i < header->columns.count; i++) {
        if (strcmp(header->columns.items[i].name, name) == 0) {
            *column = i;
            return true;
        }
    }
    return false;
}

size_t rtr_header_stream_width(const rtr_header *header, rtr_column stream)
{
    size_t width = 0;
    while (stream + width < header->columns.count && header->columns.items[stream + width].stream == stream)
        width++;
    return width;
}

uint32_t rtr_column_address(const rtr_column_info *column, uint32_t offset)
{
    const rtr_range *range = column->ranges.items;
    for (; offset >= range->size; range++)
        offset -= range->size;
    return range->address + offset;
}

static rtr_property *find_property(const rtr_header *header, const char *key)
{
    for (size_t i = 0; i < header->properties.count; i++)
        if (strcmp(header->properties.items[i].key, key) == 0)
            return &header->properties.items[i];
    return NULL;
}

bool rtr_header_set_property(rtr_header *header, const char *key, const char *value, rtr_error *error)
{
    if (!rtr_check_name("property", key, error))
        return false;
    size_t length = strlen(value);
    if (length > RTR_MAX_PROPERTY || !rtr_text_is_utf8(value, length))
        return rtr_fail(error, RTR_ERROR_INVALID, "property '%s' is not UTF-8 text of at most %d MiB", key,
                        RTR_MAX_PROPERTY >> 20);
    rtr_property *old = find_property(header, key);
    if (!old && header->properties.count == RTR_MAX_PROPERTIES)
        return rtr_fail(error, RTR_ERROR_LIMIT, "a trace holds at most %d properties", RTR_MAX_PROPERTIES);
    rtr_property property = {.key = old ? old->key : strdup(key), .value = strdup(value)};
    if (old && property.value) {
        free(old->value);
        *old = property;
        return true;
    }
    if (property.key && property.value && RTR_ARRAY_PUSH(header->properties, property))
        return true;
    if (!old)
        free(property.key);
    free(property.value);
    return rtr_fail_memory(error);
}

const char *rtr_header_property(const rtr_header *header, const char *key)
{
    const rtr_property *property = find_property(header, key);
    return property ? property->value : NULL;
}

const rtr_marker *rtr_header_find_marker(const rtr_header *header, const char *name)
{
    for (size_t i = 0; i < header->markers.count; i++)
        if (strcmp(header->markers.items[i].name, name) == 0)
            return &header->markers.items[i];
    return NULL;
}

bool rtr_header_remove_marker(rtr_header *header, const char *name)
{
    const rtr_marker *found = rtr_header_find_marker(header, name);
    if (!found)
        return false;
    size_t index = (size_t)(found - header->markers.items);
    free(found->name);
    memmove(header->markers.items + index, found + 1, (--header->markers.count - index) * sizeof *found);
    return true;
}

bool rtr_header_set_marker(rtr_header *header, const char *name, uint64_t frame, rtr_error *error)
{
    if (!rtr_check_name("marker", name, error))
        return false;
    if (frame > RTR_MAX_TIME)
        return rtr_fail(error, RTR_ERROR_LIMIT, "marker '%s' is past the largest frame number", name);
    if (header->markers.count == RTR_MAX_MARKERS && !rtr_header_find_marker(header, name))
        return rtr_fail(error, RTR_ERROR_LIMIT, "a trace holds at most %d markers", RTR_MAX_MARKERS);
    rtr_marker marker = {.name = strdup(name), .frame = frame};
    if (!marker.name || !RTR_ARRAY_RESERVE(header->markers, header->markers.count + 1)) {
        free(marker.name);
        return rtr_fail_memory(error);
    }
    rtr_header_remove_marker(header, marker.name);
    size_t index = header->markers.count++;
    for (; index && header->markers.items[index - 1].frame > frame; index--)
        header->markers.items[index] = header->markers.items[index - 1];
    header->markers.items[index] = marker;
    return true;
}
