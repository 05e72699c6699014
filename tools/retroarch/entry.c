/* The functions that RetroArch calls. It takes this library for the real core, whose name it gives as its own, so
 * saves, states, options and remaps stay where they were. */
#include "tools/retroarch/setup.h"
#include "tools/retroarch/sitting.h"
#include "trace/base/os/library.h"

#include <stdlib.h>
#include <string.h>

enum { MESSAGE_MILLISECONDS = 8000, MESSAGE_FRAMES = 480, MESSAGE_PRIORITY = 2 };
enum { FAST_SAVESTATES = 4 /* a bit of GET_AUDIO_VIDEO_ENABLE */, SILENT_PAIRS = 2048 };

/* libretro's functions carry no pointer. */
static struct {
    rtr_frontend frontend;
    retro_video_refresh_t show;
    retro_audio_sample_batch_t sound;
    retro_input_poll_t poll;

    bool is_usable;
    rtr_error failure;
    wrapper_setup setup;
    rtr_core_description core;

    wrapper_sitting *sitting;
    rtr_picture last_picture;
    bool has_refused_run_ahead;
} wrapper;

static void tell_player(void *user, const char *message)
{
    (void)user;
    retro_environment_t environment = wrapper.frontend.environment;
    char text[sizeof wrapper.failure.message + sizeof "retrace: "];
    snprintf(text, sizeof text, "retrace: %s", message);
    fprintf(stderr, "%s\n", text);
    struct retro_message_ext notice = {
        .msg = text, .duration = MESSAGE_MILLISECONDS, .priority = MESSAGE_PRIORITY, .level = RETRO_LOG_INFO};
    if (!environment(RETRO_ENVIRONMENT_SET_MESSAGE_EXT, &notice))
        environment(RETRO_ENVIRONMENT_SET_MESSAGE, &(struct retro_message){text, MESSAGE_FRAMES});
}

/* What it finds is kept until the frontend ends, which may hold on to the core's name. */
static void prepare(void)
{
    if (wrapper.is_usable)
        return;
    wrapper_setup_free(&wrapper.setup);
    rtr_core_description_free(&wrapper.core);
    wrapper.is_usable = wrapper_setup_read(rtr_library_own_path(), &wrapper.setup, &wrapper.failure) &&
                        rtr_core_describe(wrapper.setup.core, NULL, &wrapper.core, &wrapper.failure);
}

unsigned retro_api_version(void)
{
    return RETRO_API_VERSION;
}

void retro_get_system_info(struct retro_system_info *info)
{
    prepare();
    *info = (struct retro_system_info){.library_name = "retrace", .library_version = RTR_VERSION};
    if (wrapper.is_usable)
        *info = wrapper.core.info;
}

void retro_set_environment(retro_environment_t environment)
{
    wrapper.frontend.environment = environment;
    prepare();
    if (!wrapper.is_usable || !wrapper.core.info.need_fullpath || wrapper.sitting)
        return;
    rtr_core_description again;
    rtr_core_describe(wrapper.setup.core, environment, &again, &(rtr_error){0});
    rtr_core_description_free(&again);
}

void retro_set_video_refresh(retro_video_refresh_t show)
{
    wrapper.show = show;
}

void retro_set_audio_sample(retro_audio_sample_t sound)
{
    (void)sound;
}

void retro_set_audio_sample_batch(retro_audio_sample_batch_t sound)
{
    wrapper.sound = sound;
}

void retro_set_input_poll(retro_input_poll_t poll)
{
    wrapper.poll = poll;
}

void retro_set_input_state(retro_input_state_t input_state)
{
    wrapper.frontend.input_state = input_state;
}

/* The real core starts and ends with each game. */
void retro_init(void)
{
}

void retro_deinit(void)
{
    retro_unload_game();
}

static rtr_machine *machine(void)
{
    return sitting_machine(wrapper.sitting);
}

static bool set_tray_open(bool is_open)
{
    if (wrapper.sitting)
        sitting_tray(wrapper.sitting)->is_open = is_open;
    return wrapper.sitting != NULL;
}

static bool is_tray_open(void)
{
    return wrapper.sitting && sitting_tray(wrapper.sitting)->is_open;
}

static unsigned disc_in_tray(void)
{
    return wrapper.sitting ? sitting_tray(wrapper.sitting)->disc : 0;
}

static unsigned count_discs(void)
{
    return wrapper.sitting ? machine()->disc_count : 0;
}

static bool put_in_tray(unsigned disc)
{
    if (disc >= count_discs())
        return false;
    sitting_tray(wrapper.sitting)->disc = disc;
    return true;
}

bool retro_load_game(const struct retro_game_info *game)
{
    /* Without the two calls that add a disc, which would not be the content that the trace names. */
    static struct retro_disk_control_callback tray = {.set_eject_state = set_tray_open,
                                                      .get_eject_state = is_tray_open,
                                                      .get_image_index = disc_in_tray,
                                                      .set_image_index = put_in_tray,
                                                      .get_num_images = count_discs};
    prepare();
    sitting_desc desc = {
        &wrapper.frontend, wrapper.setup.core, wrapper.setup.traces, {tell_player, NULL}, wrapper.setup.leave_out};
    if (!wrapper.is_usable || !sitting_open(&desc, game, &wrapper.sitting, &wrapper.failure)) {
        tell_player(NULL, wrapper.failure.message);
        return false;
    }
    wrapper.last_picture = (rtr_picture){0};
    wrapper.has_refused_run_ahead = false;
    if (count_discs() > 1)
        wrapper.frontend.environment(RETRO_ENVIRONMENT_SET_DISK_CONTROL_INTERFACE, &tray);
    return true;
}

bool retro_load_game_special(unsigned type, const struct retro_game_info *games, size_t count)
{
    (void)type, (void)games, (void)count;
    tell_player(NULL, "a subsystem's several files cannot be recorded");
    return false;
}

void retro_unload_game(void)
{
    sitting_close(wrapper.sitting);
    wrapper.sitting = NULL;
}

void retro_get_system_av_info(struct retro_system_av_info *info)
{
    *info = (struct retro_system_av_info){0};
    if (wrapper.sitting)
        rtr_frontend_av_info(machine(), info);
}

unsigned retro_get_region(void)
{
    return wrapper.sitting ? rtr_frontend_region(machine()) : RETRO_REGION_NTSC;
}

void *retro_get_memory_data(unsigned id)
{
    return wrapper.sitting ? rtr_frontend_memory_data(machine(), id) : NULL;
}

size_t retro_get_memory_size(unsigned id)
{
    return wrapper.sitting ? rtr_frontend_memory_size(machine(), id) : 0;
}

void retro_set_controller_port_device(unsigned port, unsigned device)
{
    if (wrapper.sitting)
        sitting_plug_in(wrapper.sitting, port, device);
}

void retro_reset(void)
{
    if (wrapper.sitting)
        sitting_reset(wrapper.sitting);
}

void retro_cheat_reset(void)
{
    if (wrapper.sitting)
        sitting_clear_cheats(wrapper.sitting);
}

void retro_cheat_set(unsigned index, bool enabled, const char *code)
{
    if (wrapper.sitting)
        sitting_set_cheat(wrapper.sitting, index, enabled ? code : NULL);
}

static void play_sound(const int16_t *samples, size_t pairs)
{
    for (size_t taken = 1; pairs && taken; pairs -= taken, samples += 2 * taken) {
        taken = wrapper.sound(samples, pairs);
        taken = RTR_MIN(taken, pairs);
    }
}

void retro_run(void)
{
    static const int16_t silence[2 * SILENT_PAIRS];
    wrapper.poll();
    if (!wrapper.sitting || !sitting_begin(wrapper.sitting)) {
        wrapper.frontend.environment(RETRO_ENVIRONMENT_SHUTDOWN, NULL);
        return;
    }
    bool has_run = sitting_run(wrapper.sitting);
    rtr_picture picture = has_run ? machine()->type->picture(machine()) : (rtr_picture){0};
    if (picture.pixels)
        wrapper.last_picture = picture;
    wrapper.show(picture.pixels, wrapper.last_picture.width, wrapper.last_picture.height, wrapper.last_picture.pitch);
    /* A frontend may be keeping time by the sound. */
    const rtr_audio *audio = &machine()->audio;
    if (has_run)
        play_sound(audio->samples, audio->pair_count);
    else
        play_sound(silence, RTR_MIN(audio->pair_count, (size_t)SILENT_PAIRS));
}

static bool is_for_running_ahead(void)
{
    int context = RETRO_SAVESTATE_CONTEXT_NORMAL;
    if (wrapper.frontend.environment(RETRO_ENVIRONMENT_GET_SAVESTATE_CONTEXT, &context))
        return context != RETRO_SAVESTATE_CONTEXT_NORMAL;
    int enabled = 0;
    return wrapper.frontend.environment(RETRO_ENVIRONMENT_GET_AUDIO_VIDEO_ENABLE, &enabled) &&
           enabled & FAST_SAVESTATES;
}

/* Run-ahead takes back frames that it has run, and most cores' states leave something of those behind. Given no state,
 * RetroArch turns it off and plays on. */
static bool may_use_states(void)
{
    if (!wrapper.sitting)
        return false;
    if (!is_for_running_ahead())
        return sitting_begin(wrapper.sitting);
    if (!wrapper.has_refused_run_ahead)
        tell_player(NULL, "run-ahead and netplay are off while recording: a trace cannot take frames back");
    wrapper.has_refused_run_ahead = true;
    return false;
}

size_t retro_serialize_size(void)
{
    return may_use_states() ? sitting_state_size(wrapper.sitting) : 0;
}

bool retro_serialize(void *data, size_t size)
{
    return may_use_states() && sitting_save_state(wrapper.sitting, data, size);
}

bool retro_unserialize(const void *data, size_t size)
{
    return may_use_states() && sitting_load_state(wrapper.sitting, data, size);
}
