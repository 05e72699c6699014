/* Assertions about achievements, leaderboards and rich presence. */
#include "cheevos/report/explain.h"
#include "tools/checks/assertions/check.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_EVENTS_SHOWN = 8 };

bool check_find_entry(checker *check, size_t *index)
{
    const rtr_set *set = check->test->setup.set;
    *index = 0;
    if (check->claim->entry == RTR_ENTRY_ACHIEVEMENT)
        return rtr_set_resolve_achievement(set, check->claim->subject, index, &check->error);
    if (check->claim->entry == RTR_ENTRY_LEADERBOARD)
        return rtr_set_resolve_leaderboard(set, check->claim->subject, index, &check->error);
    return set->presence.displays.count ||
           rtr_fail(&check->error, RTR_ERROR_NOT_FOUND, "%s has no rich presence script that can be run", set->name);
}

bool check_open_achievement(checker *check)
{
    const rtr_set *set = check->test->setup.set;
    size_t index;
    if (!check_find_entry(check, &index))
        return false;
    const rtr_achievement *wanted = &set->achievements.items[index];
    if (check->achievement && rtr_run_timeline(check->achievement)->achievement == wanted)
        return true;
    rtr_run_close(check->achievement);
    check->achievement = NULL;
    rtr_run_desc desc = {.slice = &check->run, .allows_unknown = true};
    if (!rtr_run_open_with(set, wanted->asset.id, check->trace, &desc, &check->achievement, &check->error))
        return false;
    if (!rtr_run_triggered(check->achievement, NULL))
        return true;
    return RTR_ARRAY_PUSH(check->result->triggered, wanted->asset.id) || rtr_fail_memory(&check->error);
}

static bool check_trigger(checker *check, const rtr_timeline *timeline)
{
    rtr_buffer *failure = &check->failure;
    uint32_t address;
    rtr_answer answer = rtr_timeline_is_ever(timeline, RTR_STATE_TRIGGERED, check->frames, &address);
    bool wanted = check->claim->scope == SCOPE_EVER;
    if (answer == RTR_ANSWER_UNKNOWN)
        return check_fail_unknown(check, address);
    if (answer == answer_of(wanted))
        return true;
    put_expectation(check, "trigger");
    uint64_t frame = timeline->triggered_frame;
    uint64_t due = check->frames.to;
    if (timeline->triggered) {
        rtr_buffer_printf(failure, ", but it triggered at ");
        put_frames(check, (rtr_slice){frame, frame}, failure);
    } else if (timeline->trigger_is_unknown) {
        rtr_buffer_printf(failure, wanted ? ", but it did not" : ", but it did");
    } else {
        rtr_buffer_printf(failure, ", but it never triggered");
    }
    if (timeline->triggered && !wanted)
        check_witness_frame(check, frame);
    if (timeline->triggered && wanted) {
        check->witness.way = frame > due ? RTR_GREATER : RTR_LESS;
        uint64_t gap = frame > due ? frame - due : check->frames.from - frame;
        rtr_buffer_printf(failure, ", %" PRIu64 " frame%s %s", gap, gap == 1 ? "" : "s",
                          frame > due ? "late" : "early");
    }
    rtr_buffer_printf(failure, "\n");
    if (!wanted || (timeline->triggered && frame <= due))
        return true;
    rtr_buffer_printf(failure, "at frame %" PRIu64 " it was held back by\n", due);
    return rtr_explain_obstacles(check->test->setup.set, check->achievement, due, failure, &check->error);
}

static rtr_answer is_state(const checker *check, int64_t value)
{
    bool may_be = rtr_may_be_state(value, (rtr_state)check->claim->detail);
    return may_be && rtr_is_unknown(value) ? RTR_ANSWER_UNKNOWN : answer_of(may_be);
}

static void put_state(const checker *check, int64_t value, rtr_buffer *text)
{
    (void)check;
    rtr_buffer_printf(text, "%s", rtr_is_unknown(value) ? "in another state" : rtr_state_name((rtr_state)value));
}

static rtr_answer is_number(const checker *check, int64_t value)
{
    return rtr_is_unknown(value) ? RTR_ANSWER_UNKNOWN : answer_of(value == check->claim->number);
}

static void put_measured(const checker *check, int64_t value, rtr_buffer *text)
{
    if (value == RTR_MEASURED_UNKNOWN)
        rtr_buffer_printf(text, "unknown (%" PRId64 ")", value);
    else
        rtr_buffer_printf(text, "%" PRId64 " of %u", value, rtr_run_measured_target(check->achievement));
}

static bool check_measured(checker *check, const rtr_timeline *timeline)
{
    uint32_t wanted = check->claim->second_number;
    uint32_t target = rtr_run_measured_target(check->achievement);
    if (!timeline->achievement->trigger.measures)
        rtr_buffer_printf(&check->failure, "expected a measured value, but it has no Measured condition\n");
    else if (wanted && wanted != target)
        rtr_buffer_printf(&check->failure, "expected the target %u, but it is %u\n", wanted, target);
    else
        return check_series(check, &timeline->measured, (series_test){is_number, put_measured});
    return true;
}

bool check_achievement(checker *check)
{
    if (!check_open_achievement(check))
        return false;
    const rtr_timeline *timeline = rtr_run_timeline(check->achievement);
    switch (check->claim->kind) {
    case CLAIM_TRIGGERS:
        return check_trigger(check, timeline);
    case CLAIM_MEASURES:
        return check_measured(check, timeline);
    default:
        return check_series(check, check->claim->kind == CLAIM_STATE ? &timeline->reported : &timeline->stored,
                            (series_test){is_state, put_state});
    }
}

static const rtr_results *run_set(checker *check)
{
    rtr_evaluator_desc everything = {.achievements = true, .leaderboards = true, .presence = true};
    if (!check->evaluator &&
        (!rtr_evaluator_open(check->test->setup.set, &everything, &check->evaluator, &check->error) ||
         !rtr_evaluator_run(check->evaluator, check->trace, &check->run, &check->error))) {
        rtr_evaluator_close(check->evaluator);
        check->evaluator = NULL;
    }
    return check->evaluator ? rtr_evaluator_results(check->evaluator) : NULL;
}

static bool is_said_to_trigger(const test_case *test, size_t achievement)
{
    for (const claim *each = test->claims.items; each != RTR_ARRAY_END(test->claims); each++) {
        size_t index;
        rtr_error reported_by_its_own_line;
        if (each->kind == CLAIM_TRIGGERS && each->scope == SCOPE_EVER &&
            rtr_set_resolve_achievement(test->setup.set, each->subject, &index, &reported_by_its_own_line) &&
            index == achievement)
            return true;
    }
    return false;
}

bool check_no_other(checker *check)
{
    const rtr_set *set = check->test->setup.set;
    if (!set->achievements.count)
        return rtr_fail(&check->error, RTR_ERROR_INVALID, "%s has no achievements, so this checks nothing", set->name);
    const rtr_results *results = run_set(check);
    if (!results)
        return false;
    bool is_certain = true;
    if (set->problems.count)
        is_certain = rtr_fail(&check->error, RTR_ERROR_INVALID, "%s has entries that could not be read", set->name);
    for (size_t i = 0; i < results->achievement_count; i++) {
        const rtr_timeline *timeline = &results->achievements[i];
        const rtr_asset *asset = &timeline->achievement->asset;
        uint32_t address;
        rtr_answer answer = rtr_timeline_is_ever(timeline, RTR_STATE_TRIGGERED, check->run, &address);
        if (answer == RTR_ANSWER_NO || is_said_to_trigger(check->test, i))
            continue;
        if (answer == RTR_ANSWER_YES) {
            if (!check->failure.size)
                check->witness.way = asset->id;
            rtr_buffer_printf(&check->failure, "%u %s also triggered, %s ", asset->id, asset->title,
                              timeline->triggered ? "at" : "no earlier than");
            put_frames(check, (rtr_slice){timeline->triggered_frame, timeline->triggered_frame}, &check->failure);
            rtr_buffer_printf(&check->failure, "\n");
        } else if (is_certain) {
            check_fail_unknown(check, address);
            is_certain = rtr_fail_in(&check->error, "achievement %u may trigger", asset->id);
        }
    }
    return is_certain || check->failure.size;
}

/* As the raw number, or as its leaderboard shows it. */
static bool has_value(const rtr_board_event *event, const char *wanted)
{
    rtr_buffer text = {0};
    rtr_buffer_printf(&text, "%d%c", event->value, 0);
    size_t shown = text.size;
    rtr_board_event_put_value(event, &text);
    bool equal =
        !text.failed && (strcmp((char *)text.data, wanted) == 0 || strcmp((char *)text.data + shown, wanted) == 0);
    rtr_buffer_free(&text);
    return equal;
}

static void put_events(checker *check, const rtr_results *results, const rtr_leaderboard *board)
{
    rtr_buffer *failure = &check->failure;
    size_t shown = 0;
    for (size_t i = 0; i < results->events.count && shown <= MOST_EVENTS_SHOWN; i++) {
        const rtr_board_event *event = &results->events.items[i];
        if (event->board != board || event->kind == RTR_BOARD_UNKNOWN)
            continue;
        if (shown++ == MOST_EVENTS_SHOWN) {
            rtr_buffer_printf(failure, ", and so on");
            continue;
        }
        rtr_buffer_printf(failure, "%s %s ", shown > 1 ? ", then" : ", but it", rtr_board_event_name(event->kind));
        if (event->kind == RTR_BOARD_SUBMITTED && !event->value_is_unknown) {
            rtr_buffer_printf(failure, "%d (", event->value);
            rtr_board_event_put_value(event, failure);
            rtr_buffer_printf(failure, ") ");
        }
        rtr_buffer_printf(failure, "at ");
        put_frames(check, (rtr_slice){event->frame, event->frame}, failure);
    }
    rtr_buffer_printf(failure, shown ? "\n" : ", but it was not seen to start\n");
}

static rtr_answer is_claimed_event(const checker *check, const rtr_board_event *event)
{
    const claim *own = check->claim;
    bool is_unknown = event->kind == RTR_BOARD_UNKNOWN;
    uint64_t last_frame = is_unknown ? event->last_frame : event->frame;
    if (last_frame < check->frames.from || event->frame > check->frames.to)
        return RTR_ANSWER_NO;
    if (is_unknown)
        return event->possible & RTR_OPTION(own->detail) ? RTR_ANSWER_UNKNOWN : RTR_ANSWER_NO;
    if ((int)event->kind != own->detail)
        return RTR_ANSWER_NO;
    if (!own->text)
        return RTR_ANSWER_YES;
    return event->value_is_unknown ? RTR_ANSWER_UNKNOWN : answer_of(has_value(event, own->text));
}

bool check_leaderboard(checker *check)
{
    static const char *const verbs[] = {"start", "cancel", "submit"};
    const claim *own = check->claim;
    const rtr_set *set = check->test->setup.set;
    size_t index;
    if (!check_find_entry(check, &index))
        return false;
    const rtr_results *results = run_set(check);
    if (!results)
        return false;
    const rtr_leaderboard *board = &set->leaderboards.items[index];
    const rtr_board_event *unknown = NULL;
    bool found = false;
    for (const rtr_board_event *event = results->events.items; event != RTR_ARRAY_END(results->events); event++) {
        rtr_answer answer = event->board == board ? is_claimed_event(check, event) : RTR_ANSWER_NO;
        if (answer == RTR_ANSWER_YES && !found && own->scope == SCOPE_NEVER)
            check_witness_frame(check, event->frame);
        /* Submitting another value is not the same failure as submitting none. */
        if (own->text && event->board == board && event->kind == RTR_BOARD_SUBMITTED)
            check->witness.way = true;
        found |= answer == RTR_ANSWER_YES;
        if (answer == RTR_ANSWER_UNKNOWN && !unknown)
            unknown = event;
    }
    if (unknown && !found)
        return check_fail_unknown(check, unknown->unknown_address);
    if (found != (own->scope == SCOPE_EVER)) {
        put_expectation(check, own->text ? "submit this" : verbs[own->detail]);
        put_events(check, results, board);
    }
    return true;
}

static rtr_answer is_presence(const checker *check, int64_t start)
{
    if (rtr_is_unknown(start))
        return RTR_ANSWER_UNKNOWN;
    const char *text = rtr_presence_text(rtr_evaluator_results(check->evaluator), start);
    const char *wanted = check->claim->text;
    return answer_of(check->claim->detail ? strstr(text, wanted) != NULL : strcmp(text, wanted) == 0);
}

static void put_presence(const checker *check, int64_t start, rtr_buffer *text)
{
    const char *shown = rtr_presence_text(rtr_evaluator_results(check->evaluator), start);
    put_quoted(shown, strlen(shown), text);
}

bool check_presence(checker *check)
{
    size_t index;
    const rtr_results *results = check_find_entry(check, &index) ? run_set(check) : NULL;
    return results && check_series(check, &results->presence, (series_test){is_presence, put_presence});
}
