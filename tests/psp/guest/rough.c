/* Uses calls in ways that could cost the host its life or its time. */
#include "engine/psp/gpu/commands.h"
#include "tests/psp/guest/runtime.h"

#define COMMAND(code, argument) ((uint32_t)(code) << 24 | ((uint32_t)(argument)&0xffffff))

static void decode_over_the_decoder(void)
{
    /* A RIFF header of ATRAC3 with frames of 192 bytes. */
    static uint32_t file[4096] = {0x46464952, 16000, 0x45564157, 0x20746d66, 16,      0x00020270,
                                  44100,      0,     192,        0x61746164, 192 * 50};
    int id = sceAtracSetDataAndGetID(file, sizeof file);
    int answers[3];
    print("decoded %x\n", sceAtracDecodeData(id, sceAtracGetContextAddress(id), answers, answers + 1, answers + 2));
}

static void draw_and_break_for_ever(void)
{
    enum { CORNERS = 200, SCREEN = 271 << 10 | 479, SHORT_POSITION = 2 << 7, COLOR_8888 = 7 << 2 };
    static struct {
        uint32_t color;
        int16_t x, y, z;
    } corners[CORNERS];
    for (int i = 1; i < CORNERS; i += 2) {
        corners[i].x = 480;
        corners[i].y = 272;
    }
    uint32_t list[] = {
        COMMAND(GE_FRAME_STRIDE, 512),
        COMMAND(GE_REGION_END, SCREEN),
        COMMAND(GE_SCISSOR_END, SCREEN),
        COMMAND(GE_VERTEX_TYPE, GE_VERTEX_THROUGH | SHORT_POSITION | COLOR_8888),
        COMMAND(GE_BASE, (uintptr_t)corners >> 8),
        COMMAND(GE_VERTEX_ADDRESS, (uintptr_t)corners),
        COMMAND(GE_PRIMITIVE, GE_SPRITES << 16 | CORNERS),
        COMMAND(GE_FINISH, 0),
        COMMAND(GE_END, 0),
    };
    for (;;) {
        sceGeListEnQueue(list, NULL, -1, NULL);
        sceGeBreak(1, NULL);
    }
}

void run(const char *program_path)
{
    (void)program_path;
    static folder_entry entry;
    for (int folder = sceIoDopen("host0:/"); sceIoDread(folder, &entry) > 0;)
        print("%s\n", entry.name);
    sceKernelLoadModule("flash0:/kd/imaginary.prx", 0, NULL);
    decode_over_the_decoder();
    draw_and_break_for_ever();
}
