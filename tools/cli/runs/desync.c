#include "tools/cli/machines.h"

#include <inttypes.h>

void cli_print_desync(const rtr_trace *trace, const rtr_desync *desync)
{
    printf("desync at frame %" PRIu64 "\n", desync->frame);
    for (size_t i = 0; i < RTR_MIN(desync->count, (size_t)RTR_DESYNC_DETAILS); i++) {
        const rtr_mismatch *mismatch = &desync->details[i];
        rtr_column_kind kind = rtr_trace_column_kind(trace, mismatch->column);
        printf("  %s", rtr_trace_column_name(trace, mismatch->column));
        if (kind == RTR_COLUMN_MEMORY)
            printf(" 0x%04x", mismatch->address);
        if (kind == RTR_COLUMN_EVENT)
            printf(": expected %s, actual %s\n", mismatch->expected_text, mismatch->actual_text);
        else
            printf(": expected %" PRId64 ", actual %" PRId64 "\n", mismatch->expected, mismatch->actual);
    }
    if (desync->count > RTR_DESYNC_DETAILS)
        printf("  and %zu more\n", desync->count - RTR_DESYNC_DETAILS);
}

json_t *cli_desync_json(const rtr_trace *trace, const rtr_desync *desync)
{
    if (!desync)
        return json_null();
    json_t *list = json_array();
    for (size_t i = 0; i < RTR_MIN(desync->count, (size_t)RTR_DESYNC_DETAILS); i++) {
        const rtr_mismatch *mismatch = &desync->details[i];
        rtr_column_kind kind = rtr_trace_column_kind(trace, mismatch->column);
        bool events = kind == RTR_COLUMN_EVENT;
        json_array_append_new(
            list, json_pack("{s:s, s:o*, s:o, s:o}", "column", rtr_trace_column_name(trace, mismatch->column),
                            "address", kind == RTR_COLUMN_MEMORY ? json_integer(mismatch->address) : NULL, "expected",
                            events ? json_string(mismatch->expected_text) : json_integer(mismatch->expected), "actual",
                            events ? json_string(mismatch->actual_text) : json_integer(mismatch->actual)));
    }
    return json_pack("{s:I, s:I, s:o}", "frame", (json_int_t)desync->frame, "count", (json_int_t)desync->count,
                     "mismatches", list);
}
