#include "replay/debug/report/writes.h"
#include "tools/cli/cpu/show.h"
#include "tools/cli/cpu/spot.h"
#include "tools/cli/machines.h"
#include "trace/model/names.h"
#include "trace/query/names.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

extern const cli_command cli_who_wrote_command;

enum { KEY_CYCLE = CLI_OWN_KEY, KEY_COUNT };

typedef struct request {
    rtr_write_question question;
    rtr_source_map source;
    bool has_shown;
} request;

static const cli_option options[] = {
    {"cycle", KEY_CYCLE, "N", "With a recorded bus: look back from this cycle, itself included"},
    {"count", KEY_COUNT, "N", "Show the last N writes, latest first"},
    {0},
};

static void parse(int key, char *text, const cli_parser *parser)
{
    request *asked = parser->input;
    if (key == KEY_CYCLE)
        asked->question.last_cycle = cli_number(parser, "--cycle", text, 0, RTR_MAX_TIME - 1);
    else if (key == KEY_COUNT)
        asked->question.count = cli_number(parser, "--count", text, 1, RTR_MAX_TIME);
}

static void print_bus_write(void *user, const rtr_bus_write *write, const rtr_backtrace *backtrace)
{
    request *asked = user;
    asked->has_shown = true;
    printf("$%04X was given $%02X on cycle %" PRIu64 ", in frame %" PRIu64, asked->question.address, write->value,
           write->cycle, write->frame);
    if (write->has_beam)
        printf(", at dot %u of scanline %u", write->beam.dot, write->beam.line);
    puts(", by");
    cli_print_listed("  ", &write->instruction);
    if (backtrace->count > 1 || asked->source.symbols)
        cli_print_stack("  ", asked->source, RTR_CPU_6502, backtrace);
}

static bool print_bus_writes(request *asked, rtr_error *error)
{
    if (!rtr_write_question_ask_bus(&asked->question, print_bus_write, asked, error))
        return false;
    if (!asked->has_shown)
        printf("The CPU had not written to $%04X by then.\n", asked->question.address);
    return true;
}

/* As it was typed, and for a number, by name as well. */
static void print_subject(const request *asked, const rtr_value *value, uint32_t address)
{
    char name[RTR_NAME_TEXT];
    fputs(value->name, stdout);
    if (*rtr_trace_name_at(asked->question.trace, address, value->size.bytes, name) && !strstr(value->name, name))
        printf(" (%s)", name);
}

static void print_write(const request *asked, const rtr_value *value, const rtr_found_write *write)
{
    char before[RTR_SCALAR_TEXT];
    char after[RTR_SCALAR_TEXT];
    printf(" went from %s to %s in frame %" PRIu64, rtr_scalar_text(rtr_scalar_of(value->size, write->before), before),
           rtr_scalar_text(rtr_scalar_of(value->size, write->after), after), write->frame);
    if (write->was_replayed)
        cli_print_actor(asked->source, write->actor, write->name, write->has_spot ? &write->spot : NULL);
    else
        putchar('\n');
    if (write->has_spot)
        cli_print_spot("  ", asked->source, &write->spot);
}

static void print_writes(const request *asked, const rtr_value *value, const rtr_found_writes *found)
{
    char text[RTR_SCALAR_TEXT];
    const char *core = rtr_trace_property(asked->question.trace, RTR_KEY_CORE_NAME);
    for (size_t i = 0; i < found->writes.count; i++) {
        print_subject(asked, value, found->address);
        print_write(asked, value, &found->writes.items[i]);
    }
    if (!found->writes.count)
        printf("%s was %s after every frame from %" PRIu64 " to %" PRIu64 ".\n", value->name,
               rtr_scalar_text(rtr_scalar_of(value->size, found->raw), text),
               rtr_trace_first_frame(asked->question.trace), asked->question.frame);
    else if (found->only_frames)
        printf("Only the frame is known: retrace cannot step through the instructions of %s.\n",
               core ? core : "what recorded this trace");
}

static bool print_replayed_writes(const request *asked, rtr_error *error)
{
    rtr_found_writes found;
    bool ok = rtr_write_question_ask_replay(&asked->question, &found, error);
    if (ok || found.writes.count)
        print_writes(asked, &asked->question.value, &found);
    free(found.writes.items);
    return ok;
}

static bool print_answer(request *asked, const char *text, rtr_error *error)
{
    const rtr_write_question *question = &asked->question;
    if (*question->byte && question->changed_count > 1)
        printf("%zu bytes of %s changed in one frame. This is the first of them.\n", question->changed_count, text);
    else if (*question->byte && !question->changed_count)
        printf("No byte of %s has changed since the first frame. This is its first.\n", text);
    asked->source = rtr_trace_source_map(question->trace);
    return question->asks_bus ? print_bus_writes(asked, error) : print_replayed_writes(asked, error);
}

static bool print_json(const rtr_write_question *question, rtr_error *error)
{
    json_t *report;
    bool ok = rtr_writes_json(question, &report, error);
    if (ok)
        cli_print_json(report);
    else
        json_decref(report);
    return ok;
}

static bool check_flags(const rtr_write_question *question, rtr_error *error)
{
    if (question->asks_bus)
        return true;
    if (question->last_cycle != RTR_MAX_TIME)
        return rtr_fail(error, RTR_ERROR_INVALID,
                        "--cycle needs a trace recorded with --bus, and one byte on that bus");
    /* It could leave the same memory, and would then give its own instruction with the recorded build's line. */
    if (question->replay.other_content)
        return rtr_fail(error, RTR_ERROR_INVALID, "only the build that was recorded can tell who wrote");
    if (question->count > RTR_MOST_WRITERS)
        return rtr_fail(error, RTR_ERROR_LIMIT, "without a recorded bus, --count is at most %d", RTR_MOST_WRITERS);
    return true;
}

static int run(int argc, char **argv)
{
    request asked = {.question = {.last_cycle = RTR_MAX_TIME, .count = 1}};
    rtr_write_question *question = &asked.question;
    cli_call call = cli_parse(&cli_who_wrote_command, argc, argv, &asked);
    cli_guard_against_crash(&call);
    if (!cli_open_trace(&call, call.operands[0], &question->trace, &call.error))
        return cli_finish(&call, CLI_BAD);
    question->replay = cli_replay_desc(&call);
    bool ok = cli_frame(&call, question->trace, &question->frame) &&
              rtr_write_question_aim(question, call.operands[1], &call.error) && check_flags(question, &call.error);
    if (ok)
        ok = call.json ? print_json(question, &call.error) : print_answer(&asked, call.operands[1], &call.error);
    rtr_trace_close(question->trace);
    return cli_finish(&call, ok ? CLI_OK : CLI_BAD);
}

const cli_command cli_who_wrote_command = {
    .name = "who-wrote",
    .summary = "Find the instruction that last changed a value",
    .operands = "TRACE VALUE",
    .help = "VALUE is ADDR[:SIZE], a name or a range. The search goes back from the end of the frame --at, or of the "
            "trace. On "
            "the 6502, NES, PSP, GB and GBA it "
            "replays the frame of the change, and gives the instruction, its registers and its call stack; elsewhere "
            "it gives the frame. A trace recorded with --bus gives every write, even of the same value.",
    .least_operands = 2,
    .most_operands = 2,
    .has_text_operands = true,
    .shared = CLI_JSON | CLI_AT | CLI_MACHINE | CLI_CONTENT | CLI_SYMBOLS,
    .options = options,
    .parse = parse,
    .run = run,
};
