/* Goes wrong in the way that the first letter of its file's name asks for. */
#include "tests/psp/guest/runtime.h"

static volatile uintptr_t nowhere = 0x00001230;

static int misbehave(unsigned size, void *argument)
{
    (void)size;
    switch (*(int *)argument) {
    case 'r':
        return *(int *)nowhere;
    case 'w':
        *(int *)nowhere = 1;
        return 0;
    case 'j':
        return ((int (*)(void))nowhere)();
    case 'k':
        return sceRtcGetCurrentTick((uint64_t *)nowhere);
    case 'm':
        sceKernelDeleteSema(1);
        sceHttpInit(0);
        sceIoOpen("nowhere0:/a.txt", OPEN_READ, 0);
        sceIoOpen("sounds/caf\xc3\xa9\n.wav", OPEN_READ, 0);
        return *(int *)nowhere;
    case 's':
        return sceKernelSleepThread();
    default:
        for (;;)
            continue;
    }
}

void run(const char *program_path)
{
    const char *name = program_path;
    for (const char *next = program_path; *next; next++)
        name = *next == '/' ? next + 1 : name;
    print("before\n");
    sceKernelWaitThreadEnd(spawn("culprit", misbehave, BETTER_PRIORITY, *name), NULL);
    print("after\n");
}
