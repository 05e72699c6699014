/* Uses what homebrew expects of a console with custom firmware, and calls the system by number. */
#include "tests/psp/guest/runtime.h"

/* sceDisplayGetVcount, from a delay slot as in a stub, and sceDisplayWaitVblankStart in line. */
unsigned count_frames_by_number(void);
void wait_by_number(void);
void call_unknown_number(void);
__asm__(".set push\n.set noreorder\n"
        "count_frames_by_number: jr $ra\nsyscall 0x2143\n"
        "wait_by_number: syscall 0x2147\nsyscall 0x2147\njr $ra\nnop\n"
        "call_unknown_number: syscall 0x2fff\n"
        ".set pop\n");

void run(const char *program_path)
{
    (void)program_path;
    static char path[256];
    kuKernelInitFileName(path);
    print("model %x, SE %x, WLAN %x, '%s'\n", kuKernelGetModel(), sctrlHENIsSE(), sceWlanGetSwitchState(), path);
    print("the firmware's module is at %x\n", sceKernelFindModuleByName("sceModuleManager"));
    sceKernelAllocPartitionMemory(USER_PARTITION, "heap", 0, sceKernelTotalFreeMemSize() - 1024, NULL);
    print("a driver loads as the user %d, as the kernel %d\n", sceKernelLoadModule("driver.prx", 0, NULL) > 0,
          kuKernelLoadModule("driver.prx", 0, NULL) > 0);
    unsigned before = count_frames_by_number();
    wait_by_number();
    print("waited %d frames\n", count_frames_by_number() - before);
    if (sceIoOpen("unknown", OPEN_READ, 0) >= 0)
        call_unknown_number();
    sctrlKernelLoadExecVSHMs2("ms0:/next.pbp", NULL);
}
