#include "tools/cli/traces/info.h"

#include "trace/base/text.h"
#include "trace/model/names.h"

#include <inttypes.h>
#include <string.h>

extern const cli_command cli_info_command;

enum { SHOWN_VALUE = 72 };

const char *cli_state_name(rtr_trace_state state)
{
    static const char *const names[] = {"sealed", "recording", "interrupted"};
    return names[state];
}

static const char *kind_name(rtr_column_kind kind)
{
    static const char *const names[] = {"signal", "memory", "event"};
    return names[kind];
}

/* What a person who is about to share or replay the file needs to know. */
typedef struct trace_kind {
    const char *name;
    const char *meaning;
} trace_kind;

static trace_kind kind_of(const rtr_trace *trace)
{
    if (rtr_trace_property_is(trace, RTR_KEY_KIND, RTR_KIND_STRIPPED))
        return (trace_kind){RTR_KIND_STRIPPED, "inputs and check values, with no game memory"};
    if (!rtr_trace_property(trace, RTR_KEY_CORE_NAME) || !rtr_trace_property(trace, RTR_KEY_CONTENT_HASH))
        return (trace_kind){"data", "it can be read and compared, but not replayed"};
    if (rtr_trace_property_is(trace, RTR_KEY_KIND, RTR_KIND_CUT))
        return (trace_kind){RTR_KIND_CUT, "a span of a longer run, with game memory"};
    if (rtr_trace_property_is(trace, RTR_KEY_START, RTR_START_KEYFRAME))
        return (trace_kind){"branch", "a run from a savestate, with game memory"};
    return (trace_kind){"full", "a run from power-on, with game memory"};
}

json_t *cli_markers_json(const rtr_trace *trace)
{
    json_t *markers = json_object();
    uint64_t frame;
    const char *name;
    for (size_t i = 0; (name = rtr_trace_marker_at(trace, i, &frame)); i++)
        json_object_set_new(markers, name, json_integer((json_int_t)frame));
    return markers;
}

static json_t *column_json(const rtr_trace *trace, rtr_column column)
{
    const rtr_column_info *info = &rtr_trace_header(trace)->columns.items[column];
    json_t *ranges = info->kind == RTR_COLUMN_MEMORY ? json_array() : NULL;
    for (size_t i = 0; i < info->ranges.count; i++)
        json_array_append_new(ranges, json_pack("{s:I, s:I}", "address", (json_int_t)info->ranges.items[i].address,
                                                "size", (json_int_t)info->ranges.items[i].size));
    return json_pack("{s:s, s:s, s:I, s:s, s:o*}", "name", info->name, "kind", kind_name(info->kind), "bytes",
                     (json_int_t)rtr_trace_column_bytes(trace, column), "clock", info->clock ? info->clock : "frame",
                     "ranges", ranges);
}

json_t *cli_info_json(const rtr_trace *trace)
{
    const rtr_header *header = rtr_trace_header(trace);
    json_t *properties = json_object();
    json_t *columns = json_array();
    for (size_t i = 0; i < header->properties.count; i++)
        json_object_set_new(properties, header->properties.items[i].key,
                            json_string(header->properties.items[i].value));
    for (rtr_column i = 0; i < header->columns.count; i++)
        json_array_append_new(columns, column_json(trace, i));
    return json_pack("{s:s, s:I, s:I, s:s, s:o, s:o, s:o}", "kind", kind_of(trace).name, "first_frame",
                     (json_int_t)header->first_frame, "last_frame", (json_int_t)rtr_trace_last_frame(trace), "state",
                     cli_state_name(rtr_trace_get_state(trace)), "properties", properties, "markers",
                     cli_markers_json(trace), "columns", columns);
}

static void print_frames(const rtr_trace *trace)
{
    const rtr_header *header = rtr_trace_header(trace);
    const char *rate_text = rtr_trace_property(trace, RTR_KEY_FRAME_RATE);
    uint64_t rate;
    printf("%s: frames %" PRIu64 " to %" PRIu64, rtr_trace_name(trace), header->first_frame,
           rtr_trace_last_frame(trace));
    if (rate_text && rtr_text_to_u64(rate_text, &rate) && rate) {
        uint64_t seconds = header->frame_count * 1000 / rate;
        printf(" (%" PRIu64 ":%02" PRIu64 ")", seconds / 60, seconds % 60);
    }
    printf(", %s\n%s: %s\n", cli_state_name(rtr_trace_get_state(trace)), kind_of(trace).name, kind_of(trace).meaning);
}

static void print_column(const rtr_trace *trace, rtr_column column)
{
    const rtr_column_info *info = &rtr_trace_header(trace)->columns.items[column];
    uint64_t first;
    uint64_t last;
    printf("  %-20s %-6s %10" PRIu64, info->name, kind_name(info->kind), rtr_trace_column_bytes(trace, column));
    if (info->size)
        printf("  0x%04x-0x%04x", rtr_column_address(info, 0), rtr_column_address(info, info->size - 1));
    if (info->ranges.count > 1)
        printf(", %u bytes in %zu ranges", info->size, info->ranges.count);
    if (info->clock && rtr_trace_column_span(trace, column, &first, &last))
        printf("  %ss %" PRIu64 " to %" PRIu64, info->clock, first, last);
    putchar('\n');
}

static void print_info(const rtr_trace *trace)
{
    const rtr_header *header = rtr_trace_header(trace);
    print_frames(trace);
    if (header->properties.count)
        puts("\nproperties");
    for (size_t i = 0; i < header->properties.count; i++) {
        rtr_property property = header->properties.items[i];
        if (strlen(property.value) > SHOWN_VALUE || strchr(property.value, '\n'))
            printf("  %-20s (%zu bytes; --json shows them)\n", property.key, strlen(property.value));
        else
            printf("  %-20s %s\n", property.key, property.value);
    }
    if (header->markers.count)
        puts("\nmarkers");
    for (size_t i = 0; i < header->markers.count; i++)
        printf("  %-20s %" PRIu64 "\n", header->markers.items[i].name, header->markers.items[i].frame);
    printf("\n%-22s %-6s %10s\n", "columns", "kind", "bytes");
    for (rtr_column i = 0; i < header->columns.count; i++)
        print_column(trace, i);
}

static int run(int argc, char **argv)
{
    cli_call call = cli_parse(&cli_info_command, argc, argv, NULL);
    rtr_trace *trace;
    if (!cli_open_trace(&call, call.operands[0], &trace, &call.error))
        return cli_finish(&call, CLI_BAD);
    if (call.json)
        cli_print_json(cli_info_json(trace));
    else
        print_info(trace);
    rtr_trace_close(trace);
    return cli_finish(&call, CLI_OK);
}

const cli_command cli_info_command = {
    .name = "info",
    .summary = "Show a trace's frames, properties, markers and columns",
    .operands = "TRACE",
    .least_operands = 1,
    .most_operands = 1,
    .shared = CLI_JSON,
    .run = run,
};
