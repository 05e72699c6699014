/* One game for the NES, the PSP and the GBA. Each console's own file starts it, and gives it these two functions. */
#ifndef RTR_TESTS_DEBUG_OVERRUN_GAME_H
#define RTR_TESTS_DEBUG_OVERRUN_GAME_H

/* A second build gives another item, and has spare.c in front of its variables and code. */
#ifndef REBUILT
#define REBUILT 0
#endif

/* A and B are CIRCLE and CROSS. */
enum { BUTTON_A = 1, BUTTON_B = 2 };

/* Gives the buttons that are held in the next frame. */
unsigned char wait_for_frame(void);
/* By DMA where there is one for memory, and by the compiler's library on the NES. */
void copy_quickly(void *to, const void *from, unsigned size);

void play(void);

#endif
