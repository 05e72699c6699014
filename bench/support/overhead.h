#ifndef RTR_BENCH_SUPPORT_OVERHEAD_H
#define RTR_BENCH_SUPPORT_OVERHEAD_H

#include "engine/machine.h"

/* Prints how much more CPU time it takes to record a libretro core, from loading it to the sealed file, than to run it
 * bare. The core is given by its path. */
void bench_overhead(const char *title, const rtr_machine_desc *desc, const char *script_path, unsigned frames,
                    int target_percent);
/* The same for a wrapper made by `retrace retroarch`, which is run by the same host as the bare core. */
void bench_wrapper_overhead(const char *title, const rtr_machine_desc *desc, const char *wrapper,
                            const char *script_path, unsigned frames, int target_percent);

#endif
