/* Joins the GE to the machine's memory: each learns of the other's writes, and the rest of the machine waits for
 * drawing that is still going on. */
#ifndef RTR_ENGINE_PSP_DEVICES_GE_MEMORY_H
#define RTR_ENGINE_PSP_DEVICES_GE_MEMORY_H

#include "engine/psp/gpu/ge.h"
#include "engine/psp/psp.h"

bool psp_ge_create_engine(psp_machine *psp, ge_engine **engine, rtr_error *error);
/* Must come between a write to memory and the trace's writer, which clears the marks of written pages. */
void psp_ge_note_writes(psp_machine *psp);

#endif
