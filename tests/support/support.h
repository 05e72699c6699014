/* What the suites share. Criterion runs each test in a process of its own, and what these functions return lasts
 * until that process ends. */
#ifndef RTR_TESTS_SUPPORT_SUPPORT_H
#define RTR_TESTS_SUPPORT_SUPPORT_H

#include "trace/base/buffer.h"

#include <criterion/criterion.h>
#include <jansson.h>
#include <string.h>
#include <sys/types.h>

/* Pass &test_error to a call, and wrap the call in one of these. */
extern rtr_error test_error;
#define assert_ok(call) cr_assert((call), "%s: %s", #call, test_error.message)
#define assert_fails(call, part) \
    do { \
        cr_assert_not((call), "%s succeeded", #call); \
        assert_contains(test_error.message, part); \
    } while (0)
#define assert_contains(text, part) \
    do { \
        const char *whole_text = (text); \
        const char *wanted_part = (part); \
        cr_assert(strstr(whole_text, wanted_part), "\"%s\" is not in:\n%s", wanted_part, whole_text); \
    } while (0)

RTR_PRINTF(1) const char *test_format(const char *format, ...);

/* A path in this test's own empty folder, which is removed afterwards. */
const char *scratch_path(const char *name);
const char *scratch_file(const char *name, const void *bytes, size_t size);
const char *scratch_text(const char *name, const char *text);
/* NUL-terminated. The size may be NULL. */
const char *file_contents(const char *path, size_t *size);

const char *source_path(const char *relative);
const char *build_path(const char *relative);
/* These skip the test, saying what is missing: a path under ../shared/corpus, one under $RETRACE_CORPORA, a program. */
const char *shared_path_or_skip(const char *relative);
const char *corpora_path_or_skip(const char *relative);
void need_program(const char *name);

typedef struct run_result {
    int status; /* 128 plus the signal, if one ended it */
    const char *out;
    size_t out_size;
    const char *err;
} run_result;

/* Programs run in the scratch folder, which is also their HOME. The list ends with NULL. */
pid_t start_program(const char *const *arguments);
run_result wait_program(pid_t process);
#define run_program(...) wait_program(start_program((const char *[]){__VA_ARGS__, NULL}))
#define start_retrace(...) start_program((const char *[]){build_path("retrace"), __VA_ARGS__, NULL})
#define run_retrace(...) wait_program(start_retrace(__VA_ARGS__))

/* Runs retrace and asserts its exit status. */
#define retrace_gives(status, ...) expect_status(run_retrace(__VA_ARGS__), status, __FILE__, __LINE__)
run_result expect_status(run_result result, int status, const char *file, int line);
json_t *parse_json(const char *text);
/* As json_pack. */
json_t *make_json(const char *format, ...);

/* SplitMix64, for seeded property tests. */
uint64_t random_next(uint64_t *state);
uint64_t random_below(uint64_t *state, uint64_t bound);

#endif
