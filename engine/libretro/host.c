/* A libretro core as a machine, with no window and nothing taken from the user's files or clock. */
#include "engine/libretro/host.h"

#include "engine/tracks.h"
#include "trace/base/os/pinned_time.h"
#include "trace/base/os/temporary.h"
#include "trace/model/names.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_CONTENT = 1 << 30, ROM_GRAIN = 1024, COPIER_HEADER = 512 };
/* A core that shows just this much runs no SuperGrafx. */
enum { PC_ENGINE_RAM = 0x2000 };

extern const rtr_machine_type rtr_libretro_type;

bool rtr_host_console_is(const rtr_host *host, const char *name)
{
    return host->console && strcmp(host->console->name, name) == 0;
}

static bool console_has(const rtr_host *host, unsigned trait)
{
    return host->console && host->console->traits & trait;
}

static void close_host(rtr_machine *machine)
{
    rtr_host *host = (rtr_host *)machine;
    rtr_host_enter();
    if (host->hooks.close)
        host->hooks.close(host);
    if (host->loaded)
        host->core.unload_game();
    if (host->initialised)
        host->core.deinit();
    rtr_core_close(&host->core);
    rtr_host_leave();
    rtr_host_release();
    if (host->link.frontend)
        rtr_link_close(host);
    json_decref(host->past_settings);
    free(host->layout.items);
    rtr_temporary_remove(host->save_folder);
    rtr_core_options_free(&host->options);
    rtr_core_memory_free(&host->memory);
    rtr_buffer_free(&host->hidden_ram);
    rtr_buffer_free(&host->content);
    rtr_buffer_free(&host->pixels);
    rtr_buffer_free(&host->samples);
    free(host->hook_data);
    free(host->content_path);
    free(host->system_folder);
    free(host);
}

/* A core opens these itself. */
static char *path_for_core(const char *path)
{
    char *real = rtr_path_real(path);
    char *native = real ? rtr_path_native(real) : NULL;
    free(real);
    return native;
}

static bool prepare_paths(rtr_host *host, const rtr_machine_desc *desc, rtr_error *error)
{
    host->save_folder = rtr_temporary_folder("saves", error);
    if (!host->save_folder)
        return false;
    host->content_path = path_for_core(desc->content);
    if (!host->content_path)
        return rtr_fail_errno(error, "%s", desc->content);
    if (!desc->system_dir)
        return true;
    host->system_folder = path_for_core(desc->system_dir);
    return host->system_folder || rtr_fail_errno(error, "%s", desc->system_dir);
}

static void identify(rtr_host *host, const char *content)
{
    const char *title = host->core.info.library_name;
    host->quirks = rtr_core_quirks_find(title);
    host->console = rtr_console_find(content, host->core.name, title);
    if (rtr_host_console_is(host, "ps1"))
        host->hooks = rtr_psx_hooks;
    else if (host->quirks->hooks)
        host->hooks = *host->quirks->hooks;

    rtr_machine *machine = &host->machine;
    machine->console = host->console ? rtr_console_map_find(host->console->name) : NULL;
    machine->runs_from_rom = console_has(host, RTR_CONSOLE_CARTRIDGE);
    machine->states_are_inexact = host->quirks->has_inexact_states;
    machine->states_may_lack_battery = !host->quirks->title && !rtr_host_console_is(host, "ps1");
    if (host->quirks->forgets_gb_picture && (rtr_host_console_is(host, "gb") || rtr_host_console_is(host, "gbc")))
        machine->picture_flags = RTR_COLUMN_UNRESTORED;
    host->memory.core = &host->core;
    host->memory.console = machine->console;
}

/* A core that runs several consoles picks one by the extension, and would run a cartridge as another's. */
static bool needs_another_name(const rtr_host *host, const char *content)
{
    return console_has(host, RTR_CONSOLE_CARTRIDGE) &&
           !rtr_console_takes_extension(host->console, host->content_path) && rtr_console_of_header(content);
}

static bool copy_under_usual_name(rtr_host *host, rtr_error *error)
{
    const char *extensions = host->console->extensions;
    free(host->content_path);
    host->content_path = rtr_format("%s/content.%.*s", host->save_folder, (int)strcspn(extensions, " "), extensions);
    if (!host->content_path)
        return rtr_fail_memory(error);
    return rtr_file_write(host->content_path, RTR_REPLACE_NOTHING, host->content.data, host->content.size, error);
}

static bool describe_game(rtr_host *host, const char *content, struct retro_game_info *game, rtr_error *error)
{
    bool wants_bytes = !host->core.info.need_fullpath;
    bool renamed = needs_another_name(host, content);
    if ((wants_bytes || renamed) && !rtr_file_read(content, MAX_CONTENT, &host->content, error))
        return false;
    if (renamed && !copy_under_usual_name(host, error))
        return false;
    *game = (struct retro_game_info){.path = host->content_path};
    if (!wants_bytes)
        return true;
    bool has_header = console_has(host, RTR_CONSOLE_COPIER_HEADER) && host->content.size % ROM_GRAIN == COPIER_HEADER;
    size_t skipped = has_header ? COPIER_HEADER : 0;
    game->data = host->content.data + skipped;
    game->size = host->content.size - skipped;
    return game->size || rtr_fail(error, RTR_ERROR_INVALID, "%s: the file is empty", content);
}

static bool load_content(rtr_host *host, const rtr_machine_desc *desc, rtr_error *error)
{
    const char *content = desc->content;
    struct retro_game_info game;
    if (!describe_game(host, content, &game, error) || !rtr_host_choose_date(host, desc, error))
        return false;
    if (!rtr_time_pin_library(host->core.library, host->link.frontend != NULL, error))
        return false;
    rtr_host_init_core(&host->core);
    host->initialised = true;
    host->loaded = host->core.load_game(&game);
    if (!host->loaded && host->link.wants_gpu)
        return rtr_fail(error, RTR_ERROR_UNSUPPORTED,
                        "the core %s draws with the graphics card, and only a software renderer can be replayed",
                        host->core.name);
    if (!host->loaded)
        return rtr_fail(error, RTR_ERROR_INVALID, "%s: the core %s cannot load it%s%s", content, host->core.name,
                        *host->complaint ? ": " : "", host->complaint);
    if (!rtr_host_load_battery(host, &desc->battery, error))
        return false;

    struct retro_system_av_info timing = {0};
    host->core.get_system_av_info(&timing);
    host->machine.frame_rate = (uint32_t)(timing.timing.fps * RTR_FRAME_RATE_SECONDS);
    host->machine.aspect = timing.geometry.aspect_ratio;
    host->machine.audio.rate = (uint32_t)timing.timing.sample_rate;
    rtr_host_plug_in_pads(host);
    rtr_drive_start(&host->drive, &host->machine);
    return true;
}

static bool power_on(rtr_host *host, const rtr_machine_desc *desc, rtr_error *error)
{
    if (!prepare_paths(host, desc, error) || !rtr_core_choose(desc, &host->core, error))
        return false;
    identify(host, desc->content);
    rtr_core_options_ask(&host->options, desc);
    rtr_host_choose_settings(host, desc);
    if (!rtr_host_choose_pads(host, desc, error))
        return false;
    if (host->hooks.before_load && !host->hooks.before_load(host, desc, error))
        return false;
    return load_content(host, desc, error) &&
           rtr_core_options_check(&host->options, host->core.name, desc->warnings, error);
}

/* Gives a host whose content is loaded, and which has no regions yet. */
static rtr_host *create_host(const rtr_machine_desc *desc, rtr_error *error)
{
    rtr_host *host = calloc(1, sizeof *host);
    if (!host) {
        rtr_fail_memory(error);
        return NULL;
    }
    if (!rtr_host_claim(host, error)) {
        free(host);
        return NULL;
    }
    host->machine = (rtr_machine){.type = &rtr_libretro_type, .audio_flags = RTR_COLUMN_UNRESTORED};
    host->first_date = RTR_USUAL_DATE;
    host->link.frontend = desc->frontend;
    host->pixel_format = RTR_PIXELS_XRGB1555;
    rtr_host_enter();
    bool ok = power_on(host, desc, error);
    rtr_host_leave();
    if (ok)
        return host;
    close_host(&host->machine);
    return NULL;
}

void rtr_host_run_idle(rtr_host *host)
{
    host->input = (rtr_input){0};
    host->samples.size = 0;
    host->core.run();
    host->frames_run++;
}

/* A trace's addresses are fixed before its first frame, and some cores show their memory only during theirs. A core
 * that may be one of those runs a frame, and is spent. */
static bool survey_untried_core(rtr_host *host, rtr_error *error)
{
    rtr_memory_layout *layout = &host->layout;
    rtr_host_enter();
    bool ok = rtr_core_memory_survey(&host->memory, layout, error);
    bool may_show_more = !host->memory.map.count && (host->console || !layout->count);
    if (ok && may_show_more) {
        rtr_memory_layout later = {0};
        rtr_host_run_idle(host);
        ok = rtr_core_memory_survey(&host->memory, &later, error);
        bool shows_more = host->memory.map.count || later.count > layout->count;
        free(shows_more ? layout->items : later.items);
        if (shows_more)
            *layout = later;
    }
    rtr_host_leave();
    return ok;
}

/* Whether its absence is the core's doing, and not that of a cartridge or model without it. Most NES cartridges with
 * RAM have no battery, and only a map can show theirs. */
static bool is_hidden(const rtr_host *host, const rtr_area *area)
{
    if (!rtr_core_memory_lacks(&host->memory, area))
        return false;
    if (area->kind == RTR_AREA_SAVE)
        return rtr_host_console_is(host, "nes") && !host->memory.map.count;
    return area->kind == RTR_AREA_RAM;
}

static bool describe_hidden_ram(rtr_host *host, rtr_error *error)
{
    const rtr_console_map *console = host->machine.console;
    rtr_buffer *text = &host->hidden_ram;
    for (size_t i = 0; console && i < console->area_count; i++) {
        const rtr_area *area = &console->areas[i];
        if (!is_hidden(host, area))
            continue;
        if (text->size)
            rtr_buffer_printf(text, " or");
        else
            rtr_buffer_printf(text, "the core %s does not show the %s's", host->core.name, console->title);
        rtr_buffer_printf(text, " %s (0x%04" PRIx32 " to 0x%04" PRIx64 ")", area->name, area->address,
                          rtr_area_end(area) - 1);
    }
    /* With no memory at all, opening has said so. */
    if (host->machine.region_count)
        host->machine.hidden_ram = (const char *)text->data;
    return rtr_buffer_check(text, error);
}

static bool start(rtr_host *host, rtr_error *error)
{
    rtr_memory_layout *layout = &host->layout;
    if (host->quirks->sets_up_late)
        host->core.serialize_size();
    if (host->quirks->title && !rtr_core_memory_survey(&host->memory, layout, error))
        return false;
    for (size_t i = 0; i < layout->count; i++)
        if (!rtr_core_memory_add(&host->memory, layout->items[i], NULL, error))
            return false;
    if (host->hooks.after_load && !host->hooks.after_load(host, error))
        return false;
    if (!rtr_core_memory_start(&host->memory, error))
        return false;
    host->machine.regions = host->memory.regions;
    host->machine.region_count = host->memory.sources.count;
    return rtr_host_apply_settings(host, error) && describe_hidden_ram(host, error);
}

bool rtr_host_finish_opening(rtr_host *host, rtr_error *error)
{
    rtr_host_enter();
    bool ok = start(host, error);
    rtr_host_leave();
    if (ok && !host->machine.region_count)
        rtr_warn(host->warnings, "the core %s shows no memory, so only its picture and sound are checked",
                 host->core.name);
    return ok;
}

/* Closes the spent host, and gives one that has run no frame and knows the other's layout. */
static rtr_host *replace_host(rtr_host *spent, const rtr_machine_desc *desc, rtr_error *error)
{
    rtr_memory_layout layout = spent->layout;
    spent->layout = (rtr_memory_layout){0};
    close_host(&spent->machine);
    rtr_machine_desc already_warned = *desc;
    already_warned.warnings = (rtr_warnings){0};
    rtr_host *host = create_host(&already_warned, error);
    if (host)
        host->layout = layout;
    else
        free(layout.items);
    return host;
}

static bool open_host(const rtr_machine_desc *desc, rtr_machine **machine, rtr_error *error)
{
    rtr_host *host = create_host(desc, error);
    if (!host)
        return false;
    bool ok = host->quirks->title || survey_untried_core(host, error);
    if (ok && host->frames_run)
        host = replace_host(host, desc, error);
    if (!host)
        return false;
    host->warnings = desc->warnings;
    if (ok)
        ok = desc->frontend ? rtr_link_after_open(host, error) : rtr_host_finish_opening(host, error);
    if (!ok) {
        close_host(&host->machine);
        return false;
    }
    host->disc_hash = rtr_tracks_hash(desc->content, desc->warnings);
    *machine = &host->machine;
    return true;
}

static void record_console(const rtr_host *host, rtr_writer *writer)
{
    const rtr_console_map *console = host->machine.console;
    rtr_writer_set_console(writer, console->name);
    if (rtr_host_console_is(host, "pce") && host->machine.region_count && host->machine.regions->size == PC_ENGINE_RAM)
        rtr_writer_add_area(
            writer, &(rtr_area){"unused", RTR_AREA_NOTHING, PC_ENGINE_RAM, console->areas->size - PC_ENGINE_RAM, 0});
    for (const rtr_area *area = console->areas; area < console->areas + console->area_count; area++)
        if (is_hidden(host, area))
            rtr_writer_add_area(
                writer, &(rtr_area){"the core does not show it", RTR_AREA_MISSING, area->address, area->size, 0});
}

static bool attach(rtr_machine *machine, rtr_writer *writer, rtr_error *error)
{
    (void)error;
    rtr_host *host = (rtr_host *)machine;
    if (host->hooks.attach)
        host->hooks.attach(host, writer);
    if (!writer)
        return true;
    const char *version = host->core.info.library_version;
    rtr_writer_set_property(writer, RTR_KEY_CORE_NAME, host->core.name);
    rtr_writer_set_property(writer, RTR_KEY_CORE_VERSION, version ? version : "");
    rtr_writer_set_property(writer, RTR_KEY_CORE_HASH, host->core.sha256);
    rtr_core_options_record(&host->options, writer);
    if (machine->console)
        record_console(host, writer);
    if (host->disc_hash) {
        char disc_hash[2 * sizeof host->disc_hash + 1];
        snprintf(disc_hash, sizeof disc_hash, "%016" PRIx64, host->disc_hash);
        rtr_writer_set_property(writer, RTR_KEY_MEDIA_PREFIX "disc", disc_hash);
    }
    return true;
}

static bool run_frame(rtr_machine *machine, const rtr_input *input, rtr_error *error)
{
    rtr_host *host = (rtr_host *)machine;
    host->input = *input;
    host->samples.size = 0;
    machine->audio.pair_count = 0;
    machine->shot_count = 0;
    if (machine->status != RTR_MACHINE_RUNNING)
        return true;
    rtr_host_enter();
    if (!rtr_drive_follow(&host->drive, machine, input->disc, error)) {
        rtr_host_leave();
        return rtr_fail_in(error, "frame %" PRIu64, machine->frame);
    }
    if (input->switches & RTR_SWITCH_RESET)
        host->core.reset();
    if (host->hooks.before_frame && !host->hooks.before_frame(host, error)) {
        rtr_host_leave();
        return false;
    }
    host->core.run();
    host->frames_run++;
    bool ok = !host->hooks.after_frame || host->hooks.after_frame(host, error);
    ok = ok && rtr_core_memory_follow(&host->memory, error);
    rtr_host_leave();
    rtr_host_warn_of_unread_pads(host);
    machine->audio.samples = (const void *)host->samples.data;
    machine->audio.pair_count = host->samples.size / (2 * sizeof(int16_t));
    if (host->link.frontend && !rtr_link_after_frame(host, error))
        return false;
    return ok && rtr_buffer_check(&host->samples, error) && rtr_buffer_check(&host->pixels, error);
}

static rtr_picture picture(rtr_machine *machine)
{
    return ((rtr_host *)machine)->picture;
}

const rtr_machine_type rtr_libretro_type = {
    .name = "libretro",
    .has_reset = true,
    .open = open_host,
    .close = close_host,
    .attach = attach,
    .run_frame = run_frame,
    .picture = picture,
    .save_state = rtr_host_save_state,
    .load_state = rtr_host_load_state,
    .change_settings = rtr_host_change_settings,
    .inspect_state = rtr_host_inspect_state,
    .save_battery = rtr_host_save_battery,
    .poke = rtr_host_poke,
    .check_poke = rtr_host_check_poke,
};
