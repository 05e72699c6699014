#include "tools/player/sound.h"

enum { PAIR_SIZE = 2 * sizeof(int16_t), DEVICE_PAIRS = 512, WANTED_MILLISECONDS = 50, MOST_TIMES_WANTED = 4 };

static void open_device(player_sound *sound, uint32_t rate, rtr_warnings warnings)
{
    sound_close(sound);
    SDL_AudioSpec format = {.freq = (int)rate, .format = AUDIO_S16SYS, .channels = 2, .samples = DEVICE_PAIRS};
    sound->rate = rate;
    sound->device = SDL_InitSubSystem(SDL_INIT_AUDIO) == 0 ? SDL_OpenAudioDevice(NULL, false, &format, NULL, 0) : 0;
    sound->unavailable = !sound->device;
    if (sound->device)
        SDL_PauseAudioDevice(sound->device, false);
    else
        rtr_warn(warnings, "there is no sound: %s", SDL_GetError());
}

/* One gap that restores the reserve is better than a crackle on every frame. */
static void queue_silence(const player_sound *sound, uint32_t size)
{
    static const uint8_t silence[DEVICE_PAIRS * PAIR_SIZE];
    for (uint32_t queued = 0; queued < size; queued += sizeof silence)
        SDL_QueueAudio(sound->device, silence, sizeof silence);
}

double sound_play(player_sound *sound, const rtr_audio *audio, rtr_warnings warnings)
{
    if (!audio->pair_count || !audio->rate || sound->unavailable)
        return 0;
    if (audio->rate != sound->rate)
        open_device(sound, audio->rate, warnings);
    if (!sound->device)
        return 0;
    uint32_t wanted = sound->rate * WANTED_MILLISECONDS / 1000 * PAIR_SIZE;
    uint32_t queued = SDL_GetQueuedAudioSize(sound->device);
    if (!queued)
        queue_silence(sound, wanted);
    if (queued < MOST_TIMES_WANTED * wanted)
        SDL_QueueAudio(sound->device, audio->samples, (uint32_t)(audio->pair_count * PAIR_SIZE));
    return RTR_MIN((double)queued / wanted - 1, 1);
}

void sound_close(player_sound *sound)
{
    if (sound->device)
        SDL_CloseAudioDevice(sound->device);
    sound->device = 0;
}
