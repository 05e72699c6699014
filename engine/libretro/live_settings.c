/* What a player can change from a frontend's menu in the middle of a run: options, cheats and devices. Each change is
 * given as all that then differs from the start, so a replay that seeks needs only the last one. */
#include "engine/libretro/host.h"
#include "trace/base/json.h"
#include "trace/base/text.h"

#include <limits.h>
#include <string.h>

enum { PORT_LIMIT = 16, CHEAT_LIMIT = 1 << 16 };

const char *rtr_host_option(const rtr_host *host, const char *key)
{
    const json_t *changed = json_object_get(json_object_get(host->settings, RTR_SETTINGS_OPTIONS), key);
    return changed ? json_string_value(changed) : rtr_core_options_get(&host->options, key);
}

/* A limit of 0 is for keys that are no numbers. */
static bool check_member(json_t *settings, const char *name, json_type type, uint64_t key_limit, rtr_error *error)
{
    json_t *member = json_object_get(settings, name);
    if (member && !json_is_object(member))
        return rtr_fail(error, RTR_ERROR_DAMAGED, "the settings' %s are not an object", name);
    const char *key;
    json_t *value;
    json_object_foreach(member, key, value)
    {
        uint64_t number;
        bool key_fits = !key_limit || (rtr_text_to_u64(key, &number) && number < key_limit);
        if (!key_fits || json_typeof(value) != type)
            return rtr_fail(error, RTR_ERROR_DAMAGED, "the settings' %s have a bad entry '%s'", name, key);
    }
    return true;
}

static void set_cheats(const rtr_core *core, json_t *cheats)
{
    if (!core->cheat_reset || !core->cheat_set)
        return;
    core->cheat_reset();
    const char *key;
    json_t *code;
    json_object_foreach(cheats, key, code)
    {
        uint64_t number = 0;
        rtr_text_to_u64(key, &number);
        core->cheat_set((unsigned)number, true, json_string_value(code));
    }
}

/* UINT_MAX for a port of which the core has been told nothing. */
static unsigned device_in(const json_t *settings, unsigned port)
{
    char key[sizeof "4294967295"];
    snprintf(key, sizeof key, "%u", port);
    const json_t *device = json_object_get(json_object_get(settings, RTR_SETTINGS_DEVICES), key);
    if (device)
        return (unsigned)json_integer_value(device);
    return port < RTR_PORT_COUNT ? RETRO_DEVICE_JOYPAD : UINT_MAX;
}

static void set_devices(rtr_host *host, const json_t *before)
{
    host->link.has_other_device = false;
    for (unsigned port = 0; port < PORT_LIMIT; port++) {
        unsigned device = device_in(host->settings, port);
        host->link.has_other_device |= device != UINT_MAX && !rtr_device_is_recordable(device);
        if (device == device_in(before, port))
            continue;
        host->core.set_controller_port_device(port, device == UINT_MAX ? RETRO_DEVICE_NONE : device);
        if (port < RTR_PAD_COUNT)
            host->machine.has_sticks[port] = (device & RETRO_DEVICE_MASK) == RETRO_DEVICE_ANALOG;
    }
}

/* A core may hold on to the text of an option or a cheat, so none is freed. Equal settings are kept once. */
static json_t *keep(rtr_host *host, const char *text, size_t size, rtr_error *error)
{
    if (!host->past_settings)
        host->past_settings = json_object();
    json_t *settings = json_object_getn(host->past_settings, text, size);
    if (settings)
        return settings;
    if (!rtr_json_parse("the settings", text, size, &settings, error))
        return NULL;
    if (json_object_setn_new(host->past_settings, text, size, settings) == 0)
        return settings;
    rtr_fail_memory(error);
    return NULL;
}

bool rtr_host_change_settings(rtr_machine *machine, const char *text, size_t size, rtr_error *error)
{
    rtr_host *host = (rtr_host *)machine;
    json_t *settings = size ? keep(host, text, size, error) : NULL;
    if (size && !settings)
        return false;
    if (!check_member(settings, RTR_SETTINGS_OPTIONS, JSON_STRING, 0, error) ||
        !check_member(settings, RTR_SETTINGS_CHEATS, JSON_STRING, CHEAT_LIMIT, error) ||
        !check_member(settings, RTR_SETTINGS_DEVICES, JSON_INTEGER, PORT_LIMIT, error))
        return false;
    const json_t *before = host->settings;
    host->settings = settings;
    host->announces_options |= rtr_settings_differ(before, settings, RTR_SETTINGS_OPTIONS);
    rtr_host_enter();
    set_devices(host, before);
    if (rtr_settings_differ(before, settings, RTR_SETTINGS_CHEATS))
        set_cheats(&host->core, json_object_get(settings, RTR_SETTINGS_CHEATS));
    rtr_host_leave();
    return true;
}
