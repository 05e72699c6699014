/* Running one test. Its result is JSON, so that it can come back from a child process:
 *
 *     {"failures": [{"line": 7, "message": "...", "is_error": false}], "triggered": [ID...]}
 */
#ifndef RTR_TOOLS_CLI_ACHIEVEMENTS_ASSERTIONS_CHECK_H
#define RTR_TOOLS_CLI_ACHIEVEMENTS_ASSERTIONS_CHECK_H

#include "tools/cli/achievements/assertions/file.h"
#include "tools/cli/traces/values.h"

/* With `update`, the files that assertions compare with are written instead of read. */
json_t *test_run(cli_call *call, const test_case *test, bool update);
json_t *test_result_create(void);
/* An error is a test that could not be carried out, as against an assertion that does not hold. */
void test_result_add_failure(json_t *result, size_t line, const char *message, bool is_error);

/* What the checks of one test share. */
typedef struct checker {
    cli_call *call;
    const test_case *test;
    bool update;
    rtr_trace *trace;
    rtr_slice run; /* the test's slice */
    json_t *triggered;

    rtr_run *achievement;     /* the last one asked about */
    rtr_evaluator *evaluator; /* of the whole set, once it is needed */

    /* For the claim in hand. */
    const claim *claim;
    rtr_slice frames;
    cli_size size;      /* of its value */
    rtr_buffer failure; /* left empty when it holds */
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
