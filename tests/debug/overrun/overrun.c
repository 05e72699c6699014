/* A planted bug: each press of A puts an item in the bag, and the ninth lands on `lives`. B copies the bag. */
#include "tests/debug/overrun/game.h"

enum { BAG_SIZE = 8, ITEM = 77 + REBUILT };

unsigned char bag[BAG_SIZE] = {1};
unsigned char lives = 3;
unsigned char item_count;
unsigned char held;
unsigned frames;
unsigned long saved_bag[BAG_SIZE / 4];

void pick_up(unsigned char item)
{
    bag[item_count] = item; /* the overrun */
    ++item_count;
}

void play_frame(unsigned char buttons)
{
    unsigned char pressed = buttons & ~held;
    held = buttons;
    if (pressed & BUTTON_A)
        pick_up(ITEM); /* the call */
    if (pressed & BUTTON_B)
        copy_quickly(saved_bag, bag, BAG_SIZE); /* the copy */
    ++frames;
}

void play(void)
{
    for (;;)
        play_frame(wait_for_frame()); /* the loop */
}
