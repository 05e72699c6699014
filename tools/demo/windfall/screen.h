#ifndef WINDFALL_SCREEN_H
#define WINDFALL_SCREEN_H

/* Only while the picture is still off. */
void draw_orchard(void);
void draw_frame(void);

#endif
