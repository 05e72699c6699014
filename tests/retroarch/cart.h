/* The memory of the toy game in cart_core.c. */
#ifndef RTR_TESTS_RETROARCH_CART_H
#define RTR_TESTS_RETROARCH_CART_H

#include <stdint.h>

enum { CART_BATTERY_SIZE = 32, CART_BULK = 8192, CART_PADS = 4 };

typedef struct cart_ram {
    uint8_t position[CART_PADS]; /* each pad's RIGHT adds the speed */
    uint8_t speed;               /* the option cart_speed, times the content's first byte */
    uint8_t lives;               /* a cheat's code, while there is one */
    uint8_t resets;
    uint8_t coins; /* from the battery on the first frame; START adds one and saves */
    uint8_t stick; /* read only while the pad is an analog one */
    uint8_t mouse;
    uint8_t disc;
    uint8_t dice;
    uint32_t frame;
    uint32_t date;
    uint8_t bulk[CART_BULK];
} cart_ram;

#endif
