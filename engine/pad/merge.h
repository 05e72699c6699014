/* Putting a script's input together with a live pad's. Freestanding, so that a guest program can link it.
 *
 *     rtr_move next = rtr_script_next(script);
 *     rtr_input_fold(&live);
 *     rtr_input_merge(&live, &next.input);
 */
#ifndef RTR_ENGINE_PAD_MERGE_H
#define RTR_ENGINE_PAD_MERGE_H

#include "engine/input.h"

#include <stddef.h>

/* Without a call to memset, which a guest may not have. */
void rtr_input_clear(rtr_input *input);
/* A left stick more than a quarter of the way out also presses that direction. */
void rtr_input_fold(rtr_input *input);
/* Buttons are ORed. An axis that the script moves overrides the live one. */
void rtr_input_merge(rtr_input *live, const rtr_input *scripted);

/* A PS1 controller's answer to command 0x42, from its ID byte on. Anything but a pad or flight stick is at rest. */
void rtr_pad_from_ps1_reply(const uint8_t *reply, size_t size, rtr_pad *pad);

#endif
