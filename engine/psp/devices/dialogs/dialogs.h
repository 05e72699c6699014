/* The system's dialogs, as the screen sees them. */
#ifndef RTR_ENGINE_PSP_DEVICES_DIALOGS_DIALOGS_H
#define RTR_ENGINE_PSP_DEVICES_DIALOGS_DIALOGS_H

#include "engine/psp/devices/display.h"

bool psp_dialog_shows(psp_machine *psp);
/* Lays the dialog, if one shows, over the screen's picture. */
void psp_dialog_draw(psp_machine *psp, uint32_t pixels[][PSP_SCREEN_WIDTH]);

#endif
