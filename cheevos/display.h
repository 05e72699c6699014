/* The text that a presence script shows, carried through the graph's windows. */
#ifndef RTR_CHEEVOS_DISPLAY_H
#define RTR_CHEEVOS_DISPLAY_H

#include "cheevos/stepper.h"

/* There is a stepper for each display's condition, followed by one for each of its parts. */
size_t rtr_presence_stepper_count(const rtr_presence *presence);
/* Adds the changes of text over the graph's window, which begins at `window`. False when memory runs out. */
bool rtr_presence_run(const rtr_presence *presence, rtr_stepper *steppers, uint64_t window, rtr_results *results);

#endif
