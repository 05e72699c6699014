/* Steers a square by the pad and the stick, with a sound. START asks whether to save, and then saves its place. */
#include "tests/psp/guest/runtime.h"

#include "engine/psp/gpu/commands.h"

enum { START = 0x8, RIGHT = 0x20, STICK_CENTRE = 128, SIDE = 16, STRIDE = 512, SAMPLES = 64 };
enum { DIALOG_VISIBLE = 2, DIALOG_FINISHED = 3, ASKS_YES_OR_NO = 0x10, ANSWER_YES = 1, AUTOSAVE = 1 };

typedef struct vertex {
    uint32_t color;
    int16_t x, y, z;
} vertex;

static vertex vertices[4] = {{0x400000, 0, 0, 0}, {0x400000, 480, 272, 0}, {0x00ffff, 0, 0, 0}, {0x00ffff, 0, 0, 0}};
static char *const vram = (char *)0x04000000;

static uint32_t word(enum ge_command command, uint32_t argument)
{
    return (uint32_t)command << GE_COMMAND_SHIFT | (argument & GE_ARGUMENT_MASK);
}

static void draw(int x, int y)
{
    for (int corner = 0; corner < 2; corner++) {
        vertices[2 + corner].x = (int16_t)(x + corner * SIDE);
        vertices[2 + corner].y = (int16_t)(y + corner * SIDE);
    }
    const uint32_t list[] = {
        word(GE_FRAME_STRIDE, STRIDE),
        word(GE_FRAME_FORMAT, GE_FORMAT_8888),
        word(GE_REGION_END, 271 << 10 | 479),
        word(GE_SCISSOR_END, 271 << 10 | 479),
        word(GE_VERTEX_TYPE, GE_VERTEX_THROUGH | 2 << 7 | 7 << 2),
        word(GE_BASE, (uintptr_t)vertices >> 8),
        word(GE_VERTEX_ADDRESS, (uintptr_t)vertices),
        word(GE_PRIMITIVE, GE_SPRITES << 16 | 4),
        word(GE_FINISH, 0),
        word(GE_END, 0),
    };
    sceGeListEnQueue(list, NULL, -1, NULL);
    sceGeDrawSync(0);
}

static void run_dialog(int (*status)(void), int (*update)(int), int (*close)(void))
{
    for (int now; (now = status()) > 0; sceDisplayWaitVblankStart())
        if (now == DIALOG_VISIBLE)
            update(1);
        else if (now == DIALOG_FINISHED)
            close();
}

static void offer_to_save(int x)
{
    static message_request question = {{sizeof question, 1, 1, {0}}, 0, 1, 0, "Save?", ASKS_YES_OR_NO, 0};
    static save_request request = {.header.size = sizeof request, .mode = AUTOSAVE, .game = "SQUARE", .file = "X.BIN"};
    sceUtilityMsgDialogInitStart(&question);
    run_dialog(sceUtilityMsgDialogGetStatus, sceUtilityMsgDialogUpdate, sceUtilityMsgDialogShutdownStart);
    if (question.answer == ANSWER_YES) {
        request.data = &x;
        request.capacity = request.size = sizeof x;
        sceUtilitySavedataInitStart(&request);
        run_dialog(sceUtilitySavedataGetStatus, sceUtilitySavedataUpdate, sceUtilitySavedataShutdownStart);
    }
    int saved = 0;
    sceIoRead(sceIoOpen("ms0:/PSP/SAVEDATA/SQUARE/X.BIN", OPEN_READ, 0), &saved, sizeof saved);
    print("saved %d\n", saved);
}

void run(const char *program_path)
{
    static const int16_t click[2 * SAMPLES] = {INT16_MAX};
    char greeting[32] = "";
    sceIoRead(sceIoOpen("disc0:/PSP_GAME/USRDIR/greeting.txt", OPEN_READ, 0), greeting, sizeof greeting - 1);
    print("%s %s\n", program_path, greeting);
    int channel = sceAudioChReserve(-1, SAMPLES, 0);
    sceCtrlSetSamplingMode(1);
    sceDisplaySetFrameBuf(vram, STRIDE, GE_FORMAT_8888, 1);
    pad_sample pad;
    for (int x = 0, y = 0; sceCtrlReadBufferPositive(&pad, 1) >= 0; draw(x, y)) {
        x += (pad.buttons & RIGHT) != 0;
        y += pad.axes[1] > STICK_CENTRE;
        if (pad.buttons & RIGHT)
            sceAudioOutput(channel, 0x8000, click);
        if (pad.buttons & START)
            offer_to_save(x);
    }
}
