#include "replay/game_hash/game_hash.h"
#include "tools/cli/cli.h"
#include "trace/query/costs.h"
#include "trace/query/poke.h"
#include "trace/query/summary.h"
#include "trace/read/settings.h"

#include "trace/base/text.h"
#include "trace/model/names.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

extern const cli_command cli_info_command;

enum { SHOWN_VALUE = 72, SHOWN_POKES = 50 };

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
    printf(", %s\n%s: %s\n", rtr_trace_state_name(rtr_trace_get_state(trace)), rtr_trace_kind_of(trace).name,
           rtr_trace_kind_of(trace).meaning);
}

static void print_column(const rtr_trace *trace, rtr_column column)
{
    const rtr_column_info *info = &rtr_trace_header(trace)->columns.items[column];
    uint64_t first;
    uint64_t last;
    printf("  %-20s %-6s %10" PRIu64, info->name, rtr_column_kind_name(info->kind),
           rtr_trace_column_bytes(trace, column));
    if (info->size)
        printf("  0x%04x-0x%04x", rtr_column_address(info, 0), rtr_column_address(info, info->size - 1));
    if (info->ranges.count > 1)
        printf(", %u bytes in %zu ranges", info->size, info->ranges.count);
    if (info->clock && rtr_trace_column_span(trace, column, &first, &last))
        printf("  %ss %" PRIu64 " to %" PRIu64, info->clock, first, last);
    putchar('\n');
}

static void print_costs(const rtr_costs *costs)
{
    if (costs->count)
        printf("\n%-23s %10s %6s\n", "costliest addresses", "bytes", "share");
    for (const rtr_cost *cost = costs->ranges; cost < costs->ranges + costs->count; cost++) {
        char range[RTR_RANGE_TEXT];
        printf("  %-21s %10" PRIu64 " %5.1f%%  %s\n", rtr_range_text(cost->range, range), cost->bytes,
               100 * (double)cost->bytes / (double)costs->total, cost->name);
    }
    if (costs->count)
        puts("  `record --leave-out` takes these ranges, with commas between");
}

static json_t *costs_json(const rtr_costs *costs)
{
    json_t *list = json_array();
    for (const rtr_cost *cost = costs->ranges; cost < costs->ranges + costs->count; cost++) {
        char range[RTR_RANGE_TEXT];
        json_array_append_new(list, json_pack("{s:s, s:I, s:I, s:I, s:o}", "range", rtr_range_text(cost->range, range),
                                              "address", (json_int_t)cost->range.address, "size",
                                              (json_int_t)cost->range.size, "bytes", (json_int_t)cost->bytes, "name",
                                              rtr_json_string(cost->name)));
    }
    return list;
}

static void print_coverage(const rtr_trace *trace, const rtr_area *area)
{
    rtr_area_tally tally = rtr_trace_tally(trace, area);
    if (tally.recorded == area->size)
        puts("recorded");
    else if (tally.unknown == area->size)
        puts("NOT RECORDED");
    else if (!tally.recorded && !tally.unknown)
        puts("absent, and reads as 0");
    else
        printf("%" PRIu64 " bytes recorded, %" PRIu64 " unknown\n", tally.recorded, tally.unknown);
}

static void print_area(const rtr_trace *trace, const rtr_area *area)
{
    char addresses[32];
    snprintf(addresses, sizeof addresses, "0x%04x-0x%04" PRIx64, area->address, rtr_area_end(area) - 1);
    printf("  %-21s %-11s ", addresses, rtr_area_kind_name(area->kind));
    if (area->kind == RTR_AREA_MISSING) {
        puts(area->name);
        return;
    }
    printf("%-16s ", area->name);
    if (rtr_area_is_recordable(area))
        print_coverage(trace, area);
    else if (rtr_area_is_alias(area))
        printf("the bytes at 0x%04x\n", area->source);
    else
        puts(area->kind == RTR_AREA_NOTHING ? "reads as 0" : "never recorded");
}

static void print_map(const rtr_trace *trace)
{
    const rtr_map *map = &rtr_trace_header(trace)->map;
    if (map->areas.count)
        printf("\naddress map: %s\n", *map->title ? map->title : "an unknown console");
    for (size_t i = 0; i < map->areas.count; i++)
        print_area(trace, &map->areas.items[i]);
    bool has_buttons = false;
    for (size_t bit = 0; bit < RTR_BUTTON_COUNT; bit++) {
        if (!*map->buttons.names[bit])
            continue;
        printf("%s %s", has_buttons ? "" : "\nbuttons:", map->buttons.names[bit]);
        has_buttons = true;
    }
    if (has_buttons)
        putchar('\n');
}

static void print_disc_changes(const json_t *changes)
{
    if (json_array_size(changes))
        puts("\ndisc changes");
    for (size_t i = 0; i < json_array_size(changes); i++) {
        const json_t *change = json_array_get(changes, i);
        printf("  disc %-15lld %lld\n", json_integer_value(json_object_get(change, "disc")),
               json_integer_value(json_object_get(change, "frame")));
    }
}

static void print_pokes(const rtr_poke_lines *pokes)
{
    if (pokes->count)
        puts("\npokes");
    for (size_t i = 0; i < RTR_MIN(pokes->count, (size_t)SHOWN_POKES); i++)
        printf("  frame %-14" PRIu64 " %s\n", pokes->items[i].frame, pokes->items[i].text);
    if (pokes->count > SHOWN_POKES)
        printf("  and %zu more; --json shows them\n", pokes->count - SHOWN_POKES);
}

static void print_settings(json_t *changes)
{
    if (json_array_size(changes))
        puts("\nchanges of options and cheats");
    for (size_t i = 0; i < json_array_size(changes); i++) {
        json_t *change = json_array_get(changes, i);
        printf("  frame %-14lld options ", json_integer_value(json_object_get(change, "frame")));
        json_dumpf(json_object_get(change, RTR_SETTINGS_OPTIONS), stdout, 0);
        fputs(", cheats ", stdout);
        json_dumpf(json_object_get(change, RTR_SETTINGS_CHEATS), stdout, 0);
        putchar('\n');
    }
}

static json_t *pokes_json(const rtr_poke_lines *pokes)
{
    json_t *lines = json_array();
    for (size_t i = 0; i < pokes->count; i++)
        json_array_append_new(lines, json_pack("{s:I, s:s}", "frame", (json_int_t)pokes->items[i].frame, "command",
                                               pokes->items[i].text));
    return lines;
}

static void print_game_hash(const rtr_trace *trace)
{
    char hash[RTR_GAME_HASH_TEXT];
    rtr_error cause;
    if (rtr_game_hash_of_trace(trace, hash, &cause))
        printf("RetroAchievements hash: %s\n", hash);
    else if (rtr_trace_has_game(trace))
        printf("RetroAchievements hash: unknown (%s)\n", cause.message);
}

static json_t *info_json(const rtr_trace *trace)
{
    char hash[RTR_GAME_HASH_TEXT];
    json_t *info = rtr_summary_json(trace);
    bool is_known = rtr_game_hash_of_trace(trace, hash, &(rtr_error){0});
    json_object_set_new(info, "ra_hash", is_known ? json_string(hash) : json_null());
    return info;
}

static void print_info(const rtr_trace *trace, const json_t *disc_changes, const rtr_poke_lines *pokes,
                       json_t *settings, const rtr_costs *costs)
{
    const rtr_header *header = rtr_trace_header(trace);
    print_frames(trace);
    print_game_hash(trace);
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
    print_disc_changes(disc_changes);
    print_pokes(pokes);
    print_settings(settings);
    printf("\n%-22s %-6s %10s\n", "columns", "kind", "bytes");
    for (rtr_column i = 0; i < header->columns.count; i++)
        print_column(trace, i);
    print_costs(costs);
    print_map(trace);
}

static int run(int argc, char **argv)
{
    cli_call call = cli_parse(&cli_info_command, argc, argv, NULL);
    rtr_trace *trace;
    if (!cli_open_trace(&call, call.operands[0], &trace, &call.error))
        return cli_finish(&call, CLI_BAD);
    json_t *disc_changes = rtr_summary_disc_changes(trace, cli_warnings);
    rtr_poke_lines pokes = {0};
    rtr_error damage;
    if (!rtr_trace_list_pokes(trace, rtr_trace_first_frame(trace), &pokes, &damage))
        rtr_warn(cli_warnings, "%s", damage.message);
    json_t *settings = json_array();
    if (!rtr_trace_list_settings(trace, settings, &damage))
        rtr_warn(cli_warnings, "%s", damage.message);
    rtr_costs costs;
    if (!rtr_trace_costs(trace, &costs, &damage)) {
        rtr_warn(cli_warnings, "%s", damage.message);
        costs.count = 0;
    }
    if (call.json) {
        json_t *summary = info_json(trace);
        json_object_set(summary, "disc_changes", disc_changes);
        json_object_set_new(summary, "pokes", pokes_json(&pokes));
        json_object_set(summary, "settings", settings);
        json_object_set_new(summary, "costliest", costs_json(&costs));
        cli_print_json(summary);
    } else {
        print_info(trace, disc_changes, &pokes, settings, &costs);
    }
    free(pokes.items);
    json_decref(settings);
    json_decref(disc_changes);
    rtr_trace_close(trace);
    return cli_finish(&call, CLI_OK);
}

const cli_command cli_info_command = {
    .name = "info",
    .summary = "Show a trace's frames, properties, markers, columns, costliest addresses and map",
    .operands = "TRACE",
    .least_operands = 1,
    .most_operands = 1,
    .shared = CLI_SYMBOLS | CLI_JSON,
    .run = run,
};
