#include "engine/libretro/psx_printf.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#define PHYSICAL_MASK 0x1fffffffU
#define SCRATCHPAD 0x1f800000U

enum { RAM_MIRRORS = 4, REGISTER_ARGUMENTS = 4, MOST_WIDTH = 4096 };

typedef struct printer {
    const rtr_psx_caller *caller;
    rtr_buffer *text;
    uint32_t format; /* the address of its next character */
    uint32_t used_arguments;
} printer;

typedef struct conversion {
    bool is_left, pads_with_zeros, is_alternate, is_short;
    const char *sign; /* of a number that is not negative */
    uint32_t width;
    int32_t precision; /* negative for none */
} conversion;

/* 0 outside memory, which ends a string. */
static uint8_t byte_at(const rtr_psx_caller *caller, uint32_t address)
{
    address &= PHYSICAL_MASK;
    if (address < RAM_MIRRORS * PSX_RAM_SIZE)
        return caller->ram[address % PSX_RAM_SIZE];
    return address - SCRATCHPAD < PSX_SCRATCHPAD_SIZE ? caller->scratchpad[address - SCRATCHPAD] : 0;
}

static bool has_room(const printer *out)
{
    return out->text->size <= PSX_MOST_TEXT_IN_A_FRAME && !out->text->failed;
}

static void put_bytes(printer *out, uint32_t address, uint32_t size)
{
    for (uint32_t i = 0; i < size && has_room(out); i++)
        rtr_buffer_put_byte(out->text, byte_at(out->caller, address + i));
}

static uint32_t string_length(const printer *out, uint32_t address, uint32_t most)
{
    uint32_t length = 0;
    while (length < most && byte_at(out->caller, address + length))
        length++;
    return length;
}

static uint32_t next_argument(printer *out)
{
    uint32_t index = out->used_arguments++;
    if (index < REGISTER_ARGUMENTS)
        return out->caller->registers[R_A0 + index];
    uint32_t value = 0;
    for (uint32_t i = 0; i < PSX_WORD; i++)
        value |= (uint32_t)byte_at(out->caller, out->caller->registers[R_SP] + index * PSX_WORD + i) << 8 * i;
    return value;
}

static uint8_t peek(const printer *out)
{
    return byte_at(out->caller, out->format);
}

static bool take(printer *out, uint8_t wanted)
{
    bool found = peek(out) == wanted;
    out->format += found;
    return found;
}

static int32_t take_count(printer *out)
{
    if (take(out, '*')) {
        int32_t given = (int32_t)next_argument(out);
        return RTR_MAX(RTR_MIN(given, MOST_WIDTH), -MOST_WIDTH);
    }
    int32_t count = 0;
    for (; isdigit(peek(out)); out->format++)
        count = RTR_MIN(count * 10 + peek(out) - '0', MOST_WIDTH);
    return count;
}

static conversion take_conversion(printer *out)
{
    conversion how = {.sign = "", .precision = -1};
    for (uint8_t flag; (flag = peek(out)) && strchr("-0#+ ", flag); out->format++) {
        how.is_left |= flag == '-';
        how.pads_with_zeros |= flag == '0';
        how.is_alternate |= flag == '#';
        if (flag == '+' || (flag == ' ' && !*how.sign))
            how.sign = flag == '+' ? "+" : " ";
    }
    int32_t width = take_count(out);
    how.is_left |= width < 0;
    how.width = (uint32_t)(width < 0 ? -width : width);
    if (take(out, '.'))
        how.precision = take_count(out);
    how.is_short = take(out, 'h');
    take(out, 'l');
    return how;
}

static void pad(printer *out, char filler, size_t used, size_t wanted)
{
    for (; used < wanted; used++)
        rtr_buffer_put_byte(out->text, (uint8_t)filler);
}

static void put_number(printer *out, conversion how, uint8_t kind)
{
    uint32_t value = next_argument(out);
    bool is_signed = kind == 'd' || kind == 'i';
    if (how.is_short)
        value = is_signed ? (uint32_t)(int16_t)value : (uint16_t)value;
    const char *prefix = is_signed ? how.sign : "";
    if (is_signed && (int32_t)value < 0) {
        prefix = "-";
        value = 0 - value;
    }
    char digits[sizeof "37777777777"];
    const char *alternate = "";
    if (kind == 'o') {
        snprintf(digits, sizeof digits, "%o", value);
        alternate = "0";
    } else if (kind == 'X') {
        snprintf(digits, sizeof digits, "%X", value);
        alternate = "0X";
    } else if (kind == 'x' || kind == 'p') {
        snprintf(digits, sizeof digits, "%x", value);
        alternate = "0x";
    } else {
        snprintf(digits, sizeof digits, "%u", value);
    }
    if (how.is_alternate && value && *alternate)
        prefix = alternate;

    size_t length = strlen(prefix) + strlen(digits);
    size_t with_zeros = how.pads_with_zeros && !how.is_left ? how.width : 0;
    if (how.precision >= 0)
        with_zeros = strlen(prefix) + (size_t)how.precision;
    if (!how.is_left)
        pad(out, ' ', RTR_MAX(length, with_zeros), how.width);
    rtr_buffer_printf(out->text, "%s", prefix);
    pad(out, '0', length, with_zeros);
    rtr_buffer_printf(out->text, "%s", digits);
}

static void put_string(printer *out, conversion how)
{
    uint32_t address = next_argument(out);
    uint32_t length = string_length(out, address, how.precision < 0 ? PSX_RAM_SIZE : (uint32_t)how.precision);
    if (!how.is_left)
        pad(out, ' ', length, how.width);
    put_bytes(out, address, length);
}

/* The kernel has no floating point. What it does not know, it prints as it stands. */
static void put_conversion(printer *out)
{
    conversion how = take_conversion(out);
    uint8_t kind = peek(out);
    if (!kind)
        return;
    out->format++;
    size_t start = out->text->size;
    if (strchr("diuoxXp", kind)) {
        put_number(out, how, kind);
    } else if (kind == 's') {
        put_string(out, how);
    } else {
        pad(out, ' ', 1, how.is_left ? 0 : how.width);
        rtr_buffer_put_byte(out->text, kind == 'c' ? (uint8_t)next_argument(out) : kind);
    }
    pad(out, ' ', out->text->size - start, how.width);
}

static void put_formatted(printer *out)
{
    out->format = next_argument(out);
    while (peek(out) && has_room(out)) {
        if (take(out, '%'))
            put_conversion(out);
        else
            put_bytes(out, out->format++, 1);
    }
}

void rtr_psx_print(const rtr_psx_caller *caller, rtr_psx_call call, rtr_buffer *text)
{
    printer out = {.caller = caller, .text = text};
    const uint32_t *registers = caller->registers;
    if (!has_room(&out))
        return;
    if (call == PSX_CALL_PUTCHAR || call == PSX_CALL_PUTC)
        rtr_buffer_put_byte(text, (uint8_t)registers[R_A0]);
    else if (call == PSX_CALL_PUTS)
        put_bytes(&out, registers[R_A0], string_length(&out, registers[R_A0], PSX_RAM_SIZE));
    else if (call == PSX_CALL_WRITE && (int32_t)registers[R_A2] > 0)
        put_bytes(&out, registers[R_A1], registers[R_A2]);
    else if (call == PSX_CALL_PRINTF)
        put_formatted(&out);
}
