#include "tools/checks/autotest/autotest.h"
#include "tools/cli/cli.h"

extern const cli_command cli_autotest_command;

enum { KEY_FILTER = CLI_OWN_KEY, KEY_LIST, KEY_FRAMES, KEY_TIMEOUT, KEY_HOST0, KEY_KEEP };

enum { DEFAULT_FRAMES = 7200, DEFAULT_SECONDS = 60, MAX_WARNINGS_SHOWN = 4 };

static const cli_option options[] = {
    {"filter", KEY_FILTER, "PATTERN", "Run only tests whose name contains this; * and ? are wildcards"},
    {"list", KEY_LIST, "FILE", "Run only the tests that this file names, one a line"},
    {"frames", KEY_FRAMES, "N", "Fail a test that runs longer than this (default 7200)"},
    {"timeout", KEY_TIMEOUT, "SECONDS", "Fail a test that takes more processor time than this (default 60)"},
    {"host0", KEY_HOST0, "DIR", "Mount this as host0: (default: the folder around \"tests\")"},
    {"keep", KEY_KEEP, "DIR", "Write NAME.rtr there for each test, and NAME.png where its picture differs"},
    {0},
};

static void parse(int key, char *argument, const cli_parser *parser)
{
    autotest_suite *own = parser->input;
    if (key == KEY_FILTER)
        own->filter = argument;
    else if (key == KEY_LIST)
        own->list = argument;
    else if (key == KEY_FRAMES)
        own->frames = cli_number(parser, "--frames", argument, 1, RTR_MAX_TIME);
    else if (key == KEY_TIMEOUT)
        own->seconds = cli_number(parser, "--timeout", argument, 1, INT32_MAX);
    else if (key == KEY_HOST0)
        own->host0 = argument;
    else if (key == KEY_KEEP)
        own->keep = argument;
}

static void print_result(const autotest_case *test)
{
    const autotest_verdict *verdict = &test->verdict;
    printf("%s %s\n", verdict->passed ? "pass" : "FAIL", test->name);
    if (verdict->line)
        printf("  line %zu is the first of %zu to differ\n    expected: %s\n    actual:   %s\n", verdict->line,
               verdict->different_lines, verdict->expected ? verdict->expected : "(the end of the output)",
               verdict->actual ? verdict->actual : "(the end of the output)");
    if (verdict->different_pixels)
        printf("  %zu pixels differ\n", verdict->different_pixels);
    if (verdict->problem)
        printf("  %s\n", verdict->problem);
    for (size_t i = 0; i < RTR_MIN(verdict->warnings.count, MAX_WARNINGS_SHOWN); i++)
        printf("  warning: %s\n", verdict->warnings.items[i]);
    if (verdict->warnings.count > MAX_WARNINGS_SHOWN)
        printf("  and %zu more warnings\n", verdict->warnings.count - MAX_WARNINGS_SHOWN);
    fflush(stdout);
}

static json_t *result_json(const autotest_case *test)
{
    const autotest_verdict *verdict = &test->verdict;
    json_t *warnings = json_array();
    for (size_t i = 0; i < verdict->warnings.count; i++)
        json_array_append_new(warnings, rtr_json_string(verdict->warnings.items[i]));
    json_t *difference = verdict->line
                             ? json_pack("{s:I, s:o, s:o}", "line", (json_int_t)verdict->line, "expected",
                                         rtr_json_string(verdict->expected), "actual", rtr_json_string(verdict->actual))
                             : json_null();
    return json_pack("{s:o, s:b, s:I, s:o, s:I, s:I, s:o, s:o}", "name", rtr_json_string(test->name), "passed",
                     verdict->passed, "frames", (json_int_t)verdict->frames, "first_difference", difference,
                     "different_lines", (json_int_t)verdict->different_lines, "different_pixels",
                     (json_int_t)verdict->different_pixels, "problem", rtr_json_string(verdict->problem), "warnings",
                     warnings);
}

static int summarise(const autotest_cases *cases, bool json)
{
    size_t passed = 0;
    json_t *tests = json ? json_array() : NULL;
    for (size_t i = 0; i < cases->count; i++) {
        passed += cases->items[i].verdict.passed;
        if (json)
            json_array_append_new(tests, result_json(&cases->items[i]));
    }
    size_t failed = cases->count - passed;
    if (json)
        cli_print_json(
            json_pack("{s:I, s:I, s:o}", "passed", (json_int_t)passed, "failed", (json_int_t)failed, "tests", tests));
    else
        printf("%zu passed, %zu failed\n", passed, failed);
    return failed ? CLI_DIFFERENT : CLI_OK;
}

static int run_command(int argc, char **argv)
{
    autotest_suite suite = {.frames = DEFAULT_FRAMES, .seconds = DEFAULT_SECONDS};
    cli_call call = cli_parse(&cli_autotest_command, argc, argv, &suite);
    suite.paths = call.operands;
    suite.path_count = (size_t)call.operand_count;
    suite.replace = call.force;
    suite.warnings = cli_warnings;
    suite.jobs = call.jobs;
    suite.finished = call.json ? NULL : print_result;
    autotest_cases cases = {0};
    int status = autotest_run(&suite, &cases, &call.error) ? summarise(&cases, call.json) : CLI_BAD;
    autotest_cases_free(&cases);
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
    .shared = CLI_JSON | CLI_JOBS | CLI_FORCE,
    .options = options,
    .parse = parse,
    .run = run_command,
};
