/* A set's logic as one list. A piece is one trigger or value: an achievement's trigger, a part of a leaderboard, or the
 * condition or a macro of a line of rich presence. */
#ifndef RTR_CHEEVOS_PIECES_H
#define RTR_CHEEVOS_PIECES_H

#include "cheevos/set.h"
#include "trace/base/json.h"

typedef enum rtr_entry_kind { RTR_ENTRY_ACHIEVEMENT, RTR_ENTRY_LEADERBOARD, RTR_ENTRY_PRESENCE } rtr_entry_kind;

typedef struct rtr_piece {
    const rtr_logic *logic;
    bool is_value;
    rtr_entry_kind kind;
    const rtr_asset *asset; /* NULL for presence */
    size_t index;           /* among the set's achievements, leaderboards or displays */
    size_t part;            /* an rtr_board_part; for a display's macro, its index among the display's parts */
    size_t macro;           /* its number in the display, from 1 */
} rtr_piece;

typedef RTR_ARRAY(rtr_piece) rtr_pieces;

/* Adds those that have conditions: the achievements', the leaderboards', then those of presence. */
bool rtr_set_list_pieces(const rtr_set *set, rtr_pieces *pieces, rtr_error *error);

/* "achievement 7", "leaderboard 9 cancel", "presence display 2" or "presence display 2 macro 1". */
void rtr_piece_put_name(const rtr_piece *piece, rtr_buffer *text);
/* The condition may be NULL, in these two, for the piece as a whole. "FILE:LINE:COLUMN", as far as that is known. */
void rtr_piece_put_place(const rtr_piece *piece, const rtr_condition *condition, rtr_buffer *text);
/* An object with the entry, the place and the condition, to which the caller adds. */
json_t *rtr_piece_json(const rtr_piece *piece, const rtr_condition *condition);

/* "condition 3 (0xH10=1)". */
void rtr_condition_put(const rtr_logic *logic, const rtr_condition *condition, rtr_buffer *text);

/* Conditions are numbered from 1, through all groups. */
static inline size_t rtr_condition_number(const rtr_logic *logic, const rtr_condition *condition)
{
    return (size_t)(condition - logic->conditions.items) + 1;
}

#endif
