#include "engine/libretro/psx.h"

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

enum { RAM_SIZE = 2 << 20, SCRATCHPAD_SIZE = 1024 };

static const rtr_region_rule regions[] = {
    {"ram", 0, RAM_SIZE, 0, RETRO_MEMORY_SYSTEM_RAM, 0},
    {"scratchpad", RAM_SIZE, SCRATCHPAD_SIZE, 0x1f800000, RTR_NO_MEMORY_ID, 0},
    {0},
};

/* Where a savestate has each of those regions. */
static const rtr_psx_field fields[] = {{"MAIN", "MainRAM.data8"}, {"CPU", "ScratchRAM.data8"}};

static const struct retro_variable options[RTR_PORT_COUNT + 1] = {
    {"pad1", "The pad in port 1; " PAD_KINDS},
    {"pad2", "The pad in port 2; " PAD_KINDS},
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
    rtr_warnings warnings;
    bool warn_of_sticks[RTR_PORT_COUNT];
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
    playstation *psx = host->console_state = calloc(1, sizeof *psx);
    if (!psx)
        return rtr_fail_memory(error);
    psx->warnings = desc->warnings;
    if (!core_is(host, MEDNAFEN))
        return true;
    /* The core prints eight such lines as it loads. The rest must get through: it may say why the core aborts. */
    rtr_stderr_filter(NOISE);
    uint64_t bios_size;
    return rtr_psx_check_content(desc->content, &psx->content, error) &&
           rtr_psx_check_bios(desc->system_dir, psx->content.region, &psx->bios_path, error) &&
           rtr_file_sha256(psx->bios_path, psx->bios_hash, &bios_size, error);
}

static void plug_in_pad(rtr_host *host, unsigned port)
{
    const char *kind = rtr_core_options_get(&host->options, options[port].key);
    for (size_t i = 0; kind && i < RTR_COUNT(stick_pads); i++) {
        if (strcmp(kind, stick_pads[i].name) == 0) {
            host->core.set_controller_port_device(port, stick_pads[i].device);
            host->machine.has_sticks[port] = true;
            return;
        }
    }
    ((playstation *)host->console_state)->warn_of_sticks[port] = true;
}

static bool find_hidden_memory(rtr_host *host, rtr_error *error)
{
    for (size_t i = 0; i < RTR_COUNT(fields); i++) {
        rtr_region region = {.name = regions[i].name, .address = regions[i].address, .size = regions[i].size};
        if (!rtr_psx_memory_find(&host->core, fields[i], region.size, &region.bytes, error))
            return false;
        rtr_host_add_region(host, region);
    }
    return true;
}

/* Other consoles' discs have cue sheets too, and their cores number their devices in other ways. */
static bool after_load(rtr_host *host, rtr_error *error)
{
    rtr_stderr_filter(NULL);
    if (!core_is(host, MEDNAFEN) && !core_is(host, BEETLE))
        return true;
    for (unsigned port = 0; port < RTR_PORT_COUNT; port++)
        plug_in_pad(host, port);
    return host->machine.region_count || find_hidden_memory(host, error);
}

static bool after_change(rtr_host *host, rtr_error *error)
{
    (void)error;
    static const int8_t centred[RTR_AXIS_COUNT];
    playstation *psx = host->console_state;
    for (unsigned port = 0; port < RTR_PORT_COUNT; port++) {
        if (psx->warn_of_sticks[port] && memcmp(host->input.ports[port].axes, centred, sizeof centred) != 0) {
            rtr_warn(psx->warnings, "a stick moved on port %u, whose digital pad has none; set the option %s=analog",
                     port + 1, options[port].key);
            psx->warn_of_sticks[port] = false;
        }
    }
    return true;
}

static void attach(rtr_host *host, rtr_writer *writer)
{
    const playstation *psx = host->console_state;
    if (!psx->bios_path)
        return;
    rtr_writer_set_property(writer, RTR_KEY_MEDIA_PREFIX "bios", psx->bios_hash);
    char disc_hash[2 * sizeof psx->content.disc_hash + 1];
    snprintf(disc_hash, sizeof disc_hash, "%016" PRIx64, psx->content.disc_hash);
    if (psx->content.disc_hash)
        rtr_writer_set_property(writer, RTR_KEY_MEDIA_PREFIX "disc", disc_hash);
}

static void close_console(rtr_host *host)
{
    playstation *psx = host->console_state;
    if (!psx)
        return;
    rtr_stderr_filter(NULL);
    free(psx->bios_path);
    free(psx);
}

const rtr_console rtr_psx_console = {
    .extensions = "cue toc ccd m3u exe psexe ps-exe psx ",
    .magic = "PS-X EXE",
    .default_core = "mednafen_psx",
    .library_name = MEDNAFEN,
    .regions = regions,
    .options = options,
    .before_load = before_load,
    .after_load = after_load,
    .after_change = after_change,
    .attach = attach,
    .close = close_console,
};
