/* How a system dialog looks here: plain text over the dimmed picture. It is laid over what the screen shows, so the
 * guest's memory never has it. */
#ifndef RTR_ENGINE_PSP_DEVICES_DIALOGS_PANEL_H
#define RTR_ENGINE_PSP_DEVICES_DIALOGS_PANEL_H

#include "engine/psp/devices/display.h"
#include "engine/psp/devices/fonts/pgf.h"

/* Both texts are UTF-8. The hint goes at the bottom. */
void psp_draw_panel(psp_pgf font, const char *text, const char *hint, uint32_t pixels[][PSP_SCREEN_WIDTH]);

#endif
