#include "replay/bisect.h"

#include "tools/checks/assertions/suite.h"
#include "tools/cli/machines.h"
#include "trace/base/json.h"
#include "trace/base/os/library.h"
#include "trace/base/os/program.h"

extern const cli_command cli_bisect_command;

enum { KEY_TEST = CLI_OWN_KEY, KEY_ONLY, KEY_IGNORE, KEY_TIMEOUT };

static const char *const verdict_names[] = {"untried", "good", "bad", "skipped"};

typedef struct bisect_options {
    char *test;
    test_suite suite;
    rtr_buffer only;
    rtr_buffer ignored;
} bisect_options;

static void parse(int key, char *argument, const cli_parser *parser)
{
    bisect_options *own = parser->input;
    if (key == KEY_TEST)
        own->test = argument;
    else if (key == KEY_ONLY || key == KEY_IGNORE)
        cli_add_to_list(parser, key == KEY_ONLY ? &own->only : &own->ignored, argument);
    else if (key == KEY_TIMEOUT)
        own->suite.seconds = (unsigned)cli_number(parser, "--timeout", argument, 1, INT32_MAX);
}

static void check_options(const cli_parser *parser)
{
    const bisect_options *own = parser->input;
    if (own->ignored.size && own->test)
        cli_refuse(parser, "with --test the assertions say what is compared, so it takes no --ignore");
}

static void describe_failures(const test_result *result, rtr_buffer *text)
{
    rtr_buffer_printf(text, "%-5s %s: %s\n", result->verdict == TEST_FAILED ? "FAIL" : "ERROR", result->path,
                      result->name);
    for (const test_failure *each = result->failures.items; each != RTR_ARRAY_END(result->failures); each++) {
        rtr_buffer_printf(text, "      ");
        if (each->line)
            rtr_buffer_printf(text, "%s:%zu: ", result->path, each->line);
        for (const char *next = each->message; *next; next++)
            rtr_buffer_printf(text, *next == '\n' ? "%c        " : "%c", *next);
        rtr_buffer_printf(text, "\n");
    }
}

static bool judge_by_assertions(void *user, const char *replayed, const rtr_machine_desc *build, rtr_trial *trial,
                                rtr_error *error)
{
    test_suite suite = *(const test_suite *)user;
    suite.trace = replayed;
    suite.trace_content = build->content;
    suite.trace_core = build->core;
    suite.trace_system_dir = build->system_dir;
    test_results results = {0};
    bool ok = test_suite_run(&suite, &results, error);
    for (size_t i = 0; i < results.tests.count; i++)
        if (results.tests.items[i].verdict != TEST_PASSED)
            describe_failures(&results.tests.items[i], &trial->evidence);
    size_t passed = results.verdicts[TEST_PASSED];
    if (results.verdicts[TEST_FAILED])
        trial->verdict = RTR_BUILD_BAD;
    else
        trial->verdict = passed && passed == results.tests.count ? RTR_BUILD_GOOD : RTR_BUILD_SKIPPED;
    test_results_free(&results);
    return ok;
}

static void explain_skip(void *user, const char *build, const rtr_trial *trial)
{
    (void)user;
    if (trial->verdict == RTR_BUILD_SKIPPED)
        fprintf(stderr, "retrace: %s: %.*s", build, (int)trial->evidence.size, trial->evidence.data);
}

static void print_trial(void *user, const char *build, const rtr_trial *trial)
{
    printf("%-7s %s\n", verdict_names[trial->verdict], build);
    fflush(stdout);
    explain_skip(user, build, trial);
}

static void print_json(char *const *builds, const rtr_bisection *bisection)
{
    json_t *list = json_array();
    for (size_t i = 0; i < bisection->count; i++)
        json_array_append_new(list, json_pack("{s:o, s:s}", "build", rtr_json_string(builds[i]), "verdict",
                                              verdict_names[bisection->trials[i].verdict]));
    const char *first_bad = NULL;
    json_t *output = json_null();
    if (bisection->first_bad < bisection->count) {
        const rtr_buffer *evidence = &bisection->trials[bisection->first_bad].evidence;
        first_bad = builds[bisection->first_bad];
        output = rtr_json_text((const char *)evidence->data, evidence->size);
    }
    cli_print_json(
        json_pack("{s:o, s:o, s:o}", "first_bad", rtr_json_string(first_bad), "output", output, "builds", list));
}

static void print_first_bad(char *const *builds, const rtr_bisection *bisection)
{
    printf("\nthe first bad build is %s\n", builds[bisection->first_bad]);
    for (size_t i = bisection->suspect; i < bisection->first_bad; i++)
        printf("or perhaps %s, which could not be tried\n", builds[i]);
    if (!bisection->suspect)
        puts("none before it is good, so the cause may be older, or lie outside these builds");
    const rtr_buffer *evidence = &bisection->trials[bisection->first_bad].evidence;
    fwrite(evidence->data, 1, evidence->size, stdout);
}

static int report(cli_call *call, char *const *builds, const rtr_bisection *bisection)
{
    if (call->json)
        print_json(builds, bisection);
    if (bisection->first_bad < bisection->count) {
        if (!call->json)
            print_first_bad(builds, bisection);
        return CLI_DIFFERENT;
    }
    if (bisection->suspect == bisection->count) {
        if (!call->json)
            printf("\nno build fails, going by the newest, %s\n", builds[bisection->count - 1]);
        return CLI_OK;
    }
    if (bisection->suspect)
        rtr_fail(&call->error, RTR_ERROR_INVALID, "cannot tell: %s is good, but no newer build could be tried",
                 builds[bisection->suspect - 1]);
    else
        rtr_fail(&call->error, RTR_ERROR_INVALID, "none of the builds could be tried");
    return CLI_BAD;
}

static int run(int argc, char **argv)
{
    bisect_options own = {.suite = {.paths = &own.test, .path_count = 1, .jobs = 1, .warnings = cli_warnings}};
    cli_call call = cli_parse(&cli_bisect_command, argc, argv, &own);
    own.suite.store = call.store_path;
    own.suite.assume_zero = call.assume_zero;
    rtr_bisect_desc desc = {.place = {call.operands[0], call.store_path},
                            .replay = cli_replay_desc(&call),
                            .builds = call.operands + 1,
                            .build_count = (size_t)call.operand_count - 1,
                            .seconds = own.suite.seconds,
                            .judge = own.test ? judge_by_assertions : NULL,
                            .tried = call.json ? explain_skip : print_trial,
                            .user = &own.suite};
    if (own.test)
        own.suite.only = (const char *)own.only.data;
    else
        desc.replay.compared = (rtr_choice_lists){(const char *)own.only.data, (const char *)own.ignored.data};
    rtr_interrupts_catch();
    rtr_trace *trace = NULL;
    rtr_bisection bisection = {0};
    int status = CLI_BAD;
    if (cli_open_trace(&call, call.operands[0], &trace, &call.error) &&
        rtr_bisect_run(trace, &desc, &bisection, &call.error))
        status = report(&call, desc.builds, &bisection);
    rtr_bisection_free(&bisection);
    rtr_buffer_free(&own.only);
    rtr_buffer_free(&own.ignored);
    rtr_trace_close(trace);
    return cli_finish(&call, status);
}

const cli_command cli_bisect_command = {
    .name = "bisect",
    .summary = "Find the first build on which a recording or an assertion fails",
    .operands = "TRACE BUILD...",
    .help =
        "List the builds from oldest to newest. One that ends in ." RTR_LIBRARY_EXTENSION
        " is a libretro core, and any other is a build "
        "of the game. A build that crashes or hangs is bad, and one that cannot be loaded is skipped. The status is "
        "1 when a bad build is found, and 2 when none is but the newest was skipped.",
    .least_operands = 2,
    .most_operands = CLI_ANY_NUMBER,
    .shared = CLI_JSON | CLI_MACHINE | CLI_CONTENT | CLI_ASSUME_ZERO,
    .options =
        (const cli_option[]){
            {"test", KEY_TEST, "FILE", "Judge each replay by these assertions, and not by whether it desyncs"},
            {"only", KEY_ONLY, "WHAT,...",
             "Compare only these columns or addresses; with --test, use the tests with this in their name"},
            {"ignore", KEY_IGNORE, "WHAT,...", "Leave out columns (audio) or addresses (0x100+256, 0x100-0x1ff)"},
            {"timeout", KEY_TIMEOUT, "SECONDS", "Call a build bad after this long (default: when stuck for 30)"},
            {0},
        },
    .parse = parse,
    .check = check_options,
    .run = run,
};
