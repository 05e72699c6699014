#include "cheevos/stepper.h"

#include "cheevos/sightings.h"

#include <stdlib.h>

/* What a frame's groups have found so far. */
typedef struct findings {
    bool reset;
    bool has_hits;
    bool cleared_hits; /* by a ResetNextIf */
} findings;

typedef enum measure { MEASURE_NOTHING, MEASURE_AMOUNT, MEASURE_HITS } measure;

/* A sum of AddHits and SubHits counts, and what each further frame adds to it. */
typedef struct tally {
    int64_t hits;
    int64_t slope;
} tally;

/* Of a group, or of all of a trigger's groups together. */
typedef struct outcome {
    bool is_true;
    bool primed; /* true but for Trigger conditions */
    bool paused;
    bool may_measure;
    measure measures;
    rtr_number measured;
} outcome;

static void order_checks(rtr_stepper *stepper)
{
    const rtr_condition *conditions = stepper->logic->conditions.items;
    size_t count = stepper->logic->conditions.count;
    uint32_t *start = stepper->phase_starts;
    size_t first = 0;
    for (uint32_t group = 0; group < stepper->logic->group_count; group++) {
        size_t i = first;
        for (rtr_phase phase = 0; phase < RTR_PHASE_COUNT; phase++) {
            *start++ = (uint32_t)stepper->check_count;
            for (i = first; i < count && conditions[i].group == group; i++) {
                if (conditions[i].phase != phase || rtr_flag_computes(conditions[i].flag))
                    continue;
                stepper->is_plain &= !conditions[i].target && phase != RTR_PHASE_PAUSE;
                stepper->checks[stepper->check_count++] = (rtr_check){
                    .flag = (uint8_t)conditions[i].flag,
                    .is_float = stepper->graph->nodes.items[stepper->formula.nodes[i].left].is_float,
                    .target = conditions[i].target,
                    .condition = (uint32_t)i,
                };
            }
        }
        first = i;
    }
    *start = (uint32_t)stepper->check_count;
}

static bool allocate(rtr_stepper *stepper, const rtr_graph *graph)
{
    const rtr_logic *logic = stepper->formula.logic;
    size_t room = 1;
    for (size_t i = 0; i < logic->conditions.count; i++)
        room += !rtr_flag_computes(logic->conditions.items[i].flag);
    stepper->graph = graph;
    stepper->logic = logic;
    stepper->is_plain = true;
    stepper->formula.nodes = calloc(logic->conditions.count + 1, sizeof(rtr_condition_nodes));
    stepper->checks = calloc(room, sizeof(rtr_check));
    stepper->phase_starts = calloc((size_t)logic->group_count * RTR_PHASE_COUNT + 1, sizeof(uint32_t));
    stepper->feeds = calloc(2 * room, sizeof(rtr_feed));
    stepper->growing = calloc(room, sizeof(rtr_check *));
    return stepper->formula.nodes && stepper->checks && stepper->phase_starts && stepper->feeds && stepper->growing;
}

bool rtr_steppers_init(rtr_stepper *const *steppers, size_t count, rtr_graph *graph, rtr_error *error)
{
    rtr_formula **formulas = calloc(count, sizeof(rtr_formula *));
    bool ok = formulas;
    for (size_t i = 0; ok && i < count; i++) {
        formulas[i] = &steppers[i]->formula;
        ok = allocate(steppers[i], graph);
    }
    ok = ok ? rtr_graph_add_formulas(graph, formulas, count, &steppers[0]->reads, error) : rtr_fail_memory(error);
    for (size_t i = 0; ok && i < count; i++)
        order_checks(steppers[i]);
    free(formulas);
    return ok;
}

void rtr_stepper_free(rtr_stepper *stepper)
{
    free(stepper->formula.nodes);
    free(stepper->reads.items);
    free(stepper->checks);
    free(stepper->phase_starts);
    free(stepper->feeds);
    free(stepper->growing);
    free(stepper->sightings);
    *stepper = (rtr_stepper){0};
}

static void clear_hits(rtr_stepper *stepper, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++)
        stepper->checks[i].hits = 0;
}

void rtr_stepper_restart(rtr_stepper *stepper)
{
    clear_hits(stepper, 0, stepper->check_count);
    stepper->standing = (rtr_standing){.state = RTR_STATE_WAITING, .all_zero = true};
}

void rtr_stepper_reset(rtr_stepper *stepper)
{
    rtr_number measured = stepper->standing.measured;
    rtr_stepper_restart(stepper);
    if (rtr_stepper_keeps_measure(stepper))
        stepper->standing.measured = measured;
}

static inline void connect(rtr_stepper *stepper, rtr_node_id node, uint32_t *value)
{
    const rtr_point *points = rtr_graph_points(stepper->graph, node);
    *value = points[0].value;
    stepper->feeds[stepper->feed_count] = (rtr_feed){&points[1], value};
    stepper->feed_count += points[1].time != RTR_NEVER;
    stepper->next_change = RTR_MIN(stepper->next_change, points[1].time);
}

void rtr_stepper_enter(rtr_stepper *stepper)
{
    stepper->feed_count = 0;
    stepper->next_change = RTR_NEVER;
    for (rtr_check *check = stepper->checks; check < stepper->checks + stepper->check_count; check++) {
        connect(stepper, stepper->formula.nodes[check->condition].truth, &check->truth);
        if (check->flag == RTR_FLAG_MEASURED && !check->target)
            connect(stepper, stepper->formula.nodes[check->condition].left, &check->amount);
    }
}

static void begin_frame(rtr_stepper *stepper, uint32_t time)
{
    stepper->steps++;
    stepper->growing_count = 0;
    stepper->repeats = RTR_NEVER;
    stepper->measure_grows = false;
    if (time < stepper->next_change)
        return;
    uint32_t next_change = RTR_NEVER;
    for (rtr_feed *feed = stepper->feeds; feed < stepper->feeds + stepper->feed_count; feed++) {
        while (feed->next->time <= time)
            *feed->value = feed->next++->value;
        next_change = RTR_MIN(next_change, feed->next->time);
    }
    stepper->next_change = next_change;
}

static inline void limit_repeats(rtr_stepper *stepper, int64_t frames)
{
    if (frames < stepper->repeats)
        stepper->repeats = (uint32_t)frames;
}

static bool tally_meets(rtr_stepper *stepper, tally total, uint32_t target)
{
    limit_repeats(stepper, rtr_frames_before_crossing(total.hits, total.slope, target));
    return total.hits >= target;
}

/* Counts this frame, and tells whether the next like it will count too. */
static inline bool count_hit(rtr_stepper *stepper, rtr_check *check)
{
    if (check->target) {
        if (check->hits == check->target || ++check->hits == check->target)
            return false;
        limit_repeats(stepper, check->target - check->hits - 1);
    } else {
        check->hits++;
    }
    stepper->growing[stepper->growing_count++] = check;
    return true;
}

static inline void end_chain(rtr_stepper *stepper, rtr_check *check, bool met, tally total, findings *found,
                             outcome *group)
{
    switch (check->flag) {
    case RTR_FLAG_PAUSE_IF:
        group->paused = met;
        if (!met && !check->target && check->hits) {
            check->hits = 0;
            stepper->repeats = 0;
        }
        return;
    case RTR_FLAG_RESET_IF:
        found->reset |= met;
        met = !met;
        break;
    case RTR_FLAG_TRIGGER:
        group->is_true &= met;
        return;
    case RTR_FLAG_MEASURED:
        group->measures = check->target ? MEASURE_HITS : MEASURE_AMOUNT;
        group->measured = check->target ? (rtr_number){.bits = (uint32_t)RTR_MAX(total.hits, 0)}
                                        : (rtr_number){check->amount, check->is_float};
        stepper->measure_grows |= check->target && total.slope;
        break;
    case RTR_FLAG_MEASURED_IF:
        group->may_measure &= met;
        break;
    default:
        break;
    }
    group->is_true &= met;
    group->primed &= met;
}

/* Stops at a true PauseIf. Added hits that meet no target in their own chain go on to the group's next one. */
static inline void run_chains(rtr_stepper *stepper, uint32_t first, uint32_t end, tally *unspent, findings *found,
                              outcome *group)
{
    bool and_with = true;
    bool or_with = false;
    bool clearing = false;
    tally added = *unspent;
    for (rtr_check *check = stepper->checks + first; check < stepper->checks + end; check++) {
        bool holds = ((check->truth & and_with) | or_with) & !clearing;
        /* Most conditions have no flag and no target, so they take a short way through what follows. */
        if (check->flag == RTR_FLAG_NONE && !check->target && !clearing) {
            if (holds)
                count_hit(stepper, check);
            found->has_hits |= check->hits != 0;
            group->is_true &= holds;
            group->primed &= holds;
            and_with = true;
            or_with = false;
            check->verdict = holds ? RTR_VERDICT_MET : RTR_VERDICT_UNMET;
            continue;
        }
        if (clearing && check->hits) {
            check->hits = 0;
            found->cleared_hits = true;
            stepper->repeats = 0;
        }
        bool grows = holds && count_hit(stepper, check);
        bool met = check->target ? check->hits == check->target : holds;
        found->has_hits |= check->hits != 0;
        and_with = check->flag != RTR_FLAG_AND_NEXT || met;
        or_with = check->flag == RTR_FLAG_OR_NEXT && met;
        if (rtr_flag_ends_chain(check->flag)) {
            tally total = {added.hits + check->hits, added.slope + grows};
            if (check->target && (added.hits || added.slope))
                met = tally_meets(stepper, total, check->target);
            end_chain(stepper, check, met, total, found, group);
            if (check->target)
                added = (tally){0};
            clearing = false;
        } else if (check->flag == RTR_FLAG_RESET_NEXT_IF) {
            clearing = met;
        } else if (check->flag >= RTR_FLAG_ADD_HITS) {
            int64_t sign = check->flag == RTR_FLAG_ADD_HITS ? 1 : -1;
            added = (tally){added.hits + sign * check->hits, added.slope + sign * grows};
            clearing = false;
        }
        check->verdict = met ? RTR_VERDICT_MET : RTR_VERDICT_UNMET;
        if (group->paused)
            return;
    }
    *unspent = added;
}

static inline outcome run_group(rtr_stepper *stepper, uint32_t index, findings *found)
{
    const uint32_t *starts = stepper->phase_starts + (size_t)index * RTR_PHASE_COUNT;
    outcome group = {.is_true = true, .primed = true, .may_measure = true};
    tally unspent = {0};
    for (rtr_phase phase = 0; phase < RTR_PHASE_COUNT; phase++) {
        if (starts[phase] == starts[phase + 1])
            continue;
        /* Once a reset is certain, only what is measured still matters, and that starts from no hits. */
        if (found->reset && (phase == RTR_PHASE_TARGET || (phase == RTR_PHASE_OTHER && !group.is_true)))
            continue;
        if (found->reset && phase == RTR_PHASE_MEASURE)
            clear_hits(stepper, starts[phase], starts[phase + 1]);
        run_chains(stepper, starts[phase], starts[phase + 1], &unspent, found, &group);
        if (group.paused)
            return (outcome){.paused = true};
    }
    if (!group.may_measure || (group.measures == MEASURE_HITS && found->reset))
        group.measured = (rtr_number){0};
    return group;
}

static inline void keep_larger_measure(outcome *all, const outcome *group)
{
    if (group->measures && (!all->measures || rtr_number_apply(RTR_OP_GREATER, group->measured, all->measured).bits)) {
        all->measures = group->measures;
        all->measured = group->measured;
    }
}

static bool measured_hits_are(const rtr_stepper *stepper, uint32_t group, uint32_t hits)
{
    const uint32_t *start = stepper->phase_starts + (size_t)group * RTR_PHASE_COUNT + RTR_PHASE_MEASURE;
    for (const rtr_check *check = stepper->checks + start[0]; check < stepper->checks + start[1]; check++)
        if (check->flag == RTR_FLAG_MEASURED && check->target && check->hits == hits)
            return true;
    return false;
}

/* `pause_holds_measure` tells whether a paused group's count is the measured value that stands. */
static outcome run_groups(rtr_stepper *stepper, uint32_t time, findings *found, bool *pause_holds_measure)
{
    outcome all = {0};
    outcome alts = {.paused = true};
    begin_frame(stepper, time);
    for (uint32_t i = 0; i < stepper->logic->group_count; i++) {
        outcome group = run_group(stepper, i, found);
        if (group.paused && stepper->logic->measures)
            *pause_holds_measure |= measured_hits_are(stepper, i, stepper->standing.measured.bits);
        if (i == 0) {
            all = group;
            continue;
        }
        alts.is_true |= group.is_true;
        alts.primed |= group.primed;
        alts.paused &= group.paused;
        keep_larger_measure(&all, &group);
    }
    if (stepper->sightings)
        rtr_sightings_add(stepper);
    if (stepper->logic->group_count > 1) {
        all.is_true &= alts.is_true;
        all.primed &= alts.primed;
        all.paused |= alts.paused;
    }
    return all;
}

/* A frame that ends with no hits repeats for good if it also began with none. */
static void settle(rtr_stepper *stepper, bool clears)
{
    if (clears) {
        clear_hits(stepper, 0, stepper->check_count);
        stepper->growing_count = 0;
        stepper->measure_grows = false;
        stepper->repeats = stepper->standing.all_zero ? RTR_NEVER : 0;
    }
    stepper->standing.all_zero = clears;
}

rtr_state rtr_stepper_achievement(rtr_stepper *stepper, uint32_t time)
{
    rtr_standing *standing = &stepper->standing;
    findings found = {0};
    bool pause_holds_measure = false;
    bool was_waiting = standing->state == RTR_STATE_WAITING;
    if (was_waiting && stepper->logic->measured_target)
        standing->measured.bits = RTR_MEASURED_UNKNOWN;
    outcome all = run_groups(stepper, time, &found, &pause_holds_measure);
    bool waits = was_waiting && all.is_true && !found.reset;
    settle(stepper, waits || found.reset);

    if (all.measures && !all.paused && !(waits && stepper->logic->measured_target))
        standing->measured.bits = rtr_number_unsigned(all.measured);
    if (found.reset && (all.measures == MEASURE_HITS || (all.paused && pause_holds_measure)))
        standing->measured.bits = 0;

    bool loses_hits = found.reset && standing->had_hits;
    standing->had_hits = found.has_hits && !standing->all_zero;
    if (loses_hits) {
        if (standing->state == RTR_STATE_PRIMED)
            standing->state = RTR_STATE_ACTIVE;
        return RTR_STATE_RESET;
    }
    if (all.is_true && !found.reset)
        return standing->state = waits ? RTR_STATE_WAITING : RTR_STATE_TRIGGERED;
    standing->state = all.paused ? RTR_STATE_PAUSED : all.primed && !found.reset ? RTR_STATE_PRIMED : RTR_STATE_ACTIVE;
    return found.cleared_hits ? RTR_STATE_RESET : standing->state;
}

bool rtr_stepper_trigger(rtr_stepper *stepper, uint32_t time)
{
    findings found = {0};
    bool pause_holds_measure = false;
    outcome all = run_groups(stepper, time, &found, &pause_holds_measure);
    settle(stepper, found.reset);
    stepper->has_result = true;
    stepper->result.bits = all.is_true && !found.reset;
    return stepper->result.bits;
}

/* A reset in a value clears its own group alone. While every group is paused, the last value stands. */
rtr_number rtr_stepper_value(rtr_stepper *stepper, uint32_t time)
{
    outcome all = {0};
    begin_frame(stepper, time);
    for (uint32_t i = 0; i < stepper->logic->group_count; i++) {
        const uint32_t *starts = stepper->phase_starts + (size_t)i * RTR_PHASE_COUNT;
        size_t growing_before = stepper->growing_count;
        bool had_hits = false;
        for (size_t check = starts[0]; check < starts[RTR_PHASE_COUNT]; check++)
            had_hits |= stepper->checks[check].hits != 0;
        findings found = {0};
        outcome group = run_group(stepper, i, &found);
        keep_larger_measure(&all, &group);
        if (found.reset) {
            clear_hits(stepper, starts[0], starts[RTR_PHASE_COUNT]);
            stepper->growing_count = growing_before;
            limit_repeats(stepper, had_hits ? 0 : RTR_NEVER);
        }
    }
    if (stepper->sightings)
        rtr_sightings_add(stepper);
    if (all.measures)
        stepper->standing.measured = all.measured;
    stepper->has_result = true;
    stepper->result = stepper->standing.measured;
    return stepper->result;
}

uint32_t rtr_stepper_coast(rtr_stepper *stepper, uint32_t time, uint32_t end)
{
    uint32_t frames = RTR_MIN(stepper->repeats, RTR_MIN(stepper->next_change, end) - time - 1);
    for (size_t i = 0; frames && i < stepper->growing_count; i++)
        stepper->growing[i]->hits += frames;
    return time + frames + 1;
}

void rtr_stepper_forget_frame(rtr_stepper *stepper)
{
    stepper->has_result = false;
    for (size_t i = 0; i < stepper->check_count; i++)
        stepper->checks[i].verdict = RTR_VERDICT_SKIPPED;
}

static rtr_followed followed_at(const rtr_graph *graph, rtr_node_id address, uint32_t time)
{
    if (address == RTR_NO_NODE)
        return (rtr_followed){0};
    return (rtr_followed){.has_pointer = true, .address = rtr_graph_value_at(graph, address, time).bits};
}

void rtr_stepper_describe(const rtr_stepper *stepper, uint32_t time, rtr_condition_status *statuses)
{
    const rtr_graph *graph = stepper->graph;
    for (size_t i = 0; i < stepper->logic->conditions.count; i++) {
        const rtr_condition_nodes *nodes = &stepper->formula.nodes[i];
        bool computes = rtr_flag_computes(stepper->logic->conditions.items[i].flag);
        statuses[i] = (rtr_condition_status){
            .left = rtr_graph_value_at(graph, nodes->left, time),
            .right = rtr_graph_value_at(graph, nodes->right, time),
            .is_true = !computes && rtr_graph_value_at(graph, nodes->truth, time).bits,
            .followed = {followed_at(graph, nodes->addresses[0], time), followed_at(graph, nodes->addresses[1], time)},
        };
    }
    for (const rtr_check *check = stepper->checks; check < stepper->checks + stepper->check_count; check++) {
        statuses[check->condition].verdict = (rtr_verdict)check->verdict;
        statuses[check->condition].hits = rtr_stepper_is_lazy(stepper) ? 0 : check->hits;
    }
}
