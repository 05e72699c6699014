#include "cheevos/unknown/stepper.h"

#include "cheevos/sightings.h"

#include <stdlib.h>

static const rtr_estimate no = {0};
static const rtr_estimate yes = {.low = 1, .high = 1};
static const rtr_amount nothing = {0};

typedef struct findings {
    rtr_estimate reset;
    rtr_estimate has_hits;
    rtr_estimate cleared_hits;
} findings;

/* `is_true` and `primed` say what holds unless there is a reset, after which nobody asks. */
typedef struct outcome {
    rtr_estimate is_true;
    rtr_estimate primed;
    rtr_estimate paused;
    rtr_estimate may_measure;
    rtr_estimate measures;
    rtr_estimate measures_hits;
    rtr_amount measured;
} outcome;

bool rtr_estimate_stepper_init(rtr_estimate_stepper *stepper, const rtr_stepper *plan,
                               const rtr_estimate_window *window)
{
    *stepper = (rtr_estimate_stepper){
        .plan = plan, .window = window, .checks = calloc(plan->check_count + 1, sizeof *stepper->checks)};
    for (size_t i = 0; i < plan->check_count; i++)
        stepper->can_be_primed |= plan->checks[i].flag == RTR_FLAG_TRIGGER;
    return stepper->checks;
}

void rtr_estimate_stepper_free(rtr_estimate_stepper *stepper)
{
    free(stepper->checks);
}

static void clear_hits(rtr_estimate_stepper *stepper, rtr_estimate whether, size_t first, size_t end)
{
    for (size_t i = first; whether.high && i < end; i++)
        stepper->checks[i].hits = rtr_choose(whether, no, stepper->checks[i].hits);
}

void rtr_estimate_stepper_restart(rtr_estimate_stepper *stepper)
{
    clear_hits(stepper, yes, 0, stepper->plan->check_count);
    stepper->standing = (rtr_estimate_standing){.states = RTR_OPTION(RTR_STATE_WAITING)};
}

void rtr_estimate_stepper_reset(rtr_estimate_stepper *stepper)
{
    rtr_amount measured = stepper->standing.measured;
    rtr_estimate_stepper_restart(stepper);
    if (rtr_stepper_keeps_measure(stepper->plan))
        stepper->standing.measured = measured;
}

void rtr_estimate_stepper_enter(rtr_estimate_stepper *stepper)
{
    const rtr_stepper *plan = stepper->plan;
    for (size_t i = 0; i < plan->check_count; i++) {
        const rtr_condition_nodes *nodes = &plan->formula.nodes[plan->checks[i].condition];
        bool has_amount = plan->checks[i].flag == RTR_FLAG_MEASURED && !plan->checks[i].target;
        stepper->checks[i].truth = rtr_estimate_points(stepper->window, nodes->truth);
        stepper->checks[i].amount = rtr_estimate_points(stepper->window, has_amount ? nodes->left : nodes->truth);
    }
}

static void advance(rtr_estimate_stepper *stepper, const rtr_estimate_point **point, uint32_t time)
{
    while ((*point)[1].time <= time)
        ++*point;
    stepper->next_change = RTR_MIN(stepper->next_change, (*point)[1].time);
}

static void begin_frame(rtr_estimate_stepper *stepper, uint32_t time)
{
    stepper->steps++;
    stepper->standing_before = stepper->standing;
    stepper->next_change = RTR_NEVER;
    stepper->may_measure_counts = stepper->tally_is_blurred = false;
    for (rtr_estimate_check *check = stepper->checks; check < stepper->checks + stepper->plan->check_count; check++) {
        advance(stepper, &check->truth, time);
        advance(stepper, &check->amount, time);
        check->hits_before = check->hits;
        check->verdict = RTR_VERDICT_SKIPPED;
    }
}

static rtr_estimate is_positive(rtr_estimate hits)
{
    return rtr_between(hits.low != 0, hits.high != 0, hits.address);
}

static rtr_estimate count_hit(rtr_estimate hits, rtr_estimate holds, uint32_t target)
{
    if (!target)
        return rtr_estimate_apply(RTR_OP_ADD, hits, holds);
    return rtr_between(hits.low + (holds.low && hits.low < target), hits.high + (holds.high && hits.high < target),
                       rtr_blame(hits, holds));
}

static rtr_tally add_hits(rtr_tally sum, rtr_estimate hits, bool subtracts)
{
    uint32_t address = sum.low == sum.high ? hits.address : sum.address;
    if (subtracts)
        return (rtr_tally){sum.low - hits.high, sum.high - hits.low, address};
    return (rtr_tally){sum.low + hits.low, sum.high + hits.high, address};
}

static rtr_estimate meets(rtr_tally total, uint32_t target)
{
    return rtr_between(total.low >= target, total.high >= target, total.address);
}

static rtr_estimate measured_hits(rtr_tally total)
{
    if (total.high > UINT32_MAX && total.low != total.high)
        return rtr_anything(total.address);
    return rtr_between((uint32_t)RTR_MAX(total.low, 0), (uint32_t)RTR_MAX(total.high, 0), total.address);
}

static void end_chain(const rtr_check *plan, const rtr_estimate_check *check, rtr_estimate met, findings *found,
                      outcome *group)
{
    switch (plan->flag) {
    case RTR_FLAG_PAUSE_IF:
        group->paused = rtr_or(group->paused, met);
        return;
    case RTR_FLAG_RESET_IF:
        found->reset = rtr_or(found->reset, rtr_and(met, rtr_not(group->paused)));
        met = rtr_not(met);
        break;
    case RTR_FLAG_TRIGGER:
        group->is_true = rtr_and(group->is_true, met);
        return;
    case RTR_FLAG_MEASURED:
        group->measures = yes;
        group->measures_hits = rtr_exactly(plan->target != 0);
        group->measured = plan->target ? (rtr_amount){measured_hits(check->total), false}
                                       : (rtr_amount){check->amount->value, plan->is_float};
        break;
    case RTR_FLAG_MEASURED_IF:
        group->may_measure = rtr_and(group->may_measure, met);
        break;
    default:
        break;
    }
    group->is_true = rtr_and(group->is_true, met);
    group->primed = rtr_and(group->primed, met);
}

/* What a chain's conditions so far leave for the next. */
typedef struct chain {
    rtr_estimate and_with;
    rtr_estimate or_with;
    rtr_estimate clearing;
    rtr_tally added;
} chain;

/* It is worked out as if it ran, and its count keeps the old value too where a pause may have come first. A check that
 * a reset may have skipped loses its count anyway. */
static void run_check(const rtr_check *plan, rtr_estimate_check *check, rtr_estimate skipped, chain *in,
                      findings *found, outcome *group)
{
    rtr_estimate unpaused = rtr_not(group->paused);
    rtr_estimate runs = rtr_and(unpaused, rtr_not(skipped));
    rtr_estimate compared = rtr_or(rtr_and(check->truth->value, in->and_with), in->or_with);
    rtr_estimate holds = rtr_and(compared, rtr_not(in->clearing));
    rtr_estimate clears = rtr_and(in->clearing, is_positive(check->hits));
    rtr_estimate hits = count_hit(rtr_choose(in->clearing, no, check->hits), holds, plan->target);
    found->cleared_hits = rtr_or(found->cleared_hits, rtr_and(clears, runs));
    found->has_hits = rtr_or(found->has_hits, rtr_and(is_positive(hits), unpaused));

    bool ends_chain = rtr_flag_ends_chain(plan->flag);
    check->total = add_hits(ends_chain ? in->added : (rtr_tally){0}, hits, false);
    rtr_estimate met = plan->target ? meets(check->total, plan->target) : holds;
    in->and_with = plan->flag == RTR_FLAG_AND_NEXT ? met : yes;
    in->or_with = plan->flag == RTR_FLAG_OR_NEXT ? met : no;
    if (ends_chain) {
        end_chain(plan, check, met, found, group);
        *in = (chain){.and_with = yes, .added = plan->target ? (rtr_tally){0} : in->added};
    } else if (plan->flag == RTR_FLAG_RESET_NEXT_IF) {
        in->clearing = met;
    } else if (plan->flag >= RTR_FLAG_ADD_HITS) {
        in->added = add_hits(in->added, hits, plan->flag == RTR_FLAG_SUB_HITS);
        in->clearing = no;
    }
    if (plan->flag == RTR_FLAG_PAUSE_IF && !plan->target)
        hits = rtr_choose(met, hits, no);
    check->hits = rtr_choose(unpaused, hits, check->hits);
    check->verdict = met.low ? RTR_VERDICT_MET : RTR_VERDICT_UNMET;
    if (!rtr_is_known(met) || !runs.low)
        check->verdict = RTR_VERDICT_UNKNOWN;
}

static rtr_estimate is_skipped(rtr_phase phase, const findings *found, const outcome *group)
{
    if (phase == RTR_PHASE_OTHER && found->reset.low)
        return rtr_not(group->is_true);
    return phase == RTR_PHASE_TARGET || phase == RTR_PHASE_OTHER ? found->reset : no;
}

/* A phase that may have been skipped may or may not have spent the hits that earlier chains added. */
static rtr_tally either_tally(rtr_tally skipped, rtr_tally spent, uint32_t address)
{
    return (rtr_tally){RTR_MIN(skipped.low, spent.low), RTR_MAX(skipped.high, spent.high), address};
}

static outcome run_group(rtr_estimate_stepper *stepper, uint32_t index, findings *found)
{
    const uint32_t *starts = stepper->plan->phase_starts + (size_t)index * RTR_PHASE_COUNT;
    outcome group = {.is_true = yes, .primed = yes, .may_measure = yes};
    rtr_tally unspent = {0};
    for (rtr_phase phase = 0; phase < RTR_PHASE_COUNT; phase++) {
        rtr_estimate skipped = is_skipped(phase, found, &group);
        if (phase == RTR_PHASE_MEASURE)
            clear_hits(stepper, rtr_and(found->reset, rtr_not(group.paused)), starts[phase], starts[phase + 1]);
        chain in = {.and_with = yes, .added = unspent};
        for (uint32_t i = starts[phase]; !skipped.low && !group.paused.low && i < starts[phase + 1]; i++)
            run_check(&stepper->plan->checks[i], &stepper->checks[i], skipped, &in, found, &group);
        bool is_blurred = phase == RTR_PHASE_TARGET && !rtr_is_known(skipped) && (unspent.low || unspent.high);
        stepper->tally_is_blurred |= is_blurred;
        unspent = is_blurred ? either_tally(unspent, in.added, skipped.address) : in.added;
    }
    rtr_estimate unpaused = rtr_not(group.paused);
    rtr_estimate shows = rtr_and(group.may_measure, rtr_not(rtr_and(group.measures_hits, found->reset)));
    stepper->may_measure_counts |= group.measures_hits.high && (shows.high || group.paused.high);
    group.is_true = rtr_and(group.is_true, unpaused);
    group.primed = rtr_and(group.primed, unpaused);
    group.measures = rtr_and(group.measures, unpaused);
    group.measures_hits = rtr_and(group.measures_hits, unpaused);
    group.measured = rtr_amount_choose(rtr_and(shows, unpaused), group.measured, nothing);
    return group;
}

static void keep_larger_measure(outcome *all, const outcome *group)
{
    rtr_estimate is_larger = rtr_amount_apply(RTR_OP_GREATER, group->measured, all->measured, false);
    rtr_estimate wins = rtr_and(group->measures, rtr_or(rtr_not(all->measures), is_larger));
    all->measures = rtr_or(all->measures, group->measures);
    all->measures_hits = rtr_choose(wins, group->measures_hits, all->measures_hits);
    all->measured = rtr_amount_choose(wins, group->measured, all->measured);
}

static rtr_estimate measured_hits_are(const rtr_estimate_stepper *stepper, uint32_t group, rtr_estimate hits)
{
    const rtr_stepper *plan = stepper->plan;
    const uint32_t *start = plan->phase_starts + (size_t)group * RTR_PHASE_COUNT + RTR_PHASE_MEASURE;
    rtr_estimate found = no;
    for (uint32_t i = start[0]; i < start[1]; i++)
        if (plan->checks[i].flag == RTR_FLAG_MEASURED && plan->checks[i].target)
            found = rtr_or(found, rtr_estimate_apply(RTR_OP_EQUAL, stepper->checks[i].hits, hits));
    return found;
}

static outcome run_groups(rtr_estimate_stepper *stepper, findings *found, rtr_estimate *pause_holds_measure)
{
    uint32_t group_count = stepper->plan->logic->group_count;
    outcome all = {0};
    outcome alts = {.paused = yes};
    *pause_holds_measure = no;
    for (uint32_t i = 0; i < group_count; i++) {
        outcome group = run_group(stepper, i, found);
        rtr_estimate holds_measure = measured_hits_are(stepper, i, stepper->standing.measured.bits);
        *pause_holds_measure = rtr_or(*pause_holds_measure, rtr_and(group.paused, holds_measure));
        if (i == 0) {
            all = group;
            continue;
        }
        alts.is_true = rtr_or(alts.is_true, group.is_true);
        alts.primed = rtr_or(alts.primed, group.primed);
        alts.paused = rtr_and(alts.paused, group.paused);
        keep_larger_measure(&all, &group);
    }
    if (group_count > 1) {
        all.is_true = rtr_and(all.is_true, alts.is_true);
        all.primed = rtr_and(all.primed, alts.primed);
        all.paused = rtr_or(all.paused, alts.paused);
    }
    return all;
}

/* Bounds of an unknown measured value are dropped, since a growing one would keep frames from repeating. */
static void set_measured(rtr_estimate_stepper *stepper, rtr_amount measured)
{
    if (!rtr_is_known(measured.bits))
        measured.bits = rtr_anything(measured.bits.address);
    stepper->standing.measured = measured;
}

/* What decides an achievement's state on a frame, in the order that it is asked. */
typedef struct deciders {
    rtr_estimate loses_hits;
    rtr_estimate fires;
    rtr_estimate paused;
    rtr_estimate primed;
    rtr_estimate cleared_hits;
} deciders;

static rtr_options options_if(bool is_possible, rtr_options options)
{
    return is_possible ? options : 0;
}

static rtr_estimate_frame list_states(rtr_options before, const deciders *by)
{
    const rtr_options waiting = RTR_OPTION(RTR_STATE_WAITING);
    const rtr_options active = RTR_OPTION(RTR_STATE_ACTIVE);
    const rtr_options primed = RTR_OPTION(RTR_STATE_PRIMED);
    const rtr_options paused = RTR_OPTION(RTR_STATE_PAUSED);
    const rtr_options reset = RTR_OPTION(RTR_STATE_RESET);
    rtr_estimate_frame next = {0};
    /* While it is waiting it has no hits to lose. */
    if (by->loses_hits.high)
        next = (rtr_estimate_frame){reset, (before & paused) | options_if(before & (active | primed), active)};
    if (by->loses_hits.low)
        return next;
    if (by->fires.high) {
        rtr_options fired = (before & waiting) | options_if(before & ~waiting, RTR_OPTION(RTR_STATE_TRIGGERED));
        next.stored |= fired;
        next.reported |= fired;
    }
    if (by->fires.low)
        return next;
    rtr_options unpaused = options_if(by->primed.high, primed) | options_if(!by->primed.low, active);
    rtr_options states = options_if(by->paused.high, paused) | options_if(!by->paused.low, unpaused);
    next.stored |= states;
    next.reported |= options_if(by->cleared_hits.high, reset) | options_if(!by->cleared_hits.low, states);
    return next;
}

static uint32_t blame_state(const deciders *by, uint32_t earlier)
{
    const rtr_estimate in_turn[] = {by->fires, by->paused, by->primed, by->loses_hits, by->cleared_hits};
    for (size_t i = 0; !by->fires.low && i < RTR_COUNT(in_turn); i++)
        if (!rtr_is_known(in_turn[i]))
            return in_turn[i].address;
    return earlier;
}

rtr_estimate_frame rtr_estimate_stepper_achievement(rtr_estimate_stepper *stepper, uint32_t time)
{
    const rtr_options waiting = RTR_OPTION(RTR_STATE_WAITING);
    rtr_estimate_standing *standing = &stepper->standing;
    begin_frame(stepper, time);
    rtr_estimate has_target = rtr_exactly(stepper->plan->logic->measured_target != 0);
    rtr_estimate was_waiting =
        rtr_between(standing->states == waiting, (standing->states & waiting) != 0, standing->address);
    rtr_estimate *measured = &standing->measured.bits;
    *measured = rtr_choose(rtr_and(was_waiting, has_target), rtr_exactly(RTR_MEASURED_UNKNOWN), *measured);

    findings found = {0};
    rtr_estimate pause_holds_measure;
    outcome all = run_groups(stepper, &found, &pause_holds_measure);
    rtr_estimate fires = rtr_and(all.is_true, rtr_not(found.reset));
    rtr_estimate waits = rtr_and(was_waiting, fires);
    rtr_estimate clears = rtr_or(waits, found.reset);
    clear_hits(stepper, clears, 0, stepper->plan->check_count);

    rtr_estimate keeps_measure = rtr_or(rtr_or(all.paused, rtr_not(all.measures)), rtr_and(waits, has_target));
    rtr_estimate shows_hits = rtr_or(all.measures_hits, rtr_and(all.paused, pause_holds_measure));
    *measured = rtr_choose(keeps_measure, *measured, rtr_amount_unsigned(all.measured));
    *measured = rtr_choose(rtr_and(found.reset, shows_hits), no, *measured);
    set_measured(stepper, standing->measured);

    deciders by = {
        .loses_hits = rtr_and(found.reset, standing->had_hits),
        .fires = fires,
        .paused = all.paused,
        .primed = stepper->can_be_primed ? rtr_and(all.primed, rtr_not(found.reset)) : no,
        .cleared_hits = found.cleared_hits,
    };
    rtr_estimate_frame next = list_states(standing->states, &by);
    standing->had_hits = rtr_and(found.has_hits, rtr_not(clears));
    standing->states = next.stored & (rtr_options)~RTR_OPTION(RTR_STATE_TRIGGERED);
    standing->address = blame_state(&by, standing->address);
    return next;
}

rtr_estimate rtr_estimate_stepper_trigger(rtr_estimate_stepper *stepper, uint32_t time)
{
    findings found = {0};
    rtr_estimate pause_holds_measure;
    begin_frame(stepper, time);
    outcome all = run_groups(stepper, &found, &pause_holds_measure);
    clear_hits(stepper, found.reset, 0, stepper->plan->check_count);
    rtr_sightings_add_certain(stepper);
    stepper->has_result = true;
    stepper->result.bits = rtr_and(all.is_true, rtr_not(found.reset));
    return stepper->result.bits;
}

rtr_amount rtr_estimate_stepper_value(rtr_estimate_stepper *stepper, uint32_t time)
{
    outcome all = {0};
    begin_frame(stepper, time);
    for (uint32_t i = 0; i < stepper->plan->logic->group_count; i++) {
        const uint32_t *starts = stepper->plan->phase_starts + (size_t)i * RTR_PHASE_COUNT;
        findings found = {0};
        outcome group = run_group(stepper, i, &found);
        keep_larger_measure(&all, &group);
        clear_hits(stepper, found.reset, starts[0], starts[RTR_PHASE_COUNT]);
    }
    rtr_sightings_add_certain(stepper);
    set_measured(stepper, rtr_amount_choose(all.measures, all.measured, stepper->standing.measured));
    stepper->has_result = true;
    stepper->result = stepper->standing.measured;
    return stepper->result;
}

static bool same_standing(const rtr_estimate_standing *a, const rtr_estimate_standing *b)
{
    return a->states == b->states && rtr_same_estimate(a->had_hits, b->had_hits) &&
           rtr_same_estimate(a->measured.bits, b->measured.bits) && a->measured.is_float == b->measured.is_float;
}

/* How many more frames one bound of a count goes on as it just did. Leaving 0 and meeting the target both matter. */
static int64_t bound_repeats(uint32_t before, uint32_t after, uint32_t target)
{
    if (after == before)
        return RTR_NEVER;
    if (!before || after != (uint64_t)before + 1)
        return 0;
    return RTR_MAX((int64_t)(target ? target : UINT32_MAX) - after - 1, 0);
}

static uint32_t count_repeats(const rtr_estimate_stepper *stepper)
{
    if (!same_standing(&stepper->standing, &stepper->standing_before))
        return 0;
    const rtr_condition *conditions = stepper->plan->logic->conditions.items;
    int64_t repeats = RTR_NEVER;
    int64_t low_slope = 0;
    int64_t high_slope = 0;
    for (size_t i = 0; repeats && i < stepper->plan->check_count; i++) {
        const rtr_check *plan = &stepper->plan->checks[i];
        const rtr_estimate_check *check = &stepper->checks[i];
        repeats = RTR_MIN(repeats, bound_repeats(check->hits_before.low, check->hits.low, plan->target));
        repeats = RTR_MIN(repeats, bound_repeats(check->hits_before.high, check->hits.high, plan->target));
        bool low_grows = check->hits.low != check->hits_before.low;
        bool high_grows = check->hits.high != check->hits_before.high;
        if (stepper->tally_is_blurred && (low_grows || high_grows))
            return 0;
        if (i && conditions[plan->condition].group != conditions[plan[-1].condition].group)
            low_slope = high_slope = 0;
        bool spends_hits = rtr_flag_ends_chain(plan->flag) && plan->target;
        if (plan->flag == RTR_FLAG_SUB_HITS) {
            low_slope -= high_grows;
            high_slope -= low_grows;
        } else if (plan->flag == RTR_FLAG_ADD_HITS || spends_hits) {
            low_slope += low_grows;
            high_slope += high_grows;
        }
        if (!spends_hits)
            continue;
        repeats = RTR_MIN(repeats, rtr_frames_before_crossing(check->total.low, low_slope, plan->target));
        repeats = RTR_MIN(repeats, rtr_frames_before_crossing(check->total.high, high_slope, plan->target));
        bool measure_moves = plan->flag == RTR_FLAG_MEASURED && (low_slope || high_slope || high_grows);
        if (measure_moves && stepper->may_measure_counts && rtr_is_known(stepper->standing.measured.bits))
            return 0;
        low_slope = high_slope = 0;
    }
    return (uint32_t)repeats;
}

uint32_t rtr_estimate_stepper_coast(rtr_estimate_stepper *stepper, uint32_t time, uint32_t end)
{
    uint32_t room = RTR_MIN(stepper->next_change, end) - time - 1;
    uint32_t frames = room ? RTR_MIN(count_repeats(stepper), room) : 0;
    for (size_t i = 0; frames && i < stepper->plan->check_count; i++) {
        rtr_estimate before = stepper->checks[i].hits_before;
        rtr_estimate after = stepper->checks[i].hits;
        stepper->checks[i].hits = rtr_between(after.low + frames * (after.low - before.low),
                                              after.high + frames * (after.high - before.high), after.address);
    }
    return time + frames + 1;
}

void rtr_estimate_stepper_forget_frame(rtr_estimate_stepper *stepper)
{
    stepper->has_result = false;
    for (size_t i = 0; i < stepper->plan->check_count; i++)
        stepper->checks[i].verdict = RTR_VERDICT_SKIPPED;
}

static rtr_followed followed_at(const rtr_estimate_window *window, rtr_node_id node, uint32_t time)
{
    if (node == RTR_NO_NODE)
        return (rtr_followed){0};
    rtr_estimate address = rtr_estimate_at(window, node, time).bits;
    return (rtr_followed){.has_pointer = true, .is_unknown = !rtr_is_known(address), .address = address.low};
}

static rtr_condition_status compare_at(const rtr_estimate_stepper *stepper, size_t condition, uint32_t time)
{
    const rtr_estimate_window *window = stepper->window;
    const rtr_condition_nodes *nodes = &stepper->plan->formula.nodes[condition];
    rtr_amount left = rtr_estimate_at(window, nodes->left, time);
    rtr_amount right = rtr_estimate_at(window, nodes->right, time);
    rtr_estimate truth = rtr_estimate_at(window, nodes->truth, time).bits;
    if (rtr_flag_computes(stepper->plan->logic->conditions.items[condition].flag))
        truth = no;
    return (rtr_condition_status){
        .left = rtr_amount_number(left),
        .right = rtr_amount_number(right),
        .is_true = truth.low,
        .followed = {followed_at(window, nodes->addresses[0], time), followed_at(window, nodes->addresses[1], time)},
        .unknown = {.left = !rtr_is_known(left.bits),
                    .right = !rtr_is_known(right.bits),
                    .truth = !rtr_is_known(truth),
                    .address = rtr_blame(left.bits, rtr_is_known(right.bits) ? truth : right.bits)},
    };
}

void rtr_estimate_stepper_describe(const rtr_estimate_stepper *stepper, uint32_t time, rtr_condition_status *statuses)
{
    const rtr_stepper *plan = stepper->plan;
    for (size_t i = 0; i < plan->logic->conditions.count; i++)
        statuses[i] = compare_at(stepper, i, time);
    for (size_t i = 0; i < plan->check_count; i++) {
        rtr_condition_status *status = &statuses[plan->checks[i].condition];
        rtr_estimate hits = rtr_stepper_is_lazy(plan) ? no : stepper->checks[i].hits;
        status->hits = hits.low;
        status->unknown.hits = !rtr_is_known(hits);
        status->unknown.hits_address = hits.address;
        status->verdict = stepper->checks[i].verdict;
    }
}
