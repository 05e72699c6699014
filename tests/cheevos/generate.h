/* Seeded random logic over the few bytes of a film. It is appended to the buffer. */
#ifndef RTR_TESTS_CHEEVOS_GENERATE_H
#define RTR_TESTS_CHEEVOS_GENERATE_H

#include "tests/cheevos/film.h"

typedef struct generator {
    uint64_t seed;
    /* Only what librcheevos 10.6 has, and treats as version 12 does. */
    bool for_peer;
    rtr_buffer *text;
    unsigned last_address;
    const char *last_size;
} generator;

void generate_logic(generator *from, asset_kind kind);

#endif
