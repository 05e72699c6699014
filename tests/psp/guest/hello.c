/* Prints, calculates, calls something that does not exist, and takes a screenshot of the empty screen. */
#include "tests/psp/guest/runtime.h"

enum { TAKE_SCREENSHOT = 0x20 };

void run(const char *program_path)
{
    (void)program_path;
    volatile float third = 1;
    third /= 3;
    print("hello\n");
    print("a third of 3000 is %d\n", (int)(third * 3000));
    print("an unknown call gives %x\n", sceImaginaryCall());
    print("and again %x\n", sceImaginaryCall());
    sceIoDevctl("emulator:", TAKE_SCREENSHOT, NULL, 0, NULL, 0);
}
