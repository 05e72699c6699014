/* Lists the firmware's fonts, and reads some of its files. */
#include "tests/psp/guest/runtime.h"

static void read_file(const char *path)
{
    static uint8_t bytes[64 << 10];
    int file = sceIoOpen(path, OPEN_READ, 0);
    int size = file < 0 ? file : sceIoRead(file, bytes, sizeof bytes);
    uint32_t sum = 0;
    for (int i = 0; i < size; i++)
        sum = sum * 31 + bytes[i];
    print("%s: %x bytes, sum %x\n", path, size, sum);
}

void run(const char *program_path)
{
    (void)program_path;
    static folder_entry entry;
    int count = 0;
    for (int folder = sceIoDopen("flash0:/font"); sceIoDread(folder, &entry) > 0;)
        count += entry.name[0] != '.';
    print("%d fonts\n", count);
    read_file("flash0:/font/jpn0.pgf");
    read_file("flash0:/FONT/LTN15.PGF");
    read_file("flash0:/vsh/etc/version.txt");
    print("writing gives %x\n", sceIoOpen("flash0:/font/jpn0.pgf", OPEN_WRITE | OPEN_CREATE | 0x400, 0));
}
