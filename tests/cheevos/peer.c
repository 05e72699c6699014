/* librcheevos as a player. */
#include "tests/cheevos/film.h"

#ifdef HAVE_RCHEEVOS

#include "tests/support/support.h"

#include <rcheevos/rc_runtime_types.h>
#include <stdlib.h>

typedef struct peer {
    rc_trigger_t *trigger;
    rc_lboard_t *board;
    rc_richpresence_t *presence;
    max_align_t room[];
} peer;

static unsigned peek(unsigned address, unsigned size, void *memory)
{
    return film_read(memory, address, size);
}

static void *open_peer(asset_kind kind, const char *logic)
{
    int size = (kind == ASSET_ACHIEVEMENT   ? rc_trigger_size
                : kind == ASSET_LEADERBOARD ? rc_lboard_size
                                            : rc_richpresence_size)(logic);
    cr_assert(size >= 0, "librcheevos refuses %s: %s", logic, rc_error_str(size));
    peer *made = calloc(1, sizeof *made + (size_t)size);
    cr_assert(made);
    if (kind == ASSET_ACHIEVEMENT)
        made->trigger = rc_parse_trigger(made->room, logic, NULL, 0);
    else if (kind == ASSET_LEADERBOARD)
        made->board = rc_parse_lboard(made->room, logic, NULL, 0);
    else
        made->presence = rc_parse_richpresence(made->room, logic, NULL, 0);
    return made;
}

static void list_hits(const rc_condset_t *group, still *result)
{
    for (; group; group = group->next)
        for (const rc_condition_t *condition = group->conditions; condition; condition = condition->next)
            result->hits[result->condition_count++] = condition->current_hits;
}

static void step_trigger(rc_trigger_t *trigger, void *memory, still *result)
{
    static const rtr_state states[] = {
        [RC_TRIGGER_STATE_WAITING] = RTR_STATE_WAITING, [RC_TRIGGER_STATE_ACTIVE] = RTR_STATE_ACTIVE,
        [RC_TRIGGER_STATE_PAUSED] = RTR_STATE_PAUSED,   [RC_TRIGGER_STATE_RESET] = RTR_STATE_RESET,
        [RC_TRIGGER_STATE_PRIMED] = RTR_STATE_PRIMED,   [RC_TRIGGER_STATE_TRIGGERED] = RTR_STATE_TRIGGERED,
    };
    result->reported = states[rc_evaluate_trigger(trigger, peek, memory, NULL)];
    result->stored = states[(int)trigger->state];
    result->measured = trigger->measured_value;
    result->condition_count = 0;
    list_hits(trigger->requirement, result);
    list_hits(trigger->alternative, result);
}

static void step_board(rc_lboard_t *board, void *memory, still *result)
{
    int before = (unsigned char)board->state;
    int value = 0;
    int after = rc_evaluate_lboard(board, &value, peek, memory, NULL);
    result->has_event = after != before && after >= RC_LBOARD_STATE_STARTED;
    result->event = after == RC_LBOARD_STATE_STARTED    ? RTR_BOARD_STARTED
                    : after == RC_LBOARD_STATE_CANCELED ? RTR_BOARD_CANCELED
                                                        : RTR_BOARD_SUBMITTED;
    result->value = value;
}

static void step_peer(void *playing, const uint8_t *memory, still *result)
{
    peer *self = playing;
    if (self->trigger)
        step_trigger(self->trigger, (void *)memory, result);
    else if (self->board)
        step_board(self->board, (void *)memory, result);
    else
        rc_evaluate_richpresence(self->presence, result->presence, sizeof result->presence, peek, (void *)memory, NULL);
}

static void reset_peer(void *playing)
{
    peer *self = playing;
    if (self->trigger)
        rc_reset_trigger(self->trigger);
    else if (self->board)
        rc_reset_lboard(self->board);
    else
        rc_reset_richpresence(self->presence);
}

const player peer_player = {open_peer, step_peer, reset_peer, free};

#else

const player peer_player = {0};

#endif
