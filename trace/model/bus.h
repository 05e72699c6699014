/* The history of a bus with 16 address lines and 8 data lines, as a stream of four columns timed in cycles.
 *
 * Beside the cycles a chunk holds notes: a few bytes that a machine pins to a cycle, such as its registers. */
#ifndef RTR_TRACE_MODEL_BUS_H
#define RTR_TRACE_MODEL_BUS_H

#include "trace/base/buffer.h"

#define RTR_BUS_CLOCK "cycle"
#define RTR_BUS_FIRST_COLUMN "bus.addr"

typedef enum rtr_bus_field {
    RTR_BUS_FIELD_ADDRESS,
    RTR_BUS_FIELD_DATA,
    RTR_BUS_FIELD_WRITE,
    RTR_BUS_FIELD_FETCH,
    RTR_BUS_FIELD_COUNT,
} rtr_bus_field;

/* The address in bits 0 to 15, then the two flags below, and the data in bits 24 to 31. */
typedef uint32_t rtr_bus_cycle;

enum {
    RTR_BUS_READ = 0,
    RTR_BUS_WRITE = 1 << 16,
    RTR_BUS_FETCH = 1 << 17, /* the first cycle of an instruction */
    RTR_BUS_DATA_SHIFT = 24,
    RTR_BUS_ADDRESSES = 1 << 16,
    RTR_BUS_CHUNK_CYCLES = 1 << 20, /* chunks never cross a multiple of this */
    RTR_BUS_NOTE_SIZE = 32,
};

typedef struct rtr_bus_note {
    uint64_t tick;
    uint8_t size;
    uint8_t bytes[RTR_BUS_NOTE_SIZE];
} rtr_bus_note;

static inline rtr_bus_cycle rtr_bus_cycle_of(uint16_t address, uint8_t data, uint32_t flags)
{
    return address | flags | (uint32_t)data << RTR_BUS_DATA_SHIFT;
}

static inline uint16_t rtr_bus_address(rtr_bus_cycle cycle)
{
    return (uint16_t)cycle;
}

static inline uint8_t rtr_bus_data(rtr_bus_cycle cycle)
{
    return (uint8_t)(cycle >> RTR_BUS_DATA_SHIFT);
}

static inline int64_t rtr_bus_value(rtr_bus_cycle cycle, rtr_bus_field field)
{
    switch (field) {
    case RTR_BUS_FIELD_ADDRESS:
        return rtr_bus_address(cycle);
    case RTR_BUS_FIELD_DATA:
        return rtr_bus_data(cycle);
    case RTR_BUS_FIELD_WRITE:
        return (cycle & RTR_BUS_WRITE) != 0;
    default:
        return (cycle & RTR_BUS_FETCH) != 0;
    }
}

/* "read", "write" or "fetch". */
static inline const char *rtr_bus_kind(rtr_bus_cycle cycle)
{
    if (cycle & RTR_BUS_WRITE)
        return "write";
    return cycle & RTR_BUS_FETCH ? "fetch" : "read";
}

#endif
