#include "replay/debug/timeline/traps.h"

#include <stdlib.h>
#include <string.h>

static uint32_t fold(rtr_machine *machine, uint32_t address)
{
    return machine->debugger->fold ? machine->debugger->fold(machine, address) : address;
}

static rtr_set_trap *find(rtr_set_trap *items, size_t count, rtr_trap trap)
{
    for (size_t i = 0; i < count; i++)
        if (items[i].trap.kind == trap.kind && items[i].trap.address == trap.address && items[i].trap.size == trap.size)
            return &items[i];
    return NULL;
}

bool rtr_traps_add(rtr_traps *traps, rtr_machine *machine, rtr_trap trap)
{
    rtr_set_trap set = {.trap = trap, .folded = fold(machine, trap.address)};
    if (traps->breakpoints.count + traps->watchpoints.count >= RTR_MOST_TRAPS || !trap.size ||
        trap.size > RTR_LARGEST_TRAP)
        return false;
    if (trap.kind == RTR_TRAP_CODE)
        return find(traps->breakpoints.items, traps->breakpoints.count, trap) ||
               RTR_ARRAY_PUSH(traps->breakpoints, set);
    if (find(traps->watchpoints.items, traps->watchpoints.count, trap))
        return true;
    set.bytes = calloc(2, trap.size);
    if (set.bytes && RTR_ARRAY_PUSH(traps->watchpoints, set))
        return true;
    free(set.bytes);
    return false;
}

static void remove_from(rtr_set_trap *items, size_t *count, rtr_trap trap)
{
    rtr_set_trap *found = find(items, *count, trap);
    if (!found)
        return;
    free(found->bytes);
    *found = items[--*count];
}

void rtr_traps_remove(rtr_traps *traps, rtr_trap trap)
{
    remove_from(traps->breakpoints.items, &traps->breakpoints.count, trap);
    remove_from(traps->watchpoints.items, &traps->watchpoints.count, trap);
}

void rtr_traps_free(rtr_traps *traps)
{
    for (size_t i = 0; i < traps->watchpoints.count; i++)
        free(traps->watchpoints.items[i].bytes);
    free(traps->watchpoints.items);
    free(traps->breakpoints.items);
    *traps = (rtr_traps){0};
}

bool rtr_traps_want_reads(const rtr_traps *traps)
{
    for (size_t i = 0; i < traps->watchpoints.count; i++)
        if (traps->watchpoints.items[i].trap.kind != RTR_TRAP_CHANGE)
            return true;
    return false;
}

bool rtr_traps_break_at(const rtr_traps *traps, rtr_machine *machine, uint32_t pc)
{
    if (!traps->breakpoints.count)
        return false;
    pc = fold(machine, pc);
    for (size_t i = 0; i < traps->breakpoints.count; i++)
        if (traps->breakpoints.items[i].folded == pc)
            return true;
    return false;
}

void rtr_traps_arm(rtr_traps *traps, rtr_machine *machine)
{
    traps->is_touched = false;
    for (size_t i = 0; i < traps->watchpoints.count; i++) {
        rtr_set_trap *set = &traps->watchpoints.items[i];
        set->is_touched = false;
        machine->debugger->read_memory(machine, set->folded, set->bytes, set->trap.size);
    }
}

void rtr_traps_note(rtr_traps *traps, const rtr_access *access)
{
    rtr_trap_kind indifferent = access->is_read ? RTR_TRAP_CHANGE : RTR_TRAP_READ;
    for (size_t i = 0; i < traps->watchpoints.count; i++) {
        rtr_set_trap *set = &traps->watchpoints.items[i];
        bool overlaps = set->folded - access->address < access->size || access->address - set->folded < set->trap.size;
        if (overlaps && set->trap.kind != indifferent)
            traps->is_touched = set->is_touched = true;
    }
}

void rtr_traps_suspect_changes(rtr_traps *traps)
{
    traps->is_touched = true;
}

static bool is_set_off(rtr_set_trap *set, rtr_machine *machine)
{
    if (set->trap.kind != RTR_TRAP_CHANGE)
        return set->is_touched;
    uint8_t *now = set->bytes + set->trap.size;
    size_t readable = machine->debugger->read_memory(machine, set->folded, now, set->trap.size);
    if (memcmp(set->bytes, now, readable) == 0)
        return set->is_touched && !readable;
    memcpy(set->bytes, now, readable);
    return true;
}

const rtr_trap *rtr_traps_check(rtr_traps *traps, rtr_machine *machine)
{
    const rtr_trap *found = NULL;
    for (size_t i = 0; traps->is_touched && i < traps->watchpoints.count; i++) {
        rtr_set_trap *set = &traps->watchpoints.items[i];
        if (is_set_off(set, machine))
            found = &set->trap;
        set->is_touched = false;
    }
    traps->is_touched = false;
    return found;
}
