/* What the two CPUs share. The core's callbacks carry no pointer of ours, so each keeps its state in a static, as there
 * is one host at a time. */
#ifndef RTR_ENGINE_LIBRETRO_MGBA_DEBUG_CPUS_H
#define RTR_ENGINE_LIBRETRO_MGBA_DEBUG_CPUS_H

#include "engine/debug.h"
#include "engine/libretro/host.h"

typedef struct rtr_mgba_cpu {
    rtr_debugger debugger;
    /* False if the core does not export what is needed. */
    bool (*attach)(rtr_host *host);
    /* The function that the core calls again and again until a frame is over, and ours in its place. */
    const char *loop_name;
    void (*loop)(void);
    /* The core's own bytes from an address on, as far as they go in one piece. NULL where there is no plain memory. */
    rtr_memory_block (*locate)(uint32_t address);
} rtr_mgba_cpu;

extern const rtr_mgba_cpu rtr_mgba_advance, rtr_mgba_game_boy;

size_t rtr_mgba_read_memory(rtr_machine *machine, uint32_t address, void *bytes, size_t size);
bool rtr_mgba_read_traced(rtr_machine *machine, uint32_t trace_address, uint8_t *byte);
/* Tells the observer, after folding the address and finding it in the trace. */
void rtr_mgba_observe(rtr_host *host, rtr_access access);

static inline rtr_memory_block rtr_mgba_rest_of(void *bytes, size_t size, size_t offset)
{
    if (!bytes || offset >= size)
        return (rtr_memory_block){0};
    return (rtr_memory_block){(uint8_t *)bytes + offset, size - offset};
}

#endif
