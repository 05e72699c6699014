/* Running one test. */
#ifndef RTR_TOOLS_CHECKS_ASSERTIONS_CHECK_H
#define RTR_TOOLS_CHECKS_ASSERTIONS_CHECK_H

#include "tools/checks/assertions/suite.h"
#include "tools/cli/cli.h"
#include "trace/query/value.h"

/* These fill in a result that has only its test. */
void test_run(const test_suite *suite, test_result *result);
void test_run_in_worker(const test_suite *suite, test_result *result);

/* The message is copied. The verdict holds even if there is no memory for that. */
void test_result_fail(test_result *result, test_verdict verdict, size_t line, const char *message);
void test_result_free(test_result *result);

/* What the checks of one test share. */
typedef struct checker {
    const test_suite *suite;
    const test_case *test;
    test_result *result;
    rtr_warnings warnings;
    rtr_trace *trace;
    rtr_slice run; /* the test's slice */

    rtr_run *achievement;     /* the last one asked about */
    rtr_evaluator *evaluator; /* of the whole set, once it is needed */

    /* For the claim in hand. */
    const claim *claim;
    rtr_slice frames;
    rtr_value_size size; /* of its value */
    rtr_buffer failure;  /* left empty when it holds */
    rtr_error error;
} checker;

/* Each is false, with the checker's error set, only when the claim cannot be checked. */
bool check_achievement(checker *check);
bool check_no_other(checker *check);
bool check_leaderboard(checker *check);
bool check_presence(checker *check);
bool check_value(checker *check);
bool check_output(checker *check);
bool check_screenshot(checker *check);
bool check_golden(checker *check);

rtr_machine_desc check_machine_desc(const checker *check);

/* How to test and show the values of a series. */
typedef struct series_test {
    bool (*holds)(const checker *check, int64_t value);
    void (*put)(const checker *check, int64_t value, rtr_buffer *text);
} series_test;

/* Holds the series to the claim's scope over its frames. On failure it says what happened, and when. */
void check_series(checker *check, const rtr_series *series, series_test test);
/* "frame 12", or "frames 12 to 20", with the name of a marker that is there. */
void put_frames(const checker *check, rtr_slice frames, rtr_buffer *text);
void put_quoted(const char *text, size_t length, rtr_buffer *out);

#endif
