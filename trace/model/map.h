/* An address map: what a console has at each address, and what its buttons are called.
 *
 * Addresses are those of RetroAchievements, which lays a console's memories end to end from 0. The addresses that a
 * program on the console uses, its bus addresses, are a second way to the same bytes wherever the two do not clash.
 *
 * consoles.c has a map for each console. A trace carries a copy, to which a recording adds what it knows of this one
 * cartridge and core. */
#ifndef RTR_TRACE_MODEL_MAP_H
#define RTR_TRACE_MODEL_MAP_H

#include "trace/base/buffer.h"

enum { RTR_MAP_TEXT = 64, RTR_MAX_AREAS = 256, RTR_BUTTON_COUNT = 16, RTR_BUTTON_TEXT = 16 };

/* The numbers are in the file format. */
typedef enum rtr_area_kind {
    RTR_AREA_RAM,
    RTR_AREA_SAVE, /* RAM or flash that keeps saves, which a cartridge may lack */
    RTR_AREA_VIDEO,
    RTR_AREA_REGISTERS,
    RTR_AREA_HEADER,      /* the few bytes of ROM that say which game it is */
    RTR_AREA_ROM,         /* never recorded, so that a trace can be shared without the game */
    RTR_AREA_NOTHING,     /* there is no memory here, and it reads as 0 */
    RTR_AREA_MIRROR,      /* the bytes at `source` */
    RTR_AREA_BUS,         /* the same, at a bus address, where an achievement reads 0 */
    RTR_AREA_BUS_SWAPPED, /* the same, with the bytes of each 16-bit word exchanged */
    RTR_AREA_MISSING,     /* unknown, even where a column has bytes; the name says why */
    RTR_AREA_EXTRA,       /* work RAM that only some cartridges or models have */
    RTR_AREA_KIND_COUNT,
} rtr_area_kind;

typedef struct rtr_area {
    char name[RTR_MAP_TEXT]; /* also the name of the column that records it */
    rtr_area_kind kind;
    uint32_t address;
    uint32_t size;
    /* For a mirror or a bus address, where the bytes are. Otherwise, where a libretro core's memory map has them. */
    uint32_t source;
} rtr_area;

/* By bit of a pad's mask (engine/input.h). A button that the console lacks has an empty name. */
typedef struct rtr_buttons {
    char names[RTR_BUTTON_COUNT][RTR_BUTTON_TEXT];
} rtr_buttons;

/* A row of the table. */
typedef struct rtr_console_map {
    const char *name; /* such as "nes" */
    const char *title;
    unsigned achievements_id; /* RetroAchievements' number for it, or 0 */
    unsigned bus_bits;        /* no bus address is wider */
    const rtr_area *areas;    /* by rising address, with the bus addresses last */
    size_t area_count;
    const rtr_buttons *buttons; /* NULL when a core may give any button a meaning */
} rtr_console_map;

/* By name, title or a common spelling, ignoring case and punctuation. NULL when there is none. */
const rtr_console_map *rtr_console_map_find(const char *name);
/* NULL past the last. */
const rtr_console_map *rtr_console_map_at(size_t index);
/* The first RetroAchievements address past its memory. */
uint64_t rtr_console_memory_end(const rtr_console_map *console);
/* The buttons that a pad has; all of them for NULL. */
uint16_t rtr_buttons_mask(const rtr_buttons *buttons);

/* A trace's own map. The zero value is that of an unknown console, where all that was not recorded is unknown. */
typedef struct rtr_map {
    char console[RTR_MAP_TEXT];
    char title[RTR_MAP_TEXT];
    unsigned bus_bits;
    RTR_ARRAY(rtr_area) areas; /* where two overlap, the later one counts */
    rtr_buttons buttons;
} rtr_map;

/* These two replace what the map held. Release it with free(map->areas.items). */
bool rtr_map_of_console(rtr_map *map, const rtr_console_map *console, rtr_error *error);
bool rtr_map_copy(rtr_map *map, const rtr_map *original, rtr_error *error);
bool rtr_map_add(rtr_map *map, const rtr_area *area, rtr_error *error);

/* The area that counts at an address, or NULL. The answer is the same up to `end`. */
const rtr_area *rtr_map_area_at(const rtr_map *map, uint32_t address, uint64_t *end);
/* "ram", "mirror" and so on. */
const char *rtr_area_kind_name(rtr_area_kind kind);

static inline uint64_t rtr_area_end(const rtr_area *area)
{
    return (uint64_t)area->address + area->size;
}

static inline bool rtr_area_is_on_bus(const rtr_area *area)
{
    return area->kind == RTR_AREA_BUS || area->kind == RTR_AREA_BUS_SWAPPED;
}

/* Whether it is another way to the bytes at its `source`. */
static inline bool rtr_area_is_alias(const rtr_area *area)
{
    return area->kind == RTR_AREA_MIRROR || rtr_area_is_on_bus(area);
}

/* Whether a recording takes it in, when the machine shows it. */
static inline bool rtr_area_is_recordable(const rtr_area *area)
{
    return area->kind <= RTR_AREA_HEADER || area->kind == RTR_AREA_EXTRA;
}

#endif
