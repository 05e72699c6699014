/* Which calls let another thread run, and which one then does. */
#include "tests/psp/guest/runtime.h"

static int say(unsigned size, void *number)
{
    (void)size;
    print("  thread %d runs\n", *(int *)number);
    return *(int *)number;
}

static int sleep_and_say(unsigned size, void *number)
{
    sceKernelSleepThread();
    return say(size, number);
}

static int delay_and_say(unsigned size, void *number)
{
    sceKernelDelayThread(1000 * *(unsigned *)number);
    return say(size, number);
}

static int on_notice(int count, int argument, void *common)
{
    print("  callback %s: %d notices, the last %d\n", common, count, argument);
    return 0;
}

void run(const char *program_path)
{
    (void)program_path;
    print("starting\n");
    int worse = spawn("worse", say, WORSE_PRIORITY, 3);
    spawn("equal", say, MAIN_PRIORITY, 2);
    spawn("better", say, BETTER_PRIORITY, 1);
    print("rotating\n");
    sceKernelRotateThreadReadyQueue(0);
    print("joining\n");
    print("its status is %d\n", sceKernelWaitThreadEnd(worse, NULL));

    int sleeper = spawn("sleeper", sleep_and_say, BETTER_PRIORITY, 4);
    int state = sceKernelSuspendDispatchThread();
    sceKernelWakeupThread(sleeper);
    print("woken with dispatching off, where a delay gives %x\n", sceKernelDelayThread(1));
    sceKernelResumeDispatchThread(state);

    print("promoting\n");
    sceKernelChangeThreadPriority(spawn("promoted", say, WORSE_PRIORITY, 5), BETTER_PRIORITY);

    print("spinning\n");
    spawn("later", delay_and_say, BETTER_PRIORITY, 7);
    spawn("sooner", delay_and_say, BETTER_PRIORITY, 6);
    int starved = spawn("starved", say, MAIN_PRIORITY, 8);
    for (unsigned start = sceKernelGetSystemTimeLow(); sceKernelGetSystemTimeLow() - start < 40000;)
        continue;
    sceKernelTerminateDeleteThread(starved);

    int callback = sceKernelCreateCallback("callback", on_notice, "ours");
    sceKernelNotifyCallback(callback, 10);
    sceKernelNotifyCallback(callback, 11);
    sceKernelDelayThread(100);
    print("notified\n");
    sceKernelDelayThreadCB(100);
}
