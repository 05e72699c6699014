/* Counts on lying in a certain folder of the Memory Stick. */
#include "tests/psp/guest/runtime.h"

static void show(const char *path)
{
    static char text[16];
    int size = sceIoRead(sceIoOpen(path, OPEN_READ, 0), text, sizeof text - 1);
    text[size < 0 ? 0 : size] = '\0';
    print("'%s'\n", text);
}

void run(const char *program_path)
{
    print("%s\n", program_path);
    show("ms0:/PSP/GAME/Mine/level.txt");
    sceIoWrite(sceIoOpen("ms0:/psp/game/mine/score.txt", OPEN_WRITE | OPEN_CREATE, 0), "100", 3);
    show("score.txt");
}
