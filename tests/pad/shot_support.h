/* Small pictures for the tests of shots. */
#ifndef RTR_TESTS_PAD_SHOT_SUPPORT_H
#define RTR_TESTS_PAD_SHOT_SUPPORT_H

#include "tests/support/support.h"

enum { SHADE_WIDTH = 4, SHADE_HEIGHT = 3 };

/* A PNG of one grey. The caller frees the buffer. */
rtr_buffer shade_png(uint8_t shade);
/* The red of the first pixel of a PNG in the scratch folder. */
uint8_t shade_of(const char *name);
/* Its entry in the manifest.json of a folder there. */
json_t *manifest_entry(const char *folder, const char *label);

#endif
