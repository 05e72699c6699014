/* The system's keyboard, made plain: the pad spells the first field's text a letter at a time. The text so far is in
 * the program's own buffer. `request` is the address of a SceUtilityOskParams. */
#ifndef RTR_ENGINE_PSP_DEVICES_DIALOGS_KEYBOARD_H
#define RTR_ENGINE_PSP_DEVICES_DIALOGS_KEYBOARD_H

#include "engine/psp/devices/dialogs/savedata.h"

typedef struct psp_keyboard_request {
    psp_dialog_header header;
    uint32_t field_count, fields;
} psp_keyboard_request;

#define PSP_KEYBOARD_HINT "RIGHT adds a letter, UP and DOWN change it, LEFT deletes it."

void psp_keyboard_begin(psp_machine *psp, uint32_t request);
/* Takes the buttons that have just gone down. */
void psp_keyboard_type(psp_machine *psp, uint32_t request, uint32_t pressed);
void psp_keyboard_end(psp_machine *psp, uint32_t request, bool accepted);
/* Appends the prompt and the text, as UTF-8. It never faults the guest. */
void psp_keyboard_describe(const psp_machine *psp, uint32_t request, rtr_buffer *description);

#endif
