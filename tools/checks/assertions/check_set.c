/* Assertions about achievements, leaderboards and rich presence. */
#include "cheevos/report/explain.h"
#include "tools/checks/assertions/check.h"
#include "trace/read/inspect.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_EVENTS_SHOWN = 8 };

static bool open_achievement(checker *check)
{
    const rtr_set *set = check->test->setup.set;
    size_t index;
    if (!rtr_set_resolve_achievement(set, check->claim->subject, &index, &check->error))
        return false;
    const rtr_achievement *wanted = &set->achievements.items[index];
    if (check->achievement && rtr_run_timeline(check->achievement)->achievement == wanted)
        return true;
    rtr_run_close(check->achievement);
    if (!rtr_run_open(set, wanted->asset.id, check->trace, &check->run, &check->achievement, &check->error))
        return false;
    if (!rtr_run_triggered(check->achievement, NULL))
        return true;
    return RTR_ARRAY_PUSH(check->result->triggered, wanted->asset.id) || rtr_fail_memory(&check->error);
}

static bool is_within(rtr_slice frames, uint64_t frame)
{
    return frame >= frames.from && frame <= frames.to;
}

static void put_expectation(checker *check, const char *verb)
{
    rtr_buffer_printf(&check->failure, "expected it %s %s %s ", check->claim->scope == SCOPE_NEVER ? "not to" : "to",
                      verb, check->frames.from == check->frames.to ? "at" : "in");
    put_frames(check, check->frames, &check->failure);
}

static bool check_trigger(checker *check)
{
    rtr_buffer *failure = &check->failure;
    uint64_t frame = 0;
    uint64_t due = check->frames.to;
    bool triggered = rtr_run_triggered(check->achievement, &frame);
    bool wanted = check->claim->scope == SCOPE_EVER;
    if ((triggered && is_within(check->frames, frame)) == wanted)
        return true;
    put_expectation(check, "trigger");
    rtr_buffer_printf(failure, triggered ? ", but it triggered at " : ", but it never triggered");
    if (triggered)
        put_frames(check, (rtr_slice){frame, frame}, failure);
    if (triggered && wanted) {
        uint64_t gap = frame > due ? frame - due : check->frames.from - frame;
        rtr_buffer_printf(failure, ", %" PRIu64 " frame%s %s", gap, gap == 1 ? "" : "s",
                          frame > due ? "late" : "early");
    }
    rtr_buffer_printf(failure, "\n");
    if (triggered && frame <= due)
        return true;
    rtr_buffer_printf(failure, "at frame %" PRIu64 " it was held back by\n", due);
    return rtr_explain_obstacles(check->test->setup.set, check->achievement, due, failure, &check->error);
}

static bool is_state(const checker *check, int64_t value)
{
    return value == check->claim->detail;
}

static void put_state(const checker *check, int64_t value, rtr_buffer *text)
{
    (void)check;
    rtr_buffer_printf(text, "%s", rtr_state_name((rtr_state)value));
}

static bool is_number(const checker *check, int64_t value)
{
    return value == check->claim->number;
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
    int64_t wanted = check->claim->second_number;
    uint32_t target = rtr_run_measured_target(check->achievement);
    if (!timeline->achievement->trigger.measures)
        rtr_buffer_printf(&check->failure, "expected a measured value, but it has no Measured condition\n");
    else if (wanted && wanted != target)
        rtr_buffer_printf(&check->failure, "expected the target %" PRId64 ", but it is %u\n", wanted, target);
    else
        check_series(check, &timeline->measured, (series_test){is_number, put_measured});
    return true;
}

static bool check_condition(checker *check)
{
    const claim *own = check->claim;
    size_t count = rtr_run_condition_count(check->achievement);
    bool is_true;
    uint32_t hits;
    if ((uint64_t)own->second_number > count)
        return rtr_fail(&check->error, RTR_ERROR_INVALID, "it has only %zu conditions", count);
    if (!rtr_run_condition_at(check->achievement, check->frames.to, (size_t)own->second_number - 1, &is_true, &hits,
                              &check->error))
        return false;
    if (own->kind == CLAIM_HITS ? hits == own->number : is_true == own->detail)
        return true;
    rtr_buffer_printf(&check->failure, "expected this to hold at ");
    put_frames(check, check->frames, &check->failure);
    rtr_buffer_printf(&check->failure, ", but it is %s, with %u hit%s\n", is_true ? "true" : "false", hits,
                      hits == 1 ? "" : "s");
    return true;
}

bool check_achievement(checker *check)
{
    if (!open_achievement(check))
        return false;
    const rtr_timeline *timeline = rtr_run_timeline(check->achievement);
    switch (check->claim->kind) {
    case CLAIM_TRIGGERS:
        return check_trigger(check);
    case CLAIM_MEASURES:
        return check_measured(check, timeline);
    case CLAIM_TRUTH:
    case CLAIM_HITS:
        return check_condition(check);
    default:
        check_series(check, check->claim->kind == CLAIM_STATE ? &timeline->reported : &timeline->stored,
                     (series_test){is_state, put_state});
        return true;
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

/* The reader is NULL for rich presence. */
static bool warn_of_misses(checker *check, const rtr_asset *reader)
{
    rtr_misses misses = {0};
    bool ok = rtr_evaluator_list_misses(check->evaluator, &misses, &check->error);
    size_t kept = 0;
    for (size_t i = 0; i < misses.count; i++)
        if (misses.items[i].reader == reader)
            misses.items[kept++] = misses.items[i];
    misses.count = kept;
    free(misses.items);
    return ok;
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
    const rtr_results *results = run_set(check);
    for (size_t i = 0; results && i < results->achievement_count; i++) {
        const rtr_timeline *timeline = &results->achievements[i];
        if (!timeline->triggered || is_said_to_trigger(check->test, i))
            continue;
        rtr_buffer_printf(&check->failure, "%u %s also triggered, at ", timeline->achievement->asset.id,
                          timeline->achievement->asset.title);
        put_frames(check, (rtr_slice){timeline->triggered_frame, timeline->triggered_frame}, &check->failure);
        rtr_buffer_printf(&check->failure, "\n");
    }
    for (size_t i = 0; results && i < results->achievement_count; i++)
        if (!is_said_to_trigger(check->test, i) && !warn_of_misses(check, &results->achievements[i].achievement->asset))
            return false;
    return results;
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
        if (event->board != board)
            continue;
        if (shown++ == MOST_EVENTS_SHOWN) {
            rtr_buffer_printf(failure, ", and so on");
            continue;
        }
        rtr_buffer_printf(failure, "%s %s ", shown > 1 ? ", then" : ", but it", rtr_board_event_name(event->kind));
        if (event->kind == RTR_BOARD_SUBMITTED) {
            rtr_buffer_printf(failure, "%d (", event->value);
            rtr_board_event_put_value(event, failure);
            rtr_buffer_printf(failure, ") ");
        }
        rtr_buffer_printf(failure, "at ");
        put_frames(check, (rtr_slice){event->frame, event->frame}, failure);
    }
    rtr_buffer_printf(failure, shown ? "\n" : ", but it never started\n");
}

bool check_leaderboard(checker *check)
{
    static const char *const verbs[] = {"start", "cancel", "submit"};
    const claim *own = check->claim;
    const rtr_set *set = check->test->setup.set;
    size_t index;
    const rtr_results *results =
        rtr_set_resolve_leaderboard(set, own->subject, &index, &check->error) ? run_set(check) : NULL;
    if (!results)
        return false;
    const rtr_leaderboard *board = &set->leaderboards.items[index];
    bool found = false;
    for (size_t i = 0; i < results->events.count; i++) {
        const rtr_board_event *event = &results->events.items[i];
        found |= event->board == board && (int)event->kind == own->detail && is_within(check->frames, event->frame) &&
                 (!own->text || has_value(event, own->text));
    }
    if (found != (own->scope == SCOPE_EVER)) {
        put_expectation(check, own->text ? "submit this" : verbs[own->detail]);
        put_events(check, results, board);
    }
    return warn_of_misses(check, &board->asset);
}

static const char *presence_text(const checker *check, int64_t start)
{
    return rtr_presence_text(rtr_evaluator_results(check->evaluator), start);
}

static bool is_presence(const checker *check, int64_t start)
{
    const char *text = presence_text(check, start);
    return check->claim->detail ? strstr(text, check->claim->text) != NULL : strcmp(text, check->claim->text) == 0;
}

static void put_presence(const checker *check, int64_t start, rtr_buffer *text)
{
    put_quoted(presence_text(check, start), strlen(presence_text(check, start)), text);
}

bool check_presence(checker *check)
{
    const rtr_results *results = run_set(check);
    if (!results)
        return false;
    if (!results->presence.count)
        return rtr_fail(&check->error, RTR_ERROR_NOT_FOUND, "%s has no rich presence script that can be run",
                        check->test->setup.set->name);
    check_series(check, &results->presence, (series_test){is_presence, put_presence});
    return warn_of_misses(check, NULL);
}
