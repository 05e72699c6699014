/* Changes a texture and VRAM straight after each display list, and checks that the list drew from what was there
 * before. */
#include "tests/psp/guest/runtime.h"

#include "engine/psp/gpu/commands.h"

enum {
    WIDTH = 480,
    HEIGHT = 272,
    STRIDE = 512,
    BUFFER_SIZE = STRIDE * HEIGHT * 4,
    FRAME_COUNT = 24,
    COLORS = 0xffffff
};
enum { VRAM = 0x04000000, TEXTURE = 0x09000000, LAST_PIXEL = (HEIGHT - 1) * STRIDE + WIDTH - 1, RUN = 64 };

static volatile uint32_t *const texel = (uint32_t *)TEXTURE;
static unsigned checks;

static uint32_t word(enum ge_command command, uint32_t argument)
{
    return (uint32_t)command << GE_COMMAND_SHIFT | (argument & GE_ARGUMENT_MASK);
}

/* Covers the buffer with the one texel, and gives its colour. */
static uint32_t draw(uint32_t buffer)
{
    static const int16_t corners[] = {0, 0, 0, WIDTH, HEIGHT, 0};
    const uint32_t list[] = {
        word(GE_FRAME_ADDRESS, buffer),
        word(GE_FRAME_STRIDE, STRIDE),
        word(GE_FRAME_FORMAT, GE_FORMAT_8888),
        word(GE_REGION_END, (HEIGHT - 1) << 10 | (WIDTH - 1)),
        word(GE_SCISSOR_END, (HEIGHT - 1) << 10 | (WIDTH - 1)),
        word(GE_ENABLE_TEXTURE, 1),
        word(GE_TEXTURE_ADDRESS, TEXTURE),
        word(GE_TEXTURE_STRIDE, TEXTURE >> 8 | 4),
        word(GE_TEXTURE_FORMAT, GE_FORMAT_8888),
        word(GE_TEXTURE_FUNCTION, GE_REPLACE),
        word(GE_VERTEX_TYPE, GE_VERTEX_THROUGH | 2 << 7),
        word(GE_BASE, (uintptr_t)corners >> 8),
        word(GE_VERTEX_ADDRESS, (uintptr_t)corners),
        word(GE_PRIMITIVE, GE_SPRITES << 16 | 2),
        word(GE_FINISH, 0),
        word(GE_END, 0),
    };
    uint32_t color = *texel;
    sceGeListEnQueue(list, NULL, -1, NULL);
    sceGeDrawSync(0);
    return color;
}

static void expect(const char *what, uint32_t pixel, uint32_t color)
{
    checks++;
    if ((pixel ^ color) & COLORS)
        print("%s: %x, not %x\n", what, pixel, color);
}

/* Often enough for the recompiler to take the loop. */
static void expect_last_row(const char *what, const volatile uint32_t *pixels, uint32_t color)
{
    for (unsigned i = 0; i < RUN; i++)
        expect(what, pixels[LAST_PIXEL - i], color);
}

void run(const char *program_path)
{
    (void)program_path;
    for (uint32_t frame = 0; frame < FRAME_COUNT; frame++) {
        uint32_t buffer = VRAM + frame % 2 * BUFFER_SIZE, copy[RUN];
        volatile uint32_t *pixels = (uint32_t *)buffer;

        uint32_t color = draw(buffer);
        *texel += 0x030507;
        expect_last_row("a load", pixels, color);

        color = draw(buffer);
        *texel += 0x110000;
        sceDmacMemcpy(copy, (const uint32_t *)buffer + LAST_PIXEL + 1 - RUN, sizeof copy);
        expect("a copy", copy[0], color);

        draw(buffer);
        for (unsigned i = 0; i < RUN; i++)
            pixels[LAST_PIXEL - i] = frame;
        expect_last_row("a store", pixels, frame);

        /* This one is still being drawn when the frame ends. */
        draw(buffer);
        sceDisplaySetFrameBuf((void *)buffer, STRIDE, GE_FORMAT_8888, 1);
        sceDisplayWaitVblankStart();
    }
    print("%d checks\n", checks);
}
