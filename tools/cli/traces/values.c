#include "tools/cli/traces/values.h"

#include "trace/base/float_bits.h"
#include "trace/base/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_WORD = 64 };

bool cli_parse_size(const char *text, cli_size *size, rtr_error *error)
{
    static const char *const names[] = {"u8", "u16", "u24", "u32", "u64", "s8", "s16", "s24", "s32", "s64", "f32"};
    if (strncasecmp(text, "bit", 3) == 0 && text[3] >= '0' && text[3] <= '7' && !text[4]) {
        *size = (cli_size){.bytes = 1, .kind = 'b', .bit = (unsigned)(text[3] - '0')};
        return true;
    }
    for (size_t i = 0; i < RTR_COUNT(names); i++) {
        size_t length = strlen(names[i]);
        if (strncasecmp(text, names[i], length) != 0 || (text[length] && strcasecmp(text + length, "be") != 0))
            continue;
        *size = (cli_size){
            .bytes = (unsigned)strtoul(names[i] + 1, NULL, 10) / 8, .kind = names[i][0], .big_endian = text[length]};
        return true;
    }
    return rtr_fail(error, RTR_ERROR_INVALID, "'%s' is not a size. " CLI_SIZES_HELP, text);
}

static bool parse_address(const char *text, size_t length, uint64_t *address)
{
    char word[MAX_WORD];
    snprintf(word, sizeof word, "%.*s", (int)length, text);
    return length < sizeof word && rtr_text_to_u64(word, address) && *address <= UINT32_MAX;
}

uint32_t cli_recorded_address(const rtr_trace *trace, uint32_t address)
{
    rtr_place place = rtr_trace_locate(trace, RTR_SPACE_ALL, address);
    return place.kind == RTR_PLACE_RECORDED ? place.address : address;
}

void cli_warn_if_unrecorded(const rtr_trace *trace, uint32_t address, size_t size)
{
    if (rtr_trace_covers(trace, address, size))
        return;
    while (rtr_trace_covers(trace, address, 1) && address < UINT32_MAX)
        address++;
    rtr_warn(cli_warnings, "%s: address 0x%04x was never recorded, and reads as 0", rtr_trace_name(trace), address);
}

static bool fail_unknown(const rtr_trace *trace, const char *text, rtr_error *error)
{
    rtr_buffer names = {0};
    for (rtr_column i = 0; i < rtr_trace_column_count(trace); i++)
        rtr_buffer_printf(&names, "%s%s", i ? ", " : "", rtr_trace_column_name(trace, i));
    rtr_fail(error, RTR_ERROR_NOT_FOUND, "%s: '%s' is neither an address, such as 0x359c:u16, nor a column: %s",
             rtr_trace_name(trace), text, names.size ? (char *)names.data : "it has none");
    rtr_buffer_free(&names);
    return false;
}

bool cli_parse_value(const rtr_trace *trace, const char *text, cli_value *value, rtr_error *error)
{
    *value = (cli_value){.name = text, .kind = RTR_COLUMN_MEMORY, .size = {.bytes = 8, .kind = 's'}};
    if (rtr_trace_find_column(trace, text, &value->column)) {
        value->kind = rtr_trace_column_kind(trace, value->column);
        return value->kind != RTR_COLUMN_MEMORY ||
               rtr_fail(error, RTR_ERROR_INVALID, "%s: '%s' is a whole region of memory; name an address in it",
                        rtr_trace_name(trace), text);
    }
    size_t length = strcspn(text, ":");
    uint64_t address;
    if (!parse_address(text, length, &address))
        return fail_unknown(trace, text, error);
    value->address = cli_recorded_address(trace, (uint32_t)address);
    if (!cli_parse_size(text[length] ? text + length + 1 : "u8", &value->size, error))
        return false;
    cli_warn_if_unrecorded(trace, value->address, value->size.bytes);
    return true;
}

bool cli_parse_range(const rtr_trace *trace, const char *text, rtr_range *range, rtr_error *error)
{
    rtr_column column;
    if (rtr_trace_find_column(trace, text, &column) && rtr_trace_header(trace)->columns.items[column].size) {
        const rtr_column_info *info = &rtr_trace_header(trace)->columns.items[column];
        range->address = rtr_column_address(info, 0);
        range->size = rtr_column_address(info, info->size - 1) - range->address + 1;
        return true;
    }
    size_t length = strcspn(text, "+-");
    uint64_t first;
    uint64_t second = 1;
    if (parse_address(text, length, &first) &&
        (!text[length] || parse_address(text + length + 1, strlen(text + length + 1), &second))) {
        uint64_t end = text[length] == '-' ? second + 1 : first + second;
        *range = (rtr_range){cli_recorded_address(trace, (uint32_t)first), (uint32_t)RTR_MIN(end - first, UINT32_MAX)};
        if (end > first && end - 1 <= UINT32_MAX)
            return true;
    }
    return rtr_fail(error, RTR_ERROR_INVALID,
                    "'%s' is not a range of addresses, such as 0x200+256 or 0x200-0x2ff, nor a memory column of %s",
                    text, rtr_trace_name(trace));
}

bool cli_ticks_of_frames(rtr_trace *trace, rtr_column column, uint64_t *from, uint64_t *to, rtr_error *error)
{
    uint64_t first = 1;
    uint64_t last = 0;
    int64_t before = 0;
    int64_t gone_by = INT64_MAX;
    rtr_column ticks;
    if (rtr_trace_column_span(trace, column, &first, &last) &&
        rtr_trace_find_column(trace, rtr_trace_header(trace)->columns.items[column].clock, &ticks) &&
        ((*from > rtr_trace_first_frame(trace) && !rtr_trace_read_signal(trace, *from - 1, ticks, &before, error)) ||
         !rtr_trace_read_signal(trace, *to, ticks, &gone_by, error)))
        return false;
    *from = gone_by > 0 ? RTR_MAX(first, (uint64_t)before) : 1;
    *to = gone_by > 0 ? RTR_MIN(last, (uint64_t)gone_by - 1) : 0;
    return true;
}

bool cli_open_cursor(rtr_trace *trace, const cli_value *value, rtr_cursor **cursor, rtr_error *error)
{
    return value->kind == RTR_COLUMN_MEMORY
               ? rtr_cursor_open_memory(trace, value->address, value->size.bytes, cursor, error)
               : rtr_cursor_open(trace, value->column, cursor, error);
}

long double cli_size_number(cli_size size, uint64_t raw)
{
    unsigned spare_bits = 64 - 8 * size.bytes;
    if (size.big_endian)
        raw = __builtin_bswap64(raw) >> spare_bits;
    if (size.kind == 'b')
        return raw >> size.bit & 1;
    if (size.kind == 's')
        return (long double)((int64_t)(raw << spare_bits) >> spare_bits);
    if (size.kind == 'u')
        return (long double)raw;
    return float_of((uint32_t)raw);
}

const char *cli_size_text(cli_size size, uint64_t raw, char text[CLI_VALUE_TEXT])
{
    long double number = cli_size_number(size, raw);
    if (size.kind == 'f')
        snprintf(text, CLI_VALUE_TEXT, "%.9g", (double)number);
    else if (size.kind == 's')
        snprintf(text, CLI_VALUE_TEXT, "%" PRId64, (int64_t)number);
    else
        snprintf(text, CLI_VALUE_TEXT, "%" PRIu64, (uint64_t)number);
    return text;
}

json_t *cli_size_json(cli_size size, uint64_t raw)
{
    char text[CLI_VALUE_TEXT];
    long double number = cli_size_number(size, raw);
    /* What JSON has no number for goes as text. */
    if (size.kind == 'f' ? !isfinite(number) : number > INT64_MAX)
        return json_string(cli_size_text(size, raw, text));
    return size.kind == 'f' ? json_real((double)number) : json_integer((json_int_t)number);
}
