/* A stamp is a hash that changes when what was mixed into it does. */
#ifndef RTR_TOOLS_VIEWER_STAMP_H
#define RTR_TOOLS_VIEWER_STAMP_H

#include <stdint.h>

uint64_t view_mix(uint64_t stamp, uint64_t value);
/* Mixes in what tells one state of the file PATH + SUFFIX from another. */
uint64_t view_mix_file(uint64_t stamp, const char *path, const char *suffix);

#endif
