#include "tools/cli/cpu/parting.h"

#include "replay/symbols.h"
#include "tools/cli/cpu/spot.h"

#include <inttypes.h>

static const char *name_of(const rtr_watched_change *change)
{
    return change->culprit == RTR_CULPRIT_WRITE ? change->name : "no write of the program's";
}

static void print_other_registers(const rtr_parting *parting, const char *const labels[2])
{
    const rtr_debugger *debugger = parting->cause.debugger;
    for (size_t i = 0; i < debugger->register_count; i++) {
        uint32_t first = parting->spots[0].registers[i];
        uint32_t second = parting->spots[1].registers[i];
        int digits = (int)(debugger->registers[i].bits + 3) / 4;
        if (first != second)
            printf("  after it %s is %0*" PRIX32 " in %s, and %0*" PRIX32 " in %s\n", debugger->registers[i].name,
                   digits, first, labels[0], digits, second, labels[1]);
    }
}

static void print_steps(const rtr_parting_desc *desc, const rtr_parting *parting, const char *const labels[2])
{
    uint64_t frame = desc->runs[0].frame;
    if (parting->kind == RTR_PARTS_UNCOMPARED)
        return;
    if (parting->kind == RTR_PARTS_NOWHERE) {
        printf("no instruction differs in frame %" PRIu64 "\n", frame);
        return;
    }
    if (parting->kind == RTR_PARTS_EARLIER) {
        printf("the registers already differ as frame %" PRIu64 " begins, as they do when code has moved\n", frame);
        return;
    }
    printf("the first instruction that differs in frame %" PRIu64 ":\n", frame);
    for (size_t run = 0; run < 2 && parting->kind == RTR_PARTS_IN_CODE; run++) {
        printf("  in %s:\n", labels[run]);
        cli_print_spot("    ", desc->runs[run].source, &parting->spots[run]);
    }
    if (parting->kind != RTR_PARTS_IN_CODE)
        cli_print_spot("  ", desc->runs[0].source, &parting->cause);
    if (parting->kind == RTR_PARTS_IN_RESULT)
        print_other_registers(parting, labels);
    else if (parting->kind == RTR_PARTS_IN_LENGTH)
        puts("  after it, only one of the two runs anything more in that frame");
}

static void print_changes(const rtr_parting_desc *desc, const rtr_parting *parting, const char *const labels[2])
{
    if (!parting->has_change[0] && !parting->has_change[1])
        return;
    printf("the first write that differs in frame %" PRIu64 ":\n", desc->runs[0].frame);
    for (size_t run = 0; run < 2; run++) {
        const rtr_watched_change *change = &parting->changes[run];
        size_t index = parting->changed_index[run];
        char name[RTR_NAME_TEXT];
        if (!parting->has_change[run]) {
            printf("  in %s there is none\n", labels[run]);
            continue;
        }
        printf("  in %s, 0x%04" PRIx32, labels[run], desc->runs[run].addresses[index]);
        if (!desc->runs[run].desyncs &&
            *rtr_trace_name_at(desc->runs[run].trace, desc->runs[run].addresses[index], 1, name))
            printf(" (%s)", name);
        printf(" goes from %u to %u", change->before[index], change->after[index]);
        cli_print_actor(desc->runs[run].source, change->actor, name_of(change),
                        change->has_spot ? &change->spot : NULL);
        if (!change->has_spot)
            continue;
        cli_print_instruction("    ", &change->spot);
        cli_print_stack("    ", desc->runs[run].source, change->spot.debugger->cpu, &change->spot.backtrace);
    }
}

static json_t *spot_json(rtr_source_map map, const rtr_spot *spot)
{
    json_t *object = json_object();
    cli_add_spot(object, map, spot);
    return object;
}

static json_t *steps_json(const rtr_parting_desc *desc, const rtr_parting *parting)
{
    static const char *const kinds[] = {
        [RTR_PARTS_NOWHERE] = "nowhere",  [RTR_PARTS_EARLIER] = "earlier",  [RTR_PARTS_IN_CODE] = "code",
        [RTR_PARTS_IN_RESULT] = "result", [RTR_PARTS_IN_LENGTH] = "length", [RTR_PARTS_UNCOMPARED] = "not compared",
    };
    json_t *object = json_pack("{sI ss}", "frame", (json_int_t)desc->runs[0].frame, "parts", kinds[parting->kind]);
    if (parting->kind == RTR_PARTS_NOWHERE || parting->kind == RTR_PARTS_EARLIER ||
        parting->kind == RTR_PARTS_UNCOMPARED)
        return object;
    cli_add_spot(object, desc->runs[0].source,
                 parting->kind == RTR_PARTS_IN_CODE ? &parting->spots[0] : &parting->cause);
    if (parting->kind == RTR_PARTS_IN_LENGTH)
        return object;
    json_object_set_new(object, "a", spot_json(desc->runs[0].source, &parting->spots[0]));
    json_object_set_new(object, "b", spot_json(desc->runs[1].source, &parting->spots[1]));
    return object;
}

static json_t *change_json(const rtr_parting_desc *desc, const rtr_parting *parting, size_t run)
{
    if (!parting->has_change[run])
        return json_null();
    const rtr_watched_change *change = &parting->changes[run];
    size_t index = parting->changed_index[run];
    json_t *object = json_pack("{sI si si}", "address", (json_int_t)desc->runs[run].addresses[index], "before",
                               change->before[index], "value", change->after[index]);
    cli_add_actor(object, change->actor, name_of(change));
    cli_add_spot(object, desc->runs[run].source, change->has_spot ? &change->spot : NULL);
    return object;
}

static void report_failure(const rtr_error *error, json_t *report)
{
    if (error->code == RTR_ERROR_UNSUPPORTED)
        return;
    if (report)
        json_object_set_new(report, "not_stepped", rtr_json_string(error->message));
    else
        printf("the instruction is not known: %s\n", error->message);
}

static void find_and_report(const rtr_parting_desc *desc, const char *const labels[2], json_t *report)
{
    rtr_parting parting;
    rtr_error error;
    /* The replays can take a while, and what is known already should not wait for them. */
    fflush(stdout);
    if (!rtr_find_parting(desc, &parting, &error)) {
        report_failure(&error, report);
    } else if (report) {
        json_object_set_new(report, "first_instruction", steps_json(desc, &parting));
        json_object_set_new(
            report, "first_write",
            json_pack("{so so}", "a", change_json(desc, &parting, 0), "b", change_json(desc, &parting, 1)));
    } else {
        print_steps(desc, &parting, labels);
        print_changes(desc, &parting, labels);
    }
}

/* A build that the trace was not recorded with has symbols of its own, which the caller frees. */
static rtr_symbols *find_symbols(rtr_parting_run *run)
{
    rtr_symbols *own = NULL;
    rtr_error error;
    const char *content = run->replay.machine.content;
    if (!run->replay.other_content || !content) {
        run->source = cli_source_map(run->trace);
        return NULL;
    }
    if (!rtr_content_symbols(content, NULL, rtr_trace_console(run->trace), &own, &error) &&
        error.code != RTR_ERROR_NOT_FOUND)
        rtr_warn(cli_warnings, "%s", error.message);
    run->source = rtr_source_map_of(run->trace, own);
    return own;
}

void cli_report_parting(const rtr_parting_desc *desc, const char *const labels[2], json_t *report)
{
    rtr_parting_desc named = *desc;
    rtr_symbols *own[2] = {find_symbols(&named.runs[0]), find_symbols(&named.runs[1])};
    find_and_report(&named, labels, report);
    rtr_symbols_free(own[0]);
    rtr_symbols_free(own[1]);
}
