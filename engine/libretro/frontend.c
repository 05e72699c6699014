/* What a frontend asks of the machine that runs inside it: the core's description, memory, battery and states. */
#include "engine/libretro/host.h"

#include <stdlib.h>
#include <string.h>

/* libretro's callbacks carry no pointer. */
static _Thread_local retro_environment_t listener;

static bool pass_on_content_kinds(unsigned command, void *data)
{
    return command == RETRO_ENVIRONMENT_SET_CONTENT_INFO_OVERRIDE && listener && listener(command, data);
}

static char *copy_text(const char *text)
{
    return strdup(text ? text : "");
}

bool rtr_core_describe(const char *name_or_path, retro_environment_t environment, rtr_core_description *description,
                       rtr_error *error)
{
    *description = (rtr_core_description){0};
    rtr_core core;
    if (!rtr_core_open_unhashed(name_or_path, &core, error))
        return false;
    /* Otherwise the frontend would not apply its patches to such a core's games. */
    listener = environment;
    if (environment && core.info.need_fullpath)
        core.set_environment(pass_on_content_kinds);
    listener = NULL;
    description->path = rtr_path_real(core.path);
    struct retro_system_info *info = &description->info;
    *info = core.info;
    info->library_name = copy_text(info->library_name);
    info->library_version = copy_text(info->library_version);
    info->valid_extensions = copy_text(info->valid_extensions);
    rtr_core_close(&core);
    bool has_info = info->library_name && info->library_version && info->valid_extensions;
    return (description->path && has_info) || rtr_fail_memory(error);
}

void rtr_core_description_free(rtr_core_description *description)
{
    free(description->path);
    free((char *)description->info.library_name);
    free((char *)description->info.library_version);
    free((char *)description->info.valid_extensions);
    *description = (rtr_core_description){0};
}

void rtr_frontend_av_info(rtr_machine *machine, struct retro_system_av_info *info)
{
    ((rtr_host *)machine)->core.get_system_av_info(info);
}

unsigned rtr_frontend_region(rtr_machine *machine)
{
    const rtr_core *core = &((rtr_host *)machine)->core;
    return core->get_region ? core->get_region() : RETRO_REGION_NTSC;
}

void *rtr_frontend_memory_data(rtr_machine *machine, unsigned id)
{
    rtr_host *host = (rtr_host *)machine;
    if (id == RETRO_MEMORY_SAVE_RAM && host->link.shown_battery.size)
        return host->link.shown_battery.data;
    return host->core.get_memory_data(id);
}

size_t rtr_frontend_memory_size(rtr_machine *machine, unsigned id)
{
    rtr_host *host = (rtr_host *)machine;
    size_t size = host->core.get_memory_size(id);
    if (id == RETRO_MEMORY_SAVE_RAM && host->link.shown_battery.size)
        return RTR_MIN(size, host->link.shown_battery.size);
    return size;
}

/* RetroArch's .srm and .rtc, end to end. */
static bool copy_battery(const rtr_host *host, rtr_buffer *battery, rtr_error *error)
{
    static const unsigned ids[] = {RETRO_MEMORY_SAVE_RAM, RETRO_MEMORY_RTC};
    for (size_t i = 0; i < RTR_COUNT(ids); i++) {
        const void *bytes = host->core.get_memory_data(ids[i]);
        if (bytes)
            rtr_buffer_put(battery, bytes, host->core.get_memory_size(ids[i]));
    }
    return rtr_buffer_check(battery, error);
}

bool rtr_link_after_open(rtr_host *host, rtr_error *error)
{
    rtr_frontend_link *link = &host->link;
    if (!copy_battery(host, &link->blank_battery, error))
        return false;
    const void *battery = host->core.get_memory_data(RETRO_MEMORY_SAVE_RAM);
    size_t size = host->core.get_memory_size(RETRO_MEMORY_SAVE_RAM);
    if (!host->quirks->masks_battery || !battery)
        return true;
    rtr_buffer_put(&link->shown_battery, battery, size);
    rtr_buffer_put(&link->seen_battery, battery, size);
    return rtr_buffer_check(&link->shown_battery, error) && rtr_buffer_check(&link->seen_battery, error);
}

bool rtr_frontend_begin(rtr_machine *machine, rtr_buffer *battery, rtr_error *error)
{
    rtr_host *host = (rtr_host *)machine;
    rtr_frontend_link *link = &host->link;
    if (link->shown_battery.size)
        memcpy(host->core.get_memory_data(RETRO_MEMORY_SAVE_RAM), link->shown_battery.data, link->shown_battery.size);
    rtr_link_after_load(host);
    if (!copy_battery(host, battery, error))
        return false;
    const rtr_buffer *blank = &link->blank_battery;
    if (battery->size && battery->size == blank->size && memcmp(battery->data, blank->data, blank->size) == 0)
        battery->size = 0;
    bool ok = rtr_host_finish_opening(host, error);
    link->has_begun = true;
    return ok;
}

/* The battery of a state that was loaded is not the player's, and must not reach their file, until the game saves. */
void rtr_link_after_load(rtr_host *host)
{
    rtr_buffer *seen = &host->link.seen_battery;
    if (seen->size)
        memcpy(seen->data, host->core.get_memory_data(RETRO_MEMORY_SAVE_RAM), seen->size);
}

bool rtr_link_after_frame(rtr_host *host, rtr_error *error)
{
    rtr_frontend_link *link = &host->link;
    size_t size = link->seen_battery.size;
    const void *battery = size ? host->core.get_memory_data(RETRO_MEMORY_SAVE_RAM) : NULL;
    if (battery && memcmp(battery, link->seen_battery.data, size) != 0) {
        memcpy(link->seen_battery.data, battery, size);
        memcpy(link->shown_battery.data, battery, size);
    }
    if (!link->stray_input || link->stray_input_is_told)
        return true;
    link->stray_input_is_told = true;
    return rtr_fail(error, RTR_ERROR_UNSUPPORTED, "the game reads %s, and a trace holds only four pads",
                    link->stray_input);
}

/* A memory card's directory has a frame for each block, which begins so where a save does. */
static bool is_empty_card(const char *path)
{
    enum { FRAME = 128, FRAME_COUNT = 16, FIRST_BLOCK_OF_SAVE = 0x51 };
    uint8_t directory[FRAME * FRAME_COUNT] = {0};
    size_t size = sizeof directory;
    if (!rtr_file_read_head(path, directory, &size, &(rtr_error){0}))
        return false;
    for (size_t frame = 1; frame < FRAME_COUNT; frame++)
        if (directory[frame * FRAME] == FIRST_BLOCK_OF_SAVE)
            return false;
    return true;
}

/* The saves that cores keep in files of their own, and not in the block that a frontend saves. */
static const struct {
    const char *console; /* NULL for any, on a core that we have not tried */
    const char *pattern;
    bool is_shared; /* by all games; the others are named after theirs */
} own_saves[] = {
    {"fds", "*.sav", false},    {"fds", "*.[iu]ps", false},      {"segacd", "scd_?.brm", true},
    {"segacd", "*.brm", false}, {"ps1", "*.mcr", false},         {"ps1", "*_shared.?.mcr", true},
    {"ps1", "*.mcd", false},    {"ps1", "pcsx-card?.mcd", true}, {NULL, "*.sav", false},
    {NULL, "*.dsv", false},     {NULL, "*.eep", false},          {NULL, "*.flash", false},
    {NULL, "*.bkr", false},     {NULL, "*.nv", false},
};

static bool is_named_after(const char *path, const char *content)
{
    const char *name = rtr_path_name(content);
    const char *dot = strrchr(name, '.');
    return dot && strncmp(rtr_path_name(path), name, (size_t)(dot - name) + 1) == 0;
}

static bool check_own_saves(const rtr_host *host, size_t kind, rtr_error *error)
{
    rtr_words paths = {0};
    bool ok = rtr_folder_list(host->link.save_folder, own_saves[kind].pattern, &paths, error);
    for (size_t i = 0; ok && i < paths.count; i++) {
        const char *path = paths.items[i];
        if (!own_saves[kind].is_shared && !is_named_after(path, host->content_path))
            continue;
        if (!rtr_host_console_is(host, "ps1") || !is_empty_card(path))
            ok = rtr_fail(error, RTR_ERROR_UNSUPPORTED, "the core reads the save %s itself, and a trace cannot hold it",
                          rtr_path_name(path));
    }
    rtr_words_free(&paths);
    return ok;
}

bool rtr_frontend_check_recordable(rtr_machine *machine, rtr_error *error)
{
    const rtr_host *host = (rtr_host *)machine;
    if (host->state_quirks & RETRO_SERIALIZATION_QUIRK_SINGLE_SESSION)
        return rtr_fail(error, RTR_ERROR_UNSUPPORTED, "the states of the core %s last only until it is closed",
                        host->core.name);
    for (size_t kind = 0; host->link.save_folder && kind < RTR_COUNT(own_saves); kind++) {
        const char *console = own_saves[kind].console;
        bool applies = console ? rtr_host_console_is(host, console) : !host->quirks->title;
        if (applies && !check_own_saves(host, kind, error))
            return false;
    }
    return true;
}

bool rtr_frontend_look_at_memory(rtr_machine *machine, rtr_error *error)
{
    rtr_core_memory *memory = &((rtr_host *)machine)->memory;
    return memory->is_awaited || rtr_core_memory_follow(memory, error);
}

size_t rtr_frontend_state_size(rtr_machine *machine)
{
    rtr_host_enter();
    size_t size = ((rtr_host *)machine)->core.serialize_size();
    rtr_host_leave();
    return size;
}

bool rtr_frontend_save_state(rtr_machine *machine, void *state, size_t size)
{
    rtr_host_enter();
    bool saved = ((rtr_host *)machine)->core.serialize(state, size);
    rtr_host_leave();
    return saved;
}

/* Without the drive's note, loading it would put the first disc back in. */
bool rtr_frontend_adopt_state(rtr_machine *machine, const void *state, size_t size, rtr_buffer *adopted,
                              rtr_error *error)
{
    rtr_buffer_put(adopted, state, size);
    rtr_drive_save(&((rtr_host *)machine)->drive, machine, adopted);
    return rtr_buffer_check(adopted, error);
}
