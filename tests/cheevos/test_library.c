/* The installed interface, through the installed Criterion assertions. */
#include "tests/cheevos/scenario.h"

#include <retrace/criterion.h>

static rtr_trace *trace;
static rtr_set *set;
static rtr_run *run;

static void open_scenario(void)
{
    write_scenario();
    retrace_gives(0, "import", "boss", "-o", "boss.rtr");
    rtr_assert_ok(rtr_trace_open(scratch_path("boss.rtr"), &trace, rtr_test_error));
    rtr_assert_ok(rtr_set_load(scratch_path("7-User.txt"), &set, rtr_test_error));
}

static void close_scenario(void)
{
    rtr_run_close(run);
    rtr_set_free(set);
    rtr_trace_close(trace);
}

TestSuite(library, .init = open_scenario, .fini = close_scenario);

Test(library, a_run_gives_its_trigger_frame_and_states)
{
    rtr_assert_ok(rtr_run_open(set, 1, trace, NULL, &run, rtr_test_error));
    rtr_assert_triggers(run);
    rtr_assert_triggers_at(run, rtr_test_marker(trace, "won"));
    rtr_assert_state_at(run, 109, RTR_STATE_ACTIVE);
    rtr_assert_state_at(run, 141, RTR_STATE_INACTIVE);
    rtr_assert_stored_state_at(run, 141, RTR_STATE_TRIGGERED);
    rtr_assert_was_ever(run, RTR_STATE_PRIMED);
    rtr_assert_was_never(run, RTR_STATE_PAUSED);
    rtr_assert_memory_at(trace, 125, 0x12, 2, 600);
    rtr_slice primed;
    cr_assert(rtr_run_frames_in_state(run, RTR_STATE_PRIMED, 0, &primed) && primed.from == 110 && primed.to == 139);
    rtr_state state;
    assert_fails(rtr_run_state_at(run, 151, &state, &test_error), "151");
}

Test(library, measured_values_and_hits_can_be_asked_in_any_order)
{
    rtr_assert_ok(rtr_run_open(set, 2, trace, NULL, &run, rtr_test_error));
    rtr_assert_never_triggers(run);
    cr_assert_eq(rtr_run_measured_target(run), 5);
    cr_assert_eq(rtr_run_condition_count(run), 2);
    rtr_assert_measured_at(run, 150, 2);
    rtr_assert_hits_at(run, 130, 0, 2);
    rtr_assert_hits_at(run, 129, 0, 1);
    bool is_true;
    uint32_t hits;
    assert_ok(rtr_run_condition_at(run, 120, 0, &is_true, &hits, &test_error) && is_true);
    assert_ok(rtr_run_condition_at(run, 121, 0, &is_true, &hits, &test_error) && !is_true);
}

Test(library, a_slice_starts_afresh)
{
    rtr_assert_ok(rtr_run_open(set, 3, trace, &(rtr_slice){120, 150}, &run, rtr_test_error));
    rtr_assert_triggers_at(run, 134);
}

Test(library, unrecorded_addresses_read_as_zero_on_request_and_are_listed)
{
    rtr_set_free(set);
    rtr_assert_ok(rtr_set_from_trigger("0xH99=0_0xH10=1", &set, rtr_test_error));
    assert_fails(rtr_run_open(set, RTR_LONE_ID, trace, NULL, &run, &test_error), "0x0099");
    cr_assert_eq(test_error.code, RTR_ERROR_UNRECORDED);
    rtr_assert_ok(
        rtr_run_open_with(set, RTR_LONE_ID, trace, &(rtr_run_desc){.assume_zero = true}, &run, rtr_test_error));
    rtr_assert_triggers_at(run, 110);
    uint32_t address;
    cr_assert(rtr_run_unrecorded_at(run, 0, &address) && address == 0x99 && !rtr_run_unrecorded_at(run, 1, &address));
}

static void open_unknown_run(void)
{
    rtr_set_free(set);
    rtr_assert_ok(rtr_set_from_trigger("0xH10=1_0xH99=1.2.", &set, rtr_test_error));
    rtr_run_desc desc = {.allows_unknown = true};
    rtr_assert_ok(rtr_run_open_with(set, RTR_LONE_ID, trace, &desc, &run, rtr_test_error));
}

Test(library, a_run_whose_trigger_is_unknown_tells_what_it_can)
{
    open_unknown_run();
    rtr_assert_state_at(run, 109, RTR_STATE_ACTIVE);
    rtr_assert_was_never(run, RTR_STATE_PAUSED);
    rtr_state state;
    rtr_slice frames;
    bool is_true;
    uint32_t hits;
    assert_fails(rtr_run_require_trigger(run, &test_error), "0x0099");
    assert_fails(rtr_run_state_at(run, 110, &state, &test_error), "0x0099");
    assert_fails(rtr_run_require_state(run, RTR_STATE_ACTIVE, &test_error), "0x0099");
    cr_assert_eq(rtr_run_is_ever(run, RTR_STATE_TRIGGERED, &test_error), RTR_ANSWER_UNKNOWN);
    cr_assert(rtr_run_frames_in_state(run, RTR_STATE_UNKNOWN, 0, &frames) && frames.from == 110 && frames.to == 150);
    assert_ok(rtr_run_condition_at(run, 120, 0, &is_true, NULL, &test_error) && is_true);
    assert_fails(rtr_run_condition_at(run, 105, 1, &is_true, NULL, &test_error), "0x0099");
    assert_fails(rtr_run_condition_at(run, 105, 1, NULL, &hits, &test_error), "0x0099");
}

Test(library, leaderboards_and_presence_can_be_run)
{
    rtr_set_run *whole;
    rtr_leaderboard_event event;
    const char *text;
    uint32_t id;
    assert_ok(rtr_set_add_file(set, scratch_path("7-Rich.txt"), &test_error));
    cr_assert_str_eq(rtr_set_leaderboard_at(set, 0, &id), "High score");
    cr_assert(id == 9 && !rtr_set_leaderboard_at(set, 1, &id));
    assert_ok(rtr_set_run_open(set, trace, NULL, &whole, &test_error));
    cr_assert_eq(rtr_set_run_event_count(whole), 2);
    assert_ok(rtr_set_run_event_at(whole, 1, &event, &test_error));
    cr_assert(event.frame == 140 && event.id == 9 && event.kind == RTR_BOARD_SUBMITTED && event.value == 700);
    cr_assert_str_eq(event.formatted, "000700");
    assert_fails(rtr_set_run_event_at(whole, 2, &event, &test_error), "index 2");
    assert_ok(rtr_set_run_presence_at(whole, 125, &text, &test_error));
    cr_assert_str_eq(text, "Fighting, 600");
    assert_fails(rtr_set_run_presence_at(whole, 151, &text, &test_error), "151");
    rtr_set_run_close(whole);
}

Test(library, unknown_events_and_presence_are_errors)
{
    rtr_set_run *whole;
    rtr_leaderboard_event event;
    const char *text;
    const char *board = scratch_text("8-User.txt", "1.0\nA game\nL9:0xH99=1:0=1:0=1:0xH10:SCORE:High score:Best:0\n");
    assert_ok(rtr_set_add_file(set, board, &test_error));
    assert_ok(rtr_set_add_file(set, scratch_text("8-Rich.txt", "Display:\n@Number(0xH98)\n"), &test_error));
    assert_ok(rtr_set_run_open(set, trace, NULL, &whole, &test_error));
    assert_fails(rtr_set_run_event_at(whole, 0, &event, &test_error), "0x0099");
    cr_assert_eq(event.kind, RTR_BOARD_UNKNOWN);
    assert_fails(rtr_set_run_presence_at(whole, 125, &text, &test_error), "0x0098");
    rtr_set_run_close(whole);
}

static bool peek_at(void *user, uint32_t address, size_t size, uint32_t *value)
{
    *value = *(const uint32_t *)user;
    return address == 0x10 && size == 1;
}

Test(library, an_achievement_runs_a_frame_at_a_time)
{
    rtr_live *live;
    rtr_state state;
    uint32_t mode = 1;
    uint32_t hits;
    assert_ok(rtr_live_open(set, 3, &live, &test_error));
    for (size_t frame = 1; frame <= 15; frame++) {
        assert_ok(rtr_live_step(live, peek_at, &mode, &state, &test_error));
        cr_assert_eq(state, frame < 15 ? RTR_STATE_ACTIVE : RTR_STATE_TRIGGERED);
    }
    cr_assert(rtr_live_hits(live, 0, 0, &hits) && hits == 15 && !rtr_live_hits(live, 0, 1, &hits));
    rtr_live_reset(live);
    cr_assert_eq(rtr_live_get_status(live).state, RTR_STATE_WAITING);
    rtr_live_close(live);
}

Test(library, an_unknown_id_is_an_error)
{
    assert_fails(rtr_run_open(set, 44, trace, NULL, &run, &test_error), "44");
}

Test(library, a_set_lists_its_achievements_and_problems)
{
    rtr_set *own;
    uint32_t id;
    const char *path = scratch_text("8-User.txt", "1.0\n4:0xH10=1:First\n4:0xH10=2:Again\n");
    rtr_assert_ok(rtr_set_load(path, &own, rtr_test_error));
    cr_assert_str_eq(rtr_set_achievement_at(own, 0, &id), "First");
    cr_assert(id == 4 && !rtr_set_achievement_at(own, 1, &id));
    assert_contains(rtr_set_problem_at(own, 0), "8-User.txt:3:1: an earlier line has this id");
    cr_assert_null(rtr_set_problem_at(own, 1));
    rtr_set_free(own);
}
