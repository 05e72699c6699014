#include "replay/debug/writers.h"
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
    cli_call *call;
    rtr_trace *trace;
    rtr_source_map source;
    uint64_t frame;
    uint64_t last_cycle;
    uint64_t count;
    json_t *writes; /* NULL when printing */

    /* For a bus. */
    uint32_t address;
    uint64_t shown;
    bool has_failed;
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
        asked->last_cycle = cli_number(parser, "--cycle", text, 0, RTR_MAX_TIME - 1);
    else if (key == KEY_COUNT)
        asked->count = cli_number(parser, "--count", text, 1, RTR_MAX_TIME);
}

static json_t *bus_write_json(const request *asked, const rtr_bus_write *write, const rtr_backtrace *backtrace)
{
    json_t *object = json_pack("{si sI sI so}", "value", write->value, "cycle", (json_int_t)write->cycle, "frame",
                               (json_int_t)write->frame, "instruction", cli_listed_json(&write->instruction));
    if (write->has_beam) {
        json_object_set_new(object, "scanline", json_integer(write->beam.line));
        json_object_set_new(object, "dot", json_integer(write->beam.dot));
    }
    cli_add_stack(object, asked->source, backtrace);
    return object;
}

static void print_bus_write(const request *asked, const rtr_bus_write *write, const rtr_backtrace *backtrace)
{
    printf("$%04X was given $%02X on cycle %" PRIu64 ", in frame %" PRIu64, asked->address, write->value, write->cycle,
           write->frame);
    if (write->has_beam)
        printf(", at dot %u of scanline %u", write->beam.dot, write->beam.line);
    puts(", by");
    cli_print_listed("  ", &write->instruction);
    if (backtrace->count > 1 || asked->source.symbols)
        cli_print_stack("  ", asked->source, RTR_CPU_6502, backtrace);
}

static bool show_bus_write(void *user, const rtr_bus_write *write)
{
    request *asked = user;
    rtr_backtrace backtrace;
    asked->has_failed = !rtr_bus_backtrace(asked->trace, &write->instruction, &backtrace, &asked->call->error);
    if (asked->has_failed)
        return false;
    if (asked->writes)
        json_array_append_new(asked->writes, bus_write_json(asked, write, &backtrace));
    else
        print_bus_write(asked, write, &backtrace);
    return ++asked->shown < asked->count;
}

static bool ask_bus(request *asked)
{
    if (!rtr_list_writes(asked->trace, (uint16_t)asked->address, asked->frame, asked->last_cycle, show_bus_write, asked,
                         &asked->call->error) ||
        asked->has_failed)
        return false;
    if (asked->writes)
        cli_print_json(json_pack("{sI sO}", "address", (json_int_t)asked->address, "writes", asked->writes));
    else if (!asked->shown)
        printf("The CPU had not written to $%04X by then.\n", asked->address);
    return true;
}

static json_t *write_json(const request *asked, const rtr_value *value, const rtr_found_write *write)
{
    json_t *object = json_pack("{sI so so}", "frame", (json_int_t)write->frame, "before",
                               rtr_scalar_json(rtr_scalar_of(value->size, write->before)), "value",
                               rtr_scalar_json(rtr_scalar_of(value->size, write->after)));
    if (write->was_replayed)
        cli_add_actor(object, write->actor, write->name);
    cli_add_spot(object, asked->source, write->has_spot ? &write->spot : NULL);
    return object;
}

/* As it was typed, and for a number, by name as well. */
static void print_subject(const request *asked, const rtr_value *value, uint32_t address)
{
    char name[RTR_NAME_TEXT];
    fputs(value->name, stdout);
    if (*rtr_trace_name_at(asked->trace, address, value->size.bytes, name) && !strstr(value->name, name))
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
    const char *core = rtr_trace_property(asked->trace, RTR_KEY_CORE_NAME);
    for (size_t i = 0; i < found->writes.count; i++) {
        print_subject(asked, value, found->address);
        print_write(asked, value, &found->writes.items[i]);
    }
    if (!found->writes.count)
        printf("%s was %s after every frame from %" PRIu64 " to %" PRIu64 ".\n", value->name,
               rtr_scalar_text(rtr_scalar_of(value->size, found->raw), text), rtr_trace_first_frame(asked->trace),
               asked->frame);
    else if (found->only_frames)
        printf("Only the frame is known: retrace cannot step through the instructions of %s.\n",
               core ? core : "what recorded this trace");
}

static bool ask_replay(const request *asked, const rtr_value *value)
{
    rtr_error *error = &asked->call->error;
    /* It could leave the same memory, and would then give its own instruction with the recorded build's line. */
    if (asked->call->other_content)
        return rtr_fail(error, RTR_ERROR_INVALID, "only the build that was recorded can tell who wrote");
    if (asked->count > RTR_MOST_WRITERS)
        return rtr_fail(error, RTR_ERROR_LIMIT, "without a recorded bus, --count is at most %d", RTR_MOST_WRITERS);
    rtr_writer_query query = {value, asked->frame, (size_t)asked->count, cli_replay_desc(asked->call), asked->source};
    rtr_found_writes found;
    bool ok = rtr_find_writers(asked->trace, &query, &found, error);
    for (size_t i = 0; asked->writes && i < found.writes.count; i++)
        json_array_append_new(asked->writes, write_json(asked, value, &found.writes.items[i]));
    if (ok && asked->writes)
        cli_print_json(json_pack("{sI sb sO}", "address", (json_int_t)found.address, "only_frames", found.only_frames,
                                 "writes", asked->writes));
    else if (!asked->writes && (ok || found.writes.count))
        print_writes(asked, value, &found);
    free(found.writes.items);
    return ok;
}

static bool is_one_byte(const rtr_value *value)
{
    return value->kind == RTR_COLUMN_MEMORY && !value->pointer_count && value->size.bytes == 1 &&
           value->size.kind == 'u';
}

/* A bus has every write of the CPU's, even to where there is no memory, and needs no content. */
static bool ask(request *asked, const char *text)
{
    rtr_error *error = &asked->call->error;
    bool has_bus = rtr_trace_has_bus(asked->trace);
    bool has_cycle = asked->last_cycle != RTR_MAX_TIME;
    bool is_address = rtr_address_parse(text, strlen(text), &asked->address);
    rtr_value value;
    bool is_value = rtr_value_parse(asked->trace, text, &value, error);
    if (is_value && !is_address)
        asked->address = is_one_byte(&value) ? value.address : RTR_BUS_ADDRESSES;
    bool is_on_bus = has_bus && (is_address || is_value) && asked->address < RTR_BUS_ADDRESSES;
    bool was_meddled_with = false;
    if (is_on_bus && is_value && !has_cycle &&
        !rtr_was_last_changed_from_outside(asked->trace, value.address, asked->frame, &was_meddled_with, error))
        return false;
    if (is_on_bus && !was_meddled_with)
        return ask_bus(asked);
    if (has_bus && is_address && !is_value)
        return rtr_fail(error, RTR_ERROR_INVALID, "'%s' is not an address from 0 to 0xffff, nor in the trace", text);
    if (is_value && has_cycle)
        return rtr_fail(error, RTR_ERROR_INVALID,
                        "--cycle needs a trace recorded with --bus, and one byte on that bus");
    return is_value && ask_replay(asked, &value);
}

/* An array, a struct or a range stands for the byte of it that changed last. */
static bool ask_about_operand(request *asked)
{
    const char *text = asked->call->operands[1];
    rtr_error ignored;
    rtr_range range;
    rtr_value value;
    if (!rtr_range_parse(asked->trace, text, &range, &ignored) || range.size == 1)
        return ask(asked, text);
    if (rtr_value_parse(asked->trace, text, &value, &ignored)) {
        if (value.kind == RTR_COLUMN_MEMORY && !value.pointer_count && value.size.bytes < range.size)
            rtr_warn(cli_warnings,
                     "%s is taken as one byte; for all up to the next label, ask about 0x%04" PRIx32 "+%" PRIu32, text,
                     range.address, (uint32_t)range.size);
        return ask(asked, text);
    }
    uint32_t address;
    size_t count;
    if (!rtr_find_last_changed_byte(asked->trace, range, asked->frame, &address, &count, &asked->call->error))
        return false;
    if (count > 1 && !asked->writes)
        printf("%zu bytes of %s changed in one frame. This is the first of them.\n", count, text);
    else if (!count && !asked->writes)
        printf("No byte of %s has changed since the first frame. This is its first.\n", text);
    char byte[sizeof "0xffffffff"];
    snprintf(byte, sizeof byte, "0x%04" PRIx32, address);
    return ask(asked, byte);
}

static int run(int argc, char **argv)
{
    request asked = {.last_cycle = RTR_MAX_TIME, .count = 1};
    cli_call call = cli_parse(&cli_who_wrote_command, argc, argv, &asked);
    cli_guard_against_crash(&call);
    asked.call = &call;
    if (!cli_open_trace(&call, call.operands[0], &asked.trace, &call.error))
        return cli_finish(&call, CLI_BAD);
    asked.source = cli_source_map(asked.trace);
    asked.writes = call.json ? json_array() : NULL;
    bool ok = cli_frame(&call, asked.trace, &asked.frame) && ask_about_operand(&asked);
    json_decref(asked.writes);
    rtr_trace_close(asked.trace);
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
    .shared = CLI_JSON | CLI_AT | CLI_MACHINE | CLI_CONTENT | CLI_SYMBOLS,
    .options = options,
    .parse = parse,
    .run = run,
};
