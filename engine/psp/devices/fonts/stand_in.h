/* Sony's fonts are not ours to supply, and many programs crash without them. These take their place. Programs read
 * them into RAM, so their bytes belong to the machine's revision. */
#ifndef RTR_ENGINE_PSP_DEVICES_FONTS_STAND_IN_H
#define RTR_ENGINE_PSP_DEVICES_FONTS_STAND_IN_H

#include "trace/base/buffer.h"

typedef struct psp_font_look {
    bool small;
    bool bold;
    bool italic;
} psp_font_look;

/* Fills an empty buffer with a PGF file that has Latin-1. */
void psp_make_stand_in_font(psp_font_look look, rtr_buffer *file);

#endif
