/* Rectangles and capitals, drawn straight into the picture that is shown. Colours are 0xBBGGRR. */
#ifndef RTR_TESTS_PAD_PS1_SCREEN_H
#define RTR_TESTS_PAD_PS1_SCREEN_H

#include <stdint.h>

void screen_start(void);
void screen_clear(uint32_t colour);
void screen_box(unsigned x, unsigned y, unsigned width, unsigned height, uint32_t colour);
void screen_text(unsigned x, unsigned y, unsigned dot, const char *text, uint32_t colour);

#endif
