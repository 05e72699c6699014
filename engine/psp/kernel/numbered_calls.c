#include "engine/psp/kernel/numbered_calls.h"

#include "engine/psp/psp.h"

#include <stdio.h>

typedef struct numbered_library {
    uint32_t first;
    const char *prefix;
    const char *names; /* each followed by a space; "-" keeps the place of one that we have no name for */
} numbered_library;

/* The firmware numbers a library's functions in the order of its exports, which pspsdk's stubs keep. Where each library
 * begins follows from the ten numbers that pspautotests' demos/minifire uses, so only its libraries are here. */
static const numbered_library libraries[] = {
    {0x200d, "sceKernel",
     "CreateCallback DeleteCallback NotifyCallback CancelCallback GetCallbackCount CheckCallback "
     "ReferCallbackStatus SleepThread SleepThreadCB WakeupThread CancelWakeupThread SuspendThread ResumeThread "
     "WaitThreadEnd WaitThreadEndCB DelayThread DelayThreadCB DelaySysClockThread DelaySysClockThreadCB CreateSema "
     "DeleteSema SignalSema WaitSema WaitSemaCB PollSema CancelSema ReferSemaStatus CreateEventFlag "
     "DeleteEventFlag SetEventFlag ClearEventFlag WaitEventFlag WaitEventFlagCB PollEventFlag CancelEventFlag "
     "ReferEventFlagStatus CreateMbx DeleteMbx SendMbx ReceiveMbx ReceiveMbxCB PollMbx CancelReceiveMbx "
     "ReferMbxStatus CreateMsgPipe DeleteMsgPipe SendMsgPipe SendMsgPipeCB TrySendMsgPipe ReceiveMsgPipe "
     "ReceiveMsgPipeCB TryReceiveMsgPipe CancelMsgPipe ReferMsgPipeStatus CreateVpl DeleteVpl AllocateVpl "
     "AllocateVplCB TryAllocateVpl FreeVpl CancelVpl ReferVplStatus CreateFpl DeleteFpl AllocateFpl AllocateFplCB "
     "TryAllocateFpl FreeFpl CancelFpl ReferFplStatus - USec2SysClock USec2SysClockWide SysClock2USec "
     "SysClock2USecWide GetSystemTime GetSystemTimeWide GetSystemTimeLow SetAlarm SetSysClockAlarm CancelAlarm "
     "ReferAlarmStatus CreateVTimer DeleteVTimer GetVTimerBase GetVTimerBaseWide GetVTimerTime GetVTimerTimeWide "
     "SetVTimerTime SetVTimerTimeWide StartVTimer StopVTimer SetVTimerHandler SetVTimerHandlerWide "
     "CancelVTimerHandler ReferVTimerStatus CreateThread DeleteThread StartThread - ExitThread ExitDeleteThread "
     "TerminateThread TerminateDeleteThread SuspendDispatchThread ResumeDispatchThread ChangeCurrentThreadAttr "
     "ChangeThreadPriority RotateThreadReadyQueue ReleaseWaitThread GetThreadId GetThreadCurrentPriority "
     "GetThreadExitStatus CheckThreadStack GetThreadStackFreeSize ReferThreadStatus ReferThreadRunStatus "
     "ReferSystemStatus GetThreadmanIdList GetThreadmanIdType ReferThreadProfiler ReferGlobalProfiler "},
    {0x20b7, "sceKernel",
     "UtilsMd5Digest UtilsMd5BlockInit UtilsMd5BlockUpdate UtilsMd5BlockResult UtilsSha1Digest UtilsSha1BlockInit "
     "UtilsSha1BlockUpdate UtilsSha1BlockResult UtilsMt19937Init UtilsMt19937UInt GetGPI SetGPO LibcClock LibcTime "
     "LibcGettimeofday DcacheWritebackAll DcacheWritebackInvalidateAll DcacheWritebackRange "
     "DcacheWritebackInvalidateRange "},
    {0x20e9, "sceKernel", "LoadExec ExitGameWithStatus ExitGame RegisterExitCallback "},
    {0x213a, "sceDisplay",
     "SetMode GetMode GetFramePerSec SetHoldMode SetResumeMode SetFrameBuf GetFrameBuf IsForeground - GetVcount "
     "IsVblank WaitVblank WaitVblankCB WaitVblankStart WaitVblankStartCB GetCurrentHcount GetAccumulatedHcount "},
    {0x214c, "sceCtrl",
     "SetSamplingCycle GetSamplingCycle SetSamplingMode GetSamplingMode PeekBufferPositive PeekBufferNegative "
     "ReadBufferPositive ReadBufferNegative PeekLatch ReadLatch "},
};

static const char *next_name(const char *name)
{
    return strchr(name, ' ') + 1;
}

uint32_t psp_numbered_call_nid(uint32_t number)
{
    for (const numbered_library *library = libraries; library < libraries + RTR_COUNT(libraries); library++) {
        const char *name = library->names;
        for (uint32_t own = library->first; *name && own != number; own++)
            name = next_name(name);
        if (!*name || *name == '-')
            continue;
        char whole[64];
        snprintf(whole, sizeof whole, "%s%.*s", library->prefix, (int)strcspn(name, " "), name);
        return psp_nid(whole);
    }
    return 0;
}
