/* frontend CORE GAME FRAMES: plays as RetroArch would. Like RetroArch, it shares no code with the core. */
#include <libretro.h>
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

#define UNUSED __attribute__((unused))
#define CALL(name) ((__typeof__(retro_##name) *)(void (*)(void))GetProcAddress(core, "retro_" #name))

static bool answer(UNUSED unsigned command, UNUSED void *data)
{
    return false;
}

static void show(UNUSED const void *pixels, UNUSED unsigned width, UNUSED unsigned height, UNUSED size_t pitch)
{
}

static size_t play(UNUSED const int16_t *samples, size_t pairs)
{
    return pairs;
}

static void poll_pads(void)
{
}

static int16_t read_pad(UNUSED unsigned port, UNUSED unsigned device, UNUSED unsigned index, UNUSED unsigned id)
{
    return 0;
}

int main(int argc, char **argv)
{
    HMODULE core = argc == 4 ? LoadLibraryA(argv[1]) : NULL;
    if (!core)
        return EXIT_FAILURE;
    CALL(get_system_info)(&(struct retro_system_info){0});
    CALL(set_environment)(answer);
    CALL(init)();
    CALL(set_video_refresh)(show);
    CALL(set_audio_sample_batch)(play);
    CALL(set_input_poll)(poll_pads);
    CALL(set_input_state)(read_pad);
    if (!CALL(load_game)(&(struct retro_game_info){.path = argv[2]}))
        return EXIT_FAILURE;
    for (long left = strtol(argv[3], NULL, 10); left; left--)
        CALL(run)();
    CALL(unload_game)();
    CALL(deinit)();
    return !FreeLibrary(core);
}
