/* A libretro core for tests of pads, discs and video. Words in its content choose its ways, and each line is a disc.
 *
 * Its RAM has the frame at 0, four pads from 2, the disc's index at 6 and the lid at 7. Like PCSX ReARMed, it keeps its
 * drive out of its states. The picture's red is the frame, and while pad 1 is pressed it is white and a tone sounds. */
#include "tests/cores/core_defaults.h"

#include <string.h>

enum { WIDTH = 64, HEIGHT = 48, GROWS_AT = 30, SOUND_PAIRS = 800, TONE_PERIOD = 48, LOUD = 8000 };
enum { PADS_AT = 2, DISC_AT = 6, LID_AT = 7 };

static uint8_t ram[8];
static char words[256];
static unsigned disc;
static bool lid_is_open;

static bool set_eject_state(bool open)
{
    lid_is_open = open;
    return true;
}

static bool set_image_index(unsigned index)
{
    if (lid_is_open)
        disc = index;
    return lid_is_open;
}

static unsigned get_num_images(void)
{
    unsigned count = 0;
    for (const char *letter = words; *letter; letter++)
        count += *letter == '\n';
    return count;
}

void retro_get_system_info(struct retro_system_info *info)
{
#ifdef READS_ZIP
    *info = (struct retro_system_info){.library_name = "Arcade", .valid_extensions = "zip"};
#else
    *info = (struct retro_system_info){.library_name = "Stage", .valid_extensions = "stage|cue|m3u"};
#endif
}

void retro_get_system_av_info(struct retro_system_av_info *info)
{
    *info = (struct retro_system_av_info){.timing = {.fps = 60, .sample_rate = 60 * SOUND_PAIRS}};
    info->geometry.aspect_ratio = strstr(words, "wide") ? 2 : 0;
}

bool retro_load_game(const struct retro_game_info *game)
{
    memset(words, 0, sizeof words);
    memcpy(words, game->data, game->size < sizeof words ? game->size : sizeof words - 1);
    memset(ram, 0, sizeof ram);
    disc = 0;
    lid_is_open = false;
    struct retro_disk_control_callback drive = {
        .set_eject_state = set_eject_state, .set_image_index = set_image_index, .get_num_images = get_num_images};
    environment(RETRO_ENVIRONMENT_SET_DISK_CONTROL_INTERFACE, &drive);
    return environment(RETRO_ENVIRONMENT_SET_PIXEL_FORMAT, &(enum retro_pixel_format){RETRO_PIXEL_FORMAT_XRGB8888});
}

static void draw(unsigned frame)
{
    static uint32_t pixels[4 * WIDTH * HEIGHT];
    unsigned scale = strstr(words, "grows") && frame >= GROWS_AT ? 2 : 1;
    bool is_colourful = strstr(words, "colourful");
    for (unsigned i = 0; i < scale * scale * WIDTH * HEIGHT; i++) {
        uint32_t shade = is_colourful ? i % WIDTH * 4 << 8 | i / WIDTH * 5 % 256 : 0x2143;
        pixels[i] = ram[PADS_AT] ? 0xffffff : frame % 256 << 16 | shade;
    }
    show(pixels, scale * WIDTH, scale * HEIGHT, sizeof *pixels * scale * WIDTH);
}

static void sound(unsigned frame)
{
    int16_t samples[2 * SOUND_PAIRS] = {0};
    for (size_t i = 0; ram[PADS_AT] && i < SOUND_PAIRS; i++)
        samples[2 * i] = i % TONE_PERIOD < TONE_PERIOD / 2 ? LOUD : -LOUD;
    if (!strstr(words, "mute_at_first") || frame >= GROWS_AT)
        play(samples, strstr(words, "slow_sound") ? SOUND_PAIRS - 8 : SOUND_PAIRS);
}

void retro_run(void)
{
    unsigned frame = ram[0] | ram[1] << 8;
    for (unsigned port = 0; port < (strstr(words, "two_pads") ? 2 : 4); port++) {
        ram[PADS_AT + port] = 0;
        for (unsigned id = 0; id < 8; id++)
            ram[PADS_AT + port] |= (uint8_t)(read_input(port, RETRO_DEVICE_JOYPAD, 0, id) << id);
    }
    ram[DISC_AT] = (uint8_t)disc;
    ram[LID_AT] = lid_is_open;
    draw(frame);
    sound(frame);
    ram[0] = (uint8_t)(frame + 1);
    ram[1] = (uint8_t)((frame + 1) >> 8);
}

size_t retro_serialize_size(void)
{
    return sizeof ram;
}

bool retro_serialize(void *data, size_t size)
{
    return size == sizeof ram && memcpy(data, ram, size);
}

bool retro_unserialize(const void *data, size_t size)
{
    return size == sizeof ram && memcpy(ram, data, size);
}

void *retro_get_memory_data(unsigned id)
{
    return id == RETRO_MEMORY_SYSTEM_RAM ? ram : NULL;
}

size_t retro_get_memory_size(unsigned id)
{
    return id == RETRO_MEMORY_SYSTEM_RAM ? sizeof ram : 0;
}
