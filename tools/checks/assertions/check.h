/* Running one test. */
#ifndef RTR_TOOLS_CHECKS_ASSERTIONS_CHECK_H
#define RTR_TOOLS_CHECKS_ASSERTIONS_CHECK_H

#include "cheevos/inspection.h"
#include "replay/session.h"
#include "tools/checks/assertions/suite.h"
#include "trace/query/value.h"

enum { LARGEST_FILE = 256 << 20 };

/* These fill in a result that has only its test and place. */
void test_run(const test_suite *suite, test_result *result);
void test_run_in_worker(const test_suite *suite, test_result *result);

/* The frames that a claim of the test speaks of in this trace. False if it lacks them. */
bool test_find_frames(const test_case *test, const claim *own, rtr_trace *trace, rtr_slice *frames);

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
    rtr_slice run;       /* the test's slice */
    bool end_is_unknown; /* the run went on, or may have, after its last recorded frame */

    rtr_machine_status status; /* in which the machine ended */
    uint64_t stop_frame;
    rtr_buffer stop_text;
    bool stops_early; /* before it had run what the test asked for */
    bool is_broken;   /* it ended in a way that fails the test */

    rtr_run *achievement;       /* the last one asked about */
    rtr_inspection *inspection; /* the last leaderboard, or presence, whose conditions were asked about */
    rtr_evaluator *evaluator;   /* of the whole set, once it is needed */
    rtr_coverage coverage;      /* likewise */

    /* For the claim in hand. */
    const claim *claim;
    rtr_slice frames;
    rtr_value_size size; /* of its value */
    rtr_scalar value;
    const rtr_reading *readings; /* of a value behind pointers */
    rtr_buffer failure;          /* left empty when it holds */
    test_witness witness;
    int64_t witness_value; /* of the series, on the witness's frame */
    rtr_error error;
} checker;

/* Each is false, with the checker's error set, only when the claim cannot be checked. The code RTR_ERROR_UNRECORDED
 * then means "cannot tell". */
bool check_achievement(checker *check);
bool check_condition(checker *check);
bool check_no_other(checker *check);
bool check_leaderboard(checker *check);
bool check_presence(checker *check);
bool check_value(checker *check);
bool check_stop(checker *check);
bool check_output(checker *check);
bool check_screenshot(checker *check);
bool check_golden(checker *check);

/* Among the set's achievements or leaderboards, the one that the claim names; 0 for presence. */
bool check_find_entry(checker *check, size_t *index);
/* Leaves its run in `achievement`. */
bool check_open_achievement(checker *check);
/* Measures the coverage of the entries that the claim in hand speaks of. */
bool check_coverage(checker *check);
/* Adds up what the tests measured. */
bool test_results_add_coverage(test_results *results, rtr_error *error);

/* Opens or records the trace, and reads how its machine ended. */
/* The command's, else the test's. NULL to look for them. */
const char *check_symbols_path(const checker *check);
bool check_open_trace(checker *check);
/* Fails the test if the machine ended in a way that no assertion speaks of. */
void check_ending(checker *check);
rtr_machine_desc check_machine_desc(const checker *check);
rtr_progress check_progress(const checker *check);
/* After the comparison with a claim's file: whether to write that file now. If so, the failure is forgotten. */
bool check_takes_update(checker *check, bool compared);
/* Says that this frame shows the failure. */
void check_witness_frame(checker *check, uint64_t frame);
/* Fails as "cannot tell", naming the address. */
bool check_fail_unknown(checker *check, uint32_t address);

/* How to test and show the values of a series. Only a set's results can be unknown: see cheevos/unknown/value.h. */
typedef struct series_test {
    rtr_answer (*holds)(const checker *check, int64_t value);
    void (*put)(const checker *check, int64_t value, rtr_buffer *text);
} series_test;

static inline rtr_answer answer_of(bool holds)
{
    return holds ? RTR_ANSWER_YES : RTR_ANSWER_NO;
}

/* Holds the series to the claim's scope over its frames. On failure it says what happened, and when. */
bool check_series(checker *check, const rtr_series *series, series_test test);
/* "frame 12", or "frames 12 to 20", with the name of a marker that is there. */
void put_frames(const checker *check, rtr_slice frames, rtr_buffer *text);
void put_quoted(const char *text, size_t length, rtr_buffer *out);
/* "expected it to VERB in frames 12 to 20", as the claim has it. */
void put_expectation(checker *check, const char *verb);

#endif
