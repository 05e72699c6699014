#include "replay/debug/listed_names.h"
#include "tools/cli/cpu/disasm_steps.h"
#include "tools/cli/cpu/show.h"

#include <inttypes.h>

extern const cli_command cli_disasm_command;

enum { KEY_CYCLE = CLI_OWN_KEY, KEY_LINE, KEY_STEP, KEY_BEFORE, KEY_COUNT, KEY_BUS };
enum { USUAL_COUNT = 20 };

typedef struct request {
    rtr_listing_desc desc;
    const rtr_symbols *symbols;
    uint64_t step;
    bool bus;
    bool json;
    uint64_t shown;
} request;

static const cli_option options[] = {
    {"cycle", KEY_CYCLE, "N", "Start at the instruction in progress on this cycle"},
    {"line", KEY_LINE, "N", "Start at this line of a CPU log"},
    {"step", KEY_STEP, "N", "Start at this instruction of a PSP's or GBA's frame, from 0"},
    {"before", KEY_BEFORE, "N", "Also list N instructions before the start"},
    {"count", KEY_COUNT, "N", "List N instructions from the start (20 after --cycle, --line or --step, else all)"},
    {"bus", KEY_BUS, NULL, "Show each instruction's bus cycles"},
    {0},
};

static void parse(int key, char *text, const cli_parser *parser)
{
    request *asked = parser->input;
    if (key == KEY_CYCLE)
        asked->desc.cycle = cli_number(parser, "--cycle", text, 0, RTR_MAX_TIME);
    else if (key == KEY_LINE)
        asked->desc.line = cli_number(parser, "--line", text, 1, RTR_MAX_TIME);
    else if (key == KEY_STEP)
        asked->step = cli_number(parser, "--step", text, 0, RTR_MAX_TIME);
    else if (key == KEY_BEFORE)
        asked->desc.before = cli_number(parser, "--before", text, 0, RTR_MAX_TIME);
    else if (key == KEY_COUNT)
        asked->desc.count = cli_number(parser, "--count", text, 1, RTR_MAX_TIME);
    else if (key == KEY_BUS)
        asked->bus = true;
}

static void print_dma(uint64_t from, uint64_t end)
{
    if (from < end)
        printf("        cycle %" PRIu64 "  DMA, for %" PRIu64 "\n", from, end - from);
}

static void print_cycles(const rtr_m6502_instruction *instruction)
{
    uint64_t next = instruction->tick;
    for (size_t i = 0; i < instruction->cycle_count; i++) {
        char text[RTR_CYCLE_TEXT];
        rtr_cycle_text(instruction->cycles[i], text);
        print_dma(next, instruction->ticks[i]);
        printf("        cycle %" PRIu64 "  %s\n", instruction->ticks[i], text);
        next = instruction->ticks[i] + 1;
    }
    print_dma(next, instruction->end_tick);
}

static void print_with_names(const rtr_listed *listed, const rtr_listed_names *names)
{
    rtr_buffer comment = {0};
    rtr_buffer_printf(&comment, "%s", names->label);
    if (names->source.file)
        rtr_buffer_printf(&comment, "%s%s:%u", comment.size ? " at " : "", names->source.file, names->source.line);
    if (*names->operand)
        rtr_buffer_printf(&comment, "%s-> %s", comment.size ? " " : "", names->operand);
    cli_print_listed_with("", listed, comment.size ? (const char *)comment.data : "");
    rtr_buffer_free(&comment);
}

static bool show(void *user, const rtr_listed *listed)
{
    request *asked = user;
    rtr_listed_names names;
    rtr_name_listed(asked->symbols, listed, &names);
    if (asked->json) {
        json_t *element = rtr_listed_json(listed);
        rtr_json_add_listed_names(element, &names);
        fputs(asked->shown++ ? ",\n" : "[\n", stdout);
        json_dumpf(element, stdout, 0);
        json_decref(element);
        return !ferror(stdout);
    }
    print_with_names(listed, &names);
    if (asked->bus && listed->bus)
        print_cycles(listed->bus);
    return !ferror(stdout);
}

static bool list_replayed(cli_call *call, rtr_trace *trace, const request *asked)
{
    const rtr_listing_desc *desc = &asked->desc;
    if (desc->cycle != RTR_LISTING_ANY || desc->line != RTR_LISTING_ANY || asked->bus)
        return rtr_fail(&call->error, RTR_ERROR_INVALID, "--cycle, --line and --bus are for a 6502; use --step");
    rtr_steps_desc steps = {.from = desc->from, .to = desc->to, .count = desc->count};
    if (asked->step != RTR_LISTING_ANY) {
        uint64_t before = RTR_MIN(desc->before, asked->step);
        steps.first_step = asked->step - before;
        steps.count += before;
    }
    return cli_list_steps(call, trace, steps);
}

static bool list_recorded(cli_call *call, rtr_trace *trace, request *asked)
{
    if (asked->step != RTR_LISTING_ANY)
        return rtr_fail(&call->error, RTR_ERROR_INVALID, "--step is for the PSP and the GBA");
    if (!rtr_list_instructions(trace, &asked->desc, show, asked, &call->error))
        return false;
    if (call->json)
        puts(asked->shown ? "\n]" : "[]");
    return true;
}

static int run(int argc, char **argv)
{
    request asked = {.desc = {.cycle = RTR_LISTING_ANY, .line = RTR_LISTING_ANY, .count = RTR_LISTING_ANY},
                     .step = RTR_LISTING_ANY};
    rtr_listing_desc *desc = &asked.desc;
    cli_call call = cli_parse(&cli_disasm_command, argc, argv, &asked);
    asked.json = call.json;
    bool has_start = desc->cycle != RTR_LISTING_ANY || desc->line != RTR_LISTING_ANY || asked.step != RTR_LISTING_ANY;
    if (desc->count == RTR_LISTING_ANY && has_start)
        desc->count = USUAL_COUNT;
    if (call.at)
        call.from = call.to = call.at;
    rtr_trace *trace;
    if (!cli_open_trace(&call, call.operands[0], &trace, &call.error))
        return cli_finish(&call, CLI_BAD);
    asked.symbols = rtr_trace_symbols(trace);
    bool ok = cli_span(&call, trace, &desc->from, &desc->to);
    if (ok)
        ok = rtr_steps_suit(trace) ? list_replayed(&call, trace, &asked) : list_recorded(&call, trace, &asked);
    rtr_trace_close(trace);
    return cli_finish(&call, ok ? CLI_OK : CLI_BAD);
}

const cli_command cli_disasm_command = {
    .name = "disasm",
    .summary = "List the instructions that a 6502, a PSP or a GBA ran",
    .operands = "TRACE",
    .help = "For a 6502, TRACE was recorded with --bus, or is a CPU log, and each line has the registers before its "
            "instruction. A PSP or a GBA is replayed, and each line has the registers that it changed.",
    .least_operands = 1,
    .most_operands = 1,
    .shared = CLI_SYMBOLS | CLI_JSON | CLI_AT | CLI_SPAN | CLI_MACHINE | CLI_CONTENT,
    .options = options,
    .parse = parse,
    .run = run,
};
