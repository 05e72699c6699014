/* The NES's registers, and what console.s does for the C code. */
#ifndef WINDFALL_CONSOLE_H
#define WINDFALL_CONSOLE_H

#include <stdint.h>

#define PPU_ADDRESS (*(volatile uint8_t *)0x2006)
#define PPU_DATA (*(volatile uint8_t *)0x2007)
#define APU_ENABLE (*(volatile uint8_t *)0x4015)

struct voice {
    uint8_t volume;
    uint8_t sweep;
    uint8_t period_low;
    uint8_t length_and_period_high;
};

#define PULSE ((volatile struct voice *)0x4000)
#define SECOND_PULSE ((volatile struct voice *)0x4004)
#define TRIANGLE ((volatile struct voice *)0x4008)
#define NOISE ((volatile struct voice *)0x400c)

/* The PPU takes changes only between pictures, so they wait here for show_frame. */
extern uint8_t sprites[256];
extern char status_line[32];
extern char banner[12];
extern uint8_t sky_color;

/* Waits for the end of the picture, and hands the above to the PPU. The first call turns the picture on. */
void show_frame(void);
uint8_t read_pad(void);

#endif
