#include "tests/retroarch/frontend.h"

#include <stdlib.h>

test_player player;
static json_t *options;
static bool options_changed;

const char *wrap(const char *core)
{
    cr_assert_eq(setenv("XDG_CACHE_HOME", scratch_path(".cache"), true), 0);
    cr_assert_eq(setenv("RETRACE_CORE_PATH", build_path("tests/retroarch"), true), 0);
    json_t *setup = parse_json(retrace_gives(0, "retroarch", core, "--traces", "traces", "--json").out);
    return json_string_value(json_object_get(setup, "wrapper"));
}

void set_option(const char *key, const char *value)
{
    if (!options)
        options = json_object();
    json_object_set_new(options, key, json_string(value));
    options_changed = true;
}

static void declare_options(const struct retro_variable *variable)
{
    for (; variable->key; variable++) {
        const char *choices = strstr(variable->value, "; ") + strlen("; ");
        if (!json_object_get(options, variable->key))
            set_option(variable->key, test_format("%.*s", (int)strcspn(choices, "|"), choices));
    }
}

static bool environment(unsigned command, void *data)
{
    struct retro_variable *variable = data;
    const struct retro_memory_map *map = data;
    switch (command) {
    case RETRO_ENVIRONMENT_SET_VARIABLES:
        declare_options(variable);
        return true;
    case RETRO_ENVIRONMENT_GET_VARIABLE:
        variable->value = json_string_value(json_object_get(options, variable->key));
        return variable->value != NULL;
    case RETRO_ENVIRONMENT_GET_VARIABLE_UPDATE:
        *(bool *)data = options_changed;
        options_changed = false;
        return true;
    case RETRO_ENVIRONMENT_GET_CAN_DUPE:
        *(bool *)data = true;
        return true;
    case RETRO_ENVIRONMENT_GET_SAVE_DIRECTORY:
    case RETRO_ENVIRONMENT_GET_SYSTEM_DIRECTORY:
        *(const char **)data = scratch_path(".");
        return true;
    case RETRO_ENVIRONMENT_GET_SAVESTATE_CONTEXT:
        *(int *)data = player.runs_ahead ? RETRO_SAVESTATE_CONTEXT_RUNAHEAD_SAME_INSTANCE : 0;
        return true;
    case RETRO_ENVIRONMENT_GET_THROTTLE_STATE:
        ((struct retro_throttle_state *)data)->mode = player.rewinds ? RETRO_THROTTLE_REWINDING : RETRO_THROTTLE_NONE;
        return true;
    case RETRO_ENVIRONMENT_SET_MESSAGE:
        rtr_buffer_printf(&player.messages, "%s\n", ((const struct retro_message *)data)->msg);
        return true;
    case RETRO_ENVIRONMENT_SET_MEMORY_MAPS:
        player.mapped = map->num_descriptors ? map->descriptors->ptr : NULL;
        return true;
    case RETRO_ENVIRONMENT_SET_DISK_CONTROL_INTERFACE:
        player.tray = *(const struct retro_disk_control_callback *)data;
        return true;
    default:
        return command == RETRO_ENVIRONMENT_SET_PIXEL_FORMAT;
    }
}

static void show(const void *pixels, unsigned width, unsigned height, size_t pitch)
{
    (void)width, (void)height, (void)pitch;
    if (pixels)
        player.new_pictures++;
    else
        player.repeated_pictures++;
}

/* As older RetroArch does, it takes only so much at a time. */
static size_t sound(const int16_t *samples, size_t pairs)
{
    (void)samples;
    pairs = RTR_MIN(pairs, (size_t)512);
    player.sound_pairs += pairs;
    return pairs;
}

static void poll_input(void)
{
}

static int16_t input_state(unsigned port, unsigned device, unsigned index, unsigned id)
{
    if (device == RETRO_DEVICE_MOUSE)
        return player.mouse;
    if (device == RETRO_DEVICE_ANALOG && !port && !index && id == RETRO_DEVICE_ID_ANALOG_Y)
        return player.stick;
    return (int16_t)(device == RETRO_DEVICE_JOYPAD && port < RTR_PAD_COUNT && player.pads[port] >> id & 1);
}

bool start_game(const char *core, const char *path, const void *bytes, size_t size)
{
    assert_ok(rtr_core_open(core, &player.core, &test_error));
    player.core.set_environment(environment);
    player.core.init();
    player.core.set_video_refresh(show);
    player.core.set_audio_sample_batch(sound);
    player.core.set_input_poll(poll_input);
    player.core.set_input_state(input_state);
    if (!bytes)
        bytes = file_contents(path, &size);
    if (!player.core.load_game(&(struct retro_game_info){path, bytes, size, NULL}))
        return false;
    for (unsigned port = 0; port < RTR_PAD_COUNT; port++)
        player.core.set_controller_port_device(port, RETRO_DEVICE_JOYPAD);
    return true;
}

void run_frames(unsigned count)
{
    while (count--)
        player.core.run();
}

rtr_buffer save_state(void)
{
    rtr_buffer state = {0};
    size_t size = player.core.serialize_size();
    cr_assert(player.core.serialize(memset(rtr_buffer_room(&state, size), 0, size), size));
    state.size = size;
    return state;
}

bool load_state(rtr_buffer state)
{
    return player.core.unserialize(state.data, state.size);
}

void end_game(void)
{
    player.core.unload_game();
    player.core.deinit();
    rtr_core_close(&player.core);
}

const char *messages(void)
{
    return player.messages.size ? (const char *)player.messages.data : "";
}

const char *only_trace(void)
{
    rtr_words paths = {0};
    assert_ok(rtr_folder_list(scratch_path("traces"), "*.rtr", &paths, &test_error));
    cr_assert_leq(paths.count, 1);
    const char *path = paths.count ? test_format("%s", paths.items[0]) : NULL;
    rtr_words_free(&paths);
    return path;
}
