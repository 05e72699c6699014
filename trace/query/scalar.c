#include "trace/query/scalar.h"

#include "trace/base/float_bits.h"
#include "trace/base/number_formats.h"
#include "trace/base/text.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define ALL_NINES UINT64_C(0x9999999999999999)

/* Each name may also end in "be". */
static const struct {
    const char *name;
    rtr_value_size size;
} sizes[] = {
    {"u8", {.bytes = 1, .kind = 'u'}},
    {"u16", {.bytes = 2, .kind = 'u'}},
    {"u24", {.bytes = 3, .kind = 'u'}},
    {"u32", {.bytes = 4, .kind = 'u'}},
    {"u64", {.bytes = 8, .kind = 'u'}},
    {"s8", {.bytes = 1, .kind = 's'}},
    {"s16", {.bytes = 2, .kind = 's'}},
    {"s24", {.bytes = 3, .kind = 's'}},
    {"s32", {.bytes = 4, .kind = 's'}},
    {"s64", {.bytes = 8, .kind = 's'}},
    {"bcd8", {.bytes = 1, .kind = 'u', .is_bcd = true}},
    {"bcd16", {.bytes = 2, .kind = 'u', .is_bcd = true}},
    {"bcd24", {.bytes = 3, .kind = 'u', .is_bcd = true}},
    {"bcd32", {.bytes = 4, .kind = 'u', .is_bcd = true}},
    {"bcd40", {.bytes = 5, .kind = 'u', .is_bcd = true}},
    {"bcd48", {.bytes = 6, .kind = 'u', .is_bcd = true}},
    {"bcd64", {.bytes = 8, .kind = 'u', .is_bcd = true}},
    {"f32", {.bytes = 4, .kind = 'f'}},
    {"f64", {.bytes = 8, .kind = 'f'}},
    {"bcd", {.bytes = 1, .kind = 'u', .is_bcd = true}},
    {"double32", {.bytes = 4, .kind = 'f', .format = RTR_FLOAT_HALF_DOUBLE}},
    {"mbf32", {.bytes = 4, .kind = 'f', .big_endian = true, .format = RTR_FLOAT_MBF}},
    {"mbf32le", {.bytes = 4, .kind = 'f', .format = RTR_FLOAT_MBF}},
    {"lower4", {.bytes = 1, .kind = 'n'}},
    {"upper4", {.bytes = 1, .kind = 'n', .bit = 4}},
    {"bitcount", {.bytes = 1, .kind = 'c'}},
};

bool rtr_value_size_parse(const char *text, rtr_value_size *size, rtr_error *error)
{
    if (strncasecmp(text, "bit", 3) == 0 && text[3] >= '0' && text[3] <= '7' && !text[4]) {
        *size = (rtr_value_size){.bytes = 1, .kind = 'b', .bit = (unsigned)(text[3] - '0')};
        return true;
    }
    for (size_t i = 0; i < RTR_COUNT(sizes); i++) {
        size_t length = strlen(sizes[i].name);
        if (strncasecmp(text, sizes[i].name, length) != 0 || (text[length] && strcasecmp(text + length, "be") != 0))
            continue;
        *size = sizes[i].size;
        if (text[length])
            size->big_endian = true;
        return true;
    }
    return rtr_fail(error, RTR_ERROR_INVALID, "'%s' is not a size. " RTR_SIZES_HELP, text);
}

const char *rtr_value_size_name(rtr_value_size size, char text[RTR_SCALAR_TEXT])
{
    snprintf(text, RTR_SCALAR_TEXT, "bit%u", size.bit);
    for (size_t i = 0; i < RTR_COUNT(sizes); i++) {
        rtr_value_size row = sizes[i].size;
        if (row.bytes != size.bytes || row.kind != size.kind || row.bit != size.bit || row.is_bcd != size.is_bcd ||
            row.format != size.format || (row.big_endian && !size.big_endian))
            continue;
        bool needs_suffix = size.big_endian && !row.big_endian && size.bytes > 1;
        snprintf(text, RTR_SCALAR_TEXT, "%s%s", sizes[i].name, needs_suffix ? "be" : "");
        break;
    }
    return text;
}

bool rtr_value_size_is_pointer(rtr_value_size size)
{
    return size.kind == 'u' && !size.is_bcd && size.bytes <= sizeof(uint32_t);
}

static rtr_scalar integer(bool is_negative, uint64_t magnitude)
{
    double real = (double)magnitude;
    return (rtr_scalar){false, false, is_negative && magnitude, magnitude, is_negative ? -real : real};
}

uint64_t rtr_scalar_bits(rtr_scalar number)
{
    return number.is_negative ? -number.magnitude : number.magnitude;
}

static unsigned width_of(rtr_value_size size)
{
    if (size.kind == 'b')
        return 1;
    return size.kind == 'n' ? 4 : 8 * size.bytes;
}

static uint64_t all_bits_of(rtr_value_size size)
{
    return UINT64_MAX >> (64 - width_of(size));
}

static uint64_t stored_bits(rtr_value_size size, uint64_t raw)
{
    if (size.big_endian)
        raw = __builtin_bswap64(raw) >> (64 - 8 * size.bytes);
    /* An achievement's inversion flips only the lowest bit of a count. */
    if (size.kind == 'c')
        return (uint64_t)__builtin_popcountll(raw) ^ size.is_inverted;
    if (size.is_inverted)
        raw = ~raw;
    return raw >> size.bit & all_bits_of(size);
}

static rtr_scalar real_of(rtr_value_size size, uint64_t bits)
{
    rtr_scalar number = {.is_float = true, .is_double = size.bytes == sizeof(double)};
    if (number.is_double)
        memcpy(&number.real, &bits, sizeof bits);
    else if (size.format == RTR_FLOAT_HALF_DOUBLE)
        number.real = rtr_float_of_half_double((uint32_t)bits);
    else if (size.format == RTR_FLOAT_MBF)
        number.real = rtr_float_of_mbf((uint32_t)bits);
    else
        number.real = float_of((uint32_t)bits);
    return number;
}

rtr_scalar rtr_scalar_of(rtr_value_size size, uint64_t raw)
{
    uint64_t bits = stored_bits(size, raw);
    if (size.kind == 'f')
        return real_of(size, bits);
    if (size.kind == 's' && bits > all_bits_of(size) / 2)
        return integer(true, -bits & all_bits_of(size));
    return integer(false, size.is_bcd ? rtr_decode_long_bcd(bits) : bits);
}

uint64_t rtr_scalar_significant(rtr_value_size size, uint64_t raw)
{
    if (size.kind == 'c')
        return ((uint64_t)1 << __builtin_popcountll(raw)) - 1;
    return raw & all_bits_of(size) << size.bit;
}

void rtr_value_size_bounds(rtr_value_size size, rtr_scalar *least, rtr_scalar *most)
{
    uint64_t largest = size.kind == 'c' ? 8U + size.is_inverted : all_bits_of(size);
    bool is_signed = size.kind == 's';
    *least = integer(true, is_signed ? largest / 2 + 1 : 0);
    *most = integer(false, size.is_bcd ? rtr_decode_long_bcd(largest) : largest >> is_signed);
}

bool rtr_scalar_parse(const char *text, rtr_value_size size, rtr_scalar *number)
{
    if (size.kind == 'f') {
        char *end;
        *number = (rtr_scalar){.is_float = true, .is_double = size.bytes == sizeof(double)};
        number->real = number->is_double ? strtod(text, &end) : strtof(text, &end);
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
    rtr_scalar least;
    rtr_scalar most;
    rtr_value_size_bounds(size, &least, &most);
    if (size.is_bcd)
        most = integer(false, rtr_decode_long_bcd(ALL_NINES & all_bits_of(size)));
    return number.magnitude <= (number.is_negative ? least : most).magnitude;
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
        return (rtr_scalar){.is_float = true, .is_double = a.is_double, .real = a.real - b.real};
    if (rtr_scalar_compare(a, b) == RTR_LESS)
        return integer(true, rtr_scalar_bits(b) - rtr_scalar_bits(a));
    return integer(false, rtr_scalar_bits(a) - rtr_scalar_bits(b));
}

const char *rtr_scalar_text(rtr_scalar number, char text[RTR_SCALAR_TEXT])
{
    if (number.is_float)
        snprintf(text, RTR_SCALAR_TEXT, "%.*g", number.is_double ? DBL_DECIMAL_DIG : FLT_DECIMAL_DIG, number.real);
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

const char *rtr_scalar_hex(rtr_value_size size, uint64_t raw, char text[RTR_SCALAR_TEXT])
{
    /* A signal has 64 bits, and seldom fills them. */
    int digits = size.bytes == RTR_SCALAR_BYTES ? 1 : (int)(width_of(size) + 3) / 4;
    snprintf(text, RTR_SCALAR_TEXT, "0x%0*" PRIx64, digits, stored_bits(size, raw));
    return text;
}

json_t *rtr_raw_json(rtr_value_size size, uint64_t raw, bool hex)
{
    char text[RTR_SCALAR_TEXT];
    return hex ? json_string(rtr_scalar_hex(size, raw, text)) : rtr_scalar_json(rtr_scalar_of(size, raw));
}
