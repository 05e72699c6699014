/* The registers are from GBATEK. */
#include "tests/debug/overrun/game.h"

#define SCANLINE (*(volatile unsigned short *)0x04000006)
#define KEYS (*(volatile unsigned short *)0x04000130)
#define DMA_3 ((volatile unsigned long *)0x040000d4)
#define DMA_START 0x80000000UL

enum { FIRST_BLANK_LINE = 160 };

unsigned char wait_for_frame(void)
{
    while (SCANLINE == FIRST_BLANK_LINE)
        continue;
    while (SCANLINE != FIRST_BLANK_LINE)
        continue;
    return ~KEYS & (BUTTON_A | BUTTON_B);
}

void copy_quickly(void *to, const void *from, unsigned size)
{
    DMA_3[0] = (unsigned long)from;
    DMA_3[1] = (unsigned long)to;
    DMA_3[2] = DMA_START | size / 2;
}
