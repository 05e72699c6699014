#include "tools/cli/achievements/assertions/jobs.h"
#include "tools/cli/achievements/report.h"
#include "trace/base/text.h"

#include <stdlib.h>
#include <sys/stat.h>

enum { JUNIT_KEY = CLI_OWN_KEY, SHARD_KEY, UPDATE_KEY, ONLY_KEY, TRACE_KEY };

typedef struct suite {
    const char *junit;
    const char *only;
    const char *trace;
    uint64_t shard;
    uint64_t shard_count;
    bool update;
    bool json;

    RTR_ARRAY(test_file) files;
    known_sets sets;
    RTR_ARRAY(job) jobs;
    size_t verdicts[VERDICT_COUNT];
} suite;

static error_t parse(int key, char *argument, struct argp_state *state)
{
    suite *all = state->input;
    switch (key) {
    case JUNIT_KEY:
        all->junit = argument;
        return 0;
    case SHARD_KEY: {
        const char *shard = strsep(&argument, "/");
        if (!argument || !rtr_text_to_u64(shard, &all->shard) || !rtr_text_to_u64(argument, &all->shard_count) ||
            !all->shard || all->shard > all->shard_count)
            argp_error(state, "--shard takes K/N, with K from 1 to N");
        return 0;
    }
    case UPDATE_KEY:
        all->update = true;
        return 0;
    case ONLY_KEY:
        all->only = argument;
        return 0;
    case TRACE_KEY:
        all->trace = argument;
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static bool add_file(suite *all, const char *path, rtr_error *error)
{
    test_file file = {.path = strdup(path), .has_other_trace = all->trace != NULL};
    if (file.path && RTR_ARRAY_PUSH(all->files, file))
        return true;
    free(file.path);
    return rtr_fail_memory(error);
}

/* In order of name, so that every shard sees the same list. Links to folders are not followed. */
static bool add_folder(suite *all, const char *folder, rtr_error *error)
{
    rtr_words paths = {0};
    bool ok = rtr_folder_list(folder, "*", &paths, error);
    for (size_t i = 0; ok && i < paths.count; i++) {
        const char *path = paths.items[i];
        struct stat status;
        if (strcmp(rtr_path_name(path), "node_modules") != 0 && lstat(path, &status) == 0)
            ok = S_ISDIR(status.st_mode)
                     ? add_folder(all, path, error)
                     : !rtr_path_has_extension(path, ASSERTION_EXTENSION) || add_file(all, path, error);
    }
    rtr_words_free(&paths);
    return ok;
}

static bool find_files(suite *all, const cli_call *call, rtr_error *error)
{
    for (int i = 0; i < call->operand_count; i++) {
        const char *path = call->operands[i];
        size_t before = all->files.count;
        if (!(rtr_file_is_folder(path) ? add_folder : add_file)(all, path, error))
            return false;
        if (all->files.count == before)
            return rtr_fail(error, RTR_ERROR_NOT_FOUND, "%s holds no ." ASSERTION_EXTENSION " files", path);
    }
    return true;
}

/* A file that cannot be read stands as one test that has already ended in an error. */
static bool add_unreadable(suite *all, test_file *file, rtr_error *error)
{
    if (!file->tests.count && !RTR_ARRAY_PUSH(file->tests, (test_case){0}))
        return rtr_fail_memory(error);
    test_case *test = file->tests.items;
    *test = (test_case){.file = file, .name = "(reading the file)", .claims = test->claims};
    if (!RTR_ARRAY_PUSH(all->jobs, (job){.test = test, .result = test_result_create()}))
        return rtr_fail_memory(error);
    test_result_add_failure(all->jobs.items[all->jobs.count - 1].result, 0, error->message, true);
    return true;
}

static bool list_jobs(suite *all, rtr_error *error)
{
    uint64_t seen = 0;
    for (test_file *file = all->files.items; file != RTR_ARRAY_END(all->files); file++) {
        if (!test_file_read(file, &all->sets, error)) {
            if (!add_unreadable(all, file, error))
                return false;
            continue;
        }
        for (size_t i = 0; all->trace && i < file->tests.count; i++)
            file->tests.items[i].setup.trace = all->trace;
        for (const test_case *test = file->tests.items; test != RTR_ARRAY_END(file->tests); test++)
            if ((!all->only || strstr(test->name, all->only)) && seen++ % all->shard_count == all->shard - 1 &&
                !RTR_ARRAY_PUSH(all->jobs, (job){.test = test}))
                return rtr_fail_memory(error);
    }
    return seen || all->jobs.count || rtr_fail(error, RTR_ERROR_NOT_FOUND, "no test has '%s' in its name", all->only);
}

static void print_failure(FILE *out, const test_case *test, const json_t *failure)
{
    const char *message = json_string_value(json_object_get(failure, "message"));
    json_int_t line = json_integer_value(json_object_get(failure, "line"));
    fputs("      ", out);
    if (line)
        fprintf(out, "%s:%" JSON_INTEGER_FORMAT ": ", test->file->path, line);
    for (; *message; message++)
        fprintf(out, *message == '\n' ? "%c        " : "%c", *message);
    fputc('\n', out);
}

static void tell(const job *finished, void *user)
{
    static const char *const marks[VERDICT_COUNT] = {"ok", "FAIL", "ERROR"};
    suite *all = user;
    const json_t *failures = json_object_get(finished->result, "failures");
    all->verdicts[job_verdict(finished)]++;
    if (!all->json)
        printf("%-5s %s: %s\n", marks[job_verdict(finished)], finished->test->file->path, finished->test->name);
    for (size_t i = 0; i < json_array_size(failures); i++) {
        const json_t *failure = json_array_get(failures, i);
        bool is_error = json_is_true(json_object_get(failure, "is_error"));
        fflush(stdout);
        if (is_error || !all->json)
            print_failure(is_error ? stderr : stdout, finished->test, failure);
    }
    fflush(stdout);
    if (finished->messages.size)
        fwrite(finished->messages.data, 1, finished->messages.size, stderr);
}

static bool was_seen_to_trigger(const suite *all, const rtr_set *set, uint32_t id)
{
    for (const job *done = all->jobs.items; done != RTR_ARRAY_END(all->jobs); done++) {
        const json_t *ids = done->test->setup.set == set ? json_object_get(done->result, "triggered") : NULL;
        for (size_t i = 0; i < json_array_size(ids); i++)
            if (json_integer_value(json_array_get(ids, i)) == id)
                return true;
    }
    return false;
}

static json_t *list_untriggered(const suite *all)
{
    json_t *list = json_array();
    for (size_t i = 0; i < all->sets.count; i++) {
        const rtr_set *set = all->sets.items[i].set;
        size_t before = json_array_size(list);
        for (size_t each = 0; each < set->achievements.count; each++) {
            const rtr_asset *asset = &set->achievements.items[each].asset;
            if (was_seen_to_trigger(all, set, asset->id))
                continue;
            if (!all->json && json_array_size(list) == before)
                printf("\nNo test%s saw these achievements of %s trigger:\n",
                       all->shard_count > 1 || all->only ? " in this selection" : "", set->name);
            if (!all->json)
                printf("  %u  %s\n", asset->id, asset->title);
            json_array_append_new(list, json_pack("{so sI so}", "set", cli_json_string(set->name), "id",
                                                  (json_int_t)asset->id, "title", cli_json_string(asset->title)));
        }
    }
    return list;
}

static void print_totals(const suite *all)
{
    static const char *const names[VERDICT_COUNT] = {"passed", "failed", "error"};
    size_t failed = all->verdicts[VERDICT_FAILED] + all->verdicts[VERDICT_ERROR];
    json_t *untriggered = list_untriggered(all);
    if (!all->json) {
        printf("%s%zu passed, %zu failed\n", json_array_size(untriggered) ? "\n" : "", all->verdicts[VERDICT_PASSED],
               failed);
        json_decref(untriggered);
        return;
    }
    json_t *tests = json_array();
    for (const job *done = all->jobs.items; done != RTR_ARRAY_END(all->jobs); done++)
        json_array_append_new(tests, json_pack("{so so sI ss sO}", "file", cli_json_string(done->test->file->path),
                                               "name", cli_json_string(done->test->name), "line",
                                               (json_int_t)done->test->line, "status", names[job_verdict(done)],
                                               "failures", json_object_get(done->result, "failures")));
    cli_print_json(json_pack("{sI sI so so}", "passed", (json_int_t)all->verdicts[VERDICT_PASSED], "failed",
                             (json_int_t)failed, "tests", tests, "never_triggered", untriggered));
}

static int run_suite(suite *all, cli_call *call)
{
    if (!find_files(all, call, &call->error) || !list_jobs(all, &call->error))
        return CLI_BAD;
    bool sets_are_sound = true;
    for (size_t i = 0; i < all->sets.count; i++)
        sets_are_sound &= cli_report_problems(all->sets.items[i].set);
    jobs_run(call, all->jobs.items, all->jobs.count, all->update, tell, all);
    print_totals(all);
    if (all->junit && !junit_write(all->junit, all->jobs.items, all->jobs.count, &call->error))
        return CLI_BAD;
    if (sets_are_sound && !all->verdicts[VERDICT_ERROR])
        return all->verdicts[VERDICT_FAILED] ? CLI_DIFFERENT : CLI_OK;
    rtr_fail(&call->error, RTR_ERROR_INVALID,
             sets_are_sound ? "some tests could not be carried out" : "a set has entries that could not be read");
    return CLI_BAD;
}

extern const cli_command cli_test_command;

static int run(int argc, char **argv)
{
    suite all = {.shard = 1, .shard_count = 1};
    cli_call call = cli_parse(&cli_test_command, argc, argv, &all);
    all.json = call.json;
    int status = run_suite(&all, &call);
    for (size_t i = 0; i < all.jobs.count; i++)
        json_decref(all.jobs.items[i].result);
    for (size_t i = 0; i < all.files.count; i++)
        test_file_free(&all.files.items[i]);
    free(all.jobs.items);
    free(all.files.items);
    known_sets_free(&all.sets);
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
    .shared = CLI_JSON | CLI_JOBS,
    .options =
        (const struct argp_option[]){
            {"junit", JUNIT_KEY, "FILE", 0, "Also write the results as JUnit XML", 0},
            {"shard", SHARD_KEY, "K/N", 0, "Run every Nth test, from the Kth", 0},
            {"only", ONLY_KEY, "TEXT", 0, "Run the tests with this in their name", 0},
            {"trace", TRACE_KEY, "TRACE", 0, "Run the tests on this trace, in place of their own", 0},
            {"update", UPDATE_KEY, NULL, 0, "Write the screenshots, output files and golden traces that differ", 0},
            {0},
        },
    .parse = parse,
    .run = run,
};
