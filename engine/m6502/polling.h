/* Which interrupt follows an instruction, worked out afterwards from the cycles on which the lines moved. */
#ifndef RTR_ENGINE_M6502_POLLING_H
#define RTR_ENGINE_M6502_POLLING_H

#include "engine/m6502/cpu.h"

/* A device holds IRQ low on the cycles from the first and before the second. */
typedef struct rtr_m6502_pulse {
    uint64_t from;
    uint64_t until;
} rtr_m6502_pulse;

static inline bool rtr_m6502_was_low(const rtr_m6502_pulse *irqs, size_t count, uint64_t now, uint64_t cycles_ago)
{
    for (size_t i = 0; i < count && cycles_ago <= now; i++)
        if (irqs[i].from <= now - cycles_ago && now - cycles_ago < irqs[i].until)
            return true;
    return false;
}

/* The instruction ended before the cycle `now`, and left these flags. */
static inline rtr_m6502_interrupt rtr_m6502_polled(rtr_m6502_poll poll, uint8_t flags, uint64_t now, uint64_t nmi_at,
                                                   const rtr_m6502_pulse *irqs, size_t irq_count)
{
    uint64_t cycles_ago = poll == RTR_M6502_POLL_SHORT_BRANCH ? 3 : 2;
    if (poll == RTR_M6502_POLL_NONE)
        return RTR_M6502_NO_INTERRUPT;
    if (nmi_at < now && now - nmi_at >= cycles_ago)
        return RTR_M6502_NMI;
    if (poll == RTR_M6502_POLL_WAS_MASKED || (poll != RTR_M6502_POLL_WAS_UNMASKED && flags & RTR_M6502_MASK))
        return RTR_M6502_NO_INTERRUPT;
    bool low = rtr_m6502_was_low(irqs, irq_count, now, cycles_ago) ||
               (poll == RTR_M6502_POLL_LONG_BRANCH && rtr_m6502_was_low(irqs, irq_count, now, 4));
    return low ? RTR_M6502_IRQ : RTR_M6502_NO_INTERRUPT;
}

#endif
