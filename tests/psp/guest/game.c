/* A game without pictures that never ends: what it does depends on the pad, on an alarm and on a second thread. */
#include "tests/psp/guest/runtime.h"

enum { CROSS = 0x4000, ALARM_INTERVAL = 7001, REPORT_INTERVAL = 100 };

/* At an address of its own, so that tests can find it in a trace. */
static volatile struct {
    uint32_t frames;
    uint32_t presses;
    uint32_t mixed;
} *const score = (volatile void *)0x09000000;

static int semaphore;

static unsigned ring(void *common)
{
    (void)common;
    sceKernelSignalSema(semaphore, 1);
    return ALARM_INTERVAL;
}

static int mix(unsigned size, void *unused)
{
    (void)size;
    (void)unused;
    for (float weight = 1; !sceKernelWaitSema(semaphore, 1, NULL);) {
        weight = weight * 0.75F + (float)score->presses;
        score->mixed = score->mixed * 31 + sceKernelGetSystemTimeLow() + (uint32_t)(int)weight;
    }
    return 0;
}

void run(const char *program_path)
{
    (void)program_path;
    semaphore = sceKernelCreateSema("ticks", 0, 0, 100, NULL);
    spawn("mixer", mix, BETTER_PRIORITY, 0);
    sceKernelSetAlarm(ALARM_INTERVAL, ring, NULL);
    for (pad_sample pad; sceCtrlReadBufferPositive(&pad, 1) >= 0;) {
        score->presses += (pad.buttons & CROSS) != 0;
        if (++score->frames % REPORT_INTERVAL == 0)
            print("%d %d %x\n", score->frames, score->presses, score->mixed);
    }
}
