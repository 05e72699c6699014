/* The peer of recording: a libretro core run by the least host that it accepts, which keeps nothing. */
#ifndef RTR_BENCH_SUPPORT_BARE_CORE_H
#define RTR_BENCH_SUPPORT_BARE_CORE_H

#include "engine/pad/script.h"

/* Runs with the core's default options. The folder has any firmware. Once a process. */
bool bare_core_run(const char *core_path, const char *folder, const char *content, rtr_script *script, uint64_t frames,
                   rtr_error *error);

#endif
