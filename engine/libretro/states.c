/* A core's savestates. They stay in the core's own format, so other frontends can load them. */
#include "engine/libretro/host.h"

#include <string.h>

/* How many frames a core that must initialise is given before it is offered a state, and at most. libretro names no
 * number, and such a core may take a state too early without a word. */
enum { LEAST_WARM_UP = 60, MOST_WARM_UP = 600 };

/* No PS1 core is sure to keep the memory card in its states, so the card and this mark follow each. */
static const char card_mark[8] = "RTRCARD";

static rtr_memory_block card_of(const rtr_host *host)
{
    uint8_t *bytes = rtr_host_console_is(host, "ps1") ? host->core.get_memory_data(RETRO_MEMORY_SAVE_RAM) : NULL;
    return (rtr_memory_block){bytes, bytes ? host->battery_room : 0};
}

/* Takes the card off the size, and gives where it is, or NULL. */
static const uint8_t *take_card(size_t card_size, const uint8_t *state, size_t *size)
{
    size_t added = card_size + sizeof card_mark;
    if (!card_size || *size < added || memcmp(state + *size - sizeof card_mark, card_mark, sizeof card_mark) != 0)
        return NULL;
    *size -= added;
    return state + *size;
}

static bool serialize(rtr_host *host, uint8_t *state, size_t size)
{
    if (host->hooks.serialize)
        return host->hooks.serialize(host, state, size);
    return host->core.serialize(state, size);
}

bool rtr_host_save_state(rtr_machine *machine, rtr_buffer *state, rtr_error *error)
{
    rtr_host *host = (rtr_host *)machine;
    if (host->state_quirks & RETRO_SERIALIZATION_QUIRK_SINGLE_SESSION)
        return rtr_fail(error, RTR_ERROR_UNSUPPORTED, "the states of the core %s last only until it is closed",
                        host->core.name);
    rtr_host_enter();
    /* The size can change during a run, and some cores cut a state short to fit a stale one. */
    size_t size = host->core.serialize_size();
    uint8_t *room = size ? rtr_buffer_room(state, size) : NULL;
    bool saved = room && serialize(host, memset(room, 0, size), size);
    if (saved && host->hooks.complete_state)
        host->hooks.complete_state(host, room, size);
    rtr_memory_block card = card_of(host);
    rtr_host_leave();
    if (!rtr_buffer_check(state, error))
        return false;
    if (!saved)
        return rtr_fail(error, RTR_ERROR_UNSUPPORTED, "the core %s cannot save its state", host->core.name);
    state->size += size;
    if (host->hooks.extend_state)
        host->hooks.extend_state(host, state);
    if (card.size) {
        rtr_buffer_put(state, card.bytes, card.size);
        rtr_buffer_put(state, card_mark, sizeof card_mark);
    }
    rtr_drive_save(&host->drive, machine, state);
    return rtr_buffer_check(state, error);
}

static bool offer_state(rtr_host *host, const void *state, size_t size)
{
    /* RetroArch has always asked this by now, and SMS Plus GX learns the size only by being asked. */
    host->core.serialize_size();
    if (host->hooks.unserialize)
        return host->hooks.unserialize(host, state, size);
    return host->core.unserialize(state, size);
}

static bool load_when_ready(rtr_host *host, const void *state, size_t size)
{
    if (host->memory.is_awaited)
        rtr_host_run_idle(host);
    if (!(host->state_quirks & RETRO_SERIALIZATION_QUIRK_MUST_INITIALIZE))
        return offer_state(host, state, size);
    while (host->frames_run < LEAST_WARM_UP || !offer_state(host, state, size)) {
        if (host->frames_run >= MOST_WARM_UP)
            return false;
        rtr_host_run_idle(host);
    }
    return true;
}

static bool load_inside_core(rtr_host *host, const void *state, size_t size, rtr_error *error)
{
    if (!rtr_drive_load(&host->drive, &host->machine, state, &size, error))
        return false;
    rtr_memory_block card = card_of(host);
    const uint8_t *saved_card = take_card(card.size, state, &size);
    if (!load_when_ready(host, state, size))
        return rtr_fail(error, RTR_ERROR_DAMAGED, "the core %s refuses the state", host->core.name);
    if (saved_card)
        memcpy(card.bytes, saved_card, card.size);
    return rtr_core_memory_follow(&host->memory, error);
}

bool rtr_host_load_state(rtr_machine *machine, const void *state, size_t size, rtr_error *error)
{
    rtr_host *host = (rtr_host *)machine;
    rtr_host_enter();
    bool ok = load_inside_core(host, state, size, error);
    rtr_host_leave();
    host->picture = (rtr_picture){0};
    if (host->link.frontend)
        rtr_link_after_load(host);
    return ok;
}
