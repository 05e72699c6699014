/* Altered copies of logic, for asking the evaluator what would have happened without a condition. */
#ifndef RTR_CHEEVOS_VARIANT_H
#define RTR_CHEEVOS_VARIANT_H

#include "cheevos/logic.h"

/* The variant has conditions of its own, and borrows the rest. */
bool rtr_variant_make(const rtr_logic *original, rtr_logic *variant, rtr_error *error);
void rtr_variant_free(rtr_logic *variant);

/* Makes the comparison always true or always false. Its flag and hit target stay. */
void rtr_condition_force(rtr_condition *condition, bool truth);

#endif
