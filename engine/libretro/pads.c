/* The third and fourth pads. Each core has a way of its own to plug in a Four Score or a multitap. */
#include "engine/libretro/host.h"

#include <string.h>

#define JOYPAD(kind) RETRO_DEVICE_SUBCLASS(RETRO_DEVICE_JOYPAD, kind)

typedef struct multitap {
    const char *core; /* its library_name */
    const char *console;
    rtr_option option;
    unsigned devices[RTR_PAD_COUNT]; /* by libretro's port; 0 for the ordinary pad */
} multitap;

/* From each core's source. bsnes-mercury offers a multitap, but passes on no button past the first pad's. */
static const multitap multitaps[] = {
    {"Nestopia", "nes", {"nestopia_select_adapter", "ntsc"}, {JOYPAD(0), JOYPAD(0), JOYPAD(0), JOYPAD(0)}},
    {"FCEUmm", "nes", .devices = {JOYPAD(1), JOYPAD(1), JOYPAD(1), JOYPAD(1)}},
    {"Mesen", "nes", .devices = {JOYPAD(0), JOYPAD(0), JOYPAD(0), JOYPAD(0)}},
    {"Snes9x", "snes", .devices = {0, JOYPAD(0)}},
    {"Genesis Plus GX", "md", .devices = {JOYPAD(6)}}, /* Sega's Team Player */
    {"Genesis Plus GX", "segacd", .devices = {JOYPAD(6)}},
    {"Genesis Plus GX", "sms", .devices = {JOYPAD(7)}},
    {"Mednafen PSX", "ps1", .option = {"beetle_psx_enable_multitap_port1", "enabled"}},
    {"Beetle PSX", "ps1", .option = {"beetle_psx_enable_multitap_port1", "enabled"}},
    {"PCSX-ReARMed", "ps1", .option = {"pcsx_rearmed_multitap", "port 1"}},
};

static const multitap *find_multitap(const rtr_host *host)
{
    for (const multitap *tap = multitaps; tap < multitaps + RTR_COUNT(multitaps); tap++)
        if (strcmp(tap->core, host->core.info.library_name) == 0 && rtr_host_console_is(host, tap->console))
            return tap;
    return NULL;
}

bool rtr_host_choose_pads(rtr_host *host, const rtr_machine_desc *desc, rtr_error *error)
{
    bool is_handheld = host->console && host->console->traits & RTR_CONSOLE_ONE_PAD;
    host->machine.pad_count = is_handheld ? 1 : RTR_PORT_COUNT;
    const char *count = rtr_machine_option(desc, RTR_OPTION_PADS);
    if (is_handheld || !count)
        return true;
    rtr_core_options_declare(&host->options, (const struct retro_variable[]){{RTR_OPTION_PADS, "; 2|4"}, {0}});
    if (strcmp(count, "4") != 0)
        return true;
    host->machine.pad_count = RTR_PAD_COUNT;
    const multitap *tap = find_multitap(host);
    if (tap && tap->option.key)
        rtr_core_options_prefer(&host->options, tap->option);
    /* A core that we have not tried is given four ordinary pads, which is all that many need. */
    if (tap || !host->quirks->title)
        return true;
    return rtr_fail(error, RTR_ERROR_UNSUPPORTED, "the core %s cannot take four pads%s", host->core.name,
                    rtr_host_console_is(host, "snes") ? "; snes9x can" : "");
}

void rtr_host_plug_in_pads(rtr_host *host)
{
    const multitap *tap = host->machine.pad_count == RTR_PAD_COUNT ? find_multitap(host) : NULL;
    for (unsigned port = 0; port < RTR_PORT_COUNT; port++)
        host->core.set_controller_port_device(port,
                                              tap && tap->devices[port] ? tap->devices[port] : RETRO_DEVICE_JOYPAD);
    /* A multitap that is one of the first two devices brings its own pads. */
    bool brings_pads = tap && !tap->option.key && !tap->devices[RTR_PORT_COUNT];
    for (unsigned port = RTR_PORT_COUNT; !brings_pads && port < host->machine.pad_count; port++)
        host->core.set_controller_port_device(port,
                                              tap && tap->devices[port] ? tap->devices[port] : RETRO_DEVICE_JOYPAD);
}

void rtr_host_warn_of_unread_pads(rtr_host *host)
{
    for (unsigned port = RTR_PORT_COUNT; port < host->machine.pad_count; port++) {
        if (!host->input.ports[port].buttons || host->pad_is_read[port])
            continue;
        rtr_warn(host->warnings, "pad %u is pressed, and the core %s has not read it so far", port + 1,
                 host->core.name);
        host->pad_is_read[port] = true;
    }
}
