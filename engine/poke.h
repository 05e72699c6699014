/* Reading and writing a running machine's memory from outside, by any address that its console's map knows. */
#ifndef RTR_ENGINE_POKE_H
#define RTR_ENGINE_POKE_H

#include "engine/machine.h"
#include "trace/query/poke.h"

/* Fails, with the cause, unless the poke would reach the memory that the game uses. It changes nothing. */
bool rtr_machine_check_poke(rtr_machine *machine, const rtr_poke *poke, rtr_error *error);
bool rtr_machine_poke(rtr_machine *machine, const rtr_poke *poke, rtr_error *error);
/* What a poke's target holds, as it will once the pending pokes have been written. */
bool rtr_machine_peek(const rtr_machine *machine, const rtr_poke *target, const rtr_pokes *pending, rtr_scalar *value,
                      rtr_error *error);

#endif
