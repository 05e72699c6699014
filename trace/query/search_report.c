#include "trace/query/search_report.h"

#include "trace/base/json.h"
#include "trace/query/names.h"
#include "trace/query/notation.h"

#include <string.h>

bool rtr_search_parse_size(rtr_search_desc *desc, const char *text, rtr_error *error)
{
    bool is_nibble = strcmp(text, "nibble") == 0;
    desc->tries_each_part = is_nibble || strcmp(text, "bit") == 0;
    if (desc->tries_each_part)
        text = is_nibble ? "lower4" : "bit0";
    return rtr_value_size_parse(text, &desc->size, error);
}

rtr_value rtr_search_match_value(const rtr_search_desc *desc, rtr_search_match match)
{
    rtr_value value = {.kind = RTR_COLUMN_MEMORY, .address = match.address, .size = desc->size};
    value.size.bit = match.bit;
    return value;
}

static json_t *match_json(const rtr_trace *trace, const rtr_value *match)
{
    char size[RTR_SCALAR_TEXT];
    char name[RTR_NAME_TEXT];
    rtr_buffer notation = {0};
    rtr_notation_put_operand(&notation, match->size, match->address);
    json_t *json = json_pack("{s:I, s:s, s:s?, s:[]}", "address", (json_int_t)match->address, "size",
                             rtr_value_size_name(match->size, size), "achievement", notation.data, "values");
    rtr_buffer_free(&notation);
    if (*rtr_trace_name_range(trace, (rtr_range){match->address, match->size.bytes}, name))
        json_object_set_new(json, "name", rtr_json_string(name));
    return json;
}

bool rtr_search_json(rtr_trace *trace, const rtr_search_desc *desc, const rtr_search_result *result, bool hex,
                     json_t **report, rtr_error *error)
{
    json_t *frames = json_array();
    json_t *matches = json_array();
    for (size_t i = 0; i < result->frame_count; i++)
        json_array_append_new(frames, json_integer((json_int_t)result->frames[i]));
    bool ok = true;
    for (size_t i = 0; ok && i < result->addresses.count; i++) {
        rtr_value match = rtr_search_match_value(desc, result->addresses.items[i]);
        json_t *json = match_json(trace, &match);
        for (size_t j = 0; ok && j < result->frame_count; j++) {
            rtr_reading reading;
            ok = rtr_value_read_raw(trace, &match, result->frames[j], &reading, error);
            if (ok)
                json_array_append_new(json_object_get(json, "values"), rtr_raw_json(match.size, reading.raw, hex));
        }
        json_array_append_new(matches, json);
    }
    *report = NULL;
    if (ok)
        *report = json_pack("{s:I, s:o*, s:O, s:O}", "count", (json_int_t)result->count, "partial",
                            result->is_partial ? json_true() : NULL, "frames", frames, "matches", matches);
    json_decref(frames);
    json_decref(matches);
    return ok;
}
