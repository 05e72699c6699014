/* A plain Latin alphabet of our own, as a pen would draw it. */
#ifndef RTR_ENGINE_PSP_DEVICES_FONTS_STROKES_H
#define RTR_ENGINE_PSP_DEVICES_FONTS_STROKES_H

#include <stddef.h>
#include <stdint.h>

enum { PSP_MOST_STROKES = 32 };

/* From the character's left edge and its baseline, upwards. A capital is 8 high. */
typedef struct psp_point {
    int x, y;
} psp_point;

typedef struct psp_stroke {
    psp_point from, to;
} psp_stroke;

typedef struct psp_drawing {
    psp_stroke strokes[PSP_MOST_STROKES];
    size_t count;
    int width;
} psp_drawing;

/* For a character of Latin-1. One that has no drawing is a box. */
psp_drawing psp_draw_character(uint8_t character);

#endif
