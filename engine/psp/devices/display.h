/* The screen's timing. A frame begins with the vertical blank. */
#ifndef RTR_ENGINE_PSP_DEVICES_DISPLAY_H
#define RTR_ENGINE_PSP_DEVICES_DISPLAY_H

#include "engine/psp/devices/device.h"

/* The length of the blank is from pspautotests' display/isstate. */
enum { PSP_SCREEN_WIDTH = 480, PSP_SCREEN_HEIGHT = 272, PSP_VBLANK_CYCLES = 731 * PSP_CYCLES_PER_MICROSECOND };

#endif
