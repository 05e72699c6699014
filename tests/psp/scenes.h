/* Random display lists, run while a CPU reads and writes the same memory. */
#ifndef RTR_TESTS_PSP_SCENES_H
#define RTR_TESTS_PSP_SCENES_H

#include "engine/psp/gpu/ge.h"

/* A hash of all that a guest could see: what it read, the time that each command took, and its memory at the end. */
uint64_t play_scene(uint64_t seed, ge_options options);
/* The same for a scene that takes the queue, the texture cache and the scissor to their limits. */
uint64_t play_crowded_scene(uint64_t seed, ge_options options);

#endif
