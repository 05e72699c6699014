#include "tools/player/screen.h"

#include <string.h>

enum { BLANK_WIDTH = 640, BLANK_HEIGHT = 480, WANTED_HEIGHT = 820, DESKTOP_PERCENT = 90 };

static bool fail(rtr_error *error, const char *cause)
{
    return rtr_fail(error, RTR_ERROR_SYSTEM, "cannot open a window: %s", cause);
}

/* Without a display, SDL falls back on a driver that shows nothing, and nobody could end the recording. */
static bool is_invisible(void)
{
    const char *driver = SDL_GetCurrentVideoDriver();
    return !SDL_getenv("SDL_VIDEODRIVER") && (strcmp(driver, "offscreen") == 0 || strcmp(driver, "dummy") == 0);
}

bool screen_open(player_screen *screen, rtr_error *error)
{
    if (SDL_InitSubSystem(SDL_INIT_VIDEO) != 0)
        return fail(error, SDL_GetError());
    if (is_invisible())
        return fail(error, "there is no display; `record` and plain `replay` need none");
    /* An input method would take held letters for accents. */
    SDL_StopTextInput();
    screen->window =
        SDL_CreateWindow("retrace", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, BLANK_WIDTH, BLANK_HEIGHT,
                         SDL_WINDOW_HIDDEN | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    screen->renderer = screen->window ? SDL_CreateRenderer(screen->window, -1, 0) : NULL;
    return screen->renderer || fail(error, SDL_GetError());
}

void screen_close(player_screen *screen)
{
    if (screen->renderer)
        SDL_DestroyRenderer(screen->renderer);
    if (screen->window)
        SDL_DestroyWindow(screen->window);
}

/* A whole multiple of the picture's height, so that all its lines are equally thick. */
static void fit_window(const player_screen *screen)
{
    SDL_Rect desktop = {.w = BLANK_WIDTH, .h = BLANK_HEIGHT};
    SDL_GetDisplayUsableBounds(SDL_GetWindowDisplayIndex(screen->window), &desktop);
    int room = RTR_MIN(desktop.h, (int)((float)desktop.w / screen->aspect)) * DESKTOP_PERCENT / 100;
    int lines = (int)screen->shape.height;
    int height = RTR_MAX(RTR_MIN(room, WANTED_HEIGHT) / lines, 1) * lines;
    SDL_SetWindowSize(screen->window, (int)SDL_lroundf((float)height * screen->aspect), height);
    SDL_SetWindowPosition(screen->window, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED);
}

static void reshape(player_screen *screen, const rtr_picture *picture)
{
    static const uint32_t formats[] = {[RTR_PIXELS_XRGB8888] = SDL_PIXELFORMAT_RGB888,
                                       [RTR_PIXELS_RGB565] = SDL_PIXELFORMAT_RGB565,
                                       [RTR_PIXELS_XRGB1555] = SDL_PIXELFORMAT_RGB555};
    screen->shape = (rtr_picture){.width = picture->width, .height = picture->height, .format = picture->format};
    if (screen->texture)
        SDL_DestroyTexture(screen->texture);
    else
        fit_window(screen);
    screen->texture = SDL_CreateTexture(screen->renderer, formats[picture->format], SDL_TEXTUREACCESS_STREAMING,
                                        (int)picture->width, (int)picture->height);
}

bool screen_set_picture(player_screen *screen, const rtr_picture *picture, float aspect, rtr_error *error)
{
    if (!picture->width || !picture->height)
        return true;
    screen->aspect = aspect > 0 ? aspect : (float)picture->width / (float)picture->height;
    if (picture->width != screen->shape.width || picture->height != screen->shape.height ||
        picture->format != screen->shape.format)
        reshape(screen, picture);
    return (screen->texture && SDL_UpdateTexture(screen->texture, NULL, picture->pixels, (int)picture->pitch) == 0) ||
           rtr_fail(error, RTR_ERROR_SYSTEM, "cannot show a picture of %ux%u: %s", picture->width, picture->height,
                    SDL_GetError());
}

void screen_draw(player_screen *screen, const char *title)
{
    SDL_SetWindowTitle(screen->window, title);
    SDL_ShowWindow(screen->window);
    SDL_RenderClear(screen->renderer);
    int width;
    int height;
    if (screen->texture && SDL_GetRendererOutputSize(screen->renderer, &width, &height) == 0) {
        SDL_Rect place = {.w = RTR_MIN(width, (int)SDL_lroundf((float)height * screen->aspect)),
                          .h = RTR_MIN(height, (int)SDL_lroundf((float)width / screen->aspect))};
        place.x = (width - place.w) / 2;
        place.y = (height - place.h) / 2;
        SDL_RenderCopy(screen->renderer, screen->texture, NULL, &place);
    }
    SDL_RenderPresent(screen->renderer);
}

void screen_toggle_full(player_screen *screen)
{
    bool was_full = SDL_GetWindowFlags(screen->window) & SDL_WINDOW_FULLSCREEN;
    SDL_SetWindowFullscreen(screen->window, was_full ? 0 : SDL_WINDOW_FULLSCREEN_DESKTOP);
    SDL_ShowCursor(was_full);
}
