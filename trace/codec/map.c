#include "trace/codec/map.h"

#include <stdlib.h>
#include <string.h>

enum { MAP_CONSOLE, MAP_TITLE, MAP_BUS_BITS, MAP_AREAS, MAP_BUTTONS, MAP_FIELDS };
enum { AREA_NAME, AREA_KIND, AREA_ADDRESS, AREA_SIZE, AREA_SOURCE, AREA_FIELDS };

void rtr_map_encode(msgpack_packer *packer, const rtr_map *map)
{
    msgpack_pack_array(packer, MAP_FIELDS);
    rtr_pack_text(packer, map->console);
    rtr_pack_text(packer, map->title);
    msgpack_pack_uint64(packer, map->bus_bits);
    msgpack_pack_array(packer, map->areas.count);
    for (const rtr_area *area = map->areas.items; area != RTR_ARRAY_END(map->areas); area++) {
        msgpack_pack_array(packer, AREA_FIELDS);
        rtr_pack_text(packer, area->name);
        msgpack_pack_uint64(packer, area->kind);
        msgpack_pack_uint64(packer, area->address);
        msgpack_pack_uint64(packer, area->size);
        msgpack_pack_uint64(packer, rtr_area_is_alias(area) ? area->source : 0);
    }
    msgpack_pack_array(packer, RTR_BUTTON_COUNT);
    for (size_t bit = 0; bit < RTR_BUTTON_COUNT; bit++)
        rtr_pack_text(packer, map->buttons.names[bit]);
}

static bool decode_text(const msgpack_object *array, size_t index, char *text, size_t room)
{
    char *decoded = rtr_unpack_text(rtr_unpack_item(array, index));
    bool fits = decoded && strlen(decoded) < room;
    if (fits)
        memcpy(text, decoded, strlen(decoded) + 1);
    free(decoded);
    return fits;
}

static bool decode_area(const msgpack_object *fields, rtr_map *map)
{
    rtr_area area = {0};
    uint32_t kind;
    if (!decode_text(fields, AREA_NAME, area.name, sizeof area.name) || !rtr_unpack_u32(fields, AREA_KIND, &kind) ||
        !rtr_unpack_u32(fields, AREA_ADDRESS, &area.address) || !rtr_unpack_u32(fields, AREA_SIZE, &area.size) ||
        !rtr_unpack_u32(fields, AREA_SOURCE, &area.source) || kind >= RTR_AREA_KIND_COUNT)
        return false;
    area.kind = (rtr_area_kind)kind;
    return rtr_map_add(map, &area, &(rtr_error){0});
}

bool rtr_map_decode(const msgpack_object *object, rtr_map *map)
{
    const msgpack_object_array *areas = rtr_unpack_array(rtr_unpack_item(object, MAP_AREAS));
    if (!areas || !decode_text(object, MAP_CONSOLE, map->console, sizeof map->console) ||
        !decode_text(object, MAP_TITLE, map->title, sizeof map->title) ||
        !rtr_unpack_u32(object, MAP_BUS_BITS, &map->bus_bits) || map->bus_bits > 32)
        return false;
    for (uint32_t i = 0; i < areas->size; i++)
        if (!decode_area(&areas->ptr[i], map))
            return false;
    for (size_t bit = 0; bit < RTR_BUTTON_COUNT; bit++)
        if (!decode_text(rtr_unpack_item(object, MAP_BUTTONS), bit, map->buttons.names[bit], RTR_BUTTON_TEXT))
            return false;
    return true;
}
