/* Reads, changes and lists files, and tries to leave its mounts. */
#include "tests/psp/guest/runtime.h"

static void show(const char *path)
{
    char text[64] = "";
    int file = sceIoOpen(path, OPEN_READ, 0);
    if (file < 0) {
        print("%s: error %x\n", path, file);
        return;
    }
    sceIoRead(file, text, sizeof text - 1);
    sceIoClose(file);
    print("%s: %s\n", path, text);
}

static void put(const char *path, int flags, const char *text, unsigned size)
{
    int file = sceIoOpen(path, OPEN_WRITE | flags, 0777);
    sceIoWrite(file, text, size);
    sceIoClose(file);
}

static void list(const char *path)
{
    static folder_entry entry;
    print("%s holds", path);
    for (int folder = sceIoDopen(path); sceIoDread(folder, &entry) > 0;)
        print(" %s", entry.name);
    print("\n");
}

static void read_in_background(const char *path)
{
    char text[8] = "";
    int64_t count = 0;
    int file = sceIoOpen(path, OPEN_READ, 0);
    sceIoLseek32(file, -4, 2);
    sceIoReadAsync(file, text, sizeof text - 1);
    sceIoWaitAsync(file, &count);
    print("the last %d bytes: %s\n", (int)count, text);
}

void run(const char *program_path)
{
    print("%s\n", program_path);
    show("data/Note.txt");
    show("DATA/NOTE.TXT");
    read_in_background("data/Note.txt");
    show("../secret.txt");
    show("host0:/../../secret.txt");
    show("host0:/data\\..\\..\\secret.txt");
    show("data/link");
    show("nosuch0:/secret.txt");

    put("data/Note.txt", OPEN_APPEND, " and guest", 10);
    put("data/new.txt", OPEN_CREATE, "new", 3);
    sceIoMkdir("ms0:/PSP/SAVEDATA/GAME", 0777);
    put("ms0:/PSP/SAVEDATA/GAME/SAVE.BIN", OPEN_CREATE, "saved", 5);
    sceIoRename("data/new.txt", "data/renamed.txt");
    sceIoRemove("data/doomed.txt");
    sceKernelDelayThread(100000);

    show("data/Note.txt");
    show("data/renamed.txt");
    show("data/doomed.txt");
    show("ms0:/PSP/SAVEDATA/GAME/SAVE.BIN");
    list("data");
}
