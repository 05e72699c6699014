/* What passes between a core and the frontend that we run inside: messages, options and input. */
#include "engine/libretro/host.h"

#include <stdlib.h>
#include <string.h>

enum { BUTTON_COUNT = 16, AXIS_SCALE = 256 };

static const char *ask_option(const rtr_frontend_link *link, const char *key)
{
    struct retro_variable variable = {.key = key};
    return link->frontend->environment(RETRO_ENVIRONMENT_GET_VARIABLE, &variable) ? variable.value : NULL;
}

/* Once the run has begun its options are in the trace, and any others go by way of the settings. */
static void adopt_options(rtr_host *host, const struct retro_variable *variables)
{
    rtr_frontend_link *link = &host->link;
    link->options_are_new = link->has_begun;
    for (; variables->key; variables++) {
        if (!rtr_words_have(&link->option_keys, variables->key))
            host->options.failed |= !rtr_words_add(&link->option_keys, strdup(variables->key), &(rtr_error){0});
        rtr_option option = {variables->key, ask_option(link, variables->key)};
        const char *held = rtr_core_options_get(&host->options, option.key);
        if (option.value && !link->has_begun && (!held || strcmp(held, option.value) != 0))
            rtr_core_options_ask(&host->options, &(rtr_machine_desc){.options = &option, .option_count = 1});
    }
}

static void give_save_folder(rtr_frontend_link *link, const char **folder)
{
    const char *users = NULL;
    if (!link->frontend->environment(RETRO_ENVIRONMENT_GET_SAVE_DIRECTORY, &users) || !users)
        return;
    *folder = users;
    if (!link->save_folder)
        link->save_folder = strdup(users);
}

bool rtr_link_pass_on(rtr_host *host, unsigned command, void *data, bool answer)
{
    retro_environment_t environment = host->link.frontend->environment;
    switch (command) {
    case RETRO_ENVIRONMENT_SET_PIXEL_FORMAT:
    case RETRO_ENVIRONMENT_SET_GEOMETRY:
    case RETRO_ENVIRONMENT_SET_SYSTEM_AV_INFO:
    case RETRO_ENVIRONMENT_SET_MEMORY_MAPS:
    case RETRO_ENVIRONMENT_SET_SUPPORT_ACHIEVEMENTS:
    case RETRO_ENVIRONMENT_SET_INPUT_DESCRIPTORS:
    case RETRO_ENVIRONMENT_SET_CONTROLLER_INFO:
    case RETRO_ENVIRONMENT_SET_MESSAGE:
        environment(command, data);
        return answer;
    case RETRO_ENVIRONMENT_SET_VARIABLES:
        environment(command, data);
        adopt_options(host, data);
        return answer;
    case RETRO_ENVIRONMENT_GET_SAVE_DIRECTORY:
        give_save_folder(&host->link, data);
        return answer;
    /* Nothing comes back from these into the game. */
    case RETRO_ENVIRONMENT_GET_LOG_INTERFACE:
    case RETRO_ENVIRONMENT_GET_RUMBLE_INTERFACE:
        return environment(command, data) || answer;
    case RETRO_ENVIRONMENT_SET_HW_RENDER:
        host->link.wants_gpu = true;
        return answer;
    default:
        return answer;
    }
}

json_t *rtr_frontend_read_options(rtr_machine *machine)
{
    rtr_host *host = (rtr_host *)machine;
    rtr_frontend_link *link = &host->link;
    bool updated = false;
    link->frontend->environment(RETRO_ENVIRONMENT_GET_VARIABLE_UPDATE, &updated);
    if (!updated && !link->options_are_new)
        return NULL;
    link->options_are_new = false;
    json_t *changed = json_object();
    for (size_t i = 0; i < link->option_keys.count; i++) {
        const char *key = link->option_keys.items[i];
        const char *value = ask_option(link, key);
        const char *first = rtr_core_options_get(&host->options, key);
        if (value && first && strcmp(value, first) != 0)
            json_object_set_new(changed, key, json_string(value));
    }
    return changed;
}

/* A stick that the core never reads would only fill the trace with its jitter. */
void rtr_frontend_read_pads(rtr_machine *machine, rtr_input *input)
{
    const rtr_host *host = (rtr_host *)machine;
    retro_input_state_t read = host->link.frontend->input_state;
    for (unsigned port = 0; port < RTR_PAD_COUNT; port++) {
        rtr_pad *pad = &input->ports[port];
        *pad = (rtr_pad){0};
        if (port && (port >= machine->pad_count || !host->pad_is_read[port]))
            continue;
        for (unsigned id = 0; id < BUTTON_COUNT; id++)
            if (read(port, RETRO_DEVICE_JOYPAD, 0, id))
                pad->buttons |= rtr_libretro_button(id);
        for (unsigned axis = 0; host->link.stick_is_read[port] && axis < RTR_AXIS_COUNT; axis++)
            pad->axes[axis] = (int8_t)(read(port, RETRO_DEVICE_ANALOG, axis / 2, axis % 2) / AXIS_SCALE);
    }
}

bool rtr_device_is_recordable(unsigned device)
{
    unsigned kind = device & RETRO_DEVICE_MASK;
    return kind == RETRO_DEVICE_NONE || kind == RETRO_DEVICE_JOYPAD || kind == RETRO_DEVICE_ANALOG;
}

static const char *name_stray_input(unsigned device)
{
    switch (device & RETRO_DEVICE_MASK) {
    case RETRO_DEVICE_MOUSE:
        return "a mouse";
    case RETRO_DEVICE_KEYBOARD:
        return "a keyboard";
    case RETRO_DEVICE_LIGHTGUN:
        return "a light gun";
    case RETRO_DEVICE_POINTER:
        return "a pointer";
    default:
        return "a fifth pad";
    }
}

/* Whether or not a device of the game uses it. */
static bool always_reads_mouse(const rtr_host *host)
{
    return strcmp(host->core.info.library_name, "Mesen") == 0;
}

/* A replay answers 0 for all of these, so the trace is true for as long as they are at rest. */
int16_t rtr_link_read_stray_input(rtr_host *host, unsigned port, unsigned device, unsigned index, unsigned id)
{
    /* RetroArch gives us its function for input only after the content is loaded, and a core may ask during that. */
    if (!host->link.has_begun)
        return 0;
    if (always_reads_mouse(host) && !rtr_device_is_recordable(device) && !host->link.has_other_device)
        return 0;
    int16_t value = host->link.frontend->input_state(port, device, index, id);
    if (value && !host->link.stray_input)
        host->link.stray_input = name_stray_input(device);
    return value;
}

void rtr_link_close(rtr_host *host)
{
    rtr_frontend_link *link = &host->link;
    /* The frontend would go on reading achievements through the map. */
    if (host->memory.map.count)
        link->frontend->environment(RETRO_ENVIRONMENT_SET_MEMORY_MAPS, &(struct retro_memory_map){0});
    free(link->save_folder);
    rtr_words_free(&link->option_keys);
    rtr_buffer_free(&link->blank_battery);
    rtr_buffer_free(&link->shown_battery);
    rtr_buffer_free(&link->seen_battery);
}
