#ifndef RTR_BENCH_SUPPORT_OVERHEAD_H
#define RTR_BENCH_SUPPORT_OVERHEAD_H

#include "engine/machine.h"

/* Prints how much more CPU time it takes to record a libretro core, from loading it to the sealed file, than to run it
 * bare. The core is given by its path. */
void bench_overhead(const char *title, const rtr_machine_desc *desc, const char *script_path, unsigned frames,
                    int target_percent);

#endif
