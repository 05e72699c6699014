#include "tools/checks/assertions/check.h"
#include "trace/base/file.h"
#include "trace/base/jobs.h"
#include "trace/base/os/clock.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct suite_run {
    const test_suite *suite;
    test_results *results;
    uint64_t chosen; /* by name, in all shards */
} suite_run;

/* In order of name, so that every shard sees the same list. */
static bool add_path(const char *path, rtr_words *paths, rtr_error *error)
{
    if (!rtr_file_is_folder(path))
        return rtr_words_add(paths, strdup(path), error);
    size_t before = paths->count;
    if (!rtr_folder_walk(path, "*." ASSERTION_EXTENSION, paths, error))
        return false;
    return paths->count > before ||
           rtr_fail(error, RTR_ERROR_NOT_FOUND, "%s holds no ." ASSERTION_EXTENSION " files", path);
}

/* What is wrong outside any test stands as one that has already ended in an error, so that every report shows it. */
static bool add_error(test_results *results, const char *path, const char *name, const char *message, rtr_error *error)
{
    if (!RTR_ARRAY_PUSH(results->tests, (test_result){.path = path, .name = name}))
        return rtr_fail_memory(error);
    test_result_fail(&results->tests.items[results->tests.count - 1], TEST_ERROR, 0, message);
    return true;
}

static bool add_set_problems(test_results *results, const rtr_set *set, rtr_error *error)
{
    if (set->problems.count && !add_error(results, set->name, "(reading the set)", set->problems.items[0], error))
        return false;
    for (size_t i = 1; i < set->problems.count; i++)
        test_result_fail(&results->tests.items[results->tests.count - 1], TEST_ERROR, 0, set->problems.items[i]);
    return true;
}

static bool add_tests(suite_run *run, test_file *file, rtr_error *error)
{
    const test_suite *suite = run->suite;
    if (!rtr_file_read(file->path, LARGEST_FILE, &file->text, error) ||
        !test_file_parse(file, &run->results->sets, suite->warnings, error))
        return add_error(run->results, file->path, "(reading the file)", error->message, error);
    for (const test_case *test = file->tests.items; test != RTR_ARRAY_END(file->tests); test++) {
        if (suite->only && !strstr(test->name, suite->only))
            continue;
        uint64_t shard = run->chosen++ % RTR_MAX(suite->shard_count, 1);
        test_result added = {.test = test, .path = file->path, .name = test->name, .line = test->line};
        if (shard == suite->shard && !RTR_ARRAY_PUSH(run->results->tests, added))
            return rtr_fail_memory(error);
    }
    return true;
}

static bool list_tests(suite_run *run, rtr_error *error)
{
    const test_suite *suite = run->suite;
    test_results *results = run->results;
    for (size_t i = 0; i < suite->path_count; i++)
        if (!add_path(suite->paths[i], &results->paths, error))
            return false;
    /* Tests point at their files, so those may not move. */
    if (!RTR_ARRAY_RESERVE(results->files, results->paths.count))
        return rtr_fail_memory(error);
    for (size_t i = 0; i < results->paths.count; i++) {
        test_file *file = &results->files.items[results->files.count++];
        *file = (test_file){.path = results->paths.items[i], .has_other_trace = suite->trace};
        if (!add_tests(run, file, error))
            return false;
    }
    if (!results->tests.count && !run->chosen)
        return rtr_fail(error, RTR_ERROR_NOT_FOUND, "no test has '%s' in its name", suite->only);
    if (!results->tests.count)
        return rtr_fail(error, RTR_ERROR_NOT_FOUND,
                        "shard %" PRIu64 " would run nothing: there are more shards than the %" PRIu64 " tests",
                        suite->shard + 1, run->chosen);
    for (size_t i = 0; i < results->sets.count; i++)
        if (!add_set_problems(results, results->sets.items[i].set, error))
            return false;
    return true;
}

static void run_test(void *shared, size_t thread, size_t index)
{
    (void)thread;
    const suite_run *run = shared;
    test_result *result = &run->results->tests.items[index];
    if (!result->test)
        return;
    double start = rtr_now();
    bool records = !run->suite->trace && !result->test->setup.trace;
    if (records || run->suite->seconds || test_claims(result->test, CLAIM_SCREENSHOT))
        test_run_in_worker(run->suite, result);
    else
        test_run(run->suite, result);
    result->seconds = rtr_now() - start;
}

static void tell(void *shared, size_t index)
{
    const suite_run *run = shared;
    const test_result *result = &run->results->tests.items[index];
    run->results->verdicts[result->verdict]++;
    if (run->suite->finished)
        run->suite->finished(result);
}

bool test_suite_run(const test_suite *suite, test_results *results, rtr_error *error)
{
    suite_run run = {.suite = suite, .results = results};
    if (list_tests(&run, error) &&
        rtr_run_jobs_in_order(suite->jobs, results->tests.count, run_test, tell, &run, error))
        return !suite->coverage || test_results_add_coverage(results, error);
    while (results->tests.count)
        test_result_free(&results->tests.items[--results->tests.count]);
    add_error(results, suite->paths[0], "(finding the tests)", error->message, error);
    return false;
}

bool test_results_saw_trigger(const test_results *results, const rtr_set *set, uint32_t id)
{
    for (const test_result *each = results->tests.items; each != RTR_ARRAY_END(results->tests); each++)
        for (size_t i = 0; i < each->triggered.count && each->test->setup.set == set; i++)
            if (each->triggered.items[i] == id)
                return true;
    return false;
}

void test_results_free(test_results *results)
{
    for (size_t i = 0; i < results->tests.count; i++)
        test_result_free(&results->tests.items[i]);
    for (size_t i = 0; i < results->files.count; i++) {
        rtr_buffer_free(&results->files.items[i].text);
        test_file_free(&results->files.items[i]);
    }
    for (size_t i = 0; i < results->coverages.count; i++)
        rtr_coverage_free(&results->coverages.items[i]);
    free(results->coverages.items);
    free(results->tests.items);
    free(results->files.items);
    rtr_words_free(&results->paths);
    known_sets_free(&results->sets);
}
