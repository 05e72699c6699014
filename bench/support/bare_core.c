#include "bench/support/bare_core.h"

#include "engine/cores.h"
#include "engine/libretro/host.h"

#include <dlfcn.h>
#include <libretro.h>

static const char *system_folder;
static uint16_t buttons;
static rtr_core_options options;

static void drop_log(enum retro_log_level level, const char *format, ...)
{
    (void)level, (void)format;
}

static bool answer(unsigned question, void *data)
{
    struct retro_variable *variable = data;
    if (question == RETRO_ENVIRONMENT_GET_SYSTEM_DIRECTORY)
        *(const char **)data = system_folder;
    else if (question == RETRO_ENVIRONMENT_GET_LOG_INTERFACE)
        ((struct retro_log_callback *)data)->log = drop_log;
    else if (question == RETRO_ENVIRONMENT_SET_VARIABLES)
        rtr_core_options_declare(&options, data);
    else if (question == RETRO_ENVIRONMENT_GET_VARIABLE)
        return (variable->value = rtr_core_options_get(&options, variable->key)) != NULL;
    else
        return question == RETRO_ENVIRONMENT_SET_PIXEL_FORMAT;
    return true;
}

static void drop_picture(const void *pixels, unsigned width, unsigned height, size_t pitch)
{
    (void)pixels, (void)width, (void)height, (void)pitch;
}

static size_t drop_sound(const int16_t *samples, size_t count)
{
    (void)samples;
    return count;
}

static void poll_nothing(void)
{
}

static int16_t read_input(unsigned port, unsigned device, unsigned index, unsigned id)
{
    (void)index;
    return port == 0 && device == RETRO_DEVICE_JOYPAD && buttons & rtr_libretro_button(id);
}

#define CORE(name) (__extension__(__typeof__(&retro_##name)) dlsym(core, "retro_" #name))

bool bare_core_run(const char *core_path, const char *folder, const char *content, rtr_script *script, uint64_t frames,
                   rtr_error *error)
{
    void *core = dlopen(core_path, RTLD_NOW);
    if (!core)
        return rtr_fail(error, RTR_ERROR_NOT_FOUND, "%s", dlerror());
    system_folder = folder;
    CORE(set_environment)(answer);
    CORE(set_video_refresh)(drop_picture);
    CORE(set_audio_sample_batch)(drop_sound);
    CORE(set_input_poll)(poll_nothing);
    CORE(set_input_state)(read_input);
    CORE(init)();
    rtr_buffer rom = {0};
    if (!rtr_file_read(content, SIZE_MAX / 2, &rom, error))
        return false;
    if (!CORE(load_game)(&(struct retro_game_info){.path = content, .data = rom.data, .size = rom.size}))
        return rtr_fail(error, RTR_ERROR_INVALID, "%s: the core refused it", content);
    CORE(set_controller_port_device)(0, RETRO_DEVICE_JOYPAD);
    void (*run_frame)(void) = CORE(run);
    for (uint64_t frame = 0; frame < frames; frame++) {
        buttons = rtr_script_next(script).input.ports[0].buttons;
        run_frame();
    }
    CORE(unload_game)();
    return true;
}
