#include "trace/query/search.h"
#include "tools/cli/cli.h"

#include <inttypes.h>
#include <stdlib.h>

extern const cli_command cli_search_command;

/* A condition's key is CLI_OWN_KEY plus its rtr_behaviour. */
enum { KEY_SIZE = CLI_OWN_KEY + RTR_SEARCH_EQUALS + 1, KEY_RANGE, KEY_LIMIT };
enum { DEFAULT_LIMIT = 100 };

static const struct argp_option options[] = {
    {"rose", CLI_OWN_KEY + RTR_SEARCH_ROSE, "A..B[=N]", 0, "It is greater at B than at A, by N if given", 0},
    {"fell", CLI_OWN_KEY + RTR_SEARCH_FELL, "A..B[=N]", 0, "It is less at B than at A, by N if given", 0},
    {"stayed", CLI_OWN_KEY + RTR_SEARCH_STAYED, "A..B", 0, "It is the same at A and B", 0},
    {"changed", CLI_OWN_KEY + RTR_SEARCH_CHANGED, "A..B", 0, "It is not the same at A and B", 0},
    {"still", CLI_OWN_KEY + RTR_SEARCH_STILL, "A..B", 0, "It is the same on every frame from A to B", 0},
    {"equals", CLI_OWN_KEY + RTR_SEARCH_EQUALS, "WHEN=N", 0, "It is N at that frame", 0},
    {"size", KEY_SIZE, "SIZE", 0, "How to read each address (default: u8)", 0},
    {"range", KEY_RANGE, "ADDR+LENGTH", 0, "Look only here; a memory column's name will do", 0},
    {"limit", KEY_LIMIT, "N", 0, "List this many addresses (default: 100)", 0},
    {0},
};

static error_t parse(int key, char *argument, struct argp_state *state)
{
    rtr_search_desc *desc = state->input;
    rtr_error error;
    bool is_condition = key >= CLI_OWN_KEY && key < KEY_SIZE;
    if (is_condition && desc->condition_count < RTR_MAX_SEARCH_CONDITIONS)
        desc->conditions[desc->condition_count++] =
            (rtr_search_condition){(rtr_behaviour)(key - CLI_OWN_KEY), argument};
    else if (is_condition)
        argp_error(state, "a search has at most %d conditions", RTR_MAX_SEARCH_CONDITIONS);
    else if (key == KEY_SIZE && !rtr_value_size_parse(argument, &desc->size, &error))
        argp_error(state, "%s", error.message);
    else if (key == KEY_RANGE)
        desc->range = argument;
    else if (key == KEY_LIMIT)
        desc->limit = cli_number(state, "--limit", argument, 0, UINT32_MAX);
    else if (key == ARGP_KEY_END && !desc->condition_count)
        argp_error(state, "give at least one condition, such as --fell 100..200 or --equals 200=3");
    else if (key != KEY_SIZE)
        return ARGP_ERR_UNKNOWN;
    return 0;
}

/* To the list of `matches`, or without one as a line of text. */
static bool show_match(rtr_trace *trace, const rtr_value *match, const rtr_search_result *result, json_t *matches,
                       rtr_error *error)
{
    json_t *values = matches ? json_array() : NULL;
    if (matches)
        json_array_append_new(matches,
                              json_pack("{s:I, s:o}", "address", (json_int_t)match->address, "values", values));
    else
        printf("0x%04x", match->address);
    for (size_t i = 0; i < result->frame_count; i++) {
        rtr_scalar number;
        char text[RTR_SCALAR_TEXT];
        if (!rtr_value_read(trace, match, result->frames[i], &number, error))
            return false;
        if (matches)
            json_array_append_new(values, rtr_scalar_json(number));
        else
            printf("\t%s%s", rtr_scalar_text(number, text), i + 1 == result->frame_count ? "\n" : "");
    }
    return true;
}

static void show_count(const rtr_search_result *result, json_t *matches)
{
    if (!matches) {
        fflush(stdout);
        if (!result->count || result->count > result->addresses.count)
            fprintf(stderr, "retrace: %" PRIu64 " addresses match%s\n", result->count,
                    result->count ? "; add a condition, or raise --limit" : "");
        return;
    }
    json_t *frames = json_array();
    for (size_t i = 0; i < result->frame_count; i++)
        json_array_append_new(frames, json_integer((json_int_t)result->frames[i]));
    cli_print_json(
        json_pack("{s:I, s:o, s:O}", "count", (json_int_t)result->count, "frames", frames, "matches", matches));
}

static int run(int argc, char **argv)
{
    rtr_search_desc desc = {.size = RTR_SIZE_OF_BYTE, .limit = DEFAULT_LIMIT};
    cli_call call = cli_parse(&cli_search_command, argc, argv, &desc);
    rtr_trace *trace = NULL;
    rtr_search_result result = {0};
    json_t *matches = call.json ? json_array() : NULL;
    bool ok =
        cli_open_trace(&call, call.operands[0], &trace, &call.error) && rtr_search(trace, &desc, &result, &call.error);
    for (size_t i = 0; ok && i < result.addresses.count; i++) {
        rtr_value match = {.kind = RTR_COLUMN_MEMORY, .address = result.addresses.items[i], .size = desc.size};
        ok = show_match(trace, &match, &result, matches, &call.error);
    }
    if (ok)
        show_count(&result, matches);
    json_decref(matches);
    free(result.addresses.items);
    rtr_trace_close(trace);
    return cli_finish(&call, ok ? CLI_OK : CLI_BAD);
}

const cli_command cli_search_command = {
    .name = "search",
    .summary = "Find addresses by how they behaved",
    .operands = "TRACE",
    .help = "An address is listed when every condition holds, with its value at each frame that they name. A and B "
            "are frames or markers. " RTR_SIZES_HELP,
    .least_operands = 1,
    .most_operands = 1,
    .shared = CLI_JSON | CLI_ASSUME_ZERO,
    .options = options,
    .parse = parse,
    .run = run,
};
