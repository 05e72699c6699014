/* Random memory, frame by frame, and what an evaluator makes of it. That is told as text, a line for each change, so
 * that any two evaluators can be compared. */
#ifndef RTR_TESTS_CHEEVOS_FILM_H
#define RTR_TESTS_CHEEVOS_FILM_H

#include "cheevos/evaluator.h"
#include "trace/read/restarts.h"
#include "trace/write/emit.h"

/* The first bytes hold small numbers and timers, and a float follows them. Nothing past the end is recorded. */
enum { FILM_COUNTERS = 8, FILM_FLOAT = 12, FILM_BYTES = 16, FILM_FRAMES = 400 };

typedef struct film {
    uint64_t first_frame;
    uint8_t memory[FILM_FRAMES][FILM_BYTES];
    rtr_restart restarts[FILM_FRAMES];
    rtr_trace *trace;
} film;

/* It crosses the edge of a chunk, and may have resets and loads. The caller closes its trace. */
void film_shoot(uint64_t *seed, film *made);
/* Adds their columns, and gives the first for film_write_restart. */
rtr_column film_add_restarts(rtr_writer *writer);
void film_write_restart(rtr_writer *writer, rtr_column first, const rtr_restart *restart);
uint32_t film_read(const uint8_t *memory, uint32_t address, unsigned size);

typedef enum asset_kind { ASSET_ACHIEVEMENT, ASSET_LEADERBOARD, ASSET_PRESENCE } asset_kind;

enum { MOST_CONDITIONS = 512, LONGEST_PRESENCE = 512 };

/* What one frame gave, for one of the three kinds. */
typedef struct still {
    rtr_state reported;
    rtr_state stored;
    uint32_t measured;
    int64_t hits[MOST_CONDITIONS];
    size_t condition_count;

    bool has_event;
    rtr_board_event_kind event;
    int32_t value;

    char presence[LONGEST_PRESENCE];
} still;

/* An evaluator that goes a frame at a time. What it opens is released with `close`. */
typedef struct player {
    void *(*open)(asset_kind kind, const char *logic);
    void (*step)(void *playing, const uint8_t *memory, still *result);
    void (*reset)(void *playing);
    void (*close)(void *playing);
} player;

extern const player model_player;
/* Its functions are NULL in a build without librcheevos. */
extern const player peer_player;

rtr_set *set_of_logic(asset_kind kind, const char *logic);
void film_play(const film *played, const player *by, asset_kind kind, const char *logic, rtr_buffer *story);
/* The same story, from our own evaluator's results for the set's Nth asset of that kind. */
void film_tell(const rtr_evaluator *evaluator, const rtr_set *set, asset_kind kind, size_t index, rtr_buffer *story);

#endif
