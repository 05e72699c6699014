#include "tools/cli/cpu/parting.h"

#include "replay/debug/report/parting.h"
#include "replay/symbols.h"
#include "tools/cli/cpu/spot.h"

#include <inttypes.h>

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
        cli_print_actor(desc->runs[run].source, change->actor, rtr_change_actor_name(change),
                        change->has_spot ? &change->spot : NULL);
        if (!change->has_spot)
            continue;
        cli_print_instruction("    ", &change->spot);
        cli_print_stack("    ", desc->runs[run].source, change->spot.debugger->cpu, &change->spot.backtrace);
    }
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
        rtr_json_add_parting(report, desc, &parting);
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
        run->source = rtr_trace_source_map(run->trace);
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
