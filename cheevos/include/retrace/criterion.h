/* Criterion assertions over traces and achievement runs. Link with criterion and retrace.
 *
 *     Test(cemetery, beating_the_boss)
 *     {
 *         rtr_trace *trace;
 *         rtr_run *run;
 *         rtr_assert_ok(rtr_trace_open("boss.rtr", &trace, rtr_test_error));
 *         rtr_assert_ok(rtr_run_open(set, 625427, trace, NULL, &run, rtr_test_error));
 *         rtr_assert_state_at(run, rtr_test_marker(trace, "fight"), RTR_STATE_PRIMED);
 *         rtr_assert_triggers_at(run, rtr_test_marker(trace, "score-screen"));
 *     }
 *
 * A failure names the caller's line, what was expected and what happened. An assertion whose answer rests on unrecorded
 * memory fails, and names the address. Arguments are evaluated once.
 */
#ifndef RETRACE_CRITERION_H
#define RETRACE_CRITERION_H

#include <criterion/criterion.h>
#include <inttypes.h>
#include <retrace/cheevos.h>

/* For a call that takes rtr_test_error as its error. */
#define rtr_assert_ok(call) \
    do { \
        rtr_error rtr_test_error[1]; \
        cr_assert((call), "%s", rtr_test_error->message); \
    } while (0)

static inline uint64_t rtr_test_marker(const rtr_trace *trace, const char *name)
{
    uint64_t frame = 0;
    cr_assert(rtr_trace_find_marker(trace, name, &frame), "the trace has no marker '%s'", name);
    return frame;
}

/* Fails unless it can tell whether the run ever has the state. */
#define RTR_ASSERT_EVER(run, state, wanted, ...) \
    do { \
        rtr_error rtr_test_error[1]; \
        rtr_answer rtr_found_answer = rtr_run_is_ever(run, state, rtr_test_error); \
        cr_assert(rtr_found_answer != RTR_ANSWER_UNKNOWN, "%s", rtr_test_error->message); \
        cr_assert(rtr_found_answer == (wanted), __VA_ARGS__); \
    } while (0)

#define rtr_assert_triggers(run) \
    RTR_ASSERT_EVER(run, RTR_STATE_TRIGGERED, RTR_ANSWER_YES, "expected it to trigger, but it never did")

#define rtr_assert_triggers_at(run, frame) \
    do { \
        const rtr_run *rtr_tested = (run); \
        uint64_t rtr_wanted = (frame), rtr_found = 0; \
        rtr_assert_ok(rtr_run_require_trigger(rtr_tested, rtr_test_error)); \
        cr_assert(rtr_run_triggered(rtr_tested, &rtr_found), \
                  "expected it to trigger at frame %" PRIu64 ", but it never did", rtr_wanted); \
        cr_assert(rtr_found == rtr_wanted, "expected it to trigger at frame %" PRIu64 ", but it did at %" PRIu64, \
                  rtr_wanted, rtr_found); \
    } while (0)

#define rtr_assert_never_triggers(run) \
    do { \
        const rtr_run *rtr_tested = (run); \
        uint64_t rtr_found = 0; \
        rtr_assert_ok(rtr_run_require_trigger(rtr_tested, rtr_test_error)); \
        cr_assert(!rtr_run_triggered(rtr_tested, &rtr_found), \
                  "expected it never to trigger, but it did at frame %" PRIu64, rtr_found); \
    } while (0)

#define rtr_assert_was_ever(run, state) \
    do { \
        rtr_state rtr_wanted = (state); \
        RTR_ASSERT_EVER(run, rtr_wanted, RTR_ANSWER_YES, "expected it to be %s, but it never was", \
                        rtr_state_name(rtr_wanted)); \
    } while (0)

#define rtr_assert_was_never(run, state) \
    do { \
        const rtr_run *rtr_tested = (run); \
        rtr_state rtr_unwanted = (state); \
        rtr_slice rtr_found = {0, 0}; \
        cr_assert(!rtr_run_frames_in_state(rtr_tested, rtr_unwanted, 0, &rtr_found), \
                  "expected it never to be %s, but it was at frame %" PRIu64, rtr_state_name(rtr_unwanted), \
                  rtr_found.from); \
        RTR_ASSERT_EVER(rtr_tested, rtr_unwanted, RTR_ANSWER_NO, "expected it never to be %s, but it was", \
                        rtr_state_name(rtr_unwanted)); \
    } while (0)

/* `read` fills in rtr_found for the frame rtr_frame. */
#define RTR_ASSERT_READ(type, read, frame, wanted, what, format, show) \
    do { \
        uint64_t rtr_frame = (frame); \
        type rtr_wanted = (wanted), rtr_found = (type)0; /* NOLINT(bugprone-macro-parentheses): a type */ \
        rtr_assert_ok(read); \
        cr_assert(rtr_found == rtr_wanted, "expected " what " %" format " at frame %" PRIu64 ", but found %" format, \
                  show(rtr_wanted), rtr_frame, show(rtr_found)); \
    } while (0)

#define rtr_assert_state_at(run, frame, state) \
    RTR_ASSERT_READ(rtr_state, rtr_run_state_at(run, rtr_frame, &rtr_found, rtr_test_error), frame, state, \
                    "the state", "s", rtr_state_name)

#define rtr_assert_stored_state_at(run, frame, state) \
    RTR_ASSERT_READ(rtr_state, rtr_run_stored_state_at(run, rtr_frame, &rtr_found, rtr_test_error), frame, state, \
                    "the stored state", "s", rtr_state_name)

#define rtr_assert_measured_at(run, frame, value) \
    RTR_ASSERT_READ(uint32_t, rtr_run_measured_at(run, rtr_frame, &rtr_found, rtr_test_error), frame, value, \
                    "the measured value", PRIu32, (uint32_t))

/* Conditions count from 0. */
#define rtr_assert_hits_at(run, frame, condition, hits) \
    RTR_ASSERT_READ(uint32_t, rtr_run_condition_at(run, rtr_frame, condition, NULL, &rtr_found, rtr_test_error), \
                    frame, hits, "the hit count", PRIu32, (uint32_t))

static inline bool rtr_test_memory(rtr_trace *trace, uint64_t frame, uint32_t address, size_t size, uint64_t *value,
                                   rtr_error *error)
{
    uint8_t bytes[sizeof *value];
    cr_assert(size <= sizeof bytes, "a value has at most %zu bytes", sizeof bytes);
    if (!rtr_trace_read_memory(trace, frame, address, bytes, size, error))
        return false;
    for (*value = 0; size--;)
        *value = *value << 8 | bytes[size];
    return true;
}

/* 1 to 8 bytes, little-endian. */
#define rtr_assert_memory_at(trace, frame, address, size, value) \
    RTR_ASSERT_READ(uint64_t, rtr_test_memory(trace, rtr_frame, address, size, &rtr_found, rtr_test_error), frame, \
                    value, "the value", PRIu64, (uint64_t))

#endif
