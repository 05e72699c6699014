/* How `get`, `changes` and `search` print a value. */
#ifndef RTR_TOOLS_CLI_TRACES_VALUES_H
#define RTR_TOOLS_CLI_TRACES_VALUES_H

#include "tools/cli/cli.h"
#include "trace/query/value.h"

#define CLI_HEX_HELP "Print values in hexadecimal, as their bits are kept"

/* For a command whose only option of its own is --hex. Its input is a bool. */
extern const cli_option cli_hex_options[];
void cli_parse_hex(int key, char *argument, const cli_parser *parser);

const char *cli_value_text(rtr_value_size size, uint64_t raw, bool hex, char text[RTR_SCALAR_TEXT]);
/* Says so, and is true, if an achievement's pointer led to a bus address, where it reads 0. */
bool cli_warn_of_bus_address(const rtr_trace *trace, const rtr_value *value, rtr_reading reading);

/* Sets "name" in the object, if the trace's symbols have one for these bytes. */
void cli_add_name(json_t *object, const rtr_trace *trace, rtr_range range);

#endif
