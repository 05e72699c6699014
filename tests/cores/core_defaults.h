/* What our toy libretro cores share. Each is linked with core_defaults.c, and defines only the calls in which it
 * differs. */
#ifndef RTR_TESTS_CORES_CORE_DEFAULTS_H
#define RTR_TESTS_CORES_CORE_DEFAULTS_H

#include <libretro.h>

#define UNUSED __attribute__((unused))

/* The frontend's callbacks. They are hidden, so that two cores in one process each have their own. */
#pragma GCC visibility push(hidden)
extern retro_environment_t environment;
extern retro_video_refresh_t show;
extern retro_audio_sample_batch_t play;
extern retro_input_state_t read_input;
#pragma GCC visibility pop

#endif
