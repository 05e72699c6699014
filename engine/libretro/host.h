/* The libretro host's insides, shared by the files of this folder. */
#ifndef RTR_ENGINE_LIBRETRO_HOST_H
#define RTR_ENGINE_LIBRETRO_HOST_H

#include "engine/libretro/core.h"
#include "engine/libretro/options.h"

typedef struct rtr_host rtr_host;

enum { RTR_HOST_MAX_REGIONS = 16 };
#define RTR_NO_MEMORY_ID UINT32_MAX

/* Where a region of the RetroAchievements address space is found: at a bus address in the core's memory map, or in
 * one of the blocks of retro_get_memory_data. */
typedef struct rtr_region_rule {
    const char *name;
    uint32_t address;
    uint32_t size; /* at most */
    uint32_t bus_address;
    unsigned memory_id;
    uint32_t memory_offset;
} rtr_region_rule;

typedef struct rtr_console {
    const char *extensions; /* each followed by a space */
    const char *magic;      /* what its content begins with, or NULL */
    const char *default_core;
    const char *library_name;       /* picks this console when the content does not */
    const rtr_region_rule *regions; /* ends with a NULL name */
    bool map_first;
    unsigned picture_flags;
    size_t copier_header; /* bytes that some dumps have in front of the ROM */

    /* For a console that needs more than a table. All are optional, and run inside the core. */
    const struct retro_variable *options; /* the host's own, declared like a core's */
    bool (*before_load)(rtr_host *host, const rtr_machine_desc *desc, rtr_error *error);
    bool (*after_load)(rtr_host *host, rtr_error *error);   /* may add regions and plug in devices */
    bool (*after_change)(rtr_host *host, rtr_error *error); /* after each frame, and after a state is loaded */
    void (*attach)(rtr_host *host, rtr_writer *writer);
    void (*close)(rtr_host *host);
    int16_t (*axis)(int8_t position);
} rtr_console;

struct rtr_host {
    rtr_machine machine;
    rtr_core core;
    const rtr_console *console;
    void *console_state;
    rtr_core_options options;
    rtr_region regions[RTR_HOST_MAX_REGIONS];
    RTR_ARRAY(struct retro_memory_descriptor) map;

    char *content_path;
    rtr_buffer content;
    char *save_folder; /* empty and temporary, so that no save file gets in */
    char *system_folder;
    bool initialised;
    bool loaded;
    char complaint[256]; /* the last error that the core logged */

    rtr_input input;
    rtr_picture picture;
    rtr_pixel_format pixel_format;
    bool core_keeps_pixels; /* until its next frame, so they need no copy */
    rtr_buffer pixels;
    rtr_buffer samples;
};

/* The console of some content, else of the core that runs it (which may be NULL), else one with no default core. */
const rtr_console *rtr_console_find(const char *content_path, const char *library_name);
void rtr_host_find_regions(rtr_host *host);
void rtr_host_add_region(rtr_host *host, rtr_region region);

/* libretro's callbacks carry no pointer, so a process has one host at a time. Claiming fails while there is one. */
bool rtr_host_claim(rtr_host *host, rtr_error *error);
void rtr_host_release(void);
void rtr_host_set_callbacks(const rtr_core *core);
/* Around every call into the core. In between, its time is pinned and what it prints to standard output is dropped. */
void rtr_host_enter(void);
void rtr_host_leave(void);

#endif
