#include "tools/cli/machines.h"
#include "tools/cli/traces/values.h"

void cli_print_desync(const rtr_trace *trace, const rtr_desync *desync)
{
    rtr_buffer text = {0};
    rtr_desync_describe(trace, desync, &text);
    fwrite(text.data, 1, text.size, stdout);
    rtr_buffer_free(&text);
}

json_t *cli_desync_json(const rtr_trace *trace, const rtr_desync *desync)
{
    if (!desync)
        return json_null();
    json_t *list = json_array();
    for (size_t i = 0; i < RTR_MIN(desync->count, (size_t)RTR_DESYNC_DETAILS); i++) {
        const rtr_mismatch *mismatch = &desync->details[i];
        rtr_column_kind kind = rtr_trace_column_kind(trace, mismatch->column);
        bool as_text = kind == RTR_COLUMN_EVENT || mismatch->of_running_hash;
        json_array_append_new(
            list, json_pack("{s:s, s:o*, s:o, s:o}", "column", rtr_trace_column_name(trace, mismatch->column),
                            "address", kind == RTR_COLUMN_MEMORY ? json_integer(mismatch->address) : NULL, "expected",
                            as_text ? json_string(mismatch->expected_text) : json_integer(mismatch->expected), "actual",
                            as_text ? json_string(mismatch->actual_text) : json_integer(mismatch->actual)));
        if (kind == RTR_COLUMN_MEMORY)
            cli_add_name(json_array_get(list, i), trace, (rtr_range){mismatch->address, 1});
    }
    return json_pack("{s:I, s:I, s:I, s:o}", "frame", (json_int_t)desync->frame, "last_frame",
                     (json_int_t)desync->last_frame, "count", (json_int_t)desync->count, "mismatches", list);
}
