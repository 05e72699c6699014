/* A header as MessagePack; docs/file-format.md describes the fields. */
#include "trace/model/header.h"
#include "trace/codec/map.h"

enum { COLUMN_NAME, COLUMN_KIND, COLUMN_FLAGS, COLUMN_CLOCK, COLUMN_GROUP_SIZE = COLUMN_CLOCK, COLUMN_RANGES };

static void encode_column(msgpack_packer *packer, const rtr_column_info *column)
{
    bool memory = column->kind == RTR_COLUMN_MEMORY;
    size_t last_field = column->clock ? COLUMN_CLOCK : COLUMN_FLAGS;
    msgpack_pack_array(packer, 1 + (memory ? COLUMN_RANGES : last_field));
    rtr_pack_text(packer, column->name);
    msgpack_pack_uint64(packer, column->kind);
    msgpack_pack_uint64(packer, column->flags);
    if (column->clock)
        rtr_pack_text(packer, column->clock);
    if (!memory)
        return;
    msgpack_pack_uint64(packer, column->group_size);
    msgpack_pack_array(packer, 2 * column->ranges.count);
    uint64_t end = 0;
    for (size_t i = 0; i < column->ranges.count; i++) {
        rtr_range range = column->ranges.items[i];
        msgpack_pack_uint64(packer, range.address - end);
        msgpack_pack_uint64(packer, range.size);
        end = (uint64_t)range.address + range.size;
    }
}

void rtr_header_encode(const rtr_header *header, rtr_buffer *out)
{
    msgpack_packer packer = rtr_packer(out);
    msgpack_pack_map(&packer, header->predates_map ? 5 : 6);
    rtr_pack_text(&packer, "first");
    msgpack_pack_uint64(&packer, header->first_frame);
    rtr_pack_text(&packer, "frames");
    msgpack_pack_uint64(&packer, header->frame_count);
    rtr_pack_text(&packer, "columns");
    msgpack_pack_array(&packer, header->columns.count);
    for (size_t i = 0; i < header->columns.count; i++)
        encode_column(&packer, &header->columns.items[i]);
    rtr_pack_text(&packer, "properties");
    msgpack_pack_map(&packer, header->properties.count);
    for (size_t i = 0; i < header->properties.count; i++) {
        rtr_pack_text(&packer, header->properties.items[i].key);
        rtr_pack_text(&packer, header->properties.items[i].value);
    }
    rtr_pack_text(&packer, "markers");
    msgpack_pack_map(&packer, header->markers.count);
    for (size_t i = 0; i < header->markers.count; i++) {
        rtr_pack_text(&packer, header->markers.items[i].name);
        msgpack_pack_uint64(&packer, header->markers.items[i].frame);
    }
    if (header->predates_map)
        return;
    rtr_pack_text(&packer, "map");
    rtr_map_encode(&packer, &header->map);
}

static bool malformed(const char *field, rtr_error *error)
{
    return rtr_fail(error, RTR_ERROR_DAMAGED, "the header's '%s' is malformed", field);
}

static bool decode_ranges(const msgpack_object *array, rtr_column_info *column)
{
    const msgpack_object_array *numbers = rtr_unpack_array(array);
    uint64_t end = 0;
    for (size_t i = 0; numbers && i < numbers->size; i += 2) {
        uint32_t gap;
        uint32_t size;
        if (!rtr_unpack_u32(array, i, &gap) || !rtr_unpack_u32(array, i + 1, &size) || end + gap > UINT32_MAX ||
            !RTR_ARRAY_PUSH(column->ranges, (rtr_range){(uint32_t)(end + gap), size}))
            return false;
        end += (uint64_t)gap + size;
    }
    return numbers != NULL;
}

static bool decode_column(const msgpack_object *fields, rtr_header *header, rtr_error *error)
{
    rtr_column_info column = {.name = rtr_unpack_text(rtr_unpack_item(fields, COLUMN_NAME))};
    uint32_t kind = 0;
    bool ok = column.name && rtr_unpack_u32(fields, COLUMN_KIND, &kind) && kind <= RTR_COLUMN_EVENT &&
              rtr_unpack_u32(fields, COLUMN_FLAGS, &column.flags);
    if (ok && kind == RTR_COLUMN_MEMORY) {
        ok = rtr_unpack_u32(fields, COLUMN_GROUP_SIZE, &column.group_size) &&
             decode_ranges(rtr_unpack_item(fields, COLUMN_RANGES), &column);
    } else if (ok && rtr_unpack_item(fields, COLUMN_CLOCK)) {
        column.clock = rtr_unpack_text(rtr_unpack_item(fields, COLUMN_CLOCK));
        ok = column.clock != NULL;
    }
    column.kind = (rtr_column_kind)kind;
    ok = (ok || malformed("columns", error)) && rtr_header_add_column(header, &column, error);
    free(column.name);
    free(column.clock);
    free(column.ranges.items);
    return ok;
}

static bool decode_property(const msgpack_object_kv *pair, rtr_header *header, rtr_error *error)
{
    char *key = rtr_unpack_text(&pair->key);
    char *value = rtr_unpack_text(&pair->val);
    bool ok = key && value ? rtr_header_set_property(header, key, value, error) : malformed("properties", error);
    free(key);
    free(value);
    return ok;
}

/* Appends without looking for a twin, which would take time in the square of their number. */
static bool decode_marker(const msgpack_object_kv *pair, rtr_header *header, rtr_error *error)
{
    size_t count = header->markers.count;
    rtr_marker marker = {.name = rtr_unpack_text(&pair->key)};
    if (marker.name && rtr_check_name("marker", marker.name, error) && rtr_unpack_uint(&pair->val, &marker.frame) &&
        marker.frame <= RTR_MAX_TIME && count < RTR_MAX_MARKERS &&
        (!count || header->markers.items[count - 1].frame <= marker.frame) && RTR_ARRAY_PUSH(header->markers, marker))
        return true;
    free(marker.name);
    return malformed("markers", error);
}

static bool decode_pairs(const msgpack_object *root, const char *field,
                         bool (*decode)(const msgpack_object_kv *, rtr_header *, rtr_error *), rtr_header *header,
                         rtr_error *error)
{
    const msgpack_object *map = rtr_unpack_field(root, field);
    bool ok = (map && map->type == MSGPACK_OBJECT_MAP) || malformed(field, error);
    for (uint32_t i = 0; ok && i < map->via.map.size; i++)
        ok = decode(&map->via.map.ptr[i], header, error);
    return ok;
}

static bool decode_root(const msgpack_object *root, rtr_header *header, rtr_error *error)
{
    if (!rtr_unpack_uint(rtr_unpack_field(root, "first"), &header->first_frame) || header->first_frame > RTR_MAX_TIME)
        return malformed("first", error);
    if (!rtr_unpack_uint(rtr_unpack_field(root, "frames"), &header->frame_count) || !header->frame_count ||
        header->frame_count - 1 > RTR_MAX_TIME - header->first_frame)
        return malformed("frames", error);
    const msgpack_object_array *columns = rtr_unpack_array(rtr_unpack_field(root, "columns"));
    if (!columns)
        return malformed("columns", error);
    for (uint32_t i = 0; i < columns->size; i++)
        if (!decode_column(&columns->ptr[i], header, error))
            return false;
    const msgpack_object *map = rtr_unpack_field(root, "map");
    header->predates_map = !map;
    if (map && !rtr_map_decode(map, &header->map))
        return malformed("map", error);
    return decode_pairs(root, "properties", decode_property, header, error) &&
           decode_pairs(root, "markers", decode_marker, header, error);
}

bool rtr_header_decode(const void *bytes, size_t size, rtr_header *header, rtr_error *error)
{
    *header = (rtr_header){0};
    msgpack_unpacked message;
    if (!rtr_unpack(bytes, size, &message, error))
        return false;
    bool ok = decode_root(&message.data, header, error);
    msgpack_unpacked_destroy(&message);
    if (!ok)
        rtr_header_free(header);
    return ok;
}
