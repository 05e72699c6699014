/* Alarms, stopwatches and the calendar, and the digests and random numbers that have published answers. */
#include "tests/psp/guest/runtime.h"

static unsigned ring(void *common)
{
    static unsigned count;
    print("  alarm %s at %d ms, where a delay gives %x\n", common, sceKernelGetSystemTimeLow() / 10000 * 10,
          sceKernelDelayThread(1));
    return ++count < 2 ? 20000 : 0;
}

static unsigned tick(int timer, const uint64_t *schedule)
{
    print("  stopwatch at %d, where stopping it gives %x\n", (unsigned)*schedule, sceKernelStopVTimer(timer));
    return 20000;
}

static void use_timers(void)
{
    sceKernelSetAlarm(10000, ring, "ours");
    sceKernelDelayThread(100000);
    int timer = sceKernelCreateVTimer("stopwatch", NULL);
    sceKernelSetVTimerHandler(timer, &(uint64_t){5000}, tick, NULL);
    sceKernelStartVTimer(timer);
    sceKernelDelayThread(30000);
    sceKernelStopVTimer(timer);
    sceKernelDelayThread(30000);
    print("stopped at %d ms\n", (unsigned)sceKernelGetVTimerTimeWide(timer) / 1000);
}

static void use_calendar(void)
{
    char text[64];
    uint64_t now;
    sceKernelDelayThread(2000000);
    sceRtcGetCurrentTick(&now);
    sceRtcFormatRFC2822(text, &now, -330);
    print("%s\n", text);
    sceRtcGetTick(&(date){2024, 1, 31, 23, 59, 58, 250000}, &now);
    sceRtcTickAddMonths(&now, &now, 1);
    sceRtcFormatRFC3339(text, &now, 0);
    print("%s is weekday %d\n", text, sceRtcGetDayOfWeek(2024, 2, 29));
    sceRtcParseDateTime(&now, "Fri, 31 Dec 1999 23:30:00 -0100");
    sceRtcFormatRFC3339(text, &now, 60);
    print("%s\n", text);
    print("a day that never was gives %x\n", sceRtcParseDateTime(&now, "2023-02-29T00:00:00Z"));
}

static void print_digest(const char *name, const uint8_t *digest, int size)
{
    print("%s ", name);
    for (int i = 0; i < size; i++)
        print("%x%x", digest[i] >> 4, digest[i] & 15);
    print("\n");
}

static void use_utilities(void)
{
    static uint64_t context[320];
    uint8_t digest[20];
    sceKernelUtilsMd5Digest("abc", 3, digest);
    print_digest("MD5", digest, 16);
    sceKernelUtilsSha1BlockInit(context);
    sceKernelUtilsSha1BlockUpdate(context, "a", 1);
    sceKernelUtilsSha1BlockUpdate(context, "bc", 2);
    sceKernelUtilsSha1BlockResult(context, digest);
    print_digest("SHA-1", digest, 20);
    sceKernelUtilsMt19937Init(context, 5489);
    for (int i = 1; i < 10000; i++)
        sceKernelUtilsMt19937UInt(context);
    print("number 10000 is %d\n", sceKernelUtilsMt19937UInt(context));
}

void run(const char *program_path)
{
    (void)program_path;
    use_timers();
    use_calendar();
    use_utilities();
}
