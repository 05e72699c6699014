/* The writer's side of <retrace/bus.h>. Each call accepts NULL. */
#ifndef RTR_TRACE_WRITE_OUTSIDE_BUS_H
#define RTR_TRACE_WRITE_OUTSIDE_BUS_H

#include <retrace/bus.h>

/* Failures, now and later, go to the borrowed error. */
rtr_bus *rtr_bus_create(rtr_writer *writer, unsigned flags, rtr_error *failure);
void rtr_bus_end_frame(rtr_bus *bus);
void rtr_bus_finish(rtr_bus *bus);
void rtr_bus_free(rtr_bus *bus);

#endif
