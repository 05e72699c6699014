/* The text that a presence script shows, carried through the graph's windows. */
#ifndef RTR_CHEEVOS_DISPLAY_H
#define RTR_CHEEVOS_DISPLAY_H

#include "cheevos/stepper.h"

/* There is a stepper for each display's condition, followed by one for each of its parts. */
size_t rtr_presence_stepper_count(const rtr_presence *presence);
/* Adds the changes of text over these times of the graph's window. The results may be NULL. False when memory runs out.
 */
bool rtr_presence_run(const rtr_presence *presence, rtr_stepper *steppers, uint32_t time, uint32_t end,
                      rtr_results *results);

#endif
