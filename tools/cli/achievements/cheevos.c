#include "tools/cli/achievements/explain.h"
#include "tools/cli/achievements/report.h"
#include "tools/cli/jobs.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

enum { TSV_KEY = CLI_OWN_KEY, HITS_KEY, EXPLAIN_KEY, AGAINST_KEY, WITH_KEY };

typedef struct options {
    cli_table table;
    bool hits;
    const char *explain;
    const char *against;
    rtr_words overlays;
} options;

/* What one trace gave, held until those before it have been printed. */
typedef struct outcome {
    bool done;
    bool failed;
    rtr_buffer text;
    rtr_buffer message; /* its warning or error */
    json_t *json;
    size_t moves;
} outcome;

typedef struct batch {
    cli_call *call;
    const options *options;
    rtr_set *set;
    rtr_set *old_set;
    outcome *outcomes;
    size_t count;

    pthread_mutex_t printing; /* guards the rest, and `done` */
    size_t printed;
    json_t *documents;
    size_t moves;
    bool failed;
} batch;

typedef struct worker {
    batch *batch;
    rtr_evaluator *evaluator;
    rtr_evaluator *old_evaluator;
    rtr_misses misses;
} worker;

static error_t parse(int key, char *argument, struct argp_state *state)
{
    static const char *const tables[] = {"achievements", "leaderboards", "presence"};
    options *own = state->input;
    switch (key) {
    case TSV_KEY:
        own->table = CLI_TABLE_NONE;
        for (size_t i = 0; i < RTR_COUNT(tables); i++)
            if (strcmp(argument, tables[i]) == 0)
                own->table = (cli_table)(CLI_TABLE_ACHIEVEMENTS + i);
        if (!own->table)
            argp_error(state, "--tsv takes achievements, leaderboards or presence, not '%s'", argument);
        return 0;
    case HITS_KEY:
        own->hits = true;
        return 0;
    case EXPLAIN_KEY:
        own->explain = argument;
        return 0;
    case AGAINST_KEY:
        own->against = argument;
        return 0;
    case WITH_KEY:
        return RTR_ARRAY_PUSH(own->overlays, argument) ? 0 : ENOMEM;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static bool describe(worker *self, const char *trace_name, outcome *result, rtr_error *error)
{
    const batch *all = self->batch;
    char *name = cli_scenario_name(trace_name);
    if (!name)
        return rtr_fail_memory(error);
    cli_scenario scenario = {name, self->evaluator, all->options->hits};
    cli_put_misses(trace_name, &self->misses, &result->message);
    if (all->old_set) {
        result->json = json_array();
        result->moves =
            cli_put_moves(&scenario, rtr_evaluator_results(self->old_evaluator), &result->text, result->json);
    } else if (all->call->json) {
        result->json = json_pack("[o]", cli_scenario_json(&scenario, &self->misses));
    } else if (all->options->table) {
        cli_put_table(&scenario, all->options->table, &result->text);
    } else {
        cli_put_summary(&scenario, &result->text);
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
         rtr_evaluator_list_misses(self->evaluator, &self->misses, error) && describe(self, trace_name, result, error);
    rtr_trace_close(trace);
    return ok;
}

static void print_finished(batch *all, outcome *finished)
{
    pthread_mutex_lock(&all->printing);
    finished->done = true;
    for (outcome *next; all->printed < all->count && (next = &all->outcomes[all->printed])->done; all->printed++) {
        if (next->failed)
            fprintf(stderr, "retrace: %s\n", next->message.failed ? "out of memory" : (const char *)next->message.data);
        else if (next->message.size && !next->message.failed)
            cli_warnings.report(cli_warnings.user, (const char *)next->message.data);
        if (!next->failed && next->text.size && !all->call->json)
            fwrite(next->text.data, 1, next->text.size, stdout);
        json_array_extend(all->documents, next->json);
        all->failed |= next->failed;
        all->moves += next->moves;
        json_decref(next->json);
        rtr_buffer_free(&next->text);
        rtr_buffer_free(&next->message);
    }
    pthread_mutex_unlock(&all->printing);
}

static void evaluate_and_print(void *workers, size_t thread, size_t index)
{
    worker *self = (worker *)workers + thread;
    batch *all = self->batch;
    outcome *result = &all->outcomes[index];
    rtr_error error;
    result->failed = !evaluate(self, all->call->operands[1 + index], result, &error);
    if (result->failed) {
        result->message.size = 0;
        rtr_buffer_printf(&result->message, "%s", error.message);
    }
    print_finished(all, result);
}

static rtr_evaluator_desc what_to_run(const options *own)
{
    bool everything = !own->table && !own->against;
    return (rtr_evaluator_desc){.achievements = !own->table || own->table == CLI_TABLE_ACHIEVEMENTS,
                                .leaderboards = everything || own->table == CLI_TABLE_LEADERBOARDS,
                                .presence = everything || own->table == CLI_TABLE_PRESENCE};
}

static void run_workers(batch *all, worker *workers, size_t count)
{
    /* Larger than the default, to make fewer system calls. */
    static char output[1 << 16];
    setvbuf(stdout, output, isatty(STDOUT_FILENO) ? _IOLBF : _IOFBF, sizeof output);
    if (all->options->table)
        fputs(cli_table_header(all->options->table, all->options->hits), stdout);
    cli_run_jobs(count, all->count, evaluate_and_print, workers);
    if (all->call->json)
        cli_print_json(json_pack("{sO}", all->old_set ? "moved" : "traces", all->documents));
    else if (all->old_set)
        printf("%zu trigger frame%s moved in %zu trace%s\n", all->moves, all->moves == 1 ? "" : "s", all->count,
               all->count == 1 ? "" : "s");
}

static bool run_batch(batch *all, rtr_error *error)
{
    rtr_evaluator_desc desc = what_to_run(all->options);
    all->count = (size_t)all->call->operand_count - 1;
    size_t worker_count = RTR_MIN(all->call->jobs, all->count);
    worker *workers = calloc(worker_count, sizeof *workers);
    all->outcomes = calloc(all->count, sizeof *all->outcomes);
    all->documents = json_array();
    bool ok = (workers && all->outcomes && all->documents) || rtr_fail_memory(error);
    for (size_t i = 0; ok && i < worker_count; i++) {
        workers[i].batch = all;
        ok = rtr_evaluator_open(all->set, &desc, &workers[i].evaluator, error) &&
             (!all->old_set || rtr_evaluator_open(all->old_set, &desc, &workers[i].old_evaluator, error));
    }
    if (ok)
        run_workers(all, workers, worker_count);
    for (size_t i = 0; workers && i < worker_count; i++) {
        rtr_evaluator_close(workers[i].evaluator);
        rtr_evaluator_close(workers[i].old_evaluator);
        free(workers[i].misses.items);
    }
    free(workers);
    free(all->outcomes);
    json_decref(all->documents);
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
        own->table = CLI_TABLE_ACHIEVEMENTS;
    return true;
}

static bool load_sets(batch *all, rtr_error *error)
{
    const options *own = all->options;
    bool ok = rtr_set_open(all->call->operands[0], &all->set, error) &&
              (own->explain ? rtr_set_add_notes_beside(all->set, cli_warnings, error)
                            : !what_to_run(own).presence || rtr_set_add_presence_beside(all->set, error));
    for (size_t i = 0; ok && i < own->overlays.count; i++)
        ok = rtr_set_add_file(all->set, own->overlays.items[i], error);
    if (!ok || (own->against && !rtr_set_open(own->against, &all->old_set, error)))
        return false;
    all->failed |= !cli_report_problems(all->set);
    all->failed |= all->old_set && !cli_report_problems(all->old_set);
    return own->table != CLI_TABLE_PRESENCE || all->set->presence.displays.count ||
           rtr_fail(error, RTR_ERROR_NOT_FOUND, "%s has no rich presence script that can be run; add one with --with",
                    all->set->name);
}

static bool explain(batch *all)
{
    rtr_trace *trace;
    if (!cli_open_trace(all->call, all->call->operands[1], &trace, &all->call->error))
        return false;
    bool ok = cli_explain(all->call, all->set, all->options->explain, trace);
    rtr_trace_close(trace);
    return ok;
}

extern const cli_command cli_cheevos_command;

static int run(int argc, char **argv)
{
    options own = {0};
    cli_call call = cli_parse(&cli_cheevos_command, argc, argv, &own);
    batch all = {.call = &call, .options = &own, .printing = PTHREAD_MUTEX_INITIALIZER};
    bool ok =
        check_usage(&call, &own, &call.error) && load_sets(&all, &call.error) &&
        (own.explain ? explain(&all) : run_batch(&all, &call.error)) &&
        (!all.failed || rtr_fail(&call.error, RTR_ERROR_INVALID, "what could not be read is left out of the results"));
    rtr_set_free(all.set);
    rtr_set_free(all.old_set);
    free(own.overlays.items);
    return cli_finish(&call, !ok ? CLI_BAD : all.moves ? CLI_DIFFERENT : CLI_OK);
}

const cli_command cli_cheevos_command = {
    .name = "cheevos",
    .summary = "Run a RetroAchievements set over traces",
    .operands = "SET TRACE...",
    .help = "SET is <id>-User.txt, <id>.json, <id>-Rich.txt, or one trigger such as '0xH0770=17_d0xH0770=15'. "
            "<id>-Rich.txt and <id>-Notes.json are found beside it.",
    .least_operands = 2,
    .most_operands = CLI_ANY_NUMBER,
    .shared = CLI_JSON | CLI_AT | CLI_SPAN | CLI_JOBS,
    .options =
        (const struct argp_option[]){
            {"tsv", TSV_KEY, "TABLE", 0, "Print a table: achievements, leaderboards or presence", 0},
            {"hits", HITS_KEY, NULL, 0, "Add each condition's final hit count", 0},
            {"explain", EXPLAIN_KEY, "ID", 0, "Show which conditions hold an achievement back at --at", 0},
            {"against", AGAINST_KEY, "OLD_SET", 0, "List the trigger frames that differ from an older set's", 0},
            {"with", WITH_KEY, "FILE", 0, "Lay another set, presence script or code notes over SET", 0},
            {0},
        },
    .parse = parse,
    .run = run,
};
