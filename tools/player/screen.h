/* The window, and the machine's picture in it. The zero value is closed. */
#ifndef RTR_TOOLS_PLAYER_SCREEN_H
#define RTR_TOOLS_PLAYER_SCREEN_H

#include "trace/base/picture.h"

#include <SDL.h>

typedef struct player_screen {
    SDL_Window *window;
    SDL_Renderer *renderer;
    SDL_Texture *texture;
    rtr_picture shape; /* the texture's; it has no pixels */
    float aspect;
} player_screen;

/* The window stays hidden until it is first drawn. */
bool screen_open(player_screen *screen, rtr_error *error);
void screen_close(player_screen *screen);
/* Copies the picture, if there is one. An aspect of 0 means square pixels. */
bool screen_set_picture(player_screen *screen, const rtr_picture *picture, float aspect, rtr_error *error);
void screen_draw(player_screen *screen, const char *title);
void screen_toggle_full(player_screen *screen);

#endif
