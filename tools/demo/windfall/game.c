#include "game.h"

#include "sound.h"

#define HOME_X 16
#define RIGHT_EDGE 224
#define BRANCH_Y 72
#define FRUIT_PER_DAY 10
#define LAST_DAY 9
#define TOP_SCORE 9999

/* windfall-User.txt has the addresses of the first six. */
uint8_t phase;
uint8_t day;
uint16_t score;
uint8_t carried;
uint8_t pile[MAX_PILE];
uint8_t hearts;
uint8_t hedgehog_x;
uint8_t faces_left;
uint8_t dazed;
struct drop drops[MAX_DROPS];

static uint8_t stored_today;
static uint8_t until_next_drop;
static uint16_t seed;

static uint8_t random_byte(void)
{
    seed = seed * 25173U + 13849U;
    return seed >> 8;
}

static void start_game(void)
{
    uint8_t i;

    for (i = 0; i < MAX_DROPS; ++i)
        drops[i].kind = NOTHING;
    phase = PLAYING;
    day = 1;
    score = 0;
    carried = 0;
    hearts = MAX_HEARTS;
    hedgehog_x = HOME_X;
    faces_left = 0;
    dazed = 0;
    stored_today = 0;
    until_next_drop = 1;
    /* As in an arcade game, the pattern is always the same, and can be learnt. */
    seed = 1985;
}

static void walk(uint8_t buttons)
{
    uint8_t speed = buttons & PAD_B ? 3 : 2;

    if (buttons & PAD_LEFT) {
        faces_left = 1;
        if (hedgehog_x > HOME_X)
            hedgehog_x -= speed;
    } else if (buttons & PAD_RIGHT) {
        faces_left = 0;
        if (hedgehog_x < RIGHT_EDGE)
            hedgehog_x += speed;
    }
}

/* A fruit is worth 1, 2 or 3, times the size of the load that it came home in. */
static void unload(void)
{
    uint8_t i;

    for (i = 0; i < carried; ++i)
        score += (pile[i] - APPLE + 1) * carried;
    if (score > TOP_SCORE)
        score = TOP_SCORE;
    stored_today += carried;
    carried = 0;
    if (stored_today >= FRUIT_PER_DAY && day < LAST_DAY) {
        stored_today -= FRUIT_PER_DAY;
        ++day;
    }
    sound_home();
}

static void catch_fruit(struct drop *fruit)
{
    if (carried > MAX_PILE)
        return;
    pile[carried] = fruit->kind;
    ++carried;
    fruit->kind = NOTHING;
    sound_catch(carried);
}

static void get_hurt(struct drop *burr)
{
    if (dazed)
        return;
    burr->kind = NOTHING;
    carried = 0;
    dazed = 90;
    --hearts;
    if (hearts == 0)
        phase = GAME_OVER;
    sound_hurt();
}

static void grow(struct drop *drop)
{
    /* The first day has no burrs, and each later one has more. */
    if (random_byte() < (day - 1) * 20)
        drop->kind = BURR;
    else
        drop->kind = APPLE + random_byte() % 3;
    drop->x = 64 + random_byte() % 168;
    drop->y = BRANCH_Y;
    drop->hanging = 30;
    until_next_drop = 54 - day * 4;
}

static uint8_t touches_hedgehog(const struct drop *drop)
{
    return drop->y >= GROUND_Y - 22 && drop->x + 8 > hedgehog_x && drop->x < hedgehog_x + HEDGEHOG_WIDTH;
}

static void fall(struct drop *drop)
{
    if (drop->hanging) {
        --drop->hanging;
        return;
    }
    drop->y += drop->y < 112 ? 1 : 2;
    if (drop->y > GROUND_Y - 6) {
        drop->kind = NOTHING;
        return;
    }
    if (!touches_hedgehog(drop))
        return;
    if (drop->kind == BURR)
        get_hurt(drop);
    else
        catch_fruit(drop);
}

void play_frame(uint8_t buttons)
{
    struct drop *drop;

    if (phase != PLAYING) {
        if (buttons & PAD_START)
            start_game();
        return;
    }
    walk(buttons);
    if (hedgehog_x <= HOME_X && carried)
        unload();
    if (dazed)
        --dazed;
    if (until_next_drop)
        --until_next_drop;
    for (drop = drops; drop < drops + MAX_DROPS; ++drop) {
        if (drop->kind != NOTHING)
            fall(drop);
        else if (until_next_drop == 0)
            grow(drop);
    }
}
