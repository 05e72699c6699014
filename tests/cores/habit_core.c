/* A libretro core with the habits of real ones. $HABITS lists them, and $HABIT_TITLE is the name that it gives itself.
 * It always insists on RetroArch's order of calls.
 *
 * Its game counts frames in the first byte of RAM, the first byte of cartridge RAM, and the last byte of each. Byte 1
 * of RAM is the pad, in libretro's bit order. */
#include "tests/cores/core_defaults.h"

#include <stdlib.h>
#include <string.h>

enum { RAM_SIZE = 0x800, CART_SIZE = 0x2000, CART_ADDRESS = 0x6000, PAGE = 0x100, CART_PAGES = CART_SIZE / PAGE };
enum { READY_AFTER = 5, GROWS_AT = 100, GROWTH = 4096, PADDING = 2 * CART_SIZE, FREED = 0xdd };

static uint8_t rams[2][RAM_SIZE];
static uint8_t cart[CART_SIZE];
static uint8_t *ram;
static unsigned runs;
static uint8_t unsaved;
static bool initialised;
static bool size_was_asked;

static bool has(const char *habit)
{
    const char *habits = getenv("HABITS");
    return habits && strstr(habits, habit);
}

static uint8_t *cart_page(size_t page)
{
    return cart + PAGE * (has("shuffled") ? CART_PAGES - 1 - page : page);
}

static void send_map(void)
{
    struct retro_memory_descriptor entries[1 + CART_PAGES] = {{.ptr = ram, .len = RAM_SIZE}};
    unsigned count = 1;
    for (size_t page = 0; page < CART_PAGES; page++)
        if (!(has("gap") && page == 1) && !(has("withdraws") && ram != rams[0]))
            entries[count++] = (struct retro_memory_descriptor){
                .ptr = cart_page(page), .start = CART_ADDRESS + page * PAGE, .len = PAGE};
    /* As mGBA does with a Game Boy's banks. */
    if (has("overlong")) {
        entries[0] = (struct retro_memory_descriptor){.ptr = cart, .start = 0xa000, .len = 0x8000};
        entries[1] = (struct retro_memory_descriptor){.ptr = ram, .start = 0x10000, .len = RAM_SIZE};
        count = 2;
    }
    environment(RETRO_ENVIRONMENT_SET_MEMORY_MAPS, &(struct retro_memory_map){entries, count});
}

void retro_init(void)
{
    initialised = true;
}

void retro_set_video_refresh(retro_video_refresh_t callback)
{
    (void)callback;
    if (!initialised)
        abort();
}

void retro_get_system_info(struct retro_system_info *info)
{
    *info = (struct retro_system_info){.library_name = getenv("HABIT_TITLE")};
}

void retro_get_system_av_info(struct retro_system_av_info *info)
{
    *info = (struct retro_system_av_info){.timing = {.fps = 60}};
}

bool retro_load_game(const struct retro_game_info *game)
{
    uint64_t quirks = 0;
    quirks |= has("must_initialize") ? RETRO_SERIALIZATION_QUIRK_MUST_INITIALIZE : 0;
    quirks |= has("single_session") ? RETRO_SERIALIZATION_QUIRK_SINGLE_SESSION : 0;
    quirks |= has("incomplete") ? RETRO_SERIALIZATION_QUIRK_INCOMPLETE : 0;
    environment(RETRO_ENVIRONMENT_SET_SERIALIZATION_QUIRKS, &quirks);
    ram = rams[0];
    if (has("map") && !has("late"))
        send_map();
    return !has("wants_sms") || strcmp(strrchr(game->path, '.'), ".sms") == 0;
}

void retro_reset(void)
{
    memcpy(rams[1], ram, RAM_SIZE);
    memset(rams[0], FREED, RAM_SIZE);
    ram = rams[1];
    if (has("map"))
        send_map();
}

void retro_run(void)
{
    if (!runs++ && has("late"))
        send_map();
    /* Whatever state it took before is lost. */
    if (runs == READY_AFTER && has("must_initialize"))
        ram[0] = READY_AFTER - 1;
    ram[RAM_SIZE - 1] = ++ram[0];
    cart_page(CART_PAGES - 1)[PAGE - 1] = ++cart_page(0)[0];
    ram[2] = has("incomplete") ? ++unsaved : 0;
    ram[1] = 0;
    for (unsigned id = 0; id < 8; id++)
        ram[1] |= (uint8_t)(read_input(0, RETRO_DEVICE_JOYPAD, 0, id) << id);
}

static size_t saved_cart_size(void)
{
    return has("unsaved_cart") ? 0 : CART_SIZE;
}

size_t retro_serialize_size(void)
{
    size_was_asked = true;
    return RAM_SIZE + saved_cart_size() + PADDING + (has("grows") && ram[0] >= GROWS_AT ? GROWTH : 0);
}

bool retro_serialize(void *data, size_t size)
{
    if (size != retro_serialize_size())
        return false;
    memcpy(data, ram, RAM_SIZE);
    memcpy((uint8_t *)data + RAM_SIZE, cart, saved_cart_size());
    return true;
}

bool retro_unserialize(const void *data, size_t size)
{
    if (!size_was_asked || size < RAM_SIZE + saved_cart_size())
        return false;
    unsaved = 0;
    memcpy(ram, data, RAM_SIZE);
    memcpy(cart, (const uint8_t *)data + RAM_SIZE, saved_cart_size());
    return true;
}

void *retro_get_memory_data(unsigned id)
{
    if (!has("blocks"))
        return NULL;
    if (id == RETRO_MEMORY_SAVE_RAM)
        return has("no_battery") ? NULL : cart;
    if (id != RETRO_MEMORY_SYSTEM_RAM)
        return NULL;
    return has("for_show") ? memcpy(rams[1], ram, RAM_SIZE) : ram;
}

/* Once it runs, it gives only as much of a save as it thinks worth keeping. */
size_t retro_get_memory_size(unsigned id)
{
    if (id == RETRO_MEMORY_SAVE_RAM)
        return runs ? 1 : CART_SIZE;
    return id == RETRO_MEMORY_SYSTEM_RAM ? RAM_SIZE : 0;
}
