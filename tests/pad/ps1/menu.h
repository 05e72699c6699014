/* What the menu program and its tests agree on. */
#ifndef RTR_TESTS_PAD_PS1_MENU_H
#define RTR_TESTS_PAD_PS1_MENU_H

#include "engine/input.h"

enum menu_page { PAGE_TITLE, PAGE_MAIN, PAGE_GALLERY, PAGE_OPTIONS, PAGE_SOUND, PAGE_VIDEO, PAGE_CREDITS, PAGE_COUNT };

/* The page is also the scratchpad's last byte. */
typedef struct menu_status {
    uint32_t ticks;
    uint8_t page;
    uint8_t row;
    uint8_t pad_ids[RTR_PORT_COUNT];
    rtr_input input; /* as the pads sent it */
} menu_status;

enum {
    MENU_STATUS_ADDRESS = 0x1000,
    MENU_LOG_ADDRESS = 0x2000, /* the lines that an embedded script prints, since this core has no TTY */
    MENU_LOG_SIZE = 0x1000,
    MENU_SCRATCHPAD_BYTE = 0x3ff,
    MENU_DISC_SECTOR = 24,
    MENU_PARTICLE_COUNT = 1024, /* words of RAM that change on each frame of the gallery */
};

enum { MENU_WIDTH = 320, MENU_HEIGHT = 240, MENU_ROWS_TOP = 80, MENU_ROW_HEIGHT = 24, MENU_CURSOR_LEFT = 32 };

/* A page's background is its own shade of blue. The cursor and the text are white. */
#define MENU_BLUE(page) (0x40 + 0x18 * (page))

#endif
