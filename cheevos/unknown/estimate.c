#include "cheevos/unknown/estimate.h"

#include "trace/base/error.h"

static uint32_t sure_ones(rtr_estimate value)
{
    return value.low & ~value.loose;
}

static uint32_t possible_ones(rtr_estimate value)
{
    return value.low | value.loose;
}

rtr_estimate rtr_either(rtr_estimate a, rtr_estimate b, uint32_t address)
{
    uint32_t loose = a.loose | b.loose | (a.low ^ b.low);
    if (!loose)
        return a;
    if (rtr_is_known(a) && rtr_is_known(b))
        return (rtr_estimate){RTR_MIN(a.low, b.low), RTR_MAX(a.low, b.low), loose, address};
    return (rtr_estimate){RTR_MIN(a.low, b.low), RTR_MAX(a.high, b.high), loose, rtr_blame(a, b)};
}

rtr_estimate rtr_estimate_decode(rtr_size size, rtr_estimate raw)
{
    if (rtr_is_known(raw))
        return rtr_exactly(rtr_size_decode(size, raw.low).bits);
    if (rtr_size_is_float(size))
        return rtr_anything(raw.address);
    uint32_t least = rtr_size_decode(size, sure_ones(raw)).bits;
    uint32_t most = rtr_size_decode(size, possible_ones(raw)).bits;
    if (size == RTR_SIZE_BIT_COUNT)
        return rtr_between(least, most, raw.address);
    /* The other sizes only pick bits or move them. */
    return rtr_with_loose_bits(least, least ^ most, raw.address);
}

rtr_estimate rtr_estimate_bcd(rtr_estimate value)
{
    return rtr_between(rtr_decode_bcd(sure_ones(value)), rtr_decode_bcd(possible_ones(value)), value.address);
}

/* A range that is taken modulo 2^32 stays a range only if both ends wrap alike. */
static rtr_estimate wrapped(uint64_t low, uint64_t high, uint32_t address)
{
    if (low >> 32 != high >> 32)
        return rtr_anything(address);
    return rtr_between((uint32_t)low, (uint32_t)high, address);
}

/* Dividing by 0 gives 0. */
static rtr_estimate quotient(rtr_estimate left, rtr_estimate right, uint32_t address)
{
    if (right.low)
        return rtr_between(left.low / right.high, left.high / right.low, address);
    return rtr_between(0, right.high ? left.high : 0, address);
}

static rtr_estimate compare(rtr_operator op, rtr_estimate left, rtr_estimate right, uint32_t address)
{
    if (op == RTR_OP_EQUAL || op == RTR_OP_UNEQUAL) {
        bool are_apart = left.high < right.low || right.high < left.low;
        bool differ_in_a_bit = (left.low ^ right.low) & ~(left.loose | right.loose);
        return are_apart || differ_in_a_bit ? rtr_exactly(op == RTR_OP_UNEQUAL) : rtr_between(0, 1, address);
    }
    uint32_t at_one_end = rtr_integer_apply(op, left.low, right.high);
    uint32_t at_the_other = rtr_integer_apply(op, left.high, right.low);
    return rtr_between(at_one_end & at_the_other, at_one_end | at_the_other, address);
}

rtr_estimate rtr_estimate_apply(rtr_operator op, rtr_estimate left, rtr_estimate right)
{
    if (rtr_is_known(left) && rtr_is_known(right))
        return rtr_exactly(rtr_integer_apply(op, left.low, right.low));
    uint32_t address = rtr_blame(left, right);
    switch (op) {
    case RTR_OP_NONE:
        return left;
    case RTR_OP_ADD:
        return wrapped((uint64_t)left.low + right.low, (uint64_t)left.high + right.high, address);
    case RTR_OP_SUBTRACT:
        return wrapped((uint64_t)left.low - right.high, (uint64_t)left.high - right.low, address);
    case RTR_OP_MULTIPLY:
        return wrapped((uint64_t)left.low * right.low, (uint64_t)left.high * right.high, address);
    case RTR_OP_DIVIDE:
        return quotient(left, right, address);
    case RTR_OP_MODULO:
        return rtr_between(0, right.high ? RTR_MIN(left.high, right.high - 1) : 0, address);
    case RTR_OP_AND: {
        uint32_t ones = sure_ones(left) & sure_ones(right);
        return rtr_with_loose_bits(ones, ones ^ (possible_ones(left) & possible_ones(right)), address);
    }
    case RTR_OP_XOR:
        return rtr_with_loose_bits(left.low ^ right.low, left.loose | right.loose, address);
    default:
        return compare(op, left, right, address);
    }
}

rtr_estimate rtr_amount_apply(rtr_operator op, rtr_amount left, rtr_amount right, bool to_float)
{
    if (!left.is_float && !right.is_float && !to_float)
        return rtr_estimate_apply(op, left.bits, right.bits);
    if (rtr_is_known(left.bits) && rtr_is_known(right.bits)) {
        rtr_number result = rtr_number_apply(op, rtr_amount_number(left), rtr_amount_number(right));
        return rtr_exactly(rtr_number_convert(result, to_float).bits);
    }
    uint32_t address = rtr_blame(left.bits, right.bits);
    return rtr_operator_compares(op) ? rtr_between(0, 1, address) : rtr_anything(address);
}

rtr_estimate rtr_amount_unsigned(rtr_amount amount)
{
    return rtr_amount_apply(RTR_OP_NONE, amount, (rtr_amount){0}, false);
}

rtr_amount rtr_amount_choose(rtr_estimate truth, rtr_amount if_true, rtr_amount if_false)
{
    if (rtr_is_known(truth))
        return truth.low ? if_true : if_false;
    if (if_true.is_float != if_false.is_float)
        return (rtr_amount){rtr_anything(truth.address), true};
    return (rtr_amount){rtr_either(if_true.bits, if_false.bits, truth.address), if_true.is_float};
}
