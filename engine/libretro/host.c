/* A libretro core as a machine, with no window and nothing taken from the user's files or clock. */
#include "engine/libretro/host.h"

#include "trace/base/os/temporary.h"
#include "trace/model/names.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_CONTENT = 1 << 30, ROM_GRAIN = 1024 };

extern const rtr_machine_type rtr_libretro_type;

static void close_host(rtr_machine *machine)
{
    rtr_host *host = (rtr_host *)machine;
    rtr_host_enter();
    if (host->console && host->console->close)
        host->console->close(host);
    if (host->loaded)
        host->core.unload_game();
    if (host->initialised)
        host->core.deinit();
    rtr_core_close(&host->core);
    rtr_host_leave();
    rtr_host_release();
    rtr_temporary_remove(host->save_folder);
    rtr_core_options_free(&host->options);
    rtr_buffer_free(&host->content);
    rtr_buffer_free(&host->pixels);
    rtr_buffer_free(&host->samples);
    free(host->map.items);
    free(host->content_path);
    free(host->system_folder);
    free(host);
}

static bool prepare_paths(rtr_host *host, const rtr_machine_desc *desc, rtr_error *error)
{
    host->save_folder = rtr_temporary_folder("saves", error);
    if (!host->save_folder)
        return false;
    host->content_path = rtr_path_real(desc->content);
    if (!host->content_path)
        return rtr_fail_errno(error, "%s", desc->content);
    if (!desc->system_dir)
        return true;
    host->system_folder = rtr_path_real(desc->system_dir);
    return host->system_folder || rtr_fail_errno(error, "%s", desc->system_dir);
}

static bool open_core(rtr_host *host, const rtr_machine_desc *desc, rtr_error *error)
{
    const char *name = desc->core ? desc->core : rtr_console_find(desc->content, NULL)->default_core;
    if (!name)
        return rtr_fail(error, RTR_ERROR_NO_CORE, "%s: no core is the default for this kind of file", desc->content);
    if (!rtr_core_open(name, &host->core, error))
        return false;
    if (!host->core.info.library_name)
        host->core.info.library_name = host->core.name;
    host->console = rtr_console_find(desc->content, host->core.info.library_name);
    /* Both draw every frame into one buffer of their own. A copy would be half of what recording costs. */
    host->core_keeps_pixels =
        strcmp(host->core.info.library_name, "Nestopia") == 0 || strcmp(host->core.info.library_name, "mGBA") == 0;
    rtr_core_options_ask(&host->options, desc);
    if (host->console->options)
        rtr_core_options_declare(&host->options, host->console->options);
    return true;
}

static bool load_content(rtr_host *host, const rtr_machine_desc *desc, rtr_error *error)
{
    struct retro_game_info game = {.path = host->content_path};
    if (!host->core.info.need_fullpath) {
        if (!rtr_file_read(desc->content, MAX_CONTENT, &host->content, error))
            return false;
        size_t header =
            host->content.size % ROM_GRAIN == host->console->copier_header ? host->console->copier_header : 0;
        game.data = host->content.data + header;
        game.size = host->content.size - header;
        if (!game.size)
            return rtr_fail(error, RTR_ERROR_INVALID, "%s: the file is empty", desc->content);
    }
    /* Cores share libc's generator with us; this is the state that a fresh process has. */
    srand(1);
    rtr_host_set_callbacks(&host->core);
    host->core.init();
    host->initialised = true;
    host->loaded = host->core.load_game(&game);
    return host->loaded || rtr_fail(error, RTR_ERROR_INVALID, "%s: the core %s cannot load it%s%s", desc->content,
                                    host->core.name, *host->complaint ? ": " : "", host->complaint);
}

static bool start(rtr_host *host, const rtr_machine_desc *desc, rtr_error *error)
{
    if (!prepare_paths(host, desc, error) || !open_core(host, desc, error))
        return false;
    const rtr_console *console = host->console;
    if ((console->before_load && !console->before_load(host, desc, error)) || !load_content(host, desc, error) ||
        !rtr_core_options_check(&host->options, host->core.name, desc->warnings, error))
        return false;
    struct retro_system_av_info timing = {0};
    host->core.get_system_av_info(&timing);
    host->machine.frame_rate = (uint32_t)(timing.timing.fps * RTR_FRAME_RATE_SECONDS);
    host->machine.aspect = timing.geometry.aspect_ratio;
    host->machine.audio.rate = (uint32_t)timing.timing.sample_rate;
    host->machine.picture_flags = console->picture_flags;
    for (unsigned port = 0; port < RTR_PORT_COUNT; port++)
        host->core.set_controller_port_device(port, RETRO_DEVICE_JOYPAD);
    rtr_host_find_regions(host);
    if (console->after_load && !console->after_load(host, error))
        return false;
    if (!host->machine.region_count)
        rtr_warn(desc->warnings, "the core %s shows no memory, so only its picture and sound are checked",
                 host->core.name);
    return true;
}

static bool open_host(const rtr_machine_desc *desc, rtr_machine **machine, rtr_error *error)
{
    rtr_host *host = calloc(1, sizeof *host);
    if (!host)
        return rtr_fail_memory(error);
    if (!rtr_host_claim(host, error)) {
        free(host);
        return false;
    }
    host->machine =
        (rtr_machine){.type = &rtr_libretro_type, .regions = host->regions, .audio_flags = RTR_COLUMN_UNRESTORED};
    host->pixel_format = RTR_PIXELS_XRGB1555;
    rtr_host_enter();
    bool ok = start(host, desc, error);
    rtr_host_leave();
    if (ok)
        *machine = &host->machine;
    else
        close_host(&host->machine);
    return ok;
}

static bool attach(rtr_machine *machine, rtr_writer *writer, rtr_error *error)
{
    (void)error;
    rtr_host *host = (rtr_host *)machine;
    if (!writer)
        return true;
    const char *version = host->core.info.library_version;
    rtr_writer_set_property(writer, RTR_KEY_CORE_NAME, host->core.name);
    rtr_writer_set_property(writer, RTR_KEY_CORE_VERSION, version ? version : "");
    rtr_writer_set_property(writer, RTR_KEY_CORE_HASH, host->core.sha256);
    rtr_core_options_record(&host->options, writer);
    if (host->console->attach)
        host->console->attach(host, writer);
    return true;
}

static bool after_change(rtr_host *host, rtr_error *error)
{
    return !host->console->after_change || host->console->after_change(host, error);
}

static bool run_frame(rtr_machine *machine, const rtr_input *input, rtr_error *error)
{
    rtr_host *host = (rtr_host *)machine;
    host->input = *input;
    host->samples.size = 0;
    rtr_host_enter();
    if (input->switches & RTR_SWITCH_RESET)
        host->core.reset();
    host->core.run();
    bool ok = after_change(host, error);
    rtr_host_leave();
    machine->audio.samples = (const void *)host->samples.data;
    machine->audio.pair_count = host->samples.size / (2 * sizeof(int16_t));
    return ok && rtr_buffer_check(&host->samples, error) && rtr_buffer_check(&host->pixels, error);
}

static rtr_picture picture(rtr_machine *machine)
{
    return ((rtr_host *)machine)->picture;
}

/* The state is the core's own, byte for byte, so other frontends can load it. Its size can change during a run. */
static bool save_state(rtr_machine *machine, rtr_buffer *state, rtr_error *error)
{
    rtr_host *host = (rtr_host *)machine;
    rtr_host_enter();
    size_t size = host->core.serialize_size();
    uint8_t *room = size ? rtr_buffer_room(state, size) : NULL;
    bool ok = room && host->core.serialize(memset(room, 0, size), size);
    rtr_host_leave();
    state->size += ok ? size : 0;
    return ok || (rtr_buffer_check(state, error) &&
                  rtr_fail(error, RTR_ERROR_UNSUPPORTED, "the core %s cannot save its state", host->core.name));
}

static bool load_state(rtr_machine *machine, const void *state, size_t size, rtr_error *error)
{
    rtr_host *host = (rtr_host *)machine;
    host->picture = (rtr_picture){0};
    rtr_host_enter();
    bool ok = (host->core.unserialize(state, size) ||
               rtr_fail(error, RTR_ERROR_DAMAGED, "the core %s refuses the state", host->core.name)) &&
              after_change(host, error);
    rtr_host_leave();
    return ok;
}

const rtr_machine_type rtr_libretro_type = {
    .name = "libretro",
    .has_reset = true,
    .open = open_host,
    .close = close_host,
    .attach = attach,
    .run_frame = run_frame,
    .picture = picture,
    .save_state = save_state,
    .load_state = load_state,
};
