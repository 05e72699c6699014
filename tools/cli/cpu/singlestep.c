#include "tools/checks/singlestep/cases.h"
#include "tools/cli/cpu/show.h"
#include "trace/formats/open.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

extern const cli_command cli_singlestep_command;

enum { KEY_OPCODE = CLI_OWN_KEY, KEY_KEEP, KEY_SHOW, KEY_CPU, KEY_HARNESS, KEY_TIMEOUT, KEY_COUNT_CYCLES };
enum { USUAL_SHOWN = 10, USUAL_SECONDS = 10, CELL_SIZE = 48 };

typedef struct step_options {
    step_suite suite;
    bool wanted[STEP_OPCODES];
    bool keeps;
    bool names_cpu;
} step_options;

static const cli_option options[] = {
    {"opcode", KEY_OPCODE, "LIST", "Run only these opcodes, in hexadecimal, such as a9,6c"},
    {"keep", KEY_KEEP, NULL, "Save the first failing case as a trace, to -o or else singlestep-OPCODE-CASE.rtr"},
    {"show", KEY_SHOW, "N", "Show at most N failures (default 10)"},
    {"cpu", KEY_CPU, "6502|2a03", "Which of ours to judge; the NES's 2a03 has no decimal mode (default 6502)"},
    {"harness", KEY_HARNESS, "COMMAND", "Judge your own CPU, behind this shell command"},
    {"timeout", KEY_TIMEOUT, "SECONDS", "How long a harness may take over one case (default 10)"},
    {"count-cycles", KEY_COUNT_CYCLES, NULL, "Compare only the number of cycles, for a CPU that does not show its bus"},
    {0},
};

static void parse_opcodes(const cli_parser *parser, const char *list, step_options *own)
{
    own->suite.opcodes = own->wanted;
    for (const char *next = list;; next++) {
        char *end;
        next += *next == '$';
        unsigned long opcode = strtoul(next, &end, 16);
        if (!isxdigit((unsigned char)*next) || opcode >= STEP_OPCODES || (*end && *end != ','))
            cli_refuse(parser, "--opcode takes hexadecimal bytes joined by commas, not '%s'", list);
        own->wanted[opcode % STEP_OPCODES] = true;
        next = end;
        if (!*next)
            break;
    }
}

static void parse_cpu(const cli_parser *parser, const char *name, step_options *own)
{
    own->names_cpu = true;
    own->suite.cpu.lacks_decimal = strcasecmp(name, "2a03") == 0;
    if (!own->suite.cpu.lacks_decimal && strcmp(name, "6502") != 0)
        cli_refuse(parser, "--cpu takes 6502 or 2a03, not '%s'; --harness judges any other", name);
}

static void parse(int key, char *text, const cli_parser *parser)
{
    step_options *own = parser->input;
    if (key == KEY_OPCODE)
        parse_opcodes(parser, text, own);
    else if (key == KEY_KEEP)
        own->keeps = true;
    else if (key == KEY_SHOW)
        own->suite.most_kept = cli_number(parser, "--show", text, 0, UINT32_MAX);
    else if (key == KEY_CPU)
        parse_cpu(parser, text, own);
    else if (key == KEY_HARNESS)
        own->suite.cpu.harness = text;
    else if (key == KEY_TIMEOUT)
        own->suite.cpu.seconds = (unsigned)cli_number(parser, "--timeout", text, 1, INT32_MAX);
    else if (key == KEY_COUNT_CYCLES)
        own->suite.cpu.counts_cycles = true;
    if (own->names_cpu && own->suite.cpu.harness)
        cli_refuse(parser, "--cpu chooses one of our CPUs, so it does not go with --harness");
}

static void print_pair(const char *label, const char *expected, const char *actual)
{
    printf("  %-9s %-34s %s%s\n", label, expected, actual, strcmp(expected, actual) == 0 ? "" : "  <");
}

static const char *registers_text(const rtr_m6502_registers *r, char text[CELL_SIZE])
{
    snprintf(text, CELL_SIZE, "PC:%04X A:%02X X:%02X Y:%02X P:%02X SP:%02X", r->pc, r->a, r->x, r->y, r->p, r->s);
    return text;
}

static const char *cycle_text(const step_list *cycles, size_t index, char text[CELL_SIZE])
{
    if (index >= cycles->count)
        return "-";
    rtr_cycle_text(cycles->items[index], text);
    return text;
}

static const char *byte_text(rtr_bus_cycle byte, char text[CELL_SIZE])
{
    if (byte & STEP_UNREPORTED)
        return "not reported";
    snprintf(text, CELL_SIZE, "$%04X = $%02X", rtr_bus_address(byte), rtr_bus_data(byte));
    return text;
}

static void print_cycles(const step_cpu *cpu, const step_outcome *expected, const step_outcome *actual)
{
    char left[CELL_SIZE];
    char right[CELL_SIZE];
    for (size_t i = 0; !cpu->counts_cycles && i < RTR_MAX(expected->cycles.count, actual->cycles.count); i++) {
        char label[CELL_SIZE];
        snprintf(label, sizeof label, "cycle %zu", i);
        print_pair(label, cycle_text(&expected->cycles, i, left), cycle_text(&actual->cycles, i, right));
    }
    snprintf(left, sizeof left, "%zu", expected->cycle_count);
    snprintf(right, sizeof right, "%zu", actual->cycle_count);
    if (cpu->counts_cycles || actual->cycle_count > actual->cycles.count)
        print_pair("cycles", left, right);
}

static void print_failure(const step_cpu *cpu, const char *path, const step_case *item)
{
    const step_outcome *expected = &item->expected;
    const step_outcome *actual = &item->actual;
    char left[CELL_SIZE];
    char right[CELL_SIZE];
    printf("%s: case %zu \"%s\" failed\n", path, item->number, item->name);
    printf("  %-9s %s\n", "before", registers_text(&item->registers, left));
    printf("  %-9s %-34s %s\n", "", "expected", "actual");
    print_cycles(cpu, expected, actual);
    print_pair("after", registers_text(&expected->registers, left), registers_text(&actual->registers, right));
    for (size_t i = 0; i < expected->memory.count; i++)
        if (expected->memory.items[i] != actual->memory.items[i])
            print_pair("memory", byte_text(expected->memory.items[i], left), byte_text(actual->memory.items[i], right));
    for (size_t i = 0; i < item->strays.count; i++)
        print_pair("memory", "unchanged", byte_text(item->strays.items[i], right));
}

static json_t *list_json(const step_list *list, bool has_kinds)
{
    json_t *array = json_array();
    for (const rtr_bus_cycle *item = list->items; item != RTR_ARRAY_END(*list); item++)
        if (!(*item & STEP_UNREPORTED))
            json_array_append_new(array, json_pack("[i i s*]", rtr_bus_address(*item), rtr_bus_data(*item),
                                                   has_kinds ? rtr_bus_kind(*item) : NULL));
    return array;
}

static json_t *outcome_json(const step_outcome *outcome)
{
    const rtr_m6502_registers *r = &outcome->registers;
    return json_pack("{si si si si si si so so}", "pc", r->pc, "s", r->s, "a", r->a, "x", r->x, "y", r->y, "p", r->p,
                     "ram", list_json(&outcome->memory, false), "cycles", list_json(&outcome->cycles, true));
}

static json_t *failure_json(const char *path, const step_case *item)
{
    json_t *actual = outcome_json(&item->actual);
    json_t *strays = list_json(&item->strays, false);
    json_array_extend(json_object_get(actual, "ram"), strays);
    json_decref(strays);
    if (item->actual.cycle_count != item->actual.cycles.count)
        json_object_set_new(actual, "cycle_count", json_integer((json_int_t)item->actual.cycle_count));
    return json_pack("{so sI so so so}", "file", rtr_json_string(path), "case", (json_int_t)item->number, "name",
                     rtr_json_string(item->name), "expected", outcome_json(&item->expected), "actual", actual);
}

static bool keep_case(cli_call *call, const step_cpu *cpu, const step_case *item)
{
    char name[sizeof "singlestep-00-18446744073709551615.rtr"];
    snprintf(name, sizeof name, "singlestep-%02x-%zu.rtr", step_opcode(item), item->number);
    const char *output = call->output ? call->output : name;
    rtr_writer *writer;
    if (!rtr_named_create_writer(call->store_path, output, call->force, &writer, &call->error) ||
        !step_record_case(cpu, item, writer, &call->error))
        return false;
    rtr_warn(cli_warnings, "kept case %zu as %s", item->number, output);
    return true;
}

static int report(cli_call *call, const step_options *own, const step_results *results)
{
    size_t shown = 0;
    const step_case *first_failure = NULL;
    json_t *failures = json_array();
    for (const step_file *file = results->files; file < results->files + results->paths.count; file++) {
        if (file->is_empty)
            rtr_warn(cli_warnings, "%s: it holds no cases, so that opcode was not tested", file->path);
        if (file->failed && !first_failure)
            first_failure = file->failures.items;
        for (size_t i = 0; i < file->failures.count && shown < own->suite.most_kept; i++, shown++)
            if (call->json)
                json_array_append_new(failures, failure_json(file->path, &file->failures.items[i]));
            else
                print_failure(&own->suite.cpu, file->path, &file->failures.items[i]);
        if (file->failed && !call->json)
            printf("%s: %zu of %zu cases failed\n", file->path, file->failed, file->passed + file->failed);
    }
    if (call->json)
        cli_print_json(json_pack("{sI sI sO}", "passed", (json_int_t)results->passed, "failed",
                                 (json_int_t)results->failed, "failures", failures));
    else
        printf("%zu passed, %zu failed\n", results->passed, results->failed);
    json_decref(failures);
    if (first_failure && (own->keeps || call->output) && !keep_case(call, &own->suite.cpu, first_failure))
        return CLI_BAD;
    return first_failure ? CLI_DIFFERENT : CLI_OK;
}

static int run_command(int argc, char **argv)
{
    step_options own = {.suite.most_kept = USUAL_SHOWN, .suite.cpu.seconds = USUAL_SECONDS};
    cli_call call = cli_parse(&cli_singlestep_command, argc, argv, &own);
    own.suite.paths = call.operands;
    own.suite.path_count = (size_t)call.operand_count;
    own.suite.jobs = call.jobs;
    step_results results = {0};
    int status = step_run_suite(&own.suite, &results, &call.error) ? report(&call, &own, &results) : CLI_BAD;
    step_results_free(&results);
    return cli_finish(&call, status);
}

const cli_command cli_singlestep_command = {
    .name = "singlestep",
    .summary = "Run SingleStepTests cases on our 6502, or on yours",
    .operands = "PATH...",
    .help = "A PATH is a .json or .json.zst file of cases, or a folder of them. A harness reads a line with each "
            "case's \"initial\" object, and writes and flushes a line {\"final\": ..., \"cycles\": ...} in the suite's "
            "own shapes. One copy runs for each job.",
    .least_operands = 1,
    .most_operands = CLI_ANY_NUMBER,
    .shared = CLI_JSON | CLI_OUTPUT | CLI_JOBS,
    .options = options,
    .parse = parse,
    .run = run_command,
};
