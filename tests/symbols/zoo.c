/* Variables of many types, for the consoles of tests/debug/overrun. With PADDED they all move, and with HARDER the
 * game plays differently from its tenth turn. */
#include "tests/debug/overrun/game.h"

#ifdef PADDED
unsigned char padding[8] = {1};
#endif

struct enemy {
    short x;
    unsigned char kind;
    signed char mood;
};

unsigned char health = 200;
unsigned score;
unsigned char flags = 5;
struct enemy enemies[3];
struct enemy *target;
static unsigned char trail[8];

#ifndef __CC65__
enum weather { STORM = -1, CALM } weather = STORM;
float speed = 1.5f;
long long distance = -5000000000;
short grid[2][3] = {{1, 2, 3}, {4, -5, 6}};
struct {
    unsigned awake : 1, armed : 1, level : 6;
    union {
        unsigned char low;
        unsigned short both;
    };
} hero = {.armed = 1, .level = 9, .both = 0x1234};

static inline __attribute__((always_inline)) void leave_trail(void)
#else
static void leave_trail(void)
#endif
{
    ((volatile unsigned char *)trail)[score & 7] = health; /* the trail */
}

void take_turn(void)
{
    static unsigned char turns;
    turns++;
    score += 300;
    enemies[2].x -= 2;
    leave_trail(); /* the call */
    health--;
#ifdef HARDER
    if (turns >= 10)
        health--;
#endif
}

void play(void)
{
    target = &enemies[2];
    for (;;) {
        wait_for_frame();
        take_turn();
    }
}
