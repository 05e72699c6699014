/* How bytes are read as a number, and that number: any 64-bit integer, signed or not, or a float. */
#ifndef RTR_TRACE_QUERY_SCALAR_H
#define RTR_TRACE_QUERY_SCALAR_H

#include "trace/base/error.h"

#include <jansson.h>

#define RTR_SIZES_HELP \
    "SIZE is u8 (the default), u16, u24, u32 or u64, the same with s or bcd for u, f32, f64 or double32, " \
    "little-endian unless it ends in 'be'; or bit0 to bit7, lower4, upper4, bitcount, mbf32 or mbf32le."
#define RTR_POINTER_SIZES_HELP "a pointer's size is u8, u16, u24 or u32, which may end in 'be'"

enum { RTR_SCALAR_BYTES = 8, RTR_SCALAR_TEXT = 32 };

typedef enum rtr_float_format { RTR_FLOAT_IEEE, RTR_FLOAT_HALF_DOUBLE, RTR_FLOAT_MBF } rtr_float_format;

typedef struct rtr_value_size {
    unsigned bytes;
    char kind;    /* 'u', 's', 'f', 'b' for one bit, 'n' for a nibble, or 'c' for the count of bits that are set */
    unsigned bit; /* the lowest of a bit or nibble */
    bool big_endian;
    bool is_bcd;
    bool is_inverted;
    rtr_float_format format;
} rtr_value_size;

#define RTR_SIZE_OF_BYTE ((rtr_value_size){.bytes = 1, .kind = 'u'})
#define RTR_SIZE_OF_SIGNAL ((rtr_value_size){.bytes = 8, .kind = 's'})

typedef struct rtr_scalar {
    bool is_float;
    bool is_double;
    bool is_negative; /* of an integer, and never of 0 */
    uint64_t magnitude;
    double real; /* the float, or the nearest to the integer */
} rtr_scalar;

/* Bits, so that a comparison such as <= is a mask. A NaN has no order. */
typedef enum rtr_order { RTR_LESS = 1, RTR_EQUAL = 2, RTR_GREATER = 4, RTR_UNORDERED = 8 } rtr_order;

bool rtr_value_size_parse(const char *text, rtr_value_size *size, rtr_error *error);
const char *rtr_value_size_name(rtr_value_size size, char text[RTR_SCALAR_TEXT]);
bool rtr_value_size_is_pointer(rtr_value_size size);
/* The least and the greatest value of a size that is no float. */
void rtr_value_size_bounds(rtr_value_size size, rtr_scalar *least, rtr_scalar *most);

/* `raw` is the bytes read as little-endian, or a signal's value. */
rtr_scalar rtr_scalar_of(rtr_value_size size, uint64_t raw);
/* The same for all bytes that have one value at this size: a bit can stay as it is while its byte changes. */
uint64_t rtr_scalar_significant(rtr_value_size size, uint64_t raw);
/* A number to compare with values of this size: decimal, 0x or $, with a sign, and for a float a fraction. */
bool rtr_scalar_parse(const char *text, rtr_value_size size, rtr_scalar *number);
/* Whether a value of this size can be that number; for BCD, in decimal digits alone. */
bool rtr_scalar_fits(rtr_scalar number, rtr_value_size size);

/* An integer in two's complement, or 0 for a float. */
uint64_t rtr_scalar_bits(rtr_scalar number);
rtr_order rtr_scalar_compare(rtr_scalar a, rtr_scalar b);
/* Of two values of one size. */
rtr_scalar rtr_scalar_subtract(rtr_scalar a, rtr_scalar b);

const char *rtr_scalar_text(rtr_scalar number, char text[RTR_SCALAR_TEXT]);
/* What JSON has no number for goes as text. */
json_t *rtr_scalar_json(rtr_scalar number);
/* The value's bits as they are kept, before they are taken as signed, as BCD or as a float. */
const char *rtr_scalar_hex(rtr_value_size size, uint64_t raw, char text[RTR_SCALAR_TEXT]);
/* Either that, as a string, or the number. */
json_t *rtr_raw_json(rtr_value_size size, uint64_t raw, bool hex);

#endif
