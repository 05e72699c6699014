/* How bytes are read as a number, and that number: any 64-bit integer, signed or not, or a float. */
#ifndef RTR_TRACE_QUERY_SCALAR_H
#define RTR_TRACE_QUERY_SCALAR_H

#include "trace/base/error.h"

#include <jansson.h>

#define RTR_SIZES_HELP \
    "SIZE is u8 (the default), u16, u24, u32, u64, s8, s16, s24, s32, s64 or f32, little-endian unless it ends in " \
    "'be', or bit0 to bit7."

enum { RTR_SCALAR_BYTES = 8, RTR_SCALAR_TEXT = 32 };

typedef struct rtr_value_size {
    unsigned bytes;
    char kind; /* 'u', 's', 'f', or 'b' for one bit */
    unsigned bit;
    bool big_endian;
} rtr_value_size;

#define RTR_SIZE_OF_BYTE ((rtr_value_size){.bytes = 1, .kind = 'u'})
#define RTR_SIZE_OF_SIGNAL ((rtr_value_size){.bytes = 8, .kind = 's'})

typedef struct rtr_scalar {
    bool is_float;
    bool is_negative; /* of an integer, and never of 0 */
    uint64_t magnitude;
    double real; /* the float, or the nearest to the integer */
} rtr_scalar;

/* Bits, so that a comparison such as <= is a mask. A NaN has no order. */
typedef enum rtr_order { RTR_LESS = 1, RTR_EQUAL = 2, RTR_GREATER = 4, RTR_UNORDERED = 8 } rtr_order;

bool rtr_value_size_parse(const char *text, rtr_value_size *size, rtr_error *error);
/* `raw` is the bytes read as little-endian, or a signal's value. */
rtr_scalar rtr_scalar_of(rtr_value_size size, uint64_t raw);
/* A number to compare with values of this size: decimal, 0x or $, with a sign, and for f32 a fraction. */
bool rtr_scalar_parse(const char *text, rtr_value_size size, rtr_scalar *number);
/* Whether a value of this size can be that number. */
bool rtr_scalar_fits(rtr_scalar number, rtr_value_size size);

/* An integer in two's complement, or 0 for a float. */
uint64_t rtr_scalar_bits(rtr_scalar number);
rtr_order rtr_scalar_compare(rtr_scalar a, rtr_scalar b);
/* Of two values of one size. */
rtr_scalar rtr_scalar_subtract(rtr_scalar a, rtr_scalar b);

const char *rtr_scalar_text(rtr_scalar number, char text[RTR_SCALAR_TEXT]);
/* What JSON has no number for goes as text. */
json_t *rtr_scalar_json(rtr_scalar number);

#endif
