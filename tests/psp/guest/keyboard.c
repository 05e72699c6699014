/* Asks twice for a name of at most three letters. */
#include "tests/psp/guest/runtime.h"

enum { CLOSED, OPENING, VISIBLE, FINISHED };

static void ask(void)
{
    static uint16_t name[8];
    static keyboard_field field = {.prompt = u"Name?", .initial = u"Hx", .capacity = 8, .output = name, .limit = 3};
    static keyboard_request request = {{sizeof request, 1, 1, {0}}, 1, &field, {0}};
    sceUtilityOskInitStart(&request);
    for (int status; (status = sceUtilityOskGetStatus()) != CLOSED; sceDisplayWaitVblankStart()) {
        if (status == VISIBLE)
            sceUtilityOskUpdate(1);
        else if (status == FINISHED)
            sceUtilityOskShutdownStart();
    }
    static char text[8];
    for (int i = 0; i < 8; i++)
        text[i] = (char)name[i];
    print("%d '%s'\n", field.result, text);
}

void run(const char *program_path)
{
    (void)program_path;
    ask();
    ask();
}
