/* A libretro core with a toy game that uses all that a player can change from a frontend. As with real cores, its
 * sound has a part that no state holds, and it takes in some of a bad state before it refuses it. */
#include "tests/cores/core_defaults.h"
#include "tests/retroarch/cart.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { SIDE = 16, PAIRS = 800, BULK_STEP = 64 };

static cart_ram ram;
static uint8_t battery[CART_BATTERY_SIZE];
static uint8_t content_speed;
static uint8_t speed;
static uint8_t cheat;
static uint8_t disc;
static int16_t hum;
static unsigned first_device;

void retro_set_environment(retro_environment_t callback)
{
    static struct retro_variable options[] = {
        {"cart_speed", "Speed; 1|2|5"}, {"cart_needs", "Needs; nothing|gpu|luck|time_to_save"}, {0}};
    environment = callback;
    environment(RETRO_ENVIRONMENT_SET_VARIABLES, options);
}

void retro_get_system_info(struct retro_system_info *info)
{
    *info = (struct retro_system_info){.library_name = "Cart", .library_version = "1", .valid_extensions = "toy"};
}

void retro_get_system_av_info(struct retro_system_av_info *info)
{
    *info = (struct retro_system_av_info){.timing = {.fps = 60, .sample_rate = 48000}};
}

static const char *option(const char *key)
{
    struct retro_variable variable = {.key = key};
    return environment(RETRO_ENVIRONMENT_GET_VARIABLE, &variable) ? variable.value : "";
}

static void read_speed(void)
{
    speed = (uint8_t)(content_speed * strtoul(option("cart_speed"), NULL, 10));
}

static bool move_lid(UNUSED bool is_open)
{
    return true;
}

static bool choose_disc(unsigned index)
{
    disc = (uint8_t)index;
    return true;
}

static unsigned count_discs(void)
{
    return 2;
}

bool retro_load_game(const struct retro_game_info *game)
{
    static struct retro_disk_control_callback drive = {
        .set_eject_state = move_lid, .set_image_index = choose_disc, .get_num_images = count_discs};
    static struct retro_memory_descriptor area = {.ptr = &ram, .len = sizeof ram};
    if (strcmp(option("cart_needs"), "gpu") == 0)
        return environment(RETRO_ENVIRONMENT_SET_HW_RENDER, &(struct retro_hw_render_callback){0});
    environment(RETRO_ENVIRONMENT_SET_DISK_CONTROL_INTERFACE, &drive);
    environment(RETRO_ENVIRONMENT_SET_MEMORY_MAPS, &(struct retro_memory_map){&area, 1});
    environment(RETRO_ENVIRONMENT_GET_SAVE_DIRECTORY, &(const char *){NULL});
    memset(&ram, 0, sizeof ram);
    memset(battery, 0, sizeof battery);
    hum = cheat = disc = 0;
    content_speed = *(const uint8_t *)game->data;
    read_speed();
    return true;
}

void retro_set_controller_port_device(unsigned port, unsigned device)
{
    if (port == 0)
        first_device = device;
}

void retro_reset(void)
{
    ram.resets++;
}

void retro_cheat_reset(void)
{
    cheat = 0;
}

void retro_cheat_set(UNUSED unsigned index, UNUSED bool enabled, const char *code)
{
    cheat = (uint8_t)strtoul(code, NULL, 10);
}

static void read_inputs(void)
{
    for (unsigned port = 0; port < CART_PADS; port++)
        if (read_input(port, RETRO_DEVICE_JOYPAD, 0, RETRO_DEVICE_ID_JOYPAD_RIGHT))
            ram.position[port] += speed;
    if (read_input(0, RETRO_DEVICE_JOYPAD, 0, RETRO_DEVICE_ID_JOYPAD_START))
        battery[0] = ++ram.coins;
    if (first_device == RETRO_DEVICE_ANALOG)
        ram.stick = (uint8_t)(read_input(0, RETRO_DEVICE_ANALOG, 0, RETRO_DEVICE_ID_ANALOG_Y) / 200);
    ram.mouse = (uint8_t)read_input(0, RETRO_DEVICE_MOUSE, 0, RETRO_DEVICE_ID_MOUSE_X);
}

void retro_run(void)
{
    bool updated = false;
    if (environment(RETRO_ENVIRONMENT_GET_VARIABLE_UPDATE, &updated) && updated)
        read_speed();
    if (!ram.frame)
        ram.coins = battery[0];
    read_inputs();
    ram.speed = speed;
    ram.lives = cheat;
    ram.disc = disc;
    ram.date = (uint32_t)time(NULL);
    if (strcmp(option("cart_needs"), "luck") == 0)
        ram.dice = (uint8_t)rand(); /* NOLINT(cert-msc30-c,cert-msc50-cpp): as real cores do */
    ram.bulk[ram.frame * BULK_STEP % CART_BULK] = (uint8_t)(ram.frame * 2654435761U >> 19);
    ram.frame++;
    uint16_t pixels[SIDE * SIDE] = {0};
    pixels[ram.position[0]] = 0x7fff;
    show(pixels, SIDE, SIDE, SIDE * sizeof *pixels);
    int16_t samples[2 * PAIRS] = {++hum};
    play(samples, PAIRS);
}

size_t retro_serialize_size(void)
{
    return sizeof ram;
}

bool retro_serialize(void *data, size_t size)
{
    if (strcmp(option("cart_needs"), "time_to_save") == 0) {
        ram.dice++;
        hum++;
    }
    return size == sizeof ram && memcpy(data, &ram, size);
}

bool retro_unserialize(const void *data, size_t size)
{
    memcpy(&ram, data, size < sizeof ram ? size : sizeof ram);
    return size == sizeof ram;
}

void *retro_get_memory_data(unsigned id)
{
    if (id == RETRO_MEMORY_SAVE_RAM)
        return battery;
    return id == RETRO_MEMORY_SYSTEM_RAM ? &ram : NULL;
}

size_t retro_get_memory_size(unsigned id)
{
    if (id == RETRO_MEMORY_SAVE_RAM)
        return sizeof battery;
    return id == RETRO_MEMORY_SYSTEM_RAM ? sizeof ram : 0;
}
