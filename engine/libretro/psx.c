/* The PlayStation: its pads, its memory, and what is watched between frames. */
#include "engine/libretro/psx_console.h"
#include "engine/libretro/psx_memory.h"
#include "engine/libretro/psx_openbios.h"
#include "trace/base/hash.h"
#include "trace/base/os/streams.h"
#include "trace/model/names.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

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

#define STICK_PAD(kind) RETRO_DEVICE_SUBCLASS(RETRO_DEVICE_ANALOG, kind)

enum { REARMED_DUALSHOCK = STICK_PAD(1) };

/* Each core numbers its devices in a way of its own. */
static const struct {
    const char *name;
    unsigned beetle_device;
    unsigned rearmed_device;
} stick_pads[] = {
    {"analog", STICK_PAD(0), REARMED_DUALSHOCK},
    {"dualshock", STICK_PAD(1), REARMED_DUALSHOCK},
    {"flightstick", STICK_PAD(2), STICK_PAD(0)},
};

static rtr_psx_core identify_core(const char *title)
{
    static const char *const titles[] = {
        [RTR_PSX_MEDNAFEN] = "Mednafen PSX", [RTR_PSX_BEETLE] = "Beetle PSX", [RTR_PSX_REARMED] = "PCSX-ReARMed"};
    for (rtr_psx_core core = RTR_PSX_MEDNAFEN; core <= RTR_PSX_REARMED; core++)
        if (strncmp(title, titles[core], strlen(titles[core])) == 0)
            return core;
    return RTR_PSX_OTHER_CORE;
}

static bool is_beetle(const rtr_psx *psx)
{
    return psx->core == RTR_PSX_MEDNAFEN || psx->core == RTR_PSX_BEETLE;
}

/* A trace that does not name the option was recorded on the bare core, and that is what a frontend's player expects. */
static bool choose_to_assist(rtr_host *host, const rtr_machine_desc *desc)
{
    const char *choices = desc->recorded_option_count || desc->frontend ? "; off|on" : "; on|off";
    rtr_core_options_declare(&host->options, (const struct retro_variable[]){{RTR_PSX_OPTION_ASSIST, choices}, {0}});
    const char *value = rtr_core_options_get(&host->options, RTR_PSX_OPTION_ASSIST);
    return value && strcmp(value, "on") == 0;
}

static bool before_load(rtr_host *host, const rtr_machine_desc *desc, rtr_error *error)
{
    rtr_psx *psx = host->hook_data = calloc(1, sizeof *psx);
    if (!psx)
        return rtr_fail_memory(error);
    psx->core = identify_core(host->core.info.library_name);
    psx->assists = psx->core != RTR_PSX_OTHER_CORE && choose_to_assist(host, desc);
    for (unsigned port = 0; port < host->machine.pad_count; port++)
        rtr_core_options_declare(&host->options, (const struct retro_variable[]){options[port], {0}});
    if (psx->core == RTR_PSX_REARMED && !desc->frontend)
        rtr_rearmed_prefer_options(&host->options);
    /* The core prints eight such lines as it loads. The rest must get through: it may say why the core aborts. */
    if (psx->core == RTR_PSX_MEDNAFEN && !host->link.frontend)
        rtr_stderr_filter(NOISE);
    return rtr_psx_prepare_files(host, desc, error);
}

static bool plug_in_pad(rtr_host *host, unsigned port, rtr_error *error)
{
    rtr_psx *psx = host->hook_data;
    const char *kind = rtr_core_options_get(&host->options, options[port].key);
    for (size_t i = 0; kind && i < RTR_COUNT(stick_pads); i++) {
        if (strcmp(kind, stick_pads[i].name) != 0)
            continue;
        if (psx->core == RTR_PSX_OTHER_CORE)
            return rtr_fail(error, RTR_ERROR_UNSUPPORTED,
                            "%s=%s works only with Beetle PSX and PCSX ReARMed, and not with the core %s",
                            options[port].key, kind, host->core.name);
        unsigned device = is_beetle(psx) ? stick_pads[i].beetle_device : stick_pads[i].rearmed_device;
        host->core.set_controller_port_device(port, device);
        host->machine.has_sticks[port] = true;
        psx->is_dualshock[port] = psx->core == RTR_PSX_REARMED && device == REARMED_DUALSHOCK;
        return true;
    }
    psx->warn_of_sticks[port] = true;
    return true;
}

static bool make_dualshocks_analog(rtr_host *host, rtr_error *error)
{
    rtr_psx *psx = host->hook_data;
    for (unsigned port = 0; port < host->machine.pad_count; port++) {
        if (!psx->is_dualshock[port])
            continue;
        if (!psx->rearmed.pads.size)
            return rtr_fail(error, RTR_ERROR_UNSUPPORTED, "cannot turn on a pad's sticks in this build of the core %s",
                            host->core.name);
        rtr_rearmed_make_analog(&psx->rearmed, port);
    }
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

static bool start_openbios(rtr_host *host, rtr_error *error)
{
    rtr_psx *psx = host->hook_data;
    uint8_t *live_rom = rtr_psx_memory_find_rom(&host->core, psx->rom.data);
    if (live_rom && rtr_openbios_patch(psx->rom.data)) {
        /* For an EXE this also undoes the core's own patch, which fits only Sony's BIOS. */
        memcpy(live_rom, psx->rom.data, PSX_ROM_SIZE);
        psx->watch = rtr_openbios_watch(rtr_psx_writable(host->memory.sources.items[0].fixed));
        return true;
    }
    if (psx->exe.size)
        return rtr_fail(error, RTR_ERROR_UNSUPPORTED,
                        "this build of OpenBIOS cannot be made to start a PS-X EXE; put the program on a disc");
    rtr_warn(host->warnings, "this build of OpenBIOS cannot be watched, so what the program prints is lost");
    return true;
}

static bool find_registers(rtr_host *host, const char *name, const uint32_t **registers, rtr_error *error)
{
    const uint8_t *bytes;
    if (!rtr_psx_memory_find(&host->core, (rtr_psx_field){"CPU", name}, R_COUNT * sizeof **registers, &bytes, error))
        return false;
    *registers = (const void *)bytes;
    return true;
}

static bool start_mednafen(rtr_host *host, rtr_error *error)
{
    rtr_psx *psx = host->hook_data;
    if (rtr_openbios_is(psx->rom.data))
        return start_openbios(host, error);
    psx->cpu.rom_handles_exceptions = rtr_psx_rom_handles_exceptions(psx->rom.data);
    return find_registers(host, "GPR", &psx->cpu.general, error) &&
           find_registers(host, "CP0.Regs", &psx->cpu.cop0, error);
}

static bool keep_first_state(rtr_host *host, rtr_error *error)
{
    rtr_psx *psx = host->hook_data;
    size_t size = host->core.serialize_size();
    uint8_t *room = rtr_buffer_room(&psx->first_state, size);
    if (room && host->core.serialize(memset(room, 0, size), size))
        psx->first_state.size = size;
    return rtr_buffer_check(&psx->first_state, error);
}

static bool start_rearmed(rtr_host *host, rtr_error *error)
{
    rtr_psx *psx = host->hook_data;
    rtr_rearmed_find(&psx->rearmed, host);
    host->machine.states_are_inexact = !rtr_rearmed_has_exact_states(&psx->rearmed);
    if (!make_dualshocks_analog(host, error))
        return false;
    const uint8_t *bios = rtr_rearmed_bios(host);
    if (bios)
        snprintf(psx->bios_hash, sizeof psx->bios_hash, "%016" PRIx64, rtr_hash(bios, PSX_ROM_SIZE));
    else if (!host->link.frontend)
        rtr_rearmed_insist_on_own_kernel(&host->options);
    if (!psx->assists)
        return true;
    if (bios) {
        psx->cpu = rtr_rearmed_cpu(&psx->rearmed);
        psx->cpu.rom_handles_exceptions = rtr_psx_rom_handles_exceptions(bios);
        return true;
    }
    psx->watch = rtr_rearmed_watch(&psx->rearmed);
    if (psx->watch.ram)
        rtr_rearmed_install(&psx->watch);
    else
        rtr_warn(host->warnings, "this build of the core %s cannot be watched, so neither text nor faults are recorded",
                 host->core.name);
    return !psx->exe.size || keep_first_state(host, error);
}

static bool after_load(rtr_host *host, rtr_error *error)
{
    const rtr_psx *psx = host->hook_data;
    rtr_stderr_filter(NULL);
    for (unsigned port = 0; port < host->machine.pad_count; port++)
        if (!plug_in_pad(host, port, error))
            return false;
    if (psx->core == RTR_PSX_REARMED)
        return start_rearmed(host, error);
    if (is_beetle(psx) && !host->memory.sources.count && !find_hidden_memory(host, error))
        return false;
    return psx->core != RTR_PSX_MEDNAFEN || !psx->assists || start_mednafen(host, error);
}

static void warn_of_sticks(rtr_host *host)
{
    rtr_psx *psx = host->hook_data;
    for (unsigned port = 0; port < host->machine.pad_count; port++) {
        if (psx->warn_of_sticks[port] && !host->machine.has_sticks[port] &&
            rtr_pad_moves_stick(&host->input.ports[port])) {
            rtr_warn(host->warnings, "a stick moved on port %u, whose digital pad has none; set the option %s=analog",
                     port + 1, options[port].key);
            psx->warn_of_sticks[port] = false;
        }
    }
}

static void take_message(rtr_host *host, const char *message)
{
    rtr_psx *psx = host->hook_data;
    if (psx && psx->core == RTR_PSX_REARMED && psx->watch.ram)
        rtr_rearmed_take_message(&psx->rearmed, message, &psx->tty.text);
}

static bool follow_kernel(rtr_host *host, rtr_error *error)
{
    rtr_psx *psx = host->hook_data;
    rtr_machine *machine = &host->machine;
    if (psx->core == RTR_PSX_REARMED)
        rtr_rearmed_install(&psx->watch);
    else
        rtr_openbios_serve(&psx->watch, &psx->exe);
    if (rtr_psx_watch_is_installed(&psx->watch)) {
        rtr_psx_watch_take_text(&psx->watch, &psx->tty.text);
        rtr_psx_watch_check_ending(&psx->watch, machine);
    }
    if (psx->tty.text.size > PSX_MOST_TEXT_IN_A_FRAME) {
        machine->status = RTR_MACHINE_FAULTED;
        snprintf(machine->stop_reason, sizeof machine->stop_reason, "more than %d MiB of output in one frame",
                 PSX_MOST_TEXT_IN_A_FRAME >> 20);
    }
    return rtr_psx_tty_end_frame(&psx->tty, machine, host->warnings, error);
}

static bool finish_reset(rtr_host *host, rtr_error *error)
{
    const rtr_psx *psx = host->hook_data;
    const rtr_buffer *state = &psx->first_state;
    if (state->size && !host->core.unserialize(state->data, state->size))
        return rtr_fail(error, RTR_ERROR_UNSUPPORTED, "the core %s cannot start the PS-X EXE again", host->core.name);
    return make_dualshocks_analog(host, error);
}

static bool after_frame(rtr_host *host, rtr_error *error)
{
    const rtr_psx *psx = host->hook_data;
    warn_of_sticks(host);
    if (host->input.switches & RTR_SWITCH_RESET && !finish_reset(host, error))
        return false;
    if (psx->cpu.cop0)
        rtr_psx_check_cpu(&psx->cpu, &host->machine);
    return !psx->watch.ram || follow_kernel(host, error);
}

static void attach(rtr_host *host, rtr_writer *writer)
{
    rtr_psx *psx = host->hook_data;
    if (psx->watch.ram)
        rtr_psx_tty_attach(&psx->tty, writer);
    if (writer && *psx->bios_hash)
        rtr_writer_set_property(writer, RTR_KEY_MEDIA_PREFIX "bios", psx->bios_hash);
}

static void close_console(rtr_host *host)
{
    rtr_psx *psx = host->hook_data;
    if (!psx)
        return;
    rtr_stderr_filter(NULL);
    /* The core still logs as it unloads. */
    psx->watch.ram = NULL;
    rtr_buffer_free(&psx->rom);
    rtr_buffer_free(&psx->exe);
    rtr_buffer_free(&psx->first_state);
    rtr_psx_tty_free(&psx->tty);
}

const rtr_host_hooks rtr_psx_hooks = {
    .before_load = before_load,
    .after_load = after_load,
    .after_frame = after_frame,
    .take_message = take_message,
    .attach = attach,
    .close = close_console,
    .inspect_state = rtr_psx_inspect_state,
    .serialize = rtr_psx_serialize,
    .extend_state = rtr_psx_extend_state,
    .unserialize = rtr_psx_unserialize,
};
