#include "tools/cli/traces/diff.h"
#include "tools/cli/traces/values.h"
#include "trace/read/inspect.h"

#include <inttypes.h>

void cli_print_words(rtr_buffer *text)
{
    if (text->size)
        fputs((const char *)text->data, stdout);
    rtr_buffer_free(text);
}

static void print_healing(const rtr_diff *diff, const rtr_divergence *where)
{
    if (where->last_frame < diff->to)
        printf("; heals at frame %" PRIu64 "\n", where->last_frame + 1);
    else
        puts("; does not heal");
}

static void print_column(const rtr_trace *a, const rtr_diff *diff, const rtr_column_divergence *column)
{
    const rtr_divergence *where = &column->where;
    rtr_buffer values = {0};
    printf("  %-16s frame %" PRIu64 ": ", rtr_trace_column_name(a, where->column), where->first_frame);
    rtr_put_column_values(&values, diff, column);
    cli_print_words(&values);
    print_healing(diff, where);
}

static void print_range(const rtr_diff *diff, const rtr_divergence *where)
{
    char name[24];
    rtr_buffer values = {0};
    snprintf(name, sizeof name, where->range.size == 1 ? "0x%04x" : "0x%04x-0x%04x", where->range.address,
             where->range.address + where->range.size - 1);
    printf("  %-16s frame %" PRIu64 ": ", name, where->first_frame);
    rtr_put_range_values(&values, diff, where);
    cli_print_words(&values);
    print_healing(diff, where);
}

void cli_print_diff(const rtr_diff *diff)
{
    const rtr_trace *a = diff->traces[0];
    rtr_buffer text = {0};
    rtr_put_verdict(&text, diff);
    rtr_put_extents(&text, diff);
    cli_print_words(&text);
    if (diff->columns.count)
        puts("columns");
    for (size_t i = 0; i < diff->columns.count; i++)
        print_column(a, diff, &diff->columns.items[i]);
    if (diff->ranges.count)
        puts("addresses");
    for (size_t i = 0; i < diff->ranges.count; i++)
        print_range(diff, &diff->ranges.items[i]);
    if (diff->ranges.count && diff->range_count > diff->ranges.count)
        printf("  and %zu more; --limit shows them\n", diff->range_count - diff->ranges.count);
    if (diff->shots.count)
        puts("shots that differ");
    for (size_t i = 0; i < diff->shots.count; i++) {
        const char *label = rtr_shot_label(a, diff->shots.items[i]);
        printf("  %-16s frame %" PRIu64 "\n", label ? label : "(no marker)", diff->shots.items[i]);
    }
    rtr_put_origins(&text, diff);
    cli_print_words(&text);
}

static json_t *frame_or_null(bool known, uint64_t frame)
{
    return known ? json_integer((json_int_t)frame) : json_null();
}

static json_t *divergence_json(const rtr_trace *a, const rtr_diff *diff, const rtr_divergence *where)
{
    bool memory = where->range.size;
    return json_pack(
        "{s:s, s:I, s:o, s:o*, s:o*, s:I, s:I}", "column", rtr_trace_column_name(a, where->column), "first_frame",
        (json_int_t)where->first_frame, "heals_at", frame_or_null(where->last_frame < diff->to, where->last_frame + 1),
        "address", memory ? json_integer(where->range.address) : NULL, "bytes",
        memory ? json_integer(where->range.size) : NULL, "a", (json_int_t)where->a, "b", (json_int_t)where->b);
}

json_t *cli_diff_json(const rtr_diff *diff)
{
    const rtr_trace *a = diff->traces[0];
    json_t *columns = json_array();
    json_t *ranges = json_array();
    json_t *shots = json_array();
    for (size_t i = 0; i < diff->columns.count; i++) {
        const rtr_column_divergence *column = &diff->columns.items[i];
        json_t *entry = divergence_json(a, diff, &column->where);
        if (column->by_check) {
            json_object_set_new(entry, "by_check", json_true());
        } else if (rtr_trace_column_kind(a, column->where.column) == RTR_COLUMN_EVENT) {
            json_object_set_new(entry, "a", json_string(column->a_text));
            json_object_set_new(entry, "b", json_string(column->b_text));
        }
        json_array_append_new(columns, entry);
    }
    for (size_t i = 0; i < diff->ranges.count; i++) {
        json_t *entry = divergence_json(a, diff, &diff->ranges.items[i]);
        cli_add_name(entry, a, diff->ranges.items[i].range);
        json_array_append_new(ranges, entry);
    }
    for (size_t i = 0; i < diff->shots.count; i++)
        json_array_append_new(shots, json_pack("{s:s?, s:I}", "label", rtr_shot_label(a, diff->shots.items[i]), "frame",
                                               (json_int_t)diff->shots.items[i]));
    bool overlap = diff->from <= diff->to;
    return json_pack("{s:o, s:o, s:o, s:b, s:b, s:o, s:o, s:I, s:o, s:o*}", "first_frame",
                     frame_or_null(diff->differs, diff->first_frame), "from", frame_or_null(overlap, diff->from), "to",
                     frame_or_null(overlap, diff->to), "starts_differ", diff->starts_differ, "ends_differ",
                     diff->ends_differ, "columns", columns, "ranges", ranges, "range_count",
                     (json_int_t)diff->range_count, "shots", shots, "moved_variables",
                     diff->moved_count ? json_integer((json_int_t)diff->moved_count) : NULL);
}
