/* The numbers of achievement logic: 32 bits that hold an unsigned integer or a float, and the ways to read memory. */
#ifndef RTR_CHEEVOS_NUMBER_H
#define RTR_CHEEVOS_NUMBER_H

#include "trace/base/number_formats.h"

#include <retrace/error.h>

typedef struct rtr_number {
    uint32_t bits;
    bool is_float;
} rtr_number;

typedef enum rtr_size {
    RTR_SIZE_BIT0,
    RTR_SIZE_BIT7 = RTR_SIZE_BIT0 + 7,
    RTR_SIZE_LOW_NIBBLE,
    RTR_SIZE_HIGH_NIBBLE,
    RTR_SIZE_8,
    RTR_SIZE_16,
    RTR_SIZE_24,
    RTR_SIZE_32,
    RTR_SIZE_16_BE,
    RTR_SIZE_24_BE,
    RTR_SIZE_32_BE,
    RTR_SIZE_BIT_COUNT,
    RTR_SIZE_FLOAT, /* this and the rest are floats */
    RTR_SIZE_FLOAT_BE,
    RTR_SIZE_DOUBLE32, /* the upper half of a double */
    RTR_SIZE_DOUBLE32_BE,
    RTR_SIZE_MBF32, /* Microsoft Binary Format */
    RTR_SIZE_MBF32_LE,
} rtr_size;

typedef enum rtr_operator {
    RTR_OP_NONE,
    RTR_OP_MULTIPLY,
    RTR_OP_DIVIDE,
    RTR_OP_MODULO,
    RTR_OP_ADD,
    RTR_OP_SUBTRACT,
    RTR_OP_AND,
    RTR_OP_XOR,
    RTR_OP_EQUAL, /* this and the rest compare */
    RTR_OP_UNEQUAL,
    RTR_OP_LESS,
    RTR_OP_AT_MOST,
    RTR_OP_GREATER,
    RTR_OP_AT_LEAST,
} rtr_operator;

static inline bool rtr_operator_compares(rtr_operator op)
{
    return op >= RTR_OP_EQUAL;
}

static inline bool rtr_size_is_float(rtr_size size)
{
    return size >= RTR_SIZE_FLOAT;
}

const char *rtr_comparison_sign(rtr_operator comparison);

unsigned rtr_size_bytes(rtr_size size);
/* The value of those bytes, given as a little-endian integer. */
rtr_number rtr_size_decode(rtr_size size, uint32_t raw);
/* What the `~` prefix flips. */
uint32_t rtr_size_inversion(rtr_size size);

rtr_number rtr_number_of_float(float value);
float rtr_number_float(rtr_number number);
/* A float loses its fraction. A negative one wraps around; one beyond 64 bits, or NaN, gives 0. */
uint32_t rtr_number_unsigned(rtr_number number);
rtr_number rtr_number_convert(rtr_number number, bool to_float);

/* Arithmetic is in floats when either side is one. A comparison gives 0 or 1. */
rtr_number rtr_number_apply(rtr_operator op, rtr_number left, rtr_number right);

static inline uint32_t rtr_integer_apply(rtr_operator op, uint32_t left, uint32_t right)
{
    switch (op) {
    case RTR_OP_NONE:
        break;
    case RTR_OP_MULTIPLY:
        return left * right;
    case RTR_OP_DIVIDE:
        return right ? left / right : 0;
    case RTR_OP_MODULO:
        return right ? left % right : 0;
    case RTR_OP_ADD:
        return left + right;
    case RTR_OP_SUBTRACT:
        return left - right;
    case RTR_OP_AND:
        return left & right;
    case RTR_OP_XOR:
        return left ^ right;
    case RTR_OP_EQUAL:
        return left == right;
    case RTR_OP_UNEQUAL:
        return left != right;
    case RTR_OP_LESS:
        return left < right;
    case RTR_OP_AT_MOST:
        return left <= right;
    case RTR_OP_GREATER:
        return left > right;
    case RTR_OP_AT_LEAST:
        return left >= right;
    }
    return left;
}

#endif
