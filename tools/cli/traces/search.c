#include "tools/cli/traces/values.h"
#include "trace/base/text.h"
#include "trace/model/series.h"
#include "trace/read/inspect.h"

#include <stdlib.h>
#include <string.h>

extern const cli_command cli_search_command;

enum {
    KEY_ROSE = CLI_OWN_KEY,
    KEY_FELL,
    KEY_STAYED,
    KEY_CHANGED,
    KEY_STILL,
    KEY_EQUALS,
    KEY_SIZE,
    KEY_RANGE,
    KEY_LIMIT
};
enum { MAX_FILTERS = 64, BLOCK = 16384, MAX_VALUE_BYTES = 8, DEFAULT_LIMIT = 100 };

typedef struct filter {
    int kind;
    char *text;
    uint64_t frames[2];
    bool has_number;
    long double number;
} filter;

typedef struct search {
    filter filters[MAX_FILTERS];
    size_t filter_count;
    cli_size size;
    const char *range;
    uint64_t limit;

    rtr_trace *trace;
    uint64_t shown_frames[2 * MAX_FILTERS];
    size_t shown_count;
    json_t *matches; /* NULL for text */
    uint64_t match_count;
} search;

static const struct argp_option options[] = {
    {"rose", KEY_ROSE, "A..B[=N]", 0, "It is greater at B than at A, by N if given", 0},
    {"fell", KEY_FELL, "A..B[=N]", 0, "It is less at B than at A, by N if given", 0},
    {"stayed", KEY_STAYED, "A..B", 0, "It is the same at A and B", 0},
    {"changed", KEY_CHANGED, "A..B", 0, "It is not the same at A and B", 0},
    {"still", KEY_STILL, "A..B", 0, "It is the same on every frame from A to B", 0},
    {"equals", KEY_EQUALS, "WHEN=N", 0, "It is N at that frame", 0},
    {"size", KEY_SIZE, "SIZE", 0, "How to read each address (default: u8)", 0},
    {"range", KEY_RANGE, "ADDR+LENGTH", 0, "Look only here; a memory column's name will do", 0},
    {"limit", KEY_LIMIT, "N", 0, "List this many addresses (default: 100)", 0},
    {0},
};

static error_t parse(int key, char *argument, struct argp_state *state)
{
    search *own = state->input;
    rtr_error error;
    if (key >= KEY_ROSE && key <= KEY_EQUALS && own->filter_count < MAX_FILTERS)
        own->filters[own->filter_count++] = (filter){.kind = key, .text = argument};
    else if (key >= KEY_ROSE && key <= KEY_EQUALS)
        argp_error(state, "a search has at most %d conditions", MAX_FILTERS);
    else if (key == KEY_SIZE && !cli_parse_size(argument, &own->size, &error))
        argp_error(state, "%s", error.message);
    else if (key == KEY_RANGE)
        own->range = argument;
    else if (key == KEY_LIMIT)
        own->limit = cli_number(state, "--limit", argument, 0, UINT32_MAX);
    else if (key == ARGP_KEY_END && !own->filter_count)
        argp_error(state, "give at least one condition, such as --fell 100..200 or --equals 200=3");
    else if (key != KEY_SIZE)
        return ARGP_ERR_UNKNOWN;
    return 0;
}

static bool parse_number(const char *text, cli_size size, long double *number)
{
    uint64_t whole;
    char *end;
    *number = size.kind == 'f' ? strtof(text, &end) : 0;
    if (size.kind == 'f')
        return *text && !*end;
    if (!rtr_text_to_u64(text + (*text == '-'), &whole))
        return false;
    *number = *text == '-' ? -(long double)whole : (long double)whole;
    return true;
}

static void show_frame(search *own, uint64_t frame)
{
    size_t place = 0;
    while (place < own->shown_count && own->shown_frames[place] < frame)
        place++;
    if (place < own->shown_count && own->shown_frames[place] == frame)
        return;
    memmove(own->shown_frames + place + 1, own->shown_frames + place, (own->shown_count++ - place) * sizeof frame);
    own->shown_frames[place] = frame;
}

static bool resolve_filter(search *own, filter *rule, rtr_error *error)
{
    const struct argp_option *option = &options[rule->kind - KEY_ROSE];
    char *equals = rule->kind <= KEY_FELL || rule->kind == KEY_EQUALS ? strrchr(rule->text, '=') : NULL;
    char *dots = rule->kind == KEY_EQUALS ? NULL : strstr(rule->text, "..");
    rule->has_number = equals && parse_number(equals + 1, own->size, &rule->number);
    if (rule->kind == KEY_EQUALS ? !rule->has_number : !dots)
        return rtr_fail(error, RTR_ERROR_INVALID, "--%s takes %s, not '%s'", option->name, option->arg, rule->text);
    if (rule->has_number)
        *equals = 0;
    if (dots)
        *dots = 0;
    for (int i = 0; i < 2; i++) {
        if (!rtr_trace_resolve(own->trace, i && dots ? dots + 2 : rule->text, &rule->frames[i], error))
            return false;
        show_frame(own, rule->frames[i]);
    }
    return true;
}

static bool holds(const filter *rule, long double before, long double after)
{
    if (rule->kind == KEY_EQUALS)
        return after == rule->number;
    if (rule->kind == KEY_ROSE)
        return rule->has_number ? after - before == rule->number : after > before;
    if (rule->kind == KEY_FELL)
        return rule->has_number ? before - after == rule->number : after < before;
    return rule->kind == KEY_CHANGED ? after < before || after > before : after == before;
}

static bool is_still(const search *own, const filter *rule, uint32_t address, bool *still, rtr_error *error)
{
    rtr_series series = {0};
    bool ok = rtr_series_load_memory(own->trace, address, own->size.bytes, RTR_MIN(rule->frames[0], rule->frames[1]),
                                     RTR_MAX(rule->frames[0], rule->frames[1]), &series, error);
    for (size_t i = 1; ok && *still && i < series.count; i++)
        *still = cli_size_number(own->size, (uint64_t)series.values[i]) ==
                 cli_size_number(own->size, (uint64_t)series.values[0]);
    rtr_series_free(&series);
    return ok;
}

static bool apply(const search *own, const filter *rule, uint32_t address, size_t count, bool *kept, rtr_error *error)
{
    uint8_t bytes[2][BLOCK + MAX_VALUE_BYTES];
    for (int side = 0; side < 2; side++)
        if (!rtr_trace_read_memory(own->trace, rule->frames[side], address, bytes[side], count + own->size.bytes - 1,
                                   error))
            return false;
    for (size_t i = 0; i < count; i++) {
        kept[i] = kept[i] && holds(rule, cli_size_number(own->size, rtr_load_le(bytes[0] + i, own->size.bytes)),
                                   cli_size_number(own->size, rtr_load_le(bytes[1] + i, own->size.bytes)));
        if (kept[i] && rule->kind == KEY_STILL && !is_still(own, rule, address + (uint32_t)i, &kept[i], error))
            return false;
    }
    return true;
}

static bool print_match(search *own, uint32_t address, rtr_error *error)
{
    json_t *values = own->matches ? json_array() : NULL;
    if (values)
        json_array_append_new(own->matches, json_pack("{s:I, s:o}", "address", (json_int_t)address, "values", values));
    else
        printf("0x%04x", address);
    for (size_t i = 0; i < own->shown_count; i++) {
        uint8_t bytes[MAX_VALUE_BYTES];
        char text[CLI_VALUE_TEXT];
        if (!rtr_trace_read_memory(own->trace, own->shown_frames[i], address, bytes, own->size.bytes, error))
            return false;
        uint64_t raw = rtr_load_le(bytes, own->size.bytes);
        if (values)
            json_array_append_new(values, cli_size_json(own->size, raw));
        else
            printf("\t%s%s", cli_size_text(own->size, raw, text), i + 1 == own->shown_count ? "\n" : "");
    }
    return true;
}

static bool search_block(search *own, uint32_t address, size_t count, rtr_error *error)
{
    bool kept[BLOCK];
    for (size_t i = 0; i < count; i++)
        kept[i] = i + own->size.bytes <= count || rtr_trace_covers(own->trace, address + (uint32_t)i, own->size.bytes);
    for (size_t i = 0; i < own->filter_count && memchr(kept, true, count); i++)
        if (!apply(own, &own->filters[i], address, count, kept, error))
            return false;
    for (size_t i = 0; i < count; i++)
        if (kept[i] && own->match_count++ < own->limit && !print_match(own, address + (uint32_t)i, error))
            return false;
    return true;
}

static bool search_memory(search *own, rtr_error *error)
{
    rtr_range range = {0, UINT32_MAX};
    if (own->range && !cli_parse_range(own->trace, own->range, &range, error))
        return false;
    for (size_t i = 0; i < own->filter_count; i++)
        if (!resolve_filter(own, &own->filters[i], error))
            return false;
    uint64_t end = (uint64_t)range.address + range.size;
    const rtr_extent *extent;
    for (uint64_t address = range.address;
         address < end && (extent = rtr_trace_extent_from(own->trace, address)) && extent->address < end;) {
        address = RTR_MAX(address, extent->address);
        size_t count = (size_t)RTR_MIN(RTR_MIN(end, (uint64_t)extent->address + extent->size) - address, BLOCK);
        if (!search_block(own, (uint32_t)address, count, error))
            return false;
        address += count;
    }
    return true;
}

static void report(const search *own)
{
    if (!own->matches) {
        fflush(stdout);
        if (!own->match_count || own->match_count > own->limit)
            fprintf(stderr, "retrace: %llu addresses match%s\n", (unsigned long long)own->match_count,
                    own->match_count ? "; add a condition, or raise --limit" : "");
        return;
    }
    json_t *frames = json_array();
    for (size_t i = 0; i < own->shown_count; i++)
        json_array_append_new(frames, json_integer((json_int_t)own->shown_frames[i]));
    cli_print_json(
        json_pack("{s:I, s:o, s:O}", "count", (json_int_t)own->match_count, "frames", frames, "matches", own->matches));
}

static int run(int argc, char **argv)
{
    search own = {.size = {.bytes = 1, .kind = 'u'}, .limit = DEFAULT_LIMIT};
    cli_call call = cli_parse(&cli_search_command, argc, argv, &own);
    own.matches = call.json ? json_array() : NULL;
    bool ok = cli_open_trace(&call, call.operands[0], &own.trace, &call.error) && search_memory(&own, &call.error);
    if (ok)
        report(&own);
    json_decref(own.matches);
    rtr_trace_close(own.trace);
    return cli_finish(&call, ok ? CLI_OK : CLI_BAD);
}

const cli_command cli_search_command = {
    .name = "search",
    .summary = "Find addresses by how they behaved",
    .operands = "TRACE",
    .help = "An address is listed when every condition holds, with its value at each frame that they name. A and B "
            "are frames or markers. " CLI_SIZES_HELP,
    .least_operands = 1,
    .most_operands = 1,
    .shared = CLI_JSON,
    .options = options,
    .parse = parse,
    .run = run,
};
