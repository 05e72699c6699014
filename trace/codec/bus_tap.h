/* Where a CPU hands the encoder its cycles as it makes them. Its flags are constants there, so an expected read costs
 * two comparisons and no store.
 *
 * A slot is a place in an instruction: the address that it was fetched from, and the cycles gone by since. A step is
 * a cycle whose data is replaced by its difference from the shadow. */
#ifndef RTR_TRACE_CODEC_BUS_TAP_H
#define RTR_TRACE_CODEC_BUS_TAP_H

#include "trace/model/bus.h"

#define RTR_BUS_INLINE static inline __attribute__((always_inline))

enum { RTR_BUS_SLOTS_PER_ADDRESS = 8, RTR_BUS_SLOTS = RTR_BUS_ADDRESSES * RTR_BUS_SLOTS_PER_ADDRESS };

typedef struct rtr_bus_encoder rtr_bus_encoder;

typedef struct rtr_bus_model {
    rtr_bus_cycle steps[RTR_BUS_SLOTS];
    uint8_t shadow[RTR_BUS_ADDRESSES];
} rtr_bus_model;

/* Small, so that a copy of it stays in registers. */
typedef struct rtr_bus_tap {
    rtr_bus_encoder *encoder;
    rtr_bus_model *model;
    rtr_bus_cycle *slot;
} rtr_bus_tap;

__attribute__((cold)) void rtr_bus_encode_surprise(rtr_bus_encoder *encoder, rtr_bus_cycle *slot, uint64_t tick,
                                                   uint32_t address_and_flags, uint8_t data);

RTR_BUS_INLINE void rtr_bus_tap_advance(rtr_bus_tap *tap, uint16_t address, uint32_t flags)
{
    rtr_bus_cycle *first = &tap->model->steps[(size_t)address * RTR_BUS_SLOTS_PER_ADDRESS];
    tap->slot = flags & RTR_BUS_FETCH ? first : tap->slot + 1;
}

/* Must follow each cycle that is not among the eight of an instruction. */
static inline void rtr_bus_tap_wrap(rtr_bus_tap *tap)
{
    if (tap->slot == tap->model->steps + RTR_BUS_SLOTS)
        tap->slot = tap->model->steps;
}

RTR_BUS_INLINE void rtr_bus_tap_cycle(rtr_bus_tap *tap, uint64_t tick, uint16_t address, uint8_t data, uint32_t flags)
{
    uint8_t *shadow = &tap->model->shadow[address];
    if (__builtin_expect(flags & RTR_BUS_WRITE
                             ? *tap->slot != rtr_bus_cycle_of(address, (uint8_t)(data - *shadow), flags)
                             : *shadow != data || *tap->slot != (address | flags),
                         0))
        rtr_bus_encode_surprise(tap->encoder, tap->slot, tick, address | flags, data);
    else if (flags & RTR_BUS_WRITE)
        *shadow = data;
    rtr_bus_tap_advance(tap, address, flags);
}

#endif
