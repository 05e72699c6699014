/* An achievement over memory that the caller supplies: windows of one frame. */
#include "cheevos/stepper.h"

#include <stdlib.h>

struct rtr_live {
    rtr_graph graph;
    rtr_stepper stepper;
    /* While a frame is being run. */
    rtr_peek *peek;
    void *user;
    bool peek_failed;
};

static uint32_t ask(void *user, uint32_t address, size_t size)
{
    rtr_live *live = user;
    uint32_t value = 0;
    live->peek_failed = live->peek_failed || !live->peek(live->user, address, size, &value);
    return value & (UINT32_MAX >> (32 - 8 * size));
}

bool rtr_live_open(const rtr_set *set, uint32_t id, rtr_live **live, rtr_error *error)
{
    const rtr_achievement *achievement;
    *live = NULL;
    if (!rtr_set_require(set, id, &achievement, error))
        return false;
    rtr_live *made = calloc(1, sizeof *made);
    if (!made)
        return rtr_fail_memory(error);
    made->graph = (rtr_graph){.peek = ask, .peek_user = made};
    rtr_stepper *stepper = &made->stepper;
    stepper->formula.logic = &achievement->trigger;
    if (!rtr_steppers_init(&stepper, 1, &made->graph, error)) {
        rtr_live_close(made);
        return false;
    }
    rtr_live_reset(made);
    *live = made;
    return true;
}

void rtr_live_close(rtr_live *live)
{
    if (!live)
        return;
    rtr_stepper_free(&live->stepper);
    rtr_graph_free(&live->graph);
    free(live);
}

void rtr_live_reset(rtr_live *live)
{
    rtr_stepper_reset(&live->stepper);
    if (live->stepper.logic->measured_target)
        live->stepper.standing.measured.bits = RTR_MEASURED_UNKNOWN;
}

void rtr_live_activate(rtr_live *live)
{
    live->stepper.standing.state = RTR_STATE_ACTIVE;
}

bool rtr_live_step(rtr_live *live, rtr_peek *peek, void *user, rtr_state *reported, rtr_error *error)
{
    *reported = RTR_STATE_INACTIVE;
    if (live->peek)
        return rtr_fail(error, RTR_ERROR_INVALID, "a peek function cannot evaluate the trigger that called it");
    if (live->stepper.standing.state == RTR_STATE_TRIGGERED)
        return true;
    live->peek = peek;
    live->user = user;
    live->peek_failed = false;
    bool loaded = rtr_graph_load(&live->graph, 0, 1, error);
    live->peek = NULL;
    if (!loaded)
        return false;
    if (live->peek_failed)
        return rtr_fail(error, RTR_ERROR_INVALID, "the peek function failed");
    rtr_stepper_enter(&live->stepper);
    *reported = rtr_stepper_achievement(&live->stepper, 0);
    return true;
}

rtr_live_status rtr_live_get_status(const rtr_live *live)
{
    const rtr_standing *standing = &live->stepper.standing;
    const rtr_logic *logic = live->stepper.logic;
    return (rtr_live_status){standing->state, standing->measured.bits, logic->measured_target, logic->as_percent,
                             standing->had_hits};
}

bool rtr_live_hits(const rtr_live *live, size_t group, size_t condition, uint32_t *hits)
{
    const rtr_stepper *stepper = &live->stepper;
    const rtr_condition *conditions = stepper->logic->conditions.items;
    size_t count = stepper->logic->conditions.count;
    size_t first = 0;
    while (first < count && conditions[first].group < group)
        first++;
    if (condition >= count - first || conditions[first + condition].group != group)
        return false;
    *hits = 0;
    for (size_t i = 0; i < stepper->check_count; i++)
        if (stepper->checks[i].condition == first + condition)
            *hits = stepper->checks[i].hits;
    return true;
}
