/* What the guest has written, as a battery save: a MessagePack map from each file's path to its bytes. A path is
 * within ms0:/PSP/SAVEDATA, unless it begins with the folder ms0 or host0, which stands for that device. */
#ifndef RTR_ENGINE_PSP_IO_BATTERY_H
#define RTR_ENGINE_PSP_IO_BATTERY_H

#include "engine/psp/psp.h"

bool psp_load_battery(psp_machine *psp, const rtr_battery *battery, rtr_error *error);
bool psp_save_battery(rtr_machine *machine, rtr_buffer *battery, rtr_error *error);

#endif
