/* The libretro host's insides, shared by the files of this folder. */
#ifndef RTR_ENGINE_LIBRETRO_HOST_H
#define RTR_ENGINE_LIBRETRO_HOST_H

#include "engine/consoles.h"
#include "engine/libretro/drive.h"
#include "engine/libretro/link.h"
#include "engine/libretro/memory.h"
#include "engine/libretro/options.h"

/* For a core or console that needs more than a table. All are optional, and run inside the core. */
typedef struct rtr_host_hooks {
    bool (*before_load)(rtr_host *host, const rtr_machine_desc *desc, rtr_error *error);
    bool (*after_load)(rtr_host *host, rtr_error *error); /* may add memory and plug in devices */
    bool (*before_frame)(rtr_host *host, rtr_error *error);
    bool (*after_frame)(rtr_host *host, rtr_error *error);
    void (*take_message)(rtr_host *host, const char *message); /* whatever the core logs */
    void (*attach)(rtr_host *host, rtr_writer *writer);        /* the writer may be NULL */
    void (*close)(rtr_host *host);
    /* Adds to a state what the core left out. The core must still take it. */
    void (*complete_state)(rtr_host *host, uint8_t *state, size_t size);
    /* The same for a core whose states have no room to spare. `unserialize` takes it off again. */
    void (*extend_state)(rtr_host *host, rtr_buffer *state);
    /* In place of retro_serialize and retro_unserialize. */
    bool (*serialize)(rtr_host *host, uint8_t *state, size_t size);
    bool (*unserialize)(rtr_host *host, const uint8_t *state, size_t size);
    /* Appends the cartridge's clock to a battery, where the block that the core shows of it may be stale. */
    void (*put_clock)(rtr_host *host, rtr_buffer *battery);
    void (*inspect_state)(rtr_host *host, const uint8_t *state, size_t size, rtr_state_facts *facts);
} rtr_host_hooks;

extern const rtr_host_hooks rtr_psx_hooks, rtr_mgba_hooks, rtr_genesis_plus_hooks;

/* Unless a save or an option says otherwise, a core's clock starts at midnight UTC on 1 January 2000. */
#define RTR_USUAL_DATE 946684800

enum { RTR_TV_NTSC, RTR_TV_PAL, RTR_TV_DENDY, RTR_TV_COUNT };

/* What one core does in a way of its own. The zero value is a core that we know nothing about. */
typedef struct rtr_core_quirks {
    const char *title;       /* its library_name */
    bool keeps_pixels;       /* until its next frame, so they need no copy */
    bool sets_up_late;       /* it powers on and sends its map when it is first run, or asked a state's size */
    bool forgets_gb_picture; /* on the Game Boy, the picture can stay wrong for a while after a state is loaded */
    bool has_inexact_states; /* though it does not say so */
    bool runs_on_to_save;    /* until each of its threads is between two instructions */
    bool masks_battery;      /* bare, it leaves the block that it shows alone when a state is loaded */
    bool drops_opposites;    /* LEFT+RIGHT and UP+DOWN, unless it has the option below */
    rtr_option passes_opposites;
    bool reads_it_on_change; /* and not at power-on */
    const char *fill_key;    /* its own option for what RAM holds at power-on */
    const char *region_key;
    const char *region_values[RTR_TV_COUNT];
    const rtr_host_hooks *hooks;
} rtr_core_quirks;

const rtr_core_quirks *rtr_core_quirks_find(const char *library_name);

struct rtr_host {
    rtr_machine machine;
    rtr_warnings warnings;
    rtr_core core;
    const rtr_core_quirks *quirks;
    uint64_t state_quirks;      /* RETRO_SERIALIZATION_QUIRK_ bits, as the core declares them */
    const rtr_console *console; /* NULL when it is not known */
    uint64_t disc_hash;         /* 0 for content that is one file */
    rtr_host_hooks hooks;
    void *hook_data; /* freed with the host */
    rtr_core_options options;
    bool announces_options; /* tells the core, once, that they have changed */
    json_t *settings;       /* NULL while they are as at power-on; it is among the past ones */
    json_t *past_settings;
    rtr_frontend_link link;
    rtr_core_memory memory;
    rtr_memory_layout layout;
    rtr_buffer hidden_ram;

    char *content_path;
    rtr_buffer content;
    char *save_folder; /* empty and temporary, so that no save file gets in */
    char *system_folder;
    bool initialised;
    bool loaded;
    uint64_t frames_run;
    char complaint[256]; /* the last error that the core logged */

    int64_t first_date; /* of frame 0, in seconds since 1970 */
    bool has_gba_clock;
    size_t battery_room;       /* the size that the core gave before it ran */
    size_t given_battery_size; /* without its clock */

    rtr_input input;
    bool pad_is_read[RTR_PAD_COUNT];
    rtr_drive drive;
    rtr_picture picture;
    rtr_pixel_format pixel_format;
    rtr_buffer pixels;
    rtr_buffer samples;
};

bool rtr_host_console_is(const rtr_host *host, const char *name);
/* Inside the core: a frame with the pads at rest, which is no part of the run. */
void rtr_host_run_idle(rtr_host *host);
/* Inside a frontend, what opening has left undone. */
bool rtr_host_finish_opening(rtr_host *host, rtr_error *error);

/* live_settings.c. The first gives an option's value as it is now. */
const char *rtr_host_option(const rtr_host *host, const char *key);
bool rtr_host_change_settings(rtr_machine *machine, const char *text, size_t size, rtr_error *error);

/* settings.c: the options that mean the same on every core. The first is before the content is loaded. */
void rtr_host_choose_settings(rtr_host *host, const rtr_machine_desc *desc);
bool rtr_host_apply_settings(rtr_host *host, rtr_error *error);

/* pads.c: before the content is loaded, after that, and after each frame. */
bool rtr_host_choose_pads(rtr_host *host, const rtr_machine_desc *desc, rtr_error *error);
void rtr_host_plug_in_pads(rtr_host *host);
void rtr_host_warn_of_unread_pads(rtr_host *host);

/* battery.c: just before the content is loaded, and just after. */
bool rtr_host_choose_date(rtr_host *host, const rtr_machine_desc *desc, rtr_error *error);
bool rtr_host_load_battery(rtr_host *host, const rtr_battery *battery, rtr_error *error);
bool rtr_host_save_battery(rtr_machine *machine, rtr_buffer *battery, rtr_error *error);
void rtr_host_inspect_state(rtr_machine *machine, const void *state, size_t size, rtr_state_facts *facts);

/* psx_state.c */
void rtr_psx_inspect_state(rtr_host *host, const uint8_t *state, size_t size, rtr_state_facts *facts);

/* poke.c */
bool rtr_host_poke(rtr_machine *machine, uint32_t address, uint8_t value, rtr_error *error);
bool rtr_host_check_poke(rtr_machine *machine, uint32_t address, rtr_error *error);

/* states.c */
bool rtr_host_save_state(rtr_machine *machine, rtr_buffer *state, rtr_error *error);
bool rtr_host_load_state(rtr_machine *machine, const void *state, size_t size, rtr_error *error);

/* libretro's callbacks carry no pointer, so a process has one host at a time. Claiming fails while there is one. */
bool rtr_host_claim(rtr_host *host, rtr_error *error);
void rtr_host_release(void);
/* Calls retro_init, and sets the callbacks. */
void rtr_host_init_core(const rtr_core *core);
/* The date that the core is told, in microseconds since 1970. */
int64_t rtr_host_time(const rtr_host *host);
/* Around every call into the core. In between, its time is pinned, and outside a frontend what it prints to standard
 * output is dropped. */
void rtr_host_enter(void);
void rtr_host_leave(void);

#endif
