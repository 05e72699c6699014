#include "tests/cores/core_defaults.h"

#define DEFAULT __attribute__((weak))

retro_environment_t environment;
retro_video_refresh_t show;
retro_audio_sample_batch_t play;
retro_input_state_t read_input;

unsigned retro_api_version(void)
{
    return RETRO_API_VERSION;
}

DEFAULT void retro_set_environment(retro_environment_t callback)
{
    environment = callback;
}

DEFAULT void retro_set_video_refresh(retro_video_refresh_t callback)
{
    show = callback;
}

DEFAULT void retro_set_audio_sample_batch(retro_audio_sample_batch_t callback)
{
    play = callback;
}

DEFAULT void retro_set_input_state(retro_input_state_t callback)
{
    read_input = callback;
}

#define DOES_NOTHING(name, ...) \
    DEFAULT void retro_##name(__VA_ARGS__) \
    { \
    }
DOES_NOTHING(set_audio_sample, UNUSED retro_audio_sample_t callback)
DOES_NOTHING(set_input_poll, UNUSED retro_input_poll_t callback)
DOES_NOTHING(set_controller_port_device, UNUSED unsigned port, UNUSED unsigned device)
DOES_NOTHING(init, void)
DOES_NOTHING(deinit, void)
DOES_NOTHING(unload_game, void)
DOES_NOTHING(reset, void)
