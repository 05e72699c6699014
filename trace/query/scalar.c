#include "trace/query/scalar.h"

#include "trace/base/float_bits.h"
#include "trace/base/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

bool rtr_value_size_parse(const char *text, rtr_value_size *size, rtr_error *error)
{
    static const char *const names[] = {"u8", "u16", "u24", "u32", "u64", "s8", "s16", "s24", "s32", "s64", "f32"};
    if (strncasecmp(text, "bit", 3) == 0 && text[3] >= '0' && text[3] <= '7' && !text[4]) {
        *size = (rtr_value_size){.bytes = 1, .kind = 'b', .bit = (unsigned)(text[3] - '0')};
        return true;
    }
    for (size_t i = 0; i < RTR_COUNT(names); i++) {
        size_t length = strlen(names[i]);
        if (strncasecmp(text, names[i], length) != 0 || (text[length] && strcasecmp(text + length, "be") != 0))
            continue;
        unsigned bits = (unsigned)strtoul(names[i] + 1, NULL, 10);
        *size = (rtr_value_size){.bytes = bits / 8, .kind = names[i][0], .big_endian = text[length]};
        return true;
    }
    return rtr_fail(error, RTR_ERROR_INVALID, "'%s' is not a size. " RTR_SIZES_HELP, text);
}

static rtr_scalar integer(bool is_negative, uint64_t magnitude)
{
    double real = (double)magnitude;
    return (rtr_scalar){false, is_negative && magnitude, magnitude, is_negative ? -real : real};
}

uint64_t rtr_scalar_bits(rtr_scalar number)
{
    return number.is_negative ? -number.magnitude : number.magnitude;
}

rtr_scalar rtr_scalar_of(rtr_value_size size, uint64_t raw)
{
    unsigned spare_bits = 64 - 8 * size.bytes;
    if (size.big_endian)
        raw = __builtin_bswap64(raw) >> spare_bits;
    if (size.kind == 'f')
        return (rtr_scalar){.is_float = true, .real = float_of((uint32_t)raw)};
    if (size.kind == 'b')
        return integer(false, raw >> size.bit & 1);
    int64_t extended = (int64_t)(raw << spare_bits) >> spare_bits;
    if (size.kind == 's' && extended < 0)
        return integer(true, -(uint64_t)extended);
    return integer(false, raw);
}

bool rtr_scalar_parse(const char *text, rtr_value_size size, rtr_scalar *number)
{
    if (size.kind == 'f') {
        char *end;
        *number = (rtr_scalar){.is_float = true, .real = strtof(text, &end)};
        return *text && !*end;
    }
    bool is_negative = *text == '-';
    uint64_t magnitude;
    if (!rtr_text_to_u64(text + is_negative, &magnitude))
        return false;
    *number = integer(is_negative, magnitude);
    return true;
}

bool rtr_scalar_fits(rtr_scalar number, rtr_value_size size)
{
    if (size.kind == 'f')
        return !isnan(number.real);
    uint64_t largest = size.kind == 'b' ? 1 : UINT64_MAX >> (64 - 8 * size.bytes);
    if (size.kind == 's')
        return number.magnitude <= largest / 2 + number.is_negative;
    return !number.is_negative && number.magnitude <= largest;
}

rtr_order rtr_scalar_compare(rtr_scalar a, rtr_scalar b)
{
    if (isnan(a.real) || isnan(b.real))
        return RTR_UNORDERED;
    if (a.real != b.real)
        return a.real < b.real ? RTR_LESS : RTR_GREATER;
    if (a.is_float || b.is_float || a.magnitude == b.magnitude)
        return RTR_EQUAL;
    /* Two integers of one sign, too large for a double to tell apart. */
    return (a.magnitude < b.magnitude) != a.is_negative ? RTR_LESS : RTR_GREATER;
}

rtr_scalar rtr_scalar_subtract(rtr_scalar a, rtr_scalar b)
{
    if (a.is_float)
        return (rtr_scalar){.is_float = true, .real = a.real - b.real};
    if (rtr_scalar_compare(a, b) == RTR_LESS)
        return integer(true, rtr_scalar_bits(b) - rtr_scalar_bits(a));
    return integer(false, rtr_scalar_bits(a) - rtr_scalar_bits(b));
}

const char *rtr_scalar_text(rtr_scalar number, char text[RTR_SCALAR_TEXT])
{
    if (number.is_float)
        snprintf(text, RTR_SCALAR_TEXT, "%.9g", number.real);
    else
        snprintf(text, RTR_SCALAR_TEXT, "%s%" PRIu64, number.is_negative ? "-" : "", number.magnitude);
    return text;
}

json_t *rtr_scalar_json(rtr_scalar number)
{
    char text[RTR_SCALAR_TEXT];
    if (number.is_float && isfinite(number.real))
        return json_real(number.real);
    if (!number.is_float && rtr_scalar_fits(number, RTR_SIZE_OF_SIGNAL))
        return json_integer((json_int_t)rtr_scalar_bits(number));
    return json_string(rtr_scalar_text(number, text));
}
