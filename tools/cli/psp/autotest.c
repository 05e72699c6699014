#include "tools/cli/jobs.h"
#include "tools/cli/machines.h"
#include "tools/cli/psp/cases.h"
#include "tools/cli/psp/verdict.h"
#include "trace/read/inspect.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

extern const cli_command cli_autotest_command;

enum { KEY_FILTER = CLI_OWN_KEY, KEY_LIST, KEY_FRAMES, KEY_TIMEOUT, KEY_HOST0, KEY_KEEP };

enum { DEFAULT_FRAMES = 7200, DEFAULT_SECONDS = 60, MAX_WARNINGS_SHOWN = 4 };

typedef struct autotest_options {
    const char *filter;
    const char *list;
    const char *host0;
    const char *keep;
    uint64_t frames;
    uint64_t seconds;
} autotest_options;

typedef struct result {
    autotest_verdict verdict;
    rtr_words warnings;
    uint64_t frames;
    bool passed;
    bool done;
} result;

typedef struct suite {
    autotest_options options;
    bool json;
    autotest_cases cases;
    result *results;
    pthread_mutex_t lock;
    size_t printed; /* results appear in the order of the cases, whichever ends first */
} suite;

static const struct argp_option options[] = {
    {"filter", KEY_FILTER, "PATTERN", 0, "Run only tests whose name contains this; * and ? are wildcards", 0},
    {"list", KEY_LIST, "FILE", 0, "Run only the tests that this file names, one a line", 0},
    {"frames", KEY_FRAMES, "N", 0, "Fail a test that runs longer than this (default 7200)", 0},
    {"timeout", KEY_TIMEOUT, "SECONDS", 0, "Fail a test that takes more processor time than this (default 60)", 0},
    {"host0", KEY_HOST0, "DIR", 0, "Mount this as host0: (default: the folder around \"tests\")", 0},
    {"keep", KEY_KEEP, "DIR", 0, "Write NAME.rtr there for each test, and NAME.png where its picture differs", 0},
    {0},
};

static error_t parse(int key, char *argument, struct argp_state *state)
{
    autotest_options *own = state->input;
    if (key == KEY_FILTER)
        own->filter = argument;
    else if (key == KEY_LIST)
        own->list = argument;
    else if (key == KEY_FRAMES)
        own->frames = cli_number(state, "--frames", argument, 1, RTR_MAX_TIME);
    else if (key == KEY_TIMEOUT)
        own->seconds = cli_number(state, "--timeout", argument, 1, INT32_MAX);
    else if (key == KEY_HOST0)
        own->host0 = argument;
    else if (key == KEY_KEEP)
        own->keep = argument;
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

/* Processor time, so that a busy host fails no test. */
static double thread_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static bool has_time_left(void *deadline, uint64_t done, uint64_t total)
{
    (void)done;
    (void)total;
    return thread_seconds() < *(const double *)deadline;
}

static void note_warning(void *warnings, const char *message)
{
    rtr_error ignored;
    rtr_words_add(warnings, strdup(message), &ignored);
}

static char *describe_end(const autotest_options *own, const rtr_machine *machine, uint64_t frames)
{
    if (machine->status == RTR_MACHINE_FAULTED)
        return rtr_format("fault: %s", machine->stop_reason);
    if (frames >= own->frames)
        return rtr_format("still running after %" PRIu64 " frames", frames);
    return rtr_format("still running after %" PRIu64 " s of processor time, at frame %" PRIu64, own->seconds, frames);
}

static bool record(const autotest_options *own, const autotest_case *test, result *outcome, rtr_trace **trace,
                   rtr_error *error)
{
    char *program = rtr_format("%s.prx", test->stem);
    rtr_machine_desc desc = {.content = program,
                             .core = "psp",
                             .options = &(rtr_option){"host0", own->host0 ? own->host0 : test->root},
                             .option_count = 1,
                             .warnings = {note_warning, &outcome->warnings}};
    double deadline = thread_seconds() + (double)own->seconds;
    rtr_writer *writer = NULL;
    rtr_session *session = NULL;
    bool ok = (program || rtr_fail_memory(error)) &&
              rtr_writer_create_memory(test->name, RTR_EFFORT_QUICK, &writer, error) &&
              rtr_session_power_on(&desc, writer, &session, error) &&
              rtr_session_run(session, NULL, own->frames, (rtr_progress){has_time_left, &deadline}, error);
    if (ok) {
        const rtr_machine *machine = rtr_session_machine(session);
        outcome->frames = rtr_session_next_frame(session);
        if (machine->status != RTR_MACHINE_EXITED) {
            outcome->verdict.problem = describe_end(own, machine, outcome->frames);
            ok = outcome->verdict.problem || rtr_fail_memory(error);
        }
    }
    rtr_error later;
    ok &= rtr_session_close(session, ok ? error : &later);
    free(program);
    if (!ok)
        rtr_writer_abandon(writer);
    return ok && rtr_writer_finish_memory(writer, trace, error);
}

static bool keep_files(const char *folder, const char *name, rtr_trace *trace, const rtr_image *panels,
                       rtr_error *error)
{
    char *trace_path = rtr_format("%s/%s.rtr", folder, name);
    char *picture_path = rtr_format("%s/%s.png", folder, name);
    char *parent = trace_path ? rtr_path_folder(trace_path) : NULL;
    bool ok = ((picture_path && parent) || rtr_fail_memory(error)) && rtr_folder_make(parent, error) &&
              rtr_trace_save(trace, trace_path, true, error) &&
              (!panels->rgb || rtr_image_save(panels, picture_path, true, error));
    free(trace_path);
    free(picture_path);
    free(parent);
    return ok;
}

static void run_case(const autotest_options *own, const autotest_case *test, result *outcome)
{
    autotest_verdict *verdict = &outcome->verdict;
    rtr_trace *trace = NULL;
    rtr_error error;
    bool ok = record(own, test, outcome, &trace, &error) && autotest_judge(trace, test->stem, verdict, &error);
    if (trace && own->keep)
        ok &= keep_files(own->keep, test->name, trace, &verdict->panels, &error);
    if (!ok && !verdict->problem)
        verdict->problem = strdup(error.message);
    outcome->passed = ok && autotest_passed(verdict);
    rtr_trace_close(trace);
}

static void print_result(const char *name, const result *outcome)
{
    const autotest_verdict *verdict = &outcome->verdict;
    printf("%s %s\n", outcome->passed ? "pass" : "FAIL", name);
    if (verdict->line)
        printf("  line %zu is the first of %zu to differ\n    expected: %s\n    actual:   %s\n", verdict->line,
               verdict->different_lines, verdict->expected ? verdict->expected : "(the end of the output)",
               verdict->actual ? verdict->actual : "(the end of the output)");
    if (verdict->different_pixels)
        printf("  %zu pixels differ\n", verdict->different_pixels);
    if (verdict->problem)
        printf("  %s\n", verdict->problem);
    for (size_t i = 0; i < RTR_MIN(outcome->warnings.count, MAX_WARNINGS_SHOWN); i++)
        printf("  warning: %s\n", outcome->warnings.items[i]);
    if (outcome->warnings.count > MAX_WARNINGS_SHOWN)
        printf("  and %zu more warnings\n", outcome->warnings.count - MAX_WARNINGS_SHOWN);
    fflush(stdout);
}

static void run_and_print(void *shared, size_t thread, size_t index)
{
    (void)thread;
    suite *all = shared;
    run_case(&all->options, &all->cases.items[index], &all->results[index]);
    pthread_mutex_lock(&all->lock);
    all->results[index].done = true;
    for (; !all->json && all->printed < all->cases.count && all->results[all->printed].done; all->printed++)
        print_result(all->cases.items[all->printed].name, &all->results[all->printed]);
    pthread_mutex_unlock(&all->lock);
}

static json_t *result_json(const char *name, const result *outcome)
{
    const autotest_verdict *verdict = &outcome->verdict;
    json_t *warnings = json_array();
    for (size_t i = 0; i < outcome->warnings.count; i++)
        json_array_append_new(warnings, cli_json_string(outcome->warnings.items[i]));
    json_t *difference = verdict->line
                             ? json_pack("{s:I, s:o, s:o}", "line", (json_int_t)verdict->line, "expected",
                                         cli_json_string(verdict->expected), "actual", cli_json_string(verdict->actual))
                             : json_null();
    return json_pack("{s:o, s:b, s:I, s:o, s:I, s:I, s:o, s:o}", "name", cli_json_string(name), "passed",
                     outcome->passed, "frames", (json_int_t)outcome->frames, "first_difference", difference,
                     "different_lines", (json_int_t)verdict->different_lines, "different_pixels",
                     (json_int_t)verdict->different_pixels, "problem", cli_json_string(verdict->problem), "warnings",
                     warnings);
}

static int summarise(const suite *all)
{
    size_t passed = 0;
    json_t *tests = all->json ? json_array() : NULL;
    for (size_t i = 0; i < all->cases.count; i++) {
        passed += all->results[i].passed;
        if (tests)
            json_array_append_new(tests, result_json(all->cases.items[i].name, &all->results[i]));
    }
    size_t failed = all->cases.count - passed;
    if (all->json)
        cli_print_json(
            json_pack("{s:I, s:I, s:o}", "passed", (json_int_t)passed, "failed", (json_int_t)failed, "tests", tests));
    else
        printf("%zu passed, %zu failed\n", passed, failed);
    return failed ? CLI_DIFFERENT : CLI_OK;
}

static bool find_cases(cli_call *call, suite *all)
{
    const autotest_options *own = &all->options;
    rtr_error *error = &call->error;
    for (int i = 0; i < call->operand_count; i++)
        if (!autotest_cases_add(&all->cases, call->operands[i], error))
            return false;
    return (!own->list || autotest_cases_select(&all->cases, own->list, error)) &&
           (!own->filter || autotest_cases_filter(&all->cases, own->filter, error)) &&
           (!own->host0 || rtr_file_is_folder(own->host0) ||
            rtr_fail(error, RTR_ERROR_NOT_FOUND, "--host0: %s is not a folder", own->host0)) &&
           (!own->keep || rtr_folder_make(own->keep, error));
}

static void free_result(result *outcome)
{
    autotest_verdict_free(&outcome->verdict);
    rtr_words_free(&outcome->warnings);
}

static int run_command(int argc, char **argv)
{
    suite all = {.options = {.frames = DEFAULT_FRAMES, .seconds = DEFAULT_SECONDS}, .lock = PTHREAD_MUTEX_INITIALIZER};
    cli_call call = cli_parse(&cli_autotest_command, argc, argv, &all.options);
    int status = CLI_BAD;
    all.json = call.json;
    if (find_cases(&call, &all)) {
        all.results = calloc(all.cases.count + 1, sizeof *all.results);
        if (all.results) {
            cli_run_jobs(call.jobs, all.cases.count, run_and_print, &all);
            status = summarise(&all);
        } else {
            rtr_fail_memory(&call.error);
        }
    }
    for (size_t i = 0; all.results && i < all.cases.count; i++)
        free_result(&all.results[i]);
    free(all.results);
    autotest_cases_free(&all.cases);
    return cli_finish(&call, status);
}

const cli_command cli_autotest_command = {
    .name = "autotest",
    .summary = "Run PSP test programs, and compare their output with a real PSP's",
    .operands = "PATH...",
    .help =
        "A PATH is a NAME.prx with a NAME.expected beside it, or a folder of such, as in pspautotests. A test passes "
        "when it exits by itself, every line is equal, and its last screenshot equals NAME.expected.bmp if there "
        "is one.",
    .least_operands = 1,
    .most_operands = CLI_ANY_NUMBER,
    .shared = CLI_JSON | CLI_JOBS,
    .options = options,
    .parse = parse,
    .run = run_command,
};
