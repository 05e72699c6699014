/* A libretro core with a toy game, whose option `toy_fault` makes it misbehave as real cores do. Built with
 * TOY_BUG_FRAME, it stands for another build that moves the player wrongly on that frame, and crackles
 * CRACKLE_DELAY frames later. */
#include "tests/cores/core_defaults.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#ifndef TOY_BUG_FRAME
#define TOY_BUG_FRAME UINT32_MAX
#endif

enum { SIDE = 16, FAULT_FRAME = 500, FORGETFUL_FROM = 2000, SAMPLES_PER_FRAME = 800, CRACKLE_DELAY = 2000 };

static struct {
    uint32_t frame;    /* at 0x00 */
    uint32_t seconds;  /* 0x04 */
    uint8_t position;  /* 0x08 */
    uint8_t speed;     /* 0x09: the content's first byte */
    uint8_t echo;      /* 0x0a */
    uint8_t noise[53]; /* so that a recording has some bulk */
} ram;

static uint8_t unsaved; /* what a forgetful core leaves out of its states */
static const char *fault;

void retro_set_environment(retro_environment_t callback)
{
    static struct retro_variable options[] = {
        {"toy_fault", "Fault; none|crash|exit|forgetful|slow|hang|short|jumpy|droning"}, {0}};
    environment = callback;
    environment(RETRO_ENVIRONMENT_SET_VARIABLES, options);
}

void retro_get_system_info(struct retro_system_info *info)
{
    *info = (struct retro_system_info){.library_name = "Toy", .library_version = "1"};
}

void retro_get_system_av_info(struct retro_system_av_info *info)
{
    *info = (struct retro_system_av_info){.timing = {.fps = 60, .sample_rate = 48000}};
}

bool retro_load_game(const struct retro_game_info *game)
{
    struct retro_variable option = {.key = "toy_fault"};
    environment(RETRO_ENVIRONMENT_GET_VARIABLE, &option);
    fault = option.value;
    memset(&ram, 0, sizeof ram);
    unsaved = 0;
    ram.speed = *(const uint8_t *)game->data;
    return true;
}

void retro_reset(void)
{
    ram.position = 0;
}

static bool is_pressed(unsigned button)
{
    return read_input(0, RETRO_DEVICE_JOYPAD, 0, button);
}

/* $TOY_SPECK gives 15 bits to each of two pixels, on frame $TOY_SPECK_FRAME alone. */
static void draw_speck(uint16_t pixels[2])
{
    const char *speck = getenv("TOY_SPECK");
    const char *frame = getenv("TOY_SPECK_FRAME");
    if (!speck || !frame || strtoul(frame, NULL, 10) != ram.frame)
        return;
    unsigned long bits = strtoul(speck, NULL, 10);
    pixels[0] = (uint16_t)(bits >> 15);
    pixels[1] = bits & 0x7fff;
}

void retro_run(void)
{
    if (ram.frame == FAULT_FRAME && strcmp(fault, "crash") == 0)
        abort();
    if (ram.frame == FAULT_FRAME && strcmp(fault, "exit") == 0)
        exit(0);
    while (ram.frame == FAULT_FRAME && strcmp(fault, "hang") == 0)
        pause();
    if (strcmp(fault, "slow") == 0)
        usleep(100);
    if (ram.frame >= FORGETFUL_FROM && strcmp(fault, "forgetful") == 0)
        ram.echo = ++unsaved;
    int direction = is_pressed(RETRO_DEVICE_ID_JOYPAD_RIGHT) - is_pressed(RETRO_DEVICE_ID_JOYPAD_LEFT);
    ram.position = (uint8_t)(ram.position + direction * ram.speed + (ram.frame == TOY_BUG_FRAME));
    ram.seconds = (uint32_t)time(NULL);
    ram.noise[ram.frame % sizeof ram.noise] = (uint8_t)(ram.frame * ram.frame * 2654435761U >> 19);
    uint16_t pixels[SIDE * SIDE] = {0};
    draw_speck(pixels + (size_t)SIDE * SIDE - 2);
    ram.frame++;
    pixels[ram.position] = 0x7fff;
    show(pixels, SIDE, SIDE, SIDE * sizeof *pixels);
    int16_t click[2 * SAMPLES_PER_FRAME] = {INT16_MAX, INT16_MAX};
    click[2] = TOY_BUG_FRAME != UINT32_MAX && ram.frame - 1 == TOY_BUG_FRAME + CRACKLE_DELAY;
    if (strcmp(fault, "droning") == 0)
        click[3] = ++unsaved;
    play(click, SAMPLES_PER_FRAME);
}

size_t retro_serialize_size(void)
{
    return sizeof ram;
}

bool retro_serialize(void *data, size_t size)
{
    if (strcmp(fault, "jumpy") == 0)
        ram.echo++;
    return size == sizeof ram && memcpy(data, &ram, size);
}

bool retro_unserialize(const void *data, size_t size)
{
    return size == sizeof ram && memcpy(&ram, data, size);
}

void *retro_get_memory_data(unsigned id)
{
    return id == RETRO_MEMORY_SYSTEM_RAM ? &ram : NULL;
}

size_t retro_get_memory_size(unsigned id)
{
    if (id != RETRO_MEMORY_SYSTEM_RAM)
        return 0;
    return fault && strcmp(fault, "short") == 0 ? sizeof ram / 2 : sizeof ram;
}
