/* What is known of a 32-bit number when some of the bytes behind it were never recorded. An estimate always includes
 * the true value, whatever those bytes held, and may include values that cannot occur.
 *
 * A truth is an estimate within 0 to 1. Of a float, either all bits are known or the estimate says nothing. */
#ifndef RTR_CHEEVOS_UNKNOWN_ESTIMATE_H
#define RTR_CHEEVOS_UNKNOWN_ESTIMATE_H

#include "cheevos/number.h"

typedef struct rtr_estimate {
    uint32_t low;
    uint32_t high;
    uint32_t loose;   /* the bits that may differ from those of `low` */
    uint32_t address; /* of an unrecorded byte that it rests on; 0 when it is known */
} rtr_estimate;

static inline bool rtr_is_known(rtr_estimate estimate)
{
    return estimate.low == estimate.high;
}

static inline rtr_estimate rtr_exactly(uint32_t value)
{
    return (rtr_estimate){.low = value, .high = value};
}

static inline rtr_estimate rtr_between(uint32_t low, uint32_t high, uint32_t address)
{
    if (low == high)
        return rtr_exactly(low);
    return (rtr_estimate){low, high, UINT32_MAX >> __builtin_clz(low ^ high), address};
}

static inline rtr_estimate rtr_with_loose_bits(uint32_t bits, uint32_t loose, uint32_t address)
{
    return (rtr_estimate){bits & ~loose, bits | loose, loose, loose ? address : 0};
}

static inline rtr_estimate rtr_anything(uint32_t address)
{
    return rtr_between(0, UINT32_MAX, address);
}

/* Whatever addresses they name. */
static inline bool rtr_same_estimate(rtr_estimate a, rtr_estimate b)
{
    return a.low == b.low && a.high == b.high && a.loose == b.loose;
}

/* The address behind a result that comes from these two. */
static inline uint32_t rtr_blame(rtr_estimate first, rtr_estimate second)
{
    return rtr_is_known(first) ? second.address : first.address;
}

static inline rtr_estimate rtr_not(rtr_estimate truth)
{
    return rtr_between(!truth.high, !truth.low, truth.address);
}

static inline rtr_estimate rtr_and(rtr_estimate a, rtr_estimate b)
{
    return rtr_between(a.low & b.low, a.high & b.high, rtr_blame(a, b));
}

static inline rtr_estimate rtr_or(rtr_estimate a, rtr_estimate b)
{
    return rtr_between(a.low | b.low, a.high | b.high, rtr_blame(a, b));
}

/* One of the two, and which rests on the address. */
rtr_estimate rtr_either(rtr_estimate a, rtr_estimate b, uint32_t address);

static inline rtr_estimate rtr_choose(rtr_estimate truth, rtr_estimate if_true, rtr_estimate if_false)
{
    if (rtr_is_known(truth))
        return truth.low ? if_true : if_false;
    return rtr_either(if_true, if_false, truth.address);
}

/* These follow rtr_size_decode, rtr_decode_bcd and rtr_integer_apply. */
rtr_estimate rtr_estimate_decode(rtr_size size, rtr_estimate raw);
rtr_estimate rtr_estimate_bcd(rtr_estimate value);
rtr_estimate rtr_estimate_apply(rtr_operator op, rtr_estimate left, rtr_estimate right);

/* An rtr_number, as far as it is known. */
typedef struct rtr_amount {
    rtr_estimate bits;
    bool is_float;
} rtr_amount;

static inline rtr_number rtr_amount_number(rtr_amount known)
{
    return (rtr_number){known.bits.low, known.is_float};
}

/* The result is converted to a float or an integer. */
rtr_estimate rtr_amount_apply(rtr_operator op, rtr_amount left, rtr_amount right, bool to_float);
rtr_estimate rtr_amount_unsigned(rtr_amount amount);
rtr_amount rtr_amount_choose(rtr_estimate truth, rtr_amount if_true, rtr_amount if_false);

#endif
