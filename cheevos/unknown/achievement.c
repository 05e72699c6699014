#include "cheevos/sightings.h"
#include "cheevos/unknown/assets.h"

static int64_t state_value(rtr_options states, uint32_t address)
{
    return rtr_is_one_option(states) ? __builtin_ctz(states) : rtr_unknown_value(address, states);
}

static bool add_frame(rtr_timeline *timeline, uint64_t frame, rtr_estimate_frame states, uint32_t address,
                      rtr_estimate measured)
{
    int64_t amount = rtr_is_known(measured) ? measured.low : rtr_unknown_value(measured.address, 0);
    return rtr_series_add(&timeline->reported, frame, state_value(states.reported, address)) &&
           rtr_series_add(&timeline->stored, frame, state_value(states.stored, address)) &&
           rtr_series_add(&timeline->measured, frame, amount);
}

static void note_trigger(rtr_estimate_achievement *achievement)
{
    const rtr_estimate_standing *standing = &achievement->stepper->standing;
    if (achievement->may_have_triggered) {
        achievement->final_measured =
            rtr_either(achievement->final_measured, standing->measured.bits, achievement->address);
        return;
    }
    achievement->may_have_triggered = true;
    achievement->trigger_is_unknown = standing->states != 0;
    achievement->address = standing->address;
    achievement->final_measured = standing->measured.bits;
}

/* Joins the courses of events in which it goes on with those in which it has triggered on an earlier frame. */
static bool run_frame(rtr_estimate_achievement *achievement, uint32_t time, rtr_timeline *timeline)
{
    rtr_estimate_stepper *stepper = achievement->stepper;
    uint64_t frame = stepper->window->first_frame + time;
    bool may_be_over = achievement->may_have_triggered;
    rtr_estimate_frame states = {0};
    rtr_estimate measured = achievement->final_measured;
    if (stepper->standing.states) {
        achievement->lost_count = may_be_over;
        states = rtr_estimate_stepper_achievement(stepper, time);
        if (!may_be_over)
            rtr_sightings_add_certain(stepper);
        rtr_estimate latest = stepper->standing.measured.bits;
        measured = may_be_over ? rtr_either(measured, latest, achievement->address) : latest;
    }
    bool may_trigger = states.stored & RTR_OPTION(RTR_STATE_TRIGGERED);
    if (may_trigger)
        note_trigger(achievement);
    if (may_be_over) {
        states.reported |= RTR_OPTION(RTR_STATE_INACTIVE);
        states.stored |= RTR_OPTION(RTR_STATE_TRIGGERED);
    }
    if (!timeline)
        return true;
    if (may_trigger && !may_be_over) {
        timeline->triggered = !achievement->trigger_is_unknown;
        timeline->triggered_frame = frame;
        timeline->trigger_is_unknown = achievement->trigger_is_unknown;
        timeline->unknown_address = achievement->address;
    }
    return add_frame(timeline, frame, states, may_be_over ? achievement->address : stepper->standing.address, measured);
}

bool rtr_estimate_achievement_run(rtr_estimate_achievement *achievement, uint32_t time, uint32_t end,
                                  rtr_timeline *timeline)
{
    rtr_estimate_stepper *stepper = achievement->stepper;
    while (time < end) {
        bool was_over = !stepper->standing.states;
        bool may_have_triggered = achievement->may_have_triggered;
        if (!run_frame(achievement, time, timeline))
            return false;
        if (was_over)
            return true;
        bool is_new = achievement->may_have_triggered != may_have_triggered;
        time = is_new ? time + 1 : rtr_estimate_stepper_coast(stepper, time, end);
    }
    return true;
}

rtr_estimate rtr_estimate_achievement_hits(const rtr_estimate_achievement *achievement, size_t check)
{
    if (achievement->lost_count)
        return rtr_anything(achievement->address);
    return achievement->stepper->checks[check].hits;
}
