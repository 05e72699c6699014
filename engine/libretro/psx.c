/* The PlayStation: its pads, and what Debian's core needs. */
#include "engine/libretro/host.h"
#include "engine/libretro/psx_content.h"
#include "engine/libretro/psx_memory.h"
#include "trace/base/os/streams.h"
#include "trace/model/names.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Debian's build. Its successor, Beetle PSX, shows its memory and takes more kinds of disc. */
#define MEDNAFEN "Mednafen PSX"
#define BEETLE "Beetle PSX"
#define NOISE "unhandled setting UI: "
#define PAD_KINDS "digital|analog|dualshock|flightstick"

/* Where a savestate has the first two areas of the address map. */
static const rtr_psx_field fields[] = {{"MAIN", "MainRAM.data8"}, {"CPU", "ScratchRAM.data8"}};

static const struct retro_variable options[RTR_PAD_COUNT] = {
    {"pad1", "The pad in port 1; " PAD_KINDS},
    {"pad2", "The pad in port 2; " PAD_KINDS},
    {"pad3", "The multitap's third pad; " PAD_KINDS},
    {"pad4", "The multitap's fourth pad; " PAD_KINDS},
};

static const struct {
    const char *name;
    unsigned device;
} stick_pads[] = {
    {"analog", RETRO_DEVICE_SUBCLASS(RETRO_DEVICE_ANALOG, 0)},
    {"dualshock", RETRO_DEVICE_SUBCLASS(RETRO_DEVICE_ANALOG, 1)},
    {"flightstick", RETRO_DEVICE_SUBCLASS(RETRO_DEVICE_ANALOG, 2)},
};

typedef struct playstation {
    bool warn_of_sticks[RTR_PAD_COUNT];
    rtr_psx_content content;
    char *bios_path;
    char bios_hash[RTR_SHA256_TEXT];
} playstation;

static bool core_is(const rtr_host *host, const char *name)
{
    return strncmp(host->core.info.library_name, name, strlen(name)) == 0;
}

static bool before_load(rtr_host *host, const rtr_machine_desc *desc, rtr_error *error)
{
    playstation *psx = host->hook_data = calloc(1, sizeof *psx);
    if (!psx)
        return rtr_fail_memory(error);
    for (unsigned port = 0; port < host->machine.pad_count; port++)
        rtr_core_options_declare(&host->options, (const struct retro_variable[]){options[port], {0}});
    if (!core_is(host, MEDNAFEN))
        return true;
    /* The core prints eight such lines as it loads. The rest must get through: it may say why the core aborts. */
    if (!host->link.frontend)
        rtr_stderr_filter(NOISE);
    uint64_t bios_size;
    return rtr_psx_check_content(desc->content, &psx->content, error) &&
           rtr_psx_check_bios(desc->system_dir, psx->content.region, &psx->bios_path, error) &&
           rtr_file_sha256(psx->bios_path, psx->bios_hash, &bios_size, error);
}

static bool plug_in_pad(rtr_host *host, unsigned port, rtr_error *error)
{
    const char *kind = rtr_core_options_get(&host->options, options[port].key);
    bool knows_devices = core_is(host, MEDNAFEN) || core_is(host, BEETLE);
    for (size_t i = 0; kind && i < RTR_COUNT(stick_pads); i++) {
        if (strcmp(kind, stick_pads[i].name) != 0)
            continue;
        /* Each core numbers its devices in a way of its own. */
        if (!knows_devices)
            return rtr_fail(error, RTR_ERROR_UNSUPPORTED, "%s=%s works only with Beetle PSX, and not with the core %s",
                            options[port].key, kind, host->core.name);
        host->core.set_controller_port_device(port, stick_pads[i].device);
        host->machine.has_sticks[port] = true;
        return true;
    }
    ((playstation *)host->hook_data)->warn_of_sticks[port] = true;
    return true;
}

static bool find_hidden_memory(rtr_host *host, rtr_error *error)
{
    for (size_t i = 0; i < RTR_COUNT(fields); i++) {
        const rtr_area *area = &host->machine.console->areas[i];
        const uint8_t *bytes;
        if (!rtr_psx_memory_find(&host->core, fields[i], area->size, &bytes, error) ||
            !rtr_core_memory_add(&host->memory, (rtr_shown_part){area, 0, area->size}, bytes, error))
            return false;
    }
    return true;
}

static bool after_load(rtr_host *host, rtr_error *error)
{
    rtr_stderr_filter(NULL);
    for (unsigned port = 0; port < host->machine.pad_count; port++)
        if (!plug_in_pad(host, port, error))
            return false;
    if (host->memory.sources.count || !(core_is(host, MEDNAFEN) || core_is(host, BEETLE)))
        return true;
    return find_hidden_memory(host, error);
}

static void warn_of_sticks(rtr_host *host)
{
    playstation *psx = host->hook_data;
    for (unsigned port = 0; port < host->machine.pad_count; port++) {
        if (psx->warn_of_sticks[port] && !host->machine.has_sticks[port] &&
            rtr_pad_moves_stick(&host->input.ports[port])) {
            rtr_warn(host->warnings, "a stick moved on port %u, whose digital pad has none; set the option %s=analog",
                     port + 1, options[port].key);
            psx->warn_of_sticks[port] = false;
        }
    }
}

static void attach(rtr_host *host, rtr_writer *writer)
{
    const playstation *psx = host->hook_data;
    if (!psx->bios_path)
        return;
    rtr_writer_set_property(writer, RTR_KEY_MEDIA_PREFIX "bios", psx->bios_hash);
}

static void close_console(rtr_host *host)
{
    playstation *psx = host->hook_data;
    if (!psx)
        return;
    rtr_stderr_filter(NULL);
    free(psx->bios_path);
}

const rtr_host_hooks rtr_psx_hooks = {
    .before_load = before_load,
    .after_load = after_load,
    .after_frame = warn_of_sticks,
    .attach = attach,
    .close = close_console,
    .inspect_state = rtr_psx_inspect_state,
};
