/* The installed assertions fail, and name the address, where their answer is unknown. */
#include "tests/cheevos/scenario.h"

#include <retrace/criterion.h>
#include <retrace/playtest.h>

static rtr_trace *trace;
static rtr_set *set;
static rtr_run *run;
static const char *first_failure;

static void open_run(void)
{
    write_scenario();
    assert_ok(rtr_scenario_open(scratch_path("boss"), NULL, &trace, &test_error));
    assert_ok(rtr_set_from_trigger("0xH10=1_M:0xH99=1.2._P:0xH99=2", &set, &test_error));
    assert_ok(rtr_run_open_with(set, RTR_LONE_ID, trace, &(rtr_run_desc){.allows_unknown = true}, &run, &test_error));
}

static void close_run(void)
{
    rtr_run_close(run);
    rtr_set_free(set);
    rtr_trace_close(trace);
}

static void expect_failure(void)
{
    cr_assert_not_null(first_failure, "the assertion passed");
    assert_contains(first_failure, "0x0099");
    first_failure = NULL;
}

/* From here on a failed assertion is noted, and does not end the test. */
#undef cr_assert
#define cr_assert(holds, ...) \
    do { \
        if (!(holds) && !first_failure) \
            first_failure = test_format(__VA_ARGS__); \
    } while (0)

Test(criterion, no_assertion_passes_on_unrecorded_memory, .init = open_run, .fini = close_run)
{
    rtr_assert_triggers(run);
    expect_failure();
    rtr_assert_triggers_at(run, 110);
    expect_failure();
    rtr_assert_never_triggers(run);
    expect_failure();
    rtr_assert_was_ever(run, RTR_STATE_PAUSED);
    expect_failure();
    rtr_assert_was_never(run, RTR_STATE_PAUSED);
    expect_failure();
    rtr_assert_state_at(run, 105, RTR_STATE_ACTIVE);
    expect_failure();
    rtr_assert_stored_state_at(run, 105, RTR_STATE_ACTIVE);
    expect_failure();
    rtr_assert_measured_at(run, 105, 0);
    expect_failure();
    rtr_assert_hits_at(run, 105, 1, 0);
    expect_failure();
}
