#include "tools/cli/traces/diff.h"
#include "tools/cli/traces/values.h"
#include "trace/model/names.h"
#include "trace/query/names.h"
#include "trace/read/inspect.h"

#include <inttypes.h>
#include <string.h>

/* The last marker at or before the frame, or NULL. */
static const rtr_marker *marker_before(const rtr_trace *trace, uint64_t frame)
{
    const rtr_header *header = rtr_trace_header(trace);
    size_t count = header->markers.count;
    while (count && header->markers.items[count - 1].frame > frame)
        count--;
    return count ? &header->markers.items[count - 1] : NULL;
}

static const char *shot_label(const rtr_trace *trace, uint64_t frame)
{
    const rtr_marker *marker = marker_before(trace, frame);
    return marker && marker->frame == frame ? marker->name : NULL;
}

static void print_verdict(const rtr_trace *a, const rtr_diff *diff)
{
    if (!diff->differs && !diff->compared_columns) {
        puts("cannot tell: nothing was compared");
        return;
    }
    if (!diff->differs) {
        printf("%s frames %" PRIu64 " to %" PRIu64 "\n", diff->gaps.count ? CLI_DIFF_UNSURE : "no difference in",
               diff->from, diff->to);
        return;
    }
    const rtr_marker *marker = marker_before(a, diff->first_frame);
    printf("first divergence at frame %" PRIu64, diff->first_frame);
    if (marker && marker->frame == diff->first_frame)
        printf(" (marker '%s')", marker->name);
    else if (marker)
        printf(" (%" PRIu64 " after marker '%s')", diff->first_frame - marker->frame, marker->name);
    putchar('\n');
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
    rtr_column_kind kind = rtr_trace_column_kind(a, where->column);
    printf("  %-16s frame %" PRIu64 ": ", rtr_trace_column_name(a, where->column), where->first_frame);
    if (column->by_check)
        fputs("the check values differ", stdout);
    else if (diff->pictures.is_compared && strcmp(rtr_trace_column_name(a, where->column), RTR_NAME_PICTURE) == 0)
        printf("pixel %u,%u is #%06x against #%06x", diff->pictures.x, diff->pictures.y, diff->pictures.colours[0],
               diff->pictures.colours[1]);
    else if (kind == RTR_COLUMN_EVENT)
        printf("%s against %s", column->a_text, column->b_text);
    else if (kind == RTR_COLUMN_SIGNAL)
        printf("%" PRId64 " against %" PRId64, where->a, where->b);
    else
        printf("0x%04x is %" PRId64 " against %" PRId64 "; %u byte%s in all", where->range.address, where->a, where->b,
               where->range.size, where->range.size == 1 ? "" : "s");
    print_healing(diff, where);
}

static void print_range(const rtr_diff *diff, const rtr_divergence *where)
{
    char name[24];
    snprintf(name, sizeof name, where->range.size == 1 ? "0x%04x" : "0x%04x-0x%04x", where->range.address,
             where->range.address + where->range.size - 1);
    printf("  %-16s frame %" PRIu64 ": ", name, where->first_frame);
    char symbol[RTR_NAME_TEXT];
    char values[2][RTR_SCALAR_TEXT];
    if (rtr_diff_read_variable(diff, where, symbol, values))
        printf("%s is %s against %s", symbol, values[0], values[1]);
    else if (*rtr_trace_name_range(diff->traces[0], where->range, symbol))
        printf("%" PRId64 " against %" PRId64 " in %s", where->a, where->b, symbol);
    else
        printf("%" PRId64 " against %" PRId64, where->a, where->b);
    print_healing(diff, where);
}

static void print_origins(const rtr_trace *const traces[2])
{
    static const char *const keys[] = {RTR_KEY_CONTENT_HASH, RTR_KEY_CORE_NAME, RTR_KEY_CORE_HASH};
    const rtr_header *header = rtr_trace_header(traces[0]);
    for (size_t i = 0; i < header->properties.count; i++) {
        rtr_property property = header->properties.items[i];
        const char *other = rtr_trace_property(traces[1], property.key);
        bool matters = strncmp(property.key, RTR_KEY_OPTION_PREFIX, strlen(RTR_KEY_OPTION_PREFIX)) == 0;
        for (size_t key = 0; key < RTR_COUNT(keys); key++)
            matters |= strcmp(property.key, keys[key]) == 0;
        if (matters && other && strcmp(other, property.value) != 0)
            printf("recorded with another %s: %.16s against %.16s\n", property.key, property.value, other);
    }
}

void cli_print_diff(const rtr_diff *diff)
{
    const rtr_trace *a = diff->traces[0];
    print_verdict(a, diff);
    for (int i = 0; (diff->starts_differ || diff->ends_differ) && i < 2; i++)
        printf("  %s has frames %" PRIu64 " to %" PRIu64 "\n", rtr_trace_name(diff->traces[i]),
               rtr_trace_first_frame(diff->traces[i]), rtr_trace_last_frame(diff->traces[i]));
    if (diff->moved_count)
        printf("compared by name: %zu variable%s moved, and the addresses are those of %s\n", diff->moved_count,
               diff->moved_count == 1 ? " has" : "s have", rtr_trace_name(a));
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
        const char *label = shot_label(a, diff->shots.items[i]);
        printf("  %-16s frame %" PRIu64 "\n", label ? label : "(no marker)", diff->shots.items[i]);
    }
    print_origins(diff->traces);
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
        json_array_append_new(shots, json_pack("{s:s?, s:I}", "label", shot_label(a, diff->shots.items[i]), "frame",
                                               (json_int_t)diff->shots.items[i]));
    bool overlap = diff->from <= diff->to;
    return json_pack("{s:o, s:o, s:o, s:b, s:b, s:o, s:o, s:I, s:o, s:o*}", "first_frame",
                     frame_or_null(diff->differs, diff->first_frame), "from", frame_or_null(overlap, diff->from), "to",
                     frame_or_null(overlap, diff->to), "starts_differ", diff->starts_differ, "ends_differ",
                     diff->ends_differ, "columns", columns, "ranges", ranges, "range_count",
                     (json_int_t)diff->range_count, "shots", shots, "moved_variables",
                     diff->moved_count ? json_integer((json_int_t)diff->moved_count) : NULL);
}
