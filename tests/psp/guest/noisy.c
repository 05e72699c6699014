/* Fills a buffer with noise on every frame, as a game that draws into RAM does. */
#include "tests/psp/guest/runtime.h"

uint32_t canvas[8192];

void run(const char *program_path)
{
    (void)program_path;
    for (uint32_t noise = 1;; sceDisplayWaitVblankStart()) {
        for (unsigned i = 0; i < sizeof canvas / sizeof *canvas; i++) {
            noise ^= noise << 13;
            noise ^= noise >> 17;
            canvas[i] = noise ^= noise << 5;
        }
    }
}
