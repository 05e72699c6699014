/* Each build is tried by running this program again, so that a core that crashes takes nothing with it. */
#include "tools/cli/machines.h"
#include "trace/base/os/program.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

extern const cli_command cli_bisect_command;

enum { KEY_TEST = CLI_OWN_KEY, KEY_ONLY };

typedef enum verdict { UNTRIED, GOOD, BAD, SKIPPED } verdict;

static const char *const verdict_names[] = {"untried", "good", "bad", "skipped"};

typedef struct bisection {
    const char *test;
    const char *only;
    cli_call *call;
    char **builds;
    int count;
    verdict *verdicts;
    char *folder; /* for the replay that the assertions read, and the output of each run */
    char *replayed;
    char *log;
    rtr_buffer evidence; /* the output of the earliest bad build so far */
} bisection;

typedef RTR_ARRAY(const char *) command_line;

static error_t parse(int key, char *argument, struct argp_state *state)
{
    bisection *own = state->input;
    if (key == KEY_TEST)
        own->test = argument;
    else if (key == KEY_ONLY)
        own->only = argument;
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

static bool add_option(command_line *line, const char *name, const char *value)
{
    return !value || (RTR_ARRAY_PUSH(*line, name) && RTR_ARRAY_PUSH(*line, value));
}

/* Ends the line with the operand, runs it, and frees it. */
static bool run_self(bisection *own, command_line *line, const char *operand, int *status)
{
    rtr_error *error = &own->call->error;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, own->log, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    pid_t child;
    bool ok = (add_option(line, "--store", own->call->store_path) && add_option(line, "--", operand) &&
               RTR_ARRAY_PUSH(*line, NULL)) ||
              rtr_fail_memory(error);
    ok = ok && (!(errno = posix_spawn(&child, "/proc/self/exe", &actions, NULL, (char **)line->items, environ)) ||
                rtr_fail_errno(error, "cannot run retrace again"));
    while (ok && waitpid(child, status, 0) < 0 && errno == EINTR)
        continue;
    *status = ok && WIFEXITED(*status) ? WEXITSTATUS(*status) : CLI_BAD;
    posix_spawn_file_actions_destroy(&actions);
    free(line->items);
    return ok && (!rtr_interrupted() || rtr_fail(error, RTR_ERROR_SYSTEM, "interrupted"));
}

static bool replay_on(bisection *own, const char *build, int *status)
{
    const cli_call *call = own->call;
    bool is_core = rtr_path_has_extension(build, "so");
    command_line line = {0};
    bool ok = add_option(&line, "retrace", "replay") && add_option(&line, "--core", is_core ? build : call->core) &&
              add_option(&line, "--content", is_core ? call->content : build) &&
              add_option(&line, "--system-dir", call->system_dir) &&
              ((is_core && !call->other_content) || RTR_ARRAY_PUSH(line, "--other-content")) &&
              (!own->test || (add_option(&line, "-o", own->replayed) && RTR_ARRAY_PUSH(line, "--force")));
    rtr_words pairs = {0};
    for (size_t i = 0; ok && i < call->options.count; i++)
        ok = RTR_ARRAY_PUSH(pairs, rtr_format("%s=%s", call->options.items[i].key, call->options.items[i].value)) &&
             pairs.items[i] && add_option(&line, "--option", pairs.items[i]);
    if (!ok)
        free(line.items);
    ok = ok ? run_self(own, &line, call->operands[0], status) : rtr_fail_memory(&own->call->error);
    rtr_words_free(&pairs);
    return ok;
}

/* An assertion on a screenshot replays, and so has to find the build. */
static bool put_on_path(const char *build)
{
    const char *variable = rtr_path_has_extension(build, "so") ? "RETRACE_CORE_PATH" : "RETRACE_CONTENT_PATH";
    const char *others = getenv(variable);
    char *folder = rtr_path_folder(build);
    char *path = folder ? rtr_format("%s%s%s", folder, others ? ":" : "", others ? others : "") : NULL;
    bool ok = path && setenv(variable, path, true) == 0;
    free(path);
    free(folder);
    return ok;
}

static bool run_assertions(bisection *own, const char *build, int *status)
{
    command_line line = {0};
    if (put_on_path(build) && add_option(&line, "retrace", "test") && add_option(&line, "--trace", own->replayed) &&
        add_option(&line, "--only", own->only))
        return run_self(own, &line, own->test, status);
    free(line.items);
    return rtr_fail_memory(&own->call->error);
}

static bool try_build(bisection *own, int index)
{
    int status;
    rtr_buffer output = {0};
    if (!replay_on(own, own->builds[index], &status) ||
        (own->test && status != CLI_BAD && !run_assertions(own, own->builds[index], &status)) ||
        !rtr_file_read(own->log, SIZE_MAX / 2, &output, &own->call->error))
        return false;
    verdict found = own->verdicts[index] = status == CLI_OK ? GOOD : status == CLI_DIFFERENT ? BAD : SKIPPED;
    if (!own->call->json)
        printf("%-7s %s\n", verdict_names[found], own->builds[index]);
    fflush(stdout);
    if (found == SKIPPED)
        fwrite(output.data, 1, output.size, stderr);
    rtr_buffer_free(found == BAD ? &own->evidence : &output);
    if (found == BAD)
        own->evidence = output;
    return true;
}

/* The untried build nearest the middle of those strictly between the two, or -1. */
static int choose_between(const bisection *own, int good, int bad)
{
    int best = -1;
    for (int i = good + 1; i < bad; i++)
        if (own->verdicts[i] == UNTRIED && (best < 0 || abs(2 * i - good - bad) < abs(2 * best - good - bad)))
            best = i;
    return best;
}

static int report(bisection *own, int good, int bad)
{
    if (good < 0 && bad == own->count) {
        rtr_fail(&own->call->error, RTR_ERROR_INVALID, "none of the builds could be tried");
        return CLI_BAD;
    }
    bool found = bad < own->count;
    if (own->call->json) {
        json_t *builds = json_array();
        for (int i = 0; i < own->count; i++)
            json_array_append_new(builds, json_pack("{s:o, s:s}", "build", cli_json_string(own->builds[i]), "verdict",
                                                    verdict_names[own->verdicts[i]]));
        cli_print_json(
            json_pack("{s:o, s:o, s:o}", "first_bad", found ? cli_json_string(own->builds[bad]) : json_null(), "output",
                      found ? cli_json_text((const char *)own->evidence.data, own->evidence.size) : json_null(),
                      "builds", builds));
    } else if (found) {
        printf("\nthe first bad build is %s\n", own->builds[bad]);
        for (int i = good + 1; i < bad; i++)
            printf("or perhaps %s, which could not be tried\n", own->builds[i]);
        fwrite(own->evidence.data, 1, own->evidence.size, stdout);
    } else {
        printf("\nno build fails: the last that could be tried is %s\n", own->builds[good]);
    }
    return found ? CLI_DIFFERENT : CLI_OK;
}

static int search(bisection *own)
{
    int good = -1;
    int bad = own->count;
    for (int next; (next = choose_between(own, good, bad)) >= 0;) {
        if (!try_build(own, next))
            return CLI_BAD;
        good = own->verdicts[next] == GOOD ? next : good;
        bad = own->verdicts[next] == BAD ? next : bad;
    }
    return report(own, good, bad);
}

static bool check_operands(bisection *own)
{
    cli_call *call = own->call;
    rtr_trace *trace = NULL;
    bool ok = cli_open_trace(call, call->operands[0], &trace, &call->error) &&
              rtr_replay_check_trace(trace, &call->error) &&
              (!own->test || access(own->test, R_OK) == 0 || rtr_fail_errno(&call->error, "%s", own->test));
    rtr_trace_close(trace);
    for (int i = 0; ok && i < own->count; i++)
        ok = access(own->builds[i], R_OK) == 0 || rtr_fail_errno(&call->error, "%s", own->builds[i]);
    return ok;
}

static bool make_room(bisection *own)
{
    own->folder = rtr_format("%s/retrace-bisect-XXXXXX", getenv("TMPDIR") ? getenv("TMPDIR") : P_tmpdir);
    if (!own->folder || !mkdtemp(own->folder))
        return rtr_fail_errno(&own->call->error, "cannot make a temporary folder");
    own->replayed = rtr_format("%s/replayed.rtr", own->folder);
    own->log = rtr_format("%s/output", own->folder);
    own->verdicts = calloc((size_t)own->count, sizeof *own->verdicts);
    return (own->replayed && own->log && own->verdicts) || rtr_fail_memory(&own->call->error);
}

static int run(int argc, char **argv)
{
    bisection own = {0};
    cli_call call = cli_parse(&cli_bisect_command, argc, argv, &own);
    own.call = &call;
    own.builds = call.operands + 1;
    own.count = call.operand_count - 1;
    /* For its handlers, by which Ctrl-C leaves nothing behind. */
    cli_progress("");
    int status = check_operands(&own) && make_room(&own) ? search(&own) : CLI_BAD;
    char *made[] = {own.replayed, own.log, own.folder};
    for (size_t i = 0; i < RTR_COUNT(made); i++) {
        if (made[i])
            remove(made[i]);
        free(made[i]);
    }
    free(own.verdicts);
    rtr_buffer_free(&own.evidence);
    return cli_finish(&call, status);
}

const cli_command cli_bisect_command = {
    .name = "bisect",
    .summary = "Find the first build on which a recording or an assertion fails",
    .operands = "TRACE BUILD...",
    .help = "List the builds from oldest to newest. One that ends in .so is a libretro core, and any other is a build "
            "of the game. A build that cannot be run is skipped. The status is 1 when a bad build is found.",
    .least_operands = 2,
    .most_operands = CLI_ANY_NUMBER,
    .shared = CLI_JSON | CLI_MACHINE | CLI_CONTENT,
    .options =
        (const struct argp_option[]){
            {"test", KEY_TEST, "FILE", 0, "Judge each replay by these assertions, and not by whether it desyncs", 0},
            {"only", KEY_ONLY, "TEXT", 0, "With --test, use the tests with this in their name", 0},
            {0},
        },
    .parse = parse,
    .run = run,
};
