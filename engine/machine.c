#include "engine/machine.h"

#include "engine/consoles.h"
#include "engine/pad/syntax.h"
#include "trace/base/file.h"
#include "trace/model/names.h"

#include <string.h>

extern const rtr_machine_type rtr_m6502_type, rtr_nes_type, rtr_psp_type, rtr_libretro_type;

/* The libretro host takes whatever none of these does. */
static const rtr_machine_type *const own_types[] = {&rtr_m6502_type, &rtr_nes_type, &rtr_psp_type};

enum { HEAD_SIZE = 4096 };

static bool has_option_of(const rtr_machine_desc *desc, const char *core)
{
    for (size_t i = 0; i < desc->option_count; i++)
        if (strncmp(desc->options[i].key, core, strlen(core)) == 0)
            return true;
    return false;
}

/* Only our NES has a bus to record, so with that it is chosen even to say why it cannot run a cartridge. */
static const rtr_machine_type *type_for_console(const rtr_machine_desc *desc, const rtr_console *console,
                                                const uint8_t *head, size_t size)
{
    if (strcmp(console->name, rtr_nes_type.name) != 0 || has_option_of(desc, console->default_core))
        return &rtr_libretro_type;
    return desc->bus || rtr_nes_type.accepts(desc->content, head, size) ? &rtr_nes_type : &rtr_libretro_type;
}

static bool choose_type(const rtr_machine_desc *desc, const rtr_machine_type **chosen, rtr_error *error)
{
    uint8_t head[HEAD_SIZE];
    size_t size = sizeof head;
    if (!rtr_file_read_head(desc->content, head, &size, error))
        return false;
    const rtr_console *console = desc->core ? NULL : rtr_console_of_header(desc->content);
    if (console) {
        *chosen = type_for_console(desc, console, head, size);
        return true;
    }
    *chosen = &rtr_libretro_type;
    for (size_t i = 0; i < RTR_COUNT(own_types); i++) {
        const rtr_machine_type *type = own_types[i];
        if (desc->core ? strcmp(desc->core, type->name) == 0 : type->accepts(desc->content, head, size)) {
            *chosen = type;
            break;
        }
    }
    return true;
}

bool rtr_machine_open(const rtr_machine_desc *desc, rtr_machine **machine, rtr_error *error)
{
    const rtr_machine_type *type = NULL;
    if (!choose_type(desc, &type, error))
        return false;
    if (desc->bus && !type->emits_bus)
        return rtr_fail(error, RTR_ERROR_UNSUPPORTED, "%s: the %s machine has no bus to record", desc->content,
                        type->name);
    if (desc->battery.size && !type->save_battery)
        return rtr_fail(error, RTR_ERROR_UNSUPPORTED, "%s: the %s machine has no battery to put a save in",
                        desc->battery.name, type->name);
    rtr_input_note(desc->content, NULL);
    if (!type->open(desc, machine, error))
        return false;
    if (!(*machine)->pad_count)
        (*machine)->pad_count = RTR_PORT_COUNT;
    return true;
}

static const uint16_t opposites[] = {RTR_BUTTON_LEFT | RTR_BUTTON_RIGHT, RTR_BUTTON_UP | RTR_BUTTON_DOWN};

static uint16_t buttons_of(const rtr_machine *machine)
{
    return rtr_buttons_mask(machine->console ? machine->console->buttons : NULL);
}

bool rtr_pad_moves_stick(const rtr_pad *pad)
{
    static const int8_t centred[RTR_AXIS_COUNT];
    return memcmp(pad->axes, centred, sizeof centred) != 0;
}

bool rtr_input_needs_multitap(const rtr_input *input)
{
    for (unsigned port = RTR_PORT_COUNT; port < RTR_PAD_COUNT; port++)
        if (input->ports[port].buttons || rtr_pad_moves_stick(&input->ports[port]))
            return true;
    return false;
}

/* The PS1 has them if the right pad is plugged in, and says so itself when it is not. */
static bool lacks_sticks(const rtr_machine *machine, unsigned port)
{
    const rtr_console_map *console = machine->console;
    return console && console->buttons && !machine->has_sticks[port] && strcmp(console->name, "ps1") != 0;
}

static bool refuse_pad(const rtr_machine *machine, unsigned port, rtr_error *error)
{
    static const char *const ordinals[RTR_PAD_COUNT] = {"first", "second", "third", "fourth"};
    if (machine->pad_count == 1)
        return rtr_fail(error, RTR_ERROR_UNSUPPORTED, "the %s has no %s pad", machine->console->title, ordinals[port]);
    return rtr_fail(error, RTR_ERROR_UNSUPPORTED,
                    "there is no %s pad; on a console with a multitap, the option " RTR_OPTION_PADS "=4 plugs it in",
                    ordinals[port]);
}

static bool check_pad(const rtr_machine *machine, unsigned port, const rtr_pad *pad, rtr_error *error)
{
    if (port >= machine->pad_count && (pad->buttons || rtr_pad_moves_stick(pad)))
        return refuse_pad(machine, port, error);
    if (rtr_pad_moves_stick(pad) && lacks_sticks(machine, port))
        return rtr_fail(error, RTR_ERROR_UNSUPPORTED, "the %s has no stick on pad %u", machine->console->title,
                        port + 1);
    uint16_t pressed = pad->buttons;
    unsigned absent = pressed & ~buttons_of(machine);
    if (absent)
        return rtr_fail(error, RTR_ERROR_UNSUPPORTED, "the %s has no button for %s", machine->console->title,
                        rtr_pad_button_name((uint16_t)(absent & -absent)));
    for (size_t i = 0; machine->drops_opposites && i < RTR_COUNT(opposites); i++)
        if ((pressed & opposites[i]) == opposites[i])
            return rtr_fail(error, RTR_ERROR_UNSUPPORTED, "%s would not reach the game: %s",
                            i ? "UP+DOWN" : "LEFT+RIGHT", machine->drops_opposites);
    return true;
}

bool rtr_machine_check_disc(const rtr_machine *machine, unsigned disc, rtr_error *error)
{
    if (machine->disc_count < 2)
        return rtr_fail(error, RTR_ERROR_UNSUPPORTED,
                        "there are no discs to change between; the content must be an .m3u playlist of several, or a "
                        ".pbp that holds several");
    return disc <= machine->disc_count ||
           rtr_fail(error, RTR_ERROR_INVALID, "there is no disc %u: the content has %u", disc, machine->disc_count);
}

bool rtr_machine_check_input(const rtr_machine *machine, const rtr_input *input, rtr_error *error)
{
    if (input->disc && !rtr_machine_check_disc(machine, input->disc, error))
        return false;
    for (unsigned port = 0; port < RTR_PAD_COUNT; port++)
        if (!check_pad(machine, port, &input->ports[port], error))
            return false;
    return true;
}

rtr_input rtr_machine_lacking_input(const rtr_machine *machine)
{
    rtr_input lacking = {0};
    for (unsigned port = 0; port < RTR_PAD_COUNT; port++) {
        bool lacks_pad = port && machine->pad_count == 1;
        lacking.ports[port].buttons = lacks_pad ? UINT16_MAX : (uint16_t)~buttons_of(machine);
        memset(lacking.ports[port].axes, lacks_pad || lacks_sticks(machine, port), RTR_AXIS_COUNT);
    }
    return lacking;
}

void rtr_machine_limit_input(const rtr_machine *machine, rtr_input *input)
{
    if (machine->disc_count < 2 || input->disc > machine->disc_count)
        input->disc = 0;
    for (unsigned port = machine->pad_count; port < RTR_PAD_COUNT; port++)
        input->ports[port] = (rtr_pad){0};
    for (unsigned port = 0; port < machine->pad_count; port++) {
        uint16_t *pressed = &input->ports[port].buttons;
        *pressed &= buttons_of(machine);
        for (size_t i = 0; i < RTR_COUNT(opposites); i++)
            if ((*pressed & opposites[i]) == opposites[i])
                *pressed ^= opposites[i];
    }
}

const char *rtr_machine_option(const rtr_machine_desc *desc, const char *key)
{
    for (size_t i = desc->option_count; i-- > 0;)
        if (strcmp(desc->options[i].key, key) == 0)
            return desc->options[i].value;
    return NULL;
}

bool rtr_machine_check_options(const rtr_machine_desc *desc, const char *const *known, rtr_error *error)
{
    for (size_t i = 0; i < desc->option_count; i++) {
        const char *const *key = known;
        while (*key && strcmp(*key, desc->options[i].key) != 0)
            key++;
        if (*key)
            continue;
        rtr_buffer list = {0};
        for (key = known; *key; key++)
            rtr_buffer_printf(&list, "%s%s", key == known ? "" : ", ", *key);
        rtr_fail(error, RTR_ERROR_INVALID, "unknown option '%s'; this core has %s", desc->options[i].key,
                 list.size ? (char *)list.data : "none");
        rtr_buffer_free(&list);
        return false;
    }
    return true;
}

void rtr_machine_record_option(rtr_writer *writer, const char *key, const char *value)
{
    char property[RTR_MAX_NAME + 1];
    snprintf(property, sizeof property, RTR_KEY_OPTION_PREFIX "%s", key);
    rtr_writer_set_property(writer, property, value);
}
