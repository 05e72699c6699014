#include "tools/checks/assertions/suite.h"
#include "tools/cli/cli.h"
#include "trace/base/text.h"

#include <string.h>

enum { JUNIT_KEY = CLI_OWN_KEY, SHARD_KEY, UPDATE_KEY, ONLY_KEY, TRACE_KEY, TIMEOUT_KEY, COVERAGE_KEY, LCOV_KEY };

extern const cli_command cli_test_command;

typedef struct test_options {
    test_suite suite;
    const char *junit;
    const char *lcov;
    bool shows_coverage;
} test_options;

static void parse_shard(const cli_parser *parser, char *text, test_suite *suite)
{
    const char *first = strsep(&text, "/");
    uint64_t shard = 0;
    if (!text || !rtr_text_to_u64(first, &shard) || !rtr_text_to_u64(text, &suite->shard_count) || !shard ||
        shard > suite->shard_count)
        cli_refuse(parser, "--shard takes K/N, with K from 1 to N");
    suite->shard = shard - 1;
}

static void parse(int key, char *argument, const cli_parser *parser)
{
    test_options *own = parser->input;
    if (key == JUNIT_KEY)
        own->junit = argument;
    else if (key == COVERAGE_KEY)
        own->shows_coverage = true;
    else if (key == LCOV_KEY)
        own->lcov = argument;
    else if (key == SHARD_KEY)
        parse_shard(parser, argument, &own->suite);
    else if (key == UPDATE_KEY)
        own->suite.update = true;
    else if (key == ONLY_KEY)
        own->suite.only = argument;
    else if (key == TRACE_KEY)
        own->suite.trace = argument;
    else if (key == TIMEOUT_KEY)
        own->suite.seconds = (unsigned)cli_number(parser, "--timeout", argument, 1, INT32_MAX);
}

static void print_failure(FILE *out, const char *path, const test_failure *failure)
{
    fputs("      ", out);
    if (failure->line)
        fprintf(out, "%s:%zu: ", path, failure->line);
    for (const char *next = failure->message; *next; next++)
        fprintf(out, *next == '\n' ? "%c        " : "%c", *next);
    fputc('\n', out);
}

static void print_errors(const test_result *result)
{
    for (const test_failure *each = result->failures.items; each != RTR_ARRAY_END(result->failures); each++)
        if (each->verdict != TEST_FAILED)
            print_failure(stderr, result->path, each);
    if (result->timed_out)
        fputs("        --timeout SECONDS changes the limit\n", stderr);
    for (size_t i = 0; i < result->warnings.count; i++)
        rtr_warn(cli_warnings, "%s", result->warnings.items[i]);
}

static void print_result(const test_result *result)
{
    static const char *const marks[TEST_VERDICT_COUNT] = {"ok", "FAIL", "ERROR", "ERROR"};
    printf("%-5s %s: %s\n", marks[result->verdict], result->path, result->name);
    for (const test_failure *each = result->failures.items; each != RTR_ARRAY_END(result->failures); each++)
        if (each->verdict == TEST_FAILED)
            print_failure(stdout, result->path, each);
    fflush(stdout);
    print_errors(result);
}

static json_t *list_untriggered(const test_suite *suite, const test_results *results, bool prints)
{
    json_t *list = json_array();
    for (size_t i = 0; i < results->sets.count; i++) {
        const rtr_set *set = results->sets.items[i].set;
        size_t before = json_array_size(list);
        for (size_t each = 0; each < set->achievements.count; each++) {
            const rtr_asset *asset = &set->achievements.items[each].asset;
            if (test_results_saw_trigger(results, set, asset->id))
                continue;
            if (prints && json_array_size(list) == before)
                printf("\nNo test%s saw these achievements of %s trigger:\n",
                       suite->shard_count > 1 || suite->only ? " in this selection" : "", set->name);
            if (prints)
                printf("  %u  %s\n", asset->id, asset->title);
            json_array_append_new(list, json_pack("{so sI so}", "set", rtr_json_string(set->name), "id",
                                                  (json_int_t)asset->id, "title", rtr_json_string(asset->title)));
        }
    }
    return list;
}

static json_t *result_json(const test_result *result)
{
    static const char *const names[TEST_VERDICT_COUNT] = {"passed", "failed", "error", "error"};
    json_t *failures = json_array();
    for (const test_failure *each = result->failures.items; each != RTR_ARRAY_END(result->failures); each++)
        json_array_append_new(failures,
                              json_pack("{sI so sb sb}", "line", (json_int_t)each->line, "message",
                                        rtr_json_string(each->message), "is_error", each->verdict != TEST_FAILED,
                                        "cannot_tell", each->verdict == TEST_UNKNOWN));
    return json_pack("{so so sI ss so}", "file", rtr_json_string(result->path), "name", rtr_json_string(result->name),
                     "line", (json_int_t)result->line, "status", names[result->verdict], "failures", failures);
}

static void print_coverage(const test_suite *suite, const rtr_coverages *coverages)
{
    rtr_buffer text = {0};
    for (size_t i = 0; i < coverages->count; i++) {
        rtr_buffer_printf(&text, "\nCoverage of %s%s:\n", coverages->items[i].set->name,
                          suite->shard_count > 1 || suite->only ? " by this selection" : "");
        rtr_coverage_put(&coverages->items[i], &text);
    }
    if (!coverages->count)
        rtr_buffer_printf(&text, "\nNo test has a `set`, so there is nothing to cover.\n");
    fputs(text.failed ? "out of memory\n" : (const char *)text.data, stdout);
    rtr_buffer_free(&text);
}

static json_t *coverage_json(const rtr_coverages *coverages)
{
    json_t *list = json_array();
    for (size_t i = 0; i < coverages->count; i++)
        json_array_append_new(list, rtr_coverage_json(&coverages->items[i]));
    return list;
}

static void print_totals(const test_options *own, const test_results *results, bool json)
{
    const test_suite *suite = &own->suite;
    size_t passed = results->verdicts[TEST_PASSED];
    size_t failed = results->tests.count - passed;
    size_t unknown = results->verdicts[TEST_UNKNOWN];
    json_t *untriggered = list_untriggered(suite, results, !json);
    if (!json) {
        if (own->shows_coverage)
            print_coverage(suite, &results->coverages);
        printf("%s%zu passed, %zu failed", json_array_size(untriggered) || own->shows_coverage ? "\n" : "", passed,
               failed);
        printf(unknown ? " (cannot tell: %zu)\n" : "\n", unknown);
        json_decref(untriggered);
        return;
    }
    json_t *tests = json_array();
    for (size_t i = 0; i < results->tests.count; i++)
        json_array_append_new(tests, result_json(&results->tests.items[i]));
    cli_print_json(json_pack("{sI sI sI so so so*}", "passed", (json_int_t)passed, "failed", (json_int_t)failed,
                             "cannot_tell", (json_int_t)unknown, "tests", tests, "never_triggered", untriggered,
                             "coverage", own->shows_coverage ? coverage_json(&results->coverages) : NULL));
}

static int run_suite(cli_call *call, const test_options *own, test_results *results)
{
    rtr_replace replace = call->force ? RTR_REPLACE_ANY : RTR_REPLACE_JUNIT;
    if (own->junit && !rtr_output_check(own->junit, replace, &call->error))
        return CLI_BAD;
    rtr_replace replace_lcov = call->force ? RTR_REPLACE_ANY : RTR_REPLACE_LCOV;
    if (own->lcov && !rtr_output_check(own->lcov, replace_lcov, &call->error))
        return CLI_BAD;
    bool ran = test_suite_run(&own->suite, results, &call->error);
    if (ran)
        print_totals(own, results, call->json);
    /* Even if nothing ran, so that no earlier report stands in for this one. */
    if (own->junit && !test_results_write_junit(results, own->junit, replace, &call->error))
        return CLI_BAD;
    if (own->lcov && !rtr_coverages_write_lcov(&results->coverages, own->lcov, replace_lcov, &call->error))
        return CLI_BAD;
    if (!ran)
        return CLI_BAD;
    if (!results->verdicts[TEST_ERROR] && !results->verdicts[TEST_UNKNOWN])
        return results->verdicts[TEST_FAILED] ? CLI_DIFFERENT : CLI_OK;
    rtr_fail(&call->error, RTR_ERROR_INVALID, "some tests %s",
             results->verdicts[TEST_ERROR] ? "could not be carried out" : "rest on what was not recorded");
    return CLI_BAD;
}

static int run(int argc, char **argv)
{
    test_options own = {.suite.warnings = cli_warnings};
    cli_call call = cli_parse(&cli_test_command, argc, argv, &own);
    own.suite.paths = call.operands;
    own.suite.path_count = (size_t)call.operand_count;
    own.suite.store = call.store_path;
    own.suite.symbols = call.symbols;
    own.suite.assume_zero = call.assume_zero;
    own.suite.coverage = own.shows_coverage || own.lcov;
    own.suite.jobs = call.jobs;
    own.suite.finished = call.json ? print_errors : print_result;
    test_results results = {0};
    int status = run_suite(&call, &own, &results);
    test_results_free(&results);
    return cli_finish(&call, status);
}

const cli_command cli_test_command = {
    .name = "test",
    .summary = "Run assertion files",
    .operands = "PATH...",
    .help = "A PATH is an assertion file, or a folder that is searched for *." ASSERTION_EXTENSION ". For example:\n\n"
            "  set 5260-User.txt\n\n"
            "  test the boss achievement pops on the score screen\n"
            "    trace scenarios/boss\n"
            "    achievement 625427 triggers at score-screen\n"
            "    memory 0x0770 = 17 at score-screen\n\n"
            "docs/assertions.md has the whole language.",
    .least_operands = 1,
    .most_operands = CLI_ANY_NUMBER,
    .shared = CLI_SYMBOLS | CLI_JSON | CLI_JOBS | CLI_FORCE | CLI_ASSUME_ZERO,
    .options =
        (const cli_option[]){
            {"junit", JUNIT_KEY, "FILE", "Also write the results as JUnit XML"},
            {"coverage", COVERAGE_KEY, NULL, "List the conditions that no test made true, or made decide"},
            {"lcov", LCOV_KEY, "FILE", "Write that coverage in lcov's format, on the set file's lines"},
            {"shard", SHARD_KEY, "K/N", "Run every Nth test, from the Kth"},
            {"only", ONLY_KEY, "TEXT", "Run the tests with this in their name"},
            {"trace", TRACE_KEY, "TRACE", "Run the tests on this trace, in place of their own"},
            {"timeout", TIMEOUT_KEY, "SECONDS", "Stop a test after this long (default: when stuck for 60)"},
            {"update", UPDATE_KEY, NULL, "Write the screenshots, output files and golden traces that differ"},
            {0},
        },
    .parse = parse,
    .run = run,
};
