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
 * A failure names the caller's line, what was expected and what happened. Arguments are evaluated once.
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

#define rtr_assert_triggers(run) cr_assert(rtr_run_triggered(run, NULL), "expected it to trigger, but it never did")

#define rtr_assert_triggers_at(run, frame) \
    do { \
        uint64_t rtr_wanted = (frame), rtr_found = 0; \
        cr_assert(rtr_run_triggered(run, &rtr_found), "expected it to trigger at frame %" PRIu64 ", but it never did", \
                  rtr_wanted); \
        cr_assert(rtr_found == rtr_wanted, "expected it to trigger at frame %" PRIu64 ", but it did at %" PRIu64, \
                  rtr_wanted, rtr_found); \
    } while (0)

#define rtr_assert_never_triggers(run) \
    do { \
        uint64_t rtr_found = 0; \
        cr_assert(!rtr_run_triggered(run, &rtr_found), "expected it never to trigger, but it did at frame %" PRIu64, \
                  rtr_found); \
    } while (0)

#define rtr_assert_was_ever(run, state) \
    do { \
        rtr_state rtr_wanted = (state); \
        cr_assert(rtr_run_was_ever(run, rtr_wanted), "expected it to be %s, but it never was", \
                  rtr_state_name(rtr_wanted)); \
    } while (0)

#define rtr_assert_was_never(run, state) \
    do { \
        rtr_state rtr_unwanted = (state); \
        rtr_slice rtr_found = {0, 0}; \
        cr_assert(!rtr_run_frames_in_state(run, rtr_unwanted, 0, &rtr_found), \
                  "expected it never to be %s, but it was at frame %" PRIu64, rtr_state_name(rtr_unwanted), \
                  rtr_found.from); \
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

static inline bool rtr_test_hits(rtr_run *run, uint64_t frame, size_t condition, uint32_t *hits, rtr_error *error)
{
    bool is_true;
    return rtr_run_condition_at(run, frame, condition, &is_true, hits, error);
}

/* Conditions count from 0. */
#define rtr_assert_hits_at(run, frame, condition, hits) \
    RTR_ASSERT_READ(uint32_t, rtr_test_hits(run, rtr_frame, condition, &rtr_found, rtr_test_error), frame, hits, \
                    "the hit count", PRIu32, (uint32_t))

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
