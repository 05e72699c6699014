/* Counts its runs in a save and in a file beside itself. Then on each frame it prints what one instruction gives. */
#include "tests/psp/guest/runtime.h"

static void count_run(const char *path)
{
    char count = '0';
    int file = sceIoOpen(path, OPEN_READ, 0);
    sceIoRead(file, &count, 1);
    sceIoClose(file);
    count++;
    file = sceIoOpen(path, OPEN_WRITE | OPEN_CREATE, 0777);
    sceIoWrite(file, &count, 1);
    sceIoClose(file);
    print("run %d\n", count - '0');
}

/* It compiles to a return, and the load of the number in its delay slot. Being weak, it is really called. */
__attribute__((weak)) int answer(void)
{
    return 42;
}

void run(const char *program_path)
{
    (void)program_path;
    print("%x\n", (unsigned)answer + 4);
    sceIoMkdir("ms0:/PSP/SAVEDATA/TEST00001", 0777);
    count_run("ms0:/PSP/SAVEDATA/TEST00001/DATA.BIN");
    count_run("scores.txt");
    for (;;) {
        sceDisplayWaitVblankStart();
        print("%d ", answer());
    }
}
