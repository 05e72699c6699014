/* Seeded random logic over the few bytes of a film. It is appended to the buffer. */
#ifndef RTR_TESTS_CHEEVOS_GENERATE_H
#define RTR_TESTS_CHEEVOS_GENERATE_H

#include "tests/cheevos/film.h"

typedef struct generator {
    uint64_t seed;
    /* Only what librcheevos 10.6 has, and treats as version 12 does. */
    bool for_peer;
    /* Also the oddities of test_quirks.c that the model lacks. */
    bool has_oddities;
    rtr_buffer *text;
    bool in_macro;
    unsigned last_address;
    const char *last_size;
} generator;

void generate_logic(generator *from, asset_kind kind);

#endif
