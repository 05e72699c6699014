/* Savestates of the whole machine, as rtr_machine_type wants them. */
#ifndef RTR_ENGINE_PSP_STATE_H
#define RTR_ENGINE_PSP_STATE_H

#include "engine/machine.h"

bool psp_save_state(rtr_machine *machine, rtr_buffer *state, rtr_error *error);
bool psp_load_state(rtr_machine *machine, const void *state, size_t size, rtr_error *error);

#endif
