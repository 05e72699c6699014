/* How the command line names a value: ADDR[:SIZE], or a column. */
#ifndef RTR_TOOLS_CLI_TRACES_VALUES_H
#define RTR_TOOLS_CLI_TRACES_VALUES_H

#include "tools/cli/cli.h"
#include "trace/read/inspect.h"

#define CLI_SIZES_HELP \
    "SIZE is u8 (the default), u16, u24, u32, u64, s8, s16, s24, s32, s64 or f32, little-endian unless it ends in " \
    "'be', or bit0 to bit7."

enum { CLI_VALUE_TEXT = 32 };

typedef struct cli_size {
    unsigned bytes;
    char kind; /* 'u', 's', 'f', or 'b' for one bit */
    unsigned bit;
    bool big_endian;
} cli_size;

typedef struct cli_value {
    const char *name; /* borrowed */
    rtr_column_kind kind;
    rtr_column column; /* unless it is memory */
    uint32_t address;
    cli_size size;
} cli_value;

bool cli_parse_size(const char *text, cli_size *size, rtr_error *error);
/* Warns of an address that the trace never recorded. */
bool cli_parse_value(const rtr_trace *trace, const char *text, cli_value *value, rtr_error *error);
/* ADDR+LENGTH, FIRST-LAST, one address, or the name of a memory column. */
bool cli_parse_range(const rtr_trace *trace, const char *text, rtr_range *range, rtr_error *error);
void cli_warn_if_unrecorded(const rtr_trace *trace, uint32_t address, size_t size);

/* Turns a span of frames into the ticks of a column with a clock of its own. `from` ends up past `to` without any. */
bool cli_ticks_of_frames(rtr_trace *trace, rtr_column column, uint64_t *from, uint64_t *to, rtr_error *error);
bool cli_open_cursor(rtr_trace *trace, const cli_value *value, rtr_cursor **cursor, rtr_error *error);

/* These take the raw number: the bytes read as little-endian, or a signal's value with a size of s64. */
long double cli_size_number(cli_size size, uint64_t raw);
const char *cli_size_text(cli_size size, uint64_t raw, char text[CLI_VALUE_TEXT]);
json_t *cli_size_json(cli_size size, uint64_t raw);

/* Where the trace has an address of the console's own bus. Any other address is given back. */
uint32_t cli_recorded_address(const rtr_trace *trace, uint32_t address);

#endif
