/* A libretro core's library: finding it by name, and its entry points. */
#ifndef RTR_ENGINE_LIBRETRO_CORE_H
#define RTR_ENGINE_LIBRETRO_CORE_H

#include "engine/cores.h"
#include "engine/machine.h"
#include "trace/base/file.h"
#include "trace/base/os/library.h"

#include <libretro.h>

/* clang-format off */
#define RTR_CORE_FUNCTIONS(X) \
    X(api_version) X(init) X(deinit) X(get_system_info) X(get_system_av_info) X(set_environment) X(set_video_refresh) \
    X(set_audio_sample) X(set_audio_sample_batch) X(set_input_poll) X(set_input_state) X(set_controller_port_device) \
    X(load_game) X(unload_game) X(run) X(serialize_size) X(serialize) X(unserialize) X(get_memory_data) \
    X(get_memory_size) X(reset)
/* These may be NULL. */
#define RTR_CORE_OPTIONAL_FUNCTIONS(X) X(get_region) X(cheat_reset) X(cheat_set)
/* clang-format on */

typedef struct rtr_core {
    rtr_library *library;
    char *path;
    char *name; /* the file's, without "_libretro.so" */
    char sha256[RTR_SHA256_TEXT];
    struct retro_system_info info;
#define RTR_CORE_MEMBER(function) __typeof__(retro_##function) *(function);
    RTR_CORE_FUNCTIONS(RTR_CORE_MEMBER)
    RTR_CORE_OPTIONAL_FUNCTIONS(RTR_CORE_MEMBER)
} rtr_core;

bool rtr_core_open(const char *name_or_path, rtr_core *core, rtr_error *error);
/* For a quick look: it leaves `sha256` empty. */
bool rtr_core_open_unhashed(const char *name_or_path, rtr_core *core, rtr_error *error);
/* Takes no core whose name only begins so. */
bool rtr_core_open_exact(const char *name, rtr_core *core, rtr_error *error);
/* The one that is asked for, or the default for the content. Close it even after a failure. */
bool rtr_core_choose(const rtr_machine_desc *desc, rtr_core *core, rtr_error *error);
void rtr_core_close(rtr_core *core);

#endif
