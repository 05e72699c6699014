#include "tests/debug/overrun/game.h"
#include "tests/psp/guest/runtime.h"

enum { CIRCLE = 0x2000, CROSS = 0x4000 };

unsigned char wait_for_frame(void)
{
    pad_sample pad;
    sceCtrlReadBufferPositive(&pad, 1);
    return (pad.buttons & CIRCLE ? BUTTON_A : 0) | (pad.buttons & CROSS ? BUTTON_B : 0);
}

void copy_quickly(void *to, const void *from, unsigned size)
{
    sceDmacMemcpy(to, from, size);
}

void run(const char *program_path)
{
    (void)program_path;
    play();
}
