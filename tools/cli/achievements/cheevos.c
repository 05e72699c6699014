#include "cheevos/report/report.h"
#include "tools/cli/achievements/explain.h"
#include "trace/base/jobs.h"
#include "trace/base/os/streams.h"

#include <stdlib.h>
#include <string.h>

enum { TSV_KEY = CLI_OWN_KEY, HITS_KEY, EXPLAIN_KEY, AGAINST_KEY, WITH_KEY };

typedef struct options {
    rtr_table table;
    bool hits;
    const char *explain;
    const char *against;
    rtr_words overlays;
} options;

/* What one trace gave, held until those before it have been printed. */
typedef struct outcome {
    bool failed;
    rtr_buffer text;
    rtr_buffer message;  /* its warning or error */
    rtr_buffer disabled; /* another warning */
    json_t *documents;   /* its own, or its moves */
    json_t *unknown_moves;
} outcome;

typedef struct worker worker;

typedef struct batch {
    cli_call *call;
    const options *options;
    rtr_set *set;
    rtr_set *old_set;
    worker *workers;
    outcome *outcomes;
    size_t count;

    /* Of the traces that have been printed. */
    json_t *documents;
    json_t *unknown_moves;
    bool failed;
} batch;

struct worker {
    batch *batch;
    rtr_evaluator *evaluator;
    rtr_evaluator *old_evaluator;
    rtr_misses misses;
};

static void parse(int key, char *argument, const cli_parser *parser)
{
    static const char *const tables[] = {"achievements", "leaderboards", "presence"};
    options *own = parser->input;
    switch (key) {
    case TSV_KEY:
        own->table = RTR_TABLE_NONE;
        for (size_t i = 0; i < RTR_COUNT(tables); i++)
            if (strcmp(argument, tables[i]) == 0)
                own->table = (rtr_table)(RTR_TABLE_ACHIEVEMENTS + i);
        if (!own->table)
            cli_refuse(parser, "--tsv takes achievements, leaderboards or presence, not '%s'", argument);
        break;
    case HITS_KEY:
        own->hits = true;
        break;
    case EXPLAIN_KEY:
        own->explain = argument;
        break;
    case AGAINST_KEY:
        own->against = argument;
        break;
    case WITH_KEY:
        cli_require_memory(parser, RTR_ARRAY_PUSH(own->overlays, argument));
        break;
    default:
        break;
    }
}

static void warn_of_unknown(const worker *self, const rtr_report *report, const char *trace_name, rtr_buffer *message)
{
    const batch *all = self->batch;
    rtr_buffer_printf(message, "%s never recorded these addresses, so some results are unknown:", trace_name);
    size_t opening = message->size;
    rtr_report_put_misses(report, &self->misses, !all->options->table && !all->call->json, message);
    if (message->size == opening)
        message->size = 0;
    else
        rtr_buffer_printf(message, "; --assume-zero reads them as 0");
}

static bool describe(worker *self, const rtr_trace *trace, const char *trace_name, outcome *result, rtr_error *error)
{
    const batch *all = self->batch;
    char *name = rtr_scenario_name(trace_name);
    if (!name)
        return rtr_fail_memory(error);
    rtr_report report = {name, self->evaluator, all->options->hits, trace};
    if (all->old_set) {
        result->documents = json_array();
        result->unknown_moves = json_array();
        rtr_report_put_moves(&report, rtr_evaluator_results(self->old_evaluator), &result->text, result->documents,
                             result->unknown_moves);
    } else if (all->call->json) {
        result->documents = json_pack("[o]", rtr_report_json(&report, &self->misses));
    } else if (all->options->table) {
        rtr_report_put_table(&report, all->options->table, &result->text);
    } else {
        rtr_report_put_summary(&report, &result->text);
    }
    if (!all->old_set && self->misses.count)
        warn_of_unknown(self, &report, trace_name, &result->message);
    bool hides_disabled = all->options->table || all->old_set;
    if (hides_disabled && rtr_evaluator_results(self->evaluator)->disabled.count) {
        rtr_buffer_printf(&result->disabled,
                          "%s: these read past the console's memory, so they are disabled:", trace_name);
        rtr_report_put_disabled(&report, &result->disabled);
    }
    free(name);
    return rtr_buffer_check(&result->text, error);
}

static bool evaluate(worker *self, const char *trace_name, outcome *result, rtr_error *error)
{
    rtr_trace *trace;
    if (!cli_open_trace(self->batch->call, trace_name, &trace, error))
        return false;
    /* A copy, because threads must not share its error. */
    cli_call span = {.from = self->batch->call->from, .to = self->batch->call->to};
    rtr_slice slice;
    bool ok = cli_span(&span, trace, &slice.from, &slice.to);
    if (!ok)
        *error = span.error;
    ok = ok && rtr_evaluator_run(self->evaluator, trace, &slice, error) &&
         (!self->old_evaluator || rtr_evaluator_run(self->old_evaluator, trace, &slice, error)) &&
         rtr_evaluator_list_misses(self->evaluator, &self->misses, error) &&
         describe(self, trace, trace_name, result, error);
    rtr_trace_close(trace);
    return ok;
}

static void print_outcome(void *user, size_t index)
{
    batch *all = user;
    outcome *result = &all->outcomes[index];
    const char *message = result->message.failed ? "out of memory" : (const char *)result->message.data;
    if (result->failed)
        fprintf(stderr, "retrace: %s\n", message);
    else if (result->message.size)
        cli_warnings.report(cli_warnings.user, message);
    if (result->disabled.size && !result->disabled.failed)
        cli_warnings.report(cli_warnings.user, (const char *)result->disabled.data);
    if (!result->failed && result->text.size && !all->call->json)
        fwrite(result->text.data, 1, result->text.size, stdout);
    json_array_extend(all->documents, result->documents);
    json_array_extend(all->unknown_moves, result->unknown_moves);
    all->failed |= result->failed;
    json_decref(result->documents);
    json_decref(result->unknown_moves);
    rtr_buffer_free(&result->text);
    rtr_buffer_free(&result->message);
    rtr_buffer_free(&result->disabled);
}

static void run_trace(void *user, size_t thread, size_t index)
{
    batch *all = user;
    outcome *result = &all->outcomes[index];
    rtr_error error;
    result->failed = !evaluate(&all->workers[thread], all->call->operands[1 + index], result, &error);
    if (result->failed) {
        result->message.size = 0;
        rtr_buffer_printf(&result->message, "%s", error.message);
    }
}

static rtr_evaluator_desc what_to_run(const options *own)
{
    bool everything = !own->table && !own->against;
    return (rtr_evaluator_desc){.achievements = !own->table || own->table == RTR_TABLE_ACHIEVEMENTS,
                                .leaderboards = everything || own->table == RTR_TABLE_LEADERBOARDS,
                                .presence = everything || own->table == RTR_TABLE_PRESENCE};
}

static bool print_moves(const batch *all, rtr_error *error)
{
    size_t moved = json_array_size(all->documents);
    size_t unknown = json_array_size(all->unknown_moves);
    if (all->call->json) {
        cli_print_json(json_pack("{sO sO*}", "moved", all->documents, "unknown", unknown ? all->unknown_moves : NULL));
    } else {
        printf("%zu trigger frame%s moved in %zu trace%s", moved, moved == 1 ? "" : "s", all->count,
               all->count == 1 ? "" : "s");
        printf(unknown ? ", %zu unknown\n" : "\n", unknown);
    }
    if (!unknown)
        return true;
    return rtr_fail(error, RTR_ERROR_UNRECORDED,
                    "cannot tell whether %zu trigger frame%s moved: that rests on memory that was never recorded",
                    unknown, unknown == 1 ? "" : "s");
}

static bool run_workers(batch *all, size_t count, rtr_error *error)
{
    /* Larger than the default, to make fewer system calls. */
    static char output[1 << 16];
    setvbuf(stdout, output, rtr_stream_is_terminal(stdout) ? _IOLBF : _IOFBF, sizeof output);
    if (all->options->table)
        fputs(rtr_table_header(all->options->table, all->options->hits), stdout);
    if (!rtr_run_jobs_in_order(count, all->count, run_trace, print_outcome, all, error))
        return false;
    if (all->old_set)
        return print_moves(all, error);
    if (all->call->json)
        cli_print_json(json_pack("{sO}", "traces", all->documents));
    return true;
}

static bool run_batch(batch *all, rtr_error *error)
{
    rtr_evaluator_desc desc = what_to_run(all->options);
    all->count = (size_t)all->call->operand_count - 1;
    size_t worker_count = RTR_MIN(all->call->jobs, all->count);
    worker *workers = all->workers = calloc(worker_count, sizeof *workers);
    all->outcomes = calloc(all->count, sizeof *all->outcomes);
    all->documents = json_array();
    all->unknown_moves = json_array();
    bool ok = (workers && all->outcomes && all->documents && all->unknown_moves) || rtr_fail_memory(error);
    for (size_t i = 0; ok && i < worker_count; i++) {
        workers[i].batch = all;
        ok = rtr_evaluator_open(all->set, &desc, &workers[i].evaluator, error) &&
             (!all->old_set || rtr_evaluator_open(all->old_set, &desc, &workers[i].old_evaluator, error));
    }
    ok = ok && run_workers(all, worker_count, error);
    for (size_t i = 0; workers && i < worker_count; i++) {
        rtr_evaluator_close(workers[i].evaluator);
        rtr_evaluator_close(workers[i].old_evaluator);
        free(workers[i].misses.items);
    }
    free(workers);
    free(all->outcomes);
    return ok;
}

static bool check_usage(const cli_call *call, options *own, rtr_error *error)
{
    if (!!own->table + !!own->explain + !!own->against > 1 || (own->table && call->json))
        return rtr_fail(error, RTR_ERROR_INVALID,
                        "choose one of --tsv, --explain and --against; --json goes without --tsv");
    if (own->explain && (call->operand_count != 2 || call->from || call->to))
        return rtr_fail(error, RTR_ERROR_INVALID, "--explain takes one whole trace");
    if (call->at && !own->explain)
        return rtr_fail(error, RTR_ERROR_INVALID, "--at goes with --explain; --from and --to choose a slice");
    if (own->hits && !own->table && !own->explain && !own->against && !call->json)
        own->table = RTR_TABLE_ACHIEVEMENTS;
    return true;
}

static void print_problems(batch *all, const rtr_set *set)
{
    for (size_t i = 0; set && i < set->problems.count; i++) {
        fprintf(stderr, "retrace: %s\n", set->problems.items[i]);
        all->failed = true;
    }
}

static bool load_sets(batch *all, rtr_error *error)
{
    const options *own = all->options;
    if (!rtr_set_open(all->call->operands[0], &all->set, error))
        return false;
    if (own->explain && !rtr_set_add_notes_beside(all->set, cli_warnings, error))
        return false;
    bool needs_presence = own->explain ? strcmp(own->explain, CLI_EXPLAIN_PRESENCE) == 0 : what_to_run(own).presence;
    if (needs_presence && !rtr_set_add_presence_beside(all->set, error))
        return false;
    for (size_t i = 0; i < own->overlays.count; i++)
        if (!rtr_set_add_file(all->set, own->overlays.items[i], error))
            return false;
    if (own->against && !rtr_set_open(own->against, &all->old_set, error))
        return false;
    print_problems(all, all->set);
    print_problems(all, all->old_set);
    if (own->table == RTR_TABLE_PRESENCE && !all->set->presence.displays.count)
        return rtr_fail(error, RTR_ERROR_NOT_FOUND,
                        "%s has no rich presence script that can be run; add one with --with", all->set->name);
    return true;
}

extern const cli_command cli_cheevos_command;

static int run(int argc, char **argv)
{
    options own = {0};
    cli_call call = cli_parse(&cli_cheevos_command, argc, argv, &own);
    batch all = {.call = &call, .options = &own};
    bool ok = check_usage(&call, &own, &call.error) && load_sets(&all, &call.error);
    if (ok)
        ok = own.explain ? cli_explain(&call, all.set, own.explain) : run_batch(&all, &call.error);
    if (ok && all.failed)
        ok = rtr_fail(&call.error, RTR_ERROR_INVALID, "what could not be read is left out of the results");
    int status = all.old_set && json_array_size(all.documents) ? CLI_DIFFERENT : CLI_OK;
    json_decref(all.documents);
    json_decref(all.unknown_moves);
    rtr_set_free(all.set);
    rtr_set_free(all.old_set);
    free(own.overlays.items);
    return cli_finish(&call, ok ? status : CLI_BAD);
}

const cli_command cli_cheevos_command = {
    .name = "cheevos",
    .summary = "Run a RetroAchievements set over traces",
    .operands = "SET TRACE...",
    .help = "SET is <id>-User.txt, <id>.json, <id>-Rich.txt, or one trigger such as '0xH0770=17_d0xH0770=15'. "
            "<id>-Rich.txt and <id>-Notes.json are found beside it.",
    .least_operands = 2,
    .most_operands = CLI_ANY_NUMBER,
    .shared = CLI_JSON | CLI_AT | CLI_SPAN | CLI_JOBS | CLI_ASSUME_ZERO,
    .options =
        (const cli_option[]){
            {"tsv", TSV_KEY, "TABLE", "Print a table: achievements, leaderboards or presence"},
            {"hits", HITS_KEY, NULL, "Add each condition's final hit count"},
            {"explain", EXPLAIN_KEY, "ENTRY",
             "Show the conditions at --at of an achievement's id or title, of leaderboard:ID, or of presence"},
            {"against", AGAINST_KEY, "OLD_SET", "List the trigger frames that differ from an older set's"},
            {"with", WITH_KEY, "FILE", "Lay another set, presence script or code notes over SET"},
            {0},
        },
    .parse = parse,
    .run = run,
};
