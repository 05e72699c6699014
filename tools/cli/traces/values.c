#include "tools/cli/traces/values.h"

#include "trace/query/names.h"

const cli_option cli_hex_options[] = {{"hex", CLI_OWN_KEY, NULL, CLI_HEX_HELP}, {0}};

void cli_parse_hex(int key, char *argument, const cli_parser *parser)
{
    (void)argument;
    (void)key;
    *(bool *)parser->input = true;
}

const char *cli_value_text(rtr_value_size size, uint64_t raw, bool hex, char text[RTR_SCALAR_TEXT])
{
    return hex ? rtr_scalar_hex(size, raw, text) : rtr_scalar_text(rtr_scalar_of(size, raw), text);
}

bool cli_warn_of_bus_address(const rtr_trace *trace, const rtr_value *value, rtr_reading reading)
{
    const rtr_area *area = rtr_map_area_at(&rtr_trace_header(trace)->map, reading.address, &(uint64_t){0});
    if (value->space != RTR_SPACE_ACHIEVEMENTS || !area || !rtr_area_is_on_bus(area))
        return false;
    rtr_warn(cli_warnings, "%s leads to the bus address 0x%04x, where an achievement reads 0; mask the pointer",
             value->name, reading.address);
    return true;
}

void cli_add_name(json_t *object, const rtr_trace *trace, rtr_range range)
{
    char name[RTR_NAME_TEXT];
    if (*rtr_trace_name_range(trace, range, name))
        json_object_set_new(object, "name", rtr_json_string(name));
}
