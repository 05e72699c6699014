/* A libretro core that asks for the date in each way that a Windows program can, and crashes on request. Its memory is
 * 32-bit words: the frame, the content's first byte, a random number, and then each clock's seconds since 1970. */
#include <libretro.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <sys/timeb.h>
#include <time.h>
#include <windows.h>

#define UNUSED __attribute__((unused))

enum { SIDE = 8, CRASH_FRAME = 30 };

static struct {
    uint32_t frame;
    uint32_t content;
    uint32_t dice;
    uint32_t clocks[6];
    uint32_t padding[7];
} ram;

static retro_environment_t environment;
static retro_video_refresh_t show;

unsigned retro_api_version(void)
{
    return RETRO_API_VERSION;
}

void retro_set_environment(retro_environment_t callback)
{
    static struct retro_variable options[] = {{"toy_crash", "Crash; never|fault|abort|stack|exit"}, {0}};
    environment = callback;
    environment(RETRO_ENVIRONMENT_SET_VARIABLES, options);
}

void retro_set_video_refresh(retro_video_refresh_t callback)
{
    show = callback;
}

void retro_get_system_info(struct retro_system_info *info)
{
    *info = (struct retro_system_info){"Toy", "1", "toy", true, false};
}

void retro_get_system_av_info(struct retro_system_av_info *info)
{
    *info = (struct retro_system_av_info){.geometry = {SIDE, SIDE, SIDE, SIDE, 1}, .timing = {60, 48000}};
}

bool retro_load_game(const struct retro_game_info *game)
{
    FILE *file = fopen(game->path, "rb");
    if (!file)
        return false;
    memset(&ram, 0, sizeof ram);
    ram.content = (uint32_t)fgetc(file);
    return fclose(file) == 0;
}

static uint32_t seconds_of(FILETIME time)
{
    return (uint32_t)(((uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime) / 10000000 - 11644473600);
}

static void read_clocks(void)
{
    time_t now = time(NULL);
    ram.clocks[0] = (uint32_t)now;
    ram.clocks[1] = (uint32_t)_mkgmtime(localtime(&now));
    struct timeval fine;
    gettimeofday(&fine, NULL);
    ram.clocks[2] = (uint32_t)fine.tv_sec;
    struct __timeb64 coarse;
    _ftime64(&coarse);
    ram.clocks[3] = (uint32_t)coarse.time;
    FILETIME ticks;
    GetSystemTimeAsFileTime(&ticks);
    ram.clocks[4] = seconds_of(ticks);
    SYSTEMTIME local;
    GetLocalTime(&local);
    SystemTimeToFileTime(&local, &ticks);
    ram.clocks[5] = seconds_of(ticks);
}

static unsigned sink(unsigned depth)
{
    volatile char room[1024] = {0};
    return depth ? sink(depth + 1) + (unsigned)room[0] : 0;
}

static void crash(const char *way)
{
    static int *volatile nowhere;
    if (strcmp(way, "fault") == 0)
        *nowhere = 1;
    if (strcmp(way, "abort") == 0)
        abort();
    if (strcmp(way, "stack") == 0)
        ram.dice = sink(1);
    if (strcmp(way, "exit") == 0)
        exit(7);
}

void retro_run(void)
{
    static const uint16_t pixels[SIDE * SIDE];
    struct retro_variable option = {.key = "toy_crash"};
    if (++ram.frame == CRASH_FRAME && environment(RETRO_ENVIRONMENT_GET_VARIABLE, &option))
        crash(option.value);
    ram.dice = (uint32_t)rand(); /* NOLINT(cert-msc30-c,cert-msc50-cpp): as real cores do */
    read_clocks();
    puts("chatter");
    fflush(stdout);
    show(pixels, SIDE, SIDE, SIDE * sizeof *pixels);
}

void *retro_get_memory_data(unsigned id)
{
    return id == RETRO_MEMORY_SYSTEM_RAM ? &ram : NULL;
}

size_t retro_get_memory_size(unsigned id)
{
    return id == RETRO_MEMORY_SYSTEM_RAM ? sizeof ram : 0;
}

size_t retro_serialize_size(void)
{
    return sizeof ram;
}

bool retro_serialize(void *data, size_t size)
{
    return size == sizeof ram && memcpy(data, &ram, size);
}

bool retro_unserialize(const void *data, size_t size)
{
    return size == sizeof ram && memcpy(&ram, data, size);
}

#define DOES_NOTHING(name, ...) \
    void retro_##name(__VA_ARGS__) \
    { \
    }
DOES_NOTHING(set_audio_sample, UNUSED retro_audio_sample_t callback)
DOES_NOTHING(set_audio_sample_batch, UNUSED retro_audio_sample_batch_t callback)
DOES_NOTHING(set_input_poll, UNUSED retro_input_poll_t callback)
DOES_NOTHING(set_input_state, UNUSED retro_input_state_t callback)
DOES_NOTHING(set_controller_port_device, UNUSED unsigned port, UNUSED unsigned device)
DOES_NOTHING(init, void)
DOES_NOTHING(deinit, void)
DOES_NOTHING(unload_game, void)
DOES_NOTHING(reset, void)
