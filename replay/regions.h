/* A machine's regions of memory as a writer's columns, less the addresses that are left out. */
#ifndef RTR_REPLAY_REGIONS_H
#define RTR_REPLAY_REGIONS_H

#include "engine/machine.h"
#include "trace/write/partial_memory.h"

typedef struct rtr_region_column {
    rtr_column column;
    rtr_partial_memory *partial; /* in its place, when some of the region is left out */
} rtr_region_column;

/* Start from the zero value. */
typedef struct rtr_regions {
    rtr_ranges left_out; /* tidy */
    RTR_ARRAY(rtr_region_column) columns;
} rtr_regions;

/* The first goes before the machine is attached to the same writer, and the second after. */
bool rtr_regions_attach(rtr_regions *regions, const rtr_machine *machine, rtr_writer *writer, rtr_error *error);
bool rtr_regions_describe(const rtr_regions *regions, const rtr_machine *machine, rtr_writer *writer, rtr_error *error);
/* After the machine has run, and before the writer's frame ends. */
void rtr_regions_update(const rtr_regions *regions, const rtr_machine *machine, rtr_writer *writer);
/* All of a region, as it was when the last frame ended. */
const uint8_t *rtr_regions_last_bytes(const rtr_regions *regions, const rtr_writer *writer, size_t region);
void rtr_regions_free(rtr_regions *regions);

#endif
