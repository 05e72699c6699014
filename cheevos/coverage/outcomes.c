#include "cheevos/coverage/outcomes.h"

#include <string.h>

/* Goes through the stretches over which neither of two series changes. Both begin on the same frame. */
typedef struct walk {
    const rtr_series *a;
    const rtr_series *b;
    size_t in_a;
    size_t in_b;
} walk;

static uint64_t next_time(const rtr_series *series, size_t index)
{
    return index + 1 < series->count ? series->times[index + 1] : UINT64_MAX;
}

static bool advance(walk *both)
{
    uint64_t in_a = next_time(both->a, both->in_a);
    uint64_t in_b = next_time(both->b, both->in_b);
    both->in_a += in_a <= in_b;
    both->in_b += in_b <= in_a;
    return in_a != UINT64_MAX || in_b != UINT64_MAX;
}

/* The states that it may be in, with paused and primed taken as active. */
static rtr_options stages_of(int64_t stored)
{
    static const rtr_state states[] = {RTR_STATE_WAITING, RTR_STATE_ACTIVE, RTR_STATE_PAUSED, RTR_STATE_PRIMED,
                                       RTR_STATE_TRIGGERED};
    rtr_options stages = 0;
    for (size_t i = 0; i < RTR_COUNT(states); i++) {
        bool is_under_way = states[i] == RTR_STATE_PAUSED || states[i] == RTR_STATE_PRIMED;
        if (rtr_may_be_state(stored, states[i]))
            stages |= RTR_OPTION(is_under_way ? RTR_STATE_ACTIVE : states[i]);
    }
    return stages;
}

bool rtr_triggers_differ(const rtr_timeline *a, const rtr_timeline *b)
{
    walk both = {.a = &a->stored, .b = &b->stored};
    do {
        rtr_options first = stages_of(both.a->values[both.in_a]);
        rtr_options second = stages_of(both.b->values[both.in_b]);
        if (!(first & second))
            return true;
    } while (advance(&both));
    return false;
}

static bool is_amount(int64_t measured)
{
    return !rtr_is_unknown(measured) && measured != RTR_MEASURED_UNKNOWN;
}

bool rtr_measures_differ(const rtr_timeline *a, const rtr_timeline *b)
{
    walk both = {.a = &a->measured, .b = &b->measured};
    do {
        int64_t first = both.a->values[both.in_a];
        int64_t second = both.b->values[both.in_b];
        if (is_amount(first) && is_amount(second) && first != second)
            return true;
    } while (advance(&both));
    return false;
}

bool rtr_presence_differs(const rtr_results *a, const rtr_results *b)
{
    walk both = {.a = &a->presence, .b = &b->presence};
    do {
        int64_t first = both.a->values[both.in_a];
        int64_t second = both.b->values[both.in_b];
        if (!rtr_is_unknown(first) && !rtr_is_unknown(second) &&
            strcmp(rtr_presence_text(a, first), rtr_presence_text(b, second)) != 0)
            return true;
    } while (advance(&both));
    return false;
}

/* NULL after the last. */
static const rtr_board_event *next_event(const rtr_results *results, const rtr_leaderboard *board, size_t *index)
{
    while (*index < results->events.count) {
        const rtr_board_event *event = &results->events.items[(*index)++];
        if (event->board == board)
            return event;
    }
    return NULL;
}

/* They are compared up to the first that is unknown. */
bool rtr_events_differ(const rtr_results *a, const rtr_leaderboard *a_board, const rtr_results *b,
                       const rtr_leaderboard *b_board)
{
    for (size_t in_a = 0, in_b = 0;;) {
        const rtr_board_event *first = next_event(a, a_board, &in_a);
        const rtr_board_event *second = next_event(b, b_board, &in_b);
        if (!first && !second)
            return false;
        if (!second || (first && first->frame < second->frame))
            return first->kind != RTR_BOARD_UNKNOWN;
        if (!first || second->frame < first->frame)
            return second->kind != RTR_BOARD_UNKNOWN;
        if (first->kind == RTR_BOARD_UNKNOWN || second->kind == RTR_BOARD_UNKNOWN)
            return false;
        bool has_values = !first->value_is_unknown && !second->value_is_unknown;
        if (first->kind != second->kind || (has_values && first->value != second->value))
            return true;
    }
}
