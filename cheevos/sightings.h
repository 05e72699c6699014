/* What a run has seen each condition and group do, on any frame. There is a byte of these bits for each condition of a
 * trigger or value, and then one for each group. Only what is certain is kept. */
#ifndef RTR_CHEEVOS_SIGHTINGS_H
#define RTR_CHEEVOS_SIGHTINGS_H

#include "cheevos/unknown/stepper.h"

enum {
    RTR_SEEN_TRUE = 1, /* the comparison alone, or a whole group */
    RTR_SEEN_FALSE = 2,
    RTR_SEEN_MET = 4, /* with its chain and hit target */
};

bool rtr_sightings_keep(rtr_stepper *stepper, rtr_error *error);
void rtr_sightings_clear(const rtr_stepper *stepper);

/* After a frame has been worked out. The first uses up the verdicts, so a stepper cannot also be inspected. */
void rtr_sightings_add(rtr_stepper *stepper);
void rtr_sightings_add_certain(const rtr_estimate_stepper *stepper);

#endif
