/* Running assertion files.
 *
 *     test_results results = {0};
 *     if (test_suite_run(&(test_suite){.paths = paths, .path_count = 1, .jobs = 1}, &results, error))
 *         passed = results.verdicts[TEST_PASSED];
 *     test_results_free(&results);
 *
 * A test that runs a machine does so in a worker, since a libretro core holds one session at a time and may crash.
 * The program lists test_worker among its workers for that.
 */
#ifndef RTR_TOOLS_CHECKS_ASSERTIONS_SUITE_H
#define RTR_TOOLS_CHECKS_ASSERTIONS_SUITE_H

#include "cheevos/coverage/coverage.h"
#include "tools/checks/assertions/file.h"
#include "trace/base/guard.h"
#include "trace/base/os/child.h"

/* From best to worst. */
typedef enum test_verdict {
    TEST_PASSED,
    TEST_FAILED,
    TEST_UNKNOWN, /* cannot tell: the answer rests on something that was not recorded */
    TEST_ERROR,   /* it could not be carried out */
    TEST_VERDICT_COUNT
} test_verdict;

enum { TEST_DEFAULT_SECONDS = 60, TEST_SLEEP_SECONDS = 5 };

/* What tells one failure of an assertion from another, whichever frames they fall on. Workers do not pass it on. */
typedef struct test_witness {
    bool is_judged;   /* it was checked, and does not hold */
    bool has_frame;   /* one frame shows that */
    bool is_at_first; /* which is the first of the assertion's */
    uint64_t frame;
    uint64_t way;   /* such as too high or too low */
    uint64_t found; /* a hash of what was there */
} test_witness;

typedef struct test_failure {
    test_verdict verdict;
    size_t line; /* 0 when the message has its own place */
    char *message;
    test_witness witness;
} test_failure;

typedef struct test_result {
    const test_case *test; /* NULL where a file, a set or the suite itself is at fault */
    const char *path;
    const char *name;
    size_t line;
    test_verdict verdict; /* the worst of its failures' */
    RTR_ARRAY(test_failure) failures;
    RTR_ARRAY(uint32_t) triggered; /* of the achievements that it asked about */
    rtr_buffer coverage;           /* marks for the goals of its set; empty unless they were measured */
    rtr_words warnings;
    double seconds;
    bool timed_out;
} test_result;

typedef struct test_suite {
    char *const *paths; /* assertion files, or folders of them */
    size_t path_count;
    const char *only; /* text that a test's name must contain, or NULL */
    uint64_t shard;   /* from 0: it runs every `shard_count`th test from this one, or all if that is 0 */
    uint64_t shard_count;
    const char *trace;     /* in place of each test's own run, or NULL */
    rtr_trace *open_trace; /* for test_run: that trace, borrowed. No picture of a difference is then written. */
    /* What that trace was recorded with, in place of each test's own, for its screenshots. Each may be NULL. */
    const char *trace_content;
    const char *trace_core;
    const char *trace_system_dir;
    const char *store;   /* NULL for the default */
    bool update;         /* write the files that assertions compare with, where they differ */
    const char *symbols; /* in place of each test's; may be NULL */
    bool assume_zero;
    bool coverage; /* measure it, of the entries that each test asks about */
    /* For each test. With 0, one that runs a machine may be stuck for TEST_DEFAULT_SECONDS, or take that long in all
     * if its run has no set length. */
    unsigned seconds;
    unsigned jobs;
    rtr_warnings warnings;                       /* about files; a test's own are in its result */
    void (*finished)(const test_result *result); /* told of each in order; may be NULL */
} test_suite;

typedef struct test_results {
    RTR_ARRAY(test_result) tests;
    size_t verdicts[TEST_VERDICT_COUNT];
    rtr_words paths;
    RTR_ARRAY(test_file) files;
    known_sets sets;
    rtr_coverages coverages; /* one for each set, if the suite asked for them */
} test_results;

extern const rtr_worker test_worker;

/* Fills in zeroed results, which need freeing even after a failure. They then hold it as an error. */
bool test_suite_run(const test_suite *suite, test_results *results, rtr_error *error);
void test_results_free(test_results *results);
bool test_results_saw_trigger(const test_results *results, const rtr_set *set, uint32_t id);
bool test_results_write_junit(const test_results *results, const char *path, rtr_replace replace, rtr_error *error);

#endif
