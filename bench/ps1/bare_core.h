/* The peer: a libretro core run by the least host that it accepts, which keeps nothing. */
#ifndef RTR_BENCH_PS1_BARE_CORE_H
#define RTR_BENCH_PS1_BARE_CORE_H

#include "engine/pad/script.h"

/* Runs to the script's end, on the first port's START and CROSS alone. The folder has the BIOS. Once a process. */
bool bare_core_run(const char *core_path, const char *folder, const char *content, rtr_script *script,
                   rtr_error *error);

#endif
