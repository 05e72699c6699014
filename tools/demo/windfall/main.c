#include "console.h"
#include "game.h"
#include "screen.h"
#include "sound.h"

void main(void)
{
    draw_orchard();
    start_sound();
    for (;;) {
        play_frame(read_pad());
        draw_frame();
        play_music();
        show_frame();
    }
}
