/* Where a pointer leads. A game's pointers hold bus addresses, and a trace lists those of RetroAchievements. */
#ifndef RTR_TRACE_QUERY_BUS_H
#define RTR_TRACE_QUERY_BUS_H

#include "trace/query/scalar.h"
#include "trace/read/inspect.h"

/* A run of pointer values that lead to memory. */
typedef struct rtr_bus_window {
    uint32_t first;
    uint64_t size;
    uint32_t address; /* by which to read what the first leads to, as the game sees it */
    uint32_t listed;  /* where the trace lists those bytes */
    bool is_swapped;  /* it lists the two bytes of each word the other way round */
    bool is_rare;     /* such a value is far likelier to be a plain number */
} rtr_bus_window;

typedef struct rtr_bus {
    rtr_bus_window windows[RTR_MAX_AREAS];
    size_t count;
} rtr_bus;

/* How the console's programs usually keep a pointer. */
rtr_value_size rtr_bus_pointer_size(const rtr_trace *trace);
/* For pointers of so many bytes. One that is narrower than the bus leads into the first RAM that it can. */
void rtr_bus_of(const rtr_trace *trace, unsigned pointer_bytes, rtr_bus *bus);
/* NULL when that value leads to no memory that a trace can hold. */
const rtr_bus_window *rtr_bus_window_at(const rtr_bus *bus, uint64_t pointer);
/* The area that shows the bytes at a listed address as the game sees them, if they are swapped. Otherwise NULL. */
const rtr_area *rtr_bus_swapped_area(const rtr_trace *trace, uint32_t listed);

#endif
