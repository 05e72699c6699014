/* What a core calls. This file holds the library's only globals. */
#include "engine/libretro/host.h"
#include "trace/base/os/pinned_time.h"
#include "trace/base/os/streams.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <string.h>

enum { MICROSECONDS = 1000000, AXIS_SCALE = 256 };

static rtr_host *_Atomic current;

bool rtr_host_claim(rtr_host *host, rtr_error *error)
{
    rtr_host *none = NULL;
    return atomic_compare_exchange_strong(&current, &none, host) ||
           rtr_fail(error, RTR_ERROR_UNSUPPORTED, "a process can run only one libretro core at a time");
}

void rtr_host_release(void)
{
    current = NULL;
}

int64_t rtr_host_time(const rtr_host *host)
{
    const rtr_machine *machine = &host->machine;
    uint64_t rate = machine->frame_rate;
    uint64_t scaled = machine->frame * RTR_FRAME_RATE_SECONDS;
    int64_t microseconds = host->first_date * MICROSECONDS;
    if (rate)
        microseconds += (int64_t)((scaled / rate % INT32_MAX) * MICROSECONDS + scaled % rate * MICROSECONDS / rate);
    return microseconds;
}

static int64_t frame_time(void)
{
    return rtr_host_time(current);
}

void rtr_host_enter(void)
{
    if (!current->link.frontend)
        rtr_stdout_mute();
    rtr_time_pin(frame_time);
}

void rtr_host_leave(void)
{
    rtr_time_pin(NULL);
    if (!current->link.frontend)
        rtr_stdout_unmute();
}

RTR_PRINTF(2) static void log_message(enum retro_log_level level, const char *format, ...)
{
    rtr_host *host = current;
    if (level < RETRO_LOG_ERROR && !host->hooks.take_message)
        return;
    char message[sizeof host->complaint];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (host->hooks.take_message)
        host->hooks.take_message(host, message);
    if (level >= RETRO_LOG_ERROR)
        snprintf(host->complaint, sizeof host->complaint, "%.*s", (int)strcspn(message, "\n"), message);
}

static bool set_pixel_format(rtr_host *host, enum retro_pixel_format format)
{
    if (format == RETRO_PIXEL_FORMAT_XRGB8888)
        host->pixel_format = RTR_PIXELS_XRGB8888;
    else if (format == RETRO_PIXEL_FORMAT_RGB565)
        host->pixel_format = RTR_PIXELS_RGB565;
    else if (format == RETRO_PIXEL_FORMAT_0RGB1555)
        host->pixel_format = RTR_PIXELS_XRGB1555;
    else
        return false;
    return true;
}

/* The core is told which of its quirks we know, and that a state may change its size. */
static bool set_state_quirks(rtr_host *host, uint64_t *quirks)
{
    host->state_quirks = *quirks;
    *quirks &= RETRO_SERIALIZATION_QUIRK_INCOMPLETE | RETRO_SERIALIZATION_QUIRK_MUST_INITIALIZE |
               RETRO_SERIALIZATION_QUIRK_CORE_VARIABLE_SIZE | RETRO_SERIALIZATION_QUIRK_SINGLE_SESSION |
               RETRO_SERIALIZATION_QUIRK_ENDIAN_DEPENDENT | RETRO_SERIALIZATION_QUIRK_PLATFORM_DEPENDENT;
    *quirks |= RETRO_SERIALIZATION_QUIRK_FRONT_VARIABLE_SIZE;
    if (host->state_quirks & RETRO_SERIALIZATION_QUIRK_INCOMPLETE)
        host->machine.states_are_inexact = true;
    return true;
}

/* Refusing the newer option calls makes a core fall back on SET_VARIABLES. */
static bool answer(rtr_host *host, unsigned command, void *data)
{
    switch (command) {
    case RETRO_ENVIRONMENT_GET_CAN_DUPE:
        *(bool *)data = true;
        return true;
    case RETRO_ENVIRONMENT_GET_VARIABLE_UPDATE:
        *(bool *)data = host->announces_options;
        host->announces_options = false;
        return true;
    case RETRO_ENVIRONMENT_SET_PIXEL_FORMAT:
        return set_pixel_format(host, *(const enum retro_pixel_format *)data);
    case RETRO_ENVIRONMENT_GET_SYSTEM_DIRECTORY:
        *(const char **)data = host->system_folder ? host->system_folder : host->save_folder;
        return true;
    case RETRO_ENVIRONMENT_GET_SAVE_DIRECTORY:
        *(const char **)data = host->save_folder;
        return true;
    case RETRO_ENVIRONMENT_GET_LOG_INTERFACE:
        ((struct retro_log_callback *)data)->log = log_message;
        return true;
    case RETRO_ENVIRONMENT_SET_DISK_CONTROL_INTERFACE:
        host->drive.control = *(const struct retro_disk_control_callback *)data;
        return true;
    case RETRO_ENVIRONMENT_SET_MEMORY_MAPS:
        return rtr_core_memory_set_map(&host->memory, data);
    case RETRO_ENVIRONMENT_SET_SERIALIZATION_QUIRKS:
        return set_state_quirks(host, data);
    case RETRO_ENVIRONMENT_SET_VARIABLES:
        rtr_core_options_declare(&host->options, data);
        return true;
    case RETRO_ENVIRONMENT_GET_VARIABLE: {
        struct retro_variable *variable = data;
        variable->value = variable->key ? rtr_host_option(host, variable->key) : NULL;
        return variable->value != NULL;
    }
    default:
        return false;
    }
}

static bool environment(unsigned command, void *data)
{
    rtr_host *host = current;
    if (!data)
        return false;
    bool answered = answer(host, command, data);
    return host->link.frontend ? rtr_link_pass_on(host, command, data, answered) : answered;
}

/* libretro lends the pixels only until this returns, and NULL repeats the last picture. */
static void video_refresh(const void *pixels, unsigned width, unsigned height, size_t pitch)
{
    rtr_host *host = current;
    if (!pixels)
        return;
    rtr_picture picture = {pixels, width, height, pitch, host->pixel_format};
    host->picture = picture;
    if (host->quirks->keeps_pixels)
        return;
    picture.pitch = rtr_picture_row_size(&picture);
    uint8_t *copy = rtr_buffer_room(&host->pixels, picture.pitch * height);
    for (size_t y = 0; copy && y < height; y++)
        memcpy(copy + y * picture.pitch, (const uint8_t *)pixels + y * pitch, picture.pitch);
    picture.pixels = copy;
    host->picture = copy ? picture : (rtr_picture){0};
}

static size_t audio_batch(const int16_t *samples, size_t pairs)
{
    rtr_buffer_put(&current->samples, samples, pairs * 2 * sizeof *samples);
    return pairs;
}

static void audio_sample(int16_t left, int16_t right)
{
    audio_batch((const int16_t[]){left, right}, 1);
}

/* The input is latched once a frame, however often the core polls. */
static void input_poll(void)
{
}

static int16_t input_state(unsigned port, unsigned device, unsigned index, unsigned id)
{
    rtr_host *host = current;
    unsigned kind = device & RETRO_DEVICE_MASK;
    bool is_pad = port < RTR_PAD_COUNT && (kind == RETRO_DEVICE_JOYPAD || kind == RETRO_DEVICE_ANALOG);
    if (!is_pad && host->link.frontend)
        return rtr_link_read_stray_input(host, port, device, index, id);
    if (!is_pad)
        return 0;
    host->pad_is_read[port] = true;
    const rtr_pad *pad = &host->input.ports[port];
    if (kind == RETRO_DEVICE_JOYPAD)
        return (pad->buttons & rtr_libretro_button(id)) != 0;
    if (index > RETRO_DEVICE_INDEX_ANALOG_RIGHT || id > RETRO_DEVICE_ID_ANALOG_Y)
        return 0;
    host->link.stick_is_read[port] = true;
    int8_t position = pad->axes[2 * index + id];
    return (int16_t)RTR_MAX(position * AXIS_SCALE, -INT16_MAX);
}

/* In RetroArch's order, which is the one that cores are tested in. Mesen crashes in any other. */
void rtr_host_init_core(const rtr_core *core)
{
    core->set_environment(environment);
    core->init();
    core->set_video_refresh(video_refresh);
    core->set_audio_sample(audio_sample);
    core->set_audio_sample_batch(audio_batch);
    core->set_input_poll(input_poll);
    core->set_input_state(input_state);
}
