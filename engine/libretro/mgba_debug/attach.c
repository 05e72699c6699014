#include "engine/libretro/mgba_debug/attach.h"

#include "engine/libretro/mgba_debug/cpus.h"
#include "engine/libretro/mgba_debug/release.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_PIECES = 64 };

/* Some of the core's memory that is in the trace. */
typedef struct piece {
    rtr_memory_block block;
    uint32_t trace_address;
} piece;

typedef struct attachment {
    const rtr_mgba_cpu *cpu;
    bool has_taken_loop;
    piece pieces[MOST_PIECES];
    size_t piece_count;
} attachment;

static attachment *attachment_of(rtr_machine *machine)
{
    return ((rtr_host *)machine)->hook_data;
}

bool rtr_mgba_offer_debugger(rtr_host *host, rtr_error *error)
{
    const char *const *release;
    if (!rtr_library_find(host->core.library, "projectVersion", &release) || strcmp(*release, RTR_MGBA_RELEASE) != 0)
        return true;
    const rtr_mgba_cpu *cpu = rtr_host_console_is(host, "gba") ? &rtr_mgba_advance : &rtr_mgba_game_boy;
    if (!cpu->attach(host))
        return true;
    attachment *made = calloc(1, sizeof *made);
    if (!made)
        return rtr_fail_memory(error);
    made->cpu = cpu;
    host->hook_data = made;
    host->machine.debugger = &cpu->debugger;
    return true;
}

static void list_pieces(attachment *attached, const rtr_core_memory *memory)
{
    attached->piece_count = 0;
    for (size_t i = 0; i < memory->sources.count; i++) {
        const rtr_shown_part *part = &memory->sources.items[i].part;
        for (uint32_t done = 0; done < part->size && attached->piece_count < MOST_PIECES;) {
            rtr_memory_block block = rtr_core_memory_locate(memory, part->area, part->offset + done);
            if (!block.bytes)
                break;
            block.size = RTR_MIN(block.size, (size_t)(part->size - done));
            attached->pieces[attached->piece_count++] = (piece){block, memory->regions[i].address + done};
            done += (uint32_t)block.size;
        }
    }
}

bool rtr_mgba_prepare_frame(rtr_host *host, rtr_error *error)
{
    attachment *attached = host->hook_data;
    if (!host->machine.observer)
        return true;
    host->machine.observer->steps = 0;
    list_pieces(attached, &host->memory);
    if (attached->has_taken_loop)
        return true;
    attached->has_taken_loop = true;
    return rtr_library_redirect(host->core.library, attached->cpu->loop_name, attached->cpu->loop, error);
}

size_t rtr_mgba_read_memory(rtr_machine *machine, uint32_t address, void *bytes, size_t size)
{
    size_t done = 0;
    while (done < size) {
        rtr_memory_block block = attachment_of(machine)->cpu->locate(address + (uint32_t)done);
        if (!block.bytes)
            break;
        size_t count = RTR_MIN(block.size, size - done);
        memcpy((uint8_t *)bytes + done, block.bytes, count);
        done += count;
    }
    return done;
}

bool rtr_mgba_read_traced(rtr_machine *machine, uint32_t trace_address, uint8_t *byte)
{
    const rtr_core_memory *memory = &((rtr_host *)machine)->memory;
    for (size_t i = 0; i < memory->sources.count; i++) {
        const rtr_shown_part *part = &memory->sources.items[i].part;
        uint32_t offset = trace_address - memory->regions[i].address;
        if (offset >= part->size)
            continue;
        rtr_memory_block block = rtr_core_memory_locate(memory, part->area, part->offset + offset);
        if (!block.bytes)
            break;
        *byte = *block.bytes;
        return true;
    }
    return rtr_machine_peek(machine, trace_address, byte);
}

/* By where the byte is in the host, which is right for any bank. */
static uint32_t trace_address_of(const attachment *attached, uint32_t address)
{
    const uint8_t *byte = attached->cpu->locate(address).bytes;
    for (size_t i = 0; byte && i < attached->piece_count; i++) {
        const piece *traced = &attached->pieces[i];
        uintptr_t offset = (uintptr_t)byte - (uintptr_t)traced->block.bytes;
        if (offset < traced->block.size)
            return traced->trace_address + (uint32_t)offset;
    }
    return RTR_NOT_IN_TRACE;
}

void rtr_mgba_observe(rtr_host *host, rtr_access access)
{
    rtr_machine *machine = &host->machine;
    if (!machine->observer->access || !rtr_observer_is_awake(machine->observer))
        return;
    access.address = machine->debugger->fold(machine, access.address);
    access.trace_address = trace_address_of(host->hook_data, access.address);
    rtr_observe_access(machine->observer, access);
}
