#include "tools/cli/traces/diff.h"

#include "replay/pictures.h"
#include "replay/symbols.h"
#include "tools/cli/cpu/parting.h"
#include "tools/cli/machines.h"
#include "trace/compare/palette.h"
#include "trace/model/names.h"
#include "trace/read/inspect.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

extern const cli_command cli_diff_command;

enum { KEY_IGNORE = CLI_OWN_KEY, KEY_ONLY, KEY_SHIFT, KEY_LIMIT, KEY_PNG, KEY_CONTENT_B, KEY_CORE_B };
enum { KEY_BEFORE = KEY_CORE_B + 1, KEY_P_MASK, KEY_CYCLE_OFFSET, KEY_COMMON, KEY_WRITTEN, KEY_ANY_PALETTE };
enum { KEY_NO_REPLAY = KEY_ANY_PALETTE + 1, KEY_SYMBOLS_B, KEY_BY_ADDRESS };
enum { DEFAULT_LIMIT = 16, DEFAULT_BEFORE = 8 };

typedef struct diff_options {
    rtr_diff_desc desc;
    rtr_pictures_desc pictures;
    const char *png;
    const char *content_b;
    const char *core_b;
    const char *symbols_b;
    bool no_replay;
} diff_options;

static const cli_option options[] = {
    {"ignore", KEY_IGNORE, "WHAT,...",
     "Leave out columns (pad.*) or addresses (0x100+256, 0x100-0x1ff), or variables by name"},
    {"only", KEY_ONLY, "WHAT,...", "Compare only these columns, addresses or variables"},
    {"common", KEY_COMMON, NULL,
     "Leave out the columns and addresses that only one trace has, and the frames before a branch or beyond a shift"},
    {"shift", KEY_SHIFT, "N|auto",
     "Hold each frame of A, or instruction of a log, against the one N later in B; N may be negative"},
    {"written", KEY_WRITTEN, NULL, "Leave out each byte until one side has changed it, and so the fill at power-on"},
    {"any-palette", KEY_ANY_PALETTE, NULL, "Replay both, and compare their pictures whatever the palettes"},
    {"limit", KEY_LIMIT, "N", "List this many address ranges (default: 16)"},
    {"png", KEY_PNG, "FILE", "Write both pictures side by side, at --at or where they first differ"},
    {"content-b", KEY_CONTENT_B, "FILE", "For replays: B's content, if it is not A's"},
    {"core-b", KEY_CORE_B, "NAME|PATH", "For replays: B's core, if it is not A's"},
    {"symbols-b", KEY_SYMBOLS_B, "FILE", "B's symbols, if it is of another build"},
    {"by-address", KEY_BY_ADDRESS, NULL, "Compare memory by address, even where the builds' variables have moved"},
    {"no-replay", KEY_NO_REPLAY, NULL, "Do not replay both to find the first instruction that differs"},
    {"before", KEY_BEFORE, "N", "List N instructions before a 6502's first difference (default: 8)"},
    {"p-mask", KEY_P_MASK, "HEX", "For CPU logs: compare only these bits of P, such as cf"},
    {"cycle-offset", KEY_CYCLE_OFFSET, "N|auto", "For CPU logs: B's cycles are N ahead, or as on the first line"},
    {0},
};

static void add_words(const cli_parser *parser, rtr_diff_selection *chosen, char *list)
{
    rtr_error error;
    if (!rtr_diff_selection_add(chosen, list, &error))
        cli_refuse(parser, "%s", error.message);
}

static int64_t signed_number(const cli_parser *parser, const char *option, const char *text)
{
    int64_t size = (int64_t)cli_number(parser, option, text + (*text == '-' || *text == '+'), 0, RTR_MAX_TIME);
    return *text == '-' ? -size : size;
}

static uint8_t hex_byte(const cli_parser *parser, const char *option, const char *text)
{
    char *end;
    const char *digits = text + (*text == '$');
    unsigned long value = strtoul(digits, &end, 16);
    if (!isxdigit((unsigned char)*digits) || *end || value > UINT8_MAX)
        cli_refuse(parser, "%s takes a hexadecimal byte, not '%s'", option, text);
    return (uint8_t)value;
}

static void parse(int key, char *argument, const cli_parser *parser)
{
    diff_options *own = parser->input;
    if (key == KEY_IGNORE || key == KEY_ONLY)
        add_words(parser, key == KEY_ONLY ? &own->desc.only : &own->desc.ignored, argument);
    else if (key == KEY_COMMON)
        own->desc.ignores_extra[0] = own->desc.ignores_extra[1] = true;
    else if (key == KEY_WRITTEN)
        own->desc.written_only = true;
    else if (key == KEY_ANY_PALETTE)
        own->desc.compare_pictures = rtr_compare_pictures;
    else if (key == KEY_SHIFT && strcmp(argument, "auto") == 0)
        own->desc.finds_shift = true;
    else if (key == KEY_SHIFT)
        own->desc.shift = signed_number(parser, "--shift", argument);
    else if (key == KEY_LIMIT)
        own->desc.range_limit = (size_t)cli_number(parser, "--limit", argument, 0, UINT32_MAX);
    else if (key == KEY_PNG)
        own->png = argument;
    else if (key == KEY_CONTENT_B)
        own->content_b = argument;
    else if (key == KEY_CORE_B)
        own->core_b = argument;
    else if (key == KEY_SYMBOLS_B)
        own->symbols_b = argument;
    else if (key == KEY_BY_ADDRESS)
        own->desc.follows_names = false;
    else if (key == KEY_NO_REPLAY)
        own->no_replay = true;
    else if (key == KEY_BEFORE)
        own->desc.log_rules.context = cli_number(parser, "--before", argument, 0, UINT16_MAX);
    else if (key == KEY_P_MASK)
        own->desc.log_rules.ignored_flags = (uint8_t)~hex_byte(parser, "--p-mask", argument);
    else if (key == KEY_CYCLE_OFFSET && strcmp(argument, "auto") == 0)
        own->desc.log_rules.finds_cycle_offset = true;
    else if (key == KEY_CYCLE_OFFSET)
        own->desc.log_rules.cycle_offset = signed_number(parser, "--cycle-offset", argument);
}

static bool have_same(rtr_trace *const traces[2], const char *key)
{
    const char *value = rtr_trace_property(traces[0], key);
    return value && rtr_trace_property_is(traces[1], key, value);
}

/* --content and --core are A's, and B's too if it was recorded with the same. */
static void choose_machines(const cli_call *call, rtr_trace *const traces[2], diff_options *own)
{
    for (int side = 0; side < 2; side++) {
        own->pictures.traces[side] = (rtr_trace_place){call->operands[side], call->store_path};
        own->pictures.machines[side] = cli_replay_desc(call).machine;
    }
    rtr_machine_desc *b = &own->pictures.machines[1];
    if (own->content_b || !have_same(traces, RTR_KEY_CONTENT_HASH))
        b->content = own->content_b;
    if (own->core_b || !have_same(traces, RTR_KEY_CORE_NAME))
        b->core = own->core_b;
    own->desc.picture_user = &own->pictures;
}

/* The first frame whose picture differs, or for traces that cannot be replayed, the first screenshot that does. */
static bool find_picture_frame(const rtr_trace *a, const rtr_diff *diff, bool replayable, uint64_t *frame)
{
    for (size_t i = 0; replayable && i < diff->columns.count; i++) {
        *frame = diff->columns.items[i].where.first_frame;
        if (strcmp(rtr_trace_column_name(a, diff->columns.items[i].where.column), RTR_NAME_PICTURE) == 0)
            return true;
    }
    *frame = diff->shots.count ? diff->shots.items[0] : 0;
    return diff->shots.count;
}

static bool write_png(cli_call *call, rtr_trace *const traces[2], const diff_options *own, const rtr_diff *diff,
                      json_t *report)
{
    uint64_t frame;
    if (call->at && !cli_frame(call, traces[0], &frame))
        return false;
    if (!call->at && !find_picture_frame(traces[0], diff, rtr_replay_check_trace(traces[0], &(rtr_error){0}), &frame)) {
        rtr_warn(cli_warnings, "the pictures do not differ, so %s was not written", own->png);
        return true;
    }
    /* Repainting would hide a difference that is only one of colour. */
    bool shows_recolouring = diff->pictures.first_is_recoloured && frame == diff->pictures.first_frame;
    bool repaints = own->desc.compare_pictures && !shows_recolouring;
    rtr_image images[3] = {{0}};
    bool ok = cli_picture_at(call, traces[0], frame, &images[0]);
    call->content = own->pictures.machines[1].content;
    call->core = own->pictures.machines[1].core;
    ok = ok && cli_picture_at(call, traces[1], frame + (uint64_t)diff->shift, &images[1]) &&
         (!repaints || rtr_palette_repaint(images, &call->error)) &&
         rtr_image_side_by_side(&images[0], &images[1], &images[2], &call->error) &&
         rtr_image_save(&images[2], own->png, call->force, &call->error);
    if (ok && report)
        json_object_set_new(report, "png_frame", json_integer((json_int_t)frame));
    else if (ok)
        printf("%s shows frame %" PRIu64 ": A, B, and their difference\n", own->png, frame);
    for (size_t i = 0; i < RTR_COUNT(images); i++)
        free(images[i].rgb);
    return ok;
}

static bool report(cli_call *call, const diff_options *own, const rtr_diff_findings *found)
{
    const rtr_diff *diff = &found->diff;
    json_t *json = call->json ? cli_diff_json(diff) : NULL;
    if (json && diff->of_logs)
        cli_add_log_diff(diff, json);
    else if (diff->of_logs)
        cli_print_log_diff(diff);
    else if (!json)
        cli_print_diff(diff);
    bool ok = cli_report_bus_diff(found, json, &call->error);
    if (json)
        cli_add_gaps(diff, json);
    else
        cli_print_gaps(diff, own->desc.range_limit);
    cli_report_allowances(found, json);
    cli_report_hints(found, json);
    rtr_parting_desc parting;
    if (!own->no_replay && rtr_diff_findings_aim_parting(found, own->pictures.machines, &parting))
        cli_report_parting(&parting, (const char *const[]){"A", "B"}, json);
    ok = ok && (!own->png || write_png(call, found->compared, own, diff, json));
    if (json)
        cli_print_json(json);
    return ok;
}

static int compare(cli_call *call, rtr_trace *const traces[2], diff_options *own)
{
    if (!rtr_diff_choose_span(traces, call->from, call->to, &own->desc, &call->error))
        return CLI_BAD;
    choose_machines(call, traces, own);
    rtr_diff_findings found;
    int status = CLI_BAD;
    if (rtr_diff_findings_make(traces, &own->desc, &found, &call->error) && report(call, own, &found) &&
        rtr_diff_require_verdict(&found.diff, &call->error))
        status = found.diff.differs ? CLI_DIFFERENT : CLI_OK;
    rtr_diff_findings_free(&found);
    return status;
}

/* --symbols are A's, and B's too if it is of the same build. */
static bool open_b(cli_call *call, const diff_options *own, rtr_trace *traces[2])
{
    const char *symbols = call->symbols;
    call->symbols = NULL;
    if (!cli_open_trace(call, call->operands[1], &traces[1], &call->error))
        return false;
    if (own->symbols_b || !have_same(traces, RTR_KEY_CONTENT_HASH))
        symbols = own->symbols_b;
    const char *content = own->content_b ? own->content_b : call->content;
    return rtr_trace_use_symbols(traces[1], symbols, content, cli_warnings, &call->error);
}

static int run(int argc, char **argv)
{
    diff_options own = {
        .desc.follows_names = true, .desc.range_limit = DEFAULT_LIMIT, .desc.log_rules.context = DEFAULT_BEFORE};
    cli_call call = cli_parse(&cli_diff_command, argc, argv, &own);
    if (own.png)
        cli_guard_against_crash(&call);
    rtr_trace *traces[2] = {0};
    bool opened = cli_open_trace(&call, call.operands[0], &traces[0], &call.error) && open_b(&call, &own, traces);
    int status = opened ? compare(&call, traces, &own) : CLI_BAD;
    rtr_trace_close(traces[0]);
    rtr_trace_close(traces[1]);
    rtr_diff_selection_free(&own.desc.only);
    rtr_diff_selection_free(&own.desc.ignored);
    return cli_finish(&call, status);
}

const cli_command cli_diff_command = {
    .name = "diff",
    .summary = "Find where two traces part",
    .operands = "A B",
    .help = "It gives the first frame that differs, then each column's and address range's, and whether they heal. "
            "Frames are A's, and values are A's against B's. The status is 1 when the traces differ, and 2 when they "
            "do not but something could not be compared.",
    .least_operands = 2,
    .most_operands = 2,
    .shared = CLI_SYMBOLS | CLI_JSON | CLI_FORCE | CLI_AT | CLI_SPAN | CLI_MACHINE | CLI_CONTENT,
    .options = options,
    .parse = parse,
    .run = run,
};
