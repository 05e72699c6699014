#ifndef WINDFALL_SOUND_H
#define WINDFALL_SOUND_H

#include <stdint.h>

void start_sound(void);
/* Once a frame. */
void play_music(void);
/* The note rises with the height of the load. */
void sound_catch(uint8_t height);
void sound_home(void);
void sound_hurt(void);

#endif
