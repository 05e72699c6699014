/* Making a machine the console that a movie was played on, or saying why it cannot be. */
#include "engine/consoles.h"
#include "replay/movies/movie.h"

#include <inttypes.h>
#include <string.h>

enum { STATE_SIGNATURE = 3 };

static bool add_option(rtr_movie *movie, const char *key, const char *value, rtr_error *error)
{
    return RTR_ARRAY_PUSH(movie->options, (rtr_option){key, value}) || rtr_fail_memory(error);
}

static bool add_ram_fill(rtr_movie *movie, const rtr_machine_desc *machine, rtr_error *error)
{
    if (movie->has_random_ram && !rtr_machine_option(machine, RTR_OPTION_RAM_FILL))
        return rtr_fail(error, RTR_ERROR_UNSUPPORTED,
                        "%s: it starts with random RAM, which only %s can make again; the option " RTR_OPTION_RAM_FILL
                        "=core plays it all the same",
                        movie->name, movie->emulator);
    if (!rtr_buffer_check(&movie->ram_fill, error))
        return false;
    return !movie->ram_fill.size || add_option(movie, RTR_OPTION_RAM_FILL, (const char *)movie->ram_fill.data, error);
}

static bool moves_stick(const rtr_movie *movie, unsigned port)
{
    for (size_t i = 0; i < movie->stretches.count; i++)
        if (rtr_pad_moves_stick(&movie->stretches.items[i].input.ports[port]))
            return true;
    return false;
}

static bool add_ps1_pads(rtr_movie *movie, rtr_error *error)
{
    static const char *const keys[RTR_PAD_COUNT] = {"pad1", "pad2", "pad3", "pad4"};
    for (unsigned port = 0; port < RTR_PAD_COUNT; port++)
        if (moves_stick(movie, port) && !add_option(movie, keys[port], "dualshock", error))
            return false;
    return true;
}

static bool console_is(const rtr_console *console, const char *name)
{
    return console && strcmp(console->name, name) == 0;
}

bool rtr_movie_apply_settings(rtr_movie *movie, bool from_power_on, rtr_machine_desc *machine, rtr_error *error)
{
    /* A movie may also drive content of no known console, which has no settings and is taken for NTSC. */
    const rtr_console *console = rtr_console_find(machine->content, NULL, NULL);
    bool is_nes = console_is(console, "nes") || console_is(console, "fds");
    bool sets_region = movie->region && (console || strcmp(movie->region, "ntsc") != 0);
    if (sets_region && !add_option(movie, RTR_OPTION_REGION, movie->region, error))
        return false;
    if (is_nes && from_power_on && !add_ram_fill(movie, machine, error))
        return false;
    if (movie->has_multitap && from_power_on && !add_option(movie, RTR_OPTION_PADS, "4", error))
        return false;
    if (console_is(console, "ps1") && from_power_on && !add_ps1_pads(movie, error))
        return false;
    if (console && movie->was_made_on_a_core && !add_option(movie, RTR_OPTION_OPPOSITES, "core", error))
        return false;
    for (size_t i = 0; i < machine->option_count; i++)
        if (!add_option(movie, machine->options[i].key, machine->options[i].value, error))
            return false;
    machine->options = movie->options.items;
    machine->option_count = movie->options.count;
    return true;
}

bool rtr_movie_check_inputs(const rtr_movie *movie, const rtr_machine *machine, uint64_t first, uint64_t end,
                            rtr_error *error)
{
    uint64_t frame = 0;
    for (size_t i = 0; i < movie->stretches.count && frame < end; i++) {
        const rtr_movie_stretch *stretch = &movie->stretches.items[i];
        if (frame + stretch->frames > first && !rtr_machine_check_input(machine, &stretch->input, error))
            return rtr_fail_in(error, "%s: frame %" PRIu64, movie->name, RTR_MAX(frame, first));
        frame += stretch->frames;
    }
    return true;
}

static bool begins_with(const rtr_buffer *state, const void *signature)
{
    return state->size >= STATE_SIGNATURE && memcmp(state->data, signature, STATE_SIGNATURE) == 0;
}

/* The file names no core, and a core handed another's state may crash instead of refusing. */
bool rtr_movie_check_machine(const rtr_movie *movie, rtr_machine *machine, rtr_error *error)
{
    const rtr_buffer *given = &movie->start_state;
    if (!given->size)
        return true;
    rtr_buffer own = {0};
    bool saved = machine->type->save_state(machine, &own, error);
    bool alike = own.size == given->size || (own.size >= STATE_SIGNATURE && begins_with(given, own.data));
    rtr_buffer_free(&own);
    if (!saved)
        return false;
    return alike || rtr_fail(error, RTR_ERROR_UNSUPPORTED,
                             "%s: it starts from a savestate of another core%s, and plays only on the one that made it",
                             movie->name, begins_with(given, "FCS") ? " (FCEUmm)" : "");
}
