/* Running an entry as it is, and then without each of its goals. */
#include "cheevos/coverage/coverage.h"
#include "cheevos/coverage/outcomes.h"
#include "cheevos/evaluator.h"
#include "cheevos/sightings.h"
#include "cheevos/variant.h"

#include <stdlib.h>
#include <string.h>

/* Variants that run together share their reads. A set has one script, so those of presence run alone. */
enum { BATCH_SIZE = 64 };

typedef struct trial {
    const rtr_set *set;
    rtr_entry_index entry;
    rtr_trace *trace;
    rtr_slice frames;
    const rtr_results *original;
    rtr_error *error;

    /* The batch. Each variant stands in a copy of the entry that owns nothing else. */
    size_t count;
    const rtr_goal *goals[BATCH_SIZE];
    uint8_t *marks[BATCH_SIZE];
    rtr_logic variants[BATCH_SIZE];
    rtr_achievement achievements[BATCH_SIZE];
    rtr_leaderboard boards[BATCH_SIZE];
} trial;

static bool is_in_chain_of(const rtr_logic *logic, const rtr_condition *condition)
{
    return condition != logic->conditions.items && condition[-1].group == condition->group &&
           !rtr_flag_ends_chain(condition[-1].flag);
}

/* The flag of the comparison before it in its chain, or none. */
static rtr_flag flag_before(const rtr_logic *logic, const rtr_condition *condition)
{
    while (is_in_chain_of(logic, condition))
        if (!rtr_flag_computes((--condition)->flag))
            return condition->flag;
    return RTR_FLAG_NONE;
}

static bool is_joined(rtr_flag flag)
{
    return flag == RTR_FLAG_AND_NEXT || flag == RTR_FLAG_OR_NEXT;
}

/* The truth with which it makes no difference to its chain or group. */
static bool neutral_truth(const rtr_logic *logic, const rtr_condition *condition)
{
    rtr_flag before = flag_before(logic, condition);
    if (is_joined(before))
        return before == RTR_FLAG_AND_NEXT;
    return rtr_flag_ends_chain(condition->flag) || condition->flag == RTR_FLAG_AND_NEXT;
}

/* The target of a measured comparison in a value is no more than a way of counting. */
static bool has_target(const rtr_goal *goal)
{
    rtr_flag flag = goal->condition->flag;
    bool only_counts =
        flag == RTR_FLAG_ADD_HITS || flag == RTR_FLAG_SUB_HITS || (goal->piece->is_value && flag == RTR_FLAG_MEASURED);
    return goal->condition->target && !only_counts;
}

static bool was_true(const rtr_goal *goal, const uint8_t *sightings)
{
    const rtr_logic *logic = goal->piece->logic;
    if (goal->kind == RTR_GOAL_ALT)
        return sightings[logic->conditions.count + goal->condition->group] & RTR_SEEN_TRUE;
    bool must_be_met = goal->kind != RTR_GOAL_CONDITION || has_target(goal);
    return sightings[goal->condition - logic->conditions.items] & (must_be_met ? RTR_SEEN_MET : RTR_SEEN_TRUE);
}

/* What was neutral all along needs no trial. */
static bool may_have_decided(const rtr_goal *goal, const uint8_t *sightings)
{
    const rtr_logic *logic = goal->piece->logic;
    if (goal->kind != RTR_GOAL_CONDITION)
        return was_true(goal, sightings);
    uint8_t seen = sightings[goal->condition - logic->conditions.items];
    return has_target(goal) || seen & (neutral_truth(logic, goal->condition) ? RTR_SEEN_FALSE : RTR_SEEN_TRUE);
}

static void remove_alt(rtr_logic *variant, uint32_t group)
{
    for (rtr_condition *each = variant->conditions.items; each != RTR_ARRAY_END(variant->conditions); each++) {
        if (each->group != group)
            continue;
        *each = (rtr_condition){.phase = RTR_PHASE_OTHER, .group = group};
        rtr_condition_force(each, false);
    }
}

/* What the chain remembers stays, for others to recall. */
static void remove_chain(const rtr_logic *variant, rtr_condition *last)
{
    rtr_condition_force(last, false);
    while (is_in_chain_of(variant, last))
        if (!rtr_flag_computes((--last)->flag))
            rtr_condition_force(last, false);
}

static void remove_goal(const rtr_goal *goal, rtr_logic *variant)
{
    rtr_condition *condition = variant->conditions.items + (goal->condition - goal->piece->logic->conditions.items);
    if (goal->kind == RTR_GOAL_ALT) {
        remove_alt(variant, condition->group);
    } else if (goal->kind != RTR_GOAL_CONDITION) {
        remove_chain(variant, condition);
    } else {
        /* After AndNext or OrNext, the target is that of the whole chain. */
        if (has_target(goal) && !is_joined(flag_before(variant, condition)))
            condition->target = 0;
        rtr_condition_force(condition, neutral_truth(variant, condition));
    }
}

/* The caller closes the evaluator either way. */
static bool run(const trial *on, const rtr_set *set, bool sightings, rtr_evaluator **evaluator)
{
    rtr_evaluator_desc desc = {.achievements = true, .leaderboards = true, .presence = true, .sightings = sightings};
    return rtr_evaluator_open(set, &desc, evaluator, on->error) &&
           rtr_evaluator_run(*evaluator, on->trace, &on->frames, on->error);
}

static bool went_otherwise(const trial *on, const rtr_results *results, size_t variant)
{
    const rtr_goal *goal = on->goals[variant];
    if (on->entry.kind == RTR_ENTRY_PRESENCE)
        return rtr_presence_differs(on->original, results);
    if (on->entry.kind == RTR_ENTRY_LEADERBOARD)
        return rtr_events_differ(on->original, &on->set->leaderboards.items[on->entry.index], results,
                                 &on->boards[variant]);
    if (rtr_triggers_differ(on->original->achievements, &results->achievements[variant]))
        return true;
    /* Without what is measured, the measured value differs whatever the test did. */
    bool takes_measure = goal->kind == RTR_GOAL_ALT || goal->condition->flag == RTR_FLAG_MEASURED;
    return !takes_measure && rtr_measures_differ(on->original->achievements, &results->achievements[variant]);
}

static bool judge(const trial *on, const rtr_set *variants)
{
    rtr_evaluator *evaluator = NULL;
    bool ok = run(on, variants, false, &evaluator);
    for (size_t i = 0; ok && i < on->count; i++)
        if (went_otherwise(on, rtr_evaluator_results(evaluator), i))
            *on->marks[i] |= RTR_MARK_DECIDED;
    rtr_evaluator_close(evaluator);
    return ok;
}

static void *copy_of(const void *items, size_t size)
{
    void *copy = malloc(size + 1);
    return copy && size ? memcpy(copy, items, size) : copy;
}

static bool judge_presence(const trial *on)
{
    const rtr_piece *piece = on->goals[0]->piece;
    const rtr_presence *presence = &on->set->presence;
    const rtr_display *display = &presence->displays.items[piece->index];
    rtr_display *displays = copy_of(presence->displays.items, presence->displays.count * sizeof *displays);
    rtr_display_part *parts = copy_of(display->parts.items, display->parts.count * sizeof *parts);
    bool ok = displays && parts;
    if (ok) {
        displays[piece->index].parts.items = parts;
        *(piece->is_value ? &parts[piece->part].value : &displays[piece->index].condition) = on->variants[0];
        ok = judge(on, &(rtr_set){.presence.displays = {.items = displays, .count = presence->displays.count}});
    } else {
        rtr_fail_memory(on->error);
    }
    free(displays);
    free(parts);
    return ok;
}

static bool judge_batch(trial *on)
{
    if (on->entry.kind == RTR_ENTRY_PRESENCE)
        return judge_presence(on);
    if (on->entry.kind == RTR_ENTRY_ACHIEVEMENT) {
        for (size_t i = 0; i < on->count; i++) {
            on->achievements[i] = on->set->achievements.items[on->entry.index];
            on->achievements[i].trigger = on->variants[i];
        }
        return judge(on, &(rtr_set){.achievements = {.items = on->achievements, .count = on->count}});
    }
    for (size_t i = 0; i < on->count; i++) {
        on->boards[i] = on->set->leaderboards.items[on->entry.index];
        on->boards[i].asset.id = (uint32_t)i;
        on->boards[i].parts[on->goals[i]->piece->part] = on->variants[i];
    }
    return judge(on, &(rtr_set){.leaderboards = {.items = on->boards, .count = on->count}});
}

static void empty_batch(trial *on)
{
    while (on->count)
        rtr_variant_free(&on->variants[--on->count]);
}

static bool try_without(trial *on, const rtr_goal *goal, uint8_t *mark)
{
    rtr_logic *variant = &on->variants[on->count];
    if (!rtr_variant_make(goal->piece->logic, variant, on->error))
        return false;
    remove_goal(goal, variant);
    on->goals[on->count] = goal;
    on->marks[on->count++] = mark;
    if (on->count < BATCH_SIZE && on->entry.kind != RTR_ENTRY_PRESENCE)
        return true;
    bool ok = judge_batch(on);
    empty_batch(on);
    return ok;
}

/* A set that borrows one entry of another. */
static rtr_set set_of_entry(const rtr_set *set, rtr_entry_index entry)
{
    if (entry.kind == RTR_ENTRY_ACHIEVEMENT)
        return (rtr_set){.achievements = {.items = &set->achievements.items[entry.index], .count = 1}};
    if (entry.kind == RTR_ENTRY_LEADERBOARD)
        return (rtr_set){.leaderboards = {.items = &set->leaderboards.items[entry.index], .count = 1}};
    return (rtr_set){.presence = set->presence};
}

static bool mark_goals(trial *on, const rtr_goal *goals, size_t count, uint8_t *marks)
{
    rtr_set alone = set_of_entry(on->set, on->entry);
    rtr_evaluator *evaluator = NULL;
    bool ok = run(on, &alone, true, &evaluator);
    on->original = ok ? rtr_evaluator_results(evaluator) : NULL;
    memset(marks, RTR_MARK_TESTED, count);
    /* No condition of an entry that emulators refuse is ever looked at. */
    bool runs = ok && !on->original->disabled.count;
    for (size_t i = 0; runs && ok && i < count; i++) {
        const uint8_t *sightings = rtr_evaluator_sightings(evaluator, goals[i].piece->logic);
        if (was_true(&goals[i], sightings))
            marks[i] |= RTR_MARK_TRUE;
        if (may_have_decided(&goals[i], sightings))
            ok = try_without(on, &goals[i], &marks[i]);
    }
    ok = ok && (!on->count || judge_batch(on));
    empty_batch(on);
    rtr_evaluator_close(evaluator);
    return ok;
}

/* The first goal of this entry or a later one. */
static size_t find_goals(const rtr_coverage *coverage, rtr_entry_index entry)
{
    size_t low = 0;
    for (size_t high = coverage->goals.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (rtr_entry_compare(rtr_goal_entry(&coverage->goals.items[middle]), entry) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool rtr_coverage_measure(const rtr_coverage *coverage, rtr_entry_index entry, rtr_trace *trace, rtr_slice frames,
                          uint8_t *marks, rtr_error *error)
{
    size_t first = find_goals(coverage, entry);
    size_t end = find_goals(coverage, (rtr_entry_index){entry.kind, entry.index + 1});
    if (first == end || marks[first])
        return true;
    trial on = {.set = coverage->set, .entry = entry, .trace = trace, .frames = frames, .error = error};
    return mark_goals(&on, coverage->goals.items + first, end - first, marks + first);
}
