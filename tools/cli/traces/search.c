#include "tools/cli/traces/values.h"
#include "trace/query/names.h"
#include "trace/query/pointer_search.h"
#include "trace/query/search_report.h"

#include <inttypes.h>
#include <stdlib.h>

extern const cli_command cli_search_command;

/* A condition's key is CLI_OWN_KEY plus its rtr_behaviour. */
enum { KEY_SIZE = CLI_OWN_KEY + RTR_SEARCH_EQUALS + 1, KEY_RANGE, KEY_LIMIT, KEY_HEX };
enum { KEY_POINTER_TO = KEY_HEX + 1, KEY_DEPTH, KEY_MAX_OFFSET, KEY_POINTER_SIZE };
enum { DEFAULT_LIMIT = 100 };

typedef struct request {
    rtr_search_desc values;
    rtr_pointer_search_desc pointers;
    bool has_pointer_option;
    bool hex;
} request;

static const cli_option options[] = {
    {"rose", CLI_OWN_KEY + RTR_SEARCH_ROSE, "A..B[=N]", "It is greater at B than at A, by N if given"},
    {"fell", CLI_OWN_KEY + RTR_SEARCH_FELL, "A..B[=N]", "It is less at B than at A, by N if given"},
    {"stayed", CLI_OWN_KEY + RTR_SEARCH_STAYED, "A..B", "It is the same at A and B"},
    {"changed", CLI_OWN_KEY + RTR_SEARCH_CHANGED, "A..B", "It is not the same at A and B"},
    {"still", CLI_OWN_KEY + RTR_SEARCH_STILL, "A..B", "It is the same on every frame from A to B"},
    {"equals", CLI_OWN_KEY + RTR_SEARCH_EQUALS, "WHEN=N", "It is N at that frame"},
    {"size", KEY_SIZE, "SIZE",
     "How to read each address (default: u8). With nibble or bit, each one of a byte is tried"},
    {"range", KEY_RANGE, "ADDR+LENGTH", "Look only here; a memory column's name will do"},
    {"limit", KEY_LIMIT, "N", "List this many addresses (default: 100)"},
    {"hex", KEY_HEX, NULL, CLI_HEX_HELP},
    {NULL, 0, NULL, "Finding pointers, in place of conditions:"},
    {"pointer-to", KEY_POINTER_TO, "WHEN=ADDR", "The chain leads to this address at that frame; give several"},
    {"depth", KEY_DEPTH, "N", "The most pointers in a chain (default: 3, or 2 of 16 bits)"},
    {"max-offset", KEY_MAX_OFFSET, "N", "The largest offset from a pointer (default: 0x1000, or 0xff)"},
    {"pointer-size", KEY_POINTER_SIZE, "SIZE", "How pointers are kept (default: as is usual on the console)"},
    {0},
};

static void parse_size(const cli_parser *parser, const char *text, rtr_value_size *size)
{
    rtr_error error;
    if (!rtr_value_size_parse(text, size, &error))
        cli_refuse(parser, "%s", error.message);
}

static void parse_value_size(const cli_parser *parser, const char *text, rtr_search_desc *desc)
{
    rtr_error error;
    if (!rtr_search_parse_size(desc, text, &error))
        cli_refuse(parser, "%s", error.message);
}

static void parse_pointer_option(const cli_parser *parser, int key, const char *text, rtr_pointer_search_desc *desc)
{
    if (key == KEY_POINTER_TO && desc->target_count == RTR_MAX_POINTER_TARGETS)
        cli_refuse(parser, "--pointer-to may be given at most %d times", RTR_MAX_POINTER_TARGETS);
    else if (key == KEY_POINTER_TO)
        desc->targets[desc->target_count++] = text;
    else if (key == KEY_DEPTH)
        desc->depth = (unsigned)cli_number(parser, "--depth", text, 1, RTR_MAX_POINTERS);
    else if (key == KEY_MAX_OFFSET)
        desc->max_offset = (uint32_t)cli_number(parser, "--max-offset", text, 0, INT32_MAX);
    else
        parse_size(parser, text, &desc->pointer_size);
    desc->has_max_offset |= key == KEY_MAX_OFFSET;
}

static void check_request(const cli_parser *parser)
{
    const request *asked = parser->input;
    if (asked->has_pointer_option && !asked->pointers.target_count)
        cli_refuse(parser, "say where the pointers lead, such as --pointer-to 200=0x1a40");
    else if (asked->has_pointer_option && (asked->values.condition_count || asked->values.tries_each_part))
        cli_refuse(parser, "find the addresses first, and then the pointers to them in a search of its own");
    else if (!asked->has_pointer_option && !asked->values.condition_count)
        cli_refuse(parser, "give at least one condition, such as --fell 100..200 or --equals 200=3");
}

static void parse(int key, char *argument, const cli_parser *parser)
{
    request *asked = parser->input;
    rtr_search_desc *desc = &asked->values;
    bool is_condition = key >= CLI_OWN_KEY && key < KEY_SIZE;
    bool is_pointer_option = key >= KEY_POINTER_TO && key <= KEY_POINTER_SIZE;
    asked->has_pointer_option |= is_pointer_option;
    if (is_condition && desc->condition_count < RTR_MAX_SEARCH_CONDITIONS)
        desc->conditions[desc->condition_count++] =
            (rtr_search_condition){(rtr_behaviour)(key - CLI_OWN_KEY), argument};
    else if (is_condition)
        cli_refuse(parser, "a search has at most %d conditions", RTR_MAX_SEARCH_CONDITIONS);
    else if (is_pointer_option)
        parse_pointer_option(parser, key, argument, &asked->pointers);
    else if (key == KEY_SIZE)
        parse_value_size(parser, argument, desc);
    else if (key == KEY_RANGE)
        desc->range = argument;
    else if (key == KEY_LIMIT)
        desc->limit = cli_number(parser, "--limit", argument, 0, UINT32_MAX);
    else if (key == KEY_HEX)
        asked->hex = true;
}

static bool print_match(rtr_trace *trace, const request *asked, rtr_search_match found, const rtr_search_result *result,
                        rtr_error *error)
{
    char text[RTR_SCALAR_TEXT];
    rtr_value match = rtr_search_match_value(&asked->values, found);
    printf("0x%04x", match.address);
    if (asked->values.tries_each_part)
        printf(":%s", rtr_value_size_name(match.size, text));
    for (size_t i = 0; i < result->frame_count; i++) {
        rtr_reading reading;
        if (!rtr_value_read_raw(trace, &match, result->frames[i], &reading, error))
            return false;
        printf("\t%s", cli_value_text(match.size, reading.raw, asked->hex, text));
    }
    char name[RTR_NAME_TEXT];
    if (*rtr_trace_name_range(trace, (rtr_range){match.address, match.size.bytes}, name))
        printf("\t%s", name);
    putchar('\n');
    return true;
}

static bool print_matches(rtr_trace *trace, const request *asked, const rtr_search_result *result, rtr_error *error)
{
    for (size_t i = 0; i < result->addresses.count; i++)
        if (!print_match(trace, asked, result->addresses.items[i], result, error))
            return false;
    fflush(stdout);
    if (!result->count || result->count > result->addresses.count)
        fprintf(stderr, "retrace: %" PRIu64 " addresses match%s\n", result->count,
                result->count ? "; add a condition, or raise --limit" : "");
    return true;
}

static bool find_values(cli_call *call, rtr_trace *trace, const request *asked)
{
    rtr_search_result result;
    json_t *report = NULL;
    bool ok = rtr_search(trace, &asked->values, &result, &call->error);
    if (ok && call->json)
        ok = rtr_search_json(trace, &asked->values, &result, asked->hex, &report, &call->error);
    else if (ok)
        ok = print_matches(trace, asked, &result, &call->error);
    if (report)
        cli_print_json(report);
    if (ok && result.is_partial)
        rtr_warn(cli_warnings, "%s leaves memory out, where more addresses may match", rtr_trace_name(trace));
    free(result.addresses.items);
    return ok;
}

static json_t *chains_json(const rtr_pointer_search_result *result)
{
    json_t *chains = json_array();
    for (size_t i = 0; i < result->chains.count; i++) {
        const rtr_chain *chain = &result->chains.items[i];
        json_t *offsets = json_array();
        for (size_t j = 0; j < chain->depth; j++)
            json_array_append_new(offsets, json_integer(chain->offsets[j]));
        json_array_append_new(chains,
                              json_pack("{s:I, s:o, s:s, s:s?}", "address", (json_int_t)chain->address, "offsets",
                                        offsets, "value", chain->text, "achievement", chain->achievement));
    }
    return json_pack("{s:b, s:o}", "complete", !result->has_more && !result->unfinished_depth, "chains", chains);
}

static void print_chains(const rtr_pointer_search_result *result)
{
    for (size_t i = 0; i < result->chains.count; i++) {
        const rtr_chain *chain = &result->chains.items[i];
        printf("%s\t%s\n", chain->text, chain->achievement ? chain->achievement : "-");
    }
    fflush(stdout);
    if (result->has_more)
        fputs("retrace: more chains lead there; add a --pointer-to, or raise --limit\n", stderr);
    else if (result->unfinished_depth)
        fprintf(stderr, "retrace: chains of %zu pointers were too many to try them all; lower --max-offset\n",
                result->unfinished_depth);
    else if (!result->chains.count)
        fputs("retrace: no chain leads there; raise --max-offset or --depth\n", stderr);
}

static bool find_pointers(cli_call *call, rtr_trace *trace, const request *asked)
{
    rtr_pointer_search_desc desc = asked->pointers;
    desc.size = asked->values.size;
    desc.range = asked->values.range;
    desc.limit = asked->values.limit;
    rtr_pointer_search_result result;
    bool ok = rtr_pointer_search(trace, &desc, &result, &call->error);
    if (ok && call->json)
        cli_print_json(chains_json(&result));
    else if (ok)
        print_chains(&result);
    rtr_pointer_search_free(&result);
    return ok;
}

static int run(int argc, char **argv)
{
    request asked = {.values = {.size = RTR_SIZE_OF_BYTE, .limit = DEFAULT_LIMIT}};
    cli_call call = cli_parse(&cli_search_command, argc, argv, &asked);
    rtr_trace *trace = NULL;
    bool ok = cli_open_trace(&call, call.operands[0], &trace, &call.error) &&
              (asked.has_pointer_option ? find_pointers : find_values)(&call, trace, &asked);
    rtr_trace_close(trace);
    return cli_finish(&call, ok ? CLI_OK : CLI_BAD);
}

const cli_command cli_search_command = {
    .name = "search",
    .summary = "Find addresses by how they behaved, and the pointers to them",
    .operands = "TRACE",
    .help = "An address is listed when every condition holds, with its value at each frame that they name. A and B "
            "are frames or markers. N may be a range, such as 3..5, 3.. or ..5. " RTR_SIZES_HELP,
    .least_operands = 1,
    .most_operands = 1,
    .shared = CLI_SYMBOLS | CLI_JSON | CLI_ASSUME_ZERO,
    .options = options,
    .parse = parse,
    .check = check_request,
    .run = run,
};
