/* Windfall: a hedgehog catches fruit on its spines, and carries it home. The rules, which know no hardware. */
#ifndef WINDFALL_GAME_H
#define WINDFALL_GAME_H

#include <stdint.h>

#define MAX_PILE 6
#define MAX_HEARTS 3
#define MAX_DROPS 5

#define HEDGEHOG_WIDTH 24
#define GROUND_Y 200

enum { PAD_RIGHT = 0x01, PAD_LEFT = 0x02, PAD_START = 0x10, PAD_B = 0x40 };
enum { TITLE, PLAYING, GAME_OVER };

/* What can fall. Each number is also that of its tile. */
enum { NOTHING, APPLE = 9, PEAR, PLUM, BURR };

struct drop {
    uint8_t kind;
    uint8_t x;
    uint8_t y;
    uint8_t hanging; /* frames until it lets go */
};

extern uint8_t phase;
extern uint8_t day;
extern uint16_t score;
extern uint8_t carried;
extern uint8_t pile[MAX_PILE];
extern uint8_t hearts;
extern uint8_t hedgehog_x;
extern uint8_t faces_left;
extern uint8_t dazed; /* frames until a burr can hurt again */
extern struct drop drops[MAX_DROPS];

void play_frame(uint8_t buttons);

#endif
