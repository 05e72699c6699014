#include "cheevos/sightings.h"

#include <stdlib.h>
#include <string.h>

bool rtr_sightings_keep(rtr_stepper *stepper, rtr_error *error)
{
    stepper->sightings = calloc(rtr_logic_size(stepper->logic) + 1, 1);
    return stepper->sightings || rtr_fail_memory(error);
}

void rtr_sightings_clear(const rtr_stepper *stepper)
{
    if (stepper->sightings)
        memset(stepper->sightings, 0, rtr_logic_size(stepper->logic));
}

static bool lets_group_hold(rtr_flag flag, rtr_verdict verdict)
{
    if (!rtr_flag_ends_chain(flag))
        return true;
    bool must_be_false = flag == RTR_FLAG_PAUSE_IF || flag == RTR_FLAG_RESET_IF;
    return verdict == (must_be_false ? RTR_VERDICT_UNMET : RTR_VERDICT_MET);
}

/* Without estimates, it goes by the plan's own checks. */
static void add_group(const rtr_stepper *plan, const rtr_estimate_check *estimates, size_t group)
{
    const uint32_t *starts = plan->phase_starts + group * RTR_PHASE_COUNT;
    bool holds = true;
    for (uint32_t i = starts[0]; i < starts[RTR_PHASE_COUNT]; i++) {
        const rtr_check *check = &plan->checks[i];
        rtr_estimate truth = estimates ? estimates[i].truth->value : rtr_exactly(check->truth);
        rtr_verdict verdict = estimates ? estimates[i].verdict : (rtr_verdict)check->verdict;
        uint8_t *seen = &plan->sightings[check->condition];
        if (rtr_is_known(truth))
            *seen |= truth.low ? RTR_SEEN_TRUE : RTR_SEEN_FALSE;
        if (verdict == RTR_VERDICT_MET)
            *seen |= RTR_SEEN_MET;
        holds &= lets_group_hold((rtr_flag)check->flag, verdict);
    }
    if (holds)
        plan->sightings[plan->logic->conditions.count + group] |= RTR_SEEN_TRUE;
}

void rtr_sightings_add(rtr_stepper *stepper)
{
    for (size_t group = 0; group < stepper->logic->group_count; group++)
        add_group(stepper, NULL, group);
    /* A check that the next frame skips would keep its verdict. */
    for (size_t i = 0; i < stepper->check_count; i++)
        stepper->checks[i].verdict = RTR_VERDICT_SKIPPED;
}

void rtr_sightings_add_certain(const rtr_estimate_stepper *stepper)
{
    const rtr_stepper *plan = stepper->plan;
    for (size_t group = 0; plan->sightings && group < plan->logic->group_count; group++)
        add_group(plan, stepper->checks, group);
}
