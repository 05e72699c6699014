/* The memory that a set reads. */
#ifndef RTR_CHEEVOS_FOOTPRINT_H
#define RTR_CHEEVOS_FOOTPRINT_H

#include "cheevos/set.h"
#include "trace/model/ranges.h"

/* Adds each recorded byte that an achievement, a leaderboard or rich presence reads on any of these frames, wherever
 * its pointers lead, and whether or not it is active then. The result is tidy. */
bool rtr_set_add_footprint(const rtr_set *set, rtr_trace *trace, const rtr_slice *frames, rtr_warnings warnings,
                           rtr_ranges *footprint, rtr_error *error);

#endif
