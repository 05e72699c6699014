#include "replay/waypoints.h"

#include <stdlib.h>
#include <zstd.h>

enum { QUICK_LEVEL = 1 };

void rtr_waypoints_free(rtr_waypoints *waypoints)
{
    for (size_t i = 0; i < waypoints->kept.count; i++)
        free(waypoints->kept.items[i].packed);
    free(waypoints->kept.items);
}

bool rtr_waypoints_want(const rtr_waypoints *waypoints, uint64_t frame)
{
    size_t count = waypoints->kept.count;
    bool is_new = frame > (count ? waypoints->kept.items[count - 1].frame : 0);
    return waypoints->interval && is_new && frame % waypoints->interval == 0;
}

static void thin_out(rtr_waypoints *waypoints)
{
    size_t count = 0;
    waypoints->interval *= 2;
    for (size_t i = 0; i < waypoints->kept.count; i++) {
        rtr_waypoint each = waypoints->kept.items[i];
        if (each.frame % waypoints->interval == 0) {
            waypoints->kept.items[count++] = each;
            continue;
        }
        waypoints->packed_size -= each.packed_size;
        free(each.packed);
    }
    waypoints->kept.count = count;
}

/* Gives NULL when memory runs out. */
static uint8_t *pack(const rtr_buffer *state, size_t *size)
{
    size_t bound = ZSTD_compressBound(state->size);
    uint8_t *room = malloc(bound);
    if (!room)
        return NULL;
    *size = ZSTD_compress(room, bound, state->data, state->size, QUICK_LEVEL);
    uint8_t *packed = ZSTD_isError(*size) ? NULL : realloc(room, *size);
    if (!packed)
        free(room);
    return packed;
}

void rtr_waypoints_keep(rtr_waypoints *waypoints, uint64_t frame, const rtr_buffer *state)
{
    rtr_waypoint added = {.frame = frame, .size = state->size};
    added.packed = pack(state, &added.packed_size);
    if (!added.packed || !RTR_ARRAY_PUSH(waypoints->kept, added)) {
        free(added.packed);
        return;
    }
    waypoints->packed_size += added.packed_size;
    while (waypoints->packed_size > waypoints->limit)
        thin_out(waypoints);
}

const rtr_waypoint *rtr_waypoints_before(const rtr_waypoints *waypoints, uint64_t frame)
{
    for (size_t i = waypoints->kept.count; i-- > 0;)
        if (waypoints->kept.items[i].frame < frame)
            return &waypoints->kept.items[i];
    return NULL;
}

bool rtr_waypoint_unpack(const rtr_waypoint *waypoint, rtr_buffer *state, rtr_error *error)
{
    state->size = 0;
    uint8_t *room = rtr_buffer_room(state, waypoint->size);
    if (!room || ZSTD_decompress(room, waypoint->size, waypoint->packed, waypoint->packed_size) != waypoint->size)
        return rtr_fail_memory(error);
    state->size = waypoint->size;
    return true;
}
