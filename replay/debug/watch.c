#include "replay/debug/watch.h"

#include <string.h>

static void read_bytes(const rtr_watch *watch, rtr_machine *machine, bool is_in_frame, uint8_t *bytes)
{
    for (size_t i = 0; i < watch->count; i++) {
        if (is_in_frame && machine->debugger->read_traced)
            machine->debugger->read_traced(machine, watch->addresses[i], &bytes[i]);
        else
            rtr_machine_peek(machine, watch->addresses[i], &bytes[i]);
    }
}

/* What no write has announced goes to this culprit. */
static void settle(rtr_watch *watch, const rtr_probe *probe, bool is_in_frame, rtr_culprit culprit)
{
    rtr_watched_change *change = &watch->change;
    bool was_announced = watch->is_pending;
    watch->is_pending = false;
    read_bytes(watch, probe->machine, is_in_frame, change->after);
    if (memcmp(change->before, change->after, watch->count) == 0)
        return;
    change->culprit = was_announced ? RTR_CULPRIT_WRITE : culprit;
    if (!was_announced) {
        change->actor = RTR_BY_SYSTEM;
        change->name = NULL;
        change->has_spot = false;
    }
    watch->changed(watch->user, change);
    memcpy(change->before, change->after, watch->count);
}

void rtr_watch_begin(rtr_watch *watch, const rtr_probe *probe)
{
    watch->change = (rtr_watched_change){0};
    watch->is_pending = watch->has_run = false;
    read_bytes(watch, probe->machine, false, watch->change.before);
}

void rtr_watch_step(rtr_watch *watch, const rtr_probe *probe)
{
    settle(watch, probe, true, watch->has_run ? RTR_CULPRIT_NO_WRITE : RTR_CULPRIT_BEFORE_FRAME);
    watch->has_run = true;
}

static bool is_watched(const rtr_watch *watch, const rtr_access *write)
{
    for (size_t i = 0; write->trace_address != RTR_NOT_IN_TRACE && i < watch->count; i++)
        if (watch->addresses[i] - write->trace_address < write->size)
            return true;
    return false;
}

void rtr_watch_write(rtr_watch *watch, rtr_probe *probe, const rtr_access *write)
{
    rtr_watched_change *change = &watch->change;
    if (!is_watched(watch, write))
        return;
    if (watch->is_pending && change->actor == write->actor && change->name == write->name)
        return;
    /* Only another's write is settled here: this one's bytes may have landed already. */
    if (watch->is_pending)
        settle(watch, probe, true, RTR_CULPRIT_NO_WRITE);
    watch->is_pending = true;
    change->actor = write->actor;
    change->name = write->name;
    change->has_spot = true;
    if (write->waiting)
        rtr_probe_take_waiting_spot(probe, write->waiting, &change->spot);
    else if (probe->has_stepped && write->actor != RTR_BY_SYSTEM && write->actor != RTR_BY_INTERRUPT)
        rtr_probe_take_spot(probe, &change->spot);
    else
        change->has_spot = false;
}

void rtr_watch_end(rtr_watch *watch, const rtr_probe *probe)
{
    settle(watch, probe, false, RTR_CULPRIT_AFTER_FRAME);
}
