/* Finding a console's memory in a core, and following it when the core moves it.
 *
 * A core shows memory in two ways: a map of descriptors, by the console's own addresses, and a few blocks that
 * retro_get_memory_data gives by number. A byte is looked for as rcheevos's rc_libretro looks for it, so that an
 * achievement reads from a trace what it reads in RetroArch; memory.c says where we look further. */
#ifndef RTR_ENGINE_LIBRETRO_MEMORY_H
#define RTR_ENGINE_LIBRETRO_MEMORY_H

#include "engine/libretro/core.h"
#include "engine/machine.h"

/* As much of an area as the core shows without a gap. */
typedef struct rtr_shown_part {
    const rtr_area *area;
    uint32_t offset; /* in the area */
    uint32_t size;
} rtr_shown_part;

typedef RTR_ARRAY(rtr_shown_part) rtr_memory_layout;

typedef struct rtr_memory_block {
    uint8_t *bytes;
    size_t size;
} rtr_memory_block;

typedef struct rtr_region_source {
    rtr_shown_part part;
    char name[RTR_MAP_TEXT + sizeof ".ffffffff"];
    const uint8_t *fixed; /* set for memory that was found by other means, and never moves */
    uint8_t *copy;        /* for a part that is not in one piece */
    bool is_real;         /* it has been seen to be what the game uses */
} rtr_region_source;

typedef struct rtr_core_memory {
    const rtr_core *core;
    const rtr_console_map *console; /* NULL when it is not known */
    RTR_ARRAY(struct retro_memory_descriptor) map;
    bool map_changed;
    rtr_memory_block blocks[RETRO_MEMORY_VIDEO_RAM + 1];
    RTR_ARRAY(rtr_region_source) sources;
    rtr_region *regions; /* one for each source */
    bool is_awaited;     /* some region has yet to be shown */
} rtr_core_memory;

bool rtr_core_memory_set_map(rtr_core_memory *memory, const struct retro_memory_map *map);
/* What the core shows now. The caller frees the layout's items. */
bool rtr_core_memory_survey(rtr_core_memory *memory, rtr_memory_layout *layout, rtr_error *error);
bool rtr_core_memory_add(rtr_core_memory *memory, rtr_shown_part part, const uint8_t *fixed, rtr_error *error);
/* Makes the regions, after the last part has been added. A part may be one that the core shows only once it has run. */
bool rtr_core_memory_start(rtr_core_memory *memory, rtr_error *error);
/* Brings the regions up to date, after the core has run or loaded a state. Fails if it no longer shows one. */
bool rtr_core_memory_follow(rtr_core_memory *memory, rtr_error *error);
void rtr_core_memory_free(rtr_core_memory *memory);

/* Whether no region has any of the area. */
bool rtr_core_memory_lacks(const rtr_core_memory *memory, const rtr_area *area);
/* The core's own bytes from this offset in the area, as far as they go in one piece. NULL where it shows none. */
rtr_memory_block rtr_core_memory_locate(const rtr_core_memory *memory, const rtr_area *area, uint32_t offset);

#endif
