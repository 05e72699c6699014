/* The machine's sound, a frame's worth at a time. The zero value is ready: the device opens with the first samples. */
#ifndef RTR_TOOLS_PLAYER_SOUND_H
#define RTR_TOOLS_PLAYER_SOUND_H

#include "engine/machine.h"

#include <SDL.h>

typedef struct player_sound {
    SDL_AudioDeviceID device;
    uint32_t rate;
    bool unavailable;
} player_sound;

/* Gives how full the queue is, from -1 (empty) through 0 (as wanted, or no sound) to 1. Without a device it warns
 * once, and the game goes on in silence. */
double sound_play(player_sound *sound, const rtr_audio *audio, rtr_warnings warnings);
void sound_close(player_sound *sound);

#endif
